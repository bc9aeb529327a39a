//! The way down to the last unit that was opened.
//!
//! An iteration has up to a hundred thousand units, most of them tiny, and neighbours share all but their last few moves.
//! Walking down to each from the root would take a dozen steps of one node each.

use super::stacks::SavedNode;
use crate::{
    Move,
    tiles::ida::worker::{Arrival, Reserve, Root},
};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Trail {
    /// The root, the bound and the reserve.
    tree: Option<(Arc<Root>, u32, Reserve)>,
    /// The nodes from the root down.
    nodes: Vec<SavedNode>,
    /// The move from each node, and what became of it. Only the last may have no node after it.
    steps: Vec<(Move, Arrival)>,
    /// The lane that is on its way down, and its depth.
    walker: Option<(usize, usize)>,
}

impl Trail {
    /// Hears that a lane is at the root of a tree. Gives the root's node if it is known.
    pub(super) fn begin(&mut self, lane: usize, root: &Arc<Root>, bound: u32, reserve: Reserve) -> Option<&SavedNode> {
        if !self.tree.as_ref().is_some_and(|tree| Arc::ptr_eq(&tree.0, root) && (tree.1, tree.2) == (bound, reserve)) {
            self.tree = Some((root.clone(), bound, reserve));
            self.nodes.clear();
            self.steps.clear();
        }
        self.walker = Some((lane, 0));
        self.nodes.first()
    }

    /// Hears that no lane holds just a node of the trail any more.
    pub(super) fn leave(&mut self) {
        self.walker = None;
    }

    /// Moves the lane on, if the trail has this move from its node. Gives what became of the child, and any child kept.
    pub(super) fn follow(&mut self, lane: usize, step: Move) -> Option<(Arrival, Option<&SavedNode>)> {
        let (_, depth) = self.walker.as_mut().filter(|walker| walker.0 == lane)?;
        let &(_, arrival) = self.steps.get(*depth).filter(|known| known.0 == step)?;
        *depth += 1;
        Some((arrival, self.nodes.get(*depth)))
    }

    /// Takes the root's node, if the lane is there and the trail lacks it.
    pub(super) fn keep_root(&mut self, lane: usize, node: impl FnOnce() -> SavedNode) {
        if self.walker == Some((lane, 0)) && self.nodes.is_empty() {
            self.nodes.push(node());
        }
    }

    /// Replaces what lies below the lane's node by a move that it has just made.
    pub(super) fn branch(&mut self, lane: usize, step: Move, arrival: Arrival, child: Option<SavedNode>) {
        let Some((_, depth)) = self.walker.as_mut().filter(|walker| walker.0 == lane) else { return };
        self.steps.truncate(*depth);
        *depth += 1;
        self.nodes.truncate(*depth);
        // A goal is kept, but leaves no node on the stack.
        if child.is_some() || arrival != Arrival::Kept {
            self.steps.push((step, arrival));
            self.nodes.extend(child);
        }
    }
}
