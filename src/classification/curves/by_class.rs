//! The areas of several columns of scores, and their averages.

use std::fmt::{self, Display};

use super::CurveReport;
use super::areas::{PRECISION_RECALL_UNDEFINED, ROC_UNDEFINED};
use super::kept::Columns;
use super::ranked::Ranked;
use crate::classification::Average;
use crate::classification::average::{UNKNOWN_POSITIVE, mean};
use crate::classification::table::{self, Table};
use crate::{Error, Result, UndefinedParts};

/// What [`MulticlassCurves`](super::MulticlassCurves) and
/// [`MultilabelCurves`](super::MultilabelCurves) compute.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ClassCurveReport {
    /// The areas of each class against the rest.
    pub classes: Vec<CurveReport>,
    /// How many classes have no ROC-AUC, because no row or every row is theirs.
    pub undefined_classes: usize,
    /// Micro ROC-AUC and average precision.
    micro: [Option<f64>; 2],
    /// Macro and weighted ROC-AUC.
    one_vs_one: [Option<f64>; 2],
    undefined_parts: UndefinedParts,
}

/// One of the two areas.
#[derive(Clone, Copy)]
pub(super) enum Area {
    Roc,
    /// Says what becomes of classes with no positive row.
    PrecisionRecall(UndefinedParts),
}

impl Area {
    fn of(self, report: &CurveReport) -> Option<f64> {
        match self {
            Self::Roc => report.roc_auc,
            Self::PrecisionRecall(_) => report.average_precision,
        }
    }

    /// Averages over `width` classes, asking only for the reports that it needs.
    fn average(
        self,
        average: Average<usize>,
        width: usize,
        class: impl FnOnce(usize) -> CurveReport,
        classes: impl FnOnce() -> Result<Vec<CurveReport>>,
        micro: impl FnOnce() -> Option<f64>,
    ) -> Result<f64> {
        // An AUC of 0 would claim a ranking that is exactly backwards, so none stands in for 0/0.
        let (undefined_parts, undefined) = match self {
            Self::Roc => (UndefinedParts::Skip, ROC_UNDEFINED),
            Self::PrecisionRecall(parts) => (parts, PRECISION_RECALL_UNDEFINED),
        };
        let mean_by = |classes: Vec<CurveReport>, weight: fn(&CurveReport) -> f64| {
            mean(classes.iter().map(|class| (self.of(class), weight(class))), undefined_parts)
        };
        let value = match average {
            Average::Binary(column) if column >= width => return Err(UNKNOWN_POSITIVE),
            Average::Binary(column) => self.of(&class(column)),
            Average::Micro => micro(),
            Average::Macro => mean_by(classes()?, |_| 1.0),
            Average::Weighted => mean_by(classes()?, |class| class.positives),
        };
        value.ok_or(undefined)
    }
}

impl Columns<'_> {
    pub(super) fn average(self, area: Area, average: Average<usize>) -> Result<f64> {
        let class = |column| self.ranked(column).report();
        let micro = || area.of(&self.pooled().report());
        area.average(average, self.width, class, || self.map(class), micro)
    }

    /// A report without one-vs-one scores.
    pub(super) fn report(self, undefined_parts: UndefinedParts) -> Result<ClassCurveReport> {
        let classes = self.map(|column| self.ranked(column).report())?;
        let pooled = self.pooled().report();
        Ok(ClassCurveReport {
            undefined_classes: classes.iter().filter(|class| class.roc_auc.is_none()).count(),
            classes,
            micro: [pooled.roc_auc, pooled.average_precision],
            one_vs_one: [None; 2],
            undefined_parts,
        })
    }

    /// The report for a truth with one class in each row.
    pub(super) fn multiclass_report(self) -> Result<ClassCurveReport> {
        let one_vs_one = [self.one_vs_one(Pairs::Macro)?, self.one_vs_one(Pairs::Weighted)?];
        Ok(ClassCurveReport { one_vs_one, ..self.report(UndefinedParts::Skip)? })
    }

    /// Hand and Till's mean AUC over pairs of classes.
    ///
    /// The AUC of class `a` against `b` is a mean over the rows of `b`. So its mean over every `b`
    /// is one binary AUC, in which the rows of `b` share that pair's weight: one sort for each
    /// class, not for each pair.
    pub(super) fn one_vs_one(self, pairs: Pairs) -> Result<Option<f64>> {
        let rows = self.kept.truth.chunks(self.width).zip(&self.kept.weights);
        let rows: Vec<(usize, f64)> = rows
            .filter_map(|(row, &weight)| Some((row.iter().position(|&is| is)?, weight)))
            .collect();
        let mut sizes = vec![0.0; self.width];
        rows.iter().for_each(|&(class, weight)| sizes[class] += weight);
        let total: f64 = sizes.iter().sum();
        let pair_weight = |a: usize, b: usize| match pairs {
            Pairs::Macro => 1.0,
            Pairs::Weighted => (sizes[a] + sizes[b]) / total,
        };
        let present: Vec<usize> = (0..self.width).filter(|&class| sizes[class] > 0.0).collect();
        let against_others = |a: usize| {
            if sizes[a] == 0.0 {
                return (None, 0.0);
            }
            let reweighted = rows.iter().map(|&(b, weight)| {
                if weight > 0.0 { weight / sizes[b] * pair_weight(a, b) } else { 0.0 }
            });
            let weight = present.iter().filter(|&&b| b != a).map(|&b| pair_weight(a, b)).sum();
            (Ranked::weighted(self.cells(a), reweighted).roc_auc(), weight)
        };
        Ok(mean(self.map(against_others)?.iter().copied(), UndefinedParts::Skip))
    }
}

/// How pairs of classes are weighted.
#[derive(Clone, Copy)]
pub(super) enum Pairs {
    Macro,
    Weighted,
}

impl Pairs {
    pub(super) fn new(average: Average<usize>) -> Result<Self> {
        match average {
            Average::Macro => Ok(Self::Macro),
            Average::Weighted => Ok(Self::Weighted),
            _ => Err(Error::parameter("average", average, "Macro or Weighted for one-vs-one")),
        }
    }
}

pub(super) const NO_PAIR: Error = Error::Undefined {
    metric: "one-vs-one ROC-AUC",
    reason: "it needs one class for each row, and two classes in the truth",
};

impl ClassCurveReport {
    /// The ROC-AUC of each class against the rest, averaged over the classes that have one.
    /// [`Average::Binary`] picks one class.
    ///
    /// # Errors
    ///
    /// This and the other averages are [`Undefined`](Error::Undefined) if no part is defined.
    pub fn roc_auc(&self, average: Average<usize>) -> Result<f64> {
        self.averaged(Area::Roc, average, self.micro[0])
    }

    /// The average precision of each class against the rest, averaged. The macro average is often
    /// called mAP.
    pub fn average_precision(&self, average: Average<usize>) -> Result<f64> {
        self.averaged(Area::PrecisionRecall(self.undefined_parts), average, self.micro[1])
    }

    /// See [`roc_auc_one_vs_one`](super::roc_auc_one_vs_one). Multilabel data has none.
    pub fn roc_auc_one_vs_one(&self, average: Average<usize>) -> Result<f64> {
        self.one_vs_one[Pairs::new(average)? as usize].ok_or(NO_PAIR)
    }

    fn averaged(&self, area: Area, average: Average<usize>, micro: Option<f64>) -> Result<f64> {
        let Self { classes, .. } = self;
        area.average(average, classes.len(), |at| classes[at], || Ok(classes.clone()), || micro)
    }
}

impl Display for ClassCurveReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut table, score) = (Table::default(), table::score_format(f));
        table.row("class", ["ROC-AUC", "average precision", "support"]);
        for (label, class) in self.classes.iter().enumerate().take(table::MAX_LINES) {
            let [roc_auc, precision] = [class.roc_auc, class.average_precision].map(score);
            table.row(label, [roc_auc, precision, table::count(class.positives)]);
        }
        table.end_classes(self.classes.len());
        for (name, average) in table::averages() {
            let areas = [self.roc_auc(average), self.average_precision(average)];
            table.row(name, areas.map(|area| score(area.ok())));
        }
        table.fmt(f)
    }
}
