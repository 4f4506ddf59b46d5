//! Recognises points as the crossings of lines: the cells of a grid, or the edges of a complete
//! graph, whose lines are the stars at its vertices. The group then acts on far fewer points.
//!
//! The lines are guessed from the orbits of a point's stabiliser, using random elements, and then
//! checked against every generator. A poor draw can miss a structure, but never invent one.

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::{Cycles, Perm, random};
use crate::{Control, Stop};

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
    /// A Schreier tree: the point that each is reached from, and by which element.
    parents: Vec<Option<(usize, usize)>>,
    stabiliser: Vec<Perm>,
}

impl Sample {
    fn new(degree: usize, generators: &[Cycles]) -> Option<Self> {
        let mut draws = random::elements(degree, generators);
        let elements = draws.by_ref().take(DRAWS).collect_vec();
        let (mut parents, mut reached, mut next) = (vec![None; degree], vec![0], 0);
        while let Some(&point) = reached.get(next) {
            for (index, element) in elements.iter().enumerate() {
                let image = element.image(point);
                if image != 0 && parents[image].is_none() {
                    parents[image] = Some((point, index));
                    reached.push(image);
                }
            }
            next += 1;
        }
        if reached.len() != degree {
            return None;
        }
        let sample = Self { elements, parents, stabiliser: Vec::new() };
        let fixing = draws.take(DRAWS).map(|g| g.then(&sample.reaching(g.image(0)).inverse()));
        Some(Self { stabiliser: fixing.collect(), ..sample })
    }

    /// An element that takes 0 to `point`.
    fn reaching(&self, point: usize) -> Perm {
        let path = std::iter::successors(self.parents[point], |step| self.parents[step.0]);
        let identity = Perm::identity(self.parents.len());
        path.fold(identity, |rest, (_, index)| self.elements[index].then(&rest))
    }

    /// The orbit of `start` under the stabiliser and `more`, marked in `seen`.
    fn orbit(&self, start: usize, more: Option<&Perm>, seen: &mut [bool]) -> Line {
        let (mut orbit, mut open) = (Vec::new(), vec![start]);
        while let Some(point) = open.pop() {
            if !std::mem::replace(&mut seen[point], true) {
                orbit.push(point);
                open.extend(self.stabiliser.iter().chain(more).map(|g| g.image(point)));
            }
        }
        orbit.sort_unstable();
        orbit
    }

    /// The stabiliser's orbits on the other points, the shortest first.
    fn suborbits(&self) -> Vec<Line> {
        let mut seen = vec![false; self.parents.len()];
        let orbits = (1..seen.len()).map(|point| self.orbit(point, None, &mut seen));
        orbits.filter(|orbit| !orbit.is_empty()).sorted_by_key(Vec::len).collect()
    }

    /// The least block that holds 0 and `point`.
    fn block(&self, point: usize) -> Line {
        self.orbit(0, Some(&self.reaching(point)), &mut vec![false; self.parents.len()])
    }

    /// The edges at one end of edge 0, supposing that `touching` are those at either end.
    fn star(&self, touching: &Line) -> Option<Line> {
        let vertices = touching.len() / 2 + 2;
        if vertices < 5 || vertices * (vertices - 1) / 2 != self.parents.len() {
            return None;
        }
        let around = |edge| image(touching, &self.reaching(edge));
        // What touches two edges of a star is in the star, but for one edge that makes a triangle.
        let (second, near) = (touching[0], common(touching, &around(touching[0])));
        let stars = near.iter().take(2).map(|&third| {
            [0, second, third].into_iter().chain(common(&near, &around(third))).sorted().collect()
        });
        stars.into_iter().find(|star: &Line| star.len() == vertices - 1)
    }

    /// The orbit of `line`, if it has exactly `count` members.
    fn images(&self, line: Line, count: usize) -> Option<Vec<Line>> {
        let (mut lines, mut seen, mut open) = (Vec::new(), HashSet::new(), vec![line]);
        while let Some(line) = open.pop().filter(|_| lines.len() <= count) {
            if seen.insert(line.clone()) {
                open.extend(self.elements.iter().map(|element| image(&line, element)));
                lines.push(line);
            }
        }
        (lines.len() == count).then_some(lines)
    }
}
