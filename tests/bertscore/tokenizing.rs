//! The ways in which bert-score's tokenizers differ from what `tokenizer.json` describes.

use metrics::text::BertScore;
use metrics::{Accumulator, Error};
use serde_json::{Value, json};

use crate::folders::{assert_same_model, assert_unusable};
use crate::tiny::{Folder, KINDS, LAYERS, Tiny};
use crate::{assert_scores, naive};

const SETTINGS: &str = "tokenizer_config.json";

fn save_with(model: &Tiny, settings: &Value) -> Folder {
    let folder = model.save();
    folder.write(SETTINGS, settings.to_string());
    folder
}

/// Asserts that `text` becomes the tokens that `tokens` spells out.
#[track_caller]
fn assert_reads(model: &Tiny, scorer: &BertScore, text: &str, tokens: &str) {
    assert_scores(&scorer.score("c d", text).unwrap(), naive::score(model, LAYERS, "c d", tokens));
}

#[test]
fn the_configured_length_cuts_a_text_on_the_configured_side() {
    for model in KINDS.map(Tiny::new) {
        for (settings, kept) in [
            (json!({"model_max_length": 5}), "a b c"),
            (json!({"max_len": 4}), "a b"),
            (json!({"model_max_length": 5, "truncation_side": "left"}), "c d e"),
        ] {
            let mut scorer = save_with(&model, &settings).builder().build().unwrap();
            assert_reads(&model, &scorer, "a b c d e", kept);
            assert!(scorer.score("a", "a b c d e").unwrap().truncated_candidate);
            assert!(matches!(scorer.merge(&model.scorer()), Err(Error::ConfigMismatch { .. })));
        }
        let unlimited = json!({"model_max_length": 1e30, "do_lower_case": false});
        assert_same_model(&save_with(&model, &unlimited), &model);
    }
}

#[test]
fn the_configured_cleaning_overrides_the_described_one() {
    let mut model = Tiny::new("bert");
    model.tokenizer["normalizer"]["lowercase"] = json!(true);
    assert_reads(&model, &model.scorer(), "A é", "a e");
    for (settings, tokens) in [
        (json!({}), "a e b <unk>"),
        (json!({"do_lower_case": false}), "<unk> é b <unk>"),
        (json!({"strip_accents": false}), "a é b <unk>"),
        (json!({"do_lower_case": false, "strip_accents": true}), "<unk> e b <unk>"),
        (json!({"tokenize_chinese_chars": false}), "a e <unk>"),
    ] {
        let scorer = save_with(&model, &settings).builder().build().unwrap();
        assert_reads(&model, &scorer, "A é b猫", tokens);
    }
}

#[test]
fn configured_added_tokens_are_found_before_or_after_lower_casing() {
    let model = Tiny::new("bert");
    let settings = json!({"added_tokens_decoder": {
        "2": {"content": "[END]", "special": true},
        "9": {"content": "xy"},
        "10": {"content": "xyz"},
        "11": {"content": "q", "single_word": true},
    }});
    let scorer = save_with(&model, &settings).builder().build().unwrap();
    assert_reads(&model, &scorer, "aXYb[END]xyz q aq", "a f b </s> g é <unk>");
}

#[test]
fn the_configured_class_may_be_another_familys() {
    let model = Tiny { tokenizer: Tiny::new("xlm-roberta").tokenizer, ..Tiny::new("bert") };
    for class in ["XLMRobertaTokenizer", "PreTrainedTokenizerFast"] {
        let folder = save_with(&model, &json!({"tokenizer_class": class}));
        assert_reads(&model, &folder.builder().build().unwrap(), "a b</s>", "a b </s>");
    }
}

#[test]
fn settings_that_cannot_be_followed_are_refused() {
    for (key, value) in [
        ("model_max_length", json!(2)),
        ("model_max_length", json!("long")),
        ("do_lower_case", json!("no")),
        ("do_basic_tokenize", json!(false)),
        ("never_split", json!(["a.b"])),
        ("split_special_tokens", json!(true)),
        ("truncation_side", json!("middle")),
        ("tokenizer_class", json!("BertJapaneseTokenizer")),
    ] {
        assert_unusable(&save_with(&Tiny::new("bert"), &json!({key: value})), SETTINGS, key);
    }
    assert_unusable(&save_with(&Tiny::new("bert"), &json!([])), SETTINGS, "not a JSON object");
}

#[test]
fn bert_knows_every_chinese_block_and_recent_marks_and_controls() {
    let model = Tiny::new("bert");
    let scorer = save_with(&model, &json!({})).builder().build().unwrap();
    assert_reads(&model, &scorer, "a\u{2b820}b", "a <unk> b");
    assert_reads(&model, &scorer, "a\u{1ac1} \u{890}b \u{378}", "a b");
    // Cleaning comes too late to make a special token.
    assert_reads(&model, &scorer, "<\u{200b}s>", "<unk> <unk> <unk>");
}

#[test]
fn sentencepiece_ends_words_only_at_spaces_and_joins_unknown_characters() {
    let model = Tiny::new("xlm-roberta");
    assert_reads(&model, &model.scorer(), "a\u{85}\u{85}b   c", "a <unk> c");
}

#[test]
fn robertas_mask_swallows_whatever_python_calls_whitespace() {
    let model = Tiny::new("roberta");
    assert_reads(&model, &model.scorer(), "a \u{1f}<unk> b", "a <unk> b");
}
