//! A board in the colours of a terminal.

use anstyle::{Ansi256Color, Style};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::plugins::picture::printable;
use crate::plugins::picture::{Panel, Tint};

/// The lines that show `panels`, unless they need more than `room`, in columns and lines.
pub(crate) fn paint(panels: &[Panel], room: (usize, usize)) -> Option<String> {
    let mut lines = Vec::new();
    for panel in panels {
        let texts = panel.cells.iter().map(|cell| printable(&cell.text)).collect_vec();
        let width = texts.iter().map(|text| text.width()).max().unwrap_or(0).max(1);
        let (box_rows, box_columns) = panel.boxes.unwrap_or((usize::MAX, usize::MAX));
        if panel.columns * (width + 2) + (panel.columns - 1) / box_columns > room.0 {
            return None;
        }
        let cells = panel.cells.iter().zip(&texts).map(|(cell, text)| {
            let text = if text.is_empty() && cell.tint == Tint::Blank { "." } else { text };
            let style = style(cell.tint);
            let gap = width - text.width();
            format!("{style} {:gap$}{text} {style:#}", "")
        });
        lines.extend(panel.title.as_deref().map(printable));
        for (row, cells) in cells.collect_vec().chunks(panel.columns).enumerate() {
            lines.extend((row > 0 && row % box_rows == 0).then(String::new));
            lines.push(cells.chunks(box_columns).map(<[_]>::concat).join(" "));
        }
    }
    (lines.len() <= room.1).then(|| lines.join("\n"))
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
    fn a_label_cannot_command_the_terminal() {
        let panel = Panel::new(1, [Cell::new("\x1b[2J", Tint::White)]).titled("\x07");
        let painted = paint(&[panel], (80, 24)).unwrap();
        assert_eq!(strip_str(&painted).to_string(), "\\u{7}\n \\u{1b}[2J ");
    }
}
