//! States as a letter for each sticker, which is how one is copied from the puzzle in the hand.

use hashbrown::HashMap;
use itertools::Itertools;
use orbitry_engine::puzzle::{Piece, Puzzle};

use super::Net;
use crate::host::relabel::sets;
use crate::picture::Tint;
use crate::{Error, Result};

/// A colour, with the capital letter of its face and the small letter of its name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paint {
    pub(crate) colour: Tint,
    pub(crate) face: char,
    pub(crate) initial: char,
}

#[derive(Clone, Debug)]
pub(crate) struct Lettering {
    pub(crate) paints: Vec<Paint>,
    /// The positions of the stickers, as they are written.
    pub(crate) order: Vec<usize>,
    /// The places in that order of one sticker of each colour that tells its face, if there are such.
    pub(crate) centres: Vec<usize>,
}

/// The colour that each symbol stands for.
type Key = HashMap<char, Tint>;

impl Lettering {
    /// The key that has a `letter` of each paint in either case, if it has all of `symbols`.
    fn by_letters(&self, symbols: &[char], letter: impl Fn(&Paint) -> char) -> Option<Key> {
        let cases = |paint| {
            let letter: char = letter(paint);
            [letter.to_ascii_lowercase(), letter.to_ascii_uppercase()]
                .map(|own| (own, paint.colour))
        };
        let key: Key = self.paints.iter().flat_map(cases).collect();
        symbols.iter().all(|symbol| key.contains_key(symbol)).then_some(key)
    }

    fn by_centres(&self, symbols: &[char], net: &Net) -> Option<Key> {
        let told =
            self.centres.iter().map(|&at| (symbols[at], net.stickers[self.order[at]].colour));
        let mut key: Key = told.collect();
        let are_distinct = key.len() == self.paints.len();
        for (symbol, colour) in key.clone() {
            key.entry(symbol.to_ascii_lowercase()).or_insert(colour);
            key.entry(symbol.to_ascii_uppercase()).or_insert(colour);
        }
        are_distinct.then_some(key)
    }

    fn names(&self, letter: impl Fn(&Paint) -> char) -> String {
        self.paints.iter().map(letter).join(" ")
    }
}

impl Net {
    /// The same net, whose states can be written as stickers.
    pub(crate) fn lettered(self, lettering: Lettering) -> Self {
        Self { lettering: Some(lettering), ..self }
    }

    /// The letter of the face that each sticker belongs on.
    pub(crate) fn write(&self, pieces: &[Option<Piece>]) -> Result<String> {
        let lettering = self.lettering.as_ref().ok_or_else(Self::no_letters)?;
        let letters = |colours: Vec<Tint>| {
            let paint = |&at: &usize| lettering.paints.iter().find(|own| own.colour == colours[at]);
            lettering.order.iter().map(|at| Some(paint(at)?.face)).collect()
        };
        let cause = "stickers need every piece of the puzzle, with its own label and twist";
        self.colours(pieces).and_then(letters).ok_or_else(|| Error::input(cause))
    }

    pub(crate) fn no_letters() -> Error {
        Error::input("this puzzle has no letters for its stickers")
    }

    /// The pieces of `puzzle` that `text` shows, if it looks like stickers.
    pub(crate) fn read(&self, text: &str, puzzle: &Puzzle) -> Option<Result<Vec<Piece>>> {
        let lettering = self.lettering.as_ref()?;
        let is_symbol = |c: &char| !c.is_whitespace() && !",;/|[]\"'".contains(*c);
        let symbols = text.chars().filter(is_symbol).collect_vec();
        let faces = lettering.by_letters(&symbols, |paint| paint.face);
        let initials = lettering.by_letters(&symbols, |paint| paint.initial);
        let (wanted, found) = (lettering.order.len(), symbols.len());
        if found != wanted {
            let is_meant = found > puzzle.size() && (faces.is_some() || initials.is_some());
            let cause = format!("expected {wanted} stickers, found {found}");
            return is_meant.then(|| Err(Error::input(cause)));
        }
        let are_few = symbols.iter().unique().count() <= lettering.paints.len();
        if symbols.contains(&'+') || !(are_few || symbols.iter().all(|c| c.is_alphabetic())) {
            return None;
        }
        // Face letters say how the puzzle is held. Colours may be held any way up.
        let keys = [faces, lettering.by_centres(&symbols, self), initials].into_iter().flatten();
        let readings = keys.map(|key| self.pieces(lettering, &symbols, &key, puzzle));
        Some(readings.find_or_first(Result::is_ok).unwrap_or_else(|| {
            Err(Error::input(format!(
                "expected the stickers {}, or {}{}",
                lettering.names(|paint| paint.face),
                lettering.names(|paint| paint.initial),
                if lettering.centres.is_empty() { "" } else { ", or another for each centre" }
            )))
        }))
    }

    fn pieces(
        &self,
        lettering: &Lettering,
        symbols: &[char],
        key: &Key,
        puzzle: &Puzzle,
    ) -> Result<Vec<Piece>> {
        let mut shown = vec![' '; self.stickers.len()];
        lettering.order.iter().zip(symbols).for_each(|(&at, &symbol)| shown[at] = symbol);
        let by_colours: HashMap<_, _> = self
            .kinds
            .iter()
            .map(|((set, label), kind)| ((*set, kind.colours.clone()), label))
            .collect();
        let mut homes = HashMap::<_, Vec<usize>>::new();
        let piece = |(slot, place): (usize, &super::Place)| {
            let with_twist = |twist| {
                let colours = place.showing(twist).map(|at| key.get(&shown[at]).copied());
                let label = by_colours.get(&(place.set, colours.collect::<Option<_>>()?))?;
                Some((*label, twist))
            };
            let seen = || place.showing(0).map(|at| shown[at]).collect::<String>();
            let Some((label, twist)) = (0..place.twists).find_map(with_twist) else {
                let (seen, slot) = (seen(), slot_name(puzzle, slot));
                return Err(Error::input(format!("no piece has the stickers `{seen}` of {slot}")));
            };
            let slots = homes.entry((place.set, label)).or_default();
            slots.push(slot);
            if slots.len() > self.kinds[&(place.set, label.clone())].count {
                let slots = slots.iter().map(|&slot| slot_name(puzzle, slot)).join(", ");
                let cause = format!("too many pieces have the stickers `{}`: {slots}", seen());
                return Err(Error::input(cause));
            }
            Ok(Piece::new(label).twisted(twist))
        };
        self.places.iter().enumerate().map(piece).collect()
    }
}

fn slot_name(puzzle: &Puzzle, slot: usize) -> &str {
    let names = sets(puzzle).find(|(_, slots)| slots.contains(&slot));
    names.and_then(|(set, slots)| set.slot_names().get(slot - slots.start)).map_or("a slot", |n| n)
}
