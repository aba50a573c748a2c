//! The decomposition's conventions and extremes. Its values are checked in `reference`.

use half::f16;
use metrics::Result;
use metrics::validation::{bias_variance_squared, bias_variance_zero_one};

use crate::assert_fails;
use crate::common::assert_close;

#[test]
fn noise_free_targets_take_the_noise_out_of_the_bias() -> Result<()> {
    let [truth, noise_free, first, second] =
        [[3.0, -3.0], [0.0, 0.0], [1.0, 1.0], [3.0, 3.0]].map(|row| row.map(f16::from_f64));
    let mixed = bias_variance_squared(&truth, &[first, second], None)?;
    assert_eq!(mixed.to_string(), "expected loss 14.0000: bias 13.0000, variance 1.0000");
    let apart = bias_variance_squared(&truth, &[first, second], Some(&noise_free))?;
    let expected = "expected loss 14.0000: bias 4.0000, variance 1.0000, noise 9.0000";
    assert_eq!(apart.to_string(), expected);
    Ok(())
}

#[test]
fn a_tied_vote_goes_to_the_smallest_label() -> Result<()> {
    for votes in [[["cat"], ["dog"]], [["dog"], ["cat"]]] {
        assert_eq!(bias_variance_zero_one(&["cat"], &votes, None)?.bias, 0.0);
        let parts = bias_variance_zero_one(&["dog"], &votes, None)?;
        assert_eq!((parts.expected_loss, parts.bias, parts.variance), (0.5, 1.0, 0.5));
    }
    Ok(())
}

#[test]
fn any_label_will_do() -> Result<()> {
    let parts = bias_variance_zero_one(&[usize::MAX], &[[usize::MAX], [0], [usize::MAX]], None)?;
    assert_eq!((parts.bias, parts.variance), (0.0, 1.0 / 3.0));
    Ok(())
}

#[test]
fn a_large_offset_costs_no_precision() -> Result<()> {
    let parts = bias_variance_squared(&[1e15], &[[1e15], [1e15], [1e15 + 1.0]], None)?;
    assert_close(parts.bias, 1.0 / 9.0);
    assert_close(parts.variance, 2.0 / 9.0);
    assert_eq!(bias_variance_squared(&[f64::MAX], &[[f64::MAX]; 3], None)?.expected_loss, 0.0);
    Ok(())
}

#[test]
fn bad_input_is_named() {
    let (two, none) = ([1.0, 2.0], [0.0; 0]);
    assert_fails!(bias_variance_squared(&none, &[none], None), Empty { input: "rows" });
    assert_fails!(bias_variance_squared(&two, &[two; 0], None), Empty { input: "models" });
    assert_fails!(bias_variance_squared(&two, &[&two[..], &two[1..]], None), LengthMismatch { .. });
    assert_fails!(bias_variance_squared(&two, &[two], Some(&none)), LengthMismatch { .. });
    assert_fails!(bias_variance_zero_one(&[1], &[[1]; 0], None), Empty { input: "models" });
    assert_fails!(bias_variance_zero_one(&[1], &[[1, 2]], None), LengthMismatch { .. });

    for value in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let bad = [1.0, value];
        let decompose = |truth: [f64; 2], models: &[[f64; 2]], noise_free: [f64; 2]| {
            bias_variance_squared(&truth, models, Some(&noise_free))
        };
        assert_fails!(decompose(bad, &[two], two), NotFinite { input: "truth", index: 1, .. });
        assert_fails!(decompose(two, &[two], bad), NotFinite { input: "noise_free", .. });
        assert_fails!(
            decompose(two, &[bad], two),
            NotFinite { input: "predictions", index: 1, .. }
        );
        assert_fails!(decompose(two, &[two, bad], two), NotFinite { index: 3, .. });
    }
}

#[test]
fn a_loss_past_the_range_of_f64_is_an_error() {
    assert_fails!(bias_variance_squared(&[0.0], &[[1e300]], None), Overflow { .. });
    assert_fails!(bias_variance_squared(&[0.0], &[[f64::MAX], [f64::MIN]], None), Overflow { .. });
    assert_fails!(bias_variance_squared(&[0.0], &[[0.0]], Some(&[1e300])), Overflow { .. });
}
