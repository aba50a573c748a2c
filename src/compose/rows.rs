//! Takes a flat batch apart into rows, for accumulators that each get only some of them.

use crate::numeric::check;
use crate::{Result, RowWidths};

/// A batch whose two flat inputs are known to hold the same number of whole rows.
pub(crate) struct Rows<'a, T, P> {
    pub(crate) truth: &'a [T],
    pub(crate) predicted: &'a [P],
    widths: RowWidths,
    len: usize,
}

impl<'a, T, P> Rows<'a, T, P> {
    pub(crate) fn new(truth: &'a [T], predicted: &'a [P], widths: RowWidths) -> Result<Self> {
        check::at_least_one("the width of a row", widths.truth.min(widths.predicted))?;
        if widths == RowWidths::ONE {
            check::same_length(("truth", truth.len()), ("predicted", predicted.len()))?;
        }
        let len = truth.len().div_ceil(widths.truth);
        check::shape("truth", truth.len(), len, widths.truth)?;
        check::shape("predicted", predicted.len(), len, widths.predicted)?;
        Ok(Self { truth, predicted, widths, len })
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The truth and the predictions of the rows at `indices`, which rise.
    pub(crate) fn pick<'b>(
        &'b self,
        indices: &[usize],
        (truth, predicted): &'b mut (Vec<T>, Vec<P>),
    ) -> (&'b [T], &'b [P])
    where
        T: Clone,
        P: Clone,
    {
        (
            pick(self.truth, self.widths.truth, indices, truth),
            pick(self.predicted, self.widths.predicted, indices, predicted),
        )
    }
}

/// The rows at `indices`, which rise. They are copied into `buffer` unless they are neighbours.
pub(crate) fn pick<'a, T: Clone>(
    values: &'a [T],
    width: usize,
    indices: &[usize],
    buffer: &'a mut Vec<T>,
) -> &'a [T] {
    let (Some(&first), Some(&last)) = (indices.first(), indices.last()) else { return &[] };
    if last - first + 1 == indices.len() {
        return &values[first * width..(last + 1) * width];
    }
    // Overwriting the previous rows reuses their memory, which matters for strings.
    let (len, kept) = (indices.len() * width, indices.len().min(buffer.len() / width));
    if width == 1 {
        buffer.iter_mut().zip(indices).for_each(|(slot, &row)| slot.clone_from(&values[row]));
        buffer.extend(indices[kept..].iter().map(|&row| values[row].clone()));
    } else {
        let rows = indices.iter().map(|&row| &values[row * width..][..width]);
        buffer
            .chunks_exact_mut(width)
            .zip(rows.clone())
            .for_each(|(slots, row)| slots.clone_from_slice(row));
        rows.skip(kept).for_each(|row| buffer.extend_from_slice(row));
    }
    &buffer[..len]
}
