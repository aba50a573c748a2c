//! Scripts that are written without spaces: when a segment needs them split, and how they are.
//!
//! Han and kana are split by character, as is usual in evaluation. Single letters of Thai, Lao,
//! Khmer and Burmese would match by chance, so those are split into words by ICU4X's dictionaries.
//! Tibetan marks its syllables, and is split at those marks.

use std::ops::{Add, Range, Sub};
use std::sync::LazyLock;

use icu_segmenter::{LineSegmenter, LineSegmenterBorrowed};

use super::spans::Spans;
use crate::text::tokens::unicode::Properties;

/// The counts that tell whether spaces are enough to find the words of some texts. They add up.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Census {
    /// The letters of scripts without spaces. Burmese vowel signs and other marks count too, or a
    /// phrase of three syllables would pass for a word of three letters.
    letters: usize,
    /// The stretches between spaces that hold such letters.
    runs: usize,
    /// The spaces that have such letters on both sides.
    inner_spaces: usize,
    /// The words in other scripts.
    other_words: usize,
}

impl Census {
    pub(crate) fn of(text: &str) -> Self {
        /// What has been read since the last word of any script.
        #[derive(PartialEq)]
        enum Last {
            Other,
            Letter,
            LetterThenSpace,
        }

        let (mut census, mut last) = (Self::default(), Last::Other);
        let (mut in_run, mut in_word) = (false, false);
        for (code, character) in text.chars().map(|code| (code, Properties::of(code))) {
            if matches!(code, '\u{102b}'..='\u{103e}') {
                census.letters += 1;
            } else if character.is(Properties::SPACE) {
                last = if last == Last::Other { Last::Other } else { Last::LetterThenSpace };
                (in_run, in_word) = (false, false);
            } else if character.is(Properties::LETTER) && character.is(Properties::UNSPACED) {
                census.letters += 1;
                census.runs += usize::from(!in_run);
                census.inner_spaces += usize::from(last == Last::LetterThenSpace);
                (last, in_run, in_word) = (Last::Letter, true, false);
            } else if character.is(Properties::LETTER) {
                census.other_words += usize::from(!in_word);
                (last, in_word) = (Last::Other, true);
            } else if character.is(Properties::NUMBER)
                || (last == Last::Letter && !character.is(Properties::MARK))
            {
                // Unsplit text, too, has spaces around numbers and after punctuation.
                last = Last::Other;
            }
        }
        census
    }

    /// Whether the unspaced letters outnumber the other words, and are not in words already. They
    /// are if spaces come between them, with three letters or fewer to a word on average.
    pub(crate) fn needs_splitting(self) -> bool {
        let is_in_words = self.inner_spaces > 0 && self.letters <= 3 * self.runs;
        self.letters > self.other_words && !is_in_words
    }

    fn combine(self, other: Self, by: fn(usize, usize) -> usize) -> Self {
        Self {
            letters: by(self.letters, other.letters),
            runs: by(self.runs, other.runs),
            inner_spaces: by(self.inner_spaces, other.inner_spaces),
            other_words: by(self.other_words, other.other_words),
        }
    }
}

impl Add for Census {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, usize::add)
    }
}

impl Sub for Census {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, usize::sub)
    }
}

/// Whether a segment with these references needs its unspaced scripts split.
#[inline]
pub(crate) fn needs_splitting(references: &[&str]) -> bool {
    references.iter().any(|text| may_have_unspaced_letters(text))
        && references
            .iter()
            .map(|text| Census::of(text))
            .fold(Census::default(), Census::add)
            .needs_splitting()
}

/// Rules out most text in spaced scripts from the first two bytes of each character, without
/// decoding any. The loops have no branches, so they take many bytes at a time.
#[inline]
pub(crate) fn may_have_unspaced_letters(text: &str) -> bool {
    let may_start_one = |first: u8, second: u8| {
        (first == 0xe0) & (second >= 0xb8) // Thai, Lao and Tibetan
            | ((first == 0xe1) | (first == 0xea)) & (second < 0xb0) // Burmese, Khmer, Yi and others
            | (0xe3..=0xe9).contains(&first) // kana and most of Han
            | (first >= 0xef)
    };
    let bytes = text.as_bytes();
    !bytes.is_ascii()
        && bytes.iter().zip(&bytes[1..]).fold(false, |any, (&a, &b)| any | may_start_one(a, b))
}

/// Which unspaced scripts are split inside the tokens that a scan has found.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Cuts {
    None,
    /// Those that are split into words or syllables.
    Words,
    /// Those, and the ones that are split by character.
    WordsAndLetters,
}

/// What a stretch of a token is made of.
#[derive(Clone, Copy, PartialEq)]
enum Stretch {
    /// Anything that stays in one piece.
    Whole,
    /// One character that is a token by itself.
    Single,
    /// Letters whose words a dictionary finds.
    Dictionary,
    /// A Tibetan syllable.
    Syllable,
    /// The mark after a Tibetan syllable, which acts as a space.
    Gap,
}

impl Cuts {
    /// Cuts up the tokens from `first` on, which lie in `text`.
    pub(super) fn apply(self, text: &str, spans: &mut Spans, first: usize) {
        let end = spans.len();
        for index in first..end {
            let token = spans.get(index);
            if token.len() > 3 {
                self.push_pieces(text, token, spans);
            } else if !is_invisible_break(text, token.clone()) {
                spans.push(token);
            }
        }
        spans.remove(first..end);
    }

    fn push_pieces(self, text: &str, token: Range<usize>, spans: &mut Spans) {
        let mut start = token.start;
        while let Some(first) = text[start..token.end].chars().next() {
            let (stretch, rest) = (self.stretch_of(first), start + first.len_utf8());
            let ends_stretch = |next: char| {
                !is_mark(next) && (stretch == Stretch::Single || self.stretch_of(next) != stretch)
            };
            let end = text[rest..token.end].find(ends_stretch).map_or(token.end, |len| rest + len);
            match stretch {
                Stretch::Whole | Stretch::Single | Stretch::Syllable => spans.push(start..end),
                Stretch::Dictionary => push_words(text, start..end, spans),
                Stretch::Gap => {}
            }
            start = end;
        }
    }

    fn stretch_of(self, character: char) -> Stretch {
        let properties = Properties::of(character);
        let is_letter = properties.is(Properties::LETTER | Properties::MARK);
        match character {
            '\u{f0b}' | '\u{f0c}' => Stretch::Gap,
            '\u{f00}'..='\u{fff}' if is_letter => Stretch::Syllable,
            _ if properties.is(Properties::SPELLS_WORDS) && is_letter => Stretch::Dictionary,
            _ if properties.is(Properties::SPELLS_WORDS) => Stretch::Single,
            _ if properties.is(Properties::UNSPACED) && self == Self::WordsAndLetters => {
                Stretch::Single
            }
            _ => Stretch::Whole,
        }
    }
}

fn is_mark(character: char) -> bool {
    Properties::of(character).is(Properties::MARK)
}

/// Whether a token is a zero-width space or joiner, as Khmer and Thai typists put between words.
fn is_invisible_break(text: &str, token: Range<usize>) -> bool {
    let spells_words = |character| Properties::of(character).is(Properties::SPELLS_WORDS);
    matches!(&text[token.clone()], "\u{200b}" | "\u{200c}" | "\u{200d}")
        && (text[..token.start].ends_with(spells_words)
            || text[token.end..].starts_with(spells_words))
}

/// Appends the words of a run of Thai, Lao, Khmer or Burmese letters.
fn push_words(text: &str, run: Range<usize>, spans: &mut Spans) {
    // Inside such a run, line breaks are word breaks. The word segmenter has the same dictionaries,
    // but would add 2 MB of Chinese and Japanese words to every program.
    static SEGMENTER: LazyLock<LineSegmenterBorrowed<'static>> =
        LazyLock::new(|| LineSegmenter::new_dictionary(Default::default()));
    // The segmenter's time grows with the square of a run's length, so it is shown one window at a
    // time. A word that starts in the first half of a window has room for over 40 letters.
    const WINDOW: usize = 256;

    let mut start = run.start;
    while start < run.end {
        let (base, mut end) = (start, run.end.min(start + WINDOW));
        while !text.is_char_boundary(end) {
            end -= 1;
        }
        for cut in SEGMENTER.segment_str(&text[base..end]).map(|offset| base + offset) {
            let (word, rest) = (&text[start..cut], &text[cut..run.end]);
            if let Some(shorter) = without_stolen_consonant(word, rest) {
                spans.push(start..start + shorter.len());
                start += shorter.len();
                break;
            }
            // An unknown word falls into letters, and each keeps its vowels and tone marks.
            let is_joined = rest.starts_with(follows_consonant) || word.ends_with(leads_consonant);
            if cut > start && (cut == end || !is_joined) {
                spans.push(start..cut);
                start = cut;
            }
            if start > base + WINDOW / 2 && end < run.end {
                break;
            }
        }
        if start == base {
            spans.push(start..end);
            start = end;
        }
    }
}

/// The Thai or Lao `word` less its last consonant, if the vowel of that consonant starts the `rest`.
///
/// The segmenter takes the longest word that fits, and never looks back. So it cuts `ดีมาก` into
/// `ดีม`, `า` and `ก`, where the words are `ดี` and `มาก`.
fn without_stolen_consonant<'a>(word: &'a str, rest: &str) -> Option<&'a str> {
    // These signs silence a consonant, which therefore ends a word.
    let is_vowel_or_tone = |next| follows_consonant(next) && !matches!(next, '\u{e4c}' | '\u{ecc}');
    let shorter = word.strip_suffix(|last| matches!(last, 'ก'..='ฮ' | 'ກ'..='ຮ'))?;
    let shorter = shorter.trim_end_matches(leads_consonant);
    (rest.starts_with(is_vowel_or_tone) && !shorter.is_empty()).then_some(shorter)
}

/// Whether no word starts with this character: a mark, or a Thai or Lao vowel that comes second.
fn follows_consonant(character: char) -> bool {
    matches!(character, 'ะ' | 'า' | 'ำ' | 'ๅ' | 'ະ' | 'າ' | 'ຳ' | 'ຽ') || is_mark(character)
}

/// Whether this is a Thai or Lao vowel that is written before its consonant, and so ends no word.
fn leads_consonant(character: char) -> bool {
    matches!(character, 'เ'..='ไ' | 'ເ'..='ໄ')
}

#[cfg(test)]
mod tests {
    use icu_segmenter::WordSegmenter;

    use super::*;

    #[test]
    fn the_quick_test_misses_no_unspaced_letter() {
        for text in ('\0'..='\u{3ffff}').map(String::from) {
            assert!(may_have_unspaced_letters(&text) || Census::of(&text).letters == 0, "{text:?}");
        }
        assert!(!may_have_unspaced_letters("Für кот नमस्ते 한국어 Việt “a” — €"));
    }

    #[test]
    fn windows_give_the_word_segmenters_cuts_but_none_before_a_mark() {
        let segmenter = WordSegmenter::new_dictionary(Default::default());
        for sentence in ["วันนี้อากาศร้อนมากฉันชอบกินข้าว", "ຂ້ອຍມັກກິນເຂົ້າ", "ខ្ញុំចូលចិត្តញ៉ាំបាយ", "မြန်မာဘာသာစကား"]
        {
            let (text, mut spans) = (sentence.repeat(70), Spans::default());
            push_words(&text, 0..text.len(), &mut spans);
            let expected: Vec<_> = segmenter
                .segment_str(&text)
                .skip(1)
                .filter(|&end| !text[end..].starts_with(is_mark))
                .map(|end| end as u32)
                .collect();
            assert_eq!(spans.ends(), expected, "{sentence}");
            assert!(expected.len() >= 2 * 70);
        }
    }
}
