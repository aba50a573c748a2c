//! One accumulator for each language, cohort or task.

mod report;
#[cfg(feature = "serde")]
mod saved;
mod scores;
mod sorting;

use std::collections::BTreeMap;
use std::hash::Hash;

pub use report::{Group, GroupReport};

use super::rows::{self, Rows};
use crate::engine::{Differences, Stats, summed};
use crate::numeric::check;
use crate::numeric::sum::Sum;
use crate::{
    Accumulator, Error, Float, Result, RowWidths, ScoreList, UndefinedParts, Update, UpdateWeighted,
};

/// Any accumulator, kept for each key: a language, a cohort, a task.
///
/// For a score called `chrf`, its [`scores`](crate::Scored::scores) are these:
///
/// | Name | Meaning |
/// | --- | --- |
/// | `chrf` | The score of all the rows |
/// | `chrf/mean_of_groups` | The plain mean of the groups' scores, so a small group counts as much as a large one |
/// | `chrf/worst_group` | The worst group's score; [`worst_group`](Self::worst_group) gives its key |
/// | `chrf/group/de` | The score of the rows whose key is `de` |
/// | `rows/group/de` | How many rows that group has |
/// | `weight/group/de` | Their total weight, if any batch had weights |
///
/// ```
/// use metrics::prelude::*;
/// use metrics::{ByGroup, text};
///
/// let mut wer = ByGroup::new(text::Wer::default());
/// wer.update(&["en", "de", "en"], &["go north", "halt", "stop"], &["go forth", "halt", "stop"])?;
/// let scores = wer.scores()?;
/// assert_eq!((scores.get("wer")?, scores.get("wer/group/de")?), (0.25, 0.0));
/// assert_eq!(wer.worst_group("wer")?, (&"en", 1.0 / 3.0));
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// Through [`Update`], each element of the truth comes paired with its key, as `(key, truth)`.
/// That is how a `ByGroup` sits inside a tuple or another `ByGroup`. The inner groups are then
/// called subgroups, as in `chrf/subgroup/news` and `chrf/subgroup/news/group/de`.
#[derive(Debug, Clone)]
pub struct ByGroup<K, A> {
    /// What each new group starts from.
    empty: A,
    undefined_parts: UndefinedParts,
    groups: BTreeMap<K, (Size, A)>,
}

summed! {
    #[derive(Copy, Default)]
    struct Size {
        rows: u64,
        weight: Sum,
        is_weighted: bool,
    }
}

impl<K: Ord + Hash + Clone, A: Accumulator> ByGroup<K, A> {
    /// Groups that each start with the options of `metric`, and none of its data.
    pub fn new(metric: A) -> Self {
        let (empty, groups) = (metric.emptied(), BTreeMap::new());
        Self { empty, undefined_parts: UndefinedParts::Propagate, groups }
    }

    /// What the mean over groups and the worst group do with a group whose score is undefined. By
    /// default they are then [undefined too](UndefinedParts::Propagate).
    #[must_use]
    pub fn undefined_parts(self, undefined_parts: UndefinedParts) -> Self {
        Self { undefined_parts, ..self }
    }

    /// Adds a batch, with a key for each row. Rows are copied only where keys are interleaved.
    ///
    /// # Errors
    ///
    /// If there is not one key for each row, or the metric refuses the batch.
    pub fn update<T: Clone, P: Clone>(
        &mut self,
        keys: &[K],
        truth: &[T],
        predicted: &[P],
    ) -> Result<()>
    where
        A: Update<[T], [P]>,
    {
        let add = |metric: &mut A, truth: &_, predicted: &_, _: &[f64]| {
            metric.accumulate(truth, predicted)
        };
        self.add((keys.len(), |row| &keys[row]), truth, predicted, None, add)
    }

    /// Adds a batch as [`update`](Self::update) does, with a weight for each row.
    pub fn update_weighted<T: Clone, P: Clone, W: Float>(
        &mut self,
        keys: &[K],
        truth: &[T],
        predicted: &[P],
        weights: &[W],
    ) -> Result<()>
    where
        A: UpdateWeighted<[T], [P]>,
    {
        self.add(
            (keys.len(), |row| &keys[row]),
            truth,
            predicted,
            Some(weights),
            A::accumulate_weighted,
        )
    }

    /// The accumulator of one group, if it has any rows.
    pub fn group(&self, key: &K) -> Option<&A> {
        self.groups.get(key).map(|(_, metric)| metric)
    }

    /// Each group's key and accumulator, in the order of the keys.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = (&K, &A)> {
        self.groups.iter().map(|(key, (_, metric))| (key, metric))
    }

    /// One accumulator that has seen the rows of all the groups.
    pub fn overall(&self) -> Result<A> {
        let mut overall = self.empty.clone();
        self.groups().try_for_each(|(_, metric)| overall.merge(metric))?;
        Ok(overall)
    }

    /// Totals each key's rows apart, and adds the totals only once all have succeeded.
    fn add<'a, T: Clone, P: Clone, W: Float>(
        &mut self,
        (keys, key_of): (usize, impl Fn(usize) -> &'a K),
        truth: &[T],
        predicted: &[P],
        weights: Option<&[W]>,
        add: impl Fn(&mut A, &[T], &[P], &[W]) -> Result<()>,
    ) -> Result<()>
    where
        K: 'a,
    {
        let rows = Rows::new(truth, predicted, self.empty.row_widths())?;
        check::same_length(("keys", keys), ("rows", rows.len()))?;
        weights.map_or(Ok(()), |weights| check::weights(weights, rows.len()))?;

        let (mut buffers, mut weight_buffer) = Default::default();
        let mut batches = Vec::new();
        let summed = sorting::for_each_run(rows.len(), key_of, |key, number, indices| {
            if number == batches.len() {
                batches.push((key, (Size::default(), self.empty.clone())));
            }
            let (_, (size, batch)) = &mut batches[number];
            let (truth, predicted) = rows.pick(indices, &mut buffers);
            let weights = weights.map(|all| rows::pick(all, 1, indices, &mut weight_buffer));
            size.add_stats(&Size::of(indices.len(), weights));
            add(batch, truth, predicted, weights.unwrap_or(&[]))
        });
        if let Err(error) = summed {
            // That error counts the group's rows. The whole batch gives one with a true index.
            return add(&mut self.empty.clone(), truth, predicted, weights.unwrap_or(&[]))
                .and(Err(error));
        }
        let batches = batches.iter().map(|(key, group)| (*key, group));
        self.check_groups(batches.clone())?;
        self.add_groups(batches)
    }

    fn check_groups<'a>(&self, groups: impl Iterator<Item = (&'a K, &'a (Size, A))>) -> Result<()>
    where
        Self: 'a,
    {
        for (key, (size, metric)) in groups {
            let ours = self.groups.get(key);
            ours.map_or(Size::default(), |ours| ours.0).check_room(size)?;
            ours.map_or(&self.empty, |ours| &ours.1).check_merge(metric)?;
        }
        Ok(())
    }

    fn add_groups<'a>(&mut self, groups: impl Iterator<Item = (&'a K, &'a (Size, A))>) -> Result<()>
    where
        Self: 'a,
    {
        for (key, (size, metric)) in groups {
            // A new group starts from our own metric, which has any tokenizer that theirs lacks.
            let new = || (Size::default(), self.empty.clone());
            let ours = self.groups.entry(key.clone()).or_insert_with(new);
            ours.0.add_stats(size);
            ours.1.merge(metric)?;
        }
        Ok(())
    }

    /// Splits truth that comes paired with its keys into a key for each row, and the truth alone.
    fn unpair<'a, T: Clone>(&self, keyed: &'a [(K, T)]) -> Result<(Vec<&'a K>, Vec<T>)> {
        let rows = keyed.chunks(self.empty.row_widths().truth.max(1));
        if let Some(row) = rows.clone().position(|row| row.iter().any(|(key, _)| *key != row[0].0))
        {
            return Err(Error::parameter("the row with several keys", row, "in one group"));
        }
        let truth = keyed.iter().map(|(_, truth)| truth.clone()).collect();
        Ok((rows.map(|row| &row[0].0).collect(), truth))
    }
}

impl Size {
    fn of<W: Float>(rows: usize, weights: Option<&[W]>) -> Self {
        let mut weight = Sum::from(if weights.is_some() { 0.0 } else { rows as f64 });
        weights.unwrap_or(&[]).iter().for_each(|each| weight.add(each.widen()));
        Self { rows: rows as u64, weight, is_weighted: weights.is_some() }
    }
}

impl<K: Ord + Hash + Clone, A: Accumulator> Accumulator for ByGroup<K, A> {
    type Output = GroupReport<K, A::Output>;

    fn merge(&mut self, other: &Self) -> Result<()> {
        self.check_merge(other)?;
        self.add_groups(other.groups.iter())
    }

    fn compute(&self) -> Result<Self::Output> {
        GroupReport::new(self)
    }

    fn reset(&mut self) {
        self.groups.clear();
    }

    fn emptied(&self) -> Self {
        Self::new(self.empty.clone()).undefined_parts(self.undefined_parts)
    }

    fn check_merge(&self, other: &Self) -> Result<()> {
        let mut found = Differences::default();
        found.compare("undefined_parts", &self.undefined_parts, &other.undefined_parts);
        found.check()?;
        self.empty.check_merge(&other.empty)?;
        self.check_groups(other.groups.iter())
    }

    fn row_widths(&self) -> RowWidths {
        self.empty.row_widths()
    }

    fn list_known_scores(&self, list: &mut ScoreList) {
        self.overall().iter().for_each(|overall| overall.list_known_scores(list));
        self.groups().for_each(|(_, metric)| metric.list_known_scores(list));
    }
}

impl<K, A, T: Clone, P: Clone> Update<[(K, T)], [P]> for ByGroup<K, A>
where
    K: Ord + Hash + Clone,
    A: Update<[T], [P]>,
{
    fn accumulate(&mut self, keyed: &[(K, T)], predicted: &[P]) -> Result<()> {
        let (keys, truth) = self.unpair(keyed)?;
        let add = |metric: &mut A, truth: &_, predicted: &_, _: &[f64]| {
            metric.accumulate(truth, predicted)
        };
        self.add((keys.len(), |row| keys[row]), &truth, predicted, None, add)
    }
}

impl<K, A, T: Clone, P: Clone> UpdateWeighted<[(K, T)], [P]> for ByGroup<K, A>
where
    K: Ord + Hash + Clone,
    A: UpdateWeighted<[T], [P]>,
{
    fn accumulate_weighted<W: Float>(
        &mut self,
        keyed: &[(K, T)],
        predicted: &[P],
        weights: &[W],
    ) -> Result<()> {
        let (keys, truth) = self.unpair(keyed)?;
        self.add(
            (keys.len(), |row| keys[row]),
            &truth,
            predicted,
            Some(weights),
            A::accumulate_weighted,
        )
    }
}
