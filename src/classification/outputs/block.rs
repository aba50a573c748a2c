//! A block of rows as columns of numbers, and the formulas that turn a scan's findings into scores.
//!
//! With a column for each quantity, every formula is a loop over vectors of rows. Class numbers and
//! counts are floats too, so that they share those vectors.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::exp;
use super::rounding::clipped;
use crate::numeric::logarithm::{log, split_ratio};
use crate::numeric::simd;

pub(super) const LANES: usize = 8;
/// The most rows in a block: one for each bit of a word.
pub(super) const BLOCK_ROWS: usize = 64;

pub(super) type Vector = [f64; LANES];
/// A number for each row of a block, in groups of [`LANES`] rows.
pub(super) type Column = [Vector; BLOCK_ROWS / LANES];

/// Up to [`BLOCK_ROWS`] rows. The last one is repeated to fill its group.
#[derive(Default)]
pub(super) struct Block {
    pub(super) len: usize,
    /// Where each row is in the batch.
    pub(super) indices: [[usize; LANES]; BLOCK_ROWS / LANES],
    /// The target's class, and its value among the outputs. A binary row's value is its only one.
    pub(super) class: Column,
    pub(super) value: Column,

    /// The largest value, and the first class that has it.
    pub(super) max: Column,
    pub(super) predicted: Column,
    /// How many classes rank ahead of the target. Ties go to the highest class.
    pub(super) ahead: Column,
    /// A class's mass is its probability times `sum`.
    pub(super) target_mass: Column,
    pub(super) sum: Column,
    pub(super) sum_of_squares: Column,

    /// The negative log of the target's probability, which is infinite if it is masked.
    pub(super) loss: Column,
    pub(super) brier: Column,
    /// The probability whose calibration is measured, and 1 if its class is the target or else 0.
    pub(super) confidence: Column,
    pub(super) outcome: Column,
}

impl Block {
    /// How many groups of rows are in use.
    #[inline(always)]
    pub(super) fn groups(&self) -> usize {
        self.len.div_ceil(LANES).min(BLOCK_ROWS / LANES)
    }

    /// Calls `work` with each row's group and lane, in a loop that the compiler can vectorize.
    #[inline(always)]
    fn each(&mut self, work: impl Fn(&mut Self, usize, usize)) {
        for group in 0..self.groups() {
            for lane in 0..LANES {
                work(self, group, lane);
            }
        }
    }

    /// Scores rows of so many classes, once they are scanned.
    pub(super) fn score_classes(&mut self, classes: usize, are_logits: bool) {
        // Halved for two classes, as in scikit-learn, so that one column and two agree.
        let brier_scale = if classes == 2 { 0.5 } else { 1.0 };
        dispatch!(simd::level(), _ => self.each(#[inline(always)] |block, group, lane| {
            let (max, sum) = (block.max[group][lane], block.sum[group][lane]);
            let (mass, squares) = (block.target_mass[group][lane], block.sum_of_squares[group][lane]);
            // The largest logit's mass is 1, and a probability is its own mass.
            let (per_mass, confidence) = if are_logits { (1.0 / sum, 1.0 / sum) } else { (1.0, max.min(1.0)) };
            let squared_error = (squares * per_mass - 2.0 * mass) * per_mass + 1.0;
            block.loss[group][lane] = if are_logits {
                max - block.value[group][lane] + log_of_ratio(sum, 1.0)
            } else {
                log_of_ratio(1.0, clipped(mass))
            };
            block.brier[group][lane] = squared_error.max(0.0) * brier_scale;
            block.confidence[group][lane] = confidence;
            block.outcome[group][lane] = f64::from(block.predicted[group][lane] == block.class[group][lane]);
        }));
    }

    /// Predicts class 1 for the binary rows whose value is above `threshold`.
    pub(super) fn predict_binary(&mut self, threshold: f64) {
        self.each(|block, group, lane| {
            let predicted = f64::from(block.value[group][lane] > threshold);
            block.predicted[group][lane] = predicted;
            block.ahead[group][lane] = (predicted - block.class[group][lane]).abs();
        });
    }

    /// Scores binary rows.
    pub(super) fn score_binary(&mut self, are_logits: bool) {
        dispatch!(simd::level(), simd => {
            if are_logits {
                self.take_sigmoids(simd);
            } else {
                self.each(#[inline(always)] |block, group, lane| {
                    let probability = block.value[group][lane].min(1.0);
                    let of_target = (1.0 - block.class[group][lane] - probability).abs();
                    block.confidence[group][lane] = probability;
                    block.loss[group][lane] = log_of_ratio(1.0, clipped(of_target));
                });
            }
            self.each(#[inline(always)] |block, group, lane| {
                let truth = block.class[group][lane];
                block.brier[group][lane] = (block.confidence[group][lane] - truth).powi(2);
                block.outcome[group][lane] = truth;
            });
        });
    }

    /// The probabilities and losses of binary logits.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_sigmoids<S: Simd>(&mut self, simd: S) {
        let mut all_odds = Column::default();
        for (odds, logits) in all_odds.iter_mut().zip(&self.value).take(self.groups()) {
            *odds = odds_of_less_likely(load(simd, logits)).to_array();
        }
        self.each(
            #[inline(always)]
            |block, group, lane| {
                let (logit, odds) = (block.value[group][lane], all_odds[group][lane]);
                let wrong_by = (logit * (1.0 - 2.0 * block.class[group][lane])).max(0.0);
                let (whole, first) = split_ratio(1.0 + odds, 1.0, odds);
                block.confidence[group][lane] = if logit > 0.0 { 1.0 } else { odds } / (1.0 + odds);
                block.loss[group][lane] = wrong_by + log(whole, first);
            },
        );
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn load<S: Simd>(simd: S, vector: &Vector) -> f64x8<S> {
    f64x8::load_array_ref(simd, vector)
}

/// For binary logits, the odds of the less likely class.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn odds_of_less_likely<S: Simd>(logits: f64x8<S>) -> f64x8<S> {
    let (exponent, zeros) = (-logits.abs(), f64x8::splat(logits.simd, 0.0));
    exponent.simd_ge(exp::LEAST).select(exp::double(exponent.max(exp::LEAST)), zeros)
}

#[inline(always)]
fn log_of_ratio(above: f64, below: f64) -> f64 {
    let (whole, first) = split_ratio(above, below, above - below);
    log(whole, first)
}
