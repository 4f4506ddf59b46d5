//! The net of a regular solid.
//!
//! The solid is rolled from face to face, and each face is printed where it touches the paper. A piece's
//! sticker is what is left of a face once the planes that bound the piece have cut it.

use std::f64::consts::TAU;

use itertools::Itertools;
use orbitry_engine::puzzle::Puzzle;

use super::solid::{Slot, Solid};
use super::vector::Vector;
use crate::Result;
use crate::picture::{Lettering, Net, Paint, Point, Sticker, polygon};

/// Far below the size of a sticker, and far above the error of a rotation.
const EPSILON: f64 = 1e-6;

pub(super) struct Face {
    pub(super) name: &'static str,
    pub(super) colour: &'static str,
    /// A unit vector.
    pub(super) normal: Vector,
    /// The face that it hangs from in the net. The one that names none lies flat.
    pub(super) hinge: &'static str,
}

/// The points whose dot product with a direction is at most a height.
pub(super) type HalfSpace = (Vector, f64);

pub(super) struct Surface<'a> {
    /// In the order in which their stickers are written.
    pub(super) faces: &'a [Face],
    /// How far they lie from the centre, and from each other in the net.
    pub(super) height: f64,
    pub(super) gap: f64,
    /// The direction that points down the page on the face that lies flat.
    pub(super) down: Vector,
    /// Whether the moves turn about the faces, so that a centre tells which face it is on.
    pub(super) turns_faces: bool,
}

/// Where a face lies on the page.
#[derive(Clone, Copy)]
struct Print {
    centre: Point,
    right: Vector,
    down: Vector,
}

impl Print {
    fn flat(self, point: Vector) -> Point {
        (self.centre.0 + point.dot(self.right), self.centre.1 + point.dot(self.down))
    }
}

/// The side of each of some `cuts` that a piece at `centre` lies on.
pub(super) fn sides(centre: Vector, cuts: &[HalfSpace]) -> Vec<HalfSpace> {
    let side = |&(axis, height): &HalfSpace| match centre.dot(axis) < height {
        true => (axis, height),
        false => (axis * -1., -height),
    };
    cuts.iter().map(side).collect()
}

impl Surface<'_> {
    fn print(&self, face: &Face) -> Print {
        let Some(parent) = self.faces.iter().find(|other| other.name == face.hinge) else {
            let right = face.normal.cross(self.down).unit();
            return Print { centre: (0., 0.), right, down: right.cross(face.normal) };
        };
        let before = self.print(parent);
        let angle = parent.normal.dot(face.normal).acos();
        let hinge = parent.normal.cross(face.normal).unit();
        let step = 2. * self.height * (angle / 2.).tan() + self.gap;
        let roll = hinge.rotation_by(-angle);
        let centre = before.flat(hinge.cross(parent.normal) * step);
        Print { centre, right: roll(before.right), down: roll(before.down) }
    }

    fn outline(&self, face: &Face, Print { right, down, .. }: Print) -> Vec<Vector> {
        let corner = |(x, y): Point| (face.normal + right * x + down * y) * self.height;
        let sheet = [(-9., -9.), (9., -9.), (9., 9.), (-9., 9.)].map(corner).to_vec();
        let others = self.faces.iter().filter(|other| other.name != face.name);
        others.fold(sheet, |outline, other| clip(&outline, (other.normal, self.height)))
    }

    /// The net of `puzzle`, which was made from `solid`. `bounds` gives the sides of the piece at a
    /// place. There are `fixed` pieces too, which have no slots.
    pub(super) fn net(
        &self,
        puzzle: &Puzzle,
        solid: &Solid,
        fixed: &[Slot],
        bounds: impl Fn(Vector) -> Vec<HalfSpace>,
    ) -> Result<Net> {
        let prints = self.faces.iter().map(|face| self.print(face)).collect_vec();
        let outlines = self.faces.iter().zip(&prints).map(|(face, &own)| self.outline(face, own));
        let outlines = outlines.collect_vec();
        let colours: Vec<_> = self.faces.iter().map(|face| face.colour.parse()).try_collect()?;
        let slots = solid.slots().iter().enumerate().map(|(at, slot)| (Some(at), slot));
        let mut stickers = Vec::new();
        let mut faces = Vec::new();
        for (number, slot) in slots.chain(fixed.iter().map(|slot| (None, slot))) {
            let bounds = bounds(slot.centre);
            let on_face = |face: usize| {
                let cut = bounds.iter().fold(outlines[face].clone(), |own, &by| clip(&own, by));
                let flat = cut.into_iter().map(|corner| prints[face].flat(corner)).collect_vec();
                (polygon::area(&flat) > EPSILON).then_some((face, flat))
            };
            let near = self.faces.iter().positions(|face| face.normal.dot(slot.centre) > 0.);
            let mut own = near.filter_map(on_face).collect_vec();
            self.sort_by_twist(slot, &mut own);
            for (face, polygon) in own {
                stickers.push(Sticker::new(number, colours[face], polygon));
                faces.push(face);
            }
        }
        let lettering = self.lettering(&stickers, &faces, &prints);
        let net = Net::new(puzzle, stickers)?;
        Ok(lettering.into_iter().fold(net, Net::lettered))
    }

    /// Puts the stickers of a slot in an order that every turn keeps, up to the twist that it gives.
    fn sort_by_twist<T>(&self, slot: &Slot, stickers: &mut [(usize, T)]) {
        let axis = slot.centre.unit();
        let normal = |sticker: &(usize, T)| self.faces[sticker.0].normal;
        if let Some(&first) = slot.stickers.first() {
            let clockwise = |to: Vector| {
                let along = first.dot(to) - first.dot(axis) * to.dot(axis);
                (to.cross(first).dot(axis).atan2(along) + EPSILON).rem_euclid(TAU)
            };
            stickers.sort_by(|a, b| clockwise(normal(a)).total_cmp(&clockwise(normal(b))));
        } else if let [a, b] = stickers
            && normal(a).cross(normal(b)).dot(axis) < 0.
        {
            // A wing cannot flip in place, since it has a left and a right hand.
            std::mem::swap(a, b);
        }
    }

    /// Face after face, each by rows, if they all have names of one letter.
    fn lettering(
        &self,
        stickers: &[Sticker],
        faces: &[usize],
        prints: &[Print],
    ) -> Option<Lettering> {
        let paint = |face: &Face| {
            let (colour, initial) = (face.colour.parse().ok()?, face.colour.chars().next()?);
            Some(Paint { colour, initial, face: face.name.chars().exactly_one().ok()? })
        };
        let paints = self.faces.iter().map(paint).collect::<Option<_>>()?;
        let place = |&at: &usize| {
            let (x, y) = polygon::middle(&stickers[at].polygon);
            let centre = prints[faces[at]].centre;
            (faces[at], [y - centre.1, x - centre.0].map(|own| (own / self.gap).round() as i32))
        };
        let order = (0..stickers.len()).sorted_by_cached_key(place).collect_vec();
        let is_centre = |at: &usize| self.turns_faces && place(at).1 == [0, 0];
        let centres = order.iter().positions(is_centre).collect();
        Some(Lettering { paints, order, centres })
    }
}

/// The part of a convex polygon that lies in a half-space.
fn clip(polygon: &[Vector], (axis, height): HalfSpace) -> Vec<Vector> {
    let mut kept = Vec::new();
    for (&a, &b) in polygon.iter().circular_tuple_windows() {
        let [over_a, over_b] = [a, b].map(|corner| corner.dot(axis) - height);
        kept.extend((over_a < EPSILON).then_some(a));
        if over_a.min(over_b) < -EPSILON && over_a.max(over_b) > EPSILON {
            kept.push((a * over_b + b * -over_a) * (over_b - over_a).recip());
        }
    }
    kept
}
