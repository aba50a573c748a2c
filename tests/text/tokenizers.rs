//! The tokenizers' corners, as the reference tools have them.

use metrics::text::Tokenizer::{self, *};
use proptest::prelude::*;

use crate::common::seeded;

#[track_caller]
fn assert_splits(tokenizer: Tokenizer, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(tokenizer.tokenize(text).unwrap().join(" "), *expected, "{text:?}");
    }
}

#[test]
fn whitespace_is_pythons() {
    assert_splits(Whitespace, &[("a\u{1c}b\u{1f}c\u{a0}d\u{200b}e", "a b c d\u{200b}e")]);
    assert_splits(Jiwer, &[(" go\tnorth \tnow\u{a0}\u{a0}then ", "go\tnorth now then")]);
}

#[test]
fn v13a_decodes_four_entities_in_order() {
    let cases = [("&amp;lt;", "<"), ("&amp;quot;", "& quot ;"), ("&apos;", "& apos ;")];
    assert_splits(V13a, &cases);
    assert_splits(V13a, &[("a<skipped>b well-\nknown &QUOT;", "ab wellknown & QUOT ;")]);
}

#[test]
fn v13a_matches_do_not_overlap() {
    assert_splits(V13a, &[("x..5", "x . .5"), ("x...5", "x . . . 5"), ("1--2", "1 - -2")]);
    assert_splits(V13a, &[("1,000.5 a-b it's «a»", "1,000.5 a-b it's «a»")]);
}

#[test]
fn intl_and_zh_do_not_pad() {
    assert_splits(
        Intl,
        &[("in 2024.", "in 2024."), ("see (5)", "see ( 5)"), ("3-4 5€", "3-4 5 €")],
    );
    assert_splits(Zh, &[("在2024.", "在 2024."), ("かな𠀀a—b", "かな𠀀a — b")]);
}

#[test]
fn words_keep_every_script() {
    assert_splits(Words, &[("don't a_b 3.5", "don t a b 3 5"), ("नमस्ते, 猫咪!", "नमस्ते 猫 咪")]);
    assert_splits(Words, &[("ΟΔΟΣ İ ß", "οδος i\u{307} ß"), ("é e\u{301}", "é e\u{301}")]);
    assert_splits(Words, &[("Donau\u{ad}dampf &amp;", "donaudampf amp"), ("ශ්\u{200d}රී", "ශ්රී")]);
    assert_splits(Words, &[("می\u{200c}خواهم", "میخواهم"), ("a\u{200b}b", "a b")]);
    assert_splits(RougeScore, &[("Für кот 5", "f r 5")]);
}

#[test]
fn names_parse_and_display() {
    for name in
        ["13a", "intl", "zh", "char", "none", "words", "words_by_letter", "rouge_score", "jiwer"]
    {
        assert_eq!(name.parse::<Tokenizer>().unwrap().to_string(), name);
    }
    crate::assert_invalid("13b".parse::<Tokenizer>());
}

/// One pass of a regular expression that matches two characters, and spaces them out.
fn pass(text: &str, matches: impl Fn(char, char) -> bool, spaces: [&str; 2]) -> String {
    let (mut out, mut characters) = (String::new(), text.chars().peekable());
    while let Some(first) = characters.next() {
        match characters.next_if(|&second| matches(first, second)) {
            Some(second) => out += &format!("{}{first} {second}{}", spaces[0], spaces[1]),
            None => out.push(first),
        }
    }
    out
}

fn naive_13a(text: &str) -> Vec<String> {
    let markup = [("<skipped>", ""), ("-\n", ""), ("&quot;", "\""), ("&amp;", "&"), ("&lt;", "<")];
    let text = markup.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    let spaced = |c: char| match c.is_ascii_punctuation() && !"'-.,".contains(c) {
        true => format!(" {c} "),
        false => c.to_string(),
    };
    let text: String = format!(" {} ", text.replace("&gt;", ">")).chars().map(spaced).collect();
    let text = pass(&text, |a, b| !a.is_ascii_digit() && ".,".contains(b), ["", " "]);
    let text = pass(&text, |a, b| ".,".contains(a) && !b.is_ascii_digit(), [" ", ""]);
    let text = pass(&text, |a, b| a.is_ascii_digit() && b == '-', ["", " "]);
    text.split_whitespace().map(str::to_owned).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn v13a_equals_its_passes(text in "([a5.,!é猫😀क \n-]|&amp;|lt;|<skipped>){0,150}") {
        prop_assert_eq!(V13a.tokenize(&text).unwrap(), naive_13a(&text));
    }

    #[test]
    fn words_equal_rouge_score_on_ascii(text in "[\\x00-\\x7f]{0,200}") {
        let lowered = text.to_lowercase();
        let words = lowered.split(|c: char| !c.is_ascii_alphanumeric());
        let expected: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        prop_assert_eq!(Words.tokenize(&text).unwrap(), &expected[..]);
        prop_assert_eq!(RougeScore.tokenize(&text).unwrap(), expected);
    }

    #[test]
    fn wide_characters_split_alike_across_blocks(text in "[aé猫😀कि।กع \u{3000}\u{a0}\u{1680}]{0,150}") {
        let characters = text.chars().filter(|c| !c.is_whitespace()).map(String::from);
        prop_assert_eq!(Char.tokenize(&text).unwrap(), characters.collect::<Vec<_>>());
        let words: Vec<_> = text.split_whitespace().collect();
        prop_assert_eq!(Whitespace.tokenize(&text).unwrap(), words);
    }
}
