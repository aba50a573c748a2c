//! The corpus's classification cases.

#[path = "../classification/sklearn.rs"]
mod sklearn;

use super::cases::{self, Case};

#[test]
#[ignore = "needs METRICS_CORPUS"]
fn classifiers_score_as_in_scikit_learn() {
    let wanted = |case: &Case| !case.inputs[0].ends_with(".regression.csv");
    cases::run("tabular", wanted, |case| {
        let rows = cases::table(&case.inputs[0]);
        let data = sklearn::Data {
            truth: rows.iter().map(|row| row[0] as i64).collect(),
            predicted: rows.iter().map(|row| row[1] as i64).collect(),
            scores: rows.iter().flat_map(|row| &row[2..]).copied().collect(),
            columns: rows[0].len() - 2,
            ..Default::default()
        };
        sklearn::check(&data, &case.metric, &case.params, &case.corpus, &case.to_string());
    });
}
