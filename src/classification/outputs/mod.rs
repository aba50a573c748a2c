//! Scores taken straight from a model's logits or probabilities.

mod binary_loss;
mod block;
pub(super) mod exp;
pub(super) mod format;
pub(super) mod predict;
mod product;
pub(super) mod rounding;
pub(super) mod rows;
#[cfg(feature = "serde")]
mod saved;
mod scan;
mod shortcut;
pub(super) mod single;
mod stats;
pub(super) mod totals;

use std::ops::Range;

pub use format::Outputs;
pub use predict::{Threshold, argmax, argmax_padded};
pub use stats::{CalibrationPoint, OutputReport, OutputStats, OutputStatsBuilder};

use super::Target;
use super::weights::{NO_ROWS, UNWEIGHTED, ratio};
use crate::engine::{Metric, Stats};
use crate::numeric::check;
use crate::{Accumulator, Error, Float, Result};
use rows::{Needs, for_chunks, for_each_block};

/// The share of rows whose target is among the `k` most likely classes, from 0 to 1:
/// scikit-learn's `top_k_accuracy_score`.
///
/// As there, ties go to the highest class, so on tied rows `k = 1` differs from the accuracy of
/// [`argmax`]. Only the order within a row matters, so it takes [`Outputs::scores`] too.
///
/// Binary outputs, with one value for each row, are the exception, also as in scikit-learn: a
/// probability of 0.5 or a logit of 0 goes to class 0, where the row `[0.5, 0.5]` goes to class 1.
///
/// ```
/// use metrics::classification::{Outputs, top_k_accuracy};
///
/// assert_eq!(top_k_accuracy(&[1], &[0.5], Outputs::binary_probabilities(), 1)?, 0.0);
/// assert_eq!(top_k_accuracy(&[1], &[0.5, 0.5], Outputs::probabilities(2), 1)?, 1.0);
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// # Errors
///
/// If `k` is 0, no row is left to score, or as [`OutputStats::update`], except that a target may be
/// masked.
pub fn top_k_accuracy<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    outputs: Outputs,
    k: usize,
) -> Result<f64> {
    outputs.check()?;
    check::at_least_one("k", k)?;
    outputs.check_shape(targets.len(), values.len())?;
    let work = |rows: Range<usize>| {
        if let Some(counts) = shortcut::top_k(targets, values, outputs, rows.clone(), k) {
            return Ok(counts);
        }
        let (mut hits, mut scored) = (0, 0);
        let class_of = |index| outputs.class_of(targets, UNWEIGHTED, index);
        for_each_block(outputs, values, rows, Needs::Order, class_of, |block| {
            let ahead = &block.ahead.as_flattened()[..block.len];
            hits += ahead.iter().filter(|&&ahead| ahead < k as f64).count();
            scored += block.len;
            Ok(())
        })?;
        Ok((hits, scored))
    };
    let mut total = (0, 0);
    for_chunks(outputs, (targets.len(), 0), work, |part| {
        total = (total.0 + part.0, total.1 + part.1)
    })?;
    ratio(total.0 as f64, total.1 as f64).ok_or(NO_ROWS)
}

/// The mean of `-ln(probability of the target)`, from 0 (best) up: scikit-learn's `log_loss`, also
/// called cross-entropy.
///
/// Probabilities of any type are clipped at `f64::EPSILON`, so a row costs at most 36.04. Logits
/// are not clipped, as in PyTorch's `cross_entropy`. Rows of 256 or more `f32` or half-precision
/// logits are exponentiated in `f32` and added up in `f64`, which is precise to about 1e-7.
///
/// ```
/// use metrics::classification::{Outputs, log_loss};
///
/// let loss = log_loss(&[true, false], &[0.5, 0.5], Outputs::binary_probabilities())?;
/// assert_eq!(loss, 2.0_f64.ln());
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// # Errors
///
/// As [`OutputStats::update`], and if no row is left to score.
pub fn log_loss<I: Target, T: Float>(targets: &[I], values: &[T], outputs: Outputs) -> Result<f64> {
    match shortcut::log_loss(targets, values, outputs) {
        Some(loss) => Ok(loss),
        None => losses(targets, values, outputs).map(|(loss, _)| loss),
    }
}

/// The exponential of the [`log_loss`], from 1 (best) up. A uniform guess among `n` classes has a
/// perplexity of `n`.
///
/// # Errors
///
/// As [`log_loss`], and [`Overflow`](Error::Overflow) if that is above 709.
pub fn perplexity<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    outputs: Outputs,
) -> Result<f64> {
    let perplexity = log_loss(targets, values, outputs)?.exp();
    if perplexity.is_finite() {
        Ok(perplexity)
    } else {
        Err(Error::Overflow { what: "the perplexity" })
    }
}

/// The mean squared distance between the probabilities and the one-hot target: scikit-learn's
/// `brier_score_loss`. It runs from 0 (best) to 2, but is halved for two classes, as it is there.
///
/// # Errors
///
/// As [`log_loss`].
pub fn brier_score<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    outputs: Outputs,
) -> Result<f64> {
    losses(targets, values, outputs).map(|(_, brier)| brier)
}

/// The expected calibration error (ECE), from 0 (best) to 1.
///
/// Rows are put into `bins` equal bins by confidence, each holding its upper edge. The error is the
/// gap between a bin's mean confidence and how often it came true, averaged over the rows. The
/// confidence is the probability of the most likely class, or for binary [`Outputs`] that of class 1.
///
/// # Errors
///
/// As [`log_loss`], and unless `bins` is between 1 and 10,000.
pub fn calibration_error<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    outputs: Outputs,
    bins: usize,
) -> Result<f64> {
    Ok(binned(targets, values, outputs, bins)?.compute()?.calibration_error)
}

/// The points of a reliability diagram: scikit-learn's `calibration_curve`. The bins are those of
/// [`calibration_error`], from the least confident up, and an empty bin has no point.
///
/// ```
/// use metrics::classification::{Outputs, calibration_curve};
///
/// let curve = calibration_curve(&[0, 1, 1], &[0.25, 0.25, 0.75], Outputs::binary_probabilities(), 2)?;
/// assert_eq!((curve[0].confidence, curve[0].frequency, curve[0].support), (0.25, 0.5, 2.0));
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// # Errors
///
/// As [`calibration_error`].
pub fn calibration_curve<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    outputs: Outputs,
    bins: usize,
) -> Result<Vec<CalibrationPoint>> {
    binned(targets, values, outputs, bins)?.calibration_curve()
}

fn binned<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    outputs: Outputs,
    bins: usize,
) -> Result<OutputStats> {
    let mut stats = OutputStats::builder(outputs).bins(bins).build()?;
    stats.update(targets, values).map(|()| stats)
}

/// The log loss and the Brier score, which need no ranks and no bins of confidence.
fn losses<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    outputs: Outputs,
) -> Result<(f64, f64)> {
    outputs.check_probabilistic()?;
    let options = totals::Options { outputs, k: 1, bins: 0 };
    let totals = options.total(targets, values, UNWEIGHTED)?;
    options.empty().check_room(&totals)?;
    options.report(&totals).map(|report| (report.log_loss, report.brier_score))
}
