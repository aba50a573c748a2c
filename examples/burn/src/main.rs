//! Trains a network in burn's learner, with this crate's accumulators as its metrics.
//!
//! Run `cargo run` in this folder. `cargo test` checks each epoch value against one call on all
//! the rows.

mod adapter;
#[path = "../../common/random.rs"]
mod random;

use std::error::Error;
use std::path::Path;

use adapter::Exact;
use burn::data::dataloader::DataLoaderBuilder;
use burn::data::dataloader::batcher::Batcher;
use burn::data::dataset::InMemDataset;
use burn::nn::loss::CrossEntropyLossConfig;
use burn::nn::{Linear, LinearConfig};
use burn::optim::AdamConfig;
use burn::prelude::*;
use burn::tensor::activation::relu;
use burn::train::{
    ClassificationOutput, InferenceStep, Learner, SupervisedTraining, TrainOutput, TrainStep,
};
use metrics::classification::{Average, ConfusionMatrix, MulticlassCurves, OutputStats, Outputs};
use metrics::validation::{Goal, Splitter};
use random::Random;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const CLASSES: usize = 3;
const LOGITS: Outputs = Outputs::logits(CLASSES);
const EPOCHS: usize = 8;
const BATCH: usize = 100;

/// A position, and the class of the cloud that it belongs to.
type Point = ([f32; 2], i64);

/// Training and validation points from three overlapping clouds of unequal size.
fn simulate() -> Result<[Vec<Point>; 2]> {
    let mut random = Random::new(1);
    let point = |class: i64| {
        let center = [[0.0, 1.5], [-1.5, -1.0], [1.5, -1.0]][class as usize];
        (center.map(|center: f64| (center + random.normal(1.1)) as f32), class)
    };
    let classes = [0, 0, 0, 0, 1, 1, 2].repeat(90);
    let points: Vec<Point> = classes.iter().copied().map(point).collect();
    let split = Splitter::stratified(&classes, 42)?.holdout(0.37, 0.0)?;
    Ok([split.train, split.validation].map(|rows| rows.iter().map(|&row| points[row]).collect()))
}

#[derive(Clone, Debug)]
struct Points {
    positions: Tensor<2>,
    classes: Tensor<1, Int>,
}

struct Stack;

impl Batcher<Point, Points> for Stack {
    fn batch(&self, points: Vec<Point>, device: &Device) -> Points {
        let (positions, classes): (Vec<[f32; 2]>, Vec<i64>) = points.into_iter().unzip();
        Points {
            positions: Tensor::from_data(
                TensorData::new(positions.concat(), [classes.len(), 2]),
                device,
            ),
            classes: Tensor::from_data(classes.as_slice(), device),
        }
    }
}

#[derive(Module, Debug)]
struct Network {
    hidden: Linear,
    output: Linear,
}

impl InferenceStep for Network {
    type Input = Points;
    type Output = ClassificationOutput;

    fn step(&self, Points { positions, classes }: Points) -> ClassificationOutput {
        let logits = self.output.forward(relu(self.hidden.forward(positions)));
        let cross_entropy = CrossEntropyLossConfig::new().init(&logits.device());
        let loss = cross_entropy.forward(logits.clone(), classes.clone());
        ClassificationOutput::new(loss, logits, classes)
    }
}

impl TrainStep for Network {
    type Input = Points;
    type Output = ClassificationOutput;

    fn step(&self, points: Points) -> TrainOutput<ClassificationOutput> {
        let output = InferenceStep::step(self, points);
        TrainOutput::new(self, output.loss.backward(), output)
    }
}

/// Trains a network, and leaves burn's logs in `folder`.
fn train(train: &[Point], validation: &[Point], folder: &Path) -> Result<Network> {
    let device = Device::flex().autodiff();
    device.seed(1);
    let network = Network {
        hidden: LinearConfig::new(2, 16).init(&device),
        output: LinearConfig::new(16, CLASSES).init(&device),
    };
    let loader = |points: &[Point]| {
        let builder = DataLoaderBuilder::new(Stack).batch_size(BATCH).shuffle(1);
        builder.build(InMemDataset::new(points.to_vec()))
    };

    let (matrix, stats) = (ConfusionMatrix::<i64>::default(), OutputStats::new(LOGITS)?);
    let curves = MulticlassCurves::new(LOGITS)?;
    let f1 = Exact::new("Macro F1", Goal::Maximize, matrix, |report| report.f1(Average::Macro));
    // These two take any number types, so they are told which to read.
    let loss = Exact::<_, i64, f32>::new("Log loss", Goal::Minimize, stats, |r| r.log_loss);
    let auc = Exact::<_, i64, f32>::new("ROC-AUC", Goal::Maximize, curves, |report| {
        report.roc_auc(Average::Macro)
    });

    let result = SupervisedTraining::new(folder, loader(train), loader(validation))
        .metrics((f1, loss, auc))
        .num_epochs(EPOCHS)
        .summary()
        .launch(Learner::new(network, AdamConfig::new().init(), 0.02));
    result.error.map_or(Ok(result.model), |error| Err(error.into()))
}

fn main() -> Result {
    let [train_points, validation_points] = simulate()?;
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/logs");
    train(&train_points, &validation_points, &folder)?;
    Ok(())
}

#[cfg(test)]
mod tests;
