//! The N × N × N cube.
//!
//! Layers are two units thick, so that every piece has whole coordinates. Each piece set is an
//! orbit of the cube's rotations, and a slot is named after the layers that it lies in.

use std::cmp::Reverse;

use itertools::{Itertools, iproduct};
use orbitry_engine::Shorthand;
use orbitry_engine::puzzle::{Builder, Puzzle};

use super::solid::{Slot, Solid};
use super::unfolding::{Face, Surface};
use super::vector::Vector;
use crate::picture::Net;
use crate::{About, Arguments, Instance, Plugin, Result, Shape};

pub(super) const FACES: &str = "URFDLB";
/// Each name starts with the face that twists are counted from, so only F and B flip edges.
pub(super) const CORNERS: [&str; 8] = ["UFR", "UBR", "UBL", "UFL", "DFR", "DFL", "DBL", "DBR"];
const EDGES: [&str; 12] = ["UF", "UR", "UB", "UL", "DF", "DR", "DB", "DL", "FR", "FL", "BR", "BL"];
/// The largest cube whose pieces fit in [`Puzzle::MAX_SLOTS`].
const MAX_SIZE: usize = 105;

pub(crate) struct Cube;

impl Plugin for Cube {
    fn about(&self) -> About {
        About::new("cube", "N", "U R F D L B turn the faces of a cube, and 2U.. its inner slices")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let layers = Layers(arguments.number(2..=MAX_SIZE)?);
        let solid = layers.solid();
        let cube = layers.puzzle(&solid)?;
        let net = layers.net(&cube, &solid)?;
        shape.pictured(cube, net)
    }
}

fn normal(face: char) -> Vector {
    Vector(["RL", "UD", "FB"].map(|axis| axis.find(face).map_or(0., |end| [1., -1.][end])))
}

/// The faces in the usual colours, as on the usual net.
pub(super) fn faces() -> [Face; 6] {
    let faces = [
        ("U", "white", "F"),
        ("R", "red", "F"),
        ("F", "green", ""),
        ("D", "yellow", "F"),
        ("L", "orange", "F"),
        ("B", "blue", "R"),
    ];
    faces.map(|(name, colour, hinge)| Face { name, colour, hinge, normal: towards(name) })
}

/// The direction of the place where `faces` meet.
pub(super) fn towards(faces: &str) -> Vector {
    faces.chars().map(normal).sum()
}

/// The corner or the middle edge on `faces`, which lie `height` from the centre.
pub(super) fn cubie(faces: &str, height: f64) -> Slot {
    Slot::new(faces, towards(faces) * height).twisting(faces.chars().map(normal))
}

/// The number of layers along each axis. They are counted from a face, starting at 1.
#[derive(Clone, Copy)]
struct Layers(usize);

impl Layers {
    fn height(self, layer: usize) -> f64 {
        (self.0 + 1) as f64 - (2 * layer) as f64
    }

    /// The slot at `centre`, named by its faces and then its inner slices but the middle ones.
    fn slot(self, centre: Vector) -> Slot {
        let layers = "UDFBRL".chars().filter_map(|face| {
            let height = centre.dot(normal(face)).round() as isize;
            (height > 0).then(|| ((self.0 + 1 - height as usize) / 2, face))
        });
        let name = |(layer, face)| match layer {
            1 => format!("{face}"),
            _ => format!("{layer}{face}"),
        };
        let faces_first = layers.sorted_by_key(|&(layer, _)| Reverse(layer == 1));
        Slot::new(faces_first.map(name).join(""), centre)
    }

    /// The two slots of each edge that lie in the `layer`-th slices. A wing cannot flip in place.
    fn wings(self, layer: usize) -> impl Iterator<Item = Slot> {
        let ends = iproduct!(EDGES, FACES.chars());
        let ends = ends.filter(|&(edge, end)| edge.chars().all(|face| adjacent(face, end)));
        ends.map(move |(edge, end)| {
            self.slot(towards(edge) * self.height(1) + normal(end) * self.height(layer))
        })
    }

    /// The slots on each face that lie `row` layers from a side and `column` layers from the side
    /// before it, going clockwise.
    fn centres(self, row: usize, column: usize) -> impl Iterator<Item = Slot> {
        let sides = iproduct!(FACES.chars(), FACES.chars()).filter(|&(a, b)| adjacent(a, b));
        sides.map(move |(face, side)| {
            let out = normal(face);
            let up = normal(side);
            let left = out.cross(up);
            self.slot(out * self.height(1) + up * self.height(row) + left * self.height(column))
                .coloured(face)
        })
    }

    fn solid(self) -> Solid {
        let mut solid = Solid::default();
        let size = self.0;
        let surface = self.height(1);
        // An even cube has no middle pieces, and gives their names to its outermost orbits.
        let odd = size % 2 == 1;
        solid.add("corners", CORNERS.map(|faces| cubie(faces, surface)));
        if odd {
            solid.add("edges", EDGES.map(|faces| cubie(faces, surface)));
        }
        for layer in 2..=size / 2 {
            let name = if odd || layer > 2 { &format!("wings{layer}") } else { "edges" };
            solid.add(name, self.wings(layer));
        }
        if odd {
            let fixed = |face| self.slot(normal(face) * surface).coloured(face);
            solid.add("centres", FACES.chars().map(fixed));
        }
        for (row, column) in iproduct!(2..=size / 2, 2..=size.div_ceil(2)) {
            let plain = !odd && (row, column) == (2, 2);
            let name = if plain { "centres" } else { &format!("centres{row}_{column}") };
            solid.add(name, self.centres(row, column));
        }
        solid
    }

    fn net(self, cube: &Puzzle, solid: &Solid) -> Result<Net> {
        let (height, gap) = (self.0 as f64, 2. / 3.);
        let surface =
            Surface { faces: &faces(), height, gap, down: normal('D'), turns_faces: true };
        let sides = |centre: Vector| {
            FACES.chars().map(normal).map(|out| (out, centre.dot(out) + 1.)).collect()
        };
        surface.net(cube, solid, &[], sides)
    }

    /// Notation seldom goes far past the middle, and on a big cube those moves are costly.
    fn widest(self) -> usize {
        self.0.min(self.0 / 2 + 4)
    }

    /// `3r` is `3Rw`, and both `2-3Rw` and `2-3r` are `2R 3R`.
    fn shorthands(self, face: char) -> impl Iterator<Item = Shorthand> {
        let small = face.to_ascii_lowercase();
        let opposite = FACES.chars().find(|&other| normal(other).dot(normal(face)) < 0.);
        let slice = move |layer| match opposite {
            _ if layer == 1 => format!("{face}"),
            Some(opposite) if layer == self.0 => format!("{opposite}'"),
            _ => format!("{layer}{face}"),
        };
        let wide = (2..=self.widest())
            .map(move |width| Shorthand::new(format!("{width}{small}"), format!("{width}{face}w")));
        wide.chain((1..=self.widest()).tuple_combinations().flat_map(move |(first, last)| {
            let slices = (first..=last).map(slice).join(" ");
            [format!("{face}w"), format!("{small}")]
                .map(|name| Shorthand::new(format!("{first}-{last}{name}"), &slices))
        }))
    }

    fn puzzle(self, solid: &Solid) -> Result<Puzzle> {
        let size = self.0;
        let turn = |face, first, last| {
            solid.turn(normal(face), 4, self.height(last) - 1.0..self.height(first) + 1.)
        };
        let mut cube = solid.builder();
        for (layer, face) in iproduct!(1..size, FACES.chars()) {
            let name = if layer == 1 { format!("{face}") } else { format!("{layer}{face}") };
            // On two layers, D, L and B only repeat U, R and F with the cube held another way.
            let searched = layer <= size / 2 && (size > 2 || "URF".contains(face));
            let motion = turn(face, layer, layer)?;
            cube =
                if searched { cube.generator(name, motion) } else { cube.input_only(name, motion) };
        }
        for face in FACES.chars() {
            for name in [format!("{face}w"), face.to_lowercase().to_string()] {
                cube = cube.input_only(name, turn(face, 1, 2)?);
            }
            for width in 2..=self.widest() {
                cube = cube.input_only(format!("{width}{face}w"), turn(face, 1, width)?);
            }
            cube = self.shorthands(face).fold(cube, Builder::shorthand);
        }
        if size > 2 {
            for (name, face) in [("M", 'L'), ("E", 'D'), ("S", 'F')] {
                cube = cube.input_only(name, turn(face, size.div_ceil(2), size / 2 + 1)?);
            }
        }
        for (name, face) in [("x", 'R'), ("y", 'U'), ("z", 'F')] {
            cube = cube.input_only(name, turn(face, 1, size)?);
        }
        Ok(cube.build()?)
    }
}

fn adjacent(a: char, b: char) -> bool {
    normal(a).dot(normal(b)) == 0.
}

#[cfg(test)]
mod tests {
    use orbitry_engine::Action;

    use super::*;

    fn of_size(size: usize) -> Puzzle {
        Layers(size).puzzle(&Layers(size).solid()).unwrap()
    }

    fn after(cube: &Puzzle, sequence: &str) -> String {
        let word = cube.moves().parse(sequence).unwrap();
        cube.write_state(&cube.replay(&cube.goal(), &word).unwrap())
    }

    #[test]
    fn every_visible_piece_has_one_slot() {
        for size in (2..=9).chain([MAX_SIZE]) {
            let cube = Layers(size).solid().builder().build().unwrap();
            let names = cube.sets().iter().flat_map(|set| set.slot_names());
            assert_eq!(names.unique().count(), size.pow(3) - (size - 2).pow(3));
        }
    }

    #[test]
    fn big_cubes_name_their_slots_by_layer() {
        let cube = of_size(5);
        let firsts =
            cube.sets().iter().map(|set| format!("{} {}", set.name(), set.slot_names()[0]));
        let wanted =
            "corners UFR, edges UF, wings2 UF2R, centres U, centres2_2 U2B2R, centres2_3 U2R";
        assert_eq!(firsts.format(", ").to_string(), wanted);
    }

    /// The twists are those of Kociemba's cubie model.
    #[test]
    fn faces_turn_clockwise_with_the_standard_twists() {
        let cube = of_size(3);
        let centres = "U R F D L B";
        for (turn, corners, edges) in [
            ("U", "2 3 4 1 5 6 7 8", "2 3 4 1 5 6 7 8 9 10 11 12"),
            ("R", "5+2 1+1 3 4 8+1 6 7 2+2", "1 9 3 4 5 11 7 8 6 10 2 12"),
            ("F", "4+1 2 3 6+2 1+2 5+1 7 8", "10+1 2 3 4 9+1 6 7 8 1+1 5+1 11 12"),
        ] {
            assert_eq!(after(&cube, turn), format!("{corners} / {edges} / {centres}"));
        }
    }

    #[test]
    fn wide_moves_slices_and_rotations_are_their_layers() {
        for (size, left, right) in [
            (2, "x y z", "R L' U D' F B'"),
            (3, "x y z", "R M' L' U E' D' F S B'"),
            (3, "r Uw 2Fw", "R M' U E' F S"),
            (3, "[y: R]", "B"),
            (4, "3Rw M", "R 2R 3R 2L 2R'"),
            (7, "M 5Uw", "4L y 2D D"),
            (7, "2-3Rw' 3r2 (1-2f U)'", "2R' 3R' 3Rw2 U' Fw'"),
            (3, "2-3Uw", "Dw'"),
        ] {
            let cube = of_size(size);
            assert_eq!(after(&cube, left), after(&cube, right), "{left} on {size}");
        }
    }
}
