//! One count of the memory that the whole process holds, and the cap on it.
//!
//! A planner sizes its large tables from [`Control::memory`](crate::Control::memory). Everything
//! else, from reading a file to a long sequence of moves, is held to the cap by being counted here.
//! Past the cap's soft limit [`Control::check`](crate::Control::check) fails, so a job ends in good
//! order or tries a leaner method. Code that allocates on without checking meets the hard limit.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use crate::Stop;

/// A thread adds its bytes to the shared count in batches of this many, so that small allocations
/// cost no atomic operation.
const BATCH: isize = 64 << 10;

static HELD: AtomicIsize = AtomicIsize::new(0);
static CAP: OnceLock<Cap> = OnceLock::new();

thread_local! {
    /// What this thread has taken, less what it has given back, since its last batch.
    static PENDING: Cell<isize> = const { Cell::new(0) };
}

/// Limits on the bytes that the process holds, each above the one before.
#[derive(Clone, Copy, Debug)]
pub struct Cap {
    /// What planners may count on, with all that is held already.
    pub budget: usize,
    /// Past this, every [`Control::check`](crate::Control::check) fails.
    pub soft: usize,
    /// An allocation past this, or one that the system refuses, calls `on_breach`.
    pub hard: usize,
    /// Runs inside the allocator, so it must not unwind. The allocation goes ahead if it returns.
    pub on_breach: fn(),
}

impl Cap {
    /// Holds the process to this cap from now on. Only the first call has an effect.
    pub fn impose(self) {
        CAP.get_or_init(|| self);
    }
}

/// The system's allocator, with a count. Without it, a [`Cap`] sees only the large tables.
///
/// ```
/// use orbitry_engine::memory::{Counting, held};
///
/// #[global_allocator]
/// static ALLOCATOR: Counting = Counting;
///
/// let block = std::hint::black_box(vec![0u8; 1 << 20]);
/// assert!(held() >= block.len());
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Counting;

// SAFETY: each call goes to `System` with its arguments unchanged, and counting does not unwind.
unsafe impl GlobalAlloc for Counting {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(footprint(layout.size()));
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(footprint(layout.size()));
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(footprint(size) - footprint(layout.size()));
        // SAFETY: the caller keeps the same contract.
        granted(unsafe { System.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-footprint(layout.size()));
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(block, layout) }
    }
}

/// What a block takes in a typical allocator, with its header and its padding.
#[inline]
fn footprint(size: usize) -> isize {
    (size.clamp(16, isize::MAX as usize / 2) + 8).next_multiple_of(16) as isize
}

#[inline]
fn count(bytes: isize) {
    let pending = PENDING.get().saturating_add(bytes);
    if pending.unsigned_abs() < BATCH as usize {
        PENDING.set(pending);
    } else {
        post(pending);
    }
}

#[cold]
fn post(pending: isize) {
    PENDING.set(0);
    HELD.fetch_add(pending, Relaxed);
    if let Some(cap) = CAP.get().filter(|cap| pending > 0 && held() > cap.hard) {
        (cap.on_breach)();
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null()
        && let Some(cap) = CAP.get()
    {
        (cap.on_breach)();
    }
    block
}

/// The bytes that the process holds, to within 64 KiB a thread. Reserved capacity counts.
pub fn held() -> usize {
    HELD.load(Relaxed).max(0) as usize
}

/// What is left of the cap's budget, in whole mebibytes so that plans are the same on every run.
pub(crate) fn unspent() -> usize {
    CAP.get().map_or(usize::MAX, |cap| cap.budget.saturating_sub(held() >> 20 << 20))
}

/// Whether the process is past the soft limit.
pub(crate) fn is_short() -> bool {
    CAP.get().is_some_and(|cap| held() > cap.soft)
}

/// Counts memory that does not come from the allocator, until it is dropped.
pub(crate) struct Lease(isize);

impl Lease {
    pub(crate) fn new(bytes: usize) -> Result<Self, Stop> {
        let room = CAP.get().map_or(isize::MAX as usize, |cap| cap.soft).saturating_sub(held());
        if bytes > room {
            return Err(Stop::Memory);
        }
        HELD.fetch_add(bytes as isize, Relaxed);
        Ok(Self(bytes as isize))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        HELD.fetch_sub(self.0, Relaxed);
    }
}
