//! A puzzle drawn as a graph whose automorphisms are its symmetries.
//!
//! The core's points come first among the vertices, and then its colours. Each move labels an edge
//! from each point that it moves to the image. Points are tied to their slots, and that is all the
//! twist needs: the moves turn a slot in every way, so what keeps them and the slots normalises it.

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;

use super::effects::effects;
use super::legality::Legality;
use crate::group::graph::{Edge, Graph};
use crate::group::mix;
use crate::puzzle::core::Core;
use crate::puzzle::transform::Arrow;
use crate::puzzle::{Legend, Puzzle};
use crate::{Control, Stop};

/// The most points moved, summed over the moves, whatever the memory.
const MAX_EDGES: usize = 1 << 26;

/// What a vertex stands for.
#[derive(Clone, Copy)]
enum Sort {
    Point,
    Move,
    /// Several moves that do the same to every state.
    Effect,
    Colour,
    Slot,
    Bandage,
    Hold,
    /// The label of one relation.
    Relation,
}

impl Sort {
    /// The colour of a vertex of this sort that has some `invariant`.
    const fn colour(self, invariant: u64) -> u64 {
        (self as u64) << 56 | invariant & ((1 << 56) - 1)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Diagram {
    pub(super) graph: Graph,
    pub(super) legend: Legend,
    /// The label that no edge has, which is kept for drawing a state.
    shows: u32,
    /// The vertices that stand for what the moves do to the states.
    pub(super) effects: std::ops::Range<usize>,
    pub(super) closed_under_inverse: bool,
}

impl Legend {
    /// The edges with `label` that say that `slot` holds `code`.
    fn edges(
        &self,
        core: &Core,
        label: u32,
        (slot, code): (usize, u32),
    ) -> impl Iterator<Item = Edge> {
        let points = core.points() as u32;
        self.shown(core, slot, code).map(move |(point, colour)| [label, point, points + colour])
    }
}

#[derive(Default)]
struct Sketch {
    colours: Vec<u64>,
    edges: Vec<Edge>,
}

impl Sketch {
    fn vertex(&mut self, sort: Sort, invariant: u64) -> u32 {
        self.colours.push(sort.colour(invariant));
        self.colours.len() as u32 - 1
    }

    fn relation(&mut self) -> u32 {
        self.vertex(Sort::Relation, self.colours.len() as u64)
    }
}

/// A move as the core and the rules see it: its sorted arrows, and the holds that it grips.
type CoreMove = (Vec<Arrow>, Vec<u32>);

impl Diagram {
    pub(super) fn new(puzzle: &Puzzle, core: &Core, control: &Control) -> Result<Self, Stop> {
        let legend = Legend::new(puzzle, core);
        let legality = Legality::new(puzzle, core, control)?;
        let core_moves = core_moves(puzzle, core, &legality, control)?;
        let mut sketch = Sketch::default();
        sketch.colours.resize(core.points(), Sort::Point.colour(0));
        sketch.colours.resize(core.points() + legend.colours, Sort::Colour.colour(0));
        let [goal, forbids, has, shows] = [(); 4].map(|()| sketch.relation());

        let coloured = (0..).zip(&legend.goal);
        sketch
            .edges
            .extend(coloured.map(|(point, colour)| [goal, point, core.points() as u32 + colour]));
        for &placed in &legality.forbidden {
            sketch.edges.extend(legend.edges(core, forbids, placed));
        }
        for slot in (0..core.len()).filter(|&slot| core.part(slot).twists > 1) {
            let vertex = sketch.vertex(Sort::Slot, 0);
            let first = core.first_point(slot) as u32;
            sketch.edges.extend((0..core.part(slot).twists).map(|t| [has, vertex, first + t]));
        }
        let bandages =
            (0..legality.bandages).map(|_| sketch.vertex(Sort::Bandage, 0)).collect_vec();
        // The holds of identical pieces in a loose bandage hang from it by their label.
        let mut labels = HashMap::new();
        for hold in legality.holds.iter().filter(|hold| hold.copies.is_some()) {
            labels.entry(hold.copies).or_insert_with(|| {
                let vertex = sketch.vertex(Sort::Bandage, 1);
                sketch.edges.push([has, bandages[hold.bandage], vertex]);
                vertex
            });
        }
        let first_hold = sketch.colours.len() as u32;
        for hold in &legality.holds {
            let vertex = sketch.vertex(Sort::Hold, hold.always.into());
            let owner = labels.get(&hold.copies).unwrap_or(&bandages[hold.bandage]);
            sketch.edges.push([has, *owner, vertex]);
            sketch
                .edges
                .extend(hold.when.iter().flat_map(|&placed| legend.edges(core, vertex, placed)));
        }

        let effects =
            effects(puzzle, core, &legend.goal, core_moves.iter().map(|m| &m.0[..]), control)?;
        let merged = !effects.iter().all_unique();
        let first_move = sketch.colours.len();
        let mut images = (0..core.points()).collect_vec();
        for (arrows, gripped) in &core_moves {
            let moved = arrows.iter().flat_map(|&arrow| core.on_points(arrow)).collect_vec();
            let vertex = sketch.vertex(Sort::Move, cycle_type(&moved, &mut images));
            sketch.edges.extend(moved.iter().map(|&(from, to)| [vertex, from as u32, to as u32]));
            sketch.edges.extend(gripped.iter().map(|hold| [has, vertex, first_hold + hold]));
        }
        let first_effect = if merged { sketch.colours.len() } else { first_move };
        if merged {
            sketch
                .colours
                .resize(first_effect + effects.iter().unique().count(), Sort::Effect.colour(0));
            let owned = effects.iter().zip(first_move as u32..);
            sketch.edges.extend(owned.map(|(effect, m)| [has, first_effect as u32 + effect, m]));
        }

        let closed_under_inverse =
            puzzle.moves.is_undirected() || closed_under_inverse(&core_moves);
        let effects = first_effect..sketch.colours.len();
        control.check()?;
        let graph = Graph::new(sketch.colours, sketch.edges);
        Ok(Self { graph, legend, shows, effects, closed_under_inverse })
    }

    /// The graph with a state drawn on it, whose automorphisms are the symmetries of that state.
    pub(super) fn with_state(&self, core: &Core, codes: &[u32]) -> Graph {
        let placed = codes.iter().copied().enumerate();
        self.graph.with(placed.flat_map(|placed| self.legend.edges(core, self.shows, placed)))
    }
}

/// The searched moves that differ, and do something.
fn core_moves(
    puzzle: &Puzzle,
    core: &Core,
    legality: &Legality,
    control: &Control,
) -> Result<Vec<CoreMove>, Stop> {
    let mut core_moves = Vec::new();
    let mut edges = 0;
    for &m in puzzle.moves.searched() {
        control.check()?;
        let mut arrows = core.arrows(puzzle, m);
        arrows.sort_unstable();
        edges += arrows.iter().map(|arrow| usize::from(arrow.twists)).sum::<usize>();
        if edges > (control.memory() / Graph::EDGE_BYTES).min(MAX_EDGES) {
            return Err(Stop::Memory);
        }
        core_moves.push((arrows, legality.gripped_by(m)));
    }
    core_moves.retain(|(arrows, gripped)| !arrows.is_empty() || !gripped.is_empty());
    core_moves.sort_unstable();
    core_moves.dedup();
    Ok(core_moves)
}

fn closed_under_inverse(core_moves: &[CoreMove]) -> bool {
    let moves: HashSet<&[Arrow]> = core_moves.iter().map(|m| &m.0[..]).collect();
    let back = |&Arrow { from, to, twist, twists }: &Arrow| Arrow {
        from: to,
        to: from,
        twist: (twists - twist) % twists,
        twists,
    };
    moves.iter().all(|arrows| moves.contains(arrows.iter().map(back).sorted_unstable().as_slice()))
}

/// A hash of the lengths of the cycles, which counting edges cannot see. `images` is the identity
/// before and after.
fn cycle_type(moved: &[(usize, usize)], images: &mut [usize]) -> u64 {
    moved.iter().for_each(|&(point, image)| images[point] = image);
    let lengths = moved.iter().map(|&(mut point, _)| {
        let mut length = 0;
        while images[point] != point {
            point = std::mem::replace(&mut images[point], point);
            length += 1;
        }
        length
    });
    lengths.filter(|&length| length > 0).fold(0, |sum, length| sum.wrapping_add(mix(0, length)))
}
