//! What the integration tests share.
#![allow(dead_code, reason = "each test program uses its own part")]

pub mod allocations;
pub mod laws;
#[cfg(feature = "serde")]
pub mod state;

use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

/// Seeded, quick property tests.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// Asserts agreement to `tolerance`, which is relative for values above 1.
#[track_caller]
pub fn assert_within(actual: f64, expected: f64, tolerance: f64, what: impl std::fmt::Display) {
    assert!(
        approx::relative_eq!(actual, expected, epsilon = tolerance, max_relative = tolerance),
        "{what}: got {actual}, expected {expected}"
    );
}

/// Asserts agreement with a reference tool or a hand calculation, to 1e-9.
#[track_caller]
pub fn assert_close(actual: f64, expected: f64) {
    assert_within(actual, expected, 1e-9, "score");
}

/// The cases that `scripts/reference/NAME.py` wrote: the committed few, or the many in the folder
/// named by `METRICS_CASES`.
pub fn reference_cases(name: &str) -> Vec<Value> {
    let folder = std::env::var_os("METRICS_CASES").map_or_else(fixtures, PathBuf::from);
    let path = folder.join(format!("{name}.jsonl"));
    let text = std::fs::read_to_string(&path).unwrap_or_else(|e| panic!("{}: {e}", path.display()));
    let cases: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(!cases.is_empty(), "{} has no cases", path.display());
    println!("{name}: {} cases", cases.len());
    cases
}

/// The folder of committed fixtures.
pub fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

/// Runs `work` in a rayon pool of `threads` threads.
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
