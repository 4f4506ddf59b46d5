//! Canonical images of colourings, without listing the group.
//!
//! Each `giant` is put in order by itself, once for each parity and total twist. What is left to
//! choose is an element of a group on few points, the *stage*: those of the other orbits, and a block
//! of points for the sums of each giant. That group has a tower, which `least` descends in reading
//! order, and `fast` by marks that `lines` refine.

mod fast;
mod giant;
mod image;
mod least;
mod lines;

use itertools::Itertools;
use num_bigint::BigUint;

use self::fast::Tree;
use self::giant::{Arrangements, Giant};
use self::lines::Lines;
use super::quotient::Factor;
use super::tower::Tower;
use super::wreath::Sums;
use super::{Group, Perm, random};
use crate::{Control, Stop};

/// Picks one member of each orbit of a [`Group`] on the colourings of its points.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::group::Group;
///
/// let control = &Control::default();
/// let hexagon = Group::new(6, vec!["(1 2 3 4 5 6)".parse()?, "(2 6)(3 5)".parse()?], control)?;
/// let images = hexagon.images(control)?;
/// assert_eq!(images.least(b"cbacba", control)?.permute(b"cbacba"), b"abcabc");
/// assert_eq!(images.stabiliser_order(b"cbacba", control)?, 2u8.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
/// Its methods panic unless there is one colour for each point.
#[derive(Clone, Debug)]
pub struct Images {
    degree: usize,
    /// The points that move and lie in no giant, in order. They come first on the stage.
    staged: Vec<usize>,
    giants: Vec<Giant>,
    tower: Tower,
    lines: Lines,
}

impl Group {
    /// Sets up canonical images, which takes a second stabiliser chain.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn images(&self, control: &Control) -> Result<Images, Stop> {
        let small = || self.quotient.factors.iter().filter(|factor| !factor.giant);
        let staged = small().flat_map(|factor| factor.orbit.copies.iter().flatten());
        let staged = staged.map(|&point| point as usize).sorted_unstable().collect_vec();
        let mut places = vec![0; self.degree()];
        let mut giants = Vec::new();
        let mut size = staged.len();
        staged.iter().zip(0..).for_each(|(&point, place)| places[point] = place);
        for factor in self.quotient.giants() {
            giants.push(Giant::new(factor.orbit.clone(), size));
            size += 2 * factor.orbit.twists;
        }
        let rng = &mut random::seeded();
        let random = || {
            let element = self.chain.random(rng);
            let mut images = vec![0; staged.len()];
            let within = |first: usize, own| element.image(first + own) - first;
            for Factor { orbit, points, .. } in small() {
                for (copy, own) in orbit.copies.iter().cartesian_product(0..points.len()) {
                    let [from, to] = [own, within(points.start, own)].map(|at| copy[at] as usize);
                    images[places[from] as usize] = places[to];
                }
            }
            for (factor, giant) in self.quotient.giants().zip(&giants) {
                let [odd, twist] = [factor.parity(), factor.ring()].map(|p| within(p.start, 0));
                let moved =
                    (0..giant.block.len()).map(|at| giant.add(at, Sums { odd: odd == 1, twist }));
                images.extend(moved.map(|at| (giant.block.start + at) as u32));
            }
            Perm::trusted(images)
        };
        let room = &control.clone().with_memory(control.memory() / 2);
        let tower = Tower::new(size, &self.chain.order(), &[], random, room)?;
        let lines = Lines::new(&tower, room)?;
        Ok(Images { degree: self.degree(), staged, giants, tower, lines })
    }
}

impl Images {
    /// The version of [`fast`](Self::fast). Within one, the same generators and colours give the same
    /// image on every run and machine.
    pub const FAST_VERSION: u32 = 1;

    /// An element that takes a colouring to its lexicographically least image.
    ///
    /// # Errors
    /// A limit was reached. The problem is NP-hard, and large sparse graphs show it.
    pub fn least<C: Ord>(&self, colours: &[C], control: &Control) -> Result<Perm, Stop> {
        let colours = self.ranks(colours);
        let giants: Vec<_> =
            self.giants.iter().map(|g| g.least(&colours, control)).try_collect()?;
        let mut stage = self.staged.iter().map(|&point| colours[point]).collect_vec();
        stage.resize(self.tower.degree, 0);
        // Each point at which a giant's arrangements part is read from one more copy of its block.
        let mut reading = self.staged.iter().copied().zip(0..).collect_vec();
        let mut copies = Vec::new();
        for (giant, arrangements) in self.giants.iter().zip(&giants) {
            for (point, shown) in arrangements.differences() {
                reading.push((point, stage.len()));
                copies.push((&giant.block, stage.len()));
                stage.extend(shown);
            }
        }
        let reading = reading.into_iter().sorted().map(|(_, place)| place).collect_vec();
        let rng = &mut random::seeded();
        let random = || {
            let element = &self.tower.random(0, rng);
            let copied = copies.iter().flat_map(|&(block, start)| {
                block.clone().map(move |point| element.image(point) - block.start + start)
            });
            let images = (0..element.degree()).map(|point| element.image(point)).chain(copied);
            Perm::trusted(images.map(|image| image as u32))
        };
        let wider = (!copies.is_empty())
            .then(|| Tower::new(stage.len(), &self.tower.order(0), &reading, random, control))
            .transpose()?;
        let tree = Tree { tower: wider.as_ref().unwrap_or(&self.tower), ..self.tree(&stage) };
        Ok(self.lift(least::least(tree, &reading, control)?, &giants))
    }

    /// An element that takes a colouring to an image that is the same all over its orbit, and is
    /// quick to find. Only the order of the colours matters to it.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn fast<C: Ord>(&self, colours: &[C], control: &Control) -> Result<Perm, Stop> {
        let (stage, giants) = self.stage(colours, control)?;
        Ok(self.lift(self.tree(&stage).canonical(control)?.0, &giants))
    }

    /// The number of elements that leave a colouring as it is. It takes as long as the fast form.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn stabiliser_order<C: Ord>(
        &self,
        colours: &[C],
        control: &Control,
    ) -> Result<BigUint, Stop> {
        let (stage, giants) = self.stage(colours, control)?;
        let kernels: BigUint = giants.iter().map(Arrangements::kernel_order).product();
        Ok(kernels * self.tree(&stage).canonical(control)?.1)
    }

    fn ranks<C: Ord>(&self, colours: &[C]) -> Vec<u32> {
        assert_eq!(colours.len(), self.degree, "a colouring has a colour for each point");
        let palette = colours.iter().sorted_unstable().dedup().collect_vec();
        colours.iter().map(|colour| palette.partition_point(|&c| c < colour) as u32).collect()
    }

    /// The colours of the stage, where a giant's block tells its sorted arrangements apart.
    fn stage<C: Ord>(
        &self,
        colours: &[C],
        control: &Control,
    ) -> Result<(Vec<u32>, Vec<Arrangements<'_>>), Stop> {
        let colours = self.ranks(colours);
        let giants: Vec<_> =
            self.giants.iter().map(|g| g.sorted(&colours, control)).try_collect()?;
        let blocks = giants.iter().flat_map(Arrangements::ranks).map(|rank| rank as u32);
        Ok((self.staged.iter().map(|&point| colours[point]).chain(blocks).collect(), giants))
    }

    fn tree<'a>(&'a self, colours: &'a [u32]) -> Tree<'a> {
        Tree { tower: &self.tower, lines: &self.lines, colours }
    }

    /// The element that brings `origins` to the points of the stage, and puts the giants in order.
    fn lift(&self, origins: Vec<u32>, giants: &[Arrangements<'_>]) -> Perm {
        let element = Perm::trusted(origins).inverse();
        let mut images = (0..self.degree).collect_vec();
        for (place, &point) in self.staged.iter().enumerate() {
            images[point] = self.staged[element.image(place)];
        }
        for (giant, arrangements) in self.giants.iter().zip(giants) {
            let sums = giant.sums(element.image(giant.block.start) - giant.block.start);
            arrangements
                .with(sums)
                .on_points(&giant.orbit)
                .for_each(|(from, to)| images[from] = to);
        }
        Perm::trusted(images.into_iter().map(|image| image as u32))
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    /// The naive twin: a chain of the whole group, and every tie.
    fn plainly(group: &Group, colours: &[u8], rng: &mut StdRng) -> Vec<u8> {
        let degree = group.degree();
        let control = &Control::default();
        let tower = Tower::new(degree, &group.order(), &[], || group.random(rng), control).unwrap();
        let mut ties = vec![colours.to_vec()];
        for level in &tower.levels {
            ties = ties.into_iter().min_set_by_key(|tie| tie[..level.base()].to_vec());
            let children = ties.iter().cartesian_product(&level.homeward);
            let children = children.map(|(tie, element)| element.permute(tie)).unique();
            ties = children.min_set_by_key(|tie| tie[level.base()]);
        }
        ties.into_iter().min().unwrap()
    }

    /// Two giants and a small orbit, with linked parities and twists that add up to zero.
    #[test]
    fn parity_and_total_twist_fall_where_they_are_read_last() {
        let rng = &mut StdRng::seed_from_u64(1);
        let control = &Control::default();
        let generators = [
            "(1 4)(2 5)(3 6) (25 27)(26 28) (43 44)",
            "(1 4 7 10 13 16 19 22)(2 5 8 11 14 17 20 23)(3 6 9 12 15 18 21 24) (25 27)(26 28)",
            "(25 27 29 31 33 35 37 39 41)(26 28 30 32 34 36 38 40 42) (43 44 45)",
            "(1 2 3)(4 6 5) (25 26)(27 28)",
        ];
        for round in 0..60 {
            let mut order = (0..45).collect_vec();
            let _ = order.partial_shuffle(rng, [0, 3, 45][round % 3]);
            let order = Perm::new(order).unwrap();
            let renumbered = |g: &str| order.inverse().then(&g.parse().unwrap()).then(&order);
            let generators = generators.map(|g| renumbered(g).cycles()).into();
            let group = Group::new(45, generators, control).unwrap();
            let images = group.images(control).unwrap();
            assert_eq!(images.giants.len(), 2);
            let colours = (0..45).map(|_| rng.random_range(0..7)).collect_vec();
            let least = images.least(&colours, control).unwrap().permute(&colours);
            assert_eq!(least, plainly(&group, &colours, rng));
        }
    }
}
