//! Gives equal words equal ids, with no `String` for any of them.
//!
//! Nearly every word fits in 15 bytes. Such a word is read from the text with one load and one mask,
//! and is then hashed and compared as two integers. Only a longer word is compared byte by byte,
//! where it lies in the text.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use foldhash::fast::RandomState;

use super::unicode::PADDING;
use crate::numeric::interner::Interner;

/// A word of up to this many bytes is compared and hashed as two integers.
const SHORT: usize = 15;
/// A byte that UTF-8 never uses.
const FILLER: u8 = 0xff;

/// A short word's bytes, followed by at least one [`FILLER`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ShortWord([u8; SHORT + 1]);

impl ShortWord {
    pub(crate) fn new(word: &str) -> Option<Self> {
        let mut bytes = [FILLER; SHORT + 1];
        bytes[..SHORT].get_mut(..word.len())?.copy_from_slice(word.as_bytes());
        Some(Self(bytes))
    }

    #[inline(always)]
    fn bits(self) -> u128 {
        u128::from_le_bytes(self.0)
    }
}

impl Hash for ShortWord {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bits().hash(hasher);
    }
}

/// A [`ShortWord`]'s bytes. A long word has instead its start and its end in the text, and then part
/// of its hash, which ends in a byte that is not [`FILLER`].
#[derive(Clone, Copy, Default)]
struct Word([[u8; 8]; 2]);

impl Word {
    /// The word at `start..end` of a text, and its hash. A short word must be followed by padding.
    #[inline(always)]
    fn hashed(text: &[u8], start: u32, end: u32, hasher: &RandomState) -> (Self, u64) {
        static FILLERS: [u128; SHORT + 1] = {
            let (mut fillers, mut len) = ([0; _], 0);
            while len <= SHORT {
                fillers[len] = u128::MAX << (8 * len);
                len += 1;
            }
            fillers
        };
        let Some(fillers) = FILLERS.get((end - start) as usize) else {
            return Self::long(text, start, end, hasher);
        };
        let halves = text[start as usize..start as usize + SHORT + 1].as_chunks().0;
        let bits = Self([halves[0], halves[1]]).bits() | fillers;
        (Self::of(bits), hasher.hash_one(bits))
    }

    #[cold]
    #[inline(always)]
    fn long(text: &[u8], start: u32, end: u32, hasher: &RandomState) -> (Self, u64) {
        let hash = hash_long(&text[start as usize..end as usize], hasher);
        let place = u64::from(start) | u64::from(end) << 32;
        (Self([place, hash >> 8].map(u64::to_le_bytes)), hash)
    }

    #[inline(always)]
    fn of(bits: u128) -> Self {
        Self([bits as u64, (bits >> 64) as u64].map(u64::to_le_bytes))
    }

    #[inline(always)]
    fn half(&self, index: usize) -> u64 {
        u64::from_le_bytes(self.0[index])
    }

    #[inline(always)]
    fn bits(&self) -> u128 {
        u128::from(self.half(0)) | u128::from(self.half(1)) << 64
    }

    #[inline(always)]
    fn is_short(&self) -> bool {
        self.half(1) >> 56 == u64::from(FILLER)
    }

    /// Where a long word is in the text.
    #[inline(always)]
    fn place(&self) -> Range<usize> {
        self.half(0) as u32 as usize..(self.half(0) >> 32) as usize
    }

    #[inline(always)]
    fn equals(&self, other: &Self, text: &[u8]) -> bool {
        self.half(1) == other.half(1)
            && (self.half(0) == other.half(0) || self.is_long_copy_of(other, text))
    }

    #[cold]
    fn is_long_copy_of(&self, other: &Self, text: &[u8]) -> bool {
        !self.is_short() && text[self.place()] == text[other.place()]
    }
}

/// Hashes a long word 16 bytes at a time. The hasher's own way with bytes is a call, which would
/// push the variables of the loop over words out of their registers.
#[inline(always)]
fn hash_long(word: &[u8], hasher: &RandomState) -> u64 {
    let absorb = |hash: u64, block: &[u8; 16]| {
        hasher.hash_one(u128::from_le_bytes(*block) ^ u128::from(hash))
    };
    let mut hash = word.len() as u64;
    for block in word.as_chunks().0 {
        hash = absorb(hash, block);
    }
    word.last_chunk().map_or(hash, |last| absorb(hash, last))
}

/// Words with their ids, and the text that they are cut from.
#[derive(Default)]
pub(crate) struct Vocabulary {
    pub(crate) text: String,
    words: Interner<Word>,
}

impl Vocabulary {
    /// Forgets the text and its words, and makes room to [`add`](Self::add) up to `capacity`.
    pub(crate) fn restart(&mut self, capacity: usize) {
        self.text.clear();
        self.words.restart(capacity);
    }

    /// Forgets the words, and sets `ids` to those of the text's `starts[i]..ends[i]`. The ids may leave
    /// gaps.
    pub(crate) fn number(&mut self, starts: &[u32], ends: &[u32], ids: &mut Vec<u32>) {
        self.text.push_str(PADDING);
        ids.resize(starts.len(), 0);
        number(&mut self.words, self.text.as_bytes(), starts, ends, ids);
    }

    /// The id of a word from elsewhere.
    pub(crate) fn add(&mut self, word: &str) -> u32 {
        if let Some(short) = ShortWord::new(word) {
            return self.add_short(short);
        }
        let start = self.text.len() as u32;
        self.text.push_str(word);
        let text = self.text.as_bytes();
        let (key, hash) = Word::long(text, start, text.len() as u32, self.words.hasher());
        self.words.id_by(hash, key, |held| key.equals(held, text))
    }

    /// [`add`](Self::add), with nothing to copy.
    #[inline(always)]
    pub(crate) fn add_short(&mut self, word: ShortWord) -> u32 {
        let bits = word.bits();
        self.words.id_by(self.words.hash(bits), Word::of(bits), |held| held.bits() == bits)
    }

    /// The id of `word`, if it has one.
    pub(crate) fn find(&self, word: &str) -> Option<u32> {
        if let Some(short) = ShortWord::new(word) {
            return self.find_short(short);
        }
        let is_same = |held: &Word| !held.is_short() && self.text[held.place()] == *word;
        self.words.find(hash_long(word.as_bytes(), self.words.hasher()), is_same)
    }

    #[inline]
    fn find_short(&self, word: ShortWord) -> Option<u32> {
        self.words.find(self.words.hash(word), |held| held.bits() == word.bits())
    }

    /// [`add`](Self::add) for the word that has `id` in `other`.
    #[inline]
    pub(crate) fn add_from(&mut self, other: &Self, id: u32) -> u32 {
        match other.short_word(id) {
            Some(short) => self.add_short(short),
            None => self.add(other.word(id)),
        }
    }

    /// [`find`](Self::find) for the word that has `id` in `other`.
    #[inline]
    pub(crate) fn find_from(&self, other: &Self, id: u32) -> Option<u32> {
        match other.short_word(id) {
            Some(short) => self.find_short(short),
            None => self.find(other.word(id)),
        }
    }

    /// Every id is below this.
    #[inline]
    pub(crate) fn id_count(&self) -> usize {
        self.words.keys().len()
    }

    #[inline]
    pub(crate) fn word(&self, id: u32) -> &str {
        let word = &self.words.keys()[id as usize];
        if !word.is_short() {
            return &self.text[word.place()];
        }
        let len = SHORT + 1 - word.bits().leading_ones() as usize / 8;
        str::from_utf8(&word.0.as_flattened()[..len]).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn short_word(&self, id: u32) -> Option<ShortWord> {
        let word = self.words.keys()[id as usize];
        word.is_short().then(|| ShortWord(word.bits().to_le_bytes()))
    }
}

/// A function of its own, so that the compiler knows that its arguments do not overlap.
#[inline(never)]
fn number(words: &mut Interner<Word>, text: &[u8], starts: &[u32], ends: &[u32], ids: &mut [u32]) {
    words.number_all(
        starts.iter().zip(ends),
        #[inline(always)]
        |(&start, &end), hasher| Word::hashed(text, start, end, hasher),
        |one, other| one.equals(other, text),
        ids,
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_differ_only_at_the_end_or_in_length_stay_apart() {
        let words: Vec<String> = (0..40)
            .flat_map(|len| ["\0", " ", "a"].map(|last| "\0".repeat(len) + last))
            .chain([String::new()])
            .collect();
        let mut vocabulary = Vocabulary::default();
        vocabulary.restart(2 * words.len());
        for _ in 0..2 {
            for (id, word) in (0..).zip(&words) {
                assert_eq!(vocabulary.add(word), id);
                assert_eq!(vocabulary.find(word), Some(id));
                assert_eq!(vocabulary.word(id), word);
            }
        }
        assert_eq!(vocabulary.find("b"), None);

        let (mut starts, mut ends, mut ids) = (Vec::new(), Vec::new(), Vec::new());
        for word in words.iter().chain(&words) {
            starts.push(vocabulary.text.len() as u32);
            vocabulary.text.push_str(word);
            ends.push(vocabulary.text.len() as u32);
        }
        vocabulary.number(&starts, &ends, &mut ids);
        assert_eq!(ids, Vec::from_iter(0..words.len() as u32).repeat(2));
    }
}
