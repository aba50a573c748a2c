//! Scores of how well rows are ranked, whatever the threshold.

mod areas;
mod binary;
mod binned;
mod by_class;
mod kept;
mod multiclass;
mod multilabel;
mod points;
mod ranked;
mod sort;

use std::ops::RangeInclusive;

pub use areas::CurveReport;
pub use binary::*;
pub use binned::*;
pub use by_class::ClassCurveReport;
pub use multiclass::*;
pub use multilabel::*;
pub use points::{BestThreshold, PrecisionRecallPoint, RocPoint};

use crate::{Float, Result, check};

fn check_finite<T: Float>(scores: &[T]) -> Result<()> {
    check_scores(scores, f64::MIN..=f64::MAX, "finite")
}

fn check_scores<T: Float>(
    scores: &[T],
    range: RangeInclusive<f64>,
    requirement: &'static str,
) -> Result<()> {
    let (lowest, highest) = range.into_inner();
    let accept = |score: f64| (lowest <= score) & (score <= highest);
    // With no early exit the loop vectorises; the culprit is looked for only if there is one.
    if scores.iter().fold(true, |all, score| all & accept(score.widen())) {
        Ok(())
    } else {
        check::each("scores", scores, requirement, accept)
    }
}
