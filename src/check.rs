//! Input checks that several families share.

use crate::{Error, Float, Result};

/// The most that any counter may reach by merging or loading. Below it, counts are exact as
/// `f64`, and no run is long enough for its updates to overflow them.
pub(crate) const MAX_COUNT: u64 = 1 << 53;

/// Checks that two named inputs have the same length.
#[inline]
pub(crate) fn same_length(
    (first, first_len): (&'static str, usize),
    (second, second_len): (&'static str, usize),
) -> Result<()> {
    if first_len == second_len {
        Ok(())
    } else {
        Err(Error::LengthMismatch { first, first_len, second, second_len })
    }
}

/// Checks that a flat input of `len` values is `rows` rows of `columns`.
pub(crate) fn shape(input: &'static str, len: usize, rows: usize, columns: usize) -> Result<()> {
    if rows.checked_mul(columns) == Some(len) {
        Ok(())
    } else {
        Err(Error::ShapeMismatch { input, len, rows, columns })
    }
}

/// Reports the first value that is NaN or infinite.
pub(crate) fn finite<T: Float>(input: &'static str, values: &[T]) -> Result<()> {
    match values.iter().position(|value| !value.widen().is_finite()) {
        None => Ok(()),
        Some(index) => Err(Error::NotFinite { input, index, value: values[index].widen() }),
    }
}

/// Reports the first value that is not finite, or else the first that `accept` refuses.
pub(crate) fn each<T: Float>(
    input: &'static str,
    values: &[T],
    requirement: &'static str,
    accept: impl Fn(f64) -> bool,
) -> Result<()> {
    finite(input, values)?;
    match values.iter().position(|value| !accept(value.widen())) {
        None => Ok(()),
        Some(index) => {
            Err(Error::OutOfRange { input, index, value: values[index].widen(), requirement })
        }
    }
}

/// Checks that there is one finite, non-negative sample weight for each of `rows` rows.
pub(crate) fn weights<T: Float>(weights: &[T], rows: usize) -> Result<()> {
    same_length(("truth", rows), ("weights", weights.len()))?;
    each("weights", weights, "at least 0", |weight| weight >= 0.0)
}

/// Checks that a quantity with a documented limit is within it.
#[inline]
pub(crate) fn limit(what: &'static str, size: u64, limit: u64) -> Result<()> {
    if size <= limit { Ok(()) } else { Err(Error::TooLarge { what, size, limit }) }
}

/// Checks, before a merge, that the two sides' largest counters can be added.
#[inline]
pub(crate) fn merged_count(ours: u64, theirs: u64) -> Result<()> {
    limit("the merged count", ours.saturating_add(theirs), MAX_COUNT)
}

/// Checks, before a merge, that the two sides have the same configuration.
#[inline]
pub(crate) fn same_config<C: PartialEq + std::fmt::Debug>(ours: &C, theirs: &C) -> Result<()> {
    if ours == theirs {
        Ok(())
    } else {
        Err(Error::ConfigMismatch { ours: format!("{ours:?}"), theirs: format!("{theirs:?}") })
    }
}
