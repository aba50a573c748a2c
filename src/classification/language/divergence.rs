//! How far one model's outputs are from another's.

use std::array::from_fn;
use std::fmt::{self, Display};
use std::ops::Range;

use super::relative_entropy::{LANES, of_logits, of_probabilities, of_short_logits};
use crate::classification::entries::{KL_DIVERGENCE, TOP_1_AGREEMENT};
use crate::classification::listing::{self, Wording};
use crate::classification::outputs::format::{Scale, Shape};
use crate::classification::outputs::rows::{for_chunks, for_each_prediction};
use crate::classification::weights::{self, NO_ROWS, Weights, ratio, updates};
use crate::classification::{Outputs, Target, argmax};
use crate::engine::table::Style;
use crate::engine::{Metric, Running, Stats, accumulator, compare_options, summed};
use crate::numeric::check;
use crate::numeric::sum::Sum;
use crate::{Accumulator, Error, Float, Result, RowWidths, ScoreList};

/// The mean over rows of the Kullback-Leibler divergence KL(reference ‖ model), in nats, from 0
/// (the same distributions) up. It equals SciPy's `entropy(p, q)`, and PyTorch's `kl_div` of two
/// `log_softmax`es with `reduction="batchmean"`.
///
/// It judges a quantized or distilled model against the original. A class that the reference masks
/// with −∞ adds nothing. For batches with padding, see [`Divergence`].
///
/// ```
/// use metrics::classification::{Outputs, kl_divergence};
///
/// let divergence = kl_divergence(&[0.0, f64::NEG_INFINITY], &[1.5_f32, 1.5], Outputs::logits(2))?;
/// assert_eq!(divergence, 2.0_f64.ln());
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// # Errors
///
/// As [`Divergence::update`], and if there are no rows.
pub fn kl_divergence<R: Float, T: Float>(
    reference: &[R],
    values: &[T],
    outputs: Outputs,
) -> Result<f64> {
    let mut divergence = Divergence::new(outputs)?;
    divergence.update(reference, values)?;
    Ok(divergence.compute()?.kl_divergence)
}

/// The share of rows in which two models have the same [`argmax`], from 0 to 1.
///
/// # Errors
///
/// As [`argmax`], and if the slices are empty or differ in length, or `outputs` ignores a label.
pub fn top_1_agreement<R: Float, T: Float>(
    reference: &[R],
    values: &[T],
    outputs: Outputs,
) -> Result<f64> {
    check_unpadded(outputs)?;
    check::same_length(("reference", reference.len()), (outputs.name(), values.len()))?;
    let expected: Vec<usize> = argmax(reference, outputs).map_err(in_reference)?;
    let agreed =
        argmax::<usize, _>(values, outputs)?.into_iter().zip(&expected).filter(|(a, b)| a == *b);
    ratio(agreed.count() as f64, expected.len() as f64).ok_or(NO_ROWS)
}

accumulator! {
    /// The accumulator of [`kl_divergence`] and [`top_1_agreement`], which are also the names of its
    /// scores. It copies no input, and its memory is fixed.
    ///
    /// ```
    /// use metrics::{classification::Divergence, prelude::*};
    ///
    /// let (original, quantized) = ([2.0_f32, 0.0, /**/ 0.0, 0.0], [2.1_f32, 0.0, /**/ 0.0, 9.0]);
    /// let mut divergence = Divergence::new(Outputs::logits(2).ignore(-100))?;
    /// divergence.update_padded(&[1, -100], &original, &quantized)?;
    /// assert_eq!(divergence.scores()?.get("top_1_agreement")?, 1.0);
    /// # Ok::<(), metrics::Error>(())
    /// ```
    pub struct Divergence(Options) -> DivergenceReport
}

/// What [`Divergence`] computes. The functions of the same names define the scores.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct DivergenceReport {
    /// The number of rows scored, or their total weight.
    pub support: f64,
    /// The mean divergence, in nats.
    pub kl_divergence: f64,
    /// The share of rows in which both models predict the same class.
    pub top_1_agreement: f64,
    #[cfg_attr(feature = "serde", serde(skip))]
    is_weighted: Wording,
}

impl Divergence {
    /// The empty accumulator. It fails unless the outputs are logits or probabilities of at least 2
    /// classes.
    pub fn new(outputs: Outputs) -> Result<Self> {
        Running::checked(Options { outputs }).map(Self)
    }

    /// Adds a batch, apart from the rows whose target is [ignored](Outputs::ignore). The other
    /// targets are not used, so an attention mask serves too, with `ignore(0)`.
    ///
    /// # Errors
    ///
    /// As [`update`](Self::update), and unless the outputs ignore a label and there is one target
    /// for each row.
    pub fn update_padded<R: Float, T: Float>(
        &mut self,
        targets: &[impl Target],
        reference: &[R],
        values: &[T],
    ) -> Result<()> {
        let outputs = self.0.options().outputs;
        if outputs.ignored.is_none() {
            return Err(Error::parameter(
                "outputs",
                outputs,
                "given the padding's label by `ignore`",
            ));
        }
        outputs.check_shape(targets.len(), values.len())?;
        let weights: Vec<f64> = targets.iter().map(|&it| f64::from(!outputs.ignores(it))).collect();
        let batch = self.0.options().total(reference, values, Some(&weights))?;
        self.0.add(&Totals { any_rows: weights.contains(&1.0), is_weighted: false, ..batch })
    }

    fn add<R: Float, T: Float, W: Float>(
        &mut self,
        reference: &[R],
        values: &[T],
        weights: Weights<'_, W>,
    ) -> Result<()> {
        if weights.is_none() {
            check_unpadded(self.0.options().outputs)?;
        }
        let batch = self.0.options().total(reference, values, weights)?;
        self.0.add(&batch)
    }
}

updates! {
    impl<R: Float, T: Float> Update<[R], [T]> for Divergence;
    /// Adds a batch: the same rows of outputs from the reference model and from the other.
    ///
    /// # Errors
    ///
    /// If the shapes disagree, a row is not valid, or the model rules out a class that the
    /// reference does not (the divergence is infinite). Outputs that ignore a label need
    /// [`update_padded`](Self::update_padded), since only the targets tell which rows are padding.
    pub fn update<R: Float, T: Float>(reference: &[R], values: &[T]);
}

/// Rows of up to this many logits are quicker side by side than one at a time.
const WIDEST_SIDE_BY_SIDE: usize = 48;

fn check_unpadded(outputs: Outputs) -> Result<()> {
    let requirement = "left out, unless `Divergence::update_padded` is given the targets";
    outputs
        .ignored
        .map_or(Ok(()), |label| Err(Error::parameter("the ignored label", label, requirement)))
}

/// Says that a bad value is the reference model's.
fn in_reference(mut error: Error) -> Error {
    if let Error::NotFinite { input, .. } | Error::OutOfRange { input, .. } = &mut error {
        *input = "reference";
    }
    error
}

#[derive(Debug)]
struct Options {
    outputs: Outputs,
}

summed! {
    #[derive(Copy, Default)]
    struct Totals {
        any_rows: bool,
        is_weighted: bool,
        weight: Sum,
        divergence: Sum,
        agreed: Sum,
    }
}

impl Options {
    fn total<R: Float, T: Float, W: Float>(
        &self,
        reference: &[R],
        values: &[T],
        weights: Weights<'_, W>,
    ) -> Result<Totals> {
        let (outputs, rows) = (self.outputs, reference.len().div_ceil(self.outputs.width()));
        check::shape("reference", reference.len(), rows, outputs.width())?;
        outputs.check_shape(rows, values.len())?;
        weights::checked_total(weights, rows)?;

        let any_class = |row| Ok((!weights::is_padding(weights, row)).then_some(0));
        let work = |rows: Range<usize>| {
            // Each row's index, and the most likely class of each side.
            let mut tops = Vec::with_capacity(rows.len());
            let checked =
                for_each_prediction(outputs, reference, rows.clone(), any_class, |index, top| {
                    tops.push((index, [top; 2]));
                    Ok(())
                });
            checked.map_err(in_reference)?;
            let mut unfilled = tops.iter_mut();
            for_each_prediction(outputs, values, rows, any_class, |_, top| {
                unfilled.next().into_iter().for_each(|(_, tops)| tops[1] = top);
                Ok(())
            })?;
            let mut totals = Totals::default();
            for group in tops.chunks(LANES) {
                for (&(index, tops), divergence) in
                    group.iter().zip(self.of_rows(reference, values, group))
                {
                    let weight = weights::of_row(weights, index);
                    totals.weight.add(weight);
                    totals
                        .divergence
                        .add(weight * self.checked(divergence, reference, values, index)?);
                    totals.agreed.add(weight * f64::from(tops[0] == tops[1]));
                }
            }
            Ok(totals)
        };
        let (any_rows, is_weighted) = (rows > 0, rows > 0 && weights.is_some());
        let mut batch = Totals { any_rows, is_weighted, ..Totals::default() };
        for_chunks(outputs, (rows, 0), work, |chunk| batch.add_stats(&chunk))?;
        Ok(batch)
    }

    /// The divergences of up to [`LANES`] rows, given the index and the most likely classes of each.
    fn of_rows<R: Float, T: Float>(
        &self,
        reference: &[R],
        values: &[T],
        rows: &[(usize, [usize; 2])],
    ) -> [f64; LANES] {
        let width = self.outputs.width();
        if self.outputs.scale != Scale::Logits || !(2..=WIDEST_SIDE_BY_SIDE).contains(&width) {
            return from_fn(|lane| {
                rows.get(lane)
                    .map_or(0.0, |&(index, tops)| self.of_row(reference, values, index, tops))
            });
        }
        let row = |lane: usize| rows[lane.min(rows.len() - 1)];
        let a: [_; LANES] = from_fn(|lane| &reference[row(lane).0 * width..][..width]);
        let b: [_; LANES] = from_fn(|lane| &values[row(lane).0 * width..][..width]);
        let largest = [
            from_fn(|lane| a[lane][row(lane).1[0]].widen()),
            from_fn(|lane| b[lane][row(lane).1[1]].widen()),
        ];
        of_short_logits(a, b, largest)
    }

    fn of_row<R: Float, T: Float>(
        &self,
        reference: &[R],
        values: &[T],
        index: usize,
        tops: [usize; 2],
    ) -> f64 {
        let (width, is_logit) = (self.outputs.width(), self.outputs.scale == Scale::Logits);
        let (a, b) = (&reference[index * width..][..width], &values[index * width..][..width]);
        match (self.outputs.shape, is_logit) {
            (Shape::Classes(_), true) => {
                let upcoming = (&reference[(index + 1) * width..], &values[(index + 1) * width..]);
                of_logits(a, b, [a[tops[0]].widen(), b[tops[1]].widen()], upcoming)
            }
            (Shape::Classes(_), false) => of_probabilities(a, b),
            (Shape::Binary, true) => {
                let (a, b) = (a[0].widen(), b[0].widen());
                of_logits(&[0.0, a], &[0.0, b], [a.max(0.0), b.max(0.0)], (&[], &[]))
            }
            (Shape::Binary, false) => {
                let both = |value: f64| [(1.0 - value).max(0.0), value];
                of_probabilities(&both(a[0].widen()), &both(b[0].widen()))
            }
        }
    }

    /// Passes the divergence of the row at `index` through, or says why it is not finite.
    #[inline]
    fn checked<R: Float, T: Float>(
        &self,
        divergence: f64,
        reference: &[R],
        values: &[T],
        index: usize,
    ) -> Result<f64> {
        if divergence.is_finite() {
            return Ok(divergence.max(0.0));
        }
        let (width, is_logit) = (self.outputs.width(), self.outputs.scale == Scale::Logits);
        let (a, b) = (&reference[index * width..][..width], &values[index * width..][..width]);
        let never = if is_logit { f64::NEG_INFINITY } else { 0.0 };
        let is_ruled_out = |value: f64| value == never || (width == 1 && !is_logit && value >= 1.0);
        let column =
            (0..width).find(|&at| is_ruled_out(b[at].widen()) && a[at].widen() != b[at].widen());
        Err(column.map_or(OVERFLOW, |column| Error::OutOfRange {
            input: self.outputs.name(),
            index: index * width + column,
            value: b[column].widen(),
            requirement: "such that no class is ruled out which the reference allows",
        }))
    }

    fn list_scores(&self, totals: &Totals, list: &mut ScoreList) {
        let report = &self.report(totals);
        KL_DIVERGENCE.list(list, report, |it| Some(it.kl_divergence));
        TOP_1_AGREEMENT.share(list, report, |it| Some(it.top_1_agreement), totals.weight.value());
    }
}

const OVERFLOW: Error = Error::Overflow { what: "the KL divergence" };

impl Metric for Options {
    type Stats = Totals;
    type Report = DivergenceReport;

    compare_options!(outputs);

    fn check(&self) -> Result<()> {
        self.outputs.check_probabilistic()
    }

    fn empty(&self) -> Totals {
        Totals::default()
    }

    fn report(&self, totals: &Totals) -> Result<DivergenceReport> {
        let support = weights::positive(totals.weight.value(), totals.any_rows)?;
        let kl_divergence = Some(totals.divergence.value() / support).filter(|it| it.is_finite());
        Ok(DivergenceReport {
            support,
            kl_divergence: kl_divergence.ok_or(OVERFLOW)?,
            top_1_agreement: totals.agreed.value() / support,
            is_weighted: Wording(totals.is_weighted),
        })
    }

    fn row_widths(&self) -> RowWidths {
        RowWidths { truth: self.outputs.width(), predicted: self.outputs.width() }
    }
}

impl Display for DivergenceReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [divergence, agreement] =
            [self.kl_divergence, self.top_1_agreement].map(|it| Style::of(f).score(it));
        let support = listing::support(self.support, self.is_weighted);
        write!(f, "KL divergence {divergence}, top-1 agreement {agreement} ({support})")
    }
}

#[cfg(feature = "serde")]
mod saved {
    use super::{Options, Outputs, Sum, Totals};
    use crate::engine::saved::{Save, require, saved, saved_format};

    saved! {
        pub(super) struct Saved { outputs: Outputs, any_rows: bool, is_weighted: bool, weight: Sum, divergence: Sum, agreed: Sum }
    }
    saved_format!(Saved, kind: "divergence", version: 1);

    impl Save for Options {
        type Saved = Saved;

        fn save(&self, totals: &Totals) -> Saved {
            let Totals { any_rows, is_weighted, weight, divergence, agreed } = *totals;
            Saved { outputs: self.outputs, any_rows, is_weighted, weight, divergence, agreed }
        }

        fn load(saved: Saved) -> Result<(Self, Totals), String> {
            let Saved { outputs, any_rows, is_weighted, weight, divergence, agreed } = saved;
            let most = |is_possible| if is_possible { f64::MAX } else { 0.0 };
            let all_fit = weight.is_within(0.0..=most(any_rows))
                && divergence.is_within(0.0..=most(weight.value() > 0.0))
                && agreed.is_within(0.0..=weight.value());
            require(all_fit, "a sum is out of range")?;
            Ok((Self { outputs }, Totals { any_rows, is_weighted, weight, divergence, agreed }))
        }
    }
}
