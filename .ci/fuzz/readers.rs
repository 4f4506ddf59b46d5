//! Fuzzes the reader that the variable `READER` names, starting from a folder of sample inputs:
//!
//! ```text
//! READER=tws cargo fuzz run --fuzz-dir .ci/fuzz --sanitizer none readers SAMPLES -- -timeout=10
//! ```
//!
//! The readers and what must hold of them are shared with the tests, which replay each find.

#![no_main]

mod manifest;
#[path = "../../plugins/tests/fuzzed/properties.rs"]
mod properties;

use std::sync::LazyLock;

use properties::{Property, READERS};

static CHOSEN: LazyLock<Property> = LazyLock::new(|| {
    let name = std::env::var("READER").unwrap_or_default();
    let readers = [&READERS[..], &[("manifest", manifest::resume)]].concat();
    let names: Vec<&str> = readers.iter().map(|reader| reader.0).collect();
    let chosen = readers.iter().find(|reader| reader.0 == name);
    chosen.unwrap_or_else(|| panic!("set READER to one of {names:?}")).1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| CHOSEN(input));
