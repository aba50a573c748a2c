//! Measures what two sequences of ids have in common. Nothing here knows a metric.

pub(super) mod edit_distance;
pub(super) mod edit_path;
pub(super) mod lanes;
pub mod lcs;
pub(super) mod line_union;
pub(super) mod masks;
pub mod ngram;
pub(super) mod occurrences;
pub(super) mod one_pass;
mod postings;
pub(super) mod recurrence;
pub(super) mod skip_bigram;
pub(super) mod strips;
