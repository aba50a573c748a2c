//! Model folders as people have them, whole or damaged.

use std::io::ErrorKind;

use metrics::{Accumulator, Error};
use serde_json::json;

use crate::tiny::{Folder, KINDS, Tiny};

const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

#[track_caller]
pub fn assert_unusable(folder: &Folder, file: &str, words: &str) {
    match folder.builder().build().and_then(|scorer| scorer.score("a", "b g")) {
        Err(Error::Model { path, reason }) => {
            assert!(path.ends_with(file) && reason.contains(words), "{path:?}: {reason}");
        }
        other => panic!("expected `{words}`, got {other:?}"),
    }
}

#[track_caller]
pub fn assert_same_model(folder: &Folder, model: &Tiny) {
    let (mut loaded, plain) = (folder.builder().build().unwrap(), model.scorer());
    assert_eq!(loaded.score("a b c", "c d"), plain.score("a b c", "c d"));
    assert_eq!(loaded.merge(&plain), Ok(()));
}

#[test]
fn a_missing_file_is_named() {
    for file in FILES {
        let folder = Tiny::new("bert").save();
        std::fs::remove_file(folder.path().join(file)).unwrap();
        match folder.builder().build() {
            Err(Error::Io { path, kind: ErrorKind::NotFound, .. }) => assert!(path.ends_with(file)),
            other => panic!("{other:?}"),
        }
    }
}

#[test]
fn a_model_in_an_older_format_gets_a_hint() {
    for (file, older) in [(FILES[1], "vocab.txt"), (FILES[2], "pytorch_model.bin")] {
        let folder = Tiny::new("bert").save();
        std::fs::rename(folder.path().join(file), folder.path().join(older)).unwrap();
        let message = folder.builder().build().unwrap_err().to_string();
        assert!(message.contains(older) && message.contains("save_pretrained"), "{message}");
    }
}

#[test]
fn another_models_tokenizer_is_refused_at_load() {
    let refusal = |model: &Tiny| model.save().builder().build().unwrap_err().to_string();
    for (kind, other) in [("xlm-roberta", "distilbert"), ("bert", "roberta"), ("roberta", "bert")] {
        let model = Tiny { tokenizer: Tiny::new(other).tokenizer, ..Tiny::new(kind) };
        assert!(refusal(&model).contains("tokenizer that the model needs"), "{kind}");
    }
    for rows in [100, 1000] {
        let mut model = Tiny::new("bert");
        model.config["vocab_size"] = json!(rows);
        assert!(refusal(&model).contains(&format!("152 tokens and the model has {rows}")));
    }
}

#[test]
fn a_cut_off_file_is_named() {
    let folder = Tiny::new("bert").save();
    for (file, words) in FILES.into_iter().zip(["not valid JSON", "not valid JSON", "cut off"]) {
        let whole = std::fs::read(folder.path().join(file)).unwrap();
        for len in [0, 5, 50, whole.len() - 1] {
            folder.write(file, &whole[..len]);
            assert_unusable(&folder, file, words);
        }
        folder.write(file, whole);
    }
}

#[test]
fn a_file_of_another_kind_is_named() {
    for (file, content, words) in [
        ("model.safetensors", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("model.safetensors", "\u{2}\0\0\0\0\0\0\0[]", "header is damaged"),
        ("config.json", "[]", "no `model_type`"),
        ("tokenizer.json", "[]", ""),
        ("tokenizer.json", r#"{"normalizer": 3}"#, ""),
    ] {
        let folder = Tiny::new("bert").save();
        folder.write(file, content);
        assert_unusable(&folder, file, words);
    }
}

#[test]
fn an_unsupported_or_impossible_config_is_refused() {
    for (key, value, file, words) in [
        ("model_type", json!("gpt2"), 0, r#""gpt2", but must be bert, roberta"#),
        ("hidden_act", json!("gelu_new"), 0, "hidden_act"),
        ("position_embedding_type", json!("relative_key"), 0, "absolute"),
        ("is_decoder", json!(true), 0, "is_decoder"),
        ("num_attention_heads", json!(0), 0, "at least 1"),
        ("num_attention_heads", json!(3), 0, "among 3 heads"),
        ("hidden_size", json!(-20), 0, "hidden_size"),
        ("layer_norm_eps", json!(-1), 0, "layer_norm_eps"),
        ("pad_token_id", json!(u64::MAX), 0, "three tokens"),
        ("hidden_size", json!(1u64 << 31), 2, "the config implies"),
        ("vocab_size", json!(u32::MAX), 1, "another model's"),
        ("vocab_size", json!(281), 2, "the config implies"),
    ] {
        let mut model = Tiny::new("roberta");
        model.config[key] = value;
        assert_unusable(&model.save(), FILES[file], words);
    }
}

#[test]
fn damaged_tensors_are_refused() {
    const NAME: &str = "encoder.layer.1.output.LayerNorm.weight";
    let mut model = Tiny::new("bert");
    let folder = model.save();
    folder.write(FILES[2], model.weights("I32"));
    assert_unusable(&folder, FILES[2], "is I32");

    for (value, words) in [(f32::NAN, "holds NaN"), (f32::MAX, "not finite")] {
        model.tensors.get_mut(NAME).unwrap().1.fill(value);
        assert_unusable(&model.save(), FILES[2], words);
    }
    model.tensors.remove(NAME);
    assert_unusable(&model.save(), FILES[2], &format!("`{NAME}` is missing"));
    // Blocks past the scored layer are never read.
    model.save().builder().layer(1).build().unwrap();
}

#[test]
fn a_tokenizer_that_does_not_fit_the_model_is_refused() {
    let mut model = Tiny::new("bert");
    model.tokenizer["model"]["vocab"]["g"] = json!(999);
    assert_unusable(&model.save(), FILES[1], "token 999");
    model.tokenizer["post_processor"] = json!(null);
    assert_unusable(&model.save(), FILES[1], "one start and one end token");
}

#[test]
fn half_precision_prefixes_and_old_names_load_as_the_same_model() {
    for (kind, prefix) in KINDS.into_iter().zip(["bert", "roberta", "roberta", "distilbert"]) {
        let (model, mut renamed) = (Tiny::new(kind), Tiny::new(kind));
        let rename = |name: &str| {
            name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        };
        let tensors = renamed.tensors.into_iter();
        renamed.tensors =
            tensors.map(|(name, t)| (format!("{prefix}.{}", rename(&name)), t)).collect();
        let folder = model.save();
        for dtype in ["F32", "F16", "BF16"] {
            folder.write(FILES[2], renamed.weights(dtype));
            assert_same_model(&folder, &model);
        }
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let model = Tiny::new("bert");
    let folder = model.save();
    for (file, value) in FILES.into_iter().zip([&model.config, &model.tokenizer]) {
        folder.write(file, format!("\u{feff}{value:#}\n").replace('\n', "\r\n"));
    }
    assert_same_model(&folder, &model);
}
