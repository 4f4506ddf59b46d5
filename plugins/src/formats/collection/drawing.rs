//! Sudoku boards that are drawn on several lines, perhaps with a title and a frame.

use super::batch::Span;
use super::fields;
use super::frame::is_rule;
use crate::sudoku::board::BoxShape;

/// A drawn board that is being read.
pub(super) struct Drawing {
    pub(super) span: Span,
    shape: BoxShape,
    rows: usize,
    titled: bool,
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
        let (side, cells) = (shape.side(), line.bytes().filter(|&b| fields::is_cell(b)).count());
        let letters = line.chars().filter(|c| c.is_alphabetic() && !"xX".contains(*c)).count();
        let (is_rule, is_short) = (is_rule(line), cells < 2 * side);
        let (is_title, is_row) = (is_short && letters >= 2, is_short && letters < 2 && !is_rule);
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
        let (number, state, end) = (span.line, span.state.clone(), span.text.end);
        let Self { span, rows, .. } =
            open.get_or_insert(Self { span, shape, rows: 0, titled: is_title });
        span.text.end = end;
        if is_row {
            if *rows == 0 {
                (span.line, span.state.start) = (number, state.start);
            }
            (span.state.end, *rows) = (state.end, *rows + 1);
            if cells != side && span.fault.is_none() {
                span.fault =
                    Some(format!("row {rows} of the board has {cells} cells, not {side}").into());
            }
        }
    }

    /// Whether a blank line may come next: it parts bands, but a board that stops within one is short.
    pub(super) fn is_between_bands(&self) -> bool {
        self.rows.is_multiple_of(self.shape.height())
    }

    /// Cuts the drawing off the end of `text`, and follows it to the start of a new text.
    pub(super) fn carry(&mut self, text: &mut String) -> String {
        let start = self.span.text.start;
        for range in [&mut self.span.text, &mut self.span.state] {
            *range = range.start - start..range.end - start;
        }
        text.split_off(start)
    }

    /// The record, unless there were only rules.
    pub(super) fn finish(self) -> Option<Span> {
        let Self { mut span, shape, rows, titled } = self;
        let side = shape.side();
        if rows < side && span.fault.is_none() {
            let cause = format!("expected a board on one line or on {side}, and found {rows} rows");
            span.fault = Some(cause.into());
        }
        (rows > 0 || titled).then_some(span)
    }
}
