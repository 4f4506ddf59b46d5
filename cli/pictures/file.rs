//! The file that a picture goes to.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::plugins::{Error, Result};

/// Endings that promise a format which we do not write.
const OTHER_FORMATS: [&str; 6] = ["png", "jpg", "jpeg", "gif", "pdf", "eps"];

/// A file that is known to be writable before a long job starts, and is untouched until it ends.
pub(crate) struct OutputFile {
    path: PathBuf,
    /// Whether we made it and have written nothing yet.
    is_placeholder: bool,
}

impl OutputFile {
    /// Claims `path` for markup whose usual ending is `format`.
    pub(crate) fn claim(path: &Path, format: &str) -> Result<Self> {
        let refuse = |cause: String| Err(Error::input(cause).at(&path.to_string_lossy(), None));
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if OTHER_FORMATS.contains(&ending.as_str()) {
            return refuse(format!("only .{format} files can be written"));
        }
        // An option that lacks its own file takes the next argument, which is often the input.
        if ending != format && path.is_file() && holds_other_than_markup(path) {
            return refuse(format!("this is no .{format} file, so it is not overwritten"));
        }
        let is_placeholder = fs::symlink_metadata(path).is_err();
        File::options().create(true).append(true).open(path).map_err(|e| unwritable(path, &e))?;
        Ok(Self { path: path.to_owned(), is_placeholder })
    }

    pub(crate) fn write(mut self, text: &str) -> Result<()> {
        fs::write(&self.path, text).map_err(|error| unwritable(&self.path, &error))?;
        self.is_placeholder = false;
        Ok(())
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        if self.is_placeholder {
            // The job has failed already, and its error is the one to tell.
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn holds_other_than_markup(path: &Path) -> bool {
    let mut first = [b'<'];
    File::open(path).and_then(|mut file| file.read(&mut first)).is_err() || first != [b'<']
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display())).into()
}
