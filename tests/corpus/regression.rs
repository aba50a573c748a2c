//! The corpus's regression cases.
