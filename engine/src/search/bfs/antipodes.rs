//! The states farthest from the goal, and a shortest sequence to each.

use itertools::Itertools;

use super::sweep::Sweep;
use super::team::Team;
use crate::search::SearchError;
use crate::search::bidirectional::Bidirectional;
use crate::{Control, Move, Packed, Stop, Trivial};

/// The antipodes may take one part in so many of the memory. Tracing them needs the rest.
const MEMORY_SHARE: usize = 4;
/// The bytes that an antipode takes beside its key and its moves: two vectors, each in a third.
const OVERHEAD_BYTES: usize = 128;

/// More antipodes than this would not fit in so much `memory`.
pub(super) fn most(memory: usize) -> usize {
    memory / MEMORY_SHARE / OVERHEAD_BYTES + 1
}

/// Some plain states of the last layer.
#[derive(Default)]
pub(super) struct Farthest {
    keys: Vec<Vec<u64>>,
    /// The limit that kept them fewer than were wanted.
    stop: Option<Stop>,
}

impl Farthest {
    /// Takes up to `wanted` states from a sweep that has ended at `depth`. All ranks get the same.
    pub(super) fn of(
        sweep: &dyn Sweep,
        wanted: usize,
        depth: usize,
        team: &Team,
        control: &Control,
    ) -> Result<Self, SearchError> {
        let room = team.min(control.memory())? / MEMORY_SHARE / team.ranks();
        let each = OVERHEAD_BYTES + depth * size_of::<Move>();
        let mut own = Self::default();
        for key in sweep.farthest(wanted.min(room / each + 1))?.take(wanted) {
            let fits = own.keys.len() * (each + size_of_val(&key[..])) <= room;
            own.stop = if fits { control.check().err() } else { Some(Stop::Memory) };
            if own.stop.is_some() {
                break;
            }
            own.keys.push(key);
        }
        if team.ranks() > 1 {
            let words = team.max(own.keys.first().map_or(1, Vec::len))?;
            let all = team.gather(&own.keys.concat())?.concat();
            own.keys = all.chunks(words).unique().take(wanted).map_into().collect();
            let cut_short = team.max(own.stop.is_some().into())? > 0 && own.keys.len() < wanted;
            own.stop = cut_short.then(|| own.stop.unwrap_or(Stop::Memory));
        }
        own.keys.sort_unstable();
        Ok(own)
    }

    /// A shortest sequence from the goal to each state, and the limit that kept them fewer, if any.
    pub(super) fn trace<A: Packed>(
        self,
        action: &A,
        control: &Control,
    ) -> Result<(Vec<Vec<Move>>, Option<Stop>), SearchError> {
        let mut words = Vec::with_capacity(self.keys.len());
        if self.keys.is_empty() {
            return Ok((words, self.stop));
        }
        let room = control.reserving(control.memory() / MEMORY_SHARE);
        let mut tracer = Bidirectional::from_goal(action, &Trivial)?;
        for key in self.keys {
            let go_on = control.check().map_err(SearchError::from);
            match go_on.and_then(|()| tracer.scramble(&action.unpack(&key), &room)) {
                Ok(word) => words.push(word),
                Err(SearchError::Stopped(stop)) => return Ok((words, Some(stop))),
                Err(error) => return Err(error),
            }
        }
        Ok((words, self.stop))
    }
}
