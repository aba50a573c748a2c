//! Time and peak memory on one thread, at one size and at ten times that size.
//!
//! `cargo bench --bench scale -- [FILTER]`

#[path = "../tests/common/allocations.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod allocations;

use std::hint::black_box;
use std::time::Instant;

use metrics::classification::{self, Average, ConfusionMatrix};
use metrics::regression::{self, RegressionStats};
use metrics::text::{self, Bleu, Meteor, Rouge, Wer};
use metrics::{Result, Update, ranking};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Prints a row for `work` on what `input` makes of `size`, and of a tenth of it.
fn row<I: Sync, T>(
    name: &str,
    size: usize,
    input: impl Fn(usize) -> I,
    work: impl Fn(&I) -> Result<T> + Sync,
) {
    if std::env::args().skip(1).any(|filter| !filter.starts_with('-') && !name.contains(&filter)) {
        return;
    }
    let cells = [size / 10, size].map(|size| {
        let input = input(size);
        // A new thread has no buffers from earlier rows.
        rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
            let start = Instant::now();
            let bytes = allocations::peak_bytes(|| drop(black_box(work(&input).unwrap())));
            format!("{:.1} ms, {:.2} MB", start.elapsed().as_secs_f64() * 1e3, bytes as f64 / 1e6)
        })
    });
    println!("| {name} | {size} | {} | {} |", cells[0], cells[1]);
}

fn uniform(len: usize, seed: u64) -> impl Iterator<Item = f64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..len).map(move |_| f64::from(rng.next_u32()) / f64::from(u32::MAX))
}

/// Words skewed as in prose, twenty to a line.
fn prose(len: usize, seed: u64) -> String {
    let word = |(at, u)| {
        format!("w{}{}", 30_000f64.powf(u) as u32, if at % 20 == 19 { '\n' } else { ' ' })
    };
    uniform(len, seed).enumerate().map(word).collect()
}

fn stream<A: Update<[T], [T]>, T>(
    mut metric: A,
    batch: &[Vec<T>; 2],
    total: usize,
) -> Result<A::Output> {
    (0..total / batch[0].len()).try_for_each(|_| metric.accumulate(&batch[0], &batch[1]))?;
    metric.compute()
}

fn streams() {
    let numbers = [1, 2].map(|seed| uniform(10_000, seed).map(|u| u as f32).collect::<Vec<_>>());
    let labels = numbers.clone().map(|all| all.iter().map(|u| (u * 10.0) as u8).collect());
    let segments = [1, 2].map(|seed| prose(20_000, seed).lines().map(String::from).collect());
    let (rows, lines) = (1_000_000_000, 1_000_000);
    row("RegressionStats, rows", rows, |n| n, |&n| stream(RegressionStats::default(), &numbers, n));
    row("ConfusionMatrix, rows", rows, |n| n, |&n| stream(ConfusionMatrix::default(), &labels, n));
    row("Bleu, segments", lines, |n| n, |&n| stream(Bleu::default(), &segments, n));
    row("Rouge, segments", lines, |n| n, |&n| stream(Rouge::default(), &segments, n));
    row("Meteor, segments", lines, |n| n, |&n| stream(Meteor::default(), &segments, n));
}

fn numbers() {
    let pair = |len| [1, 2].map(|seed| uniform(len, seed).collect::<Vec<_>>());
    row("Spearman, rows", 10_000_000, pair, |[y, p]| regression::spearman(y, p));
    let scored = |len| {
        (uniform(len, 1).map(|u| u < 0.3).collect::<Vec<_>>(), uniform(len, 2).collect::<Vec<_>>())
    };
    row("ROC-AUC, rows", 10_000_000, scored, |(y, s)| classification::roc_auc(y, s));
    let labels = |classes| {
        pair(20 * classes)
            .map(|all| all.iter().map(|u| (u * classes as f64) as u32).collect::<Vec<_>>())
    };
    row("Macro F1, classes of 20 rows", 50_000, labels, |[y, p]| {
        classification::f1(y, p, Average::Macro)
    });
    let query = |len| {
        (ranking::Judgments::relevant((0..len).step_by(10)), (0..len).rev().collect::<Vec<_>>())
    };
    row("nDCG, items", 1_000_000, query, |(judged, ranked)| ranking::ndcg(judged, ranked));
}

fn texts() {
    let book = |len| [1, 2].map(|seed| prose(len, seed));
    row("BLEU, words", 1_000_000, book, |[r, c]| text::bleu(r, c));
    row("chrF, words", 1_000_000, book, |[r, c]| text::chrf(r, c));
    row("METEOR, words", 1_000_000, book, |[r, c]| text::meteor(r, c));
    row("ROUGE-SU4, words", 1_000_000, book, |[r, c]| text::rouge_su(r, c, Some(4)));
    row("TER, words", 200_000, book, |[r, c]| text::ter(r, c));
    row("ROUGE-S*, words", 100_000, book, |[r, c]| text::rouge_s(r, c, None));
    row("ROUGE-Lsum, words", 90_000, book, |[r, c]| text::rouge_lsum(r, c));

    let distinct = |len| {
        [1, 7919]
            .map(|step| (0..len).map(|at| format!("w{} ", at * step % len)).collect::<String>())
    };
    row("ROUGE-L, distinct words", 200_000, distinct, |[r, c]| text::rouge_l(r, c));
    row("WER, distinct words", 200_000, distinct, |[r, c]| Wer::default().score(r, c));

    let repeated = |len| [len, len * 3 / 4].map(|len| "a ".repeat(len));
    row("BLEU, copies of one word", 1_000_000, repeated, |[r, c]| text::bleu(r, c));
    row("METEOR, copies of one word", 1_000_000, repeated, |[r, c]| text::meteor(r, c));
    row("ROUGE-S*, copies of one word", 1_000_000, repeated, |[r, c]| text::rouge_s(r, c, None));
    row("TER, copies of one word", 200_000, repeated, |[r, c]| text::ter(r, c));

    let many = |count| prose(20 * count, 1).lines().map(String::from).collect::<Vec<_>>();
    let candidate = &prose(20, 2);
    row("BLEU, references", 100_000, many, |all| text::bleu(all, candidate));
    row("METEOR, references", 100_000, many, |all| text::meteor(all, candidate));
    row("ROUGE-SU4, references", 100_000, many, |all| text::rouge_su(all, candidate, Some(4)));
}

fn main() {
    println!("| Work | Size | At a tenth of it | At that size |\n| --- | --- | --- | --- |");
    streams();
    numbers();
    texts();
}
