//! Scrambles as competitions want them: a uniform state, and a short sequence that makes it.

use std::time::Duration;

use orbitry_engine::puzzle::Puzzle;
use orbitry_engine::search::{self, Listing, SolveOptions};
use orbitry_engine::{Control, Stop, setters};
use rand::Rng;

use crate::reports::Scramble;
use crate::{Error, Instance, Result, Solver};

/// By default a sequence may be this many times as long as nearly every state needs: 21 moves on a cube.
const SLACK: f64 = 1.2;
/// After this many states running that are too near the goal, those far enough are taken to be too rare.
const MAX_REJECTIONS: usize = 100_000;

/// What a scramble must be like.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ScrambleOptions {
    /// No state is nearer to the goal than this.
    pub min_length: usize,
    /// The cache, the effort and the target for finding each sequence. Without a target, a permutation
    /// puzzle stops at a fifth more than nearly every state needs.
    pub solving: SolveOptions,
}

impl ScrambleOptions {
    setters! {
        with_min_length(min_length: usize);
        with_solving(solving: SolveOptions);
    }
}

/// Draws scrambles, and keeps its tables from one to the next.
///
/// ```
/// use orbitry_engine::{Control, rand};
/// use orbitry_plugins::{Registry, ScrambleOptions, Scrambler, Shape};
///
/// let stack = Registry::builtin().open("pancake:5", &Shape::default())?;
/// let control = &Control::default();
/// let mut hardest = Scrambler::new(&*stack, &ScrambleOptions::default().with_min_length(5), control)?;
/// hardest.draw(3, &mut rand::rng(), control, |scramble| Ok(assert_eq!(scramble.moves.len(), 5)))?;
/// # Ok::<(), orbitry_plugins::Error>(())
/// ```
pub struct Scrambler {
    puzzle: Box<dyn Instance>,
    min_length: usize,
    solver: Solver,
    /// Finds the solutions that are too short, if any can be.
    filter: Option<Solver>,
    /// With moves that run one way, how a solution backwards is rewritten in them.
    rewriting: Option<SolveOptions>,
}

impl Scrambler {
    /// A scrambler for `puzzle`.
    ///
    /// # Errors
    /// An option does not apply, or a limit was reached.
    pub fn new(
        puzzle: &dyn Instance,
        options: &ScrambleOptions,
        control: &Control,
    ) -> Result<Self> {
        let ScrambleOptions { min_length, ref solving } = *options;
        let is_directed = !puzzle.moves().is_undirected();
        if is_directed && puzzle.puzzle().is_none_or(Puzzle::has_rules) {
            let cause = "with moves that run one way, only a permutation puzzle without rules has \
                         scrambles of uniform states, so take a random walk";
            return Err(Error::input(cause));
        }
        let mut solving = solving.clone();
        if let Some(puzzle) = puzzle.puzzle().filter(|_| solving.effort > Duration::ZERO) {
            let needed = search::typical_length(puzzle, control)?;
            solving.target = solving.target.or(Some((SLACK * needed).ceil() as usize));
        }
        let filter = min_length.checked_sub(1).map(|most| {
            let proving =
                SolveOptions::default().with_optimal(true).with_cache(solving.cache.clone());
            puzzle.solver(&proving.with_listing(Listing::default().with_max_depth(most)), control)
        });
        Ok(Self {
            puzzle: puzzle.share(),
            min_length,
            solver: puzzle.solver(&solving, control)?,
            filter: filter.transpose()?,
            rewriting: is_directed.then_some(solving),
        })
    }

    /// Passes `emit` so many scrambles. Each state that is far enough is as likely as any other.
    ///
    /// # Errors
    /// States cannot be drawn uniformly, or hardly any is far enough; a limit was reached; or `emit` fails.
    pub fn draw(
        &mut self,
        mut count: usize,
        rng: &mut dyn Rng,
        control: &Control,
        mut emit: impl FnMut(Scramble) -> Result<()>,
    ) -> Result<()> {
        let puzzle = self.puzzle.clone();
        let mut rejections = 0;
        while count > 0 {
            puzzle.scramble(count, rng, control, &mut |state| {
                control.check()?;
                if self.is_far(state, control)? {
                    (count, rejections) = (count - 1, 0);
                    return emit(self.making(state, control)?);
                }
                rejections += 1;
                control.progress("states too near", rejections as u64, MAX_REJECTIONS as u64);
                if rejections < MAX_REJECTIONS { Ok(()) } else { Err(self.too_rare()) }
            })?;
        }
        Ok(())
    }

    fn is_far(&mut self, state: &str, control: &Control) -> Result<bool> {
        match self.filter.as_mut().map(|filter| filter.solve(state, control)) {
            None | Some(Err(Error::Unfinished { stop: Stop::Depth, .. })) => Ok(true),
            Some(Err(Error::Unfinished { stop, .. })) => Err(stop.into()),
            Some(solved) => solved.map(|_| false),
        }
    }

    fn making(&mut self, state: &str, control: &Control) -> Result<Scramble> {
        let moves = self.puzzle.moves();
        let word = moves.undo(&self.solver.solve(state, control)?.word);
        let mut word = word.ok_or_else(|| Error::input("a solution's moves cannot be undone"))?;
        if let Some(options) = &self.rewriting {
            word = self.puzzle.shorten(&word, options, control)?.word;
        }
        Ok(Scramble::new(moves, state.to_owned(), &word))
    }

    fn too_rare(&self) -> Error {
        let cause = format!("none of {MAX_REJECTIONS} states needs {} moves", self.min_length);
        Error::input(cause).of("min_length")
    }
}
