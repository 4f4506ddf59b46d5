//! Boards as the states of a puzzle, whose moves are the contest's operations.

use num_bigint::BigUint;
use orbitry_engine::packed::Layout;
use orbitry_engine::{Action, Generator, Heuristic, Metric, Move, Moves, Packed, Symmetry};
use rand::Rng;

use super::operation::Operation;
use super::{Board, BoxShape, Transform};
use crate::picture::Panel;
use crate::{Canon, Countable, Model, Result};

pub(super) struct Boards {
    pub(super) shape: BoxShape,
    moves: Moves,
    /// Each generator, and what it does.
    operations: Vec<Operation>,
    transforms: Vec<Transform>,
    layout: Layout,
}

impl Boards {
    pub(super) fn new(shape: BoxShape) -> Result<Self> {
        let operations = Operation::all(shape);
        let generators = operations.iter().map(|operation| Generator::cyclic(operation.name(), 2));
        let moves = Moves::new(generators, Metric::Step)?;
        let layout = Layout::new(vec![shape.side() as u32 + 1; shape.side().pow(2)]);
        Ok(Self { shape, moves, operations, transforms: shape.generators(), layout })
    }

    pub(super) fn as_move(&self, operation: Operation) -> Option<Move> {
        let generator = self.operations.iter().position(|&known| known == operation)?;
        Some(Move { generator: generator as u32, power: 1 })
    }
}

impl Action for Boards {
    type State = Board;

    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn goal(&self) -> Board {
        self.shape.empty()
    }

    fn apply(&self, board: &Board, m: Move) -> Option<Board> {
        let transform = self.transforms.get(m.generator as usize)?;
        Some(if m.power % 2 == 0 { *board } else { self.shape.act(board, transform) })
    }
}

impl Packed for Boards {
    fn key_words(&self) -> usize {
        self.layout.words()
    }

    fn pack(&self, board: &Board, key: &mut [u64]) -> bool {
        self.layout.pack(board.cells().map(Into::into), key);
        true
    }

    fn unpack(&self, key: &[u64]) -> Board {
        let mut cells = self.layout.unpack(key);
        self.shape.fill(|_| cells.next().map_or(0, |digit| digit as u8))
    }
}

impl Model for Boards {
    fn read_state(&self, text: &str) -> Result<Board> {
        self.shape.read(text)
    }

    fn write_state(&self, board: &Board) -> String {
        board.to_string()
    }

    fn draw(&self, board: &Board) -> Vec<Panel> {
        vec![self.shape.draw(board)]
    }

    fn carried(&self, m: Move) -> Vec<(usize, usize)> {
        let operation = self.operations.get(m.generator as usize).filter(|_| m.power % 2 != 0);
        operation.map_or(Vec::new(), |&operation| self.shape.carried(operation))
    }

    /// The length of the word that the least images give.
    fn heuristic(&self, goal: &Board) -> impl Heuristic<Board> {
        let shape = self.shape;
        let back = self.shape.inverse(&self.shape.canonical(goal).1);
        move |board: &Board| {
            let home = shape.then(&shape.canonical(board).1, &back);
            Operation::factorise(shape, &home).len() as u32
        }
    }

    fn canon(&self) -> Option<Box<dyn Canon + '_>> {
        Some(Box::new(self))
    }

    fn obstacle(&self, board: &Board, goal: &Board) -> Option<String> {
        let apart = self.shape.transporter(board, goal).is_none();
        apart.then(|| "the board and the goal have different least images".to_owned())
    }

    fn solutions(&self) -> Option<&dyn Countable> {
        Some(&self.shape)
    }

    fn group_order(&self) -> Option<BigUint> {
        Some(self.shape.order().into())
    }

    fn states(&self, goal: &Board) -> Option<BigUint> {
        Some(self.shape.orbit_size(goal))
    }

    fn random_state(&self, goal: &Board, rng: &mut dyn Rng) -> Option<Board> {
        Some(self.shape.act(goal, &self.shape.random_element(rng)))
    }
}
