//! What burn reports for an epoch is the score of all of its rows.

use burn::data::dataloader::Progress;
use burn::train::metric::{Adaptor, Metric, MetricMetadata, Numeric};
use burn::train::{LearnerSummary, RegressionOutput};
use metrics::classification;
use metrics::regression::RegressionStats;

use super::*;

#[test]
fn an_epochs_value_equals_one_call_on_all_the_rows() -> Result {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/test-logs");
    let [train_points, validation_points] = simulate()?;
    let network = train(&train_points, &validation_points, &folder)?;

    let all = InferenceStep::step(&network, Stack.batch(validation_points, &Device::flex()));
    let classes: Vec<i64> = all.targets.try_to_vec_as()?;
    let logits: Vec<f32> = all.output.try_to_vec_as()?;
    let predicted = classification::argmax(&logits, LOGITS)?;
    let f1 = classification::f1(&classes, &predicted, Average::Macro)?;
    let auc = classification::roc_auc_one_vs_rest(&classes, &logits, LOGITS, Average::Macro)?;
    let loss = classification::log_loss(&classes, &logits, LOGITS)?;
    assert!(f1 > 0.7, "the network has not learned: {f1}");

    // The network's f32 logits may round differently in batches of another size.
    for (name, expected, tolerance) in
        [("Macro F1", f1, 0.0), ("ROC-AUC", auc, 1e-12), ("Log loss", loss, 1e-6)]
    {
        let summary = LearnerSummary::new(&folder, &[name])?;
        let epochs = &summary.metrics.valid[0].entries;
        assert_eq!(epochs.len(), EPOCHS);
        let reported = epochs[EPOCHS - 1].value;
        assert!((reported - expected).abs() <= tolerance, "{name}: {reported}, not {expected}");
    }
    Ok(())
}

#[test]
fn batches_are_pooled_and_bad_ones_refused() -> Result {
    let mut r2 =
        Exact::<_, f32, f32>::new("R²", Goal::Maximize, RegressionStats::default(), |r| r.r2);
    let metadata =
        MetricMetadata { progress: Progress::new(0, 0, None), iteration: None, lr: None };
    let row = |truth: f32, predicted: f32| {
        let [truth, predicted] =
            [truth, predicted].map(|x| Tensor::from_data([[x]], &Device::flex()));
        RegressionOutput::new(Tensor::zeros([1], &Device::flex()), predicted, truth).adapt()
    };

    r2.update(&row(1.0, 1.0), &metadata)?;
    assert!(r2.compute()?.is_not_available(), "one row has no R²");
    r2.update(&row(2.0, 2.0), &metadata)?;
    r2.update(&row(3.0, 4.0), &metadata)?;
    let error = r2.update(&row(4.0, f32::NAN), &metadata).unwrap_err();
    assert!(error.to_string().contains("must be finite"), "{error}");
    r2.compute()?;
    assert!((r2.final_value().current() - 0.5).abs() < 1e-12);
    Ok(())
}
