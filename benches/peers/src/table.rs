//! Timing, and the table that reports it.
#![allow(dead_code, reason = "each family uses its own part")]

use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

/// Each side's time is its best of this many rounds, taken in turns so that noise hits both.
const ROUNDS: usize = 9;
/// A slow row stops after two rounds or this long, whichever comes later.
const ROW_TIME: Duration = Duration::from_secs(2);
/// A round repeats the work for at least this many seconds.
const ROUND_SECONDS: f64 = 0.004;

/// A Markdown table on standard output.
pub struct Table {
    filter: String,
}

impl Table {
    pub fn start(filter: String) -> Self {
        println!("| Work | Ours | Peer | Peer's time | Ratio | Target |");
        println!("| --- | --- | --- | --- | --- | --- |");
        Self { filter }
    }

    /// Whether the row called `work` is to run.
    pub fn wants(&self, work: &str) -> bool {
        work.contains(&self.filter)
    }

    /// Times both sides, and prints a row whose ratio should reach `target`.
    pub fn compare<A, B>(
        &self,
        work: &str,
        peer_name: &str,
        target: f64,
        mut ours: impl FnMut() -> A,
        mut peer: impl FnMut() -> B,
    ) {
        if self.wants(work) {
            let start = Instant::now();
            let rounds = (0..ROUNDS).take_while(|&done| done < 2 || start.elapsed() < ROW_TIME);
            let rounds = rounds.map(|_| (round(&mut ours), round(&mut peer)));
            let (ours, peer) = rounds.reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap();
            self.row(work, peer_name, target, ours, peer);
        }
    }

    /// Prints a row from times in seconds.
    pub fn row(&self, work: &str, peer_name: &str, target: f64, ours: f64, peer: f64) {
        let ratio = peer / ours;
        let verdict = if ratio >= target { "" } else { " **missed**" };
        let (ours, peer) = (readable(ours), readable(peer));
        println!("| {work} | {ours} | {peer_name} | {peer} | {ratio:.2}× | {target}×{verdict} |");
    }
}

#[track_caller]
pub fn assert_agree(ours: f64, peer: f64) {
    assert!((ours - peer).abs() < 1e-9, "ours is {ours}, but the peer's is {peer}");
}

/// The best time of `work`, in seconds.
pub fn seconds<T>(mut work: impl FnMut() -> T) -> f64 {
    (0..ROUNDS).map(|_| round(&mut work)).fold(f64::INFINITY, f64::min)
}

fn round<T>(work: &mut impl FnMut() -> T) -> f64 {
    let mut repeats = 1;
    loop {
        let start = Instant::now();
        (0..repeats).for_each(|_| drop(black_box(work())));
        let elapsed = start.elapsed().as_secs_f64();
        if elapsed >= ROUND_SECONDS {
            return elapsed / f64::from(repeats);
        }
        repeats *= 2;
    }
}

/// Runs a script of this package, and returns the JSON that it prints.
pub fn python(script: &str, arguments: &[&str]) -> serde_json::Value {
    let python = std::env::var("METRICS_PYTHON").unwrap_or_else(|_| "python3".into());
    let script = format!("{}/{script}", env!("CARGO_MANIFEST_DIR"));
    let output = Command::new(python).arg(&script).args(arguments).output().unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// A path inside the folder named by `METRICS_CORPUS`.
pub fn corpus_path(name: &str) -> String {
    format!("{}/{name}", std::env::var("METRICS_CORPUS").expect("METRICS_CORPUS is not set"))
}

/// The lines of a corpus file.
pub fn corpus_lines(name: &str) -> Vec<String> {
    let text = std::fs::read_to_string(corpus_path(name)).unwrap();
    text.split_terminator('\n').map(str::to_owned).collect()
}

pub fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn readable(seconds: f64) -> String {
    let (scale, unit) = [(1.0, "s"), (1e3, "ms"), (1e6, "µs")]
        .into_iter()
        .find(|(scale, _)| seconds * scale >= 1.0)
        .unwrap_or((1e9, "ns"));
    let value = seconds * scale;
    format!("{value:.*} {unit}", 2usize.saturating_sub(value.log10() as usize))
}
