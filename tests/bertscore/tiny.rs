//! Tiny models with random weights, written to a folder as transformers would write them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use metrics::text::{BertScore, BertScoreBuilder};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

pub const KINDS: [&str; 4] = ["bert", "roberta", "xlm-roberta", "distilbert"];
pub const LAYERS: usize = 2;
pub const HEADS: usize = 2;
/// Neither width is a whole number of vectors.
pub const WIDTH: usize = 20;
const INNER_WIDTH: usize = 72;
/// More than attention takes at once.
pub const MAX_TOKENS: usize = 100;

/// Every tokenizer starts with these, in RoBERTa's order, and then has one token for each word.
pub const SPECIAL: [&str; 4] = ["<s>", "<pad>", "</s>", "<unk>"];
pub const WORDS: [&str; 8] = ["a", "b", "c", "d", "e", "f", "g", "é"];
const VOCABULARY: usize = 280;

pub struct Tiny {
    pub kind: &'static str,
    pub config: Value,
    pub tokenizer: Value,
    pub tensors: BTreeMap<String, (Vec<usize>, Vec<f32>)>,
}

impl Tiny {
    pub fn new(kind: &'static str) -> Self {
        let positions = MAX_TOKENS + if kind.ends_with("roberta") { 2 } else { 0 };
        let mut config = match kind {
            "distilbert" => json!({
                "n_layers": LAYERS, "n_heads": HEADS, "dim": WIDTH, "hidden_dim": INNER_WIDTH,
            }),
            _ => json!({
                "num_hidden_layers": LAYERS, "num_attention_heads": HEADS, "hidden_size": WIDTH,
                "intermediate_size": INNER_WIDTH, "layer_norm_eps": 0.01,
            }),
        };
        config["model_type"] = json!(kind);
        config["vocab_size"] = json!(VOCABULARY);
        config["max_position_embeddings"] = json!(positions);

        let mut tiny = Self { kind, config, tokenizer: tokenizer(kind), tensors: BTreeMap::new() };
        let mut shapes = Vec::new();
        for (table, rows) in [("word", VOCABULARY), ("position", positions), ("token_type", 2)] {
            shapes.push((format!("embeddings.{table}_embeddings.weight"), vec![rows, WIDTH]));
        }
        let mut part = |name: String, shape: &[usize]| {
            shapes.push((format!("{name}.weight"), shape.to_vec()));
            shapes.push((format!("{name}.bias"), vec![shape[0]]));
        };
        part("embeddings.LayerNorm".into(), &[WIDTH]);
        for block in 0..LAYERS {
            let (square, norm) = (&[WIDTH, WIDTH][..], &[WIDTH][..]);
            let (expand, contract) = (&[INNER_WIDTH, WIDTH][..], &[WIDTH, INNER_WIDTH][..]);
            let block_shapes = [square, square, square, square, norm, expand, contract, norm];
            tiny.parts(block).into_iter().zip(block_shapes).for_each(|(name, s)| part(name, s));
        }

        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (name, shape) in shapes {
            // Multiples of 1/128 are exact in every float type.
            let middle = if name.to_lowercase().ends_with("norm.weight") { 1.0 } else { 0.0 };
            let value = |_| middle + (random.next_u32() >> 25) as f32 / 128.0 - 0.5;
            let values = (0..shape.iter().product::<usize>()).map(value).collect();
            tiny.tensors.insert(name, (shape, values));
        }
        tiny
    }

    /// A block's query, key, value, output, norm, two feed-forward layers and last norm.
    pub fn parts(&self, block: usize) -> Vec<String> {
        let (root, names) = match self.kind {
            "distilbert" => (
                "transformer",
                "attention.q_lin attention.k_lin attention.v_lin attention.out_lin sa_layer_norm \
                 ffn.lin1 ffn.lin2 output_layer_norm",
            ),
            _ => (
                "encoder",
                "attention.self.query attention.self.key attention.self.value \
                 attention.output.dense attention.output.LayerNorm intermediate.dense \
                 output.dense output.LayerNorm",
            ),
        };
        names.split(' ').map(|name| format!("{root}.layer.{block}.{name}")).collect()
    }

    /// The bytes of a safetensors file.
    pub fn weights(&self, dtype: &str) -> Vec<u8> {
        let (mut header, mut data) = (json!({}), Vec::new());
        for (name, (shape, values)) in &self.tensors {
            let start = data.len();
            values.iter().for_each(|&value| match dtype {
                "F16" => data.extend(half::f16::from_f32(value).to_le_bytes()),
                "BF16" => data.extend(half::bf16::from_f32(value).to_le_bytes()),
                _ => data.extend(value.to_le_bytes()),
            });
            header[name] =
                json!({"dtype": dtype, "shape": shape, "data_offsets": [start, data.len()]});
        }
        let header = header.to_string().into_bytes();
        [(header.len() as u64).to_le_bytes().to_vec(), header, data].concat()
    }

    pub fn save(&self) -> Folder {
        self.save_as("tiny")
    }

    pub fn save_as(&self, name: &str) -> Folder {
        let folder = Folder::new(name);
        folder.write("config.json", self.config.to_string());
        folder.write("tokenizer.json", self.tokenizer.to_string());
        folder.write("model.safetensors", self.weights("F32"));
        folder
    }

    pub fn scorer(&self) -> BertScore {
        self.save().builder().build().unwrap()
    }
}

fn tokenizer(kind: &str) -> Value {
    let tokens = |mark: &str| -> Vec<String> {
        let words = WORDS.iter().map(|word| format!("{mark}{word}"));
        let spare = if kind == "roberta" { 0 } else { VOCABULARY / 2 };
        let unused = (0..spare).map(|number| format!("[{number}]"));
        SPECIAL.iter().map(|token| token.to_string()).chain(words).chain(unused).collect()
    };
    let ids = |tokens: Vec<String>| -> BTreeMap<_, _> { tokens.into_iter().zip(0..).collect() };
    let (normalizer, pre_tokenizer, model) = match kind {
        "roberta" => {
            // One character stands for each byte, and `Ġ` for the space.
            let bytes = ('!'..='~').chain('¡'..='¬').chain('®'..='Ń').map(String::from);
            let vocab = ids(tokens("Ġ").into_iter().chain(bytes).collect());
            let merges = WORDS.map(|word| format!("Ġ {word}"));
            let split =
                json!({"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true});
            (json!(null), split, json!({"type": "BPE", "vocab": vocab, "merges": merges}))
        }
        "xlm-roberta" => {
            let vocab: Vec<_> = tokens("▁").into_iter().map(|token| (token, -1.0)).collect();
            let split = json!({"type": "Metaspace", "replacement": "▁", "add_prefix_space": true});
            (json!(null), split, json!({"type": "Unigram", "unk_id": 3, "vocab": vocab}))
        }
        _ => (
            json!({
                "type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
                "strip_accents": null, "lowercase": false,
            }),
            json!({"type": "BertPreTokenizer"}),
            json!({
                "type": "WordPiece", "unk_token": "<unk>", "continuing_subword_prefix": "##",
                "max_input_chars_per_word": 100, "vocab": ids(tokens("")),
            }),
        ),
    };
    let added = SPECIAL.iter().zip(0..).map(|(token, id): (_, u32)| {
        json!({
            "id": id, "content": token, "special": true, "normalized": false,
            "single_word": false, "lstrip": true, "rstrip": false,
        })
    });
    json!({
        "version": "1.0", "added_tokens": added.collect::<Vec<_>>(), "normalizer": normalizer,
        "pre_tokenizer": pre_tokenizer, "model": model, "decoder": null,
        "post_processor": {"type": "BertProcessing", "cls": ["<s>", 0], "sep": ["</s>", 2]},
        // As in sentence-transformers' files, and to be ignored.
        "truncation": {"max_length": 4, "strategy": "LongestFirst", "stride": 0, "direction": "Right"},
        "padding": {
            "strategy": {"Fixed": 4}, "direction": "Right", "pad_to_multiple_of": null,
            "pad_id": 1, "pad_type_id": 0, "pad_token": "<pad>",
        },
    })
}

/// A temporary folder.
pub struct Folder {
    root: PathBuf,
    path: PathBuf,
}

impl Folder {
    pub fn new(name: &str) -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let unique = format!("{}-{}", std::process::id(), MADE.fetch_add(1, Ordering::Relaxed));
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(unique);
        let path = root.join(name);
        std::fs::create_dir_all(&path).unwrap();
        Self { root, path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path.join(file), content).unwrap();
    }

    /// A builder for the model's last layer.
    pub fn builder(&self) -> BertScoreBuilder {
        BertScore::builder().dir(&self.path).layer(LAYERS)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.root);
    }
}

/// A text of `len` words that differs with `seed`.
pub fn text(len: usize, seed: u64) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..len).map(|_| WORDS[random.next_u32() as usize % 7]).collect::<Vec<_>>().join(" ")
}
