//! Writes a sequence so that its structure shows.

use super::{Move, Moves};

impl Moves {
    /// `word` with its commutators, conjugates and repeats in brackets. It reads back as `word`.
    ///
    /// ```
    /// use orbitry_engine::{Generator, Metric, Moves};
    ///
    /// let faces = Moves::new(["R", "U", "D"].map(|name| Generator::cyclic(name, 4)), Metric::Turn)?;
    /// assert_eq!(faces.bracketed(&faces.parse("R U R' D R U' R' D'")?), "[[R: U], D]");
    /// assert_eq!(faces.bracketed(&faces.parse("R2 U2 R2 U2 R2 U2")?), "(R2 U2)3");
    /// # Ok::<(), orbitry_engine::MoveError>(())
    /// ```
    pub fn bracketed(&self, word: &[Move]) -> String {
        let length = word.len();
        let undoes = |a: &[Move], b: &[Move]| self.undo(a).is_some_and(|undone| undone == b);
        let (first, second) = word.split_at(length / 2);
        let commutes = |&cut: &usize| {
            undoes(&first[..cut], &second[..cut]) && undoes(&first[cut..], &second[cut..])
        };
        if let Some(cut) = (1..first.len()).find(commutes) {
            return format!(
                "[{}, {}]",
                self.bracketed(&first[..cut]),
                self.bracketed(&first[cut..])
            );
        }
        let pairs = word.iter().zip(word.iter().rev()).take(length.saturating_sub(1) / 2);
        let set_up = pairs.take_while(|&(&a, &b)| self.inverse(a) == Some(b)).count();
        if set_up > 0 {
            let inner = self.bracketed(&word[set_up..length - set_up]);
            return format!("[{}: {inner}]", self.write(&word[..set_up]));
        }
        let repeats = |&period: &usize| word.chunks(period).all(|part| part == &word[..period]);
        match (1..=length / 2).find(repeats) {
            Some(period @ 2..) => {
                format!("({}){}", self.bracketed(&word[..period]), length / period)
            }
            _ => self.write(word),
        }
    }
}
