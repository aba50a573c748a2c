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

/// Fewer values than fill a vector, with `padding` in the other lanes.
#[inline(always)]
fn load_partial<S: Simd, T: Float>(simd: S, values: &[T], padding: f64) -> f64x8<S> {
    let mut widened = [padding; LANES];
    for (lane, value) in widened.iter_mut().zip(values) {
        *lane = value.widen();
    }
    f64x8::load_array(simd, widened)
}

/// A loss so cheap that widening its input into blocks would be most of the work. It is 0 for an
/// exact prediction of 1, and not finite if an input is not.
pub(super) trait PlainLoss {
    fn add<S: Simd>(sum: f64x8<S>, y: f64x8<S>, p: f64x8<S>) -> f64x8<S>;
}

pub(super) struct Squared;
impl PlainLoss for Squared {
    #[inline(always)]
    fn add<S: Simd>(sum: f64x8<S>, y: f64x8<S>, p: f64x8<S>) -> f64x8<S> {
        (y - p).mul_add(y - p, sum)
    }
}

pub(super) struct Absolute;
impl PlainLoss for Absolute {
    #[inline(always)]
    fn add<S: Simd>(sum: f64x8<S>, y: f64x8<S>, p: f64x8<S>) -> f64x8<S> {
        sum + (y - p).abs()
    }
}

pub(super) struct Relative;
impl PlainLoss for Relative {
    #[inline(always)]
    fn add<S: Simd>(sum: f64x8<S>, y: f64x8<S>, p: f64x8<S>) -> f64x8<S> {
        sum + ((y - p) / y).abs()
    }
}

/// The sum of each row's loss, straight from the caller's slices.
#[inline]
pub(super) fn loss_sum<L: PlainLoss, T: Float>(level: Level, truth: &[T], predicted: &[T]) -> f64 {
    #[inline(always)]
    fn kernel<L: PlainLoss, S: Simd, T: Float>(simd: S, y: &[T], p: &[T]) -> f64 {
        let ((y, y_rest), (p, p_rest)) = (y.as_chunks(), p[..y.len()].as_chunks());
        let ((y, y_vectors), (p, p_vectors)) = (y.as_chunks::<STREAMS>(), p.as_chunks::<STREAMS>());
        let mut sums = [f64x8::splat(simd, 0.0); STREAMS];
        for (y, p) in y.iter().zip(p) {
            for i in 0..STREAMS {
                sums[i] = L::add(sums[i], load(simd, &y[i]), load(simd, &p[i]));
            }
        }
        let mut sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        for (y, p) in y_vectors.iter().zip(p_vectors) {
            sum = L::add(sum, load(simd, y), load(simd, p));
        }
        if !y_rest.is_empty() {
            sum = L::add(sum, load_partial(simd, y_rest, 1.0), load_partial(simd, p_rest, 1.0));
        }
        sum.reduce_sum()
    }
    dispatch!(level, simd => kernel::<L, _, T>(simd, truth, predicted))
}

/// The sum and the sum of squares of the truth's deviations from that of the `center` row, and the
/// same for the errors. Unless `CENTERED`, the errors have no centre, and only their squares are summed.
#[inline]
pub(super) fn deviation_sums<const CENTERED: bool, T: Float>(
    level: Level,
    truth: &[T],
    predicted: &[T],
    center: [f64; 2],
) -> [f64; 4] {
    #[inline(always)]
    fn add<const CENTERED: bool, S: Simd>(
        sums: &mut [f64x8<S>; 4],
        [y, p]: [f64x8<S>; 2],
        center: [f64; 2],
    ) {
        let (deviation, mut error) = (y - center[0], y - p);
        sums[0] += deviation;
        sums[1] = deviation.mul_add(deviation, sums[1]);
        if CENTERED {
            error -= center[0] - center[1];
            sums[2] += error;
        }
        sums[3] = error.mul_add(error, sums[3]);
    }
    #[inline(always)]
    fn kernel<const CENTERED: bool, S: Simd, T: Float>(
        simd: S,
        [y, p]: [&[T]; 2],
        center: [f64; 2],
    ) -> [f64; 4] {
        let (y_pairs, y_rest) = y.as_chunks::<{ 2 * LANES }>();
        let (p_pairs, p_rest) = p.as_chunks::<{ 2 * LANES }>();
        let mut streams = [[f64x8::splat(simd, 0.0); 4]; 2];
        for (y, p) in y_pairs.iter().zip(p_pairs) {
            let (y, p) = (y.as_chunks().0, p.as_chunks().0);
            for i in 0..2 {
                add::<CENTERED, S>(&mut streams[i], [load(simd, &y[i]), load(simd, &p[i])], center);
            }
        }
        for (y, p) in y_rest.chunks(LANES).zip(p_rest.chunks(LANES)) {
            let y = load_partial(simd, y, center[0]);
            let p = load_partial(simd, p, center[usize::from(CENTERED)]);
            add::<CENTERED, S>(&mut streams[0], [y, p], center);
        }
        let [a, b] = streams;
        [
            (a[0] + b[0]).reduce_sum(),
            (a[1] + b[1]).reduce_sum(),
            (a[2] + b[2]).reduce_sum(),
            (a[3] + b[3]).reduce_sum(),
        ]
    }
    dispatch!(level, simd => kernel::<CENTERED, _, T>(simd, [truth, predicted], center))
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

/// Weighted sums over some rows. The arrays are for the truth, the predictions and the errors,
/// each taken as its deviation from a given centre.
pub(super) struct MomentSums<V = f64> {
    pub(super) weight: V,
    pub(super) deviations: [V; 3],
    pub(super) squares: [V; 3],
    /// Of the truth's and the prediction's deviations.
    pub(super) products: V,
    pub(super) absolute_errors: V,
    pub(super) squared_errors: V,
    pub(super) max_error: V,
}

impl<S: Simd> MomentSums<f64x8<S>> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        let zero = f64x8::splat(simd, 0.0);
        Self {
            weight: zero,
            deviations: [zero; 3],
            squares: [zero; 3],
            products: zero,
            absolute_errors: zero,
            squared_errors: zero,
            max_error: zero,
        }
    }

    #[inline(always)]
    fn add(&mut self, simd: S, [y, p, w]: [f64x8<S>; 3], centers: [f64; 3]) {
        let deviations = [y - centers[0], p - centers[1], (y - p) - centers[2]];
        for (i, &deviation) in deviations.iter().enumerate() {
            self.deviations[i] += w * deviation;
            self.squares[i] = (w * deviation).mul_add(deviation, self.squares[i]);
        }
        self.products = (w * deviations[0]).mul_add(deviations[1], self.products);
        let (size, zero) = ((y - p).abs(), f64x8::splat(simd, 0.0));
        self.weight += w;
        self.absolute_errors += w * size;
        self.squared_errors = (w * size).mul_add(size, self.squared_errors);
        self.max_error = self.max_error.max(w.simd_gt(zero).select(size, zero));
    }

    #[inline(always)]
    fn reduce(&self) -> MomentSums {
        let Self { deviations: [d0, d1, d2], squares: [s0, s1, s2], .. } = self;
        MomentSums {
            weight: self.weight.reduce_sum(),
            deviations: [d0.reduce_sum(), d1.reduce_sum(), d2.reduce_sum()],
            squares: [s0.reduce_sum(), s1.reduce_sum(), s2.reduce_sum()],
            products: self.products.reduce_sum(),
            absolute_errors: self.absolute_errors.reduce_sum(),
            squared_errors: self.squared_errors.reduce_sum(),
            max_error: self.max_error.reduce_max(),
        }
    }
}

impl MomentSums {
    pub(super) fn of_block(block: &Block<'_>, centers: [f64; 3]) -> Self {
        dispatch!(block.level, simd => {
            let mut sums = MomentSums::zero(simd);
            for [y, p, w] in vectors(block) {
                sums.add(simd, [load(simd, y), load(simd, p), load(simd, w)], centers);
            }
            sums.reduce()
        })
    }

    /// The sums of unweighted rows, straight from the caller's slices. The squares are not finite
    /// if any input is not.
    pub(super) fn of_slices<T: Float>(level: Level, y: &[T], p: &[T], centers: [f64; 3]) -> Self {
        let ((y_vectors, y_rest), (p_vectors, p_rest)) = (y.as_chunks(), p.as_chunks());
        let sums = dispatch!(level, simd => {
            let (mut sums, ones) = (MomentSums::zero(simd), f64x8::splat(simd, 1.0));
            for (y, p) in y_vectors.iter().zip(p_vectors) {
                sums.add(simd, [load(simd, y), load(simd, p), ones], centers);
            }
            if !y_rest.is_empty() {
                let y = load_partial(simd, y_rest, centers[0]);
                let p = load_partial(simd, p_rest, centers[1]);
                let w = load_partial(simd, &[1.0; LANES][..y_rest.len()], 0.0);
                sums.add(simd, [y, p, w], centers);
            }
            Self { weight: 0.0, ..sums.reduce() }
        });
        Self { weight: y.len() as f64, ..sums }
    }
}
