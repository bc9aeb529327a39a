//! Depth-first search that expands many nodes at once, so that their table look-ups overlap.
//!
//! Each lane's stack is kept in move order, the earliest node on top. A step replaces the top few nodes
//! of every lane by their surviving children. So the top node is always a sound place to resume from,
//! and a goal makes everything below it on the stack unnecessary.

mod scalar;
mod stacks;
#[cfg(test)]
mod tests;
mod trail;
#[cfg(target_arch = "x86_64")]
mod vector;

use super::{
    automaton::Automaton,
    slice::{Counts, End, Slice},
    worker::{Arrival, Load, Reserve, Root, Worker},
};
use crate::{Move, Result, runtime::cpu::Level, tiles::pdb::TableSet};
use scalar::Scalar;
pub(super) use stacks::MOST_VECTOR_VIEWS;
use stacks::{Layout, Stacks};
use std::{ops::Range, sync::Arc};
use trail::Trail;

const SLICE_NODES: u64 = 1 << 21;

/// The dimensions of a worker.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    lanes: usize,
    /// The nodes that a step takes from each lane. Past a solution they are wasted, so small trees get few.
    width: usize,
    layout: Layout,
    level: Level,
}

impl Shape {
    pub(super) fn new(tables: &TableSet, load: Load, level: Level) -> Self {
        let size = tables.plan().size();
        let (lanes, width, bound) = match load {
            // Room for a random board's solution, which takes each tile about the length of the board.
            Load::ManyBoards => (8, 16, ((size.cells() - 1) * size.width().max(4)) as u32),
            Load::OneBoard { bound } => (2, 64, bound),
        };
        #[cfg(target_arch = "x86_64")]
        let is_vectorised = vector::Vectorised::suits(tables, level);
        #[cfg(not(target_arch = "x86_64"))]
        let is_vectorised = false;
        Self { lanes, width, layout: Layout::new(tables.plan(), bound, is_vectorised), level }
    }

    /// The largest bound that it can search to.
    pub(super) fn longest(self) -> u32 {
        self.layout.longest()
    }
}

/// The ways to make a step. They give the same nodes in the same order.
enum Kernel<'a> {
    Scalar(Scalar<'a>),
    #[cfg(target_arch = "x86_64")]
    Vectorised(Box<vector::Vectorised<'a>>),
}

pub(super) struct Batched<'a> {
    stacks: Stacks<'a>,
    kernel: Kernel<'a>,
    width: usize,
    is_open: Vec<bool>,
    trail: Trail,
}

impl<'a> Batched<'a> {
    pub(super) fn new(tables: &'a TableSet, automaton: &'a Automaton, shape: Shape) -> Result<Self> {
        let stacks = Stacks::new(tables, automaton, shape.lanes, shape.width, shape.layout)?;
        let kernel = match shape.layout.is_vectorised {
            #[cfg(target_arch = "x86_64")]
            true => Kernel::Vectorised(Box::new(vector::Vectorised::new(tables, automaton, &stacks, shape.level)?)),
            _ => Kernel::Scalar(Scalar::new(tables, &stacks, shape.level)?),
        };
        Ok(Self { stacks, kernel, width: shape.width, is_open: vec![false; shape.lanes], trail: Trail::default() })
    }

    /// Replaces the top `width` nodes of each of these lanes by their children within the bound.
    fn step(&mut self, lanes: Range<usize>, width: usize) {
        match &mut self.kernel {
            Kernel::Scalar(kernel) => kernel.step(&mut self.stacks, lanes, width),
            #[cfg(target_arch = "x86_64")]
            Kernel::Vectorised(kernel) => kernel.step(&mut self.stacks, lanes, width),
        }
    }
}

impl Worker for Batched<'_> {
    fn lanes(&self) -> usize {
        self.is_open.len()
    }

    fn open(&mut self, lane: usize, root: &Arc<Root>, bound: u32, reserve: Reserve) {
        match self.trail.begin(lane, root, bound, reserve) {
            Some(node) => self.stacks.replant(lane, node, bound, reserve),
            None => self.stacks.plant(lane, root, bound, reserve),
        }
        self.is_open[lane] = true;
    }

    fn descend(&mut self, lane: usize, step: Move, keep_later: bool) -> Arrival {
        assert!(!self.stacks.is_empty(lane), "the lane has a node to descend from");
        if keep_later {
            self.trail.leave();
        }
        if let Some((arrival, child)) = self.trail.follow(lane, step) {
            self.stacks.restore(lane, child);
            return arrival;
        }
        self.trail.keep_root(lane, || self.stacks.save(lane));
        let (allowed, siblings_from) = (self.stacks.allows(lane, step), self.stacks.len(lane) - 1);
        self.step(lane..lane + 1, 1);
        self.stacks.tallies[lane].counts = Counts::default();
        let mut arrival = if allowed { Arrival::Pruned } else { Arrival::Forbidden };
        self.stacks.retain(lane, siblings_from, |child| {
            if child == step {
                arrival = Arrival::Kept;
            }
            child == step || keep_later && child > step
        });
        self.trail.branch(lane, step, arrival, (!self.stacks.is_empty(lane)).then(|| self.stacks.save(lane)));
        arrival
    }

    fn run(&mut self) -> Option<(usize, Slice)> {
        self.trail.leave();
        if !self.is_open.contains(&true) {
            return None;
        }
        loop {
            for lane in (0..self.lanes()).filter(|&lane| self.is_open[lane]) {
                let counts = self.stacks.tallies[lane].counts;
                let end = if self.stacks.is_empty(lane) {
                    self.stacks.tallies[lane].found.take().map_or(End::Exhausted, End::Found)
                } else if counts.generated >= SLICE_NODES {
                    // A solution seen already comes after this node, so it will be seen again.
                    End::Paused(self.stacks.top_path(lane))
                } else {
                    continue;
                };
                self.stacks.retain(lane, 0, |_| false);
                self.is_open[lane] = false;
                return Some((lane, Slice(counts, end)));
            }
            self.step(0..self.lanes(), self.width);
        }
    }
}
