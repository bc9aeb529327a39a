//! An iteration's tree in multi-tile moves, for the depth-first loop.

use super::axis::Axis;
use crate::{
    Move,
    tiles::ida::{
        depth_first::{Slide, Steps, Tree, only},
        heuristics::Framed,
        worker::{Arrival, Reserve, Root},
    },
};

/// For each axis, its two steps.
const STEPS_ALONG: [Steps; 2] = [only(Move::Left) | only(Move::Right), only(Move::Up) | only(Move::Down)];

/// A lower bound that follows one depth-first walk.
pub(in crate::tiles::ida) trait MultiTileHeuristic {
    /// Hears of a new board. Otherwise the walk has gone back to the last one.
    fn start(&mut self, root: &Root);

    /// Hears of a new search from the root.
    fn open(&mut self, _root: &Root, _bound: u32) {}

    /// Hears that a tile slid to the next cell, as the walk goes down or back up.
    fn slid(&mut self, _label: u32, _from: usize, _to: usize, _axis: Axis) {}

    /// False only if no solution has exactly `moves` more moves, the first along `axis`. `moves` is positive.
    ///
    /// It is asked at the root, and on the lines that it has allowed.
    fn allows(&mut self, blank: usize, axis: Axis, moves: u32) -> bool;
}

pub(in crate::tiles::ida) struct Node {
    /// The moves that may still begin.
    moves_left: u32,
    /// The step that led here. The root has none.
    step: Option<Move>,
}

pub(in crate::tiles::ida) struct MultiTileTree<'a, H> {
    heuristic: H,
    custom: Option<&'a Framed>,
    home: usize,
    labels: Vec<u32>,
    /// The cells that do not hold their own label.
    misplaced: usize,
}

impl<'a, H: MultiTileHeuristic> MultiTileTree<'a, H> {
    pub(in crate::tiles::ida) fn new(home: usize, heuristic: H, custom: Option<&'a Framed>) -> Self {
        Self { heuristic, custom, home, labels: Vec::new(), misplaced: 0 }
    }

    /// Slides the tile on `from` to the blank's cell.
    #[inline(always)]
    fn slide(&mut self, from: usize, to: usize, axis: Axis) {
        let (label, home) = (self.labels[from] as usize, self.home);
        self.misplaced += usize::from(label == from) + usize::from(home == to);
        self.misplaced -= usize::from(label == to) + usize::from(home == from);
        self.labels.swap(from, to);
        self.heuristic.slid(label as u32, from, to, axis);
    }

    /// Those of the `legal` steps that begin a move along `axis`, unless a heuristic rules them out.
    #[inline(always)]
    fn turns(&mut self, blank: usize, legal: Steps, axis: Axis, moves_left: u32) -> Steps {
        let steps = legal & STEPS_ALONG[axis as usize];
        let is_allowed = moves_left > 0
            && steps != 0
            && self.heuristic.allows(blank, axis, moves_left)
            && self.custom.is_none_or(|custom| custom.estimate(&self.labels) <= moves_left);
        if is_allowed { steps } else { 0 }
    }
}

impl<H: MultiTileHeuristic> Tree for MultiTileTree<'_, H> {
    type Node = Node;

    const SLICE_NODES: u64 = 1 << 19;

    fn set_board(&mut self, root: &Root) {
        self.labels.clone_from(&root.labels);
        self.misplaced = (0..).zip(&root.labels).filter(|&(cell, &label)| cell != label).count();
        self.heuristic.start(root);
    }

    fn root(&mut self, root: &Root, bound: u32, _reserve: Reserve, legal: Steps) -> (Node, Steps) {
        self.heuristic.open(root, bound);
        let [across, down] = Axis::BOTH.map(|axis| self.turns(root.blank, legal, axis, bound));
        (Node { moves_left: bound, step: None }, across | down)
    }

    #[inline(always)]
    fn child(&mut self, parent: &Node, slide: Slide, legal: Steps) -> Result<(Node, Steps), Arrival> {
        let (Slide { step, from, to }, axis) = (slide, Axis::of(slide.step));
        let child = Node { moves_left: parent.moves_left - u32::from(parent.step != Some(step)), step: Some(step) };
        self.slide(from, to, axis);
        let untried = legal & only(step) | self.turns(from, legal, axis.other(), child.moves_left);
        if untried == 0 && !self.is_goal(&child) {
            self.undo(slide);
            return Err(Arrival::Pruned);
        }
        Ok((child, untried))
    }

    #[inline(always)]
    fn undo(&mut self, slide: Slide) {
        self.slide(slide.to, slide.from, Axis::of(slide.step));
    }

    #[inline(always)]
    fn is_goal(&self, node: &Node) -> bool {
        self.misplaced == 0 && node.moves_left == 0
    }
}
