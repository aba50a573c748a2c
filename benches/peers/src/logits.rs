//! A model's logits, against PyTorch.

use std::hint::black_box;

use metrics::classification::{Outputs, kl_divergence, log_loss};

use crate::table::{self, Table};

/// Each row's name, the script's name for its task, and the rows and classes of its input.
const TASKS: [(&str, &str, usize, usize); 7] = [
    ("Log loss of f32 logits, 64 rows, vocabulary 128,000", "log_loss", 64, 128_000),
    ("Log loss of f32 logits, 256 rows, 1,000 classes", "log_loss", 256, 1000),
    ("Log loss of f32 logits, 256 rows, 100 classes", "log_loss", 256, 100),
    ("Log loss of f32 logits, 10,000 rows, 10 classes", "log_loss", 10_000, 10),
    ("Log loss of f32 logits, 10,000 binary rows", "binary_log_loss", 10_000, 1),
    ("KL divergence of f32 logits, 64 rows, vocabulary 128,000", "kl_divergence", 64, 128_000),
    ("KL divergence of f32 logits, 10,000 rows, 10 classes", "kl_divergence", 10_000, 10),
];

/// Numbers spread over `width` around 0, as the script makes them.
fn spread(count: usize, factor: u32, width: f64) -> impl Iterator<Item = f32> {
    let share = move |index: u32| f64::from(index.wrapping_mul(factor)) / 2_f64.powi(32);
    (0..count as u32).map(move |index| ((share(index) - 0.5) * width) as f32)
}

pub fn run(table: &Table) {
    for (work, task, rows, classes) in TASKS.into_iter().filter(|task| table.wants(task.0)) {
        let logits = Vec::from_iter(spread(rows * classes, 2_654_435_761, 20.0));
        let changes = spread(rows * classes, 2_246_822_519, 2.0);
        let other = Vec::from_iter(changes.zip(&logits).map(|(a, b)| a + b));
        let targets = Vec::from_iter((0..rows).map(|row| row * 997 % classes.max(2)));
        let outputs =
            if classes == 1 { Outputs::binary_logits() } else { Outputs::logits(classes) };
        let ours = || match task {
            "kl_divergence" => kl_divergence(black_box(&logits), &other, outputs).unwrap(),
            _ => log_loss(&targets, black_box(&logits), outputs).unwrap(),
        };
        let sizes = [rows, classes].map(|size| size.to_string());
        let peer = table::python("torch_logits.py", &[task, &sizes[0], &sizes[1]]);
        // The peer adds up in f32.
        let ratio = ours() / peer["value"].as_f64().unwrap();
        assert!((ratio - 1.0).abs() < 1e-4, "{work}: our result is {ratio} times the peer's");
        table.row(work, "torch", 2.0, table::seconds(ours), peer["seconds"].as_f64().unwrap());
    }
}
