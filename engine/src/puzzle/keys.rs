//! A puzzle as the searches see it: keys, and the moves between them.

use std::sync::Arc;

use itertools::Itertools;

use super::kernel::Kernel;
use super::{Core, Legend, Puzzle, State};
use crate::group::Perm;
use crate::packed::{Batch, Layout, Shuffle};
use crate::{Fingerprint, Move, Packed};

impl Puzzle {
    /// The most keys that [`shift`](Self::shift) takes.
    pub(crate) const BATCH: usize = Batch::KEYS;

    /// Writes the images of `keys`, legal or not, under each searched move whose position is `wanted`.
    /// Each move has room in `images` for the least power of two of keys that is enough.
    pub(crate) fn shift(
        &self,
        keys: &[u64],
        wanted: impl Fn(usize) -> bool,
        images: &mut Vec<u64>,
    ) {
        self.kernel().shift(self, keys, wanted, images);
    }

    /// What each searched move does to a key, by its position.
    pub(crate) fn shuffles<'a>(&'a self) -> impl Fn(usize) -> &'a Shuffle {
        let kernel = self.kernel();
        move |position| kernel.shuffle(self, position)
    }

    /// Whether the move that takes one key to another is legal.
    pub(crate) fn allows(&self, parent: &[u64], m: Move, child: &[u64]) -> bool {
        self.kernel().referee.judge(self, self.layout(), m)(parent, child)
    }

    pub(crate) fn core(&self) -> &Core {
        &self.kernel().core
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.kernel().layout
    }

    pub(crate) fn goal_codes(&self) -> Vec<u32> {
        self.core().encode(self, &self.goal).expect("the core is made from the goal")
    }

    /// The key of the state in which the goal's points have these `places`.
    pub(crate) fn key_after(&self, places: &Perm, legend: &Legend) -> Vec<u64> {
        let colours = places.permute(&legend.goal);
        let core = self.core();
        let codes =
            (0..core.len()).map(|slot| colours[core.first_point(slot)] - legend.first[slot]);
        let mut key = vec![0; self.key_words()];
        self.layout().pack(codes, &mut key);
        key
    }

    pub(super) fn kernel(&self) -> &Kernel {
        self.kernel.get_or_init(|| Arc::new(Kernel::new(self)))
    }
}

impl Packed for Puzzle {
    fn identity(&self) -> Option<Fingerprint> {
        Some(self.fingerprint())
    }

    fn key_words(&self) -> usize {
        self.kernel().layout.words()
    }

    fn pack(&self, state: &State, key: &mut [u64]) -> bool {
        let kernel = self.kernel();
        let codes = kernel.core.encode(self, state);
        codes.map(|codes| kernel.layout.pack(codes, key)).is_some()
    }

    fn unpack(&self, key: &[u64]) -> State {
        let kernel = self.kernel();
        kernel.core.decode(self, &kernel.layout.unpack(key).collect_vec())
    }

    fn expand(&self, keys: &[u64], moves: &[Move], out: &mut Vec<u64>) {
        self.kernel().expand(self, keys, moves, out);
    }
}
