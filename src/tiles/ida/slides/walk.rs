//! The depth-first loop of the multi-tile metric.

use super::{Axis, Gauge};
use crate::{
    Move, Size,
    tiles::ida::{
        Arrival, Counts, Path, Root, Worker,
        ledger::{End, Slice},
    },
};
use std::sync::Arc;

const SLICE_NODES: u64 = 1 << 19;
/// For each axis, the bits of its two steps.
const STEPS_ALONG: [u8; 2] = [0b0110, 0b1001];

/// A node on the current path.
#[derive(Clone, Copy)]
struct Frame {
    blank: u32,
    /// The moves that may still begin.
    moves_left: u32,
    /// The step that led here. The root has none.
    step: Option<Move>,
    /// A bit for each step still to try.
    untried: u8,
}

pub(in crate::tiles::ida) struct Walk<G> {
    gauge: G,
    width: usize,
    home: usize,
    /// For each cell, a bit for each step that stays on the board.
    legal: Vec<u8>,
    root: Option<Arc<Root>>,
    labels: Vec<u32>,
    /// The cells that do not hold their own label.
    misplaced: usize,
    path: Vec<Frame>,
    is_open: bool,
    /// Whether the last frame is a node that has yet to be counted as expanded.
    at_fresh_node: bool,
}

fn bit(step: Move) -> u8 {
    1 << step as u8
}

impl<G: Gauge> Walk<G> {
    pub(in crate::tiles::ida) fn new(size: Size, home: usize, gauge: G) -> Self {
        let steps_from = |cell| Move::ALL.into_iter().filter(|&step| size.step(cell, step).is_some()).map(bit).sum();
        Self {
            gauge,
            width: size.width(),
            home,
            legal: (0..size.cells()).map(steps_from).collect(),
            root: None,
            labels: Vec::new(),
            misplaced: 0,
            path: Vec::new(),
            is_open: false,
            at_fresh_node: false,
        }
    }

    /// Slides the tile on `from` to the blank's cell.
    #[inline(always)]
    fn slide(&mut self, from: usize, to: usize, axis: Axis) {
        let (label, home) = (self.labels[from] as usize, self.home);
        self.misplaced += usize::from(label == from) + usize::from(home == to);
        self.misplaced -= usize::from(label == to) + usize::from(home == from);
        self.labels.swap(from, to);
        self.gauge.slid(label as u32, from, to, axis);
    }

    /// The steps that begin a move along `axis`, unless the gauge rules them out.
    #[inline(always)]
    fn turns(&mut self, blank: usize, axis: Axis, moves_left: u32) -> u8 {
        let steps = self.legal[blank] & STEPS_ALONG[axis as usize];
        if moves_left > 0 && steps != 0 && self.gauge.allows(blank, axis, moves_left) { steps } else { 0 }
    }

    /// Generates a child of the last frame, and goes there unless it is a dead end.
    #[inline(always)]
    fn try_child(&mut self, step: Move) -> Arrival {
        let (parent, axis) = (*self.last(), Axis::of(step));
        let (to, moves_left) = (parent.blank as usize, parent.moves_left - u32::from(parent.step != Some(step)));
        let from = to.wrapping_add([self.width.wrapping_neg(), usize::MAX, 1, self.width][step as usize]);
        self.slide(from, to, axis);
        let untried = self.legal[from] & bit(step) | self.turns(from, axis.other(), moves_left);
        if untried == 0 && (moves_left > 0 || self.misplaced > 0) {
            self.slide(to, from, axis);
            return Arrival::Pruned;
        }
        self.path.push(Frame { blank: from as u32, moves_left, step: Some(step), untried });
        Arrival::Kept
    }

    /// Goes back to the parent. The root has none.
    #[inline(always)]
    fn back_up(&mut self) -> bool {
        let [.., parent, Frame { blank, step: Some(step), .. }] = self.path[..] else { return false };
        self.slide(parent.blank as usize, blank as usize, Axis::of(step));
        self.path.pop();
        true
    }

    #[inline(always)]
    fn is_solved(&mut self) -> bool {
        self.misplaced == 0 && self.last().moves_left == 0
    }

    fn steps(&self) -> Path {
        Path(self.path.iter().filter_map(|frame| frame.step).collect())
    }

    #[inline(always)]
    fn last(&mut self) -> &mut Frame {
        self.path.last_mut().expect("an open lane holds the root")
    }
}

impl<G: Gauge> Worker for Walk<G> {
    fn lanes(&self) -> usize {
        1
    }

    fn open(&mut self, _lane: usize, root: &Arc<Root>, bound: u32) {
        while self.back_up() {}
        if !self.root.as_ref().is_some_and(|known| Arc::ptr_eq(known, root)) {
            self.labels.clone_from(&root.labels);
            self.misplaced = (0..).zip(&root.labels).filter(|&(cell, &label)| cell != label).count();
            self.gauge.start(root);
            self.root = Some(root.clone());
        }
        self.gauge.open(root, bound);
        let untried = self.turns(root.blank, Axis::Row, bound) | self.turns(root.blank, Axis::Column, bound);
        self.path.clear();
        self.path.push(Frame { blank: root.blank as u32, moves_left: bound, step: None, untried });
        (self.is_open, self.at_fresh_node) = (true, true);
    }

    fn descend(&mut self, _lane: usize, step: Move, keep_later: bool) -> Arrival {
        let untried = self.last().untried;
        self.last().untried &= if keep_later { !(2 * bit(step) - 1) } else { 0 };
        let arrival = if untried & bit(step) == 0 { Arrival::Forbidden } else { self.try_child(step) };
        self.at_fresh_node = arrival == Arrival::Kept;
        arrival
    }

    fn run(&mut self) -> Option<(usize, Slice)> {
        if !std::mem::take(&mut self.is_open) {
            return None;
        }
        if self.at_fresh_node && self.is_solved() {
            return Some((0, Slice(Counts::default(), End::Found(self.steps()))));
        }
        let mut counts = Counts { expanded: self.at_fresh_node.into(), generated: 0 };
        let end = loop {
            let untried = self.last().untried;
            if untried == 0 {
                if self.back_up() {
                    continue;
                }
                break End::Exhausted;
            }
            self.last().untried &= untried - 1;
            counts.generated += 1;
            if self.try_child(Move::ALL[untried.trailing_zeros() as usize & 3]) == Arrival::Kept {
                if self.is_solved() {
                    break End::Found(self.steps());
                }
                if counts.generated >= SLICE_NODES {
                    break End::Paused(self.steps());
                }
                counts.expanded += 1;
            }
        };
        Some((0, Slice(counts, end)))
    }
}
