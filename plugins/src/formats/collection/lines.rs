//! The lines of a file of any size, decoded as a [`Source`](crate::Source) would be, a block at a time.

use std::io::{self, Read};

use crate::formats::MAX_STATE;
use crate::source::Encoding;
use crate::{Error, Result};

pub(super) struct Lines {
    pub(super) name: String,
    reader: Box<dyn Read + Send>,
    encoding: Option<Encoding>,
    /// What was read after the last whole line.
    rest: Vec<u8>,
    ended: bool,
}

impl Lines {
    pub(super) fn new(name: String, reader: Box<dyn Read + Send>) -> Self {
        Self { name, reader, encoding: None, rest: Vec::new(), ended: false }
    }

    /// Whole lines from about `bytes` more of the file, which start at line `number`. A pipe gives
    /// what it has, so that lines are answered as they are typed.
    pub(super) fn block(&mut self, bytes: usize, number: usize) -> Result<Option<String>> {
        let fault = |cause: String| Error::input(cause).at(&self.name, Some(number));
        while !self.ended {
            let held = self.rest.len();
            self.rest.resize((held + bytes.clamp(1, MAX_STATE)).min(MAX_STATE + 1), 0);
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
            } else if self.rest.len() > MAX_STATE {
                self.ended = true;
                return Err(fault(format!(
                    "longer than the limit of {} MiB a line",
                    MAX_STATE >> 20
                )));
            }
        }
        Ok(None)
    }
}
