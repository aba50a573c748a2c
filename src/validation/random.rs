//! Seeded random choices.
//!
//! Users rely on a seed giving the same split for ever, so nothing here may change. That is also
//! why the draw and the shuffle are not `rand`'s, which differ between its releases.

use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// xoshiro256++, with its state filled from the seed by SplitMix64.
pub(super) struct Random(Xoshiro256PlusPlus);

impl Random {
    pub(super) fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// The generator of one resample, which does not depend on the resamples before it. The seed
    /// is scrambled first, so that neighboring seeds share no streams.
    pub(super) fn stream(seed: u64, index: usize) -> Self {
        Self::new(SplitMix64::seed_from_u64(seed).next_u64().wrapping_add(index as u64))
    }

    /// 64 fair coin flips.
    #[inline]
    pub(super) fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A uniform draw from `0..bound`, by Lemire's method. It is the same for any width of `usize`.
    #[inline]
    pub(super) fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u64;
        loop {
            let product = u128::from(self.bits()) * u128::from(bound);
            let fraction = product as u64;
            // The first test implies the second, and nearly always saves its division.
            if fraction >= bound || fraction >= bound.wrapping_neg() % bound {
                return (product >> 64) as usize;
            }
        }
    }

    /// `0..len` in random order, by a Fisher-Yates shuffle from the end.
    pub(super) fn permutation(&mut self, len: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..len).collect();
        for last in (1..len).rev() {
            order.swap(last, self.below(last + 1));
        }
        order
    }
}
