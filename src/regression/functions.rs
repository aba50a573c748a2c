//! Each metric in one call.

use super::Measure;
use super::batch::{Batch, CHUNK, Domain};
use super::explained::explained_share;
use super::loss::LossTotals;
use crate::{Error, Float, Result};

/// Mean squared error: the mean of (y − p)², from 0 up. scikit-learn's `mean_squared_error`.
///
/// ```
/// let mse = metrics::regression::mse(&[3.0, -0.5, 2.0, 7.0], &[2.5, 0.0, 2.0, 8.0])?;
/// assert_eq!(mse, 0.375);
/// # Ok::<(), metrics::Error>(())
/// ```
pub fn mse<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    plain_error(Measure::Mse, truth, predicted)
}

/// Root mean squared error, in the data's own units. scikit-learn's `root_mean_squared_error`.
pub fn rmse<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    plain_error(Measure::Rmse, truth, predicted)
}

/// Mean absolute error: the mean of |y − p|, from 0 up. scikit-learn's `mean_absolute_error`.
pub fn mae<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    plain_error(Measure::Mae, truth, predicted)
}

/// On a small batch these sums take less time than setting up an accumulator does.
#[inline(always)]
fn plain_error<T: Float>(measure: Measure, truth: &[T], predicted: &[T]) -> Result<f64> {
    let batch = Batch::new(truth, predicted, 1)?;
    if batch.rows <= CHUNK
        && batch.is_read_directly()
        && let Some(totals) = LossTotals::of_plain_errors(measure, batch.level, truth, predicted)
    {
        return totals.score(measure);
    }
    measure.score(truth, predicted)
}

/// The largest |y − p|. scikit-learn's `max_error`.
pub fn max_error<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    Measure::MaxError.score(truth, predicted)
}

/// The median of |y − p|, which outliers do not move. For an even number of rows it is the mean of
/// the middle two. scikit-learn's `median_absolute_error`.
pub fn median_absolute_error<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    Measure::MedianAbsoluteError.score(truth, predicted)
}

/// Mean absolute percentage error: the mean of |y − p| / |y|, as a fraction from 0 up.
/// scikit-learn's `mean_absolute_percentage_error`.
///
/// It is [`Undefined`](Error::Undefined) if a true value is 0 and its prediction is not, where
/// scikit-learn divides by 2.2e-16. A 0 predicted exactly has no error.
pub fn mape<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    plain_error(Measure::Mape, truth, predicted)
}

/// Symmetric mean absolute percentage error: the mean of 2 |y − p| / (|y| + |p|), from 0 to 2.
/// A 0 predicted exactly has no error.
pub fn smape<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    Measure::Smape.score(truth, predicted)
}

/// Mean squared logarithmic error: the mean of (ln(1 + y) − ln(1 + p))², from 0 up. All values
/// must be above −1. scikit-learn's `mean_squared_log_error`.
pub fn msle<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    Measure::Msle.score(truth, predicted)
}

/// The square root of [`msle`]. scikit-learn's `root_mean_squared_log_error`.
pub fn rmsle<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    Measure::Rmsle.score(truth, predicted)
}

/// Mean Huber loss, from 0 up: e² / 2 for an error e within `delta`, and `delta` (|e| − `delta` / 2)
/// beyond it. `delta` must be finite and above 0. The mean of SciPy's `special.huber`.
pub fn huber<T: Float>(truth: &[T], predicted: &[T], delta: f64) -> Result<f64> {
    Measure::Huber { delta }.score(truth, predicted)
}

/// Mean pinball loss of predictions of the quantile `alpha`, from 0 up. Each unit predicted too low
/// costs `alpha`, which must be from 0 to 1, and each unit too high 1 − `alpha`. scikit-learn's
/// `mean_pinball_loss`.
pub fn pinball<T: Float>(truth: &[T], predicted: &[T], alpha: f64) -> Result<f64> {
    Measure::Pinball { alpha }.score(truth, predicted)
}

/// Mean Poisson deviance, for counts: the mean of 2 (y ln(y / p) − y + p), from 0 up. True values
/// must be at least 0, and predictions above 0. scikit-learn's `mean_poisson_deviance`.
pub fn poisson_deviance<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    Measure::PoissonDeviance.score(truth, predicted)
}

/// Mean gamma deviance, which depends only on ratios: the mean of 2 (ln(p / y) + y / p − 1), from
/// 0 up. All values must be above 0. scikit-learn's `mean_gamma_deviance`.
pub fn gamma_deviance<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    Measure::GammaDeviance.score(truth, predicted)
}

/// The coefficient of determination: 1 − MSE / the variance of the truth. It is 1 for a perfect
/// model, 0 for one that predicts the mean, and has no lower bound. scikit-learn's `r2_score`.
///
/// It is [`Undefined`](Error::Undefined) if the truth is constant, as one row is.
///
/// ```
/// use metrics::{Error, regression};
///
/// assert_eq!(regression::r2(&[1.0, 2.0, 3.0], &[1.0, 2.0, 4.0])?, 0.5);
/// assert!(matches!(regression::r2(&[3.0, 3.0], &[2.0, 4.0]), Err(Error::Undefined { .. })));
/// # Ok::<(), Error>(())
/// ```
pub fn r2<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    explained_share::<false, T>(truth, predicted)
}

/// 1 − the variance of the errors / the variance of the truth: [`r2`], but forgiving a constant
/// bias, and undefined where that is. scikit-learn's `explained_variance_score`.
pub fn explained_variance<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    explained_share::<true, T>(truth, predicted)
}

/// Pearson's linear correlation, from −1 to 1. It is [`Undefined`](Error::Undefined) if either
/// side is constant. SciPy's `pearsonr`.
pub fn pearson<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    Measure::Pearson.score(truth, predicted)
}

/// Spearman's correlation, from −1 to 1: [`pearson`] on ranks, where ties share their mean rank.
/// It is [`Undefined`](Error::Undefined) if either side is constant. SciPy's `spearmanr`.
pub fn spearman<T: Float>(truth: &[T], predicted: &[T]) -> Result<f64> {
    Measure::Spearman.score(truth, predicted)
}

/// Each row's (y − p)², for finding the worst rows. No rows give an empty list.
pub fn squared_errors<T: Float>(truth: &[T], predicted: &[T]) -> Result<Vec<f64>> {
    row_losses(truth, predicted, |error| error * error)
}

/// Each row's |y − p|. No rows give an empty list.
pub fn absolute_errors<T: Float>(truth: &[T], predicted: &[T]) -> Result<Vec<f64>> {
    row_losses(truth, predicted, f64::abs)
}

fn row_losses<T: Float>(
    truth: &[T],
    predicted: &[T],
    loss: impl Fn(f64) -> f64,
) -> Result<Vec<f64>> {
    let batch = Batch::new(truth, predicted, 1)?;
    let losses: Vec<f64> = fearless_simd::dispatch!(batch.level, _ => {
        truth.iter().zip(predicted).map(|(y, p)| loss(y.widen() - p.widen())).collect()
    });
    if super::kernels::largest(batch.level, losses.iter().map(|loss| loss.abs())).is_finite() {
        return Ok(losses);
    }
    batch.check([Domain::Finite; 2])?;
    Err(Error::Overflow { what: "the loss of a row" })
}
