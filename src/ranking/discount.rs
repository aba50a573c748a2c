//! The discount of DCG.

use std::sync::LazyLock;

/// The weight of the item with `above` items before it: 1 / log₂(`above` + 2).
#[inline]
pub(super) fn discount(above: usize) -> f64 {
    fn compute(above: usize) -> f64 {
        (above as f64 + 2.0).log2().recip()
    }
    static TOP: LazyLock<[f64; 1024]> = LazyLock::new(|| std::array::from_fn(compute));
    TOP.get(above).copied().unwrap_or_else(|| compute(above))
}
