//! Working memory that each thread keeps between calls, so that a warm call allocates nothing.

use std::cell::Cell;
use std::thread::LocalKey;

/// After work on more bytes or tokens than this, the memory is freed and not kept.
pub(crate) const LARGEST_KEPT: usize = 1 << 18;

/// A set of buffers, of which each thread keeps one. Implement it with [`scratch!`].
pub(crate) trait Scratch: Default + 'static {
    fn kept() -> &'static LocalKey<Cell<Option<Box<Self>>>>;

    /// Lends this thread's buffers to work on an input of the given `size`.
    ///
    /// They are taken out meanwhile, so a user's tokenizer may itself call a metric, or panic.
    #[inline]
    fn with<T>(size: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut scratch = Self::kept().try_with(Cell::take).ok().flatten().unwrap_or_default();
        let result = work(&mut scratch);
        if size <= LARGEST_KEPT {
            // This fails only while the thread is ending.
            let _ = Self::kept().try_with(|kept| kept.set(Some(scratch)));
        }
        result
    }
}

macro_rules! scratch {
    ($buffers:ty) => {
        impl $crate::numeric::scratch::Scratch for $buffers {
            #[inline]
            fn kept() -> &'static std::thread::LocalKey<std::cell::Cell<Option<Box<Self>>>> {
                thread_local! {
                    static KEPT: std::cell::Cell<Option<Box<$buffers>>> =
                        const { std::cell::Cell::new(None) };
                }
                &KEPT
            }
        }
    };
}
pub(crate) use scratch;

/// Makes `buffer` hold `len` copies of `value`.
#[inline]
pub(crate) fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) -> &mut [T] {
    buffer.clear();
    buffer.resize(len, value);
    buffer
}

/// Makes `buffer` hold at least `len` values, and never shortens it.
#[inline]
pub(crate) fn lengthen<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    if buffer.len() < len {
        buffer.resize(len, T::default());
    }
}

/// Makes `table` have an entry for each id below `id_count`, and sets those of `ids` to `value`.
/// With many references, setting all of them for each would take quadratic time.
#[inline]
pub(crate) fn reset_ids<'a, T: Copy>(
    table: &mut Vec<T>,
    id_count: usize,
    ids: impl IntoIterator<Item = &'a u32>,
    value: T,
) -> &mut [T] {
    if table.len() < id_count {
        table.resize(id_count, value);
    }
    ids.into_iter().for_each(|&id| table[id as usize] = value);
    table
}
