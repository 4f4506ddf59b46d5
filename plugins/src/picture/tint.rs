//! Colours.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use crate::Error;

/// A colour. Unless it is given exactly, its shade is the painter's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tint {
    /// Nothing is there.
    #[default]
    Blank,
    /// White.
    White,
    /// Black.
    Black,
    /// So many degrees round the colour wheel, from red.
    Hue(u16),
    /// Red, green and blue.
    Rgb([u8; 3]),
}

/// The usual colours of stickers.
const NAMED: [(&str, [u8; 3]); 13] = [
    ("white", [0xff, 0xff, 0xff]),
    ("yellow", [0xff, 0xdd, 0x00]),
    ("red", [0xd7, 0x14, 0x1e]),
    ("orange", [0xff, 0x87, 0x00]),
    ("green", [0x00, 0xa5, 0x46]),
    ("blue", [0x0a, 0x55, 0xd7]),
    ("purple", [0x87, 0x2d, 0xc8]),
    ("pink", [0xff, 0x8c, 0xd2]),
    ("lime", [0x8c, 0xe6, 0x1e]),
    ("sky", [0x78, 0xd2, 0xff]),
    ("cream", [0xff, 0xf0, 0xaf]),
    ("grey", [0x8c, 0x8c, 0x8c]),
    ("black", [0x10, 0x13, 0x1a]),
];

impl Tint {
    /// The `index`-th of `count` hues, evenly spread from red to violet.
    pub fn spread(index: usize, count: usize) -> Self {
        Self::Hue((index.min(count) as f64 * 320.0 / count.max(1) as f64) as u16)
    }
}

/// Reads `#rrggbb`, or a name such as `red`.
impl FromStr for Tint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_hex =
            |digits: &&str| digits.len() == 6 && digits.bytes().all(|b| b.is_ascii_hexdigit());
        let hex = text.strip_prefix('#').filter(is_hex);
        let exact = hex.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let exact = exact.map(u32::to_be_bytes).map(|[_, red, green, blue]| [red, green, blue]);
        let named = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        exact.or(named.map(|&(_, rgb)| rgb)).map(Self::Rgb).ok_or_else(|| {
            let names = NAMED.iter().map(|(name, _)| name).join(" ");
            Error::input(format!("expected a colour, as #rrggbb or one of {names}, found `{text}`"))
        })
    }
}

/// Writes a colour of CSS.
impl fmt::Display for Tint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => f.write_str("#c3cad6"),
            Self::White => f.write_str("#ffffff"),
            Self::Black => f.write_str("#10131a"),
            Self::Hue(hue) => write!(f, "hsl({hue}, 75%, 76%)"),
            Self::Rgb([red, green, blue]) => write!(f, "#{red:02x}{green:02x}{blue:02x}"),
        }
    }
}
