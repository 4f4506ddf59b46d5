//! The best placements: one with its proof, or all of them up to the moves.

use std::io::Read;
use std::path::Path;

use itertools::Itertools;
use orbitry_engine::constraint::{
    self, Checker, MAX_CHOICES, Maximum, Proof, ProofError, Quota, Rules, Verdict,
};
use orbitry_engine::group::{Count, Perm};
use orbitry_engine::{Control, Stop};
use serde::Serialize;

use super::{Construction, Placements};
use crate::formats::source::Stream;
use crate::picture::Stage;
use crate::{Countable, Error, Model, Result};

/// The most bytes in a line of a proof.
const MAX_LINE: usize = 64 << 20;

/// The best placement that was found, and the best bound. Both have been checked.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Best {
    /// The pieces in the placement.
    pub value: usize,
    /// No placement has more than this.
    pub bound: usize,
    /// Whether the two meet.
    pub optimal: bool,
    /// The placement.
    pub state: String,
    /// The limit that came before they did.
    #[serde(skip)]
    pub stop: Option<Stop>,
    /// The proof of both.
    #[serde(skip)]
    pub proof: Proof,
    #[serde(skip)]
    pub(crate) cover: Option<Vec<Quota>>,
}

/// A problem that asks for the most pieces. [`Problem`](super::Problem) has an example.
pub trait Maximiser {
    /// Finds a best placement, and proves that none is better.
    ///
    /// # Errors
    /// The board is too large to search, or its construction is wrong. A limit that comes during a search
    /// is not an error: it is told in the result.
    fn maximise(&self, control: &Control) -> Result<Best>;

    /// Checks the text of a proof with no search, and returns the optimum that it proves. Errors will call
    /// it `name`.
    ///
    /// # Errors
    /// [`Error::No`] with its first fault, or it cannot be read, or a limit was reached.
    fn verify(&self, name: &str, proof: Box<dyn Read + Send>, control: &Control) -> Result<usize>;

    /// The same for a file, or standard input for the path `-`.
    ///
    /// # Errors
    /// As for [`verify`](Self::verify).
    fn verify_file(&self, path: &Path, control: &Control) -> Result<usize>;

    /// Shows a placement, and the cover that proves it best if the proof is no more than that.
    ///
    /// # Errors
    /// The board is too large to draw, or the stage fails.
    fn perform(&self, best: &Best, stage: &mut dyn Stage) -> Result<()>;
}

impl Placements {
    /// The cliques of the construction, in the order of their numbers.
    pub(crate) fn cover(&self) -> Option<Vec<Quota>> {
        let Construction { clique, .. } = self.problem.construction.as_ref()?;
        let cliques =
            (0..self.board.choices()).into_group_map_by(|&own| clique(self.board.piece(own)));
        let cliques = cliques.into_iter().sorted_unstable_by_key(|(number, _)| *number);
        Some(cliques.map(|(_, choices)| Quota::new(1, choices)).collect())
    }

    fn require_searchable(&self) -> Result<()> {
        let choices = self.board.choices();
        let reason = || {
            format!("a piece can be placed in {choices} ways, and the search takes {MAX_CHOICES}")
        };
        if choices <= MAX_CHOICES { Ok(()) } else { Err(Error::OutOfReach(reason())) }
    }

    /// The pieces in each placement that is counted.
    fn counted(&self, control: &Control) -> Result<usize> {
        self.require_searchable()?;
        if let Some(pieces) = self.problem.counted {
            return Ok(pieces);
        }
        let best = self.maximise(control)?;
        best.stop.map_or(Ok(best.value), |stop| Err(stop.into()))
    }

    fn check(&self, mut stream: Stream, control: &Control) -> Result<usize> {
        let name = stream.name().to_owned();
        let placed = |error, line| match error {
            ProofError::Stopped(stop) => stop.into(),
            wrong => Error::input(wrong).at(&name, line).into_no(),
        };
        let mut checker = Checker::new(&self.board, control);
        while !stream.has_ended() {
            stream.fill_record(Stream::BLOCK, MAX_LINE)?;
            for (line, number) in stream.whole_lines().lines().zip(stream.line()..) {
                checker.read(line).map_err(|error| placed(error, Some(number)))?;
            }
            stream.take(stream.whole_lines().len());
        }
        let Verdict { value, bound, .. } =
            checker.verdict().map_err(|error| placed(error, None))?;
        let open = || {
            Error::No(format!("{name}: it proves only that the most is from {value} to {bound}"))
        };
        (value == bound).then_some(value).ok_or_else(open)
    }
}

impl Maximiser for Placements {
    fn maximise(&self, control: &Control) -> Result<Best> {
        let found = match self.cover() {
            Some(cover) => constraint::prove(&self.board, self.goal.clone(), cover, control),
            None => {
                self.require_searchable().map(|()| constraint::maximise(&self.board, control))?
            }
        };
        let Maximum { solution, bound, proof, cover, stop, .. } =
            found.map_err(|error| match error {
                ProofError::Stopped(stop) => Error::Stopped(stop),
                wrong => Error::Internal(format!("a proof failed its check: {wrong}")),
            })?;
        let value = solution.len();
        let state = self.write_state(&solution);
        Ok(Best { value, bound, optimal: value == bound, state, stop, proof, cover })
    }

    fn verify(&self, name: &str, proof: Box<dyn Read + Send>, control: &Control) -> Result<usize> {
        self.check(Stream::new(name, proof), control)
    }

    fn verify_file(&self, path: &Path, control: &Control) -> Result<usize> {
        self.check(Stream::open(path)?, control)
    }

    fn perform(&self, best: &Best, stage: &mut dyn Stage) -> Result<()> {
        self.show(&self.read_state(&best.state)?, best.bound, best.cover.as_deref(), stage)
    }
}

impl Countable for Placements {
    fn count(&self, control: &Control) -> Result<Count> {
        let pieces = self.counted(control)?;
        let choices = 0..self.board.choices();
        let generators = self.group.powers.iter().map(|powers| {
            Perm::new(choices.clone().map(|choice| powers[1].carry(&self.board, choice)))
        });
        let generators: Vec<_> = generators.map_ok(|own| own.cycles()).try_collect()?;
        Ok(constraint::count(&self.board, pieces, &generators, control)?)
    }

    /// A class is met at its least member, so no placement is stored.
    fn enumerate(&self, control: &Control, emit: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        constraint::solutions(&self.board, self.counted(control)?, control, |placement| {
            let mut images = self.group.elements.iter().map(|own| own.act(&self.board, placement));
            let is_least = images.all(|image| *placement <= *image);
            if is_least { emit(&self.write_state(&placement.to_vec())) } else { Ok(()) }
        })
    }
}
