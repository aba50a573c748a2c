//! Shows any accumulator in burn's learner. This file stands alone, so that it can be copied.

use std::marker::PhantomData;
use std::sync::Arc;

use burn::tensor::{ExecutionError, TensorReadError};
use burn::train::metric::{
    Adaptor, Metric, MetricAttributes, MetricMetadata, MetricName, Numeric, NumericAttributes,
    NumericEntry, SerializedEntry,
};
use burn::train::{ClassificationOutput, RegressionOutput};
use metrics::Update;
use metrics::validation::{Goal, IntoScore};

/// A batch's truth and predictions, read from the device. For another kind of model output, such
/// as decoded text, implement `Adaptor<Batch<T, P>>` as below.
pub struct Batch<T, P>(pub Result<(Vec<T>, Vec<P>), TensorReadError>);

fn read<T, P>(
    truth: Result<Vec<T>, TensorReadError>,
    predicted: Result<Vec<P>, TensorReadError>,
) -> Batch<T, P> {
    Batch(truth.and_then(|truth| Ok((truth, predicted?))))
}

/// Classes and flat logits.
impl Adaptor<Batch<i64, f32>> for ClassificationOutput {
    fn adapt(&self) -> Batch<i64, f32> {
        read(self.targets.try_to_vec_as(), self.output.try_to_vec_as())
    }
}

/// Classes and predicted classes.
impl Adaptor<Batch<i64, i64>> for ClassificationOutput {
    fn adapt(&self) -> Batch<i64, i64> {
        read(self.targets.try_to_vec_as(), self.output.clone().argmax(1).try_to_vec_as())
    }
}

/// Values and predicted values.
impl Adaptor<Batch<f32, f32>> for RegressionOutput {
    fn adapt(&self) -> Batch<f32, f32> {
        read(self.targets.try_to_vec_as(), self.output.try_to_vec_as())
    }
}

type Pick<A> = dyn Fn(&A) -> metrics::Result<f64> + Send + Sync;

/// A burn metric that feeds batches of `T` and `P` to an accumulator.
#[derive(Clone)]
pub struct Exact<A, T, P> {
    name: MetricName,
    goal: Goal,
    epoch: A,
    score: Arc<Pick<A>>,
    latest: Option<f64>,
    input: PhantomData<fn(T, P)>,
}

impl<A: Update<[T], [P]>, T, P> Exact<A, T, P> {
    /// `score` picks the number to show from the accumulator's output.
    pub fn new<S: IntoScore>(
        name: &str,
        goal: Goal,
        accumulator: A,
        score: impl Fn(&A::Output) -> S + Send + Sync + 'static,
    ) -> Self {
        let score = Arc::new(move |seen: &A| score(&seen.compute()?).into_score());
        let name = Arc::new(name.to_owned());
        Self { name, goal, epoch: accumulator, score, latest: None, input: PhantomData }
    }
}

/// burn has no other error for a metric to fail with. It ends the training.
fn failure(cause: impl ToString) -> TensorReadError {
    ExecutionError::with_context(cause.to_string()).into()
}

impl<A: Update<[T], [P]> + Send + Sync, T: Clone, P: Clone> Metric for Exact<A, T, P> {
    type Input = Batch<T, P>;

    fn name(&self) -> MetricName {
        self.name.clone()
    }

    fn attributes(&self) -> MetricAttributes {
        NumericAttributes { unit: None, higher_is_better: self.goal == Goal::Maximize }.into()
    }

    fn update(
        &mut self,
        batch: &Batch<T, P>,
        _: &MetricMetadata,
    ) -> Result<SerializedEntry, TensorReadError> {
        let (truth, predicted) = batch.0.as_ref().map_err(failure)?;
        self.epoch.accumulate(truth, predicted).map_err(failure)?;
        // A batch has no value of its own, so burn has nothing that it could average.
        Ok(SerializedEntry::not_available(None))
    }

    fn compute(&mut self) -> Result<SerializedEntry, TensorReadError> {
        self.latest = match (self.score)(&self.epoch) {
            Err(metrics::Error::Undefined { .. } | metrics::Error::Empty { .. }) => None,
            score => Some(score.map_err(failure)?),
        };
        Ok(self.latest.map_or(SerializedEntry::not_available(None), |score| {
            SerializedEntry::new(format!("epoch {score:.4}"), self.final_value().serialize())
        }))
    }

    fn clear(&mut self) {
        self.epoch.reset();
    }
}

impl<A, T, P> Numeric for Exact<A, T, P> {
    fn value(&self) -> Option<NumericEntry> {
        None
    }

    fn running_value(&self) -> Option<NumericEntry> {
        None
    }

    /// `Final` tells burn that this is the epoch's value, and not one more to average.
    fn final_value(&self) -> NumericEntry {
        NumericEntry::Final(self.latest.unwrap_or(f64::NAN))
    }
}
