//! The two traits that every running metric implements.

use crate::Result;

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
}

/// An accumulator's `update`, for code that is generic over the metric.
///
/// `Truth` and `Prediction` are the types of one batch, such as `[f32]` and `[f32]`.
pub trait Update<Truth: ?Sized, Prediction: ?Sized>: Accumulator {
    /// Adds one batch, exactly as the accumulator's own `update` does.
    fn accumulate(&mut self, truth: &Truth, predicted: &Prediction) -> Result<()>;
}
