//! The cells of a table of counts: all of them, or only those in use where most are empty.

use std::hash::Hash;

use foldhash::HashMap;

use super::few::places;
use super::index::{Counter, LabelIndex};
use crate::numeric::sum::Sum;

/// A table of up to this many cells keeps them all.
const MAX_DENSE_CELLS: usize = 128 * 128;
/// In a larger table, every cell is kept once one in this many is in use. That takes a few times
/// the memory of a map of them, and is several times as quick.
const MAX_CELLS_PER_USED: usize = 16;

/// The number of rows and of columns.
type Shape = (usize, usize);

#[derive(Debug, Clone)]
pub(crate) enum Grid<T> {
    /// Row-major cells. The side is the length of a row, and is 0 or a power of two.
    Dense {
        side: usize,
        cells: Vec<T>,
    },
    Sparse(HashMap<(u32, u32), T>),
}

/// What a cell holds: a number of rows, or a sum of weights.
pub(crate) trait Cell: Copy + Default + PartialEq {
    /// What rows bring: their number, or a weight.
    type Weight: Copy;

    fn add_row(&mut self, weight: Self::Weight);
    fn add_cell(&mut self, other: Self);
}

impl Cell for u64 {
    type Weight = u64;

    #[inline(always)]
    fn add_row(&mut self, times: u64) {
        *self += times;
    }

    #[inline]
    fn add_cell(&mut self, other: Self) {
        *self += other;
    }
}

impl Cell for Sum {
    type Weight = f64;

    #[inline(always)]
    fn add_row(&mut self, weight: f64) {
        self.add(weight);
    }

    #[inline]
    fn add_cell(&mut self, other: Self) {
        self.merge(other);
    }
}

impl<T> Default for Grid<T> {
    fn default() -> Self {
        Self::Dense { side: 0, cells: Vec::new() }
    }
}

impl<T: Cell> Grid<T> {
    /// One cell. [`Counter::make_room`] must have covered it.
    #[inline(always)]
    pub(crate) fn cell(&mut self, truth: usize, predicted: usize) -> &mut T {
        match self {
            Self::Dense { side, cells } => &mut cells[truth * *side + predicted],
            Self::Sparse(cells) => sparse_cell(cells, truth, predicted),
        }
    }

    /// Visits the truth, prediction and content of each cell in use, in no particular order.
    #[inline]
    pub(crate) fn for_each(&self, mut visit: impl FnMut(usize, usize, T)) {
        match self {
            Self::Dense { side, cells } => {
                // Which cells are in use is too random to branch on, so they are marked in a word first.
                for (start, run) in (0..).step_by(32).zip(cells.chunks(32)) {
                    let marks = run
                        .iter()
                        .enumerate()
                        .map(|(at, &cell)| u32::from(cell != T::default()) << at);
                    for at in places(marks.sum()).map(|at| start + at) {
                        visit(at >> side.ilog2(), at & (side - 1), cells[at]);
                    }
                }
            }
            Self::Sparse(cells) => {
                cells.iter().for_each(|(at, &cell)| visit(at.0 as usize, at.1 as usize, cell));
            }
        }
    }

    /// Adds `other`, whose rows and columns have the given positions in our `shape`.
    #[inline]
    pub(crate) fn merge(
        &mut self,
        other: &Self,
        (rows, columns): (&[usize], &[usize]),
        shape: Shape,
    ) {
        other.for_each(|truth, predicted, cell| {
            self.reserve(shape, 0);
            self.cell(rows[truth], columns[predicted]).add_cell(cell);
        });
    }

    /// The cells in use, in row-major order.
    #[cfg(feature = "serde")]
    pub(crate) fn list(&self) -> Vec<(usize, usize, T)> {
        let mut cells = Vec::new();
        self.for_each(|truth, predicted, cell| cells.push((truth, predicted, cell)));
        cells.sort_unstable_by_key(|cell| (cell.0, cell.1));
        cells
    }

    /// The grid of a loaded [`list`](Self::list), or the invariant that the list breaks.
    #[cfg(feature = "serde")]
    pub(crate) fn from_list(
        cells: &[(usize, usize, T)],
        shape: Shape,
    ) -> Result<Self, &'static str> {
        if !cells.is_sorted_by(|a, b| (a.0, a.1) < (b.0, b.1)) {
            return Err("cells are repeated or out of order");
        }
        let mut grid = Self::default();
        for &(truth, predicted, cell) in cells {
            if truth >= shape.0 || predicted >= shape.1 {
                return Err("a cell has no label");
            }
            grid.reserve(shape, 0);
            *grid.cell(truth, predicted) = cell;
        }
        Ok(grid)
    }

    /// Makes room for a table of this `shape`. If `coming` rows are about to be counted, a table of
    /// about as many cells costs little beside them, and is kept whole.
    #[inline]
    pub(crate) fn reserve(&mut self, shape: Shape, coming: usize) {
        let is_short = matches!(self, Self::Dense { side, cells } if *side < shape.1 || cells.len() < shape.0 * *side);
        if is_short || self.is_crowded(shape) {
            self.grow(shape, coming);
        }
    }

    #[inline]
    fn is_crowded(&self, shape: Shape) -> bool {
        matches!(self, Self::Sparse(used) if used.len() >= area(shape) / MAX_CELLS_PER_USED)
    }

    #[cold]
    fn grow(&mut self, shape: Shape, coming: usize) {
        let is_dense = area(shape) <= MAX_DENSE_CELLS.max(2 * coming) || self.is_crowded(shape);
        let mut grown = match is_dense {
            true => Self::Dense {
                side: shape.1.next_power_of_two(),
                cells: vec![T::default(); area(shape)],
            },
            false => Self::Sparse(HashMap::default()),
        };
        self.for_each(|truth, predicted, cell| *grown.cell(truth, predicted) = cell);
        *self = grown;
    }
}

impl Grid<u64> {
    /// Counts leading rows whose labels are all in their side's index, and returns how many. It may
    /// stop a few rows early, and counts none into a sparse grid.
    ///
    /// Several rows' cells are found [ahead](crate::numeric::ahead) of writing to any.
    #[inline(never)]
    pub(crate) fn count_known<T: Eq + Hash + Clone, P: Eq + Hash + Clone>(
        &mut self,
        truths: &LabelIndex<T>,
        predictions: &LabelIndex<P>,
        (truth, predicted): (&[T], &[P]),
    ) -> usize {
        const GROUP: usize = 16;
        let Self::Dense { side, cells } = self else { return 0 };
        let (side, cells, mut done) = (*side, &mut cells[..], 0);
        for (truth, predicted) in
            truth.as_chunks::<GROUP>().0.iter().zip(predicted.as_chunks::<GROUP>().0)
        {
            let mut places = [0; GROUP];
            for at in 0..GROUP {
                let Some(row) = truths.position(&truth[at]) else { return done };
                let Some(column) = predictions.position(&predicted[at]) else { return done };
                places[at] = row * side + column;
            }
            places.into_iter().for_each(|place| cells[place] += 1);
            done += GROUP;
        }
        done
    }
}

/// The cells of a dense grid that has room for this shape.
#[inline]
fn area((rows, columns): Shape) -> usize {
    rows.next_power_of_two().saturating_mul(columns.next_power_of_two())
}

/// Kept out of line, so that the loop over a dense grid stays small.
#[inline(never)]
fn sparse_cell<T: Cell>(cells: &mut HashMap<(u32, u32), T>, row: usize, column: usize) -> &mut T {
    cells.entry((row as u32, column as u32)).or_default()
}

impl<T: Cell> Counter<T::Weight> for Grid<T> {
    #[inline]
    fn make_room(&mut self, classes: usize) {
        self.reserve((classes, classes), 0);
    }

    #[inline(always)]
    fn add(&mut self, truth: usize, predicted: usize, weight: T::Weight) {
        self.cell(truth, predicted).add_row(weight);
    }
}
