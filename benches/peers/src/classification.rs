//! The classification rows.

use std::hint::black_box;

use eval_metrics::classification::{BinaryConfusionMatrix, PrCurve, RocCurve};
use linfa::prelude::{BinaryClassification, Pr};
use metrics::classification::{self as ours, Average, Kappa, Outputs};
use ndarray::{ArrayView1, ArrayView2};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rustyml::metrics as rustyml;

use crate::table::Table;

const SMALL: (usize, &str) = (256, "256");
const LARGE: (usize, &str) = (1_000_000, "1 million");

pub fn run(table: &Table) {
    for (size, target) in [(SMALL, 5.0), (LARGE, 12.0)] {
        [10, 1000].into_iter().for_each(|classes| macro_f1(table, size, classes, target));
    }
    binary_f1(table, SMALL, 3.0);
    binary_f1(table, LARGE, 8.0);
    areas(table, LARGE, 3.0);
    areas(table, SMALL, 3.0);
    kappa(table);
    [(256, "256"), (100_000, "100,000")].into_iter().for_each(|size| binary_log_loss(table, size));
    [10, 1000].into_iter().for_each(|classes| probabilities(table, classes));
}

/// Times both sides, once they are seen to agree within `tolerance`.
fn compare(
    table: &Table,
    (work, peer_name, target): (String, &str, f64),
    tolerance: f64,
    ours: impl Fn() -> metrics::Result<f64>,
    peer: impl Fn() -> f64,
) {
    if table.wants(&work) {
        let (our_score, their_score) = (ours().unwrap(), peer());
        assert!((our_score - their_score).abs() <= tolerance, "{work}: {our_score}, {their_score}");
        table.compare(&work, peer_name, target, ours, peer);
    }
}

/// Seeded numbers from 0 to 1.
fn uniform(seed: u64) -> impl FnMut() -> f64 {
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
    move || (generator.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
}

/// The truth, and the guesses of a model that knows the answer for 70% of the rows.
fn labels(rows: usize, classes: usize) -> (Vec<usize>, Vec<usize>) {
    let mut draw = uniform(1);
    let row = |_| {
        let [truth, guess] = [draw(), draw()].map(|x| (x * classes as f64) as usize);
        (truth, if draw() < 0.7 { truth } else { guess })
    };
    (0..rows).map(row).unzip()
}

/// The truth, and a calibrated probability of it.
fn scored(rows: usize) -> (Vec<bool>, Vec<f32>) {
    let mut draw = uniform(2);
    (0..rows)
        .map(|_| (draw(), draw()))
        .map(|(score, chance)| (chance < score, score as f32))
        .unzip()
}

fn view<T>(values: &[T]) -> ArrayView1<'_, T> {
    black_box(values).into()
}

fn macro_f1(table: &Table, (rows, size): (usize, &str), classes: usize, target: f64) {
    let (truth, guesses) = labels(rows, classes);
    compare(
        table,
        (format!("Macro F1, {size} rows, {classes} classes"), "rustyml", target),
        1e-9,
        || ours::f1(black_box(&truth), &guesses, Average::Macro),
        || {
            let matrix = rustyml::MulticlassConfusionMatrix::new(&view(&truth), &view(&guesses));
            matrix.f1(rustyml::Average::Macro)
        },
    );
}

/// The peer takes scores and a threshold, so our time includes turning those into labels.
fn binary_f1(table: &Table, (rows, size): (usize, &str), target: f64) {
    let (truth, scores) = scored(rows);
    compare(
        table,
        (format!("Binary F1, {size} rows"), "eval-metrics", target),
        1e-9,
        || {
            let guesses: Vec<bool> = black_box(&scores).iter().map(|&score| score >= 0.5).collect();
            ours::f1(&truth, &guesses, Average::Binary(true))
        },
        || BinaryConfusionMatrix::compute(black_box(&scores), &truth, 0.5).unwrap().f1().unwrap(),
    );
}

fn areas(table: &Table, (rows, size): (usize, &str), target: f64) {
    let (truth, scores) = scored(rows);
    // The peer adds up areas in the scores' own type.
    let single = 1e-3;
    compare(
        table,
        (format!("Exact ROC-AUC, {size} f32 scores"), "eval-metrics", target),
        single,
        || ours::roc_auc(&truth, black_box(&scores)),
        || RocCurve::compute(black_box(&scores), &truth).unwrap().auc().into(),
    );
    compare(
        table,
        (format!("Average precision, {size} f32 scores"), "eval-metrics", 2.0),
        single,
        || ours::average_precision(&truth, black_box(&scores)),
        || PrCurve::compute(black_box(&scores), &truth).unwrap().ap().into(),
    );
    let mut draw = uniform(3);
    let scores: Vec<f64> = scores.iter().map(|&score| f64::from(score) + draw() * 1e-7).collect();
    compare(
        table,
        (
            format!("Exact ROC-AUC, {size} f64 scores"),
            "eval-metrics",
            if rows == LARGE.0 { 3.0 } else { 2.0 },
        ),
        1e-9,
        || ours::roc_auc(&truth, black_box(&scores)),
        || RocCurve::compute(black_box(&scores), &truth).unwrap().auc(),
    );
}

fn binary_log_loss(table: &Table, (rows, size): (usize, &str)) {
    let (truth, scores) = scored(rows);
    let probabilities = Vec::from_iter(scores.iter().copied().map(Pr::new));
    compare(
        table,
        (format!("Log loss, {size} binary rows"), "linfa 0.9.0", 2.0),
        // The peer adds up in f32.
        1e-3,
        || ours::log_loss(&truth, black_box(&scores), Outputs::binary_probabilities()),
        || black_box(&probabilities[..]).log_loss(&truth[..]).unwrap().into(),
    );
}

fn kappa(table: &Table) {
    let (truth, guesses) = labels(100_000, 10);
    compare(
        table,
        ("Cohen's kappa, 100,000 rows, 10 classes".into(), "rustyml", 2.0),
        1e-9,
        || ours::kappa(black_box(&truth), &guesses, Kappa::Plain),
        || rustyml::cohen_kappa(&view(&truth), &view(&guesses)),
    );
}

fn probabilities(table: &Table, classes: usize) {
    let (rows, mut draw) = (1000, uniform(4));
    let (truth, outputs) = (labels(rows, classes).0, Outputs::probabilities(classes));
    let mut flat: Vec<f64> = (0..rows * classes).map(|_| draw()).collect();
    for row in flat.chunks_mut(classes) {
        let sum: f64 = row.iter().sum();
        row.iter_mut().for_each(|value| *value /= sum);
    }
    let matrix = ArrayView2::from_shape((rows, classes), &flat).unwrap();
    compare(
        table,
        (format!("Log loss, 1,000 rows, {classes} classes"), "rustyml", 2.0),
        1e-9,
        || ours::log_loss(black_box(&truth), &flat, outputs),
        || rustyml::log_loss(&view(&truth), &matrix),
    );
    compare(
        table,
        (format!("Top-5 accuracy, 1,000 rows, {classes} classes"), "rustyml", 2.0),
        1e-9,
        || ours::top_k_accuracy(black_box(&truth), &flat, outputs, 5),
        || rustyml::top_k_accuracy(&view(&truth), &matrix, 5),
    );
}
