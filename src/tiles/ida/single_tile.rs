//! An iteration's tree in single-tile moves, for the depth-first loop.

use super::{
    automaton::{Automaton, Edge},
    depth_first::{Slide, Steps, Tree, only},
    heuristics::{Framed, Heuristic},
    worker::{Arrival, Reserve, Root},
};

pub(super) struct Node<S> {
    state: S,
    edge: Edge,
    /// The bound less the depth.
    remaining: u32,
}

pub(super) struct SingleTileTree<'a, H: Heuristic> {
    heuristic: H,
    custom: Option<&'a Framed>,
    automaton: Option<&'a Automaton>,
    labels: Vec<u32>,
    at_root: Option<H::State>,
    reserve: Reserve,
}

impl<'a, H: Heuristic> SingleTileTree<'a, H> {
    pub(super) fn new(heuristic: H, custom: Option<&'a Framed>, automaton: Option<&'a Automaton>) -> Self {
        Self { heuristic, custom, automaton, labels: Vec::new(), at_root: None, reserve: Reserve::NONE }
    }
}

impl<H: Heuristic> Tree for SingleTileTree<'_, H> {
    type Node = Node<H::State>;

    const SLICE_NODES: u64 = 1 << 20;

    fn set_board(&mut self, root: &Root) {
        self.labels.clone_from(&root.labels);
        self.at_root = Some(self.heuristic.start(&root.labels));
    }

    fn root(&mut self, root: &Root, bound: u32, reserve: Reserve, legal: Steps) -> (Self::Node, Steps) {
        self.reserve = reserve;
        let edge = self.automaton.map_or(Edge::default(), |automaton| automaton.start(root.blank));
        (Node { state: self.at_root.clone().expect("a board is set"), edge, remaining: bound }, legal)
    }

    #[inline(always)]
    fn child(&mut self, parent: &Self::Node, slide: Slide, legal: Steps) -> Result<(Self::Node, Steps), Arrival> {
        let Slide { step, from, to } = slide;
        let edge = match self.automaton {
            None => Edge::default(),
            Some(automaton) => automaton.follow(parent.edge, step).ok_or(Arrival::Forbidden)?,
        };
        self.labels.swap(from, to);
        let (state, remaining) = (self.heuristic.after(&parent.state, &self.labels, from, to), parent.remaining - 1);
        let (value, held) = (self.heuristic.value(&state), 2 * self.reserve.at(remaining));
        // The user's function is the costly one, so it sees only what the built-in heuristic lets through.
        if value + held > remaining
            || self.custom.is_some_and(|custom| value > 0 && custom.estimate(&self.labels) + held > remaining)
        {
            self.labels.swap(from, to);
            return Err(Arrival::Pruned);
        }
        Ok((Node { state, edge, remaining }, legal & !only(step.opposite())))
    }

    #[inline(always)]
    fn undo(&mut self, slide: Slide) {
        self.labels.swap(slide.from, slide.to);
    }

    #[inline(always)]
    fn is_goal(&self, node: &Self::Node) -> bool {
        node.remaining == 0
    }
}
