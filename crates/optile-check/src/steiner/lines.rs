//! A graph whose vertices are the crossings of some vertical and horizontal lines.

use super::Cell;
use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
};

/// The cost of what cannot be done. Real costs are far lower, and three of these add without overflow.
pub(super) const NEVER: i32 = 1 << 29;

pub(super) fn distance(a: Cell, b: Cell) -> i32 {
    ((a.0 - b.0).abs() + (a.1 - b.1).abs()) as i32
}

/// Every subset of `set`, with itself and the empty one.
pub(super) fn subsets(set: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), move |&part| (part > 0).then(|| (part - 1) & set))
}

/// Every way to cut `set` into two parts that are not empty, once each.
pub(super) fn splits(set: usize) -> impl Iterator<Item = (usize, usize)> {
    subsets(set).map(move |part| (part, set - part)).skip(1).take_while(|(part, rest)| part > rest)
}

pub(super) struct Lines {
    pub cells: Vec<Cell>,
    neighbours: Vec<Vec<usize>>,
}

impl Lines {
    pub(super) fn through(points: &[Cell]) -> Self {
        let xs: BTreeSet<i64> = points.iter().map(|point| point.0).collect();
        let ys: BTreeSet<i64> = points.iter().map(|point| point.1).collect();
        let cells: Vec<Cell> = xs.iter().flat_map(|&x| ys.iter().map(move |&y| (x, y))).collect();
        let mut neighbours = vec![Vec::new(); cells.len()];
        for from in 0..cells.len() {
            let above = Some(from + 1).filter(|to| to % ys.len() != 0);
            let right = Some(from + ys.len()).filter(|&to| to < cells.len());
            for to in above.into_iter().chain(right) {
                neighbours[from].push(to);
                neighbours[to].push(from);
            }
        }
        Self { cells, neighbours }
    }

    pub(super) fn vertex(&self, cell: Cell) -> usize {
        self.cells.binary_search(&cell).expect("the lines were drawn through this cell")
    }

    /// Dijkstra's algorithm from all vertices at once, at `price` a step, never entering `closed`.
    pub(super) fn spread(&self, cost: &mut [i32], price: i32, closed: &[usize]) {
        let reached = (0..cost.len()).filter(|&vertex| cost[vertex] < NEVER);
        let mut queue: BinaryHeap<_> = reached.map(|vertex| Reverse((cost[vertex], vertex))).collect();
        while let Some(Reverse((so_far, from))) = queue.pop() {
            for &to in &self.neighbours[from] {
                let further = so_far + price * distance(self.cells[from], self.cells[to]);
                if further < cost[to] && !closed.contains(&to) {
                    cost[to] = further;
                    queue.push(Reverse((further, to)));
                }
            }
        }
    }
}

/// Lowers `cost`, vertex by vertex, to `left` + `right`.
pub(super) fn join(cost: &mut [i32], left: &[i32], right: &[i32]) {
    for (cost, (left, right)) in cost.iter_mut().zip(left.iter().zip(right)) {
        *cost = (*cost).min(left + right);
    }
}
