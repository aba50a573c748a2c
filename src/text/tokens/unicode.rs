//! Character properties and lower-casing, with no allocation and no search once a character has
//! been seen.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};
use unicode_script::{Script, UnicodeScript};

/// Lets whole blocks of 64 bytes be read up to the end of a text.
pub(crate) const PADDING: &str = "                                                                ";

/// Whitespace as Python's `str.split` and `str.strip` see it.
#[inline]
pub(crate) const fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{1c}'..='\u{1f}')
}

/// What the tokenizers ask about a character: flags, above its lower-case form.
#[derive(Clone, Copy)]
pub(crate) struct Properties(u32);

impl Properties {
    pub(crate) const LETTER: u32 = 1 << 21;
    pub(crate) const MARK: u32 = 1 << 22;
    pub(crate) const NUMBER: u32 = 1 << 23;
    pub(crate) const PUNCTUATION: u32 = 1 << 24;
    pub(crate) const SYMBOL: u32 = 1 << 25;
    pub(crate) const SPACE: u32 = 1 << 26;
    /// Belongs to a script that is written without spaces between words, and is not a digit.
    pub(crate) const UNSPACED: u32 = 1 << 27;
    /// Belongs to such a script, whose single letters mean too little to be tokens.
    pub(crate) const SPELLS_WORDS: u32 = 1 << 31;
    const CASED: u32 = 1 << 28;
    const CASE_IGNORABLE: u32 = 1 << 29;
    const KNOWN: u32 = 1 << 30;

    #[inline]
    pub(crate) fn of(character: char) -> Self {
        // Zeroed, so only the pages of the scripts in use ever take memory.
        static SEEN: [AtomicU32; 0x2_0000] = [const { AtomicU32::new(0) }; 0x2_0000];

        let Some(entry) = SEEN.get(character as usize) else {
            return Self::look_up(character);
        };
        if entry.load(Relaxed) == 0 {
            entry.store(Self::look_up(character).0, Relaxed);
        }
        Self(entry.load(Relaxed))
    }

    /// Whether the character has any of `flags`.
    #[inline]
    pub(crate) fn is(self, flags: u32) -> bool {
        self.0 & flags != 0
    }

    #[inline]
    fn lowercase(self) -> u32 {
        self.0 & (Self::LETTER - 1)
    }

    #[cold]
    fn look_up(character: char) -> Self {
        use GeneralCategory as Category;
        let category = character.general_category();
        let group = match character.general_category_group() {
            GeneralCategoryGroup::Letter => Self::LETTER,
            GeneralCategoryGroup::Mark => Self::MARK,
            GeneralCategoryGroup::Number => Self::NUMBER,
            GeneralCategoryGroup::Punctuation => Self::PUNCTUATION,
            GeneralCategoryGroup::Symbol => Self::SYMBOL,
            GeneralCategoryGroup::Separator | GeneralCategoryGroup::Other => 0,
        };
        let cased = character.is_lowercase()
            || character.is_uppercase()
            || category == Category::TitlecaseLetter;
        let case_ignorable = WORD_INTERNAL_PUNCTUATION.contains(character)
            || matches!(
                category,
                Category::NonspacingMark
                    | Category::EnclosingMark
                    | Category::Format
                    | Category::ModifierLetter
                    | Category::ModifierSymbol
            );
        let unspaced = category != Category::DecimalNumber && is_unspaced(character);
        let spells_words = matches!(
            character.script(),
            Script::Thai | Script::Lao | Script::Khmer | Script::Myanmar | Script::Tibetan
        );
        let flags = [
            (Self::SPACE, is_space(character)),
            (Self::UNSPACED, unspaced),
            (Self::SPELLS_WORDS, unspaced && spells_words),
            (Self::CASED, cased),
            (Self::CASE_IGNORABLE, case_ignorable),
        ];
        let flags: u32 = flags.iter().filter(|(_, holds)| *holds).map(|(flag, _)| flag).sum();
        let lowercase = character.to_lowercase().next().unwrap_or(character);
        Self(Self::KNOWN | flags | group | u32::from(lowercase))
    }
}

/// Unicode's word-break classes `MidLetter`, `MidNumLet` and `Single_Quote`.
const WORD_INTERNAL_PUNCTUATION: &str = "'.:\u{b7}\u{387}\u{55f}\u{5f4}\u{2018}\u{2019}\u{2024}\
    \u{2027}\u{fe13}\u{fe52}\u{fe55}\u{ff07}\u{ff0e}\u{ff1a}";

fn is_unspaced(character: char) -> bool {
    use Script::*;
    // Signs such as the long-vowel mark `ー` are shared by several scripts.
    let mut scripts = character.script_extension().iter();
    !character.script_extension().is_empty()
        && scripts.all(|script| {
            matches!(script, Han | Hiragana | Katakana | Bopomofo | Yi | Tibetan)
                || matches!(script, Thai | Lao | Khmer | Myanmar | Tai_Le | New_Tai_Lue | Tai_Tham)
                || matches!(script, Tai_Viet | Javanese | Balinese)
        })
}

/// Appends what `text.to_lowercase()` gives. Says whether that is also what each piece of the text
/// would give alone, and in the same place.
pub(crate) fn push_lowercase(text: &str, out: &mut String) -> bool {
    let start = out.len();
    out.push_str(text);
    if lower_if_ascii(out, start) {
        return true;
    }
    out.truncate(start);
    let (mut copied, mut at, mut is_piecewise) = (0, 0, true);
    loop {
        at += ascii_prefix(&text.as_bytes()[at..]);
        let Some(character) = text[at..].chars().next() else { break };
        let (lowercase, end) = (Properties::of(character).lowercase(), at + character.len_utf8());
        if lowercase != u32::from(character) {
            out.push_str(&text[copied..at]);
            match character {
                'İ' => out.push_str("i\u{307}"),
                'Σ' if ends_word(&text[..at], &text[end..]) => out.push('ς'),
                _ => out.extend(char::from_u32(lowercase)),
            }
            is_piecewise &= character != 'Σ' && out.len() - start == end;
            copied = end;
        }
        at = end;
    }
    out.push_str(&text[copied..]);
    out[start..].make_ascii_lowercase();
    is_piecewise
}

/// Lower-cases `text[start..]` if all of it is ASCII, and says whether it is. If it is not, some of its
/// ASCII letters may still have been lowered.
#[inline]
pub(crate) fn lower_if_ascii(text: &mut String, start: usize) -> bool {
    // A block of one fixed size takes a few vector instructions, with no loop for its last bytes.
    const BLOCK: usize = PADDING.len();
    let end = text.len();
    text.push_str(PADDING);
    let is_ascii = (start..end).step_by(BLOCK).all(|at| {
        let Some(block) = text.get_mut(at..at + BLOCK) else { return false };
        block.make_ascii_lowercase();
        block.is_ascii()
    });
    text.truncate(end);
    is_ascii
}

/// How many ASCII bytes come first.
#[inline(always)]
fn ascii_prefix(bytes: &[u8]) -> usize {
    let in_block = |block: &[u8; 16]| {
        (u128::from_le_bytes(*block) & u128::from_le_bytes([0x80; 16])).trailing_zeros() as usize
            / 8
    };
    let Some(last) = bytes.last_chunk().filter(|_| bytes[0].is_ascii()) else {
        return bytes.iter().take_while(|byte| byte.is_ascii()).count();
    };
    let blocks = bytes.as_chunks().0;
    match blocks.iter().position(|block| in_block(block) < 16) {
        Some(index) => 16 * index + in_block(&blocks[index]),
        None => bytes.len() - 16 + in_block(last),
    }
}

/// Unicode's `Final_Sigma` condition.
fn ends_word(before: &str, after: &str) -> bool {
    fn reaches_cased(characters: impl Iterator<Item = char>) -> bool {
        let mut properties = characters.map(Properties::of);
        properties
            .find(|p| !p.is(Properties::CASE_IGNORABLE))
            .is_some_and(|p| p.is(Properties::CASED))
    }
    reaches_cased(before.chars().rev()) && !reaches_cased(after.chars())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lower_casing_equals_the_standard_library_beside_every_character() {
        // The two may have different versions of Unicode. The standard library escapes the
        // characters that it does not know.
        let assigned = ('\0'..='\u{1ffff}').chain('\u{e0000}'..='\u{e01ff}').filter(|&c| {
            let is_printed = format!("a{c}").escape_debug().count() == 2;
            c.general_category() != GeneralCategory::Unassigned
                && (is_printed || matches!(c, '\0'..='\u{ff}' | '\u{2000}'..='\u{202f}'))
        });
        for c in assigned {
            let text = format!("{c}Σ A{c}Σ AΣ{c} AΣ{c}B");
            let mut lowered = String::new();
            push_lowercase(&text, &mut lowered);
            assert_eq!(lowered, text.to_lowercase(), "{c:?}");
        }
    }

    #[test]
    fn a_capital_is_found_after_any_run_of_ascii() {
        for (before, after) in (0..50).flat_map(|before| (0..50).map(move |after| (before, after)))
        {
            let text = format!("{}É{}", "A".repeat(before), "B".repeat(after));
            let mut lowered = String::from("KEPT");
            assert!(push_lowercase(&text, &mut lowered));
            assert_eq!(lowered, format!("KEPT{}", text.to_lowercase()));
        }
    }

    #[test]
    fn unspaced_scripts_are_told_from_spaced_ones() {
        let unspaced = |c| Properties::of(c).is(Properties::UNSPACED);
        assert!("猫𠀀のカー々ก\u{e48}ກកမཀ".chars().all(unspaced));
        assert!(!"aя한न5๕ʼ\u{301}\u{378}".chars().any(unspaced));
    }
}
