//! The turns, reflections and shifts of a board that keep its rules. They turn the pieces too.

use hashbrown::HashSet;
use itertools::{Itertools, iproduct};
use orbitry_engine::{Generator, Orbit};

use super::board::Board;
use super::{Facing, Piece};

/// A transposition or none, then reflections that reverse the order of the rows or the columns, and
/// then a shift down and right round a torus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Isometry {
    transposes: bool,
    reverses_rows: bool,
    reverses_columns: bool,
    shift: (usize, usize),
}

impl Isometry {
    const fn linear(transposes: bool, reverses_rows: bool, reverses_columns: bool) -> Self {
        Self { transposes, reverses_rows, reverses_columns, shift: (0, 0) }
    }

    /// The image of an offset between two cells.
    fn offset(self, (down, right): (i64, i64)) -> (i64, i64) {
        let (down, right) = if self.transposes { (right, down) } else { (down, right) };
        let signed = |length: i64, is_reversed: bool| if is_reversed { -length } else { length };
        (signed(down, self.reverses_rows), signed(right, self.reverses_columns))
    }

    fn facing(self, board: &Board, facing: Facing) -> Facing {
        let ahead = |facing: Facing| facing.turn((-1, 0));
        let turned = Facing::ALL.into_iter().find(|&own| ahead(own) == self.offset(ahead(facing)));
        turned.filter(|_| board.kinds > 1).unwrap_or_default()
    }

    fn cell(self, board: &Board, (row, column): (usize, usize)) -> (usize, usize) {
        let (row, column) = if self.transposes { (column, row) } else { (row, column) };
        let row = if self.reverses_rows { board.rows - 1 - row } else { row };
        let column = if self.reverses_columns { board.columns - 1 - column } else { column };
        ((row + self.shift.0) % board.rows, (column + self.shift.1) % board.columns)
    }

    pub(super) fn carry(self, board: &Board, choice: usize) -> usize {
        let Piece { row, column, facing } = board.piece(choice);
        let (row, column) = self.cell(board, (row, column));
        board.choice(Piece { row, column, facing: self.facing(board, facing) })
    }

    /// The image of a placement, whose choices are in order.
    pub(super) fn act(self, board: &Board, placement: &[usize]) -> Vec<usize> {
        placement.iter().map(|&choice| self.carry(board, choice)).sorted_unstable().collect()
    }

    fn then(self, board: &Board, next: Self) -> Self {
        let Self { reverses_rows: rows, reverses_columns: columns, .. } = self;
        let (rows, columns) = if next.transposes { (columns, rows) } else { (rows, columns) };
        let linear = Self::linear(
            self.transposes != next.transposes,
            rows != next.reverses_rows,
            columns != next.reverses_columns,
        );
        let (row, column) = next.cell(board, self.cell(board, (0, 0)));
        let (unshifted_row, unshifted_column) = linear.cell(board, (0, 0));
        let down = (row + board.rows - unshifted_row) % board.rows;
        Self {
            shift: (down, (column + board.columns - unshifted_column) % board.columns),
            ..linear
        }
    }

    /// Its powers, from the identity on.
    fn powers(self, board: &Board) -> Vec<Self> {
        let next = |own: &Self| Some(own.then(board, self)).filter(|&own| own != Self::default());
        std::iter::successors(Some(Self::default()), next).collect()
    }

    fn keeps_attacks(self, board: &Board) -> bool {
        board.attacks().all(|(own, at)| board.is_attacked(self.facing(board, own), self.offset(at)))
    }

    fn keeps_forbidden(self, board: &Board) -> bool {
        let image = |&cell: &usize| self.carry(board, cell * board.kinds) / board.kinds;
        let is_kept = |set: &Vec<usize>| {
            board.forbidden.contains(&set.iter().map(image).sorted_unstable().collect_vec())
        };
        board.forbidden.iter().all(is_kept)
    }

    /// What it does to the first cell and its neighbours, which decides what it does to all.
    fn effect(self, board: &Board) -> Vec<usize> {
        let cells = [0, 1, board.columns].into_iter().filter(|&cell| cell < board.cells());
        cells.flat_map(|cell| board.choices_on(cell)).map(|own| self.carry(board, own)).collect()
    }
}

/// The isometries that fix the centre, by the names of their moves. `S` only shifts.
fn linear_parts(board: &Board) -> Vec<(&'static str, Isometry)> {
    let quarter_turn = Isometry::linear(true, false, true);
    let half_turn = Isometry::linear(false, true, true);
    let mirror = Isometry::linear(false, false, true);
    let flip = Isometry::linear(false, true, false);
    let mut parts = vec![("T", half_turn), ("M", mirror), ("S", Isometry::default()), ("V", flip)];
    if board.rows == board.columns {
        parts[0].1 = quarter_turn;
        let diagonals =
            [false, true].map(|is_reversed| Isometry::linear(true, is_reversed, is_reversed));
        parts.extend([("H", half_turn), ("F", diagonals[0]), ("A", diagonals[1])]);
    }
    parts
}

/// The group of the isometries that keep the rules.
pub(super) struct Isometries {
    pub(super) generators: Vec<Generator>,
    /// The powers of each generator.
    pub(super) powers: Vec<Vec<Isometry>>,
    /// One for each effect: on a narrow board, several isometries may have the same.
    pub(super) elements: Vec<Isometry>,
}

impl Isometries {
    /// Each isometry is tried, the plainest first, and becomes a generator unless it is made already.
    pub(super) fn of(board: &Board) -> Self {
        let mut parts = linear_parts(board);
        parts.retain(|(_, part)| part.keeps_attacks(board));
        let (rows, columns) = if board.wraps { (board.rows, board.columns) } else { (1, 1) };
        let shifts = iproduct!(0..rows, 0..columns).collect_vec();
        let is_plain =
            |(shift, (name, _)): &(&(usize, usize), &(&str, _))| **shift == (0, 0) || *name == "S";
        let candidates = iproduct!(&shifts, &parts).sorted_by_key(|own| !is_plain(own));

        let mut generators = Vec::new();
        let mut powers: Vec<Vec<Isometry>> = Vec::new();
        let mut group = Orbit::new(Isometry::default());
        let mut made = HashSet::<Isometry>::from_iter([Isometry::default()]);
        for (&shift, &(letter, part)) in candidates {
            let isometry = Isometry { shift, ..part };
            if made.contains(&isometry) || !isometry.keeps_forbidden(board) {
                continue;
            }
            let suffix = (shift != (0, 0)).then(|| format!("{}_{}", shift.0, shift.1));
            let own = isometry.powers(board);
            let name = letter.to_owned() + &suffix.unwrap_or_default();
            generators.push(Generator::cyclic(name, own.len() as u64));
            powers.push(own);
            group = Orbit::new(Isometry::default());
            while group.grow(|&own| powers.iter().map(move |next| own.then(board, next[1]))) {}
            made.extend(group.points());
        }
        let elements = group.points().iter().copied().unique_by(|own| own.effect(board)).collect();
        Self { generators, powers, elements }
    }
}
