//! Runs a [`Recurrence`] for one candidate against many references at once.
//!
//! The references are sorted by length and dealt to groups of 32, one to each lane of a vector. A
//! strip has only 16 rows here, so a short sentence wastes few bits, and a longer one goes on in the
//! same lane of the group's next strip. Each candidate token then moves every strip on by a column,
//! given that token's row of one table of matches.

use fearless_simd::{dispatch, prelude::*, u16x32};

use super::postings::{Posting, Postings, Row};
use super::recurrence::{Bits, FIRST_COLUMN, Recurrence};
use super::strips::Strips;
use crate::Result;
use crate::numeric::scratch::refill;
use crate::numeric::simd;
use crate::text::tokens::segment::Pair;

const LANES: usize = 32;
const ROWS: usize = 16;
/// Lanes pay only if about this many of them are busy.
const FEWEST_BUSY: usize = 8;

type Vector = [u16; LANES];

impl<S: Simd> Bits for u16x32<S> {
    const TOP: u32 = ROWS as u32 - 1;

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self + other
    }
}

/// References of up to `u16::MAX` tokens each, ready to be compared all at once.
pub(crate) struct Lanes {
    /// For each group, the indices of its references and its number of strips.
    groups: Vec<(Vec<usize>, usize)>,
    /// For each strip, the rows that its references reach.
    rows: Vec<Vector>,
    matches: Postings,
    /// The few references that are far longer than the rest, with their indices.
    loners: Vec<(usize, Vec<u32>)>,
}

#[derive(Default)]
pub(crate) struct LaneBuffers {
    columns: Vec<[Vector; 2]>,
    /// A rare token's row of matches. All zeros between uses.
    matches: Vec<u16>,
    strips: Strips,
}

impl Lanes {
    pub(crate) fn new(references: &[&[u32]]) -> Self {
        let mut indices: Vec<usize> = (0..references.len()).collect();
        indices.sort_by_key(|&index| std::cmp::Reverse(references[index].len()));
        let longest = indices.get(FEWEST_BUSY - 1).map_or(0, |&index| 2 * references[index].len());
        let (loners, indices) =
            indices.split_at(indices.partition_point(|&index| references[index].len() > longest));

        let (mut groups, mut rows, mut postings) = (Vec::new(), Vec::new(), Vec::new());
        for group in indices.chunks(LANES) {
            let (first, strips) = (rows.len(), references[group[0]].len().div_ceil(ROWS));
            rows.resize(first + strips, [0; LANES]);
            for (lane, &index) in group.iter().enumerate() {
                for (position, &key) in references[index].iter().enumerate() {
                    let (strip, amount) = (first + position / ROWS, 1 << (position % ROWS));
                    rows[strip][lane] |= amount;
                    postings.push(Posting { key, place: (strip * LANES + lane) as u32, amount });
                }
            }
            groups.push((group.to_vec(), strips));
        }
        let loners = loners.iter().map(|&index| (index, references[index].to_vec())).collect();
        Self { matches: Postings::new(rows.len() * LANES, &postings), groups, rows, loners }
    }

    /// Sets each reference's entry of `results` to the last cell of its table with a candidate of
    /// up to `u16::MAX` tokens. `alone` computes that for a single pair.
    pub(crate) fn compare<R: Recurrence>(
        &self,
        (candidate, id_count): (&[u32], usize),
        alone: fn(&mut Strips, Pair<'_>) -> Result<usize>,
        buffers: &mut LaneBuffers,
        results: &mut [u16],
    ) -> Result<()> {
        for (index, reference) in &self.loners {
            let pair = Pair { reference, candidate, id_count };
            results[*index] = alone(&mut buffers.strips, pair)? as u16;
        }
        dispatch!(simd::level(), simd => self.run::<R, _>(simd, candidate, buffers, results));
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<R: Recurrence, S: Simd>(
        &self,
        simd: S,
        candidate: &[u32],
        LaneBuffers { columns, matches, .. }: &mut LaneBuffers,
        results: &mut [u16],
    ) {
        let columns = refill(columns, self.rows.len(), FIRST_COLUMN.map(|it| [it as u16; LANES]));
        matches.resize(self.rows.len() * LANES, 0);
        for &id in candidate {
            let Row { whole, listed } = self.matches.row(id);
            listed.iter().for_each(|&(place, bits)| matches[place as usize] = bits);
            let row = if whole.is_empty() { &matches[..] } else { whole };
            let (row, mut start) = (&row.as_chunks::<LANES>().0[..columns.len()], 0);
            for &(_, count) in &self.groups {
                let mut carry = [u16x32::splat(simd, 0); 2];
                for (column, matches) in
                    columns[start..start + count].iter_mut().zip(&row[start..start + count])
                {
                    let matches = u16x32::from_slice(simd, matches);
                    let [first, second] = R::step(load(simd, column), matches, &mut carry);
                    *column = [first.to_array(), second.to_array()];
                }
                start += count;
            }
            listed.iter().for_each(|&(place, _)| matches[place as usize] = 0);
        }

        let top_right = u16x32::splat(simd, candidate.len() as u16 * R::TOP_SLOPE);
        let mut strips = columns.iter().zip(&self.rows);
        for (indices, count) in &self.groups {
            let mut cells = top_right;
            for (column, rows) in strips.by_ref().take(*count) {
                let ([rises, falls], rows) =
                    (R::slopes(load(simd, column)), u16x32::from_slice(simd, rows));
                cells += (rises & rows).count_ones() - (falls & rows).count_ones();
            }
            indices.iter().zip(cells.to_array()).for_each(|(&index, cell)| results[index] = cell);
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn load<S: Simd>(simd: S, [first, second]: &[Vector; 2]) -> [u16x32<S>; 2] {
    [u16x32::from_slice(simd, first), u16x32::from_slice(simd, second)]
}
