//! The jobs of a permutation puzzle, whether it came from a plugin or from a file.

use orbitry_engine::puzzle::{Puzzle, State};
use orbitry_engine::search::{self, BfsOptions, Growth, SolveOptions, Solver};
use orbitry_engine::{Action, Control, Move, Moves, Trivial};

use crate::model::play;
use crate::{Error, Instance, Result, Solve};

pub(crate) struct Permutation {
    pub(crate) definition: Puzzle,
    pub(crate) puzzle: Puzzle,
    pub(crate) warnings: Vec<String>,
}

impl Permutation {
    fn read_state(&self, text: &str) -> Result<State> {
        let state = self.puzzle.read_state(text)?;
        if !self.puzzle.is_legal(&state) {
            return Err(Error::input("the state is illegal: a slot holds a forbidden piece"));
        }
        Ok(state)
    }
}

impl Instance for Permutation {
    fn moves(&self) -> &Moves {
        self.puzzle.moves()
    }

    fn puzzle(&self) -> Option<&Puzzle> {
        Some(&self.puzzle)
    }

    fn definition(&self) -> Option<&Puzzle> {
        Some(&self.definition)
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn apply(&self, state: Option<&str>, word: &[Move]) -> Result<String> {
        let state = state.map_or_else(|| Ok(self.puzzle.goal()), |text| self.read_state(text))?;
        Ok(self.puzzle.write_state(&play(&self.puzzle, &state, word)?))
    }

    fn bfs(&self, options: &BfsOptions, control: &Control) -> Result<Growth> {
        Ok(search::bfs(&self.puzzle, &Trivial, options, control)?)
    }

    fn with_solver(
        &self,
        options: &SolveOptions,
        job: &mut dyn FnMut(&mut Solve<'_>) -> Result<()>,
    ) -> Result<()> {
        let misplaced = |state: &State| self.puzzle.misplaced(state) as u32;
        let mut solver = Solver::new(&self.puzzle, &Trivial, misplaced, options.clone())?;
        job(&mut |text, control| Ok(solver.solve(&self.read_state(text)?, control)?))
    }
}
