//! The stabiliser of a colouring, and the elements that take it to another.
//!
//! On a giant, any matching of like pieces will do, up to its parity and total twist. Two identical
//! pieces make the parity free, and a piece that looks the same when twisted frees some of the
//! twist. So a giant's colouring comes down to a colouring of its few points in the quotient, and
//! the whole question to one backtrack there.

use std::hash::Hash;

use hashbrown::HashMap;
use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;

use super::backtrack::Backtrack;
use super::factorial::factorial;
use super::pieces::Orbit;
use super::quotient::{Factor, Quotient};
use super::wreath::{Sums, Wreath};
use super::{Cycles, Group, Obstacle, Perm};
use crate::{Control, Stop};

/// The pieces of an orbit that look alike.
#[derive(Clone, Debug)]
struct Kind {
    period: usize,
    /// The slot and the twist of each.
    pieces: Vec<(usize, usize)>,
}

/// The kinds of piece in an orbit, under one colouring.
#[derive(Clone, Debug)]
pub(super) struct PieceKinds<C> {
    kinds: Vec<Kind>,
    by_look: HashMap<Vec<C>, usize>,
}

impl<C: Copy + Ord + Hash> PieceKinds<C> {
    pub(super) fn new(orbit: &Orbit, colours: &[C]) -> Self {
        let mut kinds = Vec::new();
        let mut by_look = HashMap::new();
        for slot in 0..orbit.size() {
            let (look, twist) = orbit.look(slot, colours);
            let kind = *by_look.entry(look).or_insert_with_key(|look: &Vec<C>| {
                kinds.push(Kind { period: look.len() / orbit.copies.len(), pieces: Vec::new() });
                kinds.len() - 1
            });
            kinds[kind].pieces.push((slot, twist as usize));
        }
        Self { kinds, by_look }
    }

    /// Some way of taking these pieces to those of `colours`, or else a slot with a stranger.
    fn matching(&self, orbit: &Orbit, colours: &[C]) -> Result<Wreath, usize> {
        let mut left = self.kinds.iter().map(|kind| kind.pieces.iter()).collect_vec();
        let mut wreath = Wreath::identity(orbit);
        for slot in 0..orbit.size() {
            let (look, twist) = orbit.look(slot, colours);
            let (from, had) = self.by_look.get(&look).and_then(|&k| left[k].next()).ok_or(slot)?;
            wreath.arrows[*from] = (slot, (twist as usize + orbit.twists - had) % orbit.twists);
        }
        Ok(wreath)
    }

    fn twins(&self) -> Option<&Kind> {
        self.kinds.iter().find(|kind| kind.pieces.len() > 1)
    }

    pub(super) fn has_twins(&self) -> bool {
        self.twins().is_some()
    }

    /// The total twist shows only modulo this.
    pub(super) fn modulus(&self) -> usize {
        self.kinds.iter().fold(0, |modulus, kind| kind.period.gcd(&modulus))
    }

    /// The colours of a factor's points in the quotient, after a matching.
    fn reduce(&self, factor: &Factor, matching: &Wreath) -> Vec<u32> {
        let twists = factor.orbit.twists;
        if factor.giant {
            let Sums { odd, twist } = matching.sums();
            let parity = if self.has_twins() { [0, 0] } else { [odd.into(), (!odd).into()] };
            let modulus = self.modulus();
            let ring = (0..twists).map(|point| ((point + twists - twist) % modulus) as u32);
            return parity.into_iter().chain(ring).collect();
        }
        let mut colours = vec![0; factor.points.len()];
        let mut first = 0;
        for Kind { period, pieces } in &self.kinds {
            for (&(slot, had), point) in pieces.iter().cartesian_product(0..twists) {
                let (to, gain) = matching.arrows[slot];
                colours[to * twists + (had + gain + point) % twists] =
                    (first + point % period) as u32;
            }
            first += period;
        }
        colours
    }

    /// Precedes `wreath` by a rearrangement that cannot be seen, so that it has these sums.
    pub(super) fn adjust(&self, mut wreath: Wreath, sums: Sums) -> Wreath {
        if let Some(kind) = self.twins().filter(|_| wreath.sums().odd != sums.odd) {
            rotate(&mut wreath, &kind.pieces[..2]);
        }
        // Each kind mends what the kinds after it cannot.
        let mut missing = sums.twist + wreath.twists - wreath.sums().twist;
        let mut later = vec![wreath.twists; self.kinds.len() + 1];
        for (at, kind) in self.kinds.iter().enumerate().rev() {
            later[at] = later[at + 1].gcd(&kind.period);
        }
        for (kind, &modulus) in self.kinds.iter().zip(&later[1..]) {
            let mut turns = (0..wreath.twists).step_by(kind.period);
            let turn = turns.find(|turn| turn % modulus == missing % modulus).unwrap_or(0);
            wreath.turn(kind.pieces[0].0, turn);
            missing = (missing + wreath.twists - turn) % wreath.twists;
        }
        wreath
    }

    /// Generators of the rearrangements that cannot be seen.
    fn unseen(&self, orbit: &Orbit) -> impl Iterator<Item = Wreath> {
        let identity = || Wreath::identity(orbit);
        self.kinds.iter().flat_map(move |Kind { period, pieces }| {
            let lengths = [2, pieces.len()].into_iter().dedup();
            let cycles = lengths.filter(|&length| 1 < length && length <= pieces.len());
            let turned = (*period < orbit.twists).then(|| {
                let mut wreath = identity();
                wreath.turn(pieces[0].0, *period);
                wreath
            });
            let rotated = move |length| {
                let mut wreath = identity();
                rotate(&mut wreath, &pieces[..length]);
                wreath
            };
            cycles.map(rotated).chain(turned)
        })
    }

    /// The number of those that are even and twist by zero in total.
    pub(super) fn kernel_order(&self, twists: usize) -> BigUint {
        let of_kind = |Kind { period, pieces }: &Kind| {
            factorial(pieces.len()) * BigUint::from(twists / period).pow(pieces.len() as u32)
        };
        let sums = (1 + usize::from(self.has_twins())) * twists / self.modulus();
        self.kinds.iter().map(of_kind).product::<BigUint>() / sums
    }
}

/// Precedes `wreath` by a cycle of like pieces, each twisted to look like the one that it replaces.
fn rotate(wreath: &mut Wreath, pieces: &[(usize, usize)]) {
    let old = pieces.iter().map(|&(slot, had)| (wreath.arrows[slot], had)).collect_vec();
    for (&(slot, had), &(arrow, wanted)) in pieces.iter().zip(old.iter().cycle().skip(1)) {
        wreath.arrows[slot] = arrow;
        wreath.turn(slot, wanted + wreath.twists - had);
    }
}

/// The elements of a [`Group`] that leave a colouring of its points as it is.
///
/// ```
/// use orbitry_engine::Control;
/// use orbitry_engine::group::Group;
///
/// let control = &Control::default();
/// let hexagon = Group::new(6, vec!["(1 2 3 4 5 6)".parse()?, "(2 6)(3 5)".parse()?], control)?;
/// let stripes = hexagon.stabiliser(b"ababab", control)?;
/// assert_eq!(stripes.order(), 6u32.into());
/// assert!(stripes.transporter(b"bababa", control)?.is_some());
/// assert!(stripes.transporter(b"aaabbb", control)?.is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stabiliser<'g, C> {
    pub(super) group: &'g Group,
    pub(super) colours: Vec<C>,
    piece_kinds: Vec<PieceKinds<C>>,
    backtrack: Backtrack,
}

impl Group {
    /// The stabiliser of a colouring, which gives each point a colour.
    ///
    /// This takes no search on the giants. Elsewhere it is as hard as graph isomorphism, and takes
    /// a backtrack that is quick on puzzles.
    ///
    /// # Errors
    /// A limit was reached.
    ///
    /// # Panics
    /// If there are fewer colours than points.
    pub fn stabiliser<C: Copy + Ord + Hash>(
        &self,
        colours: &[C],
        control: &Control,
    ) -> Result<Stabiliser<'_, C>, Stop> {
        let factors = &self.quotient.factors;
        let piece_kinds =
            factors.iter().map(|factor| PieceKinds::new(&factor.orbit, colours)).collect_vec();
        let reduced = factors
            .iter()
            .zip(&piece_kinds)
            .flat_map(|(factor, kinds)| kinds.reduce(factor, &Wreath::identity(&factor.orbit)));
        let backtrack = Backtrack::new(&self.chain, reduced.collect(), control)?;
        Ok(Stabiliser { group: self, colours: colours.to_vec(), piece_kinds, backtrack })
    }
}

impl<C: Copy + Ord + Hash> Stabiliser<'_, C> {
    fn giants(&self) -> impl Iterator<Item = (&Factor, &PieceKinds<C>)> {
        self.group.quotient.factors.iter().zip(&self.piece_kinds).filter(|(factor, _)| factor.giant)
    }

    /// The number of elements.
    pub fn order(&self) -> BigUint {
        let kernels = self.giants().map(|(factor, kinds)| kinds.kernel_order(factor.orbit.twists));
        kernels.product::<BigUint>() * &self.backtrack.order
    }

    /// Elements that generate the stabiliser.
    pub fn generators(&self) -> impl Iterator<Item = Perm> {
        let unmoved = self.matchings(&self.colours).expect("a colouring matches itself");
        let lifted = self.backtrack.generators.iter().map(move |image| self.lift(image, &unmoved));
        // What the quotient does not see of a giant's part, by Schreier's lemma.
        let kernels = self.giants().flat_map(|(Factor { orbit, .. }, kinds)| {
            let element = |wreath: &Wreath| {
                Cycles::from_arrows(wreath.on_points(orbit)).to_perm(self.group.degree())
            };
            let having = move |sums| element(&kinds.adjust(Wreath::identity(orbit), sums));
            let parities = [false].into_iter().chain(kinds.twins().map(|_| true));
            let all_sums = parities.cartesian_product((0..orbit.twists).step_by(kinds.modulus()));
            kinds.unseen(orbit).cartesian_product(all_sums).map(move |(wreath, (odd, twist))| {
                let own = wreath.sums();
                let after = Sums { odd: odd != own.odd, twist: (twist + own.twist) % orbit.twists };
                having(Sums { odd, twist }).then(&element(&wreath)).then(&having(after).inverse())
            })
        });
        lifted.chain(kernels).filter(|element| !element.is_identity())
    }

    /// An element that takes the stabilised colouring to `target`, if there is one. There is none
    /// to a colouring of another length.
    ///
    /// # Errors
    /// A limit was reached.
    pub fn transporter(&self, target: &[C], control: &Control) -> Result<Option<Perm>, Stop> {
        let Ok(matchings) = self.matchings(target) else { return Ok(None) };
        let image = self.backtrack.transport(&self.reduce(&matchings), control)?;
        Ok(image.map(|image| self.lift(&image, &matchings)))
    }

    /// For each factor, some way of taking its pieces to those of `target`.
    pub(super) fn matchings(&self, target: &[C]) -> Result<Vec<Wreath>, Obstacle> {
        let Quotient { factors, fixed, .. } = &self.group.quotient;
        if target.len() != self.colours.len() {
            return Err(Obstacle::Fixed(0));
        } else if let Some(&point) = fixed.iter().find(|&&p| self.colours[p] != target[p]) {
            return Err(Obstacle::Fixed(point));
        }
        let matching = |(Factor { orbit, .. }, kinds): (&Factor, &PieceKinds<C>)| {
            let stranger = |slot: usize| orbit.copies[0][slot * orbit.twists] as usize;
            kinds.matching(orbit, target).map_err(stranger).map_err(Obstacle::Stranger)
        };
        factors.iter().zip(&self.piece_kinds).map(matching).collect()
    }

    /// The colouring of the quotient's points after `matchings`.
    pub(super) fn reduce(&self, matchings: &[Wreath]) -> Vec<u32> {
        let factors = itertools::izip!(&self.group.quotient.factors, &self.piece_kinds, matchings);
        factors.flat_map(|(factor, kinds, matching)| kinds.reduce(factor, matching)).collect()
    }

    fn lift(&self, image: &Perm, matchings: &[Wreath]) -> Perm {
        let factors = itertools::izip!(&self.group.quotient.factors, &self.piece_kinds, matchings);
        let mut giants = factors.filter(|(factor, ..)| factor.giant);
        self.group.quotient.lift(image, |_, sums| {
            let (_, kinds, matching) = giants.next().expect("the giants are lifted in order");
            kinds.adjust(matching.clone(), sums)
        })
    }
}
