//! Runs one of scikit-learn's calls, by name, through our functions and our accumulators.

use metrics::classification::{self as ours, *};
use metrics::{Accumulator, Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::common::assert_within;

/// The inputs of a task. Matrices are flat, with `columns` columns.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Data {
    pub truth: Vec<i64>,
    pub predicted: Vec<i64>,
    pub scores: Vec<f64>,
    pub columns: usize,
    pub weights: Option<Vec<f64>>,
    pub logits: bool,
    pub multilabel: bool,
}

/// Asserts that every way of making the call gives `expected`. Where we say that a value is
/// undefined, scikit-learn must have 0 or NaN.
pub fn check(data: &Data, metric: &str, params: &Value, expected: &Value, what: &str) {
    let call = Call { data, metric, params };
    let mut results = vec![("accumulator", call.accumulated())];
    if data.weights.is_none() {
        results.extend(call.one_call().map(|result| ("function", result)));
    }
    for (way, result) in results {
        let what = format!("{what}, as {way}");
        match result {
            Ok(actual) if actual.is_object() => assert_same(&actual, expected, &what),
            Ok(actual) => assert_same(&actual, &expected["score"], &what),
            Err(Error::Undefined { .. }) if metric.ends_with("_curve") => {
                // scikit-learn fills the rate that is 0/0 with NaN, and a recall with 1.
                let no_rate = ["fpr", "tpr"].iter().any(|rate| expected[rate][1] == json!(null));
                let no_hit = expected["precision"][0] == json!(0.0);
                assert!(if metric == "roc_curve" { no_rate } else { no_hit }, "{what}: undefined");
            }
            Err(Error::Undefined { .. }) => assert_same(&Value::Null, &expected["score"], &what),
            Err(error) => panic!("{what}: {error}"),
        }
    }
}

fn assert_same(actual: &Value, expected: &Value, what: &str) {
    match (actual, expected) {
        (Value::Number(a), Value::Number(e)) => {
            assert_within(a.as_f64().unwrap(), e.as_f64().unwrap(), 1e-9, what);
        }
        (Value::Null, Value::Number(e)) => assert_eq!(e.as_f64(), Some(0.0), "{what}: undefined"),
        (Value::Array(a), Value::Array(e)) if a.len() == e.len() => {
            a.iter().zip(e).for_each(|(a, e)| assert_same(a, e, what));
        }
        (Value::Object(a), Value::Object(e)) if a.len() == e.len() => {
            e.iter().for_each(|(key, e)| assert_same(&a[key], e, what));
        }
        _ => assert_eq!(actual, expected, "{what}"),
    }
}

struct Call<'a> {
    data: &'a Data,
    metric: &'a str,
    params: &'a Value,
}

/// Feeds an accumulator the whole task, with its weights if it has any.
macro_rules! filled {
    ($call:expr, $empty:expr, $truth:expr, $predicted:expr) => {{
        let mut accumulator = $empty;
        match &$call.data.weights {
            Some(weights) => accumulator.update_weighted($truth, $predicted, weights)?,
            None => accumulator.update($truth, $predicted)?,
        }
        accumulator
    }};
}

/// Precision and its kin, from either kind of report.
macro_rules! averaged {
    ($call:expr, $report:expr) => {
        match ($call.metric, $call.average()) {
            (_, None) => json!(Vec::from_iter($report.classes.iter().map(|c| $call.of_class(c)))),
            ("precision_score", Some(average)) => json!($report.precision(average)?),
            ("recall_score", Some(average)) => json!($report.recall(average)?),
            ("f1_score", Some(average)) => json!($report.f1(average)?),
            ("fbeta_score", Some(average)) => json!($report.fbeta($call.beta(), average)?),
            ("jaccard_score", Some(average)) => json!($report.jaccard(average)?),
            ("specificity", Some(average)) => json!($report.specificity(average)?),
            (unknown, _) => panic!("unknown metric {unknown}"),
        }
    };
}

impl Call<'_> {
    fn accumulated(&self) -> Result<Value> {
        match self.metric {
            "roc_auc_score" | "average_precision_score" if self.data.columns > 1 => self.by_class(),
            "roc_auc_score" | "average_precision_score" | "best_fbeta" => self.curves(),
            "roc_curve" | "precision_recall_curve" => self.curves(),
            "log_loss" | "cross_entropy" | "brier_score_loss" => self.output(),
            "calibration_error" | "top_k_accuracy_score" => self.output(),
            _ if self.data.multilabel => self.multilabel(),
            _ => self.labels(),
        }
    }

    fn labels(&self) -> Result<Value> {
        let matrix =
            filled!(self, ConfusionMatrix::default(), &self.data.truth, &self.data.predicted);
        let report = matrix.compute()?;
        Ok(match self.metric {
            "confusion_matrix" => json!(match self.params["normalize"].as_str() {
                None => matrix.counts()?,
                Some("true") => matrix.normalized(Normalize::Rows)?,
                Some("pred") => matrix.normalized(Normalize::Columns)?,
                Some(_) => matrix.normalized(Normalize::All)?,
            }),
            "accuracy_score" => json!(report.accuracy),
            "hamming_loss" => json!(report.hamming_loss),
            "matthews_corrcoef" => json!(report.matthews),
            "balanced_accuracy_score" if self.adjusted() => {
                json!(report.adjusted_balanced_accuracy)
            }
            "balanced_accuracy_score" => json!(report.balanced_accuracy),
            "cohen_kappa_score" => json!(match self.kappa() {
                Kappa::Linear => report.linear_kappa,
                Kappa::Quadratic => report.quadratic_kappa,
                _ => report.kappa,
            }),
            _ => averaged!(self, report),
        })
    }

    fn multilabel(&self) -> Result<Value> {
        let empty =
            MultilabelStats::builder(self.data.columns).samples_beta(self.beta()).build()?;
        let report =
            filled!(self, empty, &self.positives(), &flags(&self.data.predicted)).compute()?;
        Ok(match (self.metric, self.params["average"] == "samples") {
            ("accuracy_score", _) => json!(report.accuracy),
            ("hamming_loss", _) => json!(report.hamming_loss),
            ("precision_score", true) => json!(report.samples_precision.mean),
            ("recall_score", true) => json!(report.samples_recall.mean),
            ("f1_score" | "fbeta_score", true) => json!(report.samples_fbeta.mean),
            ("jaccard_score", true) => json!(report.samples_jaccard.mean),
            _ => averaged!(self, report),
        })
    }

    fn output(&self) -> Result<Value> {
        let empty =
            OutputStats::builder(self.outputs()).top_k(self.count("k")).bins(self.count("bins"));
        let report =
            filled!(self, empty.build()?, &self.data.truth, &self.data.scores).compute()?;
        Ok(json!(match self.metric {
            "brier_score_loss" => report.brier_score,
            "calibration_error" => report.calibration_error,
            "top_k_accuracy_score" => report.top_k_accuracy,
            _ => report.log_loss,
        }))
    }

    fn curves(&self) -> Result<Value> {
        let curves = filled!(self, Curves::default(), &self.positives(), &self.data.scores);
        Ok(match self.metric {
            "roc_curve" => roc_json(curves.roc_curve()?),
            "precision_recall_curve" => precision_recall_json(curves.precision_recall_curve()?),
            "best_fbeta" => json!(curves.best_threshold(self.beta())?.fbeta),
            _ => json!(self.area(&curves.compute()?)),
        })
    }

    fn by_class(&self) -> Result<Value> {
        let Data { truth, scores, columns, multilabel, .. } = self.data;
        let report = match multilabel {
            true => {
                filled!(self, MultilabelCurves::new(*columns)?, &flags(truth), scores).compute()
            }
            false => filled!(self, MulticlassCurves::new(self.outputs())?, truth, scores).compute(),
        }?;
        Ok(match self.average() {
            None => json!(Vec::from_iter(report.classes.iter().map(|class| self.area(class)))),
            Some(average) if self.one_vs_one() => json!(report.roc_auc_one_vs_one(average)?),
            Some(average) if self.metric == "roc_auc_score" => json!(report.roc_auc(average)?),
            Some(average) => json!(report.average_precision(average)?),
        })
    }

    /// `None` where the call has no function but the one that returns a whole report.
    fn one_call(&self) -> Option<Result<Value>> {
        let Data { truth: y, predicted: p, scores: s, columns, multilabel, .. } = self.data;
        let (is, outputs, beta) = (&self.positives(), self.outputs(), self.beta());
        let score = match (self.metric, *columns > 1) {
            ("roc_auc_score", true) if *multilabel => {
                multilabel_roc_auc(is, s, *columns, self.average()?)
            }
            ("average_precision_score", true) if *multilabel => {
                multilabel_average_precision(is, s, *columns, self.average()?)
            }
            ("hamming_loss", _) => hamming_loss(y, p),
            _ if *multilabel => return None,
            ("confusion_matrix", _) => return None,
            ("roc_curve", _) => return Some(roc_curve(is, s).map(roc_json)),
            ("precision_recall_curve", _) => {
                return Some(precision_recall_curve(is, s).map(precision_recall_json));
            }
            ("roc_auc_score", true) if self.one_vs_one() => {
                roc_auc_one_vs_one(y, s, outputs, self.average()?)
            }
            ("roc_auc_score", true) => roc_auc_one_vs_rest(y, s, outputs, self.average()?),
            ("roc_auc_score", false) => roc_auc(is, s),
            ("average_precision_score", true) => {
                average_precision_one_vs_rest(y, s, outputs, self.average()?)
            }
            ("average_precision_score", false) => average_precision(is, s),
            ("best_fbeta", _) => best_threshold(is, s, beta).map(|best| best.fbeta),
            ("log_loss" | "cross_entropy", _) => log_loss(y, s, outputs),
            ("brier_score_loss", _) => brier_score(y, s, outputs),
            ("calibration_error", _) => calibration_error(y, s, outputs, self.count("bins")),
            ("top_k_accuracy_score", _) => top_k_accuracy(y, s, outputs, self.count("k")),
            ("accuracy_score", _) => accuracy(y, p),
            ("matthews_corrcoef", _) => matthews(y, p),
            ("balanced_accuracy_score", _) if self.adjusted() => adjusted_balanced_accuracy(y, p),
            ("balanced_accuracy_score", _) => balanced_accuracy(y, p),
            ("cohen_kappa_score", _) => ours::kappa(y, p, self.kappa()),
            ("precision_score", _) => precision(y, p, self.average()?),
            ("recall_score", _) => recall(y, p, self.average()?),
            ("f1_score", _) => f1(y, p, self.average()?),
            ("fbeta_score", _) => fbeta(y, p, beta, self.average()?),
            ("jaccard_score", _) => jaccard(y, p, self.average()?),
            ("specificity", _) => specificity(y, p, self.average()?),
            (unknown, _) => panic!("unknown metric {unknown}"),
        };
        Some(score.map(|score| json!(score)))
    }

    fn of_class<L>(&self, class: &ClassReport<L>) -> Option<f64> {
        match self.metric {
            "precision_score" => class.precision(),
            "recall_score" => class.recall(),
            "f1_score" => class.f1(),
            "fbeta_score" => class.fbeta(self.beta()).unwrap(),
            "jaccard_score" => class.jaccard(),
            "specificity" => class.specificity(),
            unknown => panic!("unknown metric {unknown}"),
        }
    }

    fn area(&self, report: &CurveReport) -> Option<f64> {
        if self.metric == "roc_auc_score" { report.roc_auc } else { report.average_precision }
    }

    fn average<L: From<u8>>(&self) -> Option<Average<L>> {
        Some(match self.params["average"].as_str()? {
            "binary" => Average::Binary(1.into()),
            "micro" => Average::Micro,
            "macro" => Average::Macro,
            "weighted" => Average::Weighted,
            unknown => panic!("unknown average {unknown}"),
        })
    }

    fn kappa(&self) -> Kappa {
        match self.params["weights"].as_str() {
            None => Kappa::Plain,
            Some("linear") => Kappa::Linear,
            Some("quadratic") => Kappa::Quadratic,
            Some(unknown) => panic!("unknown kappa weights {unknown}"),
        }
    }

    fn outputs(&self) -> Outputs {
        match self.data.columns {
            1 => Outputs::binary_probabilities(),
            classes if self.data.logits => Outputs::logits(classes),
            classes => Outputs::probabilities(classes),
        }
    }

    fn positives(&self) -> Vec<bool> {
        flags(&self.data.truth)
    }

    fn beta(&self) -> f64 {
        self.params["beta"].as_f64().unwrap_or(1.0)
    }

    fn count(&self, name: &str) -> usize {
        self.params[name].as_u64().unwrap_or(1) as usize
    }

    fn adjusted(&self) -> bool {
        self.params["adjusted"] == true
    }

    fn one_vs_one(&self) -> bool {
        self.params["multi_class"] == "ovo"
    }
}

fn flags(labels: &[i64]) -> Vec<bool> {
    labels.iter().map(|&label| label == 1).collect()
}

fn roc_json(points: Vec<RocPoint>) -> Value {
    json!({
        "fpr": Vec::from_iter(points.iter().map(|point| point.false_positive_rate)),
        "tpr": Vec::from_iter(points.iter().map(|point| point.true_positive_rate)),
        "thresholds": Vec::from_iter(points.iter().map(|point| point.threshold)),
    })
}

fn precision_recall_json(points: Vec<PrecisionRecallPoint>) -> Value {
    json!({
        "precision": Vec::from_iter(points.iter().map(|point| point.precision)),
        "recall": Vec::from_iter(points.iter().map(|point| point.recall)),
        "thresholds": Vec::from_iter(points.iter().filter_map(|point| point.threshold)),
    })
}
