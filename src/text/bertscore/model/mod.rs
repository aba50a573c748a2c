//! A Hugging Face model folder, loaded: from text to token embeddings.

mod architecture;
mod character_map;
mod encoder;
mod tensors;
mod tokenizer;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::fingerprint::Fingerprint;
use crate::{Error, Result};
use architecture::Architecture;
pub(super) use encoder::Encoder;
use tensors::Tensors;
pub(super) use tokenizer::{Tokenizer, Tokens};

pub(super) const CONFIG_FILE: &str = "config.json";
pub(super) const TOKENIZER_FILE: &str = "tokenizer.json";
pub(super) const WEIGHTS_FILE: &str = "model.safetensors";

/// A tokenizer, and an encoder that stops at the scored layer.
pub(super) struct Model {
    pub(super) tokenizer: Tokenizer,
    pub(super) encoder: Encoder,
    /// Covers everything that decides the embeddings, apart from the leading space.
    pub(super) fingerprint: u64,
}

/// A model whose files are open, but whose weights are not read yet.
pub(super) struct Folder {
    path: PathBuf,
    architecture: Architecture,
    tensors: Tensors,
}

impl Folder {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let architecture = Architecture::read(&path.join(CONFIG_FILE))?;
        let tensors = Tensors::open(path.join(WEIGHTS_FILE), architecture.family.prefix())?;
        Ok(Self { path: path.to_owned(), architecture, tensors })
    }

    /// A fingerprint of one matrix, which is quick to read and which any fine-tuning changes.
    pub(super) fn sample(&self) -> Result<u64> {
        let name = format!("{}.weight", self.architecture.family.block_names(0).query);
        let mut sample = Fingerprint::default();
        sample.add_floats(&self.tensors.read(&name, &[self.architecture.width; 2])?);
        Ok(sample.value())
    }

    pub(super) fn load(self, layer: usize, leading_space: bool) -> Result<Model> {
        let Self { path, architecture, tensors } = self;
        if layer > architecture.blocks {
            return Err(Error::InvalidParameter {
                name: "layer",
                value: format!("{layer}, for a model of {} layers", architecture.blocks),
                requirement: "at most the model's number of layers",
            });
        }
        let mut fingerprint = Fingerprint::default();
        let tokenizer_file = path.join(TOKENIZER_FILE);
        let tokenizer =
            Tokenizer::read(tokenizer_file, &architecture, leading_space, &mut fingerprint)?;
        let encoder = Encoder::load(&tensors, architecture, layer, &mut fingerprint)?;
        Ok(Model { tokenizer, encoder, fingerprint: fingerprint.value() })
    }
}

/// Refuses a `config.json` that describes a model which cannot be run.
#[cfg(feature = "hub")]
pub(super) fn check_config(path: &Path) -> Result<()> {
    Architecture::read(path).map(drop)
}

/// Reports that a model's file is damaged or of a kind that cannot be run.
fn unusable(path: &Path, reason: impl Display) -> Error {
    Error::Model { path: path.to_owned(), reason: reason.to_string() }
}

/// A JSON file's text, without any byte-order mark, and its value.
fn read_json(path: &Path) -> Result<(String, Value)> {
    let text = std::fs::read_to_string(path).map_err(|error| Error::io(path, &error))?;
    let text = text.trim_start_matches('\u{feff}');
    match serde_json::from_str(text) {
        Ok(value) => Ok((text.to_owned(), value)),
        Err(error) => Err(unusable(path, format_args!("it is not valid JSON: {error}"))),
    }
}
