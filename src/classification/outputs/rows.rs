//! Reads and checks rows of outputs, a block at a time.

use std::ops::Range;

use super::block::{BLOCK_ROWS, Block, LANES, Vector};
use super::format::{Outputs, Scale, Shape};
use super::rounding::sums_to_one;
use super::scan::{Pass, SHORT_ROW, Scanner};
use super::single;
use crate::numeric::parallel;
use crate::numeric::scratch::{Scratch, scratch};
use crate::{Error, Float, Result};

/// Which columns of a [`Block`] the caller reads.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Needs {
    /// The predicted class, and the target's rank.
    Order,
    /// The loss and the Brier score, which cost an `exp` for each logit.
    Losses,
    Everything,
}

#[derive(Default)]
struct Buffers {
    block: Block,
    tile: Vec<Vector>,
    single_tile: Vec<single::Vector>,
}
scratch!(Buffers);

/// Runs `work` on chunks of `rows` rows, on threads if there are many values, and collects in order.
///
/// Results wait until their turn. Where each holds many `bins`, the chunks are therefore made so
/// long that all their results together are smaller than the input.
#[inline]
pub(crate) fn for_chunks<T: Send>(
    outputs: Outputs,
    (rows, bins): (usize, usize),
    work: impl Fn(Range<usize>) -> Result<T> + Sync,
    collect: impl FnMut(T),
) -> Result<()> {
    const CHUNK_VALUES: usize = 1 << 16;
    // Within a chunk floats are added plainly, which is accurate enough for this many.
    const CHUNK_ROWS: usize = 1024;
    // A row costs about as much as this many more values.
    const ROW_COST: usize = 32;
    const VALUES_PER_BIN: usize = 8;
    const THREADED_VALUES: usize = 1 << 19;

    let chunk = (CHUNK_VALUES / outputs.width()).clamp(1, CHUNK_ROWS);
    let chunk = chunk.max(VALUES_PER_BIN * bins / outputs.width());
    let cost = rows.saturating_mul(outputs.width().saturating_add(ROW_COST));
    parallel::for_chunks(rows, chunk, cost >= THREADED_VALUES, work, collect)
}

/// Checks each of `rows` that has a class, and calls `visit` with its index and its most likely
/// class, the lowest on a tie.
#[inline]
pub(crate) fn for_each_prediction<T: Float>(
    outputs: Outputs,
    values: &[T],
    rows: Range<usize>,
    class_of: impl Fn(usize) -> Result<Option<usize>>,
    mut visit: impl FnMut(usize, usize) -> Result<()>,
) -> Result<()> {
    for_each_block(outputs, values, rows, Needs::Order, class_of, |block| {
        let rows = block.indices.as_flattened().iter().zip(block.predicted.as_flattened());
        rows.take(block.len).try_for_each(|(&index, &class)| visit(index, class as i64 as usize))
    })
}

/// Checks and scores the `rows` that have a class, and hands them to `visit` in blocks. Before an
/// error, it may hand some over twice.
#[inline]
pub(super) fn for_each_block<T: Float>(
    outputs: Outputs,
    values: &[T],
    rows: Range<usize>,
    needs: Needs,
    class_of: impl Fn(usize) -> Result<Option<usize>>,
    mut visit: impl FnMut(&Block) -> Result<()>,
) -> Result<()> {
    let pass = match (outputs.scale, needs) {
        (Scale::Probabilities, _) => Pass::Probabilities,
        (Scale::Logits, Needs::Losses | Needs::Everything) => Pass::Softmax,
        (Scale::Logits, Needs::Order) | (Scale::Scores, _) => Pass::Order,
    };
    let batch = Batch { outputs, values, pass, needs };
    Buffers::with(0, |Buffers { block, tile, single_tile }| {
        let mut scanner = Scanner::new(pass, needs != Needs::Losses, outputs.width(), tile);
        let mut read = |rows: Range<usize>| {
            batch.choose(block, rows, &class_of)?;
            batch.score(block, &mut scanner, single_tile)?;
            visit(block)
        };
        for start in rows.clone().step_by(BLOCK_ROWS) {
            let mut rows = start..rows.end.min(start + BLOCK_ROWS);
            if let Err(error) = read(rows.clone()) {
                // A block is checked for one kind of fault after another. One row at a time, the
                // first bad row is the one that is named.
                return rows.try_for_each(|row| read(row..row + 1)).and(Err(error));
            }
        }
        Ok(())
    })
}

struct Batch<'a, T> {
    outputs: Outputs,
    values: &'a [T],
    pass: Pass,
    needs: Needs,
}

impl<'a, T: Float> Batch<'a, T> {
    #[inline(always)]
    fn row(&self, index: usize) -> &'a [T] {
        &self.values[index * self.outputs.width()..][..self.outputs.width()]
    }

    /// Starts a block with those of some `rows` that have a class.
    #[inline]
    fn choose(
        &self,
        block: &mut Block,
        rows: Range<usize>,
        class_of: impl Fn(usize) -> Result<Option<usize>>,
    ) -> Result<()> {
        let (indices, classes) = (block.indices.as_flattened_mut(), block.class.as_flattened_mut());
        let (of_class, width, mut len) = (block.value.as_flattened_mut(), self.outputs.width(), 0);
        for index in rows {
            if let Some(class) = class_of(index)? {
                (indices[len], classes[len]) = (index, class as i64 as f64);
                of_class[len] = self.values[index * width + class.min(width - 1)].widen();
                len += 1;
            }
        }
        for spare in len..len.next_multiple_of(LANES) {
            (indices[spare], classes[spare]) = (indices[len - 1], classes[len - 1]);
            of_class[spare] = of_class[len - 1];
        }
        block.len = len;
        Ok(())
    }

    /// Fills in a block whose rows have been chosen.
    fn score(
        &self,
        block: &mut Block,
        scanner: &mut Scanner<'_>,
        single_tile: &mut Vec<single::Vector>,
    ) -> Result<()> {
        let are_logits = self.pass != Pass::Probabilities;
        if self.outputs.shape == Shape::Binary {
            let (lowest, highest) = self.pass.range();
            self.check_each(block, &block.value, |value| (lowest <= value) & (value <= highest))?;
            block.predict_binary(if are_logits { 0.0 } else { 0.5 });
        } else {
            self.scan(block, scanner, single_tile)?;
            self.check_each(block, &block.max, |max| max > f64::NEG_INFINITY)?;
            if !are_logits {
                self.check_sums(block)?;
            }
        }
        match (self.needs, self.outputs.shape) {
            (Needs::Order, _) => {}
            (Needs::Losses | Needs::Everything, Shape::Binary) => block.score_binary(are_logits),
            (Needs::Losses | Needs::Everything, Shape::Classes(classes)) => {
                block.score_classes(classes, are_logits)
            }
        }
        Ok(())
    }

    fn scan(
        &self,
        block: &mut Block,
        scanner: &mut Scanner<'_>,
        single_tile: &mut Vec<single::Vector>,
    ) -> Result<()> {
        let mut valid = 0;
        if self.outputs.width() <= SHORT_ROW {
            for group in 0..block.groups() {
                let mut rows = [&[][..]; LANES];
                for (row, &index) in rows.iter_mut().zip(&block.indices[group]) {
                    *row = self.row(index);
                }
                valid |= scanner.short_rows(rows, block, group) << (group * LANES);
            }
        } else {
            let mut scanned = Default::default();
            for at in 0..block.groups() * LANES {
                let (group, lane) = (at / LANES, at % LANES);
                let (row, class) =
                    (self.row(block.indices[group][lane]), block.class[group][lane] as usize);
                if at < block.len && single::applies::<T>(self.pass) {
                    scanned = single::scan(scanner.level, self.pass, row, class, single_tile);
                } else if at < block.len {
                    scanned = scanner.long_row(row, class);
                }
                scanned.put(block, group, lane);
                valid |= u64::from(scanned.valid) << at;
            }
        }
        match valid.trailing_ones() as usize {
            at if at < block.len => Err(self.invalid(block.indices.as_flattened()[at])),
            _ => Ok(()),
        }
    }

    /// Refuses the first row whose number in `column` is not valid.
    #[inline(always)]
    fn check_each(
        &self,
        block: &Block,
        column: &[Vector],
        is_valid: impl Fn(f64) -> bool,
    ) -> Result<()> {
        let column = &column.as_flattened()[..block.len];
        if column.iter().fold(true, |all, &value| all & is_valid(value)) {
            return Ok(());
        }
        let at = column.iter().take_while(|&&value| is_valid(value)).count();
        Err(self.invalid(block.indices.as_flattened()[at]))
    }

    fn check_sums(&self, block: &Block) -> Result<()> {
        let mut rows =
            block.indices.as_flattened().iter().zip(block.sum.as_flattened()).take(block.len);
        let stray = rows.find(|&(&row, &sum)| !sums_to_one(self.row(row), sum));
        stray.map_or(Ok(()), |(&row, &sum)| Err(Error::NotNormalized { row, sum }))
    }

    /// Names the value at fault in a row that failed its check.
    #[cold]
    fn invalid(&self, row: usize) -> Error {
        let (input, (lowest, highest)) = (self.outputs.name(), self.pass.range());
        let column = self.row(row).iter().position(|v| !(lowest..=highest).contains(&v.widen()));
        let index = row * self.outputs.width() + column.unwrap_or(0);
        let value = self.values[index].widen();
        let requirement = match column {
            None => "finite somewhere in its row",
            Some(_) if value.is_finite() => "between 0 and 1",
            Some(_) => return Error::NotFinite { input, index, value },
        };
        Error::OutOfRange { input, index, value, requirement }
    }
}
