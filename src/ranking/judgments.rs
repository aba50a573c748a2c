//! What is relevant to one query.

use std::hash::Hash;

use foldhash::{HashMap, HashMapExt};

use crate::{Error, Result};

/// The grade of each judged item for one query: trec_eval's *qrels* for one topic.
///
/// An item is relevant if its grade reaches the relevance threshold, which is 1 unless an
/// [`Evaluator`](super::Evaluator) sets another. Items that are not listed are not relevant. A
/// negative grade counts as no judgment, as in trec_eval.
#[derive(Debug, Clone)]
pub struct Judgments<Id> {
    by_id: HashMap<Id, i32>,
    /// The grades that are not negative, highest first.
    ideal: Box<[i32]>,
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
        Self { by_id, ideal }
    }

    pub(super) fn ideal(&self) -> &[i32] {
        &self.ideal
    }
}

impl<Id: Eq + Hash> PartialEq for Judgments<Id> {
    fn eq(&self, other: &Self) -> bool {
        self.by_id == other.by_id
    }
}
