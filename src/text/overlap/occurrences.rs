//! For each id, a stack of the positions that hold it.
//!
//! The stacks are linked lists that share one array, in which each position names the one below it.

use std::hint::select_unpredictable;

use crate::numeric::scratch::reset_ids;

/// No position. It is above every real one.
pub(crate) const NOWHERE: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Occurrences {
    tops: Vec<u32>,
    below: Vec<u32>,
    /// The id at each position, so that a restart empties only the stacks that were used.
    ids: Vec<u32>,
}

impl Occurrences {
    /// Empties the stacks, for ids below `id_count` and positions below `len`.
    #[inline]
    pub(crate) fn restart(&mut self, id_count: usize, len: usize) {
        reset_ids(&mut self.tops, id_count.max(1), &self.ids, NOWHERE);
        self.ids.resize(len, 0);
        self.below.resize(len.max(1), NOWHERE);
    }

    #[inline]
    pub(crate) fn push(&mut self, id: u32, position: u32) {
        self.ids[position as usize] = id;
        self.below[position as usize] = std::mem::replace(&mut self.tops[id as usize], position);
    }

    /// The position last pushed for `id`, or [`NOWHERE`].
    #[inline]
    pub(crate) fn top(&self, id: u32) -> u32 {
        self.tops[id as usize]
    }

    /// The position of the same id that was pushed before this one, or [`NOWHERE`].
    #[inline]
    pub(crate) fn below(&self, position: u32) -> u32 {
        // Reading some entry even for `NOWHERE` spares a branch that would be unpredictable.
        let below = self.below[(position as usize).min(self.below.len() - 1)];
        select_unpredictable(position == NOWHERE, NOWHERE, below)
    }

    /// Removes and returns the [`top`](Self::top).
    #[inline]
    pub(crate) fn pop(&mut self, id: u32) -> u32 {
        let top = self.top(id);
        self.tops[id as usize] = self.below(top);
        top
    }
}
