//! NLTK's values at METEOR's corners.

use metrics::Error;
use metrics::text::{Meteor, Stemmer, Synonyms, Tokenizer, corpus_meteor, meteor};

use crate::common::assert_close;
use crate::{assert_invalid, assert_undefined, report};

#[test]
fn identical_texts_score_below_one() {
    assert_eq!(meteor("Dawn", "dawn"), Ok(0.5));
    assert_eq!(meteor("we sail at dawn", "we sail at dawn"), Ok(0.9921875));
    assert_eq!((meteor("sail", "dawn"), meteor("sail", "")), (Ok(0.0), Ok(0.0)));
    assert_undefined(meteor("", ""));
}

#[test]
fn each_word_takes_the_last_free_match() {
    assert_close(meteor("the cat the dog", "the cat").unwrap(), 0.2631578947368421);
}

#[test]
fn synonyms_are_looked_up_on_stems_or_on_whole_words() {
    let whole_words = Meteor::builder().whole_word_synonyms(true).build().unwrap();
    for (candidate, reference, on_stems) in
        [("car", "auto", 0.5), ("big", "large", 0.0), ("car", "automobile", 0.0)]
    {
        assert_eq!(meteor(reference, candidate), Ok(on_stems), "{reference}");
        assert_eq!(whole_words.score(reference, candidate), Ok(0.5), "{reference}");
    }
}

#[test]
fn only_the_candidates_word_is_looked_up() {
    assert_eq!((meteor("go", "went"), meteor("went", "go")), (Ok(0.5), Ok(0.0)));
    assert_eq!(meteor("america", "usa"), Ok(0.0));
}

#[test]
fn the_tokenizer_decides_whether_punctuation_sticks() {
    let split_already = Meteor::builder().tokenizer(Tokenizer::Whitespace).build().unwrap();
    assert_eq!(split_already.score("dawn", "dawn."), Ok(0.0));
    assert_eq!(meteor("今天天气", "今天"), Err(Error::TokenizerNeeded { metric: "METEOR" }));
}

#[test]
fn a_corpus_is_the_mean_of_the_best_references() {
    let references = [["x", "dawn"], ["", ""]];
    let result = report(&Meteor::default(), &references, &["dawn", ""]).unwrap();
    assert_eq!((result.score, result.undefined_segments), (0.25, 1));
    assert_eq!(corpus_meteor(&references, &["dawn", ""]), Ok(0.25));
}

#[test]
fn a_users_stemmer_takes_porters_place() {
    let first_letter = Stemmer::custom("first letter", |word| word.chars().take(1).collect());
    let custom = Meteor::builder().stemmer(first_letter).synonyms(Synonyms::None).build().unwrap();
    assert_eq!(custom.score("katze", "Kater"), Ok(0.5));
}

#[test]
fn a_users_synonyms_see_whole_words() {
    let sizes =
        Synonyms::custom("sizes", |word| Vec::from_iter((word == "large").then(|| "huge".into())));
    assert_eq!(Meteor::builder().synonyms(sizes).build().unwrap().score("huge", "large"), Ok(0.5));
}

#[test]
fn ready_tokens_never_skip_a_stage_silently() {
    assert_invalid(Meteor::default().update_tokens(&[[1]], &[[1]]));
}
