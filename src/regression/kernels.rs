//! The vectorized sums.
//!
//! Each kernel keeps its sums in vectors of eight `f64`, and adds the lanes up at the end. None
//! checks its input or guards against overflow. A NaN, an infinity or an overflow leaves a sum that
//! is not finite, so the caller checks that one number, and takes a slower way if it is wrong.

use fearless_simd::{Level, dispatch, f64x4, f64x8, prelude::*};

use super::block::{Block, LANES};
use crate::Float;

type Lanes = [f64; LANES];

/// Up to a vector of values, with `padding` in the other lanes.
#[inline(always)]
fn widen(values: &[impl Float], padding: f64) -> Lanes {
    let mut lanes = [padding; LANES];
    for (lane, value) in lanes.iter_mut().zip(values) {
        *lane = value.widen();
    }
    lanes
}

/// Hands `add` each vector of truths, predictions and weights of an unweighted batch.
///
/// An addition must wait for the one before it, so the vectors take turns among several `STREAMS`
/// of sums. The weights are 1, which the compiler multiplies away, except in a last, partial vector.
/// That one is filled with copies of a real row, of weight 0.
#[cfg_attr(not(debug_assertions), inline(always))]
fn fold_vectors<const STREAMS: usize, S: Simd, Sums: Copy>(
    simd: S,
    (truth, predicted): (&[impl Float], &[impl Float]),
    zero: Sums,
    add: impl Fn(&mut Sums, Lanes, Lanes, f64x8<S>),
) -> [Sums; STREAMS] {
    let (y, y_rest) = truth.as_chunks::<LANES>();
    let (p, p_rest) = predicted[..truth.len()].as_chunks::<LANES>();
    let ((y_turns, y), (p_turns, p)) = (y.as_chunks::<STREAMS>(), p.as_chunks::<STREAMS>());
    let (mut streams, ones) = ([zero; STREAMS], f64x8::splat(simd, 1.0));
    for (y, p) in y_turns.iter().zip(p_turns) {
        for i in 0..STREAMS {
            add(&mut streams[i], widen(&y[i], 0.0), widen(&p[i], 0.0), ones);
        }
    }
    for (y, p) in y.iter().zip(p) {
        add(&mut streams[0], widen(y, 0.0), widen(p, 0.0), ones);
    }
    if let ([y, ..], [p, ..]) = (y_rest, p_rest) {
        let weights = f64x8::load_array(simd, widen(&[1.0; LANES][..y_rest.len()], 0.0));
        add(&mut streams[0], widen(y_rest, y.widen()), widen(p_rest, p.widen()), weights);
    }
    streams
}

/// A block's truths, predictions and weights, a vector at a time.
#[inline(always)]
fn vectors<'a>(block: &'a Block<'_>) -> impl Iterator<Item = [Lanes; 3]> + 'a {
    let pairs = block.truth.as_chunks().0.iter().zip(block.predicted.as_chunks().0);
    pairs.zip(block.weights.as_chunks().0).map(|((&y, &p), &w)| [y, p, w])
}

/// A loss, as two factors whose product it is. The factors fit in an `f64` where the loss itself,
/// such as the square of 1e200, may not.
pub(super) trait Factors: Fn(f64, f64) -> (f64, f64) + Copy {}
impl<F: Fn(f64, f64) -> (f64, f64) + Copy> Factors for F {}

#[cfg_attr(not(debug_assertions), inline(always))]
fn factor_vectors<S: Simd>(
    simd: S,
    [mut y, mut p]: [Lanes; 2],
    factors: impl Factors,
) -> [f64x8<S>; 2] {
    for lane in 0..LANES {
        (y[lane], p[lane]) = factors(y[lane], p[lane]);
    }
    [f64x8::load_array(simd, y), f64x8::load_array(simd, p)]
}

/// The sum of each row's loss, straight from the caller's slices.
#[inline]
pub(super) fn loss_sum(
    level: Level,
    sides: (&[impl Float], &[impl Float]),
    factors: impl Factors,
) -> f64 {
    dispatch!(level, simd => {
        let zero = f64x8::splat(simd, 0.0);
        let [a, b, c, d] = fold_vectors(simd, sides, zero, #[inline(always)] |sum, y, p, w| {
            let [first, second] = factor_vectors(simd, [y, p], factors);
            *sum = (w * first).mul_add(second, *sum);
        });
        ((a + b) + (c + d)).reduce_sum()
    })
}

/// The sum of each row's |y − p| / |y|, which is not finite if a truth is 0 or extreme.
///
/// Division is what takes the time, so two rows share one: a / b + c / d = (ad + cb) / bd.
#[inline]
pub(super) fn relative_error_sum<T: Float>(level: Level, sides: (&[T], &[impl Float])) -> f64 {
    dispatch!(level, simd => {
        let zero = f64x4::splat(simd, 0.0);
        let [first, second] = fold_vectors(simd, sides, zero, #[inline(always)] |sum, y, p, w| {
            let (y, p) = (f64x8::load_array(simd, y), f64x8::load_array(simd, p));
            let ((a, c), (b, d)) = ((w * (y - p).abs()).split(), y.abs().split());
            let mut below = b * d;
            // The product of two narrower floats is always in range.
            if size_of::<T>() == size_of::<f64>() {
                below = (below.simd_gt(1e-280) & below.simd_lt(f64::MAX)).select(below, zero);
            }
            *sum += a.mul_add(d, c * b) / below;
        });
        (first + second).reduce_sum()
    })
}

/// A block's total weight, and the weighted sum of its rows' losses.
pub(super) fn weighted_loss_sum(block: &Block<'_>, factors: impl Factors) -> (f64, f64) {
    dispatch!(block.level, simd => {
        let zero = f64x8::splat(simd, 0.0);
        let (mut weight, mut sum) = (zero, zero);
        for [y, p, w] in vectors(block) {
            let [first, second] = factor_vectors(simd, [y, p], factors);
            let w = f64x8::load_array(simd, w);
            weight += w;
            sum += w.simd_gt(zero).select(w * (first * second), zero);
        }
        (weight.reduce_sum(), sum.reduce_sum())
    })
}

/// The largest of some sizes, none of them negative. It is not finite if any of them is not.
#[inline(always)]
pub(super) fn largest(level: Level, sizes: impl Iterator<Item = f64>) -> f64 {
    // The bits of such floats are ordered as their values are, with NaN on top.
    let bits = dispatch!(level, _ => sizes.fold(0, |most, size| most.max(size.to_bits() as i64)));
    f64::from_bits(bits as u64)
}

/// Weighted sums over some rows. The arrays are for the truth, the predictions and the errors,
/// each taken as its deviation from a given center.
///
/// The errors are summed and squared here too, and not by [`loss_sum`], so that all the everyday
/// scores take one pass over the input.
#[derive(Clone, Copy)]
pub(super) struct MomentSums<V = f64> {
    pub(super) weight: V,
    pub(super) deviations: [V; 3],
    pub(super) squares: [V; 3],
    /// The products of the truth's and the prediction's deviations.
    pub(super) products: V,
    pub(super) absolute_errors: V,
    pub(super) squared_errors: V,
    pub(super) max_error: V,
}

/// A vector of eight `f64`, or of fewer.
trait Doubles<S: Simd>: SimdFloat<S, Element = f64> {}
impl<S: Simd, V: SimdFloat<S, Element = f64>> Doubles<S> for V {}

impl<V> MomentSums<V> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn zero<S: Simd>(simd: S) -> Self
    where
        V: Doubles<S>,
    {
        let zero = V::splat(simd, 0.0);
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add<S: Simd>(&mut self, simd: S, [y, p, w]: [Lanes; 3], centers: [f64; 3])
    where
        V: Doubles<S>,
    {
        for part in 0..LANES / V::LEN {
            let lanes = part * V::LEN..(part + 1) * V::LEN;
            let (y, p) =
                (V::from_slice(simd, &y[lanes.clone()]), V::from_slice(simd, &p[lanes.clone()]));
            self.add_vector(simd, [y, p, V::from_slice(simd, &w[lanes])], centers);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_vector<S: Simd>(&mut self, simd: S, [y, p, w]: [V; 3], centers: [f64; 3])
    where
        V: Doubles<S>,
    {
        let (error, zero) = (y - p, V::splat(simd, 0.0));
        let deviations = [y - centers[0], p - centers[1], error - centers[2]];
        for (i, &deviation) in deviations.iter().enumerate() {
            self.deviations[i] += w * deviation;
            self.squares[i] = (w * deviation).mul_add(deviation, self.squares[i]);
        }
        self.products = (w * deviations[0]).mul_add(deviations[1], self.products);
        self.weight += w;
        self.absolute_errors += w * error.abs();
        self.squared_errors = (w * error).mul_add(error, self.squared_errors);
        self.max_error = self.max_error.max(w.simd_gt(zero).select(error.abs(), zero));
    }

    #[inline(always)]
    fn streams<const STREAMS: usize, S: Simd>(
        self,
        simd: S,
        sides: (&[impl Float], &[impl Float]),
        centers: [f64; 3],
    ) -> [Self; STREAMS]
    where
        V: Doubles<S>,
    {
        fold_vectors(
            simd,
            sides,
            self,
            #[inline(always)]
            |sums, y, p, w| sums.add(simd, [y, p, w.to_array()], centers),
        )
    }

    #[inline(always)]
    fn reduce<S: Simd>(&self) -> MomentSums
    where
        V: Doubles<S>,
    {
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
    /// Many sums fit in the CPU's registers only as vectors of its own width. Kept in memory, they
    /// take up to four times as long, depending on where the stack happens to lie.
    #[inline(always)]
    fn zero_in_registers<S: Simd>(simd: S) -> MomentSums<S::f64s> {
        MomentSums::zero(simd)
    }

    pub(super) fn of_block(block: &Block<'_>, centers: [f64; 3]) -> Self {
        dispatch!(block.level, simd => {
            let mut sums = Self::zero_in_registers(simd);
            for rows in vectors(block) {
                sums.add(simd, rows, centers);
            }
            sums.reduce()
        })
    }

    /// The sums of unweighted rows, straight from the caller's slices.
    #[inline]
    pub(super) fn of_slices(
        level: Level,
        sides: (&[impl Float], &[impl Float]),
        centers: [f64; 3],
    ) -> Self {
        dispatch!(level, simd => {
            let [sums] = Self::zero_in_registers(simd).streams(simd, sides, centers);
            Self { weight: sides.0.len() as f64, ..sums.reduce() }
        })
    }
}

/// The few moments that R² needs: the truth's deviations and their squares, then the same for the
/// errors. Unless `CENTERED`, the errors are squared as they are, and not summed. The compiler drops
/// the work for all the other sums.
#[inline]
pub(super) fn r2_sums<const CENTERED: bool>(
    level: Level,
    sides: (&[impl Float], &[impl Float]),
    centers: [f64; 3],
) -> [f64; 4] {
    dispatch!(level, simd => {
        let [a, b] = MomentSums::zero_in_registers(simd).streams(simd, sides, centers);
        let deviations = (a.deviations[0] + b.deviations[0]).reduce_sum();
        let squares = (a.squares[0] + b.squares[0]).reduce_sum();
        if CENTERED {
            let errors = (a.deviations[2] + b.deviations[2]).reduce_sum();
            [deviations, squares, errors, (a.squares[2] + b.squares[2]).reduce_sum()]
        } else {
            [deviations, squares, 0.0, (a.squared_errors + b.squared_errors).reduce_sum()]
        }
    })
}
