//! A text of any length, decoded a block at a time.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Source, push_tidy};
use crate::{Error, Result};

/// A window on a text. A reader [takes](Self::take) the records that are whole from its front, and
/// [fills](Self::fill) it when what is left is only the start of one.
pub(crate) struct Stream {
    name: String,
    reader: Box<dyn BufRead + Send>,
    /// The end of the last block, if it may be part of a character or of a line ending.
    pending: Vec<u8>,
    held: String,
    /// The line on which `held` starts.
    line: usize,
    progress: Progress,
    /// Whether a line that starts with `#` may hold any bytes.
    skips_comments: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Reading,
    /// What follows `held` is not text.
    Undecodable,
    Ended,
}

impl Stream {
    /// The most bytes that are read at once.
    pub(crate) const BLOCK: usize = 1 << 19;

    /// A file, or standard input for the path `-`.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::new("standard input", io::stdin()));
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Error::input(error).at(&name, None))?;
        Ok(Self::new(&name, file))
    }

    pub(crate) fn new(name: &str, reader: impl Read + Send + 'static) -> Self {
        let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(reader);
        Self {
            name: name.to_owned(),
            reader: Box::new(BufReader::with_capacity(Self::BLOCK, decoder)),
            pending: Vec::new(),
            held: String::new(),
            line: 1,
            progress: Progress::Reading,
            skips_comments: false,
        }
    }

    /// For a text whose comments are never shown: an author's name in one need not be UTF-8.
    pub(super) fn skipping_comments(self) -> Self {
        Self { skips_comments: true, ..self }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// What has been read and not yet taken.
    pub(crate) fn held(&self) -> &str {
        &self.held
    }

    /// The same without a line that is not finished.
    pub(crate) fn whole_lines(&self) -> &str {
        &self.held[..self.held.rfind('\n').map_or(0, |end| end + 1)]
    }

    /// The line on which that starts.
    pub(crate) fn line(&self) -> usize {
        self.line
    }

    /// Whether the whole text has been read. Its last line then has an ending, like the others.
    pub(crate) fn has_ended(&self) -> bool {
        self.progress == Progress::Ended
    }

    /// Reads up to `bytes` more. A pipe gives what it has, so that lines are answered as they are
    /// typed. The text before a fault is passed on first.
    pub(crate) fn fill(&mut self, bytes: usize) -> Result<()> {
        if self.progress == Progress::Undecodable {
            let line = self.line + line_endings(&self.held);
            let cause = "this is not UTF-8, nor UTF-16 with a byte-order mark: save it as UTF-8";
            return Err(Error::input(cause).at(&self.name, Some(line)));
        }
        let block = match self.reader.fill_buf() {
            Ok(block) => &block[..block.len().min(bytes.max(1))],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            Err(error) => return Err(Error::input(error).at(&self.name, None)),
        };
        let read = block.len();
        self.pending.extend_from_slice(block);
        self.reader.consume(read);
        if self.skips_comments {
            self.blot_comments();
        }
        self.admit(read == 0);
        Ok(())
    }

    /// Reads more of a record that is not whole yet, unless it is past `limit` already.
    pub(crate) fn fill_record(&mut self, bytes: usize, limit: usize) -> Result<()> {
        if self.held.len() > limit {
            return Err(
                self.error(format!("longer than the limit of {} MiB a record", limit >> 20))
            );
        }
        self.fill(bytes.max(self.held.len()).min(limit + 1 - self.held.len()))
    }

    fn blot_comments(&mut self) {
        let mut begun = self.held[self.whole_lines().len()..].trim_start().bytes().next();
        for line in self.pending.split_mut(|byte| b"\r\n".contains(byte)) {
            let first = begun.take().or(line.trim_ascii_start().first().copied());
            if first == Some(b'#') && str::from_utf8(line).is_err() {
                line.iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
            }
        }
    }

    /// Moves what is surely text from `pending` to `held`.
    fn admit(&mut self, is_last: bool) {
        let (mut text, mut is_faulty) = match str::from_utf8(&self.pending) {
            Ok(text) => (text, false),
            Err(error) => {
                let valid = self.pending.utf8_chunks().next().map_or("", |chunk| chunk.valid());
                (valid, is_last || error.error_len().is_some())
            }
        };
        if let Some(zero) = text.find('\0') {
            (text, is_faulty) = (&text[..zero], true);
        }
        if is_faulty {
            self.progress = Progress::Undecodable;
        } else if is_last {
            self.progress = Progress::Ended;
        } else {
            // A line ending has at most two carriage returns before its line feed.
            text = text.strip_suffix("\r\r").or(text.strip_suffix('\r')).unwrap_or(text);
        }
        push_tidy(&mut self.held, text);
        self.pending.drain(..text.len());
        if self.has_ended() && !self.held.is_empty() && !self.held.ends_with('\n') {
            self.held.push('\n');
        }
    }

    /// Cuts off the first `length` bytes of what is held.
    pub(crate) fn take(&mut self, length: usize) -> String {
        let rest = self.held.split_off(length);
        self.line += line_endings(&self.held);
        std::mem::replace(&mut self.held, rest)
    }

    /// The same, as a text that knows its place in the file.
    pub(crate) fn excerpt(&mut self, length: usize) -> Source {
        let first_line = self.line;
        Source { name: self.name.clone(), text: self.take(length), first_line }
    }

    fn error(&self, cause: impl Display) -> Error {
        Error::input(cause).at(&self.name, Some(self.line))
    }
}

fn line_endings(text: &str) -> usize {
    text.matches('\n').count()
}
