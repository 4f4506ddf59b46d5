//! The anytime portfolio: it gets some answer first, and then lets its methods race for a better.
//!
//! No one method is best on all puzzles, and which is best on this one is hard to foresee. So:
//!
//! 1. A brief exact search answers an easy state before anything is set up.
//! 2. The construction, which always ends, gives an answer however long.
//! 3. The other methods are set up, for a bounded time, outside the effort.
//! 4. They share the effort in rounds, most of it going to the one that holds the record.
//! 5. The shortener polishes the winner.
//!
//! A method that forecasts a shorter answer than the record counts as its holder. Once it is set up,
//! it has a head start on each state, which is often enough to meet a target.

use std::time::{Duration, Instant};

use super::method::{Method, Outcome, Problem, Task};
use crate::search::{SearchError, Solution, SolveOptions};
use crate::{Control, Move, Stop};

/// How many times as long the method that holds the record runs as each of the others.
const FAVOUR: u32 = 16;
/// A head start is at most one of this many parts of the effort.
const HEAD_START: u32 = 8;
/// The shortener has the last of this many parts of the effort.
const POLISH: u32 = 16;
/// Set-up may take this long, and this many times the effort on top.
const SET_UP: Duration = Duration::from_secs(5);
const SET_UP_EFFORTS: u32 = 25;

/// When a method comes in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// First, for a moment: it proves an easy optimum.
    Exact,
    /// Second: it always finds a solution.
    Construction,
    /// Only in the race.
    Search,
    /// In the race if the caller knew a solution, and at the end. It works on [`Task::known`].
    Shortener,
}

type Boxed<'a, S> = Box<dyn Method<S> + 'a>;
type SetUp<'a, S> = dyn Fn(&Control) -> Result<Option<Boxed<'a, S>>, SearchError> + Send + 'a;

enum Readiness<'a, S> {
    Planned(Box<SetUp<'a, S>>),
    Ready(Boxed<'a, S>),
    /// It does not suit the puzzle, or does not fit in memory.
    Withdrawn,
}

/// A method, with what it has had of the effort for the state in hand.
pub(super) struct Entrant<'a, S> {
    role: Role,
    readiness: Readiness<'a, S>,
    account: Account,
}

#[derive(Clone, Copy, Default)]
struct Account {
    rounds: u32,
    spent: Duration,
    closed: bool,
}

impl<'a, S> Entrant<'a, S> {
    pub(super) fn ready(role: Role, method: impl Method<S> + 'a) -> Self {
        Self { role, readiness: Readiness::Ready(Box::new(method)), account: Account::default() }
    }

    /// A method that is set up for the first state that needs it, unless it does not suit.
    pub(super) fn planned<M: Method<S> + 'a>(
        role: Role,
        set_up: impl Fn(&Control) -> Result<Option<M>, SearchError> + Send + 'a,
    ) -> Self {
        let boxed = move |control: &Control| Ok(set_up(control)?.map(|own| Box::new(own) as _));
        Self { role, readiness: Readiness::Planned(Box::new(boxed)), account: Account::default() }
    }

    /// A set-up that runs out of time stays planned.
    fn set_up(&mut self, control: &Control) -> Result<(), SearchError> {
        let Readiness::Planned(set_up) = &self.readiness else { return Ok(()) };
        if control.check().is_err() {
            return Ok(());
        }
        match set_up(&control.remaining()) {
            Ok(Some(method)) => self.readiness = Readiness::Ready(method),
            Ok(None) | Err(SearchError::Stopped(Stop::Memory)) => {
                self.readiness = Readiness::Withdrawn;
            }
            Err(SearchError::Stopped(_)) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn is_open(&self) -> bool {
        matches!(self.readiness, Readiness::Ready(_)) && !self.account.closed
    }

    fn forecast(&self) -> Option<usize> {
        match &self.readiness {
            Readiness::Ready(method) if self.is_open() => method.forecast(),
            _ => None,
        }
    }

    /// Runs the next round. A method that meets a limit has had its last.
    fn attempt(
        &mut self,
        task: &Task<S>,
        to_beat: Option<usize>,
        control: &Control,
    ) -> Result<Outcome, SearchError> {
        let Readiness::Ready(method) = &mut self.readiness else { return Ok(Outcome::Exhausted) };
        let began = Instant::now();
        let outcome = match method.attempt(task, self.account.rounds, to_beat, &control.remaining())
        {
            Err(SearchError::Stopped(_)) => Outcome::Exhausted,
            outcome => outcome?,
        };
        self.account.rounds += 1;
        self.account.spent += began.elapsed();
        self.account.closed = !matches!(outcome, Outcome::Found(_) | Outcome::NotYet);
        Ok(outcome)
    }
}

/// How long set-up may take for each state.
///
/// One that did not end in its time is tried again, for twice as long, once the states so far have
/// had that much effort. So a long batch gets its tables in the end, and at most doubles its time.
#[derive(Default)]
struct Allowance {
    /// The effort of all the states so far, and what it must come to before the next try.
    effort: Duration,
    due: Duration,
}

impl Allowance {
    fn next(&mut self, effort: Duration) -> Duration {
        self.effort = self.effort.saturating_add(effort);
        let first = SET_UP.saturating_add(effort.saturating_mul(SET_UP_EFFORTS));
        if self.effort >= self.due { first.max(self.due) } else { Duration::ZERO }
    }

    fn overrun(&mut self, allowed: Duration) {
        self.due = self.due.max(allowed.saturating_mul(2));
    }
}

/// The methods for one puzzle, which keep their tables from one state to the next.
pub(super) struct Portfolio<'a, S> {
    pub(super) problem: Box<dyn Problem<S> + 'a>,
    entrants: Vec<Entrant<'a, S>>,
    pub(super) options: SolveOptions,
    /// The effort that it was made with, which decides how long set-up may take.
    full_effort: Duration,
    allowance: Allowance,
}

/// The search for one state.
struct Race<'r, S> {
    start: &'r S,
    task: Task<S>,
    best: Option<Solution>,
    /// The entrant that found it.
    holder: Option<usize>,
}

impl<'a, S: Clone> Portfolio<'a, S> {
    pub(super) fn new(
        problem: impl Problem<S> + 'a,
        entrants: Vec<Entrant<'a, S>>,
        options: &SolveOptions,
    ) -> Self {
        Self {
            problem: Box::new(problem),
            entrants,
            options: options.clone(),
            full_effort: options.effort,
            allowance: Allowance::default(),
        }
    }

    /// A solution of `start`, no longer than `known` if that is one.
    pub(super) fn solve(
        &mut self,
        start: &S,
        known: Option<&[Move]>,
        control: &Control,
    ) -> Result<Solution, SearchError> {
        if self.problem.verify(start, Vec::new()).is_some() {
            return Ok(Solution::new(Vec::new(), true));
        }
        let mut race = self.open(start, known, control)?;
        self.head_start(&mut race, control)?;
        if !self.is_won(&race) {
            self.take_turn(&mut race, self.position(Role::Exact), control)?;
        }
        if !self.is_won(&race) {
            self.prepare(&mut race, control)?;
            self.run(&mut race, control)?;
        }
        if !self.is_won(&race) && !self.options.effort.is_zero() {
            self.polish(&mut race, control)?;
        }
        race.best.ok_or_else(|| control.check().err().unwrap_or(Stop::Memory).into())
    }

    fn open<'r>(
        &mut self,
        start: &'r S,
        known: Option<&[Move]>,
        control: &Control,
    ) -> Result<Race<'r, S>, SearchError> {
        self.entrants.iter_mut().for_each(|entrant| entrant.account = Account::default());
        let spelt = known.and_then(|word| self.problem.spell(word, &self.within(SET_UP, control)));
        let known = spelt.and_then(|word| self.problem.verify(start, word));
        let best = known.clone().map(|word| Solution::new(word, false));
        let task = match known {
            Some(_) => Task { start: start.clone(), wildcards: self.options.wildcards, known },
            None => self.problem.task(start, control)?,
        };
        let holder = best.as_ref().and(self.position(Role::Shortener));
        Ok(Race { start, task, best, holder })
    }

    /// `control` with a time limit, unless there is no effort: then the clock may have no say.
    fn within(&self, time: Duration, control: &Control) -> Control {
        control.clone().with_time(if self.options.effort.is_zero() { Duration::MAX } else { time })
    }

    fn position(&self, role: Role) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.role == role)
    }

    fn is_won(&self, race: &Race<'_, S>) -> bool {
        race.best.as_ref().is_some_and(|best| self.options.are_met_by(best))
    }

    /// Runs the method that forecasts the least, while the state does not look easy.
    fn head_start(&mut self, race: &mut Race<'_, S>, control: &Control) -> Result<(), SearchError> {
        let Some(turn) = self.most_promising(usize::MAX) else { return Ok(()) };
        while self.entrants[turn].is_open()
            && self.entrants[turn].account.spent < self.options.effort / HEAD_START
            && !self.is_won(race)
            && !self.is_near(race, control)
        {
            self.take_turn(race, Some(turn), &control.clone().with_time(self.options.effort))?;
        }
        Ok(())
    }

    /// The open entrant with the least forecast, if that is below a `length`.
    fn most_promising(&self, length: usize) -> Option<usize> {
        let forecasts =
            self.entrants.iter().enumerate().filter_map(|(at, own)| Some((own.forecast()?, at)));
        forecasts.min().filter(|&(forecast, _)| forecast < length).map(|(_, at)| at)
    }

    /// The entrant that gets most of the effort.
    fn favourite(&self, race: &Race<'_, S>) -> Option<usize> {
        race.best.as_ref().and_then(|best| self.most_promising(best.length)).or(race.holder)
    }

    /// Gets an answer from the construction, and sets up the methods that may better it.
    fn prepare(&mut self, race: &mut Race<'_, S>, control: &Control) -> Result<(), SearchError> {
        let allowed = self.allowance.next(self.full_effort);
        if race.best.is_none() {
            self.construct(race, control)?;
        } else if self.is_near(race, &self.within(SET_UP, control)) {
            return self.set_up(Role::Shortener, control);
        } else {
            self.construct(race, &self.within(allowed.max(self.options.effort), control))?;
        }
        if self.is_won(race) || self.options.effort.is_zero() {
            return Ok(());
        }
        let bounded = control.clone().with_time(allowed);
        self.set_up(Role::Search, &bounded)?;
        if self.entrants.iter().any(|own| {
            own.role != Role::Shortener && matches!(own.readiness, Readiness::Planned(_))
        }) {
            self.allowance.overrun(allowed);
        }
        self.set_up(Role::Shortener, control)
    }

    /// Whether the state is so near to the goal that methods made for random states have no hope.
    fn is_near(&mut self, race: &Race<'_, S>, control: &Control) -> bool {
        let length = race.best.as_ref().map_or(usize::MAX, |best| best.length);
        self.problem.counting_bound(control).map_or(true, |bound| length <= bound * 3 / 4)
    }

    fn construct(&mut self, race: &mut Race<'_, S>, control: &Control) -> Result<(), SearchError> {
        self.set_up(Role::Construction, control)?;
        self.take_turn(race, self.position(Role::Construction), control)
    }

    fn set_up(&mut self, role: Role, control: &Control) -> Result<(), SearchError> {
        let mut entrants = self.entrants.iter_mut().filter(|entrant| entrant.role == role);
        entrants.try_for_each(|entrant| entrant.set_up(control))
    }

    /// Gives out turns until the effort is spent. That starts only once there is an answer.
    fn run(&mut self, race: &mut Race<'_, S>, control: &Control) -> Result<(), SearchError> {
        let effort = self.options.effort;
        let polish = self.position(Role::Shortener).map_or(Duration::ZERO, |_| effort / POLISH);
        let head_start = self
            .entrants
            .iter()
            .filter(|own| own.role == Role::Search)
            .map(|own| own.account.spent)
            .sum();
        let mut control = control.clone();
        while !self.is_won(race) {
            if race.best.is_some() {
                control = control.with_time((effort - polish).saturating_sub(head_start));
            }
            let Some(turn) = self.next(race).filter(|_| control.check().is_ok()) else { break };
            // A challenger may not eat up the effort.
            let most = match self.entrants[turn].account.rounds {
                _ if race.best.is_none() || self.favourite(race) == Some(turn) => Duration::MAX,
                0 => effort / 2,
                _ => effort / 4,
            };
            self.take_turn(race, Some(turn), &control.clone().with_time(most))?;
        }
        Ok(())
    }

    /// The entrant whose turn it is. Until there is an answer, the clock has no say.
    fn next(&self, race: &Race<'_, S>) -> Option<usize> {
        let open = self.entrants.iter().enumerate().filter(|(_, entrant)| entrant.is_open());
        let least_served = open.min_by_key(|&(at, Entrant { account, .. })| match race.best {
            None => Duration::from_secs(account.rounds.into()),
            Some(_) if self.favourite(race) == Some(at) => account.spent / FAVOUR,
            Some(_) => account.spent,
        });
        least_served.map(|(at, _)| at)
    }

    fn take_turn(
        &mut self,
        race: &mut Race<'_, S>,
        turn: Option<usize>,
        control: &Control,
    ) -> Result<(), SearchError> {
        let Some(turn) = turn else { return Ok(()) };
        let to_beat = race.best.as_ref().map(|best| best.length);
        let (word, shortest) = match self.entrants[turn].attempt(&race.task, to_beat, control)? {
            Outcome::Found(word) | Outcome::Final(word) => (word, false),
            // It is the shortest way to the goal itself, which wildcards may let another beat.
            Outcome::Shortest(word) => (word, self.options.wildcards == 0),
            Outcome::NotYet | Outcome::Exhausted => return Ok(()),
        };
        let word = self.problem.verify(race.start, word).ok_or(SearchError::Inconsistent)?;
        if shortest || to_beat.is_none_or(|length| word.len() < length) {
            race.best = Some(Solution::new(word, shortest));
            race.holder = Some(turn);
        }
        Ok(())
    }

    fn polish(&mut self, race: &mut Race<'_, S>, control: &Control) -> Result<(), SearchError> {
        let Some(shortener) = self.position(Role::Shortener) else { return Ok(()) };
        race.task.known = race.best.as_ref().map(|best| best.moves.clone());
        self.entrants[shortener].account = Account::default();
        let control = control.clone().with_time(self.options.effort / POLISH);
        self.take_turn(race, Some(shortener), &control)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Any sequence solves any state.
    struct Lenient;

    impl Problem<()> for Lenient {
        fn task(&mut self, (): &(), _: &Control) -> Result<Task<()>, SearchError> {
            Ok(Task { start: (), wildcards: 0, known: None })
        }

        fn verify(&self, (): &(), word: Vec<Move>) -> Option<Vec<Move>> {
            (!word.is_empty()).then_some(word)
        }

        fn spell(&self, word: &[Move], _: &Control) -> Option<Vec<Move>> {
            Some(word.to_vec())
        }
    }

    /// Finds a solution of this length, or searches until it is stopped.
    struct Finds(Option<usize>);

    impl Method<()> for Finds {
        fn attempt(
            &mut self,
            _: &Task<()>,
            _: u32,
            _: Option<usize>,
            control: &Control,
        ) -> Result<Outcome, SearchError> {
            while self.0.is_none() {
                control.check()?;
            }
            Ok(Outcome::Final(vec![Move::new(0, 1); self.0.unwrap()]))
        }
    }

    fn length(search: Entrant<'_, ()>, known: Option<&[Move]>) -> usize {
        let entrants = vec![Entrant::ready(Role::Construction, Finds(Some(9))), search];
        let options = SolveOptions::default().with_effort(Duration::from_millis(100));
        let solution =
            Portfolio::new(Lenient, entrants, &options).solve(&(), known, &Control::default());
        solution.unwrap().length
    }

    #[test]
    fn a_method_that_never_ends_or_cannot_be_set_up_costs_no_answer() {
        assert_eq!(length(Entrant::ready(Role::Search, Finds(None)), None), 9);
        for stop in [Stop::Time, Stop::Memory] {
            let failing = move |_: &Control| Err::<Option<Finds>, _>(stop.into());
            assert_eq!(length(Entrant::planned(Role::Search, failing), None), 9);
        }
    }

    #[test]
    fn the_shortest_answer_wins_whoever_has_it() {
        let search = || Entrant::ready(Role::Search, Finds(Some(20)));
        assert_eq!(length(search(), Some(&[Move::new(0, 1); 4])), 4);
        assert_eq!(length(search(), Some(&[Move::new(0, 1); 40])), 9);
    }

    #[test]
    fn a_set_up_that_overran_waits_until_the_effort_has_paid_for_twice_as_long() {
        let (mut allowance, second) = (Allowance::default(), Duration::from_secs(1));
        let mut given = Vec::new();
        for _ in 0..150 {
            given.push(allowance.next(second).as_secs());
            allowance.overrun(second * given[given.len() - 1] as u32);
        }
        given.retain(|&seconds| seconds > 0);
        assert_eq!(given, [30, 60, 120]);
    }
}
