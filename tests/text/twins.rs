//! Each fast routine against its naive twin, around every length where the method changes.

use metrics::Accumulator;
use metrics::text::{self, Cer, Meteor, Rouge, Stemmer, Synonyms, Ter, Wer, lcs, ngram};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{assert_close, seeded};
use crate::{naive, numbered, report};

/// Few kinds of token, so that n-grams repeat.
fn tokens() -> impl Strategy<Value = Vec<u8>> {
    let len = prop_oneof![
        1..12usize,
        62..67usize,
        126..131usize,
        190..195usize,
        254..259usize,
        510..515usize,
        1..1100usize
    ];
    (len, prop_oneof![Just(2u8), Just(5), Just(40)])
        .prop_flat_map(|(len, kinds)| vec(0..kinds, len))
}

fn words(tokens: &[u8]) -> String {
    numbered(tokens.iter().map(|&token| usize::from(token)))
}

/// Several of these fill 64 bits, and some do so alone or overflow them.
fn sentence() -> impl Strategy<Value = Vec<u8>> {
    let len = prop_oneof![3 => 0..8usize, 2 => 14..33usize, 1 => 61..66usize];
    (len, prop_oneof![Just(3u8), Just(40)]).prop_flat_map(|(len, kinds)| vec(0..kinds, len))
}

fn assert_lsum(reference: &[Vec<u8>], candidate: &[Vec<u8>]) {
    // The comma makes a line of no tokens, and keeps the text from being blank.
    let lines =
        |lines: &[Vec<u8>]| lines.iter().map(|line| words(line) + ",\n").collect::<String>();
    let actual = text::rouge_lsum(lines(reference), &lines(candidate)).unwrap();
    let (hits, len) = (naive::lsum_hits(reference, candidate), reference.concat().len());
    if len > 0 {
        assert_close(actual.recall, hits as f64 / len as f64);
    }
}

fn number_of(word: &str) -> usize {
    word[1..].parse().unwrap()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn ngram_counts(tokens in tokens(), order in 1..6usize) {
        let counts = ngram::counts(&tokens, order).unwrap();
        let expected = naive::tally(tokens.windows(order));
        prop_assert_eq!(counts.len(), expected.len());
        prop_assert!(counts.iter().all(|(ngram, count)| expected[ngram] == *count as u64));
    }

    #[test]
    fn clipped_matches(references in vec(tokens(), 1..4), candidate in tokens(), orders in 1..9usize) {
        let expected = (1..=orders).map(|order| {
            let counts: Vec<_> = references.iter().map(|r| naive::tally(r.windows(order))).collect();
            naive::clipped(&counts, &naive::tally(candidate.windows(order)))
        });
        let actual = ngram::clipped_matches(&references, &candidate, orders).unwrap();
        prop_assert_eq!(actual, expected.collect::<Vec<_>>());
    }

    #[test]
    fn longest_common_subsequence(reference in tokens(), candidate in tokens()) {
        let expected = naive::lcs(&reference, &candidate);
        prop_assert_eq!(lcs::length(&reference, &candidate), Ok(expected.len()));
        prop_assert_eq!(lcs::alignment(&reference, &candidate), Ok(expected));
    }

    #[test]
    fn the_usual_rouge_in_one_pass(reference in tokens(), candidate in tokens()) {
        prop_assume!(reference.len() > 1);
        let ngrams = |order| {
            naive::clipped(&[naive::tally(reference.windows(order))], &naive::tally(candidate.windows(order)))
        };
        let hits = [ngrams(1), ngrams(2), naive::lcs(&reference, &candidate).len() as u64];
        let units = [reference.len(), reference.len() - 1, reference.len()];
        let actual = Rouge::default().score(words(&reference), &words(&candidate)).unwrap();
        for (((_, score), hits), units) in actual.iter().zip(hits).zip(units) {
            assert_close(score.unwrap().recall, hits as f64 / units as f64);
        }
    }

    #[test]
    fn lsum_of_lines_that_share_a_word_of_bits(reference in vec(sentence(), 1..12), candidate in vec(sentence(), 1..6)) {
        assert_lsum(&reference, &candidate);
    }

    #[test]
    fn skip_bigrams(reference in tokens(), candidate in tokens(), gap in prop::option::of(0..70usize)) {
        prop_assume!(reference.len() > 1);
        let counts = [naive::skip_bigrams(&reference, gap)];
        let hits = naive::clipped(&counts, &naive::skip_bigrams(&candidate, gap));
        let actual = text::rouge_s(words(&reference), &words(&candidate), gap).unwrap();
        assert_close(actual.recall, hits as f64 / counts[0].values().sum::<u64>() as f64);
    }

    #[test]
    fn edit_distance(reference in tokens(), candidate in tokens()) {
        let expected = naive::edit_distance(&reference, &candidate);
        let by_words = report(&Wer::default(), &[words(&reference)], &[words(&candidate)]);
        let characters = |tokens: &[u8]| -> String {
            tokens.iter().map(|&token| char::from(token + b'A' + token % 2 * 128)).collect()
        };
        let by_characters = report(&Cer::default(), &[characters(&reference)], &[characters(&candidate)]);
        let rate = text::wer(&words(&reference), &words(&candidate));
        prop_assert_eq!(rate, Ok(expected as f64 / reference.len() as f64));
        for actual in [by_words.unwrap(), by_characters.unwrap()] {
            prop_assert_eq!(actual.substitutions + actual.deletions + actual.insertions, expected);
            let candidate_len = actual.hits + actual.substitutions + actual.insertions;
            prop_assert_eq!(candidate_len, candidate.len() as u64);
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn lsum(reference in vec(tokens(), 1..4), candidate in vec(tokens(), 1..4)) {
        assert_lsum(&reference, &candidate);
    }

    #[test]
    fn meteor(reference in prop_oneof![vec(0..60u8, 1..62), vec(0..60u8, 62..67), vec(0..60u8, 67..140)], candidate in vec(0..60u8, 0..140)) {
        let stemmer = Stemmer::custom("halves", |word| format!("w{}", number_of(word) / 2));
        let synonyms = Synonyms::custom("next two", |stem| {
            [1, 2].map(|step| format!("w{}", number_of(stem) + step)).to_vec()
        });
        let meteor = Meteor::builder().stemmer(stemmer).synonyms(synonyms).whole_word_synonyms(false).build().unwrap();
        let stages: [fn(u8, u8) -> bool; 3] =
            [|c, r| c == r, |c, r| c / 2 == r / 2, |c, r| [c / 2 + 1, c / 2 + 2].contains(&(r / 2))];
        let actual = meteor.score(words(&reference), &words(&candidate)).unwrap();
        assert_close(actual, naive::meteor(&reference, &candidate, &stages));
    }

    #[test]
    fn ter(
        (reference, candidate) in prop_oneof![
            (vec(0..5u8, 1..14), vec(0..5u8, 0..14)),
            (vec(0..90u8, 30..70), vec(0..90u8, 1..70)),
            (vec(0..40u8, 100..140), vec(0..40u8, 1..4)),
        ]
    ) {
        let mut ter = Ter::default();
        ter.update_tokens(&[&reference], &[&candidate]).unwrap();
        prop_assert_eq!(ter.compute().unwrap().edits, naive::ter_edits(&reference, &candidate));
    }
}

#[test]
fn an_alignment_too_large_to_keep_is_computed_again_in_groups() {
    let sequence = |step: usize| (0..2600).map(|at| (at * at / step % 7) as u8).collect::<Vec<_>>();
    let (reference, candidate) = (sequence(11), sequence(13));
    assert_eq!(lcs::alignment(&reference, &candidate), Ok(naive::lcs(&reference, &candidate)));
}
