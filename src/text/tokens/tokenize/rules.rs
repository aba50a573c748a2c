//! What each built-in tokenizer does with a character.
//!
//! The reference tools make several passes with regular expressions. These rules give the same
//! tokens from one look at each character and its neighbors.

use Class::{Gap, Markup, Opens, Plain, Solo};

use crate::text::tokens::unicode::{Properties, is_space};

/// What a character is to the tokens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Class {
    /// Part of the token around it.
    Plain,
    /// Part of no token.
    Gap,
    /// A token by itself.
    Solo,
    /// The first character of a token.
    Opens,
    /// Something that is taken out before the text is split.
    Markup,
}

/// A set of ASCII bytes, or of bytes from 0x80. A byte's low four bits choose an entry, and its next
/// three a bit of that entry.
pub(super) type ByteSet = [u8; 16];

/// What the first byte of a character says about its class.
pub(super) struct ByteSets {
    pub(super) gap: ByteSet,
    pub(super) solo: ByteSet,
    /// The ASCII characters whose class depends on their neighbors.
    pub(super) asked: ByteSet,
    /// The ASCII characters that may be part of something that is rewritten before the text is split.
    pub(super) markup: ByteSet,
    /// Whether `solo`, `asked` or `markup` has any member.
    pub(super) has_marks: bool,
    /// The first bytes of longer characters that are all tokens by themselves.
    pub(super) solo_leads: ByteSet,
    /// The first bytes that do not settle the class of a longer character.
    pub(super) asked_leads: ByteSet,
    /// Whether all from U+0800 to U+0DFF is plain. These scripts of India and Sri Lanka share their
    /// first byte with Thai, Lao and Tibetan.
    pub(super) is_indic_plain: bool,
}

/// The soft hyphen and the joiners, which shape a word and do not end it.
pub(super) const INVISIBLE: [char; 4] = ['\u{ad}', '\u{200c}', '\u{200d}', '\u{2060}'];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Rules {
    V13a,
    Intl,
    Zh,
    Char,
    Whitespace,
    Words,
    WordsByLetter,
    RougeScore,
    Jiwer,
    /// The words of chrF++.
    Chrf,
    /// TER's normalization.
    Tercom,
    /// TER's normalization with Asian support.
    TercomAsian,
}

impl Rules {
    #[inline]
    pub(super) fn byte_sets(self) -> &'static ByteSets {
        match self {
            Self::V13a => const { &Self::V13a.sets() },
            Self::Intl => const { &Self::Intl.sets() },
            Self::Zh => const { &Self::Zh.sets() },
            Self::Char => const { &Self::Char.sets() },
            Self::Whitespace => const { &Self::Whitespace.sets() },
            Self::Words | Self::WordsByLetter => const { &Self::Words.sets() },
            Self::RougeScore => const { &Self::RougeScore.sets() },
            Self::Jiwer => const { &Self::Jiwer.sets() },
            Self::Chrf => const { &Self::Chrf.sets() },
            Self::Tercom => const { &Self::Tercom.sets() },
            Self::TercomAsian => const { &Self::TercomAsian.sets() },
        }
    }

    const fn sets(self) -> ByteSets {
        let [mut gap, mut solo, mut asked, mut markup, mut solo_leads, mut asked_leads] =
            [[0; 16]; _];
        let rewrites = matches!(self, Self::V13a | Self::Tercom | Self::TercomAsian);
        let (mut byte, mut has_marks) = (0u8, rewrites);
        while byte < 128 {
            let (entry, bit) = (byte as usize % 16, 1 << (byte / 16));
            let class = self.ascii_class(byte as char);
            match class {
                Some(Gap) => gap[entry] |= bit,
                Some(Solo) => solo[entry] |= bit,
                Some(Plain) => {}
                Some(Opens | Markup) | None => asked[entry] |= bit,
            }
            has_marks |= !matches!(class, Some(Gap | Plain));
            if rewrites && matches!(byte, b'&' | b'<' | b'\n') {
                markup[entry] |= bit;
            }
            match self.lead_class(byte | 0x80) {
                Some(Solo) => solo_leads[entry] |= bit,
                Some(Plain) => {}
                Some(Gap | Opens | Markup) | None => asked_leads[entry] |= bit,
            }
            byte += 1;
        }
        let is_indic_plain = !self.reads_categories();
        ByteSets { gap, solo, asked, markup, has_marks, solo_leads, asked_leads, is_indic_plain }
    }

    /// Whether the rules split at any letter, punctuation mark or symbol of a spaced script outside
    /// ASCII.
    const fn reads_categories(self) -> bool {
        use Rules::*;
        match self {
            Intl | Char | Words | WordsByLetter | RougeScore => true,
            V13a | Zh | Whitespace | Jiwer | Chrf | Tercom | TercomAsian => false,
        }
    }

    /// The class of an ASCII character, unless it depends on the neighbors.
    const fn ascii_class(self, character: char) -> Option<Class> {
        use Rules::*;
        Some(match (self, character) {
            (_, ' ') => Gap,
            (Jiwer, _) if is_space(character) => return None,
            _ if is_space(character) => Gap,
            (Char, _) => Solo,
            (Words | RougeScore, _) if !character.is_ascii_alphanumeric() => Gap,
            (V13a | Zh | Tercom | TercomAsian, '.' | ',' | '-') => return None,
            (Tercom | TercomAsian, '\'') => return None,
            (V13a | Zh | Tercom | TercomAsian, _) if is_always_split(character) => Solo,
            (Intl, '$' | '+' | '<' | '=' | '>' | '^' | '`' | '|' | '~') => Solo,
            (Intl | Chrf, _) if character.is_ascii_punctuation() => return None,
            _ => Plain,
        })
    }

    /// The class of all the characters that start with this byte, if they share one. Some first
    /// bytes belong to letters alone: of Latin, Cyrillic, Hangul and most of Han.
    const fn lead_class(self, byte: u8) -> Option<Class> {
        use Rules::*;
        Some(match (self, byte) {
            (RougeScore, _) | (Zh, 0xe9) => return None,
            (Char, 0xc4..=0xca | 0xd0 | 0xd1 | 0xd3 | 0xeb | 0xec) => Solo,
            (_, 0xc4..=0xca | 0xd0 | 0xd1 | 0xd3 | 0xeb | 0xec) => Plain,
            (Char | Words | Zh | TercomAsian, 0xe5..=0xe9) => Solo,
            (_, 0xe5..=0xe9) => Plain,
            // These start Greek, Hebrew and Arabic among others, and no whitespace character.
            (_, 0xc3 | 0xcc..=0xdf | 0xed) if !self.reads_categories() => Plain,
            _ => return None,
        })
    }

    /// The class of a character whose first byte does not settle it.
    #[inline(always)]
    pub(super) fn class(self, before: &str, character: char, is: Properties, after: &str) -> Class {
        use Rules::*;
        let solo_if = |holds| if holds { Solo } else { Plain };
        match (self, character) {
            (Jiwer, _) if is.is(Properties::SPACE) && is_lone(before, after) => Plain,
            _ if is.is(Properties::SPACE) => Gap,
            (Char, _) => Solo,
            (RougeScore, _) => Gap,
            (Words | WordsByLetter, _) if INVISIBLE.contains(&character) => Markup,
            (Words | WordsByLetter, _) if !is_word_character(character, is) => Gap,
            (Words, _) if is.is(Properties::SPELLS_WORDS) => Plain,
            (Words | WordsByLetter, _) => solo_if(is.is(Properties::UNSPACED)),
            (Intl, _) if is.is(Properties::PUNCTUATION) => solo_if(!INTL.joins(before, after)),
            (Intl, _) => solo_if(is.is(Properties::SYMBOL)),
            (Chrf, _) => solo_if(character.is_ascii() && is_outer_mark(before, after)),
            (Zh, '.' | ',') => solo_if(!ZH.joins(before, after)),
            (_, '.' | ',') => solo_if(!V13A.joins(before, after)),
            (_, '-') => solo_if(before.ends_with(|c: char| c.is_ascii_digit())),
            (_, '\'') if is_possessive(after) => Opens,
            (Zh, _) => solo_if(is_chinese(character)),
            (TercomAsian, _) => {
                solo_if(is_tercom_han(character) || is_asian_punctuation(character))
            }
            _ => Plain,
        }
    }
}

/// The rule that keeps `1,000.5` whole.
struct NumberRule {
    is_digit: fn(char) -> bool,
    is_mark: fn(char) -> bool,
    /// Without padding, an end of the text acts as a digit does.
    is_padded: bool,
}

const V13A: NumberRule = NumberRule {
    is_digit: |c| c.is_ascii_digit(),
    is_mark: |c| matches!(c, '.' | ','),
    is_padded: true,
};
const ZH: NumberRule = NumberRule { is_padded: false, ..V13A };
const INTL: NumberRule = NumberRule {
    is_digit: |c| Properties::of(c).is(Properties::NUMBER),
    is_mark: |c| Properties::of(c).is(Properties::PUNCTUATION),
    is_padded: false,
};

impl NumberRule {
    /// Whether the mark between these texts stays with its neighbors.
    ///
    /// The reference splits off a mark after a non-digit, and then one before a non-digit. Each
    /// match uses up both characters, so its first pass takes only every other mark of a run:
    /// `x..5` gives `x . .5`, but `x...5` gives `x . . . 5`.
    #[inline(always)]
    fn joins(&self, before: &str, after: &str) -> bool {
        let acts_as_digit = |c: Option<char>| c.map_or(!self.is_padded, self.is_digit);
        acts_as_digit(after.chars().next()) && {
            let before_run = before.trim_end_matches(self.is_mark);
            let earlier_marks = before[before_run.len()..].chars().count();
            acts_as_digit(before_run.chars().next_back()) == earlier_marks.is_multiple_of(2)
        }
    }
}

const fn is_always_split(character: char) -> bool {
    character.is_ascii_punctuation() && !matches!(character, '\'' | '-' | '.' | ',')
}

fn is_possessive(after_apostrophe: &str) -> bool {
    after_apostrophe.strip_prefix('s').is_some_and(|rest| {
        rest.chars().next().is_none_or(|next| matches!(next, ' ' | '\n') || is_always_split(next))
    })
}

/// chrF++ splits one mark off a word: its last character, or else its first.
fn is_outer_mark(before: &str, after: &str) -> bool {
    let rest_of_word = || after.split(is_space).next().unwrap_or_default();
    after.chars().next().is_none_or(is_space)
        || before.chars().next_back().is_none_or(is_space)
            && !rest_of_word().ends_with(|c: char| c.is_ascii_punctuation())
}

/// Whether a whitespace character has something other than whitespace on both sides.
fn is_lone(before: &str, after: &str) -> bool {
    before.ends_with(|c| !is_space(c)) && after.starts_with(|c| !is_space(c))
}

#[inline]
fn is_word_character(character: char, properties: Properties) -> bool {
    // These marks only choose a glyph. As tokens they would make different emoji match.
    let styles = matches!(character, '\u{20e3}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..);
    properties.is(Properties::LETTER | Properties::NUMBER | Properties::MARK) && !styles
}

/// The ranges in effect in sacreBLEU, where the first comes from a typo.
#[inline]
fn is_chinese(character: char) -> bool {
    matches!(character as u32,
        0x2001..=0x2a6d | 0x2e80..=0x2fdf | 0x2ff0..=0x303f | 0x3100..=0x312f | 0x31a0..=0x31ef
        | 0x3200..=0x4db5 | 0x4e00..=0x9fbb | 0xf900..=0xfa2d | 0xfa30..=0xfa6a | 0xfa70..=0xfad9
        | 0xfe10..=0xfe1f | 0xfe30..=0xfe4f | 0xff00..=0xffef)
}

fn is_tercom_han(character: char) -> bool {
    matches!(character as u32,
        0x2e80..=0x2eff | 0x31c0..=0x31ef | 0x3200..=0x4dbf | 0x4e00..=0x9fff | 0xf900..=0xfaff
        | 0xfe30..=0xfe4f)
}

/// What TER's Asian support counts as punctuation.
pub(super) fn is_asian_punctuation(character: char) -> bool {
    matches!(character as u32,
        0x3001 | 0x3002 | 0x3008..=0x3011 | 0x3014..=0x301f | 0x30fb | 0xff01 | 0xff02 | 0xff08
        | 0xff09 | 0xff0c | 0xff0e | 0xff1a | 0xff1b | 0xff1f | 0xff61..=0xff65)
}

#[cfg(test)]
mod tests {
    use super::Rules::*;
    use super::*;

    #[test]
    fn a_first_byte_that_settles_a_class_does_so_for_all_its_characters() {
        for character in '\u{80}'..='\u{ffff}' {
            let (lead, is) = (character.to_string().as_bytes()[0], Properties::of(character));
            let of_metrics = [Chrf, Tercom, TercomAsian];
            for rules in [V13a, Intl, Zh, Char, Whitespace, Words, WordsByLetter, Jiwer]
                .into_iter()
                .chain(of_metrics)
            {
                let sets = rules.byte_sets();
                let holds = |set: ByteSet| set[usize::from(lead % 16)] >> (lead / 16 % 8) & 1 == 1;
                let is_indic = ('\u{800}'..='\u{dff}').contains(&character);
                if !holds(sets.asked_leads) || (is_indic && sets.is_indic_plain) {
                    let class = if holds(sets.solo_leads) { Solo } else { Plain };
                    assert_eq!(
                        class,
                        rules.class("a", character, is, "a"),
                        "{rules:?} {character:?}"
                    );
                    // A scan learns of unspaced scripts only by asking, or from these first bytes.
                    assert!(!is.is(Properties::UNSPACED) || lead >= 0xe5, "{character:?}");
                }
            }
        }
    }
}
