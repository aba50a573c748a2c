//! Quicker routes for top-k accuracy and log loss, which need little of a row of probabilities. Log
//! loss has one for binary logits too.
//!
//! Each gives `None` on any other input, and on rows that may be bad, which the full scan then judges.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x2, f64x4, mask64x2};

use super::binary_loss;
use super::format::{Outputs, Scale, Shape};
use super::product::Product;
use super::rounding::{MAX_PROBABILITY, allowance, clipped};
use super::rows::for_chunks;
use super::scan::Pass;
use crate::Float;
use crate::classification::Target;
use crate::classification::weights::{NO_ROWS, ratio};
use crate::numeric::simd;
use crate::numeric::sum::Sum;

const LANES: usize = 4;

pub(super) fn log_loss<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    outputs: Outputs,
) -> Option<f64> {
    let binary = match (outputs.shape, outputs.scale, outputs.ignored) {
        (Shape::Binary, Scale::Probabilities, None) => Some(Pass::Probabilities),
        (Shape::Binary, Scale::Logits, None) => Some(Pass::Softmax),
        _ if has_rows_of_probabilities(outputs) => None,
        _ => return None,
    };
    outputs.check_shape(targets.len(), values.len()).ok()?;
    let work = |rows: Range<usize>| {
        if let Some(pass) = binary {
            let loss = binary_loss::total(&targets[rows.clone()], &values[rows.clone()], pass);
            return Ok((loss.ok_or(NO_ROWS)?, rows.len()));
        }
        dispatch!(simd::level(), simd => {
            let (mut loss, mut product) = (0.0, Product::ONE);
            let scored = for_each_row(simd, (targets, values, outputs), rows, #[inline(always)] |row, class| {
                let probability = clipped(row[class].widen());
                product.multiply(probability, 1.0 - probability);
                if product.is_full() {
                    (loss, product) = (loss + product.loss(), Product::ONE);
                }
            });
            Ok((loss + product.loss(), scored.ok_or(NO_ROWS)?))
        })
    };
    let (mut loss, mut scored) = (Sum::default(), 0);
    let collect = |(part, rows)| {
        loss.add(part);
        scored += rows;
    };
    for_chunks(outputs, (targets.len(), 0), work, collect).ok()?;
    // The full scan refuses a total that is close to overflowing.
    ratio(loss.value(), scored as f64).filter(|_| loss.value() < 1e300)
}

/// The rows whose target is in the top `k`, and the rows scored.
pub(super) fn top_k<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    outputs: Outputs,
    rows: Range<usize>,
    k: usize,
) -> Option<(usize, usize)> {
    if !has_rows_of_probabilities(outputs) {
        return None;
    }
    dispatch!(simd::level(), simd => {
        let mut hits = 0;
        let scored = for_each_row(simd, (targets, values, outputs), rows, #[inline(always)] |row, class| {
            hits += usize::from(ahead(simd, row, class) < k);
        })?;
        Some((hits, scored))
    })
}

fn has_rows_of_probabilities(outputs: Outputs) -> bool {
    outputs.scale == Scale::Probabilities && outputs.width() > 1
}

/// Checks and visits each row that is not ignored, with its class, and says how many there were.
#[cfg_attr(not(debug_assertions), inline(always))]
fn for_each_row<S: Simd, I: Target, T: Float>(
    simd: S,
    (targets, values, outputs): (&[I], &[T], Outputs),
    rows: Range<usize>,
    mut visit: impl FnMut(&[T], usize),
) -> Option<usize> {
    let (width, targets) = (outputs.width(), &targets[rows.clone()]);
    let (mut sums, mut ignored) = (RowSums::new(simd, width, 1.0 - allowance::<T>(width)), 0);
    for (&target, row) in targets.iter().zip(values[rows.start * width..].chunks_exact(width)) {
        if outputs.ignores(target) {
            ignored += 1;
            continue;
        }
        let class = usize::try_from(target.number().ok()?).ok().filter(|&class| class < width)?;
        sums.add_up(row);
        visit(row, class);
    }
    (sums.are_valid.all_true() && sums.least.reduce_min() >= 0.0).then_some(targets.len() - ignored)
}

/// How many classes rank ahead of `class`. Ties go to the highest class.
#[cfg_attr(not(debug_assertions), inline(always))]
fn ahead<S: Simd, T: Float>(simd: S, row: &[T], class: usize) -> usize {
    let target = row[class].widen();
    if !(LANES..=u64::BITS as usize).contains(&row.len()) {
        let above = row[..class].iter().filter(|value| value.widen() > target).count();
        return above + row[class + 1..].iter().filter(|value| value.widen() >= target).count();
    }
    // With a bit for each class, no branch depends on the data.
    let (last, overlap) = (last_vector(simd, row), LANES - row.len() % LANES);
    let mut above = last.simd_gt(target).to_bitmask() >> overlap;
    let mut level = last.simd_ge(target).to_bitmask() >> overlap;
    for values in row.as_chunks::<LANES>().0.iter().rev() {
        above = above << LANES | load(simd, values).simd_gt(target).to_bitmask();
        level = level << LANES | load(simd, values).simd_ge(target).to_bitmask();
    }
    (above | level & !1 << class).count_ones() as usize
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn load<S: Simd, T: Float>(simd: S, values: &[T; LANES]) -> f64x4<S> {
    f64x4::from_fn(
        simd,
        #[inline(always)]
        |lane| values[lane].widen(),
    )
}

/// The last values of a row, which overlap those before them. A shorter row is followed by zeros.
#[cfg_attr(not(debug_assertions), inline(always))]
fn last_vector<S: Simd, T: Float>(simd: S, row: &[T]) -> f64x4<S> {
    if row.len() >= LANES {
        return load(simd, &row[row.len() - LANES..].as_chunks().0[0]);
    }
    f64x4::from_fn(
        simd,
        #[inline(always)]
        |lane| row.get(lane).map_or(0.0, |value| value.widen()),
    )
}

/// Checks rows of one width, with no branch for any.
struct RowSums<S: Simd> {
    least: f64x4<S>,
    /// Whether every row's sum was in range. A NaN fails through the sum.
    are_valid: mask64x2<S>,
    least_sum: f64,
    /// 1 in the lanes of a row's [`last_vector`] that no whole vector covers, and 0 in the others.
    is_new: f64x4<S>,
}

impl<S: Simd> RowSums<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(simd: S, width: usize, least_sum: f64) -> Self {
        let zeros = f64x4::splat(simd, 0.0);
        let is_new = |lane| f64::from(width < LANES || lane + width % LANES >= LANES);
        Self {
            least: zeros,
            are_valid: mask64x2::splat(simd, true),
            least_sum,
            is_new: f64x4::from_fn(simd, is_new),
        }
    }

    #[inline(always)]
    fn add_up<T: Float>(&mut self, row: &[T]) {
        let simd = self.least.simd;
        let (pairs, odd) = row.as_chunks::<LANES>().0.as_chunks::<2>();
        let last = last_vector(simd, row);
        let (mut sum, mut least) = (last * self.is_new, self.least.min(last));
        for [low, high] in pairs {
            let (low, high) = (load(simd, low), load(simd, high));
            (sum, least) = (sum + (low + high), least.min(low.min(high)));
        }
        if let [values] = odd {
            (sum, least) = (sum + load(simd, values), least.min(load(simd, values)));
        }
        self.least = least;
        // Values of at least 0 with such a sum are none of them too high.
        let sum = f64x2::splat(simd, sum.reduce_sum());
        self.are_valid &= sum.simd_ge(self.least_sum) & sum.simd_le(MAX_PROBABILITY);
    }
}
