//! What a text metric must say about itself, and how that makes it a metric of the engine.

use std::fmt::{Debug, Display};

use super::seen::Seen;
use crate::engine::{Differences, Metric, Stats, summed};
use crate::numeric::scratch::Scratch;
use crate::text::tokens::input::Input;
use crate::text::tokens::normalizer::Normalizer;
use crate::text::tokens::tokenize::Tokenizer;
use crate::{Error, Result, ScoreList};

/// A text metric, as the type of its options. It turns a segment into totals, and totals into scores.
pub(crate) trait TextMetric: Sync {
    /// Its name in errors, and the kind of its saved state.
    const NAME: &'static str;

    type Scratch: Scratch;
    type Totals: Stats + Debug + Send;
    /// The score of one segment.
    type Score: Send;
    /// The result for a corpus.
    type Report;

    /// Refuses options that are out of range.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// See [`Metric::compare`].
    fn compare(&self, other: &Self, found: &mut Differences);

    /// Whether lists of one-word references are usual here, and so no sign of a mistake.
    fn scores_short_answers(&self) -> bool {
        false
    }

    /// The totals of no segments.
    fn zero(&self) -> Self::Totals;

    /// Reads one segment and adds it to `totals`, which are thrown away if this fails.
    fn add(
        &self,
        input: &mut Input<'_>,
        scratch: &mut Self::Scratch,
        totals: &mut Self::Totals,
    ) -> Result<()>;

    /// Scores the totals of a single segment.
    fn score(&self, totals: &Self::Totals) -> Result<Self::Score>;

    /// Reads and scores one segment. The inner error says why its score is undefined.
    #[inline]
    fn score_segment(
        &self,
        input: &mut Input<'_>,
        scratch: &mut Self::Scratch,
    ) -> Result<Result<Self::Score>> {
        let mut totals = self.zero();
        self.add(input, scratch, &mut totals).map(|()| self.score(&totals))
    }

    /// Scores the totals of one segment or more.
    fn report(&self, totals: &Self::Totals, context: Context<'_>) -> Result<Self::Report>;

    /// Lists a corpus's scores by name, with the error in their place if there are no totals.
    fn list_scores(&self, totals: Result<&Self::Totals>, list: &mut ScoreList);
}

summed! {
    /// The statistics of any number of segments.
    pub(crate) struct Tally<T> {
        pub(crate) seen: Seen,
        pub(crate) totals: T,
    }
}

/// What a report says besides the metric's own options and totals.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) seen: &'a Seen,
    normalizer: &'a Normalizer,
}

impl Context<'_> {
    /// See [`Seen::signature`].
    pub(crate) fn signature(self, reading: impl Display, scoring: impl Display) -> String {
        if self.normalizer.changes_nothing() {
            return self.seen.signature(reading, scoring);
        }
        self.seen.signature(format_args!("normalizer:{}|{reading}", self.normalizer), scoring)
    }

    /// The part of a signature for the `chosen` tokenizer, or else for the `default` one and what it
    /// did with unspaced scripts.
    pub(crate) fn tokenizer(
        self,
        chosen: &Option<Tokenizer>,
        default: &Tokenizer,
        lowercase: bool,
    ) -> String {
        let unspaced = match (chosen.is_none() && self.seen.any_split, self.seen.any_unsplit) {
            (false, _) => "",
            (true, false) => "|unspaced:split",
            (true, true) => "|unspaced:partly-split",
        };
        chosen.as_ref().unwrap_or(default).describe(lowercase) + unspaced
    }
}

/// A text metric as the engine sees it, with the options that all of them have.
#[derive(Debug, Clone, Default)]
pub(crate) struct Text<M> {
    pub(crate) metric: M,
    pub(crate) normalizer: Normalizer,
}

impl<M: TextMetric> Text<M> {
    #[inline]
    pub(crate) fn new(metric: M) -> Self {
        Self { metric, normalizer: Normalizer::default() }
    }

    /// The totals, if a score of them would mean something.
    #[inline]
    pub(crate) fn scorable<'a>(&self, tally: &'a Tally<M::Totals>) -> Result<&'a M::Totals> {
        if tally.seen.segments == 0 {
            return Err(Error::Empty { input: "segments" });
        }
        if tally.seen.most_unsplit {
            let reason = "it holds state of version 1, which did not split its references' unspaced \
                          script into words: score those segments again";
            return Err(Error::Undefined { metric: M::NAME, reason });
        }
        Ok(&tally.totals)
    }

    pub(crate) fn context<'a>(&'a self, tally: &'a Tally<M::Totals>) -> Context<'a> {
        Context { seen: &tally.seen, normalizer: &self.normalizer }
    }

    pub(crate) fn list_scores(&self, tally: &Tally<M::Totals>, list: &mut ScoreList) {
        self.metric.list_scores(self.scorable(tally), list);
    }
}

impl<M: TextMetric> Metric for Text<M> {
    type Stats = Tally<M::Totals>;
    type Report = M::Report;

    fn check(&self) -> Result<()> {
        self.metric.check()
    }

    fn compare(&self, other: &Self, found: &mut Differences) {
        self.metric.compare(&other.metric, found);
        found.compare("normalizer", &self.normalizer, &other.normalizer);
    }

    #[inline]
    fn empty(&self) -> Self::Stats {
        Tally { seen: Seen::default(), totals: self.metric.zero() }
    }

    fn report(&self, tally: &Self::Stats) -> Result<M::Report> {
        self.metric.report(self.scorable(tally)?, self.context(tally))
    }
}
