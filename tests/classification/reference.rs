//! Generated inputs against scikit-learn.

use serde::Deserialize;

use crate::{common, sklearn};

#[test]
fn generated_cases_score_as_in_scikit_learn() {
    let mut calls = 0;
    for (number, case) in common::reference_cases("classification").iter().enumerate() {
        let data = sklearn::Data::deserialize(case).unwrap();
        for call in case["calls"].as_array().unwrap() {
            let (metric, params) = (call[0].as_str().unwrap(), &call[1]);
            let what = format!("line {}: {metric} with {params}", number + 1);
            sklearn::check(&data, metric, params, &call[2], &what);
            calls += 1;
        }
    }
    println!("classification: {calls} calls");
}
