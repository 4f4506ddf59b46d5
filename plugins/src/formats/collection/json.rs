//! Collections in JSON: a list of records, or records one after another, on any number of lines.
//!
//! A record is a state, or an object or a list with the state among its fields. A state is a string
//! or a list, perhaps of rows.

use std::collections::HashMap;

use itertools::Itertools;
use orbitry_engine::puzzle::Piece;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::batch::{Found, Reading, Span};
use super::boards;
use super::fields::{Field, range_in};
use crate::formats::source::Stream;
use crate::{Error, Result, Spelling};

/// Whether a file that starts with `text` is JSON, once that can be told. Brackets also enclose a
/// commutator, the name of a section, or a state on its line.
pub(super) fn opens(text: &str, spelling: Spelling) -> Option<bool> {
    let text = text.trim_start();
    let within = text.trim_start_matches(|c: char| "[{".contains(c) || c.is_whitespace());
    let brackets = &text[..text.len() - within.len()];
    let first = within.chars().next()?;
    let is_nested = brackets.matches('[').count() > 1 || brackets.contains('\n');
    Some(match first {
        _ if brackets.is_empty() => false,
        '"' => true,
        // The graph6 of 28 vertices starts with a bracket.
        ']' if within[1..].starts_with(|c| ('?'..='~').contains(&c)) => false,
        ']' => brackets.trim_end() == "[" && spelling != Spelling::Labels(2),
        '0'..='9' | 'n' => is_nested && !brackets.contains('{') && spelling != Spelling::Moves,
        _ => false,
    })
}

pub(super) struct Json {
    spelling: Spelling,
    field: Option<Field>,
    /// Whether a list of records has been opened, and not closed.
    is_in_list: bool,
}

impl Json {
    pub(super) fn new(spelling: Spelling, field: Option<Field>) -> Self {
        Self { spelling, field, is_in_list: false }
    }

    /// Adds the records that are whole in what `stream` holds, and returns the bytes they fill.
    /// Broken JSON is an error once the records before it have been passed on.
    pub(super) fn read(&mut self, stream: &Stream, records: &mut Vec<Span>) -> Result<usize> {
        let text = stream.held();
        let mut line = stream.line();
        let mut done = 0;
        while let Some(rest) = Some(text[done..].trim_start()).filter(|rest| !rest.is_empty()) {
            let start = text.len() - rest.len();
            line += text[done..start].matches('\n').count();
            match self.next(rest) {
                Ok(None) => done = start + 1,
                Ok(Some(record)) if record.len() < rest.len() => {
                    done = start + record.len();
                    records.push(self.state(record).span(line, start..done));
                    line += record.matches('\n').count();
                }
                Err(error) if done == 0 && (!error.is_eof() || stream.has_ended()) => {
                    let last = rest.trim_end().matches('\n').count();
                    let line = line + last.min(error.line().saturating_sub(1));
                    let message = error.to_string();
                    let cause = message.rsplit_once(" at line ").map_or(&*message, |split| split.0);
                    return Err(Error::input(cause).at(stream.name(), Some(line)));
                }
                _ => return Ok(done),
            }
        }
        if !stream.has_ended() || done > 0 {
            return Ok(done);
        } else if self.is_in_list {
            let cause = "the list of records is not closed, so some may be missing";
            return Err(Error::input(cause).at(stream.name(), Some(line)));
        }
        Ok(text.len())
    }

    /// The record that `text` starts with, or `None` for the punctuation of the list.
    fn next<'a>(&mut self, text: &'a str) -> serde_json::Result<Option<&'a str>> {
        match (self.is_in_list, text.as_bytes()[0]) {
            (_, b',') => {}
            (true, b']') => self.is_in_list = false,
            (false, b'[') if self.lists_records(text[1..].trim_start())? => self.is_in_list = true,
            _ => return Ok(Some(first::<&RawValue>(text)?.get())),
        }
        Ok(None)
    }

    /// Whether the `items` of a list are records. If the first is no more than half of a state,
    /// they are the labels or the rows of one.
    fn lists_records(&self, items: &str) -> serde_json::Result<bool> {
        if items.starts_with([']', '{']) {
            return Ok(true);
        }
        let item: Value = first(items)?;
        let Some(text) = self.flatten(&item).filter(|_| self.field.is_none() || !item.is_array())
        else {
            return Ok(true);
        };
        Ok(match self.spelling {
            Spelling::Boards(shape) => text.len() > 3 * shape.side(),
            Spelling::Labels(slots) => Piece::read_all(&text, 0).len() * 2 > slots,
            Spelling::Moves => item.is_array() || text.contains(' '),
        })
    }

    /// A state as text. A list of scrambles is never joined into one.
    fn flatten(&self, value: &Value) -> Option<String> {
        match value {
            Value::String(text) if text.is_empty() => {
                self.flatten(&Value::Null).or(Some("".into()))
            }
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            Value::Null => matches!(self.spelling, Spelling::Boards(_)).then(|| ".".to_owned()),
            Value::Array(items) => {
                let is_move = |item: &Value| item.as_str().is_some_and(|name| !name.contains(' '));
                let is_state = self.spelling != Spelling::Moves || items.iter().all(is_move);
                let items = items.iter().map(|item| self.flatten(item));
                items.collect::<Option<Vec<_>>>().filter(|_| is_state).map(|items| items.join(" "))
            }
            Value::Bool(_) | Value::Object(_) => None,
        }
    }

    /// The state that `value`, which is part of `record`, stands for.
    fn found(&self, record: &str, value: &str) -> Found {
        let parsed = serde_json::from_str(value).unwrap_or(Value::Bool(false));
        let is_pattern = |sets: &serde_json::Map<_, _>| sets.values().any(Value::is_object);
        let reading = match self.flatten(&parsed) {
            Some(text) => Reading::Json(text.into()),
            None if parsed.as_object().is_some_and(is_pattern) => Reading::Pattern,
            None if parsed.is_object() => Reading::fault("say which field of the object to read"),
            None => Reading::fault("expected a string, or a list of labels or of single moves"),
        };
        Found { range: range_in(record, value), reading }
    }

    fn state(&self, record: &str) -> Found {
        let fields = fields(record);
        let found = |&(_, value): &(String, &str)| self.found(record, value);
        match (&self.field, self.spelling) {
            (Some(Field::Position(at)), _) => (fields.get(at.wrapping_sub(1)).map(found))
                .unwrap_or_else(|| Found::fault(format!("the record has no field {at}"))),
            (Some(Field::Named(name)), _) => {
                let field = fields.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
                field.map_or_else(|| Found::fault(format!("the record has no key `{name}`")), found)
            }
            (None, Spelling::Boards(shape)) => {
                let whole = self.found(record, record);
                let all = fields.iter().map(found).collect_vec();
                let texts = all.iter().map(|field| field.text(record));
                if record.starts_with('[') && boards::are_several(texts, shape) {
                    return Found::fault("this is a list of boards within the list of records");
                }
                boards::choose(record, all, shape).unwrap_or(whole)
            }
            (None, Spelling::Moves) if record.starts_with('[') && !self.is_in_list => {
                Found::fault("a list that starts with a single move may be one scramble or many")
            }
            (None, _) => match &fields[..] {
                [(key, value)] if !key.is_empty() && !value.starts_with('{') => {
                    self.found(record, value)
                }
                _ => self.found(record, record),
            },
        }
    }
}

/// The value that `text` starts with.
fn first<'a, T: serde::Deserialize<'a>>(text: &'a str) -> serde_json::Result<T> {
    T::deserialize(&mut Deserializer::from_str(text))
}

/// The keys and values of an object, or the items of a list, in their order.
fn fields(record: &str) -> Vec<(String, &str)> {
    let items = || first::<Vec<&RawValue>>(record).unwrap_or_default();
    let fields = match first::<HashMap<String, &RawValue>>(record) {
        Ok(object) => object.into_iter().collect(),
        Err(_) => items().into_iter().map(|item| (String::new(), item)).collect_vec(),
    };
    let fields = fields.into_iter().map(|(key, value)| (key, value.get()));
    fields.sorted_by_key(|(_, value)| value.as_ptr()).collect()
}
