//! A file of equal pages that threads read and write in any order, each under its own checksum.
//!
//! A page of zeros is left as a hole. The checksums are in memory until the file is finished, and
//! then lead it. The manifest has the checksum of that header.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use positioned_io::{ReadAt, WriteAt};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::manifest::Entry;
use super::summed::damaged;

const MAGIC: &[u8] = b"ORBITRYP\x01\0\0\0\0\0\0\0";
/// The header is padded to a multiple of this, so that pages line up with the disk's.
const ALIGNMENT: usize = 4096;
const SYNC_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct PagedFile {
    name: String,
    file: File,
    page_bytes: usize,
    sums: Vec<AtomicU64>,
    /// The checksum of a page of zeros.
    blank: u64,
}

fn header_bytes(pages: usize) -> usize {
    (MAGIC.len() + 8 * pages).next_multiple_of(ALIGNMENT)
}

impl PagedFile {
    /// Makes a new, empty `file` into so many pages of zeros.
    pub(super) fn new(
        name: String,
        file: File,
        pages: usize,
        page_bytes: usize,
    ) -> io::Result<Self> {
        let blank = xxh3_64(&vec![0; page_bytes]);
        let sums = (0..pages).map(|_| blank.into()).collect();
        let paged = Self { name, file, page_bytes, sums, blank };
        paged.file.set_len(paged.offset(pages))?;
        Ok(paged)
    }

    /// Opens a finished file for reading, and checks its header.
    pub(super) fn open(path: &Path, entry: &Entry) -> io::Result<Self> {
        let file = File::open(path)?;
        let pages = entry.keys as usize;
        let body = entry.bytes.checked_sub(header_bytes(pages) as u64);
        let Some(body) = body.filter(|_| file.metadata().is_ok_and(|own| own.len() == entry.bytes))
        else {
            return Err(damaged(&entry.name, "its length is wrong"));
        };
        let mut header = vec![0; header_bytes(pages)];
        file.read_exact_at(0, &mut header)?;
        if xxh3_64(&header) != entry.checksum {
            return Err(damaged(&entry.name, "its checksum is wrong"));
        }
        let sums = header[MAGIC.len()..].as_chunks().0[..pages].iter();
        let page_bytes = body.checked_div(entry.keys).unwrap_or(0) as usize;
        Ok(Self {
            name: entry.name.clone(),
            file,
            page_bytes,
            sums: sums.map(|&sum| u64::from_le_bytes(sum).into()).collect(),
            blank: xxh3_64(&vec![0; page_bytes]),
        })
    }

    fn offset(&self, page: usize) -> u64 {
        header_bytes(self.sums.len()) as u64 + page as u64 * self.page_bytes as u64
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn is_blank(&self, page: usize) -> bool {
        self.sums[page].load(Relaxed) == self.blank
    }

    pub(super) fn read(&self, page: usize, bytes: &mut [u8]) -> io::Result<()> {
        if self.is_blank(page) {
            bytes.fill(0);
            return Ok(());
        }
        self.read_checked(page, bytes)
    }

    fn read_checked(&self, page: usize, bytes: &mut [u8]) -> io::Result<()> {
        self.file.read_exact_at(self.offset(page), bytes)?;
        let is_sound = xxh3_64(bytes) == self.sums[page].load(Relaxed);
        if is_sound { Ok(()) } else { Err(damaged(&self.name, "its checksum is wrong")) }
    }

    /// Reads all of the file.
    pub(super) fn check(&self) -> io::Result<()> {
        let pages = (0..self.sums.len()).into_par_iter();
        pages.try_for_each_init(
            || vec![0; self.page_bytes],
            |bytes, page| self.read_checked(page, bytes),
        )
    }

    pub(super) fn write(&self, page: usize, bytes: &[u8]) -> io::Result<()> {
        let sum = xxh3_64(bytes);
        if self.sums[page].swap(sum, Relaxed) == sum {
            return Ok(());
        }
        self.file.try_clone()?.write_all_at(self.offset(page), bytes)
    }

    /// Does a `job` that writes pages for the last time, while another thread sends them to the disk.
    /// Little is then left to wait for when the file is finished.
    pub(super) fn syncing<T>(&self, job: impl FnOnce() -> T) -> io::Result<T> {
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let syncer = scope.spawn(move || {
                while ended.recv_timeout(SYNC_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    self.file.sync_data()?;
                }
                Ok(())
            });
            let outcome = job();
            drop(running);
            syncer.join().expect("syncing does not panic").map(|()| outcome)
        })
    }

    /// Writes the header, and syncs the file.
    pub(super) fn finish(&self) -> io::Result<Entry> {
        let pages = self.sums.len();
        let mut header = MAGIC.to_vec();
        header.extend(self.sums.iter().flat_map(|sum| sum.load(Relaxed).to_le_bytes()));
        header.resize(header_bytes(pages), 0);
        self.file.try_clone()?.write_all_at(0, &header)?;
        self.file.sync_data()?;
        let checksum = xxh3_64(&header);
        Ok(Entry {
            name: self.name.clone(),
            keys: pages as u64,
            bytes: self.offset(pages),
            checksum,
        })
    }
}
