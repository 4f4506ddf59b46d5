//! Text as people really save it, made clean once for every reader.

mod stream;

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

pub(crate) use self::stream::Stream;
use crate::{Error, Result};

/// A named text, decoded, with `\n` ending its lines and a space for each no-break space.
///
/// It is read as UTF-8, or as UTF-16 if a byte-order mark says so.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    /// The number of the first line, which is 1 unless the text is part of a file.
    first_line: usize,
}

impl Source {
    /// The most bytes in a file that is read whole.
    pub const MAX_BYTES: u64 = 256 << 20;

    /// Reads a file, or standard input for the path `-`.
    ///
    /// # Errors
    /// The file cannot be read, is in another encoding, or is longer than
    /// [`MAX_BYTES`](Self::MAX_BYTES).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let mut stream = Stream::open(path.as_ref())?.skipping_comments();
        let stored = path.as_ref().metadata().map_or(0, |about| about.len());
        while stored.max(stream.held().len() as u64) <= Self::MAX_BYTES {
            if stream.has_ended() {
                return Ok(stream.excerpt(stream.held().len()));
            }
            stream.fill(Stream::BLOCK)?;
        }
        let cause = format!("longer than the limit of {} MiB", Self::MAX_BYTES >> 20);
        Err(Error::input(cause).at(stream.name(), None))
    }

    /// A text that the program holds already. Errors will call it `name`. Bytes that encode no
    /// character become U+FFFD.
    pub fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let mut decoded = Vec::new();
        DecodeReaderBytes::new(bytes.into().as_slice())
            .read_to_end(&mut decoded)
            .expect("a slice can be read");
        let mut text = String::new();
        push_tidy(&mut text, &String::from_utf8_lossy(&decoded));
        Self { name: name.to_owned(), text, first_line: 1 }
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
        let lines = (self.first_line..).zip(self.text.lines().map(str::trim));
        lines.filter(|(_, line)| !line.is_empty())
    }

    /// Bad input on a line of this text.
    pub fn error(&self, line: usize, cause: impl Display) -> Error {
        Error::input(cause).at(&self.name, Some(line))
    }

    /// Bad input on the last line, for a text that ends too soon.
    pub fn error_at_end(&self, cause: impl Display) -> Error {
        self.error(self.first_line + self.text.trim_end().matches('\n').count(), cause)
    }
}

/// What editors and web pages leave in a text, and what it stands for. Files that were joined hold
/// byte-order marks between them, and DOS ends each with Ctrl-Z.
const UNTIDY: [(&str, &str); 6] = [
    ("\r\r\n", "\r\n"),
    ("\r\n", "\n"),
    ("\r", "\n"),
    ("\u{a0}", " "),
    ("\u{feff}", ""),
    ("\u{1a}", ""),
];

fn push_tidy(text: &mut String, more: &str) {
    if more.is_ascii() && !more.contains('\r') && !more.contains('\u{1a}') {
        return text.push_str(more);
    }
    text.push_str(&UNTIDY.iter().fold(more.to_owned(), |more, (from, to)| {
        if more.contains(from) { more.replace(from, to) } else { more }
    }));
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    }

    fn streamed(bytes: &[u8], block: usize) -> Result<Source> {
        let mut stream = Stream::new("file", Cursor::new(bytes.to_vec()));
        while !stream.has_ended() {
            stream.fill(block)?;
        }
        Ok(stream.excerpt(stream.held().len()))
    }

    #[test]
    fn every_way_of_saving_gives_the_same_lines() {
        let saved = [
            "a å\n\nb\n".into(),
            "\u{feff}a\u{a0}å \r\n\r\r\n\tb".into(),
            "a å\r\rb\r\u{1a}".into(),
            utf16("\u{feff}a å\r\n\r\nb", u16::to_le_bytes),
            utf16("\u{feff}a å\n\nb", u16::to_be_bytes),
        ];
        for bytes in saved {
            let streams = (1..9).map(|block| streamed(&bytes, block).unwrap());
            for source in streams.chain([Source::new("file", bytes.clone())]) {
                assert_eq!(source.lines().collect::<Vec<_>>(), [(1, "a å"), (3, "b")]);
            }
        }
    }

    #[test]
    fn other_encodings_are_refused_on_their_line() {
        let unmarked = utf16("a\n", u16::to_le_bytes);
        for (bytes, line) in [(&b"a\r\n\xe5 \xe4\n"[..], 2), (b"a\r\r\xc3", 3), (&unmarked, 1)] {
            for block in 1..9 {
                let refusal = streamed(bytes, block).unwrap_err().to_string();
                assert!(refusal.starts_with(&format!("file: line {line}: this is not UTF-8")));
            }
        }
    }

    #[test]
    fn errors_name_the_file_and_the_line() {
        let source = Source::new("board.txt", "a\nb\n\n");
        assert_eq!(source.error_at_end("too short").to_string(), "board.txt: line 2: too short");
    }
}
