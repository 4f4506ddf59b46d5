//! Lists one colouring of each orbit, by canonical augmentation (McKay, "Isomorph-free exhaustive
//! generation").
//!
//! A colouring grows from the blank one a point at a time, and the `tree` keeps a child only if its new
//! point is the one that would be taken away first. Each orbit then has one path to it, so the threads
//! share nothing. Sums of `orbitals` decide nearly every case, and short `involutions` most of the rest.

mod involutions;
mod orbitals;
mod tree;

use std::sync::{Mutex, PoisonError};

use rayon::Scope;

use self::tree::{Node, Tree};
use super::{CountError, Cycles, Group, Palette, enumerate};
use crate::Control;

/// The most points. There is a weight for each pair of them.
const MAX_DEGREE: usize = 1 << 10;
/// A task passes on what it has, and divides the rest, after colourings of so many points in all.
const BATCH: usize = 1 << 15;

/// Passes `emit` one colouring of at least `degree` points from each orbit of the group that `generators`
/// generate. They come in batches, end to end, in no order and from any thread. Colours count from 0.
///
/// ```
/// use std::sync::Mutex;
///
/// use orbitry_engine::Control;
/// use orbitry_engine::group::{CountError, Palette, enumerate_fast};
///
/// let turn = ["(1 2 3 4 5 6)".parse()?];
/// let necklaces = Mutex::new(Vec::new());
/// enumerate_fast(6, &turn, &Palette::any(2), &Control::default(), |batch| {
///     necklaces.lock().unwrap().extend(batch.chunks(6).map(<[u16]>::to_vec));
///     Ok::<(), CountError>(())
/// })?;
/// assert_eq!(necklaces.into_inner()?.len(), 14);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The palette does not fit, a limit was reached, or `emit` failed.
pub fn enumerate_fast<E: From<CountError> + Send>(
    degree: usize,
    generators: &[Cycles],
    palette: &Palette,
    control: &Control,
    emit: impl Fn(&[u16]) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let degree = generators.iter().map(Cycles::degree).fold(degree, usize::max);
    palette.check(degree)?;
    let group = (degree <= MAX_DEGREE).then(|| Group::new(degree, generators.to_vec(), control));
    let group = group.transpose().map_err(CountError::from)?;
    // A giant's colourings need only be sorted, which orderly generation does with no search.
    let mut moved = generators.iter().flat_map(Cycles::arrows);
    let Some(group) = group.filter(|group| moved.any(|(point, _)| !group.is_giant(point))) else {
        return enumerate(degree, generators, palette, control, emit);
    };
    let tree = Tree::new(&group, palette, control).map_err(CountError::from)?;
    let job = Job { tree, emit, failure: Mutex::new(None) };
    rayon::scope(|scope| job.share(scope, vec![job.tree.root()]));
    job.failure.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(()), Err)
}

struct Job<'a, F, E> {
    tree: Tree<'a>,
    emit: F,
    failure: Mutex<Option<E>>,
}

impl<F: Fn(&[u16]) -> Result<(), E> + Sync, E: From<CountError> + Send> Job<'_, F, E> {
    /// Works on the `open` nodes for a while. The shallower half of what is then left is offered first,
    /// so another thread takes that, and this one goes on with the deeper.
    fn share<'s>(&'s self, scope: &Scope<'s>, mut open: Vec<Node>) {
        let failure = || self.failure.lock().unwrap_or_else(PoisonError::into_inner);
        if failure().is_some() {
            return;
        } else if let Err(error) = self.work(&mut open) {
            failure().get_or_insert(error);
            return;
        }
        let deeper = open.split_off(open.len() / 2);
        for part in [open, deeper].into_iter().filter(|part| !part.is_empty()) {
            scope.spawn(|scope| self.share(scope, part));
        }
    }

    fn work(&self, open: &mut Vec<Node>) -> Result<(), E> {
        let mut batch = Vec::new();
        for _ in 0..BATCH / self.tree.degree() {
            let Some(node) = open.pop() else { break };
            self.tree.visit(&node, &mut batch, open).map_err(CountError::from)?;
        }
        self.tree.control.check().map_err(CountError::from)?;
        if batch.is_empty() { Ok(()) } else { (self.emit)(&batch) }
    }
}
