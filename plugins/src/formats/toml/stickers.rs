//! The picture that a definition gives of itself.

use itertools::Itertools;
use orbitry_engine::puzzle::Puzzle;
use serde::Deserialize;
use toml::{Spanned, Value};

use super::moves::MoveReader;
use super::{Pair, Reader};
use crate::Result;
use crate::formats::OnLine;
use crate::formats::layout::Layout;
use crate::picture::{Net, Sticker};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    set: Option<Spanned<String>>,
    slot: Option<Spanned<Value>>,
    #[serde(alias = "color")]
    colour: Spanned<String>,
    polygon: Spanned<Vec<Pair<f64>>>,
}

impl Reader<'_> {
    pub(super) fn net(&self, layout: &Layout, puzzle: &Puzzle) -> Result<Option<Net>> {
        let Some(first) = self.file.stickers.first() else { return Ok(None) };
        let reader = MoveReader::new(self.source, &self.lines, layout);
        let sticker = |Written { set, slot, colour, polygon }: &Written| {
            let slot = slot.as_ref().map(|slot| self.slot(&reader, layout, set.as_ref(), slot));
            let colour = colour.get_ref().parse().on(self.source, self.line(colour))?;
            let corners = polygon.get_ref().iter().map(|&Pair(x, y)| (x, y)).collect_vec();
            Net::check_polygon(&corners).on(self.source, self.line(polygon))?;
            Ok(Sticker::new(slot.transpose()?, colour, corners))
        };
        let stickers = self.file.stickers.iter().map(sticker).collect::<Result<Vec<_>>>()?;
        Net::new(puzzle, stickers).map(Some).on(self.source, self.line(&first.colour))
    }
}

/// The tables that say `net` again, to follow the rest of its puzzle's definition.
pub(crate) fn to_toml(net: &Net) -> String {
    let table = |Sticker { slot, colour, polygon, .. }: &Sticker| {
        let slot = slot.map_or(String::new(), |slot| format!("slot = {}\n", slot + 1));
        let corners = polygon.iter().map(|(x, y)| format!("[{x:?}, {y:?}]")).join(", ");
        format!("\n[[stickers]]\n{slot}colour = \"{colour}\"\npolygon = [{corners}]\n")
    };
    net.stickers().iter().map(table).collect()
}
