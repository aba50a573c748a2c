//! METEOR (Banerjee and Lavie, 2005), with NLTK's alignment and formula, and the paper's synonyms.

mod align;
mod explain;
#[cfg(feature = "wordnet")]
mod lemmas;
#[cfg(feature = "serde")]
mod saved;
mod synonyms;

use std::fmt;

use align::Alignment;
use synonyms::Lookup;
pub use synonyms::Synonyms;

use super::lexicon::stemmer::Stems;
use super::scoring::accumulator::text_accumulator;
use super::scoring::metric::{Context, Text, TextMetric};
use super::tokens::input::Input;
use super::tokens::segment::{Pair, Reader};
use super::tokens::tokenize::Case;
use super::tokens::vocabulary::Vocabulary;
use super::{References, Stemmer, Tokenizer};
use crate::engine::table::Style;
use crate::engine::{Differences, Parts};
use crate::numeric::scratch::scratch;
use crate::{Entry, Error, Estimate, Result, ScoreList, UndefinedParts};

const METEOR: Entry = Entry::fraction("meteor", Estimate::Mean);

/// The METEOR of a candidate against its best reference, from 0 to 1.
///
/// Words match exactly, by stem, or if their base forms share a meaning in WordNet. Scattered matches
/// are penalized, so even identical texts score a little below 1. It is undefined if both sides are
/// blank. [`Meteor`] has the options, and [`whole_word_synonyms`](MeteorBuilder::whole_word_synonyms)
/// gives NLTK's number.
///
/// ```
/// # #[cfg(feature = "wordnet")]
/// assert_eq!(metrics::text::meteor("she bought large cars", "she purchases big autos")?, 0.9921875);
/// # Ok::<(), metrics::Error>(())
/// ```
pub fn meteor(references: impl References, candidate: &str) -> Result<f64> {
    Text::new(Options::default()).score(references, candidate)
}

/// The mean [`meteor`] of a corpus, in which `references[i]` belongs to `candidates[i]`.
pub fn corpus_meteor(
    references: &[impl References],
    candidates: &[impl AsRef<str> + Sync],
) -> Result<f64> {
    Ok(Text::new(Options::default()).corpus(references, candidates)?.score)
}

text_accumulator! {
    /// Running METEOR: the mean of the segments' [`meteor`] scores.
    ///
    /// Ready tokens can only match exactly, so they are an error unless the stemmer and the
    /// synonyms are both `None`. For words that are split already, join them with spaces and
    /// choose [`Tokenizer::Whitespace`].
    ///
    /// ```
    /// use metrics::text::{Meteor, Stemmer, Synonyms};
    ///
    /// let german = Synonyms::custom("german", |word| match word {
    ///     "wagen" => vec!["auto".into()],
    ///     _ => Vec::new(),
    /// });
    /// let meteor = Meteor::builder().stemmer(Stemmer::None).synonyms(german).build()?;
    /// assert_eq!(meteor.score("Auto", "Wagen")?, 0.5);
    /// # Ok::<(), metrics::Error>(())
    /// ```
    Meteor, MeteorBuilder, options: Options, score: f64, report: MeteorReport
}

impl MeteorBuilder {
    /// The tokenizer of every segment, whose tokens are then lower-cased. By default it is `13a`, and
    /// segments in [scripts without spaces](super#scripts-without-spaces) are split further.
    pub fn tokenizer(self, tokenizer: Tokenizer) -> Self {
        self.with(|options| options.tokenizer = Some(tokenizer))
    }

    /// The stemmer of the second stage. The default is [`Stemmer::Porter`].
    pub fn stemmer(self, stemmer: Stemmer) -> Self {
        self.with(|options| options.stemmer = stemmer)
    }

    /// The synonyms of the third stage. The default is [`Synonyms::WordNet`].
    pub fn synonyms(self, synonyms: Synonyms) -> Self {
        self.with(|options| options.synonyms = synonyms)
    }

    /// Whether synonyms are found from whole words, as the METEOR paper has it. On by default.
    ///
    /// Turn it off for the number of NLTK's `meteor_score`, which many papers report. NLTK looks up
    /// stems, and so misses most synonyms: `big` does not find `large`, whose stem is `larg`.
    pub fn whole_word_synonyms(self, whole_word_synonyms: bool) -> Self {
        let lookup = if whole_word_synonyms { Lookup::BaseForms } else { Lookup::Stems };
        self.with(|options| options.lookup = lookup)
    }

    /// The weight of recall against precision, from 0 to 1. The default is 0.9.
    pub fn alpha(self, alpha: f64) -> Self {
        self.with(|options| options.alpha = alpha)
    }

    /// The exponent of the penalty for scattered matches, at least 0. The default is 3.
    pub fn beta(self, beta: f64) -> Self {
        self.with(|options| options.beta = beta)
    }

    /// The largest such penalty, from 0 to 1. The default is 0.5.
    pub fn gamma(self, gamma: f64) -> Self {
        self.with(|options| options.gamma = gamma)
    }

    /// What the mean does with a segment that is blank on both sides.
    pub fn undefined_parts(self, undefined_parts: UndefinedParts) -> Self {
        self.with(|options| options.undefined_parts = undefined_parts)
    }
}

/// A corpus's METEOR.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct MeteorReport {
    /// The mean of the segments' scores, from 0 to 1.
    pub score: f64,
    /// The segments scored.
    pub segments: u64,
    /// Those of them that were blank on both sides.
    pub undefined_segments: u64,
    /// The options, to quote beside the score.
    pub signature: String,
}

impl fmt::Display for MeteorReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { score, segments, undefined_segments, signature } = self;
        let score = Style::of(f).score(*score);
        write!(
            f,
            "METEOR {score} (segments {segments}, undefined {undefined_segments}) {signature}"
        )
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Options {
    tokenizer: Option<Tokenizer>,
    stemmer: Stemmer,
    synonyms: Synonyms,
    lookup: Lookup,
    alpha: f64,
    beta: f64,
    gamma: f64,
    undefined_parts: UndefinedParts,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tokenizer: None,
            stemmer: Stemmer::Porter,
            synonyms: Synonyms::WordNet,
            lookup: Lookup::BaseForms,
            alpha: 0.9,
            beta: 3.0,
            gamma: 0.5,
            undefined_parts: UndefinedParts::default(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Buffers {
    alignment: Alignment,
    stems: Stems<0>,
}
scratch!(Buffers);

impl Options {
    /// A weighted harmonic mean of precision and recall, less a penalty for scattered matches.
    fn meteor(&self, pair: Pair<'_>, (matches, chunks): (u32, u32)) -> Option<f64> {
        if matches == 0 {
            return (!pair.reference.is_empty() || !pair.candidate.is_empty()).then_some(0.0);
        }
        let matches = f64::from(matches);
        let precision = matches / pair.candidate.len() as f64;
        let recall = matches / pair.reference.len() as f64;
        let mean = precision * recall / (self.alpha * precision + (1.0 - self.alpha) * recall);
        let scatter = f64::from(chunks) / matches;
        // The usual exponent is spared the general power, which is slow.
        let penalty = self.gamma
            * if self.beta == 3.0 { scatter * scatter * scatter } else { scatter.powf(self.beta) };
        Some(((1.0 - penalty) * mean).min(1.0))
    }

    /// Reads a segment, and returns its best score with the index of the first reference to give it.
    fn best_reference(
        &self,
        input: &mut Input<'_>,
        buffers: &mut Buffers,
    ) -> Result<(Option<f64>, usize)> {
        self.stemmer.check_present().and(self.synonyms.check_present())?;
        if input.texts.is_none() {
            self.check_takes_tokens()?;
        }
        let splitter = Tokenizer::V13a.unless(&self.tokenizer).lowercase(true, Case::LowerTokens);
        let Reader { segment, vocabulary: words, .. } = input.words(splitter)?;
        align::check_size(segment)?;
        if self.stemmer != Stemmer::None {
            buffers.stems.restart();
        }
        let mut best = (None, 0);
        for (index, pair) in segment.pairs().enumerate() {
            self.align(pair, words, buffers)?;
            let score = self.meteor(pair, buffers.alignment.matches_and_chunks());
            best = if score > best.0 { (score, index) } else { best };
        }
        Ok(best)
    }

    /// Takes a pair through the three stages.
    fn align(&self, pair: Pair<'_>, words: &Vocabulary, buffers: &mut Buffers) -> Result<()> {
        let Buffers { alignment, stems } = buffers;
        alignment.start(pair);
        let mut compared = words;
        if self.stemmer != Stemmer::None && alignment.is_open() {
            alignment.find_stems(|id| stems.id(&self.stemmer, words, id))?;
            alignment.match_equal(stems.id_count());
            if self.lookup == Lookup::Stems {
                compared = &stems.vocabulary;
            }
        }
        if self.synonyms != Synonyms::None && alignment.is_open() {
            alignment.match_synonyms(&self.synonyms, self.lookup, compared)?;
        }
        Ok(())
    }

    /// The lookup, under one name wherever the choice makes no difference.
    fn effective_lookup(&self) -> Lookup {
        match (&self.synonyms, self.lookup) {
            (Synonyms::None, _) | (Synonyms::Custom(_), Lookup::Words) => Lookup::BaseForms,
            (Synonyms::WordNet | Synonyms::Custom(_), lookup) => lookup,
        }
    }

    /// The default options, but for the tokenizer.
    pub(crate) fn with(tokenizer: Option<Tokenizer>) -> Self {
        Self { tokenizer, ..Self::default() }
    }

    /// Refuses ready tokens, unless words are only matched exactly.
    fn check_takes_tokens(&self) -> Result<()> {
        let stages = (&self.stemmer, &self.synonyms);
        if stages == (&Stemmer::None, &Synonyms::None) {
            return Ok(());
        }
        let requirement = "off for ready tokens, which can only match exactly: build with \
                           `.stemmer(Stemmer::None).synonyms(Synonyms::None)`";
        Err(Error::parameter("the pair of stemmer and synonyms", stages, requirement))
    }
}

impl TextMetric for Options {
    const NAME: &'static str = "METEOR";
    type Scratch = Buffers;
    type Totals = Parts;
    type Score = f64;
    type Report = MeteorReport;

    fn compare(&self, other: &Self, found: &mut Differences) {
        found.compare("tokenizer", &self.tokenizer, &other.tokenizer);
        found.compare("stemmer", &self.stemmer, &other.stemmer);
        found.compare("synonyms", &self.synonyms, &other.synonyms);
        found.compare("lookup", &self.effective_lookup(), &other.effective_lookup());
        found.compare("alpha", &self.alpha, &other.alpha);
        found.compare("beta", &self.beta, &other.beta);
        found.compare("gamma", &self.gamma, &other.gamma);
        found.compare("undefined_parts", &self.undefined_parts, &other.undefined_parts);
    }

    fn check(&self) -> Result<()> {
        for (name, value) in [("alpha", self.alpha), ("gamma", self.gamma)] {
            if !(0.0..=1.0).contains(&value) {
                return Err(Error::parameter(name, value, "from 0 to 1"));
            }
        }
        if !(0.0..f64::INFINITY).contains(&self.beta) {
            return Err(Error::parameter("beta", self.beta, "finite and at least 0"));
        }
        Ok(())
    }

    fn zero(&self) -> Parts {
        Parts::default()
    }

    fn add(&self, input: &mut Input<'_>, buffers: &mut Buffers, sum: &mut Parts) -> Result<()> {
        self.best_reference(input, buffers).map(|(score, _)| sum.push(score))
    }

    fn score(&self, sum: &Parts) -> Result<f64> {
        let reason = "a segment is blank on both sides";
        sum.mean(self.undefined_parts).ok_or(Error::Undefined { metric: Self::NAME, reason })
    }

    fn report(&self, sum: &Parts, context: Context<'_>) -> Result<MeteorReport> {
        let Self { stemmer, synonyms, alpha, beta, gamma, .. } = self;
        let lookup = match (self.effective_lookup(), synonyms) {
            (Lookup::Stems, _) => "stems",
            (Lookup::BaseForms, Synonyms::WordNet) => "base-forms",
            (Lookup::Words, _) | (Lookup::BaseForms, Synonyms::None | Synonyms::Custom(_)) => {
                "words"
            }
        };
        Ok(MeteorReport {
            score: self.score(sum)?,
            segments: context.seen.segments,
            undefined_segments: sum.undefined,
            signature: context.signature(
                context.tokenizer(&self.tokenizer, &Tokenizer::V13a, true),
                format_args!(
                    "stem:{stemmer}|syn:{synonyms}|lookup:{lookup}|params:{alpha},{beta},{gamma}|undefined:{}",
                    self.undefined_parts.name()
                ),
            ),
        })
    }

    fn list_scores(&self, sum: Result<&Parts>, list: &mut ScoreList) {
        list.push(METEOR, sum.and_then(|sum| self.score(sum)));
    }
}
