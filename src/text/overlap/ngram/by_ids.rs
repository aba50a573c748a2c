//! Matches n-grams one order after another, which suits texts of any length and any order.
//!
//! An n-gram gets its id from its last token and the id of the tokens before that, so no order costs
//! more than the first. It is not lengthened once the other side lacks it.

use std::hash::BuildHasher;

use super::lanes::LANES;
use crate::numeric::interner::Interner;
use crate::numeric::retain::kept;
use crate::numeric::scratch::{refill, reset_ids};
use crate::text::tokens::segment::Pair;

/// The tables for this many n-grams of each side stay in cache.
const PIECE: usize = 1 << 13;
/// Sorting pays only if there are at least this many n-grams yet to number.
const WORK_WORTH_SORTING: usize = 1 << 22;

/// An n-gram that may yet match: where it ends, and an id that equal n-grams share.
#[derive(Clone, Copy)]
struct Gram {
    end: u32,
    id: u32,
}

/// The key of an n-gram, from the id of all its tokens but the last, and that of the last.
#[inline(always)]
pub(super) fn joined(head: u32, last: u32) -> u64 {
    u64::from(head) << 32 | u64::from(last)
}

#[derive(Default)]
pub(super) struct ByIds {
    /// The n-grams of the reference and then of the candidate.
    grams: Vec<Gram>,
    /// How often the reference and the candidate have each id.
    copies: Vec<[u32; 2]>,
    interner: Interner<u64>,
    /// The id of each n-gram of the next order.
    ids: Vec<u32>,
}

impl ByIds {
    /// Marks the pair's new `hits`, and adds their number to `matches`.
    pub(super) fn add(&mut self, pair: Pair<'_>, hits: &mut [u8], matches: &mut [u64]) {
        let mut grams = std::mem::take(&mut self.grams);
        grams.clear();
        grams.reserve(pair.reference.len() + pair.candidate.len());
        for ids in [pair.reference, pair.candidate] {
            grams.extend(ids.iter().enumerate().map(|(at, &id)| Gram { end: at as u32, id }));
        }
        reset_ids(&mut self.copies, pair.id_count, pair.ids(), [0, 0]);
        self.match_grams(pair, grams.split_at_mut(pair.reference.len()).into(), 0, hits, matches);
        self.grams = grams;
    }

    /// Goes on from the reference's and the candidate's `grams`, once so many orders are `done`.
    fn match_grams(
        &mut self,
        pair: Pair<'_>,
        mut grams: [&mut [Gram]; 2],
        done: usize,
        hits: &mut [u8],
        matches: &mut [u64],
    ) {
        let Self { copies, interner, ids, .. } = self;
        let texts = [pair.reference, pair.candidate];
        for order in done..matches.len() {
            if order > 0 {
                let split = grams[0].len();
                let keys = |side: usize| {
                    let text = texts[side];
                    grams[side].iter().map(move |gram| joined(gram.id, text[gram.end as usize + 1]))
                };
                ids.resize(split + grams[1].len(), 0);
                interner.number_all(
                    keys(0).chain(keys(1)),
                    |key, by| (key, by.hash_one(key)),
                    u64::eq,
                    ids,
                );
                for (grams, ids) in grams.iter_mut().zip([&ids[..split], &ids[split..]]) {
                    grams
                        .iter_mut()
                        .zip(ids)
                        .for_each(|(gram, &id)| *gram = Gram { end: gram.end + 1, id });
                }
                refill(copies, interner.keys().len(), [0, 0]);
            }
            grams[0].iter().for_each(|gram| copies[gram.id as usize][0] += 1);
            let (hits, mut new_hits) = (&mut hits[order / LANES * pair.candidate.len()..], 0);
            for gram in &*grams[1] {
                let [in_reference, in_candidate] = &mut copies[gram.id as usize];
                *in_candidate += 1;
                let hit = u8::from(in_candidate <= in_reference) << (order % LANES);
                new_hits += u64::from(hit & !hits[gram.end as usize] != 0);
                hits[gram.end as usize] |= hit;
            }
            matches[order] += new_hits;

            let orders_left = matches.len() - order - 1;
            for side in (0..2).filter(|_| orders_left > 0) {
                let has_next = |gram: Gram| gram.end as usize + 1 < texts[side].len();
                let goes_on =
                    |gram: Gram| has_next(gram) & (copies[gram.id as usize][1 - side] > 0);
                grams[side] = kept(std::mem::take(&mut grams[side]), goes_on);
            }
            let held = grams[0].len() + grams[1].len();
            let most_next_ids = held.min(copies.len().saturating_mul(pair.id_count));
            if most_next_ids > 4 * PIECE && held * orders_left > WORK_WORTH_SORTING {
                return self.match_in_pieces(pair, grams, order + 1, hits, matches);
            }
        }
    }

    /// N-grams that differ so far never match later. So where the next order's table would outgrow
    /// the cache, they are sorted by id, and each small piece goes on by itself.
    fn match_in_pieces(
        &mut self,
        pair: Pair<'_>,
        mut grams: [&mut [Gram]; 2],
        done: usize,
        hits: &mut [u8],
        matches: &mut [u64],
    ) {
        // The sort is stable, so a copy keeps its turn with every reference.
        grams.iter_mut().for_each(|grams| grams.sort_by_key(|gram| gram.id));
        let cut = |grams: &[Gram]| Some(grams[..grams.len().min(PIECE)].last()?.id);
        while let Some(last_id) = cut(grams[0]).min(cut(grams[1])) {
            let piece = grams.each_mut().map(|grams| {
                let len = grams.partition_point(|gram| gram.id <= last_id);
                grams.split_off_mut(..len).unwrap_or_default()
            });
            self.match_grams(pair, piece, done, hits, matches);
        }
    }
}
