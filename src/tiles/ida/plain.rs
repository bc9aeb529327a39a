//! The textbook depth-first loop: one node at a time, on a board of any size, with any estimator.

use super::{
    Arrival, Counts, Engine, Path, Root, Worker,
    automaton::Edge,
    estimators::Estimator,
    ledger::{End, Slice},
};
use crate::Move;
use std::sync::Arc;

const SLICE_NODES: u64 = 1 << 20;
const NO_MOVES_LEFT: u8 = 0;

/// A node on the current path.
#[derive(Clone, Copy)]
struct Frame<S> {
    state: S,
    blank: u32,
    edge: Edge,
    /// The move that led here.
    step: Move,
    /// A bit for each move still to try.
    untried: u8,
}

pub(super) struct Plain<'a, E: Estimator> {
    engine: &'a Engine,
    estimator: &'a E,
    /// Kept between slices, since on a large board setting up costs more than a slice.
    root: Option<Arc<Root>>,
    labels: Vec<u32>,
    path: Vec<Frame<E::State>>,
    bound: u32,
    is_open: bool,
    /// Whether the last frame is a node that has yet to be counted as expanded.
    at_fresh_node: bool,
    /// For each cell, a bit for each move that stays on the board.
    legal: Vec<u8>,
}

impl<'a, E: Estimator> Plain<'a, E> {
    pub(super) fn new(engine: &'a Engine, estimator: &'a E) -> Self {
        let moves_from =
            |cell| Move::ALL.into_iter().filter(|&step| engine.size.step(cell, step).is_some()).map(bit).sum();
        let legal = (0..engine.size.cells()).map(moves_from).collect();
        let (labels, path) = (Vec::new(), Vec::new());
        Self { engine, estimator, root: None, labels, path, bound: 0, is_open: false, at_fresh_node: false, legal }
    }

    /// Generates a child of the last frame, and goes there unless it is pruned.
    #[inline(always)]
    fn try_child(&mut self, step: Move) -> Arrival {
        let parent = &self.path[self.path.len() - 1];
        let edge = match &self.engine.automaton {
            None => Edge::default(),
            Some(automaton) => match automaton.follow(parent.edge, step) {
                None => return Arrival::Forbidden,
                Some(edge) => edge,
            },
        };
        let (to, width) = (parent.blank as usize, self.engine.size.width());
        let from = to.wrapping_add([width.wrapping_neg(), usize::MAX, 1, width][step as usize]);
        self.labels.swap(from, to);
        let state = self.estimator.after(&parent.state, &self.labels, from, to);
        if self.path.len() as u32 + self.estimator.value(&state) > self.bound {
            self.labels.swap(from, to);
            return Arrival::Pruned;
        }
        self.path.push(Frame {
            state,
            blank: from as u32,
            edge,
            step,
            untried: self.legal[from] & !bit(step.opposite()),
        });
        Arrival::Kept
    }

    /// Goes back to the parent. The root has none.
    #[inline(always)]
    fn back_up(&mut self) -> bool {
        let [.., parent, child] = &self.path[..] else { return false };
        self.labels.swap(parent.blank as usize, child.blank as usize);
        self.path.pop();
        true
    }

    fn moves(&self) -> Path {
        Path(self.path[1..].iter().map(|frame| frame.step).collect())
    }

    fn last(&mut self) -> &mut Frame<E::State> {
        self.path.last_mut().expect("an open lane holds the root")
    }
}

fn bit(step: Move) -> u8 {
    1 << step as u8
}

impl<E: Estimator> Worker for Plain<'_, E> {
    fn lanes(&self) -> usize {
        1
    }

    fn open(&mut self, _lane: usize, root: &Arc<Root>, bound: u32) {
        while self.back_up() {}
        if !self.root.as_ref().is_some_and(|known| Arc::ptr_eq(known, root)) {
            let edge = self.engine.automaton.as_ref().map_or(Edge::default(), |automaton| automaton.start(root.blank));
            let state = self.estimator.start(&root.labels);
            self.path = vec![Frame { state, blank: root.blank as u32, edge, step: Move::Up, untried: NO_MOVES_LEFT }];
            self.labels.clone_from(&root.labels);
            self.root = Some(root.clone());
        }
        self.path[0].untried = self.legal[root.blank];
        (self.bound, self.is_open, self.at_fresh_node) = (bound, true, true);
    }

    fn descend(&mut self, _lane: usize, step: Move, keep_later: bool) -> Arrival {
        let untried = self.last().untried;
        self.last().untried &= if keep_later { !(2 * bit(step) - 1) } else { NO_MOVES_LEFT };
        let arrival = if untried & bit(step) == 0 { Arrival::Forbidden } else { self.try_child(step) };
        self.at_fresh_node = arrival == Arrival::Kept;
        arrival
    }

    fn run(&mut self) -> Option<(usize, Slice)> {
        if !std::mem::take(&mut self.is_open) {
            return None;
        }
        let mut counts = Counts { expanded: self.at_fresh_node.into(), generated: 0 };
        let end = loop {
            let untried = self.last().untried;
            if untried == NO_MOVES_LEFT {
                if self.back_up() {
                    continue;
                }
                break End::Exhausted;
            }
            self.last().untried &= untried - 1;
            let arrival = self.try_child(Move::ALL[untried.trailing_zeros() as usize & 3]);
            counts.generated += u64::from(arrival != Arrival::Forbidden);
            if arrival == Arrival::Kept {
                if self.path.len() as u32 > self.bound {
                    break End::Found(self.moves());
                }
                if counts.generated >= SLICE_NODES {
                    break End::Paused(self.moves());
                }
                counts.expanded += 1;
            }
        };
        Some((0, Slice(counts, end)))
    }
}
