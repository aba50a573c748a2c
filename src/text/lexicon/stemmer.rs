//! Stemmers, and the ids of a segment's stems.

use std::fmt;

use super::memo::{MOST_WORDS, Memo};
use super::porter;
use crate::Result;
use crate::numeric::scratch::LARGEST_KEPT;
use crate::text::Custom;
use crate::text::tokens::segment::Segment;
use crate::text::tokens::tokenize::check_segment_size;
use crate::text::tokens::unicode::push_lowercase;
use crate::text::tokens::vocabulary::Vocabulary;

/// How words are reduced to stems, so that `runs` matches `running`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Stemmer {
    /// Words stay as they are.
    None,
    /// NLTK's variant of the Porter stemmer for English, which also lower-cases.
    Porter,
    /// Your own, from [`Stemmer::custom`].
    Custom(Custom<String>),
}

impl Stemmer {
    /// Your own stemmer. Give different stemmers different names: see [`Custom`].
    pub fn custom(name: &str, stem: impl Fn(&str) -> String + Send + Sync + 'static) -> Self {
        Self::Custom(Custom::new(name, stem))
    }

    /// The stem of one word.
    ///
    /// ```
    /// assert_eq!(metrics::text::Stemmer::Porter.stem("Hopefully")?, "hope");
    /// # Ok::<(), metrics::Error>(())
    /// ```
    pub fn stem(&self, word: &str) -> Result<String> {
        self.stem_in(word, &mut Default::default()).map(str::to_owned)
    }

    pub(crate) fn check_present(&self) -> Result<()> {
        match self {
            Self::Custom(custom) => custom.function("stemmer").map(drop),
            Self::None | Self::Porter => Ok(()),
        }
    }

    fn stem_in<'a>(&self, word: &'a str, buffers: &'a mut [String; 2]) -> Result<&'a str> {
        match self {
            Self::None => Ok(word),
            Self::Porter => Ok(porter_stem(word, buffers)),
            Self::Custom(custom) => {
                buffers[0] = custom.function("stemmer")?(word);
                Ok(&buffers[0])
            }
        }
    }
}

fn porter_stem<'a>(word: &str, [lowered, stem]: &'a mut [String; 2]) -> &'a str {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        porter::stem(word, stem);
    } else {
        lowered.clear();
        push_lowercase(word, lowered);
        porter::stem(lowered, stem);
    }
    stem
}

impl fmt::Display for Stemmer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("none"),
            Self::Porter => f.write_str("porter"),
            Self::Custom(custom) => custom.fmt(f),
        }
    }
}

/// Gives the words of a segment the ids of their stems. A word of fewer than `SHORTEST` characters
/// is its own stem.
///
/// A stem keeps its id from one segment to the next, so a word that was seen lately takes one look-up.
#[derive(Default)]
pub(crate) struct Stems<const SHORTEST: usize> {
    pub(crate) vocabulary: Vocabulary,
    /// The id of Porter's stem for each short word.
    porter: Memo<u32>,
    /// The stem's id for each of this segment's other words.
    known: Vec<Option<u32>>,
    buffers: [String; 2],
}

impl<const SHORTEST: usize> Stems<SHORTEST> {
    /// Starts on a segment. Earlier stems are forgotten once there are many.
    #[inline]
    pub(crate) fn restart(&mut self) {
        let count = self.vocabulary.id_count();
        if count == 0 || count > MOST_WORDS || self.vocabulary.text.len() > LARGEST_KEPT {
            self.vocabulary.restart(0);
            self.porter.clear();
        }
        self.known.clear();
    }

    /// Every stem's id is below this. It rises in few steps, so tables by id seldom grow.
    #[inline]
    pub(crate) fn id_count(&self) -> usize {
        self.vocabulary.id_count().next_power_of_two().max(1024)
    }

    /// The id of the stem of the word that has `id` in `words`.
    #[inline(always)]
    pub(crate) fn id(&mut self, stemmer: &Stemmer, words: &Vocabulary, id: u32) -> Result<u32> {
        let short = words.short_word(id).filter(|_| matches!(stemmer, Stemmer::Porter));
        match short.and_then(|word| self.porter.get(word)) {
            Some(&stem) => Ok(stem),
            None => self.find(stemmer, words, id),
        }
    }

    /// Replaces the ids of a segment's `words` by those of their stems.
    #[inline]
    pub(crate) fn replace(
        &mut self,
        stemmer: &Stemmer,
        words: &Vocabulary,
        segment: &mut Segment,
    ) -> Result<()> {
        self.restart();
        for id in &mut segment.ids {
            *id = self.id(stemmer, words, *id)?;
        }
        segment.id_count = self.id_count();
        Ok(())
    }

    #[cold]
    fn find(&mut self, stemmer: &Stemmer, words: &Vocabulary, id: u32) -> Result<u32> {
        if let Some(&Some(known)) = self.known.get(id as usize) {
            return Ok(known);
        }
        let stem = Self::stem(stemmer, words.word(id), &mut self.buffers)?;
        check_segment_size((self.vocabulary.text.len() + stem.len()) / 4)?;
        let stem = self.vocabulary.add(stem);
        if let (Stemmer::Porter, Some(word)) = (stemmer, words.short_word(id)) {
            self.porter.insert(word, stem);
        } else {
            self.known.resize(words.id_count(), None);
            self.known[id as usize] = Some(stem);
        }
        Ok(stem)
    }

    fn stem<'a>(stemmer: &Stemmer, word: &'a str, buffers: &'a mut [String; 2]) -> Result<&'a str> {
        let is_short = word.chars().take(SHORTEST).count() < SHORTEST;
        if is_short { Ok(word) } else { stemmer.stem_in(word, buffers) }
    }
}
