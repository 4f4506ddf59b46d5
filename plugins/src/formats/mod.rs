//! The files that people have: definitions of puzzles, and scrambles and patterns for them.
//!
//! Each reader turns its syntax into a `Draft`, which composes derived moves and puts the engine's
//! objections on the right line. Labels are numbers from 1 in every foreign format but
//! CayleyPy's.

mod blocks;
mod cayleypy;
mod collection;
mod draft;
mod gap;
pub(crate) mod graph6;
mod json;
mod kpuzzle;
mod layout;
mod records;
pub(crate) mod rotations;
pub(crate) mod source;
mod toml;
mod tws;

use std::path::Path;

use itertools::Itertools;
use orbitry_engine::puzzle::Puzzle;

pub use self::collection::{Batch, Collection, Entry, Field};
pub(crate) use self::records::read_state;
pub use self::records::{Notation, Record, Records, Terms};
pub(crate) use self::toml::stickers::to_toml as net_to_toml;
pub use self::toml::to_toml;
use self::tws::Dialect;
use crate::picture::Net;
use crate::{Error, Instance, Result, Shape, Source};

/// The most bytes in the text of a state, or in a record of a collection. Each label takes many times
/// its own length once it is read, so a longer text is refused unread.
const MAX_STATE: usize = 4 << 20;

/// The most bytes in one scramble of a file.
const MAX_SCRAMBLE: usize = 64 << 20;

/// The most bytes in a definition, and the most lines and items. A parser keeps a hundred bytes or
/// so for each of those. The TOML of the largest cube has 42 MB, and two million.
const MAX_DEFINITION: (usize, usize) = (64 << 20, 1 << 23);

/// What a definition file holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Definition {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// Where the file narrows which sequences count as solutions, which no search here obeys.
    pub(crate) restriction: Option<Objection>,
    /// Where a rule names a label that the file's own goal lacks.
    idle_rule: Option<Objection>,
    /// The picture that the file gives.
    pub(crate) net: Option<Net>,
}

impl From<Puzzle> for Definition {
    fn from(puzzle: Puzzle) -> Self {
        Self { puzzle, restriction: None, idle_rule: None, net: None }
    }
}

/// Bad input on a line, kept until it is known to matter.
#[derive(Clone, Debug)]
pub(crate) struct Objection {
    source: String,
    line: usize,
    cause: String,
}

impl Objection {
    fn new(source: &Source, line: usize, cause: impl ToString) -> Self {
        Self { source: source.name().to_owned(), line, cause: cause.to_string() }
    }

    pub(crate) fn raise(&self) -> Error {
        Error::input(&self.cause).at(&self.source, Some(self.line))
    }
}

/// Reads the permutation puzzle that `source` defines: as TOML, twsearch or ksolve, KPuzzle's or CayleyPy's
/// JSON, or GAP, according to the extension of its name, or else to its first line.
///
/// ```
/// use orbitry_plugins::{Source, formats};
///
/// let read = formats::read(&Source::new("square.g", "G := Group((1,2,3,4), (1,3));"))?;
/// assert_eq!(read.puzzle.size(), 4);
/// # Ok::<(), orbitry_plugins::Error>(())
/// ```
///
/// # Errors
/// The definition is malformed, or past a limit.
pub fn read(source: &Source) -> Result<Definition> {
    let definition = read_for_another_goal(source)?;
    match &definition.idle_rule {
        Some(objection) => Err(objection.raise()),
        None => Ok(definition),
    }
}

/// Opens what `source` defines, which may be a permutation puzzle, a group of matrices or a placement
/// problem.
///
/// # Errors
/// The definition is malformed or past a limit, or `shape` does not fit it.
pub fn open(source: &Source, shape: &Shape) -> Result<Box<dyn Instance>> {
    check_size(source)?;
    let opened = if toml::has_key(source, "problem") {
        toml::problem::open(source, shape)
    } else if toml::has_key(source, "modulus") {
        toml::matrices::read(source)
            .and_then(|matrices| shape.modelled(matrices))
            .map(|own| Box::new(own) as _)
    } else if shape.goals.is_empty() {
        shape.definition(read(source)?)
    } else {
        shape.definition(read_for_another_goal(source)?)
    };
    opened.map_err(|error| error.at(source.name(), None))
}

fn check_size(source: &Source) -> Result<()> {
    let ((bytes, items), text) = (MAX_DEFINITION, source.text());
    if text.len() > bytes || text.bytes().filter(|byte| b"\n,=[{".contains(byte)).count() > items {
        let cause =
            format!("a definition has at most {} MiB, and {items} lines and items", bytes >> 20);
        return Err(Error::input(cause).at(source.name(), None));
    }
    Ok(())
}

/// As [`read`] where the goal will be replaced, so that the rules may name the new one's labels.
fn read_for_another_goal(source: &Source) -> Result<Definition> {
    check_size(source)?;
    let extension = Path::new(source.name()).extension().unwrap_or_default().to_ascii_lowercase();
    let reader: fn(&Source) -> Result<Definition> = match extension.to_str() {
        Some("toml") => toml::read,
        Some("tws") => |source: &Source| tws::read(source, Some(Dialect::Twsearch)),
        Some("def") => |source: &Source| tws::read(source, Some(Dialect::Ksolve)),
        Some("json") => read_json,
        Some("g" | "gap") => gap::read,
        _ => reader_by_content(source),
    };
    reader(source)
}

fn read_json(source: &Source) -> Result<Definition> {
    match cayleypy::line_of_goal(source) {
        Some(line) => cayleypy::read(source, line),
        None => kpuzzle::read(source),
    }
}

fn reader_by_content(source: &Source) -> fn(&Source) -> Result<Definition> {
    let first = blocks::lines(source).next().map_or("", |line| line.text);
    let rest = first.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
    let word = &first[..first.len() - rest.len()];
    match rest.trim_start().as_bytes() {
        [b'{', ..] if word.is_empty() => read_json,
        [b'=' | b'.', ..] => toml::read,
        _ if blocks::Keyword::of(word).is_some() && !rest.contains(":=") => {
            |source| tws::read(source, None)
        }
        [b'[' | b'"' | b'\'', ..] if word.is_empty() => toml::read,
        _ if [":=", "Group("].iter().any(|mark| source.text().contains(mark)) => gap::read,
        _ => toml::read,
    }
}

/// Bad input that is not what was `wanted`. `found` is empty at the end of a line.
fn expected(wanted: impl std::fmt::Display, found: &str) -> Error {
    let shown: String = found.chars().take(40).collect();
    let found = if found.is_empty() { "nothing".to_owned() } else { format!("`{shown}`") };
    Error::input(format!("expected {wanted}, found {found}"))
}

/// The first few of `names`, for a message.
fn shortlist(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let first = names.by_ref().take(8).map(|name| name.as_ref().to_owned()).collect_vec();
    first.into_iter().chain(names.next().map(|_| "...".to_owned())).join(", ")
}

/// Passes on the text of a state, if it is within the limit.
fn state_text(text: &str) -> Result<&str> {
    if text.len() > MAX_STATE {
        return Err(Error::input(format!(
            "a state is longer than the limit of {} MiB",
            MAX_STATE >> 20
        )));
    }
    Ok(text)
}

/// Whether a line is a fence from a forum, or a spreadsheet's empty row.
fn is_filler(line: &str) -> bool {
    // The graph6 of 33 vertices may start as a fence does, and is longer than any.
    const LONGEST_FENCE: usize = 80;
    (line.starts_with("```") && line.len() <= LONGEST_FENCE)
        || line.bytes().all(|byte| b",;\t \"".contains(&byte))
}

/// Whether a line is the first of a file, and tells Excel the separator.
fn is_excel_hint(number: usize, line: &str) -> bool {
    number == 1 && line.strip_prefix("sep=").is_some_and(|rest| ["", ",", ";"].contains(&rest))
}

/// A complaint of serde's, without the names of Rust's integer types.
fn in_plain_words(message: &str) -> String {
    match message.rsplit_once(", expected ") {
        Some((found, "u8" | "u16" | "u32" | "u64" | "usize")) => {
            format!("{found}, expected a whole number, neither negative nor too large")
        }
        _ => message.to_owned(),
    }
}

/// Places an error on a line of a file, unless it has a place already.
trait OnLine<T> {
    fn on(self, source: &Source, line: usize) -> Result<T>;
}

impl<T, E: Into<Error>> OnLine<T> for Result<T, E> {
    fn on(self, source: &Source, line: usize) -> Result<T> {
        self.map_err(|error| error.into().at(source.name(), Some(line)))
    }
}

/// Finds the lines of many offsets in one text.
struct LineIndex(Vec<usize>);

impl LineIndex {
    fn new(source: &Source) -> Self {
        Self(source.text().trim_end().match_indices('\n').map(|(offset, _)| offset).collect())
    }

    fn last(&self) -> usize {
        self.0.len() + 1
    }

    fn line(&self, offset: usize) -> usize {
        self.0.partition_point(|&end| end < offset) + 1
    }
}
