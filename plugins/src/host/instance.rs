//! The one dynamic boundary: an opened puzzle, which does whole jobs.

use orbitry_engine::group::Palette;
use orbitry_engine::puzzle::{Entry, Piece, Puzzle};
use orbitry_engine::search::{
    self, AlgorithmOptions, BfsOptions, GraphOptions, Growth, Plan, SolveOptions, StateGraph,
};
use orbitry_engine::{Cache, Control, Fingerprint, Move, Moves};
use rand::Rng;

use crate::jobs::counting::Colourings;
use crate::jobs::symmetries::{Lent, Word};
use crate::jobs::{canon, symmetries, tables};
use crate::picture::{Net, Panel, Stage};
use crate::placement::Maximiser;
use crate::reports::{Algorithm, Algorithms, Description, Info, Scramble, Sequence, Table};
use crate::{Bulk, Canon, CanonOptions, Countable, Error, Result, Solver, Symmetries};

pub(crate) mod sealed {
    use super::*;

    /// What the library needs of an opened puzzle, and its users do not. It cannot be named outside
    /// this crate.
    pub trait Hosted {
        /// Another handle on the same puzzle.
        fn share(&self) -> Box<dyn Instance>;

        /// The permutation puzzle with each goal that a solution may end at.
        fn goals(&self) -> &[Puzzle] {
            &[]
        }

        /// The pieces of the first of those goals as it was given, if some have since been made alike.
        fn given_goal(&self) -> Option<&[Piece]> {
            None
        }

        /// Whether the rotations of those goals are goals too.
        fn takes_any_rotation(&self) -> bool {
            false
        }

        /// The puzzle before it was reshaped: files of states follow its sets and labels.
        fn definition(&self) -> Option<&Puzzle> {
            None
        }

        /// Fails if the definition forbids some moves to follow each other, or limits their number.
        fn check_unrestricted(&self) -> Result<()> {
            Ok(())
        }

        fn lend_canon(
            &self,
            options: &CanonOptions,
            control: &Control,
        ) -> Result<Box<dyn Canon + '_>>;

        /// The symmetries, or the subgroup that some `chosen` words generate.
        fn lend_symmetries(&self, chosen: Option<&[Word]>, control: &Control) -> Result<Lent<'_>>;

        /// What the pruning tables of an optimal search are kept under, if there can be any.
        fn fingerprint(&self) -> Option<Fingerprint>;

        fn fill_cache(&self, cache: &Cache, control: &Control) -> Result<()>;
    }
}

impl Clone for Box<dyn Instance> {
    fn clone(&self) -> Self {
        self.share()
    }
}

/// An opened puzzle. Each method is a whole job, below which everything is monomorphised, and
/// states cross the boundary as text.
///
/// A `Box<dyn Instance>` is a handle: it is cheap to clone, and threads may share it. The solvers,
/// canonical forms and symmetries that it gives are owned values, which may outlive it. Only a
/// [`Shape`](crate::Shape) makes one, so that jobs can be added without breaking any plugin.
pub trait Instance: Send + Sync + sealed::Hosted {
    /// The generators, and the moves that are searched.
    fn moves(&self) -> &Moves;

    /// The permutation puzzle that is searched, if it is one.
    fn puzzle(&self) -> Option<&Puzzle> {
        None
    }

    /// The moves that turn the whole puzzle: those that its definition does not search, and names
    /// `x`, `y`, `z`, or like `UFv`.
    fn rotations(&self) -> Vec<Move>;

    /// The puzzle as a TOML definition.
    ///
    /// # Errors
    /// It has states of its own, or its definition says more than TOML can.
    fn to_toml(&self) -> Result<String> {
        Err(Error::input(
            "this puzzle has no TOML form: its plugin has states and moves of its own",
        ))
    }

    /// The puzzle's size, pieces and moves.
    ///
    /// # Errors
    /// A limit was reached.
    fn info(&self, control: &Control) -> Result<Info>;

    /// The state after `word` is made on `state`, or on the goal.
    ///
    /// # Errors
    /// The state cannot be read, a move is illegal, or a limit was reached.
    fn apply(&self, state: Option<&str>, word: &[Move], control: &Control) -> Result<String>;

    /// A state as the letter of the face that each sticker belongs on.
    ///
    /// # Errors
    /// The state cannot be read, the puzzle has no such letters, or its pieces have been made alike.
    fn stickers(&self, _state: &str) -> Result<String> {
        Err(Net::no_letters())
    }

    /// What `word` does.
    ///
    /// # Errors
    /// What a move does depends on the state, or one is illegal after those before it.
    fn describe(&self, word: &[Move], control: &Control) -> Result<Description> {
        let puzzle = self.puzzle().ok_or_else(no_pieces)?;
        self.apply(None, word, control)?;
        Ok(Description::new(puzzle, word))
    }

    /// Finds short sequences that move few pieces.
    ///
    /// # Errors
    /// What a move does depends on the state. A limit is an error only before the search starts.
    fn algorithms(&self, options: &AlgorithmOptions, control: &Control) -> Result<Algorithms> {
        let puzzle = self.puzzle().ok_or_else(no_pieces)?;
        self.check_unrestricted()?;
        let search::Algorithms { words, stop, .. } = search::algorithms(puzzle, options, control)?;
        Ok(Algorithms {
            found: words.iter().map(|word| Algorithm::new(puzzle, word)).collect(),
            stop,
        })
    }

    /// A picture of a state.
    ///
    /// # Errors
    /// The state cannot be read, or is too large to draw.
    fn draw(&self, state: &str) -> Result<Vec<Panel>>;

    /// Shows `state` on `stage`, and then the state after each move of `word`.
    ///
    /// # Errors
    /// As for [`draw`](Self::draw), or a move is illegal, or the stage fails.
    fn perform(&self, state: &str, word: &[Move], stage: &mut dyn Stage) -> Result<()>;

    /// A short sequence of searched moves with the effect of `word`, improved for the effort of `options`.
    ///
    /// # Errors
    /// What a move does, or whether it is legal, depends on the state; the searched moves cannot
    /// make the effect; or a limit came before they had.
    fn shorten(
        &self,
        word: &[Move],
        options: &SolveOptions,
        control: &Control,
    ) -> Result<Sequence> {
        let cause = "cannot shorten: this plugin has states and moves of its own, so solve the scramble instead";
        let puzzle = self.puzzle().ok_or_else(|| Error::input(cause))?;
        self.check_unrestricted()?;
        Ok(Sequence::new(self.moves(), search::shorten(puzzle, word, options, control)?))
    }

    /// Passes `emit` some reachable states, each as likely as any other.
    ///
    /// # Errors
    /// They cannot be drawn uniformly, or `emit` fails.
    fn scramble(
        &self,
        count: usize,
        rng: &mut dyn Rng,
        control: &Control,
        emit: &mut dyn FnMut(&str) -> Result<()>,
    ) -> Result<()>;

    /// So many [random moves](search::random_moves) from the goal, or fewer if none is left.
    ///
    /// # Errors
    /// No sequence may be that long, or a limit was reached.
    fn walk(&self, length: usize, rng: &mut dyn Rng, control: &Control) -> Result<Scramble>;

    /// Counts the states at each distance from the goal.
    ///
    /// # Errors
    /// An option cannot be honoured. A limit is not an error: it is told in the result.
    fn bfs(&self, options: &BfsOptions, control: &Control) -> Result<Growth>;

    /// Plans that search, and searches nothing.
    ///
    /// # Errors
    /// An option cannot be honoured, or a limit came before the plan.
    fn estimate(&self, options: &BfsOptions, control: &Control) -> Result<Plan>;

    /// The graph of the states that the searched moves reach from the goal.
    ///
    /// # Errors
    /// It has too many nodes, or a limit was reached.
    fn graph(&self, options: &GraphOptions, control: &Control) -> Result<StateGraph<String>>;

    /// Sets up canonical forms.
    ///
    /// # Errors
    /// The moves form no group, an option does not apply, or a limit was reached.
    fn canon(&self, options: &CanonOptions, control: &Control) -> Result<Box<dyn Canon>> {
        canon::owned(self.share(), options, control)
    }

    /// Finds the symmetries, or takes those that the plugin gives.
    ///
    /// # Errors
    /// A limit was reached.
    fn symmetries(&self, control: &Control) -> Result<Box<dyn Symmetries>> {
        symmetries::owned(self.share(), None, control)
    }

    /// A permutation puzzle's states in bulk, as vectors.
    ///
    /// # Errors
    /// It has states of its own, or too many pieces for an [`Entry`] to number.
    fn vectors(&self) -> Result<Box<dyn Bulk<Entry>>> {
        Err(Error::input("this puzzle has states of its own, which are texts and not vectors"))
    }

    /// The states of any other puzzle in bulk, as texts.
    ///
    /// # Errors
    /// It is a permutation puzzle.
    fn texts(&self) -> Result<Box<dyn Bulk<String>>> {
        Err(Error::input("a permutation puzzle's states come in bulk as vectors"))
    }

    /// The colourings of the slots, under what the searched moves do to the slots.
    ///
    /// # Errors
    /// The moves are not a group of permutations of slots.
    fn colourings(&self, palette: Palette) -> Result<Box<dyn Countable + '_>> {
        Ok(Box::new(Colourings::new(self.puzzle(), palette)?))
    }

    /// The same for `graph:N`, listed as graph6 with the second colour for an edge.
    ///
    /// # Errors
    /// It is another puzzle, or the palette has not two colours.
    fn graphs(&self, palette: Palette) -> Result<Box<dyn Countable + '_>> {
        Ok(Box::new(Colourings::graphs(self.puzzle(), palette)?))
    }

    /// The solutions of the puzzle's constraint, under its moves.
    ///
    /// # Errors
    /// It has no constraint, or only some of its moves are searched.
    fn solutions(&self) -> Result<&dyn Countable> {
        Err(Error::input("this puzzle has no constraint to solve, so give a number of colours")
            .of("colours"))
    }

    /// The search for a best placement, and the check of its proof.
    ///
    /// # Errors
    /// The puzzle is not a placement problem.
    fn maximiser(&self) -> Result<&dyn Maximiser> {
        Err(nothing_to_maximise())
    }

    /// Sets up a solver, which keeps its tables from one state to the next.
    ///
    /// # Errors
    /// An option does not apply, or a limit was reached.
    fn solver(&self, options: &SolveOptions, control: &Control) -> Result<Solver>;

    /// Makes sure that `cache` holds the best tables for an optimal search that fit the memory limit,
    /// and lists those that it holds.
    ///
    /// # Errors
    /// The puzzle has no tables, a limit was reached, or they cannot be written.
    fn build_tables(&self, cache: &Cache, control: &Control) -> Result<Vec<Table>> {
        tables::build(&*self.share(), cache, control)
    }

    /// All of the puzzle's tables in `cache`, for either kind of solving.
    ///
    /// # Errors
    /// The puzzle has no tables, a limit was reached, or the cache cannot be read.
    fn tables(&self, cache: &Cache, control: &Control) -> Result<Vec<Table>> {
        tables::list(&*self.share(), cache, control)
    }

    /// Removes those tables, and counts them.
    ///
    /// # Errors
    /// As for [`tables`](Self::tables), or one cannot be removed.
    fn clear_tables(&self, cache: &Cache, control: &Control) -> Result<usize> {
        tables::clear(&*self.share(), cache, control)
    }
}

fn no_pieces() -> Error {
    Error::input("this puzzle's moves are no fixed permutations of pieces")
}

pub(crate) fn nothing_to_maximise() -> Error {
    Error::input("this puzzle is not a placement problem, so it has nothing to maximise")
}
