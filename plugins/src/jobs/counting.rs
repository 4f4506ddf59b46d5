//! What `count` and `enumerate` work on: the colourings of slots, or a constraint's solutions.

use orbitry_engine::Control;
use orbitry_engine::group::{self, Count, Cycles, Palette};
use orbitry_engine::puzzle::{Piece, Puzzle};

use crate::{Error, Result};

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
}

/// The colourings of a permutation puzzle's slots by labels from 1.
pub(crate) struct Colourings<'a> {
    puzzle: &'a Puzzle,
    generators: Vec<Cycles>,
    palette: Palette,
}

impl<'a> Colourings<'a> {
    pub(crate) fn new(puzzle: Option<&'a Puzzle>, palette: Palette) -> Result<Self> {
        let refuse = |why| Error::input(format!("cannot colour this puzzle: {why}"));
        let puzzle = puzzle.ok_or_else(|| {
            refuse("its states are not labels in slots that every move merely permutes")
        })?;
        if puzzle.has_rules() {
            return Err(refuse("its rules forbid some moves, so they do not form a group"));
        }
        Ok(Self { puzzle, generators: puzzle.slot_generators(), palette })
    }
}

impl Countable for Colourings<'_> {
    fn count(&self, control: &Control) -> Result<Count> {
        Ok(group::count(self.puzzle.size(), &self.generators, &self.palette, control)?)
    }

    fn enumerate(&self, control: &Control, emit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        // A state is written once, to learn what stands before each label.
        let slots = self.puzzle.size();
        let form = self.puzzle.write_state(&self.puzzle.state(&vec![Piece::new(0); slots])?);
        let gaps = Vec::from_iter(form.split('0'));
        let mut labels = Vec::new();
        let mut text = String::new();
        group::enumerate(slots, &self.generators, &self.palette, control, |colouring| {
            text.clear();
            for (gap, &colour) in gaps.iter().zip(colouring) {
                let colour = usize::from(colour);
                labels.extend((labels.len()..=colour).map(|colour| (colour + 1).to_string()));
                text.extend([gap, labels[colour].as_str()]);
            }
            emit(&text)
        })
    }
}
