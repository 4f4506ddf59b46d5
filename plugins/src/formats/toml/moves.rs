//! The ways to write a move: cycles, cycles for each set, a list, or a sequence of other moves.
//!
//! In a cycle, `4+1` twists the piece that arrives in slot 4, and `4+0` only grips it.

use std::fmt;

use hashbrown::HashMap;
use itertools::Itertools;
use orbitry_engine::group::{Cycles, Gather, Perm, PermError};
use orbitry_engine::puzzle::{Motion, Puzzle};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use crate::formats::draft::Body;
use crate::formats::layout::{Layout, Parts, Set};
use crate::formats::{LineIndex, OnLine, expected, shortlist};
use crate::{Error, Result, Source};

const FORMS: &str = "a move: \"(1 2 3)\", { SET = \"(1 2 3)\" }, { from = [...] }, { to = [...] } \
                     or { sequence = \"A B\" } (a matrix needs a `modulus`)";

/// A move as it stands in the file. A derived `untagged` reader would lose the keys' lines.
pub(super) enum Written {
    Cycles(String),
    Table(Vec<(Spanned<String>, Value)>),
}

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Forms;
        impl<'de> Visitor<'de> for Forms {
            type Value = Written;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(FORMS)
            }

            fn visit_str<E>(self, text: &str) -> Result<Written, E> {
                Ok(Written::Cycles(text.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Written, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .try_collect()
                    .map(Written::Table)
            }
        }
        deserializer.deserialize_any(Forms)
    }
}

pub(super) struct MoveReader<'a> {
    source: &'a Source,
    lines: &'a LineIndex,
    /// Empty if the file declares no sets.
    layout: &'a Layout,
    /// The slot in its set, from 1, by the set's position and the slot's name.
    named: HashMap<(usize, &'a str), usize>,
}

impl<'a> MoveReader<'a> {
    pub(super) fn new(source: &'a Source, lines: &'a LineIndex, layout: &'a Layout) -> Self {
        let named = layout.sets().iter().flat_map(|set| {
            set.pieces.slot_names().iter().map(|name| (set.position, name.as_str())).zip(1..)
        });
        Self { source, lines, layout, named: named.collect() }
    }

    pub(super) fn body(&self, written: &Written) -> Result<Body> {
        let list = |value: &Value| {
            let slots = value.clone().try_into::<Vec<usize>>();
            slots.map_err(|_| Error::input("expected a list of slots, counted from 0"))
        };
        let listed = |motion: Result<Motion, PermError>| {
            motion.map(Body::Motion).map_err(|e| Error::input(format!("{e}; lists count from 0")))
        };
        let mut parts = Parts::default();
        match written {
            Written::Cycles(text) => {
                self.cycles(text, self.layout.sets().iter().exactly_one().ok(), &mut parts)?;
            }
            Written::Table(entries) => {
                for (key, value) in entries {
                    let line = self.lines.line(key.span().start);
                    match (key.get_ref().as_str(), value, entries.len()) {
                        (key @ "sequence", Value::String(text), 1)
                            if self.layout.find(key).is_err() =>
                        {
                            return Ok(Body::Sequence(text.clone()));
                        }
                        (set, Value::String(text), _) if self.layout.size() > 0 => {
                            let set = self.layout.find(set).on(self.source, line)?;
                            self.cycles(text, Some(set), &mut parts).on(self.source, line)?;
                        }
                        ("from", slots, 1) => {
                            return listed(Gather::new(list(slots)?).map(Into::into));
                        }
                        ("to", slots, 1) => return listed(Perm::new(list(slots)?).map(Into::into)),
                        (key, ..) => return Err(expected(FORMS, key)).on(self.source, line),
                    }
                }
            }
        }
        parts.motion().map(Body::Motion)
    }

    /// The place from 1, in `set` or in the whole puzzle, of the slot with this number or name.
    pub(super) fn slot(&self, word: &str, set: Option<&Set>) -> Result<usize> {
        let whole = if self.layout.size() > 0 { self.layout.size() } else { Puzzle::MAX_SLOTS };
        let size = set.map_or(whole, |set| set.slots.len());
        let named = || self.named.get(&(set?.position, word)).copied();
        let slot = word.parse().ok().or_else(named).filter(|slot| (1..=size).contains(slot));
        slot.ok_or_else(|| {
            let of = set.map_or(String::new(), |set| format!(" of {}", set.pieces.name()));
            let names = match set.map(|set| set.pieces.slot_names()) {
                Some(names @ [_, ..]) => format!(", or its name ({})", shortlist(names)),
                None if !self.named.is_empty() => ", or a set and a name in it".to_owned(),
                _ => String::new(),
            };
            expected(format_args!("a slot{of} from 1 to {size}{names}"), word)
        })
    }

    /// Reads cycles of the slots of `set`, or of the whole puzzle.
    fn cycles(&self, text: &str, set: Option<&Set>, parts: &mut Parts) -> Result<()> {
        if !text.trim_start().starts_with('(') && !text.trim().is_empty() {
            return Err(expected(FORMS, text));
        }
        let separates = |c: char| c.is_whitespace() || "(),".contains(c);
        let mut plain = String::new();
        let mut marked = Vec::new();
        for chunk in text.split_inclusive(separates) {
            let (word, separator) = chunk.split_at(chunk.trim_end_matches(separates).len());
            let (slot, twist) = word.rsplit_once('+').map_or((word, None), |(s, t)| (s, Some(t)));
            if !word.is_empty() {
                let slot = self.slot(slot, set)?;
                plain += &slot.to_string();
                marked.extend(twist.map(|twist| (slot, twist)));
            }
            plain += separator;
        }
        let cycles: Cycles = plain.parse()?;
        match set {
            Some(set) => parts.cycles.extend(set.shift(&cycles)),
            None => parts.cycles.extend(cycles.iter().map(<[_]>::to_vec)),
        }
        for (slot, text) in marked {
            let slot = set.map_or(0, |set| set.slots.start) + slot - 1;
            let twists = self.layout.twists(slot);
            match text.parse() {
                Ok(0) => parts.grips.push(slot),
                Ok(twist) if twist < twists => parts.twists.push((slot, twist)),
                Ok(_) if twists == 1 => {
                    return Err(Error::input("a twist needs a piece set with `twists = N`"));
                }
                _ => return Err(expected(format_args!("a twist from 0 to {}", twists - 1), text)),
            }
        }
        Ok(())
    }
}
