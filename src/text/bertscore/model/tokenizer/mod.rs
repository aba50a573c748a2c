//! Turns text into token ids as bert-score does with transformers' slow tokenizers.
//!
//! Their vocabulary comes from `tokenizer.json`, which describes a slightly different tokenizer.
//! The modules here supply the steps in which the two differ.
//!
//! They are here for the scores' sake, and not for speed. With the `tokenizers` crate alone, two
//! thirds of the lines of decomposed German get other tokens from multilingual BERT. Either way a
//! sentence takes under 40 µs, which is a few thousandths of what the model takes.

mod added;
mod bert;
mod character_map;
mod pipeline;
mod sentencepiece;
mod settings;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::TOKENIZER_FILE;
use super::architecture::Architecture;
use super::reading::{read_json, unusable};
use crate::Result;
use crate::numeric::check;
use crate::text::bertscore::fingerprint::Fingerprint;
use crate::text::tokens::unicode::is_space;
use added::AddedTokens;
use bert::Cleaning;
use pipeline::Pipeline;
use sentencepiece::SentencePiece;
use settings::{Class, Settings};

/// A text is tokenized whole before it is cut, and normalizing can make it 13 times as long, so
/// its length bounds time and memory.
const MAX_TEXT_BYTES: u64 = 1 << 20;

/// A text's token ids, with the start and end tokens.
pub(crate) struct Tokens {
    pub(crate) ids: Vec<u32>,
    pub(crate) truncated: bool,
}

pub(crate) struct Tokenizer {
    path: PathBuf,
    special: AddedTokens,
    /// Added tokens that are not special, and so are looked for after lower-casing.
    added: AddedTokens,
    splitter: Splitter,
    start: u32,
    end: u32,
    max_tokens: usize,
    keeps_end: bool,
    vocabulary: usize,
    /// Whether a text gets a space in front, so that its first word is spelled like the others.
    pub(crate) leading_space: bool,
}

/// What splits the text between added tokens.
enum Splitter {
    Bert(Cleaning, Pipeline),
    SentencePiece(SentencePiece),
    Plain(Pipeline),
}

impl Tokenizer {
    pub(super) fn read(
        folder: &Path,
        architecture: &Architecture,
        leading_space: bool,
        fingerprint: &mut Fingerprint,
    ) -> Result<Self> {
        let path = folder.join(TOKENIZER_FILE);
        let refuse = |reason: String| unusable(&path, reason);
        let (text, mut description) = read_json(&path)?;
        check_vocabulary(&description, architecture.vocabulary).map_err(refuse)?;
        let settings = Settings::read(folder, architecture, &description)?;
        // Leaving out whitespace makes line endings and indentation count for nothing.
        fingerprint.add_bytes(text.bytes().filter(|byte| !byte.is_ascii_whitespace()));
        settings.add_to(fingerprint);
        let Settings { class, cleaning, added, max_tokens, keeps_end } = settings;

        let mut leading_space = leading_space && class == Class::Roberta;
        if class != Class::Fast {
            description["added_tokens"] = json!([]);
            // The space goes before the whole text, and not after each added token.
            if let Some(space) = description.pointer_mut("/pre_tokenizer/add_prefix_space")
                && class == Class::Roberta
            {
                leading_space |= std::mem::replace(space, json!(false)) == true;
            }
        }
        let splitter = match class {
            Class::Bert => {
                description["normalizer"] = cleaning.later_steps();
                Pipeline::new(&description).map(|pipeline| Splitter::Bert(cleaning, pipeline))
            }
            Class::XlmRoberta => SentencePiece::new(&description).map(Splitter::SentencePiece),
            Class::Roberta | Class::Fast => Pipeline::new(&description).map(Splitter::Plain),
        };
        let splitter = splitter.map_err(refuse)?;
        let [start, end] = match &splitter {
            Splitter::Bert(_, pipeline) | Splitter::Plain(pipeline) => pipeline.start_and_end,
            Splitter::SentencePiece(pieces) => pieces.start_and_end,
        };
        let (special, added): (Vec<_>, Vec<_>) = added.into_iter().partition(|token| token.special);
        Ok(Self {
            path,
            special: AddedTokens::new(special),
            added: AddedTokens::new(added),
            splitter,
            start,
            end,
            max_tokens,
            keeps_end,
            vocabulary: architecture.vocabulary,
            leading_space,
        })
    }

    /// Whether this is the start or the end token, which a text can also spell out.
    pub(crate) fn is_start_or_end(&self, id: u32) -> bool {
        id == self.start || id == self.end
    }

    /// Refuses a text that is too long to tokenize.
    pub(crate) fn check(text: &str) -> Result<()> {
        check::limit("a text's length in bytes", text.len() as u64, MAX_TEXT_BYTES)
    }

    pub(crate) fn tokenize(&self, text: &str) -> Result<Tokens> {
        Self::check(text)?;
        let text = text.trim_matches(is_space);
        let space = if self.leading_space && !text.is_empty() { " " } else { "" };
        let mut words = Vec::new();
        let split = self.special.split(&format!("{space}{text}"), &mut words, |text, ids| {
            let text = match &self.splitter {
                Splitter::Bert(cleaning, _) => cleaning.fold_case(text),
                Splitter::SentencePiece(_) | Splitter::Plain(_) => Cow::Borrowed(text),
            };
            self.added.split(&text, ids, |text, ids| self.splitter.split(text, ids))
        });
        split.map_err(|reason| unusable(&self.path, reason))?;

        let excess = words.len().saturating_sub(self.max_tokens - 2);
        let kept = if self.keeps_end { &words[excess..] } else { &words[..words.len() - excess] };
        let ids = [&[self.start], kept, &[self.end]].concat();
        match ids.iter().find(|&&id| id as usize >= self.vocabulary) {
            None => Ok(Tokens { ids, truncated: excess > 0 }),
            Some(id) => Err(unusable(
                &self.path,
                format_args!("it gives token {id}, but the model has {} tokens", self.vocabulary),
            )),
        }
    }
}

impl Splitter {
    fn split(&self, text: &str, ids: &mut Vec<u32>) -> Result<(), String> {
        match self {
            Self::Bert(cleaning, pipeline) => pipeline.split(&cleaning.clean(text), ids)?,
            Self::SentencePiece(pieces) => pieces.split(text, ids),
            Self::Plain(pipeline) => pipeline.split(text, ids)?,
        }
        Ok(())
    }
}

/// Refuses a vocabulary that is plainly another model's. Models often have some rows to spare.
fn check_vocabulary(description: &Value, rows: usize) -> Result<(), String> {
    let tokens = match &description["model"]["vocab"] {
        Value::Array(pieces) => pieces.len(),
        Value::Object(ids) => ids.len(),
        _ => return Err("it has no vocabulary".into()),
    };
    if (rows / 2..=rows).contains(&tokens) {
        Ok(())
    } else {
        Err(format!("it has {tokens} tokens and the model has {rows}, so it is another model's"))
    }
}
