//! Manhattan distance, plus two moves for each tile that must leave its goal line to let others pass
//! (Hansson, Mayer and Yung, 1992).

use super::{heuristic::Heuristic, manhattan::Manhattan};
use crate::Size;

pub(crate) struct LinearConflict(Manhattan);

impl LinearConflict {
    pub(crate) const LONGEST_SIDE: usize = 64;

    /// Neither side may exceed [`LinearConflict::LONGEST_SIDE`].
    pub(crate) fn new(size: Size, home: usize) -> Self {
        Self(Manhattan::new(size, home))
    }

    pub(crate) fn of(size: Size, home: usize, labels: &[u32]) -> u32 {
        Self::new(size, home).start(labels)
    }

    /// The part of the bound that is moves on one axis. The rest is moves on the other.
    pub(super) fn on_axis(&self, axis: usize, labels: &[u32]) -> u32 {
        let Manhattan { size, home, places } = &self.0;
        let tiles = labels.iter().zip(places).filter(|&(&label, _)| label as usize != *home);
        let distances = tiles.map(|(&label, place)| place[axis].abs_diff(places[label as usize][axis]));
        let lines = 0..[size.width(), size.height()][axis] as u32;
        distances.chain(lines.map(|line| 2 * self.leavers(axis, line, |cell| labels[cell]))).sum()
    }

    /// How many tiles must leave a line: those at home in it, less the most that are already in order.
    ///
    /// The line is all cells whose coordinate on `axis` is `line`.
    #[inline(always)]
    fn leavers(&self, axis: usize, line: u32, label_on: impl Fn(usize) -> u32) -> u32 {
        let Manhattan { size, home, places } = &self.0;
        let (first, stride, length) = match axis {
            0 => (line as usize, size.width(), size.height()),
            _ => (line as usize * size.width(), 1, size.width()),
        };
        // Patience sorting, with the piles' tops as a set of bits.
        let (mut at_home, mut tops) = (0, 0u64);
        for label in (0..length).map(|along| label_on(first + along * stride) as usize) {
            if label != *home && places[label][axis] == line {
                let place = 1 << places[label][1 - axis];
                let above = tops & !(place - 1);
                tops = tops ^ above & above.wrapping_neg() | place;
                at_home += 1;
            }
        }
        at_home - tops.count_ones()
    }
}

impl Heuristic for LinearConflict {
    type State = u32;

    fn start(&self, labels: &[u32]) -> u32 {
        let lines =
            |axis, count: usize| (0..count as u32).map(move |line| self.leavers(axis, line, |cell| labels[cell]));
        self.0.start(labels) + 2 * lines(0, self.0.size.width()).chain(lines(1, self.0.size.height())).sum::<u32>()
    }

    #[inline(always)]
    fn after(&self, value: &u32, labels: &[u32], from: usize, to: usize) -> u32 {
        let (places, value) = (&self.0.places, self.0.after(value, labels, from, to));
        // Only the tile's own goal line across the move can change.
        let axis = usize::from(places[from][0] == places[to][0]);
        let line = places[labels[to] as usize][axis];
        if line != places[from][axis] && line != places[to][axis] {
            return value;
        }
        let before = |cell| labels[if cell == from || cell == to { from + to - cell } else { cell }];
        value + 2 * self.leavers(axis, line, |cell| labels[cell]) - 2 * self.leavers(axis, line, before)
    }

    fn value(&self, value: &u32) -> u32 {
        *value
    }
}
