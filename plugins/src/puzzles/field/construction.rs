//! Why the optimum is the number of border cells.
//!
//! Filling the border, all facing outward, reaches it. For the bound, charge a digger on the border
//! to its own cell, and any other to the border cell that its hoe flies over. Two diggers charged
//! to one cell share it, or one stands in the other's line of flight. So the charges are a cover by
//! cliques, which the engine checks against the rules alone.

use itertools::iproduct;

use super::rules::Field;
use crate::placement::{Facing, Piece, Problem};

impl Field {
    pub(super) fn problem(self) -> Problem {
        let rules = Problem::new(self.rows, self.columns).ray(-1, 0).facing(true);
        rules.construction(self.border(), move |digger| self.cell(self.charged(digger)))
    }

    /// The border, facing outward.
    pub(super) fn border(self) -> Vec<Piece> {
        let (bottom, right) = (self.rows - 1, self.columns - 1);
        let edge = |row, facing| (0..=right).map(move |column| Piece { row, column, facing });
        let flanks = iproduct!(1..bottom, [(0, Facing::Left), (right, Facing::Right)]);
        let flanks = flanks.map(|(row, (column, facing))| Piece { row, column, facing });
        edge(0, Facing::Up).chain(flanks).chain(edge(bottom, Facing::Down)).collect()
    }

    /// The digger, moved to the border cell that it is charged to.
    fn charged(self, digger: Piece) -> Piece {
        let (bottom, right) = (self.rows - 1, self.columns - 1);
        match digger.facing {
            _ if [0, bottom].contains(&digger.row) || [0, right].contains(&digger.column) => digger,
            Facing::Up => Piece { row: 0, ..digger },
            Facing::Right => Piece { column: right, ..digger },
            Facing::Down => Piece { row: bottom, ..digger },
            Facing::Left => Piece { column: 0, ..digger },
        }
    }
}

#[cfg(test)]
mod tests {
    use orbitry_engine::group::Count;
    use orbitry_engine::{Action, Control, laws};

    use super::*;
    use crate::placement::{Maximiser, Placements};
    use crate::puzzles::tests::check_orbit;
    use crate::{Countable, Model};

    fn field(rows: usize, columns: usize) -> Placements {
        Placements::new(Field { rows, columns }.problem()).unwrap()
    }

    #[test]
    fn the_border_is_proved_optimal_with_the_construction_and_without() {
        for (rows, columns) in iproduct!(2..=7, 2..=7).chain([(40, 5)]) {
            let bare = Placements::new(Problem::new(rows, columns).ray(-1, 0).facing(true));
            for placements in [field(rows, columns), bare.unwrap()] {
                let best = placements.maximise(&Control::default()).unwrap();
                assert_eq!([best.value, best.bound], [2 * (rows + columns) - 4; 2]);
            }
        }
    }

    /// The counts come from a separate program; we know of no published table.
    #[test]
    fn small_fields_have_their_known_counts() {
        for (rows, columns, total, classes) in
            [(2, 2, 16u32, 4u32), (3, 3, 80, 14), (3, 4, 288, 86), (4, 4, 2768, 365)]
        {
            let found = field(rows, columns).count(&Control::default()).unwrap();
            assert_eq!(found, Count::new(total, classes));
        }
    }

    #[test]
    fn counts_and_draws_agree_with_search() {
        for (rows, columns, goal) in [(2, 2, "^>/<v"), (2, 3, ">../..."), (3, 3, "^../.../...")] {
            check_orbit(&field(rows, columns), goal);
        }
    }

    #[test]
    fn fields_obey_the_laws() {
        for (rows, columns) in [(2, 2), (3, 3), (2, 5), (9, 4), (7, 7)] {
            laws::packed(&field(rows, columns)).unwrap();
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
            let model = field(rows, columns);
            let state = model.read_state(before).unwrap();
            let word = model.moves().parse(word).unwrap();
            assert_eq!(model.write_state(&model.replay(&state, &word).unwrap()), after);
        }
    }
}
