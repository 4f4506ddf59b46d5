//! What a search has finished, as a short text that ends with its own checksum.

use std::fmt::{self, Display, Write};

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::census::Census;

const TITLE: &str = "orbitry search ";
const VERSION: &str = "1";

/// A file of a checkpoint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) name: String,
    /// The keys in it, if it is a layer.
    pub(super) keys: u64,
    pub(super) bytes: u64,
    pub(super) checksum: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Manifest {
    pub(super) puzzle: u128,
    /// How many manifests the folder has had, with this one.
    pub(super) commits: usize,
    /// The memory that the search was planned for, so that it can be planned alike again.
    pub(super) memory: usize,
    /// The plan's name, and a hash of how it lays states out.
    pub(super) way: String,
    pub(super) layout: u64,
    /// The distance that the files have reached. One more layer may have been only counted.
    pub(super) depth: usize,
    pub(super) complete: bool,
    pub(super) layers: Vec<Census>,
    pub(super) files: Vec<Entry>,
}

impl Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { puzzle, commits, memory, way, layout, depth, complete, layers, files } = self;
        let mut text = format!(
            "{TITLE}{VERSION}\npuzzle {puzzle}\ncommits {commits}\nmemory {memory}\nway {way}\n\
             layout {layout}\ndepth {depth}\ncomplete {complete}\n"
        );
        for Census { keys, states } in layers {
            writeln!(text, "layer {keys} {states}")?;
        }
        for Entry { name, keys, bytes, checksum } in files {
            writeln!(text, "file {name} {keys} {bytes} {checksum}")?;
        }
        writeln!(f, "{text}checksum {}", xxh3_64(text.as_bytes()))
    }
}

impl Manifest {
    pub(super) fn read(bytes: &[u8]) -> Result<Self, &'static str> {
        let text = str::from_utf8(bytes).ok().filter(|text| text.starts_with(TITLE));
        let text = text.ok_or("it is not the manifest of a search")?;
        let (body, sum) = text.rsplit_once("checksum ").unwrap_or_default();
        if sum != format!("{}\n", xxh3_64(body.as_bytes())) {
            return Err("its checksum is wrong");
        } else if body.lines().next().and_then(|line| line.strip_prefix(TITLE)) != Some(VERSION) {
            return Err("it has a later version of the format");
        }
        Self::parse(body).ok_or("a line is malformed")
    }

    fn parse(body: &str) -> Option<Self> {
        let all = |key| {
            body.lines().filter_map(move |line: &str| line.strip_prefix(key)?.strip_prefix(' '))
        };
        let one = |key| all(key).next();
        let layer = |line: &str| {
            let (keys, states) = line.split_once(' ')?;
            Some(Census { keys: keys.parse().ok()?, states: states.parse().ok()? })
        };
        let file = |line: &str| {
            let (name, keys, bytes, checksum) = line.split(' ').collect_tuple()?;
            let [keys, bytes, checksum] = [keys, bytes, checksum].map(|number| number.parse().ok());
            Some(Entry { name: name.to_owned(), keys: keys?, bytes: bytes?, checksum: checksum? })
        };
        let manifest = Self {
            puzzle: one("puzzle")?.parse().ok()?,
            commits: one("commits")?.parse().ok()?,
            memory: one("memory")?.parse().ok()?,
            way: one("way")?.to_owned(),
            layout: one("layout")?.parse().ok()?,
            depth: one("depth")?.parse().ok()?,
            complete: one("complete")?.parse().ok()?,
            layers: all("layer").map(layer).collect::<Option<_>>()?,
            files: all("file").map(file).collect::<Option<_>>()?,
        };
        (manifest.depth < manifest.layers.len()).then_some(manifest)
    }
}
