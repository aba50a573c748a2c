//! sacreBLEU's values at chrF's corners.

use metrics::text::{Chrf, chrf, corpus_chrf};

use crate::{assert_percent, assert_undefined};

#[test]
fn orders_are_averaged_before_or_after_the_f_score() {
    assert_percent(chrf("abd", "abcd"), 46.42857142857143);
    let smoothed = Chrf::builder().epsilon_smoothing(true).build().unwrap();
    assert_percent(smoothed.score("abd", "abcd"), 23.200757575757578);
}

#[test]
fn an_order_that_the_reference_lacks_costs_nothing() {
    assert_percent(corpus_chrf(&["abcdef", "x"], &["abcdef", "xyzxyz"]), 98.52941176470587);
    assert_eq!(corpus_chrf(&["abcdef", ""], &["abcdef", "xyzxyz"]), Ok(1.0));
    assert_eq!((chrf("", "abc"), chrf("abc", "")), (Ok(0.0), Ok(0.0)));
    assert_undefined(corpus_chrf(&["", " "], &["", ""]));
}

#[test]
fn a_tie_goes_to_the_first_reference() {
    let score = |second| corpus_chrf(&[["abcdef"; 2], second], &["abcdef", "q"]);
    assert_percent(score(["x", "xyzxyz"]), 97.61904761904762);
    assert_percent(score(["xyzxyz", "x"]), 55.4054054054054);
}

#[test]
fn words_lose_one_mark_and_the_last_first() {
    let words = Chrf::builder().char_order(0).word_order(1).beta(1.0).build().unwrap();
    // `(hi` and `)` against `(`, `hi` and `)`: precision 1/2 and recall 1/3.
    assert_percent(words.score("( hi )", "(hi)"), 40.0);
}

#[test]
fn kept_whitespace_is_not_trimmed() {
    let spaces = Chrf::builder().char_order(1).whitespace(true).beta(1.0).build().unwrap();
    assert_percent(spaces.score("ab", " ab"), 80.0);
    assert_eq!(chrf("ab", " a\u{a0}b"), Ok(1.0));
}
