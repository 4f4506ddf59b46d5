//! The first half of a frontier step: expand a layer, and deal the children into buckets.
//!
//! Each thread appends to pages of its own, cut from one arena, so no two threads write to the
//! same place and nothing is ever moved to make room.

use std::ops::Range;
use std::slice::ChunksExactMut;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::graph::KeyGraph;
use super::layer::{Layer, bucket_of, owner_of};
use crate::packed::prefetch;
use crate::{Control, Stop, parallel};

/// The words of children that a thread makes at a time: they stay in L2.
const BURST_WORDS: usize = 1 << 14;
/// The most words in a page. Not a power of two, or all open pages would share a few cache sets.
const PAGE_WORDS: usize = 1000;
/// A thread joins a pass only if it would have so many keys for each tray, to pay for having them.
const KEYS_A_TRAY: usize = 32;
/// The most bytes that keep track of a tray, and of a page.
const TRAY_BYTES: usize = 112;
const PAGE_BYTES: usize = 48;

/// One sweep over a layer, which keeps the children that fall in some of the buckets.
pub(super) struct Pass {
    pub(super) bits: u32,
    pub(super) buckets: Range<usize>,
    /// Each bucket has a tray for each of so many ranks.
    ranks: usize,
    threads: usize,
    page_words: usize,
    pub(super) arena_words: usize,
}

/// The page that one thread is filling for one bucket and rank.
#[derive(Default)]
struct Tray<'a> {
    open: &'a mut [u64],
    used: usize,
}

/// For each bucket of a pass, and within it for each rank, the runs of keys that fell in it.
pub(super) type Dealt<'a> = Vec<Vec<&'a [u64]>>;

impl Pass {
    /// A pass with room for `slack` times its even share of the children of `parents` keys.
    pub(super) fn new(
        graph: &dyn KeyGraph,
        parents: usize,
        bits: u32,
        buckets: Range<usize>,
        ranks: usize,
        slack: f64,
    ) -> Self {
        let words = graph.words();
        let children = parents.saturating_mul(graph.degree());
        let a_tray = (children >> bits) / ranks;
        let bursts = 1 + children / (BURST_WORDS / words).max(1);
        let threads = rayon::current_num_threads().min(bursts).min(1 + a_tray / KEYS_A_TRAY);
        let page_keys = (a_tray / threads / 8).min(PAGE_WORDS / words).max(1);
        let share =
            (children as f64 * slack * buckets.len() as f64 / f64::from(1 << bits)) as usize;
        let open_pages = (buckets.len() * ranks + 1) * threads;
        let arena_keys = share.min(children).saturating_add(open_pages * page_keys);
        let page_words = page_keys * words;
        let arena_words = arena_keys.saturating_mul(words);
        Self { bits, buckets, ranks, threads, page_words, arena_words }
    }

    /// The bytes of the arena, and of the lists of its pages.
    pub(super) fn bytes(&self) -> usize {
        let trays = self.buckets.len() * self.ranks * self.threads;
        let pages = self.arena_words / self.page_words;
        let lists = pages.saturating_mul(PAGE_BYTES).saturating_add(trays * TRAY_BYTES);
        self.arena_words.saturating_mul(8).saturating_add(lists)
    }

    /// Deals the children of `layer` into `arena`, or returns `None` if they overflow it.
    pub(super) fn run<'a>(
        &self,
        graph: &dyn KeyGraph,
        layer: &Layer,
        arena: &'a mut [u64],
        control: &Control,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Option<Dealt<'a>>, Stop> {
        let burst = (BURST_WORDS / graph.words() / graph.degree().max(1)).max(8) * graph.words();
        let bursts = Mutex::new(layer.buckets().iter().flat_map(|keys| keys.chunks(burst)));
        let next_burst = || bursts.lock().expect("taking a burst does not panic").next();
        let pages = Mutex::new(arena.chunks_exact_mut(self.page_words));
        let done = AtomicUsize::new(0);
        let work = |_| {
            let mut dealer = Dealer::new(self, &pages);
            let mut children = Vec::new();
            while let Some(parents) = next_burst() {
                control.check()?;
                children.clear();
                graph.expand(parents, &mut children)?;
                if dealer.deal(&children, graph.words()).is_none() {
                    return Ok(None);
                }
                let done = done.fetch_add(parents.len() / graph.words(), Relaxed);
                progress(done as f64 / layer.len() as f64);
            }
            Ok(Some(dealer.finish()))
        };
        let hands: Option<Vec<Dealt<'a>>> =
            parallel::try_map::<_, _, Stop>(0..self.threads, work)?.into_iter().collect();
        let join = |mut all: Dealt<'a>, hand: Dealt<'a>| {
            all.iter_mut().zip(hand).for_each(|(runs, more)| runs.extend(more));
            all
        };
        Ok(hands.and_then(|hands| hands.into_iter().reduce(join)))
    }
}

/// One thread's share of a pass.
struct Dealer<'a, 'p> {
    pass: &'p Pass,
    pages: &'p Mutex<ChunksExactMut<'a, u64>>,
    trays: Vec<Tray<'a>>,
    full: Dealt<'a>,
}

impl<'a, 'p> Dealer<'a, 'p> {
    fn new(pass: &'p Pass, pages: &'p Mutex<ChunksExactMut<'a, u64>>) -> Self {
        let full = vec![Vec::new(); pass.buckets.len() * pass.ranks];
        Self { pass, pages, trays: full.iter().map(|_| Tray::default()).collect(), full }
    }

    /// With the width a constant, hashing and copying a key are a few instructions, and with one
    /// rank a constant, finding its owner is none. So each common case has a loop of its own.
    fn deal(&mut self, keys: &[u64], words: usize) -> Option<()> {
        match self.pass.ranks {
            1 => self.deal_among(keys, words, 1),
            ranks => self.deal_among(keys, words, ranks),
        }
    }

    #[inline(always)]
    fn deal_among(&mut self, keys: &[u64], words: usize, ranks: usize) -> Option<()> {
        match words {
            1 => self.deal_keys(keys, 1, ranks),
            2 => self.deal_keys(keys, 2, ranks),
            3 => self.deal_keys(keys, 3, ranks),
            4 => self.deal_keys(keys, 4, ranks),
            _ => self.deal_keys(keys, words, ranks),
        }
    }

    #[inline(always)]
    fn deal_keys(&mut self, keys: &[u64], words: usize, ranks: usize) -> Option<()> {
        let bits = self.pass.bits;
        let first = self.pass.buckets.start;
        for key in keys.chunks_exact(words) {
            let bucket =
                (bucket_of(key, bits) * ranks + owner_of(key, ranks)).wrapping_sub(first * ranks);
            let Some(tray) = self.trays.get_mut(bucket) else { continue };
            if tray.used == tray.open.len() {
                let fresh = self.pages.lock().expect("taking a page does not panic").next()?;
                let filled = std::mem::replace(&mut tray.open, fresh);
                self.full[bucket].push(filled);
                tray.used = 0;
            }
            tray.open[tray.used..][..words].copy_from_slice(key);
            tray.used += words;
            // Too many pages are open at once for the hardware to see each as a stream.
            if let Some(ahead) = tray.open.get(tray.used + 8) {
                prefetch(ahead);
            }
        }
        Some(())
    }

    fn finish(mut self) -> Dealt<'a> {
        for (runs, Tray { open, used }) in self.full.iter_mut().zip(self.trays) {
            runs.push(&open[..used]);
        }
        self.full
    }
}
