//! A permutation puzzle as it looks: coloured polygons, which its pieces carry about.

mod lettering;

use hashbrown::HashMap;
use itertools::Itertools;
use orbitry_engine::Action;
use orbitry_engine::puzzle::{Motion, Piece, Puzzle};

pub(crate) use self::lettering::{Lettering, Paint};
use super::{Cell, Panel, Point, Tint};
use crate::host::relabel::sets;
use crate::{Error, Result};

/// One polygon of a [`Net`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sticker {
    /// The slot whose piece shows here. Without one, it never changes.
    pub slot: Option<usize>,
    /// Its colour in the goal.
    pub colour: Tint,
    /// Its corners, in turn.
    pub polygon: Vec<Point>,
}

impl Sticker {
    /// A sticker of `slot`, which is counted through all the sets.
    pub fn new(
        slot: impl Into<Option<usize>>,
        colour: Tint,
        polygon: impl IntoIterator<Item = Point>,
    ) -> Self {
        Self { slot: slot.into(), colour, polygon: polygon.into_iter().collect() }
    }
}

/// A picture of a puzzle's goal, from which that of any state follows.
///
/// A piece takes its stickers with it, in the order in which its slot's were given. A twist moves each
/// colour on by one sticker, or by two if there are two for each twist, and so on.
///
/// ```
/// use orbitry_engine::{group::Cycles, puzzle::Puzzle};
/// use orbitry_plugins::Shape;
/// use orbitry_plugins::picture::{Net, Sticker, Tint};
///
/// let pair = Puzzle::builder().slots(2).generator("X", Cycles::new([0..2])?).build()?;
/// let halves = [
///     Sticker::new(0, Tint::White, [(0., 0.), (1., 0.), (0., 1.)]),
///     Sticker::new(1, Tint::Black, [(1., 1.), (1., 0.), (0., 1.)]),
/// ];
/// let net = Net::new(&pair, halves)?;
/// let picture = Shape::default().pictured(pair, net)?.draw("2 1")?;
/// assert_eq!(picture[0].cells[0].tint, Tint::Black);
/// # Ok::<(), orbitry_plugins::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Net {
    stickers: Vec<Sticker>,
    places: Vec<Place>,
    /// The pieces of the goal, by set and label.
    kinds: HashMap<(usize, String), Kind>,
    lettering: Option<Lettering>,
}

/// What a net knows of a slot.
#[derive(Clone, Debug)]
struct Place {
    set: usize,
    twists: usize,
    /// The positions of its stickers.
    stickers: Vec<usize>,
}

/// Identical pieces.
#[derive(Clone, Debug)]
struct Kind {
    /// Those of an untwisted one.
    colours: Vec<Tint>,
    period: Option<usize>,
    count: usize,
}

impl Place {
    /// The stickers that show those of a piece with this twist, in the piece's order.
    fn showing(&self, twist: usize) -> impl Iterator<Item = usize> {
        let count = self.stickers.len();
        self.stickers.iter().copied().cycle().skip(twist * count / self.twists).take(count)
    }
}

impl Net {
    /// The largest size of a coordinate.
    const MAX_COORDINATE: f64 = 1e6;

    /// The net of `puzzle` that has these stickers.
    ///
    /// # Errors
    /// A polygon is malformed. Or the slots of a set differ in their numbers of stickers, that number is
    /// no multiple of the twists, or identical pieces differ in colour.
    pub fn new(puzzle: &Puzzle, stickers: impl IntoIterator<Item = Sticker>) -> Result<Self> {
        let stickers = stickers.into_iter().collect_vec();
        let places = puzzle.sets().iter().enumerate().flat_map(|(set, own)| {
            vec![Place { set, twists: own.twists(), stickers: Vec::new() }; own.size()]
        });
        let mut places = places.collect_vec();
        for (at, sticker) in stickers.iter().enumerate() {
            Self::check_polygon(&sticker.polygon)?;
            if let Some(slot) = sticker.slot {
                let missing = || Error::input(format!("a sticker lies in no slot: {}", slot + 1));
                places.get_mut(slot).ok_or_else(missing)?.stickers.push(at);
            }
        }
        for (set, slots) in sets(puzzle) {
            let count = places[slots].iter().map(|place| place.stickers.len()).all_equal_value();
            if !count.is_ok_and(|count| count.is_multiple_of(set.twists())) {
                return Err(Error::input(format!(
                    "the slots of {} need equal numbers of stickers, and as many for each twist",
                    set.name()
                )));
            }
        }
        let mut kinds = HashMap::new();
        for (place, piece) in places.iter().zip(puzzle.pieces(&puzzle.goal())) {
            let colours = place.showing(piece.twist()).map(|at| stickers[at].colour).collect_vec();
            let new = || Kind { colours: colours.clone(), period: piece.period(), count: 0 };
            let kind = kinds.entry((place.set, piece.label().to_owned())).or_insert_with(new);
            kind.count += 1;
            if kind.colours != colours {
                let label = piece.label();
                return Err(Error::input(format!(
                    "the pieces labelled `{label}` differ in colour"
                )));
            }
        }
        Ok(Self { stickers, places, kinds, lettering: None })
    }

    pub(crate) fn check_polygon(polygon: &[Point]) -> Result<()> {
        let is_near = |&(x, y): &Point| [x, y].iter().all(|own| own.abs() <= Self::MAX_COORDINATE);
        if polygon.iter().all(is_near) && super::polygon::area(polygon) > 0. {
            return Ok(());
        }
        Err(Error::input("a polygon needs an area, and coordinates of at most a million"))
    }

    /// Its polygons, with the goal's colours.
    pub fn stickers(&self) -> &[Sticker] {
        &self.stickers
    }

    pub(crate) fn fits(&self, puzzle: &Puzzle) -> bool {
        self.places.len() == puzzle.size()
    }

    /// The colour of each sticker, given the piece in each slot that is still there. A piece that has
    /// been made like others is blank. There are none if that would hide what a state tells.
    fn colours(&self, pieces: &[Option<Piece>]) -> Option<Vec<Tint>> {
        let placed = || self.places.iter().zip(pieces);
        let present =
            placed().filter_map(|(place, piece)| Some((place.set, piece.as_ref()?.label())));
        let counts = present.counts();
        let mut colours = self.stickers.iter().map(|sticker| sticker.colour).collect_vec();
        let mut blanks = HashMap::new();
        for (place, piece) in placed() {
            place.stickers.iter().for_each(|&at| colours[at] = Tint::Blank);
            let Some(piece) = piece else { continue };
            let kind = self.kinds.get(&(place.set, piece.label().to_owned()))?;
            if kind.count == counts[&(place.set, piece.label())] && kind.period == piece.period() {
                place
                    .showing(piece.twist())
                    .zip(&kind.colours)
                    .for_each(|(at, &c)| colours[at] = c);
            } else if piece.period().unwrap_or(place.twists) > 1
                || *blanks.entry(place.set).or_insert(piece) != piece
            {
                return None;
            }
        }
        Some(colours)
    }

    /// The picture of those pieces.
    pub(crate) fn panel(&self, pieces: &[Option<Piece>]) -> Option<Panel> {
        super::check_size(self.stickers.len()).ok()?;
        let cells = self.colours(pieces)?.into_iter().map(|colour| Cell::new("", colour));
        Some(Panel::of_polygons(self.stickers.iter().map(|own| own.polygon.clone()).zip(cells)))
    }

    /// The stickers that `motion` takes colours from and to.
    pub(crate) fn carried(&self, motion: &Motion, power: i32) -> Vec<(usize, usize)> {
        let motion = Motion::product([(motion, power)], |slot| self.places[slot].twists);
        let twists: HashMap<usize, usize> = motion.twists().collect();
        let shifts = motion.cycles().iter().flat_map(|own| own.iter().circular_tuple_windows());
        let shifts = shifts.map(|(&from, &to)| (from, to));
        let arrows = shifts.chain(motion.twists().map(|(slot, _)| (slot, slot)));
        let stickers = |(from, to): (usize, usize)| {
            let twist = twists.get(&to).copied().unwrap_or(0);
            self.places[from].showing(0).zip(self.places[to].showing(twist))
        };
        arrows.unique_by(|&(from, _)| from).flat_map(stickers).collect()
    }
}
