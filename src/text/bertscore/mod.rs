//! BERTScore (Zhang et al., 2020).
//!
//! `matching` is the metric. `model` turns text into embeddings, and `pipeline` feeds it batches.

mod builder;
mod embeddings;
mod fingerprint;
#[cfg(feature = "hub")]
mod hub;
mod idf;
mod kernels;
mod known;
mod matching;
mod model;
mod pipeline;
mod report;
mod scorer;
mod totals;

pub use builder::BertScoreBuilder;
pub use embeddings::TokenEmbeddings;
pub use report::{BertScoreReport, BertScoreSegment};
pub use scorer::BertScore;
