//! From text to scores, against the naive twin.

use metrics::{Accumulator, Error};

use crate::tiny::{KINDS, LAYERS, MAX_TOKENS, Tiny, text};
use crate::{assert_scores, naive, numbers};

#[test]
fn every_architecture_and_layer_equals_the_naive_encoder() {
    let references = [1, 5, 14, 15, 31].map(|len| text(len, 1));
    let candidates = [3, 1, 4, 22, 9].map(|len| text(len, 2));
    for model in KINDS.map(Tiny::new) {
        for layer in 0..=LAYERS {
            let scorer = model.save().builder().layer(layer).build().unwrap();
            let scores = scorer.segment_scores(&references, &candidates).unwrap();
            for ((score, reference), candidate) in scores.iter().zip(&references).zip(&candidates) {
                let expected = naive::score(&model, layer, reference, candidate);
                assert_scores(score.as_ref().unwrap(), expected);
            }
        }
    }
}

#[test]
fn spelled_out_end_tokens_have_no_weight_and_roberta_positions_skip_padding() {
    let (reference, candidate) = ("a </s> b <s> c", "a <pad> b <pad> <pad> d");
    for model in KINDS.map(Tiny::new) {
        let score = model.scorer().score(reference, candidate).unwrap();
        assert_scores(&score, naive::score(&model, LAYERS, reference, candidate));
    }
}

#[test]
fn long_texts_are_cut_and_the_results_say_which() {
    let (fits, too_long) = (text(MAX_TOKENS - 2, 1), text(MAX_TOKENS - 1, 2));
    for model in ["bert", "roberta"].map(Tiny::new) {
        let mut scorer = model.scorer();
        let score = scorer.score(&fits, &too_long).unwrap();
        assert_scores(&score, naive::score(&model, LAYERS, &fits, &too_long));
        assert!(score.truncated_candidate && score.truncated_references.is_empty());

        let references = ["", &fits, &too_long];
        let score = scorer.score(references, "a").unwrap();
        assert!(score.to_string().ends_with(", references [2] truncated)"), "{score}");

        scorer.update(&[references; 2], &["a", &too_long]).unwrap();
        let result = scorer.compute().unwrap();
        assert_eq!((result.truncated_candidates, result.truncated_references), (1, 2));
    }
}

#[test]
fn texts_are_trimmed_as_python_trims_them() {
    let scorer = Tiny::new("roberta").scorer();
    assert_eq!(scorer.score("\u{1c}\n a b\t", "\u{a0}c a \r\n"), scorer.score("a b", "c a"));
}

#[test]
fn robertas_leading_space_can_be_dropped() {
    let model = Tiny::new("roberta");
    let scorer = model.save().builder().leading_space(false).build().unwrap();
    let mut ids = ["a b c", "b d"].map(naive::ids);
    for (ids, first_word) in ids.iter_mut().zip(["a", "b"]) {
        ids[1] = model.tokenizer["model"]["vocab"][first_word].as_u64().unwrap() as usize;
    }
    let expected = naive::weighted_score(&model, LAYERS, ids, |id| f64::from(id > 2));
    assert_scores(&scorer.score("a b c", "b d").unwrap(), expected);
}

#[test]
fn bert_composes_accents_even_across_control_characters() {
    let scorer = Tiny::new("bert").scorer();
    for decomposed in ["a e\u{301}", "a e\u{200d}\u{301}"] {
        assert_eq!(scorer.score("b c", decomposed), scorer.score("b c", "a é"));
    }
}

#[test]
fn sentencepiece_replaces_the_longest_match() {
    use base64::prelude::{BASE64_STANDARD, Engine};

    // A trie that maps `x` to `a`, and `xy` to `b`. The root's children are at 256 ^ byte.
    let (x, y) = (u32::from(b'x'), u32::from(b'y'));
    let branch = |at: u32, label, children: u32| (at, (at ^ children) << 10 | 1 << 8 | label);
    let mut units = [0u32; 1024];
    let values = [(0, 256 << 10), (512, 1 << 31), (768, 1 << 31 | 2)];
    for (at, unit) in [branch(256 ^ x, x, 512), branch(512 ^ y, y, 768)].into_iter().chain(values) {
        units[at as usize] = unit;
    }
    let trie = units.map(u32::to_le_bytes);
    let map =
        BASE64_STANDARD.encode([&4096u32.to_le_bytes(), trie.as_flattened(), b"a\0b\0"].concat());

    let mut model = Tiny::new("xlm-roberta");
    model.tokenizer["normalizer"] =
        serde_json::json!({"type": "Precompiled", "precompiled_charsmap": map});
    let score = model.scorer().score("c d", "xy é x").unwrap();
    assert_scores(&score, naive::score(&model, LAYERS, "c d", "b é a"));
}

#[test]
fn one_empty_side_scores_zero_and_two_are_undefined() {
    let scorer = Tiny::new("bert").scorer();
    for (reference, candidate) in [("a b", ""), (" \t", "a b"), ("a", "\u{200b}")] {
        assert_eq!(numbers(&scorer.score(reference, candidate).unwrap()), [0.0; 3]);
    }
    assert!(matches!(scorer.score("", " "), Err(Error::Undefined { .. })));
}

#[test]
fn several_references_give_the_best_of_each_score_and_blank_ones_are_padding() {
    let (model, references) = (Tiny::new("bert"), ["a b", "a b c d g g f e e e"]);
    let [short, long] = references.map(|text| naive::score(&model, 0, text, "a b c d"));
    assert!(short[0] < long[0] && short[1] > long[1]);

    let scorer = model.save().builder().layer(0).build().unwrap();
    let score = scorer.score([references[0], " ", references[1]], "a b c d").unwrap();
    assert_scores(&score, [long[0], short[1], short[2].max(long[2])]);
}
