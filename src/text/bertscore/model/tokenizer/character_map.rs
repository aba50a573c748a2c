//! SentencePiece's normalization, which XLM-RoBERTa's tokenizer starts with.
//!
//! SentencePiece replaces the longest match at each place. The `tokenizers` crate goes by
//! graphemes and takes the shortest, which loses marks from decomposed Vietnamese and leaves
//! decomposed Korean and half-width kana uncomposed.

use base64::prelude::{BASE64_STANDARD, Engine};

/// A double-array trie in the layout of darts-clone, whose leaves point into `replacements`.
pub(super) struct CharacterMap {
    units: Vec<u32>,
    /// Each one ends with a NUL.
    replacements: String,
}

impl CharacterMap {
    /// Reads a `precompiled_charsmap`: the trie's size in bytes, the trie, and the replacements.
    pub(super) fn decode(base64: &str) -> Option<Self> {
        let bytes = BASE64_STANDARD.decode(base64).ok()?;
        let (size, rest) = bytes.split_first_chunk()?;
        let (trie, replacements) = rest.split_at_checked(u32::from_le_bytes(*size) as usize)?;
        Some(Self {
            units: trie.as_chunks().0.iter().map(|&unit| u32::from_le_bytes(unit)).collect(),
            replacements: String::from_utf8(replacements.to_vec()).ok()?,
        })
    }

    pub(super) fn normalize<'a>(&'a self, mut text: &'a str) -> String {
        let mut normalized = String::with_capacity(text.len());
        while let Some(first) = text.chars().next() {
            let unchanged = text.split_at(first.len_utf8());
            let (replacement, rest) = self.longest_match(text).unwrap_or(unchanged);
            normalized.push_str(replacement);
            text = rest;
        }
        normalized
    }

    /// The replacement for the longest key that `text` starts with, and the text after that key.
    fn longest_match<'a>(&'a self, text: &'a str) -> Option<(&'a str, &'a str)> {
        const IS_VALUE: u32 = 1 << 31;
        const HAS_VALUE: u32 = 1 << 8;
        let unit = |at: u32| self.units.get(at as usize).copied();
        let offset = |unit: u32| (unit >> 10) << ((unit & (1 << 9)) >> 6);

        let (mut at, mut longest) = (offset(unit(0)?), None);
        // No key holds a NUL, but unused units would match one.
        for (index, byte) in text.bytes().map(u32::from).take_while(|&byte| byte != 0).enumerate() {
            let Some(child) = unit(at ^ byte).filter(|child| child & (IS_VALUE | 0xff) == byte)
            else {
                break;
            };
            at ^= byte ^ offset(child);
            if child & HAS_VALUE != 0 {
                longest = Some((unit(at)? & !IS_VALUE, index + 1));
            }
        }
        let (start, key_len) = longest?;
        let (replacement, _) = self.replacements.get(start as usize..)?.split_once('\0')?;
        Some((replacement, text.get(key_len..)?))
    }
}
