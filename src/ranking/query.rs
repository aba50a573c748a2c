//! The one pass over a query's ranking, and the memory that it reuses.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;

use super::formulas::{Found, Outcome};
use super::order::Order;
use super::{Judgments, Measure, QueryScores};
use crate::{Error, Float, Result, check};

/// Each thread's working memory. It is kept apart from the accumulators so that they stay small.
#[derive(Default)]
pub(super) struct Scratch {
    pub(super) order: Order,
    pub(super) pass: Pass,
    pub(super) scores: Option<QueryScores>,
    pub(super) gains: Vec<f64>,
}

impl Scratch {
    /// Memory that grew past this many items for one huge query is given back.
    const KEPT_ITEMS: usize = 1 << 20;

    pub(super) fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
        let mut scratch = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
        let result = work(&mut scratch);
        if scratch.order.capacity().max(scratch.pass.seen.slots.capacity()) <= Self::KEPT_ITEMS {
            // This fails only while the thread exits.
            let _ = SPARE.try_with(|spare| spare.set(Some(scratch)));
        }
        result
    }
}

/// Finds the judged items in a ranking.
#[derive(Default)]
pub(super) struct Pass {
    seen: Seen,
    found: Vec<Found>,
}

/// A query's judgments, and how they are to be read.
pub(super) struct Query<'a, Id> {
    judged: &'a Judgments<Id>,
    threshold: i32,
    relevant: usize,
    /// The deepest cut-off.
    depth: usize,
}

impl<'a, Id: Eq + Hash> Query<'a, Id> {
    pub(super) fn new(judged: &'a Judgments<Id>, measures: &[Measure], threshold: i32) -> Self {
        let relevant = judged.ideal().partition_point(|&grade| grade >= threshold);
        let depth = measures.iter().map(|measure| measure.depth(relevant)).max().unwrap_or(0);
        Self { judged, threshold, relevant, depth }
    }

    pub(super) fn ranked(self, ranked: &[Id], pass: &'a mut Pass) -> Result<Outcome<'a>> {
        let top = 0..self.depth.min(ranked.len());
        self.walk(("ranked", ranked), top, pass)
    }

    pub(super) fn scored<S: Float>(
        self,
        ids: &[Id],
        scores: &[S],
        order: &mut Order,
        pass: &'a mut Pass,
    ) -> Result<Outcome<'a>>
    where
        Id: Ord,
    {
        let top = order.top_by_score_then_id(ids, scores, self.depth)?;
        self.walk(("ids", ids), top, pass)
    }

    /// Reads `ids` at the indices in `top`, which are best first.
    fn walk(
        self,
        (input, ids): (&'static str, &[Id]),
        top: impl ExactSizeIterator<Item = usize> + Clone,
        Pass { seen, found }: &'a mut Pass,
    ) -> Result<Outcome<'a>> {
        seen.check_distinct(input, ids, top.clone())?;
        found.clear();
        for (above, index) in top.enumerate() {
            if let Some(grade @ 0..) = self.judged.grade(&ids[index]) {
                found.push(Found { above, grade });
            }
        }
        let Self { judged, threshold, relevant, .. } = self;
        Ok(Outcome { found, ideal: judged.ideal(), threshold, relevant, retrieved: ids.len() })
    }
}

/// A hash set of indices into a slice of ids, which can be reused whatever their type.
#[derive(Default)]
pub(super) struct Seen {
    slots: Vec<u32>,
    hasher: RandomState,
}

impl Seen {
    const FREE: u32 = u32::MAX;

    /// Checks that no two of the `ids` at `indices` are equal.
    pub(super) fn check_distinct<Id: Eq + Hash>(
        &mut self,
        input: &'static str,
        ids: &[Id],
        indices: impl ExactSizeIterator<Item = usize>,
    ) -> Result<()> {
        check_length(ids.len())?;
        // A taken slot is a mispredicted branch, so the table is very sparse while it is small.
        let roomy = (indices.len().min(256) * 16).max(indices.len().saturating_mul(4));
        self.slots.clear();
        self.slots.resize(roomy.next_power_of_two(), Self::FREE);
        let (slots, hasher) = (&mut self.slots[..], self.hasher.clone());
        let mask = slots.len() - 1;
        for index in indices {
            let mut slot = hasher.hash_one(&ids[index]) as usize & mask;
            while slots[slot] != Self::FREE {
                let earlier = slots[slot] as usize;
                if ids[earlier] == ids[index] {
                    return Err(Error::Duplicate { input, index: index.max(earlier) });
                }
                slot = (slot + 1) & mask;
            }
            slots[slot] = index as u32;
        }
        Ok(())
    }
}

/// Checks that a query's items can be numbered in 32 bits, with room to spare for a hash table.
pub(super) fn check_length(items: usize) -> Result<()> {
    check::limit("the number of items for one query", items as u64, 1 << 29)
}
