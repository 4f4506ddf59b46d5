//! The portfolio of an action that has states of its own.

use super::method::{self, Method, Outcome, Problem, Task};
use super::portfolio::{Entrant, Portfolio, Role};
use super::searches::{Beams, Exact};
use crate::search::{Guided, SearchError, SolveOptions};
use crate::{Control, Move};

/// A child is taken to cost as much as this many slots, for each word of its key.
const SLOTS_A_WORD: usize = 16;

pub(super) fn portfolio<'a, A: Guided>(
    action: &'a A,
    options: &SolveOptions,
) -> Portfolio<'a, A::State> {
    let size = SLOTS_A_WORD * action.key_words();
    let cache = options.cache.clone();
    let bounded = move |control: &Control| {
        let bound = action.bound(cache.as_ref(), control)?;
        Ok(bound.map(|bound| Beams { action, heuristic: bound, size }))
    };
    let entrants = vec![
        Entrant::ready(Role::Exact, Exact::new(action, action.symmetry())),
        Entrant::ready(Role::Construction, Own(action)),
        Entrant::planned(Role::Search, bounded),
        Entrant::ready(
            Role::Search,
            Beams { action, heuristic: Box::new(action.heuristic()), size },
        ),
    ];
    Portfolio::new(Own(action), entrants, options)
}

/// What the action itself knows.
struct Own<'a, A>(&'a A);

impl<A: Guided> Problem<A::State> for Own<'_, A> {
    fn task(&mut self, start: &A::State, _: &Control) -> Result<Task<A::State>, SearchError> {
        match self.0.obstacle(start) {
            Some(why) => Err(SearchError::Unreachable(why)),
            None => Ok(Task { start: start.clone(), wildcards: 0, known: None }),
        }
    }

    fn verify(&self, start: &A::State, word: Vec<Move>) -> Option<Vec<Move>> {
        let goal = self.0.goal();
        method::verify(self.0, |state| *state == goal, start, word)
    }

    fn spell(&self, word: &[Move], _: &Control) -> Option<Vec<Move>> {
        self.0.moves().spell(word)
    }
}

impl<A: Guided> Method<A::State> for Own<'_, A> {
    fn attempt(
        &mut self,
        task: &Task<A::State>,
        _: u32,
        _: Option<usize>,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        let word = self.0.construct(&task.start, control)?;
        let spelt = word.and_then(|word| self.spell(&word, control));
        Ok(spelt.map_or(Outcome::Exhausted, Outcome::Final))
    }
}
