//! The vectorised sums. They work in plain `f64`, and their callers judge whether that was enough.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use super::batch::Block;
use crate::Float;

/// The values in one vector.
pub(super) const LANES: usize = 8;
/// Independent sums hide the latency of an addition.
const STREAMS: usize = 4;

#[inline(always)]
fn load<S: Simd, T: Float>(simd: S, values: &[T; LANES]) -> f64x8<S> {
    let mut widened = [0.0; LANES];
    for lane in 0..LANES {
        widened[lane] = values[lane].widen();
    }
    f64x8::load_array(simd, widened)
}

/// The sum of the squared errors, or else of the absolute ones, straight from the caller's
/// slices. It is not finite if any input is not.
#[inline]
pub(super) fn error_sum<T: Float, const SQUARED: bool>(
    level: Level,
    truth: &[T],
    predicted: &[T],
) -> f64 {
    #[inline(always)]
    fn add<S: Simd, const SQUARED: bool>(sum: f64x8<S>, errors: f64x8<S>) -> f64x8<S> {
        if SQUARED { errors.mul_add(errors, sum) } else { sum + errors.abs() }
    }

    #[inline(always)]
    fn kernel<S: Simd, T: Float, const SQUARED: bool>(simd: S, y: &[T], p: &[T]) -> f64 {
        let ((y, y_rows), (p, p_rows)) = (y.as_chunks(), p[..y.len()].as_chunks());
        let ((y, y_vectors), (p, p_vectors)) = (y.as_chunks::<STREAMS>(), p.as_chunks::<STREAMS>());
        let mut sums = [f64x8::splat(simd, 0.0); STREAMS];
        for (y, p) in y.iter().zip(p) {
            for i in 0..STREAMS {
                sums[i] = add::<S, SQUARED>(sums[i], load(simd, &y[i]) - load(simd, &p[i]));
            }
        }
        let mut sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        for (y, p) in y_vectors.iter().zip(p_vectors) {
            sum = add::<S, SQUARED>(sum, load(simd, y) - load(simd, p));
        }
        let errors = y_rows.iter().zip(p_rows).map(|(y, p)| y.widen() - p.widen());
        errors.fold(sum.reduce_sum(), |sum, e| sum + if SQUARED { e * e } else { e.abs() })
    }

    dispatch!(level, simd => kernel::<_, T, SQUARED>(simd, truth, predicted))
}

/// The largest of some sizes, none of them negative. It is not finite if any of them is not.
#[inline(always)]
pub(super) fn largest(level: Level, sizes: impl Iterator<Item = f64>) -> f64 {
    // The bits of such floats are ordered as their values are, with NaN on top.
    let bits = dispatch!(level, _ => sizes.fold(0, |most, size| most.max(size.to_bits() as i64)));
    f64::from_bits(bits as u64)
}

/// A block's three slices, a vector at a time.
#[inline(always)]
fn vectors<'a>(block: &'a Block<'_>) -> impl Iterator<Item = [&'a [f64; LANES]; 3]> {
    let pairs = block.truth.as_chunks().0.iter().zip(block.predicted.as_chunks().0);
    pairs.zip(block.weights.as_chunks().0).map(|((truth, predicted), w)| [truth, predicted, w])
}

/// The total weight, and the weighted sum of the products of a block's other two slices.
pub(super) fn weighted_products(block: &Block<'_>) -> (f64, f64) {
    #[inline(always)]
    fn kernel<S: Simd>(simd: S, block: &Block<'_>) -> (f64, f64) {
        let [mut weight, mut sum] = [f64x8::splat(simd, 0.0); 2];
        for [a, b, w] in vectors(block) {
            weight += load(simd, w);
            sum += load(simd, w) * (load(simd, a) * load(simd, b));
        }
        (weight.reduce_sum(), sum.reduce_sum())
    }
    dispatch!(block.level, simd => kernel(simd, block))
}

/// Weighted sums over a block. The arrays are for the truth, the predictions and the errors,
/// each taken as its deviation from a given centre.
pub(super) struct MomentSums {
    pub(super) weight: f64,
    pub(super) deviations: [f64; 3],
    pub(super) squares: [f64; 3],
    /// Of the truth's and the prediction's deviations.
    pub(super) products: f64,
    pub(super) absolute_errors: f64,
    pub(super) squared_errors: f64,
    pub(super) max_error: f64,
}

pub(super) fn moment_sums(block: &Block<'_>, centers: [f64; 3]) -> MomentSums {
    #[inline(always)]
    fn kernel<S: Simd>(simd: S, block: &Block<'_>, centers: [f64; 3]) -> MomentSums {
        let zero = f64x8::splat(simd, 0.0);
        let [mut weight, mut products, mut absolute, mut squared, mut max_error] = [zero; 5];
        let [mut deviations, mut squares] = [[zero; 3]; 2];
        for [y, p, w] in vectors(block) {
            let (y, p, w) = (load(simd, y), load(simd, p), load(simd, w));
            let deviation = [y - centers[0], p - centers[1], (y - p) - centers[2]];
            for i in 0..3 {
                deviations[i] += w * deviation[i];
                squares[i] = (w * deviation[i]).mul_add(deviation[i], squares[i]);
            }
            products = (w * deviation[0]).mul_add(deviation[1], products);
            let size = (y - p).abs();
            weight += w;
            absolute += w * size;
            squared = (w * size).mul_add(size, squared);
            max_error = max_error.max(w.simd_gt(zero).select(size, zero));
        }
        let mut sums = MomentSums {
            weight: weight.reduce_sum(),
            deviations: [0.0; 3],
            squares: [0.0; 3],
            products: products.reduce_sum(),
            absolute_errors: absolute.reduce_sum(),
            squared_errors: squared.reduce_sum(),
            max_error: max_error.reduce_max(),
        };
        for i in 0..3 {
            sums.deviations[i] = deviations[i].reduce_sum();
            sums.squares[i] = squares[i].reduce_sum();
        }
        sums
    }
    dispatch!(block.level, simd => kernel(simd, block, centers))
}
