//! Fetches models from the Hugging Face hub into its usual cache.

use std::path::PathBuf;

use hf_hub::{HFClientBuilder, HFError};

use super::model::{self, CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE};
use crate::{Error, Result};

/// hf-hub waits ten seconds for another process that is downloading the same file. This many
/// waits make ten minutes.
const LOCK_WAITS: usize = 60;

/// bert-score's choice for a language.
pub(super) fn default_model(language: Option<&str>) -> &'static str {
    match language {
        None | Some("en") => "FacebookAI/roberta-large",
        Some("zh") => "google-bert/bert-base-chinese",
        Some("tr") => "dbmdz/bert-base-turkish-cased",
        Some("en-sci") => "allenai/scibert_scivocab_uncased",
        Some(_) => "google-bert/bert-base-multilingual-cased",
    }
}

/// The folder in the cache that holds the model's files.
pub(super) fn fetch(name: &str) -> Result<PathBuf> {
    if !is_model_name(name) {
        return Err(Error::parameter("the model's name", name, "of the form `owner/name`"));
    }
    cached(name).map_or_else(|| download(name), Ok)
}

/// The name becomes part of a URL and of a path.
fn is_model_name(name: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    let is_part =
        |part: &str| !part.is_empty() && !part.starts_with('.') && part.bytes().all(allowed);
    name.splitn(2, '/').all(is_part)
}

/// Looks without a client, which cannot be built on a machine that has no certificates.
fn cached(name: &str) -> Option<PathBuf> {
    let model = hf_hub::resolve_cache_dir().join(format!("models--{}", name.replace('/', "--")));
    let commit = std::fs::read_to_string(model.join("refs/main")).ok()?;
    let folder = model.join("snapshots").join(commit.trim());
    let files = [CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE];
    files.iter().all(|file| folder.join(file).exists()).then_some(folder)
}

fn download(name: &str) -> Result<PathBuf> {
    let failed = |reason: String| Error::Download { model: name.to_owned(), reason };
    let offline = std::env::var("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
    if ["1", "on", "yes", "true"].contains(&offline.as_str()) {
        return Err(failed("it is not in the cache, and HF_HUB_OFFLINE is set".into()));
    }
    let client = HFClientBuilder::new().build_sync().map_err(|error| failed(with_cause(&error)))?;
    let (owner, model) = hf_hub::split_id(name);
    let repository = client.model(owner, model);
    let get = |file: &str| {
        let attempt = || repository.download_file().filename(file).send();
        let mut attempts = std::iter::repeat_with(attempt).take(LOCK_WAITS);
        let settled =
            attempts.find(|result| !matches!(result, Err(HFError::CacheLockTimeout { .. })));
        settled
            .unwrap_or_else(attempt)
            .map_err(|error| failed(format!("{file}: {}", with_cause(&error))))
    };

    // An unsupported model is refused before its weights are fetched.
    model::check_config(&get(CONFIG_FILE)?)?;
    get(TOKENIZER_FILE)?;
    let mut folder = get(WEIGHTS_FILE)?;
    folder.pop();
    Ok(folder)
}

/// A request's own message says only that it failed. The last error in its chain says why.
fn with_cause(error: &dyn std::error::Error) -> String {
    match std::iter::successors(error.source(), |cause| cause.source()).last() {
        Some(cause) => format!("{error}: {cause}"),
        None => error.to_string(),
    }
}
