//! The logarithm of a ratio, with one division and no branch or call, so that loops over it are
//! vectorized.
//!
//! A float's bits, read as an integer, rise nearly as its logarithm does. So the difference of two
//! floats' bits gives the power of two that brings one within a factor of 1.5 of the other. For two
//! such numbers, ln(a / b) = 2 atanh((a − b) / (a + b)), and ten terms of that series are exact to
//! the last digit.

use std::f64::consts::LN_2;

/// The bits below a float's exponent.
const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;

/// 2 atanh(s) less its `first` term 2s, by Estrin's scheme, whose products need not wait for one
/// another.
#[inline(always)]
fn later_terms(first: f64) -> f64 {
    let x = first * first / 4.0;
    let pair = |odd: f64| 1.0 / odd + 1.0 / (odd + 2.0) * x;
    let (x2, x4) = (x * x, (x * x) * (x * x));
    let low = (pair(3.0) + pair(7.0) * x2) + (pair(11.0) + pair(15.0) * x2) * x4;
    first * x * (low + pair(19.0) * (x4 * x4))
}

/// The top 12 bits as a signed number. Few CPUs can convert a vector of integers, so this places them
/// in the last digits of a float instead.
#[inline(always)]
fn signed_exponent(bits: u64) -> f64 {
    const LARGE: f64 = (1_u64 << FRACTION_BITS) as f64;
    f64::from_bits((bits ^ 1 << 63) >> FRACTION_BITS | LARGE.to_bits()) - (LARGE + 2048.0)
}

/// Splits the logarithm of the ratio of two positive numbers into a multiple of ln 2, and the first
/// term of the series for the rest. The multiple is NaN if the ratio is past the range of `f64`.
///
/// `difference` is `above − below`, which the caller may know more exactly than those two. It keeps
/// the digits of a ratio near 1, where a good model's ratios lie and the textbook formulas cancel.
#[inline(always)]
pub(crate) fn split_ratio(above: f64, below: f64, difference: f64) -> (f64, f64) {
    // Scaled by a power of two, neither number is subnormal or close to overflowing.
    let scale = if (above > 1e100) | (below > 1e100) { 1.0 / 16.0 } else { (1_u64 << 60) as f64 };
    let (a, b) = (above * scale, below * scale);

    let rounded = a.to_bits().wrapping_sub(b.to_bits()).wrapping_add(1 << (FRACTION_BITS - 1));
    let shift = rounded >> FRACTION_BITS << FRACTION_BITS;
    let (near, exponent) =
        (f64::from_bits(b.to_bits().wrapping_add(shift)), signed_exponent(shift));
    let difference = if shift == 0 { difference * scale } else { a - near };
    let whole = if exponent.abs() <= 1024.0 { exponent * LN_2 } else { f64::NAN };
    (whole, 2.0 * difference / (a + near))
}

/// The logarithm that [`split_ratio`] split.
#[inline(always)]
pub(crate) fn log(whole: f64, first: f64) -> f64 {
    (whole + first) + later_terms(first)
}

/// For the ratio r of two positive numbers, r − 1 − ln r: how far the logarithm lies below its
/// tangent at 1. It keeps its relative precision as r nears 1.
#[inline(always)]
pub(crate) fn tangent_gap(above: f64, below: f64) -> f64 {
    let (whole, first) = split_ratio(above, below, above - below);
    let excess = (above - below) / below;
    // Near 1, the excess less the first term is half of their product, in which nothing cancels.
    (if whole == 0.0 { excess * first / 2.0 } else { excess - (whole + first) })
        - later_terms(first)
}
