//! Tools that tell whether a model generalizes, and whether it is really better than another.
//!
//! | Question | Tool |
//! | --- | --- |
//! | Which rows do I train, tune and test on? | [`Splitter`] |
//! | How much does the score depend on that choice? | [`cross_validate`] |
//! | When do I stop, and is the model overfitting? | [`History`] |
//! | Is the model too simple or too flexible? | [`bias_variance_squared`], [`bias_variance_zero_one`] |
//! | How sure is a score? | [`intervals`], and [`ErrorBars`] for its options |
//! | Is a difference real? | [`compare`], [`compare_many`] |
//! | How sure is a number that I work out from a metric's report? | [`Resampler`] |
//!
//! Everything random takes a seed. A seed gives the same rows on every platform, in every release
//! and on any number of threads.

mod bias_variance;
mod cross_validation;
mod history;
mod random;
mod split;
mod uncertainty;

pub use bias_variance::{BiasVariance, bias_variance_squared, bias_variance_zero_one};
pub use cross_validation::{CrossValidatedScores, CrossValidation, FoldScore, cross_validate};
pub use history::{Diagnosis, Epoch, History, HistoryBuilder, HistorySummary, Progress};
pub use split::{Fold, Folds, Split, Splitter, bootstrap_rows};
pub use uncertainty::{
    Comparison, Comparisons, Corrected, ErrorBars, ErrorBarsBuilder, Findings, Interval, Intervals,
    IntoScore, Method, PairedBootstrap, Randomization, Refusal, Resampler, ResamplerBuilder,
    Resampling, ScoreInterval, SystemTable, compare, compare_many, intervals, per_row, per_unit,
};

pub use crate::Goal;

use crate::numeric::sum::Sum;

/// The mean of `values`. Half of it is summed, so that no rounding can overflow on the way.
fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    let mut sum = Sum::default();
    values.for_each(|value| sum.add(value / (2.0 * count)));
    2.0 * sum.value()
}
