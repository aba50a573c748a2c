//! Benchmarks of the validation module.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use metrics::classification::{Average, ConfusionMatrix, Curves};
use metrics::regression::{Evaluator, Measure, RegressionStats};
use metrics::validation::{
    ErrorBars, Goal, History, IntoScore, Resampler, Resampling, Splitter, bias_variance_squared,
    bias_variance_zero_one, bootstrap_rows, compare, cross_validate, intervals, per_row,
};
use metrics::{Accumulator, Scored, Update};

/// `len` random numbers below `bound`.
fn labels(len: usize, bound: usize, seed: u64) -> Vec<usize> {
    bootstrap_rows(len, seed).unwrap().into_iter().map(|draw| draw % bound).collect()
}

fn values(len: usize, seed: u64) -> Vec<f32> {
    labels(len, len, seed).into_iter().map(|draw| draw as f32 / len as f32).collect()
}

fn time<R>(c: &mut Criterion, group: &str, name: &str, steps: usize, mut work: impl FnMut() -> R) {
    c.benchmark_group(group)
        .sample_size(10)
        .throughput(Throughput::Elements(steps as u64))
        .bench_function(name, |b| b.iter(&mut work));
}

/// Throughput is in units drawn.
fn resample<A: Accumulator + Sync, S: IntoScore>(
    c: &mut Criterion,
    metric: &str,
    [first, second]: [Vec<A>; 2],
    score: impl Fn(&A::Output) -> S + Sync,
) {
    let resamples = if first.len() < 10_000 { 1_000 } else { 100 };
    let resampler = Resampler::builder().resamples(resamples).build().unwrap();
    let (name, draws) = (format!("{metric}/{}", first.len()), first.len() * resamples);
    time(c, "interval", &name, draws, || resampler.interval(&first, &score).unwrap());
    time(c, "paired bootstrap", &name, 2 * draws, || {
        resampler.paired_bootstrap(&first, &second, &score).unwrap()
    });
    // A `Resampler` refuses to randomize a score of ranks.
    if metric != "ROC-AUC" {
        time(c, "randomization", &name, 2 * draws, || {
            resampler.randomization(&first, &second, &score).unwrap()
        });
    }
}

fn significance(c: &mut Criterion) {
    for rows in [100, 2_000, 100_000] {
        let truth = values(rows, 0);
        let (mae, stats) = (Evaluator::new(Measure::Mae).unwrap(), RegressionStats::default());
        time(c, "per row", &rows.to_string(), rows, || per_row(&stats, &truth, &truth).unwrap());
        let systems = [1, 2].map(|seed| per_row(&mae, &truth, &values(rows, seed)).unwrap());
        resample(c, "MAE", systems, |&mae| mae);
        let systems = [1, 2].map(|seed| per_row(&stats, &truth, &values(rows, seed)).unwrap());
        resample(c, "R2", systems, |report| report.r2);

        let (classes, matrix) = (labels(rows, 10, 0), ConfusionMatrix::default());
        let systems =
            [1, 2].map(|seed| per_row(&matrix, &classes, &labels(rows, 10, seed)).unwrap());
        resample(c, "macro F1", systems, |report| report.f1(Average::Macro));

        let (positive, curves) =
            (Vec::from_iter(truth.iter().map(|&y| y > 0.5)), Curves::default());
        let systems = [1, 2].map(|seed| per_row(&curves, &positive, &values(rows, seed)).unwrap());
        resample(c, "ROC-AUC", systems, |report| report.roc_auc);
    }
}

/// Every score at once, by its own method and by the bootstrap. Throughput is in rows.
fn error_bars<A: Scored + Update<[T], [P]>, T: Clone, P: Clone>(
    c: &mut Criterion,
    name: &str,
    metric: &A,
    truth: &[T],
    [first, second]: [Vec<P>; 2],
) {
    let (name, rows) = (format!("{name}/{}", truth.len()), truth.len());
    let bootstrap = ErrorBars::builder().resampling(Resampling::Bootstrap).build().unwrap();
    time(c, "intervals", &name, rows, || intervals(metric, truth, &first).unwrap());
    time(c, "compare", &name, rows, || compare(metric, truth, &first, &second).unwrap());
    time(c, "bootstrap by name", &name, rows, || {
        bootstrap.intervals(metric, truth, &first).unwrap()
    });
}

fn named_scores(c: &mut Criterion) {
    for rows in [100, 100_000] {
        let (truth, systems) = (values(rows, 0), || [1, 2].map(|seed| values(rows, seed)));
        error_bars(c, "regression", &RegressionStats::default(), &truth, systems());
        let positive = Vec::from_iter(truth.iter().map(|&y| y > 0.5));
        error_bars(c, "curves", &Curves::default(), &positive, systems());
        let [classes, first, second] = [0, 1, 2].map(|seed| labels(rows, 10, seed));
        error_bars(c, "labels", &ConfusionMatrix::default(), &classes, [first, second]);
    }
}

fn splits(c: &mut Criterion) {
    for rows in [100, 1_000_000] {
        let (classes, groups) = (labels(rows, 10, 0), labels(rows, rows / 5, 0));
        let splitters: [(&str, &dyn Fn() -> metrics::Result<Splitter>); 4] = [
            ("shuffled", &|| Splitter::shuffled(rows, 0)),
            ("stratified", &|| Splitter::stratified(&classes, 0)),
            ("grouped", &|| Splitter::grouped(&groups, 0)),
            ("time-ordered", &|| Splitter::time_ordered(rows)),
        ];
        for (name, splitter) in splitters {
            let name = format!("{name}/{rows}");
            time(c, "holdout", &name, rows, || splitter().unwrap().holdout(0.2, 0.2).unwrap());
            time(c, "five folds", &name, rows, || {
                let folds = splitter()?.k_fold(5)?;
                cross_validate(folds, |fold| {
                    metrics::Result::<_>::Ok(black_box(fold).train[0] as f64)
                })
            });
        }
    }
}

fn bias_variance(c: &mut Criterion) {
    for (rows, models) in [(100, 10), (10_000, 200)] {
        let name = format!("{rows} rows, {models} models");
        let predictions: Vec<_> = (0..=models).map(|seed| values(rows, seed as u64)).collect();
        time(c, "squared loss", &name, rows * models, || {
            bias_variance_squared(&predictions[0], &predictions[1..], None).unwrap()
        });
        let votes: Vec<_> = (0..=models).map(|seed| labels(rows, 10, seed as u64)).collect();
        time(c, "0-1 loss", &name, rows * models, || {
            bias_variance_zero_one(&votes[0], &votes[1..], None).unwrap()
        });
    }
}

fn history(c: &mut Criterion) {
    for epochs in [100, 100_000] {
        let losses = values(epochs, 0);
        time(c, "history", &epochs.to_string(), epochs, || {
            let mut history = History::new(Goal::Minimize);
            for &loss in &losses {
                history.record(0.0, loss.into()).unwrap();
            }
            history.summary().unwrap()
        });
    }
}

criterion_group!(benches, named_scores, significance, splits, bias_variance, history);
criterion_main!(benches);
