//! The one symmetry of a square board that keeps the blank's corner.

use itertools::Itertools;
use num_bigint::BigUint;
use orbitry_engine::Symmetry;

use super::{BLANK, Board, Tiles, homes};

/// The reflection in the main diagonal: the cell that each cell is filled from, and the new name
/// of each tile. It is `None` if it does not apply.
pub(super) struct Mirror(pub(super) Option<(Vec<usize>, Tiles)>);

/// The reflection, with tiles renamed so that `goal` is fixed, if they can be.
pub(super) fn transposal(board: &Board, goal: &Tiles) -> Option<(Vec<usize>, Tiles)> {
    let side = (board.rows == board.columns).then_some(board.rows)?;
    let across = (0..side * side).map(|cell| cell % side * side + cell / side).collect_vec();
    let homes = homes(goal)?;
    let renamed: Tiles = (0..goal.len()).map(|tile| goal[across[homes.image(tile)]]).collect();
    (renamed[usize::from(BLANK)] == BLANK).then_some((across, renamed))
}

impl Symmetry<Tiles> for Mirror {
    /// Whether to reflect.
    type Element = bool;

    fn generators(&self) -> Vec<bool> {
        self.0.iter().map(|_| true).collect()
    }

    fn act(&self, tiles: &Tiles, &reflect: &bool) -> Tiles {
        match self.0.as_ref().filter(|_| reflect) {
            Some((across, renamed)) => {
                across.iter().map(|&c| renamed[usize::from(tiles[c])]).collect()
            }
            None => tiles.clone(),
        }
    }

    fn then(&self, first: &bool, second: &bool) -> bool {
        first != second
    }

    fn inverse(&self, reflect: &bool) -> bool {
        *reflect
    }

    fn canonical(&self, tiles: &Tiles) -> (Tiles, bool) {
        (tiles.clone(), false).min((self.act(tiles, &true), true))
    }

    fn orbit_size(&self, tiles: &Tiles) -> BigUint {
        if self.act(tiles, &true) == *tiles { 1u8 } else { 2 }.into()
    }
}
