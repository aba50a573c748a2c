//! Fetches models from the Hugging Face hub into its usual cache.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use hf_hub::progress::{Progress, ProgressEvent, ProgressHandler};
use hf_hub::{HFClientBuilder, HFError, HFResult};

use super::model::{
    self, CONFIG_FILE, CONVERSION_HINT, SETTINGS_FILE, TOKENIZER_FILE, WEIGHTS_FILE,
};
use crate::{Error, Result};

/// How many seconds a download may be silent, unless `HF_HUB_DOWNLOAD_TIMEOUT` says.
const PATIENCE: u64 = 30;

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
    if let Some(folder) = cached(name) {
        return Ok(folder);
    }
    let get = |file: &'static str| {
        let missing = || failed(name, format!("{file} is not there; {CONVERSION_HINT}"));
        download(name, "main", file)?.ok_or_else(missing)
    };
    let absent = || failed(name, format!("{CONFIG_FILE} is not there: is the name right?"));
    // An unsupported model is refused before its weights are fetched.
    model::check_config(&download(name, "main", CONFIG_FILE)?.ok_or_else(absent)?)?;
    download(name, "main", SETTINGS_FILE)?;
    get(TOKENIZER_FILE)?;
    let mut folder = get(WEIGHTS_FILE)?;
    folder.pop();
    Ok(folder)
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
    let commit = commit.trim();
    let folder = model.join("snapshots").join(commit);
    if ![CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE].iter().all(|file| folder.join(file).exists()) {
        return None;
    }
    // Another program may have cached the model without asking for its optional file.
    let places = [&folder, &model.join(".no_exist").join(commit)];
    if !places.iter().any(|place| place.join(SETTINGS_FILE).exists()) {
        // A cached model must load even if the hub is out of reach.
        let _ = download(name, commit, SETTINGS_FILE);
    }
    Some(folder)
}

fn failed(name: &str, reason: String) -> Error {
    Error::Download { model: name.to_owned(), reason }
}

/// The file's place in the cache, or `None` if the model has no such file.
///
/// hf-hub has no timeout, so it runs on a thread that is left behind if it falls silent.
fn download(name: &str, revision: &str, file: &'static str) -> Result<Option<PathBuf>> {
    let variable = |name: &str| std::env::var(name).unwrap_or_default().to_lowercase();
    if ["1", "on", "yes", "true"].contains(&variable("HF_HUB_OFFLINE").as_str()) {
        return Err(failed(name, "it is not in the cache, and HF_HUB_OFFLINE is set".into()));
    }
    let patience = variable("HF_HUB_DOWNLOAD_TIMEOUT").parse().unwrap_or(PATIENCE);

    let (sender, news) = mpsc::channel();
    let (model, revision) = (name.to_owned(), revision.to_owned());
    let worker = std::thread::Builder::new().spawn(move || {
        let result = transfer(&model, &revision, file, Progress::new(Heartbeat(sender.clone())));
        let _ = sender.send(Some(result));
    });
    worker.map_err(|error| failed(name, error.to_string()))?;
    let reason = loop {
        match news.recv_timeout(Duration::from_secs(patience)) {
            Ok(None) => {}
            Ok(Some(Ok(path))) => return Ok(Some(path)),
            Ok(Some(Err(HFError::EntryNotFound { .. }))) => return Ok(None),
            Ok(Some(Err(error))) => break with_cause(&error),
            Err(RecvTimeoutError::Timeout) => break format!("nothing arrived for {patience} s"),
            Err(RecvTimeoutError::Disconnected) => break "the download stopped".into(),
        }
    };
    Err(failed(name, format!("{file}: {reason}")))
}

fn transfer(name: &str, revision: &str, file: &str, progress: Progress) -> HFResult<PathBuf> {
    let (owner, model) = hf_hub::split_id(name);
    let client = HFClientBuilder::new().build_sync()?;
    let repository = client.model(owner, model);
    let attempt = || {
        let request = repository.download_file().filename(file).revision(revision);
        request.progress(progress.clone()).send()
    };
    let mut attempts = std::iter::repeat_with(attempt).take(LOCK_WAITS);
    let settled = attempts.find(|result| !matches!(result, Err(HFError::CacheLockTimeout { .. })));
    settled.unwrap_or_else(attempt)
}

/// Sends `None` at each sign of life, on the channel that will carry the result.
struct Heartbeat(Sender<Option<HFResult<PathBuf>>>);

impl ProgressHandler for Heartbeat {
    fn on_progress(&self, _: &ProgressEvent) {
        let _ = self.0.send(None);
    }
}

/// A request's own message says only that it failed. The last error in its chain says why.
fn with_cause(error: &dyn std::error::Error) -> String {
    match std::iter::successors(error.source(), |cause| cause.source()).last() {
        Some(cause) => format!("{error}: {cause}"),
        None => error.to_string(),
    }
}
