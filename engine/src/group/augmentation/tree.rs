//! The tree of colourings, in which each orbit occurs once.
//!
//! The commonest colour is the blank, and the others are painted in turn. Of the points with the last
//! colour, the one to take away is that with the highest score, then the highest marks, and then the least
//! canonical image when it is singled out. Each of those is the same all over an orbit.

use std::cell::OnceCell;
use std::cmp::Reverse;

use itertools::Itertools;
use smallvec::SmallVec;

use super::involutions::Involutions;
use super::orbitals::{Orbitals, stir};
use crate::group::{Group, Images, Palette, Swaps};
use crate::{Control, Stop};

/// The rounds of refinement before a search.
const ROUNDS: usize = 3;

pub(super) struct Tree<'a> {
    orbitals: Orbitals,
    involutions: Involutions,
    images: Images,
    swaps: Option<Swaps>,
    /// The palette's colours, in the order in which they are painted.
    names: Vec<u16>,
    /// How many points take each, if that is fixed.
    amounts: Option<Vec<usize>>,
    degree: usize,
    pub(super) control: &'a Control,
}

pub(super) struct Node {
    colours: Vec<u16>,
    scores: Vec<u32>,
    /// The points that are not blank, in the order of their painting.
    painted: Vec<u16>,
}

/// A child, with what tells it from the others of its parent.
struct Child {
    node: Node,
    point: u16,
    /// The sum of its first marks.
    summary: u32,
    is_kept: bool,
    /// The sum of its last marks, and its canonical image.
    digest: OnceCell<u32>,
    form: Option<Vec<u16>>,
}

impl Node {
    fn last_colour(&self) -> u16 {
        self.painted.last().map_or(0, |&point| self.colours[usize::from(point)])
    }

    /// The points that have a colour which is not the blank.
    fn painted_with(&self, colour: u16) -> &[u16] {
        let before =
            |colour| self.painted.partition_point(|&own| self.colours[usize::from(own)] <= colour);
        &self.painted[before(colour - 1)..before(colour)]
    }

    fn amount(&self, colour: u16) -> usize {
        if colour == 0 {
            self.colours.len() - self.painted.len()
        } else {
            self.painted_with(colour).len()
        }
    }

    fn marks(&self) -> impl Iterator<Item = u32> {
        let mark = |point: usize| stir(self.scores[point].wrapping_add(self.colours[point].into()));
        self.painted.iter().map(move |&point| mark(point.into()))
    }

    #[inline]
    fn are_alike(&self, a: usize, b: usize) -> bool {
        self.scores[a] == self.scores[b] && self.colours[a] == self.colours[b]
    }
}

impl<'a> Tree<'a> {
    pub(super) fn new(
        group: &Group,
        palette: &Palette,
        control: &'a Control,
    ) -> Result<Self, Stop> {
        let degree = group.degree();
        let amount = |colour: &u16| palette.content.as_ref().map(|own| own[usize::from(*colour)]);
        let used = (0..palette.usable(degree) as u16).filter(|colour| amount(colour) != Some(0));
        let names = used.sorted_by_key(|colour| Reverse(amount(colour))).collect_vec();
        let swaps =
            palette.swaps.then(|| Swaps::new(degree, group.generators(), &[names.len()], control));
        Ok(Self {
            orbitals: Orbitals::new(group, control)?,
            involutions: Involutions::new(group, control)?,
            images: group.images(control)?,
            swaps: swaps.transpose()?,
            amounts: names.iter().map(amount).collect(),
            names,
            degree,
            control,
        })
    }

    pub(super) fn degree(&self) -> usize {
        self.degree
    }

    pub(super) fn root(&self) -> Node {
        Node { colours: vec![0; self.degree], scores: vec![0; self.degree], painted: Vec::new() }
    }

    /// Adds the colouring of `node` to `listed` if it belongs there, and its children to `open`.
    pub(super) fn visit(
        &self,
        node: &Node,
        listed: &mut Vec<u16>,
        open: &mut Vec<Node>,
    ) -> Result<(), Stop> {
        let is_whole = self.amounts.as_ref().is_none_or(|amounts| node.amount(0) == amounts[0]);
        if is_whole && self.stands_for_its_swaps(node)? {
            listed.extend(node.colours.iter().map(|&colour| self.names[usize::from(colour)]));
        }
        let last = node.last_colour();
        let mut next =
            (last.max(1)..self.names.len() as u16).filter(|&own| self.may_paint(node, last, own));
        next.try_for_each(|colour| self.augment(node, colour, open))
    }

    /// Where colours may be exchanged, none gets more points than the one before it.
    fn may_paint(&self, node: &Node, last: u16, colour: u16) -> bool {
        let lacks =
            |colour: u16, amounts: &[usize]| node.amount(colour) < amounts[usize::from(colour)];
        match &self.amounts {
            Some(amounts) if colour == last => lacks(last, amounts),
            Some(amounts) => colour == last + 1 && !lacks(last, amounts),
            None if self.swaps.is_some() => {
                let first = node.amount(1) + usize::from(colour == 1);
                node.amount(colour) < node.amount(colour - 1) && first < node.amount(0)
            }
            None => true,
        }
    }

    /// Colours with equally many points can still be exchanged, and one of the results is chosen.
    fn stands_for_its_swaps(&self, node: &Node) -> Result<bool, Stop> {
        let amounts = (0..=node.last_colour()).map(|colour| node.amount(colour));
        let Some(swaps) = self.swaps.as_ref().filter(|_| !amounts.is_sorted_by(|a, b| a > b))
        else {
            return Ok(true);
        };
        let recolouring = swaps.fast(&node.colours, self.control)?;
        let rank = |&colour: &u16| {
            (Reverse(node.amount(colour)), recolouring.colours.image(colour.into()))
        };
        let mut renamed = vec![0; self.names.len()];
        for (colour, name) in (0..=node.last_colour()).sorted_by_key(rank).zip(0..) {
            renamed[usize::from(colour)] = name;
        }
        let chosen = node.colours.iter().map(|&own| renamed[usize::from(own)]).collect_vec();
        Ok(chosen == node.colours || self.form(&chosen)? == self.form(&node.colours)?)
    }

    /// Adds the children that paint one more point with `colour`, one of each orbit.
    fn augment(&self, parent: &Node, colour: u16, open: &mut Vec<Node>) -> Result<(), Stop> {
        let rivals = parent.painted_with(colour);
        let mut children = SmallVec::<[Child; 8]>::new();
        for point in (0..self.degree as u16).filter(|&own| parent.colours[usize::from(own)] == 0) {
            let weights = self.orbitals.from(point);
            let score = |own: u16| {
                let added = weights[usize::from(own)] * u32::from(colour);
                parent.scores[usize::from(own)].wrapping_add(added)
            };
            let own = score(point);
            if rivals.iter().rev().any(|&rival| score(rival) > own) {
                continue;
            }
            let mut child = self.child(parent, point, colour);
            let is_twin = |other: &Child| {
                other.summary == child.summary
                    && parent.are_alike(other.point.into(), point.into())
                    && self.involutions.exchange(other.point, point, |a, b| parent.are_alike(a, b))
            };
            if !children.iter().any(is_twin) {
                child.is_kept = self.is_canonical(&child.node, rivals.len())?
                    && self.is_new(&mut child, &mut children)?;
                children.push(child);
            }
        }
        open.extend(children.into_iter().filter(|child| child.is_kept).map(|child| child.node));
        Ok(())
    }

    fn child(&self, parent: &Node, point: u16, colour: u16) -> Child {
        let added = self.orbitals.from(point).iter().map(|weight| weight * u32::from(colour));
        let scores = parent.scores.iter().zip(added).map(|(own, added)| own.wrapping_add(added));
        let painted = [&parent.painted[..], &[point]].concat();
        let mut node = Node { colours: parent.colours.clone(), scores: scores.collect(), painted };
        node.colours[usize::from(point)] = colour;
        let summary = node.marks().fold(0, u32::wrapping_add);
        Child { node, point, summary, is_kept: false, digest: OnceCell::new(), form: None }
    }

    /// Whether the last point of `node` is the one to take away, or like it. None of the so many `rivals`
    /// before it has a higher score.
    fn is_canonical(&self, node: &Node, rivals: usize) -> Result<bool, Stop> {
        let painted = &node.painted[..];
        let last = painted.len() - 1;
        let is_tied = |&at: &usize| node.are_alike(painted[at].into(), painted[last].into());
        let mut tied: SmallVec<[usize; 16]> = (last - rivals..last).filter(is_tied).collect();
        let mut marks = Vec::new();
        for round in 0..ROUNDS {
            if tied.is_empty() {
                return Ok(true);
            }
            marks.extend(node.marks().take_while(|_| round == 0));
            marks = self.orbitals.refine(painted, &marks);
            if tied.iter().any(|&at| marks[at] > marks[last]) {
                return Ok(false);
            }
            let is_twin = |at: usize| {
                self.involutions.exchange(painted[at], painted[last], |a, b| node.are_alike(a, b))
            };
            tied.retain(|&mut at| marks[at] == marks[last] && !(round == 0 && is_twin(at)));
        }
        self.is_least(node, painted[last], tied.iter().map(|&at| painted[at]))
    }

    /// Whether singling out `point` gives no greater a form than singling out any of the `others`.
    fn is_least(
        &self,
        node: &Node,
        point: u16,
        others: impl Iterator<Item = u16>,
    ) -> Result<bool, Stop> {
        let singled = |point: u16| {
            let mut colours = node.colours.clone();
            colours[usize::from(point)] = u16::MAX;
            self.form(&colours)
        };
        let mut own = None;
        let mut tried = Vec::new();
        for other in others {
            let is_twin =
                |&seen: &u16| self.involutions.exchange(seen, other, |a, b| node.are_alike(a, b));
            if !tried.iter().any(is_twin) {
                let own = match &own {
                    Some(own) => own,
                    None => own.insert(singled(point)?),
                };
                if singled(other)? < *own {
                    return Ok(false);
                }
            }
            tried.push(other);
        }
        Ok(true)
    }

    /// Whether no sibling that is kept lies in the orbit of `child`.
    fn is_new(&self, child: &mut Child, siblings: &mut [Child]) -> Result<bool, Stop> {
        let digest = |own: &Child| {
            *own.digest.get_or_init(|| {
                let refine = |marks: Vec<u32>, _| self.orbitals.refine(&own.node.painted, &marks);
                (0..ROUNDS)
                    .fold(own.node.marks().collect(), refine)
                    .into_iter()
                    .fold(0, u32::wrapping_add)
            })
        };
        for other in siblings.iter_mut().filter(|other| other.is_kept) {
            if other.summary == child.summary && digest(other) == digest(child) {
                for own in [&mut *other, &mut *child].into_iter().filter(|own| own.form.is_none()) {
                    own.form = Some(self.form(&own.node.colours)?);
                }
                if other.form == child.form {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn form(&self, colours: &[u16]) -> Result<Vec<u16>, Stop> {
        Ok(self.images.fast(colours, self.control)?.permute(colours))
    }
}
