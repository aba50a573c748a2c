//! Unigram matches, bigram matches and the longest common subsequence of a short pair, all at once.
//!
//! These are what ROUGE usually needs. Each takes only a few instructions for each candidate token,
//! given the places of the reference that hold it. Filling that table of places and looping over the
//! candidate cost as much again, so the three share them.
//!
//! As in [`ngram`](super::ngram), an n-gram claims the first of its places in the reference that no
//! earlier copy has claimed. The places that end up claimed are the clipped matches.

use super::masks::Masks;
use super::recurrence::{FIRST_COLUMN, Recurrence, Subsequence};
use crate::text::tokens::segment::Pair;

/// What two texts have in common.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Shared {
    /// The clipped matches of orders 1 and 2.
    pub(crate) ngrams: [u64; 2],
    /// The length of a longest common subsequence.
    pub(crate) subsequence: u64,
}

/// What a pair has in common, if its reference has at most 256 tokens.
#[inline]
pub(crate) fn shared(masks: &mut Masks, pair: Pair<'_>) -> Option<Shared> {
    Some(match pair.reference.len() {
        0..=64 => masks.with(pair, run::<1>),
        65..=128 => masks.with(pair, run::<2>),
        129..=192 => masks.with(pair, run::<3>),
        193..=256 => masks.with(pair, run::<4>),
        _ => return None,
    })
}

#[inline(always)]
fn run<const WORDS: usize>(masks: &[[u64; WORDS]], candidate: &[u32]) -> Shared {
    let (mut unclaimed, mut columns) = ([[u64::MAX; WORDS]; 2], [FIRST_COLUMN; WORDS]);
    let mut before = [0; WORDS];
    for &id in candidate {
        let places = masks[id as usize];
        let (mut is_wanted, mut carry, mut shifted_out) = ([true; 2], [0; 2], 0);
        for word in 0..WORDS {
            // A bigram ends where this token directly follows the one before.
            let bigrams = places[word] & (before[word] << 1 | shifted_out);
            shifted_out = before[word] >> 63;
            claim(&mut unclaimed[0][word], places[word], &mut is_wanted[0]);
            claim(&mut unclaimed[1][word], bigrams, &mut is_wanted[1]);
            columns[word] = Subsequence::step(columns[word], places[word], &mut carry);
        }
        before = places;
    }
    let zeros = |words: [u64; WORDS]| words.iter().map(|word| u64::from(word.count_zeros())).sum();
    Shared { ngrams: unclaimed.map(zeros), subsequence: zeros(columns.map(|[flat, _]| flat)) }
}

/// Claims the first free one of some `places`, if a place `is_wanted` after the earlier words.
#[inline(always)]
fn claim(unclaimed: &mut u64, places: u64, is_wanted: &mut bool) {
    let free = places & *unclaimed;
    // Subtracting 1 clears the lowest bit and no other, and borrows if there is none.
    let (less, borrows) = free.overflowing_sub(u64::from(*is_wanted));
    *unclaimed &= !places | less;
    *is_wanted = borrows;
}
