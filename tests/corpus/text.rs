//! The corpus's text cases.
