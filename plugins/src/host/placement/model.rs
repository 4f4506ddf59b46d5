//! Placements as the states of a puzzle, whose moves turn, mirror and shift the whole board.

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::packed::Layout;
use orbitry_engine::{Action, Metric, Move, Moves, Packed};
use rand::prelude::*;

use super::board::Board;
use super::isometries::Isometries;
use super::{Facing, Maximiser, Problem};
use crate::host::model::check_rows;
use crate::{Countable, Error, Model, Result};

/// A state is its choices, in order.
pub(crate) struct Placements {
    pub(super) problem: Problem,
    pub(super) board: Board,
    pub(super) group: Isometries,
    /// The placement of the construction, or else the empty one.
    pub(super) goal: Vec<usize>,
    /// The character of each kind of piece. An empty cell is `.`.
    pub(super) symbols: Vec<char>,
    moves: Moves,
    layout: Layout,
}

impl Placements {
    pub(crate) fn new(problem: Problem) -> Result<Self> {
        if !problem.symbol.is_ascii_alphabetic() {
            return Err(Error::input(format!("{:?} is not a letter", problem.symbol)));
        }
        let board = Board::new(&problem)?;
        let group = Isometries::of(&board);
        let pieces = problem.construction.iter().flat_map(|own| &own.pieces).sorted();
        let goal: Vec<_> = pieces.map(|&piece| board.checked_choice(piece)).try_collect()?;
        if !goal.iter().map(|&choice| board.cell_and_kind(choice).0).all_unique() {
            return Err(Error::input("the construction has two pieces on one cell"));
        }
        Ok(Self {
            symbols: if problem.faces { Facing::SYMBOLS.into() } else { vec![problem.symbol] },
            moves: Moves::new(group.generators.clone(), Metric::Step)?,
            layout: Layout::new(vec![board.kinds as u32 + 1; board.cells()]),
            problem,
            board,
            group,
            goal,
        })
    }

    /// The kind of piece in each cell.
    pub(super) fn kinds(&self, placement: &[usize]) -> impl Iterator<Item = Option<usize>> {
        let mut pieces = placement.iter().map(|&own| self.board.cell_and_kind(own)).peekable();
        let kind = move |cell| pieces.next_if(|next| next.0 == cell).map(|here| here.1);
        (0..self.board.cells()).map(kind)
    }

    fn placement(&self, kinds: impl IntoIterator<Item = Option<usize>>) -> Vec<usize> {
        let choice = |(cell, kind): (usize, Option<usize>)| self.board.choices_on(cell).nth(kind?);
        kinds.into_iter().enumerate().filter_map(choice).collect()
    }
}

impl Action for Placements {
    type State = Vec<usize>;

    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn goal(&self) -> Self::State {
        self.goal.clone()
    }

    fn apply(&self, placement: &Self::State, m: Move) -> Option<Self::State> {
        let powers = self.group.powers.get(m.generator as usize)?;
        Some(powers[m.power.rem_euclid(powers.len() as i32) as usize].act(&self.board, placement))
    }
}

/// A cell's code is 0 when it is empty, and else 1 more than its kind.
impl Packed for Placements {
    fn key_words(&self) -> usize {
        self.layout.words()
    }

    fn pack(&self, placement: &Self::State, key: &mut [u64]) -> bool {
        self.layout.pack(self.kinds(placement).map(|kind| kind.map_or(0, |k| k as u32 + 1)), key);
        true
    }

    fn unpack(&self, key: &[u64]) -> Self::State {
        self.placement(self.layout.unpack(key).map(|code| (code as usize).checked_sub(1)))
    }
}

impl Model for Placements {
    /// Any pieces at all, whether or not they conflict.
    fn read_state(&self, text: &str) -> Result<Self::State> {
        let kind = |symbol: char| match self
            .symbols
            .iter()
            .position(|c| c.eq_ignore_ascii_case(&symbol))
        {
            None if symbol != '.' => {
                let known = self.symbols.iter().join(" ");
                Err(Error::input(format!("{symbol:?} is not one of `{known} .`")))
            }
            kind => Ok(kind),
        };
        let is_symbol = |c: &char| !c.is_whitespace() && !"/,;".contains(*c);
        let kinds: Vec<_> = text.chars().filter(is_symbol).map(kind).try_collect()?;
        let wanted = self.board.cells();
        let found = kinds.len();
        if found != wanted {
            return Err(Error::input(format!("the board has {wanted} cells, not {found}")));
        }
        check_rows(text, self.board.columns, |row| row.chars().filter(is_symbol).count())?;
        Ok(self.placement(kinds))
    }

    fn write_state(&self, placement: &Self::State) -> String {
        let symbol = |kind: Option<usize>| kind.map_or('.', |kind| self.symbols[kind]);
        let rows = self.kinds(placement).map(symbol).chunks(self.board.columns);
        rows.into_iter().map(String::from_iter).join("/")
    }

    fn solutions(&self) -> Option<&dyn Countable> {
        Some(self)
    }

    fn maximiser(&self) -> Option<&dyn Maximiser> {
        Some(self)
    }

    fn group_order(&self) -> Option<BigUint> {
        Some(self.group.elements.len().into())
    }

    fn states(&self, goal: &Self::State) -> Option<BigUint> {
        let elements = &self.group.elements;
        let fixing = elements.iter().filter(|own| {
            goal.iter().all(|&choice| goal.binary_search(&own.carry(&self.board, choice)).is_ok())
        });
        Some((elements.len() / fixing.count()).into())
    }

    fn random_state(&self, goal: &Self::State, rng: &mut dyn Rng) -> Option<Self::State> {
        self.group.elements.choose(rng).map(|isometry| isometry.act(&self.board, goal))
    }
}
