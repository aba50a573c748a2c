//! Where tokens lie in a buffer of text.

use std::ops::Range;

use crate::numeric::scratch::lengthen;

/// The first byte of each token, and the byte after its last.
#[derive(Default)]
pub(crate) struct Spans {
    /// Both lists go on past `len`, so that a scan can write whole vectors of positions.
    pub(super) starts: Vec<u32>,
    pub(super) ends: Vec<u32>,
    pub(super) len: usize,
}

impl Spans {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn starts(&self) -> &[u32] {
        &self.starts[..self.len]
    }

    #[inline]
    pub(crate) fn ends(&self) -> &[u32] {
        &self.ends[..self.len]
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Range<usize> {
        self.starts[index] as usize..self.ends[index] as usize
    }

    #[inline]
    pub(super) fn set(&mut self, index: usize, bytes: Range<usize>) {
        (self.starts[index], self.ends[index]) = (bytes.start as u32, bytes.end as u32);
    }

    #[inline]
    pub(super) fn push(&mut self, bytes: Range<usize>) {
        self.len += 1;
        lengthen(&mut self.starts, self.len);
        lengthen(&mut self.ends, self.len);
        self.set(self.len - 1, bytes);
    }

    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    pub(super) fn remove(&mut self, tokens: Range<usize>) {
        self.starts.copy_within(tokens.end..self.len, tokens.start);
        self.ends.copy_within(tokens.end..self.len, tokens.start);
        self.len -= tokens.len();
    }
}
