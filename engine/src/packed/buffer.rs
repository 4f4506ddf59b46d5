//! Large zeroed arrays.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

use memmap2::MmapMut;

use crate::Stop;
use crate::memory::Lease;

/// Zeroed words that go back to the system when dropped, so that a memory cap holds.
///
/// A large one asks for huge pages, which spares scattered accesses most of their TLB misses.
pub(crate) enum Buffer {
    Small(Vec<u64>),
    Mapped { map: MmapMut, _counted: Lease },
}

impl Buffer {
    const HUGE_PAGE: usize = 2 << 20;

    pub(crate) fn zeroed(words: usize) -> Result<Self, Stop> {
        let bytes = words.checked_mul(8).ok_or(Stop::Memory)?;
        if bytes < Self::HUGE_PAGE {
            return Ok(Self::Small(vec![0; words]));
        }
        let lease = Lease::new(bytes)?;
        let map = MmapMut::map_anon(bytes).map_err(|_| Stop::Memory)?;
        // Only a hint: a kernel without huge pages refuses it, and nothing is lost.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self::Mapped { map, _counted: lease })
    }

    /// The words, for several threads to write to.
    #[allow(unsafe_code)]
    pub(crate) fn atomic(&mut self) -> &[AtomicU64] {
        let start = self.as_mut_ptr().cast::<AtomicU64>();
        let len = self.len();
        assert!(start.is_aligned());
        // SAFETY: an atomic is laid out as its integer, the alignment was just checked, and the
        // exclusive borrow keeps plain accesses away. It spares a table a second copy of itself.
        unsafe { std::slice::from_raw_parts(start, len) }
    }
}

impl Deref for Buffer {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        match self {
            Self::Small(words) => words,
            Self::Mapped { map, .. } => bytemuck::cast_slice(map),
        }
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u64] {
        match self {
            Self::Small(words) => words,
            Self::Mapped { map, .. } => bytemuck::cast_slice_mut(map),
        }
    }
}
