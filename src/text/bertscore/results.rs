//! What BERTScore reports.

use std::fmt;

/// The BERTScore of one segment.
///
/// Precision and recall are means of cosines, so they lie between −1 and 1, and in practice near
/// the top of that range. Rescaling moves the score of unrelated texts to about 0, and worse ones
/// below it.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BertScoreSegment {
    /// How well the candidate's tokens are matched in the reference.
    pub precision: f64,
    /// How well the reference's tokens are matched in the candidate.
    pub recall: f64,
    /// The harmonic mean of the two. With several references, each of the three is the best that
    /// any reference gives.
    pub f1: f64,
    /// Whether the candidate was cut to the model's length, usually 512 tokens.
    pub truncated_candidate: bool,
    /// The indices of this segment's references that were cut.
    pub truncated_references: Vec<usize>,
}

/// The mean BERTScore of all segments seen.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BertScoreResult {
    /// The mean of the segments' precisions.
    pub precision: f64,
    /// The mean of the segments' recalls.
    pub recall: f64,
    /// The mean of the segments' F1 scores.
    pub f1: f64,
    /// How many segments were seen.
    pub segments: u64,
    /// How many of them have no score.
    pub undefined_segments: u64,
    /// How many candidates were cut to the model's length.
    /// [`segment_scores`](super::BertScore::segment_scores) says which.
    pub truncated_candidates: u64,
    /// How many references were cut.
    pub truncated_references: u64,
    /// The model and the settings, which scores must share to be comparable.
    pub signature: String,
}

fn write_scores(f: &mut fmt::Formatter<'_>, [precision, recall, f1]: [f64; 3]) -> fmt::Result {
    let digits = f.precision().unwrap_or(4);
    write!(
        f,
        "BERTScore F1 {f1:.digits$} (precision {precision:.digits$}, recall {recall:.digits$})"
    )
}

impl fmt::Display for BertScoreSegment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_scores(f, [self.precision, self.recall, self.f1])?;
        if self.truncated_candidate {
            write!(f, ", candidate truncated")?;
        }
        if !self.truncated_references.is_empty() {
            write!(f, ", references {:?} truncated", self.truncated_references)?;
        }
        Ok(())
    }
}

impl fmt::Display for BertScoreResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_scores(f, [self.precision, self.recall, self.f1])?;
        write!(f, ", segments: {}", self.segments)?;
        for (what, count) in [
            ("undefined", self.undefined_segments),
            ("truncated candidates", self.truncated_candidates),
            ("truncated references", self.truncated_references),
        ] {
            if count > 0 {
                write!(f, ", {what}: {count}")?;
            }
        }
        write!(f, " [{}]", self.signature)
    }
}
