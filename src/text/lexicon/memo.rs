//! Remembers something about recently seen words, in fixed memory.

use foldhash::HashMap;

use crate::text::tokens::vocabulary::ShortWord;

/// Enough for the words that make up nearly all of a text. A table of 2¹⁴ slots holds this many.
pub(super) const MOST_WORDS: usize = 14_336;

/// A map that forgets everything once it is full.
pub(crate) struct Memo<Value>(HashMap<ShortWord, Value>);

impl<Value> Default for Memo<Value> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<Value: Copy> Memo<Value> {
    #[inline(always)]
    pub(crate) fn get(&self, word: ShortWord) -> Option<&Value> {
        self.0.get(&word)
    }

    pub(crate) fn insert(&mut self, word: ShortWord, value: Value) {
        if matches!(self.0.len(), 0 | MOST_WORDS) {
            self.clear();
            self.0.reserve(MOST_WORDS);
        }
        self.0.insert(word, value);
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}
