//! Reads and writes sequences.
//!
//! ```text
//! sequence = { name power | group (power | times) | "." | comment }
//! group    = "(" sequence ")" | "[" sequence ("," | ":") sequence "]"
//! power    = [ "^" [ "-" ] ] [ digits ] [ "'" ]
//! times    = ("x" | "×" | "*") digits
//! comment  = ("//" | "#") the rest of the line | "/*" anything "*/"
//! ```
//!
//! The longest declared name wins, over a pause or a comment too. One that ends in a digit takes
//! digits only after `^`.

use std::rc::Rc;

use itertools::Itertools;

use super::sequence::Sequence;
use super::{Move, MoveError, Moves};

/// The apostrophe, and what word processors and phones put in its place.
const PRIMES: [char; 5] = ['\'', '’', '′', '‘', '´'];

/// What may stand between a group and the number of times that it is made.
const TIMES: [char; 4] = ['x', 'X', '×', '*'];

impl Moves {
    /// Reads a sequence such as `R U2' (F R)3 [R, U] [F: U]`.
    ///
    /// `[A, B]` is the commutator `A B A' B'`, and `[A: B]` the conjugate `A B A'`. Moves that do
    /// nothing, such as `R4` on a cube, are left out, and so are `.` pauses and comments.
    ///
    /// # Errors
    /// An unknown name, broken notation, or a sequence past the limits on length and nesting.
    pub fn parse(&self, text: &str) -> Result<Vec<Move>, MoveError> {
        let mut reader = Reader { moves: self, text, rest: text };
        let sequence = reader.sequence(0)?;
        if reader.rest.is_empty() { sequence.expand(self) } else { Err(reader.expected("a move")) }
    }

    /// Reads moves separated by commas or spaces, such as `U,R2`.
    ///
    /// # Errors
    /// An unknown name, or a malformed power.
    pub fn parse_list(&self, text: &str) -> Result<Vec<Move>, MoveError> {
        let mut reader = Reader { moves: self, text, rest: text.trim_start() };
        let mut list = Vec::new();
        loop {
            list.push(reader.single_move()?);
            reader.skip_spaces();
            reader.eat(&[',']);
            reader.skip_spaces();
            if reader.rest.is_empty() {
                return Ok(list);
            }
        }
    }

    /// The name of a move, which [`parse`](Self::parse) reads back as that move.
    pub fn name(&self, m: Move) -> String {
        let Some(generator) = self.generators.get(m.generator as usize) else {
            return format!("#{}", m.generator);
        };
        let name = &generator.name;
        let count = m.power.unsigned_abs();
        let prime = if m.power < 0 { "'" } else { "" };
        let short = match count {
            1 => format!("{name}{prime}"),
            _ => format!("{name}{count}{prime}"),
        };
        let shadowed = self.longest_name(&short) != Some(m.generator);
        if shadowed || (count != 1 && ends_in_digit(name)) {
            format!("{name}^{count}{prime}")
        } else {
            short
        }
    }

    /// A sequence as names separated by spaces.
    pub fn write(&self, word: &[Move]) -> String {
        word.iter().map(|&m| self.name(m)).join(" ")
    }

    fn declared_name(&self, number: u32) -> &str {
        self.shorthand(number)
            .map_or_else(|| &self.generators[number as usize].name, |own| &own.name)
    }

    fn longest_name(&self, text: &str) -> Option<u32> {
        let window = &text.as_bytes()[..text.len().min(Self::MAX_NAME)];
        let end = window.iter().position(u8::is_ascii_whitespace).unwrap_or(window.len());
        (1..=end).rev().find_map(|end| self.by_name.get(text.get(..end)?).copied())
    }

    pub(super) fn unknown(&self, found: &str) -> MoveError {
        const SHOWN: usize = 24;
        let mut known = self.generators.iter().take(SHOWN).map(|g| &g.name).join(" ");
        if self.generators.len() > SHOWN {
            known += " ...";
        }
        MoveError::Unknown { found: found.chars().take(Self::MAX_NAME).collect(), known }
    }

    pub(super) fn one_way(&self, m: Move) -> MoveError {
        MoveError::NoInverse(self.name(Move { power: 1, ..m }))
    }
}

fn ends_in_digit(name: &str) -> bool {
    name.ends_with(|c: char| c.is_ascii_digit())
}

struct Reader<'a> {
    moves: &'a Moves,
    text: &'a str,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    /// Reads up to the end, or to punctuation that belongs to an enclosing bracket.
    fn sequence(&mut self, nesting: usize) -> Result<Rc<Sequence>, MoveError> {
        if nesting > Moves::MAX_NESTING {
            return Err(MoveError::TooDeep);
        }
        let mut sequence = Sequence::default();
        loop {
            self.skip_spaces();
            let start = self.rest;
            if let Some(number) = self.name() {
                match Sequence::of_shorthand(self.moves, number)? {
                    Some(part) => sequence.push_power(&part, self.power_after(number)?)?,
                    None => sequence.push(self.power_of(number)?)?,
                }
                // `RU` is two moves, but `R10` is not `R1` and a stray digit.
                if self.rest.starts_with(char::is_alphanumeric)
                    && self.moves.longest_name(self.rest).is_none()
                {
                    self.rest = start;
                    return Err(self.unknown());
                }
            } else if let Some(group) = self.bracket(nesting)? {
                let power = self.times()?.map_or_else(|| self.power(true), Ok)?;
                sequence.push_power(&group, power)?;
            } else if self.rest.is_empty() || self.rest.starts_with([')', ']', ',', ':']) {
                return Ok(sequence.into());
            } else if !self.skip_aside()? {
                return Err(self.unknown());
            }
        }
    }

    /// Skips a pause or a comment, if one comes next.
    fn skip_aside(&mut self) -> Result<bool, MoveError> {
        if let Some(rest) = self.rest.strip_prefix('.') {
            self.rest = rest;
        } else if let Some(comment) = self.comment("/*") {
            self.rest = comment.split_once("*/").ok_or(MoveError::OpenComment)?.1;
        } else if let Some(comment) = self.comment("//").or_else(|| self.comment("#")) {
            self.rest = comment.split_once('\n').map_or("", |(_, rest)| rest);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// What follows `mark`, if that opens a comment. Beside moves `#1` and `#2`, `#3` is a slip.
    fn comment(&self, mark: &str) -> Option<&'a str> {
        let rest = self.rest.strip_prefix(mark)?;
        let in_a_name = || self.moves.generators.iter().any(|own| own.name.starts_with(mark));
        (rest.starts_with(char::is_whitespace) || !in_a_name()).then_some(rest)
    }

    /// Reads the `x6` of `(R U)x6`. Where `x` is a move, that could be its sixth power instead. It
    /// is taken for one only in `(R U) x2`: set apart, and with a power as it would be printed.
    fn times(&mut self) -> Result<Option<i64>, MoveError> {
        let ahead = self.rest.trim_start();
        let Some(count) = ahead.strip_prefix(TIMES).map(str::trim_start) else { return Ok(None) };
        let digits = count.bytes().take_while(u8::is_ascii_digit).count();
        if digits == 0 || self.moves.longest_name(count).is_some() {
            return Ok(None);
        }
        let times = count[..digits].parse().map_err(|_| MoveError::HugePower)?;
        let Some(generator) = self.moves.longest_name(ahead) else {
            self.rest = &count[digits..];
            return Ok(Some(times));
        };
        let Some(declared) = self.moves.generators.get(generator as usize) else { return Ok(None) };
        let is_longer_name = declared.name.chars().count() > 1;
        let is_apart = ahead.len() < self.rest.len();
        if is_longer_name || (is_apart && declared.reduce(times) == times) {
            return Ok(None);
        }
        Err(MoveError::RepeatOrMove { name: declared.name.clone(), times })
    }

    fn bracket(&mut self, nesting: usize) -> Result<Option<Rc<Sequence>>, MoveError> {
        let Some(opening) = self.eat(&['(', '[']) else { return Ok(None) };
        let a = self.sequence(nesting + 1)?;
        if opening == '(' {
            return self.eat(&[')']).map(|_| Some(a)).ok_or_else(|| self.expected("`)`"));
        }
        let kind = self.eat(&[',', ':']).ok_or_else(|| self.expected("`,` or `:`"))?;
        let b = self.sequence(nesting + 1)?;
        self.eat(&[']']).ok_or_else(|| self.expected("`]`"))?;
        let mut whole = Sequence::default();
        for (part, power) in [(&a, 1), (&b, 1), (&a, -1), (&b, if kind == ',' { -1 } else { 0 })] {
            whole.push_power(part, power)?;
        }
        Ok(Some(whole.into()))
    }

    /// Reads a name, and gives the number of its generator or shorthand.
    fn name(&mut self) -> Option<u32> {
        let number = self.moves.longest_name(self.rest)?;
        self.rest = &self.rest[self.moves.declared_name(number).len()..];
        Some(number)
    }

    /// Reads a move, which may be a shorthand for just one.
    fn single_move(&mut self) -> Result<Move, MoveError> {
        let number = self.name().ok_or_else(|| self.unknown())?;
        let Some(shorthand) = self.moves.shorthand(number) else { return self.power_of(number) };
        let ([m], []) = (&shorthand.word[..], &shorthand.regrip[..]) else {
            return Err(self.expected("one move, not a name for several,"));
        };
        let power = self.power_after(number)?.saturating_mul(m.power.into());
        self.raised(m.generator, power)
    }

    fn power_after(&mut self, number: u32) -> Result<i64, MoveError> {
        self.power(!ends_in_digit(self.moves.declared_name(number)))
    }

    fn power_of(&mut self, generator: u32) -> Result<Move, MoveError> {
        let power = self.power_after(generator)?;
        self.raised(generator, power)
    }

    fn raised(&self, generator: u32, power: i64) -> Result<Move, MoveError> {
        let power = self.moves.generators[generator as usize].reduce(power);
        // Each move that is read has an inverse that can be written, so -2^31 is out too.
        let power = i32::try_from(power).ok().filter(|&power| power != i32::MIN);
        let m = Move { generator, power: power.ok_or(MoveError::HugePower)? };
        if m.power < 0 && self.moves.inverse(m).is_none() {
            return Err(self.moves.one_way(m));
        }
        Ok(self.moves.forwards(m))
    }

    fn power(&mut self, bare_digits: bool) -> Result<i64, MoveError> {
        let caret = self.eat(&['^']).is_some();
        let minus = caret && self.eat(&['-']).is_some();
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let mut count = 1;
        if digits > 0 && (caret || bare_digits) {
            count = self.rest[..digits].parse().map_err(|_| MoveError::HugePower)?;
            self.rest = &self.rest[digits..];
        } else if caret {
            return Err(self.expected("a number"));
        }
        Ok(if minus == self.eat(&PRIMES).is_some() { count } else { -count })
    }

    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start();
    }

    fn eat(&mut self, any_of: &[char]) -> Option<char> {
        let found = self.rest.chars().next().filter(|c| any_of.contains(c))?;
        self.rest = &self.rest[found.len_utf8()..];
        Some(found)
    }

    fn expected(&self, expected: &'static str) -> MoveError {
        let read = &self.text[..self.text.len() - self.rest.len()];
        MoveError::Syntax { expected, at: read.chars().count() + 1 }
    }

    fn unknown(&self) -> MoveError {
        match self.rest.split(|c: char| c.is_whitespace() || "()[],:".contains(c)).next() {
            Some(found) if !found.is_empty() => self.moves.unknown(found),
            _ => self.expected("a move"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Generator, Metric};

    fn moves() -> Moves {
        let names = ["R", "U", "R2", "S1", "2U", "U'", "<\">"];
        Moves::new(names.map(|name| Generator::cyclic(name, 7)), Metric::Turn).unwrap()
    }

    fn tidy(text: &str) -> Result<String, MoveError> {
        moves().parse(text).map(|word| moves().write(&word))
    }

    #[test]
    fn every_move_reads_back_from_its_name() {
        let moves = moves();
        for &m in moves.searched() {
            assert_eq!(moves.parse(&moves.name(m)), Ok(vec![m]), "{}", moves.name(m));
        }
    }

    #[test]
    fn brackets_and_powers_expand() {
        assert_eq!(tidy("[R, S1]").unwrap(), "R S1 R' S1'");
        assert_eq!(tidy("[R U2: S1]").unwrap(), "R U2 S1 U2' R'");
        assert_eq!(tidy("(R S1)2'").unwrap(), "S1' R' S1' R'");
        assert_eq!(tidy(" R7\tR^-3 R’ S1^9 RU 2U3").unwrap(), "R3' R' S1^2 R U 2U3");
    }

    fn tidy_in(names: &[&str], text: &str) -> Result<String, MoveError> {
        let generators = names.iter().map(|&name| Generator::cyclic(name, 4));
        let moves = Moves::new(generators, Metric::Turn).unwrap();
        moves.parse(text).map(|word| moves.write(&word))
    }

    #[test]
    fn pauses_and_comments_are_not_moves() {
        assert_eq!(tidy("R . U.R // U (\n(S1 /* ) */ R)2 # U").unwrap(), "R U R S1 R S1 R");
        assert_eq!(tidy("R /* U"), Err(MoveError::OpenComment));
    }

    #[test]
    fn a_declared_name_wins_over_a_pause_or_a_comment() {
        assert_eq!(tidy_in(&["U", "/", "."], "U // . U").unwrap(), "U / / . U");
        assert_eq!(tidy_in(&["#1", "#2"], "#1 #2 # both").unwrap(), "#1 #2");
        assert!(matches!(tidy_in(&["#1", "#2"], "#1 #3"), Err(MoveError::Unknown { .. })));
    }

    #[test]
    fn a_repeat_written_with_x_is_never_taken_for_a_move() {
        for text in ["(R U)x2", "(R U) x 2", "(R U)×2", "(R U)*2"] {
            assert_eq!(tidy(text).unwrap(), "R U R U");
        }
        for text in ["(R)x2", "(R)x6", "(R) x6", "(R) x3"] {
            assert!(matches!(tidy_in(&["R", "x"], text), Err(MoveError::RepeatOrMove { .. })));
        }
        assert_eq!(tidy_in(&["R", "x"], "(R) x2 (R)x' (R)*2").unwrap(), "R x2 R x' R R");
        assert_eq!(tidy_in(&["R", "x6"], "(R)x6").unwrap(), "R x6");
    }

    #[test]
    fn faults_are_named() {
        assert!(matches!(tidy("R S12"), Err(MoveError::Unknown { found, .. }) if found == "S12"));
        assert_eq!(tidy("(R U"), Err(MoveError::Syntax { expected: "`)`", at: 5 }));
        assert_eq!(tidy("R, U"), Err(MoveError::Syntax { expected: "a move", at: 2 }));
        assert_eq!(tidy("((R U)9999)9999"), Err(MoveError::TooLong));
        assert_eq!(tidy(&"(".repeat(1000)), Err(MoveError::TooDeep));
        assert_eq!(tidy("U99999999999999999999"), Err(MoveError::HugePower));
    }

    #[test]
    fn only_the_moves_of_the_result_are_ever_made() {
        assert_eq!(tidy(&("((U)9999999)0 ".repeat(10_000) + "()99999999999 R")).unwrap(), "R");
        let held = "(U)9999999 (".repeat(99) + &")".repeat(99);
        assert_eq!(tidy(&held), Err(MoveError::TooLong));
        assert_eq!(tidy("([R, (U2 S1)2'])'").unwrap(), "S1' U2' S1' U2' R U2 S1 U2 S1 R'");
    }

    #[test]
    fn a_one_way_move_has_no_inverse() {
        let moves = Moves::new([Generator::one_way("J")], Metric::Step).unwrap();
        for text in ["J'", "(J)'", "[J: J]"] {
            assert_eq!(moves.parse(text), Err(MoveError::NoInverse("J".into())));
        }
    }
}
