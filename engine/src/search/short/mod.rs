//! Short solutions for permutation puzzles of any size: the planner.
//!
//! No one method is best on all puzzles, and which is best on this one is hard to foresee. So each
//! that applies gets a first round of bounded work, and then they share the effort, the greater
//! part going to the one that holds the record.

mod cycles;
mod direct;
mod phases;
mod shorten;
mod words;

use std::time::{Duration, Instant};

use self::cycles::ThreeCycles;
use self::direct::Direct;
use self::phases::Phases;
use self::shorten::Shortener;
pub use self::shorten::shorten;
pub use self::words::Words;
use super::{SearchError, Solution, SolveOptions};
use crate::puzzle::{Nearest, Puzzle, Reach, State};
use crate::{Action, Cache, Control, Fingerprint, Move, Stop};

/// How many times as long the method that holds the record runs as each of the others.
const FAVOUR: u32 = 8;
/// The shortener has the last of this many parts of the effort.
const POLISH: u32 = 16;

/// What a method is asked to solve.
struct Task {
    /// A state that can reach the goal.
    start: State,
    /// How many slots may be left wrong.
    wildcards: usize,
}

/// A way to find solutions, which does better with more work.
trait Method {
    /// Looks for a solution, shorter than `to_beat` if there is one to beat.
    ///
    /// The rounds of a task count from zero. Round zero gives the same on every run, and each
    /// later round may do twice the work of the last. [`Stop::Depth`] means that this round found
    /// nothing, and [`Stop::Memory`] that no later round will.
    fn attempt(
        &mut self,
        task: &Task,
        round: u32,
        to_beat: Option<usize>,
        control: &Control,
    ) -> Result<Solution, SearchError>;
}

/// What a method has had of the effort for one state.
#[derive(Clone, Copy, Default)]
struct Account {
    rounds: u32,
    spent: Duration,
    closed: bool,
}

/// Finds short solutions for a permutation puzzle without rules, one state after another.
///
/// ```
/// use orbitry_engine::group::Cycles;
/// use orbitry_engine::puzzle::Puzzle;
/// use orbitry_engine::search::{Short, SolveOptions};
/// use orbitry_engine::{Action, Control};
///
/// let ring = Puzzle::builder()
///     .slots(9)
///     .generator("L", Cycles::new([0..9])?)
///     .generator("X", Cycles::new([0..2])?)
///     .build()?;
/// let (start, control) = (ring.read_state("9 8 7 6 5 4 3 2 1")?, Control::default());
/// let solution = Short::new(&ring, &SolveOptions::default(), &control)?.solve(&start, &control)?;
/// assert_eq!(ring.replay(&start, &solution.moves), Ok(ring.goal()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Short<'a> {
    puzzle: &'a Puzzle,
    reach: Reach<'a>,
    methods: Vec<Box<dyn Method + Send + 'a>>,
    /// There once all the methods are set up.
    shortener: Option<Shortener>,
    options: SolveOptions,
}

impl<'a> Short<'a> {
    /// A solver. Its tables are made for the first state that needs them, outside the effort.
    ///
    /// # Errors
    /// The puzzle has rules, for which there is [`Solver`](super::Solver), the options need an
    /// optimal search, or a limit was reached.
    pub fn new(
        puzzle: &'a Puzzle,
        options: &SolveOptions,
        control: &Control,
    ) -> Result<Self, SearchError> {
        options.check_for_improving()?;
        if puzzle.has_rules() {
            return Err(SearchError::Unsupported("this search needs moves that are always legal"));
        }
        let reach = puzzle.reach(control)?;
        let methods: Vec<Box<dyn Method + Send>> = vec![Box::new(Direct::new(puzzle)?)];
        Ok(Self { puzzle, reach, methods, shortener: None, options: options.clone() })
    }

    /// Sets up the other methods, which states that are close to the goal do not need.
    fn prepare(&mut self, control: &Control) -> Result<(), SearchError> {
        // None is kept until all are made, since the next state may try again with more time.
        let (puzzle, mut methods) = (self.puzzle, Vec::<Box<dyn Method + Send>>::new());
        if !self.options.effort.is_zero() && Phases::suit(puzzle, &self.reach) {
            match Phases::new(puzzle, self.options.cache.as_ref(), control) {
                Err(SearchError::Stopped(Stop::Memory)) => {}
                phases => methods.extend(phases?.map(|phases| Box::new(phases) as _)),
            }
        }
        match ThreeCycles::new(puzzle, self.reach.clone(), control) {
            Err(Stop::Memory) => {}
            cycles => methods.push(Box::new(cycles?)),
        }
        self.methods.append(&mut methods);
        self.shortener = Some(Shortener::new(puzzle, control));
        Ok(())
    }

    /// A sequence from `start` to the goal, or to within the options' wildcards of it.
    ///
    /// # Errors
    /// There is no such sequence, or a limit came before any. [`SearchError::Unsupported`] means
    /// that the goal itself is unreachable, and that it is too hard to tell if the wildcards help.
    pub fn solve(&mut self, start: &State, control: &Control) -> Result<Solution, SearchError> {
        if self.accepts(start) {
            return Ok(Solution::new(Vec::new(), true));
        }
        let task = &self.task(start, control)?;
        // Once there is a solution, `limited` ends with the effort.
        let (effort, mut began, mut limited) =
            (self.options.effort, Instant::now(), control.clone());
        let mut accounts = vec![Account::default(); self.methods.len()];
        let mut best: Option<(usize, Solution)> = None;
        let stop = loop {
            let holder = best.as_ref().map(|best| best.0);
            let Some(turn) = next(&accounts, holder) else { break Stop::Memory };
            let (account, lap) = (&mut accounts[turn], Instant::now());
            let to_beat = best.as_ref().map(|best| best.1.length);
            // A later round of another method may not eat up the effort.
            let challenger = holder.is_some_and(|holder| holder != turn) && account.rounds > 0;
            let own =
                limited.clone().with_time(if challenger { effort / 4 } else { Duration::MAX });
            match self.methods[turn].attempt(task, account.rounds, to_beat, &own) {
                Ok(found) => {
                    account.closed = found.optimal;
                    let found = self.finish(start, found)?;
                    if found.optimal || to_beat.is_none_or(|length| found.length < length) {
                        best = Some((turn, found));
                    }
                }
                Err(SearchError::Stopped(stop)) => account.closed = stop != Stop::Depth,
                Err(error) => return Err(error),
            }
            account.rounds += 1;
            account.spent += lap.elapsed();
            if let Some((_, best)) = &best {
                if self.options.are_met_by(best) {
                    return Ok(best.clone());
                }
                limited =
                    limited.with_time((effort - effort / POLISH).saturating_sub(began.elapsed()));
            }
            if let Err(stop) = limited.check() {
                break stop;
            } else if best.is_none() && self.shortener.is_none() {
                self.prepare(control)?;
                accounts.resize(self.methods.len(), Account::default());
                began = Instant::now();
            }
        };
        let (_, mut best) = best.ok_or(stop)?;
        if let Some(shortener) = self.shortener.as_ref().filter(|_| !effort.is_zero()) {
            best.moves =
                shortener.shorten(&best.moves, &control.clone().with_time(effort / POLISH));
        }
        self.finish(start, best)
    }

    /// A state that cannot reach the goal spends wildcards on a stand-in that can.
    fn task(&self, start: &State, control: &Control) -> Result<Task, SearchError> {
        let wildcards = self.options.wildcards;
        let why = match self.reach.obstacle(start, control)? {
            None => return Ok(Task { start: start.clone(), wildcards }),
            Some(why) if wildcards == 0 => return Err(SearchError::Unreachable(why)),
            Some(why) => why,
        };
        match self.reach.nearest(start, wildcards, control)? {
            Nearest::Found(start, spent) => Ok(Task { start, wildcards: wildcards - spent }),
            Nearest::Beyond => {
                Err(SearchError::Unreachable(format!("{why}, and the wildcards are too few")))
            }
            Nearest::Undecided => Err(SearchError::Unsupported(
                "the goal itself cannot be reached, and the wildcards have too many uses to try",
            )),
        }
    }

    fn accepts(&self, state: &State) -> bool {
        state.cells.len() == self.puzzle.size()
            && self.puzzle.misplaced(state) <= self.options.wildcards
    }

    /// Replays what a method found, and cuts it off at the first state that is accepted.
    fn finish(&self, start: &State, found: Solution) -> Result<Solution, SearchError> {
        let moves = self.cut(start, found.moves).ok_or(SearchError::Inconsistent)?;
        Ok(Solution::new(moves, found.optimal && self.options.wildcards == 0))
    }

    fn cut(&self, start: &State, mut word: Vec<Move>) -> Option<Vec<Move>> {
        /// Only among the last moves is a state likely to be accepted.
        const TAIL: usize = 256;
        let head = word.len().saturating_sub(TAIL);
        let mut state = self.puzzle.replay(start, &word[..head]).ok()?;
        for at in head..word.len() {
            if self.accepts(&state) {
                word.truncate(at);
                break;
            }
            state = self.puzzle.apply(&state, word[at])?;
        }
        self.accepts(&state).then_some(word)
    }
}

/// What the tables that [`Short`] keeps for `puzzle` are found under in `cache`.
///
/// # Errors
/// A limit was reached.
pub fn phase_fingerprints(
    puzzle: &Puzzle,
    cache: &Cache,
    control: &Control,
) -> Result<Vec<Fingerprint>, Stop> {
    if puzzle.has_rules() { Ok(Vec::new()) } else { Phases::fingerprints(puzzle, cache, control) }
}

/// The method whose turn it is. Until one holds a record, the clock has no say.
fn next(accounts: &[Account], holder: Option<usize>) -> Option<usize> {
    let open = (0..accounts.len()).filter(|&method| !accounts[method].closed);
    open.min_by_key(|&method| match holder {
        None => Duration::from_secs(accounts[method].rounds.into()),
        Some(holder) if holder == method => accounts[method].spent / FAVOUR,
        Some(_) => accounts[method].spent,
    })
}
