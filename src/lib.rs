//! Evaluation metrics for regression, classification, ranking and generated text.

mod accumulator;
mod check;
mod error;
mod float;
#[cfg(doctest)]
mod manual;
mod mean;
mod parallel;
mod simd;
mod sort;
#[cfg(feature = "serde")]
mod state;

pub mod classification;
pub mod ranking;
pub mod regression;
pub mod text;
pub mod validation;

pub use accumulator::{Accumulator, Update};
pub use error::{Error, Result};
pub use float::Float;
pub use mean::UndefinedParts;
