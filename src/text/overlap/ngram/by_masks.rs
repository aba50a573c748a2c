//! Matches all orders of n-gram in one pass, for a reference of a few words' worth of bits.
//!
//! Each order has a mask of the places in the reference where the candidate's current n-gram ends.
//! Those are the places of its last token that directly follow a place of the shorter n-gram before
//! it, which is a shift and an AND. The n-gram claims the first of its places that no earlier copy
//! has claimed, and is a hit if there is one. That clips the count, with no n-gram ever hashed.

use fearless_simd::{dispatch, mask64x8, prelude::*, u64x8};

use super::lanes::LANES;
use crate::numeric::simd;
use crate::text::overlap::masks::Masks;
use crate::text::tokens::segment::Pair;

/// Adds the matches of up to `LANES` orders with a reference of up to `64 * WORDS` tokens. If the
/// candidate has several references, it marks the `hits` and counts only new ones.
pub(super) fn add<const WORDS: usize>(
    masks: &mut Masks,
    pair: Pair<'_>,
    hits: Option<&mut [u8]>,
    matches: &mut [u64],
) {
    let new_hits = masks.with(pair, |masks: &[[u64; WORDS]], candidate| {
        dispatch!(simd::level(), simd => claim(simd, masks, candidate, hits))
    });
    matches.iter_mut().zip(new_hits).for_each(|(matches, new)| *matches += new);
}

/// Has an order in each lane of a vector.
#[cfg_attr(not(debug_assertions), inline(always))]
fn claim<S: Simd, const WORDS: usize>(
    simd: S,
    masks: &[[u64; WORDS]],
    candidate: &[u32],
    mut hits: Option<&mut [u8]>,
) -> [u64; LANES] {
    let (none, all) = (u64x8::splat(simd, 0), u64x8::splat(simd, u64::MAX));
    // Where the next n-gram of each order would end, if its last token matched.
    let mut next = [all.slide::<{ LANES - 1 }>(none); WORDS];
    let (mut unclaimed, mut new_hits) = ([all; WORDS], none);
    for (at, &id) in candidate.iter().enumerate() {
        // The lowest free place is the one bit that subtracting 1, across all the words, clears.
        let (mut borrow, mut carry) = (all, none);
        for word in 0..WORDS {
            let ends = next[word] & masks[id as usize][word];
            (next[word], carry) = (all.slide::<{ LANES - 1 }>(ends << 1 | carry), ends >> 63);
            let free = ends & unclaimed[word];
            unclaimed[word] ^= free & !(free + borrow);
            borrow = free.simd_eq(0).select(borrow, none);
        }
        let mut is_new = !borrow;
        if let Some(hits) = &mut hits {
            is_new = mask64x8::from_bitmask(simd, hits[at].into()).select(none, is_new);
            hits[at] |= borrow.simd_eq(0).to_bitmask() as u8;
        }
        new_hits -= is_new;
    }
    new_hits.to_array()
}
