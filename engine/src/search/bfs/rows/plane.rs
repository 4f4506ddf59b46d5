//! One rank's pages of a bit for each state of a side, in memory or in a file.

use std::io;

use bytemuck::{cast_slice, cast_slice_mut};

use super::pages::Pages;
use crate::index::CosetRows;
use crate::packed::Buffer;
use crate::search::bfs::folder::Folder;
use crate::search::bfs::manifest::Entry;
use crate::search::bfs::paged::PagedFile;
use crate::{Stop, parallel};

pub(super) struct Plane {
    store: Store,
    pages: usize,
    page_chunks: usize,
    /// The finished file that has these very bits, if there is one.
    saved: Option<Entry>,
}

enum Store {
    Memory(Buffer),
    Disk(PagedFile),
}

/// A page that one thread may change.
pub(super) enum Page<'a> {
    Memory(&'a mut [u32]),
    Disk(&'a PagedFile, usize),
}

/// Room for so many pages, with the kernel's window to spare.
pub(super) fn buffer(pages: usize, page_chunks: usize) -> Result<Buffer, Stop> {
    Buffer::zeroed((pages * page_chunks + CosetRows::WINDOW).div_ceil(2))
}

impl Plane {
    pub(super) fn in_memory(layout: &Pages, side: usize) -> Result<Self, Stop> {
        Ok(Self::new(Store::Memory(buffer(layout.own(side), layout.chunks())?), layout, side))
    }

    /// A new file for the states within `depth`.
    pub(super) fn on_disk(
        layout: &Pages,
        side: usize,
        depth: usize,
        folder: &Folder,
    ) -> io::Result<Self> {
        let file = folder.create_paged(depth, layout.own(side), layout.bytes())?;
        Ok(Self::new(Store::Disk(file), layout, side))
    }

    fn new(store: Store, layout: &Pages, side: usize) -> Self {
        Self { store, pages: layout.own(side), page_chunks: layout.chunks(), saved: None }
    }

    /// All its chunks, if they are in memory.
    pub(super) fn chunks(&self) -> Option<&[u32]> {
        match &self.store {
            Store::Memory(buffer) => Some(cast_slice(buffer)),
            Store::Disk(_) => None,
        }
    }

    /// The name of the file that it is read from or is saved in.
    pub(super) fn file(&self) -> Option<&str> {
        match &self.store {
            Store::Memory(_) => self.saved.as_ref().map(|entry| &entry.name[..]),
            Store::Disk(file) => Some(file.name()),
        }
    }

    pub(super) fn read(&self, position: usize, chunks: &mut [u32]) -> io::Result<()> {
        match &self.store {
            Store::Memory(buffer) => {
                chunks.copy_from_slice(
                    &cast_slice(buffer)[position * chunks.len()..][..chunks.len()],
                );
                Ok(())
            }
            Store::Disk(file) => file.read(position, cast_slice_mut(chunks)),
        }
    }

    /// Lets a `job` change the pages. If it is the `last` to do so, the disk may have them at once.
    pub(super) fn change<T>(
        &mut self,
        last: bool,
        job: impl FnOnce(Vec<Page<'_>>) -> T,
    ) -> io::Result<T> {
        self.saved = None;
        match &mut self.store {
            Store::Memory(buffer) => {
                let pages = cast_slice_mut(buffer).chunks_mut(self.page_chunks);
                Ok(job(pages.take(self.pages).map(Page::Memory).collect()))
            }
            Store::Disk(file) => {
                let pages = (0..self.pages).map(|position| Page::Disk(file, position)).collect();
                if last { file.syncing(|| job(pages)) } else { Ok(job(pages)) }
            }
        }
    }

    /// Makes sure that a synced file holds the plane, which has the states within `depth`.
    pub(super) fn save(&mut self, folder: &Folder, depth: usize) -> io::Result<Entry> {
        let entry = match (self.saved.take(), &self.store) {
            (Some(entry), _) => entry,
            (None, Store::Disk(file)) => file.finish()?,
            (None, Store::Memory(buffer)) => {
                let file = folder.create_paged(depth, self.pages, self.page_chunks * 4)?;
                let pages = cast_slice(buffer).chunks(self.page_chunks * 4).take(self.pages);
                parallel::try_map(pages.enumerate(), |(position, bytes)| {
                    file.write(position, bytes)
                })?;
                file.finish()?
            }
        };
        Ok(self.saved.insert(entry).clone())
    }

    /// Becomes the plane that was saved.
    pub(super) fn load(&mut self, folder: &Folder, entry: &Entry) -> io::Result<()> {
        let file = folder.open_paged(entry)?;
        match &mut self.store {
            Store::Disk(own) => *own = file,
            Store::Memory(buffer) => {
                let pages =
                    cast_slice_mut(buffer).chunks_mut(self.page_chunks * 4).take(self.pages);
                parallel::try_map(pages.enumerate(), |(position, bytes)| {
                    file.read(position, bytes)
                })?;
            }
        }
        self.saved = Some(entry.clone());
        Ok(())
    }
}

impl Page<'_> {
    /// Lets `change` work on the page, or on a copy of the same page of `base` that then replaces it.
    /// One that is on disk passes through `scratch`, which has a page's length.
    pub(super) fn edit<T>(
        self,
        base: Option<(&Plane, usize)>,
        scratch: &mut [u32],
        change: impl FnOnce(&mut [u32]) -> T,
    ) -> io::Result<T> {
        match self {
            Self::Memory(chunks) => {
                base.map_or(Ok(()), |(plane, position)| plane.read(position, chunks))?;
                Ok(change(chunks))
            }
            Self::Disk(file, own) => {
                match base {
                    Some((plane, position)) => plane.read(position, scratch)?,
                    None => file.read(own, cast_slice_mut(scratch))?,
                }
                let outcome = change(scratch);
                file.write(own, cast_slice(scratch)).map(|()| outcome)
            }
        }
    }
}
