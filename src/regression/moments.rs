//! Centred moments, and the metrics made of them.

use std::ops::Range;

use super::Measure;
use super::batch::{Batch, Block, Domain};
use super::kernels::MomentSums;
use super::wide::{Total, Wide, is_trustworthy, representable};
use crate::{Float, Result};

/// The most rows that are summed about one centre, which bounds the rounding error.
const RUN: usize = 2048;

/// The weighted mean of a series, and its weighted squared deviations from that mean.
#[derive(Debug, Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Spread {
    /// The mean is `center + offset`. Merging needs the difference of two means, and under a large
    /// common offset one number would not have the digits for it.
    center: Wide,
    offset: Wide,
    /// Exactly 0 when the least and the greatest value are equal, and never otherwise.
    squares: Total,
}

impl Spread {
    fn constant(value: Wide) -> Self {
        Self { center: value, ..Self::default() }
    }

    /// Takes in a series that has `share` of the joint weight, by Chan's formula, and returns how
    /// far its mean was from this one's.
    #[inline(always)]
    fn absorb(&mut self, other: &Self, share: Wide, reduced_weight: Wide) -> Wide {
        let distance = (other.center - self.center) + (other.offset - self.offset);
        let offset = self.offset + distance * share;
        let center = self.center + offset;
        (self.center, self.offset) = (center, offset - (center - self.center));
        self.squares.merge(&other.squares);
        self.squares.add(distance * distance * reduced_weight);
        distance
    }
}

/// The statistics behind R², explained variance, correlation and the everyday errors.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Moments {
    weight: Total,
    truth: Spread,
    predicted: Spread,
    errors: Spread,
    /// Of the truth's and the prediction's deviations from their means.
    products: Total,
    absolute_errors: Total,
    squared_errors: Total,
    #[cfg_attr(feature = "serde", serde(with = "crate::state::float"))]
    max_error: f64,
}

impl Moments {
    pub(super) fn score(&self, measure: Measure) -> Result<f64> {
        let (weight, truth) = (self.weight.value(), self.truth_squares());
        let (one, predicted) = (Wide::from(1.0), self.predicted.squares.value());
        let score = match measure {
            _ if weight.is_zero() => return Err(measure.without_weight()),
            Measure::Mse => self.squared_errors.value() / weight,
            Measure::Rmse => (self.squared_errors.value() / weight).sqrt(),
            Measure::Mae => self.absolute_errors.value() / weight,
            Measure::MaxError => return representable(self.max_error, measure.name()),
            _ if truth.is_zero() => return Err(measure.undefined("the truth is constant")),
            Measure::R2 => one - self.squared_errors.value() / truth,
            Measure::ExplainedVariance => one - self.errors.squares.value() / truth,
            _ if predicted.is_zero() => {
                return Err(measure.undefined("the predictions are constant"));
            }
            _ => {
                let correlation = self.products.value() / (truth * predicted).sqrt();
                return Ok(correlation.narrow(measure.name())?.clamp(-1.0, 1.0));
            }
        };
        score.narrow(measure.name())
    }

    /// The truth's variance times the total weight.
    pub(super) fn truth_squares(&self) -> Wide {
        self.truth.squares.value()
    }

    #[inline]
    pub(super) fn merge(&mut self, other: &Self) {
        let (ours, theirs) = (self.weight.value(), other.weight.value());
        if theirs.is_zero() {
            return;
        }
        if ours.is_zero() {
            self.clone_from(other);
        } else if theirs.is_at_most(ours) {
            self.absorb(other, ours, theirs);
        } else {
            // A mean that moves by at most half of the way keeps its precision.
            let lighter = std::mem::replace(self, other.clone());
            self.absorb(&lighter, theirs, ours);
        }
    }

    fn absorb(&mut self, other: &Self, ours: Wide, theirs: Wide) {
        let share = theirs / (ours + theirs);
        let reduced_weight = ours * share;
        let truth_distance = self.truth.absorb(&other.truth, share, reduced_weight);
        let predicted_distance = self.predicted.absorb(&other.predicted, share, reduced_weight);
        self.errors.absorb(&other.errors, share, reduced_weight);
        self.products.merge(&other.products);
        self.products.add(truth_distance * predicted_distance * reduced_weight);
        self.weight.merge(&other.weight);
        self.absolute_errors.merge(&other.absolute_errors);
        self.squared_errors.merge(&other.squared_errors);
        self.max_error = self.max_error.max(other.max_error);
    }

    fn of_row((truth, predicted, weight): (f64, f64, f64)) -> Self {
        let error = Wide::from(truth) - Wide::from(predicted);
        Self {
            weight: weight.into(),
            truth: Spread::constant(truth.into()),
            predicted: Spread::constant(predicted.into()),
            errors: Spread::constant(error),
            products: Total::default(),
            absolute_errors: (Wide::from(weight) * error.abs()).into(),
            squared_errors: (Wide::from(weight) * error * error).into(),
            max_error: (truth - predicted).abs(),
        }
    }

    /// Adds some rows of a batch of one column.
    pub(super) fn add_rows<T: Float, W: Float>(
        &mut self,
        batch: &Batch<'_, T, W>,
        rows: Range<usize>,
    ) -> Result<()> {
        for start in rows.clone().step_by(RUN) {
            let run = start..rows.end.min(start + RUN);
            match Self::of_ordinary_run(batch, run.clone()) {
                Some(moments) => self.merge(&moments),
                None => batch.for_blocks(run, [Domain::Finite; 2], &mut |_, block| {
                    self.add_block(&block);
                    Ok(())
                })?,
            }
        }
        Ok(())
    }

    /// The moments straight from the caller's slices, if the rows have no weights and no surprises.
    #[inline]
    fn of_ordinary_run<T: Float, W: Float>(
        batch: &Batch<'_, T, W>,
        run: Range<usize>,
    ) -> Option<Self> {
        if !batch.is_read_directly() || run.len() < 2 {
            return None;
        }
        let (truth, predicted) = (&batch.truth[run.clone()], &batch.predicted[run]);
        let first = centers_at(truth[0].widen(), predicted[0].widen());
        Self::of_sums(first, &MomentSums::of_slices(batch.level, truth, predicted, first), |_| {
            false
        })
    }

    pub(super) fn add_block(&mut self, block: &Block<'_>) {
        match Self::of_ordinary_block(block) {
            Some(moments) => self.merge(&moments),
            None => block.counted_rows().for_each(|row| self.merge(&Self::of_row(row))),
        }
    }

    /// The moments from vectorised sums, unless the values are too extreme for plain `f64`.
    fn of_ordinary_block(block: &Block<'_>) -> Option<Self> {
        let (y, p, _) = block.counted_rows().next().filter(|_| block.len > 1)?;
        let about = |centers: [f64; 3], sums: &MomentSums| {
            Self::of_sums(centers, sums, |series| is_constant(block, series, centers[series]))
        };
        let first = centers_at(y, p);
        let sums = MomentSums::of_block(block, first);
        about(first, &sums).or_else(|| {
            let means = [0, 1, 2].map(|i| first[i] + sums.deviations[i] / sums.weight);
            about(means, &MomentSums::of_block(block, means))
        })
    }

    /// The moments, unless the sums lost too much to cancellation, overflow or underflow.
    #[inline(always)]
    fn of_sums(
        centers: [f64; 3],
        sums: &MomentSums,
        is_constant: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let offsets = sums.deviations.map(|sum| sum / sums.weight);
        let spread = |series: usize| {
            let (center, offset) = (centers[series], offsets[series]);
            if let Some(squares) = about_mean(sums.squares[series], sums.deviations[series], offset)
            {
                Some(Spread {
                    center: center.into(),
                    offset: offset.into(),
                    squares: squares.into(),
                })
            } else {
                is_constant(series).then(|| Spread::constant(center.into()))
            }
        };
        let products = sums.products - sums.deviations[0] * offsets[1];
        let errors_fit = [sums.absolute_errors, sums.squared_errors]
            .into_iter()
            .all(|sum| is_trustworthy(sum) || (sum == 0.0 && sums.max_error == 0.0));
        if !(errors_fit && sums.weight.is_finite() && products.is_finite()) {
            return None;
        }
        Some(Self {
            weight: sums.weight.into(),
            truth: spread(0)?,
            predicted: spread(1)?,
            errors: spread(2)?,
            products: products.into(),
            absolute_errors: sums.absolute_errors.into(),
            squared_errors: sums.squared_errors.into(),
            max_error: sums.max_error,
        })
    }

    #[cfg(feature = "serde")]
    pub(super) fn check(&self, rows: u64) -> Result<(), String> {
        use crate::state::require;
        let spreads = [self.truth, self.predicted, self.errors];
        let [truth, predicted, errors] = spreads.map(|spread| spread.squares);
        let totals =
            [self.weight, self.absolute_errors, self.squared_errors, truth, predicted, errors];
        let means_valid = spreads.iter().all(|s| s.center.is_valid() && s.offset.is_valid());
        require(means_valid, "means must be finite")?;
        let totals_valid = totals.iter().all(Total::is_valid);
        require(totals_valid && self.max_error >= 0.0, "totals must be finite and at least 0")?;

        let [weight, absolute, squared, truth, predicted, errors] = totals.map(|t| t.value());
        let all_zero = totals.iter().all(|t| t.value().is_zero()) && self.max_error == 0.0;
        require(
            (rows > 0 && !weight.is_zero()) || all_zero,
            "there are totals without weighted rows",
        )?;
        let within = |value: Wide, bound: Wide| value.is_at_most(bound * (1.0 + 1e-9).into());
        require(
            self.products.is_valid_within((truth * predicted).sqrt()),
            "the correlation is above 1",
        )?;
        require(within(absolute * absolute, squared * weight), "MAE is above RMSE")?;
        require(within(errors, squared), "the errors' variance is above MSE")?;
        let bounded =
            self.max_error.is_infinite() || within(squared, absolute * self.max_error.into());
        require(bounded, "MSE is too large for the largest error")
    }
}

/// Moves a sum of squared deviations from a centre to the mean, which is `offset` from it, unless
/// too much is lost to cancellation, overflow or underflow.
#[inline(always)]
pub(super) fn about_mean(squares: f64, deviations: f64, offset: f64) -> Option<f64> {
    /// The squares may shrink this many times, at four bits' cost.
    const MOST_CANCELLATION: f64 = 16.0;

    let centered = squares - deviations * offset;
    (is_trustworthy(centered) && centered >= squares / MOST_CANCELLATION).then_some(centered)
}

/// Most rows are near enough to the means to serve as centres, which saves a pass.
#[inline]
fn centers_at(truth: f64, predicted: f64) -> [f64; 3] {
    [truth, predicted, truth - predicted]
}

/// Whether the truth (0), the predictions (1) or the errors (2) all equal `value`.
fn is_constant(block: &Block<'_>, series: usize, value: f64) -> bool {
    match series {
        0 => block.all(|y, _| y == value),
        1 => block.all(|_, p| p == value),
        _ => block.all(|y, p| y - p == value),
    }
}
