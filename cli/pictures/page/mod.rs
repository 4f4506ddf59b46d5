//! One web page that steps through an answer, with nothing to fetch.
//!
//! Scenes go into the page as JSON, each frame as its changes from the one before, and `page.js`
//! plays them. It writes only to text nodes, so whatever a name holds stays text.

use std::path::Path;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::OutputFile;
use crate::engine::{Control, Stop};
use crate::plugins::picture::{Cell, Panel, Point, Stage, Tint, polygon};
use crate::plugins::{Error, Result};

const TEMPLATE: &str = include_str!("page.html");
/// The most JSON in a page.
const MAX_BYTES: usize = 32 << 20;
/// The most cells in all the frames, which take a few seconds to compare.
const MAX_DRAWN: usize = 100_000_000;

pub(crate) struct Page {
    file: OutputFile,
    title: String,
    control: Control,
    /// The frames so far, each followed by a comma.
    frames: String,
    /// The title of a scene that has no frame yet.
    scene: Option<String>,
    /// The cells and the layout of the last frame.
    shown: (Vec<Cell>, String),
    /// The cells of all the frames, changed or not.
    drawn: usize,
    fault: Option<Error>,
}

impl Page {
    /// A page that may take a quarter of the memory of `control`.
    pub(crate) fn new(path: &Path, title: &str, control: &Control) -> Result<Self> {
        Ok(Self {
            file: OutputFile::claim(path, "html")?,
            title: title.to_owned(),
            control: control.clone().with_memory(control.memory() / 4),
            frames: String::new(),
            scene: Some(String::new()),
            shown: Default::default(),
            drawn: 0,
            fault: None,
        })
    }

    /// What is left of `control` for a search whose answers go to `page`.
    pub(crate) fn leaves(page: Option<&Self>, control: &Control) -> Control {
        control.clone().with_memory(control.memory() - page.map_or(0, |page| page.control.memory()))
    }

    /// Lets `perform` add frames: all of them or none. A fault is kept until the end, so that it
    /// costs no answer.
    pub(crate) fn record(&mut self, perform: impl FnOnce(&mut dyn Stage) -> Result<()>) {
        let whole = self.frames.len();
        if self.fault.is_none()
            && let Err(fault) = perform(self)
        {
            self.frames.truncate(whole);
            self.fault = Some(fault.at("--html", None));
        }
    }

    /// Writes the page if it has anything to show, and then tells of any fault.
    pub(crate) fn finish(self) -> Result<()> {
        if let Some(frames) = self.frames.strip_suffix(',') {
            let page = TEMPLATE
                .replace("/* page.css */", include_str!("page.css"))
                .replace("/* page.js */", include_str!("page.js"));
            let (before, after) = page.split_once("\"data.json\"").expect("the page has data");
            let opening = format!(r#"{{"title":{},"frames":["#, script_json(&self.title));
            self.file.write(&[before, &opening, frames, "]}", after])?;
        } else {
            self.control.warn("no page was written");
        }
        self.fault.map_or(Ok(()), Err)
    }
}

impl Stage for Page {
    fn scene(&mut self, title: &str) {
        (self.scene, self.shown) = (Some(title.to_owned()), Default::default());
    }

    fn frame(&mut self, caption: &str, panels: &[Panel], carried: &[(usize, usize)]) -> Result<()> {
        self.control.check()?;
        let (before, old_layout) = &self.shown;
        let cells = panels.iter().flat_map(|panel| panel.cells.iter().cloned()).collect_vec();
        let changes = cells.iter().enumerate().filter(|&(at, cell)| before.get(at) != Some(cell));
        let changes = changes.map(|(at, cell)| script_json(&(at, &cell.text, tint(cell.tint))));
        let layout = format!("[{}]", panels.iter().map(layout).format(","));
        self.frames += &format!(
            r#"{{"scene":{},"caption":{},"layout":{},"changes":[{}],"carried":{}}},"#,
            script_json(&self.scene.take()),
            script_json(&caption),
            if layout == *old_layout { "null" } else { &layout },
            changes.format(","),
            script_json(&carried),
        );
        self.drawn += cells.len();
        self.shown = (cells, layout);
        if self.frames.len() > MAX_BYTES || self.drawn > MAX_DRAWN {
            let mebibytes = MAX_BYTES >> 20;
            let millions = MAX_DRAWN / 1_000_000;
            return Err(Error::input(format!(
                "too long for a page, which has at most {mebibytes} MiB and {millions} million cells \
                 in all of its steps"
            )));
        }
        // A string that grows holds its old copy too, for a moment.
        if 2 * self.frames.len() > self.control.memory() {
            Err(Stop::Memory.into())
        } else {
            Ok(())
        }
    }
}

/// JSON with no `<`, which cannot end the element that it stands in.
fn script_json(value: &impl Serialize) -> String {
    json!(value).to_string().replace('<', r"\u003c")
}

/// All of a panel but what its cells hold.
fn layout(panel: &Panel) -> String {
    let Panel { title, columns, cells, boxes, arrows, numbered, .. } = panel;
    let place = |(row, column): (f64, f64)| [row, column].map(|x| (x * 100.0).round() / 100.0);
    let arrows = arrows.iter().map(|a| script_json(&(place(a.from), place(a.to), tint(a.tint))));
    format!(
        r#"{{"title":{},"columns":{columns},"size":{},"boxes":{},"numbered":{numbered},"polygons":{},"arrows":[{}]}}"#,
        script_json(title),
        cells.len(),
        script_json(boxes),
        script_json(&outlines(panel)),
        arrows.format(","),
    )
}

/// A panel's polygons, from the origin and in units of the thinnest.
fn outlines(panel: &Panel) -> Vec<Vec<[f64; 2]>> {
    let [least, _] = polygon::bounds(panel.polygons.iter().flatten());
    let unit = panel.polygons.iter().map(|own| polygon::thickness(own)).fold(f64::MAX, f64::min);
    let corner =
        |&(x, y): &Point| [y - least.1, x - least.0].map(|own| (own / unit * 100.).round() / 100.);
    panel.polygons.iter().map(|own| own.iter().map(corner).collect()).collect()
}

fn tint(tint: Tint) -> Value {
    match tint {
        Tint::Hue(hue) => json!(hue),
        Tint::White => json!("white"),
        Tint::Black => json!("black"),
        Tint::Rgb(_) => json!(tint.to_string()),
        _ => Value::Null,
    }
}
