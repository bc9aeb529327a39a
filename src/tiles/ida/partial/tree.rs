//! An iteration's tree for a partial goal, for the depth-first loop.
//!
//! While the blank passes tiles of one class, only its own cell changes what the goal can tell apart. So of all such *runs*
//! between two cells, a shortest solution takes a shortest, and the first shortest solution takes the first of those. In
//! multi-tile moves, a run only never comes back to a cell.

use super::{
    heuristic::{PartialHeuristic, Reader, Rows},
    placement::Numbering,
    table::Grid,
};
use crate::{
    Move,
    runtime::cpu::{self, Level},
    tiles::{
        Metric,
        ida::{
            automaton::{Automaton, Edge},
            depth_first::{Slide, Steps, Tree, only},
            worker::{Arrival, Reserve, Root},
        },
        partial::BLANK,
    },
};

/// The blank's last steps, as far back as they passed one class. Distances are from its start, through that class.
#[derive(Clone, Copy)]
struct Run {
    class: u32,
    /// The cells that are no farther than the blank. In multi-tile moves, those that it has visited.
    reached: u64,
    /// Those that are as far, and those among them whose first path comes before the blank's.
    frontier: u64,
    earlier: u64,
}

pub(in crate::tiles::ida) struct Node {
    /// The moves that may still begin.
    remaining: u32,
    step: Option<Move>,
    edge: Edge,
    run: Run,
    /// Of [`Formula::steps`](super::Formula::steps).
    steps: u32,
    rows: Rows,
    is_goal: bool,
}

pub(in crate::tiles::ida) struct PartialTree<'a> {
    heuristic: &'a PartialHeuristic,
    /// With one, only the first of equally short paths is kept.
    automaton: Option<&'a Automaton>,
    level: Level,
    /// Up to 64 cells. A larger board's runs are not pruned.
    grid: Option<Grid>,
    on_board: Vec<u32>,
    reader: Option<Reader<'a>>,
}

impl<'a> PartialTree<'a> {
    pub(in crate::tiles::ida) fn new(
        heuristic: &'a PartialHeuristic,
        automaton: Option<&'a Automaton>,
        level: Level,
    ) -> Self {
        let size = heuristic.classes.size();
        let grid = (size.cells() <= Numbering::MAX_CELLS).then(|| Grid::new(size));
        Self { heuristic, automaton, level, grid, on_board: Vec::new(), reader: None }
    }

    #[inline(always)]
    fn reader(&self) -> &Reader<'a> {
        self.reader.as_ref().expect("a board is set")
    }

    /// Slides the tile on `from` to the blank's cell.
    #[inline(always)]
    fn slide(&mut self, from: usize, to: usize) {
        if let (Some(reader), Some(_)) = (&mut self.reader, self.grid) {
            reader.masks[self.on_board[from] as usize] ^= 1 << from | 1 << to;
        }
        self.on_board.swap(from, to);
    }

    /// The run after a slide that is about to be made, unless a better one leads to the same cell.
    #[inline(always)]
    fn extend(&self, run: Run, Slide { from, to, .. }: Slide) -> Option<Run> {
        let Some(grid) = self.grid else { return Some(run) };
        let (class, blank, cell) = (self.on_board[from], 1 << to, 1 << from);
        let run = if class == run.class { run } else { Run { class, reached: blank, frontier: blank, earlier: 0 } };
        if self.heuristic.metric == Metric::MultiTile {
            return (run.reached & cell == 0).then_some(Run { reached: run.reached | cell, ..run });
        }
        let frontier = grid.around(run.frontier) & self.reader().masks[class as usize] & !run.reached;
        let beaten = if self.automaton.is_some() { grid.around(run.earlier) } else { 0 };
        // Move order is that of the cells' numbers.
        let earlier = (beaten | grid.around(blank) & (cell - 1)) & frontier;
        (frontier & !beaten & cell != 0).then_some(Run { class, reached: run.reached | frontier, frontier, earlier })
    }

    /// Which of the `legal` steps to try from the current node. It sets whether that is a goal.
    #[inline(always)]
    fn onward(&self, node: &mut Node, blank: usize, legal: Steps) -> Steps {
        let reader = self.reader();
        let by_formula = reader.formula.moves(node.steps, blank);
        node.is_goal = by_formula == 0 && node.remaining == 0;
        let may_begin =
            node.remaining > 0 && by_formula <= node.remaining && reader.value(&node.rows, blank) <= node.remaining;
        let begun = if may_begin { legal } else { 0 };
        match node.step {
            None => begun,
            Some(step) if self.heuristic.metric == Metric::SingleTile => begun & !only(step.opposite()),
            Some(step) => begun & !only(step.opposite()) | legal & only(step),
        }
    }

    #[inline(always)]
    fn make(&mut self, parent: &Node, slide: Slide, legal: Steps) -> Result<(Node, Steps), Arrival> {
        let Slide { step, from, to } = slide;
        let edge = self.automaton.map_or(Some(parent.edge), |automaton| automaton.follow(parent.edge, step));
        let (edge, run) = (edge.ok_or(Arrival::Forbidden)?, self.extend(parent.run, slide).ok_or(Arrival::Forbidden)?);
        let (class, goes_on) =
            (self.on_board[from], self.heuristic.metric == Metric::MultiTile && parent.step == Some(step));
        self.slide(from, to);
        let (reader, remaining) = (self.reader(), parent.remaining - u32::from(!goes_on));
        let steps = parent.steps + reader.formula.cost(class, to) - reader.formula.cost(class, from);
        let mut child = Node { remaining, step: Some(step), edge, run, steps, rows: parent.rows, is_goal: false };
        reader.update(&mut child.rows, class);
        let untried = self.onward(&mut child, from, legal);
        if untried == 0 && !child.is_goal {
            self.undo(slide);
            return Err(Arrival::Pruned);
        }
        Ok((child, untried))
    }
}

impl Tree for PartialTree<'_> {
    type Node = Node;

    const SLICE_NODES: u64 = 1 << 19;

    fn set_board(&mut self, root: &Root) {
        self.on_board.clone_from(&root.labels);
        self.reader = Some(self.heuristic.reader(&root.labels));
    }

    fn root(&mut self, root: &Root, bound: u32, _reserve: Reserve, legal: Steps) -> (Node, Steps) {
        let (reader, edge) =
            (self.reader(), self.automaton.map_or(Edge::default(), |automaton| automaton.start(root.blank)));
        let (run, steps) =
            (Run { class: BLANK, reached: 0, frontier: 0, earlier: 0 }, reader.formula.steps(&self.on_board));
        let mut node = Node { remaining: bound, step: None, edge, run, steps, rows: reader.rows(), is_goal: false };
        let untried = self.onward(&mut node, root.blank, legal);
        (node, untried)
    }

    #[inline(always)]
    fn child(&mut self, parent: &Node, slide: Slide, legal: Steps) -> Result<(Node, Steps), Arrival> {
        cpu::accelerated(
            self.level,
            #[inline(always)]
            || self.make(parent, slide, legal),
        )
    }

    #[inline(always)]
    fn undo(&mut self, slide: Slide) {
        self.slide(slide.to, slide.from);
    }

    #[inline(always)]
    fn is_goal(&self, node: &Node) -> bool {
        node.is_goal
    }
}
