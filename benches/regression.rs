//! Benchmarks of the regression module.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use half::{bf16, f16};
use metrics::regression::{self, Evaluator, Measure, PerColumn, RegressionStats};
use metrics::{Accumulator, Float};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const SIZES: [usize; 2] = [256, 100_000];

const MEASURES: [Measure; 16] = [
    Measure::Mse,
    Measure::Mae,
    Measure::MaxError,
    Measure::MedianAbsoluteError,
    Measure::Mape,
    Measure::Smape,
    Measure::Wape,
    Measure::Msle,
    Measure::Huber { delta: 0.5 },
    Measure::Pinball { alpha: 0.9 },
    Measure::PoissonDeviance,
    Measure::GammaDeviance,
    Measure::R2,
    Measure::ExplainedVariance,
    Measure::Pearson,
    Measure::Spearman,
];

/// True values from 1 to 10, predictions near them, and weights, each put through `convert`.
fn data<T>(rows: usize, convert: impl Fn(f64) -> T) -> [Vec<T>; 3] {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut unit = || f64::from(random.next_u32()) / f64::from(u32::MAX);
    let truth: Vec<f64> = (0..rows).map(|_| 1.0 + 9.0 * unit()).collect();
    let predicted = truth.iter().map(|y| y * (0.9 + 0.2 * unit())).collect();
    let weights = (0..rows).map(|_| unit()).collect();
    [truth, predicted, weights].map(|side| side.into_iter().map(&convert).collect())
}

fn time<R>(c: &mut Criterion, group: &str, name: &str, rows: usize, mut work: impl FnMut() -> R) {
    c.benchmark_group(group)
        .throughput(Throughput::Elements(rows as u64))
        .bench_function(format!("{name}/{rows}"), |b| b.iter(&mut work));
}

fn every_measure(c: &mut Criterion) {
    for rows in SIZES {
        let [y, p, w] = data(rows, |value| value as f32);
        for measure in MEASURES {
            let name = measure.to_string();
            time(c, "score", &name, rows, || measure.score(black_box(&y), &p).unwrap());
            time(c, "weighted", &name, rows, || {
                measure.score_weighted(black_box(&y), &p, &w).unwrap()
            });
        }
        time(c, "rows", "squared", rows, || regression::squared_errors(black_box(&y), &p).unwrap());
        time(c, "rows", "absolute", rows, || {
            regression::absolute_errors(black_box(&y), &p).unwrap()
        });
    }
}

fn everyday<T: Float>(c: &mut Criterion, input: &str, [y, p, _]: [Vec<T>; 3]) {
    time(c, "mse", input, y.len(), || regression::mse(black_box(&y), &p).unwrap());
    time(c, "mae", input, y.len(), || regression::mae(black_box(&y), &p).unwrap());
    let mut stats = RegressionStats::default();
    time(c, "update", input, y.len(), || stats.update(black_box(&y), &p).unwrap());
}

fn every_type(c: &mut Criterion) {
    for rows in [1, 256, 100_000, 10_000_000] {
        everyday(c, "f32", data(rows, |value| value as f32));
    }
    for rows in SIZES {
        everyday(c, "f64", data(rows, |value| value));
        everyday(c, "f16", data(rows, f16::from_f64));
        everyday(c, "bf16", data(rows, bf16::from_f64));
    }
}

fn awkward_inputs(c: &mut Criterion) {
    let rows = 100_000;
    let [y, _, w] = data(rows, |value| value);
    everyday(c, "perfect", [y.clone(), y.clone(), w.clone()]);
    everyday(c, "constant", [y, vec![5.5; rows], w]);
    everyday(c, "offset", data(rows, |value| value + 1e9));
    everyday(c, "heavy tail", data(rows, |value| value.exp().powi(8)));
    everyday(c, "tiny", data(rows, |value| value * 1e-200));
    let [y, p, _] = data(rows, f64::round);
    time(c, "ties", "Spearman", rows, || regression::spearman(black_box(&y), &p).unwrap());
    time(c, "ties", "median", rows, || {
        regression::median_absolute_error(black_box(&y), &p).unwrap()
    });
}

fn several_outputs(c: &mut Criterion) {
    for (rows, columns) in [(256, 3), (32, 1_000), (100_000, 8)] {
        let [y, p, _] = data(rows * columns, |value| value as f32);
        for measure in [Measure::Mse, Measure::R2] {
            let mut per_column = PerColumn::new(measure, columns).unwrap();
            let name = format!("{measure} of {columns}");
            time(c, "columns", &name, y.len(), || per_column.update(black_box(&y), &p).unwrap());
        }
    }
}

/// Merges accumulators of one row each, as a bootstrap does.
fn merging(c: &mut Criterion) {
    fn merge_rows<A: metrics::Update<[f64], [f64]>>(c: &mut Criterion, name: &str, empty: A) {
        let [y, p, _] = data(1_000, |value| value);
        let mut units = vec![empty.clone(); y.len()];
        for (row, unit) in units.iter_mut().enumerate() {
            unit.accumulate(&y[row..=row], &p[row..=row]).unwrap();
        }
        time(c, "merge", name, units.len(), || {
            let mut merged = empty.clone();
            units.iter().for_each(|unit| Accumulator::merge(&mut merged, unit).unwrap());
            merged
        });
    }
    merge_rows(c, "RegressionStats", RegressionStats::default());
    merge_rows(c, "MSE", Evaluator::new(Measure::Mse).unwrap());
}

/// Sorting rows by key, which takes longer than the metric itself unless they come in runs.
fn groups(c: &mut Criterion) {
    const ROWS: usize = 100_000;
    let values = Vec::from_iter((0..ROWS).map(|row| (row as f32).sin()));
    for (order, run) in [("interleaved", 1), ("in runs", ROWS / 50)] {
        let keys = Vec::from_iter((0..ROWS).map(|row| (row / run * 7919) % 1009 % 50));
        let mut groups = metrics::ByGroup::new(RegressionStats::default());
        c.bench_function(&format!("by group/50 keys {order}"), |b| {
            b.iter(|| groups.update(black_box(&keys), &values, &values).unwrap());
        });
    }
}

criterion_group!(
    benches,
    groups,
    every_measure,
    every_type,
    awkward_inputs,
    several_outputs,
    merging
);
criterion_main!(benches);
