//! Lists one colouring of each orbit, by orderly generation.
//!
//! Call the greatest colour blank. A least image stays least when its last point that is not blank
//! is blanked (Read, "Every one a winner"). So the points are coloured in turn, with the rest left
//! blank, and a branch ends as soon as the colouring is not least. No orbit is ever stored.

mod least;

use itertools::Itertools;

use self::least::LeastTest;
use super::chain::Chain;
use super::{CountError, Cycles, Group, Palette, Swaps, giants, pieces, random};
use crate::{Control, Stop};

/// The points that are coloured between two looks at the clock.
const BATCH: usize = 64;

/// Passes `emit` one colouring of at least `degree` points from each orbit of the group that
/// `generators` generate. Colours count from 0. With no content, they are the least images, in order.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::group::{CountError, Palette, enumerate};
///
/// let turn = ["(1 2 3)".parse()?];
/// let mut necklaces = Vec::new();
/// enumerate(3, &turn, &Palette::any(2), &Control::default(), |colours| {
///     necklaces.push(colours.to_vec());
///     Ok::<(), CountError>(())
/// })?;
/// assert_eq!(necklaces, [[0, 0, 0], [0, 0, 1], [0, 1, 1], [1, 1, 1]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The palette does not fit, a limit was reached, or `emit` failed.
pub fn enumerate<E: From<CountError>>(
    degree: usize,
    generators: &[Cycles],
    palette: &Palette,
    control: &Control,
    mut emit: impl FnMut(&[u16]) -> Result<(), E>,
) -> Result<(), E> {
    let degree = generators.iter().map(Cycles::degree).fold(degree, usize::max);
    palette.check(degree)?;
    // With the commonest colour as the blank, the colourings that are tested are sparse.
    let amount = |colour: u16| palette.content.as_ref().map_or(degree, |c| c[usize::from(colour)]);
    let names =
        (0..palette.usable(degree) as u16).sorted_by_key(|&colour| amount(colour)).collect_vec();
    let left = names.iter().map(|&colour| amount(colour)).collect_vec();
    let runs = left.iter().dedup_with_count().map(|(run, _)| run).collect_vec();
    let swaps = palette.swaps.then(|| Swaps::new(degree, generators, &runs, control));
    let swaps = swaps.transpose().map_err(CountError::from)?;
    let mut tree =
        Tree::new(degree, generators, left, palette, control).map_err(CountError::from)?;
    let mut named = Vec::new();
    while tree.advance().map_err(CountError::from)? {
        if let Some(swaps) = &swaps {
            let least = swaps.least(&tree.colouring, control).map_err(CountError::from)?;
            if least.apply(&tree.colouring) != tree.colouring {
                continue;
            }
        }
        named.clear();
        named.extend(tree.colouring.iter().map(|&colour| names[usize::from(colour)]));
        emit(&named)?;
    }
    Ok(())
}

struct Tree<'a> {
    /// For each point, an earlier one whose colour in a least image is no greater.
    guards: Vec<Option<usize>>,
    /// The points for which the guards do not say everything.
    tested: Vec<bool>,
    test: LeastTest<'a>,
    colouring: Vec<u16>,
    /// How many more points may take each colour.
    left: Vec<usize>,
    /// Whether all of that must be used.
    exact: bool,
    /// How many might at first, if colours with equal amounts are exchanged. They then appear in order.
    amounts: Option<Vec<usize>>,
    started: bool,
    control: &'a Control,
}

impl<'a> Tree<'a> {
    fn new(
        degree: usize,
        generators: &[Cycles],
        left: Vec<usize>,
        palette: &Palette,
        control: &'a Control,
    ) -> Result<Self, Stop> {
        // A giant with more points than colours is simply sorted: two of them are alike, so its
        // parity binds nothing else.
        let mut guards = vec![None; degree];
        let mut sorted = vec![false; degree];
        let orbits = pieces::orbits(degree, generators);
        for (orbit, giant) in orbits.iter().zip(giants::find(degree, generators, &orbits, control)?)
        {
            if giant && orbit.twists * orbit.copies.len() == 1 && orbit.size() > left.len() {
                let points = orbit.copies[0].iter().map(|&point| point as usize).sorted();
                points.clone().for_each(|point| sorted[point] = true);
                points.tuple_windows().for_each(|(guard, point)| guards[point] = Some(guard));
            }
        }
        let rest = |g: &Cycles| Cycles::from_arrows(g.arrows().filter(|arrow| !sorted[arrow.0]));
        let group = Group::new(degree, generators.iter().map(rest).collect(), control)?;
        let mut rng = random::seeded();
        let points = (0..degree).collect_vec();
        let draw = || group.random(&mut rng);
        let chain = Chain::of_order(degree, &group.order(), &points, draw, control)?;
        let mut tested = vec![false; degree];
        group.generators().iter().flat_map(Cycles::arrows).for_each(|arrow| tested[arrow.0] = true);
        for level in &chain.levels {
            level.orbit[1..].iter().for_each(|&point| guards[point] = Some(level.base()));
        }
        let test = LeastTest::new(chain, control);
        let colouring = vec![left.len() as u16 - 1; degree];
        let exact = palette.content.is_some();
        let amounts = palette.swaps.then(|| left.clone());
        Ok(Self { guards, tested, test, colouring, left, exact, amounts, started: false, control })
    }

    /// Goes on to the next whole colouring, if there is one.
    fn advance(&mut self) -> Result<bool, Stop> {
        let degree = self.colouring.len();
        let mut forward = !std::mem::replace(&mut self.started, true);
        let mut point = if forward { 0 } else { degree };
        for step in 0.. {
            if step % BATCH == 0 {
                self.control.check()?;
            }
            if point == if forward { degree } else { 0 } {
                break;
            }
            let first = if forward {
                self.guards[point].map_or(0, |guard| self.colouring[guard])
            } else {
                point -= 1;
                self.left[usize::from(self.colouring[point])] += 1;
                self.colouring[point] + 1
            };
            forward = self.colour(point, first)?;
            point += usize::from(forward);
        }
        Ok(forward)
    }

    /// Gives `point` the least colour from `first` on that may lead somewhere, or leaves it blank.
    fn colour(&mut self, point: usize, first: u16) -> Result<bool, Stop> {
        let blank = self.left.len() as u16 - 1;
        for colour in first..=blank {
            if self.is_premature(colour.into()) {
                continue;
            }
            let Some(left) = self.left[usize::from(colour)].checked_sub(1) else { continue };
            (self.colouring[point], self.left[usize::from(colour)]) = (colour, left);
            let untested = colour == blank || !self.tested[point];
            if (!self.exact || self.has_room(point + 1))
                && (untested || self.test.passes(&self.colouring, point + 1)?)
            {
                return Ok(true);
            }
            self.left[usize::from(colour)] += 1;
        }
        self.colouring[point] = blank;
        Ok(false)
    }

    /// Whether the colour before could be exchanged with this one, and has not appeared yet.
    fn is_premature(&self, colour: usize) -> bool {
        let is_unused =
            |all: &Vec<usize>| [all[colour - 1], self.left[colour - 1]] == [all[colour]; 2];
        colour > 0 && self.amounts.as_ref().is_some_and(is_unused)
    }

    /// Whether the guards leave enough of the points from `next` on to each colour and those below.
    fn has_room(&self, next: usize) -> bool {
        let mut floors = self.colouring[..next].to_vec();
        let mut room = vec![0; self.left.len()];
        for guard in &self.guards[next..] {
            let floor = guard.map_or(0, |guard| floors[guard]);
            floors.push(floor);
            room[usize::from(floor)] += 1;
        }
        let mut needs = room.into_iter().zip(&self.left);
        needs.try_fold(0, |spare: usize, (room, &left)| (spare + room).checked_sub(left)).is_some()
    }
}
