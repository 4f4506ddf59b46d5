//! The proof in pictures: the diggers, their lines of fire, and the cover clique by clique.

use super::rules::{Digger, Facing, Field};
use crate::Result;
use crate::picture::{self, Arrow, Cell, Panel, Stage, Tint};

const DIGGER: Tint = Tint::Hue(45);
const FIRE: Tint = Tint::Hue(0);

impl Field {
    pub(super) fn perform(self, stage: &mut dyn Stage) -> Result<()> {
        picture::check_size(self.cells())?;
        let diggers = self.witness();
        let cover = self.certificate();
        let count = diggers.len();
        let mut show = |caption: &str, title: String, panel: &Panel| {
            stage.frame(caption, &[panel.clone().titled(title)], &[])
        };

        let mut panel = self.empty();
        for digger in &diggers {
            let glyph = ['↑', '→', '↓', '←'][digger.facing as usize];
            panel.cells[self.cell(*digger)] = Cell::new(glyph, DIGGER);
        }
        show("diggers", format!("{count} diggers stand on the border"), &panel)?;
        // Each is on the border and faces out, so its line leaves the field at once.
        panel.arrows = diggers.iter().map(|&digger| ray(digger, (0.4, 1.3), FIRE)).collect();
        show("fire", "No line of fire meets a digger".to_owned(), &panel)?;

        let mut whole = self.empty();
        for (clique, number) in cover.cliques().iter().zip(1..) {
            // Steps of the golden angle keep neighbours apart.
            let mut panel = self.empty();
            let tint = Tint::Hue((number * 137 % 360) as u16);
            let choices = clique.iter().map(|&vertex| self.vertex(vertex));
            panel.arrows = choices.clone().map(|digger| ray(digger, (0.06, 0.44), tint)).collect();
            for cell in choices.filter(|&digger| self.is_on_border(digger)).map(|d| self.cell(d)) {
                (panel.cells[cell].tint, whole.cells[cell].tint) = (tint, tint);
            }
            whole.arrows.extend(&panel.arrows);
            let title = format!("At most one of these {} diggers can stand", clique.len());
            show(&format!("clique {number}"), title, &panel)?;
        }
        show("cover", format!("{count} cliques hold every digger that could stand"), &whole)
    }

    fn empty(self) -> Panel {
        Panel::new(self.columns, vec![Cell::default(); self.cells()])
    }
}

/// An arrow in the way that `digger` faces, between two distances from it.
fn ray(Digger { row, column, facing }: Digger, (near, far): (f64, f64), tint: Tint) -> Arrow {
    let (down, right) = match facing {
        Facing::Up => (-1.0, 0.0),
        Facing::Right => (0.0, 1.0),
        Facing::Down => (1.0, 0.0),
        Facing::Left => (0.0, -1.0),
    };
    let at = |distance: f64| (row as f64 + down * distance, column as f64 + right * distance);
    Arrow::new(at(near), at(far), tint)
}
