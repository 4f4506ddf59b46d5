//! The contest problem: the most diggers that can stand on a field with nobody hit.

use std::io::Write;

use itertools::Itertools;
use orbitry_engine::Control;

use super::rules::{Field, check_symbols, read_row};
use crate::picture::{self, Stage};
use crate::placement::{Best, Maximiser, Placements};
use crate::{Contest, ContestOptions, Countable, Error, Result, Source};

const MAX_SIDE: usize = 10_000;
/// The pairs in the cliques grow as the cube of the side: 2 million here.
const MAX_CERTIFIED_SIDE: usize = 100;
/// The most cells of a field that an explanation searches exhaustively.
const MAX_SEARCHED_CELLS: usize = 20;

/// A problem of a Slovak correspondence seminar.
pub(super) struct Diggers;

impl Contest for Diggers {
    fn sample(&self) -> &'static str {
        "4\n"
    }

    fn boards(&self, input: &Source) -> Result<Vec<Vec<String>>> {
        let field = read_field(input)?;
        Ok(vec![vec![".".repeat(field.columns); field.rows]])
    }

    fn solve(
        &self,
        input: &Source,
        options: &ContestOptions,
        control: &Control,
        out: &mut dyn Write,
    ) -> Result<Option<String>> {
        let field = read_field(input)?;
        control.check()?;
        let border = field.border();
        let count = field.check(border.iter().copied()).map_err(internal)?;
        let is_certified = field.rows.max(field.columns) <= MAX_CERTIFIED_SIDE;
        let proved = is_certified.then(|| placements(field)?.maximise(control)).transpose()?;
        writeln!(out, "{count}")?;
        field.draw(&border).try_for_each(|row| writeln!(out, "{row}"))?;
        options.explain.then(|| explain(field, count, proved.as_ref(), control)).transpose()
    }

    fn check(&self, input: &Source, answer: &Source) -> Result<String> {
        judge(read_field(input)?, answer).map_err(Error::into_no)
    }

    fn perform(&self, input: &Source, _: &Source, stage: &mut dyn Stage) -> Result<()> {
        let field = read_field(input)?;
        stage.scene(&format!("The most diggers on a {field} field"));
        picture::check_size(field.cells())?;
        let placements = placements(field)?;
        placements.perform(&placements.maximise(&Control::default())?, stage)
    }
}

fn placements(field: Field) -> Result<Placements> {
    Placements::new(field.problem())
}

fn internal(fault: Error) -> Error {
    Error::Internal(fault.to_string())
}

fn read_field(input: &Source) -> Result<Field> {
    let lines = input.lines().filter(|(_, line)| !line.starts_with('#')).take(3).collect_vec();
    let text = lines.iter().map(|(_, line)| line).join(" ");
    let last = lines.last().map_or(1, |&(number, _)| number);
    Field::read(&text, 2..=MAX_SIDE).map_err(|error| error.at(input.name(), Some(last)))
}

/// The proof in words, saying which steps were checked. `proved` is there if it was.
fn explain(field: Field, count: usize, proved: Option<&Best>, control: &Control) -> Result<String> {
    let mut text = format!(
        "The most diggers on a {field} field is {count}.\n\n\
         At least {count}: fill the border, all facing outward.\n\
         Checked: nobody in this placement can be hit.\n\n\
         At most {count}: take a vertex for each cell and direction, and join two that\n\
         cannot both be used. For each border cell, its own 4 vertices and the inner\n\
         ones whose hoe leaves the field through it form a clique. These {count} cliques\n\
         cover the graph, and a placement uses at most one vertex of each.\n"
    );
    text += &match proved.and_then(|best| best.cover.as_ref()) {
        Some(cliques) => {
            let sizes = cliques.iter().map(|clique| clique.choices().len());
            format!(
                "Checked: the graph has {} vertices, each vertex lies in a clique, and\n\
                 each pair in a clique is an edge.\n\
                 The cliques: {}.",
                sizes.clone().sum::<usize>(),
                sizes
                    .sorted()
                    .dedup_with_count()
                    .map(|(many, size)| format!("{many} of {size} vertices"))
                    .join(", "),
            )
        }
        None => format!(
            "Not checked: this field is too large. The cliques are\n\
             checked only for sides up to {MAX_CERTIFIED_SIDE}."
        ),
    };
    if field.cells() <= MAX_SEARCHED_CELLS {
        let census = placements(field)?.count(control)?;
        text += &format!(
            "\n\nAn exhaustive search finds {} placements of {count} diggers.\n\
             Up to rotation and reflection there are {}.",
            census.total, census.classes
        );
    }
    Ok(text)
}

/// Checks the shape of the answer, then that nobody is hit, then the count.
fn judge(field: Field, answer: &Source) -> Result<String> {
    let mut rows = answer.lines();
    let expected = "expected the number of diggers";
    let (first, claim) = rows.next().ok_or_else(|| answer.error_at_end(expected))?;
    let claim: usize = claim.parse().map_err(|_| answer.error(first, expected))?;
    let rows = rows.map(|(number, row)| (number, row.replace([' ', '\t'], "")));
    let mut seen = 0;
    for (number, row) in rows.clone() {
        if seen == field.rows {
            return Err(answer.error(number, "text after the last row"));
        }
        check_symbols(&row).map_err(|error| error.at(answer.name(), Some(number)))?;
        if row.len() != field.columns {
            let cause = format!("a row has {} cells, not {}", field.columns, row.len());
            return Err(answer.error(number, cause));
        }
        seen += 1;
    }
    if seen < field.rows {
        return Err(answer.error_at_end(format!("the field has {} rows, not {seen}", field.rows)));
    }

    let diggers = rows.enumerate().flat_map(|(row, (_, line))| read_row(row, line.into_bytes()));
    let count = field.check(diggers).map_err(|fault| fault.at(answer.name(), None))?;
    let best = field.check(field.border()).map_err(internal)?;
    if count != claim {
        Err(answer.error(first, format!("the rows hold {count} diggers, not {claim}")))
    } else if count < best {
        Err(answer.error(first, format!("{count} diggers stand safely, but {best} can")))
    } else {
        Ok(format!("{count} diggers"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solve(input: &str, control: &Control) -> Result<(String, String)> {
        let options = ContestOptions { explain: true, ..Default::default() };
        let mut out = Vec::new();
        let proof = Diggers.solve(&Source::new("in", input), &options, control, &mut out)?;
        Ok((String::from_utf8(out).unwrap(), proof.unwrap()))
    }

    fn check(input: &str, answer: &str) -> Result<String> {
        Diggers.check(&Source::new("in", input), &Source::new("out", answer))
    }

    #[test]
    fn a_small_field_is_drawn_proved_and_searched() {
        let (answer, proof) = solve("3 4", &Control::default()).unwrap();
        assert_eq!(answer, "10\n^^^^\n<..>\nvvvv\n");
        assert!(proof.contains("4 of 4 vertices, 4 of 5 vertices, 2 of 6 vertices"), "{proof}");
        assert!(proof.contains("288 placements of 10 diggers"), "{proof}");
    }

    #[test]
    fn a_large_field_says_that_its_bound_is_not_checked() {
        let (answer, proof) = solve("5\n10000\n", &Control::default()).unwrap();
        assert_eq!(check("5x10000", &answer).unwrap(), "20006 diggers");
        assert!(proof.contains("Not checked"), "{proof}");
    }

    #[test]
    fn sizes_out_of_range_are_refused() {
        for input in ["", "1", "three", "10001", "3 -4", "3 4 5"] {
            let error = solve(input, &Control::default()).unwrap_err().to_string();
            assert!(error.starts_with("in: line 1: expected the side"), "{error}");
        }
    }

    #[test]
    fn the_judge_names_the_first_fault() {
        assert_eq!(check("3", "8\n<^^\n< . >\nvv>").unwrap(), "8 diggers");
        for (answer, wanted) in [
            ("8\n<^^\n<.>\n>v>", "`>` in row 3, column 1 hits the digger `v` in row 3, column 2"),
            ("7\n<^^\n<.>\nv.>", "line 1: 7 diggers stand safely, but 8 can"),
            ("8\n<^^\n<.>\nv.>", "line 1: the rows hold 7 diggers, not 8"),
            ("8\n<^^\n<o>\nvv>", "line 3: 'o' is not"),
            ("8\n<^^\n<>\nvv>", "line 3: a row has 3 cells, not 2"),
            ("8\n<^^\n<.>", "line 3: the field has 3 rows, not 2"),
            ("8\n<^^\n<.>\nvv>\n...", "line 5: text after"),
            ("", "line 1: expected the number"),
        ] {
            let fault = check("3", answer);
            assert!(matches!(&fault, Err(Error::No(why)) if why.contains(wanted)), "{fault:?}");
        }
    }
}
