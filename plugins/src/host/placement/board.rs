//! A problem as the engine's rules. A choice is a piece on a cell, numbered by rows and then by facing.

use hashbrown::{HashMap, HashSet};
use itertools::{Itertools, iproduct};
use orbitry_engine::constraint::{Quota, Rules};

use super::{Facing, Piece, Problem};
use crate::{Error, Result};

pub(super) struct Board {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) wraps: bool,
    /// The number of ways to face: 1 or 4.
    pub(super) kinds: usize,
    /// For each offset between two cells, a bit for each way to face that attacks it.
    attacks: Vec<u8>,
    /// Where each cell is in that table, so that the difference of two is their offset.
    places: Vec<u32>,
    /// The forbidden sets of cells that the other rules do not imply, each in order.
    pub(super) forbidden: HashSet<Vec<usize>>,
    /// Those of two cells, which are conflicts, and the others.
    pairs: HashSet<[usize; 2]>,
    quotas: Vec<Quota>,
}

impl Board {
    pub(super) fn new(problem: &Problem) -> Result<Self> {
        let &Problem { rows, columns, wraps, .. } = problem;
        Problem::check_size(rows, columns, wraps || !problem.forbidden.is_empty())?;
        let width = 2 * columns - 1;
        let mut board = Self {
            rows,
            columns,
            wraps,
            kinds: if problem.faces { Facing::ALL.len() } else { 1 },
            attacks: vec![0; (2 * rows - 1) * width],
            places: iproduct!(0..rows, 0..columns).map(|(r, c)| (r * width + c) as u32).collect(),
            forbidden: HashSet::new(),
            pairs: HashSet::new(),
            quotas: Vec::new(),
        };
        for (offsets, reach) in [(&problem.steps, 1), (&problem.rays, usize::MAX)] {
            for (&(down, right), facing) in iproduct!(offsets.iter().unique(), Facing::ALL) {
                let (down, right) = facing.turn((down.into(), right.into()));
                if problem.faces {
                    board.attack((down, right), reach, facing);
                } else {
                    board.attack((down, right), reach, Facing::Up);
                    board.attack((down, -right), reach, Facing::Up);
                }
            }
        }
        board.forbid(&problem.forbidden)?;
        Ok(board)
    }

    /// Marks up to `reach` multiples of an offset.
    fn attack(&mut self, (down, right): (i64, i64), reach: usize, facing: Facing) {
        let (rows, columns) = (self.rows as i64, self.columns as i64);
        for times in (1..).take(reach) {
            let (mut down, mut right) = (times * down, times * right);
            if self.wraps {
                (down, right) = (down.rem_euclid(rows), right.rem_euclid(columns));
            }
            if (down, right) == (0, 0) || down.abs() >= rows || right.abs() >= columns {
                break;
            }
            // On a torus, each offset is also the one that goes round the other way.
            let laps = 0..=i64::from(self.wraps);
            for (up, left) in iproduct!(laps.clone(), laps) {
                if let Some(at) = self.offset((down - up * rows, right - left * columns)) {
                    self.attacks[at] |= 1 << facing as u8;
                }
            }
        }
    }

    fn offset(&self, (down, right): (i64, i64)) -> Option<usize> {
        let (rows, columns) = (self.rows as i64, self.columns as i64);
        let is_short = down.abs() < rows && right.abs() < columns;
        is_short.then(|| ((down + rows - 1) * (2 * columns - 1) + right + columns - 1) as usize)
    }

    /// Keeps the sets that say something new. The others would only hide symmetries.
    fn forbid(&mut self, sets: &[Vec<(usize, usize)>]) -> Result<()> {
        let cells = |set: &Vec<(usize, usize)>| {
            let cells = set.iter().map(|&(row, column)| self.cell(row, column));
            cells.process_results(|cells| cells.sorted().dedup().collect_vec())
        };
        let sets: Vec<_> = sets.iter().map(cells).try_collect()?;
        let mut starting: HashMap<usize, Vec<&[usize]>> = HashMap::new();
        for set in sets.iter().sorted_by_key(|set| set.len()) {
            let &first = set.first().ok_or_else(|| Error::input("a forbidden set has no cells"))?;
            let smaller = set.iter().filter_map(|cell| starting.get(cell));
            let mut smaller =
                smaller.flat_map(|all| all.iter().take_while(|own| own.len() < set.len()));
            let clash = |(&a, &b)| {
                iproduct!(self.choices_on(a), self.choices_on(b)).all(|(a, b)| self.conflict(a, b))
            };
            if smaller.any(|own| own.iter().all(|cell| set.binary_search(cell).is_ok()))
                || set.iter().tuple_combinations().any(clash)
                || !self.forbidden.insert(set.clone())
            {
                continue;
            }
            starting.entry(first).or_default().push(set);
            if let [a, b] = set[..] {
                self.pairs.insert([a, b]);
            } else {
                let choices = set.iter().flat_map(|&cell| self.choices_on(cell));
                self.quotas.push(Quota::new(set.len() - 1, choices));
            }
        }
        Ok(())
    }

    pub(super) fn cells(&self) -> usize {
        self.places.len()
    }

    fn cell(&self, row: usize, column: usize) -> Result<usize> {
        let off = || Error::input(format!("row {row}, column {column} is off the board"));
        (row < self.rows && column < self.columns)
            .then(|| row * self.columns + column)
            .ok_or_else(off)
    }

    pub(super) fn choices_on(&self, cell: usize) -> std::ops::Range<usize> {
        cell * self.kinds..(cell + 1) * self.kinds
    }

    /// The choice of a piece that may be off the board.
    pub(super) fn checked_choice(&self, piece: Piece) -> Result<usize> {
        self.cell(piece.row, piece.column).map(|_| self.choice(piece))
    }

    pub(super) fn choice(&self, Piece { row, column, facing }: Piece) -> usize {
        (row * self.columns + column) * self.kinds + facing as usize % self.kinds
    }

    pub(super) fn piece(&self, choice: usize) -> Piece {
        let (cell, kind) = self.cell_and_kind(choice);
        Piece { row: cell / self.columns, column: cell % self.columns, facing: Facing::ALL[kind] }
    }

    #[inline]
    pub(super) fn cell_and_kind(&self, choice: usize) -> (usize, usize) {
        (choice >> self.kinds.trailing_zeros(), choice & (self.kinds - 1))
    }

    /// Each way to face, with each offset that a piece then attacks.
    pub(super) fn attacks(&self) -> impl Iterator<Item = (Facing, (i64, i64))> {
        let (rows, columns) = (self.rows as i64, self.columns as i64);
        let offsets = iproduct!(1 - rows..rows, 1 - columns..columns).zip(&self.attacks);
        offsets.filter(|(_, ways)| **ways != 0).flat_map(|(offset, &ways)| {
            let facings = Facing::ALL.into_iter().filter(move |&own| ways >> own as u8 & 1 == 1);
            facings.map(move |facing| (facing, offset))
        })
    }

    pub(super) fn is_attacked(&self, facing: Facing, offset: (i64, i64)) -> bool {
        self.offset(offset).is_some_and(|at| self.attacks[at] >> facing as u8 & 1 == 1)
    }
}

impl Rules for Board {
    fn choices(&self) -> usize {
        self.cells() * self.kinds
    }

    #[inline]
    fn conflict(&self, a: usize, b: usize) -> bool {
        let ((a, a_kind), (b, b_kind)) = (self.cell_and_kind(a), self.cell_and_kind(b));
        let (a_place, b_place) = (self.places[a] as usize, self.places[b] as usize);
        let centre = self.attacks.len() / 2;
        let forth = self.attacks[centre + b_place - a_place] >> a_kind;
        let back = self.attacks[centre + a_place - b_place] >> b_kind;
        (forth | back) & 1 == 1
            || a == b
            || (!self.pairs.is_empty() && self.pairs.contains(&[a.min(b), a.max(b)]))
    }

    fn quotas(&self) -> &[Quota] {
        &self.quotas
    }

    /// Line by line, along the shorter side.
    fn order(&self) -> Vec<usize> {
        let line =
            |&choice: &usize| if self.columns > self.rows { self.piece(choice).column } else { 0 };
        (0..self.choices()).sorted_by_key(line).collect()
    }
}
