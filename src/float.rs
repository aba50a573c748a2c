//! The floating-point types that metrics accept.

use half::{bf16, f16};

/// A floating-point input: `f32`, `f64`, or the `half` crate's `f16` or `bf16`.
///
/// Values are widened to `f64` before any arithmetic. This trait is sealed.
pub trait Float: Sealed + Copy + PartialOrd + Send + Sync + 'static {}

/// What the crate needs from a [`Float`].
pub trait Sealed {
    /// The gap between 1 and the next value of this type.
    const ROUNDING: f64;

    /// The same value as an `f64`. It has no branch or call, so loops over it vectorise.
    fn widen(self) -> f64;
}

impl Float for f64 {}
impl Sealed for f64 {
    const ROUNDING: f64 = f64::EPSILON;

    #[inline(always)]
    fn widen(self) -> f64 {
        self
    }
}

impl Float for f32 {}
impl Sealed for f32 {
    const ROUNDING: f64 = f32::EPSILON as f64;

    #[inline(always)]
    fn widen(self) -> f64 {
        self.into()
    }
}

impl Float for bf16 {}
impl Sealed for bf16 {
    const ROUNDING: f64 = bf16::EPSILON.to_f64_const();

    #[inline(always)]
    fn widen(self) -> f64 {
        f32::from_bits(u32::from(self.to_bits()) << 16).into()
    }
}

impl Float for f16 {}
impl Sealed for f16 {
    const ROUNDING: f64 = f16::EPSILON.to_f64_const();

    // `half`'s own conversion tests for a CPU feature at every value.
    #[inline(always)]
    fn widen(self) -> f64 {
        const INFINITY: u32 = 0x7c00;
        const REBIAS: u32 = (127 - 15) << 23;
        const LEAST_NORMAL: f32 = f16::MIN_POSITIVE.to_f32_const();

        let bits = u32::from(self.to_bits());
        let (sign, magnitude) = (bits & 0x8000, bits & 0x7fff);
        // Of these two readings the right one is the lesser, so no branch has to choose.
        let as_normal = f32::from_bits((magnitude << 13) + REBIAS);
        let as_subnormal = as_normal + as_normal - LEAST_NORMAL;
        let finite = as_normal.to_bits().min(as_subnormal.to_bits());
        let not_finite = u32::from(magnitude >= INFINITY) * f32::INFINITY.to_bits();
        f32::from_bits(sign << 16 | finite | not_finite).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_float_widens_as_the_half_crate_has_it() {
        let same = |a: f64, b: f64| a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan());
        for bits in 0..=u16::MAX {
            assert!(same(f16::from_bits(bits).widen(), f16::from_bits(bits).to_f64()), "{bits}");
            assert!(same(bf16::from_bits(bits).widen(), bf16::from_bits(bits).to_f64()), "{bits}");
        }
    }
}
