//! The pyraminx, the skewb and the megaminx.

use std::f64::consts::TAU;

use itertools::{Itertools, iproduct};
use orbitry_engine::Shorthand;
use orbitry_engine::puzzle::Builder;

use super::cube::{self, CORNERS, FACES, cubie, towards};
use super::solid::{Slot, Solid};
use super::unfolding::{Face, Surface, sides};
use super::vector::Vector;
use crate::{About, Arguments, Error, Instance, Plugin, Result, Shape};

/// A move's name, and the direction that it turns about.
type Axis = (&'static str, Vector);

/// A solid whose moves each turn the pieces beyond a plane.
struct Polyhedron<'a> {
    solid: Solid,
    /// The pieces that no move shifts, and that have no slots.
    fixed: Vec<Slot>,
    /// Each move, with the height of its plane.
    cuts: Vec<(Axis, f64)>,
    order: u8,
    surface: Surface<'a>,
}

impl Polyhedron<'_> {
    fn open(&self, shorthands: Vec<Shorthand>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let mut builder = shorthands.into_iter().fold(self.solid.builder(), Builder::shorthand);
        for &((name, axis), height) in &self.cuts {
            builder = builder.generator(name, self.solid.turn(axis, self.order, height..)?);
        }
        let puzzle = builder.build()?;
        let planes = self.cuts.iter().map(|&((_, axis), height)| (axis, height)).collect_vec();
        let net = self.surface.net(&puzzle, &self.solid, &self.fixed, |at| sides(at, &planes))?;
        shape.pictured(puzzle, net)
    }
}

/// The piece that lies between some axes.
fn between(axes: &[&Axis], separator: &str) -> Slot {
    let name = axes.iter().map(|a| a.0).join(separator);
    let directions = axes.iter().map(|a| a.1);
    Slot::new(name, directions.clone().sum()).twisting(directions)
}

fn refuse(arguments: Arguments<'_>) -> Result<()> {
    match arguments.text() {
        "" => Ok(()),
        found => Err(Error::input(format!("expected no arguments, found `{found}`"))),
    }
}

pub(crate) struct Pyraminx;

impl Plugin for Pyraminx {
    fn about(&self) -> About {
        About::new(
            "pyraminx",
            "nothing or tips",
            "U L R B turn the corners of a tetrahedron, and u l r b any tips",
        )
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let has_tips = match arguments.text() {
            "" => false,
            "tips" => true,
            found => {
                return Err(Error::input(format!("expected `tips` or nothing, found `{found}`")));
            }
        };
        let base = |degrees| Vector::on_sphere(-1. / 3., degrees);
        let top = Vector::on_sphere(1., 0.);
        let vertices = [("U", top), ("L", base(-60.)), ("R", base(60.)), ("B", base(180.))];
        let tips = [("u", top), ("l", vertices[1].1), ("r", vertices[2].1), ("b", vertices[3].1)];
        let piece = |(name, vertex): Axis, height| {
            let others = vertices.iter().map(|other| other.1).filter(|own| own.dot(vertex) < 0.);
            Slot::new(name, vertex * height).twisting(others)
        };
        let mut solid = Solid::default();
        solid.add("corners", vertices.map(|vertex| piece(vertex, 1.)));
        solid.add("edges", vertices.iter().combinations(2).map(|ends| between(&ends, "")));
        // The faces lie 1 from the centre and the vertices 3, so each layer is 4/3 thick.
        let mut cuts = vertices.map(|vertex| (vertex, 1. / 3.)).to_vec();
        if has_tips {
            solid.add("tips", tips.map(|tip| piece(tip, 2.)));
            cuts.extend(tips.map(|tip| (tip, 5. / 3.)));
        }
        let faces = [
            ("F", "green", "", 3),
            ("L", "red", "F", 2),
            ("R", "blue", "F", 1),
            ("D", "yellow", "F", 0),
        ];
        let faces = &faces.map(|(name, colour, hinge, opposite)| Face {
            name,
            colour,
            hinge,
            normal: vertices[opposite].1 * -1.,
        });
        let surface = Surface { faces, height: 1., gap: 0.3, down: top * -1., turns_faces: false };
        Polyhedron { solid, fixed: Vec::new(), cuts, order: 3, surface }.open(Vec::new(), shape)
    }
}

pub(crate) struct Skewb;

impl Plugin for Skewb {
    fn about(&self) -> About {
        About::new("skewb", "", "U L R B turn half a cube about a corner, and UFR stays put")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        refuse(arguments)?;
        let centre = |face: char| Slot::new(face, towards(&face.to_string())).coloured(face);
        let mut solid = Solid::default();
        solid.add("corners", CORNERS.map(|faces| cubie(faces, 1.)));
        solid.add("centres", FACES.chars().map(centre));
        // The World Cube Association's notation.
        let axes = [("U", "UBL"), ("L", "DFL"), ("R", "DBR"), ("B", "DBL")];
        let cuts = axes.map(|(name, corner)| ((name, towards(corner)), 0.)).to_vec();
        let faces = &cube::faces();
        let surface =
            Surface { faces, height: 1., gap: 0.2, down: towards("D"), turns_faces: false };
        Polyhedron { solid, fixed: Vec::new(), cuts, order: 3, surface }.open(Vec::new(), shape)
    }
}

pub(crate) struct Megaminx;

impl Plugin for Megaminx {
    fn about(&self) -> About {
        About::new("megaminx", "", "U F L R BL BR FL FR DL DR B D turn the faces of a dodecahedron")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        refuse(arguments)?;
        // The dot product of two neighbouring faces. For any other two it is negative.
        let near = 5f64.sqrt().recip();
        let faces = [
            ("U", 1., 0., "white", ""),
            ("F", near, 0., "green", "U"),
            ("L", near, -72., "purple", "U"),
            ("R", near, 72., "red", "U"),
            ("BL", near, -144., "yellow", "U"),
            ("BR", near, 144., "blue", "U"),
            ("FL", -near, -36., "sky", "D"),
            ("FR", -near, 36., "cream", "D"),
            ("DL", -near, -108., "orange", "D"),
            ("DR", -near, 108., "pink", "R"),
            ("B", -near, 180., "lime", "D"),
            ("D", -1., 0., "grey", "DR"),
        ];
        let faces = &faces.map(|(name, height, degrees, colour, hinge)| Face {
            name,
            colour,
            hinge,
            normal: Vector::on_sphere(height, degrees),
        });
        let axes = faces.each_ref().map(|face| (face.name, face.normal));
        let meet =
            |faces: &Vec<&Axis>| faces.iter().tuple_combinations().all(|(a, b)| a.1.dot(b.1) > 0.);
        let mut solid = Solid::default();
        for (set, sides) in [("corners", 3), ("edges", 2)] {
            let pieces = axes.iter().combinations(sides).filter(meet);
            solid.add(set, pieces.map(|faces| between(&faces, "_")));
        }
        // Along a face, its own pieces reach at least 1 + near, and the others at most 2 near.
        let cuts = axes.map(|axis| (axis, 1.)).to_vec();
        let height = 1.4;
        let fixed = axes.map(|(name, normal)| Slot::new(name, normal * height)).into();
        let surface = Surface { faces, height, gap: 0.15, down: towards("F"), turns_faces: true };
        Polyhedron { solid, fixed, cuts, order: 5, surface }.open(all_but_a_face(&axes), shape)
    }
}

/// The moves of competition scrambles. `R++` turns all but the face `L` by two fifths, and `D++` all but
/// `U`. To the centres, that is a turn of the face alone, after which the puzzle is held otherwise.
fn all_but_a_face(axes: &[Axis]) -> Vec<Shorthand> {
    let mut shorthands = Vec::new();
    for &(held, axis) in axes {
        let name = match held {
            "L" => "R",
            "U" => "D",
            _ => continue,
        };
        for (signs, fifths) in [("++", 2), ("--", -2)] {
            let rotate = axis.rotation_by(-TAU * f64::from(fifths) / 5.);
            let pairs = iproduct!(axes, axes).filter(|(a, b)| rotate(a.1).key() == b.1.key());
            let turn = Shorthand::new(format!("{name}{signs}"), format!("{held}^{fifths}"));
            shorthands.push(turn.regripping(pairs.map(|(from, to)| (from.0, to.0))));
        }
    }
    shorthands
}
