//! Solves the records of a file, each under the terms that the file sets for it.

use orbitry_engine::Control;
use orbitry_engine::search::SolveOptions;

use crate::formats::{Records, Terms};
use crate::{Instance, Result, Solver};

/// The solvers for a file's records. A run of records with the same terms shares one.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_plugins::formats::{Notation, Records};
/// use orbitry_plugins::{BatchSolver, Registry, Shape};
///
/// let stack = Registry::builtin().open("pancake:4", &Shape::default())?;
/// let control = &Control::default();
/// let list = "P2 P3 P2\nP4 P4".as_bytes();
/// let records = Records::new("list", list, &*stack, Notation::Scramble, None, control)?;
/// let mut batch = BatchSolver::new(&*stack, &records, &Default::default());
/// for (record, length) in records.zip([3, 0]) {
///     let record = record?;
///     assert_eq!(batch.solver(&record.terms, control)?.solve(record.start?, control)?.length, length);
/// }
/// # Ok::<(), orbitry_plugins::Error>(())
/// ```
pub struct BatchSolver {
    puzzle: Box<dyn Instance>,
    options: SolveOptions,
    current: Option<(Terms, Solver)>,
}

impl BatchSolver {
    /// Solvers that may spend on tables as much as the number of `records` pays for.
    pub fn new(puzzle: &dyn Instance, records: &Records<'_>, options: &SolveOptions) -> Self {
        let options = options.clone().with_batch(records.in_view().max(1));
        Self { puzzle: puzzle.share(), options, current: None }
    }

    /// The solver for a record with these terms.
    ///
    /// # Errors
    /// The terms or the options cannot be met, or a limit was reached.
    pub fn solver(&mut self, terms: &Terms, control: &Control) -> Result<&mut Solver> {
        // The last solver goes first, to make room.
        let current = match self.current.take().filter(|(last, _)| last == terms) {
            Some(current) => current,
            None => {
                let opened = terms.puzzle(&*self.puzzle)?;
                let puzzle = opened.as_ref().unwrap_or(&self.puzzle);
                (terms.clone(), puzzle.solver(&self.under(terms), control)?)
            }
        };
        Ok(&mut self.current.insert(current).1)
    }

    /// Whether a record with these terms may get several solutions.
    pub fn is_listing(&self, terms: &Terms) -> bool {
        self.under(terms).listing.count != Some(1)
    }

    /// The options within `terms`. Only an optimal search can keep to a depth or a slack.
    fn under(&self, terms: &Terms) -> SolveOptions {
        let least = |own: Option<usize>, asked: Option<usize>| own.into_iter().chain(asked).min();
        let mut options = self.options.clone();
        let listing = &mut options.listing;
        // A slack asks for all solutions, unless the options say themselves how many.
        if terms.slack.is_some() && listing.slack.is_none() && listing.count == Some(1) {
            listing.count = None;
        }
        listing.max_depth = least(listing.max_depth, terms.max_depth);
        listing.slack = least(listing.slack, terms.slack);
        options.optimal |= terms.max_depth.is_some() || terms.slack.is_some();
        options
    }
}
