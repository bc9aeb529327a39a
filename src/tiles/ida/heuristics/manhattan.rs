//! The sum of the tiles' distances from home.

use super::heuristic::Heuristic;
use crate::Size;

/// Far past any bound that is searched, and even, so that larger sums can be cut down with their parity kept.
const CEILING: u64 = 1 << 31;

pub(crate) struct Manhattan {
    pub(super) size: Size,
    pub(super) home: usize,
    /// Each cell's column and row, to spare the search a division.
    pub(super) places: Vec<[u32; 2]>,
}

impl Manhattan {
    pub(crate) fn new(size: Size, home: usize) -> Self {
        let places = (0..size.cells()).map(|cell| size.xy(cell)).map(|(x, y)| [x as u32, y as u32]).collect();
        Self { size, home, places }
    }

    pub(crate) fn of(size: Size, home: usize, labels: &[u32]) -> u32 {
        let tiles = labels.iter().enumerate().filter(|&(_, &label)| label as usize != home);
        let sum: u64 = tiles.map(|(cell, &label)| size.distance(cell, label as usize) as u64).sum();
        sum.min(CEILING + sum % 2) as u32
    }

    #[inline(always)]
    fn distance(&self, cell: usize, label: u32) -> u32 {
        let ([x, y], [goal_x, goal_y]) = (self.places[cell], self.places[label as usize]);
        x.abs_diff(goal_x) + y.abs_diff(goal_y)
    }
}

impl Heuristic for Manhattan {
    type State = u32;

    fn start(&self, labels: &[u32]) -> u32 {
        Self::of(self.size, self.home, labels)
    }

    #[inline(always)]
    fn after(&self, sum: &u32, labels: &[u32], from: usize, to: usize) -> u32 {
        sum + self.distance(to, labels[to]) - self.distance(from, labels[to])
    }

    fn value(&self, sum: &u32) -> u32 {
        *sum
    }
}
