//! The ranking metrics.
