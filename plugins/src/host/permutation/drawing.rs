//! Draws a permutation puzzle: as its net, in its grid, or else as the labels in each set.

use itertools::Itertools;
use orbitry_engine::Move;
use orbitry_engine::group::Cycles;
use orbitry_engine::puzzle::{Piece, State};

use super::Permutation;
use crate::Result;
use crate::host::relabel::sets;
use crate::picture::{self, Net, Panel, Stage};

/// A set is drawn in even rows of at most this many slots, or as a square if that is wider.
const ROW: usize = 16;

impl Permutation {
    /// The piece in each slot of the definition, unless its set was dropped.
    fn in_definition(&self, state: &State) -> Vec<Option<Piece>> {
        let mut pieces = self.first().pieces(state).into_iter();
        let is_kept = |name| self.first().sets().iter().any(|set| set.name() == name);
        let slots =
            self.definition.sets().iter().flat_map(|own| vec![is_kept(own.name()); own.size()]);
        slots.map(|is_kept| is_kept.then(|| pieces.next()).flatten()).collect()
    }

    pub(super) fn write_stickers(&self, state: &State) -> Result<String> {
        self.net.as_ref().ok_or_else(Net::no_letters)?.write(&self.in_definition(state))
    }

    fn as_net(&self, state: &State) -> Option<Panel> {
        self.net.as_ref()?.panel(&self.in_definition(state))
    }

    pub(crate) fn panels(&self, state: &State) -> Result<Vec<Panel>> {
        if let Some(net) = self.as_net(state) {
            return Ok(vec![net]);
        }
        let puzzle = self.first();
        picture::check_size(puzzle.size())?;
        let pieces = puzzle.pieces(state);
        let cells = pieces.iter().map(|piece| (piece.label(), piece.to_string())).collect_vec();
        if let Some((_, columns)) = puzzle.grid() {
            return Ok(vec![Panel::labelled(columns, &cells).with_numbers()]);
        }
        let panels = sets(puzzle).map(|(set, slots)| {
            let rows = set.size().div_ceil(ROW.max(set.size().isqrt()));
            let panel = Panel::labelled(set.size().div_ceil(rows), &cells[slots]);
            if puzzle.sets().len() > 1 { panel.titled(set.name()) } else { panel }
        });
        Ok(panels.collect())
    }

    pub(super) fn show(&self, start: State, word: &[Move], stage: &mut dyn Stage) -> Result<()> {
        let net = self.as_net(&start).and(self.net.as_ref());
        let motions = net.map_or(self.first(), |_| &self.definition).motions().collect_vec();
        let carried = |m: Move| match (net, &motions[m.generator as usize]) {
            (Some(net), motion) => net.carried(motion, m.power),
            (None, motion) => carried(motion.cycles(), m.power),
        };
        picture::perform(self.first(), start, word, |state| self.panels(state), carried, stage)
    }
}

/// Where a power of a generator with these cycles takes the piece of each slot that it moves.
fn carried(cycles: &Cycles, power: i32) -> Vec<(usize, usize)> {
    let pairs = cycles.iter().flat_map(|cycle| {
        let ahead = cycle.iter().cycle().skip(power.rem_euclid(cycle.len() as i32) as usize);
        cycle.iter().copied().zip(ahead.copied())
    });
    pairs.filter(|(from, to)| from != to).collect()
}
