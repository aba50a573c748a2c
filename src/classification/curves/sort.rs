//! Sorts rows by score, highest first, with a radix sort on the scores' `f32` bits.

use crate::Float;

/// Sorts pairs of a finite score, which is not -0, and anything else.
pub(super) fn descending<S: Float, P: Copy>(rows: &mut Vec<(S, P)>) {
    const FEW_ROWS: usize = 64;
    // Below this, clearing and summing large tables of counts costs more than a fourth pass.
    const MANY_ROWS: usize = 1 << 12;

    let by_score = |a: &(S, P), b: &(S, P)| b.0.widen().total_cmp(&a.0.widen());
    if rows.len() <= FEW_ROWS || u32::try_from(rows.len()).is_err() {
        return rows.sort_unstable_by(by_score);
    }
    if rows.len() < MANY_ROWS {
        radix_sort::<S, P, 256, 4>(rows);
    } else {
        radix_sort::<S, P, 2048, 3>(rows);
    }
    if size_of::<S>() > size_of::<f32>() {
        // Few `f64` scores round to the same `f32`, so this is quicker than twice the passes.
        let close = rows.chunk_by_mut(|a, b| key(a.0) == key(b.0));
        close.filter(|run| run.len() > 1).for_each(|run| run.sort_unstable_by(by_score));
    }
}

/// An integer that falls as the score rises.
#[inline(always)]
fn key(score: impl Float) -> u32 {
    let bits = (score.widen() as f32).to_bits();
    if bits >> 31 == 0 { bits ^ (u32::MAX >> 1) } else { bits }
}

fn radix_sort<S: Float, P: Copy, const BASE: usize, const DIGITS: usize>(rows: &mut Vec<(S, P)>) {
    let digit = |key: u32, place: usize| (key >> (place as u32 * BASE.ilog2())) as usize % BASE;
    let mut counts = [[0_u32; BASE]; DIGITS];
    for row in rows.iter() {
        let key = key(row.0);
        (0..DIGITS).for_each(|place| counts[place][digit(key, place)] += 1);
    }
    let mut sorted = rows.clone();
    for (place, next) in counts.iter_mut().enumerate() {
        if next[digit(key(rows[0].0), place)] as usize == rows.len() {
            continue;
        }
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let output = sorted.as_mut_slice();
        for &row in rows.iter() {
            let next = &mut next[digit(key(row.0), place)];
            output[*next as usize] = row;
            *next += 1;
        }
        std::mem::swap(rows, &mut sorted);
    }
}
