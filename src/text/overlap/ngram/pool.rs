//! The n-grams of many texts at once.
//!
//! Every distinct n-gram of the pool gets an id, from its last token and the id of the tokens before
//! that. A table then says how often each text has each n-gram. A candidate's clipped matches with
//! all the texts are a sum over its own n-grams of their rows, each capped at the candidate's count.

use std::hash::BuildHasher;
use std::mem::take;

use fearless_simd::dispatch;

use super::by_ids::joined;
use crate::numeric::interner::Interner;
use crate::numeric::retain::keep_if;
use crate::numeric::scratch::refill;
use crate::numeric::simd;
use crate::text::overlap::postings::{Posting, Postings, Row};

/// Stands for the tokens before a unigram.
const NO_TOKENS: u32 = u32::MAX;
/// Stands for an n-gram that the pool lacks.
const UNKNOWN: u32 = u32::MAX - 1;

/// Turns the ids of a text's n-grams of one order into those of the next `order`.
#[inline(always)]
fn lengthen(grams: &mut Vec<u32>, text: &[u32], order: usize, mut id: impl FnMut(u64) -> u32) {
    let last_tokens = text.get(order - 1..).unwrap_or_default();
    if order == 1 {
        refill(grams, text.len(), NO_TOKENS);
    }
    grams.truncate(last_tokens.len());
    grams.iter_mut().zip(last_tokens).for_each(|(gram, &last)| *gram = id(joined(*gram, last)));
}

/// References of up to `u16::MAX` tokens each, ready to be matched all at once.
pub(crate) struct NgramPool {
    ids: Interner<u64>,
    counts: Postings,
    references: usize,
    max_order: usize,
}

#[derive(Default)]
pub(crate) struct NgramBuffers {
    grams: Vec<u32>,
    /// How often the candidate has each n-gram. All zeros between uses.
    copies: Vec<u16>,
}

impl NgramPool {
    pub(crate) fn new(references: &[&[u32]], max_order: usize) -> Self {
        let (mut ids, mut grams, mut postings) = (Interner::default(), Vec::new(), Vec::new());
        for (place, text) in (0..).zip(references) {
            for order in 1..=max_order {
                lengthen(&mut grams, text, order, |key| ids.id(key));
                postings.extend(grams.iter().map(|&key| Posting { key, place, amount: 1 }));
            }
        }
        let references = references.len();
        Self { ids, counts: Postings::new(references, &postings), references, max_order }
    }

    /// Sets `matches` to a row for each order, which holds the clipped matches of a candidate of up
    /// to `u16::MAX` tokens with each reference.
    pub(crate) fn match_all(
        &self,
        candidate: &[u32],
        NgramBuffers { grams, copies }: &mut NgramBuffers,
        matches: &mut Vec<u16>,
    ) {
        let matches = refill(matches, self.max_order * self.references, 0);
        copies.resize(self.ids.keys().len().max(copies.len()), 0);
        let find = |key| self.ids.find_key(key).unwrap_or(UNKNOWN);
        let mut rows = Vec::with_capacity(candidate.len());
        for (order, matches) in (1..).zip(matches.chunks_mut(self.references)) {
            lengthen(grams, candidate, order, find);
            dispatch!(simd::level(), _ => self.add_rows(grams, copies, &mut rows, matches));
        }
    }

    /// Adds the row of each distinct n-gram. All the rows are found before any is read, so that
    /// their cache misses overlap.
    #[inline(always)]
    fn add_rows<'a>(
        &'a self,
        grams: &[u32],
        copies: &mut [u16],
        rows: &mut Vec<(u16, Row<'a>)>,
        matches: &mut [u16],
    ) {
        let known = grams.iter().filter(|&&gram| gram != UNKNOWN);
        known.clone().for_each(|&gram| copies[gram as usize] += 1);
        rows.clear();
        rows.extend(known.map(|&gram| (take(&mut copies[gram as usize]), self.counts.row(gram))));
        keep_if(rows, |(most, _)| most > 0);
        for &(most, Row { whole, listed }) in &*rows {
            matches.iter_mut().zip(whole).for_each(|(sum, &count)| *sum += count.min(most));
            listed.iter().for_each(|&(at, count)| matches[at as usize] += count.min(most));
        }
    }
}

/// The two largest counts of an n-gram in any text, and the first text that has the largest.
#[derive(Clone, Copy, Default)]
struct Leaders {
    first: u32,
    second: u32,
    text: usize,
}

/// For each text in turn, its clipped matches of each order when all the others are its references.
///
/// A text matches every copy of an n-gram unless it alone has the most of them, and then it matches
/// as many as the runner-up has. So no two texts are ever compared.
pub(crate) fn matches_with_others(texts: &[&[u32]], max_order: usize) -> Vec<u64> {
    let mut matches = vec![0; texts.len() * max_order];
    let (mut ids, mut copies, mut leaders) = (Interner::default(), Vec::new(), Vec::new());
    // The n-grams of every text in turn, as keys and then as ids.
    let tokens = texts.iter().map(|text| text.len()).sum();
    let (mut keys, mut all_grams) = (Vec::with_capacity(tokens), vec![NO_TOKENS; tokens]);
    for order in 1..=max_order {
        let mut heads = &all_grams[..];
        keys.clear();
        for text in texts {
            let last_tokens = text.get(order - 1..).unwrap_or_default();
            keys.extend(heads.iter().zip(last_tokens).map(|(&head, &last)| joined(head, last)));
            heads = &heads[text.len().saturating_sub(order.saturating_sub(2))..];
        }
        all_grams.truncate(keys.len());
        ids.number_all(keys.iter(), |&key, by| (key, by.hash_one(key)), u64::eq, &mut all_grams);

        let leaders = refill(&mut leaders, ids.keys().len(), Leaders::default());
        let (copies, mut rest) = (refill(&mut copies, leaders.len(), 0), &all_grams[..]);
        for (text, tokens) in texts.iter().enumerate() {
            let grams;
            (grams, rest) = rest.split_at(tokens.len().saturating_sub(order - 1));
            matches[text * max_order + order - 1] = grams.len() as u64;
            grams.iter().for_each(|&gram| copies[gram as usize] += 1);
            for &gram in grams {
                let count = take(&mut copies[gram as usize]);
                let held = &mut leaders[gram as usize];
                *held = match count > held.first {
                    true => Leaders { first: count, second: held.first, text },
                    false => Leaders { second: held.second.max(count), ..*held },
                };
            }
        }
        for Leaders { first, second, text } in &*leaders {
            matches[text * max_order + order - 1] -= u64::from(first - second);
        }
    }
    matches
}
