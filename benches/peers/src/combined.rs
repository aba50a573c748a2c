//! Tuples, groups and sets chosen by name, against their members alone and ungrouped.

use metrics::classification::{self, Average, ConfusionMatrix};
use metrics::regression::{self, RegressionStats};
use metrics::text::{self, Bleu, Chrf, Meteor, Wer};
use metrics::{ByGroup, Scored, Update};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::table::{Table, assert_agree, corpus_lines};

const ROWS: usize = 100_000;
const KEYS: u32 = 50;

pub fn run(table: &Table) {
    let [references, candidates] = ["mt/de-en.ref-a.txt", "mt/de-en.sys-1.txt"].map(corpus_lines);
    let texts = (&references[..], &candidates[..]);
    let labels = [1, 2].map(|seed| below(10, ROWS, seed));
    let numbers =
        [3, 4].map(|seed| Vec::from_iter(below(1000, ROWS, seed).iter().map(|&n| n as f32)));
    let (labels, numbers) = ((&labels[0][..], &labels[1][..]), (&numbers[0][..], &numbers[1][..]));

    grouped(table, "bleu", &Bleu::default(), texts);
    grouped(table, "chrf", &Chrf::default(), texts);
    grouped(table, "wer", &Wer::default(), texts);
    grouped(table, "accuracy", &ConfusionMatrix::default(), labels);
    grouped(table, "mse", &RegressionStats::default(), numbers);

    let members = (Bleu::default(), Meteor::default(), Wer::default());
    let alone = || {
        [
            score(&members.0, "bleu", texts),
            score(&members.1, "meteor", texts),
            score(&members.2, "wer", texts),
        ][2]
    };
    let set: text::MetricSet = "bleu, meteor, wer".parse().unwrap();
    compare(table, "Tuple: BLEU, METEOR and WER", 1.0, || score(&members, "wer", texts), alone);
    compare(table, "By name: BLEU, METEOR and WER", 1.0, || score(&set, "wer", texts), alone);

    let calls = || {
        let f1 = classification::f1(labels.0, labels.1, Average::Macro);
        classification::accuracy(labels.0, labels.1).and(f1).unwrap()
    };
    let set: classification::MetricSet<u32> = "accuracy, f1/macro".parse().unwrap();
    let matrix = ConfusionMatrix::default();
    compare(
        table,
        "Accumulator: accuracy and macro F1",
        0.5,
        || score(&matrix, "f1/macro", labels),
        calls,
    );
    compare(
        table,
        "By name: accuracy and macro F1",
        0.5,
        || score(&set, "f1/macro", labels),
        calls,
    );

    let calls = || {
        let (y, p) = numbers;
        regression::mse(y, p).and(regression::mae(y, p)).and(regression::r2(y, p)).unwrap()
    };
    let (set, stats) =
        ("mse, mae, r2".parse::<regression::MetricSet>().unwrap(), RegressionStats::default());
    compare(table, "Accumulator: MSE, MAE and R²", 0.5, || score(&stats, "r2", numbers), calls);
    compare(table, "By name: MSE, MAE and R²", 0.5, || score(&set, "r2", numbers), calls);
}

fn below(bound: u32, len: usize, seed: u64) -> Vec<u32> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..len).map(|_| random.next_u32() % bound).collect()
}

fn score<A: Scored + Update<[T], [T]>, T>(empty: &A, name: &str, batch: (&[T], &[T])) -> f64 {
    let mut metric = empty.clone();
    metric.accumulate(batch.0, batch.1).unwrap();
    metric.scores().unwrap().get(name).unwrap()
}

fn compare(
    table: &Table,
    work: &str,
    target: f64,
    ours: impl Fn() -> f64,
    alone: impl Fn() -> f64,
) {
    if table.wants(work) {
        assert_agree(ours(), alone());
        table.compare(work, "its members alone", target, ours, alone);
    }
}

/// Times an update of groups that have all been seen before, as in a loop over batches.
fn grouped<A: Scored + Update<[T], [T]>, T: Clone>(
    table: &Table,
    name: &str,
    empty: &A,
    (truth, predicted): (&[T], &[T]),
) {
    let shuffled = below(KEYS, truth.len(), 5);
    let mut sorted = shuffled.clone();
    sorted.sort_unstable();
    for (order, keys) in [("shuffled", shuffled), ("sorted", sorted)] {
        let work = format!("ByGroup: `{name}`, {KEYS} {order} keys");
        if table.wants(&work) {
            let (mut groups, mut whole) = (ByGroup::new(empty.clone()), empty.clone());
            groups.update(&keys, truth, predicted).unwrap();
            let overall = groups.scores().unwrap().get(name).unwrap();
            assert_agree(overall / score(empty, name, (truth, predicted)), 1.0);
            table.compare(
                &work,
                "ungrouped",
                0.77,
                || groups.update(&keys, truth, predicted).unwrap(),
                || whole.accumulate(truth, predicted).unwrap(),
            );
        }
    }
}
