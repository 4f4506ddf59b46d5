//! Sudoku boards that are drawn on several lines, perhaps with a title and a frame.

use super::batch::{Reading, Span};
use super::boards;
use super::frame::is_rule;
use crate::puzzles::sudoku::board::BoxShape;

/// A drawn board that is being read.
pub(super) struct Drawing {
    pub(super) span: Span,
    shape: BoxShape,
    rows: usize,
}

impl Drawing {
    /// Takes in a line that has no whole board among its fields. It may add to the `open` drawing,
    /// start another, or be a record itself.
    pub(super) fn read(
        open: &mut Option<Self>,
        shape: BoxShape,
        line: &str,
        mut span: Span,
        records: &mut Vec<Span>,
    ) {
        let side = shape.side();
        let cells = boards::count_cells(line);
        let letters = line.chars().filter(|c| c.is_alphabetic() && !"xX".contains(*c)).count();
        let is_rule = is_rule(line);
        let is_short = cells < 2 * side;
        let is_title = is_short && letters >= 2;
        let is_row = is_short && !is_title && !is_rule;
        // A finished board takes one more rule, for the foot of its frame.
        let is_full =
            |own: &Self| own.rows == side && (!is_rule || own.span.text.end > own.span.state.end);
        records.extend(
            open.take_if(|own| is_full(own) || !(is_row || is_rule)).and_then(Self::finish),
        );
        if !is_short && !is_rule {
            // A whole board with marks between its cells, or a spoilt one: its reader will say.
            span.state.end = span.state.start + line.find('#').unwrap_or(line.len());
            return records.push(span);
        }
        let number = span.line;
        let state = span.state.clone();
        let end = span.text.end;
        let span = Span { titled: is_title, reading: Reading::Drawn, ..span };
        let Self { span, rows, .. } = open.get_or_insert(Self { span, shape, rows: 0 });
        span.text.end = end;
        if is_row {
            if *rows == 0 {
                (span.line, span.state.start) = (number, state.start);
            }
            span.state.end = state.end;
            *rows += 1;
            if cells != side && matches!(span.reading, Reading::Drawn) {
                let cause = format!("row {rows} of the board has {cells} cells, not {side}");
                span.reading = Reading::fault(cause);
            }
        }
    }

    /// Whether the board has some of its rows, and lacks others.
    pub(super) fn is_under_way(&self) -> bool {
        (1..self.shape.side()).contains(&self.rows)
    }

    /// Whether it is no more than a title so far.
    pub(super) fn is_title(&self) -> bool {
        self.rows == 0 && self.span.titled
    }

    /// Whether a blank line may come next: it parts bands, but a board that stops within one is short.
    pub(super) fn is_between_bands(&self) -> bool {
        self.rows.is_multiple_of(self.shape.height())
    }

    /// The record, unless there were only rules.
    pub(super) fn finish(self) -> Option<Span> {
        let Self { mut span, shape, rows } = self;
        let side = shape.side();
        if rows < side && matches!(span.reading, Reading::Drawn) {
            let cause = format!("expected a board on one line or on {side}, and found {rows} rows");
            span.reading = Reading::fault(cause);
        }
        (rows > 0 || span.titled).then_some(span)
    }
}
