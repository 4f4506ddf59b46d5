//! The files of a checkpoint, with a checksum taken of all that is written or read.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use xxhash_rust::xxh3::Xxh3Default;

use super::manifest::Entry;

const BUFFER_BYTES: usize = 1 << 16;

#[derive(Default)]
struct Sum {
    hash: Box<Xxh3Default>,
    bytes: u64,
}

impl Sum {
    fn add(&mut self, bytes: &[u8]) {
        self.hash.update(bytes);
        self.bytes += bytes.len() as u64;
    }
}

/// What reading says of a file that is not as it was written.
pub(super) fn damaged(name: &str, cause: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("{name} is damaged: {cause}"))
}

/// A file that a manifest will name.
pub(super) struct Writer {
    name: String,
    file: BufWriter<File>,
    sum: Sum,
}

impl Writer {
    pub(super) fn new(name: String, file: File) -> Self {
        Self { name, file: BufWriter::with_capacity(4 * BUFFER_BYTES, file), sum: Sum::default() }
    }

    /// Syncs a file that holds so many keys.
    pub(super) fn finish(self, keys: u64) -> io::Result<Entry> {
        let Self { name, file, sum } = self;
        file.into_inner()?.sync_data()?;
        Ok(Entry { name, keys, bytes: sum.bytes, checksum: sum.hash.digest() })
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.sum.add(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// Reads a file from start to end. Nothing that it gave is to be believed until it is finished.
pub(super) struct Reader {
    path: PathBuf,
    entry: Entry,
    /// Opened when it is needed.
    file: Option<BufReader<File>>,
    sum: Sum,
}

impl Reader {
    pub(super) fn new(path: PathBuf, entry: Entry) -> Self {
        Self { path, entry, file: None, sum: Sum::default() }
    }

    /// Closes the file until the next read, for a caller that reads many side by side.
    pub(super) fn pause(&mut self) {
        self.file = None;
    }

    /// The bytes that are still to come.
    pub(super) fn left(&self) -> u64 {
        self.entry.bytes.saturating_sub(self.sum.bytes)
    }

    pub(super) fn damaged(&self, cause: &str) -> io::Error {
        damaged(&self.entry.name, cause)
    }

    /// Reads the rest, and checks the whole.
    pub(super) fn finish(mut self) -> io::Result<()> {
        io::copy(&mut self, &mut io::sink())?;
        if self.sum.bytes != self.entry.bytes {
            Err(self.damaged("its length is wrong"))
        } else if self.sum.hash.digest() != self.entry.checksum {
            Err(self.damaged("its checksum is wrong"))
        } else {
            Ok(())
        }
    }
}

impl Read for Reader {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let file = match &mut self.file {
            Some(file) => file,
            closed => {
                let mut file = File::open(&self.path)?;
                file.seek(SeekFrom::Start(self.sum.bytes))?;
                closed.insert(BufReader::with_capacity(BUFFER_BYTES, file))
            }
        };
        let read = file.read(bytes)?;
        self.sum.add(&bytes[..read]);
        Ok(read)
    }
}
