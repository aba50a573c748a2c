//! Runs any [`TextMetric`] over a batch, on threads if it is large.

use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::Range;

use super::metric::{Tally, Text, TextMetric};
use super::seen::Seen;
use crate::Result;
use crate::engine::{self, Metric, Stats};
use crate::numeric::scratch::Scratch;
use crate::numeric::{check, parallel};
use crate::text::tokens::input::Input;
use crate::text::tokens::normalizer::Normalizer;
use crate::text::tokens::references::{
    References, TokenReferences, check_not_tokens, check_rereading, is_blank, token_count, usable,
};
use crate::text::tokens::segment::{Reader, Texts};
use crate::text::tokens::tokenize::check_segment_size;

/// Roughly the bytes or tokens in one task: some 30 µs of the cheapest metric.
const CHUNK_SIZE: usize = 16 << 10;
/// Below this size, waking threads costs the cheapest metric more than it saves.
const SIZE_WORTH_THREADS: usize = 64 << 10;

/// What a metric does with one segment.
type Add<'a> = dyn FnMut(&mut Input<'_>) -> Result<()> + 'a;

/// Segments, as text or as ready tokens.
pub(crate) trait Batch: Sync {
    /// The number of segments' references, and the number of candidates.
    fn lengths(&self) -> (usize, usize);

    /// The bytes or tokens of a segment.
    fn size(&self, index: usize) -> usize;

    /// Hands a segment to `add`, and says what kind of segment it was.
    fn visit(
        &self,
        index: usize,
        options: &Text<impl TextMetric>,
        reader: &mut Reader,
        add: &mut Add<'_>,
    ) -> Result<Seen>;
}

/// References, and the candidates that they belong to.
pub(crate) struct TextBatch<'a, R, C>(pub(crate) &'a [R], pub(crate) &'a [C]);

impl<R: References, C: AsRef<str> + Sync> Batch for TextBatch<'_, R, C> {
    fn lengths(&self) -> (usize, usize) {
        (self.0.len(), self.1.len())
    }

    #[inline]
    fn size(&self, index: usize) -> usize {
        let references = self.0[index].texts().map(str::len);
        references.fold(self.1[index].as_ref().len(), usize::saturating_add)
    }

    #[inline]
    fn visit(
        &self,
        index: usize,
        Text { metric, normalizer }: &Text<impl TextMetric>,
        reader: &mut Reader,
        add: &mut Add<'_>,
    ) -> Result<Seen> {
        let mut texts = Texts::new();
        texts.push(self.1[index].as_ref());
        usable(self.0[index].texts(), index, is_blank)?.for_each(|text| texts.push(text));
        check_rereading(texts.len() - 1, texts[0].len())?;
        if texts.len() > 3 && !self.0[index].are_alternatives() && !metric.scores_short_answers() {
            check_not_tokens(&texts[1..], texts[0], index)?;
        }
        if normalizer.changes_nothing() {
            return visit_texts(Input::new(Some(&texts), reader), add);
        }
        visit_normalized(&texts, index, normalizer, reader, add)
    }
}

/// References, and the candidates that they belong to, as tokens of type `T`.
pub(crate) struct TokenBatch<'a, T, R, C>(
    pub(crate) &'a [R],
    pub(crate) &'a [C],
    pub(crate) PhantomData<T>,
);

impl<T, R, C> Batch for TokenBatch<'_, T, R, C>
where
    T: Eq + Hash + Sync,
    R: TokenReferences<T>,
    C: AsRef<[T]> + Sync,
{
    fn lengths(&self) -> (usize, usize) {
        (self.0.len(), self.1.len())
    }

    #[inline]
    fn size(&self, index: usize) -> usize {
        token_count(&self.0[index], self.1[index].as_ref())
    }

    #[inline]
    fn visit(
        &self,
        index: usize,
        _: &Text<impl TextMetric>,
        reader: &mut Reader,
        add: &mut Add<'_>,
    ) -> Result<Seen> {
        reader.read_tokens(&self.0[index], self.1[index].as_ref(), index)?;
        add(&mut Input::new(None, reader))?;
        Ok(Seen { token_segments: 1, ..Seen::of_text(reader.segment.references().len()) })
    }
}

#[inline]
fn visit_texts(mut input: Input<'_>, add: &mut Add<'_>) -> Result<Seen> {
    add(&mut input)?;
    let references = input.texts.map_or(0, |texts| texts.len() - 1);
    Ok(Seen { any_split: input.was_split(), ..Seen::of_text(references) })
}

/// Normalizes a candidate and its references, which are the segment at `index`, for `add`.
fn visit_normalized(
    texts: &[&str],
    index: usize,
    normalizer: &Normalizer,
    reader: &mut Reader,
    add: &mut Add<'_>,
) -> Result<Seen> {
    let (mut changed, mut size) = (Vec::with_capacity(texts.len()), 0);
    for text in texts {
        let text = normalizer.normalize(text)?;
        size += text.len();
        check_segment_size(size)?;
        changed.push(text);
    }
    // A reference such as `[music]` may have become blank.
    let references = usable(1..texts.len(), index, |at| is_blank(&changed[at]))?;
    let kept = std::iter::once(0).chain(references).map(|at| (texts[at], &*changed[at]));
    let (before, after): (Texts<'_, str>, Texts<'_, str>) = kept.unzip();
    let mut input = Input::new(Some(&after), reader);
    input.unnormalized = Some((&before, normalizer));
    visit_texts(input, add)
}

/// How a batch is cut into tasks.
#[derive(Clone, Copy)]
struct Plan {
    segments: usize,
    chunk_len: usize,
    worth_threads: bool,
    largest_segment: usize,
}

impl Plan {
    #[inline]
    fn of(batch: &impl Batch) -> Result<Self> {
        let (references, segments) = batch.lengths();
        check::same_length(("references", references), ("candidates", segments))?;
        let sizes = (0..segments).map(|index| batch.size(index));
        let (size, largest_segment) =
            sizes.fold((0, 0), |(sum, max), size| (size.saturating_add(sum), size.max(max)));
        check_segment_size(largest_segment)?;
        let chunk_len =
            if size <= CHUNK_SIZE { segments } else { segments.div_ceil(size / CHUNK_SIZE) };
        Ok(Self { segments, chunk_len, worth_threads: size >= SIZE_WORTH_THREADS, largest_segment })
    }
}

impl<M: TextMetric> Text<M> {
    /// The statistics of a whole batch.
    pub(crate) fn tally(&self, batch: &impl Batch) -> Result<Tally<M::Totals>> {
        let plan = Plan::of(batch)?;
        let add = |Tally { seen, totals }: &mut Tally<M::Totals>, segments| {
            let add =
                |input: &mut Input<'_>, scratch: &mut _| self.metric.add(input, scratch, totals);
            self.for_each(batch, &plan, segments, add).map(|more| seen.add_stats(&more))
        };
        engine::total(plan.segments, plan.chunk_len, plan.worth_threads, || self.empty(), add)
    }

    /// The score of each segment, or `None` where it is undefined.
    pub(crate) fn segment_scores(&self, batch: &impl Batch) -> Result<Vec<Option<M::Score>>> {
        let plan = Plan::of(batch)?;
        let score_chunk = |segments: Range<usize>| {
            let mut scores = Vec::with_capacity(segments.len());
            self.for_each(batch, &plan, segments, |input, scratch| {
                self.metric.score_segment(input, scratch).map(|score| scores.push(score.ok()))
            })?;
            Ok(scores)
        };
        let Plan { segments, chunk_len, worth_threads, .. } = plan;
        let mut all = Vec::with_capacity(segments);
        parallel::for_chunks(segments, chunk_len, worth_threads, score_chunk, |part| {
            all.extend(part)
        })?;
        Ok(all)
    }

    /// The score of one candidate.
    pub(crate) fn score(&self, references: impl References, candidate: &str) -> Result<M::Score> {
        self.inspect(references, candidate, |input, scratch| {
            self.metric.score_segment(input, scratch)?
        })
    }

    /// Hands `work` one segment, as the metric's `add` would get it.
    #[inline]
    pub(crate) fn inspect<T>(
        &self,
        references: impl References,
        candidate: &str,
        work: impl Fn(&mut Input<'_>, &mut M::Scratch) -> Result<T>,
    ) -> Result<T> {
        let (batch, mut result) = (TextBatch(&[references], &[candidate]), None);
        self.for_each(&batch, &Plan::of(&batch)?, 0..1, |input, scratch| {
            work(input, scratch).map(|done| result = Some(done))
        })?;
        result.ok_or(crate::Error::Empty { input: "segments" })
    }

    /// The result for a corpus.
    pub(crate) fn corpus(
        &self,
        references: &[impl References],
        candidates: &[impl AsRef<str> + Sync],
    ) -> Result<M::Report> {
        self.report(&self.tally(&TextBatch(references, candidates))?)
    }

    /// Hands each of a run of segments to `work` with this thread's buffers, and says what they were.
    #[inline]
    fn for_each(
        &self,
        batch: &impl Batch,
        plan: &Plan,
        segments: Range<usize>,
        mut work: impl FnMut(&mut Input<'_>, &mut M::Scratch) -> Result<()>,
    ) -> Result<Seen> {
        Reader::with(plan.largest_segment, |reader| {
            M::Scratch::with(plan.largest_segment, |scratch| {
                let mut seen = Seen::default();
                for index in segments {
                    let mut add = |input: &mut Input<'_>| work(input, scratch);
                    seen.add_stats(&batch.visit(index, self, reader, &mut add)?);
                }
                Ok(seen)
            })
        })
    }
}
