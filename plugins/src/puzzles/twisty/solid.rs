//! Pieces in space, and what a turn does to them.
//!
//! A slot is a point, with a direction for each way that its piece can lie. A turn rotates both:
//! the point gives the slot that the piece reaches, and the first direction gives its twist.

use std::ops::RangeBounds;

use hashbrown::HashMap;
use itertools::Itertools;
use orbitry_engine::Metric;
use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::{Builder, Motion, Piece, PieceSet, Puzzle};

use super::vector::Vector;
use crate::{Error, Result};

pub(super) struct Slot {
    name: String,
    pub(super) centre: Vector,
    /// Clockwise from the one that defines twist 0. A piece without twists needs none.
    pub(super) stickers: Vec<Vector>,
    /// The label of the goal's piece, if it is not the slot's number.
    colour: Option<char>,
}

impl Slot {
    /// A slot whose piece has no twist.
    pub(super) fn new(name: impl Into<String>, centre: Vector) -> Self {
        Self { name: name.into(), centre, stickers: Vec::new(), colour: None }
    }

    /// Gives the piece a twist for each of two or three directions, counted from the first.
    pub(super) fn twisting(self, stickers: impl IntoIterator<Item = Vector>) -> Self {
        let mut stickers = stickers.into_iter().collect_vec();
        if stickers.len() == 3 && stickers[0].cross(stickers[1]).dot(self.centre) > 0. {
            stickers.swap(1, 2);
        }
        Self { stickers, ..self }
    }

    /// Makes the piece identical to the others of this colour in its set.
    pub(super) fn coloured(self, colour: char) -> Self {
        Self { colour: Some(colour), ..self }
    }
}

/// Piece sets, laid out in space.
#[derive(Default)]
pub(super) struct Solid {
    sets: Vec<PieceSet>,
    goal: Vec<Piece>,
    slots: Vec<Slot>,
    slot_at: HashMap<[i32; 3], usize>,
}

impl Solid {
    pub(super) fn add(&mut self, name: &str, slots: impl IntoIterator<Item = Slot>) {
        let slots = slots.into_iter().collect_vec();
        let twists = slots.iter().map(|slot| slot.stickers.len()).fold(1, usize::max);
        let names = slots.iter().map(|slot| &slot.name);
        self.sets.push(PieceSet::new(name, slots.len(), twists).named(names));
        for (slot, number) in slots.into_iter().zip(1..) {
            self.goal.push(slot.colour.map_or_else(|| Piece::new(number), Piece::new));
            self.slot_at.insert(slot.centre.key(), self.slots.len());
            self.slots.push(slot);
        }
    }

    pub(super) fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// The definition so far: everything but the moves.
    pub(super) fn builder(&self) -> Builder {
        let builder = Puzzle::builder().metric(Metric::Turn).goal(self.goal.clone());
        self.sets.iter().cloned().fold(builder, Builder::set)
    }

    /// One `order`-th of a turn, clockwise as seen from the tip of `axis`, of the pieces whose dot
    /// product with it lies in `heights`. It carries a piece on the axis too, as a face does its centre.
    pub(super) fn turn(
        &self,
        axis: Vector,
        order: u8,
        heights: impl RangeBounds<f64>,
    ) -> Result<Motion> {
        let rotate = axis.rotation(order);
        let misfit = || Error::Internal("a turn does not keep the puzzle's shape".to_owned());
        let mut cycles = Vec::new();
        let mut twists = Vec::new();
        let mut grips = Vec::new();
        let mut done = vec![false; self.slots.len()];
        for mut at in self.slots.iter().positions(|slot| heights.contains(&slot.centre.dot(axis))) {
            let mut cycle = Vec::new();
            while !std::mem::replace(&mut done[at], true) {
                cycle.push(at);
                let from = &self.slots[at];
                at = *self.slot_at.get(&rotate(from.centre).key()).ok_or_else(misfit)?;
                if let Some(first) = from.stickers.first().map(|&first| rotate(first).key()) {
                    let twist = self.slots[at].stickers.iter().position(|s| s.key() == first);
                    twists.push((at, twist.ok_or_else(misfit)?));
                }
            }
            if cycle.len() > 1 {
                cycles.push(cycle);
            } else {
                grips.extend(cycle);
            }
        }
        Ok(Motion::from(Cycles::new(cycles)?).twisting(twists).gripping(grips))
    }
}
