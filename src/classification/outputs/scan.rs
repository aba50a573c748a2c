//! The SIMD pass over a model's outputs, which finds all that the scores need from a row.
//!
//! Values are widened into a small tile, so nothing else is copied, and one `f64`
//! kernel serves every input type. Its lanes hold eight short rows, or eight parts of a long one.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8, mask64x8};

use super::block::{Block, LANES, Vector, load};
use super::exp;
use super::rounding::MAX_PROBABILITY;
use crate::Float;
use crate::numeric::scratch::lengthen;
use crate::numeric::simd;

/// Rows up to this long are scanned side by side.
pub(super) const SHORT_ROW: usize = 255;
/// A long row is scanned so many vectors at a time.
const TILE_VECTORS: usize = 64;

/// What the values are, and so what is added up.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pass {
    /// Logits, each taken as `exp(logit - max)`.
    Softmax,
    /// Logits of which only the order matters.
    Order,
    Probabilities,
}

impl Pass {
    /// The lowest and highest value allowed.
    #[inline]
    pub(super) fn range(self) -> (f64, f64) {
        match self {
            Self::Softmax | Self::Order => (f64::NEG_INFINITY, f64::MAX),
            Self::Probabilities => (0.0, MAX_PROBABILITY),
        }
    }
}

/// What a scan finds in one long row, with the meanings that a [`Block`] gives.
#[derive(Clone, Copy, Default)]
pub(super) struct Scanned {
    /// Whether every value is in the pass's range.
    pub(super) valid: bool,
    pub(super) max: f64,
    pub(super) argmax: usize,
    pub(super) ahead: usize,
    pub(super) target_mass: f64,
    pub(super) sum: f64,
    pub(super) sum_of_squares: f64,
}

impl Scanned {
    pub(super) fn put(self, block: &mut Block, group: usize, lane: usize) {
        (block.max[group][lane], block.predicted[group][lane]) = (self.max, self.argmax as f64);
        (block.ahead[group][lane], block.target_mass[group][lane]) =
            (self.ahead as f64, self.target_mass);
        (block.sum[group][lane], block.sum_of_squares[group][lane]) =
            (self.sum, self.sum_of_squares);
    }
}

pub(super) struct Scanner<'a> {
    pub(super) level: Level,
    pass: Pass,
    needs_order: bool,
    tile: &'a mut [Vector],
}

impl<'a> Scanner<'a> {
    pub(super) fn new(
        pass: Pass,
        needs_order: bool,
        width: usize,
        tile: &'a mut Vec<Vector>,
    ) -> Self {
        lengthen(tile, if width <= SHORT_ROW { width } else { TILE_VECTORS });
        Self { level: simd::level(), pass, needs_order, tile }
    }

    /// Scans the short `rows` of one group of a block. Bit `i` of the result says whether the values
    /// of row `i` are all in range.
    #[inline]
    pub(super) fn short_rows<T: Float>(
        &mut self,
        rows: [&[T]; LANES],
        block: &mut Block,
        group: usize,
    ) -> u64 {
        let tile = &mut self.tile[..rows[0].len()];
        dispatch!(self.level, simd => transpose(simd, rows, tile));
        self.scan_group(rows[0].len(), block, group)
    }

    fn scan_group(&self, width: usize, block: &mut Block, group: usize) -> u64 {
        let (tile, pass) = (&self.tile[..width], self.pass);
        dispatch!(self.level, simd => {
            let mut lanes = Lanes { target: block.value[group], target_class: block.class[group], ..Lanes::START };
            if self.needs_order {
                rank(simd, tile, pass, &mut lanes);
                (block.predicted[group], block.ahead[group]) = (lanes.argmax, lanes.ahead);
            } else {
                // Here the compiler drops the work for the two results that are not read.
                rank(simd, tile, pass, &mut lanes);
            }
            add_up(simd, tile, pass, &mut lanes);
            (block.max[group], block.target_mass[group]) = (lanes.max, lanes.target_mass);
            (block.sum[group], block.sum_of_squares[group]) = (lanes.sum, lanes.sum_of_squares);
            lanes.valid
        })
    }

    pub(super) fn long_row<T: Float>(&mut self, row: &[T], target: usize) -> Scanned {
        let (target_value, padding) = (row[target].widen(), self.pass.range().0);
        let mut lanes = Lanes {
            one_row: true,
            class: std::array::from_fn(|lane| lane as f64),
            target: [target_value; LANES],
            target_class: [target as f64; LANES],
            ..Lanes::START
        };
        for part in row.chunks(TILE_VECTORS * LANES) {
            let vectors = part.len().div_ceil(LANES);
            self.tile[vectors - 1] = [padding; LANES];
            let flat = self.tile.as_flattened_mut();
            dispatch!(self.level, _simd => widen(part, flat));
            self.scan(vectors, &mut lanes);
        }
        let mut whole = lanes.whole_row();
        if target_value == padding {
            whole.ahead -= row.len().next_multiple_of(LANES) - row.len();
        }
        whole
    }

    fn scan(&self, vectors: usize, lanes: &mut Lanes) {
        let (tile, pass) = (&self.tile[..vectors], self.pass);
        dispatch!(self.level, simd => {
            rank(simd, tile, pass, lanes);
            add_up(simd, tile, pass, lanes);
        });
    }
}

/// Fills the tile with a vector for each class, which has each row's value in a lane.
#[cfg_attr(not(debug_assertions), inline(always))]
fn transpose<S: Simd, T: Float>(simd: S, mut rows: [&[T]; LANES], tile: &mut [Vector]) {
    for row in &mut rows {
        *row = &row[..tile.len()];
    }
    for (class, vector) in tile.iter_mut().enumerate() {
        *vector = f64x8::from_fn(
            simd,
            #[inline(always)]
            |lane| rows[lane][class].widen(),
        )
        .to_array();
    }
}

#[inline(always)]
fn widen<T: Float>(values: &[T], widened: &mut [f64]) {
    for (widened, value) in widened.iter_mut().zip(values) {
        *widened = value.widen();
    }
}

/// The state of a scan. Class numbers and counts are floats too, to share the values' masks.
struct Lanes {
    one_row: bool,
    /// Bit `i` says whether lane `i` was all in range.
    valid: u64,
    /// The class of each lane's next value.
    class: Vector,
    target: Vector,
    target_class: Vector,
    max: Vector,
    argmax: Vector,
    ahead: Vector,
    /// What was subtracted from the logits behind the masses so far.
    shift: Vector,
    target_mass: Vector,
    sum: Vector,
    sum_of_squares: Vector,
}

impl Lanes {
    const ALL_VALID: u64 = (1 << LANES) - 1;
    const START: Self = Self {
        one_row: false,
        valid: Self::ALL_VALID,
        class: [0.0; LANES],
        target: [0.0; LANES],
        target_class: [0.0; LANES],
        max: [f64::NEG_INFINITY; LANES],
        argmax: [0.0; LANES],
        ahead: [0.0; LANES],
        shift: [f64::MIN; LANES],
        target_mass: [0.0; LANES],
        sum: [0.0; LANES],
        sum_of_squares: [0.0; LANES],
    };

    fn whole_row(&self) -> Scanned {
        let max = self.max.into_iter().fold(f64::NEG_INFINITY, f64::max);
        let place = |lane: usize| if self.max[lane] == max { self.argmax[lane] } else { f64::MAX };
        Scanned {
            valid: self.valid == Self::ALL_VALID,
            max,
            argmax: (0..LANES).map(place).fold(f64::MAX, f64::min) as usize,
            ahead: self.ahead.iter().sum::<f64>() as usize,
            target_mass: self.target_mass[0],
            sum: self.sum.iter().sum(),
            sum_of_squares: self.sum_of_squares.iter().sum(),
        }
    }
}

/// Checks the values' range, and follows the largest value and the target's rank.
#[cfg_attr(not(debug_assertions), inline(always))]
fn rank<S: Simd>(simd: S, tile: &[Vector], pass: Pass, lanes: &mut Lanes) {
    let (target, target_class) = (load(simd, &lanes.target), load(simd, &lanes.target_class));
    let (mut max, mut argmax) = (load(simd, &lanes.max), load(simd, &lanes.argmax));
    let (mut class, mut ahead) = (load(simd, &lanes.class), load(simd, &lanes.ahead));
    let step = if lanes.one_row { LANES as f64 } else { 1.0 };
    let (lowest, highest) = pass.range();
    let mut valid = mask64x8::splat(simd, true);
    for vector in tile {
        let value = load(simd, vector);
        valid &= value.simd_ge(lowest) & value.simd_le(highest);
        argmax = value.simd_gt(max).select(class, argmax);
        max = max.max(value);
        let wins_tie = value.simd_eq(target) & class.simd_gt(target_class);
        ahead = (value.simd_gt(target) | wins_tie).select(ahead + 1.0, ahead);
        class += step;
    }
    lanes.valid &= valid.to_bitmask();
    (lanes.max, lanes.argmax) = (max.to_array(), argmax.to_array());
    (lanes.class, lanes.ahead) = (class.to_array(), ahead.to_array());
}

/// Adds up the masses and their squares.
#[cfg_attr(not(debug_assertions), inline(always))]
fn add_up<S: Simd>(simd: S, tile: &[Vector], pass: Pass, lanes: &mut Lanes) {
    let (mut sum, mut squares) = (load(simd, &lanes.sum), load(simd, &lanes.sum_of_squares));
    match pass {
        Pass::Order => {}
        Pass::Probabilities => {
            for vector in tile {
                let mass = load(simd, vector);
                (sum, squares) = (sum + mass, mass.mul_add(mass, squares));
            }
            lanes.target_mass = lanes.target;
        }
        Pass::Softmax => {
            let mut shift = load(simd, &lanes.max).max(f64::MIN);
            if lanes.one_row {
                // Earlier parts of the row were shifted by a maximum that may have been lower.
                shift = f64x8::splat(simd, shift.reduce_max());
                let rescale = mass(load(simd, &lanes.shift) - shift);
                (sum, squares) = (sum * rescale, squares * (rescale * rescale));
            }
            for vector in tile {
                let mass = mass(load(simd, vector) - shift);
                (sum, squares) = (sum + mass, mass.mul_add(mass, squares));
            }
            lanes.shift = shift.to_array();
            lanes.target_mass = mass(load(simd, &lanes.target) - shift).to_array();
        }
    }
    (lanes.sum, lanes.sum_of_squares) = (sum.to_array(), squares.to_array());
}

/// The mass of a logit that is `x` from the largest. Anything below -100 counts as -100, which
/// vanishes beside the largest mass of 1, and whose square is not yet a slow subnormal number.
#[cfg_attr(not(debug_assertions), inline(always))]
fn mass<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    exp::double(x.max(-100.0))
}
