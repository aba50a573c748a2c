//! METEOR's alignment, as NLTK makes it.
//!
//! Each stage walks the candidate from its end and gives a word the last free reference word that
//! fits. It does not try to minimize the number of chunks.

use super::synonyms::{Lookup, Synonyms, Thesaurus};
use crate::Result;
use crate::numeric::ahead::read_ahead;
use crate::numeric::check;
use crate::numeric::retain::keep_if;
use crate::numeric::scratch::{lengthen, refill};
use crate::text::overlap::occurrences::{NOWHERE, Occurrences};
use crate::text::tokens::segment::{Pair, Segment};
use crate::text::tokens::vocabulary::Vocabulary;

/// Refuses a segment whose candidate would take too long to align again for each reference.
#[inline]
pub(super) fn check_size(segment: &Segment) -> Result<()> {
    let words = segment.candidate().len() as u64 * (segment.references().len() as u64 - 1);
    check::limit("a candidate's tokens times its further references for METEOR", words, 10_000_000)
}

/// A word that no stage has matched yet.
#[derive(Clone, Copy)]
struct Free {
    position: u32,
    word: u32,
    /// The id of its stem once the stem stage has begun, and until then that of the word.
    stem: u32,
}

#[derive(Default)]
pub(super) struct Alignment {
    /// For each candidate word, the position of its reference word, or `NOWHERE`.
    partners: Vec<u32>,
    reference_len: usize,
    /// The free words of the reference and of the candidate, in order.
    free: [Vec<Free>; 2],
    /// For each id, the free reference words that have it, with the last on top.
    occurrences: Occurrences,
    /// The same as bits, which are all zeros between uses.
    places: Vec<u64>,
    thesaurus: Thesaurus,
    /// The ids of the synonyms found so far, and for each word's id the round in which it was
    /// looked up, and where its own start and end.
    synonyms: Vec<u32>,
    looked_up: Vec<(u64, u32, u32)>,
    /// Counts the pairs, so that what was looked up for earlier ones needs no clearing.
    round: u64,
}

impl Alignment {
    /// Starts on a pair with the exact stage.
    pub(super) fn start(&mut self, pair: Pair<'_>) {
        refill(&mut self.partners, pair.candidate.len(), NOWHERE);
        self.reference_len = pair.reference.len();
        for (free, ids) in self.free.iter_mut().zip([pair.reference, pair.candidate]) {
            free.clear();
            free.extend(ids.iter().enumerate().map(|(at, &id)| Free {
                position: at as u32,
                word: id,
                stem: id,
            }));
        }
        self.match_equal(pair.id_count);
    }

    /// Whether both sides still have a free word.
    pub(super) fn is_open(&self) -> bool {
        self.free.iter().all(|free| !free.is_empty())
    }

    /// Gives each free word the id of its stem.
    #[inline]
    pub(super) fn find_stems(&mut self, mut stem: impl FnMut(u32) -> Result<u32>) -> Result<()> {
        for free in self.free.iter_mut().flatten() {
            free.stem = stem(free.word)?;
        }
        Ok(())
    }

    /// Matches free words with equal stems, whose ids are below `id_count`.
    pub(super) fn match_equal(&mut self, id_count: usize) {
        if self.reference_len <= 64 {
            self.match_by_bits(id_count)
        } else {
            self.match_by_stacks(id_count)
        }
        let partners = &self.partners;
        keep_if(&mut self.free[1], |free| partners[free.position as usize] == NOWHERE);
    }

    /// For a short reference, the last free word that fits is the highest of a few bits.
    fn match_by_bits(&mut self, id_count: usize) {
        let Self { partners, free: [reference, candidate], places, .. } = self;
        lengthen(places, id_count);
        let (places, mut unused) = (&mut places[..], 0);
        read_ahead::<4, _, _>(
            reference,
            |free| (free.stem as usize, 1 << free.position),
            |(stem, bit)| {
                (places[stem], unused) = (places[stem] | bit, unused | bit);
            },
        );
        for free in candidate.iter().rev() {
            let fitting = places[free.stem as usize] & unused;
            // With no bit set, this wraps around to `NOWHERE`.
            let last = 63u32.wrapping_sub(fitting.leading_zeros());
            partners[free.position as usize] = last;
            unused ^= fitting & 1u64.wrapping_shl(last);
        }
        reference.iter().for_each(|free| places[free.stem as usize] = 0);
        keep_if(reference, |free| unused >> free.position & 1 == 1);
    }

    /// For a reference of any length, it is the top of a stack.
    fn match_by_stacks(&mut self, id_count: usize) {
        let Self { partners, free: [reference, candidate], occurrences, .. } = self;
        occurrences.restart(id_count, self.reference_len);
        reference.iter().for_each(|free| occurrences.push(free.stem, free.position));
        for free in candidate.iter().rev() {
            partners[free.position as usize] = occurrences.pop(free.stem);
        }
        // The words that were taken are those above their stack's top.
        keep_if(reference, |free| free.position < occurrences.top(free.stem).wrapping_add(1));
    }

    /// Matches free words with their synonyms. `words` holds the forms that `lookup` asks for.
    pub(super) fn match_synonyms(
        &mut self,
        source: &Synonyms,
        lookup: Lookup,
        words: &Vocabulary,
    ) -> Result<()> {
        let Self {
            partners, free: [reference, candidate], occurrences, thesaurus, synonyms, ..
        } = self;
        let id = |free: &Free| if lookup == Lookup::Stems { free.stem } else { free.word };
        thesaurus.want(source, lookup, words, reference.iter().map(id));
        self.round += 1;
        lengthen(&mut self.looked_up, words.id_count());
        synonyms.clear();
        let mut is_stacked = false;
        for free in candidate.iter().rev() {
            let (known, start) = (&mut self.looked_up[id(free) as usize], synonyms.len() as u32);
            if known.0 != self.round {
                thesaurus.visit(source, words, id(free), |synonym| synonyms.push(synonym))?;
                *known = (self.round, start, synonyms.len() as u32);
            }
            let found = &synonyms[known.1 as usize..known.2 as usize];
            if found.is_empty() {
                continue;
            }
            // Most pairs have no synonyms, and are spared this.
            if !std::mem::replace(&mut is_stacked, true) {
                occurrences.restart(words.id_count(), self.reference_len);
                reference.iter().for_each(|free| occurrences.push(id(free), free.position));
            }
            let unused =
                found.iter().copied().filter(|&synonym| occurrences.top(synonym) != NOWHERE);
            if let Some(last) = unused.max_by_key(|&synonym| occurrences.top(synonym)) {
                partners[free.position as usize] = occurrences.pop(last);
            }
        }
        Ok(())
    }

    /// The position in the reference and in the candidate of each match.
    pub(super) fn matches(&self) -> impl Iterator<Item = (usize, usize)> {
        let matched = self.partners.iter().zip(0..).filter(|&(&partner, _)| partner != NOWHERE);
        matched.map(|(&partner, position)| (partner as usize, position))
    }

    /// The matched words, and the runs of them that are adjacent on both sides.
    pub(super) fn matches_and_chunks(&self) -> (u32, u32) {
        let (mut matches, mut chunks, mut continuing) = (0, 0, NOWHERE);
        for &partner in &self.partners {
            matches += u32::from(partner != NOWHERE);
            chunks += u32::from((partner != NOWHERE) & (partner != continuing));
            continuing = partner.saturating_add(1);
        }
        (matches, chunks)
    }
}
