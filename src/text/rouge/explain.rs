//! The subsequence behind a ROUGE-L score.

use super::{Rouge, RougeVariant};
use crate::Result;
use crate::text::overlap::lcs;
use crate::text::tokens::segment::Reader;
use crate::text::{References, WordMatches};

impl Rouge {
    /// The words that ROUGE-L counts with these options: a longest common subsequence of the
    /// candidate and its best reference. The totals stay as they are.
    ///
    /// ```
    /// let rouge = metrics::text::Rouge::default();
    /// let found = rouge.common_subsequence("He bought the house", "he sold the old house")?;
    /// assert!(found.words().map(|(word, _, _)| word).eq(["he", "the", "house"]));
    /// # Ok::<(), metrics::Error>(())
    /// ```
    pub fn common_subsequence(
        &self,
        references: impl References,
        candidate: &str,
    ) -> Result<WordMatches> {
        let options = &self.0.options().metric;
        self.0.options().inspect(references, candidate, |input, buffers| {
            // The stems are compared, and the words are shown.
            let Reader { segment, vocabulary: words, .. } = input.words(options.splitter())?;
            let mut stemmed = segment.clone();
            options.stem(&mut stemmed, words, &mut buffers.stems)?;
            buffers.counter.check_size(&[RougeVariant::L], &stemmed)?;
            let (mut best, mut best_f1) = (0, None);
            for (index, pair) in stemmed.pairs().enumerate() {
                buffers.counter.start(pair, 0);
                let f1 = buffers.counter.count(RougeVariant::L, pair)?.f1();
                if f1 > best_f1 {
                    (best, best_f1) = (index, f1);
                }
            }
            let stems = stemmed.pair(best);
            let positions = lcs::alignment(stems.reference, stems.candidate)?.into_iter();
            Ok(WordMatches::new(segment.pair(best), words, positions, |_, _| true))
        })
    }
}
