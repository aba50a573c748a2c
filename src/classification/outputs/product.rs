//! The log loss of many rows from one logarithm, since the log of a product is the sum of the logs.

use std::ops::{Add, Mul};

/// A product of clipped probabilities, as one number or as a vector of them.
#[derive(Clone, Copy)]
pub(super) struct Product<V> {
    pub(super) value: V,
    /// 1 less the value. It keeps the digits that a value near 1 would lose.
    pub(super) shortfall: V,
}

/// A clipped probability takes at most 52 bits off a product, so this many are far from underflow.
pub(super) const MOST_FACTORS: usize = 16;

impl<V: Copy + Add<Output = V> + Mul<Output = V>> Product<V> {
    /// Multiplies by a `probability`, given also 1 less that probability.
    #[inline(always)]
    pub(super) fn multiply(&mut self, probability: V, complement: V) {
        self.shortfall = self.shortfall + complement * self.value;
        self.value = self.value * probability;
    }
}

impl Product<f64> {
    pub(super) const ONE: Self = Self { value: 1.0, shortfall: 0.0 };

    /// Whether one more factor might underflow.
    #[inline(always)]
    pub(super) fn is_full(self) -> bool {
        self.value < f64::EPSILON.powi(MOST_FACTORS as i32)
    }

    /// The negative logarithm.
    #[inline]
    pub(super) fn loss(self) -> f64 {
        if self.shortfall < 0.5 { -(-self.shortfall).ln_1p() } else { -self.value.ln() }
    }
}
