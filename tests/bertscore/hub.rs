//! Downloads, from a mock of the hub on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Mutex};

use metrics::text::BertScore;
use serde_json::json;

use crate::tiny::{Folder, LAYERS, Tiny};

/// The hub is chosen by environment variables, so each attempt runs in a process of its own: this
/// program again, running the same test, with the model's name in this variable.
const MODEL_VARIABLE: &str = "METRICS_TEST_MODEL";

#[derive(Clone, Copy, PartialEq)]
enum Behavior {
    Serve,
    CutOffWeights,
    StallInWeights,
    StaySilent,
    Refuse,
}

struct Hub {
    endpoint: String,
    behavior: Arc<Mutex<Behavior>>,
    requests: Arc<Mutex<Vec<String>>>,
    home: Folder,
}

impl Hub {
    /// Serves each folder as `tests/ITS-NAME`.
    fn start(folders: &[Folder]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let hub = Self {
            endpoint: format!("http://{}", listener.local_addr().unwrap()),
            behavior: Arc::new(Mutex::new(Behavior::Serve)),
            requests: Arc::default(),
            home: Folder::new("home"),
        };
        let (behavior, requests) = (Arc::clone(&hub.behavior), Arc::clone(&hub.requests));
        let folders: Vec<_> = folders.iter().map(|folder| folder.path().to_owned()).collect();
        std::thread::spawn(move || {
            let mut stalled = Vec::new();
            for stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request =
                    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
                requests.lock().unwrap().push(request.clone());
                let behavior = *behavior.lock().unwrap();
                if behavior != Behavior::StaySilent {
                    answer(&stream, &request, &folders, behavior);
                }
                if matches!(behavior, Behavior::StallInWeights | Behavior::StaySilent) {
                    stalled.push(stream);
                }
            }
        });
        hub
    }

    /// What loading `model` gives, and the requests that it took.
    fn load(
        &self,
        model: &str,
        behavior: Behavior,
        variables: &[(&str, &str)],
    ) -> (String, String) {
        *self.behavior.lock().unwrap() = behavior;
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", std::thread::current().name().unwrap(), "--nocapture"])
            .env_clear()
            .envs([(MODEL_VARIABLE, model), ("HF_ENDPOINT", &self.endpoint), ("NO_PROXY", "*")])
            .env("HF_HOME", self.home.path())
            .envs(variables.iter().copied())
            .output()
            .unwrap();
        let outcome = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{outcome}");
        (outcome, std::mem::take(&mut *self.requests.lock().unwrap()).join("\n"))
    }
}

fn answer(mut stream: &TcpStream, request: &str, folders: &[PathBuf], behavior: Behavior) {
    let url = request.split(' ').nth(1).unwrap_or_default();
    let (model, file) = url.split_once("/resolve/").unwrap_or_default();
    let (_revision, file) = file.split_once('/').unwrap_or_default();
    let folder =
        folders.iter().find(|folder| folder.ends_with(model.trim_start_matches("/tests/")));
    let (status, mut body) = match folder.map(|folder| std::fs::read(folder.join(file))) {
        _ if behavior == Behavior::Refuse => ("403 Forbidden", Vec::new()),
        Some(Ok(body)) => ("200 OK", body),
        _ => ("404 Not Found", Vec::new()),
    };
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Length: {}\r\nETag: \"{file}\"\r\nX-Repo-Commit: {:040}\r\n\
         Connection: close\r\n\r\n",
        body.len(),
        7,
    );
    if request.starts_with("HEAD") {
        body.clear();
    } else if behavior != Behavior::Serve && file == "model.safetensors" {
        body.truncate(body.len() / 2);
    }
    let _ = stream.write_all(&[head.as_bytes(), &body].concat());
}

#[test]
fn downloads_fail_clearly_and_a_cached_model_needs_no_network() {
    if let Ok(model) = std::env::var(MODEL_VARIABLE) {
        let builder = BertScore::builder().layer(LAYERS);
        let builder = if model.is_empty() { builder } else { builder.hub(&model) };
        return match builder.build() {
            Ok(scorer) => eprint!("{:?}", scorer.score("a b", "c")),
            Err(error) => eprint!("{error}"),
        };
    }
    let (model, mut unsupported) = (Tiny::new("bert"), Tiny::new("bert"));
    unsupported.config["model_type"] = json!("t5");
    let folders = [model.save(), unsupported.save_as("t5"), model.save_as("short")];
    folders[2].write("tokenizer_config.json", r#"{"model_max_length": 3}"#);
    let impatient = [("HF_HUB_DOWNLOAD_TIMEOUT", "3")];
    let hub = Hub::start(&folders);

    for (name, behavior, variables, words) in [
        ("tests/absent", Behavior::Serve, &[][..], "cannot download `tests/absent`: config.json"),
        ("", Behavior::Serve, &[], "cannot download `FacebookAI/roberta-large`"),
        ("tests/tiny", Behavior::Refuse, &[], "config.json: Forbidden"),
        ("tests/tiny", Behavior::Serve, &[("HF_HUB_OFFLINE", "1")], "not in the cache"),
        ("tests/tiny", Behavior::CutOffWeights, &[], "`tests/tiny`: model.safetensors"),
        ("tests/tiny", Behavior::StallInWeights, &impatient, "nothing arrived for 3 s"),
        ("tests/tiny", Behavior::StaySilent, &impatient, "config.json: nothing arrived"),
        ("../tiny", Behavior::Serve, &[], "of the form `owner/name`"),
    ] {
        let (outcome, _) = hub.load(name, behavior, variables);
        assert!(outcome.contains(words), "{outcome}");
    }

    let (outcome, requests) = hub.load("tests/t5", Behavior::Serve, &[("HF_TOKEN", "made-up")]);
    assert!(outcome.contains("`model_type` is \"t5\""), "{outcome}");
    assert!(requests.contains("Bearer made-up") && !requests.contains("safetensors"), "{requests}");

    // The download that was cut off has left nothing behind that passes for the file.
    let expected = format!("{:?}", model.scorer().score("a b", "c"));
    assert_eq!(hub.load("tests/tiny", Behavior::Serve, &[]).0, expected);
    assert_eq!(hub.load("tests/tiny", Behavior::Refuse, &[]), (expected.clone(), String::new()));

    let cut = format!("{:?}", folders[2].builder().build().unwrap().score("a b", "c"));
    assert_ne!(cut, expected);
    assert_eq!(hub.load("tests/short", Behavior::Serve, &[]).0, cut);
    assert_eq!(hub.load("tests/short", Behavior::Refuse, &[]), (cut.clone(), String::new()));

    // A cache without the optional file works offline, and is completed online.
    let snapshot = format!("hub/models--tests--short/snapshots/{:040}", 7);
    std::fs::remove_file(hub.home.path().join(snapshot).join("tokenizer_config.json")).unwrap();
    assert_eq!(hub.load("tests/short", Behavior::Refuse, &[]).0, expected);
    assert_eq!(hub.load("tests/short", Behavior::Serve, &[]).0, cut);
}
