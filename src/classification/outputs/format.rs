//! What a model's output is, as its user states it.

use crate::classification::Target;
use crate::classification::weights::{self, Weights};
use crate::numeric::check;
use crate::{Error, Float, Result, RowWidths};

/// Says what a flat, row-major slice of model outputs holds. Nothing is guessed from the values.
///
/// ```
/// use metrics::classification::{Outputs, perplexity};
///
/// // Three positions, the last of them padding, and a vocabulary of two.
/// let logits = [0.0_f32, 0.0, 3.5, 3.5, 9.0, -9.0];
/// let outputs = Outputs::logits(2).ignore(-100);
/// assert_eq!(perplexity(&[0_i64, 1, -100], &logits, outputs)?, 2.0);
/// # Ok::<(), metrics::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Outputs {
    pub(crate) scale: Scale,
    pub(crate) shape: Shape,
    pub(crate) ignored: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Scale {
    Logits,
    Probabilities,
    Scores,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Shape {
    /// One value for each row, that of class 1.
    Binary,
    Classes(usize),
}

impl Outputs {
    /// Rows of `classes` logits or log-probabilities, whose softmax gives the probabilities.
    /// A logit of −∞ is a mask: that class has probability 0.
    pub const fn logits(classes: usize) -> Self {
        Self { scale: Scale::Logits, shape: Shape::Classes(classes), ignored: None }
    }

    /// Rows of `classes` probabilities.
    ///
    /// Each row must sum to 1 within rounding, and is then used as it is. It may be off by 0.016
    /// (0.03 as `bf16`), or by more if its values show that they were cut to a few decimals. A
    /// probability may be as high as 1.005.
    pub const fn probabilities(classes: usize) -> Self {
        Self { scale: Scale::Probabilities, ..Self::logits(classes) }
    }

    /// Rows of `classes` scores on any scale, such as an SVM's margins. They have an order but no
    /// probabilities, so curves rank each column as it is, and log loss refuses them.
    pub const fn scores(classes: usize) -> Self {
        Self { scale: Scale::Scores, ..Self::logits(classes) }
    }

    /// One score for each row, such as an SVM's margin, which is above 0 for class 1 (or `true`).
    pub const fn binary_scores() -> Self {
        Self { scale: Scale::Scores, ..Self::binary_logits() }
    }

    /// One logit for each row, whose sigmoid is the probability of class 1 (or `true`).
    pub const fn binary_logits() -> Self {
        Self { scale: Scale::Logits, shape: Shape::Binary, ignored: None }
    }

    /// One probability for each row, that of class 1 (or `true`).
    pub const fn binary_probabilities() -> Self {
        Self { scale: Scale::Probabilities, ..Self::binary_logits() }
    }

    /// Drops the rows whose target is `label`, a whole number that marks padding. Their values are
    /// not even read.
    #[must_use]
    pub fn ignore(self, label: impl Target) -> Self {
        Self { ignored: label.number().ok(), ..self }
    }

    #[inline(always)]
    pub(crate) fn ignores(self, target: impl Target) -> bool {
        self.ignored.is_some_and(|ignored| target.number() == Ok(ignored))
    }

    /// The values in a row.
    #[inline]
    pub(crate) fn width(self) -> usize {
        match self.shape {
            Shape::Binary => 1,
            Shape::Classes(classes) => classes,
        }
    }

    pub(crate) fn row_widths(self) -> RowWidths {
        RowWidths { truth: 1, predicted: self.width() }
    }

    #[inline]
    pub(crate) fn classes(self) -> usize {
        self.width().max(2)
    }

    /// The input's name in errors.
    pub(crate) fn name(self) -> &'static str {
        match self.scale {
            Scale::Logits => "logits",
            Scale::Probabilities => "probabilities",
            Scale::Scores => "scores",
        }
    }

    pub(crate) fn check(self) -> Result<()> {
        match self.shape {
            Shape::Classes(classes @ ..2) => Err(Error::parameter(
                "the number of classes",
                classes,
                "at least 2; one value for each row is `Outputs::binary_logits` or \
                 `Outputs::binary_probabilities`",
            )),
            Shape::Binary | Shape::Classes(_) => Ok(()),
        }
    }

    /// As [`check`](Self::check), for a metric that needs probabilities.
    pub(crate) fn check_probabilistic(self) -> Result<()> {
        match self.scale {
            Scale::Logits | Scale::Probabilities => self.check(),
            Scale::Scores => Err(Error::parameter(
                "the scale of the outputs",
                self.scale,
                "logits or probabilities",
            )),
        }
    }

    pub(crate) fn check_shape(self, rows: usize, values: usize) -> Result<()> {
        check::shape(self.name(), values, rows, self.width())
    }

    /// The class of row `index`, unless that row is ignored or has weight 0.
    #[inline(always)]
    pub(crate) fn class_of<W: Float>(
        self,
        targets: &[impl Target],
        weights: Weights<'_, W>,
        index: usize,
    ) -> Result<Option<usize>> {
        if self.ignores(targets[index]) || weights::is_padding(weights, index) {
            return Ok(None);
        }
        let (input, classes) = ("targets", self.classes());
        match targets[index].number() {
            Ok(class) if (class as u64) < classes as u64 => Ok(Some(class as usize)),
            Ok(other) => Err(Error::UnknownClass { input, index, value: Some(other), classes }),
            Err(value) => {
                Err(Error::OutOfRange { input, index, value, requirement: "a whole number" })
            }
        }
    }
}
