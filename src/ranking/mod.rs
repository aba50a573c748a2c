//! Metrics for search, retrieval and recommendation, as trec_eval defines them.
//!
//! [`Judgments`] say which items are relevant to one query, and a ranking is a slice of ids, best
//! first. Ids are any `Eq + Hash` type.
//!
//! ```
//! use metrics::prelude::*;
//! use metrics::ranking::{self, Evaluator, Judgments};
//!
//! let judged = Judgments::graded([("d1", 3), ("d7", 1)])?;
//! let ranked = ["d4", "d1", "d9", "d2"];
//! assert_eq!(ranking::recall_at_k(&judged, &ranked, 3)?, 0.5);
//!
//! // Several measures in one pass, averaged over queries.
//! let mut queries: Evaluator = "ndcg@10, mrr".parse()?;
//! queries.update(&judged, &ranked)?;
//! queries.update_scored(&Judgments::relevant(["d2"]), &["d1", "d2"], &[0.3, 0.8])?;
//! assert_eq!(queries.scores()?.get("mrr")?, 0.75);
//! # Ok::<(), metrics::Error>(())
//! ```
//!
//! | Input | Use |
//! | --- | --- |
//! | One query's ranked ids | [`precision_at_k`], [`ndcg_at_k`] and the other functions, or [`Measure::score`] |
//! | Many queries | [`Measure::mean_score`], or an [`Evaluator`] |
//! | Ids with unsorted scores | [`Evaluator::update_scored`], or [`rank_by_score`] first |
//! | A matrix of scores, and each row's relevant columns | [`Evaluator::update_matrix`], [`MatrixEvaluator`] |
//! | TREC, BEIR and MS MARCO files | [`Qrels`], [`Run`] and [`Evaluator::update_run`] |
//! | Arrays of gains and scores, as in scikit-learn | [`tie_averaged_ndcg`], [`TieAveragedNdcg`] |
//!
//! An id that is ranked twice is an error, unless [`Judgments::with_padding`] names it as padding.
//! Repeats are looked for only as far down the ranking as the measures read, which for `ndcg@10` is
//! the top ten. One query may have up to 2²⁹ items.

mod evaluator;
mod functions;
mod judgments;
mod matrix;
mod measure;
mod order;
mod outcome;
mod query;
mod report;
mod tie_averaged;
mod trec;

pub use evaluator::{Evaluator, EvaluatorBuilder};
pub use functions::{
    average_precision, bpref, judged_at_k, ndcg, ndcg_at_k, precision_at_k, r_precision,
    rank_by_score, recall_at_k, reciprocal_rank, success_at_k,
};
pub use judgments::Judgments;
pub use matrix::{MatrixEvaluator, RelevantColumns};
pub use measure::Measure;
pub use report::{MeasureSummary, QueryScores, RankingReport};
pub use tie_averaged::{
    TieAveragedNdcg, TieAveragedNdcgBuilder, TieAveragedNdcgReport, tie_averaged_ndcg,
};
pub use trec::{Qrels, Run, RunScores};
