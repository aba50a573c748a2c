//! The list of regression metrics, and what each accepts.

use std::fmt;

use super::batch::{Batch, Domain, require_rows};
use super::totals::Totals;
use super::{ColumnReport, PerColumn};
use crate::{Accumulator, Error, Float, Result};

/// A regression metric, as a value. Each is described at the function of the same name.
///
/// Use it for sample weights, for several outputs, or to build an [`Evaluator`](super::Evaluator).
///
/// ```
/// use metrics::regression::Measure;
///
/// let huber = Measure::Huber { delta: 1.0 };
/// assert_eq!(huber.score_weighted(&[0.0, 0.0], &[1.0, 3.0], &[3.0, 1.0])?, 1.0);
/// # Ok::<(), metrics::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Measure {
    /// [Mean squared error](super::mse).
    Mse,
    /// [Root mean squared error](super::rmse).
    Rmse,
    /// [Mean absolute error](super::mae).
    Mae,
    /// [The largest absolute error](super::max_error), among rows that have any weight.
    MaxError,
    /// [Median absolute error](super::median_absolute_error). With weights, it is the error that
    /// has half of the weight on each side, or the mean of the two between which the half falls.
    MedianAbsoluteError,
    /// [Mean absolute percentage error](super::mape).
    Mape,
    /// [Symmetric mean absolute percentage error](super::smape).
    Smape,
    /// [Mean squared logarithmic error](super::msle).
    Msle,
    /// [Root mean squared logarithmic error](super::rmsle).
    Rmsle,
    /// [Mean Huber loss](super::huber).
    Huber {
        /// The error at which the loss turns from squared to linear. Finite and above 0.
        #[cfg_attr(feature = "serde", serde(with = "crate::state::float"))]
        delta: f64,
    },
    /// [Mean pinball loss](super::pinball).
    Pinball {
        /// The quantile that was predicted, from 0 to 1.
        #[cfg_attr(feature = "serde", serde(with = "crate::state::float"))]
        alpha: f64,
    },
    /// [Mean Poisson deviance](super::poisson_deviance).
    PoissonDeviance,
    /// [Mean gamma deviance](super::gamma_deviance).
    GammaDeviance,
    /// [The coefficient of determination](super::r2).
    R2,
    /// [Explained variance](super::explained_variance).
    ExplainedVariance,
    /// [Pearson's correlation](super::pearson).
    Pearson,
    /// [Spearman's rank correlation](super::spearman). With weights, a value's rank is the weight
    /// below it plus half of the weight at it.
    Spearman,
}

impl Measure {
    /// Scores all the rows in one call.
    pub fn score<T: Float>(self, truth: &[T], predicted: &[T]) -> Result<f64> {
        self.score_batch(&Batch::new(truth, predicted, 1)?)
    }

    /// Scores all the rows in one call, with a weight for each: scikit-learn's `sample_weight`.
    pub fn score_weighted<T: Float, W: Float>(
        self,
        truth: &[T],
        predicted: &[T],
        weights: &[W],
    ) -> Result<f64> {
        self.score_batch(&Batch::new(truth, predicted, 1)?.weighted(weights)?)
    }

    #[inline]
    fn score_batch<T: Float, W: Float>(self, batch: &Batch<'_, T, W>) -> Result<f64> {
        self.check()?;
        require_rows(batch.rows as u64)?;
        Totals::of_batch(self, batch)?.score(self)
    }

    /// Scores flat, row-major inputs with `columns` outputs to a row: scikit-learn's `multioutput`.
    pub fn score_columns<T: Float>(
        self,
        truth: &[T],
        predicted: &[T],
        columns: usize,
    ) -> Result<ColumnReport> {
        let mut per_column = PerColumn::new(self, columns)?;
        per_column.update(truth, predicted)?;
        per_column.compute()
    }

    /// [`score_columns`](Self::score_columns) with a weight for each row.
    pub fn score_columns_weighted<T: Float, W: Float>(
        self,
        truth: &[T],
        predicted: &[T],
        columns: usize,
        weights: &[W],
    ) -> Result<ColumnReport> {
        let mut per_column = PerColumn::new(self, columns)?;
        per_column.update_weighted(truth, predicted, weights)?;
        per_column.compute()
    }

    /// Whether a higher score means a better model, as early stopping needs to know.
    pub fn higher_is_better(self) -> bool {
        matches!(self, Self::R2 | Self::ExplainedVariance | Self::Pearson | Self::Spearman)
    }

    #[inline]
    pub(super) fn check(self) -> Result<()> {
        match self {
            Self::Huber { delta } if !(delta > 0.0 && delta.is_finite()) => {
                Err(Error::parameter("delta", delta, "finite and above 0"))
            }
            Self::Pinball { alpha } if !(0.0..=1.0).contains(&alpha) => {
                Err(Error::parameter("alpha", alpha, "between 0 and 1"))
            }
            _ => Ok(()),
        }
    }

    /// What the truth and the predictions may be.
    #[inline]
    pub(super) fn domains(self) -> [Domain; 2] {
        match self {
            Self::Msle | Self::Rmsle => [Domain::AboveMinusOne; 2],
            Self::PoissonDeviance => [Domain::NotNegative, Domain::Positive],
            Self::GammaDeviance => [Domain::Positive; 2],
            _ => [Domain::Finite; 2],
        }
    }

    #[inline]
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Mse => "MSE",
            Self::Rmse => "RMSE",
            Self::Mae => "MAE",
            Self::MaxError => "max error",
            Self::MedianAbsoluteError => "median absolute error",
            Self::Mape => "MAPE",
            Self::Smape => "sMAPE",
            Self::Msle => "MSLE",
            Self::Rmsle => "RMSLE",
            Self::Huber { .. } => "Huber loss",
            Self::Pinball { .. } => "pinball loss",
            Self::PoissonDeviance => "Poisson deviance",
            Self::GammaDeviance => "gamma deviance",
            Self::R2 => "R²",
            Self::ExplainedVariance => "explained variance",
            Self::Pearson => "Pearson correlation",
            Self::Spearman => "Spearman correlation",
        }
    }

    pub(super) fn undefined(self, reason: &'static str) -> Error {
        Error::Undefined { metric: self.name(), reason }
    }

    pub(super) fn without_weight(self) -> Error {
        self.undefined("every weight is 0")
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Huber { delta } => f.pad(&format!("{} (delta {delta})", self.name())),
            Self::Pinball { alpha } => f.pad(&format!("{} (alpha {alpha})", self.name())),
            _ => f.pad(self.name()),
        }
    }
}
