//! The traits that every running metric implements.

use super::{ScoreList, Scores};
use crate::{Float, Result};

/// A metric's running statistics.
///
/// Each accumulator has an inherent `update` that adds a batch. However the data was cut into
/// batches or spread over workers, [`compute`](Self::compute) gives the score of one call on all
/// of it, which an average of batch scores does not.
///
/// An `update` or `merge` that fails changes nothing, and neither does an empty batch.
pub trait Accumulator: Clone {
    /// What [`compute`](Self::compute) reports.
    type Output;

    /// Adds everything that `other` has seen.
    ///
    /// # Errors
    ///
    /// [`ConfigMismatch`](crate::Error::ConfigMismatch) if the two were configured differently.
    fn merge(&mut self, other: &Self) -> Result<()>;

    /// Scores everything seen so far.
    ///
    /// # Errors
    ///
    /// [`Empty`](crate::Error::Empty) if nothing was seen, and
    /// [`Undefined`](crate::Error::Undefined) if the whole result is 0/0.
    fn compute(&self) -> Result<Self::Output>;

    /// Forgets the data and keeps the configuration.
    fn reset(&mut self);

    /// An accumulator with the same configuration that has seen nothing.
    ///
    /// Tuples and groups call this for each batch. Override it if a clone is costly.
    #[must_use]
    fn emptied(&self) -> Self {
        let mut empty = self.clone();
        empty.reset();
        empty
    }

    /// Returns the error that [`merge`](Self::merge) would, and changes nothing.
    ///
    /// Tuples and groups ask all their members before they change any. Override it if a clone is
    /// costly.
    fn check_merge(&self, other: &Self) -> Result<()> {
        self.clone().merge(other)
    }

    /// How many elements of each flat input make one row. Groups and error bars use this to take a
    /// batch apart.
    fn row_widths(&self) -> RowWidths {
        RowWidths::ONE
    }

    /// Lists the scores if that needs no printable labels. From their entries, a `Resampler` learns
    /// whether its closure reads a score that resampling does not suit.
    #[doc(hidden)]
    fn list_known_scores(&self, _: &mut ScoreList) {}
}

/// How many elements of the truth and of the predictions make one row. A row of logits, for
/// example, is one target and a logit for each class.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RowWidths {
    /// The elements of the truth in a row.
    pub truth: usize,
    /// The elements of the predictions in a row.
    pub predicted: usize,
}

impl RowWidths {
    /// One element of each input is a row.
    pub const ONE: Self = Self { truth: 1, predicted: 1 };
}

/// An accumulator that lists its numbers by name.
///
/// ```
/// use metrics::prelude::*;
///
/// let mut matrix = metrics::classification::ConfusionMatrix::default();
/// matrix.update(&["spam", "spam", "ham"], &["spam", "ham", "ham"])?;
/// assert_eq!(matrix.scores()?.get("recall/class/spam")?, 0.5);
/// # Ok::<(), metrics::Error>(())
/// ```
pub trait Scored: Accumulator {
    /// Adds each score to `list`, with its value or the reason why it has none.
    ///
    /// This is the method to implement. List a score even when it has no value, so that the names
    /// stay the same from one epoch to the next.
    fn list_scores(&self, list: &mut ScoreList);

    /// Every score, by name. One that is undefined is listed without a value.
    ///
    /// # Errors
    ///
    /// [`Empty`](crate::Error::Empty) if nothing was seen.
    fn scores(&self) -> Result<Scores> {
        let mut list = ScoreList::default();
        self.list_scores(&mut list);
        list.check_not_empty()?;
        Ok(list.into())
    }
}

/// An accumulator's `update`, for code that is generic over the metric.
///
/// `Truth` and `Prediction` are the types of one batch, such as `[f32]` and `[f32]`.
pub trait Update<Truth: ?Sized, Prediction: ?Sized>: Accumulator {
    /// Adds one batch, exactly as the accumulator's own `update` does.
    ///
    /// The result must not depend on how the rows are cut into batches, since groups and error bars
    /// cut them as they need.
    fn accumulate(&mut self, truth: &Truth, predicted: &Prediction) -> Result<()>;

    /// A shortcut for error bars on a batch that `accumulate` has accepted, if the metric has one.
    #[doc(hidden)]
    fn recount<'a>(&'a self, _: &'a Truth, _: &'a Prediction) -> Option<Recount<'a>>
    where
        Self: Scored,
    {
        None
    }
}

/// An accumulator's `update_weighted`, for code that is generic over the metric.
pub trait UpdateWeighted<Truth: ?Sized, Prediction: ?Sized>: Update<Truth, Prediction> {
    /// Adds one batch, in which each row counts as much as its weight.
    fn accumulate_weighted<W: Float>(
        &mut self,
        truth: &Truth,
        predicted: &Prediction,
        weights: &[W],
    ) -> Result<()>;
}

/// Implements [`Update`] by the type's own `update`, or [`UpdateWeighted`] by its `update_weighted`.
macro_rules! forward {
    (impl[$($generics:tt)*] Update<$Truth:ty, $Predicted:ty> for $name:ty) => {
        impl<$($generics)*> $crate::Update<$Truth, $Predicted> for $name {
            fn accumulate(&mut self, truth: &$Truth, predicted: &$Predicted) -> $crate::Result<()> {
                self.update(truth, predicted)
            }
        }
    };
    (impl[$($generics:tt)*] UpdateWeighted<$Truth:ty, $Predicted:ty> for $name:ty) => {
        impl<$($generics)*> $crate::UpdateWeighted<$Truth, $Predicted> for $name {
            fn accumulate_weighted<W: $crate::Float>(
                &mut self,
                truth: &$Truth,
                predicted: &$Predicted,
                weights: &[W],
            ) -> $crate::Result<()> {
                self.update_weighted(truth, predicted, weights)
            }
        }
    };
}
pub(crate) use forward;

/// A quick way to score one batch many times, with each row counted some number of times.
///
/// Rows that the metric cannot tell apart are of one kind, as those in one cell of a confusion
/// matrix are. The time that a resample takes then depends on the kinds, and not on the rows.
pub struct Recount<'a> {
    /// Each row's kind, which is below `kinds`.
    pub(crate) kind_of_row: Vec<u32>,
    pub(crate) kinds: usize,
    pub(crate) list_scores: Box<ListCounted<'a>>,
}

/// Lists the scores of a batch that has so many rows of each kind.
type ListCounted<'a> = dyn Fn(&[u32], &mut ScoreList) -> Result<()> + 'a;
