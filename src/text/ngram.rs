//! N-gram counts and matches, for any type of token.
//!
//! Time and memory are linear in the number of tokens for each order. Orders run from 1 to
//! [`MAX_ORDER`].
//!
//! ```
//! use metrics::text::ngram;
//!
//! let reference = ["the", "cat", "sat", "on", "the", "mat"];
//! let candidate = ["a", "cat", "was", "sitting", "on", "the", "mat"];
//! assert_eq!(ngram::clipped_matches(reference, &candidate, 2)?, [4, 2]);
//! assert_eq!(ngram::counts(&[7, 8, 7, 8], 2)?, [(&[7, 8][..], 2), (&[8, 7][..], 1)]);
//! # Ok::<(), metrics::Error>(())
//! ```

use std::hash::Hash;

use smallvec::SmallVec;

use super::TokenReferences;
use super::interner::Interner;
use super::masks::Masks;
use super::references::token_count;
use super::scratch::{Scratch, keep_if, refill, scratch};
use super::segment::{Pair, Reader};
use super::tokenize::check_segment_size;
use crate::{Error, Result};

/// The highest order that any n-gram metric accepts.
pub const MAX_ORDER: usize = 256;

/// One value for each order, from 1 up.
pub(crate) type ByOrder<T> = SmallVec<[T; 12]>;

/// Each distinct n-gram of the given order and how often it occurs, in order of first appearance.
pub fn counts<T: Eq + Hash>(tokens: &[T], order: usize) -> Result<Vec<(&[T], usize)>> {
    check_order("order", order)?;
    check_segment_size(tokens.len())?;
    let mut counts: Vec<(&[T], usize)> = Vec::with_capacity(tokens.len());
    Matcher::with(tokens.len(), |Matcher { interner, .. }| {
        interner.restart(tokens.len());
        for (start, ngram) in (0..).zip(tokens.windows(order)) {
            let is_same = |&held: &u64| tokens[held as usize..][..order] == *ngram;
            let id = interner.id_by(interner.hash(ngram), start, is_same) as usize;
            counts.push((ngram, 0));
            counts[id].1 += 1;
            counts.truncate(interner.keys().len());
        }
    });
    Ok(counts)
}

/// For each order from 1 to `max_order`, how many of the candidate's n-grams the references have.
///
/// An n-gram counts at most as often as it occurs in any one reference, as in BLEU and ROUGE-N.
pub fn clipped_matches<T: Eq + Hash>(
    references: impl TokenReferences<T>,
    candidate: &[T],
    max_order: usize,
) -> Result<Vec<u64>> {
    check_order("max_order", max_order)?;
    let size = token_count(&references, candidate);
    Reader::with(size, |reader| {
        reader.read_tokens(&references, candidate, 0)?;
        let mut matches = vec![0; max_order];
        Matcher::with(size, |matcher| matcher.add_matches(reader.segment.pairs(), &mut matches));
        Ok(matches)
    })
}

pub(crate) fn check_order(name: &'static str, order: usize) -> Result<()> {
    match order {
        1..=MAX_ORDER => Ok(()),
        _ => Err(Error::parameter(name, order, "from 1 to 256")),
    }
}

/// How many n-grams of an order a text of `len` tokens has.
#[inline]
pub(crate) fn total(len: usize, order: usize) -> u64 {
    (len + 1).saturating_sub(order) as u64
}

/// An n-gram that may yet match: where it starts, and an id that equal n-grams share.
#[derive(Clone, Copy)]
struct Gram {
    start: u32,
    id: u32,
}

/// Counts clipped matches.
///
/// The candidate's k-th copy of an n-gram is a hit if some reference has k copies. So each
/// reference marks its hits in turn, and no maximum over references is ever formed.
#[derive(Default)]
pub(crate) struct Matcher {
    /// For each order, whether the n-gram that starts at each candidate position is a hit.
    hits: Vec<bool>,
    masks: Masks,
    places: Vec<u64>,
    grams: [Vec<Gram>; 2],
    copies: Vec<[u32; 2]>,
    interner: Interner<u64>,
}
scratch!(Matcher);

impl Matcher {
    /// Adds the matches of each order to `matches`. The pairs share one candidate.
    #[inline]
    pub(crate) fn add_matches<'a>(
        &mut self,
        pairs: impl IntoIterator<Item = Pair<'a>>,
        matches: &mut [u64],
    ) {
        self.hits.clear();
        for pair in pairs {
            let orders = matches.len().min(pair.candidate.len());
            let matches = &mut matches[..orders];
            self.hits.resize(orders * pair.candidate.len(), false);
            match pair.reference.len() {
                0..=64 => self.match_by_masks::<1>(pair, matches),
                65..=128 => self.match_by_masks::<2>(pair, matches),
                129..=256 => self.match_by_masks::<4>(pair, matches),
                _ => self.match_by_ids(pair, matches),
            }
        }
    }

    /// For short references. Each n-gram has a mask of the places where it ends in the reference,
    /// and is a hit if it can claim one that no earlier copy has.
    fn match_by_masks<const WORDS: usize>(&mut self, pair: Pair<'_>, matches: &mut [u64]) {
        let len = pair.candidate.len();
        let places = refill(&mut self.places, len * WORDS, u64::MAX).as_chunks_mut::<WORDS>().0;
        self.masks.with(pair.reference, pair.id_count, |masks: &[[u64; WORDS]]| {
            for (order, matches) in matches.iter_mut().enumerate() {
                let (mut unclaimed, mut new_hits) = ([u64::MAX; WORDS], 0);
                let ngrams = places.iter_mut().zip(&mut self.hits[order * len..]);
                for ((next_places, was_hit), &last) in ngrams.zip(&pair.candidate[order..]) {
                    let (mut is_missed, mut carry) = (true, 0);
                    for word in 0..WORDS {
                        let ends = next_places[word] & masks[last as usize][word];
                        (next_places[word], carry) = (ends << 1 | carry, ends >> 63);
                        // Subtracting 1 from the whole mask flips its lowest set bit.
                        let (free, flipped) = (ends & unclaimed[word], u64::from(is_missed));
                        let (less_one, borrows) = free.overflowing_sub(flipped);
                        unclaimed[word] ^= free & !less_one;
                        is_missed = borrows;
                    }
                    new_hits += u64::from(!is_missed & !*was_hit);
                    *was_hit |= !is_missed;
                }
                *matches += new_hits;
            }
        });
    }

    /// For long references. An n-gram gets its id from those of its two (n − 1)-grams, and is
    /// dropped as soon as the other side lacks one of them.
    fn match_by_ids(&mut self, pair: Pair<'_>, matches: &mut [u64]) {
        let Self { hits, grams, copies, interner, .. } = self;
        for (grams, ids) in grams.iter_mut().zip([pair.reference, pair.candidate]) {
            grams.clear();
            grams.extend(ids.iter().enumerate().map(|(at, &id)| Gram { start: at as u32, id }));
        }
        let mut id_count = pair.id_count;
        for (order, matches) in matches.iter_mut().enumerate() {
            if order > 0 {
                interner.restart(grams[0].len() + grams[1].len());
                for (side, grams) in grams.iter_mut().enumerate() {
                    lengthen(grams, |id| copies[id as usize][1 - side] > 0, interner);
                }
                id_count = interner.keys().len();
            }
            let copies = refill(copies, id_count, [0, 0]);
            grams[0].iter().for_each(|gram| copies[gram.id as usize][0] += 1);
            let hits = &mut hits[order * pair.candidate.len()..];
            for gram in &grams[1] {
                let [in_reference, in_candidate] = &mut copies[gram.id as usize];
                *in_candidate += 1;
                let (is_hit, was_hit) =
                    (in_candidate <= in_reference, &mut hits[gram.start as usize]);
                *matches += u64::from(is_hit & !*was_hit);
                *was_hit |= is_hit;
            }
        }
    }
}

/// Replaces n-grams by the (n + 1)-grams whose two halves are both shared.
#[inline]
fn lengthen(grams: &mut Vec<Gram>, is_shared: impl Fn(u32) -> bool, interner: &mut Interner<u64>) {
    keep_if(grams, |gram| is_shared(gram.id));
    let mut longer = 0;
    for index in 1..grams.len() {
        let (head, tail) = (grams[index - 1], grams[index]);
        let id = interner.id(u64::from(head.id) << 32 | u64::from(tail.id));
        grams[longer] = Gram { id, ..head };
        longer += usize::from(tail.start == head.start + 1);
    }
    grams.truncate(longer);
}
