//! The classification metrics.
