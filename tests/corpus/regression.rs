//! The corpus's regression cases.

use metrics::regression::{self, RegressionStats};
use metrics::{Accumulator, Error, Result};

use super::cases::{self, Case};
use crate::common::assert_within;

fn score(case: &Case, truth: &[f64], predicted: &[f64]) -> Result<f64> {
    let metric = match case.metric.as_str() {
        "mean_absolute_error" => regression::mae,
        "mean_squared_error" => regression::mse,
        "root_mean_squared_error" => regression::rmse,
        "mean_squared_log_error" => regression::msle,
        "root_mean_squared_log_error" => regression::rmsle,
        "mean_absolute_percentage_error" => regression::mape,
        "median_absolute_error" => regression::median_absolute_error,
        "max_error" => regression::max_error,
        "r2_score" => regression::r2,
        "explained_variance_score" => regression::explained_variance,
        "mean_poisson_deviance" => regression::poisson_deviance,
        "mean_gamma_deviance" => regression::gamma_deviance,
        "mean_pinball_loss" => {
            return regression::pinball(truth, predicted, case.params["alpha"].as_f64().unwrap());
        }
        _ => panic!("no metric for {case}"),
    };
    metric(truth, predicted)
}

/// The same score from the everyday accumulator, if it has it.
fn streamed_score(case: &Case, truth: &[f64], predicted: &[f64]) -> Option<f64> {
    let mut stats = RegressionStats::default();
    truth.chunks(50).zip(predicted.chunks(50)).for_each(|(y, p)| stats.update(y, p).unwrap());
    let report = stats.compute().unwrap();
    match case.metric.as_str() {
        "mean_absolute_error" => Some(report.mae),
        "mean_squared_error" => Some(report.mse),
        "root_mean_squared_error" => Some(report.rmse),
        "max_error" => Some(report.max_error),
        "r2_score" => Some(report.r2.unwrap_or(0.0)),
        "explained_variance_score" => Some(report.explained_variance.unwrap_or(0.0)),
        _ => None,
    }
}

#[test]
#[ignore = "needs METRICS_CORPUS"]
fn regression_equals_scikit_learn() {
    let wanted = |case: &Case| {
        case.inputs[0].ends_with(".regression.csv") && case.metric != "d2_absolute_error_score"
    };
    cases::run("tabular", wanted, |case| {
        let (truth, predicted): (Vec<f64>, Vec<f64>) =
            cases::table(&case.inputs[0]).iter().map(|row| (row[0], row[1])).unzip();
        let whole = match score(case, &truth, &predicted) {
            Err(Error::Undefined { .. }) => 0.0,
            score => score.unwrap(),
        };
        for actual in streamed_score(case, &truth, &predicted).into_iter().chain([whole]) {
            assert_within(actual, case.corpus["score"].as_f64().unwrap(), 1e-9, case);
        }
    });
}
