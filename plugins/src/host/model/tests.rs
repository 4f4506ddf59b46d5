//! A model is opened only if it seems to obey the laws.

use orbitry_engine::{Action, Generator, Metric, Move, Moves, Packed};

use crate::{Error, Model, Result, Shape};

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    IgnoresPower,
    WrongOrder,
    NarrowKey,
}

/// A hand that goes round twelve hours.
struct Clock {
    moves: Moves,
    fault: Option<Fault>,
}

impl Clock {
    fn new(fault: Option<Fault>) -> Self {
        let order = if fault == Some(Fault::WrongOrder) { 10 } else { 12 };
        Self { moves: Moves::new([Generator::cyclic("T", order)], Metric::Step).unwrap(), fault }
    }
}

impl Action for Clock {
    type State = i32;

    fn moves(&self) -> &Moves {
        &self.moves
    }

    fn goal(&self) -> i32 {
        9
    }

    fn apply(&self, hour: &i32, m: Move) -> Option<i32> {
        let steps = if self.fault == Some(Fault::IgnoresPower) { 1 } else { m.power };
        Some((hour + steps).rem_euclid(12))
    }
}

impl Packed for Clock {
    fn key_words(&self) -> usize {
        1
    }

    fn pack(&self, hour: &i32, key: &mut [u64]) -> bool {
        key[0] = *hour as u64 % if self.fault == Some(Fault::NarrowKey) { 8 } else { 16 };
        true
    }

    fn unpack(&self, key: &[u64]) -> i32 {
        key[0] as i32
    }
}

impl Model for Clock {
    fn read_state(&self, text: &str) -> Result<i32> {
        text.parse().map_err(Error::input)
    }

    fn write_state(&self, hour: &i32) -> String {
        hour.to_string()
    }
}

#[test]
fn a_model_that_breaks_a_law_is_refused() {
    assert!(Shape::default().model(Clock::new(None)).is_ok());
    for (fault, message) in [
        (Fault::IgnoresPower, "does not undo it"),
        (Fault::WrongOrder, "made 10 times does not return"),
        (Fault::NarrowKey, "does not come back from its key"),
    ] {
        let refusal = Shape::default().model(Clock::new(Some(fault))).err().unwrap().to_string();
        assert!(refusal.contains(message), "{refusal}");
    }
}
