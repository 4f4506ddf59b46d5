//! The jobs of a permutation puzzle, whether it came from a plugin or from a file.

use orbitry_engine::puzzle::{Puzzle, State};
use orbitry_engine::search::{self, BfsOptions, Growth, SolveOptions, Solver};
use orbitry_engine::{Action, Control, Move, Moves, Trivial};

use crate::model::play;
use crate::{Error, Instance, Result, Solve};

pub(crate) struct Permutation(pub(crate) Puzzle);

impl Permutation {
    fn read_state(&self, text: &str) -> Result<State> {
        let state = self.0.read_state(text)?;
        if !self.0.is_legal(&state) {
            return Err(Error::input("the state is illegal: a slot holds a forbidden piece"));
        }
        Ok(state)
    }
}

impl Instance for Permutation {
    fn moves(&self) -> &Moves {
        self.0.moves()
    }

    fn apply(&self, state: Option<&str>, word: &[Move]) -> Result<String> {
        let state = state.map_or_else(|| Ok(self.0.goal()), |text| self.read_state(text))?;
        Ok(self.0.write_state(&play(&self.0, &state, word)?))
    }

    fn bfs(&self, options: &BfsOptions, control: &Control) -> Result<Growth> {
        Ok(search::bfs(&self.0, &Trivial, options, control)?)
    }

    fn with_solver(
        &self,
        options: &SolveOptions,
        job: &mut dyn FnMut(&mut Solve<'_>) -> Result<()>,
    ) -> Result<()> {
        let misplaced = |state: &State| self.0.misplaced(state) as u32;
        let mut solver = Solver::new(&self.0, &Trivial, misplaced, options.clone())?;
        job(&mut |text, control| Ok(solver.solve(&self.read_state(text)?, control)?))
    }
}
