//! The contest problem: which boards are disguised copies of each other, and by what operations.
//!
//! Each board is canonicalised once. Two with one least image are joined by going there from the
//! first and back to the second.

use std::io::Write;

use itertools::Itertools;
use orbitry_engine::{Control, Symmetry};

use super::board::{Board, BoxShape};
use super::operation::Operation;
use crate::picture::Stage;
use crate::{Contest, ContestOptions, Error, Language, Result, Source};

const SHAPE: BoxShape = BoxShape::NINE;
/// The contest itself stops at 20.
const MAX_BOARDS: usize = 1000;
const MAX_OPERATIONS: usize = 1000;

const SAMPLE: &str = "4
.....1...\n1........\n.2.....8.\n.........\n8....9...\n.........\n....7....\n...2...1.\n2...4....\n
....2....\n...7.4...\n8.......9\n.8...2..1\n..2......\n.........\n.........\n..1.8....\n.........\n
1........\n.........\n.........\n.........\n.........\n.........\n.........\n.........\n.........\n
.....1...\n1........\n.2.....8.\n.........\n8....9...\n.........\n....7....\n...2...1.\n2...4....
";

/// Problem I of the NEERC Northern Subregional contest of 2013.
pub(super) struct Disguises;

impl Contest for Disguises {
    fn sample(&self) -> &'static str {
        SAMPLE
    }

    fn boards(&self, input: &Source) -> Result<Vec<Vec<String>>> {
        let rows = |board: &Board| {
            let cells = board.to_string().chars().collect_vec();
            cells.chunks(SHAPE.side()).map(String::from_iter).collect()
        };
        Ok(read_boards(input)?.iter().map(rows).collect())
    }

    fn solve(
        &self,
        input: &Source,
        options: &ContestOptions,
        control: &Control,
        out: &mut dyn Write,
    ) -> Result<Option<String>> {
        if options.explain {
            return Err(Error::input("sudoku has no proof to explain beyond its operations"));
        }
        let (yes, no) = match options.language {
            Language::Statement => ("Bəli", "Xeyr"),
            Language::English => ("Yes", "No"),
        };
        let boards = read_boards(input)?;
        let forms = boards.iter().map(|board| control.check().map(|()| SHAPE.canonical(board)));
        let forms: Vec<_> = forms.try_collect()?;
        for (i, j) in (0..boards.len()).tuple_combinations() {
            let ((form, there), (other, back)) = (&forms[i], &forms[j]);
            if form != other {
                writeln!(out, "{no}")?;
                continue;
            }
            control.check()?;
            let word = Operation::factorise(SHAPE, &SHAPE.then(there, &SHAPE.inverse(back)));
            if replay(boards[i], &word) != boards[j] {
                return Err(Error::Internal(missed(i, j)));
            }
            writeln!(out, "{yes}\n{}", word.len())?;
            word.iter().try_for_each(|operation| writeln!(out, "{operation}"))?;
        }
        Ok(None)
    }

    fn check(&self, input: &Source, answer: &Source) -> Result<String> {
        let boards = read_boards(input)?;
        let mut alike = 0;
        let count = |_, _, _: &[Operation]| {
            alike += 1;
            Ok(())
        };
        judge(&boards, answer, count).map_err(Error::into_no)?;
        Ok(format!("{alike} of {} pairs equivalent", boards.len() * (boards.len() - 1) / 2))
    }

    /// A scene for each pair of copies, and then for each board that is in none.
    fn perform(&self, input: &Source, answer: &Source, stage: &mut dyn Stage) -> Result<()> {
        let boards = read_boards(input)?;
        let draw = |board: &Board, i: usize| SHAPE.draw(board).titled(format!("board {}", i + 1));
        let mut alone = vec![true; boards.len()];
        judge(&boards, answer, |i, j, word| {
            (alone[i], alone[j]) = (false, false);
            let mut board = boards[i];
            let copy = draw(&boards[j], j);
            stage.scene(&format!("Board {} turns into board {}", i + 1, j + 1));
            stage.frame("start", &[draw(&board, i), copy.clone()], &[])?;
            word.iter().try_for_each(|&operation| {
                board = replay(board, &[operation]);
                let panels = [draw(&board, i), copy.clone()];
                stage.frame(&operation.to_string(), &panels, &SHAPE.carried(operation))
            })
        })?;
        alone.into_iter().positions(|alone| alone).try_for_each(|i| {
            stage.scene(&format!("Board {} has no copy", i + 1));
            stage.frame("start", &[draw(&boards[i], i)], &[])
        })
    }
}

fn replay(board: Board, word: &[Operation]) -> Board {
    word.iter().fold(board, |board, operation| SHAPE.act(&board, &operation.transform(SHAPE)))
}

fn missed(i: usize, j: usize) -> String {
    format!("the operations do not turn board {} into board {}", i + 1, j + 1)
}

/// Comments, and the rules drawn between bands.
fn is_decoration(line: &str) -> bool {
    line.starts_with('#') || (line.contains("--") && line.chars().all(|c| "-+*|!.:' ".contains(c)))
}

/// Reads the count and the boards, each on nine lines or on one.
fn read_boards(input: &Source) -> Result<Vec<Board>> {
    let mut lines = input.lines().filter(|(_, line)| !is_decoration(line));
    let expected = format!("expected the number of boards, from 1 to {MAX_BOARDS}");
    let (number, first) = lines.next().ok_or_else(|| input.error_at_end(&expected))?;
    let count = first.parse().ok().filter(|count| (1..=MAX_BOARDS).contains(count));
    let count = count.ok_or_else(|| input.error(number, &expected))?;

    let side = SHAPE.side();
    let mut boards = Vec::new();
    let mut cells = Vec::new();
    for (number, line) in lines {
        if boards.len() == count {
            return Err(input.error(number, format!("text after the last of {count} boards")));
        }
        let row = SHAPE.cells(line).map_err(|error| error.at(input.name(), Some(number)))?;
        if row.len() != side && !(cells.is_empty() && row.len() == side * side) {
            let whole = if row.len() > 2 * side {
                format!(" and a board {}", side * side)
            } else {
                String::new()
            };
            let cause = format!("a row has {side} cells{whole}, not {}", row.len());
            return Err(input.error(number, cause));
        }
        cells.extend(row);
        if cells.len() == side * side {
            boards.push(SHAPE.board(&cells)?);
            cells.clear();
        }
    }
    if boards.len() < count {
        let board = boards.len() + 1;
        let rows = cells.len() / side;
        let cause = format!("board {board} of {count} has {rows} of its {side} rows");
        return Err(input.error_at_end(cause));
    }
    Ok(boards)
}

/// Checks each no by the least images, and each yes by replaying it, after which `joined` is told
/// its boards and operations.
fn judge(
    boards: &[Board],
    answer: &Source,
    mut joined: impl FnMut(usize, usize, &[Operation]) -> Result<()>,
) -> Result<()> {
    let forms = boards.iter().map(|board| SHAPE.canonical(board).0).collect_vec();
    let mut lines = answer.lines();
    for (i, j) in (0..boards.len()).tuple_combinations() {
        let pair = format!("boards {} and {}", i + 1, j + 1);
        let mut next = || {
            lines.next().ok_or_else(|| answer.error_at_end(format!("the answer stops at {pair}")))
        };
        let (at, verdict) = next()?;
        match verdict.to_lowercase().as_str() {
            "xeyr" | "no" if forms[i] != forms[j] => {}
            "xeyr" | "no" => return Err(answer.error(at, format!("{pair} are equivalent"))),
            "bəli" | "yes" => {
                let (number, length) = next()?;
                let Ok(length @ ..=MAX_OPERATIONS) = length.parse::<usize>() else {
                    let cause = format!("expected a number of operations up to {MAX_OPERATIONS}");
                    return Err(answer.error(number, cause));
                };
                let word = (0..length).map(|_| {
                    let (number, line) = next()?;
                    Operation::read(SHAPE, line).map_err(|e| e.at(answer.name(), Some(number)))
                });
                let word: Vec<Operation> = word.try_collect()?;
                if replay(boards[i], &word) != boards[j] {
                    return Err(answer.error(at, missed(i, j)));
                }
                joined(i, j, &word)?;
            }
            _ => return Err(answer.error(at, format!("expected Bəli, Xeyr, Yes or No for {pair}"))),
        }
    }
    match lines.next() {
        Some((number, _)) => Err(answer.error(number, "text after the last pair")),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solve(input: &str, language: Language) -> Result<String> {
        let options = ContestOptions { language, explain: false };
        let mut out = Vec::new();
        Disguises.solve(&Source::new("in", input), &options, &Control::default(), &mut out)?;
        Ok(String::from_utf8(out).unwrap())
    }

    fn check(input: &str, answer: &str) -> Result<String> {
        Disguises.check(&Source::new("in", input), &Source::new("out", answer))
    }

    #[test]
    fn the_sample_has_the_statements_verdicts_in_both_languages() {
        for (language, wanted) in [
            (Language::Statement, "Bəli Xeyr Bəli Xeyr Bəli Xeyr"),
            (Language::English, "Yes No Yes No Yes No"),
        ] {
            let answer = solve(SAMPLE, language).unwrap();
            assert_eq!(
                answer.lines().filter(|line| wanted.contains(line) && line.len() > 1).join(" "),
                wanted
            );
            assert_eq!(check(SAMPLE, &answer).unwrap(), "3 of 6 pairs equivalent");
        }
    }

    #[test]
    fn untidy_boards_read_as_clean_ones() {
        let read = |text: &str| read_boards(&Source::new("in", text)).unwrap();
        let clean = read(SAMPLE);
        assert_eq!(read(&SAMPLE.replace('.', "0 ").replace("\n\n", "\n")), clean);
        assert_eq!(read(&SAMPLE.replace("\n\n", "\n# next\n---+---+---\n")), clean);
        assert_eq!(read(&format!("4\n{}", clean.iter().join("\n"))), clean);
    }

    #[test]
    fn bad_input_is_refused_with_its_line() {
        for (input, wanted) in [
            ("", "in: line 1: expected the number"),
            ("1001", "in: line 1: expected the number"),
            ("1\n123", "in: line 2: a row has 9 cells, not 3"),
            ("1\n....a....", "in: line 2: 'a' is not"),
            ("2\n.........", "in: line 2: board 1 of 2 has 1 of its 9 rows"),
            (&SAMPLE.replacen('4', "3", 1), "in: line 32: text after"),
        ] {
            let error = solve(input, Language::English).unwrap_err().to_string();
            assert!(error.starts_with(wanted), "{error}");
        }
    }

    #[test]
    fn the_judge_names_the_first_fault() {
        let input = format!("2\n.1{0}\n{0}2.", ".".repeat(79));
        assert!(check(&input, "Yes\n5\nR 1 3\nr 7 9\nC 3 1\nD 2 1\nD 4 4").is_ok());
        for (answer, wanted) in [
            ("No", "line 1: boards 1 and 2 are equivalent"),
            ("Yes\n1\nF", "line 1: the operations do not turn"),
            ("Yes\n2\nF", "line 3: the answer stops"),
            ("Yes\n1001", "line 2: expected a number"),
            ("Yes\n1\nr 3 4", "line 3: `r 3 4` does not stay within one band"),
            ("Yes\n1\nR 0 1", "line 3: `R` takes numbers from 1 to 3"),
            ("Yes\n4\nR 1 3\nr 7 9\nC 3 1\nD 2 1\nNo", "line 7: text after"),
        ] {
            let fault = check(&input, answer);
            assert!(matches!(&fault, Err(Error::No(why)) if why.contains(wanted)), "{fault:?}");
        }
    }
}
