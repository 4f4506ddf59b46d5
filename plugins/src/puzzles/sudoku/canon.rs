//! Boards in text, sorted into classes by their least images.

use orbitry_engine::{Control, Move, Symmetry};

use super::least::Least;
use super::model::Boards;
use super::operation::Operation;
use super::{Board, Transform};
use crate::jobs::canon::replayed;
use crate::{Canon, Error, Model, Result, Spelling, Transporter, Witness};

impl Boards {
    /// `element` as moves, which are seen to turn `from` into `to`.
    fn word(&self, element: &Transform, from: &Board, to: &Board) -> Result<Vec<Move>> {
        let operations = Operation::factorise(self.shape, element).into_iter();
        let word: Option<Vec<Move>> = operations.map(|step| self.as_move(step)).collect();
        let word = word.ok_or_else(|| Error::Internal("an operation is not a move".into()))?;
        replayed(self, from, word, to)
    }
}

/// No board takes long enough for a limit to be worth checking.
impl Canon for &Boards {
    fn spelling(&self) -> Spelling {
        Spelling::Boards(self.shape)
    }

    fn form(&self, state: &str, out: &mut Vec<u8>, _: &Control) -> Result<()> {
        Least::new(self.shape, &self.shape.read(state)?).image.write(out);
        Ok(())
    }

    fn witness(&self, state: &str, _: &Control) -> Result<Witness> {
        let board = self.read_state(state)?;
        let least = Least::new(self.shape, &board);
        Ok(Witness {
            canonical: least.image.to_string(),
            moves: Some(self.word(&least.witness(), &board, &least.image)?),
            stabiliser: least.stabiliser_order().into(),
        })
    }

    fn transporter(&self, from: &str, to: &str, _: &Control) -> Result<Option<Transporter>> {
        let (from, to) = (self.read_state(from)?, self.read_state(to)?);
        let Some(element) = self.shape.transporter(&from, &to) else { return Ok(None) };
        Ok(Some(Transporter::new(Some(self.word(&element, &from, &to)?))))
    }
}

#[cfg(test)]
mod tests {
    use orbitry_engine::Action;

    use super::*;
    use crate::puzzles::sudoku::BoxShape;

    fn form(shape: BoxShape, state: &str) -> Result<String> {
        let model = Boards::new(shape)?;
        let mut out = Vec::new();
        let outcome = (&model).form(state, &mut out, &Control::default());
        assert_eq!(outcome.is_err(), out.is_empty());
        outcome.map(|()| String::from_utf8(out).unwrap())
    }

    #[test]
    fn every_spelling_has_the_same_form() {
        let plain = format!("7.5{}7", ".".repeat(77));
        let least = format!("{:.>9}{:.>27}{}", "1", "12......", ".".repeat(45));
        let least = form(BoxShape::NINE, &least).unwrap();
        for blank in [".", "0", "_", "*", "X", "x", ". ", "|."] {
            assert_eq!(form(BoxShape::NINE, &plain.replace('.', blank)).unwrap(), least);
        }
        assert_eq!(form(BoxShape::FOUR, "3.../..../.4../...3").unwrap(), ".......1..2..1..");
    }

    #[test]
    fn what_is_no_board_has_no_form() {
        for last in ["", "..", "/", ":", "a", "é"] {
            assert!(form(BoxShape::NINE, &format!("{}{last}", ".".repeat(80))).is_err(), "{last}");
        }
        assert!(form(BoxShape::FOUR, &".".repeat(81)).is_err());
    }

    #[test]
    fn witnesses_and_transporters_are_words_in_the_moves() {
        let model = Boards::new(BoxShape::FOUR).unwrap();
        let control = Control::default();
        let canon = model.canon().unwrap();
        let after = |state: &str, word: Option<Vec<Move>>| {
            model.replay(&model.read_state(state).unwrap(), &word.unwrap()).unwrap().to_string()
        };
        let grid = "4231314224131324";
        let copy = "1234341221434321";
        let other = "1234341223414123";
        let Witness { canonical, moves, stabiliser } = canon.witness(grid, &control).unwrap();
        assert_eq!((after(grid, moves), &*canonical), (copy.to_owned(), copy));
        assert_eq!(stabiliser, 32u32.into());
        let way = canon.transporter(copy, grid, &control).unwrap().unwrap();
        assert_eq!(after(copy, way.moves), grid);
        assert_eq!(canon.transporter(grid, other, &control).unwrap(), None);
    }
}
