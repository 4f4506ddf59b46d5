//! What the definitions in JSON share: objects that keep their order, and the lines of their keys.
//!
//! The JSON parser tells the line of a fault in syntax only. For a fault in meaning, a key that is
//! borrowed from the text tells its own line by its address.

use std::fmt;
use std::marker::PhantomData;

use hashbrown::HashSet;
use serde::de::{self, DeserializeOwned, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{LineIndex, in_plain_words};
use crate::{Error, Result, Source};

/// A string, and its address in the text unless it was written with escapes.
pub(super) struct Name {
    pub(super) text: String,
    address: Option<usize>,
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Names;
        impl<'de> Visitor<'de> for Names {
            type Value = Name;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name")
            }

            fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Name, E> {
                Ok(Name { text: text.to_owned(), address: Some(text.as_ptr().addr()) })
            }

            fn visit_str<E>(self, text: &str) -> Result<Name, E> {
                Ok(Name { text: text.to_owned(), address: None })
            }
        }
        deserializer.deserialize_str(Names)
    }
}

/// An object's entries in their order, without such notes as `$schema`.
pub(super) struct Object<T>(pub(super) Vec<(Name, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = Object<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object with a name for each entry")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Object<T>, A::Error> {
                let mut entries = Vec::new();
                let mut seen = HashSet::new();
                while let Some(key) = map.next_key::<Name>()? {
                    if key.text.starts_with('$') {
                        map.next_value::<IgnoredAny>()?;
                    } else if seen.insert(key.text.clone()) {
                        entries.push((key, map.next_value()?));
                    } else {
                        return Err(de::Error::custom(format!("`{}` is defined twice", key.text)));
                    }
                }
                Ok(Object(entries))
            }
        }
        deserializer.deserialize_map(Entries(PhantomData))
    }
}

pub(super) struct Json<'a> {
    pub(super) source: &'a Source,
    pub(super) lines: LineIndex,
}

impl<'a> Json<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self { source, lines: LineIndex::new(source) }
    }

    pub(super) fn line(&self, name: &Name) -> usize {
        let start = self.source.text().as_ptr().addr();
        self.lines.line(name.address.map_or(0, |address| address - start))
    }

    pub(super) fn syntax(&self, error: &serde_json::Error) -> Error {
        let message = error.to_string();
        let line = error.line();
        let column = error.column();
        let cause = message.trim_end_matches(&format!(" at line {line} column {column}"));
        // The parser puts the end of the file on the line after the last.
        let line = line.clamp(1, self.lines.last());
        self.source.error(line, format!("{}, at column {column}", in_plain_words(cause)))
    }

    pub(super) fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(self.source.text()).map_err(|error| self.syntax(&error))
    }
}
