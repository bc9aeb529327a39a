//! The bound that needs no table, for a board of any size.
//!
//! A move along a column carries at most one tile over each border between two rows, and all the same way. So the
//! moves down are at least the most tiles that must go down over any one border, and likewise up, left and right.

use super::{axis::Axis, tree::MultiTileHeuristic};
use crate::{Size, tiles::ida::worker::Root};

/// For each border, the tiles that must cross it in one direction.
#[derive(Default)]
struct Queues {
    lengths: Vec<u32>,
    /// How many borders have each length, so that the longest is known at once.
    with_length: Vec<u32>,
    longest: u32,
}

impl Queues {
    /// Each journey crosses the borders in a range.
    fn new(lines: usize, journeys: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut changes = vec![0i32; lines];
        for (first, end) in journeys.filter(|(first, end)| first < end) {
            changes[first] += 1;
            changes[end] -= 1;
        }
        let add = |length: &mut i32, change: &i32| {
            *length += change;
            Some(*length as u32)
        };
        let lengths: Vec<u32> = changes.iter().scan(0, add).collect();
        let longest = lengths.iter().copied().max().unwrap_or(0);
        let mut with_length = vec![0; longest as usize + 1];
        lengths.iter().for_each(|&length| with_length[length as usize] += 1);
        Self { lengths, with_length, longest }
    }

    #[inline(always)]
    fn change(&mut self, border: usize, by: i32) {
        let before = self.lengths[border];
        let after = before.wrapping_add_signed(by);
        self.lengths[border] = after;
        if after as usize == self.with_length.len() {
            self.with_length.push(0);
        }
        self.with_length[before as usize] -= 1;
        self.with_length[after as usize] += 1;
        if after > self.longest || self.with_length[self.longest as usize] == 0 {
            self.longest = after;
        }
    }
}

pub(crate) struct Crossings {
    size: Size,
    home: usize,
    /// Each cell's column and row.
    places: Vec<[u32; 2]>,
    /// For each axis: toward higher places, and toward lower ones. Border `b` lies between places `b` and `b + 1`.
    queues: [[Queues; 2]; 2],
}

impl Crossings {
    pub(in crate::tiles::ida) fn new(size: Size, home: usize) -> Self {
        let places = (0..size.cells()).map(|cell| size.xy(cell)).map(|(x, y)| [x as u32, y as u32]).collect();
        Self { size, home, places, queues: Default::default() }
    }

    /// No solution has fewer multi-tile moves. Only the goal gets 0.
    pub(crate) fn of(size: Size, home: usize, labels: &[u32]) -> u32 {
        let mut crossings = Self::new(size, home);
        crossings.count(labels);
        let [across, down] = Axis::BOTH.map(|axis| crossings.needed(axis));
        (across + down).max((2 * across.max(down)).saturating_sub(1))
    }

    fn count(&mut self, labels: &[u32]) {
        self.queues = Axis::BOTH.map(|axis| {
            let lines = [self.size.width(), self.size.height()][axis as usize];
            let place = |cell: usize| self.places[cell][axis as usize] as usize;
            let tiles = labels.iter().enumerate().filter(|&(_, &label)| label as usize != self.home);
            let journeys = tiles.map(|(cell, &label)| (place(cell), place(label as usize)));
            [Queues::new(lines, journeys.clone()), Queues::new(lines, journeys.map(|(at, goal)| (goal, at)))]
        });
    }

    #[inline(always)]
    fn needed(&self, axis: Axis) -> u32 {
        let [rising, falling] = &self.queues[axis as usize];
        rising.longest + falling.longest
    }
}

impl MultiTileHeuristic for Crossings {
    fn start(&mut self, root: &Root) {
        self.count(&root.labels);
    }

    #[inline(always)]
    fn slid(&mut self, label: u32, from: usize, to: usize, axis: Axis) {
        let [from, to, goal] = [from, to, label as usize].map(|cell| self.places[cell][axis as usize]);
        let border = from.min(to);
        let belongs_above = goal > border;
        let by = if belongs_above == (to > from) { -1 } else { 1 };
        self.queues[axis as usize][usize::from(!belongs_above)].change(border as usize, by);
    }

    #[inline(always)]
    fn allows(&mut self, _blank: usize, axis: Axis, moves: u32) -> bool {
        self.needed(axis) <= moves.div_ceil(2) && self.needed(axis.other()) <= moves / 2
    }
}
