//! The two ends of a step: from the top nodes to their children in columns, and from the survivors back to nodes.

use super::columns::{Column, Columns};
use crate::{
    Result,
    runtime::{cpu, store::Buffer},
    tiles::ida::{
        automaton::{Automaton, Edge},
        batched::stacks::{MOST_LANES, MOST_VECTOR_VIEWS, REMAINING_AT, SLACK_AT, Stacks},
    },
};
use std::{arch::x86_64::*, ops::Range};

/// Covers the read of a board that runs past the last node.
const SPARE_BYTES: usize = 64;

/// The nodes that a step has taken off the stacks.
pub(super) struct Parents<'a> {
    automaton: &'a Automaton,
    nodes: Buffer,
    /// For each lane of the step, the end of its nodes.
    ends: [usize; MOST_LANES],
    /// For each view, the byte offset in a node of its first word.
    words_at: [usize; MOST_VECTOR_VIEWS],
}

impl<'a> Parents<'a> {
    pub(super) fn new(
        automaton: &'a Automaton,
        stacks: &Stacks,
        mut words_at: impl Iterator<Item = usize>,
    ) -> Result<Self> {
        let bytes = stacks.most_taken() * stacks.layout.bytes;
        assert!(bytes < 1 << 24, "an origin has room for a parent's offset");
        let words_at = std::array::from_fn(|_| words_at.next().unwrap_or(0));
        Ok(Self { automaton, nodes: Buffer::zeroed((bytes + SPARE_BYTES) / 8)?, ends: [0; MOST_LANES], words_at })
    }

    /// Whether it has room for what a step can take from these stacks.
    pub(super) fn fits(&self, stacks: &Stacks) -> bool {
        8 * self.nodes.len() == stacks.most_taken() * stacks.layout.bytes + SPARE_BYTES
    }

    pub(super) fn first(&self) -> *const u8 {
        self.nodes.as_ptr().cast()
    }

    /// Takes the top nodes and lists their children, latest in move order first. Gives their number.
    ///
    /// # Safety
    /// The processor has AVX2. Nodes are `bytes` long, it [fits](Self::fits) them, and they have at most `CELLS` cells.
    #[inline(always)]
    pub(super) unsafe fn pop<const CELLS: usize>(
        &mut self,
        stacks: &mut Stacks,
        columns: &mut Columns,
        lanes: Range<usize>,
        width: usize,
        (views, bytes): (usize, usize),
    ) -> usize {
        let (parents, followers) = (self.nodes.as_mut_ptr().cast::<u8>(), self.automaton.edges().as_ptr());
        let (board_at, mut count, mut end) = (stacks.layout.board_at, 0, 0);
        for lane in lanes {
            let ((first, taken), before) = (stacks.take(lane, width), count);
            // SAFETY: these are sound nodes, and `parents` and the columns have room for all that a step can take. The
            // automaton lets four edges be read from any first follower.
            unsafe {
                parents.add(end).copy_from_nonoverlapping(stacks.nodes.as_ptr().cast::<u8>().add(first), taken * bytes);
                let mut origin = _mm_set1_epi32((end << 8) as i32);
                for node in (0..taken).map(|node| parents.add(end + node * bytes)) {
                    let edge = node.cast::<Edge>().read();
                    let edges = followers.add(self.automaton.first_follower(edge)).cast::<__m128i>().read_unaligned();
                    let (cells, mut origins) = (_mm_and_si128(edges, _mm_set1_epi32(63)), origin);
                    for piece in (0..CELLS).step_by(16) {
                        // A shuffle gives 0 where its index has the top bit set, which is here all outside the piece.
                        let index = _mm_xor_si128(cells, _mm_set1_epi32(piece as i32));
                        let index = _mm_adds_epu8(index, _mm_set1_epi32(0x8080_8070_u32 as i32));
                        let labels = node.add(board_at + piece).cast::<__m128i>().read_unaligned();
                        origins = _mm_or_si128(origins, _mm_shuffle_epi8(labels, index));
                    }
                    let put = |column: &mut Column, four| {
                        column.as_mut_ptr().add(count).cast::<__m128i>().write_unaligned(four)
                    };
                    put(&mut columns.origins, origins);
                    put(&mut columns.edges, edges);
                    for (half, slacks) in columns.slacks.iter_mut().enumerate().take(views.div_ceil(4)) {
                        put(slacks, _mm_set1_epi32(node.add(SLACK_AT + 4 * half).cast::<i32>().read_unaligned()));
                    }
                    count += edge.followers();
                    origin = _mm_add_epi32(origin, _mm_set1_epi32((bytes << 8) as i32));
                }
            }
            end += taken * bytes;
            self.ends[lane] = end;
            stacks.count(lane, taken, count - before);
        }
        count
    }

    /// Makes the surviving children whole, and puts them on their stacks.
    ///
    /// # Safety
    /// The first `count` places hold children of the last [`Parents::pop`], in its order, with every view done.
    #[inline(always)]
    pub(super) unsafe fn push(
        &self,
        stacks: &mut Stacks,
        columns: &Columns,
        count: usize,
        lanes: Range<usize>,
        (views, bytes): (usize, usize),
    ) {
        let (parents, followers, words_at) = (self.first(), self.automaton.edges().as_ptr(), self.words_at);
        let (board_at, path_at, mut first) = (stacks.layout.board_at, stacks.layout.path_at, 0);
        for lane in lanes {
            let end = columns.origins[..count].partition_point(|&origin| ((origin >> 8) as usize) < self.ends[lane]);
            let (bottom, mut least_remaining) = (stacks.tops[lane], u16::MAX);
            // SAFETY: `Stacks::take` checked that the stack has room. Each pattern's number names a word of its
            // view. A parent had from 1 to `longest` moves remaining, so the path's byte is within the node. A child
            // with none remaining does not stay on the stack.
            unsafe {
                let mut node = stacks.nodes.as_mut_ptr().cast::<u8>().add(bottom);
                for at in first..end {
                    let (origin, edge) = (*columns.origins.get_unchecked(at), Edge(*columns.edges.get_unchecked(at)));
                    let parent = parents.add(origin as usize >> 8);
                    // The four edges that will be read may lie in two cache lines.
                    let first_follower = followers.add(self.automaton.first_follower(edge));
                    cpu::prefetch(first_follower.cast());
                    cpu::prefetch(first_follower.add(3).cast());
                    for offset in (0..bytes).step_by(32) {
                        // A volatile read keeps this short loop from becoming a call.
                        node.add(offset).cast::<__m256i>().write(parent.add(offset).cast::<__m256i>().read_volatile());
                    }
                    let remaining = parent.add(REMAINING_AT).cast::<u16>().read() - 1;
                    node.cast::<Edge>().write(edge);
                    node.add(REMAINING_AT).cast::<u16>().write(remaining);
                    // Bytes past the last view's slack are the parent's own, so the words go in after them.
                    for (half, slacks) in columns.slacks.iter().enumerate().take(views.div_ceil(4)) {
                        node.add(SLACK_AT + 4 * half).cast::<u32>().write_unaligned(*slacks.get_unchecked(at));
                    }
                    for view in 0..views.min(MOST_VECTOR_VIEWS) {
                        let (moves, words_at) = (&columns.moves[view], words_at[view]);
                        let word = node.add(words_at).cast::<[u32; 2]>().add(*moves.parts.get_unchecked(at) as usize);
                        word.write([*moves.lows.get_unchecked(at), *moves.highs.get_unchecked(at)]);
                    }
                    node.add(board_at + usize::from(parent.cast::<Edge>().read().cell())).write(origin as u8);
                    let path = path_at + usize::from(remaining / 4);
                    node.add(path).write(parent.add(path).read() | (edge.step() as u8) << (remaining % 4 * 2));
                    least_remaining = least_remaining.min(remaining);
                    node = node.add(bytes);
                }
            }
            stacks.tops[lane] += (end - first) * bytes;
            if least_remaining == 0 {
                stacks.take_goal(lane, bottom);
            }
            first = end;
        }
    }
}
