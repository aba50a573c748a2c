//! The divergence between two models, and bits per byte.

use half::bf16;
use metrics::Result;
use metrics::classification::*;
use metrics::prelude::*;
use proptest::prelude::*;

use crate::common::{assert_close, assert_within, seeded};
use crate::{assert_fails, noise};

const MASK: f64 = f64::NEG_INFINITY;

#[test]
fn every_form_of_outputs_gives_the_same_divergence() -> Result<()> {
    let expected = 0.75 * 1.5_f64.ln() + 0.25 * 0.5_f64.ln();
    let odds = 3.0_f64.ln();
    assert_close(kl_divergence(&[0.25, 0.75], &[0.5, 0.5], Outputs::probabilities(2))?, expected);
    assert_close(kl_divergence(&[0.75], &[0.5], Outputs::binary_probabilities())?, expected);
    assert_close(kl_divergence(&[odds], &[bf16::ZERO], Outputs::binary_logits())?, expected);
    assert_close(kl_divergence(&[0.0, odds], &[7.0, 7.0], Outputs::logits(2))?, expected);
    assert_eq!(kl_divergence(&[0.3, odds], &[0.3, odds], Outputs::logits(2))?, 0.0);
    assert_fails!(Divergence::new(Outputs::scores(2)), InvalidParameter { .. });
    assert_fails!(kl_divergence(&[0.0; 4], &[0.0; 2], Outputs::logits(2)), ShapeMismatch { .. });
    assert_fails!(kl_divergence::<f32, f32>(&[], &[], Outputs::logits(2)), Empty { .. });
    Ok(())
}

#[test]
fn a_masked_class_adds_nothing_unless_only_the_model_masks_it() -> Result<()> {
    let outputs = Outputs::logits(3);
    for mask in [MASK, f32::MIN.into()] {
        assert_eq!(kl_divergence(&[1.0, 1.0, mask], &[0.0, 0.0, mask], outputs)?, 0.0);
        assert_close(kl_divergence(&[1.0, 1.0, mask], &[0.0; 3], outputs)?, 1.5_f64.ln());
    }
    let masked = [0.0, MASK, 0.0];
    assert_fails!(
        kl_divergence(&[0.0; 3], &masked, outputs),
        OutOfRange { input: "logits", index: 1, .. }
    );
    assert_fails!(
        kl_divergence(&[0.5], &[1.0], Outputs::binary_probabilities()),
        OutOfRange { index: 0, .. }
    );
    assert_fails!(
        kl_divergence(&[0.0, 0.0, f64::NAN], &masked, outputs),
        NotFinite { input: "reference", index: 2, .. }
    );
    assert_eq!(top_1_agreement(&[0.0; 3], &masked, outputs)?, 1.0);
    Ok(())
}

#[test]
fn padding_is_named_by_targets_or_by_weights_and_is_never_counted_by_mistake() -> Result<()> {
    let (reference, logits) = ([0.0, MASK, f64::NAN, 0.0], [0.0, 0.0, 0.0, f64::NAN]);
    let outputs = Outputs::logits(2).ignore(0);
    let (mut by_mask, mut by_weight) = (Divergence::new(outputs)?, Divergence::new(outputs)?);
    by_mask.update_padded(&[0, 0], &reference, &logits)?;
    assert_fails!(by_mask.compute(), Empty { .. });
    by_mask.update_padded(&[true, false], &reference, &logits)?;
    by_weight.update_weighted(&reference, &logits, &[1.0, 0.0])?;
    assert_eq!(
        by_mask.compute()?.to_string(),
        "KL divergence 0.6931, top-1 agreement 1.0000 (1 row)"
    );
    assert_eq!(by_weight.scores()?, by_mask.scores()?);

    assert_fails!(by_mask.update(&[0.0; 2], &[0.0; 2]), InvalidParameter { .. });
    assert_fails!(top_1_agreement(&[0.0; 2], &[0.0; 2], outputs), InvalidParameter { .. });
    let mut unpadded = Divergence::new(Outputs::logits(2))?;
    assert_fails!(unpadded.update_padded(&[0], &[0.0; 2], &[0.0; 2]), InvalidParameter { .. });
    Ok(())
}

#[test]
fn bits_per_byte_needs_bytes() -> Result<()> {
    let outputs = Outputs::logits(256);
    assert_close(bits_per_byte(&[104, 105], &[0.0_f32; 512], outputs, 2)?, 8.0);
    assert_fails!(bits_per_byte(&[104], &[0.0_f32; 256], outputs, 0), Undefined { .. });
    assert_fails!(BitsPerByte::new(outputs, [1; 255]), LengthMismatch { .. });
    assert_fails!(BitsPerByte::new(outputs, 0..), LengthMismatch { .. });
    Ok(())
}

fn log_softmax(row: &[f32]) -> Vec<f64> {
    let total: f64 = row.iter().map(|&logit| f64::from(logit).exp()).sum();
    row.iter().map(|&logit| f64::from(logit) - total.ln()).collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_divergence_equals_its_definition(
        rows in 1..12_usize,
        classes in prop_oneof![2..20_usize, 250..265_usize, Just(1300)],
        gap in prop_oneof![Just(1e-2), Just(30.0)],
        seed: u64,
    ) {
        let reference = Vec::from_iter(noise(seed).take(rows * classes).map(|x| (20.0 * x) as f32));
        let logits = Vec::from_iter(noise(!seed).zip(&reference).map(|(x, logit)| logit + (gap * x) as f32));
        let by_row = reference.chunks(classes).zip(logits.chunks(classes)).map(|(a, b)| {
            log_softmax(a).iter().zip(log_softmax(b)).map(|(p, q)| p.exp() * (p - q)).sum::<f64>()
        });
        let actual = kl_divergence(&reference, &logits, Outputs::logits(classes)).unwrap();
        assert_within(actual, by_row.sum::<f64>() / rows as f64, 1e-12, "KL");
    }
}
