//! A board in the colours of a terminal.

use std::iter::zip;

use anstyle::{Ansi256Color, Color, Style};
use itertools::{Itertools, iproduct};
use unicode_width::UnicodeWidthStr;

use crate::plugins::picture::{Panel, Tint, polygon, printable};

/// The pixels across the thinnest polygon, if there is room, and else if there is less.
const THICKNESSES: [f64; 2] = [3., 2.];
/// A dark grey.
const BLANK: Ansi256Color = Ansi256Color(239);

/// The lines that show `panels`, unless they need more than `room`, in columns and lines.
pub(crate) fn paint(panels: &[Panel], room: (usize, usize)) -> Option<String> {
    let mut lines = Vec::new();
    for panel in panels {
        lines.extend(panel.title.as_deref().map(printable));
        lines.extend(match panel.polygons.is_empty() {
            true => squares(panel, room.0)?,
            false => THICKNESSES.iter().find_map(|&pixels| polygons(panel, pixels, room))?,
        });
    }
    (lines.len() <= room.1).then(|| lines.join("\n"))
}

fn squares(panel: &Panel, room: usize) -> Option<Vec<String>> {
    let texts = panel.cells.iter().map(|cell| printable(&cell.text)).collect_vec();
    let width = texts.iter().map(|text| text.width()).max().unwrap_or(0).max(1);
    let (box_rows, box_columns) = panel.boxes.unwrap_or((usize::MAX, usize::MAX));
    if panel.columns * (width + 2) + (panel.columns - 1) / box_columns > room {
        return None;
    }
    let cells = panel.cells.iter().zip(&texts).map(|(cell, text)| {
        let text = if text.is_empty() && cell.tint == Tint::Blank { "." } else { text };
        let style = style(cell.tint);
        let gap = width - text.width();
        format!("{style} {:gap$}{text} {style:#}", "")
    });
    let mut lines = Vec::new();
    for (row, cells) in cells.collect_vec().chunks(panel.columns).enumerate() {
        lines.extend((row > 0 && row % box_rows == 0).then(String::new));
        lines.push(cells.chunks(box_columns).map(<[_]>::concat).join(" "));
    }
    Some(lines)
}

/// Polygons in square pixels, of which a character holds two, one above the other.
fn polygons(panel: &Panel, pixels: f64, room: (usize, usize)) -> Option<Vec<String>> {
    let thinnest = panel.polygons.iter().map(|own| polygon::thickness(own)).reduce(f64::min)?;
    let [least, most] = polygon::bounds(panel.polygons.iter().flatten());
    let scale = pixels / thinnest;
    let pixel =
        |(x, y): (f64, f64)| [x - least.0, y - least.1].map(|own| (own * scale).round() as usize);
    let [width, height] = pixel(most);
    if width > room.0 || height.div_ceil(2) > room.1 {
        return None;
    }
    let mut rows = vec![vec![None; width]; height.next_multiple_of(2)];
    for (outline, cell) in panel.polygons.iter().zip(&panel.cells) {
        let [[left, top], [right, bottom]] = polygon::bounds(outline).map(pixel);
        for (x, y) in iproduct!(left..right, top..bottom) {
            let centre = (least.0 + (x as f64 + 0.5) / scale, least.1 + (y as f64 + 0.5) / scale);
            if polygon::contains(outline, centre) {
                rows[y][x] = style(cell.tint).get_bg_color().or(Some(BLANK.into()));
            }
        }
    }
    let character = |(&upper, &lower): (&Option<Color>, &Option<Color>)| {
        let (half, style) = match upper {
            None if lower.is_none() => return " ".to_owned(),
            None => ('▄', Style::new().fg_color(lower)),
            Some(_) => ('▀', Style::new().fg_color(upper).bg_color(lower)),
        };
        format!("{style}{half}{style:#}")
    };
    Some(
        rows.iter()
            .tuples()
            .map(|(upper, lower)| zip(upper, lower).map(character).collect())
            .collect(),
    )
}

/// Colours come from the 6 × 6 × 6 cube of the 256, which no theme changes.
fn style(tint: Tint) -> Style {
    let colour = |[red, green, blue]: [u8; 3]| Ansi256Color(16 + 36 * red + 6 * green + blue);
    let black = colour([0; 3]);
    let white = colour([5; 3]);
    match tint {
        Tint::Black => white.on(black),
        Tint::White => black.on(white),
        Tint::Hue(hue) => black.on(colour([0, 120, 240].map(|primary| {
            // A channel is full within 60 degrees of its primary, and fades over the next 60.
            let apart = (hue % 360).abs_diff(primary);
            5 - ((apart.min(360 - apart).clamp(60, 120) - 50) / 20) as u8
        }))),
        // The levels of a channel are 0, and then 95 to 255 in steps of 40.
        Tint::Rgb(rgb) => black.on(colour(rgb.map(|own| own.saturating_sub(35) / 40))),
        _ => Style::new().dimmed(),
    }
}

#[cfg(test)]
mod tests {
    use anstream::adapter::strip_str;

    use super::*;
    use crate::plugins::picture::Cell;
    use crate::plugins::{Registry, Shape};

    #[test]
    fn a_board_is_ruled_into_its_boxes_if_it_fits() {
        let sudoku = Registry::builtin().open("sudoku:2x2", &Shape::default()).unwrap();
        let panels = sudoku.draw("12../..../..../...4").unwrap();
        let painted = paint(&panels, (13, 5)).unwrap();
        assert!(painted.starts_with("\x1b[38;5;16m\x1b[48;5;210m 1 \x1b[0m"), "{painted:?}");
        let plain = " 1  2   .  . \n .  .   .  . \n\n .  .   .  . \n .  .   .  4 ";
        assert_eq!(strip_str(&painted).to_string(), plain);
        assert_eq!((paint(&panels, (12, 5)), paint(&panels, (13, 4))), (None, None));
    }

    #[test]
    fn a_net_shrinks_to_fit() {
        let cube = Registry::builtin().open("cube:3", &Shape::default()).unwrap();
        let panels = cube.draw(&cube.apply(None, &[], &Default::default()).unwrap()).unwrap();
        let size = |room| {
            let painted = strip_str(&paint(&panels, room)?).to_string();
            Some((painted.lines().map(|line| line.width()).max()?, painted.lines().count()))
        };
        assert_eq!(
            [(80, 24), (80, 12), (20, 24)].map(size),
            [Some((39, 15)), Some((26, 10)), None]
        );
    }

    #[test]
    fn a_label_cannot_command_the_terminal() {
        let panel = Panel::new(1, [Cell::new("\x1b[2J", Tint::White)]).titled("\x07");
        let painted = paint(&[panel], (80, 24)).unwrap();
        assert_eq!(strip_str(&painted).to_string(), "\\u{7}\n \\u{1b}[2J ");
    }
}
