//! Loops that write to scattered places.
//!
//! On many servers, a read must wait until the address of every earlier write is known, as a guard
//! against speculation attacks. A loop that reads an index and then writes there takes its items
//! strictly in turn. Reading several before writing any lets them overlap, which is often twice as
//! quick.

/// Calls `read` and then `write` on each item in order, but reads `AHEAD` items before it writes them.
#[inline(always)]
pub(crate) fn read_ahead<const AHEAD: usize, T, Read: Copy + Default>(
    items: &[T],
    mut read: impl FnMut(&T) -> Read,
    mut write: impl FnMut(Read),
) {
    let (groups, rest) = items.as_chunks::<AHEAD>();
    for group in groups {
        let mut waiting = [Read::default(); AHEAD];
        for (waiting, item) in waiting.iter_mut().zip(group) {
            *waiting = read(item);
        }
        for waiting in waiting {
            write(waiting);
        }
    }
    for item in rest {
        write(read(item));
    }
}
