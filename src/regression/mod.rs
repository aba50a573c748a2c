//! The regression metrics.
