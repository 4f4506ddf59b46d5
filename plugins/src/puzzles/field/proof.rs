//! Why the optimum is the number of border cells.
//!
//! Filling the border, all facing outward, reaches it. For the bound, charge a digger on the border
//! to its own cell, and any other to the border cell that its hoe flies over. Two diggers charged
//! to one cell share it, or one stands in the other's line of flight. So the charges are a clique
//! cover of the conflict graph, which is built from the rules alone and checked by the engine.

use itertools::{Itertools, iproduct};
use orbitry_engine::Control;
use orbitry_engine::constraint::{
    Census, CensusError, CliqueCover, ConflictGraph, Constraint, Fault, census,
};

use super::rules::{Digger, Facing, Field, Placement};
use crate::host::placement::Isometries;

const FACINGS: usize = Facing::ALL.len();

impl Field {
    /// The border, facing outward.
    pub(super) fn witness(self) -> Placement {
        let (bottom, right) = (self.rows - 1, self.columns - 1);
        let edge = |row, facing| (0..=right).map(move |column| Digger { row, column, facing });
        let flanks = iproduct!(1..bottom, [(0, Facing::Left), (right, Facing::Right)]);
        let flanks = flanks.map(|(row, (column, facing))| Digger { row, column, facing });
        edge(0, Facing::Up).chain(flanks).chain(edge(bottom, Facing::Down)).collect()
    }

    /// Each vertex of the conflict graph, labelled with the border cell that it is charged to.
    pub(super) fn certificate(self) -> CliqueCover {
        let (bottom, right) = (self.rows - 1, self.columns - 1);
        CliqueCover::new(self.vertices().map(
            |digger @ Digger { row, column, facing }| match facing {
                _ if self.is_on_border(digger) => (row, column),
                Facing::Up => (0, column),
                Facing::Right => (row, right),
                Facing::Down => (bottom, column),
                Facing::Left => (row, 0),
            },
        ))
    }

    pub(super) fn is_on_border(self, Digger { row, column, .. }: Digger) -> bool {
        [0, self.rows - 1].contains(&row) || [0, self.columns - 1].contains(&column)
    }

    /// The digger that a vertex stands for.
    pub(super) fn vertex(self, vertex: usize) -> Digger {
        self.digger(vertex / FACINGS, Facing::ALL[vertex % FACINGS])
    }

    fn vertices(self) -> impl Iterator<Item = Digger> {
        (0..self.cells() * FACINGS).map(move |vertex| self.vertex(vertex))
    }

    /// The edges of the conflict graph: 6 within a cell, and 7 between two cells of a line.
    pub(super) fn conflict_count(self) -> usize {
        6 * self.cells() + 7 * self.cells() * (self.rows + self.columns - 2) / 2
    }

    /// Joins two diggers that share a cell, or of which one faces the other.
    pub(super) fn conflict_graph(self) -> Result<ConflictGraph, Fault> {
        let conflicts = self.vertices().enumerate().flat_map(|(vertex, digger)| {
            let cell = self.cell(digger);
            let to_the_right = (cell + 1..(digger.row + 1) * self.columns).step_by(1);
            let below = (cell + self.columns..self.cells()).step_by(self.columns);
            let along = move |cells: std::iter::StepBy<_>, forth, back: Facing| {
                // Facing along the line threatens everyone there; else only those facing back matter.
                let back = back as usize;
                let threatens = digger.facing == forth;
                let (first, end) = if threatens { (0, FACINGS) } else { (back, back + 1) };
                cells.flat_map(move |other: usize| other * FACINGS + first..other * FACINGS + end)
            };
            (vertex + 1..(cell + 1) * FACINGS)
                .chain(along(to_the_right, Facing::Right, Facing::Left))
                .chain(along(below, Facing::Down, Facing::Up))
                .map(move |other| (vertex, other))
        });
        ConflictGraph::new(self.cells() * FACINGS, conflicts)
    }

    /// Searches for every best placement, taking nothing from the witness.
    pub(super) fn census(self, control: &Control) -> Result<Census, CensusError> {
        let placement = |set: &[usize]| set.iter().map(|&vertex| self.vertex(vertex)).collect_vec();
        census(&self.conflict_graph()?, &self.certificate(), &Isometries(self), placement, control)
    }
}

impl Constraint for Field {
    type Solution = Placement;
    type Certificate = CliqueCover;

    fn check_solution(&self, placement: &Placement) -> Result<u64, Fault> {
        self.check(placement.iter().copied())
    }

    fn check_bound(&self, cover: &CliqueCover) -> Result<u64, Fault> {
        self.conflict_graph()?.check_bound(cover)
    }
}

#[cfg(test)]
mod tests {
    use orbitry_engine::constraint::Optimal;
    use orbitry_engine::laws;
    use rand::prelude::*;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;

    fn fields(most: usize) -> impl Iterator<Item = Field> {
        iproduct!(2..=most, 2..=most).map(|(rows, columns)| Field { rows, columns })
    }

    #[test]
    fn the_border_is_proved_optimal() {
        for field in fields(9).chain([Field { rows: 100, columns: 7 }]) {
            let optimal = Optimal::prove(&field, field.witness(), field.certificate()).unwrap();
            assert_eq!(optimal.value() as usize, 2 * (field.rows + field.columns) - 4);
        }
    }

    #[test]
    fn a_cover_by_rows_proves_nothing() {
        let field = Field { rows: 3, columns: 3 };
        assert!(field.check_bound(&CliqueCover::new(field.vertices().map(|d| d.row))).is_err());
    }

    #[test]
    fn the_graph_joins_just_the_pairs_that_fail_the_check() {
        for field in fields(5) {
            let graph = field.conflict_graph().unwrap();
            assert_eq!(graph.graph().edge_count(), field.conflict_count());
            for (a, b) in (0..field.cells() * FACINGS).tuple_combinations() {
                let fails = field.check([field.vertex(a), field.vertex(b)]).is_err();
                assert_eq!(graph.check_solution(&vec![a, b]).is_err(), fails, "{a} and {b}");
            }
        }
    }

    #[test]
    fn the_check_agrees_with_the_graph_and_obeys_the_laws() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        for field in fields(5) {
            let graph = field.conflict_graph().unwrap();
            let mut placements = vec![field.witness()];
            for _ in 0..100 {
                let cells = (0..field.cells()).filter(|_| rng.random_bool(0.3)).collect_vec();
                let set = cells.iter().map(|cell| cell * FACINGS + rng.random_range(0..FACINGS));
                let set = set.collect_vec();
                let placement = set.iter().map(|&vertex| field.vertex(vertex)).collect();
                assert_eq!(field.check_solution(&placement).ok(), graph.check_solution(&set).ok());
                placements.push(placement);
            }
            laws::constraint(&field, &field.certificate(), &Isometries(field), &placements)
                .unwrap();
        }
    }

    /// The counts come from a separate program; we know of no published table.
    #[test]
    fn small_fields_have_their_known_counts() {
        for (rows, columns, wanted) in [
            (2, 2, (4, 16, 4)),
            (3, 3, (8, 80, 14)),
            (3, 4, (10, 288, 86)),
            (4, 4, (12, 2768, 365)),
        ] {
            let found = Field { rows, columns }.census(&Control::default()).unwrap();
            assert_eq!((found.size, found.total, found.classes), wanted);
        }
    }
}
