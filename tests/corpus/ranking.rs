//! The corpus's ranking cases.
