//! Stemmers, and the ids of a segment's stems.

use std::fmt;

use super::scratch::refill;
use super::tokenize::check_segment_size;
use super::unicode::push_lowercase;
use super::vocabulary::Vocabulary;
use super::{Custom, porter};
use crate::Result;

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
        self.stem_in(word, false, &mut Default::default()).map(str::to_owned)
    }

    pub(crate) fn check_present(&self) -> Result<()> {
        match self {
            Self::Custom(custom) => custom.function("stemmer").map(drop),
            _ => Ok(()),
        }
    }

    #[inline]
    fn stem_in<'a>(
        &self,
        word: &'a str,
        is_lowercase: bool,
        [lowered, stem]: &'a mut [String; 2],
    ) -> Result<&'a str> {
        match self {
            Self::None => return Ok(word),
            Self::Porter if is_lowercase => porter::stem(word, stem),
            Self::Porter => {
                lowered.clear();
                push_lowercase(word, lowered);
                porter::stem(lowered, stem);
            }
            Self::Custom(custom) => *stem = custom.function("stemmer")?(word),
        }
        Ok(stem)
    }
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

/// The stems of one segment's words. A distinct word is stemmed once, when it is first asked for.
#[derive(Default)]
pub(crate) struct Stems {
    pub(crate) vocabulary: Vocabulary,
    /// The stem's id for each word's id.
    known: Vec<Option<u32>>,
    are_lowercase: bool,
    buffers: [String; 2],
}

impl Stems {
    pub(crate) fn restart(&mut self, words: &Vocabulary, are_lowercase: bool) {
        self.vocabulary.restart(words.len());
        refill(&mut self.known, words.len(), None);
        self.are_lowercase = are_lowercase;
    }

    /// The id of the stem of the word that has `id` in `words`.
    #[inline]
    pub(crate) fn id(&mut self, stemmer: &Stemmer, words: &Vocabulary, id: u32) -> Result<u32> {
        if let Some(known) = self.known[id as usize] {
            return Ok(known);
        }
        let stem = stemmer.stem_in(words.word(id), self.are_lowercase, &mut self.buffers)?;
        check_segment_size((self.vocabulary.text.len() + stem.len()) / 4)?;
        Ok(*self.known[id as usize].insert(self.vocabulary.add(stem)))
    }
}
