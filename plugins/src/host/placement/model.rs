//! Placements as the states of a puzzle, whose moves turn and mirror the whole board.

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::packed::Layout;
use orbitry_engine::{Action, Generator, Metric, Move, Moves, Packed, Symmetry};
use rand::prelude::*;

use super::{Board, Isometries, Isometry};
use crate::{Countable, Error, Model, Result};

/// A state is its pieces in reading order.
pub(crate) struct Placements<B: Board> {
    pub(super) board: B,
    pub(super) cells: usize,
    goal: Vec<B::Piece>,
    moves: Moves,
    /// What each generator does.
    isometries: [Isometry; 2],
    layout: Layout,
}

impl<B: Board> Placements<B> {
    pub(crate) fn new(board: B, goal: Vec<B::Piece>) -> Result<Self> {
        let (rows, columns) = board.sides();
        let square = rows == columns;
        let cells = rows * columns;
        let mirror = Isometry { reverses_columns: true, ..Isometry::default() };
        let turn = Isometry { transposes: square, reverses_rows: !square, ..mirror };
        let generators =
            [Generator::cyclic("T", if square { 4 } else { 2 }), Generator::cyclic("M", 2)];
        let moves = Moves::new(generators, Metric::Step)?;
        let layout = Layout::new(vec![B::SYMBOLS.len() as u32 + 1; cells]);
        Ok(Self { board, cells, goal, moves, isometries: [turn, mirror], layout })
    }

    /// The kind of piece in each cell.
    fn kinds(&self, pieces: &[B::Piece]) -> impl Iterator<Item = Option<usize>> {
        let mut pieces = pieces.iter().map(|&piece| self.board.cell_and_kind(piece)).peekable();
        (0..self.cells).map(move |cell| pieces.next_if(|next| next.0 == cell).map(|here| here.1))
    }

    fn pieces(&self, kinds: impl IntoIterator<Item = Option<usize>>) -> Vec<B::Piece> {
        let piece = |(cell, kind): (usize, Option<usize>)| Some(self.board.piece(cell, kind?));
        kinds.into_iter().enumerate().filter_map(piece).collect()
    }
}

impl<B: Board> Action for Placements<B> {
    type State = Vec<B::Piece>;

    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn goal(&self) -> Self::State {
        self.goal.clone()
    }

    fn apply(&self, pieces: &Self::State, m: Move) -> Option<Self::State> {
        let group = Isometries(self.board);
        let step = self.isometries.get(m.generator as usize)?;
        // The order of every isometry divides 4.
        let steps = 0..m.power.rem_euclid(4);
        let power = steps.fold(Isometry::default(), |power, _| group.then(&power, step));
        Some(group.act(pieces, &power))
    }
}

/// A cell's code is 0 when it is empty, and else 1 more than its kind.
impl<B: Board> Packed for Placements<B> {
    fn key_words(&self) -> usize {
        self.layout.words()
    }

    fn pack(&self, pieces: &Self::State, key: &mut [u64]) -> bool {
        self.layout.pack(self.kinds(pieces).map(|kind| kind.map_or(0, |k| k as u32 + 1)), key);
        true
    }

    fn unpack(&self, key: &[u64]) -> Self::State {
        self.pieces(self.layout.unpack(key).map(|code| (code as usize).checked_sub(1)))
    }
}

impl<B: Board> Model for Placements<B> {
    /// Any pieces at all, whether or not they conflict.
    fn read_state(&self, text: &str) -> Result<Self::State> {
        let kind = |symbol: char| match B::SYMBOLS.find(|c: char| c.eq_ignore_ascii_case(&symbol)) {
            None if symbol != '.' => {
                let known = B::SYMBOLS.chars().join(" ");
                Err(Error::input(format!("{symbol:?} is not one of `{known} .`")))
            }
            kind => Ok(kind),
        };
        let symbols = text.chars().filter(|&c| !c.is_whitespace() && !"/,;".contains(c));
        let kinds: Vec<_> = symbols.map(kind).try_collect()?;
        let wanted = self.cells;
        let found = kinds.len();
        if found != wanted {
            return Err(Error::input(format!("the board has {wanted} cells, not {found}")));
        }
        Ok(self.pieces(kinds))
    }

    fn write_state(&self, pieces: &Self::State) -> String {
        let symbol = |kind: Option<usize>| kind.map_or(".", |kind| &B::SYMBOLS[kind..=kind]);
        let rows = self.kinds(pieces).map(symbol).chunks(self.board.sides().1);
        rows.into_iter().map(String::from_iter).join("/")
    }

    fn solutions(&self) -> Option<&dyn Countable> {
        Some(self)
    }

    /// The isometries that act differently: on a single cell, not all do.
    fn group_order(&self) -> Option<BigUint> {
        let group = Isometries(self.board);
        // The corners alone tell isometries apart.
        let corners = [0, self.board.sides().1 - 1, self.cells - 1];
        let probes = corners.iter().cartesian_product(0..B::SYMBOLS.len());
        let probes = probes.map(|(&cell, kind)| vec![self.board.piece(cell, kind)]).collect_vec();
        let effect = |g: &Isometry| probes.iter().map(|probe| group.act(probe, g)).collect_vec();
        Some(group.generators().iter().map(effect).unique().count().into())
    }

    fn states(&self, goal: &Self::State) -> Option<BigUint> {
        Some(Isometries(self.board).orbit_size(goal))
    }

    fn random_state(&self, goal: &Self::State, rng: &mut dyn Rng) -> Option<Self::State> {
        let group = Isometries(self.board);
        group.generators().choose(rng).map(|isometry| group.act(goal, isometry))
    }
}
