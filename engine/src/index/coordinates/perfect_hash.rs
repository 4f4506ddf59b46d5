//! A perfect hash of random 32-bit sums, by hash and displace.
//!
//! The high bits of a sum pick a bucket, and the bucket's mask moves the low bits to a free cell.
//! The fullest buckets choose their masks first.

use std::cmp::Reverse;

use itertools::Itertools;

const CELLS_A_BUCKET: usize = 4;

pub(super) struct PerfectHash {
    shift: u32,
    masks: Vec<u32>,
    cells: Vec<u16>,
}

impl PerfectHash {
    /// Takes each of `sums` to its position. It fails if two agree in the bits that are used.
    pub(super) fn new(sums: &[u32]) -> Option<Self> {
        let cells = (sums.len() + sums.len() / 4).next_power_of_two();
        let shift = u32::BITS - (cells / CELLS_A_BUCKET).max(2).ilog2();
        let mut buckets = vec![Vec::new(); 1 << (u32::BITS - shift)];
        for (position, &sum) in sums.iter().enumerate() {
            buckets[(sum >> shift) as usize].push((sum as usize % cells, position as u16));
        }
        let mut masks = vec![0; buckets.len()];
        let mut taken = vec![None; cells];
        let buckets = masks.iter_mut().zip(&buckets);
        for (mask, bucket) in buckets.sorted_by_key(|(_, bucket)| Reverse(bucket.len())) {
            let fits = |mask: &usize| bucket.iter().all(|(low, _)| taken[low ^ mask].is_none());
            let free = (0..cells).find(fits)?;
            for &(low, position) in bucket {
                if taken[low ^ free].replace(position).is_some() {
                    return None;
                }
            }
            *mask = free as u32;
        }
        let cells = taken.into_iter().map(Option::unwrap_or_default).collect();
        Some(Self { shift, masks, cells })
    }

    /// The position of `sum`, which must be one of those given.
    #[inline(always)]
    pub(super) fn get(&self, sum: u32) -> u16 {
        let mask = self.masks[(sum >> self.shift) as usize];
        self.cells[(sum ^ mask) as usize & (self.cells.len() - 1)]
    }
}
