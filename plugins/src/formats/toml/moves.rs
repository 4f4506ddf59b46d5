//! The ways to write a move: cycles, cycles for each set, or a list.
//!
//! In a cycle, `4+1` twists the piece that arrives in slot 4, and `4+0` only grips it.

use std::fmt;

use hashbrown::HashMap;
use itertools::Itertools;
use orbitry_engine::group::{Cycles, Gather, Perm};
use orbitry_engine::puzzle::Motion;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use crate::formats::layout::{Layout, Parts, Set};
use crate::formats::{LineIndex, OnLine, expected};
use crate::{Error, Result, Source};

const FORMS: &str =
    "a move: \"(1 2 3)\", { SET = \"(1 2 3)\" }, { from = [...] } or { to = [...] }";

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

    pub(super) fn motion(&self, written: &Written) -> Result<Motion> {
        let list = |value: &Value| {
            let slots = value.clone().try_into::<Vec<usize>>();
            slots.map_err(|_| Error::input("expected a list of slots, counted from 0"))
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
                        (set, Value::String(text), _) if self.layout.size() > 0 => {
                            let set = self.layout.find(set).on(self.source, line)?;
                            self.cycles(text, Some(set), &mut parts).on(self.source, line)?;
                        }
                        ("from", slots, 1) => return Ok(Gather::new(list(slots)?)?.into()),
                        ("to", slots, 1) => return Ok(Perm::new(list(slots)?)?.into()),
                        (key, ..) => return Err(expected(FORMS, key)).on(self.source, line),
                    }
                }
            }
        }
        parts.motion()
    }

    /// Reads cycles of the slots of `set`, or of the whole puzzle.
    fn cycles(&self, text: &str, set: Option<&Set>, parts: &mut Parts) -> Result<()> {
        let separates = |c: char| c.is_whitespace() || "(),".contains(c);
        let (mut plain, mut marked) = (String::new(), Vec::new());
        for chunk in text.split_inclusive(separates) {
            let (word, separator) = chunk.split_at(chunk.trim_end_matches(separates).len());
            let (slot, twist) = word.rsplit_once('+').map_or((word, None), |(s, t)| (s, Some(t)));
            let named = || self.named.get(&(set?.position, slot)).copied();
            match slot.parse::<usize>().ok().or_else(named) {
                Some(slot) => {
                    plain += &slot.to_string();
                    marked.extend(twist.map(|twist| (slot, twist)));
                }
                None => plain += word,
            }
            plain += separator;
        }
        let cycles: Cycles = plain.parse()?;
        match set {
            Some(set) if cycles.degree() > set.slots.len() => {
                let wanted =
                    format!("a slot of {} from 1 to {}", set.pieces.name(), set.slots.len());
                return Err(expected(wanted, &cycles.degree().to_string()));
            }
            Some(set) => parts.cycles.extend(set.shift(&cycles)),
            None => parts.cycles.extend(cycles.iter().map(<[_]>::to_vec)),
        }
        for (slot, text) in marked {
            let slot = set.map_or(0, |set| set.slots.start) + slot - 1;
            let twists = self.layout.twists(slot);
            match text.parse() {
                Ok(0) => parts.grips.push(slot),
                Ok(twist) if twist < twists => parts.twists.push((slot, twist)),
                _ => return Err(expected(format_args!("a twist from 0 to {}", twists - 1), text)),
            }
        }
        Ok(())
    }
}
