//! The pyraminx, the skewb and the megaminx.

use itertools::Itertools;
use orbitry_engine::puzzle::Puzzle;

use super::cube::{CORNERS, FACES, cubie, towards};
use super::solid::{Slot, Solid};
use super::vector::Vector;
use crate::{About, Arguments, Error, Instance, Plugin, Result, Shape};

/// A move's name, and the direction that it turns about.
type Axis = (&'static str, Vector);

/// The puzzle whose moves turn the pieces beyond `cut` along each axis.
fn turning(solid: &Solid, axes: &[Axis], order: u8, cut: f64) -> Result<Puzzle> {
    let mut puzzle = solid.builder();
    for &(name, axis) in axes {
        puzzle = puzzle.generator(name, solid.turn(axis, order, cut..)?);
    }
    Ok(puzzle.build()?)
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
        About::new("pyraminx", "", "U L R B turn the corners of a tetrahedron without tips")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        refuse(arguments)?;
        let base = |degrees| Vector::on_sphere(-1. / 3., degrees);
        let top = Vector::on_sphere(1., 0.);
        let vertices = [("U", top), ("L", base(-60.)), ("R", base(60.)), ("B", base(180.))];
        let corner = |(name, vertex): Axis| {
            let others = vertices.iter().filter(|other| other.0 != name);
            Slot::new(name, vertex).twisting(others.map(|other| other.1))
        };
        let mut solid = Solid::default();
        solid.add("corners", vertices.map(corner));
        solid.add("edges", vertices.iter().combinations(2).map(|ends| between(&ends, "")));
        shape.permutation(turning(&solid, &vertices, 3, 0.)?)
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
        let axes = axes.map(|(name, corner)| (name, towards(corner)));
        shape.permutation(turning(&solid, &axes, 3, 0.)?)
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
            ("U", 1., 0.),
            ("F", near, 0.),
            ("L", near, -72.),
            ("R", near, 72.),
            ("BL", near, -144.),
            ("BR", near, 144.),
            ("FL", -near, -36.),
            ("FR", -near, 36.),
            ("DL", -near, -108.),
            ("DR", -near, 108.),
            ("B", -near, 180.),
            ("D", -1., 0.),
        ];
        let faces = faces.map(|(name, height, degrees)| (name, Vector::on_sphere(height, degrees)));
        let meet =
            |faces: &Vec<&Axis>| faces.iter().tuple_combinations().all(|(a, b)| a.1.dot(b.1) > 0.);
        let mut solid = Solid::default();
        for (set, sides) in [("corners", 3), ("edges", 2)] {
            let pieces = faces.iter().combinations(sides).filter(meet);
            solid.add(set, pieces.map(|faces| between(&faces, "_")));
        }
        // Along a face, its own pieces reach at least 1 + near, and the others at most 2 near.
        shape.permutation(turning(&solid, &faces, 5, 1.)?)
    }
}
