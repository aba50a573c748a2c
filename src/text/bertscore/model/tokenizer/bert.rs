//! How BERT's slow tokenizer prepares text.
//!
//! The `tokenizers` crate's version skips NFC and part of the Chinese characters, and does not
//! know the marks and format characters of recent Unicode.

use std::borrow::Cow;

use serde_json::{Value, json};
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

#[derive(Clone, Copy)]
pub(super) struct Cleaning {
    pub(super) lowercase: bool,
    pub(super) strip_accents: bool,
    /// Whether each Chinese character is a word.
    pub(super) split_chinese: bool,
}

impl Cleaning {
    /// Goes one character at a time, so that a final `Σ` becomes `σ`.
    pub(super) fn fold_case(self, text: &str) -> Cow<'_, str> {
        if self.lowercase {
            Cow::Owned(text.chars().flat_map(char::to_lowercase).collect())
        } else {
            Cow::Borrowed(text)
        }
    }

    pub(super) fn clean(self, text: &str) -> String {
        let mut cleaned = String::with_capacity(text.len());
        for character in text.chars() {
            match character {
                ' '..='~' | '\t' | '\n' | '\r' => cleaned.push(character),
                _ if self.drops(character) => {}
                _ if self.split_chinese && is_chinese(character) => {
                    cleaned.extend([' ', character, ' ']);
                }
                _ => cleaned.push(character),
            }
        }
        cleaned
    }

    fn drops(self, character: char) -> bool {
        character == char::REPLACEMENT_CHARACTER
            || character.general_category_group() == GeneralCategoryGroup::Other
            || self.strip_accents && character.general_category() == GeneralCategory::NonspacingMark
    }

    /// The normalizer that finishes the job: it composes accents, or takes them off their letters.
    pub(super) fn later_steps(self) -> Value {
        let accents = json!({
            "type": "BertNormalizer", "strip_accents": self.strip_accents,
            "clean_text": false, "handle_chinese_chars": false, "lowercase": false,
        });
        json!({"type": "Sequence", "normalizers": [{"type": "NFC"}, accents]})
    }
}

/// The blocks of ideographs up to Extension E.
fn is_chinese(character: char) -> bool {
    matches!(
        u32::from(character),
        0x3400..=0x4DBF
            | 0x4E00..=0x9FFF
            | 0xF900..=0xFAFF
            | 0x2_0000..=0x2_A6DF
            | 0x2_A700..=0x2_CEAF
            | 0x2_F800..=0x2_FA1F
    )
}
