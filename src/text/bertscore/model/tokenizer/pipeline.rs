//! The steps that the `tokenizers` crate runs.

use serde_json::Value;
use tokenizers::EncodeOptions;

pub(super) struct Pipeline {
    steps: Box<tokenizers::Tokenizer>,
    pub(super) start_and_end: [u32; 2],
}

impl Pipeline {
    pub(super) fn new(description: &Value) -> Result<Self, String> {
        let steps = tokenizers::from_str(&description.to_string());
        let steps = Box::new(steps.map_err(|error| error.to_string())?);
        let mut ids = Vec::new();
        encode(&steps, "", EncodeOptions::default(), &mut ids)?;
        let [start, end] = ids[..] else {
            return Err("it does not add one start and one end token to a text".into());
        };
        Ok(Self { steps, start_and_end: [start, end] })
    }

    pub(super) fn split(&self, text: &str, ids: &mut Vec<u32>) -> Result<(), String> {
        encode(&self.steps, text, EncodeOptions::no_specials(), ids)
    }
}

fn encode(
    steps: &tokenizers::Tokenizer,
    text: &str,
    options: EncodeOptions,
    ids: &mut Vec<u32>,
) -> Result<(), String> {
    // Some files ask for padding, or for a shorter cut than the model needs.
    let options = options.without_padding().without_truncation();
    let mut tokens = Vec::new();
    steps.encode_into(text, &options, &mut tokens).map_err(|error| error.to_string())?;
    ids.extend(tokens.into_iter().map(|token| token.id()));
    Ok(())
}
