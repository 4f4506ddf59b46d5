//! The lines of a file of any size, decoded as a [`Source`] would be, a block at a time.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::source::Encoding;
use crate::{Error, Result};

/// No line is longer than this. The largest state takes under a quarter of it.
const MAX_LINE: usize = 4 << 20;

pub(super) struct Lines {
    pub(super) name: String,
    reader: Box<dyn Read + Send>,
    encoding: Option<Encoding>,
    /// What was read after the last whole line.
    rest: Vec<u8>,
    ended: bool,
}

impl Lines {
    /// A file, or standard input for the path `-`.
    pub(super) fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::new("standard input", Box::new(io::stdin())));
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Error::input(error).at(&name, None))?;
        Ok(Self::new(&name, Box::new(file)))
    }

    pub(super) fn new(name: &str, reader: Box<dyn Read + Send>) -> Self {
        Self { name: name.to_owned(), reader, encoding: None, rest: Vec::new(), ended: false }
    }

    /// Whole lines from about `bytes` more of the file, which start at line `number`. A pipe gives
    /// what it has, so that lines are answered as they are typed.
    pub(super) fn block(&mut self, bytes: usize, number: usize) -> Result<Option<String>> {
        let fault = |cause: String| Error::input(cause).at(&self.name, Some(number));
        while !self.ended {
            let held = self.rest.len();
            self.rest.resize(held + bytes, 0);
            let read = match self.reader.read(&mut self.rest[held..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => None,
                read => Some(read.map_err(|error| fault(error.to_string()))?),
            };
            self.rest.truncate(held + read.unwrap_or(0));
            self.ended = read == Some(0);
            if self.rest.len() < 2 && !self.ended {
                continue;
            }
            let encoding = *self.encoding.get_or_insert_with(|| Encoding::of(&self.rest));
            let end = if self.ended { self.rest.len() } else { encoding.whole_lines(&self.rest) };
            if end > 0 {
                let rest = self.rest.split_off(end);
                return Ok(Some(encoding.decode(std::mem::replace(&mut self.rest, rest))));
            } else if self.rest.len() > MAX_LINE {
                self.ended = true;
                return Err(fault(format!(
                    "longer than the limit of {} MiB a line",
                    MAX_LINE >> 20
                )));
            }
        }
        Ok(None)
    }
}
