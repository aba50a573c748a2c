//! The traits of accumulators, and two common arguments of classification metrics: [`Average`] and
//! [`Outputs`].
//!
//! ```
//! use metrics::prelude::*;
//! ```

pub use crate::classification::{Average, Outputs};
pub use crate::{Accumulator, Scored, Update, UpdateWeighted};
