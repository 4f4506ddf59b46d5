//! One web page that steps through an answer, with nothing to fetch.
//!
//! Scenes go into the page as JSON, each frame as its changes from the one before, and `page.js`
//! plays them. It writes only to text nodes, so whatever a name holds stays text.

use std::path::Path;

use itertools::Itertools;
use serde_json::{Value, json};

use super::OutputFile;
use crate::plugins::picture::{Cell, Panel, Stage, Tint};
use crate::plugins::{Error, Result};

const TEMPLATE: &str = include_str!("page.html");
/// The most JSON in a page.
const MAX_BYTES: usize = 32 << 20;
/// The most cells in all the frames, which take a few seconds to compare.
const MAX_DRAWN: usize = 100_000_000;

pub(crate) struct Page {
    file: OutputFile,
    title: String,
    /// The frames so far, each followed by a comma.
    frames: String,
    /// The title of a scene that has no frame yet.
    scene: Option<String>,
    /// The cells and the layout of the last frame.
    shown: (Vec<Cell>, Value),
    /// The cells of all the frames, changed or not.
    drawn: usize,
    fault: Option<Error>,
}

impl Page {
    pub(crate) fn new(path: &Path, title: &str) -> Result<Self> {
        Ok(Self {
            file: OutputFile::claim(path, "html")?,
            title: title.to_owned(),
            frames: String::new(),
            scene: Some(String::new()),
            shown: Default::default(),
            drawn: 0,
            fault: None,
        })
    }

    /// Lets `perform` add frames. A fault is kept until the end, so that it costs no answer.
    pub(crate) fn record(&mut self, perform: impl FnOnce(&mut dyn Stage) -> Result<()>) {
        if self.fault.is_none() {
            self.fault = perform(self).err();
        }
    }

    /// Writes the page, if it has anything to show.
    pub(crate) fn finish(self) -> Result<()> {
        if let Some(fault) = self.fault {
            return Err(fault.at("--html", None));
        }
        let Some(frames) = self.frames.strip_suffix(',') else { return Ok(()) };
        let data = format!(r#"{{"title":{},"frames":[{frames}]}}"#, json!(self.title));
        // The data goes in last, so that nothing in it is taken for a placeholder. With no `<` it
        // cannot end its element.
        let page = TEMPLATE
            .replace("/* page.css */", include_str!("page.css"))
            .replace("/* page.js */", include_str!("page.js"))
            .replace("\"data.json\"", &data.replace('<', r"\u003c"));
        self.file.write(&page)
    }
}

impl Stage for Page {
    fn scene(&mut self, title: &str) {
        (self.scene, self.shown) = (Some(title.to_owned()), Default::default());
    }

    fn frame(&mut self, caption: &str, panels: &[Panel], carried: &[(usize, usize)]) -> Result<()> {
        let (before, old_layout) = &self.shown;
        let cells = panels.iter().flat_map(|panel| panel.cells.iter().cloned()).collect_vec();
        let changes = cells.iter().enumerate().filter(|&(at, cell)| before.get(at) != Some(cell));
        let changes = changes.map(|(at, cell)| json!([at, cell.text, tint(cell.tint)]));
        let layout: Value = panels.iter().map(layout).collect();
        let frame = json!({
            "scene": self.scene.take(),
            "caption": caption,
            "layout": (layout != *old_layout).then_some(&layout),
            "changes": changes.collect_vec(),
            "carried": carried,
        });
        self.frames += &format!("{frame},");
        self.drawn += cells.len();
        self.shown = (cells, layout);
        if self.frames.len() > MAX_BYTES || self.drawn > MAX_DRAWN {
            let (mebibytes, millions) = (MAX_BYTES >> 20, MAX_DRAWN / 1_000_000);
            return Err(Error::input(format!(
                "too long for a page, which has at most {mebibytes} MiB and {millions} million cells \
                 in all of its steps"
            )));
        }
        Ok(())
    }
}

/// All of a panel but what its cells hold.
fn layout(panel: &Panel) -> Value {
    let Panel { title, columns, cells, boxes, arrows, .. } = panel;
    let place = |(row, column): (f64, f64)| [row, column].map(|x| (x * 100.0).round() / 100.0);
    let arrows = arrows.iter().map(|a| json!([place(a.from), place(a.to), tint(a.tint)]));
    let arrows = arrows.collect_vec();
    json!({ "title": title, "columns": columns, "size": cells.len(), "boxes": boxes, "arrows": arrows })
}

fn tint(tint: Tint) -> Value {
    match tint {
        Tint::Hue(hue) => json!(hue),
        Tint::White => json!("white"),
        Tint::Black => json!("black"),
        _ => Value::Null,
    }
}
