//! The passes that shorten a sequence.
//!
//! A sequence is a path through the group, and three passes look for short cuts on it. `cancel`
//! joins powers across commuting moves. The second looks up each short window in a `ball` of
//! shortest words. The third puts that ball round every point of the path, and where two balls meet
//! it has a bridge of twice the radius, over a window of any length; balls of one point cut loops.
//!
//! The passes compare effects by hash, so what they return is replayed before it is believed.

use hashbrown::HashMap;

use super::ball::{Ball, Node};
use super::cancel::Axes;
use super::effect::{Letter, Letters, Way};
use crate::puzzle::Puzzle;
use crate::{Control, Move};

/// The work, in points shifted, that the widest bridges may take at first.
const FIRST_WORK: usize = 1 << 26;
/// A look into a hash table, in the same unit.
const PROBE: usize = 32;
/// A ball is worth building if it can be put round this many points of a path.
const SHORT_PATH: usize = 32;

/// Shortens sequences of one puzzle's searched moves. Rules are not looked at.
pub(super) struct Shortener {
    letters: Letters,
    axes: Axes,
    ahead: Ball,
    behind: Ball,
    work: usize,
}

pub(super) struct Shortened {
    pub(super) word: Vec<Move>,
    /// Whether no sequence with its effect is shorter.
    pub(super) shortest: bool,
}

/// The best way known to a point of the path.
#[derive(Clone, Copy)]
struct Route {
    length: u32,
    /// It leaves the path here, makes `ahead`, and then makes what `behind` undoes.
    from: u32,
    ahead: Node,
    behind: Node,
}

impl Shortener {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        let letters = Letters::new(puzzle);
        let axes = Axes::new(puzzle, &letters);
        let [ahead, behind] = [Way::Forwards, Way::Backwards].map(Ball::new);
        Self { letters, axes, ahead, behind, work: FIRST_WORK }
    }

    /// Tabulates the shortest words for this round, which does four times the work of the last.
    /// Returns `false` if there is no such round.
    pub(super) fn prepare(&mut self, round: u32, control: &Control) -> bool {
        let work = 4usize.checked_pow(round).and_then(|scale| FIRST_WORK.checked_mul(scale));
        self.work = work.unwrap_or(self.work);
        let room = (control.memory() / 4 / Ball::NODE_BYTES).min(Node::MAX as usize / 2);
        let size = self.affordable(SHORT_PATH).min(room).max(2);
        self.ahead.grow(&self.letters, size, control);
        self.behind.grow(&self.letters, size, control);
        work.is_some()
    }

    /// A sequence with the effect of `word`, which is in searched moves, and no longer. The work is
    /// near-linear in the length, and the result is the same on every run unless the time runs out.
    pub(super) fn shorten(&self, word: &[Move], control: &Control) -> Shortened {
        let letters = word.iter().map(|m| self.letters.by_name.get(m).copied()).collect();
        let Some(letters) = letters else {
            return Shortened { word: word.to_vec(), shortest: false };
        };
        let (word, shortest) = self.improve(letters, control);
        Shortened { word: self.letters.moves(&word), shortest }
    }

    /// How many nodes the work allows round each of `points` points.
    fn affordable(&self, points: usize) -> usize {
        self.work / (points * (self.letters.breadth + PROBE))
    }

    /// Runs each pass while it gains enough to pay. Says too whether no word is shorter.
    fn improve(&self, given: Vec<Letter>, control: &Control) -> (Vec<Letter>, bool) {
        let mut word = given.clone();
        let mut size = 1;
        let mut shortest = false;
        let held = control.memory() / 4 / Ball::NODE_BYTES;
        loop {
            let before = word.len();
            word = self.axes.cancel(&self.letters, &word, control);
            word = self.bridge(&word, size, held, control);
            let bridged = word.len();
            word = self.look_up(&word, control);
            if control.check().is_err() {
                break;
            }
            let span = self.ahead.radius(size) + self.behind.radius(size);
            shortest = word.len() <= span + 1 && (before + 1) * size <= held && bridged == before;
            let widest = self.affordable(word.len() + 1).min(self.ahead.len()).min(held / 8);
            if word.len() < before - before / 64 {
                continue;
            } else if shortest || size >= widest {
                break;
            }
            size = widest.min(size * 32);
        }
        let [old, new] = [&given, &word].map(|word| {
            let mut effect = self.letters.identity();
            effect.play(word, Way::Forwards);
            effect
        });
        if new.is(&old) { (word, shortest) } else { (given, false) }
    }

    /// Replaces short windows by the words that the ball has for them.
    fn look_up(&self, word: &[Letter], control: &Control) -> Vec<Letter> {
        let width = 2 * self.ahead.radius(self.ahead.len()).min(12) + 4;
        let mut routes = vec![None; word.len() + 1];
        let mut effect = self.letters.identity();
        let mut length = 0;
        for from in 0..word.len() {
            if from % 64 == 0 && control.check().is_err() {
                break;
            }
            let window = &word[from..word.len().min(from + width)];
            for (&letter, to) in window.iter().zip(from + 1..) {
                effect.play(&[letter], Way::Forwards);
                if let Some(ahead) = self.ahead.find(effect.hash) {
                    let length = length + self.ahead.depth(ahead);
                    relax(&mut routes[to], Route { length, from: from as u32, ahead, behind: 0 });
                }
            }
            effect.clear(window);
            length = settle(&mut routes[from + 1], length + 1);
        }
        self.follow(word, &routes)
    }

    /// Joins points of the path whose balls of `size` nodes meet, remembering `held` effects.
    fn bridge(&self, word: &[Letter], size: usize, held: usize, control: &Control) -> Vec<Letter> {
        let mut routes = vec![None; word.len() + 1];
        let mut effect = self.letters.identity();
        let mut reached = HashMap::<u64, Route>::new();
        let mut length = 0;
        for at in 0..=word.len() {
            if (size > 1 || at % 256 == 0) && control.check().is_err() {
                break;
            }
            if at > 0 {
                effect.play(&word[at - 1..at], Way::Forwards);
                self.behind.walk(size, &mut effect, |behind, hash| {
                    if let Some(&route) = reached.get(&hash) {
                        let length = route.length + self.behind.depth(behind);
                        relax(&mut routes[at], Route { length, behind, ..route });
                    }
                });
                length = settle(&mut routes[at], length + 1);
            }
            if reached.len() + size > held {
                reached.clear();
            }
            self.ahead.walk(size, &mut effect, |ahead, hash| {
                let length = length + self.ahead.depth(ahead);
                let route = Route { length, from: at as u32, ahead, behind: 0 };
                let known = reached.entry(hash).or_insert(route);
                if route.length < known.length {
                    *known = route;
                }
            });
        }
        self.follow(word, &routes)
    }

    /// The path with its short cuts taken, from the end back.
    fn follow(&self, word: &[Letter], routes: &[Option<Route>]) -> Vec<Letter> {
        let mut short = Vec::new();
        let mut at = word.len();
        while at > 0 {
            if let Some(Route { from, ahead, behind, .. }) = routes[at] {
                short.extend(self.behind.path(behind));
                short.extend(self.ahead.path(ahead).into_iter().rev());
                at = from as usize;
            } else {
                at -= 1;
                short.push(word[at]);
            }
        }
        short.reverse();
        short
    }
}

fn relax(best: &mut Option<Route>, route: Route) {
    if best.is_none_or(|best| route.length < best.length) {
        *best = Some(route);
    }
}

/// Keeps a route only if it beats the `plain` length along the path, and returns the better.
fn settle(best: &mut Option<Route>, plain: u32) -> u32 {
    *best = best.filter(|route| route.length < plain);
    best.map_or(plain, |route| route.length)
}
