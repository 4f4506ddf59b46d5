//! What a search has finished, as a text that ends with its own checksum.

use std::fmt::{self, Display, Write};

use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64;

use super::census::Census;
use super::layout::Layout;

const TITLE: &str = "orbitry search ";
/// The version that is written, and those that are read.
const VERSION: &str = "2";
const VERSIONS: [&str; 2] = ["1", VERSION];

/// A file of a checkpoint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) name: String,
    /// The keys in it, if it is a layer.
    pub(super) keys: u64,
    pub(super) bytes: u64,
    pub(super) checksum: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Manifest {
    pub(super) puzzle: u128,
    /// What an action with states of its own gave as its identity.
    pub(super) identity: Option<u128>,
    /// How many manifests the folder has had, with this one.
    pub(super) commits: usize,
    pub(super) layout: Layout,
    /// A hash of where the layout puts some states. One that is built again must agree.
    pub(super) sample: u64,
    /// Version 1 has only a layout's name, and the memory that it was planned for.
    pub(super) planned_memory: Option<usize>,
    /// The distance that the files have reached. One more layer may have been only counted.
    pub(super) depth: usize,
    pub(super) complete: bool,
    pub(super) layers: Vec<Census>,
    pub(super) files: Vec<Entry>,
}

impl Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { puzzle, commits, layout, sample, depth, complete, layers, files, .. } = self;
        let mut text = format!(
            "{TITLE}{VERSION}\npuzzle {puzzle}\ncommits {commits}\n{layout}\
             layout {sample}\ndepth {depth}\ncomplete {complete}\n"
        );
        if let Some(identity) = self.identity {
            writeln!(text, "identity {identity}")?;
        }
        for Census { keys, states } in layers {
            writeln!(text, "layer {keys} {states}")?;
        }
        for Entry { name, keys, bytes, checksum } in files {
            writeln!(text, "file {name} {keys} {bytes} {checksum}")?;
        }
        writeln!(f, "{text}checksum {}", xxh3_64(text.as_bytes()))
    }
}

/// Why a manifest cannot be read.
pub(super) enum Fault {
    Damaged(&'static str),
    LaterVersion,
}

impl Manifest {
    pub(super) fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let text = str::from_utf8(bytes).ok().filter(|text| text.starts_with(TITLE));
        let text = text.ok_or(Fault::Damaged("it is not the manifest of a search"))?;
        let (body, sum) = text.rsplit_once("checksum ").unwrap_or_default();
        let version = body.lines().next().and_then(|line| line.strip_prefix(TITLE));
        if sum != format!("{}\n", xxh3_64(body.as_bytes())) {
            return Err(Fault::Damaged("its checksum is wrong"));
        } else if !version.is_some_and(|version| VERSIONS.contains(&version)) {
            return Err(Fault::LaterVersion);
        }
        Self::parse(body).ok_or(Fault::Damaged("a line is malformed"))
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
            identity: one("identity").map(str::parse).transpose().ok()?,
            commits: one("commits")?.parse().ok()?,
            layout: Layout::parse(|key| all(key).collect())?,
            sample: one("layout")?.parse().ok()?,
            planned_memory: one("memory").and_then(|bytes| bytes.parse().ok()),
            depth: one("depth")?.parse().ok()?,
            complete: one("complete")?.parse().ok()?,
            layers: all("layer").map(layer).collect::<Option<_>>()?,
            files: all("file").map(file).collect::<Option<_>>()?,
        };
        (manifest.depth < manifest.layers.len() && !manifest.files.is_empty()).then_some(manifest)
    }
}
