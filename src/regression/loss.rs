//! The metrics that are a mean of each row's loss.

use fearless_simd::{Level, dispatch};

use super::Measure;
use super::batch::Block;
use super::kernels::{self, Absolute, Relative, Squared};
use super::logarithm::LogRatio;
use super::wide::{Total, Wide, is_trustworthy, representable};
use crate::{Float, Result};

/// Replaces each truth `y` and prediction `p` by two factors whose product is the row's loss.
/// Factors fit in an `f64` where the loss itself, such as the square of 1e200, may not.
#[inline(always)]
fn write_factors(measure: Measure, block: &mut Block<'_>) {
    match measure {
        Measure::Mse | Measure::Rmse => replace(block, |y, p| (y - p, y - p)),
        Measure::Mape => replace(block, |y, p| (quotient((y - p).abs(), y.abs()), 1.0)),
        Measure::Smape => replace(block, |y, p| {
            // Halving large values keeps their sum finite.
            let (y, p) = if y.abs() > 1.0 { (y / 2.0, p / 2.0) } else { (y, p) };
            (quotient((y - p).abs(), y.abs() + p.abs()), 2.0)
        }),
        Measure::Msle | Measure::Rmsle => replace(block, log_error),
        Measure::Huber { delta } => replace(block, |y, p| {
            let size = (y - p).abs();
            let clipped = if size < delta { size } else { delta };
            (clipped, size - clipped / 2.0)
        }),
        Measure::Pinball { alpha } => {
            replace(block, |y, p| (if y > p { alpha } else { 1.0 - alpha }, (y - p).abs()));
        }
        Measure::PoissonDeviance => replace(block, poisson_deviance),
        Measure::GammaDeviance => replace(block, gamma_deviance),
        _ => replace(block, |y, p| ((y - p).abs(), 1.0)),
    }
}

/// (ln(1 + y) − ln(1 + p))²
#[inline(always)]
fn log_error(y: f64, p: f64) -> (f64, f64) {
    let error = LogRatio::new(1.0 + y, 1.0 + p, y - p).log;
    (error, error)
}

/// 2 (y ln(y / p) − y + p), which is 2p to the last digit when y is 0 or nearly so.
#[inline(always)]
fn poisson_deviance(y: f64, p: f64) -> (f64, f64) {
    let gap = LogRatio::new(p, y, p - y).gap;
    if y * 1e30 < p { (2.0, p) } else { (2.0 * gap, y) }
}

/// 2 (ln(p / y) + y / p − 1)
#[inline(always)]
fn gamma_deviance(y: f64, p: f64) -> (f64, f64) {
    (2.0, LogRatio::new(y, p, y - p).gap)
}

/// A relative error, or 0 where there is nothing for it to be relative to.
#[inline(always)]
fn quotient(error: f64, size: f64) -> f64 {
    if size == 0.0 { 0.0 } else { error / size }
}

#[inline(always)]
fn replace(block: &mut Block<'_>, factors: impl Fn(f64, f64) -> (f64, f64)) {
    for (y, p) in block.truth.iter_mut().zip(block.predicted.iter_mut()) {
        (*y, *p) = factors(*y, *p);
    }
}

/// The statistics of a mean loss.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct LossTotals {
    weight: Total,
    loss: Total,
    /// Whether MAPE has met an error on a truth of 0.
    undefined: bool,
}

impl LossTotals {
    /// The totals straight from the caller's slices, if the loss is cheap and the values ordinary.
    #[inline]
    pub(super) fn of_plain_errors<T: Float>(
        measure: Measure,
        level: Level,
        truth: &[T],
        predicted: &[T],
    ) -> Option<Self> {
        let loss = match measure {
            Measure::Mse | Measure::Rmse => {
                kernels::loss_sum::<Squared, T>(level, truth, predicted)
            }
            Measure::Mae => kernels::loss_sum::<Absolute, T>(level, truth, predicted),
            Measure::Mape => kernels::loss_sum::<Relative, T>(level, truth, predicted),
            _ => return None,
        };
        Self::of_sum(truth.len() as f64, loss)
    }

    /// The totals of a sum taken in plain `f64`, if that was enough.
    #[inline]
    fn of_sum(weight: f64, loss: f64) -> Option<Self> {
        // A large weight magnifies whatever its row's loss lost to underflow.
        (is_trustworthy(loss) && (weight < 1e9 || is_trustworthy(loss / weight))).then(|| Self {
            weight: weight.into(),
            loss: loss.into(),
            undefined: false,
        })
    }

    pub(super) fn of_block(measure: Measure, mut block: Block<'_>) -> Result<Self> {
        let undefined = measure == Measure::Mape && !block.all(|y, p| (y != 0.0) | (p == 0.0));
        dispatch!(block.level, _ => write_factors(measure, &mut block));
        let (weight, loss) = kernels::weighted_products(&block);
        let totals = match Self::of_sum(weight, loss) {
            Some(totals) => totals,
            None if loss == 0.0
                && weight.is_finite()
                && block.all(|a, b| (a == 0.0) | (b == 0.0)) =>
            {
                Self { weight: weight.into(), ..Self::default() }
            }
            None => Self::of_extreme_factors(&block)?,
        };
        Ok(Self { undefined, ..totals })
    }

    #[cold]
    fn of_extreme_factors(factors: &Block<'_>) -> Result<Self> {
        let wide = |factor| representable(factor, "the loss of a row").map(Wide::from);
        let mut totals = Self::default();
        for (a, b, weight) in factors.counted_rows() {
            totals.weight.add(weight.into());
            totals.loss.add(Wide::from(weight) * wide(a)? * wide(b)?);
        }
        Ok(totals)
    }

    #[inline]
    pub(super) fn merge(&mut self, other: &Self) {
        self.weight.merge(&other.weight);
        self.loss.merge(&other.loss);
        self.undefined |= other.undefined;
    }

    #[inline]
    pub(super) fn score(&self, measure: Measure) -> Result<f64> {
        if self.weight.value().is_zero() {
            return Err(measure.without_weight());
        }
        if self.undefined {
            return Err(measure.undefined("a true value is 0, and its prediction is not"));
        }
        let mean = self.loss.value() / self.weight.value();
        let rooted = matches!(measure, Measure::Rmse | Measure::Rmsle);
        if rooted { mean.sqrt() } else { mean }.narrow(measure.name())
    }

    #[cfg(feature = "serde")]
    pub(super) fn check(&self, measure: Measure, rows: u64) -> Result<(), String> {
        use crate::state::require;
        let Self { weight, loss, undefined } = self;
        let valid = weight.is_valid() && loss.is_valid();
        require(valid, "totals must be finite and at least 0")?;
        let weightless = weight.value().is_zero();
        require(rows > 0 || weightless, "there is weight without rows")?;
        require(
            !weightless || (loss.value().is_zero() && !undefined),
            "there is loss without weight",
        )?;
        require(!undefined || measure == Measure::Mape, "only MAPE can be undefined")
    }
}
