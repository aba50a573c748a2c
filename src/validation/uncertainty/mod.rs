//! Confidence intervals and paired tests.
//!
//! [`intervals`] and [`compare`] wrap the metric and its rows as `Outputs`, which hides their types.
//! A `Study` then makes the passes over the rows that are needed, and `methods` turns those into
//! each score's result. [`Resampler`] resamples any function of a report.

mod design;
mod discordance;
mod distributions;
mod draws;
mod findings;
mod jackknife;
mod methods;
mod names;
mod options;
mod outputs;
mod record;
mod recounts;
mod replicates;
mod resampler;
mod settings;
mod several;
mod study;
mod subject;

use std::fmt::Display;

pub use findings::{Comparison, Comparisons, Findings, Intervals, ScoreInterval};
pub use names::{Method, Refusal};
pub use options::{ErrorBars, ErrorBarsBuilder};
pub use resampler::{
    Interval, IntoScore, PairedBootstrap, Randomization, Resampler, ResamplerBuilder, per_row,
    per_unit,
};
pub use settings::Resampling;
pub use several::{Corrected, SystemTable};

use crate::{Result, Scored, Update};

/// A 95% confidence interval for each of a metric's scores, by the [`Method`] that suits it.
///
/// The metric may be any accumulator, tuple or set. Only its options are used, and not what it has
/// seen. The rows are taken to be independent; [`ErrorBars`] has units of several rows, weights and
/// the other options. A score that has no sound interval gets a [`Refusal`] instead.
///
/// ```
/// use metrics::classification::ConfusionMatrix;
/// use metrics::validation::intervals;
///
/// let truth = ["spam", "ham", "ham"].repeat(10);
/// let all = intervals(&ConfusionMatrix::default(), &truth, &truth)?;
/// assert_eq!(all.get("accuracy")?.to_string(), "1.0000 (95% interval 0.8865 to 1.0000; Wilson)");
/// println!("{all}");
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// For a [`ByGroup`](crate::ByGroup), each element of the truth comes paired with its key:
///
/// ```
/// use metrics::{ByGroup, Mean, validation::intervals};
///
/// let keyed = [("sums", ()), ("maps", ())].repeat(6);
/// let grades = [0.9, 0.2, 0.7, 0.4, 1.0, 0.1].repeat(2);
/// let all = intervals(&ByGroup::new(Mean::default()), &keyed, &grades)?;
/// assert!(all.get("mean/group/maps")?.high < all.get("mean/group/sums")?.low);
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// # Errors
///
/// If the metric refuses the rows, or there are none.
pub fn intervals<A: Scored + Update<[T], [P]>, T: Clone, P: Clone>(
    metric: &A,
    truth: &[T],
    predicted: &[P],
) -> Result<Intervals> {
    ErrorBars::default().intervals(metric, truth, predicted)
}

/// A two-sided paired test for each of a metric's scores, and a 95% interval of the difference.
///
/// Both systems' outputs are for the same rows, in the same order. All else is as for [`intervals`].
///
/// ```
/// use metrics::classification::ConfusionMatrix;
/// use metrics::validation::{Method, compare};
///
/// let truth = [true, false, true, false].repeat(10);
/// let (old, new) = ([true; 40], [true, false, true, true].repeat(10));
/// let accuracy = compare(&ConfusionMatrix::default(), &truth, &old, &new)?.get("accuracy")?;
/// assert_eq!((accuracy.difference.score, accuracy.method), (0.25, Method::McNemar));
/// assert!(accuracy.difference.low > 0.0 && accuracy.p_value < 0.01);
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// # Errors
///
/// If the metric refuses either system's rows, or there are none.
pub fn compare<A: Scored + Update<[T], [P]>, T: Clone, P: Clone>(
    metric: &A,
    truth: &[T],
    baseline: &[P],
    candidate: &[P],
) -> Result<Comparisons> {
    ErrorBars::default().compare(metric, truth, baseline, candidate)
}

/// [`compare`] for each of several named systems, with Holm's correction for their number.
///
/// ```
/// use metrics::regression::RegressionStats;
/// use metrics::validation::compare_many;
///
/// let truth: Vec<f64> = (0..50).map(f64::from).collect();
/// let off_by = |size: f64| truth.iter().map(|y| y + size * y.sin()).collect::<Vec<_>>();
/// let systems = [("small", off_by(1.5)), ("large", off_by(1.0))];
/// let table = compare_many(&RegressionStats::default(), &truth, &off_by(2.0), systems)?;
/// assert!(table.get("large", "mae")?.p_value < 0.05);
/// println!("{}", table.select(["mae", "r2"])?);
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// # Errors
///
/// As [`compare`], and if there is no system or a name repeats.
pub fn compare_many<A: Scored + Update<[T], [P]>, T: Clone, P: Clone>(
    metric: &A,
    truth: &[T],
    baseline: &[P],
    systems: impl IntoIterator<Item = (impl Display, impl AsRef<[P]>)>,
) -> Result<SystemTable> {
    ErrorBars::default().compare_many(metric, truth, baseline, systems)
}
