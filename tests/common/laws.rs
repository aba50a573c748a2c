//! The laws that every accumulator obeys.

use std::ops::Range;

use metrics::{Accumulator, Result};

use super::{assert_within, on_threads};

/// Asserts that one call = batched = merged = threaded = reused after a reset.
///
/// `update` adds a range of the `len` units of data; `numbers` lists an output's values. Batches
/// end at `cuts`, which are taken modulo `len + 1`.
#[track_caller]
pub fn assert_batching_is_invisible<A: Accumulator + Send + Sync>(
    empty: &A,
    len: usize,
    cuts: &[usize],
    update: impl Fn(&mut A, Range<usize>) -> Result<()> + Sync,
    numbers: impl Fn(A::Output) -> Vec<Option<f64>>,
) {
    let filled = |range: Range<usize>| {
        let mut accumulator = empty.clone();
        update(&mut accumulator, range).unwrap();
        accumulator
    };
    let mut edges: Vec<usize> = cuts.iter().map(|cut| cut % (len + 1)).chain([0, len]).collect();
    edges.sort_unstable();

    let (mut batched, mut merged, mut reused) = (empty.clone(), empty.clone(), filled(0..len / 2));
    for edge in edges.windows(2) {
        update(&mut batched, edge[0]..edge[1]).unwrap();
        merged.merge(&filled(edge[0]..edge[1])).unwrap();
    }
    reused.reset();
    update(&mut reused, 0..len).unwrap();

    let result = |accumulator: A| accumulator.compute().map(&numbers);
    let whole = result(on_threads(1, || filled(0..len)));
    assert_eq!(result(on_threads(3, || filled(0..len))), whole, "threaded");
    for (way, accumulator) in [("batched", batched), ("merged", merged), ("reused", reused)] {
        match (result(accumulator), &whole) {
            (Ok(actual), Ok(expected)) => {
                assert_eq!(actual.len(), expected.len(), "{way}");
                for pair in actual.into_iter().zip(expected.iter().copied()) {
                    match pair {
                        (Some(actual), Some(expected)) => {
                            assert_within(actual, expected, 1e-12, way)
                        }
                        (actual, expected) => assert_eq!(actual, expected, "{way}"),
                    }
                }
            }
            (actual, expected) => assert_eq!(&actual, expected, "{way}"),
        }
    }
}
