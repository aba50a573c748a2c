//! A language model's loss for each byte of text, which does not depend on its tokenizer.

use std::f64::consts::LN_2;

use crate::classification::entries::BITS_PER_BYTE;
use crate::classification::outputs::totals;
use crate::classification::weights::{self, NO_ROWS, UNWEIGHTED, Weights, ratio, updates};
use crate::classification::{Outputs, Target};
use crate::engine::{Differences, Metric, Running, accumulator, summed};
use crate::numeric::check;
use crate::numeric::sum::Sum;
use crate::{Error, Float, Result, RowWidths, ScoreList};

/// The total cross-entropy of the targets in bits, over the `bytes` of the UTF-8 text that they
/// spell: lm-evaluation-harness's `bits_per_byte`. It runs from 0 (best) up. Unlike perplexity, it
/// compares models that have different tokenizers.
///
/// ```
/// use metrics::classification::{Outputs, bits_per_byte};
///
/// // Two uniform guesses among four tokens cost four bits.
/// assert_eq!(bits_per_byte(&[3, 1], &[0.0; 8], Outputs::logits(4), "hi there".len())?, 0.5);
/// # Ok::<(), metrics::Error>(())
/// ```
///
/// # Errors
///
/// As [`log_loss`](crate::classification::log_loss), and [`Undefined`](Error::Undefined) if `bytes` is 0.
pub fn bits_per_byte<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    outputs: Outputs,
    bytes: usize,
) -> Result<f64> {
    outputs.check_probabilistic()?;
    let totals = Totals::of_loss(targets, values, outputs, UNWEIGHTED)?;
    Totals { bytes: Sum::from(bytes as f64), ..totals }.score()
}

accumulator! {
    /// The accumulator of [`bits_per_byte`], which is also the name of its one score. It counts the
    /// bytes itself, from each token's length.
    ///
    /// ```
    /// use metrics::{classification::BitsPerByte, prelude::*};
    ///
    /// let lengths = ["a", "the", " there", "hi"].map(str::len);
    /// let mut bits = BitsPerByte::new(Outputs::logits(4).ignore(-100), lengths)?;
    /// bits.update(&[3, 2, -100], &[0.0; 12])?;
    /// assert_eq!(bits.compute()?, 0.5);
    /// # Ok::<(), metrics::Error>(())
    /// ```
    pub struct BitsPerByte(Options) -> f64
}

impl BitsPerByte {
    /// `token_bytes` has the number of bytes of text that each class stands for. Give 0 for a
    /// special token, whose loss still counts.
    ///
    /// # Errors
    ///
    /// Unless the outputs are logits or probabilities, and there is one length for each class.
    pub fn new(outputs: Outputs, token_bytes: impl IntoIterator<Item = usize>) -> Result<Self> {
        let token_bytes =
            token_bytes.into_iter().take(outputs.classes().saturating_add(1)).collect();
        Running::checked(Options { outputs, token_bytes }).map(Self)
    }

    fn add<I: Target, T: Float, W: Float>(
        &mut self,
        targets: &[I],
        values: &[T],
        weights: Weights<'_, W>,
    ) -> Result<()> {
        let Options { outputs, token_bytes } = self.0.options();
        let mut batch = Totals::of_loss(targets, values, *outputs, weights)?;
        for row in 0..targets.len() {
            if let Some(class) = outputs.class_of(targets, weights, row)? {
                batch.bytes.add(weights::of_row(weights, row) * token_bytes[class] as f64);
            }
        }
        self.0.add(&batch)
    }
}

updates! {
    impl<I: Target, T: Float> Update<[I], [T]> for BitsPerByte;
    /// Adds a batch, as [`OutputStats::update`](crate::classification::OutputStats::update) does.
    pub fn update<I: Target, T: Float>(targets: &[I], values: &[T]);
}

#[derive(Debug)]
struct Options {
    outputs: Outputs,
    token_bytes: Vec<usize>,
}

summed! {
    #[derive(Copy, Default)]
    struct Totals {
        any_rows: bool,
        /// In nats.
        loss: Sum,
        bytes: Sum,
    }
}

impl Totals {
    /// The totals of a batch, with no bytes yet.
    fn of_loss<I: Target, T: Float, W: Float>(
        targets: &[I],
        values: &[T],
        outputs: Outputs,
        weights: Weights<'_, W>,
    ) -> Result<Self> {
        let all = totals::Options { outputs, k: 1, bins: 0 }.total(targets, values, weights)?;
        Ok(Self { any_rows: all.any_rows, loss: all.loss, bytes: Sum::default() })
    }

    fn score(self) -> Result<f64> {
        if !self.any_rows {
            return Err(NO_ROWS);
        }
        let bits = BITS_PER_BYTE.defined(ratio(self.loss.value() / LN_2, self.bytes.value()))?;
        if bits.is_finite() { Ok(bits) } else { Err(Error::Overflow { what: "bits per byte" }) }
    }
}

impl Metric for Options {
    type Stats = Totals;
    type Report = f64;

    fn compare(&self, other: &Self, found: &mut Differences) {
        found.compare("outputs", &self.outputs, &other.outputs);
        let mut lengths = self.token_bytes.iter().zip(&other.token_bytes).enumerate();
        if let Some((token, (ours, theirs))) = lengths.find(|(_, (ours, theirs))| ours != theirs) {
            found.compare(&format!("the bytes of token {token}"), ours, theirs);
        }
    }

    fn check(&self) -> Result<()> {
        self.outputs.check_probabilistic()?;
        check::same_length(
            ("classes", self.outputs.classes()),
            ("token_bytes", self.token_bytes.len()),
        )?;
        let longest = self.token_bytes.iter().max().map_or(0, |&bytes| bytes as u64);
        check::limit("the bytes of a token", longest, u32::MAX.into())
    }

    fn empty(&self) -> Totals {
        Totals::default()
    }

    fn report(&self, totals: &Totals) -> Result<f64> {
        totals.score()
    }

    fn row_widths(&self) -> RowWidths {
        self.outputs.row_widths()
    }
}

impl Options {
    fn list_scores(&self, totals: &Totals, list: &mut ScoreList) {
        list.push(BITS_PER_BYTE.entry, totals.score());
    }
}

#[cfg(feature = "serde")]
mod saved {
    use super::{Options, Outputs, Sum, Totals};
    use crate::engine::saved::{Save, require, saved, saved_format};

    saved! {
        pub(super) struct Saved { outputs: Outputs, token_bytes: Vec<usize>, any_rows: bool, loss: Sum, bytes: Sum }
    }
    saved_format!(Saved, kind: "bits per byte", version: 1);

    impl Save for Options {
        type Saved = Saved;

        fn save(&self, &Totals { any_rows, loss, bytes }: &Totals) -> Saved {
            Saved {
                outputs: self.outputs,
                token_bytes: self.token_bytes.clone(),
                any_rows,
                loss,
                bytes,
            }
        }

        fn load(saved: Saved) -> Result<(Self, Totals), String> {
            let Saved { outputs, token_bytes, any_rows, loss, bytes } = saved;
            let most = if any_rows { f64::MAX } else { 0.0 };
            require(
                loss.is_within(0.0..=most) && bytes.is_within(0.0..=most),
                "a sum is out of range",
            )?;
            Ok((Self { outputs, token_bytes }, Totals { any_rows, loss, bytes }))
        }
    }
}
