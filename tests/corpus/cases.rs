//! Reads the corpus folder, and counts the cases that run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

/// One entry of a file in `expected/`.
#[derive(Deserialize)]
pub struct Case {
    pub metric: String,
    pub inputs: Vec<String>,
    #[serde(default)]
    pub params: Value,
    pub corpus: Value,
    #[serde(default)]
    pub segments: Value,
    /// Only published values have one.
    #[serde(default)]
    pub tolerance: Value,
}

impl std::fmt::Display for Case {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} on {:?} with {}", self.metric, self.inputs, self.params)
    }
}

/// A path inside the folder named by `METRICS_CORPUS`.
pub fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("METRICS_CORPUS").expect("METRICS_CORPUS is not set")).join(name)
}

/// A file's lines, split on `\n` alone.
pub fn lines(name: &str) -> Vec<String> {
    let text = std::fs::read_to_string(path(name)).unwrap_or_else(|e| panic!("{name}: {e}"));
    text.split_terminator('\n').map(str::to_owned).collect()
}

/// The rows of a `tabular/` file, without its header.
pub fn table(name: &str) -> Vec<Vec<f64>> {
    let row = |line: &String| line.split(',').map(|cell| cell.trim().parse().unwrap()).collect();
    lines(name)[1..].iter().map(row).collect()
}

/// Runs `check` on each case of `expected/FILE.json` that `wanted` selects, and prints how many
/// ran for each metric.
pub fn run(file: &str, wanted: impl Fn(&Case) -> bool, check: impl Fn(&Case)) {
    #[derive(Deserialize)]
    struct Expected {
        cases: Vec<Case>,
    }
    assert!(path("expected").is_dir(), "METRICS_CORPUS has no `expected` folder");
    let path = path(&format!("expected/{file}.json"));
    if !path.exists() {
        return println!("{file}.json: not in this corpus");
    }
    let Expected { cases } = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let mut counts = BTreeMap::new();
    for case in cases.iter().filter(|case| wanted(case)) {
        check(case);
        *counts.entry(&case.metric).or_insert(0) += 1;
    }
    for (metric, count) in counts {
        println!("{file}.json: {metric}: {count} cases");
    }
}
