//! Finds the sentences of a text, by Unicode's rules as ICU4X implements them (UAX #29).
//!
//! Those rules cut after any full stop that a capital follows. Here they do not cut after an initial
//! or a common English abbreviation, and they also work on text that was lower-cased or tokenized.

use std::borrow::Cow;

use icu_segmenter::SentenceSegmenter;

use super::unicode::{Properties, is_space};

/// Abbreviations that seldom end a sentence, as they come before a name or a number.
const ABBREVIATIONS: [&str; 46] = [
    "adm", "al", "approx", "assoc", "capt", "cf", "cmdr", "col", "cpl", "dept", "det", "dr", "drs",
    "eq", "fig", "figs", "fr", "ft", "gen", "gov", "hon", "insp", "lt", "maj", "messrs", "mlle",
    "mme", "mr", "mrs", "ms", "mt", "pp", "pres", "prof", "pvt", "rep", "reps", "rev", "sen",
    "sens", "sgt", "sr", "st", "supt", "vol", "vs",
];

/// Abbreviations that end no sentence when a number follows, though they well may otherwise.
const BEFORE_NUMBERS: [&str; 19] = [
    "apr", "art", "aug", "ch", "dec", "feb", "jan", "jul", "jun", "mar", "no", "nos", "nov", "oct",
    "ref", "sec", "sep", "sept", "tab",
];

/// Whether a line break comes anywhere between a text's first and last words.
pub(crate) fn has_lines(text: &str) -> bool {
    text.trim_matches(is_space).contains('\n')
}

/// Visits each sentence of a text in order. Together they are the whole text.
pub(crate) fn split<'a>(text: &'a str, mut visit: impl FnMut(&'a str)) {
    let inner = text.trim_end_matches(|c: char| !c.is_alphanumeric());
    if !inner[plain_prefix(inner.as_bytes())..].contains(may_end_sentence) {
        return visit(text);
    }
    let mut start = 0;
    for_each_cut(&with_hints(text), |end| {
        if !ends_in_abbreviation(&text[start..end], &text[end..]) {
            visit(&text[start..end]);
            start = end;
        }
    });
    visit(&text[start..]);
}

/// Visits each place inside a text where Unicode's rules cut it.
///
/// The segmenter takes longer than ROUGE itself. No rule looks past a letter, so it is shown only
/// the stretches where a sentence may end, from the ASCII letter before to the one after.
fn for_each_cut(text: &str, mut visit: impl FnMut(usize)) {
    let (segmenter, bytes) = (SentenceSegmenter::new(Default::default()), text.as_bytes());
    let mut done = 0;
    loop {
        let at = done + plain_prefix(&bytes[done..]);
        if at == bytes.len() {
            return;
        }
        let start = bytes[..at].iter().rposition(u8::is_ascii_alphabetic).unwrap_or(0);
        done = bytes[at..]
            .iter()
            .position(u8::is_ascii_alphabetic)
            .map_or(bytes.len(), |len| at + len + 1);
        let cuts = segmenter.segment_str(&text[start..done]).map(|cut| start + cut);
        cuts.filter(|&cut| start < cut && cut < done).for_each(&mut visit);
    }
}

/// How many bytes come first that are ASCII and end no sentence.
fn plain_prefix(bytes: &[u8]) -> usize {
    let is_plain = |&byte: &u8| byte.is_ascii() & !ends_ascii_sentence(byte);
    // With no branch inside it, a block is tested all at once.
    let is_all_plain =
        |block: &&[u8; 16]| block.iter().fold(true, |all, byte| all & is_plain(byte));
    let whole = 16 * bytes.as_chunks().0.iter().take_while(is_all_plain).count();
    whole + bytes[whole..].iter().take_while(|byte| is_plain(byte)).count()
}

#[inline]
fn ends_ascii_sentence(byte: u8) -> bool {
    (byte == b'.') | (byte == b'!') | (byte == b'?') | (byte == b'\n') | (byte == b'\r')
}

/// Rules out most characters, which spares most single sentences the segmenter.
fn may_end_sentence(character: char) -> bool {
    match character {
        '\0'..='\x7f' => ends_ascii_sentence(character as u8),
        '«' | '»' | '\u{2010}'..='\u{201f}' => false,
        _ => Properties::of(character).is(Properties::PUNCTUATION | Properties::SPACE),
    }
}

/// The text with its ends of sentences made plain, and every character in the same place.
///
/// Unicode's rules never cut between a full stop and a small letter. That is wrong if the text has
/// no capitals at all, or if the full stop stands alone between spaces.
fn with_hints(text: &str) -> Cow<'_, str> {
    let capital = |small: char| small.to_uppercase().find(|it| it.len_utf8() == small.len_utf8());
    let mut text = Cow::from(text);
    if text.contains(" . ") {
        text = text.replace(" . ", " ! ").into();
    }
    if text.contains(". ") && !text.contains(char::is_uppercase) {
        text = text.chars().map(|small| capital(small).unwrap_or(small)).collect();
    }
    text
}

/// Whether a text ends in a word such as `Dr.`, `J.` or `U.S.`, or in `Jan.` with a number `next`.
fn ends_in_abbreviation(text: &str, next: &str) -> bool {
    let Some(text) = text.trim_end_matches(is_space).strip_suffix('.') else { return false };
    let is_inside = |c: char| c.is_alphanumeric() || matches!(c, '.' | '\'' | '’');
    let word = text[text.trim_end_matches(is_inside).len()..].trim_start_matches(['\'', '’']);
    let is_initial =
        |part: &str| part.strip_prefix(|c: char| c.is_uppercase() || c.is_lowercase()) == Some("");
    let is_among = |list: &[&str]| list.iter().any(|it| it.eq_ignore_ascii_case(word));
    word.split('.').all(is_initial)
        || is_among(&ABBREVIATIONS)
        || (next.starts_with(|c: char| c.is_ascii_digit()) && is_among(&BEFORE_NUMBERS))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::with_cases(2000) })]

        #[test]
        fn stretches_are_cut_as_the_whole_text_is(
            text in "([aB1 ]|[.!?,\"):\r\n]|[éÉ猫。\u{301}\u{ad}\u{2029}]|\\. |plain words go on and on){0,16}",
        ) {
            let whole = SentenceSegmenter::new(Default::default()).segment_str(&text);
            let expected: Vec<_> = whole.filter(|&cut| 0 < cut && cut < text.len()).collect();
            let mut cuts = Vec::new();
            for_each_cut(&text, |cut| cuts.push(cut));
            prop_assert_eq!(cuts, expected);
        }
    }
}
