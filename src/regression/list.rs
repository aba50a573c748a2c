//! Every regression metric, each written once: its variant of [`Measure`], its function, its names
//! and its formula.
//!
//! To add a loss, add one item like that of `Huber`. Add it last, since binary formats save a
//! variant by its position.

use Formula::*;

use super::batch::Domain;
use super::block::Block;
use super::loss::Plain::{self, Absolute, Relative, Squared};
use super::macros::{loss, measures};
use super::moments::Moments;
use super::wide::Outcome;
use crate::numeric::logarithm::{log, split_ratio, tangent_gap};
use crate::{Entry, Error, Estimate, Float, Goal, Result};

/// What is known about a measure. Unless its item says otherwise, it has no aliases, takes any
/// finite values, and is a mean [`LOSS`].
pub(super) struct Definition {
    pub(super) name: &'static str,
    /// What tables and messages call it.
    pub(super) title: &'static str,
    /// The other names that are parsed as it.
    pub(super) aliases: &'static [&'static str],
    /// Its range, its direction and its kind of estimate.
    pub(super) entry: Entry,
    /// What the truth and the predictions may be.
    pub(super) domains: [Domain; 2],
    pub(super) formula: Formula,
}

impl Definition {
    const fn new(name: &'static str, title: &'static str, formula: Formula) -> Self {
        Self { name, title, aliases: &[], entry: LOSS, domains: [Domain::FINITE; 2], formula }
    }
}

/// How a measure is computed, which decides the statistics that it keeps.
#[derive(Clone, Copy)]
pub(super) enum Formula {
    /// The mean of each row's loss, as [`loss!`] writes it.
    Mean(fn(&mut Block<'_>, f64)),
    /// The mean of a loss that has a kernel of its own.
    PlainMean(Plain),
    RootOf(Measure),
    OfMoments(fn(&Moments) -> Outcome),
    LargestError,
    MedianError,
    RankCorrelation,
    /// The sum of the errors' sizes over the sum of the truth's.
    ErrorRatio,
}

const LOSS: Entry = Entry::loss("", Estimate::Mean);
const CORRELATION: Entry =
    Entry::new("", Estimate::Correlation).within(-1.0, 1.0).with_goal(Goal::Maximize);
const SHARE_EXPLAINED: Entry =
    CORRELATION.within(f64::NEG_INFINITY, 1.0).with_estimate(Estimate::OfSums);

measures! {
    /// Mean squared error: the mean of (y − p)², from 0 up. scikit-learn's `mean_squared_error`.
    ///
    /// ```
    /// let mse = metrics::regression::mse(&[3.0, -0.5, 2.0, 7.0], &[2.5, 0.0, 2.0, 8.0])?;
    /// assert_eq!(mse, 0.375);
    /// # Ok::<(), metrics::Error>(())
    /// ```
    Mse => pub fn mse {
        title: "MSE",
        formula: PlainMean(Squared),
        aliases: &["mean_squared_error"],
    }

    /// Root mean squared error, in the data's own units. scikit-learn's `root_mean_squared_error`.
    Rmse => pub fn rmse {
        title: "RMSE",
        formula: RootOf(Measure::Mse),
        aliases: &["root_mean_squared_error"],
        entry: LOSS.with_estimate(Estimate::RootOfMean),
    }

    /// Mean absolute error: the mean of |y − p|, from 0 up. scikit-learn's `mean_absolute_error`.
    Mae => pub fn mae {
        title: "MAE",
        formula: PlainMean(Absolute),
        aliases: &["mean_absolute_error"],
    }

    /// The largest |y − p|, among the rows that have any weight. scikit-learn's `max_error`.
    MaxError => pub fn max_error {
        title: "max error",
        formula: LargestError,
        entry: LOSS.with_estimate(Estimate::Extreme),
    }

    /// The median of |y − p|, which outliers do not move. scikit-learn's `median_absolute_error`.
    ///
    /// It is the error that has half of the rows, or of their weight, on each side. Where the half
    /// falls between two errors, it is their mean.
    MedianAbsoluteError => pub fn median_absolute_error {
        title: "median absolute error",
        formula: MedianError,
        entry: LOSS.with_estimate(Estimate::Median),
    }

    /// Mean absolute percentage error: the mean of |y − p| / |y|, as a fraction from 0 up.
    /// scikit-learn's `mean_absolute_percentage_error`.
    ///
    /// It is [`Undefined`](Error::Undefined) if a true value is 0 and its prediction is not, where
    /// scikit-learn divides by 2.2e-16. A 0 predicted exactly has no error.
    Mape => pub fn mape {
        title: "MAPE",
        formula: PlainMean(Relative),
        aliases: &["mean_absolute_percentage_error"],
    }

    /// Symmetric mean absolute percentage error: the mean of 2 |y − p| / (|y| + |p|), from 0 to 2.
    /// A 0 predicted exactly has no error. It is twice utilsforecast's `smape`.
    Smape => pub fn smape {
        title: "sMAPE",
        formula: loss!(|y, p| {
            // Halving large values keeps their sum finite.
            let (y, p) = if y.abs() > 1.0 { (y / 2.0, p / 2.0) } else { (y, p) };
            (if y == p { 0.0 } else { (y - p).abs() / (y.abs() + p.abs()) }, 2.0)
        }),
        entry: LOSS.within(0.0, 2.0),
    }

    /// Mean squared logarithmic error: the mean of (ln(1 + y) − ln(1 + p))², from 0 up. All values
    /// must be above −1. scikit-learn's `mean_squared_log_error`.
    Msle => pub fn msle {
        title: "MSLE",
        formula: loss!(
            |y, p| split_ratio(1.0 + y, 1.0 + p, y - p),
            |whole, first| (log(whole, first), log(whole, first))
        ),
        aliases: &["mean_squared_log_error"],
        domains: [Domain::ABOVE_MINUS_ONE; 2],
    }

    /// The square root of [`msle`]. scikit-learn's `root_mean_squared_log_error`.
    Rmsle => pub fn rmsle {
        title: "RMSLE",
        formula: RootOf(Measure::Msle),
        aliases: &["root_mean_squared_log_error"],
        entry: LOSS.with_estimate(Estimate::RootOfMean),
    }

    /// Mean Huber loss, from 0 up: e² / 2 for an error e within `delta`, and `delta` (|e| − `delta` / 2)
    /// beyond it. `delta` must be finite and above 0. The mean of SciPy's `special.huber`.
    Huber {
        /// The error at which the loss turns from squared to linear.
        delta: "finite and above 0" = 0f64.next_up()..=f64::MAX
    } => pub fn huber {
        title: "Huber loss",
        formula: loss!(|y, p, delta| {
            let size = (y - p).abs();
            let clipped = if size < delta { size } else { delta };
            (clipped, size - clipped / 2.0)
        }),
    }

    /// Mean pinball loss of predictions of the quantile `alpha`, from 0 up. Each unit predicted too
    /// low costs `alpha`, which must be from 0 to 1, and each unit too high 1 − `alpha`.
    /// scikit-learn's `mean_pinball_loss`.
    Pinball {
        /// The quantile that was predicted.
        alpha: "between 0 and 1" = 0.0..=1.0
    } => pub fn pinball {
        title: "pinball loss",
        formula: loss!(|y, p, alpha| (if y > p { alpha } else { 1.0 - alpha }, (y - p).abs())),
        aliases: &["mean_pinball_loss"],
    }

    /// Mean Poisson deviance, for counts: the mean of 2 (y ln(y / p) − y + p), from 0 up. True values
    /// must be at least 0, and predictions above 0. scikit-learn's `mean_poisson_deviance`.
    PoissonDeviance => pub fn poisson_deviance {
        title: "Poisson deviance",
        formula: loss!(|y, p| {
            let gap = tangent_gap(p, y);
            // When y is 0 or nearly so, the loss is 2p to the last digit.
            if y * 1e30 < p { (2.0, p) } else { (2.0 * gap, y) }
        }),
        aliases: &["mean_poisson_deviance"],
        domains: [Domain::NOT_NEGATIVE, Domain::POSITIVE],
    }

    /// Mean gamma deviance, which depends only on ratios: the mean of 2 (ln(p / y) + y / p − 1), from
    /// 0 up. All values must be above 0. scikit-learn's `mean_gamma_deviance`.
    GammaDeviance => pub fn gamma_deviance {
        title: "gamma deviance",
        formula: loss!(|y, p| (2.0, tangent_gap(y, p))),
        aliases: &["mean_gamma_deviance"],
        domains: [Domain::POSITIVE; 2],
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
    R2 => pub fn r2 {
        title: "R²",
        formula: OfMoments(|moments| moments.share_explained(moments.squared_errors)),
        aliases: &["r2_score"],
        entry: SHARE_EXPLAINED,
    }

    /// 1 − the variance of the errors / the variance of the truth: [`r2`], but forgiving a constant
    /// bias, and undefined where that is. scikit-learn's `explained_variance_score`.
    ExplainedVariance => pub fn explained_variance {
        title: "explained variance",
        formula: OfMoments(|moments| moments.share_explained(moments.errors.squares)),
        aliases: &["explained_variance_score"],
        entry: SHARE_EXPLAINED,
    }

    /// Pearson's linear correlation, from −1 to 1. It is [`Undefined`](Error::Undefined) if either
    /// side is constant. SciPy's `pearsonr`.
    Pearson => pub fn pearson {
        title: "Pearson correlation",
        formula: OfMoments(Moments::correlation),
        aliases: &["pearsonr"],
        entry: CORRELATION,
    }

    /// Spearman's correlation, from −1 to 1: [`pearson`] on ranks, where ties share their mean rank.
    /// It is [`Undefined`](Error::Undefined) if either side is constant. SciPy's `spearmanr`.
    ///
    /// With weights, a value's rank is the weight below it plus half of the weight at it.
    Spearman => pub fn spearman {
        title: "Spearman correlation",
        formula: RankCorrelation,
        aliases: &["spearmanr"],
        entry: CORRELATION.with_estimate(Estimate::RankStatistic),
    }

    /// Weighted absolute percentage error: Σ |y − p| / Σ |y|, as a fraction from 0 up. Unlike
    /// [`mape`], it has a value when some true values are 0. utilsforecast's `wape`.
    ///
    /// It is [`Undefined`](Error::Undefined) if every true value is 0.
    Wape => pub fn wape {
        title: "WAPE",
        formula: ErrorRatio,
        aliases: &["wmape", "nd"],
        entry: LOSS.with_estimate(Estimate::OfSums),
    }

    /// The public function of this name finds the scale first.
    Mase {
        /// The naive forecast's error on the training series, from
        /// [`mase_scale`](super::mase_scale). It is not the length of a season.
        scale: "finite and above 0" = 0f64.next_up()..=f64::MAX
    } => pub(super) fn mase {
        title: "MASE",
        formula: loss!(|y, p, scale| ((y - p).abs() / scale, 1.0)),
    }
}
