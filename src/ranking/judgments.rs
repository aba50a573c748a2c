//! What is relevant to one query.

use std::fmt;
use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashMapExt};

use crate::{Error, Result};

/// The grade of each judged item for one query: trec_eval's *qrels* for one topic.
///
/// An item is relevant if its grade reaches the relevance threshold, which is 1 unless an
/// [`Evaluator`](super::Evaluator) sets another. Items that are not listed are not relevant. A
/// negative grade counts as no judgment, as in trec_eval.
#[derive(Clone)]
pub struct Judgments<Id> {
    by_id: HashMap<Id, i32>,
    /// The grades that are not negative, highest first.
    ideal: Box<[i32]>,
    filter: Filter,
}

impl<Id: Eq + Hash> Judgments<Id> {
    /// Gives each of `ids` the grade 1. An id that is listed twice counts once.
    pub fn relevant(ids: impl IntoIterator<Item = Id>) -> Self {
        Self::new(ids.into_iter().map(|id| (id, 1)).collect())
    }

    /// Takes each item's id and grade.
    ///
    /// # Errors
    ///
    /// [`Duplicate`](Error::Duplicate) if an id is graded twice.
    pub fn graded(judgments: impl IntoIterator<Item = (Id, i32)>) -> Result<Self> {
        let judgments = judgments.into_iter();
        let mut by_id = HashMap::with_capacity(judgments.size_hint().0.min(1 << 16));
        for (index, (id, grade)) in judgments.enumerate() {
            if by_id.insert(id, grade).is_some() {
                return Err(Error::Duplicate { input: "judgments", index });
            }
        }
        Ok(Self::new(by_id))
    }

    /// The grade of `id`, if it was given one.
    #[inline]
    pub fn grade(&self, id: &Id) -> Option<i32> {
        self.by_id.get(id).copied()
    }

    fn new(by_id: HashMap<Id, i32>) -> Self {
        let mut ideal: Box<[i32]> = by_id.values().copied().filter(|&grade| grade >= 0).collect();
        ideal.sort_unstable_by(|a, b| b.cmp(a));
        let filter = Filter::new(by_id.keys().map(|id| by_id.hasher().hash_one(id)));
        Self { by_id, ideal, filter }
    }

    pub(super) fn ideal(&self) -> &[i32] {
        &self.ideal
    }

    /// Makes the hashes that the [`filter`](Self::filter) takes.
    pub(super) fn hasher(&self) -> &RandomState {
        self.by_id.hasher()
    }

    pub(super) fn filter(&self) -> &Filter {
        &self.filter
    }
}

impl<Id: Eq + Hash> PartialEq for Judgments<Id> {
    fn eq(&self, other: &Self) -> bool {
        self.by_id == other.by_id
    }
}

impl<Id: fmt::Debug> fmt::Debug for Judgments<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Judgments").field(&self.by_id).finish()
    }
}

/// A Bloom filter of the judged ids. Most ranked ids are not judged, and it rules out nearly all of
/// those with the hash that the search for repeats has already made.
#[derive(Clone)]
pub(super) struct Filter {
    words: Box<[u64]>,
}

impl Filter {
    const IDS_PER_WORD: usize = 4;

    fn new(hashes: impl ExactSizeIterator<Item = u64>) -> Self {
        let words = hashes.len().div_ceil(Self::IDS_PER_WORD).next_power_of_two();
        let mut filter = Self { words: vec![0; words].into() };
        for hash in hashes {
            let (word, bits) = filter.place(hash);
            filter.words[word] |= bits;
        }
        filter
    }

    #[inline]
    pub(super) fn may_hold(&self, hash: u64) -> bool {
        let (word, bits) = self.place(hash);
        self.words[word] & bits == bits
    }

    #[inline]
    fn place(&self, hash: u64) -> (usize, u64) {
        ((hash >> 32) as usize & (self.words.len() - 1), 1 << (hash & 63) | 1 << (hash >> 6 & 63))
    }
}
