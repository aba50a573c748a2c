//! Scores of logits and probabilities.

use half::{bf16, f16};
use metrics::classification::*;
use metrics::{Accumulator, Error, Result};
use proptest::prelude::*;

use crate::common::{assert_close, assert_within, seeded};
use crate::{assert_fails, noise};

const MASK: f64 = f64::NEG_INFINITY;

#[test]
fn probabilities_of_every_type_are_clipped_at_the_f64_epsilon() -> Result<()> {
    let binary = Outputs::binary_probabilities();
    assert_close(log_loss(&[1, 0], &[0.0_f64; 2], binary)?, 18.021826694558577);
    assert_close(log_loss(&[1, 0], &[0.0_f32; 2], binary)?, 18.021826694558577);
    let rows = [1.0, 0.0, 1.0, 0.0].map(f16::from_f32);
    assert_close(log_loss(&[1, 0], &rows, Outputs::probabilities(2))?, 18.021826694558577);
    Ok(())
}

#[test]
fn rows_must_sum_to_one_within_their_rounding() {
    let (two, three) = (Outputs::probabilities(2), Outputs::probabilities(3));
    assert_fails!(log_loss(&[1, 0], &[0.2, 0.2, 0.1, 0.3], two), NotNormalized { row: 0, .. });
    assert!(log_loss(&[0], &[f64::from(1.0_f32 / 3.0); 3], three).is_ok());
    assert!(log_loss(&[0], &[bf16::from_f32(1.0 / 3.0); 3], three).is_ok());
    let uniform = vec![f16::from_f32(1.0 / 128_000.0); 128_000];
    assert!(log_loss(&[0], &uniform, Outputs::probabilities(128_000)).is_ok());
}

#[test]
fn logits_are_not_guessed_from_their_range() -> Result<()> {
    assert_close(log_loss(&[0], &[1.0, 0.0], Outputs::logits(2))?, (1.0 + (-1.0_f64).exp()).ln());
    assert_fails!(
        log_loss(&[0], &[2.0, -1.0], Outputs::probabilities(2)),
        OutOfRange { index: 0, .. }
    );
    Ok(())
}

#[test]
fn top_k_ties_go_to_the_highest_class_and_argmax_to_the_lowest() -> Result<()> {
    for classes in [3, 101] {
        let (tied, outputs) = (vec![0.5; classes], Outputs::logits(classes));
        assert_eq!(argmax::<u8, _>(&tied, outputs)?, [0]);
        assert_eq!(top_k_accuracy(&[classes - 1], &tied, outputs, 1)?, 1.0);
        assert_eq!(top_k_accuracy(&[0], &tied, outputs, classes - 1)?, 0.0);
        assert_eq!(top_k_accuracy(&[0], &tied, outputs, usize::MAX)?, 1.0);
    }
    Ok(())
}

#[test]
fn every_integer_type_is_a_target_and_padding_is_not_read() -> Result<()> {
    let (logits, outputs) = ([0.0, 0.0, f64::NAN, f64::NAN], Outputs::logits(2));
    assert_eq!(perplexity(&[1_i64, -100], &logits, outputs.ignore(-100))?, 2.0);
    assert_eq!(perplexity(&[1_i32, -100], &logits, outputs.ignore(-100))?, 2.0);
    assert_eq!(perplexity(&[1_u32, 0], &logits, outputs.ignore(0))?, 2.0);
    assert_eq!(perplexity(&[1_u8, 255], &logits, outputs.ignore(255))?, 2.0);
    assert_eq!(perplexity(&[1, usize::MAX], &logits, outputs.ignore(usize::MAX))?, 2.0);
    assert_fails!(perplexity(&[-100; 2], &logits, outputs.ignore(-100)), Empty { .. });
    assert_eq!(
        perplexity(&[1, -100], &logits, outputs).unwrap_err().to_string(),
        "`targets[1]` is -100, which is not one of the 2 classes: if it marks padding, pass it to \
         `ignore`"
    );
    assert_fails!(perplexity(&[usize::MAX, 0], &logits, outputs), UnknownClass { index: 0, .. });
    Ok(())
}

#[test]
fn a_masked_class_has_no_probability() -> Result<()> {
    for classes in [3, 1001] {
        let (mut logits, outputs) = (vec![MASK; classes], Outputs::logits(classes));
        assert_fails!(argmax::<u32, _>(&logits, outputs), OutOfRange { .. });
        logits[classes - 2..].fill(-1e300);
        assert_close(perplexity(&[classes - 1], &logits, outputs)?, 2.0);
        assert_fails!(log_loss(&[0], &logits, outputs), OutOfRange { index: 0, .. });
        assert_eq!(top_k_accuracy(&[0], &logits, outputs, classes - 1)?, 0.0);
        assert_eq!(top_k_accuracy(&[0], &logits, outputs, classes)?, 1.0);
    }
    assert_eq!(log_loss(&[false], &[MASK], Outputs::binary_logits())?, 0.0);
    assert_fails!(log_loss(&[true], &[MASK], Outputs::binary_logits()), OutOfRange { .. });
    Ok(())
}

#[test]
fn huge_logits_are_exact_or_an_overflow() -> Result<()> {
    let outputs = Outputs::logits(2);
    assert_eq!(log_loss(&[1], &[1e300, -1e300], outputs)?, 2e300);
    assert_fails!(perplexity(&[1], &[1e300, -1e300], outputs), Overflow { .. });
    assert_fails!(log_loss(&[1], &[f64::MAX, f64::MIN], outputs), Overflow { .. });
    Ok(())
}

#[test]
fn a_uniform_guess_has_the_perplexity_of_the_vocabulary() -> Result<()> {
    let logits = vec![bf16::from_f32(-3.0); 128_000];
    assert_close(perplexity(&[127_999], &logits, Outputs::logits(128_000))?, 128_000.0);
    Ok(())
}

#[test]
fn bad_input_is_named_and_changes_nothing() -> Result<()> {
    let three = Outputs::logits(3);
    assert_fails!(OutputStats::new(Outputs::logits(0)), InvalidParameter { .. });
    assert_fails!(argmax::<u8, f32>(&[], Outputs::logits(0)), InvalidParameter { .. });
    assert_fails!(argmax::<u8, _>(&[0.0; 257], Outputs::logits(257)), InvalidParameter { .. });
    assert_fails!(argmax::<u8, _>(&[0.0; 4], three), ShapeMismatch { .. });
    assert_fails!(top_k_accuracy(&[0], &[0.0; 3], three, 0), InvalidParameter { name: "k", .. });
    assert_fails!(log_loss(&[0, 0], &[0.0], Outputs::logits(usize::MAX)), ShapeMismatch { .. });
    for bins in [0, usize::MAX] {
        assert_fails!(calibration_error(&[0], &[0.0; 3], three, bins), InvalidParameter { .. });
    }
    for (outputs, classes) in [(Outputs::binary_logits(), 1), (three, 3), (Outputs::logits(99), 99)]
    {
        let mut stats = OutputStats::new(outputs)?;
        for bad in [f32::NAN, f32::INFINITY] {
            let mut logits = vec![0.0; 1100 * classes];
            logits[1100 * classes - 1] = bad;
            let error = stats.update(&[0; 1100], &logits).unwrap_err();
            assert!(error.to_string().starts_with(&format!("`logits[{}]`", logits.len() - 1)));
        }
        assert_fails!(stats.merge(&OutputStats::new(outputs.ignore(0))?), ConfigMismatch { .. });
        assert_fails!(stats.compute(), Empty { .. });
    }
    Ok(())
}

#[test]
fn one_logit_scores_as_two_with_the_first_at_zero() -> Result<()> {
    let (targets, one) = ([1, 0, 1, 0], [2.0, 0.5, -800.0, -3.0]);
    let two: Vec<f64> = one.iter().flat_map(|&logit| [0.0, logit]).collect();
    let (binary, pair) = (Outputs::binary_logits(), Outputs::logits(2));
    assert_close(log_loss(&targets, &one, binary)?, log_loss(&targets, &two, pair)?);
    assert_close(brier_score(&targets, &one, binary)?, brier_score(&targets, &two, pair)?);
    assert_eq!(argmax::<bool, _>(&one, binary)?, [true, true, false, false]);
    Ok(())
}

/// Accuracy, top-3 accuracy, log loss and Brier score, with the standard library's `exp`.
fn naive_row(target: usize, logits: &[f64]) -> (usize, [f64; 4]) {
    let mut order: Vec<usize> = (0..logits.len()).collect();
    order.sort_by(|&a, &b| logits[a].partial_cmp(&logits[b]).unwrap());
    let max = logits[order[order.len() - 1]];
    let argmax = logits.iter().position(|&logit| logit == max).unwrap();
    let sum: f64 = logits.iter().map(|logit| (logit - max).exp()).sum();
    let error = |class: usize| (logits[class] - max).exp() / sum - f64::from(class == target);
    let brier: f64 = (0..logits.len()).map(|class| error(class).powi(2)).sum();
    let in_top = order.iter().rev().take(3).any(|&class| class == target);
    let halve = if logits.len() == 2 { 0.5 } else { 1.0 };
    let loss = sum.ln() + (max - logits[target]);
    (argmax, [f64::from(argmax == target), f64::from(in_top), loss, brier * halve])
}

#[test]
fn a_bad_probability_is_found_wherever_it_is() {
    let outputs = Outputs::probabilities(19);
    for at in 0..18 {
        // The first two pairs leave the row's sum close enough to 1.
        for pair in [[-1e-5, 1.0], [1.01, 0.0], [f64::NAN, 1.0], [0.5, 0.0]] {
            let mut row = [0.0; 19];
            row[at..at + 2].copy_from_slice(&pair);
            let error =
                OutputStats::new(outputs).unwrap().update(&[0], &row).unwrap_err().to_string();
            assert_eq!(log_loss(&[0], &row, outputs).unwrap_err().to_string(), error);
            assert_eq!(top_k_accuracy(&[0], &row, outputs, 2).unwrap_err().to_string(), error);
        }
    }
}

#[test]
fn a_tiny_loss_keeps_its_digits() -> Result<()> {
    let (sure, expected) = (1.0 - 2_f64.powi(-30), -(-(2_f64.powi(-30))).ln_1p());
    let binary = log_loss(&[1; 128], &[sure; 128], Outputs::binary_probabilities())?;
    let of_rows = log_loss(&[0; 128], &[sure, 1.0 - sure].repeat(128), Outputs::probabilities(2))?;
    assert!([binary, of_rows].iter().all(|loss| (loss / expected - 1.0).abs() < 1e-14));
    Ok(())
}

#[test]
fn of_several_bad_rows_the_first_is_named() {
    let (mut targets, mut values) = ([0; 64], [0.5; 128]);
    (values[2], values[9], targets[40]) = (0.1, 1.5, 9);
    assert_fails!(
        log_loss(&targets, &values, Outputs::probabilities(2)),
        NotNormalized { row: 1, .. }
    );
}

#[test]
fn a_bad_binary_row_is_named_wherever_it_is() {
    for at in [0, 63, 64, 127, 128, 199] {
        let (mut truth, mut values) = ([1; 200], [0.5; 200]);
        values[at] = f64::INFINITY;
        for outputs in [Outputs::binary_logits(), Outputs::binary_probabilities()] {
            let error = log_loss(&truth, &values, outputs).unwrap_err();
            assert!(matches!(error, Error::NotFinite { index, .. } if index == at), "{error}");
        }
        values[at] = f64::NEG_INFINITY;
        let error = log_loss(&truth, &values, Outputs::binary_logits()).unwrap_err();
        assert!(matches!(error, Error::OutOfRange { index, .. } if index == at), "{error}");
        truth[at] = 2;
        let error = log_loss(&truth, &[0.5; 200], Outputs::binary_logits()).unwrap_err();
        assert!(matches!(error, Error::UnknownClass { index, .. } if index == at), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn functions_of_probabilities_equal_the_accumulator(rows in 1..1200_usize, classes in prop_oneof![2..30_usize, 62..68_usize], seed: u64) {
        let mut values = vec![0.0_f32; rows * classes];
        for (draw, x) in noise(seed).take(rows * 8).enumerate() {
            values[draw / 8 * classes + (x * classes as f64) as usize] += 0.125;
        }
        let targets: Vec<usize> = (0..rows).map(|row| row % classes).collect();
        let outputs = Outputs::probabilities(classes).ignore(1);
        let mut stats = OutputStats::builder(outputs).top_k(2).build().unwrap();
        stats.update(&targets, &values).unwrap();
        let report = stats.compute().unwrap();
        assert_within(log_loss(&targets, &values, outputs).unwrap(), report.log_loss, 1e-12, "loss");
        assert_eq!(top_k_accuracy(&targets, &values, outputs, 2).unwrap(), report.top_k_accuracy);
    }

    #[test]
    fn binary_scores_equal_their_formulas_by_every_route(
        rows in prop_oneof![1..20_usize, 120..136_usize, 1020..1030_usize],
        scale in prop_oneof![Just(1e-3), Just(8.0), Just(60.0), Just(3000.0)],
        is_always_right: bool,
        seed: u64,
    ) {
        let logits: Vec<f64> = noise(seed).take(rows).map(|x| (x - 0.5) * scale).collect();
        let draw = |(x, &logit): (f64, &f64)| if is_always_right { logit > 0.0 } else { x < 0.4 };
        let truth: Vec<bool> = noise(!seed).zip(&logits).map(draw).collect();
        let probabilities: Vec<f64> = logits.iter().map(|z| 1.0 / (1.0 + (-z).exp())).collect();
        let mean = |of: &dyn Fn(bool, f64) -> f64, values: &[f64]| {
            truth.iter().zip(values).map(|(&y, &value)| of(y, value)).sum::<f64>() / rows as f64
        };
        let of_logit = |y: bool, z: f64| (if y { -z } else { z }).max(0.0) + (-z.abs()).exp().ln_1p();
        let of_probability = |y: bool, p: f64| -(if y { p } else { 1.0 - p }).clamp(f64::EPSILON, 1.0 - f64::EPSILON).ln();
        let brier = mean(&|y, p| (p - f64::from(y)).powi(2), &probabilities);
        for (outputs, values, loss) in [
            (Outputs::binary_logits(), &logits, mean(&of_logit, &logits)),
            (Outputs::binary_probabilities(), &probabilities, mean(&of_probability, &probabilities)),
        ] {
            let mut stats = OutputStats::new(outputs).unwrap();
            stats.update(&truth, values).unwrap();
            assert_within(stats.compute().unwrap().log_loss, loss, 1e-13, "the accumulator's loss");
            assert_within(log_loss(&truth, values, outputs).unwrap(), loss, 1e-13, "one call's loss");
            assert_within(brier_score(&truth, values, outputs).unwrap(), brier, 1e-13, "Brier");
        }
    }

    #[test]
    fn the_simd_scan_equals_a_plain_softmax(
        rows in prop_oneof![3 => 1..20_usize, 1 => 62..68_usize],
        classes in prop_oneof![2..12_usize, 60..75_usize, 250..270_usize, 505..530_usize, Just(1500)],
        (levels, step) in prop_oneof![Just((4.0, 1.0)), Just((1e6, 1e-5)), Just((1e6, 1e-3))],
        seed: u64,
    ) {
        let draw = |x: f64| ((x * levels).floor() * step - 2.0) as f32;
        let logits: Vec<f32> = noise(seed).take(rows * classes).map(draw).collect();
        let targets: Vec<usize> = noise(!seed).take(rows).map(|x| (x * classes as f64) as usize).collect();
        let widened: Vec<f64> = logits.iter().map(|&logit| logit.into()).collect();
        let (predicted, scores): (Vec<_>, Vec<_>) =
            targets.iter().zip(widened.chunks(classes)).map(|(&y, row)| naive_row(y, row)).unzip();

        let outputs = Outputs::logits(classes);
        let mut stats = OutputStats::builder(outputs).top_k(3).build().unwrap();
        stats.update(&targets, &logits).unwrap();
        let report = stats.compute().unwrap();
        stats.reset();
        stats.update(&targets, &widened).unwrap();
        let wide = stats.compute().unwrap();
        let ours = [report.accuracy, report.top_k_accuracy, report.log_loss, report.brier_score];
        for (kind, actual) in ours.into_iter().enumerate() {
            let mean = scores.iter().map(|row| row[kind]).sum::<f64>() / rows as f64;
            assert_within(actual, mean, if classes < 256 { 1e-13 } else { 1e-7 }, kind);
            assert_within([wide.accuracy, wide.top_k_accuracy, wide.log_loss, wide.brier_score][kind], mean, 1e-13, kind);
        }
        assert_eq!(argmax::<usize, _>(&logits, outputs).unwrap(), predicted);
    }
}
