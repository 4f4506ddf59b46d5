//! A colouring seen through an element of the group, without being copied.

use crate::group::tower::Tower;

/// A colouring after an element of the group.
#[derive(Clone, Copy)]
pub(super) struct Image<'a> {
    pub(super) colours: &'a [u32],
    /// The element, as the point that it brings to each point.
    pub(super) origins: &'a [u32],
}

impl Image<'_> {
    #[inline]
    pub(super) fn at(self, point: usize) -> u32 {
        self.colours[self.origins[point] as usize]
    }

    /// Whether the whole group at `depth` fixes it.
    pub(super) fn is_fixed(self, tower: &Tower, depth: usize) -> bool {
        let mut orbits = tower.orbits[depth].iter().enumerate();
        orbits.all(|(point, &least)| self.at(point) == self.at(least as usize))
    }

    pub(super) fn to_vec(self) -> Vec<u32> {
        (0..self.origins.len()).map(|point| self.at(point)).collect()
    }
}
