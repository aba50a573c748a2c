//! Metrics for generated text.

#[cfg(feature = "bertscore")]
mod bertscore;
mod porter;
mod references;
#[cfg(feature = "wordnet")]
mod wordnet;

#[cfg(feature = "bertscore")]
pub use bertscore::*;
pub use references::References;
