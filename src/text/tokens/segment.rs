//! Turns a candidate and its references into small integer ids, on which all metrics work.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use foldhash::fast::RandomState;
use smallvec::SmallVec;

use super::references::{TokenReferences, check_rereading, usable};
use super::tokenize::{Spans, Splitter, check_segment_size};
use super::unicode::{is_space, push_lowercase};
use super::vocabulary::Vocabulary;
use crate::Result;
use crate::numeric::interner::Interner;
use crate::numeric::scratch::{LARGEST_KEPT, scratch};

/// ASCII characters are their own ids.
pub(crate) const ASCII: u32 = 128;

/// A candidate and then its references.
pub(crate) type Texts<'a, Text> = SmallVec<[&'a Text; 16]>;

/// The token ids of a candidate and then of its references. Equal tokens have equal ids.
#[derive(Clone, Default)]
pub(crate) struct Segment {
    pub(crate) ids: Vec<u32>,
    /// Where each text starts in `ids`, and where the last one ends.
    bounds: Vec<usize>,
    /// Every id is below this.
    pub(crate) id_count: usize,
}

impl Segment {
    #[inline]
    pub(crate) fn text(&self, index: usize) -> &[u32] {
        self.joined(index..index + 1)
    }

    /// How many texts there are.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// A run of texts as one.
    #[inline]
    pub(crate) fn joined(&self, texts: Range<usize>) -> &[u32] {
        &self.ids[self.bounds[texts.start]..self.bounds[texts.end]]
    }

    #[inline]
    pub(crate) fn candidate(&self) -> &[u32] {
        self.text(0)
    }

    #[inline]
    pub(crate) fn references(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        self.bounds[1..].windows(2).map(|bounds| &self.ids[bounds[0]..bounds[1]])
    }

    /// The candidate with each reference in turn.
    #[inline]
    pub(crate) fn pairs(&self) -> impl ExactSizeIterator<Item = Pair<'_>> + Clone {
        let (candidate, id_count) = (self.candidate(), self.id_count);
        self.references().map(move |reference| Pair { reference, candidate, id_count })
    }

    /// The candidate with the reference at `index`.
    #[inline]
    pub(crate) fn pair(&self, index: usize) -> Pair<'_> {
        Pair {
            reference: self.text(1 + index),
            candidate: self.candidate(),
            id_count: self.id_count,
        }
    }

    /// Starts again with a candidate, whose ids `append` appends, among so many in all.
    pub(crate) fn refill(&mut self, id_count: usize, append: impl FnOnce(&mut Vec<u32>)) {
        self.restart();
        self.ids.clear();
        append(&mut self.ids);
        self.bounds.push(self.ids.len());
        self.id_count = id_count;
    }

    /// Adds a reference.
    pub(crate) fn push(&mut self, ids: &[u32]) {
        self.ids.extend_from_slice(ids);
        self.bounds.push(self.ids.len());
    }

    fn restart(&mut self) {
        self.bounds.clear();
        self.bounds.push(0);
    }
}

/// Two sequences of ids below `id_count`.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub(crate) reference: &'a [u32],
    pub(crate) candidate: &'a [u32],
    pub(crate) id_count: usize,
}

impl<'a> Pair<'a> {
    #[inline]
    pub(crate) fn ids(self) -> impl Iterator<Item = &'a u32> {
        self.reference.iter().chain(self.candidate)
    }
}

/// Reads one [`Segment`] after another into the same memory.
#[derive(Default)]
pub(crate) struct Reader {
    pub(crate) segment: Segment,
    /// The words behind the ids, after [`read_words`](Self::read_words).
    pub(crate) vocabulary: Vocabulary,
    spans: Spans,
    spare: String,
    characters: Interner<char>,
    /// Each token's text and position.
    tokens: Interner<(u32, u32)>,
}
scratch!(Reader);

impl Reader {
    /// Reads texts as the tokens that `splitter` finds.
    pub(crate) fn read_words<'a>(
        &mut self,
        splitter: &Splitter<'_>,
        texts: impl IntoIterator<Item = &'a str>,
    ) -> Result<()> {
        self.split_words(splitter, texts)?;
        self.number_words()
    }

    /// The first half of [`read_words`](Self::read_words), which finds the tokens. It says whether the
    /// texts may hold a script without spaces.
    pub(super) fn split_words<'a>(
        &mut self,
        splitter: &Splitter<'_>,
        texts: impl IntoIterator<Item = &'a str>,
    ) -> Result<bool> {
        let Self { segment, vocabulary, spans, spare, .. } = self;
        segment.restart();
        spans.truncate(0);
        vocabulary.text.clear();
        let mut may_be_unspaced = false;
        for text in texts {
            may_be_unspaced |= splitter.split(text, &mut vocabulary.text, spans, spare)?;
            segment.bounds.push(spans.len());
        }
        Ok(may_be_unspaced)
    }

    /// Lower-cases the words that were just read, and says whether it could. If it could not, the
    /// texts must be read again.
    pub(crate) fn lowercase_words(&mut self) -> Result<bool> {
        std::mem::swap(&mut self.vocabulary.text, &mut self.spare);
        self.vocabulary.text.clear();
        let spans_hold = self.spans.len() == self.segment.ids.len()
            && push_lowercase(&self.spare, &mut self.vocabulary.text);
        if spans_hold { self.number_words().map(|()| true) } else { Ok(false) }
    }

    /// The second half, which gives the tokens their ids.
    #[inline]
    pub(super) fn number_words(&mut self) -> Result<()> {
        let Self { segment, vocabulary, spans, spare, .. } = self;
        // Lower-casing lengthens a text by half at most, but a user's tokenizer may do anything.
        check_segment_size(spans.len().max(vocabulary.text.len() / 2))?;
        vocabulary.number(spans.starts(), spans.ends(), &mut segment.ids);
        segment.id_count = vocabulary.id_count();
        if spans.len() > LARGEST_KEPT {
            // A huge text's spans take more memory than its ids, and the metric is yet to run.
            (*spans, *spare) = Default::default();
        }
        Ok(())
    }

    /// Reads texts as their characters.
    pub(crate) fn read_characters<'a>(
        &mut self,
        texts: impl Iterator<Item = &'a str> + Clone,
        lowercase: bool,
        keep_whitespace: bool,
    ) {
        const IS_SPACE: [bool; ASCII as usize] = {
            let (mut table, mut byte) = ([false; _], 0u8);
            while byte.is_ascii() {
                table[byte as usize] = is_space(byte as char);
                byte += 1;
            }
            table
        };

        let Self { segment, spare, characters, .. } = self;
        segment.restart();
        segment.ids.clear();
        characters.restart(texts.clone().map(str::len).sum::<usize>().min(char::MAX as usize));
        for mut text in texts {
            if lowercase {
                spare.clear();
                push_lowercase(text, spare);
                text = spare;
            }
            let mut len = segment.ids.len();
            segment.ids.resize(len + text.len(), 0);
            let ids = &mut segment.ids[..];
            for character in text.chars() {
                // Every id is written, and then kept or not, which spares a branch at each space.
                let (id, is_space) = match IS_SPACE.get(character as usize) {
                    Some(&is_space) => (character as u32, is_space),
                    None => (ASCII + characters.id(character), is_space(character)),
                };
                ids[len] = id;
                len += usize::from(keep_whitespace | !is_space);
            }
            segment.ids.truncate(len);
            segment.bounds.push(len);
        }
        segment.id_count = ASCII as usize + characters.keys().len();
    }

    /// The character behind an id, after [`read_characters`](Self::read_characters).
    pub(crate) fn character(&self, id: u32) -> char {
        id.checked_sub(ASCII).map_or(char::from(id as u8), |id| self.characters.keys()[id as usize])
    }

    /// Reads ready tokens, as the segment at `index` of its batch.
    pub(crate) fn read_tokens<T: Eq + Hash>(
        &mut self,
        references: &impl TokenReferences<T>,
        candidate: &[T],
        index: usize,
    ) -> Result<()> {
        let references = (0..references.count()).map(|reference| references.tokens(reference));
        let mut texts = Texts::from_elem(candidate, 1);
        texts.extend(usable(references, index, <[T]>::is_empty)?);
        check_rereading(texts.len() - 1, candidate.len())?;
        self.read_sequences(&texts)
    }

    /// Reads a candidate and then its references, whether or not they are empty.
    pub(crate) fn read_sequences<T: Eq + Hash>(&mut self, texts: &[&[T]]) -> Result<()> {
        let len = texts.iter().fold(0usize, |len, text| len.saturating_add(text.len()));
        check_segment_size(len)?;
        let Self { segment, tokens, .. } = self;
        segment.restart();
        let mut end = 0;
        segment.bounds.extend(texts.iter().map(|text| {
            end += text.len();
            end
        }));
        segment.ids.resize(len, 0);
        let places = (0..)
            .zip(texts)
            .flat_map(|(text, all)| (0..all.len() as u32).map(move |at| (text, at)));
        let token = |&(text, at): &(u32, u32)| &texts[text as usize][at as usize];
        let is_same = |one: &_, other: &_| token(one) == token(other);
        let hashed = |place, hasher: &RandomState| (place, hasher.hash_one(token(&place)));
        tokens.number_all(places, hashed, is_same, &mut segment.ids);
        segment.id_count = tokens.keys().len();
        Ok(())
    }
}
