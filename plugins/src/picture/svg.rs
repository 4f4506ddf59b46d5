//! A state as one still picture.

use std::fmt::Write;

use itertools::Itertools;

use super::{Panel, Point, Tint, polygon, printable};

/// The pixels across the thinnest cell, and between two panels.
const CELL: f64 = 24.;

/// The panels one below another, as an SVG document.
pub fn svg(panels: &[Panel]) -> String {
    let mut body = String::new();
    let (mut width, mut height) = (0f64, 0.);
    for panel in panels {
        let outlines = panel.outlines();
        let [least, most] = polygon::bounds(outlines.iter().flatten());
        let thinnest = outlines.iter().map(|own| polygon::thickness(own)).reduce(f64::min);
        let Some(scale) = thinnest.map(|thinnest| CELL / thinnest) else { continue };
        let placed =
            |(x, y): Point| (1. + (x - least.0) * scale, 1. + height + (y - least.1) * scale);
        for (outline, cell) in outlines.iter().zip(&panel.cells) {
            let corners = outline.iter().map(|&corner| placed(corner));
            let points = corners.map(|(x, y)| format!("{x:.1},{y:.1}")).join(" ");
            _ = writeln!(body, r#"<polygon points="{points}" fill="{}"/>"#, cell.tint);
            if !cell.text.is_empty() {
                body += &label(&cell.text, cell.tint, placed(polygon::middle(outline)));
            }
        }
        let (right, bottom) = placed(most);
        (width, height) = (width.max(right + 1.), bottom + CELL);
    }
    let height = (height - CELL).max(0.) + 1.;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
         stroke=\"#10131a\" stroke-linejoin=\"round\" font-family=\"sans-serif\" \
         text-anchor=\"middle\" dominant-baseline=\"central\">\n{body}</svg>\n"
    )
}

fn label(text: &str, on: Tint, (x, y): Point) -> String {
    let size = (1.2 * CELL / text.chars().count() as f64).min(CELL / 2.);
    let ink = if on == Tint::Black { Tint::White } else { Tint::Black };
    let text = printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.1}\" fill=\"{ink}\" stroke=\"none\">\
         {text}</text>\n"
    )
}
