//! Recognises points as the crossings of lines: the cells of a grid, or the edges of a complete
//! graph, whose lines are the stars at its vertices. The group then acts on far fewer points.
//!
//! The lines are guessed from the orbits of a point's stabiliser, using random elements, and then
//! checked against every generator. A poor draw can miss a structure, but never invent one.

use hashbrown::HashMap;
use itertools::Itertools;

use super::{Cycles, Perm, random};
use crate::{Control, Orbit, Stop};

/// So many random elements all but surely have the orbits of the group that they come from.
const DRAWS: usize = 12;
/// The most orbits of the stabiliser that are tried as the start of a row.
const TRIES: usize = 128;

/// Points in order.
type Line = Vec<usize>;

/// A group's action on lines, of which each two that may cross have one point in common. It is
/// faithful, since a point goes where its two lines cross.
pub(super) struct Crossings {
    pub(super) lines: usize,
    /// In a grid, the number of rows, which come before the columns.
    pub(super) rows: Option<usize>,
    pub(super) generators: Vec<Cycles>,
    /// The two lines through each point, the lesser first.
    through: Vec<[usize; 2]>,
}

impl Crossings {
    /// The lines of a transitive group, if it has any.
    pub(super) fn find(
        degree: usize,
        generators: &[Cycles],
        control: &Control,
    ) -> Result<Option<Self>, Stop> {
        control.check()?;
        let Some(sample) = Sample::new(degree, generators) else { return Ok(None) };
        let suborbits = sample.suborbits();
        let graph = suborbits.iter().find_map(|suborbit| {
            let star = sample.star(suborbit)?;
            let vertices = star.len() + 1;
            checked(degree, &sample.images(star, vertices)?, None, generators)
        });
        if graph.is_some() {
            return Ok(graph);
        }
        let mut blocks = Vec::new();
        for suborbit in suborbits.iter().take(TRIES) {
            control.check()?;
            let block = sample.block(suborbit[0]);
            if block.len() < degree && !blocks.contains(&block) {
                blocks.push(block);
            }
        }
        let cross =
            |(a, b): &(&Line, &Line)| a.len() * b.len() == degree && common(a, b).len() == 1;
        let pairs = blocks.iter().tuple_combinations().filter(cross);
        Ok(pairs.min_by_key(|(a, b)| a.len() + b.len()).and_then(|(row, column)| {
            let rows = sample.images(row.clone(), column.len())?;
            let columns = sample.images(column.clone(), row.len())?;
            checked(degree, &[rows, columns].concat(), Some(column.len()), generators)
        }))
    }

    /// Turns an element of the group on the lines into the same element on the points.
    pub(super) fn lifter(&self) -> impl Fn(&Perm) -> Perm {
        let points: HashMap<[usize; 2], u32> = self.through.iter().copied().zip(0..).collect();
        move |element| {
            let images = self.through.iter().map(|lines| lines.map(|line| element.image(line)));
            Perm::trusted(images.map(|[a, b]| points[&[a.min(b), a.max(b)]]))
        }
    }
}

fn common(a: &Line, b: &Line) -> Line {
    a.iter().copied().filter(|point| b.binary_search(point).is_ok()).collect()
}

fn image(line: &Line, element: &Perm) -> Line {
    line.iter().map(|&point| element.image(point)).sorted_unstable().collect()
}

/// The action on `lines`, if the points are just their crossings and the generators keep them.
fn checked(
    degree: usize,
    lines: &[Line],
    rows: Option<usize>,
    generators: &[Cycles],
) -> Option<Crossings> {
    let mut through = vec![Vec::new(); degree];
    for (index, line) in lines.iter().enumerate() {
        line.iter().for_each(|&point| through[point].push(index));
    }
    let through: Vec<[usize; 2]> =
        through.into_iter().map(|lines| lines.try_into().ok()).collect::<Option<_>>()?;
    let is_row = |line: usize| rows.is_some_and(|rows| line < rows);
    let may_cross = |&[a, b]: &[usize; 2]| rows.is_none() || is_row(a) != is_row(b);
    if !through.iter().all(may_cross) || !through.iter().all_unique() {
        return None;
    }
    let on_lines = |generator: &Cycles| {
        let generator = generator.to_perm(degree);
        let arrows = lines.iter().enumerate().map(|(from, line)| {
            let holds = |to: &usize| line.iter().all(|&p| through[generator.image(p)].contains(to));
            let to = through[generator.image(line[0])].into_iter().find(holds)?;
            (is_row(from) == is_row(to)).then_some((from, to))
        });
        arrows.collect::<Option<Vec<_>>>().map(Cycles::from_arrows)
    };
    let generators = generators.iter().map(on_lines).collect::<Option<_>>()?;
    Some(Crossings { lines: lines.len(), rows, generators, through })
}

/// Random elements of a transitive group, and of the stabiliser of point 0.
struct Sample {
    elements: Vec<Perm>,
    /// The orbit of 0 under those, which is all the points.
    all: Orbit<usize>,
    stabiliser: Vec<Perm>,
}

impl Sample {
    fn new(degree: usize, generators: &[Cycles]) -> Option<Self> {
        let mut draws = random::elements(degree, generators);
        let elements = draws.by_ref().take(DRAWS).collect_vec();
        let all = Orbit::new(0).whole(|&point| elements.iter().map(move |g| g.image(point)));
        if all.len() != degree {
            return None;
        }
        let sample = Self { elements, all, stabiliser: Vec::new() };
        let fixing = draws.take(DRAWS).map(|g| g.then(&sample.transversal(g.image(0)).inverse()));
        Some(Self { stabiliser: fixing.collect(), ..sample })
    }

    /// An element that takes 0 to `point`.
    fn transversal(&self, point: usize) -> Perm {
        let at = self.all.position(&point).expect("the sample is transitive");
        let identity = Perm::identity(self.all.len());
        self.all.path_reversed(at).fold(identity, |rest, index| self.elements[index].then(&rest))
    }

    /// The orbit of `start` under the stabiliser and `more`.
    fn orbit(&self, start: usize, more: Option<&Perm>) -> Line {
        let images =
            |&point: &usize| self.stabiliser.iter().chain(more).map(move |g| g.image(point));
        Orbit::new(start).whole(images).into_points().into_iter().sorted_unstable().collect()
    }

    /// The stabiliser's orbits on the other points, the shortest first.
    fn suborbits(&self) -> Vec<Line> {
        let mut seen = vec![false; self.all.len()];
        let mut orbits = Vec::new();
        for start in 1..seen.len() {
            if !seen[start] {
                let orbit = self.orbit(start, None);
                orbit.iter().for_each(|&point| seen[point] = true);
                orbits.push(orbit);
            }
        }
        orbits.sort_by_key(Vec::len);
        orbits
    }

    /// The least block that holds 0 and `point`.
    fn block(&self, point: usize) -> Line {
        self.orbit(0, Some(&self.transversal(point)))
    }

    /// The edges at one end of edge 0, supposing that `touching` are those at either end.
    fn star(&self, touching: &Line) -> Option<Line> {
        let vertices = touching.len() / 2 + 2;
        if vertices < 5 || vertices * (vertices - 1) / 2 != self.all.len() {
            return None;
        }
        let around = |edge| image(touching, &self.transversal(edge));
        // What touches two edges of a star is in the star, but for one edge that makes a triangle.
        let second = touching[0];
        let near = common(touching, &around(touching[0]));
        let stars = near.iter().take(2).map(|&third| {
            [0, second, third].into_iter().chain(common(&near, &around(third))).sorted().collect()
        });
        stars.into_iter().find(|star: &Line| star.len() == vertices - 1)
    }

    /// The orbit of `line`, if it has exactly `count` members.
    fn images(&self, line: Line, count: usize) -> Option<Vec<Line>> {
        let images = |line: &Line| self.elements.iter().map(|g| image(line, g)).collect_vec();
        let lines = Orbit::new(line).whole_within(count, images)?.into_points();
        (lines.len() == count).then_some(lines)
    }
}
