//! SentencePiece's unigram model, which XLM-RoBERTa's slow tokenizer runs.
//!
//! A run such as `!!!!!` has several splits that are equally likely, and rounding picks one. To
//! pick the same, scores must be summed in `f32` along the whole text. The `tokenizers` crate sums
//! in `f64` along each word, and also ends words at characters that SentencePiece keeps.

use foldhash::{HashMap, HashMapExt};
use serde_json::Value;

use super::character_map::CharacterMap;

const WORD_START: char = '▁';
/// How much less likely than the rarest piece an unknown character is, as a logarithm.
const UNKNOWN_PENALTY: f32 = 10.0;
/// The vocabulary lists these, but they are not pieces of text.
const CONTROLS: [&str; 5] = ["<s>", "</s>", "<pad>", "<unk>", "<mask>"];

pub(super) struct SentencePiece {
    character_map: Option<CharacterMap>,
    pieces: HashMap<Box<str>, Piece>,
    /// The most characters in a piece.
    longest: usize,
    unknown: Piece,
    pub(super) start_and_end: [u32; 2],
}

#[derive(Clone, Copy)]
struct Piece {
    id: u32,
    score: f32,
}

/// The last piece of the likeliest split of the text up to some byte.
#[derive(Clone, Copy, Default)]
struct Step {
    id: u32,
    /// In bytes, or 0 while no split is known.
    len: u32,
    total: f32,
}

impl SentencePiece {
    pub(super) fn new(description: &Value) -> Result<Self, String> {
        let vocabulary = description["model"]["vocab"].as_array().map_or(&[][..], Vec::as_slice);
        let mut pieces = HashMap::with_capacity(vocabulary.len());
        for (entry, id) in vocabulary.iter().zip(0..) {
            let (text, score) = (entry[0].as_str().zip(entry[1].as_f64()))
                .ok_or_else(|| format!("token {id} is not a piece with a score"))?;
            pieces.insert(Box::<str>::from(text), Piece { id, score: score as f32 });
        }
        let controls = CONTROLS.map(|control| pieces.remove(control).map(|piece| piece.id));
        let [Some(start), Some(end), _, Some(unknown), _] = controls else {
            return Err("it lacks one of `<s>`, `</s>` and `<unk>`".into());
        };
        if description["model"]["byte_fallback"] == true {
            return Err("`byte_fallback` is not supported".into());
        }
        let rarest = pieces.values().map(|piece| piece.score).fold(0.0, f32::min);
        Ok(Self {
            character_map: character_map(&description["normalizer"])?,
            longest: pieces.keys().map(|text| text.chars().count()).fold(1, usize::max),
            pieces,
            unknown: Piece { id: unknown, score: rarest - UNKNOWN_PENALTY },
            start_and_end: [start, end],
        })
    }

    pub(super) fn split(&self, text: &str, ids: &mut Vec<u32>) {
        let text = self.normalize(text);
        let steps = self.likeliest_steps(&text);
        let (mut backwards, mut end) = (Vec::new(), text.len());
        while end > 0 {
            backwards.push(steps[end].id);
            end -= steps[end].len as usize;
        }
        backwards.dedup_by(|id, next| id == next && *id == self.unknown.id);
        ids.extend(backwards.iter().rev());
    }

    fn normalize(&self, text: &str) -> String {
        let mapped = self.character_map.as_ref().map(|map| map.normalize(text));
        let mut marked = String::with_capacity(text.len());
        for word in mapped.as_deref().unwrap_or(text).split(' ').filter(|word| !word.is_empty()) {
            marked.push(WORD_START);
            marked.push_str(word);
        }
        marked
    }

    fn likeliest_steps(&self, text: &str) -> Vec<Step> {
        let mut steps = vec![Step::default(); text.len() + 1];
        for (start, _) in text.char_indices() {
            for (offset, last) in text[start..].char_indices().take(self.longest) {
                let len = offset + last.len_utf8();
                let known = self.pieces.get(&text[start..start + len]);
                if let Some(piece) = known.or((offset == 0).then_some(&self.unknown)) {
                    let total = steps[start].total + piece.score;
                    let best = &mut steps[start + len];
                    if best.len == 0 || total > best.total {
                        *best = Step { id: piece.id, len: len as u32, total };
                    }
                }
            }
        }
        steps
    }
}

fn character_map(normalizer: &Value) -> Result<Option<CharacterMap>, String> {
    let steps = normalizer["normalizers"].as_array();
    let mut map = None;
    for step in steps.map_or(std::slice::from_ref(normalizer), Vec::as_slice) {
        match step["type"].as_str() {
            Some("Precompiled") => {
                let decoded = step["precompiled_charsmap"].as_str().and_then(CharacterMap::decode);
                map = Some(decoded.ok_or("its `precompiled_charsmap` is damaged")?);
            }
            // These stand for the dropping of extra spaces.
            None | Some("Strip" | "Replace") => {}
            Some(other) => return Err(format!("SentencePiece has no normalizer `{other}`")),
        }
    }
    Ok(map)
}
