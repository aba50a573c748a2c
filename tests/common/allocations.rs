//! An allocator that counts each thread's allocations and bytes.
#![allow(unsafe_code, reason = "`GlobalAlloc` is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    /// The bytes held now, and the most held so far.
    static BYTES: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

fn add_bytes(change: isize) {
    let (held, most) = BYTES.get();
    BYTES.set((held + change, most.max(held + change)));
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes unchanged to the system allocator, and the counters never allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        add_bytes(layout.size() as isize);
        // SAFETY: the caller upholds `alloc`'s contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        add_bytes(-(layout.size() as isize));
        // SAFETY: `pointer` came from `System.alloc` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// The most bytes that `work` holds at once on this thread.
pub fn peak_bytes(work: impl FnOnce()) -> isize {
    BYTES.set((0, 0));
    work();
    BYTES.get().1
}

/// Runs `update` once to warm it up, and asserts that running it again allocates nothing.
#[track_caller]
pub fn assert_none_once_warm(mut update: impl FnMut()) {
    update();
    let before = ALLOCATIONS.get();
    (0..3).for_each(|_| update());
    assert_eq!(ALLOCATIONS.get() - before, 0, "a warmed-up update allocated");
}
