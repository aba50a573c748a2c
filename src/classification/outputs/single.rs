//! The scan of one long row of `f32` or half-precision logits, such as a language model's.
//!
//! Nearly all the work is an exponential for each logit. Taken in `f32`, it has twice the lanes and
//! a shorter series than in `f64`, and is still as precise as the input. Only a few results are added in
//! `f32` before they are widened, so their errors of about 1e-7 each do not pile up. The largest
//! logit's mass is exactly 1 and is added apart, since it would swallow the others' last digits.
//!
//! The row is read once, in tiles that stay in the nearest cache. Each tile's masses are taken
//! relative to the largest logit so far, and the sums are rescaled when that rises (Milakov and
//! Gimelshein, "Online normalizer calculation for softmax", 2018).

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, f64x8, mask32x16};

use super::exp;
use super::scan::{Pass, Scanned};
use crate::Float;
use crate::numeric::scratch::lengthen;

const LANES: usize = 16;
const TILE_VECTORS: usize = 64;
/// So many vectors of masses are added in `f32`.
const GROUP: usize = 4;

pub(super) type Vector = [f32; LANES];

/// Whether long rows of this type are for [`scan`].
#[inline]
pub(super) fn applies<T: Float>(pass: Pass) -> bool {
    size_of::<T>() <= size_of::<f32>() && pass != Pass::Probabilities
}

pub(super) fn scan<T: Float>(
    level: Level,
    pass: Pass,
    row: &[T],
    target: usize,
    tile: &mut Vec<Vector>,
) -> Scanned {
    let target_logit = row[target].widen() as f32;
    let mut scanned = Scanned { valid: true, max: f64::NEG_INFINITY, ..Scanned::default() };
    let mut start = 0;
    lengthen(tile, TILE_VECTORS);

    // Ties go to the higher class, so after the target an equal logit is ahead of it too.
    let (before, after) = row.split_at(target + 1);
    for (side, bar) in [(before, target_logit), (after, target_logit.next_down())] {
        for part in side.chunks(TILE_VECTORS * LANES) {
            let upcoming = &row[start + part.len()..];
            dispatch!(level, simd => {
                let max = read(simd, part, tile, bar, &mut scanned);
                let tile = &mut tile[..part.len().div_ceil(LANES)];
                if f64::from(max) > scanned.max {
                    scanned.raise(max, start + take(simd, tile, max), pass);
                }
                if pass == Pass::Softmax && scanned.max.is_finite() {
                    add_up(simd, tile, upcoming, &mut scanned);
                }
            });
            start += part.len();
        }
    }
    if target_logit == f32::NEG_INFINITY {
        // No bar lies below a mask, so the masks that follow were not counted.
        scanned.ahead += after.iter().filter(|logit| logit.is_infinite()).count();
    }
    Scanned { target_mass: (f64::from(target_logit) - scanned.max).exp(), ..scanned }
}

/// Copies a part of the row into the tile, and returns its largest logit. On the way it checks the
/// logits and counts those above `bar`, which costs little beside waiting for memory.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read<S: Simd, T: Float>(
    simd: S,
    part: &[T],
    tile: &mut [Vector],
    bar: f32,
    row: &mut Scanned,
) -> f32 {
    let (mut max, mut ahead) = (f32x16::splat(simd, f32::NEG_INFINITY), f32x16::splat(simd, 0.0));
    let (mut valid, one) = (mask32x16::splat(simd, true), f32x16::splat(simd, 1.0));
    let (whole, rest) = part.as_chunks::<LANES>();
    let mut last = [T::neg_infinity(); LANES];
    last[..rest.len()].copy_from_slice(rest);
    let last = if rest.is_empty() { &[] } else { std::slice::from_ref(&last) };
    for (values, start) in [(whole, 0), (last, whole.len())] {
        for (vector, values) in tile[start..].iter_mut().zip(values) {
            let logit = f32x16::from_fn(
                simd,
                #[inline(always)]
                |lane| values[lane].widen() as f32,
            );
            valid &= logit.simd_lt(f32::INFINITY);
            max = max.max(logit);
            ahead += logit.simd_gt(bar).select(one, f32x16::splat(simd, 0.0));
            *vector = logit.to_array();
        }
    }
    row.valid &= valid.all_true();
    row.ahead += ahead.reduce_sum() as u32 as usize;
    max.reduce_max()
}

impl Scanned {
    /// Takes note of a new largest logit, and of its mass.
    fn raise(&mut self, max: f32, class: usize, pass: Pass) {
        if pass == Pass::Softmax {
            let rescale = (self.max - f64::from(max)).exp();
            self.sum = self.sum * rescale + 1.0;
            self.sum_of_squares = self.sum_of_squares * rescale * rescale + 1.0;
        }
        (self.max, self.argmax) = (max.into(), class);
    }
}

/// Masks the first copy of `logit` in the tile, and returns its place.
#[cfg_attr(not(debug_assertions), inline(always))]
fn take<S: Simd>(simd: S, tile: &mut [Vector], logit: f32) -> usize {
    for (at, vector) in tile.iter_mut().enumerate() {
        let matches = f32x16::load_array_ref(simd, vector).simd_eq(logit).to_bitmask();
        if matches != 0 {
            let lane = matches.trailing_zeros() as usize;
            vector[lane] = f32::NEG_INFINITY;
            return at * LANES + lane;
        }
    }
    0
}

/// Adds up the masses and their squares. Meanwhile it touches the `upcoming` logits, so that they
/// arrive from memory while the CPU is busy.
#[cfg_attr(not(debug_assertions), inline(always))]
fn add_up<S: Simd, T: Float>(simd: S, tile: &[Vector], upcoming: &[T], row: &mut Scanned) {
    // A lower logit counts as this. Its mass vanishes beside the largest one, which is 1, and its
    // square is not yet a slow subnormal number.
    const FLOOR: f32 = -43.0;

    let (mut sum, mut squares) = (f64x8::splat(simd, 0.0), f32x16::splat(simd, 0.0));
    for (at, group) in tile.chunks(GROUP).enumerate() {
        (0..GROUP).for_each(|vector| touch(upcoming, (at * GROUP + vector) * LANES));
        let mut masses = f32x16::splat(simd, 0.0);
        for vector in group {
            let mass =
                exp::single((f32x16::load_array_ref(simd, vector) - row.max as f32).max(FLOOR));
            (masses, squares) = (masses + mass, exp::fused(mass, mass, squares));
        }
        let (low, high) = masses.widen();
        sum += low + high;
    }
    let (low, high) = squares.widen();
    row.sum += sum.reduce_sum();
    row.sum_of_squares += (low + high).reduce_sum();
}

/// Reads a value, if there is one, only to bring it into the cache.
#[inline(always)]
pub(crate) fn touch<T: Copy>(values: &[T], index: usize) {
    if let Some(&value) = values.get(index) {
        std::hint::black_box(value);
    }
}
