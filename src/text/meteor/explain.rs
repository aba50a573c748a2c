//! The matches behind a METEOR score.

use super::Meteor;
use crate::Result;
use crate::text::{References, Stemmer, WordMatches};

impl Meteor {
    /// Which words match with these options, and at which stage. The totals stay as they are.
    ///
    /// ```
    /// # #[cfg(feature = "wordnet")] {
    /// use metrics::text::{MatchStage, Meteor};
    ///
    /// let found = Meteor::default().align("She bought cars", "she purchased a car")?;
    /// assert!(found.words().eq([
    ///     ("she", "she", MatchStage::Exact),
    ///     ("bought", "purchased", MatchStage::Synonym),
    ///     ("cars", "car", MatchStage::Stem),
    /// ]));
    /// # }
    /// # Ok::<(), metrics::Error>(())
    /// ```
    pub fn align(&self, references: impl References, candidate: &str) -> Result<WordMatches> {
        let options = &self.0.options().metric;
        self.0.options().inspect(references, candidate, |input, buffers| {
            let (_, best) = options.best_reference(input, buffers)?;
            let (pair, words) = (input.segment().pair(best), &input.reader().vocabulary);
            options.align(pair, words, buffers)?;
            // A stage leaves no two free words that it could match, so the words show their stage.
            let mut stem = |id| buffers.stems.id(&options.stemmer, words, id).ok();
            let have_one_stem =
                |one, other| options.stemmer != Stemmer::None && stem(one) == stem(other);
            Ok(WordMatches::new(pair, words, buffers.alignment.matches(), have_one_stem))
        })
    }
}
