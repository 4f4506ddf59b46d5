//! Boards and their shapes. A board is any filling of the cells: its clues may conflict.

use std::fmt::{self, Debug, Display, Write};

use crate::{Error, Result};

/// The side of the largest board. Smaller ones lie in the top left corner of the same array.
pub(super) const MAX_SIDE: usize = 9;

/// The cells by row and column: 0 for a blank, else the digit.
pub(super) type Grid = [[u8; MAX_SIDE]; MAX_SIDE];

/// The shape of a box, which fixes the size of the board.
///
/// As a [`Symmetry`](orbitry_engine::Symmetry) it is the group that relabels digits, permutes
/// bands, stacks and the lines within each, and transposes if the box is square. The canonical
/// form is the least image, read by rows with a blank least.
///
/// ```
/// use orbitry_engine::Symmetry;
/// use orbitry_plugins::sudoku::BoxShape;
///
/// let board = BoxShape::FOUR.read("3.../..../.4../...3")?;
/// let (least, witness) = BoxShape::FOUR.canonical(&board);
/// assert_eq!(BoxShape::FOUR.act(&board, &witness), least);
/// assert_eq!(least.to_string(), ".......1..2..1..");
/// # Ok::<(), orbitry_plugins::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BoxShape {
    height: u8,
    width: u8,
}

impl BoxShape {
    /// 4 × 4 cells, in boxes of 2 × 2.
    pub const FOUR: Self = Self { height: 2, width: 2 };
    /// 6 × 6 cells, in boxes of 2 rows and 3 columns.
    pub const SIX: Self = Self { height: 2, width: 3 };
    /// 8 × 8 cells, in boxes of 2 rows and 4 columns.
    pub const EIGHT: Self = Self { height: 2, width: 4 };
    /// 9 × 9 cells, in boxes of 3 × 3.
    pub const NINE: Self = Self { height: 3, width: 3 };

    /// The rows in a band.
    pub(crate) fn height(self) -> usize {
        self.height.into()
    }

    /// The columns in a stack.
    pub(super) fn width(self) -> usize {
        self.width.into()
    }

    pub(crate) fn side(self) -> usize {
        self.height() * self.width()
    }

    pub(crate) fn cell_count(self) -> usize {
        self.side() * self.side()
    }

    pub(super) fn is_square(self) -> bool {
        self.height == self.width
    }

    pub(super) fn empty(self) -> Board {
        Board { shape: self, grid: Grid::default() }
    }

    /// Reads the cells of a board by rows. A blank is any of `. 0 _ * X x -`; white space and
    /// `| ! / , ; [ ] "` are skipped.
    ///
    /// # Errors
    /// A character is not a cell of this shape, or the number of cells is wrong.
    pub fn read(self, text: &str) -> Result<Board> {
        self.read_plain(text).map_or_else(|| self.board(&self.cells(text)?), Ok)
    }

    /// Reads 81 digits and dots, as large collections have them, in a loop that is vectorised.
    fn read_plain(self, text: &str) -> Option<Board> {
        let text: &[u8; MAX_SIDE * MAX_SIDE] = text.as_bytes().try_into().ok()?;
        let mut board = self.empty();
        let mut most = 0;
        for (cell, &byte) in board.grid.as_flattened_mut().iter_mut().zip(text) {
            *cell = if byte == b'.' { 0 } else { byte.wrapping_sub(b'0') };
            most = most.max(*cell);
        }
        (self == Self::NINE && most <= 9).then_some(board)
    }

    /// The cells in `text`, up to a whole board of them.
    pub(super) fn cells(self, text: &str) -> Result<Vec<u8>> {
        let side = self.side();
        let mut cells = Vec::new();
        for c in text.chars().filter(|&c| !c.is_whitespace() && !"|!/,;[]\"".contains(c)) {
            let cell = if "._*Xx-".contains(c) { Some(0) } else { c.to_digit(side as u32 + 1) };
            let Some(cell) = cell else {
                return Err(Error::input(format!("{c:?} is not `.` or a digit from 1 to {side}")));
            };
            if cells.len() == side * side {
                return Err(Error::input(format!(
                    "more than the {} cells of a board",
                    side * side
                )));
            }
            cells.push(cell as u8);
        }
        Ok(cells)
    }

    pub(super) fn board(self, cells: &[u8]) -> Result<Board> {
        let wanted = self.cell_count();
        let found = cells.len();
        if found != wanted {
            return Err(Error::input(format!("a board has {wanted} cells, not {found}")));
        }
        Ok(self.fill(|cell| cells[cell]))
    }

    /// The board whose cells, numbered by rows, hold `digit(cell)`, which is asked in order.
    pub(super) fn fill(self, mut digit: impl FnMut(usize) -> u8) -> Board {
        let side = self.side();
        let mut board = self.empty();
        for (row, column) in itertools::iproduct!(0..side, 0..side) {
            board.grid[row][column] = digit(row * side + column);
        }
        board
    }
}

/// Digits and blanks, made by [`BoxShape::read`]. It prints on one line, with `.` for a blank, and
/// boards of one shape are ordered as those lines are.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Board {
    shape: BoxShape,
    pub(super) grid: Grid,
}

impl Board {
    /// The cells by rows.
    pub(super) fn cells(&self) -> impl Iterator<Item = u8> {
        let side = self.shape.side();
        self.grid[..side].iter().flat_map(move |row| row[..side].iter().copied())
    }

    /// Appends the line that the board prints as.
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        if self.shape == BoxShape::NINE {
            let mut text = self.grid;
            text.as_flattened_mut().iter_mut().for_each(|cell| *cell = symbol(*cell));
            out.extend_from_slice(text.as_flattened());
        } else {
            out.extend(self.cells().map(symbol));
        }
    }
}

/// The character of a cell, by arithmetic that is vectorised.
fn symbol(cell: u8) -> u8 {
    b'0' + cell - (b'0' - b'.') * u8::from(cell == 0)
}

impl Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells().try_for_each(|cell| f.write_char(symbol(cell).into()))
    }
}

impl Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

pub(super) fn transposed(grid: &Grid) -> Grid {
    std::array::from_fn(|row| std::array::from_fn(|column| grid[column][row]))
}

/// The digits or the lines of a set, which has a bit for each.
#[inline]
pub(super) fn members(set: impl Into<u32>) -> impl Iterator<Item = usize> {
    let mut set = set.into();
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(first)
    })
}
