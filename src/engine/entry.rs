//! What is known about a score before any data is seen.

use std::ops::RangeInclusive;

/// The facts about one score: its name, its range, which way it improves, and what kind of
/// estimate it is. Tables, groups and error bars all read them.
///
/// ```
/// use metrics::{Entry, Estimate};
///
/// const RIGHT: Entry = Entry::fraction("exact_match", Estimate::Proportion);
/// const DELAY: Entry = Entry::loss("seconds", Estimate::Mean);
/// const AGREEMENT: Entry = Entry::fraction("tau", Estimate::RankStatistic).within(-1.0, 1.0);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// The score's name, without qualifiers. Most are named after their function.
    pub name: &'static str,
    /// The least value that it can take, which may be minus infinity.
    pub least: f64,
    /// The greatest value that it can take, which may be infinity.
    pub greatest: f64,
    /// Which way it improves. A count has no such direction.
    pub goal: Option<Goal>,
    /// How it is estimated from the rows.
    pub estimate: Estimate,
}

impl Entry {
    /// A score that can take any value, and has no better direction.
    pub const fn new(name: &'static str, estimate: Estimate) -> Self {
        Self { name, least: f64::NEG_INFINITY, greatest: f64::INFINITY, goal: None, estimate }
    }

    /// A score from 0 to 1, where higher is better.
    pub const fn fraction(name: &'static str, estimate: Estimate) -> Self {
        Self::new(name, estimate).within(0.0, 1.0).with_goal(Goal::Maximize)
    }

    /// A score from 0 up, where lower is better.
    pub const fn loss(name: &'static str, estimate: Estimate) -> Self {
        Self::new(name, estimate).within(0.0, f64::INFINITY).with_goal(Goal::Minimize)
    }

    /// A number from 0 up that describes the data, such as a count of rows.
    pub const fn description(name: &'static str) -> Self {
        Self::new(name, Estimate::Description).within(0.0, f64::INFINITY)
    }

    /// The same entry with another range.
    #[must_use]
    pub const fn within(self, least: f64, greatest: f64) -> Self {
        Self { least, greatest, ..self }
    }

    /// The same entry with another direction.
    #[must_use]
    pub const fn with_goal(self, goal: Goal) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// The same entry as another kind of estimate, as when proportions are averaged.
    #[must_use]
    pub const fn with_estimate(self, estimate: Estimate) -> Self {
        Self { estimate, ..self }
    }

    /// The values that the score can take.
    pub const fn range(&self) -> RangeInclusive<f64> {
        self.least..=self.greatest
    }
}

/// How a score is estimated from the rows, which decides how its error bars are found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Estimate {
    /// The share of some rows that succeed, such as accuracy or the recall of one class.
    Proportion,
    /// The mean of one number for each row, such as MSE or nDCG.
    Mean,
    /// The square root of such a mean, as RMSE is.
    RootOfMean,
    /// The exponential of such a mean, as perplexity is.
    ExpOfMean,
    /// A smooth function of sums over the rows, such as macro F1, R² or BLEU.
    OfSums,
    /// A function of sums that does not depend on the predictions' scale, as Pearson's correlation.
    Correlation,
    /// A function of sums that measures how well two partitions of the rows match, and is flat where
    /// they match only by chance, as the adjusted Rand index is.
    Association,
    /// The area under a ROC curve.
    RocAuc,
    /// Any other smooth function of the rows' ranks, such as average precision or Spearman's
    /// correlation.
    RankStatistic,
    /// The median of one number for each row.
    Median,
    /// A sum over bins of the gaps between confidence and accuracy.
    CalibrationError,
    /// The largest or the smallest of several values.
    Extreme,
    /// An estimate of none of these kinds.
    Other,
    /// Not an estimate, but a fact about the data at hand, such as its number of rows.
    Description,
}

/// Which way a score improves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Goal {
    /// Lower is better, as for a loss.
    Minimize,
    /// Higher is better, as for accuracy.
    Maximize,
}

impl Goal {
    /// How much better `score` is than `other`.
    pub(crate) fn lead(self, score: f64, other: f64) -> f64 {
        match self {
            Self::Minimize => other - score,
            Self::Maximize => score - other,
        }
    }
}
