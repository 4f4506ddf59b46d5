//! Limits as people type them.

use crate::{Error, Result};

/// Reads a size of memory: `512M`, `1.5G`, `2GiB` or a number of bytes. The units are powers of 1024.
///
/// # Errors
/// The text is no size, or is less than a mebibyte.
pub fn parse_bytes(text: &str) -> Result<usize> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text.trim()).ok();
    let bytes = bytes.filter(|&bytes| bytes >= 1 << 20).and_then(|bytes| bytes.try_into().ok());
    bytes.ok_or_else(|| Error::input("expected a size of at least 1M, such as 512M or 4G"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_type_them() {
        for text in ["1.5G", "1536m", "1536 MB", "1.5GiB", "1610612736"] {
            assert_eq!(parse_bytes(text).unwrap(), 3 << 29, "{text}");
        }
        for text in ["", "512", "-1G", "1X", "G", "nanG"] {
            assert!(parse_bytes(text).is_err(), "{text}");
        }
    }
}
