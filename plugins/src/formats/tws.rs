//! The definitions of twsearch (.tws) and ksolve (.def), which are dialects of one format.

use itertools::Itertools;
use orbitry_engine::Metric;
use orbitry_engine::puzzle::PieceSet;

use super::blocks::{self, Blocks, Keyword, Line, Statement, number};
use super::draft::{Body, Draft, Role};
use super::layout::{Layout, Set};
use super::{Definition, OnLine, expected};
use crate::{Result, Source};

pub(super) fn read(source: &Source) -> Result<Definition> {
    // Sets come first, wherever they are declared.
    let mut layout = Layout::default();
    for Statement { head, body } in blocks::statements(source) {
        body?;
        match head.keyword() {
            Some(Keyword::Set) => {
                set(head.split().1).and_then(|set| layout.declare(set)).on(source, head.number)?;
            }
            Some(_) => {}
            None => return Err(no_keyword(head)).on(source, head.number),
        }
    }
    if layout.sets().is_empty() {
        return Err(source.error_at_end("expected a definition, with a line `Set NAME n k`"));
    }
    let mut draft = Draft::new(source, &layout, Metric::Turn);
    let blocks = Blocks { source, layout: &layout };
    for Statement { head, body } in blocks::statements(source) {
        statement(&mut draft, blocks, head, &body?).on(source, head.number)?;
    }
    draft.finish()
}

fn no_keyword(head: Line<'_>) -> crate::Error {
    expected("a keyword such as `Set`, `Solved` or `Move`", head.split().0)
}

fn set(line: Line<'_>) -> Result<PieceSet> {
    let words = line.text.split_whitespace().collect_tuple();
    let (name, size, twists) =
        words.ok_or_else(|| expected("a name, a count of pieces and one of twists", line.text))?;
    Ok(PieceSet::new(name, number(size)?, number(twists)?))
}

fn statement<'a>(
    draft: &mut Draft<'_>,
    blocks: Blocks<'a>,
    head: Line<'a>,
    body: &[Line<'a>],
) -> Result<()> {
    let (keyword, rest) = head.split();
    let ((name, after), line) = (rest.split(), head.number);
    let role = Role::Searched.unless_rotation(name);
    match head.keyword() {
        Some(Keyword::Set | Keyword::Hint) => {}
        Some(Keyword::Name) => draft.edit(|b| b.name(rest.text.split_whitespace().join(" "))),
        Some(Keyword::Solved(_) | Keyword::Block) if !rest.text.is_empty() => {
            return Err(expected(format_args!("a new line after `{keyword}`"), rest.text));
        }
        Some(Keyword::Solved(first)) => {
            draft.goal(line, blocks.state(body, first, blocks.layout.numbered())?)?;
        }
        Some(Keyword::Move(_)) if name.is_empty() || !after.text.is_empty() => {
            return Err(expected("one word to name the move", rest.text));
        }
        Some(Keyword::Move(first)) => {
            draft.define(line, name, role, Body::Motion(blocks.motion(body, first)?))?;
        }
        Some(Keyword::MoveAlias | Keyword::MoveSequence) if after.text.is_empty() => {
            return Err(expected("a new name and the moves that it stands for", rest.text));
        }
        Some(kind @ (Keyword::MoveAlias | Keyword::MoveSequence)) => {
            let role = if kind == Keyword::MoveAlias { Role::InputOnly } else { role };
            draft.define(line, name, role, Body::Sequence(after.text.to_owned()))?;
        }
        Some(Keyword::Illegal) => illegal(draft, blocks.layout.find(name)?, after)?,
        Some(Keyword::Block) => bandage(draft, blocks, body)?,
        Some(Keyword::Restriction) => {
            draft.warn(line, format_args!("`{keyword}` is not applied: solutions may break it"));
        }
        _ => return Err(no_keyword(head)),
    }
    Ok(())
}

fn illegal(draft: &mut Draft<'_>, set: &Set, line: Line<'_>) -> Result<()> {
    let numbers: Vec<usize> = line.words().map(number).try_collect()?;
    let size = set.slots.len();
    match numbers[..] {
        [slot, ref labels @ ..] if (1..=size).contains(&slot) && !labels.is_empty() => {
            let slot = set.slots.start + slot - 1;
            draft.edit(|builder| labels.iter().fold(builder, |b, label| b.forbid(slot, label)));
            Ok(())
        }
        _ => Err(expected(format_args!("a slot from 1 to {size}, and then pieces"), line.text)),
    }
}

fn bandage<'a>(draft: &mut Draft<'_>, blocks: Blocks<'a>, body: &[Line<'a>]) -> Result<()> {
    let mut pieces = Vec::new();
    for section in blocks.sections(body)? {
        for line in section.lines {
            for word in line.words() {
                pieces.push((section.set.position, number(word).on(blocks.source, line.number)?));
            }
        }
    }
    draft.edit(|builder| builder.bandage(pieces));
    Ok(())
}
