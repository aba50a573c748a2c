//! The exponential of a vector, for arguments of at most 0.
//!
//! With `x = n ln 2 + r` and `n` whole, `e^x` is `2^n e^r`. The first factor is only an exponent.
//! The remainder `r` is at most `ln 2 / 2` in size, so a short polynomial gives the second. Its
//! constant term is 1, which makes `e^0` exact, and the others are a least-squares fit of the
//! relative error at Chebyshev nodes. The odd and even terms are summed apart, so that their
//! multiplications do not wait for each other.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, f64x8};

/// Below this, an exponential is about to underflow.
pub(crate) const LEAST: f64 = -700.0;

/// `e^x` to a relative error of 4e-14, for `x` from [`LEAST`] to 0.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn double<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    use std::f64::consts::{LN_2, LOG2_E};
    // Adding this rounds to a whole number, and leaves that number in the lowest bits.
    const ROUND: f64 = (3_u64 << 51) as f64;
    // The coefficients of r⁹, r⁷ and so on down, and those of r⁸, r⁶ and so on.
    const ODD: [f64; 5] = [
        2.74410948433141e-6,
        1.9841707229698269e-4,
        8.333332903277877e-3,
        0.16666666668157556,
        0.9999999999998632,
    ];
    const EVEN: [f64; 5] = [
        2.4882169094453988e-5,
        1.3888807771098857e-3,
        4.1666666988368746e-2,
        0.4999999999960297,
        1.0,
    ];

    let rounded = x.mul_add(LOG2_E, ROUND);
    let r = (rounded - ROUND).mul_add(-LN_2, x);
    let (mut odd, mut even) = (f64x8::splat(x.simd, ODD[0]), f64x8::splat(x.simd, EVEN[0]));
    for term in 1..ODD.len() {
        (odd, even) = (odd.mul_add(r * r, ODD[term]), even.mul_add(r * r, EVEN[term]));
    }
    f64x8::from_bits(odd.mul_add(r, even).to_bits() + (rounded.to_bits() << 52))
}

/// `e^x` to about the precision of an `f32`, for `x` from -80 to 0.
///
/// The multiplications are fused even where that must be emulated, so that every CPU gives the same
/// result.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn single<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    use std::f32::consts::{LN_2, LOG2_E};
    // As above, with the bias of an exponent added.
    const ROUND: f32 = (3 << 22) as f32 + 127.0;
    // The coefficients of r⁵, r³ and r, and those of r⁶, r⁴ and r².
    const ODD: [f32; 3] = [0.008374772, 0.16666421, 1.0];
    const EVEN: [f32; 3] = [0.0013859285, 0.041667726, 0.49999994];

    let rounded = fused(x, LOG2_E, ROUND);
    let r = fused(rounded - ROUND, -LN_2, x);
    let odd = fused(fused(r * r, ODD[0], ODD[1]), r * r, ODD[2]);
    let even = fused(fused(r * r, EVEN[0], EVEN[1]), r * r, EVEN[2]);
    let power = f32x16::from_bits(rounded.to_bits() << 23);
    fused(fused(even, r, odd), r * power, power)
}

/// `a · b + c`, rounded once. Its emulation is too long for a debug build to repeat in one function.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn fused<S: Simd>(
    a: f32x16<S>,
    b: impl SimdInto<f32x16<S>, S>,
    c: impl SimdInto<f32x16<S>, S>,
) -> f32x16<S> {
    a.mul_add_precise(b, c)
}
