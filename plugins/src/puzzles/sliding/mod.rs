//! The sliding-tile puzzle, whose moves are partial: the blank cannot leave the board.

mod bound;
mod construction;
mod keys;
mod mirror;
mod pattern;
mod sums;

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::group::{Perm, factorial};
use orbitry_engine::index::Arrangements;
use orbitry_engine::puzzle::Piece;
use orbitry_engine::{
    Action, Cache, Control, Fingerprint, Generator, Heuristic, Metric, Move, Moves, Packed,
    Ranking, Stop, Symmetry,
};
use rand::prelude::*;
use smallvec::SmallVec;

use self::keys::Keys;
use self::mirror::{Mirror, transposal};
use crate::picture::{Cell, Panel, Tint};
use crate::{About, Arguments, Error, Instance, Model, Plugin, Result, Shape};

/// The name of each generator, that of its opposite, and the way that it takes the blank.
/// Transposing the board swaps each with the one two places on.
const SLIDES: [(&str, &str, (isize, isize)); 4] =
    [("U", "D", (-1, 0)), ("D", "U", (1, 0)), ("L", "R", (0, -1)), ("R", "L", (0, 1))];
const BLANK: u16 = 0;

/// The tile in each cell, in reading order. Boards up to 5 x 5 need no allocation.
type Tiles = SmallVec<[u16; 25]>;

pub(crate) struct Sliding;

impl Plugin for Sliding {
    fn about(&self) -> About {
        About::new("sliding", "RxC", "U, D, L and R move the blank, written 0, to the last cell")
    }

    fn open(&self, arguments: Arguments<'_>, shape: &Shape) -> Result<Box<dyn Instance>> {
        let (rows, columns) = arguments.sides(1..=100)?;
        shape.model(Board::new(rows, columns)?)
    }
}

#[derive(Clone)]
struct Board {
    rows: usize,
    columns: usize,
    moves: Moves,
    keys: Keys,
}

impl Board {
    fn new(rows: usize, columns: usize) -> Result<Self> {
        let generators = SLIDES.map(|(name, opposite, (down, _))| {
            let length = if down == 0 { columns } else { rows };
            Generator::bounded(name, length as u32 - 1).undone_by(opposite)
        });
        let keys = Keys::new(rows, columns);
        Ok(Self { rows, columns, moves: Moves::new(generators, Metric::Step)?, keys })
    }

    fn cells(&self) -> usize {
        self.rows * self.columns
    }

    /// On a single row or column, no tile can pass another.
    fn is_line(&self) -> bool {
        self.rows == 1 || self.columns == 1
    }

    /// With distinct tiles no slide changes this: it is one swap, and moves the blank one cell.
    fn invariant(&self, tiles: &Tiles) -> usize {
        let inversions = tiles.iter().tuple_combinations().filter(|(a, b)| a > b).count();
        (inversions + self.distance(blank(tiles), 0)) % 2
    }

    fn neighbour(&self, cell: usize, way: usize) -> Option<usize> {
        neighbour(self.rows, self.columns, cell, way)
    }

    fn distance(&self, a: usize, b: usize) -> usize {
        (a / self.columns).abs_diff(b / self.columns)
            + (a % self.columns).abs_diff(b % self.columns)
    }

    /// The sum of the tiles' distances from home.
    fn manhattan(&self, tiles: &Tiles, homes: &Perm) -> u32 {
        let placed = tiles.iter().enumerate().filter(|&(_, &tile)| tile != BLANK);
        placed.map(|(cell, &tile)| self.distance(cell, homes.image(tile.into())) as u32).sum()
    }
}

/// The cell that one of the [`SLIDES`] leads to.
fn neighbour(rows: usize, columns: usize, cell: usize, way: usize) -> Option<usize> {
    let (_, _, (down, right)) = SLIDES[way];
    let row = (cell / columns).checked_add_signed(down).filter(|&row| row < rows)?;
    let column = (cell % columns).checked_add_signed(right)?;
    (column < columns).then_some(row * columns + column)
}

fn blank(tiles: &Tiles) -> usize {
    tiles.iter().position(|&tile| tile == BLANK).expect("every state has a blank")
}

fn without_blank(tiles: &Tiles) -> Tiles {
    tiles.iter().copied().filter(|&tile| tile != BLANK).collect()
}

/// The cell of each tile, unless some tiles are identical.
fn homes(tiles: &Tiles) -> Option<Perm> {
    Perm::new(tiles.iter().map(|&tile| tile.into())).ok().map(|tiles| tiles.inverse())
}

impl Action for Board {
    type State = Tiles;

    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn goal(&self) -> Tiles {
        (1..self.cells() as u16).chain([BLANK]).collect()
    }

    fn apply(&self, tiles: &Tiles, m: Move) -> Option<Tiles> {
        let (_, _, (down, right)) = SLIDES[m.generator as usize];
        let (mut tiles, mut at) = (Tiles::from_slice(tiles), blank(tiles));
        let (mut row, mut column) = (at / self.columns, at % self.columns);
        for _ in 0..m.power {
            row = row.checked_add_signed(down).filter(|&row| row < self.rows)?;
            column = column.checked_add_signed(right).filter(|&column| column < self.columns)?;
            let from = std::mem::replace(&mut at, row * self.columns + column);
            tiles.swap(from, at);
        }
        Some(tiles)
    }

    /// Works in place, so that a step on a large board costs no copy.
    fn replay(&self, tiles: &Tiles, word: &[Move]) -> Result<Tiles, usize> {
        let mut tiles = tiles.clone();
        let mut blank = blank(&tiles);
        for (at, m) in word.iter().enumerate() {
            for _ in 0..m.power {
                let to = self.neighbour(blank, m.generator as usize).ok_or(at)?;
                tiles.swap(blank, to);
                blank = to;
            }
        }
        Ok(tiles)
    }
}

impl Packed for Board {
    fn key_words(&self) -> usize {
        self.keys.layout.words()
    }

    fn pack(&self, tiles: &Tiles, key: &mut [u64]) -> bool {
        self.keys.layout.pack(tiles.iter().map(|&tile| tile.into()), key);
        true
    }

    fn unpack(&self, key: &[u64]) -> Tiles {
        self.keys.layout.unpack(key).map(|tile| tile as u16).collect()
    }

    #[inline]
    fn expand(&self, keys: &[u64], moves: &[Move], out: &mut Vec<u64>) {
        let mut rest = keys;
        while let Some((key, later)) = rest.split_at_checked(self.key_words()) {
            moves.iter().for_each(|&m| self.keys.slide(key, m, out));
            rest = later;
        }
    }

    fn identity(&self) -> Option<Fingerprint> {
        Some(Fingerprint::named("sliding", [self.rows as u64, self.columns as u64]))
    }
}

impl Model for Board {
    fn read_state(&self, text: &str) -> Result<Tiles> {
        let cells = self.cells();
        let tile = |piece: &Piece| match &*piece.to_string() {
            "_" | "." | "x" => Ok(BLANK),
            label => Arguments::new(label).number(0..=cells - 1).map(|tile| tile as u16),
        };
        let tiles: Tiles = Piece::read_all(text, cells).iter().map(tile).try_collect()?;
        if tiles.len() != cells {
            Err(Error::input(format!("expected {cells} tiles, found {}", tiles.len())))
        } else if tiles.iter().filter(|&&tile| tile == BLANK).count() != 1 {
            Err(Error::input("expected exactly one blank, written 0"))
        } else {
            Ok(tiles)
        }
    }

    fn write_state(&self, tiles: &Tiles) -> String {
        tiles.chunks(self.columns).map(|row| row.iter().join(" ")).join(" / ")
    }

    fn draw(&self, tiles: &Tiles) -> Vec<Panel> {
        let cell = |&tile: &u16| match tile {
            BLANK => Cell::default(),
            _ => Cell::new(tile, Tint::spread(usize::from(tile) - 1, self.cells())),
        };
        vec![Panel::new(self.columns, tiles.iter().map(cell))]
    }

    fn symmetry(&self, moves: &Moves, goal: &Tiles) -> impl Symmetry<Tiles> {
        let mirrored = |m: &Move| Move { generator: m.generator ^ 2, ..*m };
        let keeps_moves = moves.searched().iter().all(|m| moves.searched().contains(&mirrored(m)));
        Mirror(transposal(self, goal).filter(|_| keeps_moves))
    }

    fn ranking(&self, goal: &Tiles) -> Option<impl Ranking<Tiles>> {
        let counts =
            (0..self.cells() as u16).map(|tile| goal.iter().filter(|&&t| t == tile).count());
        let halved = self.cells() > 2 && homes(goal).is_some();
        Some(Layouts { board: self, goal: goal.clone(), all: Arrangements::new(counts)?, halved })
    }

    /// The Manhattan distance, or with identical tiles, how many are not home.
    fn heuristic(&self, goal: &Tiles) -> impl Heuristic<Tiles> {
        let homes = homes(goal);
        move |tiles: &Tiles| match &homes {
            Some(homes) => self.manhattan(tiles, homes),
            None => {
                tiles.iter().zip(goal).filter(|&(&t, &home)| t != BLANK && t != home).count() as u32
            }
        }
    }

    fn bound(
        &self,
        moves: &Moves,
        goal: &Tiles,
        cache: Option<&Cache>,
        control: &Control,
    ) -> Result<Option<Box<dyn Heuristic<Tiles>>>, Stop> {
        bound::bound(self, moves, goal, cache, control)
    }

    fn fill_cache(
        &self,
        _: &Moves,
        goal: &Tiles,
        cache: &Cache,
        control: &Control,
    ) -> Result<(), Stop> {
        bound::fill_cache(self, goal, cache, control)
    }

    fn construct(
        &self,
        tiles: &Tiles,
        goal: &Tiles,
        control: &Control,
    ) -> Result<Option<Vec<Move>>, Stop> {
        construction::solve(self, tiles, goal, control)
    }

    fn fingerprint(&self, _: &Moves, goal: &Tiles) -> Option<Fingerprint> {
        bound::has_tables(goal).then(|| pattern::fingerprint(self, goal))
    }

    /// Off a line only parity stands in the way (Wilson, 1974), and identical tiles hide a swap.
    fn obstacle(&self, tiles: &Tiles, goal: &Tiles) -> Option<String> {
        if !tiles.iter().sorted().eq(goal.iter().sorted()) {
            return Some("the tiles are not those of the goal".to_owned());
        }
        if self.is_line() {
            let reordered = without_blank(tiles) != without_blank(goal);
            return reordered.then(|| "tiles in one line cannot pass each other".to_owned());
        }
        let odd = homes(goal).is_some() && self.invariant(tiles) != self.invariant(goal);
        odd.then(|| "the tiles have the wrong parity, as when two are swapped".to_owned())
    }

    /// Each step takes the blank to the other colour of a chessboard.
    fn parity(&self, tiles: &Tiles, moves: &Moves, goal: &Tiles) -> Option<usize> {
        let all_odd = moves.searched().iter().all(|m| m.power % 2 == 1);
        all_odd.then(|| self.distance(blank(tiles), blank(goal)) % 2)
    }

    fn states(&self, goal: &Tiles) -> Option<BigUint> {
        if self.is_line() {
            return Some(self.cells().into());
        }
        let alike: BigUint = goal.iter().counts().into_values().map(factorial).product();
        let parities = if homes(goal).is_some() { 2u8 } else { 1 };
        Some(factorial(self.cells()) / alike / parities)
    }

    fn random_state(&self, goal: &Tiles, rng: &mut dyn Rng) -> Option<Tiles> {
        let mut tiles = without_blank(goal);
        tiles.insert(rng.random_range(0..self.cells()), BLANK);
        if self.is_line() {
            return Some(tiles);
        }
        loop {
            tiles.shuffle(rng);
            if self.obstacle(&tiles, goal).is_none() {
                return Some(tiles);
            }
        }
    }
}

/// The arrangements of the tiles, of which parity rules out half when the tiles are distinct.
struct Layouts<'a> {
    board: &'a Board,
    goal: Tiles,
    all: Arrangements,
    halved: bool,
}

impl Ranking<Tiles> for Layouts<'_> {
    fn size(&self) -> u64 {
        self.all.size() >> u32::from(self.halved)
    }

    fn rank(&self, tiles: &Tiles) -> u64 {
        self.all.rank(tiles.iter().map(|&tile| tile.into())) >> u32::from(self.halved)
    }

    fn unrank(&self, rank: u64) -> Tiles {
        let arrangement = |rank| {
            let tiles = &mut [0; 64][..self.goal.len()];
            self.all.unrank(rank, tiles);
            tiles.iter().map(|&tile| tile as u16).collect()
        };
        let tiles: Tiles = arrangement(rank << u32::from(self.halved));
        let wrong = self.halved && self.board.invariant(&tiles) != self.board.invariant(&self.goal);
        if wrong { arrangement(2 * rank + 1) } else { tiles }
    }
}

#[cfg(test)]
mod tests {
    use orbitry_engine::laws;
    use orbitry_engine::search::bidirectional;

    use super::*;
    use crate::puzzles::tests::check_orbit;

    #[test]
    fn counts_and_draws_agree_with_search() {
        for (rows, goals) in [(1, "0 1230 1021"), (2, "10 1230 1120 1011 123450 112340 101122")] {
            for goal in goals.split(' ') {
                check_orbit(&Board::new(rows, goal.len() / rows).unwrap(), goal);
            }
        }
    }

    #[test]
    fn boards_and_their_mirrors_obey_the_laws() {
        for (rows, columns, mirrors) in [(1, 3, 0), (2, 3, 0), (3, 3, 1), (5, 5, 1)] {
            let board = Board::new(rows, columns).unwrap();
            let goal = board.goal();
            let mirror = board.symmetry(board.moves(), &goal);
            laws::packed(&board).unwrap();
            board.ranking(&goal).inspect(|ranking| laws::ranking(&board, ranking).unwrap());
            laws::quotient(&board, &mirror).unwrap();
            assert_eq!(mirror.generators().len(), mirrors);
        }
    }

    #[test]
    fn the_obstacles_agree_with_search() {
        let boards = [(2, 2), (1, 4)].map(|(rows, columns)| Board::new(rows, columns).unwrap());
        for (board, tiles) in
            boards.iter().cartesian_product((0..4).permutations(4).map(Tiles::from_vec))
        {
            let solved = bidirectional(board, &tiles, &Control::default()).is_ok();
            assert_eq!(board.obstacle(&tiles, &board.goal()).is_none(), solved, "{tiles:?}");
        }
    }
}
