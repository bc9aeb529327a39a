//! Depth-first search that expands many nodes at once, so that their table look-ups overlap.
//!
//! Each lane's stack is kept in move order, the earliest node on top. A step replaces the top few nodes
//! of every lane by their surviving children. So the top node is always a sound place to resume from,
//! and a goal makes everything below it on the stack unnecessary.

mod kernel;

use super::{
    Arrival, Automaton, Counts, Root, Worker,
    engine::Load,
    ledger::{End, Slice},
};
use crate::{Move, Result, cpu::Level, pdb::TableSet};
use kernel::{Kernel, Layout};
use std::sync::Arc;

const SLICE_NODES: u64 = 1 << 21;

/// The dimensions of a worker.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    lanes: usize,
    /// The nodes that a step takes from each lane. Past a solution they are wasted, so small trees get few.
    width: usize,
    /// The largest bound that its nodes have room for.
    pub longest: u32,
}

impl Shape {
    pub(super) fn new(tables: &TableSet, load: Load) -> Self {
        let var = |name: &str, default: usize| std::env::var(name).map_or(default, |v| v.parse().unwrap());
        let (lanes, width, bound) = match load {
            Load::ManyBoards => (var("QL", 8), var("QW", 16), 4 * tables.plan().size().cells() as u32),
            Load::OneBoard { bound } => (var("SL", 2), var("SW", 64), bound),
        };
        Self { lanes, width, longest: Layout::new(tables.plan(), bound).longest() }
    }
}

pub(super) struct Batched<'a> {
    kernel: Kernel<'a>,
    width: usize,
    is_open: Vec<bool>,
}

impl<'a> Batched<'a> {
    pub(super) fn new(tables: &'a TableSet, automaton: &'a Automaton, shape: Shape, level: Level) -> Result<Self> {
        Ok(Self {
            kernel: Kernel::new(tables, automaton, shape, level)?,
            width: shape.width,
            is_open: vec![false; shape.lanes],
        })
    }
}

impl Worker for Batched<'_> {
    fn lanes(&self) -> usize {
        self.is_open.len()
    }

    fn open(&mut self, lane: usize, root: &Arc<Root>, bound: u32) {
        self.kernel.plant(lane, root, bound);
        self.is_open[lane] = true;
    }

    fn descend(&mut self, lane: usize, step: Move, keep_later: bool) -> Arrival {
        let (allowed, siblings_from) = (self.kernel.allows(lane, step), self.kernel.len(lane) - 1);
        self.kernel.step(lane..lane + 1, 1);
        self.kernel.tallies[lane].counts = Counts::default();
        let mut arrival = if allowed { Arrival::Pruned } else { Arrival::Forbidden };
        self.kernel.retain(lane, siblings_from, |child| {
            if child == step {
                arrival = Arrival::Kept;
            }
            child == step || keep_later && child > step
        });
        arrival
    }

    fn run(&mut self) -> Option<(usize, Slice)> {
        if !self.is_open.contains(&true) {
            return None;
        }
        loop {
            for lane in (0..self.lanes()).filter(|&lane| self.is_open[lane]) {
                let counts = self.kernel.tallies[lane].counts;
                let end = if self.kernel.is_empty(lane) {
                    self.kernel.tallies[lane].found.take().map_or(End::Exhausted, End::Found)
                } else if counts.generated >= SLICE_NODES {
                    // A solution seen already comes after this node, so it will be seen again.
                    End::Paused(self.kernel.top_path(lane))
                } else {
                    continue;
                };
                self.kernel.retain(lane, 0, |_| false);
                self.is_open[lane] = false;
                return Some((lane, Slice(counts, end)));
            }
            self.kernel.step(0..self.lanes(), self.width);
        }
    }
}
