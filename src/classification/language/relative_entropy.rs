//! The KL divergence of one row of outputs from another. Both rows have been checked.
//!
//! Let `a` and `b` be two rows of logits, each less its largest, and let `A` and `B` be the sums of
//! their exponentials. Then the divergence is `Σ eᵃ (a − b) / A + ln(B / A)`, so three sums
//! suffice, and no probability is stored. The two terms nearly cancel when the models are
//! close, which is the usual case, so the work is done in `f64` whatever the input's type.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use crate::Float;
use crate::classification::outputs::exp;
use crate::classification::outputs::single::touch;
use crate::numeric::simd;

pub(super) const LANES: usize = 8;
/// A logit this far below the largest has no mass.
const NO_MASS: f64 = exp::LEAST;

/// The divergence of the softmax of `logits` from that of `reference`, given the largest of each.
/// It is infinite if `logits` masks a class to which `reference` gives any mass.
///
/// Meanwhile it touches the `upcoming` rows, so that they arrive from memory while the CPU is busy.
pub(super) fn of_logits<R: Float, T: Float>(
    reference: &[R],
    logits: &[T],
    largest: [f64; 2],
    upcoming: (&[R], &[T]),
) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (reference.as_chunks(), logits.as_chunks());
    let (a_rest, b_rest) = ([padded(a_rest)], [padded(b_rest)]);
    dispatch!(simd::level(), simd => {
        let mut sums = Sums::new(simd);
        for (a, b) in [(a, b), (&a_rest[..], &b_rest[..])] {
            // One loop with both exponentials would run out of registers.
            for (at, b) in b.iter().enumerate() {
                touch(upcoming.1, at * LANES);
                sums.add_other(below(simd, b, largest[1]));
            }
            for (at, (a, b)) in a.iter().zip(b).enumerate() {
                touch(upcoming.0, at * LANES);
                sums.add_reference(below(simd, a, largest[0]), below(simd, b, largest[1]));
            }
        }
        divergence(sums.reference.reduce_sum(), sums.other.reduce_sum(), sums.gaps.reduce_sum())
    })
}

/// [`of_logits`] for several short rows at once, with one in each lane.
pub(super) fn of_short_logits<R: Float, T: Float>(
    references: [&[R]; LANES],
    logits: [&[T]; LANES],
    largest: [[f64; LANES]; 2],
) -> [f64; LANES] {
    let [reference, other, gaps] = dispatch!(simd::level(), simd => {
        let mut sums = Sums::new(simd);
        for class in 0..references[0].len() {
            let a = f64x8::from_fn(simd, #[inline(always)] |lane| references[lane][class].widen() - largest[0][lane]);
            let b = f64x8::from_fn(simd, #[inline(always)] |lane| logits[lane][class].widen() - largest[1][lane]);
            sums.add_other(b);
            sums.add_reference(a, b);
        }
        [sums.reference.to_array(), sums.other.to_array(), sums.gaps.to_array()]
    });
    std::array::from_fn(|lane| divergence(reference[lane], other[lane], gaps[lane]))
}

/// The three sums of the formula: `A`, `B` and `Σ eᵃ (a − b)`.
struct Sums<S: Simd> {
    reference: f64x8<S>,
    other: f64x8<S>,
    gaps: f64x8<S>,
}

impl<S: Simd> Sums<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(simd: S) -> Self {
        let zeros = f64x8::splat(simd, 0.0);
        Self { reference: zeros, other: zeros, gaps: zeros }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_other(&mut self, b: f64x8<S>) {
        self.other += exp::double(b.max(NO_MASS));
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_reference(&mut self, a: f64x8<S>, b: f64x8<S>) {
        let (mass, zeros) = (exp::double(a.max(NO_MASS)), f64x8::splat(a.simd, 0.0));
        self.reference += mass;
        self.gaps = mass.mul_add(a.simd_gt(NO_MASS).select(a - b, zeros), self.gaps);
    }
}

#[inline(always)]
fn divergence(reference_sum: f64, other_sum: f64, gaps: f64) -> f64 {
    gaps / reference_sum + (other_sum / reference_sum).ln()
}

/// The last few logits of a row, followed by masks.
fn padded<T: Float>(rest: &[T]) -> [T; LANES] {
    std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(T::neg_infinity()))
}

/// The logits, each less the `largest`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn below<S: Simd, T: Float>(simd: S, logits: &[T; LANES], largest: f64) -> f64x8<S> {
    f64x8::from_fn(
        simd,
        #[inline(always)]
        |lane| logits[lane].widen(),
    ) - largest
}

/// The divergence of one row of probabilities from another. As in SciPy, each is first divided by
/// its sum, so that rounding cannot make the result negative.
pub(super) fn of_probabilities<R: Float, T: Float>(reference: &[R], probabilities: &[T]) -> f64 {
    let (mut p_sum, mut q_sum, mut gaps) = (0.0, 0.0, 0.0);
    for (p, q) in reference.iter().zip(probabilities).map(|(p, q)| (p.widen(), q.widen())) {
        (p_sum, q_sum) = (p_sum + p, q_sum + q);
        if p > 0.0 {
            // The ratio is the more precise, but it overflows where `q` is subnormal.
            gaps += p * if q.is_normal() { (p / q).ln() } else { p.ln() - q.ln() };
        }
    }
    gaps / p_sum + (q_sum / p_sum).ln()
}
