//! Sorts a batch's rows by key, without comparing keys.

use std::hash::Hash;
use std::ops::Range;

use crate::Result;
use crate::numeric::ahead::read_ahead;
use crate::numeric::labels::LabelIndex;
use crate::numeric::scratch::refill;

/// So many rows are sorted at a time, so that they are still in the cache when they are gathered.
const BLOCK_ROWS: usize = 1 << 16;
/// So many neighbors with one key are handed on as they are.
const SHORTEST_RUN: usize = 256;

/// Hands `visit` a key, its number, and the indices of some of its rows, until it has seen them all.
///
/// Keys are numbered from 0 in the order of their first rows, and each key's rows come in order.
pub(super) fn for_each_run<'a, K: Eq + Hash + 'a>(
    rows: usize,
    key_of: impl Fn(usize) -> &'a K,
    mut visit: impl FnMut(&'a K, usize, &[usize]) -> Result<()>,
) -> Result<()> {
    let (mut keys, mut numbers, mut sorter) =
        (LabelIndex::default(), Vec::new(), Sorter::default());
    let mut start = 0;
    while start < rows {
        let key = key_of(start);
        let end = (start + 1..rows).find(|&row| key_of(row) != key).unwrap_or(rows);
        if end - start >= SHORTEST_RUN || end == rows {
            sorter.rows.clear();
            sorter.rows.extend(start..end);
            visit(key, keys.insert(&key), &sorter.rows)?;
            start = end;
            continue;
        }
        // Each block takes time for every key so far, and so has at least as many rows.
        let block = start..rows.min(start + BLOCK_ROWS.max(keys.labels().len()));
        numbers.clear();
        numbers.extend(block.clone().map(|row| {
            let key = key_of(row);
            keys.position(&key).unwrap_or_else(|| keys.insert(&key))
        }));
        sorter.sort(&numbers, keys.labels().len(), block.clone());
        for (number, (key, bounds)) in
            keys.labels().iter().zip(sorter.starts.windows(2)).enumerate()
        {
            if bounds[0] < bounds[1] {
                visit(key, number, &sorter.rows[bounds[0]..bounds[1]])?;
            }
        }
        start = block.end;
    }
    Ok(())
}

/// A counting sort.
#[derive(Default)]
struct Sorter {
    rows: Vec<usize>,
    /// Where each number's rows start, and where the last one's end.
    starts: Vec<usize>,
    /// For each row, how many earlier rows have its number.
    ranks: Vec<usize>,
}

impl Sorter {
    /// Sorts `rows` by their `numbers`, which are below `count`.
    fn sort(&mut self, numbers: &[usize], count: usize, mut rows: Range<usize>) {
        let counts = refill(&mut self.starts, count + 1, 0);
        self.ranks.resize(numbers.len(), 0);
        let (ranks, mut at) = (&mut self.ranks[..], 0);
        read_ahead::<4, _, _>(
            numbers,
            |&number| number,
            |number| {
                ranks[at] = counts[number];
                (counts[number], at) = (counts[number] + 1, at + 1);
            },
        );
        counts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        ranks.iter_mut().zip(numbers).for_each(|(rank, &number)| *rank += counts[number]);
        self.rows.resize(numbers.len(), 0);
        let sorted = &mut self.rows[..];
        read_ahead::<8, _, _>(
            ranks,
            |&place| place,
            |place| {
                sorted[place] = rows.start;
                rows.start += 1;
            },
        );
    }
}
