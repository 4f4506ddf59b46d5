//! The moves as letters: closed under inverse, with what each does to each orbit, and with the
//! rules by which neighbours in a word cancel.

use hashbrown::HashMap;
use itertools::Itertools;

use crate::group::Perm;
use crate::puzzle::Puzzle;
use crate::{Action, Control, Move, Moves, Stop};

pub(super) type Letter = u16;

/// With more images than this, a letter a point, the higher powers of moves are left out.
const IMAGES: usize = 1 << 23;
/// How far a letter looks for a partner, past those that it commutes with.
const SIGHT: usize = 24;

/// What two letters do when they meet.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meeting {
    Block,
    Pass,
    Merge,
    Cancel,
}

/// One orbit of pieces. Its points are numbered `slot * twists + twist`.
pub(super) struct Orbit {
    pub(super) slots: u32,
    pub(super) twists: u32,
    /// The letters that move it.
    pub(super) letters: Vec<Letter>,
    /// For each letter the image of each point, or nothing if it moves none.
    images: Vec<Box<[u32]>>,
}

impl Orbit {
    pub(super) fn points(&self) -> u32 {
        self.slots * self.twists
    }

    /// The image of each point, or nothing if `letter` moves none.
    pub(super) fn images(&self, letter: Letter) -> &[u32] {
        &self.images[usize::from(letter)]
    }

    pub(super) fn image(&self, letter: Letter, point: u32) -> u32 {
        self.images(letter).get(point as usize).copied().unwrap_or(point)
    }

    pub(super) fn follow(&self, word: &[Letter], point: u32) -> u32 {
        word.iter().fold(point, |point, &letter| self.image(letter, point))
    }

    /// Replaces each of `points` by its image under `letter`.
    pub(super) fn advance(&self, letter: Letter, points: &mut [u32]) {
        let images = self.images(letter);
        if !images.is_empty() {
            points.iter_mut().for_each(|point| *point = images[*point as usize]);
        }
    }

    /// The image of each point under `word`.
    pub(super) fn effect(&self, word: &[Letter]) -> Vec<u32> {
        let mut points = (0..self.points()).collect_vec();
        word.iter().for_each(|&letter| self.advance(letter, &mut points));
        points
    }

    /// The first point of each slot.
    pub(super) fn firsts(&self) -> impl Iterator<Item = u32> + use<> {
        (0..self.points()).step_by(self.twists as usize)
    }

    /// Whether `word` leaves every point where it is.
    pub(super) fn is_kept_by(&self, word: &[Letter]) -> bool {
        self.firsts().all(|point| self.follow(word, point) == point)
    }

    pub(super) fn slot(&self, point: u32) -> u32 {
        point / self.twists
    }

    /// The point of the same slot with `by` more twists.
    pub(super) fn turned(&self, point: u32, by: u32) -> u32 {
        point - point % self.twists + (point % self.twists + by) % self.twists
    }
}

struct Definition {
    /// The searched move that the letter is made of, and how many times.
    spelling: (Move, u64),
    inverse: Letter,
    order: u64,
    orbits: Vec<usize>,
}

pub(super) struct Alphabet<'a> {
    moves: &'a Moves,
    letters: Vec<Definition>,
    by_move: HashMap<Move, Letter>,
    meetings: Vec<Meeting>,
    /// One for each part of the puzzle's core.
    pub(super) orbits: Vec<Orbit>,
}

impl<'a> Alphabet<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, control: &Control) -> Result<Self, Stop> {
        let core = puzzle.core();
        let moves = puzzle.moves();
        let mut chosen = moves.searched().to_vec();
        if chosen.len() * (chosen.len() + core.points()) > IMAGES {
            let basic = moves.basic().iter().map(|m| m.power.unsigned_abs()).max();
            chosen.retain(|m| Some(m.power.unsigned_abs()) <= basic);
        }
        let most = 2 * chosen.len();
        if most > Letter::MAX.into() || most * (most + 8 * core.points()) > control.memory() {
            return Err(Stop::Memory);
        }
        let order = |m| moves.order(m).unwrap_or(u64::MAX);
        let forwards = chosen.iter().map(|&m| (core.perm(puzzle, m), (m, 1)));
        let backwards = chosen.iter().map(|&m| (core.perm(puzzle, m).inverse(), (m, order(m) - 1)));
        let mut by_effect = HashMap::<Perm, Letter>::new();
        let mut spellings = Vec::new();
        for (perm, spelling) in forwards.chain(backwards).filter(|own| !own.0.is_identity()) {
            by_effect.entry(perm).or_insert_with(|| {
                spellings.push(spelling);
                (spellings.len() - 1) as Letter
            });
        }
        let orbits = core.parts.iter().map(|part| Orbit {
            slots: part.slots.len() as u32,
            twists: part.twists,
            letters: Vec::new(),
            images: Vec::new(),
        });
        let mut orbits = orbits.collect_vec();
        let mut letters = Vec::new();
        for (perm, &letter) in by_effect.iter().sorted_by_key(|entry| entry.1) {
            for (orbit, part) in orbits.iter_mut().zip(&core.parts) {
                let moved = part.points.clone().any(|point| perm.image(point) != point);
                let own = part.points.clone().map(|p| (perm.image(p) - part.points.start) as u32);
                orbit.images.push(if moved { own.collect() } else { Box::default() });
                orbit.letters.extend(moved.then_some(letter));
            }
            let spelling = spellings[usize::from(letter)];
            letters.push(Definition {
                spelling,
                inverse: by_effect[&perm.inverse()],
                order: order(spelling.0),
                orbits: orbits.iter().positions(|orbit| !orbit.images(letter).is_empty()).collect(),
            });
        }
        let plain = spellings.iter().zip(0..).filter(|(spelling, _)| spelling.1 == 1);
        let by_move = plain.map(|(spelling, letter)| (spelling.0, letter)).collect();
        let mut alphabet = Self { moves, letters, by_move, meetings: Vec::new(), orbits };
        alphabet.meetings = alphabet.meetings(control)?;
        Ok(alphabet)
    }

    /// Powers of two generators are taken to commute only if their least powers do.
    fn meetings(&self, control: &Control) -> Result<Vec<Meeting>, Stop> {
        let of = |letter: Letter| self.definition(letter).spelling.0;
        let families = self.all().into_group_map_by(|&letter| of(letter).generator);
        let mut meetings = vec![Meeting::Block; self.letters.len().pow(2)];
        let roots = |family: &[Letter]| {
            let unit = family.iter().find(|&&letter| of(letter).power.abs() == 1);
            unit.map_or(family.to_vec(), |&unit| vec![unit])
        };
        let families = families.values().map(|family| (family, roots(family))).collect_vec();
        for (own, own_roots) in &families {
            control.check()?;
            for (other, other_roots) in &families {
                let mut roots = own_roots.iter().cartesian_product(other_roots);
                if roots.all(|(&a, &b)| self.commute(a, b)) {
                    for (&a, &b) in own.iter().cartesian_product(*other) {
                        let meeting = self.merged(a, b).map_or(Meeting::Pass, |_| Meeting::Merge);
                        meetings[self.pair(a, b)] = meeting;
                    }
                }
            }
        }
        self.all().for_each(|a| meetings[self.pair(a, self.inverse(a))] = Meeting::Cancel);
        Ok(meetings)
    }

    fn commute(&self, a: Letter, b: Letter) -> bool {
        self.orbits_of(a).iter().all(|&orbit| {
            let (a, b) = (self.orbits[orbit].images(a), self.orbits[orbit].images(b));
            a.iter().zip(b).all(|(&by_a, &by_b)| b[by_a as usize] == a[by_b as usize])
        })
    }

    fn merged(&self, a: Letter, b: Letter) -> Option<Letter> {
        let ((a, 1), (b, 1)) = (self.definition(a).spelling, self.definition(b).spelling) else {
            return None;
        };
        self.by_move.get(&self.moves.merge(a, b)?).copied()
    }

    fn definition(&self, letter: Letter) -> &Definition {
        &self.letters[usize::from(letter)]
    }

    fn pair(&self, a: Letter, b: Letter) -> usize {
        usize::from(a) * self.letters.len() + usize::from(b)
    }

    fn meeting(&self, a: Letter, b: Letter) -> Meeting {
        self.meetings[self.pair(a, b)]
    }

    pub(super) fn all(&self) -> std::ops::Range<Letter> {
        0..self.letters.len() as Letter
    }

    pub(super) fn inverse(&self, letter: Letter) -> Letter {
        self.definition(letter).inverse
    }

    /// The positions of the orbits that `letter` moves.
    pub(super) fn orbits_of(&self, letter: Letter) -> &[usize] {
        &self.definition(letter).orbits
    }

    /// The letters that are searched moves, each with its move.
    pub(super) fn plain(&self) -> impl Iterator<Item = (Move, Letter)> {
        let spellings = self.all().map(|letter| (self.definition(letter).spelling, letter));
        spellings.filter(|(spelling, _)| spelling.1 == 1).map(|((m, _), letter)| (m, letter))
    }

    /// The letter that a searched move is, unless an earlier move does the same.
    pub(super) fn letter(&self, m: Move) -> Option<Letter> {
        self.by_move.get(&m).copied()
    }

    pub(super) fn undo(&self, word: &[Letter]) -> impl Iterator<Item = Letter> {
        word.iter().rev().map(|&letter| self.inverse(letter))
    }

    /// Appends `letter`, which may cancel or merge with one that it can be carried back to.
    pub(super) fn push(&self, word: &mut Vec<Letter>, letter: Letter) {
        let order = self.definition(letter).order;
        let mut copies = 1;
        for at in (word.len().saturating_sub(SIGHT)..word.len()).rev() {
            match self.meeting(letter, word[at]) {
                _ if 2 * copies > order => break,
                Meeting::Block => break,
                Meeting::Pass => copies += u64::from(word[at] == letter),
                Meeting::Merge => {
                    word[at] = self.merged(letter, word[at]).expect("they merge");
                    return;
                }
                Meeting::Cancel => {
                    word.remove(at);
                    return;
                }
            }
        }
        if 2 * copies <= order {
            return word.push(letter);
        }
        // It is shorter to go round the other way.
        let mut at = word.len();
        for kept in 0..copies - 1 {
            at = word[..at].iter().rposition(|&own| own == letter).expect("it was counted");
            if kept < order - copies {
                word[at] = self.inverse(letter);
            } else {
                word.remove(at);
            }
        }
    }

    /// The word that `letters` cancel down to.
    pub(super) fn reduced(&self, letters: impl IntoIterator<Item = Letter>) -> Vec<Letter> {
        let mut word = Vec::new();
        letters.into_iter().for_each(|letter| self.push(&mut word, letter));
        word
    }

    /// `word` with `insert` put in before the letter at `at`.
    pub(super) fn spliced(&self, word: &[Letter], at: usize, insert: &[Letter]) -> Vec<Letter> {
        let mut spliced = Vec::with_capacity(word.len() + insert.len());
        spliced.extend_from_slice(&word[..at]);
        let (near, far) = word[at..].split_at((word.len() - at).min(insert.len() + SIGHT));
        insert.iter().chain(near).for_each(|&letter| self.push(&mut spliced, letter));
        spliced.extend_from_slice(far);
        spliced
    }

    /// The letters saved where two words meet. Each is given from the joint outwards.
    pub(super) fn overlap<'w>(
        &self,
        word: impl Iterator<Item = &'w Letter>,
        other: impl Iterator<Item = &'w Letter> + Clone,
    ) -> i32 {
        let mut saved = 0;
        let mut gone = 0u32;
        for &letter in word {
            let left = other.clone().take(SIGHT).enumerate().filter(|(at, _)| gone >> at & 1 == 0);
            let mut meetings = left.map(|(at, &other)| (at, self.meeting(letter, other)));
            match meetings.find(|&(_, meeting)| meeting != Meeting::Pass) {
                Some((at, Meeting::Cancel)) => (saved, gone) = (saved + 2, gone | 1 << at),
                Some((_, Meeting::Merge)) => return saved + 1,
                _ => break,
            }
        }
        saved
    }

    /// A bit that two letters share if they cancel or merge, and seldom otherwise.
    pub(super) fn mark(&self, letter: Letter) -> u64 {
        1 << (self.definition(letter).spelling.0.generator % u64::BITS)
    }

    /// The letters that can be brought to the front of `word`, with their positions, once those at the
    /// bits of `gone` have left it.
    pub(super) fn front<'w>(
        &self,
        word: impl Iterator<Item = &'w Letter> + Clone,
        gone: u32,
    ) -> impl Iterator<Item = (usize, Letter)> {
        let left = word.copied().take(SIGHT).enumerate().filter(move |(at, _)| gone >> at & 1 == 0);
        left.clone().take(SIGHT / 3).take_while(move |&(at, letter)| {
            let mut before = left.clone().take_while(|own| own.0 < at);
            before.all(|(_, other)| self.meeting(letter, other) != Meeting::Block)
        })
    }

    /// The marks of those letters.
    pub(super) fn exposed<'w>(&self, word: impl Iterator<Item = &'w Letter> + Clone) -> u64 {
        self.front(word, 0).fold(0, |marks, (_, letter)| marks | self.mark(letter))
    }

    /// `word` in searched moves, unless that is longer than a sequence may be.
    pub(super) fn spell(&self, word: &[Letter]) -> Option<Vec<Move>> {
        let spellings = word.iter().map(|&letter| self.definition(letter).spelling);
        let length = spellings.clone().fold(0u64, |sum, (_, times)| sum.saturating_add(times));
        if length > Moves::MAX_LENGTH as u64 {
            return None;
        }
        let repeated = spellings.flat_map(|(m, times)| std::iter::repeat_n(m, times as usize));
        self.moves.spell(&repeated.collect_vec())
    }
}
