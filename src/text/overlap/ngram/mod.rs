//! N-gram counts and matches, for any type of token.
//!
//! Time and memory are linear in the number of tokens for each order. Orders run from 1 to
//! [`MAX_ORDER`], and the tokens times the order may be up to 5·10⁸.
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

mod by_ids;
mod by_masks;
mod by_sorting;
mod lanes;
pub(crate) mod pool;

use std::hash::Hash;

use by_ids::ByIds;
use lanes::LANES;
use smallvec::SmallVec;

use super::masks::Masks;
use super::one_pass;
use crate::numeric::check;
use crate::numeric::interner::Interner;
use crate::numeric::scratch::{Scratch, scratch};
use crate::text::TokenReferences;
use crate::text::tokens::references::token_count;
use crate::text::tokens::segment::{Pair, Reader, Segment};
use crate::text::tokens::tokenize::check_segment_size;
use crate::{Error, Result};

/// The highest order that any n-gram metric accepts.
pub const MAX_ORDER: usize = 256;

/// Some seconds of work, and enough for chrF's six orders on the largest segment.
const MAX_NGRAMS: u64 = 500_000_000;

/// One value for each order, from 1 up.
pub(crate) type ByOrder<T> = SmallVec<[T; 12]>;

scratch!(Interner<u64>);

/// Each distinct n-gram of the given order and how often it occurs, in order of first appearance.
pub fn counts<T: Eq + Hash>(tokens: &[T], order: usize) -> Result<Vec<(&[T], usize)>> {
    check_order("order", order)?;
    check_segment_size(tokens.len())?;
    check::limit(
        "the number of tokens times the order",
        tokens.len() as u64 * order as u64,
        MAX_NGRAMS,
    )?;
    let mut counts: Vec<(&[T], usize)> = Vec::with_capacity(tokens.len().min(1 << 16));
    Interner::<u64>::with(tokens.len(), |interner| {
        interner.restart(tokens.len());
        for (start, ngram) in (0..).zip(tokens.windows(order)) {
            // A user's token may not equal itself, but each n-gram must.
            let is_same = |&held: &u64| tokens[held as usize..][..order] == *ngram || held == start;
            let id = interner.id_by(interner.hash(ngram), start, is_same) as usize;
            // Pushed and then kept only if new, which spares a branch.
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
        check_size(&reader.segment, max_order)?;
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

/// Refuses a segment if matching its n-grams up to `max_order` could take too long.
#[inline]
pub(crate) fn check_size(segment: &Segment, max_order: usize) -> Result<()> {
    let ngrams = segment.pairs().map(|Pair { reference, candidate, .. }| {
        let orders = max_order.min(reference.len()).min(candidate.len()).max(1);
        (reference.len() + candidate.len()) as u64 * orders as u64
    });
    check::limit("the number of n-grams to compare", ngrams.sum(), MAX_NGRAMS)
}

/// How many n-grams of an order a text of `len` tokens has.
#[inline]
pub(crate) fn total(len: usize, order: usize) -> u64 {
    (len + 1).saturating_sub(order) as u64
}

/// Counts clipped matches, by whichever method is quickest for the sizes at hand.
///
/// The candidate's k-th copy of an n-gram is a hit if some reference has k copies. So each
/// reference marks its hits in turn, and no maximum over references is ever formed.
#[derive(Default)]
pub(crate) struct Matcher {
    /// For each candidate position, a bit for each order that says whether the n-gram that ends
    /// there is a hit. A byte holds `LANES` orders, and later orders follow in further rows.
    hits: Vec<u8>,
    masks: Masks,
    keys: Vec<u64>,
    by_ids: ByIds,
}
scratch!(Matcher);

impl Matcher {
    /// Adds the matches of each order to `matches`. The pairs share one candidate.
    #[inline]
    pub(crate) fn add_matches<'a>(
        &mut self,
        pairs: impl IntoIterator<Item = Pair<'a>, IntoIter: ExactSizeIterator>,
        matches: &mut [u64],
    ) {
        let pairs = pairs.into_iter();
        let has_several = pairs.len() > 1;
        self.hits.clear();
        pairs.for_each(|pair| self.add_pair(pair, has_several, matches));
    }

    fn add_pair(&mut self, pair: Pair<'_>, has_several: bool, matches: &mut [u64]) {
        let Self { hits, masks, keys, by_ids } = self;
        let orders = matches.len().min(pair.candidate.len()).min(pair.reference.len());
        let matches = &mut matches[..orders];
        if orders <= 2
            && !has_several
            && let Some(shared) = one_pass::shared(masks, pair)
        {
            return matches.iter_mut().zip(shared.ngrams).for_each(|(sum, hits)| *sum += hits);
        }
        hits.resize(hits.len().max(orders.div_ceil(LANES) * pair.candidate.len()), 0);
        let marks = has_several.then_some(&mut hits[..]);
        match pair.reference.len() {
            _ if orders == 0 => {}
            _ if orders > LANES => by_ids.add(pair, hits, matches),
            0..=64 => by_masks::add::<1>(masks, pair, marks, matches),
            65..=128 => by_masks::add::<2>(masks, pair, marks, matches),
            129..=256 => by_masks::add::<4>(masks, pair, marks, matches),
            257..=512 if orders > 2 && has_several => {
                by_masks::add::<8>(masks, pair, marks, matches)
            }
            _ if orders > 2 && !has_several && by_sorting::fits(pair, orders) => {
                by_sorting::add(keys, pair, matches);
            }
            _ => by_ids.add(pair, hits, matches),
        }
    }
}
