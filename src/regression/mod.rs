//! Metrics for predicted numbers.
//!
//! | To get | Use |
//! | --- | --- |
//! | One score from one call | [`mse`], [`mae`], [`r2`] and the other functions |
//! | MSE, MAE, R² and other common scores together, batch by batch | [`RegressionStats`] |
//! | Any one metric, batch by batch | [`Evaluator`] with a [`Measure`] |
//! | Several metrics, chosen by name | [`MetricSet`] |
//! | Sample weights | [`Measure::score_weighted`], or any accumulator's `update_weighted` |
//! | Several outputs, per column and averaged | [`Measure::score_columns`], or [`PerColumn`] |
//! | Each row's loss | [`squared_errors`], [`absolute_errors`] |
//!
//! ```
//! use metrics::regression::{self, Measure};
//!
//! let (truth, predicted) = ([3.0, -0.5, 2.0, 7.0], [2.5, 0.0, 2.0, 8.0]);
//! assert_eq!(regression::mse(&truth, &predicted)?, 0.375);
//! assert_eq!(Measure::Mae.score_weighted(&truth, &predicted, &[1.0, 1.0, 0.0, 2.0])?, 0.75);
//! # Ok::<(), metrics::Error>(())
//! ```
//!
//! Inputs are slices of any [`Float`](crate::Float), and the truth and the predictions may be of
//! different types. All arithmetic is in `f64`. Totals have a wider range than `f64`, so the RMSE
//! or R² of values near 1e300 or 1e-300 is right, although their squares do not fit in an `f64`.
//!
//! A row of weight 2 counts as that row twice. A row of weight 0 is padding: it has no effect, and
//! may hold anything, even NaN.
//!
//! # Errors
//!
//! Every function and `update` refuses inputs of different lengths, NaN, infinities, negative
//! weights and values outside the metric's domain. The error names the first value at fault.
//!
//! A score is [`Empty`](crate::Error::Empty) if there are no rows, and
//! [`Undefined`](crate::Error::Undefined) if every weight is 0. A score, or a single row's loss,
//! that does not fit in an `f64` is [`Overflow`](crate::Error::Overflow).

mod batch;
mod block;
mod columns;
mod evaluator;
mod forecast;
mod input;
mod kernels;
mod list;
mod loss;
mod macros;
mod measure;
mod moments;
mod order;
mod row_errors;
#[cfg(feature = "serde")]
mod saved;
mod set;
mod shortcut;
mod stats;
mod totals;
mod wide;

pub use columns::{ColumnReport, PerColumn, PerColumnBuilder};
pub use evaluator::Evaluator;
pub use forecast::{mase, mase_scale};
pub use list::*;
pub use row_errors::{absolute_errors, squared_errors};
pub use set::MetricSet;
pub use stats::{RegressionReport, RegressionStats};
