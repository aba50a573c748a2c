//! Evaluation metrics for regression, classification, clustering, ranking and generated text. The
//! scores match those of scikit-learn, trec_eval, sacreBLEU, rouge_score and jiwer, apart from the
//! differences that the repository lists in `docs/coming-from-python.md`.
//!
//! Most metrics come both as a function and as an [`Accumulator`], which takes one batch at a time
//! and gives the same score.
//!
//! ```
//! use metrics::{Accumulator, regression, text};
//!
//! assert_eq!(regression::mae(&[3.0, 5.0], &[2.0, 5.5])?, 0.75);
//!
//! let mut wer = text::Wer::default();
//! for (references, transcripts) in [(["go north now"], ["go forth now"]), (["stop"], ["stop"])] {
//!     wer.update(&references, &transcripts)?;
//! }
//! assert_eq!(wer.compute()?.score, 0.25);
//! # Ok::<(), metrics::Error>(())
//! ```
//!
//! # In every module
//!
//! - The truth comes first, and the prediction second.
//! - Scores are fractions, not percentages.
//! - Bad input gives an [`Error`] that names its cause. A score that would be 0/0 is never NaN. It
//!   is [`Error::Undefined`] from a function, and `None` in a *report*, which is what an
//!   accumulator's [`compute`](Accumulator::compute) returns.
//! - Most options are set through an accumulator's `builder()`.
//! - An accumulator lists its numbers by name with [`scores`](Scored::scores).
//! - A tuple of accumulators is an accumulator too. [`ByGroup`] keeps an accumulator for each group
//!   of rows, and [`Mean`] averages numbers of your own.
//! - The [`prelude`] imports the traits that these calls need.
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! | --- | --- | --- |
//! | `parallel` | yes | Threads for large batches, in rayon's current pool |
//! | `wordnet` | yes | METEOR's English synonyms, which take 2 MB |
//! | `serde` | no | Saving and loading accumulators, histories and results |
//! | `bertscore` | no | BERTScore, from a model folder |
//! | `hub` | no | BERTScore models fetched from the Hugging Face hub |

mod compose;
mod engine;
mod error;
#[cfg(doctest)]
mod manual;
mod numeric;

pub mod classification;
pub mod clustering;
pub mod prelude;
pub mod ranking;
pub mod regression;
pub mod text;
pub mod validation;

pub use compose::{ByGroup, Group, GroupReport, Mean, MeanBuilder, MeanReport};
pub use engine::{
    Accumulator, Entry, Estimate, Goal, RowWidths, Score, ScoreList, Scored, Scores,
    UndefinedParts, Update, UpdateWeighted,
};
pub use error::{Error, Result};
pub use numeric::float::Float;
