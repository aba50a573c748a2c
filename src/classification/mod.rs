//! Metrics for classifiers, computed from predicted labels, scores, probabilities or logits.
//!
//! | You have | One call | Accumulator |
//! | --- | --- | --- |
//! | A predicted label for each row | [`accuracy`], [`precision`], [`recall`], [`f1`], [`fbeta`], [`specificity`], [`jaccard`], [`dice`], [`mean_iou`], [`hamming_loss`], [`balanced_accuracy`], [`matthews`], [`kappa`], [`report`] | [`ConfusionMatrix`] |
//! | A set of labels for each row | [`multilabel_report`] | [`MultilabelStats`] |
//! | A tag for each token | [`entity_precision`], [`entity_recall`], [`entity_f1`], [`entity_report`] | [`EntityStats`] |
//! | Logits or probabilities | [`argmax`], [`top_k_accuracy`], [`log_loss`], [`perplexity`], [`brier_score`], [`calibration_error`], [`calibration_curve`], [`bits_per_byte`] | [`OutputStats`], [`BitsPerByte`] |
//! | Logits or probabilities, to be scored as labels | [`argmax_padded`], then any function of labels | [`OutputConfusion`], [`MultilabelOutputs`] |
//! | Two models' logits | [`kl_divergence`], [`top_1_agreement`] | [`Divergence`] |
//! | One score for each row, and two classes | [`roc_auc`], [`average_precision`], [`roc_curve`], [`precision_recall_curve`], [`best_threshold`], [`threshold_for_precision`], [`threshold_for_recall`] | [`Curves`], or [`BinnedAuc`] in fixed memory |
//! | A score for each class, and one true class | [`roc_auc_one_vs_rest`], [`roc_auc_one_vs_one`], [`average_precision_one_vs_rest`] | [`MulticlassCurves`] |
//! | A score for each label, and a set of true labels | [`multilabel_roc_auc`], [`multilabel_average_precision`] | [`MultilabelCurves`] |
//!
//! Labels are any `Ord + Hash + Clone` type, such as integers, `bool`s, strings or enums. Beside a
//! model's outputs, the truth is a class number, or [`Target`]. The outputs are one flat, row-major
//! slice, and [`Outputs`] says whether they are logits, probabilities or other scores.
//!
//! Every accumulator but [`EntityStats`] takes sample weights through `update_weighted`.
//! [`MetricSet`] and [`OutputMetricSet`] choose scores by name at run time.
//!
//! ```
//! use metrics::Accumulator;
//! use metrics::classification::{self, Average, ConfusionMatrix};
//!
//! let truth = ["spam", "spam", "ham", "ham"];
//! let guesses = ["spam", "ham", "ham", "ham"];
//! assert_eq!(classification::recall(&truth, &guesses, Average::Binary("spam"))?, 0.5);
//!
//! let mut weighted = ConfusionMatrix::default();
//! weighted.update_weighted(&truth, &guesses, &[3.0, 1.0, 1.0, 1.0])?;
//! assert_eq!(weighted.compute()?.recall(Average::Binary("spam"))?, 0.75);
//! # Ok::<(), metrics::Error>(())
//! ```

mod average;
mod class;
mod curves;
mod decided;
mod entities;
mod entries;
mod evidence;
mod labels;
mod language;
mod listing;
mod multilabel;
mod nested;
mod outputs;
mod sets;
mod target;
mod weights;

pub use average::{Average, UndefinedClasses};
pub use class::ClassReport;
pub use curves::*;
pub use decided::*;
pub use entities::*;
pub use labels::*;
pub use language::*;
pub use multilabel::*;
pub use outputs::*;
pub use sets::*;
pub use target::Target;
