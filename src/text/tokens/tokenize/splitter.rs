//! Takes a text through the steps around a scan: trimming, case, markup and deleted characters.

use super::rules::{INVISIBLE, Rules, is_asian_punctuation};
use super::scan::scan;
use super::spans::Spans;
use super::unspaced::Cuts;
use crate::Result;
use crate::text::tokens::custom::Custom;
use crate::text::tokens::unicode::{is_space, lower_if_ascii, push_lowercase};

/// Everything that decides a text's tokens.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Splitter<'a> {
    pub(crate) boundaries: Boundaries<'a>,
    pub(crate) case: Case,
    /// Whether trailing whitespace is removed first, as sacreBLEU's metrics do.
    pub(crate) trims_end: bool,
    pub(crate) deletes: Option<Deleted>,
    /// Whether each segment decides if its unspaced scripts are split, as no tokenizer was chosen.
    pub(crate) adapts: bool,
    pub(crate) cuts: Cuts,
}

/// What a [`Splitter`] does, for telling whether the tokens of one can serve another.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Method {
    /// A user's tokenizer has none. The metrics that take a segment in turn have only one such.
    rules: Option<Rules>,
    pub(crate) case: Case,
    trims_end: bool,
    deletes: Option<Deleted>,
    cuts: Cuts,
}

impl Method {
    /// Whether both find the same tokens in these texts, apart from what case does.
    pub(crate) fn cuts_as(self, other: Self, texts: &[&str]) -> bool {
        (self.rules, self.deletes, self.cuts) == (other.rules, other.deletes, other.cuts)
            && (self.trims_end == other.trims_end
                || !texts.iter().any(|text| text.ends_with(is_space)))
    }

    /// Whether lower-casing this method's tokens gives those of `other`, which cuts as it does.
    pub(crate) fn lowers_to(self, other: Self) -> bool {
        let ignores_case = matches!(self.rules, Some(Rules::Whitespace | Rules::Zh));
        self.case == Case::Keep && (other.case == Case::LowerTokens || ignores_case)
    }
}

/// The characters that TER can take out of the tokens.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Deleted {
    Punctuation,
    AsianPunctuationToo,
}

impl Deleted {
    fn holds(self, character: char) -> bool {
        matches!(character, '.' | ',' | '?' | ':' | ';' | '!' | '"' | '(' | ')')
            || (self == Self::AsianPunctuationToo && is_asian_punctuation(character))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Boundaries<'a> {
    Rules(Rules),
    Custom(&'a Custom<Vec<String>>),
}

/// The order matters: `&QUOT;` is an entity only once it is in lower case.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Case {
    Keep,
    LowerText,
    LowerTokens,
}

const ENTITIES: [(&str, &str); 4] =
    [("&quot;", "\""), ("&amp;", "&"), ("&lt;", "<"), ("&gt;", ">")];

impl<'a> Splitter<'a> {
    pub(crate) fn new(boundaries: Boundaries<'a>) -> Self {
        let lowers = matches!(
            boundaries,
            Boundaries::Rules(Rules::Words | Rules::WordsByLetter | Rules::RougeScore)
        );
        let case = if lowers { Case::LowerText } else { Case::Keep };
        let cuts =
            if boundaries == Boundaries::Rules(Rules::Words) { Cuts::Words } else { Cuts::None };
        Self { boundaries, case, trims_end: false, deletes: None, adapts: false, cuts }
    }

    /// The splitter for one segment, given whether its references need their unspaced scripts split.
    #[inline]
    pub(crate) fn for_segment(self, needs_splitting: bool) -> Self {
        if !(self.adapts && needs_splitting) {
            return self;
        }
        let (rules, cuts) = if self.boundaries == Boundaries::Rules(Rules::TercomAsian) {
            // TER's Asian support has its own way with Han and kana.
            (Rules::TercomAsian, Cuts::Words)
        } else if self.boundaries == Boundaries::Rules(Rules::Tercom) {
            (Rules::TercomAsian, Cuts::WordsAndLetters)
        } else {
            (Rules::Zh, Cuts::WordsAndLetters)
        };
        Self { boundaries: Boundaries::Rules(rules), cuts, ..self }
    }

    #[inline]
    pub(crate) fn method(&self) -> Method {
        let Self { boundaries, case, trims_end, deletes, cuts, adapts: _ } = *self;
        let rules = match boundaries {
            Boundaries::Rules(rules) => Some(rules),
            Boundaries::Custom(_) => None,
        };
        Method { rules, case, trims_end, deletes, cuts }
    }

    /// Lower-cases at the given step, unless the tokenizer does so already.
    pub(crate) fn lowercase(self, wanted: bool, case: Case) -> Self {
        if wanted && self.case == Case::Keep { Self { case, ..self } } else { self }
    }

    /// Appends the text to `buffer`, and the places of its tokens there to `spans`. Says
    /// whether built-in rules may have met a script without spaces.
    pub(crate) fn split(
        &self,
        text: &str,
        buffer: &mut String,
        spans: &mut Spans,
        spare: &mut String,
    ) -> Result<bool> {
        let text = if self.boundaries == Boundaries::Rules(Rules::Zh) {
            text.trim_matches(is_space)
        } else if self.trims_end {
            text.trim_end_matches(is_space)
        } else {
            text
        };
        let (start, first) = (buffer.len(), spans.len());
        match self.case {
            Case::LowerText => _ = push_lowercase(text, buffer),
            Case::Keep | Case::LowerTokens => buffer.push_str(text),
        }

        let mut may_be_unspaced = false;
        match self.boundaries {
            Boundaries::Rules(rules) => {
                let mut survey = scan(rules, buffer, start, spans);
                if survey.has_markup && remove_markup(rules, buffer, start, spare) {
                    spans.truncate(first);
                    survey = scan(rules, buffer, start, spans);
                }
                may_be_unspaced = survey.may_be_unspaced;
                if self.cuts == Cuts::WordsAndLetters
                    || (self.cuts == Cuts::Words && survey.spells_words)
                {
                    self.cuts.apply(buffer, spans, first);
                }
            }
            Boundaries::Custom(custom) => {
                let tokens = custom.function("tokenizer")?(&buffer[start..]);
                buffer.truncate(start);
                for token in tokens {
                    let token_start = buffer.len();
                    buffer.push_str(&token);
                    spans.push(token_start..buffer.len());
                }
            }
        }

        if self.case == Case::LowerTokens && !lower_if_ascii(buffer, start) {
            move_tail(buffer, start, spare);
            if !push_lowercase(spare, buffer) {
                buffer.truncate(start);
                rewrite_tokens(spare, buffer, spans, first, |token, out| {
                    _ = push_lowercase(token, out)
                });
            }
        }
        if let Some(deletes) = self.deletes {
            let keep_rest =
                |token: &str, out: &mut String| out.extend(token.split(|c| deletes.holds(c)));
            move_tail(buffer, start, spare);
            rewrite_tokens(spare, buffer, spans, first, keep_rest);
        }
        Ok(may_be_unspaced)
    }
}

/// Joins the parts of words and decodes entities in `buffer[start..]`, and says if there were any.
fn remove_markup(rules: Rules, buffer: &mut String, start: usize, spare: &mut String) -> bool {
    if matches!(rules, Rules::Words | Rules::WordsByLetter) {
        move_tail(buffer, start, spare);
        buffer.extend(spare.split(INVISIBLE));
        return true;
    }
    let deleted: &[_] =
        if rules == Rules::V13a { &[("<skipped>", ""), ("-\n", "")] } else { &[("\n-", "")] };
    let len = buffer.len();
    for &(pattern, replacement) in deleted.iter().chain(&ENTITIES) {
        if buffer[start..].contains(pattern) {
            move_tail(buffer, start, spare);
            let mut pieces = spare.split(pattern);
            buffer.extend(pieces.next());
            buffer.extend(pieces.flat_map(|piece| [replacement, piece]));
        }
    }
    buffer.len() != len
}

/// Replaces the tokens from `first` on, which lie in the `tail` that was taken off `buffer`, by
/// what `rewrite` appends for each. A token that it empties is dropped.
fn rewrite_tokens(
    tail: &str,
    buffer: &mut String,
    spans: &mut Spans,
    first: usize,
    rewrite: impl Fn(&str, &mut String),
) {
    let start = buffer.len();
    let mut kept = first;
    for index in first..spans.len() {
        let (old, new_start) = (spans.get(index), buffer.len());
        rewrite(&tail[old.start - start..old.end - start], buffer);
        spans.set(kept, new_start..buffer.len());
        kept += usize::from(buffer.len() > new_start || old.is_empty());
    }
    spans.truncate(kept);
}

fn move_tail(buffer: &mut String, start: usize, spare: &mut String) {
    buffer[start..].clone_into(spare);
    buffer.truncate(start);
}
