//! Gives equal words equal ids, with no `String` for any of them.

use std::ops::Range;

use super::interner::Interner;

/// A word of up to this many bytes is compared and hashed as one integer.
const PACKED_BYTES: usize = 15;
/// Lets a load of `PACKED_BYTES + 1` bytes start at the last word.
const PADDING: &str = "                ";

#[derive(Clone, Copy, Default)]
struct Word {
    /// The first bytes, under a top byte that holds the length, or 16 if there are more.
    packed: [u64; 2],
    start: u32,
    end: u32,
}

impl Word {
    #[inline(always)]
    fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The distinct words of one segment, and the text that they are cut from.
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

    /// Forgets the words, and sets `ids` to those of the text's `starts[i]..ends[i]`.
    pub(crate) fn number(&mut self, starts: &[u32], ends: &[u32], ids: &mut Vec<u32>) {
        self.text.push_str(PADDING);
        self.words.restart(starts.len());
        ids.resize(starts.len(), 0);
        for ((id, &start), &end) in ids.iter_mut().zip(starts).zip(ends) {
            *id = self.id(start, end);
        }
    }

    /// The id of a word from elsewhere.
    #[inline]
    pub(crate) fn add(&mut self, word: &str) -> u32 {
        let (start, end) = (self.text.len(), self.text.len() + word.len());
        self.text.push_str(word);
        self.text.push_str(PADDING);
        let id = self.id(start as u32, end as u32);
        self.text.truncate(end);
        id
    }

    /// The id of `word`, if it has one.
    pub(crate) fn find(&self, word: &str) -> Option<u32> {
        let mut head = [0; PACKED_BYTES + 1];
        head.iter_mut().zip(word.bytes()).for_each(|(to, from)| *to = from);
        let hash = self.hash(pack(&head, word.len()), || word.as_bytes());
        self.words.find(hash, |held| self.text[held.bytes()] == *word)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.words.keys().len()
    }

    #[inline]
    pub(crate) fn word(&self, id: u32) -> &str {
        &self.text[self.words.keys()[id as usize].bytes()]
    }

    #[inline(always)]
    fn id(&mut self, start: u32, end: u32) -> u32 {
        let (text, len) = (self.text.as_bytes(), (end - start) as usize);
        let word = Word { packed: pack(&text[start as usize..], len), start, end };
        let hash = self.hash(word.packed, || &text[word.bytes()]);
        self.words.id_by(hash, word, |held| {
            (held.packed[0] ^ word.packed[0]) | (held.packed[1] ^ word.packed[1]) == 0
                && (len <= PACKED_BYTES || text[held.bytes()] == text[word.bytes()])
        })
    }

    #[inline(always)]
    fn hash<'a>(&self, [low, high]: [u64; 2], bytes: impl FnOnce() -> &'a [u8]) -> u64 {
        if (high >> 56) as usize <= PACKED_BYTES {
            self.words.hash((low, high))
        } else {
            self.words.hash(bytes())
        }
    }
}

#[inline(always)]
fn pack(padded: &[u8], len: usize) -> [u64; 2] {
    const KEPT_BITS: [u128; PACKED_BYTES + 2] = {
        let mut masks = [u128::MAX >> 8; PACKED_BYTES + 2];
        let mut len = 0;
        while len < PACKED_BYTES {
            masks[len] = (1 << (8 * len)) - 1;
            len += 1;
        }
        masks
    };
    let len = len.min(PACKED_BYTES + 1);
    let mut head = [0; PACKED_BYTES + 1];
    head.copy_from_slice(&padded[..PACKED_BYTES + 1]);
    let packed = u128::from_le_bytes(head) & KEPT_BITS[len] | (len as u128) << 120;
    [packed as u64, (packed >> 64) as u64]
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
    }
}
