//! Runs a bit-parallel dynamic program over two sequences of any length.
//!
//! The table has a row for each reference token and a column for each candidate token. It is cut
//! into strips of 64 rows, so that a strip's column fits in machine words, and each strip hands a
//! carry for each column to the next.

use super::masks::Masks;
use super::scratch::{refill, scratch};
use super::segment::Pair;
use crate::{Result, check};

/// The largest table: two texts of over 300,000 tokens, and a few seconds of work.
const MAX_CELLS: u64 = 100_000_000_000;
/// Tracing back keeps this many columns, 1 MB, before it trades time for memory.
const COLUMNS_KEPT: usize = 1 << 16;

/// One column of one strip.
pub(crate) type Column = [u64; 2];

/// How a column follows from the one before.
pub(crate) trait Recurrence {
    const FIRST_COLUMN: Column;
    /// What enters the first strip at each column.
    const FIRST_CARRY: u8;

    /// The next column, given the rows that its token `matches`.
    fn step(column: Column, matches: u64, carry: &mut u8) -> Column;
}

#[derive(Default)]
pub(crate) struct Strips {
    masks: Masks,
    carries: Vec<u8>,
    columns: Vec<Column>,
}
scratch!(Strips);

/// Refuses a table of this size if it would take too long.
#[inline]
pub(crate) fn check_table_size(rows: usize, columns: usize) -> Result<()> {
    let cells = (rows as u64).saturating_mul(columns as u64);
    check::limit("the product of the two texts' lengths", cells, MAX_CELLS)
}

impl Strips {
    /// Hands `visit` each strip's last column and number of rows, in memory linear in the input.
    #[inline]
    pub(crate) fn sweep<R: Recurrence>(
        &mut self,
        pair: Pair<'_>,
        mut visit: impl FnMut(Column, usize),
    ) -> Result<()> {
        check_table_size(pair.reference.len(), pair.candidate.len())?;
        let carries = refill(&mut self.carries, pair.candidate.len(), R::FIRST_CARRY);
        for strip in pair.reference.chunks(64) {
            let strip = Pair { reference: strip, ..pair };
            visit(run::<R>(&mut self.masks, strip, carries, |_, _| {}), strip.reference.len());
        }
        Ok(())
    }

    /// Lets `walk` follow a path from the table's last cell towards its first.
    ///
    /// For each strip from the last, `walk` gets its first row's index, its rows' tokens, and its
    /// columns up to the one where the path enters, `FIRST_COLUMN` included. It returns the index
    /// of the column where the path leaves.
    ///
    /// A large table is not kept. Only the carries into each group of strips are, and a group is
    /// computed again when the path reaches it.
    #[inline]
    pub(crate) fn trace_back<R: Recurrence>(
        &mut self,
        pair: Pair<'_>,
        mut walk: impl FnMut(usize, &[u32], &[Column]) -> usize,
    ) -> Result<()> {
        let (rows, width) = (pair.reference.len(), pair.candidate.len());
        check_table_size(rows, width)?;
        if rows == 0 || width == 0 {
            return Ok(());
        }
        let strips = rows.div_ceil(64);
        let (group_rows, groups) = if strips * width <= COLUMNS_KEPT {
            (rows, 1)
        } else {
            let group_rows = 64 * (strips / size_of::<Column>()).isqrt().max(1);
            (group_rows, rows.div_ceil(group_rows))
        };
        let strips_of = |group: usize| {
            pair.reference[group * group_rows..rows.min((group + 1) * group_rows)].chunks(64)
        };

        let carries = refill(&mut self.carries, groups * width, R::FIRST_CARRY);
        for group in 1..groups {
            carries.copy_within((group - 1) * width..group * width, group * width);
            for reference in strips_of(group - 1) {
                let carries = &mut carries[group * width..];
                run::<R>(&mut self.masks, Pair { reference, ..pair }, carries, |_, _| {});
            }
        }

        let mut column = width;
        for group in (0..groups).rev() {
            let (candidate, stride) = (&pair.candidate[..column], column + 1);
            if self.columns.len() < strips_of(group).len() * stride {
                self.columns.resize(strips_of(group).len() * stride, [0; 2]);
            }
            for (index, reference) in strips_of(group).enumerate() {
                let kept = &mut self.columns[index * stride..][..stride];
                kept[0] = R::FIRST_COLUMN;
                let (strip, carries) =
                    (Pair { reference, candidate, ..pair }, &mut carries[group * width..]);
                run::<R>(&mut self.masks, strip, carries, |at, column| kept[at + 1] = column);
            }
            for (index, reference) in strips_of(group).enumerate().rev() {
                let kept = &self.columns[index * stride..][..=column];
                column = walk(group * group_rows + index * 64, reference, kept);
            }
        }
        Ok(())
    }
}

/// Computes one strip, shows `keep` each column, and returns the last.
#[inline(always)]
fn run<R: Recurrence>(
    masks: &mut Masks,
    strip: Pair<'_>,
    carries: &mut [u8],
    mut keep: impl FnMut(usize, Column),
) -> Column {
    masks.with(strip.reference, strip.id_count, |masks: &[[u64; 1]]| {
        let mut column = R::FIRST_COLUMN;
        for (at, (&id, carry)) in strip.candidate.iter().zip(carries).enumerate() {
            column = R::step(column, masks[id as usize][0], carry);
            keep(at, column);
        }
        column
    })
}
