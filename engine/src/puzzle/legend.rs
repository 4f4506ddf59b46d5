//! The codes of all the parts of a core, numbered in turn as *colours* of its points.

use super::{Core, Puzzle};

#[derive(Clone, Debug)]
pub(crate) struct Legend {
    /// For each slot, the colour of its code 0.
    pub(crate) first: Vec<u32>,
    pub(super) colours: usize,
    /// The colour of each point in the goal.
    pub(crate) goal: Vec<u32>,
}

impl Legend {
    pub(crate) fn new(puzzle: &Puzzle, core: &Core) -> Self {
        let mut legend = Self { first: Vec::new(), colours: 0, goal: Vec::new() };
        for part in &core.parts {
            legend.first.resize(part.slots.end, legend.colours as u32);
            legend.colours += part.codes() as usize;
        }
        let codes = puzzle.goal_codes();
        let shown =
            codes.iter().enumerate().flat_map(|(slot, &code)| legend.shown(core, slot, code));
        legend.goal = shown.map(|(_, colour)| colour).collect();
        legend
    }

    /// Each point of `slot`, with the colour that `code` gives it.
    pub(super) fn shown(
        &self,
        core: &Core,
        slot: usize,
        code: u32,
    ) -> impl Iterator<Item = (u32, u32)> {
        let part = core.part(slot);
        let point = core.first_point(slot) as u32;
        let first = self.first[slot];
        (0..part.twists).map(move |t| (point + t, first + part.turned(code, part.twists - t)))
    }
}
