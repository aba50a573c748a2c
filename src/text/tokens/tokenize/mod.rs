//! Splits text into tokens.

mod positions;
mod rules;
mod scan;
mod spans;
mod splitter;
pub(crate) mod unspaced;

use std::fmt;
use std::str::FromStr;

pub(crate) use rules::Rules;
pub(crate) use spans::Spans;
pub(crate) use splitter::{Boundaries, Case, Deleted, Method, Splitter};

use super::custom::Custom;
use crate::numeric::check;
use crate::{Error, Result};

/// The most bytes or tokens in one segment, its references included: some twenty long novels.
const MAX_SEGMENT: u64 = 1 << 26;

/// How a text is split into tokens.
///
/// Whitespace is Unicode's, plus U+001C to U+001F as in Python. Nothing is normalized, so a
/// composed and a decomposed `é` differ. A tokenizer displays as, and parses from, the name that
/// its variant gives.
///
/// ```
/// use metrics::text::Tokenizer;
///
/// assert_eq!(Tokenizer::V13a.tokenize("It's $1,000.5!")?, ["It's", "$", "1,000.5", "!"]);
/// assert_eq!("words".parse::<Tokenizer>()?.tokenize("Für 猫咪!")?, ["für", "猫", "咪"]);
/// # Ok::<(), metrics::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Tokenizer {
    /// `13a`, the WMT standard, which BLEU and METEOR use on spaced scripts by default: splits off
    /// ASCII punctuation, keeps numbers whole, and decodes four HTML entities.
    V13a,
    /// `intl`, sacreBLEU's: splits off Unicode punctuation and symbols, and keeps numbers whole.
    Intl,
    /// `zh`, sacreBLEU's for Chinese: each Chinese character is a token, and the rest is split
    /// much as by `13a`.
    Zh,
    /// `char`: each character but whitespace is a token.
    Char,
    /// `none`, which TER and WER use on spaced scripts by default: splits at whitespace only.
    Whitespace,
    /// `words`, the default of ROUGE: lower-cases, keeps runs of letters, digits and combining
    /// marks, and splits Han and kana by character, Tibetan by syllable, and Thai, Lao, Khmer and
    /// Burmese into words. Soft hyphens and zero-width joiners are dropped and end no word. On ASCII
    /// it equals `rouge_score`.
    Words,
    /// `rouge_score`, that package's own: lower-cases and keeps runs of `a-z0-9`, so it drops the
    /// letters of every other alphabet.
    RougeScore,
    /// `jiwer`, that package's own: as `none`, but a lone tab, newline or no-break space stays
    /// inside its word.
    Jiwer,
    /// Your own, from [`Tokenizer::custom`].
    Custom(Custom<Vec<String>>),
    /// `words_by_letter`: as `words`, but every script without spaces is split by character.
    WordsByLetter,
}

const BUILT_IN: [Tokenizer; 9] = {
    use Tokenizer::*;
    [V13a, Intl, Zh, Char, Whitespace, Words, WordsByLetter, RougeScore, Jiwer]
};

impl Tokenizer {
    /// Your own tokenizer. Give different tokenizers different names: see [`Custom`].
    ///
    /// ```
    /// use metrics::text::{Tokenizer, Wer};
    ///
    /// let by_comma = Tokenizer::custom("commas", |text| text.split(',').map(Into::into).collect());
    /// let wer = Wer::builder().tokenizer(by_comma).build()?;
    /// assert_eq!(wer.score("new york,paris", "new york,rome")?, 0.5);
    /// # Ok::<(), metrics::Error>(())
    /// ```
    pub fn custom(
        name: &str,
        tokenize: impl Fn(&str) -> Vec<String> + Send + Sync + 'static,
    ) -> Self {
        Self::Custom(Custom::new(name, tokenize))
    }

    /// The tokens of `text`, to look at or to pass to [`ngram`](crate::text::ngram) and
    /// [`lcs`](crate::text::lcs). The metrics themselves make no strings.
    pub fn tokenize(&self, text: &str) -> Result<Vec<String>> {
        check_segment_size(text.len())?;
        let (mut buffer, mut spans) = Default::default();
        self.splitter().split(text, &mut buffer, &mut spans, &mut String::new())?;
        check_segment_size(buffer.len() / 2)?;
        Ok((0..spans.len()).map(|index| buffer[spans.get(index)].to_owned()).collect())
    }

    /// Its part of a signature.
    pub(crate) fn describe(&self, lowercase: bool) -> String {
        let lowercase =
            lowercase || matches!(self, Self::Words | Self::WordsByLetter | Self::RougeScore);
        format!("case:{}|tok:{self}", case_name(lowercase))
    }

    /// The splitter of the `chosen` tokenizer, or else one that starts from this one and adapts to
    /// each segment's script.
    #[inline]
    pub(crate) fn unless<'a>(&'a self, chosen: &'a Option<Self>) -> Splitter<'a> {
        Splitter { adapts: chosen.is_none(), ..chosen.as_ref().unwrap_or(self).splitter() }
    }

    #[inline]
    pub(crate) fn splitter(&self) -> Splitter<'_> {
        let rules = match self {
            Self::V13a => Rules::V13a,
            Self::Intl => Rules::Intl,
            Self::Zh => Rules::Zh,
            Self::Char => Rules::Char,
            Self::Whitespace => Rules::Whitespace,
            Self::Words => Rules::Words,
            Self::WordsByLetter => Rules::WordsByLetter,
            Self::RougeScore => Rules::RougeScore,
            Self::Jiwer => Rules::Jiwer,
            Self::Custom(custom) => return Splitter::new(Boundaries::Custom(custom)),
        };
        Splitter::new(Boundaries::Rules(rules))
    }
}

impl fmt::Display for Tokenizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::V13a => "13a",
            Self::Intl => "intl",
            Self::Zh => "zh",
            Self::Char => "char",
            Self::Whitespace => "none",
            Self::Words => "words",
            Self::WordsByLetter => "words_by_letter",
            Self::RougeScore => "rouge_score",
            Self::Jiwer => "jiwer",
            Self::Custom(custom) => return custom.fmt(f),
        })
    }
}

impl FromStr for Tokenizer {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names =
            "one of 13a, intl, zh, char, none, words, words_by_letter, rouge_score and jiwer";
        let found = BUILT_IN.into_iter().find(|tokenizer| tokenizer.to_string() == name);
        found.ok_or_else(|| Error::parameter("the tokenizer", name, names))
    }
}

/// How signatures say whether case was kept.
pub(crate) fn case_name(lowercase: bool) -> &'static str {
    if lowercase { "lc" } else { "mixed" }
}

/// Keeps every position and id within a `u32`.
#[inline]
pub(crate) fn check_segment_size(size: usize) -> Result<()> {
    check::limit("the size of one segment, in bytes or tokens,", size as u64, MAX_SEGMENT)
}
