//! The sums over rows behind the scores of logits and probabilities.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};
use smallvec::{SmallVec, smallvec};

use super::block::{Block, Column, load};
use super::format::Outputs;
use super::rows::{Needs, for_chunks, for_each_block};
use crate::classification::Target;
use crate::classification::weights::{self, Weights};
use crate::engine::Stats;
use crate::numeric::sum::Sum;
use crate::numeric::{check, simd};
use crate::{Error, Float, Result};

/// With up to this many bins, an update allocates nothing.
const INLINE_BINS: usize = 16;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Options {
    pub(crate) outputs: Outputs,
    pub(crate) k: usize,
    /// With 0 bins, only the weight, the loss and the Brier score are totaled.
    pub(crate) bins: usize,
}

/// Weighted sums over rows: plain within a chunk, and compensated across chunks.
#[derive(Debug, Clone, Default)]
pub(crate) struct Totals<T> {
    pub(crate) any_rows: bool,
    pub(super) is_weighted: bool,
    pub(super) weight: T,
    pub(super) right: T,
    pub(super) in_top_k: T,
    pub(crate) loss: T,
    pub(super) brier: T,
    pub(super) bins: SmallVec<[Bin<T>; INLINE_BINS]>,
}

/// The sums over the rows in one bin of confidence.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Bin<T> {
    /// The outcome, 0 or 1, minus the confidence.
    pub(super) gap: T,
    /// This and `came_true` lack the rows of state that was saved in version 1.
    pub(super) weight: T,
    pub(super) came_true: T,
}

impl Options {
    /// Checks a batch, and totals it.
    pub(crate) fn total<I: Target, T: Float, W: Float>(
        self,
        targets: &[I],
        values: &[T],
        weights: Weights<'_, W>,
    ) -> Result<Totals<Sum>> {
        self.outputs.check_shape(targets.len(), values.len())?;
        weights::checked_total(weights, targets.len())?;
        let mut batch = Totals::new(self.bins);
        batch.any_rows = targets.iter().any(|&target| !self.outputs.ignores(target));
        batch.is_weighted = batch.any_rows && weights.is_some();
        let work = |rows| self.chunk_totals(targets, values, weights, rows);
        for_chunks(self.outputs, (targets.len(), self.bins), work, |chunk| {
            batch.absorb(&chunk, Sum::add)
        })?;
        Ok(batch)
    }

    fn chunk_totals<I: Target, T: Float, W: Float>(
        self,
        targets: &[I],
        values: &[T],
        weights: Weights<'_, W>,
        rows: Range<usize>,
    ) -> Result<Totals<f64>> {
        let Self { outputs, k, bins } = self;
        let mut totals = Totals::<f64>::new(bins);
        let class_of = |index| outputs.class_of(targets, weights, index);
        let needs = if bins == 0 { Needs::Losses } else { Needs::Everything };
        for_each_block(outputs, values, rows, needs, class_of, |block| {
            let (mut of_rows, indices) =
                (Column::default(), &block.indices.as_flattened()[..block.len]);
            for (weight, &index) in of_rows.as_flattened_mut().iter_mut().zip(indices) {
                *weight = weights::of_row(weights, index);
            }
            totals.add_losses(block, &of_rows);
            if needs == Needs::Everything {
                totals.add_predictions(block, &of_rows, k);
            }
            if !totals.loss.is_finite()
                && let Some(at) = block.loss.as_flattened()[..block.len]
                    .iter()
                    .position(|loss| loss.is_infinite())
            {
                return Err(infinite_loss(
                    outputs,
                    values,
                    indices[at],
                    block.class.as_flattened()[at] as usize,
                ));
            }
            Ok(())
        })?;
        Ok(totals)
    }
}

impl Totals<f64> {
    /// Adds the losses of a block whose rows have these `weights`, with 0 for those that only fill a group.
    fn add_losses(&mut self, block: &Block, weights: &Column) {
        dispatch!(simd::level(), simd => {
            let [mut all, mut loss, mut brier] = [f64x8::splat(simd, 0.0); _];
            for (group, weight) in weights[..block.groups()].iter().enumerate() {
                let weight = load(simd, weight);
                all += weight;
                loss += weight * load(simd, &block.loss[group]);
                brier += weight * load(simd, &block.brier[group]);
            }
            self.weight += all.reduce_sum();
            self.loss += loss.reduce_sum();
            self.brier += brier.reduce_sum();
        });
    }

    /// Adds what the same block says about accuracy and calibration.
    fn add_predictions(&mut self, block: &Block, weights: &Column, k: usize) {
        let mut places = Column::default();
        dispatch!(simd::level(), simd => {
            let zeros = f64x8::splat(simd, 0.0);
            let (mut right, mut in_top_k) = (zeros, zeros);
            for group in 0..block.groups() {
                let (weight, class) = (load(simd, &weights[group]), load(simd, &block.class[group]));
                right += load(simd, &block.predicted[group]).simd_eq(class).select(weight, zeros);
                in_top_k += load(simd, &block.ahead[group]).simd_lt(k as f64).select(weight, zeros);
                places[group] = bin_of(load(simd, &block.confidence[group]), self.bins.len()).to_array();
            }
            self.right += right.reduce_sum();
            self.in_top_k += in_top_k.reduce_sum();
        });
        let bins = &mut self.bins[..];
        for group in 0..block.groups() {
            // The places are all read before any bin is written, so that the rows overlap.
            for (lane, place) in
                places[group].map(|place| place.to_bits() as u32).into_iter().enumerate()
            {
                let (weight, outcome) = (weights[group][lane], block.outcome[group][lane]);
                let bin = &mut bins[place as usize];
                bin.gap += weight * (outcome - block.confidence[group][lane]);
                bin.weight += weight;
                bin.came_true += weight * outcome;
            }
        }
    }
}

pub(super) const LOSS_OVERFLOW: Error = Error::Overflow { what: "the log loss" };

#[cold]
fn infinite_loss<T: Float>(outputs: Outputs, logits: &[T], row: usize, class: usize) -> Error {
    let index = row * outputs.width() + class.min(outputs.width() - 1);
    match logits[index].widen() {
        value if value.is_finite() => LOSS_OVERFLOW,
        value => {
            let requirement = "finite, since its class is the row's target";
            Error::OutOfRange { input: "logits", index, value, requirement }
        }
    }
}

/// The bin of each confidence, in the lowest bits of a float. The bins are equal parts of 0 to 1,
/// and each holds its upper edge, as in scikit-learn's `calibration_curve`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn bin_of<S: Simd>(confidence: f64x8<S>, bins: usize) -> f64x8<S> {
    // Adding this rounds to a whole number, and leaves that number in the lowest bits.
    const ROUND: f64 = (1_u64 << 52) as f64;
    let bins = bins as f64;
    // Comparing with the nearest edge itself keeps values like 0.6 from rounding across it.
    let edge = confidence * bins + ROUND - ROUND;
    confidence.simd_le(edge * (1.0 / bins)).select(edge - 1.0, edge).max(0.0).min(bins - 1.0)
        + ROUND
}

impl<T: Copy + Default> Totals<T> {
    pub(super) fn new(bins: usize) -> Self {
        Self { bins: smallvec![Bin::default(); bins], ..Self::default() }
    }
}

impl Totals<Sum> {
    #[inline]
    fn absorb<T: Copy>(&mut self, other: &Totals<T>, add: impl Fn(&mut Sum, T)) {
        self.any_rows |= other.any_rows;
        self.is_weighted |= other.is_weighted;
        add(&mut self.weight, other.weight);
        add(&mut self.right, other.right);
        add(&mut self.in_top_k, other.in_top_k);
        add(&mut self.loss, other.loss);
        add(&mut self.brier, other.brier);
        for (ours, theirs) in self.bins.iter_mut().zip(&other.bins) {
            add(&mut ours.gap, theirs.gap);
            add(&mut ours.weight, theirs.weight);
            add(&mut ours.came_true, theirs.came_true);
        }
    }
}

impl Stats for Totals<Sum> {
    fn add_stats(&mut self, other: &Self) {
        self.absorb(other, Sum::merge);
    }

    /// The sums that are not checked are at most a few times the weight.
    fn check_room(&self, other: &Self) -> Result<()> {
        check::total_weight(self.weight.value() + other.weight.value())?;
        self.loss.check_room(&other.loss).map_err(|_| LOSS_OVERFLOW)
    }
}
