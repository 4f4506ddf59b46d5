//! A scramble as timers and solvers list it: `7. (9.50) R U (2f) // lucky`.
//!
//! A puzzle with a move called `7` or `2f` keeps it. A shorthand, as `2f` is on a cube, gives way.

use orbitry_engine::{Move, MoveError, Moves};

pub(super) fn parse(moves: &Moves, text: &str) -> Result<Vec<Move>, MoveError> {
    let is_moves = |text: &str| moves.parse(text).is_ok();
    let mut text = text.trim_start();
    if let Some(rest) = after(text, |word| is_number(word) && !is_moves(word)) {
        text = after(rest, |word| is_time(word) && !is_moves(word)).unwrap_or(rest);
    }
    let ends_in_length = |&(_, length, after): &(&str, &str, &str)| {
        moves.generators().iter().all(|own| own.name() != length)
            && moves.parse(after).is_ok_and(|word| word.is_empty())
    };
    let shortened =
        around_length(text).filter(ends_in_length).map(|(before, ..)| moves.parse(before));
    // A bracket in a comment is no length, and leaves an open comment before it.
    shortened.and_then(Result::ok).map_or_else(|| moves.parse(text), Ok)
}

/// What follows the first word of `text`, if that is `wanted`.
fn after(text: &str, wanted: impl Fn(&str) -> bool) -> Option<&str> {
    let (word, rest) = text.split_once(char::is_whitespace)?;
    wanted(word).then_some(rest.trim_start())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `7.`, `7)` or `7:`.
fn is_number(word: &str) -> bool {
    word.strip_suffix(['.', ')', ':']).is_some_and(is_digits)
}

/// `9.50`, `(1:02.33+)`, `DNF` or `(DNF(9.50))`. Bare digits could be a slip for a move.
fn is_time(word: &str) -> bool {
    let bare = word.trim_matches(['(', ')', '[', ']', '+']);
    match bare.strip_prefix("DNF").or(bare.strip_prefix("DNS")) {
        Some(time) => time.is_empty() || (time.starts_with('(') && is_clock(&time[1..])),
        None => is_clock(bare) && !is_digits(word),
    }
}

fn is_clock(text: &str) -> bool {
    text.split(['.', ':', ',']).all(is_digits)
}

/// The text before, in and after the first length, such as `(21f)`, `(20f*)` or `(18f, 24q)`.
fn around_length(text: &str) -> Option<(&str, &str, &str)> {
    let is_count = |count: &str| {
        let count = count.trim().trim_end_matches('*');
        count.strip_suffix(['f', 'h', 'q', 's']).is_some_and(is_digits)
    };
    text.match_indices('(').find_map(|(start, _)| {
        let rest = &text[start + 1..];
        let (counts, after) = rest.split_at(rest.find(['(', ')'])?);
        let after = after.strip_prefix(')')?;
        counts.split(',').all(is_count).then_some((&text[..start], counts, after))
    })
}

#[cfg(test)]
mod tests {
    use orbitry_engine::{Generator, Metric};

    use super::*;

    fn tidy(names: &[&str], text: &str) -> Option<String> {
        let generators = names.iter().map(|&name| Generator::cyclic(name, 4));
        let moves = Moves::new(generators, Metric::Turn).unwrap();
        parse(&moves, text).ok().map(|word| moves.write(&word))
    }

    #[test]
    fn numbers_times_and_lengths_are_not_moves() {
        let starts =
            ["", "1. ", "12)\t", "3. (9.50)  ", "4. 1:02.33+ ", "5. (DNF(9.50)) ", "6: DNS "];
        for start in starts {
            for end in ["", " (2f)", " (2f*, 2q) // best (1f)", " # note"] {
                let line = format!("{start}(R) U{end}");
                assert_eq!(tidy(&["R", "U", "D"], &line).as_deref(), Some("R U"), "{line}");
            }
        }
    }

    #[test]
    fn a_declared_move_wins() {
        assert_eq!(tidy(&["1", "2f"], "1. 2f (2f)").unwrap(), "1 2f 2f");
        assert_eq!(tidy(&["1", "2f"], "7. (1) 2f (3f)").unwrap(), "1 2f");
    }

    #[test]
    fn a_slip_is_never_taken_for_one_of_them() {
        for line in ["1. 2 R", "R (2f) U", "R 2. U", "9.50 R", "1. R2) U", "R (2x)"] {
            assert_eq!(tidy(&["R", "U"], line), None, "{line}");
        }
    }
}
