//! The full grids that a permutation of the cells fixes, up to renaming their digits.
//!
//! The cells of one digit are a *template*, and a grid without its names is a partition of the board into
//! templates. A permutation fixes it if it permutes them, so the grid is an exact cover by *blocks*:
//! cycles of templates that do not overlap. Blocks that the centraliser exchanges lie in equally many.

use hashbrown::HashMap;
use itertools::Itertools;
use orbitry_engine::group::{ConjugacyClass, Perm};
use orbitry_engine::{Control, Stop};
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;

use super::BoxShape;

/// A bit for each cell.
type Cells = u128;

pub(super) struct Templates {
    side: usize,
    /// The cells of each, by rows.
    all: Vec<Vec<u8>>,
}

struct Block {
    /// One of its templates, by its number.
    template: usize,
    cells: Cells,
}

impl Templates {
    pub(super) fn new(shape: BoxShape) -> Self {
        let side = shape.side();
        let mut all = vec![Vec::new()];
        for row in 0..side {
            let box_of = |cell: usize| (cell / side / shape.height(), cell % side / shape.width());
            let fits = |(above, cell): &(&Vec<u8>, usize)| {
                let mut above = above.iter().map(|&own| usize::from(own));
                above.all(|own| own % side != cell % side && box_of(own) != box_of(*cell))
            };
            let longer = all.iter().cartesian_product(row * side..(row + 1) * side).filter(fits);
            all = longer.map(|(above, cell)| [&above[..], &[cell as u8]].concat()).collect();
        }
        Self { side, all }
    }

    /// The number of partitions that an element of `class` fixes.
    pub(super) fn fixed(&self, class: &ConjugacyClass<'_>, control: &Control) -> Result<u64, Stop> {
        control.check()?;
        let mut numbers = HashMap::new();
        let mut blocks = Vec::new();
        for template in 0..self.all.len() {
            let Some(cycle) = self.cycle(template, &class.representative) else { continue };
            if !numbers.contains_key(&cycle[0]) {
                numbers.extend(cycle.iter().map(|&member| (member, blocks.len())));
                blocks.push(Block { template, cells: cycle.iter().sum() });
            }
        }
        if blocks.is_empty() {
            return Ok(0);
        }
        let mut orbits = UnionFind::new(blocks.len());
        for element in class.centraliser(control)? {
            for (number, block) in blocks.iter().enumerate() {
                let image = self.all[block.template].iter().map(|&own| element.image(own.into()));
                orbits.union(number, numbers[&image.map(|cell| 1 << cell).sum::<Cells>()]);
            }
        }
        // Each cover is met once for each of its cells.
        let board = Cells::MAX >> (Cells::BITS as usize - self.side.pow(2));
        let cells = blocks.iter().map(|block| block.cells).collect_vec();
        let orbits = orbits.into_labeling().into_iter().counts();
        let shares = orbits.into_par_iter().map(|(number, alike)| {
            control.check()?;
            let first = cells[number];
            let mut others = cells.iter().copied().filter(|own| own & first == 0).collect_vec();
            Ok(covers(board ^ first, &mut others, 0) * alike as u64 * u64::from(first.count_ones()))
        });
        Ok(shares.sum::<Result<u64, Stop>>()? / u64::from(board.count_ones()))
    }

    /// The images of a template under the powers of `element`, itself first, unless two overlap.
    fn cycle(&self, template: usize, element: &Perm) -> Option<Vec<Cells>> {
        let mut cycle = Vec::new();
        let mut covered = 0;
        let mut cells = self.all[template].clone();
        loop {
            let image: Cells = cells.iter().map(|&cell| 1 << cell).sum();
            if image & covered != 0 {
                return (image == cycle[0]).then_some(cycle);
            }
            cycle.push(image);
            covered |= image;
            cells.iter_mut().for_each(|cell| *cell = element.image((*cell).into()) as u8);
        }
    }
}

/// The exact covers of the cells that are `left`, by the `blocks` from `start` on, which lie within them.
fn covers(left: Cells, blocks: &mut Vec<Cells>, start: usize) -> u64 {
    if left == 0 {
        return 1;
    }
    let cell = left & left.wrapping_neg();
    let end = blocks.len();
    let others = start + itertools::partition(&mut blocks[start..], |block| block & cell != 0);
    let mut count = 0;
    for chosen in start..others {
        let chosen = blocks[chosen];
        for at in others..end {
            if blocks[at] & chosen == 0 {
                blocks.push(blocks[at]);
            }
        }
        count += covers(left ^ chosen, blocks, end);
        blocks.truncate(end);
    }
    count
}
