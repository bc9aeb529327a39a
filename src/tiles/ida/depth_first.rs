//! The textbook depth-first loop: one node at a time, on a board of any size, in either metric.

use super::{
    slice::{Counts, End, Path, Slice},
    worker::{Arrival, Reserve, Root, Worker},
};
use crate::{Move, Size};
use std::sync::Arc;

/// A set of the blank's steps, with a bit for each.
pub(super) type Steps = u8;

pub(super) const fn only(step: Move) -> Steps {
    1 << step as u8
}

/// One step of the blank, as the move of a tile from one cell to the next.
#[derive(Clone, Copy)]
pub(super) struct Slide {
    pub step: Move,
    pub from: usize,
    pub to: usize,
}

/// An iteration's tree in one metric. It holds the board at the current node.
pub(super) trait Tree {
    /// What it keeps of each node on the current path.
    type Node;

    /// The generated nodes after which a slice pauses.
    const SLICE_NODES: u64;

    /// Takes a new board. Otherwise the walk has gone back up to the last one.
    fn set_board(&mut self, root: &Root);

    /// The root of an iteration, and which of the `legal` steps to try from it.
    fn root(&mut self, root: &Root, bound: u32, reserve: Reserve, legal: Steps) -> (Self::Node, Steps);

    /// Makes a slide. Gives the child and which of the `legal` steps to try from it, or else takes the slide back.
    fn child(&mut self, parent: &Self::Node, slide: Slide, legal: Steps) -> Result<(Self::Node, Steps), Arrival>;

    /// Takes back the slide that led to the current node.
    fn undo(&mut self, slide: Slide);

    /// Whether the current node ends a solution whose length is the bound.
    fn is_goal(&self, node: &Self::Node) -> bool;
}

/// A node on the current path.
struct Frame<N> {
    node: N,
    blank: u32,
    /// The step that led here. The root's means nothing.
    step: Move,
    untried: Steps,
}

pub(super) struct DepthFirst<T: Tree> {
    tree: T,
    width: usize,
    /// For each cell, the steps that stay on the board.
    legal: Vec<Steps>,
    /// Kept between slices, since on a large board setting up costs more than a slice.
    root: Option<Arc<Root>>,
    path: Vec<Frame<T::Node>>,
    is_open: bool,
    /// Whether the last frame is a node that has yet to be counted as expanded.
    at_fresh_node: bool,
}

impl<T: Tree> DepthFirst<T> {
    pub(super) fn new(size: Size, tree: T) -> Self {
        let steps_from =
            |cell| Move::ALL.into_iter().filter(|&step| size.step(cell, step).is_some()).map(only).sum::<u8>();
        let legal = (0..size.cells()).map(steps_from).collect();
        Self { tree, width: size.width(), legal, root: None, path: Vec::new(), is_open: false, at_fresh_node: false }
    }

    /// Generates a child of the last frame, and goes there unless it is pruned.
    #[inline(always)]
    fn try_child(&mut self, step: Move) -> Arrival {
        let parent = &self.path[self.path.len() - 1];
        let to = parent.blank as usize;
        let from = to.wrapping_add([self.width.wrapping_neg(), usize::MAX, 1, self.width][step as usize]);
        match self.tree.child(&parent.node, Slide { step, from, to }, self.legal[from]) {
            Ok((node, untried)) => {
                self.path.push(Frame { node, blank: from as u32, step, untried });
                Arrival::Kept
            }
            Err(arrival) => arrival,
        }
    }

    /// Goes back to the parent. The root has none.
    #[inline(always)]
    fn back_up(&mut self) -> bool {
        let [.., parent, child] = &self.path[..] else { return false };
        self.tree.undo(Slide { step: child.step, from: child.blank as usize, to: parent.blank as usize });
        self.path.pop();
        true
    }

    #[inline(always)]
    fn is_at_goal(&self) -> bool {
        self.tree.is_goal(&self.path[self.path.len() - 1].node)
    }

    fn steps(&self) -> Path {
        Path(self.path[1..].iter().map(|frame| frame.step).collect())
    }

    #[inline(always)]
    fn untried(&mut self) -> &mut Steps {
        &mut self.path.last_mut().expect("an open lane holds the root").untried
    }
}

impl<T: Tree> Worker for DepthFirst<T> {
    fn lanes(&self) -> usize {
        1
    }

    fn open(&mut self, _lane: usize, root: &Arc<Root>, bound: u32, reserve: Reserve) {
        while self.back_up() {}
        if !self.root.as_ref().is_some_and(|known| Arc::ptr_eq(known, root)) {
            self.tree.set_board(root);
            self.root = Some(root.clone());
        }
        let (node, untried) = self.tree.root(root, bound, reserve, self.legal[root.blank]);
        self.path.clear();
        self.path.push(Frame { node, blank: root.blank as u32, step: Move::Up, untried });
        (self.is_open, self.at_fresh_node) = (true, true);
    }

    fn descend(&mut self, _lane: usize, step: Move, keep_later: bool) -> Arrival {
        let untried = *self.untried();
        *self.untried() &= if keep_later { !(2 * only(step) - 1) } else { 0 };
        let arrival = if untried & only(step) == 0 { Arrival::Forbidden } else { self.try_child(step) };
        self.at_fresh_node = arrival == Arrival::Kept;
        arrival
    }

    fn run(&mut self) -> Option<(usize, Slice)> {
        if !std::mem::take(&mut self.is_open) {
            return None;
        }
        if self.at_fresh_node && self.is_at_goal() {
            return Some((0, Slice(Counts::default(), End::Found(self.steps()))));
        }
        let mut counts = Counts { expanded: self.at_fresh_node.into(), generated: 0 };
        let end = loop {
            let untried = *self.untried();
            if untried == 0 {
                if self.back_up() {
                    continue;
                }
                break End::Exhausted;
            }
            *self.untried() &= untried - 1;
            let arrival = self.try_child(Move::ALL[untried.trailing_zeros() as usize & 3]);
            counts.generated += u64::from(arrival != Arrival::Forbidden);
            if arrival == Arrival::Kept {
                if self.is_at_goal() {
                    break End::Found(self.steps());
                }
                if counts.generated >= T::SLICE_NODES {
                    break End::Paused(self.steps());
                }
                counts.expanded += 1;
            }
        };
        Some((0, Slice(counts, end)))
    }
}
