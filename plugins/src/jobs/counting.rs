//! What `count` and `enumerate` work on: the colourings of slots, or a constraint's solutions.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use orbitry_engine::Control;
use orbitry_engine::group::{self, Count, Cycles, Palette};
use orbitry_engine::puzzle::{Piece, Puzzle};

use crate::formats::graph6::Graph6;
use crate::{Error, Result};

/// A list is counted first, to show its progress, if that takes no longer than this.
const QUICK_COUNT: Duration = Duration::from_millis(100);

/// States, written as text, that fall into classes under a puzzle's moves.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::group::Count;
/// use orbitry_plugins::{Registry, Shape};
///
/// let queens = Registry::builtin().open("queens:8", &Shape::default())?;
/// assert_eq!(queens.solutions()?.count(&Control::default())?, Count::new(92u8, 12u8));
/// # Ok::<(), orbitry_plugins::Error>(())
/// ```
pub trait Countable {
    /// Counts the states and the classes.
    ///
    /// # Errors
    /// The count is out of reach, or a limit came first.
    fn count(&self, control: &Control) -> Result<Count>;

    /// Passes `emit` one state of each class, as it is found.
    ///
    /// # Errors
    /// The list is out of reach, a limit came first, or `emit` fails.
    fn enumerate(&self, control: &Control, emit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()>;

    /// The same, with any member of each class and in any order. `emit` gets whole lines, a state on each,
    /// and may be called from any thread.
    ///
    /// # Errors
    /// As for [`enumerate`](Self::enumerate).
    fn enumerate_fast(
        &self,
        control: &Control,
        emit: &(dyn Fn(&str) -> Result<()> + Sync),
    ) -> Result<()> {
        self.enumerate(control, &mut |state| emit(&format!("{state}\n")))
    }
}

/// A puzzle whose moves are a group of permutations of its slots.
pub(crate) fn colourable(puzzle: Option<&Puzzle>) -> Result<&Puzzle> {
    let refuse = |why| Error::input(format!("cannot colour this puzzle: {why}"));
    let puzzle = puzzle.ok_or_else(|| {
        refuse("its states are not labels in slots that every move merely permutes")
    })?;
    if puzzle.has_rules() {
        return Err(refuse("its rules forbid some moves, so they do not form a group"));
    }
    Ok(puzzle)
}

/// The colourings of a permutation puzzle's slots by labels from 1.
pub(crate) struct Colourings {
    slots: usize,
    generators: Vec<Cycles>,
    palette: Palette,
    writing: Writing,
}

enum Writing {
    /// What stands before each slot's label, and the label of each colour.
    Labels {
        gaps: Vec<String>,
        labels: Vec<String>,
    },
    Graph6(Graph6),
}

impl Colourings {
    pub(crate) fn new(puzzle: Option<&Puzzle>, palette: Palette) -> Result<Self> {
        let puzzle = colourable(puzzle)?;
        let slots = puzzle.size();
        let form = puzzle.write_state(&puzzle.state(&vec![Piece::new(0); slots])?);
        let gaps = form.split('0').map(Into::into).collect();
        let labels = (1..=palette.colours()).map(|label| label.to_string()).collect();
        let writing = Writing::Labels { gaps, labels };
        Ok(Self { slots, generators: puzzle.slot_generators(), palette, writing })
    }

    /// The same, written as graph6 with the second colour for an edge.
    pub(crate) fn graphs(puzzle: Option<&Puzzle>, palette: Palette) -> Result<Self> {
        let writing = Writing::Graph6(Graph6::required(puzzle)?);
        if palette.colours() != 2 {
            return Err(Error::input("a graph has two colours: no edge, and an edge").of("graph6"));
        }
        Ok(Self { writing, ..Self::new(puzzle, palette)? })
    }

    fn write(&self, colouring: &[u16], text: &mut String) {
        match &self.writing {
            Writing::Graph6(format) => format.write(|slot| colouring[slot] == 1, text),
            Writing::Labels { gaps, labels } => {
                for (gap, &colour) in gaps.iter().zip(colouring) {
                    text.push_str(gap);
                    text.push_str(&labels[usize::from(colour)]);
                }
            }
        }
    }

    /// What to call with the number of states that have just been listed.
    fn progress(&self, control: &Control) -> impl Fn(usize) + Sync {
        let quietly = control.clone().with_observer(|_| {}).with_time(QUICK_COUNT);
        let total = self.count(&quietly).ok().map(|own| own.classes.try_into().unwrap_or(u64::MAX));
        let listed = AtomicU64::new(0);
        move |more| {
            let done = listed.fetch_add(more as u64, Ordering::Relaxed);
            total.into_iter().for_each(|total| control.progress("listing", done, total));
        }
    }
}

impl Countable for Colourings {
    fn count(&self, control: &Control) -> Result<Count> {
        Ok(group::count(self.slots, &self.generators, &self.palette, control)?)
    }

    fn enumerate(&self, control: &Control, emit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        let progress = self.progress(control);
        let mut text = String::new();
        group::enumerate(self.slots, &self.generators, &self.palette, control, |colouring| {
            text.clear();
            self.write(colouring, &mut text);
            emit(&text).map(|()| progress(1))
        })
    }

    fn enumerate_fast(
        &self,
        control: &Control,
        emit: &(dyn Fn(&str) -> Result<()> + Sync),
    ) -> Result<()> {
        let progress = self.progress(control);
        group::enumerate_fast(self.slots, &self.generators, &self.palette, control, |batch| {
            let mut text = String::new();
            for colouring in batch.chunks(self.slots) {
                self.write(colouring, &mut text);
                text.push('\n');
            }
            emit(&text).map(|()| progress(batch.len() / self.slots))
        })
    }
}
