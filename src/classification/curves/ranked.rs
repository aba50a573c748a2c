//! Rows in order of score, read as one step for each distinct score.

use super::sort;
use crate::Float;
use crate::classification::weights;

/// The weight of the positive and of the negative rows that have one score.
#[derive(Clone, Copy, Default)]
pub(super) struct Step {
    pub(super) score: f64,
    pub(super) positives: f64,
    pub(super) negatives: f64,
}

/// Rows with finite scores, the highest first.
pub(super) enum Ranked {
    /// Half the bytes to sort, where the scores fit and there are no weights.
    Compact(Vec<(f32, bool)>),
    /// Scores and weights, in multiples of `unit`. A negative row's weight is negated.
    Weighted { rows: Vec<(f64, f64)>, unit: f64 },
}

// Adding 0 to a score turns -0 into 0, which it ties with.
impl Ranked {
    /// From rows of truth and a score that is exactly an `f32`.
    pub(super) fn compact(rows: impl Iterator<Item = (bool, f64)>) -> Self {
        Self::sorted_compact(rows.map(|(positive, score)| (score as f32 + 0.0, positive)).collect())
    }

    /// From rows of truth, score and weight.
    pub(super) fn weighted(rows: impl Iterator<Item = (bool, f64, f64)>) -> Self {
        let signed = |(positive, score, weight): (bool, f64, f64)| {
            (score + 0.0, weight * (2.0 * f64::from(positive) - 1.0))
        };
        Self::sorted_weighted(rows.map(signed).collect())
    }

    fn sorted_compact(mut rows: Vec<(f32, bool)>) -> Self {
        sort::descending(&mut rows);
        Self::Compact(rows)
    }

    fn sorted_weighted(mut rows: Vec<(f64, f64)>) -> Self {
        // Magnitudes order as their bits do, and integers are quicker to compare.
        let heaviest = rows.iter().map(|row| row.1.abs().to_bits()).max().unwrap_or(0);
        let unit = weights::unit(f64::from_bits(heaviest));
        // As in scikit-learn, a row of weight 0 gives no threshold.
        rows.retain_mut(|row| {
            row.1 *= 1.0 / unit;
            row.1 != 0.0
        });
        sort::descending(&mut rows);
        Self::Weighted { rows, unit }
    }

    /// What the steps' weights are multiples of.
    pub(super) fn unit(&self) -> f64 {
        match self {
            Self::Compact(_) => 1.0,
            Self::Weighted { unit, .. } => *unit,
        }
    }

    #[inline(always)]
    pub(super) fn for_each_step(&self, visit: impl FnMut(Step)) {
        match self {
            Self::Compact(rows) => {
                steps(rows, |positive| [[0.0, 1.0], [1.0, 0.0]][usize::from(positive)], visit);
            }
            Self::Weighted { rows, .. } => {
                steps(rows, |weight| [weight.max(0.0), (-weight).max(0.0)], visit);
            }
        }
    }
}

#[inline(always)]
fn steps<S: Float, P: Copy>(
    rows: &[(S, P)],
    split: impl Fn(P) -> [f64; 2],
    mut visit: impl FnMut(Step),
) {
    let Some(&(mut current, _)) = rows.first() else { return };
    let (mut positives, mut negatives) = (0.0, 0.0);
    for &(score, label) in rows {
        if score != current {
            visit(Step { score: current.widen(), positives, negatives });
            (current, positives, negatives) = (score, 0.0, 0.0);
        }
        let [positive, negative] = split(label);
        (positives, negatives) = (positives + positive, negatives + negative);
    }
    visit(Step { score: current.widen(), positives, negatives });
}
