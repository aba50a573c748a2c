//! Trains a candle network to grade red wines, and scores it straight from its logits.
//!
//! Run `cargo run` in this folder. The data is the UCI Wine Quality set (Cortez, Cerdeira, Almeida,
//! Matos and Reis, 2009), as shipped by linfa-datasets.

#[path = "../../common/random.rs"]
mod random;

use std::collections::HashSet;
use std::error::Error;

use candle_core::{Device, Module, Tensor, Var};
use candle_nn::{AdamW, Linear, Optimizer, loss};
use metrics::Accumulator;
use metrics::classification::{self, ConfusionMatrix, OutputReport, OutputStats, Outputs};
use metrics::validation::{Goal, History, Splitter};
use random::Random;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const FEATURES: usize = 11;
const HIDDEN: usize = 32;
/// Class 0 is the lowest grade given, 3, and class 5 the highest, 8.
const LOWEST_GRADE: usize = 3;
const CLASSES: usize = 6;
const LOGITS: Outputs = Outputs::logits(CLASSES);
const BATCH: usize = 64;

struct Wines {
    features: Tensor,
    classes: Vec<u32>,
}

impl Wines {
    /// The data set repeats some wines, which must not end up on both sides of a split.
    fn load_distinct() -> Result<Self> {
        let data = linfa_datasets::winequality();
        let (mut seen, mut features, mut classes) = (HashSet::new(), Vec::new(), Vec::new());
        for (row, grade) in data.records.rows().into_iter().zip(&data.targets) {
            if seen.insert(row.mapv(f64::to_bits)) {
                features.extend(row.iter().map(|&value| value as f32));
                classes.push((grade - LOWEST_GRADE) as u32);
            }
        }
        Ok(Self { features: Tensor::from_vec(features, ((), FEATURES), &Device::Cpu)?, classes })
    }

    /// Scales every feature by its mean and spread in the training rows alone.
    fn standardize(&mut self, train: &[usize]) -> Result {
        let (train, _) = self.batch(train)?;
        let centered = self.features.broadcast_sub(&train.mean(0)?)?;
        self.features = centered.broadcast_div(&train.var(0)?.sqrt()?)?;
        Ok(())
    }

    fn batch(&self, rows: &[usize]) -> Result<(Tensor, Vec<u32>)> {
        let indices = Tensor::from_iter(rows.iter().map(|&row| row as u32), &Device::Cpu)?;
        let classes = rows.iter().map(|&row| self.classes[row]).collect();
        Ok((self.features.index_select(&indices, 0)?, classes))
    }
}

/// Each layer's weights and then its biases.
struct Network(Vec<Var>);

impl Network {
    /// candle cannot seed its own generator on a CPU.
    fn new(random: &mut Random) -> Result<Self> {
        let mut variables = Vec::new();
        for (inputs, outputs) in [(FEATURES, HIDDEN), (HIDDEN, CLASSES)] {
            let std_dev = (inputs as f64).sqrt().recip();
            let weights = (0..inputs * outputs).map(|_| random.normal(std_dev) as f32).collect();
            variables.push(Var::from_vec(weights, (outputs, inputs), &Device::Cpu)?);
            variables.push(Var::from_vec(vec![0_f32; outputs], outputs, &Device::Cpu)?);
        }
        Ok(Self(variables))
    }

    fn logits(&self, features: &Tensor) -> candle_core::Result<Tensor> {
        let tensor = |index: usize| self.0[index].as_tensor().clone();
        let [hidden, output] = [0, 2].map(|at| Linear::new(tensor(at), Some(tensor(at + 1))));
        output.forward(&hidden.forward(features)?.relu()?)
    }

    /// A copy that further training leaves alone.
    fn snapshot(&self) -> Result<Self> {
        let copies = self.0.iter().map(|variable| Var::from_tensor(&variable.detach()));
        Ok(Self(copies.collect::<candle_core::Result<_>>()?))
    }
}

fn flat(logits: &Tensor) -> candle_core::Result<Vec<f32>> {
    logits.flatten_all()?.to_vec1()
}

/// Scores `rows` batch by batch. The results are those of one call on all of them.
fn evaluate(
    network: &Network,
    wines: &Wines,
    rows: &[usize],
) -> Result<(OutputReport, ConfusionMatrix<u32>)> {
    let mut stats = OutputStats::builder(LOGITS).top_k(2).build()?;
    let mut matrix = ConfusionMatrix::default();
    for rows in rows.chunks(BATCH) {
        let (features, classes) = wines.batch(rows)?;
        let logits = flat(&network.logits(&features)?)?;
        stats.update(&classes, &logits)?;
        matrix.update(&classes, &classification::argmax(&logits, LOGITS)?)?;
    }
    Ok((stats.compute()?, matrix))
}

fn main() -> Result {
    let mut wines = Wines::load_distinct()?;
    let mut split = Splitter::stratified(&wines.classes, 42)?.holdout(0.2, 0.2)?;
    wines.standardize(&split.train)?;
    println!("{split}\n");

    let mut random = Random::new(1);
    let network = Network::new(&mut random)?;
    let mut best = network.snapshot()?;
    let mut optimizer = AdamW::new_lr(network.0.clone(), 0.01)?;
    let mut history = History::builder(Goal::Minimize).patience(8).build()?;
    let mut train_stats = OutputStats::new(LOGITS)?;
    for epoch in 0..100 {
        random.shuffle(&mut split.train);
        train_stats.reset();
        for rows in split.train.chunks(BATCH) {
            let (features, classes) = wines.batch(rows)?;
            let logits = network.logits(&features)?;
            train_stats.update(&classes, &flat(&logits)?)?;
            let targets = Tensor::new(classes, &Device::Cpu)?;
            optimizer.backward_step(&loss::cross_entropy(&logits, &targets)?)?;
        }
        let (validation, _) = evaluate(&network, &wines, &split.validation)?;
        let progress = history.record(train_stats.compute()?.log_loss, validation.log_loss)?;
        println!("{}", history.epochs()[epoch]);
        if progress.is_best {
            best = network.snapshot()?;
        }
        if progress.should_stop {
            break;
        }
    }
    println!("\n{}\n", history.summary()?);

    let (report, matrix) = evaluate(&best, &wines, &split.test)?;
    println!("On the test set:\n{report}\n\n{matrix}\n");

    let (features, classes) = wines.batch(&split.test)?;
    let targets = Tensor::new(classes, &Device::Cpu)?;
    let candles: f32 = loss::cross_entropy(&best.logits(&features)?, &targets)?.to_scalar()?;
    println!("candle's own cross-entropy on all the test rows: {candles:.4}");
    assert!((report.log_loss - f64::from(candles)).abs() < 1e-5);
    Ok(())
}
