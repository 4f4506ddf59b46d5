//! Gets past the checksum of a work folder's manifest, which mutation alone would never do.

use std::fs;

use orbitry_engine::Control;
use orbitry_engine::search::{BfsOptions, Method};
use orbitry_plugins::{Shape, Source};
use xxhash_rust::xxh3::xxh3_64;

use crate::properties::{REGISTRY, accepted, choose};

/// Resumes a search whose manifest has the input's lines before its own.
pub(crate) fn resume(input: &[u8]) {
    let (chosen, rest) = choose(input, 3);
    let (folder, mut options) = (tempfile::tempdir().unwrap(), BfsOptions::default());
    options.method = Some([Method::Frontier, Method::Ranks, Method::Rows][chosen]);
    (options.depth, options.work_dir) = (Some(2), Some(folder.path().into()));
    let (puzzle, control) = (
        REGISTRY.open("pancake:5", &Shape::default()).unwrap(),
        Control::default().with_memory(1 << 24),
    );
    puzzle.bfs(&options, &control).unwrap();

    let path = folder.path().join("manifest");
    let written = fs::read_to_string(&path).unwrap();
    let (title, body) = written.rsplit_once("checksum").unwrap().0.split_once('\n').unwrap();
    // A slash could name a file outside the folder.
    let source = Source::new("manifest", String::from_utf8_lossy(rest).replace('/', ""));
    let text = format!("{title}\n{}\n{body}", source.text());
    fs::write(&path, format!("{text}checksum {}\n", xxh3_64(text.as_bytes()))).unwrap();
    options.depth = Some(5);
    accepted(puzzle.bfs(&options, &control), &source);
}
