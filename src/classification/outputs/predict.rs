//! From a model's outputs to a predicted class for each row.

use std::ops::Range;

use super::format::{Outputs, Scale};
use super::rows::{for_chunks, for_each_prediction};
use crate::classification::Target;
use crate::{Error, Float, Result};

/// The most likely class of each row, the lowest on a tie, as the integer type of your targets.
/// Every row is read: for a batch with padding, see [`argmax_padded`].
///
/// ```
/// use metrics::classification::{Outputs, accuracy, argmax};
///
/// let targets: [i64; 2] = [2, 1];
/// let predicted = argmax(&[0.1_f32, 0.5, 2.0, /**/ 1.0, 1.0, -3.0], Outputs::logits(3))?;
/// assert_eq!(predicted, [2, 0]);
/// assert_eq!(accuracy(&targets, &predicted)?, 0.5);
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// # Errors
///
/// If `values` is not whole rows of valid outputs, a row is masked throughout, or `I` cannot hold
/// every class.
pub fn argmax<I: Target, T: Float>(values: &[T], outputs: Outputs) -> Result<Vec<I>> {
    predict(values, outputs, None, |_| None)
}

/// As [`argmax`], but a row whose target is [ignored](Outputs::ignore) is not read, and gets that
/// target as its prediction.
///
/// ```
/// use metrics::classification::{Outputs, argmax_padded};
///
/// let logits = [0.5, 2.0, /**/ f32::NAN, f32::NAN];
/// assert_eq!(argmax_padded(&[0, -100], &logits, Outputs::logits(2).ignore(-100))?, [1, -100]);
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// To score the result, ignore the same label there too. [`OutputConfusion`](crate::classification::OutputConfusion)
/// does both steps at once.
///
/// # Errors
///
/// As [`argmax`], and if there is not one target for each row.
pub fn argmax_padded<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    outputs: Outputs,
) -> Result<Vec<I>> {
    outputs.check_shape(targets.len(), values.len())?;
    predict(values, outputs, None, |row| Some(targets[row]).filter(|&it| outputs.ignores(it)))
}

/// The least output at which class 1 (or a label) is predicted, where there are two classes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Threshold {
    /// A probability, whether the outputs are probabilities or logits.
    Probability(f64),
    /// A value on the outputs' own scale, such as [`best_threshold`](crate::classification::best_threshold)
    /// finds. With a logit for each of two classes, it is for the second minus the first.
    Score(f64),
}

impl Threshold {
    pub(crate) fn check(self, outputs: Outputs) -> Result<()> {
        let requirement = match self {
            _ if outputs.classes() > 2 => "left out for more than two classes",
            Self::Probability(_) if outputs.scale == Scale::Scores => {
                "a `Score`, since scores have no probabilities"
            }
            Self::Probability(value) if !(0.0..=1.0).contains(&value) => "between 0 and 1",
            Self::Score(value) if value.is_nan() => "a number",
            Self::Probability(_) | Self::Score(_) => return Ok(()),
        };
        Err(Error::parameter("the threshold", self, requirement))
    }

    /// The test of whether a row of outputs reaches the threshold.
    fn test<T: Float>(self, outputs: Outputs) -> impl Fn(&[T]) -> bool {
        let is_difference = outputs.scale == Scale::Logits && outputs.width() == 2;
        let least = match self {
            Self::Probability(value) if outputs.scale == Scale::Logits => {
                (value / (1.0 - value)).ln()
            }
            Self::Score(value) if is_difference => value,
            // Rounded as the outputs were, so that `0.7_f32` reaches a threshold of 0.7.
            Self::Probability(value) | Self::Score(value) => T::from(value).map_or(value, T::widen),
        };
        move |row| {
            let against = if is_difference { row[0].widen() } else { 0.0 };
            row[row.len() - 1].widen() - against >= least
        }
    }
}

/// The class of each row, by a checked `threshold` or else by argmax. A row for which `padding`
/// gives a label gets that label, and is not read.
pub(crate) fn predict<I: Target, T: Float>(
    values: &[T],
    outputs: Outputs,
    threshold: Option<Threshold>,
    padding: impl Fn(usize) -> Option<I> + Sync,
) -> Result<Vec<I>> {
    outputs.check()?;
    if outputs.classes() as u64 - 1 > I::LAST_CLASS {
        let requirement = "within the range of the integer type asked for";
        return Err(Error::parameter("the number of classes", outputs.classes(), requirement));
    }
    let (width, rows) = (outputs.width(), values.len().div_ceil(outputs.width()));
    outputs.check_shape(rows, values.len())?;
    let reaches = threshold.map(|threshold| threshold.test(outputs));
    let work = |rows: Range<usize>| {
        let start = rows.start;
        let mut predicted: Vec<I> =
            rows.clone().map(|row| padding(row).unwrap_or(I::from_class(0))).collect();
        let any_class = |row| Ok(padding(row).is_none().then_some(0));
        for_each_prediction(outputs, values, rows, any_class, |index, likeliest| {
            predicted[index - start] = I::from_class(match &reaches {
                Some(reaches) => reaches(&values[index * width..][..width]).into(),
                None => likeliest,
            });
            Ok(())
        })?;
        Ok(predicted)
    };
    let mut predicted = Vec::with_capacity(rows);
    for_chunks(outputs, (rows, 0), work, |chunk| predicted.extend(chunk))?;
    Ok(predicted)
}
