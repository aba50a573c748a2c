//! The one pass over a query's ranking, and the memory that it reuses.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;

use super::order::{Order, check_length};
use super::outcome::{Found, Outcome};
use super::{Judgments, Measure, QueryScores};
use crate::numeric::interner::Interner;
use crate::numeric::retain::keep_if;
use crate::numeric::scratch::scratch;
use crate::{Error, Float, Result};

/// Each thread's working memory. It is kept apart from the accumulators so that they stay small.
#[derive(Default)]
pub(super) struct Buffers {
    pub(super) order: Order,
    pub(super) pass: Pass,
    pub(super) scores: Option<QueryScores>,
    pub(super) gains: Vec<f64>,
}
scratch!(Buffers);

/// What is known of a query before its ranking is read.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    ideal: &'a [f64],
    threshold: f64,
    relevant: usize,
    /// The deepest cut-off.
    pub(super) depth: usize,
}

impl<'a> Query<'a> {
    /// From the grades that are not negative, highest first.
    #[inline]
    pub(super) fn new(ideal: &'a [f64], measures: &[Measure], threshold: i32) -> Self {
        let threshold = f64::from(threshold);
        let relevant = ideal.partition_point(|&grade| grade >= threshold);
        let depth = measures.iter().map(|measure| measure.depth(relevant)).max().unwrap_or(0);
        Self { ideal, threshold, relevant, depth }
    }

    #[inline]
    pub(super) fn outcome(self, found: &'a [Found], retrieved: usize) -> Outcome<'a> {
        let Self { ideal, threshold, relevant, .. } = self;
        Outcome { found, ideal, threshold, relevant, retrieved }
    }

    pub(super) fn ranked<Id: Eq + Hash>(
        self,
        judged: &Judgments<Id>,
        ranked: &[Id],
        pass: &'a mut Pass,
    ) -> Result<Outcome<'a>> {
        self.walk(judged, ("ranked", ranked), pass, |depth| Ok(0..depth.min(ranked.len())))
    }

    pub(super) fn scored<Id: Ord + Hash, S: Float>(
        self,
        judged: &Judgments<Id>,
        (ids, scores): (&[Id], &[S]),
        order: &mut Order,
        pass: &'a mut Pass,
    ) -> Result<Outcome<'a>> {
        self.walk(judged, ("ids", ids), pass, |depth| {
            order.top_by_score_then_id(ids, scores, depth)
        })
    }

    /// Finds the judged items, where `top` gives the indices of a number of the best `ids`, in order.
    ///
    /// Hashing, filtering and looking up are three loops and not one. Each is then short and has
    /// few branches, so the processor can wait for several ids to come from memory at once.
    fn walk<Id: Eq + Hash, Top: Iterator<Item = usize>>(
        self,
        judged: &Judgments<Id>,
        (input, ids): (&'static str, &[Id]),
        pass: &'a mut Pass,
        top: impl FnOnce(usize) -> Result<Top>,
    ) -> Result<Outcome<'a>> {
        let (depth, mut padded) = (self.depth, 0);
        if let Some(padding) = judged.padding() {
            padded = ids.iter().filter(|&id| id == padding).count();
            let real = top(depth.saturating_add(padded))?.filter(|&index| ids[index] != *padding);
            pass.read_distinct(input, ids, real.take(depth), judged.hasher())?;
        } else {
            pass.read_distinct(input, ids, top(depth)?, judged.hasher())?;
        }
        let filter = judged.filter();
        keep_if(&mut pass.items, |item| filter.may_hold(item.hash));
        pass.found.clear();
        for item in &pass.items {
            if let Some(grade) = judged.fractional_grade(&ids[item.index as usize]) {
                pass.found.push(Found { above: item.above as usize, grade });
            }
        }
        Ok(self.outcome(&pass.found, ids.len() - padded))
    }
}

/// Finds the judged items in a ranking. It holds no ids, so it can be reused whatever their type.
#[derive(Default)]
pub(super) struct Pass {
    items: Vec<Item>,
    /// The items' indices, each of which stands for its id.
    seen: Interner<u32>,
    /// For each item, the place of the first one with its id.
    firsts: Vec<u32>,
    found: Vec<Found>,
}

#[derive(Clone, Copy)]
struct Item {
    hash: u64,
    /// Where its id is in the input.
    index: u32,
    /// How many items are ranked before it.
    above: u32,
}

impl Pass {
    /// Hashes the `ids` at `indices`, and checks that no two of them are equal.
    fn read_distinct<Id: Eq + Hash>(
        &mut self,
        input: &'static str,
        ids: &[Id],
        indices: impl Iterator<Item = usize>,
        hasher: &RandomState,
    ) -> Result<()> {
        check_length(ids.len())?;
        self.items.clear();
        self.items.extend(indices.enumerate().map(|(above, index)| Item {
            hash: hasher.hash_one(&ids[index]),
            index: index as u32,
            above: above as u32,
        }));
        let Self { items, seen, firsts, .. } = self;
        let is_same = |&a: &u32, &b: &u32| a == b || ids[a as usize] == ids[b as usize];
        firsts.resize(items.len(), 0);
        seen.number_by_first_copies(
            items.iter(),
            |item, _| (item.index, item.hash),
            is_same,
            firsts,
        );
        if let Some((place, &first)) =
            firsts.iter().enumerate().find(|&(place, &first)| first as usize != place)
        {
            let index = items[place].index.max(items[first as usize].index) as usize;
            return Err(Error::Duplicate { input, index });
        }
        Ok(())
    }
}
