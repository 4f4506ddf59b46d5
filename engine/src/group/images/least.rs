//! The least image, by descending a chain whose base is in reading order.
//!
//! The images that are least on the points read so far are *ties*. Each stands for its orbit under
//! a subgroup that keeps those points' colours, the same subgroup for all. The next point is settled
//! by bringing each point of its orbit there, and passing to its stabiliser. Two things keep the ties
//! few:
//!
//! - Where the subgroup permutes the next points freely, as it does the rest of a matrix's row, they
//!   are sorted. It then shrinks only to what keeps them sorted, so like colours stay unordered.
//! - Where the colouring has automorphisms, ties that are seen to be equivalent are merged.

use std::borrow::Cow;
use std::cmp::Ordering;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use itertools::Itertools;
use num_bigint::BigUint;
use petgraph::unionfind::UnionFind;

use super::fast::Tree;
use super::image::Image;
use crate::group::chain::Level;
use crate::group::tower::Tower;
use crate::group::{Perm, random};
use crate::{Control, Stop};

/// Sorting takes a new chain, which pays once it saves this many ties for each that is kept.
const WORTH_SORTING: usize = 24;
/// At this many ties, the colouring's stabiliser is looked at.
const CROWD: usize = 256;
/// If that has this many elements, ties are merged whenever there are as many.
const WORTH_MERGING: usize = 8;

/// The origins of the image that is least on the points of `reading`, with which the tower's base
/// must start.
pub(super) fn least(
    whole: Tree<'_>,
    mut reading: &[usize],
    control: &Control,
) -> Result<Vec<u32>, Stop> {
    let mut tower = Cow::Borrowed(whole.tower);
    let mut depth = 0;
    let mut symmetric = None;
    let mut ties = Ties::new(whole.colours, &tower, depth, reading);
    ties.offer(&(0..tower.degree as u32).collect_vec(), TreeEdge::default(), control)?;
    loop {
        let fixed = ties.cells.iter().take_while(|cell| cell.len() == 1).count();
        if fixed == reading.len() || (ties.len() == 1 && ties.image(0).is_fixed(&tower, depth)) {
            return Ok(ties.image(0).origins.to_vec());
        }
        if ties.unordered().try_fold(1, usize::checked_mul).is_none_or(|n| n >= WORTH_SORTING) {
            reading = &reading[ties.key.len()..];
            let (smaller, sorted) = ties.sort(&tower, depth, reading, control)?;
            (tower, depth, ties) = (Cow::Owned(smaller), 0, sorted);
            continue;
        }
        reading = &reading[fixed + 1..];
        let children = Ties::new(whole.colours, &tower, depth + 1, reading);
        ties = ties.branch(&tower.levels[depth], children, control)?;
        depth += 1;
        if symmetric.is_none() && ties.len() >= CROWD {
            symmetric = Some(whole.canonical(control)?.1 >= WORTH_MERGING.into());
        }
        if symmetric == Some(true) && ties.len() >= WORTH_MERGING {
            ties.merge(Tree { tower: &tower, ..whole }, depth, control)?;
        }
    }
}

/// Which tie of the level before a tie came from, and the point that it brought to the base.
#[derive(Clone, Copy, Default)]
struct TreeEdge {
    parent: usize,
    point: usize,
}

struct Ties<'a> {
    colours: &'a [u32],
    /// The next points to read, for as long as they are whole orbits that are permuted freely and
    /// independently. The least that a tie can show there is plain: each cell sorted.
    cells: Vec<&'a [usize]>,
    /// That least, which all the ties share.
    key: Vec<u32>,
    /// Of one tie after another.
    origins: Vec<u32>,
    edges: Vec<TreeEdge>,
    scratch: Vec<u32>,
}

impl<'a> Ties<'a> {
    fn new(colours: &'a [u32], tower: &Tower, depth: usize, reading: &'a [usize]) -> Self {
        let orbits = &tower.orbits[depth];
        let sizes = tower.sizes(depth);
        let mut levels = tower.levels[depth..].iter();
        let is_free = |cell: &&[usize]| {
            let has_level = |(&point, left): (&usize, usize)| {
                levels
                    .next()
                    .is_some_and(|level| (level.base(), level.orbit.len()) == (point, left))
            };
            sizes[orbits[cell[0]] as usize] == cell.len()
                && cell.iter().zip((2..=cell.len()).rev()).all(has_level)
        };
        let cells = reading.chunk_by(|&a, &b| orbits[a] == orbits[b]).take_while(is_free).collect();
        let (key, origins, edges, scratch) = Default::default();
        Self { colours, cells, key, origins, edges, scratch }
    }

    fn len(&self) -> usize {
        self.edges.len()
    }

    fn image(&self, tie: usize) -> Image<'_> {
        let degree = self.colours.len();
        Image { colours: self.colours, origins: &self.origins[tie * degree..][..degree] }
    }

    /// Keeps an image unless the ties beat it, and drops them if it beats them.
    fn offer(&mut self, origins: &[u32], edge: TreeEdge, control: &Control) -> Result<(), Stop> {
        let image = Image { colours: self.colours, origins };
        let key = &mut self.scratch;
        let mut standing = if self.edges.is_empty() { Ordering::Less } else { Ordering::Equal };
        key.clear();
        for cell in &self.cells {
            let start = key.len();
            key.extend(cell.iter().map(|&point| image.at(point)));
            key[start..].sort_unstable();
            standing = standing.then_with(|| key[start..].cmp(&self.key[start..key.len()]));
            if standing.is_gt() {
                return Ok(());
            }
        }
        if standing.is_lt() {
            std::mem::swap(&mut self.key, key);
            self.origins.clear();
            self.edges.clear();
        }
        // The ties of two levels are held at once, each list with room to double.
        if (size_of_val(&self.origins[..]) + size_of_val(&self.edges[..])) * 6 > control.memory() {
            return Err(Stop::Memory);
        }
        self.origins.extend_from_slice(origins);
        self.edges.push(edge);
        Ok(())
    }

    /// Offers `children` each way of bringing the least colour to the base of `level`.
    fn branch(&self, level: &Level, mut children: Self, control: &Control) -> Result<Self, Stop> {
        let images = || (0..self.len()).map(|tie| self.image(tie));
        let least = images().flat_map(|image| level.orbit.iter().map(move |&p| image.at(p))).min();
        let mut child = vec![0; self.colours.len()];
        for (parent, image) in images().enumerate() {
            if parent % 64 == 0 {
                control.check()?;
            }
            for (&point, homeward) in level.orbit.iter().zip(&level.homeward) {
                if Some(image.at(point)) == least {
                    homeward.permute_into(image.origins, &mut child);
                    let point = image.origins[point] as usize;
                    children.offer(&child, TreeEdge { parent, point }, control)?;
                }
            }
        }
        Ok(children)
    }

    /// Factors of the number of ways to permute the cells and keep the key.
    fn unordered(&self) -> impl Iterator<Item = usize> {
        let mut key = &self.key[..];
        let sorted = self.cells.iter().filter_map(move |cell| key.split_off(..cell.len()));
        sorted.flat_map(|cell| cell.chunk_by(u32::eq)).flat_map(|alike| 2..=alike.len())
    }

    /// Sorts the cells of each tie. Returns the subgroup that keeps them so, and the ties under it.
    fn sort(
        &self,
        tower: &Tower,
        depth: usize,
        reading: &'a [usize],
        control: &Control,
    ) -> Result<(Tower, Self), Stop> {
        let below = depth + self.key.len() - self.cells.len();
        let sorted = |colours: &[u32], mut origins: Vec<u32>| {
            for level in &tower.levels[depth..below] {
                let image = Image { colours, origins: &origins };
                let least = level.orbit.iter().position_min_by_key(|&&point| image.at(point));
                if let Some(position @ 1..) = least {
                    origins = level.homeward[position].permute(&origins);
                }
            }
            origins
        };
        let mut key = vec![0; tower.degree];
        let rng = &mut random::seeded();
        self.cells.iter().copied().flatten().zip(&self.key).for_each(|(&p, &c)| key[p] = c);
        // How an element is sorted depends on its coset alone, so the results are uniform.
        let random = || {
            let origins = tower.random(depth, rng).permute(&(0..key.len() as u32).collect_vec());
            Perm::trusted(sorted(&key, origins))
        };
        let order = self.unordered().product::<BigUint>() * tower.order(below);
        let room = control.clone().with_memory(control.memory() / 4);
        let smaller = Tower::new(tower.degree, &order, reading, random, &room)?;
        let mut ties = Self::new(self.colours, &smaller, 0, reading);
        for tie in 0..self.len() {
            control.check()?;
            let origins = sorted(self.colours, self.image(tie).origins.to_vec());
            ties.offer(&origins, TreeEdge::default(), control)?;
        }
        Ok((smaller, ties))
    }

    /// Drops each tie that is seen to be equivalent to an earlier one, under the group at `depth`.
    fn merge(&mut self, tree: Tree<'_>, depth: usize, control: &Control) -> Result<(), Stop> {
        let degree = self.colours.len();
        let mut leaves = HashMap::new();
        let mut kept = Vec::new();
        for (parent, siblings) in &(0..self.len()).chunk_by(|&tie| self.edges[tie].parent) {
            // The orbits of the parent's automorphisms, as far as they are known.
            let mut classes = UnionFind::new(degree);
            let mut tried = Vec::new();
            for tie in siblings {
                let point = self.edges[tie].point;
                if tried.iter().any(|&other| classes.equiv(other, point)) {
                    continue;
                }
                control.check()?;
                if leaves.len() * (2 * degree + 32) * size_of::<u32>() > control.memory() / 3 {
                    return Err(Stop::Memory);
                }
                tried.push(point);
                let leaf = tree.probe(depth, self.image(tie).origins);
                match leaves.entry(tree.image(&leaf).to_vec()) {
                    Entry::Vacant(unseen) => {
                        unseen.insert((parent, leaf));
                        kept.push(tie);
                    }
                    // Then the parents are equivalent, and so are all their children.
                    Entry::Occupied(seen) if seen.get().0 != parent => break,
                    Entry::Occupied(seen) => {
                        let arrows = seen.get().1.iter().zip(&leaf);
                        arrows.for_each(|(&a, &b)| _ = classes.union(a as usize, b as usize));
                    }
                }
            }
        }
        for (to, &tie) in kept.iter().enumerate() {
            self.origins.copy_within(tie * degree..(tie + 1) * degree, to * degree);
            self.edges[to] = self.edges[tie];
        }
        self.origins.truncate(kept.len() * degree);
        self.edges.truncate(kept.len());
        Ok(())
    }
}
