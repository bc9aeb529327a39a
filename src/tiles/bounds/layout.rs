//! A board whose tiles are labelled by their goal cells, and the smaller or reversed problems that it leads to.

use crate::{
    Board, Move, Size,
    tiles::{Frame, Symmetry},
};
use std::ops::Range;

/// The goal is `0, 1, 2, ...`, and the blank's label is `home`.
#[derive(Clone)]
pub(crate) struct Layout {
    pub size: Size,
    pub home: usize,
    pub labels: Vec<u32>,
    pub blank: usize,
}

impl Layout {
    /// Its moves are those of the frame's view.
    pub(crate) fn new(frame: &Frame, board: &Board) -> Self {
        Self::of(frame.size(), frame.home(), frame.labels(board))
    }

    pub(crate) fn of(size: Size, home: usize, labels: Vec<u32>) -> Self {
        let blank = labels.iter().position(|&label| label as usize == home).expect("the labels are a permutation");
        Self { size, home, labels, blank }
    }

    /// The problem that `moves` solve when the blank starts on `blank`, in the least rectangle that holds its way with
    /// a margin of one cell. `None` if that has more than `most_cells`.
    pub(crate) fn solved_by(size: Size, blank: usize, moves: &[Move], most_cells: usize) -> Option<Self> {
        let (columns, rows) = rectangle(size, way(size, blank, moves), 1);
        let part = Size::new(columns.len(), rows.len()).ok().filter(|part| part.cells() <= most_cells)?;
        let (x, y) = size.xy(way(size, blank, moves).last()?);
        let home = (y - rows.start) * part.width() + x - columns.start;
        let mut layout = Self::of(part, home, (0..part.cells() as u32).collect());
        layout.play(&undone(moves));
        Some(layout)
    }

    /// The same problem, turned or mirrored.
    pub(crate) fn under(&self, symmetry: Symmetry) -> Self {
        let (image, mut labels) = (|cell: usize| symmetry.cell(self.size, cell), vec![0; self.labels.len()]);
        for (cell, &label) in self.labels.iter().enumerate() {
            labels[image(cell)] = image(label as usize) as u32;
        }
        Self::of(symmetry.size(self.size), image(self.home), labels)
    }

    pub(crate) fn is_solved(&self) -> bool {
        self.misplaced().next().is_none()
    }

    fn misplaced(&self) -> impl Iterator<Item = usize> {
        (0..self.labels.len()).filter(|&cell| self.labels[cell] as usize != cell)
    }

    /// The moves must be legal.
    pub(crate) fn play(&mut self, moves: &[Move]) {
        for &step in moves {
            let next = self.size.step(self.blank, step).expect("the move stays on the board");
            self.labels.swap(self.blank, next);
            self.blank = next;
        }
    }

    /// The Manhattan distance, as its horizontal and vertical parts.
    pub(crate) fn manhattan(&self) -> [u64; 2] {
        self.manhattan_of(|_| true)
    }

    /// The same for some of the labels.
    pub(crate) fn manhattan_of(&self, counts: impl Fn(usize) -> bool) -> [u64; 2] {
        self.misplaced().filter(|&cell| cell != self.blank && counts(self.labels[cell] as usize)).fold(
            [0, 0],
            |[across, down], cell| {
                let ((x, y), (goal_x, goal_y)) = (self.size.xy(cell), self.size.xy(self.labels[cell] as usize));
                [across + x.abs_diff(goal_x) as u64, down + y.abs_diff(goal_y) as u64]
            },
        )
    }

    /// The problem of getting from the goal to this board.
    pub(crate) fn reversed(&self) -> Self {
        Self::of(self.size, self.blank, inverse(&self.labels))
    }

    /// The same board with a goal whose blank is on cell 0, and the moves that lead from that goal to the true one.
    pub(crate) fn cornered(&self) -> (Self, Vec<Move>) {
        let (x, y) = self.size.xy(self.home);
        let mut goal = Self::of(self.size, self.home, (0..self.labels.len() as u32).collect());
        goal.play(&[vec![Move::Up; y], vec![Move::Left; x]].concat());
        let new_label = inverse(&goal.labels);
        let labels = self.labels.iter().map(|&label| new_label[label as usize]).collect();
        (Self::of(self.size, 0, labels), [vec![Move::Right; x], vec![Move::Down; y]].concat())
    }

    /// The least rectangle that holds the blank and every misplaced tile, with up to `margin` cells more on each side.
    /// With a margin it is solvable if the board is, and its solutions are the board's.
    pub(crate) fn cropped(&self, margin: usize) -> Self {
        let (columns, rows) = rectangle(self.size, self.misplaced().chain([self.blank]), margin);
        self.part(columns, rows)
    }

    /// Every tile outside these columns and rows must be home.
    pub(super) fn part(&self, columns: Range<usize>, rows: Range<usize>) -> Self {
        let size = Size::new(columns.len(), rows.len()).expect("a part is no larger than the whole");
        let inner = |cell: usize| {
            let (x, y) = self.size.xy(cell);
            (y - rows.start) * size.width() + x - columns.start
        };
        let cells = rows.clone().flat_map(|y| columns.clone().map(move |x| y * self.size.width() + x));
        Self::of(size, inner(self.home), cells.map(|cell| inner(self.labels[cell] as usize) as u32).collect())
    }
}

/// The columns and rows that hold these cells, with up to `margin` more on each side.
pub(crate) fn rectangle(size: Size, cells: impl Iterator<Item = usize>, margin: usize) -> (Range<usize>, Range<usize>) {
    let (mut left, mut top, mut right, mut bottom) = (usize::MAX, usize::MAX, 0, 0);
    for (x, y) in cells.map(|cell| size.xy(cell)) {
        (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), bottom.max(y));
    }
    let span = |low: usize, high: usize, side: usize| low.saturating_sub(margin)..side.min(high + margin + 1);
    (span(left, right, size.width()), span(top, bottom, size.height()))
}

/// The blank's cell at the start and after each move. The moves must be legal.
pub(crate) fn way(size: Size, blank: usize, moves: &[Move]) -> impl Iterator<Item = usize> {
    let after = moves.iter().scan(blank, move |cell, &step| {
        *cell = size.step(*cell, step).expect("the move stays on the board");
        Some(*cell)
    });
    std::iter::once(blank).chain(after)
}

/// The moves that undo these.
pub(crate) fn undone(moves: &[Move]) -> Vec<Move> {
    moves.iter().rev().map(|step| step.opposite()).collect()
}

pub(super) fn inverse(permutation: &[u32]) -> Vec<u32> {
    let mut inverse = vec![0; permutation.len()];
    for (index, &value) in permutation.iter().enumerate() {
        inverse[value as usize] = index as u32;
    }
    inverse
}
