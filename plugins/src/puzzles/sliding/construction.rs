//! Solves a board of any size as a person does: row by row until two are left, then column by
//! column, and then the last four cells. It takes a few steps for each cell that each tile travels.
//!
//! The last two tiles of a line cannot be placed one after the other. They are brought into a window
//! of six cells at the line's end, and a search of the window's 120 placements finishes the line:
//!
//! ```text
//! 1 2 . 3        1 2 3 4
//! . . . 4   to   . . . .
//! . . 0 .        . . 0 .
//! ```

use std::cmp::Reverse;

use itertools::Itertools;
use orbitry_engine::{Action, Control, Move, Orbit, Stop};

use super::{BLANK, Board, SLIDES, Tiles, blank};

/// Steps that take `tiles` to `goal`, which they must be able to reach.
pub(super) fn solve(
    board: &Board,
    tiles: &Tiles,
    goal: &Tiles,
    control: &Control,
) -> Result<Option<Vec<Move>>, Stop> {
    // The method leaves the blank in the last cell, so it aims at the goal with its blank slid there.
    let mut parked = Hand::new(board, goal);
    let parks = parked.route_blank(board.cells() - 1, None).is_some();
    let mut hand = Hand::new(board, &homes(board, tiles, &parked.tiles));
    let solved = if board.is_line() {
        hand.route_blank(board.cells() - 1, None).is_some()
    } else {
        hand.solve(control).is_some()
    };
    control.check()?;
    let back = board.moves.undo(&parked.steps).filter(|_| parks && solved);
    Ok(back.map(|back| [hand.steps, back].concat()))
}

/// `tiles`, each renamed after the cell that it is to end in, from 1.
fn homes(board: &Board, tiles: &Tiles, goal: &Tiles) -> Tiles {
    let cells = |tiles: &Tiles| (0..tiles.len()).sorted_by_key(|&cell| tiles[cell]).collect_vec();
    let (now, then) = (cells(tiles), cells(goal));
    let mut named = tiles.clone();
    for (&cell, &home) in now.iter().zip(&then).filter(|&(&cell, _)| tiles[cell] != BLANK) {
        named[cell] = home as u16 + 1;
    }
    // Two identical tiles may exchange their homes, which mends the parity.
    if let Some((&a, &b)) = now.iter().tuple_windows().find(|&(&a, &b)| tiles[a] == tiles[b])
        && board.invariant(&named) != board.invariant(&board.goal())
    {
        named.swap(a, b);
    }
    named
}

/// A board that is being solved.
struct Hand<'a> {
    board: &'a Board,
    tiles: Tiles,
    blank: usize,
    /// The cells that are finished.
    locked: Vec<bool>,
    steps: Vec<Move>,
}

impl<'a> Hand<'a> {
    fn new(board: &'a Board, tiles: &Tiles) -> Self {
        let locked = vec![false; board.cells()];
        Self { board, tiles: tiles.clone(), blank: blank(tiles), locked, steps: Vec::new() }
    }

    fn solve(&mut self, control: &Control) -> Option<()> {
        let Board { rows, columns, .. } = *self.board;
        for row in 0..rows - 2 {
            let first = row * columns;
            for cell in first..first + columns - 2 {
                control.check().ok()?;
                self.carry(cell, cell, &[cell])?;
                self.locked[cell] = true;
            }
            self.finish_line([first + columns - 2, first + columns - 1], columns)?;
        }
        let first = (rows - 2) * columns;
        for cell in first..first + columns - 2 {
            self.finish_line([cell, cell + columns], 1)?;
        }
        let corner = first + columns - 2;
        self.arrange(
            [corner, corner + 1],
            &[corner, corner + 1, corner + columns, corner + columns + 1],
        )?;
        self.route_blank(self.board.cells() - 1, None)
    }

    /// Places the last two tiles of a line. The window goes back from them by steps of `stride`.
    fn finish_line(&mut self, homes: [usize; 2], stride: usize) -> Option<()> {
        let [near, far] = homes;
        let window = (0..3).flat_map(|depth| homes.map(|home| home + depth * stride)).collect_vec();
        if homes.iter().any(|&home| self.cell_of(home) != Some(home)) {
            self.carry(near, far, &[far])?;
            self.locked[far] = true;
            self.carry(far, far + stride, &window)?;
            let other = self.cell_of(far);
            self.search_blank(|cell| window.contains(&cell), other)?;
            self.locked[far] = false;
        }
        self.arrange(homes, &window)
    }

    /// Takes the tiles of `homes` there, by the fewest steps within a window, and locks them.
    fn arrange(&mut self, homes: [usize; 2], window: &[usize]) -> Option<()> {
        let children = |&(blank, tiles): &(usize, [usize; 2])| {
            let slid = |to| (to, tiles.map(|cell| if cell == to { blank } else { cell }));
            self.neighbours(blank).map(|to| to.filter(|to| window.contains(to)).map(slid))
        };
        let tiles = [self.cell_of(homes[0])?, self.cell_of(homes[1])?];
        let mut placements = Orbit::new((self.blank, tiles));
        let solved = placements.find(children, |&(_, tiles)| tiles == homes)?;
        placements.path(solved).into_iter().try_for_each(|way| self.slide(way))?;
        homes.into_iter().for_each(|home| self.locked[home] = true);
        Some(())
    }

    /// Takes the tile of `home` towards `target`, until it lies in one of the cells that are `enough`.
    fn carry(&mut self, home: usize, target: usize, enough: &[usize]) -> Option<()> {
        let mut cell = self.cell_of(home)?;
        while !enough.contains(&cell) {
            let next = self.neighbours(cell)[self.towards(cell, target, None)?]?;
            self.route_blank(next, Some(cell))?;
            self.slide(self.towards(next, cell, None)?)?;
            cell = next;
        }
        Some(())
    }

    /// Takes the blank straight to `target`, and round the tile in the cell `spared` if need be.
    fn route_blank(&mut self, target: usize, spared: Option<usize>) -> Option<()> {
        while let Some(way) = self.towards(self.blank, target, spared) {
            self.slide(way)?;
        }
        self.search_blank(|cell| cell == target, spared)
    }

    fn search_blank(
        &mut self,
        wanted: impl Fn(usize) -> bool,
        spared: Option<usize>,
    ) -> Option<()> {
        let free =
            |&cell: &usize| self.neighbours(cell).map(|to| to.filter(|&to| Some(to) != spared));
        let mut cells = Orbit::new(self.blank);
        let end = cells.find(free, |&cell| wanted(cell))?;
        cells.path(end).into_iter().try_for_each(|way| self.slide(way))
    }

    /// A way from `cell` that gets nearer to `target`. It keeps to the diagonal, where a tile moves
    /// in three steps and not five.
    fn towards(&self, cell: usize, target: usize, spared: Option<usize>) -> Option<usize> {
        let Board { columns, .. } = *self.board;
        let nearer =
            |to: &usize| self.board.distance(*to, target) < self.board.distance(cell, target);
        let open =
            self.neighbours(cell).map(|to| to.filter(|&to| Some(to) != spared).filter(nearer));
        let gap = |way: usize| match SLIDES[way].2 {
            (0, _) => (cell % columns).abs_diff(target % columns),
            _ => (cell / columns).abs_diff(target / columns),
        };
        open.iter().positions(Option::is_some).min_by_key(|&way| Reverse(gap(way)))
    }

    /// The unlocked cell that lies each way.
    fn neighbours(&self, cell: usize) -> [Option<usize>; 4] {
        [0, 1, 2, 3].map(|way| self.board.neighbour(cell, way).filter(|&to| !self.locked[to]))
    }

    fn cell_of(&self, home: usize) -> Option<usize> {
        self.tiles.iter().position(|&tile| usize::from(tile) == home + 1)
    }

    fn slide(&mut self, way: usize) -> Option<()> {
        let to = self.board.neighbour(self.blank, way)?;
        self.tiles.swap(self.blank, to);
        self.blank = to;
        self.steps.push(Move::new(way, 1));
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;
    use rand::prelude::*;

    use super::*;
    use crate::Model;

    #[test]
    fn any_board_reaches_any_goal_in_a_few_steps_for_each_cell_travelled() {
        let rng = &mut StdRng::seed_from_u64(1);
        for (rows, columns, kinds) in iproduct!(1..=6, 1..=6, [2, 30, 100]) {
            let board = Board::new(rows, columns).unwrap();
            let tiles = (1..board.cells()).map(|tile| 1 + (tile % kinds) as u16);
            let distinct = board.goal();
            let mut goal = if kinds == 100 { distinct } else { tiles.chain([BLANK]).collect() };
            if kinds < 100 && goal.iter().all_unique() {
                continue;
            }
            for _ in 0..20 {
                goal.shuffle(rng);
                let start = board.random_state(&goal, rng).unwrap();
                let steps = solve(&board, &start, &goal, &Control::default()).unwrap().unwrap();
                assert_eq!(board.replay(&start, &steps).as_ref(), Ok(&goal), "{start:?}");
                assert!(steps.len() <= 4 * board.cells() * (rows + columns));
            }
        }
    }
}
