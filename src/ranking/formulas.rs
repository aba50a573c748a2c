//! The formula of each measure.

use super::Measure::{self, *};
use super::discount::discount;

/// A judged item in a ranking.
#[derive(Debug, Clone, Copy)]
pub(super) struct Found {
    /// How many items are ranked before it.
    pub(super) above: usize,
    /// Never negative.
    pub(super) grade: i32,
}

/// All that the measures need to know of one query.
pub(super) struct Outcome<'a> {
    /// The judged items down to the deepest cut-off, in rank order.
    pub(super) found: &'a [Found],
    /// The grades of all judged items, highest first.
    pub(super) ideal: &'a [i32],
    /// The lowest grade that is relevant.
    pub(super) threshold: i32,
    /// How many judged items are relevant.
    pub(super) relevant: usize,
    /// How many items were ranked.
    pub(super) retrieved: usize,
}

impl Outcome<'_> {
    /// The query's score, or `None` if it is 0/0.
    pub(super) fn score(&self, measure: Measure) -> Option<f64> {
        let k = measure.depth(self.relevant);
        let per_relevant = |total: f64| (self.relevant > 0).then(|| total / self.relevant as f64);
        let hits = || self.relevant_ranks(k).count() as f64;
        let first_hit = || self.relevant_ranks(k).next();
        match measure {
            PrecisionAt(_) => Some(hits() / k as f64),
            RecallAt(_) | RPrecision => per_relevant(hits()),
            SuccessAt(_) => Some(first_hit().map_or(0.0, |_| 1.0)),
            ReciprocalRank | ReciprocalRankAt(_) => Some(first_hit().map_or(0.0, f64::recip)),
            AveragePrecision | AveragePrecisionAt(_) => per_relevant(self.sum_of_precisions(k)),
            Ndcg | NdcgAt(_) => self.ndcg(k, f64::from),
            ExponentialNdcg | ExponentialNdcgAt(_) => self.exponential_ndcg(k),
            Bpref => per_relevant(self.sum_of_preferences()),
            Retrieved => Some(self.retrieved as f64),
            Relevant => Some(self.relevant as f64),
            RelevantRetrieved => Some(hits()),
        }
    }

    fn top(&self, k: usize) -> impl Iterator<Item = &Found> {
        self.found.iter().take_while(move |item| item.above < k)
    }

    /// The ranks, from 1, of the relevant items in the top `k`.
    fn relevant_ranks(&self, k: usize) -> impl Iterator<Item = f64> {
        self.top(k).filter(|item| item.grade >= self.threshold).map(|item| (item.above + 1) as f64)
    }

    fn sum_of_precisions(&self, k: usize) -> f64 {
        total(self.relevant_ranks(k).enumerate().map(|(before, rank)| (before + 1) as f64 / rank))
    }

    fn ndcg(&self, k: usize, gain: impl Fn(i32) -> f64) -> Option<f64> {
        let actual = total(self.top(k).map(|item| gain(item.grade) * discount(item.above)));
        let best_grades = self.ideal.iter().take(k).take_while(|&&grade| grade > 0);
        let ideal =
            total(best_grades.enumerate().map(|(above, &best)| gain(best) * discount(above)));
        (ideal > 0.0).then(|| (actual / ideal).min(1.0))
    }

    /// Gains are divided by 2 to the highest grade, which cancels out and keeps them finite.
    fn exponential_ndcg(&self, k: usize) -> Option<f64> {
        let highest = *self.ideal.first()?;
        let scaled_power = |grade: i32| f64::from(grade - highest).exp2();
        let scaled_one = scaled_power(0);
        self.ndcg(k, |grade| scaled_power(grade) - scaled_one)
    }

    /// Each relevant item loses a share for every item above it that was judged not relevant.
    fn sum_of_preferences(&self) -> f64 {
        let shares = self.relevant.min(self.ideal.len() - self.relevant).max(1);
        let (mut irrelevant_above, mut sum) = (0, 0.0);
        for item in self.found {
            if item.grade >= self.threshold {
                sum += 1.0 - irrelevant_above.min(shares) as f64 / shares as f64;
            } else {
                irrelevant_above += 1;
            }
        }
        sum
    }
}

/// A sum that is 0 for no terms, where `Iterator::sum` gives −0.
fn total(terms: impl Iterator<Item = f64>) -> f64 {
    terms.fold(0.0, |sum, term| sum + term)
}
