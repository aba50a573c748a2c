//! Turns text into token ids as bert-score does with transformers' slow tokenizers.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tokenizers::EncodeOptions;

use super::architecture::{Architecture, Family};
use super::character_map::CharacterMap;
use super::{read_json, unusable};
use crate::text::bertscore::fingerprint::Fingerprint;
use crate::text::unicode::is_space;
use crate::{Result, check};

/// A text is tokenized whole before it is cut, so its length bounds time and memory.
const MAX_TEXT_BYTES: u64 = 1 << 23;

/// A text's token ids, with the start and end tokens.
pub(crate) struct Tokens {
    pub(crate) ids: Vec<u32>,
    pub(crate) truncated: bool,
}

pub(crate) struct Tokenizer {
    path: PathBuf,
    character_map: Option<CharacterMap>,
    pipeline: tokenizers::Tokenizer,
    start: u32,
    end: u32,
    max_tokens: usize,
    vocabulary: usize,
    /// Whether a text gets a space in front, so that its first word is spelled like the others.
    pub(crate) leading_space: bool,
}

impl Tokenizer {
    pub(super) fn read(
        path: PathBuf,
        architecture: &Architecture,
        leading_space: bool,
        fingerprint: &mut Fingerprint,
    ) -> Result<Self> {
        let (text, mut description) = read_json(&path)?;
        // Leaving out whitespace makes line endings and indentation count for nothing.
        let content = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
        content.for_each(|byte| fingerprint.add(byte.into()));

        let mut character_map = None;
        if let Some(normalizer) = description.get_mut("normalizer") {
            character_map = take_character_map(normalizer);
            compose_accents(normalizer);
        }
        let pipeline = tokenizers::from_str(&description.to_string())
            .map_err(|error| unusable(&path, error))?;
        let [start, end] = encode(&pipeline, &path, "", EncodeOptions::default())?[..] else {
            return Err(unusable(&path, "it does not add one start and one end token to a text"));
        };
        Ok(Self {
            path,
            character_map,
            pipeline,
            start,
            end,
            max_tokens: architecture.max_tokens(),
            vocabulary: architecture.vocabulary,
            leading_space: leading_space && architecture.family == Family::Roberta,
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
        let mut text = format!("{space}{text}");
        if let Some(character_map) = &self.character_map {
            text = character_map.normalize(&text);
        }
        let words = encode(&self.pipeline, &self.path, &text, EncodeOptions::no_specials())?;

        let kept = &words[..words.len().min(self.max_tokens - 2)];
        let ids = [&[self.start], kept, &[self.end]].concat();
        match ids.iter().find(|&&id| id as usize >= self.vocabulary) {
            None => Ok(Tokens { ids, truncated: kept.len() < words.len() }),
            Some(id) => Err(unusable(
                &self.path,
                format_args!("it gives token {id}, but the model has {} tokens", self.vocabulary),
            )),
        }
    }
}

fn encode(
    pipeline: &tokenizers::Tokenizer,
    path: &Path,
    text: &str,
    options: EncodeOptions,
) -> Result<Vec<u32>> {
    // Some files ask for padding, or for a shorter cut than the model needs.
    let options = options.without_padding().without_truncation();
    let mut tokens = Vec::new();
    pipeline.encode_into(text, &options, &mut tokens).map_err(|error| unusable(path, error))?;
    Ok(tokens.into_iter().map(|token| token.id()).collect())
}

/// Takes over a first step that is SentencePiece's. A damaged one is left for `tokenizers` to report.
fn take_character_map(normalizer: &mut Value) -> Option<CharacterMap> {
    if let Some(first) = normalizer.pointer_mut("/normalizers/0") {
        return take_character_map(first);
    }
    let character_map = CharacterMap::decode(normalizer["precompiled_charsmap"].as_str()?)?;
    *normalizer = json!({"type": "Sequence", "normalizers": []});
    Some(character_map)
}

/// Adds the step that BERT's slow tokenizer has and `tokenizer.json` lacks: NFC, once control
/// characters are gone.
fn compose_accents(normalizer: &mut Value) {
    if normalizer["type"] == "BertNormalizer" {
        let mut clean = normalizer.clone();
        (clean["lowercase"], clean["strip_accents"]) = (json!(false), json!(false));
        let steps = json!([clean, {"type": "NFC"}, normalizer.take()]);
        *normalizer = json!({"type": "Sequence", "normalizers": steps});
    }
}
