//! Which tokens of a reference are in their line's LCS with some line of a candidate.
//!
//! ROUGE-Lsum needs the LCS of every pair of lines. A sentence fills only a part of a 64-bit word, so
//! several lines of the reference share one, and every operation then serves them all. A spare bit
//! before each line stops the carries of the line before it.
//!
//! The LCS itself is found by walking back through the table. In each column, the walk goes up to the
//! nearest *exit*: a row that matches, or where the length rises. That runs from high bits to low
//! ones, which no carry does. With the bits reversed, one subtraction finds every line's next exit.

use std::ops::Range;

use super::lcs;
use super::recurrence::{Recurrence, Subsequence};
use super::strips::Strips;
use crate::Result;
use crate::numeric::scratch::lengthen;
use crate::text::tokens::segment::{Pair, Segment};

#[derive(Default)]
pub(crate) struct LineUnion {
    /// For each id, the bits of the packed lines that hold it, in order and reversed. All zeros
    /// between uses.
    places: Vec<[u64; 2]>,
    /// For each token of a candidate's line, the rows where the way back leaves its column.
    exits: Vec<u64>,
    is_in_union: Vec<bool>,
}

impl LineUnion {
    /// For each token of the `reference`, whether it is in the union. Both texts are runs of `lines`.
    pub(crate) fn find(
        &mut self,
        strips: &mut Strips,
        lines: &Segment,
        mut reference: Range<usize>,
        candidate: Range<usize>,
    ) -> Result<&[bool]> {
        let candidates = candidate.map(|line| lines.text(line));
        self.is_in_union.clear();
        lengthen(&mut self.places, lines.id_count);
        while !reference.is_empty() {
            let mut bits = 0;
            let fits = |&line: &usize| {
                bits += 1 + lines.text(line).len();
                bits <= 64
            };
            let packed = reference.clone().take_while(fits).count();
            if packed > 0 {
                let references = reference.clone().take(packed).map(|line| lines.text(line));
                self.add_packed(references, candidates.clone());
            } else {
                let (reference, start) = (lines.text(reference.start), self.is_in_union.len());
                self.is_in_union.resize(start + reference.len(), false);
                for candidate in candidates.clone() {
                    let pair = Pair { reference, candidate, id_count: lines.id_count };
                    lcs::trace(strips, pair, |row, _, is_match| {
                        self.is_in_union[start + row] |= is_match
                    })?;
                }
            }
            reference.start += packed.max(1);
        }
        Ok(&self.is_in_union)
    }

    /// Goes on with lines of the reference that fit in one word, with their spare bits.
    fn add_packed<'a>(
        &mut self,
        references: impl Iterator<Item = &'a [u32]> + Clone,
        candidates: impl Iterator<Item = &'a [u32]>,
    ) {
        let Self { places, exits, is_in_union } = self;
        let (places, mut bit) = (&mut places[..], 0);
        // The bits of all tokens, and the reversed bits of each line's last one.
        let (mut rows, mut last_rows) = (0u64, 0u64);
        for line in references.clone() {
            for &id in line {
                bit += 1;
                let [forward, reversed] = &mut places[id as usize];
                (*forward, *reversed) = (*forward | 1 << bit, *reversed | 1 << (63 - bit));
                rows |= 1 << bit;
            }
            last_rows |= 1 << (63 - bit);
            bit += 1;
        }

        let mut union = 0;
        for line in candidates {
            lengthen(exits, line.len());
            let mut column = [rows, 0];
            for (exits, &id) in exits.iter_mut().zip(line) {
                let [flat, matches] =
                    Subsequence::step(column, places[id as usize][0], &mut [0; 2]);
                let next = [flat & rows, matches];
                // The spare bits count as exits, and so end each line's way.
                (*exits, column) = (Subsequence::exits(column, next)[0].reverse_bits(), next);
            }
            let mut reached = last_rows;
            for (&exits, &id) in exits.iter().zip(line).rev() {
                reached = exits & !exits.wrapping_sub(reached);
                let matched = reached & places[id as usize][1];
                // After a match the way goes on from the next row, which is the next bit.
                (union, reached) = (union | matched, reached + matched);
            }
        }

        let mut bit = 0;
        for line in references {
            is_in_union.extend((bit + 1..).zip(line).map(|(bit, &id)| {
                places[id as usize] = [0; 2];
                union >> (63 - bit) & 1 == 1
            }));
            bit += 1 + line.len();
        }
    }
}
