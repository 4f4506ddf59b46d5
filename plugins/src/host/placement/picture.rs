//! A proof in pictures: the pieces, the ways that they face, and the cover part by part.

use itertools::Itertools;
use orbitry_engine::constraint::Quota;

use super::{Piece, Placements};
use crate::Result;
use crate::picture::{self, Arrow, Cell, Panel, Stage, Tint};

const PIECE: Tint = Tint::Hue(45);
const FIRE: Tint = Tint::Hue(0);
/// Steps of the golden angle keep the hues of neighbours apart.
const GOLDEN_ANGLE: usize = 137;
/// The parts of a cover get a frame each, if those have no more cells than this in all.
const MAX_CELLS_BY_PARTS: usize = 1 << 23;

impl Placements {
    pub(super) fn show(
        &self,
        placement: &[usize],
        bound: usize,
        cover: Option<&[Quota]>,
        stage: &mut dyn Stage,
    ) -> Result<()> {
        picture::check_size(self.board.cells())?;
        let glyphs =
            if self.problem.faces { &['↑', '→', '↓', '←'] } else { &self.symbols[..] };
        let cell = |kind: Option<usize>| kind.map(|kind| Cell::new(glyphs[kind], PIECE));
        let cells = self.kinds(placement).map(|kind| cell(kind).unwrap_or_default());
        let mut panel = Panel::new(self.board.columns, cells);
        let title = format!("{} pieces stand, and at most {bound} can", placement.len());
        stage.frame("pieces", &[panel.clone().titled(title)], &[])?;
        if self.problem.faces {
            panel.arrows = placement.iter().map(|&own| self.arrow(own, (0.4, 1.3), FIRE)).collect();
            stage.frame("facing", &[panel.titled("No piece attacks another")], &[])?;
        }
        cover.map_or(Ok(()), |cover| self.show_cover(cover, bound, stage))
    }

    fn show_cover(&self, cover: &[Quota], bound: usize, stage: &mut dyn Stage) -> Result<()> {
        let empty = Panel::new(self.board.columns, vec![Cell::default(); self.board.cells()]);
        let mut whole = empty.clone();
        for (part, number) in cover.iter().zip(1..) {
            let tint = Tint::Hue((number * GOLDEN_ANGLE % 360) as u16);
            self.paint(&mut whole, part, tint);
            if cover.len() * self.board.cells() <= MAX_CELLS_BY_PARTS {
                let title =
                    format!("At most {} of these {} can stand", part.most(), part.choices().len());
                let mut panel = empty.clone().titled(title);
                self.paint(&mut panel, part, tint);
                stage.frame(&format!("part {number}"), &[panel], &[])?;
            }
        }
        let title =
            format!("{} parts hold every piece that could stand, and allow {bound}", cover.len());
        stage.frame("cover", &[whole.titled(title)], &[])
    }

    /// Tints each cell on which `part` has every kind of piece, and marks the ways that they face.
    fn paint(&self, panel: &mut Panel, part: &Quota, tint: Tint) {
        let cells = part.choices().iter().map(|&choice| self.board.cell_and_kind(choice).0);
        for (_, cell) in cells.dedup_with_count().filter(|&(kinds, _)| kinds == self.board.kinds) {
            panel.cells[cell].tint = tint;
        }
        if self.problem.faces {
            panel
                .arrows
                .extend(part.choices().iter().map(|&own| self.arrow(own, (0.06, 0.44), tint)));
        }
    }

    /// An arrow in the way that a piece faces, between two distances from it.
    fn arrow(&self, choice: usize, (near, far): (f64, f64), tint: Tint) -> Arrow {
        let Piece { row, column, facing } = self.board.piece(choice);
        let (down, right) = facing.turn((-1, 0));
        let at = |by: f64| (row as f64 + down as f64 * by, column as f64 + right as f64 * by);
        Arrow::new(at(near), at(far), tint)
    }
}
