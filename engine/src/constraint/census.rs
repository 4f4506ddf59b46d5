//! Counts and lists the solutions of one size.

use itertools::Itertools;
use num_bigint::BigUint;

use super::hypergraph::Hypergraph;
use super::team::Team;
use super::walk::{Root, Tree, Walk};
use super::{Rules, sweep};
use crate::control::MAX_COUNT_NANOS;
use crate::group::{Count, CountError, Cycles, Perm, count_by_classes};
use crate::{Control, Stop};

/// The work of a round, in about nanoseconds of each thread.
const ROUND: u64 = 1 << 23;
/// A sweep may look to take this part of the time of the search that it would save, and so many
/// nanoseconds at most. One that is given up has then taken a small part of that.
const SWEEP_SHARE: f64 = 0.5;
const MAX_SWEEP: f64 = 6e10;

/// Counts the solutions that have `size` choices, in all and up to the group that `symmetries`
/// generate. Those are permutations of the choices, and must take solutions to solutions.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::constraint::{Rules, count};
/// use orbitry_engine::group::Count;
///
/// /// Six seats round a table, of which no two neighbours may be taken.
/// struct Table;
///
/// impl Rules for Table {
///     fn choices(&self) -> usize { 6 }
///     fn conflict(&self, a: usize, b: usize) -> bool { [1, 5].contains(&a.abs_diff(b)) }
/// }
///
/// let turn = ["(1 2 3 4 5 6)".parse()?];
/// assert_eq!(count(&Table, 2, &turn, &Control::default())?, Count::new(9u8, 2u8));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The count is out of reach, or a limit came first.
pub fn count(
    rules: &impl Rules,
    size: usize,
    symmetries: &[Cycles],
    control: &Control,
) -> Result<Count, CountError> {
    let root = &Root::new(Hypergraph::new(rules, control)?, control)?;
    let order = rules.order();
    let fixed =
        |tie: Option<&Perm>| fixed(Tree { root, size, tie, symmetries: None, control }, &order);
    let total = fixed(None)?;
    if total == BigUint::ZERO {
        return Ok(Count::new(0u8, 0u8));
    }
    count_by_classes(rules.choices(), symmetries, total, control, |class| {
        fixed(Some(&class.representative))
    })
}

fn fixed(tree: Tree<'_>, order: &[usize]) -> Result<BigUint, CountError> {
    let work = Walk::estimate(tree, MAX_COUNT_NANOS)?;
    if let Some(count) = sweep::count(tree, order, MAX_SWEEP.min(SWEEP_SHARE * work))? {
        return Ok(count);
    } else if work > MAX_COUNT_NANOS {
        let reason = "the solutions would have to be found one by one, which would take too long";
        return Err(CountError::OutOfReach(reason.to_owned()));
    }
    let mut team = Team::new(tree);
    let mut count = 0;
    while !team.is_finished() {
        count += team.round(ROUND, "searching")?.count;
    }
    Ok(count.into())
}

/// Passes `visit` each solution that has `size` choices, with those in order.
///
/// # Errors
/// A limit was reached, or `visit` failed.
pub fn solutions<E: From<Stop>>(
    rules: &impl Rules,
    size: usize,
    control: &Control,
    mut visit: impl FnMut(&[usize]) -> Result<(), E>,
) -> Result<(), E> {
    let root = &Root::new(Hypergraph::new(rules, control)?, control)?;
    let tree = Tree { root, size, tie: None, symmetries: None, control };
    let mut walk = Walk::new(tree);
    while !walk.is_finished() {
        let mut outcome = Ok(());
        walk.advance(tree, ROUND, |solution| {
            outcome = visit(&solution.filled.iter().collect_vec());
            outcome.is_ok()
        })?;
        outcome?;
        control.progress_share("listing", walk.done);
    }
    Ok(())
}
