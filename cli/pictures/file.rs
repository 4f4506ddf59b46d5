//! The file that a picture goes to.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::plugins::{Error, Result};

/// A file that is known to be writable before a long job starts, and is untouched until it ends.
pub(crate) struct OutputFile(PathBuf);

impl OutputFile {
    /// Claims `path` for markup whose ending is `format`.
    ///
    /// An option that lacks its own file takes the next argument, which is often the input. So a
    /// path with another ending is refused, and so is one with none that holds something else.
    pub(crate) fn claim(path: &Path, format: &str) -> Result<Self> {
        let fits = match path.extension() {
            Some(ending) => ending.eq_ignore_ascii_case(format),
            None => path != Path::new("-") && !(path.is_file() && holds_other_than(path, "<")),
        };
        if !fits {
            let cause = format!("expected the name of a file that ends in .{format}");
            return Err(Error::input(cause).at(&path.to_string_lossy(), None));
        }
        Self::probe(path)
    }

    /// Claims `path` for text that starts with `opening`. A file that holds something else is refused.
    pub(crate) fn claim_for(path: &Path, opening: &str) -> Result<Self> {
        if path == Path::new("-") || (path.is_file() && holds_other_than(path, opening)) {
            let cause = format!("expected a new file, or one that starts with `{opening}`");
            return Err(Error::input(cause).at(&path.to_string_lossy(), None));
        }
        Self::probe(path)
    }

    fn probe(path: &Path) -> Result<Self> {
        let is_new = fs::symlink_metadata(path).is_err();
        let probed = File::options().create(true).append(true).open(path).map(drop);
        let tidied = probed.and_then(|()| if is_new { fs::remove_file(path) } else { Ok(()) });
        tidied.map(|()| Self(path.to_owned())).map_err(|error| unwritable(path, &error))
    }

    /// Whether writing to `path` would replace this file, however the two are spelt.
    pub(crate) fn is_at(&self, path: &Path) -> bool {
        target(&self.0).is_ok_and(|own| target(path).is_ok_and(|other| own == other))
    }

    pub(crate) fn write(self, parts: &[&str]) -> Result<()> {
        self.replace(parts).map_err(|error| unwritable(&self.0, &error))
    }

    /// Leaves either the whole picture or what was there before.
    fn replace(&self, parts: &[&str]) -> io::Result<()> {
        let fill =
            |mut file: &File| parts.iter().try_for_each(|part| file.write_all(part.as_bytes()));
        let old = fs::metadata(&self.0).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A pipe or a device, such as /dev/stdout, has nothing to lose and cannot be replaced.
            return fill(&File::create(&self.0)?);
        }
        let target = target(&self.0)?;
        let folder = target.parent().unwrap_or(&target);
        let new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        fill(new.as_file())?;
        if let Some(old) = old {
            new.as_file().set_permissions(old.permissions())?;
        }
        Ok(new.persist(&target).map(drop)?)
    }
}

/// Where `path` leads, through any links. Only its folder need exist.
fn target(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match path.parent().zip(path.file_name()) {
        Some((folder, name)) if !path.exists() => Ok(fs::canonicalize(folder)?.join(name)),
        _ => fs::canonicalize(path),
    }
}

/// An empty file holds nothing else.
fn holds_other_than(path: &Path, opening: &str) -> bool {
    let mut first = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(opening.len() as u64).read_to_end(&mut first));
    read.is_err() || !opening.as_bytes().starts_with(&first)
}

/// The error of a write, with the path that it was to.
pub(crate) fn unwritable(path: &Path, error: &io::Error) -> Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display())).into()
}
