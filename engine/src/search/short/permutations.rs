//! The portfolio of a permutation puzzle.

use super::algebra;
use super::cycles::ThreeCycles;
use super::loops::Loops;
use super::method::{self, Problem, Task};
use super::phases::Phases;
use super::portfolio::{Entrant, Portfolio, Role};
use super::searches::{Beams, Exact};
use super::shorten::{self, Shortening};
use crate::puzzle::{Nearest, Puzzle, Reach, State};
use crate::search::{SearchError, SolveOptions};
use crate::{Action, Control, Move, Stop, Trivial};

pub(super) fn portfolio<'a>(puzzle: &'a Puzzle, options: &SolveOptions) -> Portfolio<'a, State> {
    let mut entrants = vec![Entrant::ready(Role::Exact, Exact::new(puzzle, Trivial))];
    let own = options.clone();
    if puzzle.has_rules() {
        let loops = move |control: &Control| Loops::new(puzzle, &own, control);
        entrants.push(Entrant::planned(Role::Construction, loops));
    } else {
        entrants.extend([
            Entrant::planned(Role::Construction, move |control| {
                let cycles = || Ok(ThreeCycles::new(puzzle, puzzle.reach(control)?, control)?);
                algebra::or_else(puzzle, control, cycles).map(Some)
            }),
            Entrant::planned(Role::Search, move |control| Phases::new(puzzle, &own, control)),
            Entrant::planned(Role::Shortener, move |control| {
                Ok(Some(Shortening::new(puzzle, control)))
            }),
        ]);
    }
    if let Some(bound) = puzzle.bound() {
        let beams = Beams { action: puzzle, heuristic: Box::new(bound), size: puzzle.size() };
        entrants.push(Entrant::ready(Role::Search, beams));
    }
    // The number of misplaced slots guides well where there are few kinds of piece.
    let heuristic = Box::new(|state: &State| puzzle.misplaced(state) as u32);
    let beams = Beams { action: puzzle, heuristic, size: puzzle.size() };
    entrants.push(Entrant::ready(Role::Search, beams));
    let problem = Permutations { puzzle, wildcards: options.wildcards, reach: None };
    Portfolio::new(problem, entrants, options)
}

struct Permutations<'a> {
    puzzle: &'a Puzzle,
    wildcards: usize,
    /// Found for the first state that needs the group.
    reach: Option<Reach<'a>>,
}

impl<'a> Permutations<'a> {
    fn reach(&mut self, control: &Control) -> Result<&Reach<'a>, Stop> {
        Ok(match &mut self.reach {
            Some(reach) => reach,
            none => none.insert(self.puzzle.reach(control)?),
        })
    }
}

impl Problem<State> for Permutations<'_> {
    /// A state that cannot reach the goal spends wildcards on a stand-in that can.
    fn task(&mut self, start: &State, control: &Control) -> Result<Task<State>, SearchError> {
        let wildcards = self.wildcards;
        let reach = self.reach(control)?;
        let why = match reach.obstacle(start, control)? {
            None => return Ok(Task { start: start.clone(), wildcards, known: None }),
            Some(why) if wildcards == 0 => return Err(SearchError::Unreachable(why)),
            Some(why) => why,
        };
        match reach.nearest(start, wildcards, control)? {
            Nearest::Found(start, spent) => {
                Ok(Task { start, wildcards: wildcards - spent, known: None })
            }
            Nearest::Beyond => {
                Err(SearchError::Unreachable(format!("{why}, and the wildcards are too few")))
            }
            Nearest::Undecided => Err(SearchError::Unsupported(
                "the goal itself cannot be reached, and the wildcards have too many uses to try",
            )),
        }
    }

    fn verify(&self, start: &State, word: Vec<Move>) -> Option<Vec<Move>> {
        let solved = |state: &State| {
            state.cells.len() == self.puzzle.size()
                && self.puzzle.misplaced(state) <= self.wildcards
        };
        method::verify(self.puzzle, solved, start, word)
    }

    fn spell(&self, word: &[Move], control: &Control) -> Option<Vec<Move>> {
        let by_powers = self.puzzle.moves().spell(word);
        by_powers.or_else(|| shorten::spell(self.puzzle, word, control).ok())
    }

    fn counting_bound(&mut self, control: &Control) -> Result<usize, Stop> {
        let branching = self.puzzle.moves().searched().len().max(2) as f64;
        Ok((self.reach(control)?.states().bits() as f64 / branching.log2()) as usize)
    }
}
