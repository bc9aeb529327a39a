//! The inner loops of the batched search. None of them branches on a node's fate.
//!
//! # Invariant
//!
//! Every node on a stack is *sound*: its board is a permutation; its edge is one of the automaton's and
//! names the blank's cell; each of its words describes that board; and it has from 1 to
//! [`Layout::longest`] moves remaining. [`Kernel::plant`] checks this of a root, and a step keeps it, since
//! an automaton's edge only ever leads to a neighbouring cell. All unchecked reads rest on it.

use super::Shape;
use crate::{
    Move, Result,
    cpu::{self, Level},
    ida::{Automaton, Counts, Path, Root, automaton::Edge},
    pdb::{Blocks, Entries, MAX_CELLS, Orders, Plan, TableSet, Word},
    store::Buffer,
    tiles::Packed,
};
use std::ops::Range;

/// Nodes are a whole number of vector registers long, which makes them quick to copy.
const CHUNK: usize = 32;
const REMAINING_AT: usize = 4;
const SLACK_AT: usize = 6;
const MOST_CHILDREN: usize = 4;
const MOST_LANES: usize = 16;

/// Where a node keeps what, in bytes.
///
/// | Bytes | Content |
/// |---|---|
/// | 0..4 | The automaton's edge that led here |
/// | 4..6 | Moves remaining: the bound less the depth |
/// | 6.. | For each view, its *slack*: half of what the bound exceeds depth plus estimate by |
/// | `words_at..` | A [`Word`] for each pattern of each view |
/// | `board_at..` | A [`Packed`] board, or on larger boards a byte a cell |
/// | `path_at..` | Two bits for each move made, at the index of the moves then remaining |
#[derive(Clone, Copy)]
pub(super) struct Layout {
    words_at: usize,
    board_at: usize,
    path_at: usize,
    bytes: usize,
}

impl Layout {
    pub(super) fn new(plan: &Plan, bound: u32) -> Self {
        let cells = plan.size().cells();
        let words_at = (SLACK_AT + plan.views()).next_multiple_of(8);
        let board_at = words_at + 8 * plan.parts().len();
        let path_at = board_at + if cells <= Packed::MAX_CELLS { 8 } else { cells };
        Self { words_at, board_at, path_at, bytes: (path_at + bound.div_ceil(4) as usize).next_multiple_of(CHUNK) }
    }

    pub(super) fn longest(self) -> u32 {
        4 * (self.bytes - self.path_at) as u32
    }
}

/// All that a look-up needs, for one tile in one view.
#[derive(Clone, Copy)]
struct Probe<'a> {
    bits: &'a [u8],
    direct: &'a [u16],
    blocks: &'a Blocks,
    orders: &'a Orders,
    block_entries: usize,
    word_at: u16,
    cell_of: [u8; MAX_CELLS],
}

/// The move that made a child, and its look-up in flight.
#[derive(Clone, Copy, Default)]
struct Pending {
    byte: *const u8,
    word_at: u16,
    bit: u8,
    label: u8,
    from: u8,
    to: u8,
    lane: u8,
}

/// What a lane has done since it was planted.
#[derive(Default)]
pub(super) struct Tally {
    pub counts: Counts,
    /// The earliest solution seen.
    pub found: Option<Path>,
    bound: u32,
}

pub(super) struct Kernel<'a> {
    tables: &'a TableSet,
    automaton: &'a Automaton,
    level: Level,
    layout: Layout,
    width: usize,
    /// Indexed by view and label.
    probes: Vec<[Probe<'a>; MAX_CELLS]>,
    /// All lanes' stacks, each `stack_bytes` long.
    stacks: Buffer,
    stack_bytes: usize,
    /// The byte just past each lane's top node.
    tops: [usize; MOST_LANES],
    pub tallies: Vec<Tally>,
    // The rest is indexed by child, and has room for `MOST_CHILDREN` of every node that a step takes.
    /// The parent's byte offset in `stacks` times `MOST_LANES`, plus its lane.
    parents: Vec<u32>,
    edges: Vec<Edge>,
    children: Buffer,
    pending: Vec<Pending>,
    alive: Vec<u16>,
}

impl<'a> Kernel<'a> {
    pub(super) fn new(tables: &'a TableSet, automaton: &'a Automaton, shape: Shape, level: Level) -> Result<Self> {
        let (plan, Shape { lanes, width, longest }) = (tables.plan(), shape);
        let layout = Layout::new(plan, longest);
        let probe = |index: usize| {
            let (part, word_at) = (&plan.parts()[index], (layout.words_at + 8 * index) as u16);
            let table = tables.table(part);
            let (blocks, orders) = (&*table.blocks, table.orders);
            assert!(
                table.pattern.entries == Entries::ZeroAwareBits
                    && blocks.count() * orders.count() <= 8 * table.bytes().len()
            );
            let (bits, direct, block_entries) = (table.bytes(), &blocks.direct[..], orders.count());
            Probe { bits, direct, blocks, orders, block_entries, word_at, cell_of: part.cell_of }
        };
        let mut probes = vec![[probe(0); MAX_CELLS]; plan.views()];
        for (index, part) in plan.parts().iter().enumerate() {
            part.labels.iter().for_each(|&label| probes[part.view][usize::from(label)] = probe(index));
        }
        // A depth gains nodes only when it is empty, so none holds more than one step's children.
        let stack_bytes = (longest as usize + 1) * MOST_CHILDREN * width * layout.bytes;
        let most_children = lanes * width * MOST_CHILDREN;
        assert!(automaton.size() == plan.size() && lanes <= MOST_LANES && most_children <= 1 << 16);
        assert!(lanes * stack_bytes * MOST_LANES <= u32::MAX as usize && layout.bytes.max(longest as usize) < 1 << 16);
        Ok(Self {
            tables,
            automaton,
            level,
            layout,
            width,
            probes,
            stacks: Buffer::zeroed(lanes * stack_bytes / 8)?,
            stack_bytes,
            tops: std::array::from_fn(|lane| lane * stack_bytes),
            tallies: (0..lanes).map(|_| Tally::default()).collect(),
            parents: vec![0; most_children],
            edges: vec![Edge::default(); most_children],
            children: Buffer::zeroed(most_children * layout.bytes / 8)?,
            pending: vec![Pending::default(); most_children],
            alive: vec![0; most_children],
        })
    }

    /// Makes `root` the lane's only node.
    pub(super) fn plant(&mut self, lane: usize, root: &Root, bound: u32) {
        let (plan, Layout { words_at, board_at, bytes, .. }) = (self.tables.plan(), self.layout);
        let cells = plan.size().cells();
        let is_permutation =
            root.labels.iter().fold(0u64, |seen, &label| seen | 1 << label.min(63)) == (1 << cells) - 1;
        assert!(is_permutation && root.labels.len() == cells && root.labels[root.blank] as usize == plan.home());
        assert!((1..=self.layout.longest()).contains(&bound) && root.values.len() == plan.parts().len());
        let node = &mut bytemuck::cast_slice_mut::<_, u8>(&mut self.stacks)[lane * self.stack_bytes..][..bytes];
        node.fill(0);
        let mut put = |at: usize, field: &[u8]| node[at..][..field.len()].copy_from_slice(field);
        put(0, &self.automaton.start(root.blank).0.to_ne_bytes());
        put(REMAINING_AT, &(bound as u16).to_ne_bytes());
        for view in 0..plan.views() {
            let slack = u8::try_from((bound - self.tables.sum(view, &root.values)) / 2);
            put(SLACK_AT + view, &[slack.expect("no search gets through 255 iterations")]);
        }
        for (index, (word, &value)) in self.tables.words(&root.labels).zip(&root.values).enumerate() {
            put(words_at + 8 * index, &word.with_value(value).0.to_ne_bytes());
        }
        if cells <= Packed::MAX_CELLS {
            put(board_at, &Packed::new(&root.labels, root.blank).0.to_ne_bytes());
        } else {
            root.labels.iter().enumerate().for_each(|(cell, &label)| put(board_at + cell, &[label as u8]));
        }
        self.tops[lane] = lane * self.stack_bytes + bytes;
        self.tallies[lane] = Tally { bound, ..Tally::default() };
    }

    pub(super) fn len(&self, lane: usize) -> usize {
        (self.tops[lane] - lane * self.stack_bytes) / self.layout.bytes
    }

    pub(super) fn is_empty(&self, lane: usize) -> bool {
        self.tops[lane] == lane * self.stack_bytes
    }

    fn node(&self, at: usize) -> &[u8] {
        &self.stacks.bytes()[at..][..self.layout.bytes]
    }

    fn edge(&self, at: usize) -> Edge {
        Edge(bytemuck::pod_read_unaligned(&self.node(at)[..4]))
    }

    /// Whether the automaton lets the top node make this move.
    pub(super) fn allows(&self, lane: usize, step: Move) -> bool {
        self.automaton.follow(self.edge(self.tops[lane] - self.layout.bytes), step).is_some()
    }

    pub(super) fn top_path(&self, lane: usize) -> Path {
        path(self.node(self.tops[lane] - self.layout.bytes), self.layout, self.tallies[lane].bound)
    }

    /// Of the nodes from height `from` up, keeps those whose last move passes `keep`.
    pub(super) fn retain(&mut self, lane: usize, from: usize, mut keep: impl FnMut(Move) -> bool) {
        let bytes = self.layout.bytes;
        let first = (lane * self.stack_bytes + from * bytes).min(self.tops[lane]);
        for at in (first..std::mem::replace(&mut self.tops[lane], first)).step_by(bytes) {
            if keep(self.edge(at).step()) {
                self.stacks.copy_within(at / 8..(at + bytes) / 8, self.tops[lane] / 8);
                self.tops[lane] += bytes;
            }
        }
    }

    /// Replaces the top `width` nodes of each of these lanes by their children within the bound.
    pub(super) fn step(&mut self, lanes: Range<usize>, width: usize) {
        assert!(width <= self.width && lanes.end <= self.tallies.len());
        match (self.tables.plan().size().cells() <= Packed::MAX_CELLS, self.layout.bytes) {
            (true, 64) => self.step_as::<true, 64>(lanes, width),
            (true, 96) => self.step_as::<true, 96>(lanes, width),
            (true, _) => self.step_as::<true, 0>(lanes, width),
            (false, 128) => self.step_as::<false, 128>(lanes, width),
            (false, _) => self.step_as::<false, 0>(lanes, width),
        }
    }

    /// `BYTES` is the size of a node, or 0 where it is not worth a loop of its own.
    #[inline(never)]
    fn step_as<const PACKED: bool, const BYTES: usize>(&mut self, lanes: Range<usize>, width: usize) {
        cpu::accelerated(
            self.level,
            #[inline(always)]
            || {
                let bytes = if BYTES == 0 { self.layout.bytes } else { BYTES };
                let mut count = self.pop(lanes, width, bytes);
                self.spawn::<PACKED>(count, bytes);
                for view in 0..self.probes.len() {
                    if view > 0 {
                        self.probe_alive::<PACKED>(count, view, bytes);
                    }
                    count = self.prune(count, view, bytes);
                }
                self.push::<PACKED>(count, bytes);
            },
        );
    }

    /// Takes the nodes off the stacks and lists their moves, latest in move order first. Gives the number of moves.
    #[inline(always)]
    fn pop(&mut self, lanes: Range<usize>, width: usize, bytes: usize) -> usize {
        let (stacks, followers) = (self.stacks.as_ptr().cast::<u8>(), self.automaton.edges().as_ptr());
        let (parents, edges) = (self.parents.as_mut_ptr(), self.edges.as_mut_ptr());
        let mut count = 0;
        for lane in lanes {
            let (bottom, top) = (lane * self.stack_bytes, self.tops[lane]);
            let taken = width.min((top - bottom) / bytes);
            let (first, before) = (top - taken * bytes, count);
            assert!(
                first + MOST_CHILDREN * taken * bytes <= bottom + self.stack_bytes,
                "the stack has room for the children"
            );
            for at in (0..taken).map(|node| first + node * bytes) {
                // SAFETY: `at` is a sound node's offset. The automaton lets four edges be read from any first
                // follower. Each node adds at most four to `count`, and the lists have four places for each.
                unsafe {
                    let edge = stacks.add(at).cast::<Edge>().read();
                    edges.add(count).copy_from_nonoverlapping(followers.add(edge.first_follower()), MOST_CHILDREN);
                    parents
                        .add(count)
                        .cast::<[u32; MOST_CHILDREN]>()
                        .write([(at * MOST_LANES + lane) as u32; MOST_CHILDREN]);
                    count += edge.followers();
                }
            }
            self.tops[lane] = first;
            self.tallies[lane].counts += Counts { expanded: taken as u64, generated: (count - before) as u64 };
        }
        count
    }

    /// Copies each child from its parent, and starts its look-up in the first view.
    #[inline(always)]
    fn spawn<const PACKED: bool>(&mut self, count: usize, bytes: usize) {
        let (stacks, children) = (self.stacks.as_ptr().cast::<u8>(), self.children.as_mut_ptr().cast::<u8>());
        let (probes, board_at) = (&self.probes[0], self.layout.board_at);
        let moves = self.parents[..count].iter().zip(&self.edges[..count]);
        for (index, ((&parent, &edge), pending)) in moves.zip(&mut self.pending[..count]).enumerate() {
            // SAFETY: `pop` listed the offsets of sound nodes, which nothing has overwritten yet, each with an edge
            // to a cell next to its blank. `children` has room for `count` nodes.
            unsafe {
                let (source, child) = (stacks.add(parent as usize / MOST_LANES), children.add(index * bytes));
                let (from, to) = (edge.cell(), source.cast::<Edge>().read().cell());
                let board = source.add(board_at);
                let label =
                    if PACKED { board.cast::<Packed>().read().label(from) } else { board.add(from.into()).read() };
                child.copy_from_nonoverlapping(source, bytes);
                (pending.label, pending.from, pending.to) = (label, from, to);
                pending.lane = (parent as usize % MOST_LANES) as u8;
                look_up::<PACKED>(probes, source, child, pending);
            }
        }
    }

    /// Starts the look-ups of the first `count` of `alive` in a later view.
    #[inline(always)]
    fn probe_alive<const PACKED: bool>(&mut self, count: usize, view: usize, bytes: usize) {
        let (children, pending) = (self.children.as_mut_ptr().cast::<u8>(), self.pending.as_mut_ptr());
        let probes = &self.probes[view];
        for index in self.alive[..count].iter().map(|&index| usize::from(index)) {
            // SAFETY: `index` is a child that `spawn` made, and its words in this view are still its parent's.
            unsafe {
                let child = children.add(index * bytes);
                look_up::<PACKED>(probes, child, child, &mut *pending.add(index));
            }
        }
    }

    /// Reads the look-ups in flight, and lists in `alive` the children that have slack left. Gives their number.
    #[inline(always)]
    fn prune(&mut self, count: usize, view: usize, bytes: usize) -> usize {
        let (children, pending) = (self.children.as_mut_ptr().cast::<u8>(), self.pending.as_ptr());
        let (alive, mut kept) = (self.alive.as_mut_ptr(), 0);
        for place in 0..count {
            // SAFETY: `kept <= place < count`, which is within the lists. `look_up` has just filled in the child's
            // `pending` with a byte of a table and the offset of one of its words.
            unsafe {
                let index = if view == 0 { place } else { alive.add(place).read().into() };
                let (child, Pending { byte, bit, word_at, .. }) =
                    (children.add(index * bytes), pending.add(index).read());
                let (word, slack) = (child.add(word_at.into()).cast::<Word>(), child.add(SLACK_AT + view));
                let (settled, fell) = word.read().settle(u64::from(byte.read()) >> bit);
                word.write(settled);
                // The depth rose by one, so a rising value takes two from what is left and a falling one nothing.
                let slack_and_one = u64::from(slack.read()) + fell;
                slack.write(slack_and_one.wrapping_sub(1) as u8);
                alive.add(kept).write(index as u16);
                kept += usize::from(slack_and_one != 0);
            }
        }
        kept
    }

    /// Completes the surviving children and puts them on their stacks.
    #[inline(always)]
    fn push<const PACKED: bool>(&mut self, count: usize, bytes: usize) {
        let (stacks, children) = (self.stacks.as_mut_ptr().cast::<u8>(), self.children.as_ptr().cast::<u8>());
        let (pending, edges) = (self.pending.as_ptr(), self.edges.as_ptr());
        let Layout { board_at, path_at, .. } = self.layout;
        for index in self.alive[..count].iter().map(|&index| usize::from(index)) {
            // SAFETY: `index` is a child that `spawn` made, and `pop` checked that its stack has room. Its parent
            // had from 1 to `longest` moves remaining, so the path's byte is within the node. A child with none
            // remaining does not stay on the stack.
            unsafe {
                let (child, edge) = (children.add(index * bytes), edges.add(index).read());
                let Pending { label, from, to, lane, .. } = pending.add(index).read();
                let lane = usize::from(lane) % MOST_LANES;
                let node = stacks.add(self.tops[lane]);
                self.tops[lane] += bytes;
                node.copy_from_nonoverlapping(child, bytes);
                let remaining = child.add(REMAINING_AT).cast::<u16>().read() - 1;
                node.cast::<Edge>().write(edge);
                node.add(REMAINING_AT).cast::<u16>().write(remaining);
                if PACKED {
                    node.add(board_at)
                        .cast::<Packed>()
                        .write(child.add(board_at).cast::<Packed>().read().slide(label, from, to));
                } else {
                    node.add(board_at + usize::from(to)).write(label);
                }
                let at = path_at + usize::from(remaining / 4);
                node.add(at).write(child.add(at).read() | (edge.step() as u8) << (remaining % 4 * 2));
                if remaining == 0 {
                    // No moves and no slack left: every value is 0. All that is on the stack comes later in move order.
                    let tally = &mut self.tallies[lane];
                    tally.found = Some(path(std::slice::from_raw_parts(node, bytes), self.layout, tally.bound));
                    self.tops[lane] = lane * self.stack_bytes;
                }
            }
        }
    }
}

/// Moves the tile in the child's word for one view, and prefetches the table's entry.
///
/// # Safety
/// `pending` holds a legal move of a sound node, whose words in this view `source` has. `child` is a whole node.
#[inline(always)]
unsafe fn look_up<const PACKED: bool>(
    probes: &[Probe; MAX_CELLS],
    source: *const u8,
    child: *mut u8,
    pending: &mut Pending,
) {
    // SAFETY: labels and cells are below `MAX_CELLS`. The probe is the moved tile's, so its word holds `from` and not
    // `to`, and still has the pattern's number of cells after the move. That puts the block below `blocks.count()`
    // and the entry within `bits`, whose length `Kernel::new` checked.
    unsafe {
        let probe = probes.get_unchecked(usize::from(pending.label));
        let cell = |cell: u8| *probe.cell_of.get_unchecked(usize::from(cell));
        let (from, to, word_at) = (cell(pending.from), cell(pending.to), usize::from(probe.word_at));
        let word = source.add(word_at).cast::<Word>().read().moved(from, to);
        child.add(word_at).cast::<Word>().write(word);
        let block = match PACKED {
            true => usize::from(*probe.direct.get_unchecked(16 * usize::from(word.0 as u16) + usize::from(from))),
            false => probe.blocks.block(word.occupied(), from.into()),
        };
        let entry = block * probe.block_entries + probe.orders.rank(word);
        (pending.byte, pending.bit, pending.word_at) =
            (probe.bits.get_unchecked(entry / 8), entry as u8 % 8, probe.word_at);
        cpu::prefetch(pending.byte);
    }
}

#[cold]
fn path(node: &[u8], layout: Layout, bound: u32) -> Path {
    let remaining = usize::from(u16::from_ne_bytes([node[REMAINING_AT], node[REMAINING_AT + 1]]));
    let step = |at: usize| Move::ALL[usize::from(node[layout.path_at + at / 4] >> (at % 4 * 2) & 3)];
    Path((remaining..bound as usize).rev().map(step).collect())
}
