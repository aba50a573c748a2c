//! The corpus's classification cases.
