//! Placements as the states of a puzzle, whose moves turn and mirror the whole field.

use itertools::Itertools;
use orbitry_engine::packed::Layout;
use orbitry_engine::{Action, Generator, Metric, Move, Moves, Packed, Symmetry};

use super::rules::{Facing, Field, Placement, check_symbols, read_row};
use super::symmetry::{Isometries, Isometry};
use crate::{Error, Model, Result};

pub(super) struct Placements {
    field: Field,
    moves: Moves,
    /// What each generator does.
    isometries: [Isometry; 2],
    /// A cell is 0 when empty, else 1 more than the direction faced.
    layout: Layout,
}

impl Placements {
    pub(super) fn new(field: Field) -> Result<Self> {
        let square = field.rows == field.columns;
        let mirror = Isometry { reverses_columns: true, ..Isometry::default() };
        let turn = Isometry { transposes: square, reverses_rows: !square, ..mirror };
        let generators =
            [Generator::cyclic("T", if square { 4 } else { 2 }), Generator::cyclic("M", 2)];
        let moves = Moves::new(generators, Metric::Step)?;
        let layout = Layout::new(vec![Facing::ALL.len() as u32 + 1; field.cells()]);
        Ok(Self { field, moves, isometries: [turn, mirror], layout })
    }
}

impl Action for Placements {
    type State = Placement;

    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn goal(&self) -> Placement {
        self.field.witness()
    }

    fn apply(&self, placement: &Placement, m: Move) -> Option<Placement> {
        let (group, step) = (Isometries(self.field), self.isometries.get(m.generator as usize)?);
        // The order of every isometry divides 4.
        let steps = 0..m.power.rem_euclid(4);
        let power = steps.fold(Isometry::default(), |power, _| group.then(&power, step));
        Some(group.act(placement, &power))
    }
}

impl Packed for Placements {
    fn key_words(&self) -> usize {
        self.layout.words()
    }

    fn pack(&self, placement: &Placement, key: &mut [u64]) -> bool {
        let mut diggers = placement.iter().peekable();
        let codes = (0..self.field.cells()).map(|cell| {
            let here = diggers.next_if(|&&digger| self.field.cell(digger) == cell);
            here.map_or(0, |digger| digger.facing as u32 + 1)
        });
        self.layout.pack(codes, key);
        true
    }

    fn unpack(&self, key: &[u64]) -> Placement {
        let taken = self.layout.unpack(key).enumerate().filter(|&(_, code)| code != 0);
        taken.map(|(cell, code)| self.field.digger(cell, Facing::ALL[code as usize - 1])).collect()
    }
}

impl Model for Placements {
    /// Any diggers at all, whether or not one can be hit.
    fn read_state(&self, text: &str) -> Result<Placement> {
        let symbols = text.replace(|c: char| c.is_whitespace() || "/,;".contains(c), "");
        check_symbols(&symbols)?;
        let (wanted, found) = (self.field.cells(), symbols.len());
        if found != wanted {
            return Err(Error::input(format!("the field has {wanted} cells, not {found}")));
        }
        let rows = symbols.as_bytes().chunks(self.field.columns).enumerate();
        Ok(rows.flat_map(|(row, symbols)| read_row(row, symbols)).collect())
    }

    fn write_state(&self, placement: &Placement) -> String {
        self.field.draw(placement).join("/")
    }
}

#[cfg(test)]
mod tests {
    use orbitry_engine::laws;

    use super::*;

    #[test]
    fn fields_obey_the_laws() {
        for (rows, columns) in [(2, 2), (3, 3), (2, 5), (9, 4), (7, 7)] {
            laws::packed(&Placements::new(Field { rows, columns }).unwrap()).unwrap();
        }
    }

    #[test]
    fn the_diggers_turn_with_the_field() {
        for (rows, columns, before, word, after) in [
            (3, 3, ">../.../.v.", "T", "..v/<../..."),
            (3, 3, ">../.../.v.", "T'", ".../..>/^.."),
            (3, 3, ">../.../.v.", "M", "..</.../.v."),
            (2, 3, ">^./...", "T", ".../.v<"),
        ] {
            let model = Placements::new(Field { rows, columns }).unwrap();
            let (state, word) =
                (model.read_state(before).unwrap(), model.moves.parse(word).unwrap());
            assert_eq!(model.write_state(&model.replay(&state, &word).unwrap()), after);
        }
    }
}
