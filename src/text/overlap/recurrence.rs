//! The two bit-parallel dynamic programs: longest common subsequence, and edit distance.
//!
//! Each has a table with a row for each reference token and a column for each candidate token.
//! Neighboring cells differ by at most one, so a column is known from one or two bits a row that
//! say where it goes up or down. The next column follows from a few operations on whole words, in
//! which one addition carries a match's effect down a run of rows. A word's worth of rows is
//! called a strip, and each strip hands the next a carry for each column.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use fearless_simd::{Simd, u64x8};

/// One column of one strip of 64 rows. What its two words mean depends on the recurrence.
pub(crate) type Column = [u64; 2];

/// The column before the candidate's first token, in both recurrences.
pub(crate) const FIRST_COLUMN: Column = [u64::MAX, 0];

/// How a column follows from the one before.
pub(crate) trait Recurrence {
    /// How much the table grows from one column to the next above its first row.
    const TOP_SLOPE: u16;

    /// The next column, given the rows that its token `matches`. The two bits of the `carry` come
    /// from the strip above, or are 0 for the first, and are replaced by those for the strip below.
    fn step<B: Bits>(column: [B; 2], matches: B, carry: &mut [B; 2]) -> [B; 2];

    /// [`step`](Self::step) with the carry's two bits in one number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step_packed<B: Bits>(column: [B; 2], matches: B, carry: &mut B) -> [B; 2] {
        let mut bits = [*carry << B::TOP >> B::TOP, *carry >> 1];
        let next = Self::step(column, matches, &mut bits);
        *carry = bits[0] | bits[1] << 1;
        next
    }

    /// The rows where a column is one more than in the row above, and those where it is one less.
    fn slopes<B: Bits>(column: [B; 2]) -> [B; 2];

    /// The rows where the best way back leaves `column` for the one `before` it, and among them
    /// those where it also goes up a row, which pairs two tokens.
    fn exits(before: Column, column: Column) -> [u64; 2];
}

/// The length of a longest common subsequence, by Hyyrö (2004). A column is the rows where the
/// length stays flat, and the rows that its token matches.
pub(crate) struct Subsequence;

impl Recurrence for Subsequence {
    const TOP_SLOPE: u16 = 0;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step<B: Bits>([flat, _]: [B; 2], matches: B, carry: &mut [B; 2]) -> [B; 2] {
        let sum = flat.wrapping_add(flat & matches).wrapping_add(carry[0]);
        *carry = [(flat & (matches | !sum)) >> B::TOP, flat & !flat];
        [sum | flat & !matches, matches]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn slopes<B: Bits>([flat, _]: [B; 2]) -> [B; 2] {
        let rises = !flat;
        [rises, rises & flat]
    }

    /// As rouge_score does, it takes a match at once, and otherwise steps back in the candidate
    /// only if that is strictly better than stepping back in the reference.
    #[inline(always)]
    fn exits(_: Column, [flat, matches]: Column) -> [u64; 2] {
        [matches | !flat, matches]
    }
}

/// Levenshtein distance, by Myers (1999). A column is the rows where the distance rises from the
/// row above, and those where it falls. A carry's bits say whether the distance fails to
/// rise along the strip's last row, and whether it falls there.
pub(crate) struct Levenshtein;

impl Levenshtein {
    /// How much the distance grows along a row at a column that has this carry.
    #[inline]
    pub(super) fn slope(carry: u8) -> i64 {
        1 - i64::from(carry & 1) - i64::from(carry >> 1)
    }

    /// The rows where the next column equals its neighbor up and to the left, given those that it
    /// reaches for `free`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn same_as_diagonal<B: Bits>([rises, falls]: [B; 2], free: B) -> B {
        ((free & rises).wrapping_add(rises) ^ rises) | free | falls
    }

    /// The rows where the distance fails to rise from this column to the next, and those where it falls.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn across<B: Bits>([rises, falls]: [B; 2], same_as_diagonal: B) -> [B; 2] {
        [(same_as_diagonal | rises) & !falls, same_as_diagonal & rises]
    }
}

impl Recurrence for Levenshtein {
    const TOP_SLOPE: u16 = 1;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step<B: Bits>([rises, falls]: [B; 2], matches: B, carry: &mut [B; 2]) -> [B; 2] {
        let same_as_diagonal = Self::same_as_diagonal([rises, falls], matches | carry[1]);
        let across = Self::across([rises, falls], same_as_diagonal);
        let (no_rise_above, fall_above) = (across[0] << 1 | carry[0], across[1] << 1 | carry[1]);
        *carry = [across[0] >> B::TOP, across[1] >> B::TOP];
        [fall_above | no_rise_above & !same_as_diagonal, same_as_diagonal & !no_rise_above]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn slopes<B: Bits>(column: [B; 2]) -> [B; 2] {
        column
    }

    /// As RapidFuzz does for jiwer, it prefers a deletion, and then an insertion.
    #[inline(always)]
    fn exits([_, fell]: Column, [rises, _]: Column) -> [u64; 2] {
        [!rises, !fell]
    }
}

/// The rows of one strip as a word, or of several strips as the lanes of a vector.
pub(crate) trait Bits:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The bit of a strip's last row.
    const TOP: u32 = 63;

    fn wrapping_add(self, other: Self) -> Self;
}

impl Bits for u64 {
    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self.wrapping_add(other)
    }
}

impl<S: Simd> Bits for u64x8<S> {
    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        self + other
    }
}
