//! A score's mean and spread over folds.

use metrics::validation::{CrossValidation, Splitter, cross_validate};
use metrics::{Result, regression};

use crate::assert_fails;
use crate::common::assert_close;

fn of(scores: &[f64]) -> Result<CrossValidation> {
    cross_validate(scores, |&score| Ok(score))
}

#[test]
fn each_fold_is_fitted_and_scored_in_order() -> Result<()> {
    let series = [1.0, 2.0, 4.0, 8.0];
    let result = cross_validate(Splitter::time_ordered(4)?.k_fold(3)?, |fold| {
        let last_seen = series[fold.train[fold.train.len() - 1]];
        regression::mae(&[series[fold.validation[0]]], &[last_seen])
    })?;
    assert_eq!(result.scores, [1.0, 2.0, 4.0]);
    assert_close(result.mean, 7.0 / 3.0);
    assert_close(result.std_dev, 14_f64.sqrt() / 3.0);
    assert_eq!(result.to_string(), "2.3333 ± 1.2472 over 3 folds (1.0000 to 4.0000)");
    Ok(())
}

#[test]
fn equal_scores_have_no_spread() -> Result<()> {
    for (score, folds) in [(0.1, 1), (0.1, 7), (0.9, 3), (f64::MAX, 3), (-f64::MAX, 7), (5e-324, 4)]
    {
        let result = of(&vec![score; folds])?;
        assert_eq!((result.mean, result.std_dev), (score, 0.0));
    }
    Ok(())
}

#[test]
fn the_spread_is_right_at_any_scale_and_offset() -> Result<()> {
    assert_close(of(&[1e300, 3e300])?.std_dev, 1e300);
    assert_close(of(&[1e-300, 3e-300])?.std_dev * 1e300, 1.0);
    assert_close(of(&[1e9 + 1.0, 1e9 + 3.0])?.std_dev, 1.0);
    Ok(())
}

#[test]
fn the_first_failure_ends_it() {
    assert_fails!(of(&[]), Empty { input: "folds" });
    assert_fails!(of(&[0.5, f64::NAN, f64::INFINITY]), NotFinite { index: 1, .. });

    let mut fitted = 0;
    let result = cross_validate(0..5, |fold| -> Result<f64, Box<dyn std::error::Error>> {
        fitted += 1;
        if fold == 1 { Err("singular matrix".into()) } else { Ok(1.0) }
    });
    assert_eq!((result.unwrap_err().to_string().as_str(), fitted), ("singular matrix", 2));
}
