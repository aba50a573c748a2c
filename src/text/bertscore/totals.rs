//! What an accumulator remembers, which is also its saved state.

use std::sync::Arc;

use super::matching::Raw;
use super::pipeline::Matched;
use super::report::{BertScoreReport, BertScoreSegment};
use crate::mean::Sum;
use crate::text::metric::{Seen, yes_no};
use crate::text::tokenize::Letters;
use crate::{Error, Result, UndefinedParts, check};

/// Everything that decides a score.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Config {
    /// The model's name.
    pub(super) model: String,
    /// `None` if the user brings the embeddings.
    pub(super) encoding: Option<Encoding>,
    /// The precision, recall and F1 that rescale to 0, or nothing.
    #[cfg_attr(feature = "serde", serde(with = "crate::state::floats"))]
    pub(super) baseline: Vec<f64>,
    pub(super) undefined_parts: UndefinedParts,
}

/// How the built-in encoder turns text into weighted embeddings.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Encoding {
    /// The fingerprint of the tokenizer and of the weights used.
    pub(super) fingerprint: u64,
    pub(super) layer: usize,
    pub(super) leading_space: bool,
    /// The fingerprint of the idf weights.
    pub(super) idf: Option<u64>,
}

impl Config {
    pub(super) fn has_valid_baseline(&self) -> bool {
        matches!(self.baseline.len(), 0 | 3)
            && self.baseline.iter().all(|b| (-1.0..1.0).contains(b))
    }

    pub(super) fn segment(&self, matched: Matched) -> Option<BertScoreSegment> {
        let Matched { raw, truncated_candidate, truncated_references, .. } = matched;
        let [precision, recall, f1] = self.rescale(raw?);
        Some(BertScoreSegment { precision, recall, f1, truncated_candidate, truncated_references })
    }

    fn rescale(&self, mut scores: Raw) -> [f64; 3] {
        for (score, baseline) in scores.iter_mut().zip(&self.baseline) {
            *score = (*score - baseline) / (1.0 - baseline);
        }
        scores
    }

    /// A loaded model is known by its fingerprint, whatever its folder was called.
    fn agrees_with(&self, other: &Self) -> bool {
        (self.encoding.is_some() || self.model == other.model)
            && self.encoding == other.encoding
            && self.baseline == other.baseline
            && self.undefined_parts == other.undefined_parts
    }

    /// The part of the signature that says where the embeddings come from.
    fn reading(&self) -> String {
        let model = self.model.escape_debug();
        let Some(Encoding { fingerprint, layer, leading_space, idf }) = self.encoding else {
            return format!("model:{model}");
        };
        let space = yes_no(leading_space);
        let idf = idf.map_or("no".into(), |idf| format!("{idf:016x}"));
        format!("model:{model}|weights:{fingerprint:016x}|layer:{layer}|space:{space}|idf:{idf}")
    }

    /// The part that says what is done with their scores.
    fn scoring(&self) -> String {
        let baseline = match self.baseline[..] {
            [precision, recall, f1] => format!("{precision},{recall},{f1}"),
            _ => "no".into(),
        };
        format!("baseline:{baseline}|undefined:{}", self.undefined_parts.name())
    }
}

#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Totals {
    pub(super) config: Arc<Config>,
    /// Precision, recall and F1 before rescaling, over the defined segments.
    sums: [Sum; 3],
    seen: Seen,
    undefined_segments: u64,
    truncated_candidates: u64,
    truncated_references: u64,
}

impl Totals {
    pub(super) fn new(config: Arc<Config>) -> Self {
        Self {
            config,
            sums: Default::default(),
            seen: Seen::default(),
            undefined_segments: 0,
            truncated_candidates: 0,
            truncated_references: 0,
        }
    }

    pub(super) fn emptied(&self) -> Self {
        Self::new(Arc::clone(&self.config))
    }

    pub(super) fn add(&mut self, segment: &Matched) {
        self.sums.iter_mut().zip(segment.raw.iter().flatten()).for_each(|(sum, &x)| sum.add(x));
        // Letters only warn of scripts without spaces, which a model's tokenizer can read.
        self.seen.add(&Seen::segment(segment.references, Some(Letters::default())));
        self.undefined_segments += u64::from(segment.raw.is_none());
        self.truncated_candidates += u64::from(segment.truncated_candidate);
        self.truncated_references += segment.truncated_references.len() as u64;
    }

    pub(super) fn merge(&mut self, other: &Self) -> Result<()> {
        if !Arc::ptr_eq(&self.config, &other.config) && !self.config.agrees_with(&other.config) {
            let [ours, theirs] = [&self.config, &other.config]
                .map(|config| format!("{}|{}", config.reading(), config.scoring()));
            return Err(Error::ConfigMismatch { ours, theirs });
        }
        check::merged_count(self.largest_count(), other.largest_count())?;
        self.sums.iter_mut().zip(other.sums).for_each(|(ours, theirs)| ours.merge(theirs));
        self.seen.add(&other.seen);
        self.undefined_segments += other.undefined_segments;
        self.truncated_candidates += other.truncated_candidates;
        self.truncated_references += other.truncated_references;
        Ok(())
    }

    fn largest_count(&self) -> u64 {
        self.seen.largest().max(self.truncated_references)
    }

    pub(super) fn compute(&self) -> Result<BertScoreReport> {
        if self.seen.segments == 0 {
            return Err(Error::Empty { input: "segments" });
        }
        let undefined = self.undefined_segments as f64;
        let defined = self.seen.segments as f64 - undefined;
        let mut means = [0.0; 3];
        for (mean, sum) in means.iter_mut().zip(self.sums) {
            *mean = self
                .config
                .undefined_parts
                .mean(sum.value(), defined, undefined)
                .ok_or(UNDEFINED)?;
        }
        let [precision, recall, f1] = self.config.rescale(means);
        Ok(BertScoreReport {
            precision,
            recall,
            f1,
            segments: self.seen.segments,
            undefined_segments: self.undefined_segments,
            truncated_candidates: self.truncated_candidates,
            truncated_references: self.truncated_references,
            signature: self.seen.signature(self.config.reading(), self.config.scoring()),
        })
    }
}

pub(super) const UNDEFINED: Error = Error::Undefined {
    metric: "BERTScore",
    reason: "both texts are blank, or all of a text's tokens have weight 0 (as under idf from a \
             single reference), or precision and recall add up to 0",
};

#[cfg(feature = "serde")]
impl crate::state::State for Totals {
    const KIND: &'static str = "bertscore";

    fn check(&self) -> Result<(), String> {
        use crate::state::require;
        // Precision and recall that nearly cancel can make F1 this large, and no larger.
        const MAX_F1: f64 = 4.0 / f64::EPSILON;

        require(self.config.has_valid_baseline(), "the baseline is not three values below 1")?;
        require(self.largest_count() <= check::MAX_COUNT, "a count is too large")?;
        require(self.seen.is_consistent(), "the counts of segments and references disagree")?;
        require(
            self.undefined_segments.max(self.truncated_candidates) <= self.seen.segments,
            "more segments are undefined or truncated than were seen",
        )?;
        let defined = (self.seen.segments - self.undefined_segments) as f64 * (1.0 + 1e-12);
        let mut bounded = self.sums.iter().zip([1.0, 1.0, MAX_F1]);
        require(
            bounded.all(|(sum, largest)| sum.value().abs() <= largest * defined),
            "a sum is more than its segments can add up to",
        )
    }
}
