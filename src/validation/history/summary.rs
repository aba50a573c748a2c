//! What a history says about the model.

use std::fmt;

use super::{Epoch, History};
use crate::validation::rounded;
use crate::{Error, Result};

/// How a run stands: the first of these whose rule holds.
///
/// "Better" and "worse" mean by more than the [minimum change](super::HistoryBuilder::min_change).
/// A score is *good enough* if it is better than the [baseline](super::HistoryBuilder::baseline)
/// and reaches the [target](super::HistoryBuilder::target), as far as those were given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Diagnosis {
    /// The patience has not run out, and validation improved in the last quarter of the epochs
    /// (rounded up). Train for longer.
    StillImproving,
    /// No training score was good enough. This is never said without a baseline or a target.
    Underfitting,
    /// From the best epoch to the last, training got better while validation got worse. Or a
    /// training score was good enough, but no validation score was.
    Overfitting,
    /// Validation has stopped improving, with neither of those signs.
    Stalled,
}

/// The result of [`History::summary`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct HistorySummary {
    /// The epoch with the best validation score, the first on a tie.
    pub best: Epoch,
    /// The latest epoch.
    pub last: Epoch,
    /// Whether the patience has run out.
    pub should_stop: bool,
    /// How the run stands. One epoch shows no trend, and has none.
    pub diagnosis: Option<Diagnosis>,
}

impl History {
    /// The best and the last epoch, and a [`Diagnosis`].
    ///
    /// # Errors
    ///
    /// [`Empty`](Error::Empty) before the first epoch.
    pub fn summary(&self) -> Result<HistorySummary> {
        let (Some(best), Some(&last)) = (self.best(), self.epochs.last()) else {
            return Err(Error::Empty { input: "epochs" });
        };
        let diagnosis = (last.index > 0).then(|| self.diagnose(best, last));
        Ok(HistorySummary { best, last, should_stop: self.should_stop(), diagnosis })
    }

    fn diagnose(&self, best: Epoch, last: Epoch) -> Diagnosis {
        let options = &self.options;
        let improved_lately = self.epochs_since_improvement() < self.epochs.len().div_ceil(4);
        let curves_part = options.beats(last.train, best.train)
            && options.beats(best.validation, last.validation);

        if improved_lately && !self.should_stop() {
            Diagnosis::StillImproving
        } else if !self.epochs.iter().any(|epoch| options.accepts(epoch.train)) {
            Diagnosis::Underfitting
        } else if curves_part || !options.accepts(best.validation) {
            Diagnosis::Overfitting
        } else {
            Diagnosis::Stalled
        }
    }
}

impl fmt::Display for Diagnosis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::StillImproving => "still improving",
            Self::Underfitting => "underfitting",
            Self::Overfitting => "overfitting",
            Self::Stalled => "stalled",
        })
    }
}

impl fmt::Display for Epoch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [train, validation, gap] = rounded(f, [self.train, self.validation, self.gap]);
        write!(f, "epoch {}: training {train}, validation {validation}, gap {gap}", self.index)
    }
}

impl fmt::Display for HistorySummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("best ")?;
        self.best.fmt(f)?;
        f.write_str("\nlast ")?;
        self.last.fmt(f)?;
        self.diagnosis.map_or(Ok(()), |diagnosis| write!(f, "\ndiagnosis: {diagnosis}"))
    }
}
