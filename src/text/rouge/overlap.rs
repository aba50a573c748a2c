//! What each variant of ROUGE counts, and the formula that they share.

use std::ops::Range;

use super::RougeVariant;
use crate::Result;
use crate::numeric::check;
use crate::numeric::scratch::{refill, reset_ids};
use crate::text::overlap::lcs;
use crate::text::overlap::line_union::LineUnion;
use crate::text::overlap::masks::Masks;
use crate::text::overlap::ngram::{self, Matcher};
use crate::text::overlap::one_pass::{self, Shared};
use crate::text::overlap::skip_bigram::{self, SkipMatcher};
use crate::text::overlap::strips::{Strips, check_table_size};
use crate::text::tokens::segment::{Pair, Segment};

/// The units that two texts share, and that each has.
#[derive(Clone, Copy, Default)]
pub(super) struct Overlap {
    hits: u64,
    reference: u64,
    candidate: u64,
    texts: Compared,
}

/// How two texts compare, if neither has a unit. It is as wide as a count, which leaves an
/// [`Overlap`] no padding, and so makes it quick to copy.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u64)]
pub(super) enum Compared {
    #[default]
    Not,
    Different,
    Equal,
}

impl Compared {
    pub(super) fn of(are_equal: bool) -> Self {
        if are_equal { Self::Equal } else { Self::Different }
    }
}

impl Overlap {
    /// Precision, recall and F1, unless there is nothing to go by.
    #[inline]
    pub(super) fn scores(self) -> Option<[f64; 3]> {
        if self.hits == 0 {
            let is_defined = !self.is_empty() || self.texts != Compared::Not;
            return is_defined
                .then_some([f64::from(self.is_empty() && self.texts == Compared::Equal); 3]);
        }
        // The CPU converts a signed integer in one step.
        let float = |count: u64| count as i64 as f64;
        Some(ratios(float(self.hits), float(self.reference), float(self.candidate)))
    }

    #[inline]
    fn is_empty(self) -> bool {
        self.reference == 0 && self.candidate == 0
    }

    /// Lets a comparison of the texts decide the scores if neither side has a unit.
    #[inline]
    pub(super) fn or_compare(self, compare: impl FnOnce() -> Compared) -> Self {
        if self.is_empty() { Self { texts: compare(), ..self } } else { self }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            hits: self.hits + other.hits,
            reference: self.reference + other.reference,
            candidate: self.candidate + other.candidate,
            texts: self.texts.max(other.texts),
        }
    }

    pub(super) fn f1(self) -> Option<f64> {
        self.scores().map(|[_, _, f1]| f1)
    }

    /// The overlap with the higher F1, or this one on a tie.
    pub(super) fn or_better(self, other: Self) -> Self {
        if other.f1() > self.f1() { other } else { self }
    }

    #[inline]
    fn of(hits: u64, pair: Pair<'_>, units: impl Fn(usize) -> u64) -> Self {
        Self {
            hits,
            reference: units(pair.reference.len()),
            candidate: units(pair.candidate.len()),
            texts: Compared::Not,
        }
    }
}

/// Precision, recall and F1, from the units that two texts share and those that each has.
#[inline(always)]
pub(super) fn ratios(hits: f64, reference: f64, candidate: f64) -> [f64; 3] {
    let (precision, recall) = (hits / candidate, hits / reference);
    [precision, recall, 2.0 * precision * recall / (precision + recall)]
}

/// How far after its first token a skip-bigram's second may be.
fn reach(max_gap: Option<usize>) -> usize {
    max_gap.map_or(usize::MAX, |gap| gap.saturating_add(1))
}

/// The highest order of ROUGE-N among some variants, or else 0.
#[inline]
pub(super) fn max_order(variants: &[RougeVariant]) -> usize {
    let order = |variant: &RougeVariant| if let RougeVariant::N(n) = *variant { n } else { 0 };
    variants.iter().map(order).max().unwrap_or(0)
}

/// Refuses ROUGE-Lsum if it would take too long. The first `candidate_lines` of `lines` are the
/// candidate's, and the rest are those of all its references.
pub(super) fn check_lines(lines: &Segment, candidate_lines: usize) -> Result<()> {
    let all_lines = lines.len();
    let size = |run: Range<usize>| (run.len() as u64, lines.joined(run).len() as u64);
    let ((rows, row_tokens), (columns, column_tokens)) =
        (size(candidate_lines..all_lines), size(0..candidate_lines));
    // A step is one column of 64 rows. Each pair of lines also takes a few steps to start, and
    // another for every two reference tokens that it enters in the table of matches.
    let steps = (rows + row_tokens / 64) * column_tokens + (4 * rows + row_tokens / 2) * columns;
    check::limit("the number of steps to compare all sentences", steps, 1_000_000_000)
}

#[derive(Default)]
pub(super) struct Counter {
    ngrams: Matcher,
    ngram_matches: Vec<u64>,
    masks: Masks,
    /// What the pair has in common, if one pass could find all that is asked.
    shared: Option<Shared>,
    skip_bigrams: SkipMatcher,
    strips: Strips,
    line_union: LineUnion,
    unused: Vec<u32>,
}

impl Counter {
    /// Refuses a segment if any of the variants but Lsum would take too long on it.
    #[inline]
    pub(super) fn check_size(
        &mut self,
        variants: &[RougeVariant],
        segment: &Segment,
    ) -> Result<()> {
        // Even 256 variants of any kind are within their limits on such a segment.
        if segment.ids.len() + segment.len() <= 512 {
            return Ok(());
        }
        ngram::check_size(segment, max_order(variants))?;
        if variants.contains(&RougeVariant::L) {
            let candidate = segment.candidate().len();
            check_table_size(segment.ids.len() - candidate, candidate)?;
        }
        let reaches = variants.iter().filter_map(|variant| match *variant {
            RougeVariant::S(max_gap) | RougeVariant::Su(max_gap) => Some(reach(max_gap)),
            RougeVariant::N(_) | RougeVariant::L | RougeVariant::Lsum => None,
        });
        self.skip_bigrams.check_size(segment, reaches)
    }

    /// Starts on a pair, with one pass for all orders of n-gram.
    #[inline]
    pub(super) fn start(&mut self, pair: Pair<'_>, max_order: usize) {
        self.shared = if max_order <= 2 { one_pass::shared(&mut self.masks, pair) } else { None };
        if max_order > 0 && self.shared.is_none() {
            self.ngrams.add_matches([pair], refill(&mut self.ngram_matches, max_order, 0));
        }
    }

    /// The overlap of the pair that was started on, each text being one sentence.
    #[inline]
    pub(super) fn count(&mut self, variant: RougeVariant, pair: Pair<'_>) -> Result<Overlap> {
        Ok(match variant {
            RougeVariant::N(order) => {
                let matches = self.shared.as_ref().map_or(&self.ngram_matches[..], |it| &it.ngrams);
                Overlap::of(matches[order - 1], pair, |len| ngram::total(len, order))
            }
            RougeVariant::L | RougeVariant::Lsum => {
                let hits = match self.shared {
                    Some(shared) => shared.subsequence,
                    None => lcs::length_of(&mut self.strips, pair)? as u64,
                };
                Overlap::of(hits, pair, |len| len as u64)
            }
            RougeVariant::S(max_gap) => self.count_skip_bigrams(pair, reach(max_gap)),
            RougeVariant::Su(max_gap) => {
                // ROUGE-1.5.5 leaves out each text's last unigram.
                let [reference, candidate] =
                    [pair.reference, pair.candidate].map(|ids| &ids[..ids.len().saturating_sub(1)]);
                let (shorter, mut hits) = (Pair { reference, candidate, ..pair }, [0]);
                self.ngrams.add_matches([shorter], &mut hits);
                let unigrams = Overlap::of(hits[0], shorter, |len| len as u64);
                self.count_skip_bigrams(pair, reach(max_gap)).plus(unigrams)
            }
        })
    }

    fn count_skip_bigrams(&mut self, pair: Pair<'_>, reach: usize) -> Overlap {
        let hits = self.skip_bigrams.matches(pair, reach);
        Overlap::of(hits, pair, |len| skip_bigram::total(len, reach))
    }

    /// ROUGE-Lsum between two runs of the texts of `lines`.
    ///
    /// A reference token is a hit if it is in its line's LCS with some candidate line, and the
    /// candidate still has a copy of it that no hit has used.
    pub(super) fn count_by_lines(
        &mut self,
        lines: &Segment,
        reference: Range<usize>,
        candidate: Range<usize>,
    ) -> Result<Overlap> {
        let whole = Pair {
            reference: lines.joined(reference.clone()),
            candidate: lines.joined(candidate.clone()),
            id_count: lines.id_count,
        };
        if reference.len() == 1 && candidate.len() == 1 {
            self.start(whole, 0);
            return self.count(RougeVariant::L, whole);
        }
        let unused = reset_ids(&mut self.unused, lines.id_count, whole.ids(), 0);
        whole.candidate.iter().for_each(|&id| unused[id as usize] += 1);

        let is_in_union = self.line_union.find(&mut self.strips, lines, reference, candidate)?;
        let mut hits = 0;
        for (&id, &is_in_union) in whole.reference.iter().zip(is_in_union) {
            let is_hit = is_in_union & (unused[id as usize] > 0);
            unused[id as usize] -= u32::from(is_hit);
            hits += u64::from(is_hit);
        }
        Ok(Overlap::of(hits, whole, |len| len as u64))
    }
}
