//! A board whose tiles are labelled by their goal cells, and the smaller or reversed problems that it leads to.

use crate::{Board, Move, Size, tiles::Frame};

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

    fn of(size: Size, home: usize, labels: Vec<u32>) -> Self {
        let blank = labels.iter().position(|&label| label as usize == home).expect("the labels are a permutation");
        Self { size, home, labels, blank }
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
        let (mut left, mut top) = self.size.xy(self.blank);
        let (mut right, mut bottom) = (left, top);
        for (x, y) in self.misplaced().map(|cell| self.size.xy(cell)) {
            (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), bottom.max(y));
        }
        let span = |low: usize, high: usize, side: usize| low.saturating_sub(margin)..side.min(high + margin + 1);
        self.part(span(left, right, self.size.width()), span(top, bottom, self.size.height()))
    }

    /// Every tile outside these columns and rows must be home.
    pub(super) fn part(&self, columns: std::ops::Range<usize>, rows: std::ops::Range<usize>) -> Self {
        let size = Size::new(columns.len(), rows.len()).expect("a part is no larger than the whole");
        let inner = |cell: usize| {
            let (x, y) = self.size.xy(cell);
            (y - rows.start) * size.width() + x - columns.start
        };
        let cells = rows.clone().flat_map(|y| columns.clone().map(move |x| y * self.size.width() + x));
        Self::of(size, inner(self.home), cells.map(|cell| inner(self.labels[cell] as usize) as u32).collect())
    }
}

pub(super) fn inverse(permutation: &[u32]) -> Vec<u32> {
    let mut inverse = vec![0; permutation.len()];
    for (index, &value) in permutation.iter().enumerate() {
        inverse[value as usize] = index as u32;
    }
    inverse
}
