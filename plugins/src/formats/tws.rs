//! The definitions of twsearch (.tws) and ksolve (.def), which are dialects of one format.

use hashbrown::HashSet;
use itertools::Itertools;
use orbitry_engine::Metric;
use orbitry_engine::puzzle::{Bandaging, Motion, PieceSet};

use super::blocks::{self, Blocks, Keyword, Line, Statement, number};
use super::draft::{Body, Draft, Role};
use super::layout::{Layout, Set};
use super::{Definition, Objection, OnLine, expected};
use crate::formats::rotations::is_rotation;
use crate::{Error, Result, Source};

/// Whose file it is. Only twsearch has rotations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Twsearch,
    Ksolve,
}

impl Dialect {
    /// The program that alone has this keyword.
    fn of(keyword: Keyword) -> Option<Self> {
        match keyword {
            Keyword::Solved(0)
            | Keyword::Move(0)
            | Keyword::MoveAlias
            | Keyword::MoveSequence
            | Keyword::Illegal => Some(Self::Twsearch),
            Keyword::Block | Keyword::Hint | Keyword::Restriction => Some(Self::Ksolve),
            _ => None,
        }
    }
}

struct Reader<'a> {
    draft: Draft<'a>,
    blocks: Blocks<'a>,
    dialect: Option<Dialect>,
    has_bandages: bool,
    restriction: Option<Objection>,
}

/// Reads a definition, whose keywords tell its `dialect` if its name did not.
pub(super) fn read(source: &Source, dialect: Option<Dialect>) -> Result<Definition> {
    let mut keywords = Vec::new();
    // Sets come first, wherever they are declared.
    let mut layout = Layout::default();
    for Statement { head, body } in blocks::statements(source) {
        body?;
        match head.keyword() {
            Some(Keyword::Set) => {
                set(head.split().1).and_then(|set| layout.declare(set)).on(source, head.number)?;
            }
            Some(keyword) if !keywords.contains(&keyword) => keywords.push(keyword),
            Some(_) => {}
            None => return Err(no_keyword(head)).on(source, head.number),
        }
    }
    if layout.sets().is_empty() {
        return Err(source.error_at_end("expected a definition, with a line `Set NAME n k`"));
    }
    let shown = keywords.iter().filter_map(|&own| Dialect::of(own)).all_equal_value();
    let mut reader = Reader {
        draft: Draft::new(source, &layout, Metric::Turn),
        blocks: Blocks { source, layout: &layout },
        dialect: dialect.or(shown.ok()),
        has_bandages: keywords.contains(&Keyword::Block),
        restriction: None,
    };
    for Statement { head, body } in blocks::statements(source) {
        reader.statement(head, &body?).on(source, head.number)?;
    }
    Ok(Definition { restriction: reader.restriction, ..reader.draft.finish()? })
}

fn no_keyword(head: Line<'_>) -> Error {
    expected("a keyword such as `Set`, `Solved` or `Move`", head.split().0)
}

fn set(line: Line<'_>) -> Result<PieceSet> {
    let words = line.text.split_whitespace().collect_tuple();
    let (name, size, twists) =
        words.ok_or_else(|| expected("a name, a count of pieces and one of twists", line.text))?;
    Ok(PieceSet::new(name, number(size)?, number(twists)?))
}

/// A `MoveSequence` without the commas between its moves. Those of commutators stay.
fn without_commas(text: &str) -> String {
    let mut depth = 0;
    let space = |c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        if c == ',' && depth == 0 { ' ' } else { c }
    };
    text.chars().map(space).collect()
}

impl<'a> Reader<'a> {
    fn statement(&mut self, head: Line<'a>, body: &[Line<'a>]) -> Result<()> {
        let (keyword, rest) = head.split();
        let (name, after) = rest.split();
        let blocks = self.blocks;
        let line = head.number;
        match head.keyword() {
            Some(Keyword::Set | Keyword::Hint) => {}
            Some(Keyword::Name) => {
                self.draft.edit(|builder| builder.name(rest.text.split_whitespace().join(" ")));
            }
            Some(Keyword::Solved(_) | Keyword::Block | Keyword::Restriction)
                if !rest.text.is_empty() =>
            {
                return Err(expected(format_args!("a new line after `{keyword}`"), rest.text));
            }
            Some(Keyword::Solved(first)) => {
                self.draft.goal(line, blocks.state(body, first, blocks.layout.numbered())?)?;
            }
            Some(Keyword::Move(_)) if name.is_empty() || !after.text.is_empty() => {
                return Err(expected("one word to name the move", rest.text));
            }
            Some(Keyword::Move(first)) => {
                let motion = self.checked(blocks.motion(body, first)?)?;
                self.draft.define(line, name, self.role(name)?, Body::Motion(motion))?;
            }
            Some(Keyword::MoveAlias | Keyword::MoveSequence) if after.text.is_empty() => {
                return Err(expected("a new name and the moves that it stands for", rest.text));
            }
            Some(kind @ (Keyword::MoveAlias | Keyword::MoveSequence)) => {
                let role =
                    if kind == Keyword::MoveAlias { Role::InputOnly } else { self.role(name)? };
                self.draft.define(line, name, role, Body::Sequence(without_commas(after.text)))?;
            }
            Some(Keyword::Illegal) => self.illegal(blocks.layout.find(name)?, after)?,
            Some(Keyword::Block) => self.bandage(body)?,
            Some(Keyword::Restriction) if body.is_empty() => {}
            Some(Keyword::Restriction) => {
                let cause =
                    format!("`{keyword}` cannot be obeyed: delete it to allow every sequence");
                self.restriction.get_or_insert_with(|| Objection::new(blocks.source, line, cause));
            }
            _ => return Err(no_keyword(head)),
        }
        Ok(())
    }

    fn role(&self, name: &str) -> Result<Role> {
        match self.dialect {
            Some(Dialect::Ksolve) => Ok(Role::Searched),
            // A name like `UFv` is twsearch's own, but anyone might call a move `x`.
            None if is_rotation(name) && !name.contains('v') => Err(Error::input(format!(
                "`{name}` is a rotation to twsearch and a move to ksolve: name the file .tws or .def"
            ))),
            _ => Ok(Role::Searched.unless_rotation(name)),
        }
    }

    /// A full turn grips a piece under every power, and a puzzle can say so only of one that stays.
    fn checked(&self, motion: Motion) -> Result<Motion> {
        let grips: HashSet<usize> = motion.grips().iter().copied().collect();
        let is_gripped = |slot: &usize| grips.contains(slot);
        if self.has_bandages && motion.cycles().iter().flatten().any(is_gripped) {
            return Err(Error::input(
                "with a `Block`, only a piece that stays may make a full turn",
            ));
        }
        Ok(motion)
    }

    fn illegal(&mut self, set: &Set, line: Line<'_>) -> Result<()> {
        let numbers: Vec<usize> = line.words().map(number).try_collect()?;
        let size = set.slots.len();
        match numbers[..] {
            [slot, ref labels @ ..] if (1..=size).contains(&slot) && !labels.is_empty() => {
                for label in labels {
                    self.draft.mention(line.number, set.position, label);
                    self.draft.edit(|builder| builder.forbid(set.slots.start + slot - 1, label));
                }
                Ok(())
            }
            _ => Err(expected(format_args!("a slot from 1 to {size}, and then pieces"), line.text)),
        }
    }

    fn bandage(&mut self, body: &[Line<'a>]) -> Result<()> {
        let mut pieces = Vec::new();
        for section in self.blocks.sections(body)? {
            for line in section.lines {
                for word in line.words() {
                    let label = number(word).on(self.blocks.source, line.number)?;
                    self.draft.mention(line.number, section.set.position, label);
                    pieces.push((section.set.position, label));
                }
            }
        }
        self.draft.edit(|builder| builder.bandage(pieces).bandaging(Bandaging::Loose));
        Ok(())
    }
}
