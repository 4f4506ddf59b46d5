//! Text as people really save it, made clean once for every reader.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{Error, Result};

/// A named text, decoded, with `\n` ending its lines.
///
/// UTF-8 and UTF-16 are read with or without a byte-order mark. Bytes that are not UTF-8 are read
/// as Latin-1, and a no-break space as a space.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// The most bytes in a file that is read whole.
    pub const MAX_BYTES: u64 = 256 << 20;

    /// Reads a file, or standard input for the path `-`.
    ///
    /// # Errors
    /// The file cannot be read, or is longer than [`MAX_BYTES`](Self::MAX_BYTES).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (name, reader) = open(path.as_ref())?;
        let fault = |cause: String| Error::input(cause).at(&name, None);
        let too_long = || fault(format!("longer than the limit of {} MiB", Self::MAX_BYTES >> 20));
        if path.as_ref().metadata().is_ok_and(|about| about.len() > Self::MAX_BYTES) {
            return Err(too_long());
        }
        let mut bytes = Vec::new();
        match reader.take(Self::MAX_BYTES + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 > Self::MAX_BYTES => Err(too_long()),
            Ok(_) => Ok(Self::new(&name, bytes)),
            Err(error) => Err(fault(error.to_string())),
        }
    }

    /// Decodes `bytes`. Errors will call the text `name`.
    pub fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        let text = Encoding::of(&bytes).decode(bytes);
        Self { name: name.to_owned(), text }
    }

    /// What errors call the text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The lines that are not blank, trimmed, each after its number counting from 1.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        (1..).zip(self.text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
    }

    /// Bad input on a line of this text.
    pub fn error(&self, line: usize, cause: impl Display) -> Error {
        Error::input(cause).at(&self.name, Some(line))
    }

    /// Bad input on the last line, for a text that ends too soon.
    pub fn error_at_end(&self, cause: impl Display) -> Error {
        self.error(self.text.trim_end().lines().count().max(1), cause)
    }
}

/// A file, or standard input for the path `-`, after the name that errors call it.
pub(crate) fn open(path: &Path) -> Result<(String, Box<dyn Read + Send>)> {
    if path == Path::new("-") {
        return Ok(("standard input".to_owned(), Box::new(io::stdin())));
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| Error::input(error).at(&name, None))?;
    Ok((name, Box::new(file)))
}

/// How a file's characters are stored.
#[derive(Clone, Copy)]
pub(crate) enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

impl Encoding {
    /// From the start of a file. Without a mark, UTF-16 shows in the zero half of an ASCII character.
    pub(crate) fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Self::Utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Self::Utf16(u16::from_be_bytes),
            _ => Self::Utf8,
        }
    }

    /// The number of `bytes` up to the end of the last line that is surely finished.
    pub(crate) fn whole_lines(self, bytes: &[u8]) -> usize {
        let width = if matches!(self, Self::Utf8) { 1 } else { 2 };
        let unit = |at: usize| match self {
            Self::Utf8 => bytes[at].into(),
            Self::Utf16(unit) => unit([bytes[2 * at], bytes[2 * at + 1]]),
        };
        // A carriage return may yet be followed by a line feed.
        let (units, [feed, back]) = (bytes.len() / width, [b'\n', b'\r'].map(u16::from));
        let ends = |&at: &usize| {
            unit(at) == feed || (unit(at) == back && at + 1 < units && unit(at + 1) != back)
        };
        (0..units).rfind(ends).map_or(0, |at| (at + 1) * width)
    }

    /// The text of whole lines, with `\n` ending each.
    pub(crate) fn decode(self, bytes: Vec<u8>) -> String {
        let mut text = match self {
            Self::Utf8 => {
                String::from_utf8(bytes).unwrap_or_else(|bad| with_latin1(bad.as_bytes()))
            }
            Self::Utf16(unit) => {
                let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
                char::decode_utf16(units)
                    .map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
                    .collect()
            }
        };
        let untidy =
            [("\r\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n"), ("\u{feff}", ""), ("\u{a0}", " ")];
        if !text.is_ascii() || text.contains('\r') {
            text = untidy.iter().fold(text, |text, (from, to)| {
                if text.contains(from) { text.replace(from, to) } else { text }
            });
        }
        // DOS editors end a file with Ctrl-Z.
        text.truncate(text.trim_end_matches('\u{1a}').len());
        text
    }
}

fn with_latin1(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_lines() {
        let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(unit).collect()
        };
        let saved = [
            "a å\n\nb\n".into(),
            "\u{feff}a\u{a0}å \r\n\r\n\tb".into(),
            "a å\r\rb\r\u{1a}".into(),
            b"a \xe5\n\nb".to_vec(),
            utf16("\u{feff}a å\r\n\r\nb", u16::to_le_bytes),
            utf16("\u{feff}a å\n\nb", u16::to_be_bytes),
            utf16("a å\n\nb", u16::to_le_bytes),
        ];
        for bytes in saved {
            let source = Source::new("file", bytes);
            assert_eq!(source.lines().collect::<Vec<_>>(), [(1, "a å"), (3, "b")]);
        }
    }

    #[test]
    fn errors_name_the_file_and_the_line() {
        let source = Source::new("board.txt", "a\nb\n\n");
        assert_eq!(source.error_at_end("too short").to_string(), "board.txt: line 2: too short");
    }
}
