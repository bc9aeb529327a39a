//! The lanes' stacks of nodes, and the first half of a step: taking nodes off and listing their moves.
//!
//! # Invariant
//!
//! Every node on a stack is *sound*: its edge is one of the automaton's and names the blank's cell; its words,
//! and its board if it has one, all describe one arrangement of the tiles; and it has from 1 to
//! [`Layout::longest`] moves remaining. [`Stacks::plant`] checks this of a root, and a step keeps it, since an
//! automaton's edge only ever leads to a neighbouring cell. All unchecked reads in this folder rest on it.

use crate::{
    Move, Result,
    runtime::store::Buffer,
    tiles::{
        Packed,
        ida::{
            automaton::{Automaton, Edge},
            slice::{Counts, Path},
            worker::{Reserve, Root},
        },
        pdb::{Plan, TableSet},
    },
};
use std::ops::Range;

pub(super) const REMAINING_AT: usize = 4;
pub(super) const SLACK_AT: usize = 6;
pub(super) const MOST_CHILDREN: usize = 4;
pub(super) const MOST_LANES: usize = 16;
/// The vector step keeps a byte for each view in two columns.
pub(in crate::tiles::ida) const MOST_VECTOR_VIEWS: usize = 8;

/// Where a node keeps what, in bytes.
///
/// | Bytes | Content |
/// |---|---|
/// | 0..4 | The automaton's edge that led here |
/// | 4..6 | Moves remaining: the bound less the depth |
/// | 6.. | For each view, its *slack*: half of what the bound exceeds depth plus estimate by, less the lane's [`Reserve`] |
/// | `words_at..` | A [`Word`](crate::tiles::pdb::Word) for each pattern of each view. The vector step has its own form |
/// | `board_at..` | A byte a cell, or for the scalar step on a small board, a [`Packed`] board |
/// | `path_at..` | Two bits for each move made, at the index of the moves then remaining |
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub words_at: usize,
    pub board_at: usize,
    pub path_at: usize,
    pub bytes: usize,
    pub is_vectorised: bool,
    /// Whether the board is [`Packed`]. All the tables' blocks are then small.
    pub is_packed: bool,
}

impl Layout {
    /// Nodes are a whole number of vector registers long, which makes them quick to copy.
    pub(super) fn new(plan: &Plan, bound: u32, is_vectorised: bool) -> Self {
        let cells = plan.size().cells();
        let is_packed = cells <= Packed::MAX_CELLS && !is_vectorised && !plan.has_ninth();
        let board_bytes = if is_packed { 8 } else { cells };
        let words_at = (SLACK_AT + plan.views()).next_multiple_of(8);
        let board_at = words_at + 8 * plan.parts().len();
        let path_at = board_at + board_bytes;
        Self {
            words_at,
            board_at,
            path_at,
            bytes: (path_at + bound.div_ceil(4) as usize).next_multiple_of(32),
            is_vectorised,
            is_packed,
        }
    }

    pub(super) fn longest(self) -> u32 {
        4 * (self.bytes - self.path_at) as u32
    }
}

/// What a lane has done since it was planted.
#[derive(Default)]
pub(super) struct Tally {
    pub counts: Counts,
    /// The earliest solution seen.
    pub found: Option<Path>,
    bound: u32,
}

/// A copy of a sound node, for the [`Stacks`] that it came from.
pub(super) struct SavedNode(Box<[u64]>);

pub(super) struct Stacks<'a> {
    tables: &'a TableSet,
    automaton: &'a Automaton,
    pub layout: Layout,
    width: usize,
    /// All lanes' stacks, each `stack_bytes` long.
    pub nodes: Buffer,
    stack_bytes: usize,
    /// The byte just past each lane's top node.
    pub tops: [usize; MOST_LANES],
    pub tallies: Vec<Tally>,
    /// For each lane that holds a reserve, the slack that a node sets free for its children, by its moves remaining.
    releases: Vec<Vec<u8>>,
    /// For each move of the current step, its parent's byte offset in `nodes`.
    pub parents: Vec<u32>,
    pub edges: Vec<Edge>,
    /// For each lane of the current step, one past its last move.
    pub ends: [usize; MOST_LANES],
}

impl<'a> Stacks<'a> {
    pub(super) fn new(
        tables: &'a TableSet,
        automaton: &'a Automaton,
        lanes: usize,
        width: usize,
        layout: Layout,
    ) -> Result<Self> {
        // A depth gains nodes only when it is empty, so none holds more than one step's children.
        let stack_bytes = ((layout.longest() as usize + 1) * MOST_CHILDREN * width) * layout.bytes;
        let most_moves = lanes * width * MOST_CHILDREN;
        assert!(automaton.size() == tables.plan().size() && lanes <= MOST_LANES && most_moves <= 1 << 16);
        assert!(lanes * stack_bytes <= u32::MAX as usize && layout.bytes.max(layout.longest() as usize) < 1 << 16);
        Ok(Self {
            tables,
            automaton,
            layout,
            width,
            nodes: Buffer::zeroed(lanes * stack_bytes / 8)?,
            stack_bytes,
            tops: std::array::from_fn(|lane| lane * stack_bytes),
            tallies: (0..lanes).map(|_| Tally::default()).collect(),
            releases: vec![Vec::new(); lanes],
            parents: vec![0; most_moves],
            edges: vec![Edge::default(); most_moves],
            ends: [0; MOST_LANES],
        })
    }

    /// Makes `root` the lane's only node.
    pub(super) fn plant(&mut self, lane: usize, root: &Root, bound: u32, reserve: Reserve) {
        let (plan, Layout { words_at, board_at, bytes, is_vectorised, .. }) = (self.tables.plan(), self.layout);
        let cells = plan.size().cells();
        let is_permutation =
            root.labels.iter().fold(0u64, |seen, &label| seen | 1 << label.min(63)) == (1 << cells) - 1;
        assert!(is_permutation && root.labels.len() == cells && root.labels[root.blank] as usize == plan.home());
        assert!((1..=self.layout.longest()).contains(&bound) && root.values.len() == plan.parts().len());
        let node = &mut bytemuck::cast_slice_mut::<_, u8>(&mut self.nodes)[lane * self.stack_bytes..][..bytes];
        node.fill(0);
        let mut put = |at: usize, field: &[u8]| node[at..][..field.len()].copy_from_slice(field);
        put(0, &self.automaton.start(root.blank).0.to_ne_bytes());
        put(REMAINING_AT, &(bound as u16).to_ne_bytes());
        for view in 0..plan.views() {
            let slack = (bound - self.tables.sum(view, &root.values)) / 2;
            let slack = u8::try_from(slack.saturating_sub(reserve.at(bound)));
            put(SLACK_AT + view, &[slack.expect("no search gets through 255 iterations")]);
        }
        for (index, (word, &value)) in self.tables.words(&root.labels).zip(&root.values).enumerate() {
            let word = match is_vectorised {
                #[cfg(target_arch = "x86_64")]
                true => super::vector::split_word(word, value, cells),
                _ => word.with_value(value).0,
            };
            put(words_at + 8 * index, &word.to_ne_bytes());
        }
        if self.layout.is_packed {
            put(board_at, &Packed::new(&root.labels, root.blank).0.to_ne_bytes());
        } else {
            root.labels.iter().enumerate().for_each(|(cell, &label)| put(board_at + cell, &[label as u8]));
        }
        self.tops[lane] = lane * self.stack_bytes + bytes;
        self.begin(lane, bound, reserve);
    }

    /// The same for a root that has been planted before, with this bound and reserve.
    pub(super) fn replant(&mut self, lane: usize, root: &SavedNode, bound: u32, reserve: Reserve) {
        self.restore(lane, Some(root));
        self.begin(lane, bound, reserve);
    }

    fn begin(&mut self, lane: usize, bound: u32, reserve: Reserve) {
        self.tallies[lane] = Tally { bound, ..Tally::default() };
        self.releases[lane].clear();
        if reserve.at(bound) > 0 {
            let release = |remaining: u32| (reserve.at(remaining) - reserve.at(remaining.saturating_sub(1))) as u8;
            self.releases[lane].extend((0..=bound).map(release));
        }
    }

    /// The lane's top node.
    pub(super) fn save(&self, lane: usize) -> SavedNode {
        SavedNode(self.nodes[(self.tops[lane] - self.layout.bytes) / 8..self.tops[lane] / 8].into())
    }

    /// Leaves this node alone on the lane's stack, or none.
    pub(super) fn restore(&mut self, lane: usize, node: Option<&SavedNode>) {
        let (bottom, words) = (lane * self.stack_bytes, node.map_or(&[][..], |node| &node.0));
        self.nodes[bottom / 8..][..words.len()].copy_from_slice(words);
        self.tops[lane] = bottom + 8 * words.len();
    }

    pub(super) fn len(&self, lane: usize) -> usize {
        (self.tops[lane] - lane * self.stack_bytes) / self.layout.bytes
    }

    pub(super) fn is_empty(&self, lane: usize) -> bool {
        self.tops[lane] == lane * self.stack_bytes
    }

    fn node(&self, at: usize) -> &[u8] {
        &self.nodes.bytes()[at..][..self.layout.bytes]
    }

    fn edge(&self, at: usize) -> Edge {
        Edge(bytemuck::pod_read_unaligned(&self.node(at)[..4]))
    }

    /// Whether the automaton lets the top node make this move.
    pub(super) fn allows(&self, lane: usize, step: Move) -> bool {
        self.automaton.follow(self.edge(self.tops[lane] - self.layout.bytes), step).is_some()
    }

    pub(super) fn top_path(&self, lane: usize) -> Path {
        self.path(lane, self.tops[lane] - self.layout.bytes)
    }

    /// Of the nodes from height `from` up, keeps those whose last move passes `keep`.
    pub(super) fn retain(&mut self, lane: usize, from: usize, mut keep: impl FnMut(Move) -> bool) {
        let bytes = self.layout.bytes;
        let first = lane * self.stack_bytes + from.min(self.len(lane)) * bytes;
        for at in (first..std::mem::replace(&mut self.tops[lane], first)).step_by(bytes) {
            if keep(self.edge(at).step()) {
                self.nodes.copy_within(at / 8..(at + bytes) / 8, self.tops[lane] / 8);
                self.tops[lane] += bytes;
            }
        }
    }

    /// The most nodes that one step takes.
    #[cfg(target_arch = "x86_64")]
    pub(super) fn most_taken(&self) -> usize {
        self.tallies.len() * self.width
    }

    /// Takes up to `width` nodes off a stack. Gives the offset of the lowest, and their number. They stay readable until a push.
    #[inline(always)]
    pub(super) fn take(&mut self, lane: usize, width: usize) -> (usize, usize) {
        assert!(width <= self.width && lane < self.tallies.len());
        let (bytes, bottom, top) = (self.layout.bytes, lane * self.stack_bytes, self.tops[lane]);
        let taken = width.min((top - bottom) / bytes);
        let first = top - taken * bytes;
        assert!(
            first + MOST_CHILDREN * taken * bytes <= bottom + self.stack_bytes,
            "the stack has room for the children"
        );
        self.tops[lane] = first;
        if !self.releases[lane].is_empty() {
            self.release(lane, first..top);
        }
        (first, taken)
    }

    /// Lets the nodes in these bytes spend the slack that their children need not hold. So no step knows of reserves.
    fn release(&mut self, lane: usize, nodes: Range<usize>) {
        let (views, releases) = (self.tables.plan().views(), &self.releases[lane]);
        for node in bytemuck::cast_slice_mut::<_, u8>(&mut self.nodes)[nodes].chunks_exact_mut(self.layout.bytes) {
            let freed = releases[usize::from(u16::from_ne_bytes([node[REMAINING_AT], node[REMAINING_AT + 1]]))];
            if freed > 0 {
                node[SLACK_AT..][..views].iter_mut().for_each(|slack| *slack = slack.saturating_add(freed));
            }
        }
    }

    #[inline(always)]
    pub(super) fn count(&mut self, lane: usize, expanded: usize, generated: usize) {
        self.tallies[lane].counts += Counts { expanded: expanded as u64, generated: generated as u64 };
    }

    /// Takes the nodes off the stacks and lists their moves, latest in move order first. Gives the number of moves.
    #[inline(always)]
    pub(super) fn pop(&mut self, lanes: Range<usize>, width: usize, bytes: usize) -> usize {
        assert_eq!(bytes, self.layout.bytes);
        let (stacks, followers) = (self.nodes.as_ptr().cast::<u8>(), self.automaton.edges().as_ptr());
        let (parents, edges) = (self.parents.as_mut_ptr(), self.edges.as_mut_ptr());
        let mut count = 0;
        for lane in lanes {
            let ((first, taken), before) = (self.take(lane, width), count);
            for at in (0..taken).map(|node| first + node * bytes) {
                // SAFETY: `at` is a sound node's offset. The automaton lets four edges be read from any first
                // follower. Each node adds at most four to `count`, and the lists have four places for each.
                unsafe {
                    let edge = stacks.add(at).cast::<Edge>().read();
                    edges
                        .add(count)
                        .copy_from_nonoverlapping(followers.add(self.automaton.first_follower(edge)), MOST_CHILDREN);
                    parents.add(count).cast::<[u32; MOST_CHILDREN]>().write([at as u32; MOST_CHILDREN]);
                    count += edge.followers();
                }
            }
            self.ends[lane] = count;
            self.count(lane, taken, count - before);
        }
        count
    }

    /// Takes the earliest goal among the nodes just pushed from byte `first` on. There must be one.
    ///
    /// With no moves and no slack left, every value is 0. All that lies below it comes later in move order.
    #[cold]
    pub(super) fn take_goal(&mut self, lane: usize, first: usize) {
        let (bytes, bottom, top) = (self.layout.bytes, lane * self.stack_bytes, self.tops[lane]);
        let goal = (first..top).step_by(bytes).rfind(|&at| self.remaining(at) == 0).expect("a goal was pushed");
        self.tallies[lane].found = Some(self.path(lane, goal));
        self.nodes.copy_within((goal + bytes) / 8..top / 8, bottom / 8);
        self.tops[lane] = bottom + (top - goal - bytes);
    }

    fn remaining(&self, at: usize) -> usize {
        bytemuck::pod_read_unaligned::<u16>(&self.node(at)[REMAINING_AT..SLACK_AT]).into()
    }

    fn path(&self, lane: usize, at: usize) -> Path {
        let path = &self.node(at)[self.layout.path_at..];
        let step = |index: usize| Move::ALL[usize::from(path[index / 4] >> (index % 4 * 2) & 3)];
        Path((self.remaining(at)..self.tallies[lane].bound as usize).rev().map(step).collect())
    }
}
