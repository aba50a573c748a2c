//! The arithmetic that encoding and matching spend their time in.
//!
//! Every result depends on its own row alone and is summed in a fixed order. A text's embeddings
//! are therefore the same, bit for bit, in any batch and on any number of threads.

mod matrix;
mod rows;

pub(super) use matrix::{Packed, Rows};
pub(super) use rows::{gelu, layer_norm, softmax};
