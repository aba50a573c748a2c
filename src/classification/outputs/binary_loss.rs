//! A quicker route to the log loss of binary outputs alone.
//!
//! Each lane of a vector keeps a [`Product`] of its rows. Rows that may be bad give `None`, and the
//! full scan then judges them.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x8};

use super::block::{LANES, load, odds_of_less_likely};
use super::product::{MOST_FACTORS, Product};
use super::rounding::clipped;
use super::scan::Pass;
use crate::Float;
use crate::classification::Target;
use crate::numeric::simd;

/// The total loss of some rows, which hold logits unless the `pass` is for probabilities.
pub(super) fn total<I: Target, T: Float>(targets: &[I], values: &[T], pass: Pass) -> Option<f64> {
    let mut loss = 0.0;
    for (targets, values) in
        targets.chunks(MOST_FACTORS * LANES).zip(values.chunks(MOST_FACTORS * LANES))
    {
        // The spare rows are certain and right.
        let certain = if pass == Pass::Probabilities { 1.0 } else { f64::INFINITY };
        let mut of_targets = [[certain; LANES]; MOST_FACTORS];
        let flat = of_targets.as_flattened_mut();
        let are_valid = dispatch!(simd::level(), _ => read(targets, values, pass, flat));
        loss += are_valid.then(|| loss_of(&of_targets[..targets.len().div_ceil(LANES)], pass))?;
    }
    loss.is_finite().then_some(loss)
}

/// Turns each row into its target's probability or logit, and says whether all the rows are valid.
#[inline(always)]
fn read<I: Target, T: Float>(
    targets: &[I],
    values: &[T],
    pass: Pass,
    of_targets: &mut [f64],
) -> bool {
    let ((lowest, highest), mut are_valid) = (pass.range(), true);
    let are_logits = pass != Pass::Probabilities;
    for ((of_target, target), value) in of_targets.iter_mut().zip(targets).zip(values) {
        let (value, is_one) = (value.widen(), target.number() == Ok(1));
        are_valid &= (is_one | (target.number() == Ok(0))) & (lowest <= value) & (value <= highest);
        let chosen = if is_one { value } else { f64::from(!are_logits) - value };
        *of_target = if are_logits { chosen } else { clipped(chosen) };
    }
    are_valid
}

fn loss_of(of_targets: &[[f64; LANES]], pass: Pass) -> f64 {
    dispatch!(simd::level(), simd => {
        if pass == Pass::Probabilities {
            let ones = f64x8::splat(simd, 1.0);
            let mut product = Product { value: ones, shortfall: f64x8::splat(simd, 0.0) };
            for probabilities in of_targets {
                product.multiply(load(simd, probabilities), ones - load(simd, probabilities));
            }
            let lanes = product.value.to_array().into_iter().zip(product.shortfall.to_array());
            return lanes.map(|(value, shortfall)| Product { value, shortfall }.loss()).sum();
        }
        // A logit's loss is ln(1 + odds), plus its size if it is wrong. The product is kept less 1,
        // which saves the digits of small odds.
        let [mut excess, mut wrong_by] = [f64x8::splat(simd, 0.0); 2];
        for logits in of_targets {
            let odds = odds_of_less_likely(load(simd, logits));
            excess += odds.mul_add(excess, odds);
            wrong_by -= load(simd, logits).min(0.0);
        }
        let excess = excess.to_array().into_iter().fold(0.0, |all, lane| all + lane + all * lane);
        wrong_by.reduce_sum() + excess.ln_1p()
    })
}
