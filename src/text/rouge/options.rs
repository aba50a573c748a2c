//! ROUGE's options, and the way from a segment to its scores under them.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::overlap::{Compared, Counter, Overlap, check_lines, max_order};
use super::variant::{ByVariant, ROUGE};
use super::{RougeReport, RougeScore, RougeScores, RougeVariant};
use crate::engine::{Differences, Parts};
use crate::numeric::scratch::{refill, scratch};
use crate::text::lexicon::stemmer::Stems;
use crate::text::overlap::ngram::check_order;
use crate::text::scoring::metric::{Context, TextMetric};
use crate::text::scoring::seen::yes_no;
use crate::text::tokens::input::Input;
use crate::text::tokens::references::is_blank;
use crate::text::tokens::segment::{Pair, Reader, Segment};
use crate::text::tokens::sentences;
use crate::text::tokens::tokenize::{Case, Splitter};
use crate::text::tokens::unicode::is_space;
use crate::text::tokens::vocabulary::Vocabulary;
use crate::text::{Stemmer, Tokenizer};
use crate::{Error, Result, ScoreList, UndefinedParts};

/// As in rouge_score, shorter words are not stemmed.
pub(super) const SHORTEST_STEMMED: usize = 4;

#[derive(Debug, Clone)]
pub(crate) struct Options {
    pub(crate) variants: ByVariant<RougeVariant>,
    pub(super) tokenizer: Tokenizer,
    pub(super) lowercase: bool,
    pub(super) stemmer: Stemmer,
    pub(super) pool_references: bool,
    pub(super) undefined_parts: UndefinedParts,
    /// Unless they are set, these two depend on the tokenizer.
    pub(super) split_sentences: Option<bool>,
    pub(super) compare_short_texts: Option<bool>,
}

impl Default for Options {
    fn default() -> Self {
        Self::of(&[RougeVariant::N(1), RougeVariant::N(2), RougeVariant::L])
    }
}

#[derive(Default)]
pub(crate) struct Buffers {
    pub(super) counter: Counter,
    /// Lsum reads the texts apart, so that every limit is checked before any variant starts.
    lines: Reader,
    pub(super) stems: Stems<SHORTEST_STEMMED>,
    /// Each variant's overlap with the references so far.
    overlaps: Vec<Overlap>,
}
scratch!(Buffers);

/// The sums of each variant's precision, recall and F1.
pub(super) type Means = ByVariant<[Parts; 3]>;

impl Buffers {
    /// Adds the scores of the segment that was just compared.
    #[inline]
    pub(super) fn add_to(&self, means: &mut Means) {
        for (means, overlap) in means.iter_mut().zip(&self.overlaps) {
            let scores = overlap.scores();
            for (index, mean) in means.iter_mut().enumerate() {
                mean.push(scores.map(|scores| scores[index]));
            }
        }
    }
}

impl Options {
    #[inline]
    pub(crate) fn of(variants: &[RougeVariant]) -> Self {
        Self {
            variants: ByVariant::from_slice(variants),
            tokenizer: Tokenizer::Words,
            lowercase: false,
            stemmer: Stemmer::None,
            pool_references: false,
            undefined_parts: UndefinedParts::default(),
            split_sentences: None,
            compare_short_texts: None,
        }
    }

    /// Whether ROUGE-Lsum is computed, and finds the sentences of a text with no line break.
    fn splits_sentences(&self) -> bool {
        self.variants.contains(&RougeVariant::Lsum)
            && self.split_sentences.unwrap_or(self.tokenizer != Tokenizer::RougeScore)
    }

    pub(super) fn compares_short_texts(&self) -> bool {
        self.compare_short_texts.unwrap_or(self.tokenizer != Tokenizer::RougeScore)
    }

    pub(super) fn splitter(&self) -> Splitter<'_> {
        self.tokenizer.splitter().lowercase(self.lowercase, Case::LowerText)
    }

    /// Reads texts as the ids of their words, or of their stems.
    pub(super) fn read<'a>(
        &self,
        texts: impl Iterator<Item = &'a str>,
        reader: &mut Reader,
        stems: &mut Stems<SHORTEST_STEMMED>,
    ) -> Result<()> {
        reader.read_words(&self.splitter(), texts)?;
        self.stem(&mut reader.segment, &reader.vocabulary, stems)
    }

    /// Replaces the ids of `words` by those of their stems, if there is a stemmer.
    #[inline]
    pub(super) fn stem(
        &self,
        segment: &mut Segment,
        words: &Vocabulary,
        stems: &mut Stems<SHORTEST_STEMMED>,
    ) -> Result<()> {
        if self.stemmer != Stemmer::None {
            self.stemmer.check_present()?;
            stems.replace(&self.stemmer, words, segment)?;
        }
        Ok(())
    }

    /// The overlap with the references before the one at `index`, and with that one.
    #[inline]
    fn combined(&self, before: Overlap, index: usize, overlap: Overlap) -> Overlap {
        match index {
            0 => overlap,
            _ if self.pool_references => before.plus(overlap),
            _ => before.or_better(overlap),
        }
    }

    /// Whether a candidate equals the reference at `index`, for when neither has anything to count.
    /// Their tokens decide if they have any, and otherwise their `texts` do, unless both are blank.
    #[cold]
    fn compare_texts(
        &self,
        tokens: Option<Pair<'_>>,
        texts: Option<&[&str]>,
        index: usize,
    ) -> Compared {
        if !self.compares_short_texts() {
            return Compared::Not;
        }
        if let Some(pair) = tokens.filter(|pair| pair.ids().next().is_some()) {
            return Compared::of(pair.reference == pair.candidate);
        }
        let texts = texts.map_or([""; 2], |texts| [texts[0], texts[1 + index]]);
        let [candidate, reference] = texts.map(|text| text.chars().filter(|&c| !is_space(c)));
        if texts.into_iter().all(is_blank) {
            Compared::Not
        } else {
            Compared::of(candidate.eq(reference))
        }
    }

    /// Reads each sentence of a segment as a text of its own, and returns where each text's end.
    fn read_sentences(
        &self,
        texts: &[&str],
        input: &Input<'_>,
        buffers: &mut Buffers,
    ) -> Result<SmallVec<[usize; 8]>> {
        let (mut pieces, mut ends) = (SmallVec::<[Cow<'_, str>; 32]>::new(), SmallVec::new());
        for (index, &text) in texts.iter().enumerate() {
            // A normalizer may have removed the line breaks and the punctuation.
            let (text, normalizer) = match input.unnormalized {
                Some((before, normalizer)) if !sentences::has_lines(text) => {
                    (before[index], Some(normalizer))
                }
                Some(_) | None => (text, None),
            };
            let first = pieces.len();
            if self.splits_sentences() && !sentences::has_lines(text) {
                sentences::split(text, |sentence| pieces.push(sentence.into()));
            } else {
                pieces.extend(text.split('\n').filter(|line| !line.is_empty()).map(Cow::from));
            }
            if let Some(normalizer) = normalizer {
                for piece in &mut pieces[first..] {
                    *piece = normalizer.normalize(piece)?.into();
                }
            }
            ends.push(pieces.len());
        }
        self.read(pieces.iter().map(|piece| &**piece), &mut buffers.lines, &mut buffers.stems)?;
        Ok(ends)
    }

    fn lsum_overlap(
        &self,
        texts: &[&str],
        input: &Input<'_>,
        buffers: &mut Buffers,
    ) -> Result<Overlap> {
        let ends = self.read_sentences(texts, input, buffers)?;
        let (sentences, mut combined) = (&buffers.lines.segment, Overlap::default());
        check_lines(sentences, ends[0])?;
        for (index, bounds) in ends.windows(2).enumerate() {
            let overlap =
                buffers.counter.count_by_lines(sentences, bounds[0]..bounds[1], 0..ends[0])?;
            let overlap = overlap.or_compare(|| self.compare_texts(None, Some(texts), index));
            combined = self.combined(combined, index, overlap);
        }
        Ok(combined)
    }

    /// Reads a segment, and leaves each variant's overlap in the `buffers`.
    fn compare_segment(&self, input: &mut Input<'_>, buffers: &mut Buffers) -> Result<()> {
        let lsum = self.variants.iter().position(|&it| it == RougeVariant::Lsum);
        let has_others = self.variants.len() > usize::from(lsum.is_some());
        match input.texts {
            None => self.check_takes_tokens()?,
            Some(texts) if has_others => {
                self.read(texts.iter().copied(), input.reader_mut(), &mut buffers.stems)?;
            }
            Some(_) => {}
        }
        if has_others {
            buffers.counter.check_size(&self.variants, input.segment())?;
        }
        if let (Some(index), Some(texts)) = (lsum, input.texts) {
            let overlap = self.lsum_overlap(texts, input, buffers)?;
            refill(&mut buffers.overlaps, self.variants.len(), Overlap::default())[index] = overlap;
        }
        if has_others { self.compare_ids(input.segment(), input.texts, buffers) } else { Ok(()) }
    }

    /// Finds the overlap of every variant but Lsum, once the segment has been read.
    pub(super) fn compare_ids(
        &self,
        segment: &Segment,
        texts: Option<&[&str]>,
        Buffers { counter, overlaps, .. }: &mut Buffers,
    ) -> Result<()> {
        let variants = &self.variants[..];
        overlaps.resize(variants.len(), Overlap::default());
        for (index, pair) in segment.pairs().enumerate() {
            counter.start(pair, max_order(variants));
            let compare = || self.compare_texts(Some(pair), texts, index);
            for (&variant, so_far) in variants.iter().zip(&mut *overlaps) {
                if variant != RougeVariant::Lsum {
                    let overlap = counter.count(variant, pair)?.or_compare(compare);
                    *so_far = self.combined(*so_far, index, overlap);
                }
            }
        }
        Ok(())
    }

    /// Refuses ready tokens if the options need text.
    fn check_takes_tokens(&self) -> Result<()> {
        if self.variants.contains(&RougeVariant::Lsum) {
            let requirement = "without Lsum for ready tokens, which have no lines";
            return Err(Error::parameter("variants", &self.variants, requirement));
        }
        if self.stemmer != Stemmer::None {
            let requirement = "`Stemmer::None` for ready tokens, which are not text";
            return Err(Error::parameter("the stemmer", &self.stemmer, requirement));
        }
        Ok(())
    }

    /// The score of each variant in turn, if any is defined.
    #[inline]
    fn scores(&self, each: impl Iterator<Item = Option<RougeScore>>) -> Result<RougeScores> {
        let (mut scores, mut any_defined) = (RougeScores(SmallVec::new()), false);
        for (&variant, score) in self.variants.iter().zip(each) {
            scores.0.push((variant, score));
            any_defined |= score.is_some();
        }
        if any_defined { Ok(scores) } else { Err(UNDEFINED) }
    }

    fn mean(&self, sums: &[Parts; 3]) -> Option<RougeScore> {
        let [precision, recall, f1] = sums.map(|sum| sum.mean(self.undefined_parts));
        Some(RougeScore { precision: precision?, recall: recall?, f1: f1? })
    }
}

pub(super) const UNDEFINED: Error = Error::Undefined {
    metric: "ROUGE",
    reason: "neither the candidate nor the reference has enough tokens",
};

impl TextMetric for Options {
    const NAME: &'static str = "ROUGE";
    type Scratch = Buffers;
    type Totals = Means;
    type Score = RougeScores;
    type Report = RougeReport;

    fn compare(&self, other: &Self, found: &mut Differences) {
        found.compare("variants", &self.variants, &other.variants);
        found.compare("tokenizer", &self.tokenizer, &other.tokenizer);
        found.compare("lowercase", &self.lowercase, &other.lowercase);
        found.compare("stemmer", &self.stemmer, &other.stemmer);
        found.compare("pool_references", &self.pool_references, &other.pool_references);
        found.compare("undefined_parts", &self.undefined_parts, &other.undefined_parts);
        found.compare("split_sentences", &self.splits_sentences(), &other.splits_sentences());
        found.compare(
            "compare_short_texts",
            &self.compares_short_texts(),
            &other.compares_short_texts(),
        );
    }

    fn check(&self) -> Result<()> {
        let count = self.variants.len();
        if !(1..=256).contains(&count) {
            return Err(Error::parameter("the number of variants", count, "from 1 to 256"));
        }
        for (index, variant) in self.variants.iter().enumerate() {
            if self.variants[..index].contains(variant) {
                return Err(Error::Duplicate { input: "variants", index });
            } else if let RougeVariant::N(order) = *variant {
                check_order("the order of ROUGE-N", order)?;
            }
        }
        Ok(())
    }

    fn zero(&self) -> Means {
        Means::from_elem(Default::default(), self.variants.len())
    }

    fn add(&self, input: &mut Input<'_>, buffers: &mut Buffers, means: &mut Means) -> Result<()> {
        self.compare_segment(input, buffers).map(|()| buffers.add_to(means))
    }

    fn score(&self, means: &Means) -> Result<RougeScores> {
        self.scores(means.iter().map(|sums| self.mean(sums)))
    }

    /// A single segment's scores need no sums.
    #[inline]
    fn score_segment(
        &self,
        input: &mut Input<'_>,
        buffers: &mut Buffers,
    ) -> Result<Result<RougeScores>> {
        self.compare_segment(input, buffers)?;
        let score = |[precision, recall, f1]: [f64; 3]| RougeScore { precision, recall, f1 };
        Ok(self.scores(buffers.overlaps.iter().map(|overlap| overlap.scores().map(score))))
    }

    fn report(&self, means: &Means, context: Context<'_>) -> Result<RougeReport> {
        let references = if self.pool_references { "pooled" } else { "best" };
        let (tokens, short) =
            (self.tokenizer.describe(self.lowercase), yes_no(self.compares_short_texts()));
        let sentences = if self.splits_sentences() { "|sentences:split" } else { "" };
        Ok(RougeReport {
            scores: self.score(means)?,
            segments: context.seen.segments,
            undefined_segments: means.iter().map(|mean| mean[0].undefined).collect(),
            signature: context.signature(
                format_args!("{tokens}|stem:{}{sentences}", self.stemmer),
                format_args!(
                    "refs:{references}|short:{short}|undefined:{}",
                    self.undefined_parts.name()
                ),
            ),
        })
    }

    fn list_scores(&self, means: Result<&Means>, list: &mut ScoreList) {
        for (index, variant) in self.variants.iter().enumerate() {
            let name = variant.name();
            for (part, qualifier) in ["precision", "recall", "f1"].into_iter().enumerate() {
                let mean =
                    |means: &Means| means[index][part].mean(self.undefined_parts).ok_or(UNDEFINED);
                list.push(ROUGE, means.clone().and_then(mean)).rename(&name).qualify(qualifier);
            }
        }
    }
}
