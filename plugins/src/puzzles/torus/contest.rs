//! The contest problem: its input, its answer and its judge.
//!
//! It is task 2 for the 8th grade of the Croatian state contest of 2017.

use std::io::Write;
use std::ops::RangeInclusive;

use itertools::Itertools;
use orbitry_engine::{Action, Control, Move};

use super::board::{BitTorus, Board, Line};
use super::solve::{WIDTHS, solve};
use crate::picture::Stage;
use crate::{Contest, ContestOptions, Error, Result, Source};

/// The sides that are read. The statement stops at 10.
const SIDES: RangeInclusive<i32> = 2..=100;
/// The most moves in a right answer.
const MAX_MOVES: usize = 10_000;

/// Shift rows and columns until the black cells come first in reading order.
pub(super) struct BlackFirst;

impl Contest for BlackFirst {
    fn sample(&self) -> &'static str {
        "3\nxox\noxo\noox\n"
    }

    fn boards(&self, input: &Source) -> Result<Vec<Vec<String>>> {
        let (torus, board) = read_board(input)?;
        let side = torus.side();
        let cell = |row, column| if board[column * side + row] { 'x' } else { 'o' };
        Ok(vec![(0..side).map(|row| (0..side).map(|column| cell(row, column)).collect()).collect()])
    }

    fn solve(
        &self,
        input: &Source,
        options: &ContestOptions,
        control: &Control,
        out: &mut dyn Write,
    ) -> Result<Option<String>> {
        if options.explain {
            return Err(Error::input("the torus problem has no reasoning to explain"));
        }
        let (torus, board) = read_board(input)?;
        for m in solve(&torus, &board, &WIDTHS, control)? {
            writeln!(out, "{}", write_move(&torus, m))?;
        }
        writeln!(out, "K")?;
        Ok(None)
    }

    fn check(&self, input: &Source, answer: &Source) -> Result<String> {
        let (torus, mut board) = read_board(input)?;
        let word = read_answer(&torus, answer).map_err(Error::into_no)?;
        word.iter().for_each(|&m| torus.play(&mut board, m));
        let side = torus.side();
        let faults = board ^ torus.goal();
        // The first fault in reading order is a cell that should be black.
        if let Some((row, column)) = faults.iter_ones().map(|bit| (bit % side, bit / side)).min() {
            let cell = format!("row {}, column {}", row + 1, column + 1);
            let cause = format!("the board is not solved: {cell} is white, before a black cell");
            return Err(answer.error_at_end(cause).into_no());
        }
        Ok(format!("{} move{}", word.len(), if word.len() == 1 { "" } else { "s" }))
    }

    fn perform(&self, input: &Source, answer: &Source, stage: &mut dyn Stage) -> Result<()> {
        let (torus, mut board) = read_board(input)?;
        stage.scene("Black cells first");
        stage.frame("start", &[torus.draw(&board)], &[])?;
        read_answer(&torus, answer)?.into_iter().try_for_each(|m| {
            torus.play(&mut board, m);
            stage.frame(&write_move(&torus, m), &[torus.draw(&board)], &torus.carried(m))
        })
    }
}

fn read_board(input: &Source) -> Result<(BitTorus, Board)> {
    let mut lines = input.lines();
    let (at, text) = lines.next().ok_or_else(|| input.error_at_end("expected the side N"))?;
    let side = number("the side N", text, SIDES).map_err(|cause| input.error(at, cause))? as usize;
    let mut black = Vec::new();
    for row in 0..side {
        let missing = || input.error_at_end(format!("expected {side} rows, found {row}"));
        let (at, text) = lines.next().ok_or_else(missing)?;
        black.extend(read_row(side, text).map_err(|cause| input.error(at, cause))?);
    }
    match lines.next() {
        Some((at, _)) => Err(input.error(at, format!("expected {side} rows, found more"))),
        None => Ok(BitTorus::holding(side, &black)?),
    }
}

fn read_row(side: usize, text: &str) -> Result<Vec<bool>, String> {
    let cells = text.chars().filter(|cell| !cell.is_whitespace()).map(|cell| match cell {
        'x' | 'X' => Ok(true),
        'o' | 'O' | '0' => Ok(false),
        _ => Err(format!("expected `x` or `o`, found {cell:?}")),
    });
    let row: Vec<bool> = cells.try_collect()?;
    if row.len() != side {
        return Err(format!("expected {side} cells, found {}", row.len()));
    }
    Ok(row)
}

fn read_answer(torus: &BitTorus, answer: &Source) -> Result<Vec<Move>> {
    let mut lines = answer.lines();
    let mut word = Vec::new();
    while let Some((at, text)) = lines.next() {
        if text.eq_ignore_ascii_case("K") {
            let more = lines.next();
            return more.map_or(Ok(word), |(at, _)| Err(answer.error(at, "text after the `K`")));
        }
        if word.len() == MAX_MOVES {
            return Err(answer.error(at, format!("more than {MAX_MOVES} moves")));
        }
        word.push(read_move(torus, text).map_err(|cause| answer.error(at, cause))?);
    }
    Err(answer.error_at_end("the answer does not end with a line `K`"))
}

fn write_move(torus: &BitTorus, m: Move) -> String {
    match torus.line(m) {
        Line::Row(row) => format!("R {} {}", row + 1, m.power),
        Line::Column(column) => format!("S {} {}", column + 1, m.power),
    }
}

fn read_move(torus: &BitTorus, text: &str) -> Result<Move, String> {
    let side = torus.side() as i32;
    let (line, index, cells) = match text.split_whitespace().collect_tuple() {
        Some(("R" | "r", row, cells)) => {
            (Line::Row as fn(_) -> _, number("a row", row, 1..=side)?, cells)
        }
        Some(("S" | "s", column, cells)) => {
            (Line::Column as fn(_) -> _, number("a column", column, 1..=side)?, cells)
        }
        _ => return Err(format!("expected `R i k`, `S j k` or `K`, found `{text:.30}`")),
    };
    Ok(torus.shift(line(index as usize - 1), number("a shift", cells, 1 - side..=side - 1)?))
}

fn number(what: &str, text: &str, range: RangeInclusive<i32>) -> Result<i32, String> {
    let (least, most) = (range.start(), range.end());
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected {what} from {least} to {most}, found `{text:.30}`"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(input: &str) -> Result<String> {
        let input = Source::new("in", input);
        let mut out = Vec::new();
        BlackFirst.solve(&input, &ContestOptions::default(), &Control::default(), &mut out)?;
        Ok(String::from_utf8(out).unwrap())
    }

    fn check(input: &str, answer: &str) -> Result<String> {
        BlackFirst.check(&Source::new("in", input), &Source::new("out", answer))
    }

    #[test]
    fn the_answers_in_the_statement_are_right() {
        assert_eq!(check(BlackFirst.sample(), "S 3 1\nS 2 -1\nR 2 -2\nK").unwrap(), "3 moves");
        assert_eq!(check("3\noxx\nxxo\nxxx", "S 1 1\nR 2 2\nS 3 1\nS 2 -2\nK").unwrap(), "4 moves");
    }

    #[test]
    fn the_judge_accepts_our_answers() {
        for side in [2, 3, 4, 5, 12, 31] {
            let row = |row: usize| {
                (0..side).map(|column| ["o", "x"][(row * column + row) % 3 % 2]).join("")
            };
            let input = format!("{side}\n{}", (0..side).map(row).join("\n"));
            assert!(check(&input, &answer(&input).unwrap()).is_ok(), "{input}");
        }
    }

    #[test]
    fn untidy_input_reads_as_clean() {
        let untidy = "\n 3 \r\n\r\nX O X\r\n0x0\t\r\noOx";
        assert_eq!(answer(untidy).unwrap(), answer(BlackFirst.sample()).unwrap());
    }

    #[test]
    fn bad_input_is_refused_with_its_line() {
        for (input, message) in [
            ("", "line 1: expected the side N"),
            ("101", "line 1: expected the side N from 2 to 100, found `101`"),
            ("2\nxo\n", "line 2: expected 2 rows, found 1"),
            ("2\nxo\n\nxq", "line 4: expected `x` or `o`, found 'q'"),
            ("2\nxox\nxo", "line 2: expected 2 cells, found 3"),
            ("2\nxo\nxo\nxo", "line 4: expected 2 rows, found more"),
        ] {
            for error in [answer(input).unwrap_err(), check(input, "K").unwrap_err()] {
                assert!(matches!(error, Error::Input { .. }));
                assert_eq!(error.to_string(), format!("in: {message}"));
            }
        }
    }

    #[test]
    fn the_judge_names_the_first_fault() {
        for (answer, fault) in [
            ("S 3 1\nS 2 -1\nK", "line 3: the board is not solved: row 2, column 1 is white"),
            ("S 3 1\nS 2 -1\nR 2 -2", "line 3: the answer does not end with a line `K`"),
            ("S 3 3\nR 0 1\nK", "line 1: expected a shift from -2 to 2, found `3`"),
            ("S 3 1\nR 0 1\nK", "line 2: expected a row from 1 to 3, found `0`"),
            ("S 3\nK", "line 1: expected `R i k`, `S j k` or `K`, found `S 3`"),
            ("K\nR 1 1", "line 2: text after the `K`"),
        ] {
            let Err(Error::No(said)) = check(BlackFirst.sample(), answer) else {
                panic!("{answer}")
            };
            assert!(said.starts_with(&format!("out: {fault}")), "{said}");
        }
    }

    #[test]
    fn the_judge_allows_ten_thousand_moves_and_no_more() {
        let idle = |moves| check("2\nxx\noo", &("R 1 1\n".repeat(moves) + "K"));
        assert_eq!(idle(10_000).unwrap(), "10000 moves");
        assert_eq!(idle(10_001).unwrap_err().to_string(), "out: line 10001: more than 10000 moves");
    }
}
