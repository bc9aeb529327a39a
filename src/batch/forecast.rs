//! Predicts what the boards still to come will cost, from what boards like them have cost.
//!
//! Boards are alike when their Manhattan distances are close. That tells a 3x3 board from a 5x5 one, and a light
//! scramble from a random board. Among random boards of one size it says little, so those are all taken as alike.

use super::boards::Entry;
use crate::Board;
use std::collections::{BTreeMap, VecDeque};

/// Distances within this ratio of each other are alike.
const ALIKE: f64 = 1.25;
/// How the nodes grow with each move of distance: random 5x5 boards are 39 further than 4x4 ones, and cost about
/// 10^6 times as much.
const GROWTH: f64 = 1.4;
/// Reading and printing a board cost about as much as this many nodes.
const OVERHEAD_NODES: f64 = 200.0;
/// Past this, a time says nothing.
const MOST_SECONDS: f64 = 1e9;

#[derive(Default)]
pub(super) struct Forecast {
    /// The distance of each board that is read and not yet answered, in order.
    waiting: VecDeque<u32>,
    /// How many boards of each distance the latest window had.
    window: BTreeMap<u32, u64>,
    /// The boards after that window. They are taken to be like it.
    later: u64,
    /// For each distance, the boards searched and their cost in nodes.
    searched: BTreeMap<u32, (f64, f64)>,
}

impl Forecast {
    /// Hears of the next boards' distances, and how many boards follow them.
    pub(super) fn expect(&mut self, distances: Vec<u32>, later: u64) {
        self.window = counted(&distances);
        (self.waiting, self.later) = (distances.into(), later);
    }

    /// Hears that the next board is answered, and of the nodes that it took if it had to be searched.
    pub(super) fn advance(&mut self, nodes: Option<u64>) {
        if let (Some(distance), Some(nodes)) = (self.waiting.pop_front(), nodes) {
            let (boards, cost) = self.searched.entry(distance).or_default();
            (*boards, *cost) = (*boards + 1.0, *cost + nodes as f64 + OVERHEAD_NODES);
        }
    }

    /// The time that the boards left will take, when those searched so far took `seconds`.
    pub(super) fn seconds_left(&self, seconds: f64) -> Option<f64> {
        let cost_of = |boards: &BTreeMap<u32, u64>| -> Option<f64> {
            boards.iter().map(|(&distance, &count)| Some(self.cost(distance)? * count as f64)).sum()
        };
        let share_of_window = self.later as f64 / self.window.values().sum::<u64>().max(1) as f64;
        let left = cost_of(&counted(&self.waiting))? + cost_of(&self.window)? * share_of_window;
        let spent: f64 = self.searched.values().map(|&(_, cost)| cost).sum();
        Some(seconds * left / spent).filter(|&left| left < MOST_SECONDS)
    }

    /// The mean cost of boards like this one, or else that of the nearest kind, scaled for the gap.
    fn cost(&self, distance: u32) -> Option<f64> {
        let alike = |distance: u32| (f64::from(distance) / ALIKE) as u32..=(f64::from(distance) * ALIKE) as u32;
        let nearest = *self.searched.keys().min_by_key(|known| known.abs_diff(distance))?;
        let known = alike(nearest);
        let gap = f64::from(distance) - f64::from(distance.clamp(*known.start(), *known.end()));
        let sample = self.searched.range(if gap == 0.0 { alike(distance) } else { known });
        let (boards, cost) = sample.fold((0.0, 0.0), |sums, (_, one)| (sums.0 + one.0, sums.1 + one.1));
        let (boards, cost) = if boards > 0.0 { (boards, cost) } else { self.searched[&nearest] };
        Some((cost / boards * GROWTH.powf(gap)).max(OVERHEAD_NODES))
    }
}

fn counted<'a>(distances: impl IntoIterator<Item = &'a u32>) -> BTreeMap<u32, u64> {
    let mut counts = BTreeMap::new();
    distances.into_iter().for_each(|&distance| *counts.entry(distance).or_default() += 1);
    counts
}

/// The Manhattan distance of each board from its goal, and 0 for an invalid one or a partial goal.
pub(super) fn distances(window: &[Entry]) -> Vec<u32> {
    let mut distances = Vec::with_capacity(window.len());
    for alike in window.chunk_by(Entry::shares_goal) {
        let problems = || alike.iter().filter_map(|entry| entry.problem.as_ref().ok());
        let Some(goal) =
            problems().next().and_then(|first| first.goal.board(first.board.size()).ok()).filter(Board::is_permutation)
        else {
            distances.extend(alike.iter().map(|_| 0));
            continue;
        };
        let size = goal.size();
        let homes: Vec<(usize, usize)> = goal.cells_by_tile().iter().map(|&cell| size.xy(cell as usize)).collect();
        distances.extend(problems().map(|problem| {
            let mut sum = 0;
            for (y, row) in problem.board.tiles().chunks(size.width()).enumerate() {
                for (x, &tile) in row.iter().enumerate().filter(|&(_, &tile)| tile != 0) {
                    let home = homes[tile as usize];
                    sum += home.0.abs_diff(x) + home.1.abs_diff(y);
                }
            }
            sum.try_into().unwrap_or(u32::MAX)
        }));
    }
    distances
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds left after the first boards have taken these nodes, in one second.
    fn left(distances: &[u32], nodes: &[u64], later: u64) -> Option<f64> {
        let mut forecast = Forecast::default();
        forecast.expect(distances.into(), later);
        nodes.iter().for_each(|&nodes| forecast.advance(Some(nodes)));
        forecast.seconds_left(1.0)
    }

    #[test]
    fn boards_are_weighed_by_how_far_they_are_from_the_goal() {
        assert_eq!(left(&[37, 36], &[], 0), None);
        assert_eq!(left(&[37, 35, 40, 33], &[5000, 5000], 4), Some(3.0));
        // Easy boards say that a hard one will take far longer than all of them, and the other way round.
        assert!(left(&[14, 14, 14, 60], &[0, 0, 0], 0).unwrap() > 1e4);
        assert!(left(&[76, 14, 14, 14], &[1 << 36], 0).unwrap() < 1e-4);
        let mixed = left(&[76, 14, 14, 14, 74], &[1 << 36, 0, 0], 0).unwrap();
        assert!((0.99..1.01).contains(&mixed), "{mixed}");
    }
}
