//! The validation metrics.
