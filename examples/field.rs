//! Places the most diggers on a field so that no flying hoe can hit anybody, and proves it.
//!
//! A digger attacks along one ray, and may face four ways: that is the whole problem, and from it the
//! engine finds a placement and a proof that none is better. A field too large to search gets its border
//! filled, all facing out, which is what the search finds to be best on the small ones.
//!
//! `cargo run --release --example field -- [FILE]`

mod contest;

use orbitry::engine::Control;
use orbitry::plugins::placement::Problem;
use orbitry::plugins::{Result, Shape};

/// The search takes a moment on a field of this many cells.
const MAX_SEARCHED_CELLS: usize = 1600;

struct Field {
    rows: usize,
    columns: usize,
}

impl Field {
    /// Whoever stands on the border faces out.
    fn facing_out(&self, row: usize, column: usize) -> Option<char> {
        let sides = [
            (row, '^'),
            (self.rows - 1 - row, 'v'),
            (column, '<'),
            (self.columns - 1 - column, '>'),
        ];
        sides.into_iter().find(|&(distance, _)| distance == 0).map(|(_, facing)| facing)
    }

    fn border(&self) -> Vec<String> {
        let cell = |row, column| self.facing_out(row, column).unwrap_or('.');
        (0..self.rows).map(|row| (0..self.columns).map(|at| cell(row, at)).collect()).collect()
    }

    fn search(&self) -> Result<Vec<String>> {
        let problem = Problem::new(self.rows, self.columns).ray(-1, 0).facing(true);
        let best =
            Shape::default().placement(problem)?.maximiser()?.maximise(&Control::default())?;
        eprintln!("Proved: there is no room for more than {}.", best.bound);
        Ok(best.state.split('/').map(Into::into).collect())
    }
}

fn answer(boards: &[contest::Board]) -> Result<String> {
    let field = Field { rows: boards[0].len(), columns: boards[0][0].len() };
    let is_small = field.rows * field.columns <= MAX_SEARCHED_CELLS;
    let picture = if is_small { field.search()? } else { field.border() }.join("\n");
    Ok(format!("{}\n{picture}\n", picture.matches(['^', '>', 'v', '<']).count()))
}

fn main() -> std::process::ExitCode {
    contest::main("field", answer)
}
