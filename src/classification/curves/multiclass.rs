//! Exact areas for one class in each row, out of several.

use super::ClassCurveReport;
use super::by_class::{Area, Pairs};
use super::kept::{Kept, check_any_scores};
use crate::classification::entries::ONE_VS_ONE;
use crate::classification::outputs::format::{Scale, Shape};
use crate::classification::outputs::rows::for_each_prediction;
use crate::classification::weights::{self, Weights, updates};
use crate::classification::{Average, Outputs, Target};
use crate::engine::{Metric, Running, accumulator, compare_options};
use crate::{Error, Float, Result, RowWidths, ScoreList};

/// The ROC-AUC of each class against the rest, averaged over the classes in the truth:
/// scikit-learn's `roc_auc_score` with `multi_class="ovr"`. Logits are ranked by their softmax,
/// even where that would round to 0 or 1. Give margins and other scores as [`Outputs::scores`], whose
/// columns are ranked as they are.
///
/// ```
/// use metrics::classification::{Average, Outputs, roc_auc_one_vs_rest};
///
/// let probabilities = [0.8, 0.1, 0.1, /**/ 0.2, 0.5, 0.3, /**/ 0.3, 0.3, 0.4];
/// let outputs = Outputs::probabilities(3);
/// assert_eq!(roc_auc_one_vs_rest(&[0, 1, 2], &probabilities, outputs, Average::Macro)?, 1.0);
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// # Errors
///
/// As [`MulticlassCurves::update`], and [`Undefined`](Error::Undefined) if the truth has one class.
pub fn roc_auc_one_vs_rest<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    outputs: Outputs,
    average: Average<usize>,
) -> Result<f64> {
    keep(targets, values, outputs)?.columns()?.average(Area::Roc, average)
}

/// The mean ROC-AUC over all pairs of classes in the truth: scikit-learn's `roc_auc_score` with
/// `multi_class="ovo"`. The macro average does not depend on how common the classes are.
///
/// # Errors
///
/// As [`roc_auc_one_vs_rest`], and unless `average` is macro or weighted.
pub fn roc_auc_one_vs_one<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    outputs: Outputs,
    average: Average<usize>,
) -> Result<f64> {
    let pairs = Pairs::new(average)?;
    ONE_VS_ONE.defined(keep(targets, values, outputs)?.columns()?.one_vs_one(pairs)?)
}

/// The average precision of each class against the rest, averaged over the classes in the truth:
/// scikit-learn's `average_precision_score` on multiclass data.
///
/// # Errors
///
/// As [`MulticlassCurves::update`].
pub fn average_precision_one_vs_rest<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    outputs: Outputs,
    average: Average<usize>,
) -> Result<f64> {
    keep(targets, values, outputs)?.columns()?.average(Area::PrecisionRecall, average)
}

fn keep<I: Target, T: Float>(targets: &[I], values: &[T], outputs: Outputs) -> Result<Kept> {
    let mut curves = MulticlassCurves::new(outputs)?;
    curves.update(targets, values)?;
    Ok(std::mem::take(curves.0.in_place().1))
}

accumulator! {
    /// Exact ROC-AUC (one-vs-rest and one-vs-one) and average precision, for several classes. Its
    /// [scores](crate::Scored) are named as `roc_auc/macro`, `average_precision/class/0` and
    /// `roc_auc_one_vs_one/weighted` are.
    ///
    /// It keeps every row, so its **memory grows** by 9 bytes for each row and class, and computing
    /// briefly needs up to 32 more.
    pub struct MulticlassCurves(Multiclass) -> ClassCurveReport
}

/// The options of [`MulticlassCurves`]. Its rows hold one-hot truth, and the outputs as they are or,
/// for logits, numbers in the order of their softmax.
#[derive(Debug)]
pub(super) struct Multiclass {
    pub(super) outputs: Outputs,
}

updates! {
    impl<I: Target, T: Float> Update<[I], [T]> for MulticlassCurves;
    /// Adds a batch: a target for each row, and the rows of outputs one after another.
    ///
    /// # Errors
    ///
    /// If the shapes disagree, a target is not a class, a value is NaN or +∞, a row of logits
    /// is masked throughout, or a row is not a set of probabilities where it should be.
    pub fn update<I: Target, T: Float>(targets: &[I], values: &[T]);
}

impl MulticlassCurves {
    /// The empty accumulator.
    ///
    /// # Errors
    ///
    /// Unless `outputs` has a value for each of at least 2 classes.
    pub fn new(outputs: Outputs) -> Result<Self> {
        Running::checked(Multiclass { outputs }).map(Self)
    }

    fn add<I: Target, T: Float, W: Float>(
        &mut self,
        targets: &[I],
        values: &[T],
        weights: Weights<'_, W>,
    ) -> Result<()> {
        let (Multiclass { outputs }, rows) = self.0.in_place();
        outputs.check_shape(targets.len(), values.len())?;
        weights::checked_total(weights, targets.len())?;
        let class_of = |index| outputs.class_of(targets, weights, index);
        if outputs.scale == Scale::Scores {
            let weights = (0..targets.len()).map(|index| Ok(f64::from(class_of(index)?.is_some())));
            check_any_scores(
                values,
                (Some(&weights.collect::<Result<Vec<_>>>()?), outputs.width()),
            )?;
        } else {
            for_each_prediction(*outputs, values, 0..targets.len(), class_of, |_, _| Ok(()))?;
        }

        rows.scores.reserve(values.len());
        let kept = values.chunks(outputs.width()).enumerate();
        for (index, row) in kept.filter(|&(index, _)| !outputs.ignores(targets[index])) {
            let (class, start) = (class_of(index)?, rows.scores.len());
            rows.truth.extend((0..row.len()).map(|column| column == class.unwrap_or(0)));
            rows.scores.extend(row.iter().map(|value| class.map_or(0.0, |_| value.widen())));
            rows.weights.push(weights::of_row(weights, index));
            if outputs.scale == Scale::Logits && class.is_some() {
                to_softmax_order(&mut rows.scores[start..]);
            }
        }
        Ok(())
    }
}

/// Replaces logits by finite numbers that rise with their softmax: the log of a probability up to
/// ½, and its log-odds above that. The softmax itself would round confident rows to 0 and 1.
///
/// Scalar, since the last bit decides ties, and so must not depend on the CPU's SIMD level.
fn to_softmax_order(row: &mut [f64]) {
    let top = (0..row.len()).fold(0, |top, at| if row[at] > row[top] { at } else { top });
    let (max, others) = (row[top], row[..top].iter().chain(&row[top + 1..]).copied());
    let log_odds_against = log_sum_exp(others.map(|logit| logit - max));
    let log_total = log_odds_against.exp().ln_1p();
    row.iter_mut().for_each(|logit| *logit = (*logit - max - log_total).max(f64::MIN));
    if log_odds_against < 0.0 {
        row[top] = (-log_odds_against).min(f64::MAX);
    }
}

/// Summed in fixed point, so that rows with the same logits in another order tie.
fn log_sum_exp(values: impl Iterator<Item = f64> + Clone) -> f64 {
    const ONE: f64 = (1_u64 << 62) as f64;
    let max = values.clone().fold(f64::MIN, f64::max);
    let sum: i128 = values.map(|value| i128::from(((value - max).exp() * ONE) as i64)).sum();
    max + (sum as f64 / ONE).ln()
}

impl Metric for Multiclass {
    type Stats = Kept;
    type Report = ClassCurveReport;

    compare_options!(outputs);

    fn check(&self) -> Result<()> {
        if self.outputs.shape == Shape::Binary {
            let requirement = "a value for each class; `Curves` takes one score for each row";
            return Err(Error::parameter("outputs", self.outputs.shape, requirement));
        }
        self.outputs.check()
    }

    fn empty(&self) -> Kept {
        Kept::default()
    }

    fn report(&self, rows: &Kept) -> Result<ClassCurveReport> {
        rows.columns()?.multiclass_report()
    }

    fn row_widths(&self) -> RowWidths {
        self.outputs.row_widths()
    }
}

impl Multiclass {
    fn list_scores(&self, rows: &Kept, list: &mut ScoreList) {
        let report = self.report(rows);
        ClassCurveReport::list(&report, rows, self.outputs.width(), list);
        for &(name, average) in &Average::OVERALL[1..] {
            ONE_VS_ONE.list(list, &report, |it| it.roc_auc_one_vs_one(average).ok()).qualify(name);
            ClassCurveReport::explain(&report, Area::Roc, &average, list);
        }
    }
}
