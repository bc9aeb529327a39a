//! The pattern database of a tower's search: the moves that leave the first two pegs empty.
//!
//! It is filled by breadth-first search, and has the blocks of that search's space. So it holds about one of each
//! family of positions that differ only in the order of the other pegs.

use super::{Resources, pruned::Pruned};
use crate::{
    Error, Result,
    bfs::{End, LEAST_MEMORY, Search},
    hanoi::{HanoiSpace, space::MAX_PEGS},
};
use parking_lot::Mutex;
use rayon::prelude::*;

/// The distances of the positions that share a key, by the code of their lane and slot discs.
struct Block {
    exact: Box<[u8]>,
    /// By the code of the slot discs: the least distance, wherever the lane discs are.
    least: Box<[u8]>,
    /// The least and the greatest in `least`.
    range: (u8, u8),
}

pub(super) struct ClearingTable {
    space: HanoiSpace,
    /// By the code of a key.
    block_of: Vec<u32>,
    blocks: Vec<Block>,
}

/// The block for some large discs, and the names that the pegs have in it.
pub(super) struct View<'a> {
    block: &'a Block,
    names: [u8; MAX_PEGS],
    pegs: usize,
}

impl View<'_> {
    pub(super) fn range(&self) -> (u32, u32) {
        (self.block.range.0.into(), self.block.range.1.into())
    }

    /// The least distance with the slot discs on these pegs, smallest disc first.
    #[inline(always)]
    pub(super) fn least(&self, slot_pegs: &[u8]) -> u32 {
        let name = |peg: u8| usize::from(self.names[usize::from(peg) % MAX_PEGS]);
        self.block.least[slot_pegs.iter().rfold(0, |code, &peg| code * self.pegs + name(peg))].into()
    }
}

/// The pegs of some discs, largest first, as a number.
fn code(pegs: usize, discs: impl IntoIterator<Item = u8>) -> usize {
    discs.into_iter().fold(0, |code, peg| code * pegs + usize::from(peg))
}

impl ClearingTable {
    /// The most discs up to `wanted` whose table fits in `bytes`, but no fewer than a block of `searched` has.
    pub(super) fn discs_that_fit(searched: &HanoiSpace, wanted: usize, bytes: u64) -> usize {
        let (pegs, mut discs) = (searched.pegs, searched.lane_discs + searched.slot_discs);
        let block_bytes = (pegs as u64).pow(discs as u32);
        // The keys of each length, by how many pegs are named in them.
        let mut keys: Vec<u64> = (0..=pegs).map(|named| u64::from(named == 2)).collect();
        let mut codes = 1;
        while discs < wanted {
            (2..=pegs).rev().for_each(|named| keys[named] = keys[named] * named as u64 + keys[named - 1]);
            codes *= pegs as u64;
            if keys.iter().sum::<u64>() * block_bytes + 4 * codes > bytes {
                break;
            }
            discs += 1;
        }
        discs
    }

    pub(super) fn build(pegs: usize, discs: usize, resources: &Resources) -> Result<Self> {
        let space = HanoiSpace::new(pegs, discs)?.clearing_two_pegs();
        let (keys, lanes) = (space.keys(), pegs.pow(space.lane_discs as u32));
        let mut block_of = vec![0; pegs.pow(space.key_discs as u32)];
        keys.iter().zip(0..).for_each(|(key, number)| block_of[code(pegs, key.iter().copied())] = number);
        let entries = lanes * pegs.pow(space.slot_discs as u32);
        // An entry that the search does not reach stays 0, which is still a lower bound.
        let exact: Vec<_> = keys.iter().map(|_| Mutex::new(vec![0u8; entries].into_boxed_slice())).collect();
        let record = |depth: usize, key: &[u8], slots: &[u16], words: &mut [u64]| {
            let mut block = exact[block_of[code(pegs, key.iter().copied())] as usize].lock();
            for (&slot, &(mut word)) in slots.iter().zip(&*words) {
                let row = &mut block[code(pegs, space.pegs_of_slot(slot).iter().rev().copied()) * lanes..][..lanes];
                while word != 0 {
                    row[word.trailing_zeros() as usize] = depth.min(u8::MAX.into()) as u8;
                    word &= word - 1;
                }
            }
            Ok(())
        };
        let memory = resources.memory.saturating_sub((keys.len() * entries) as u64).max(LEAST_MEMORY);
        // With no disk it cannot resume halfway, which would leave the nearer entries empty.
        let search = Search::new().memory(memory).disk_cap(0).deepest(0).control(resources.control.clone());
        match search.run(&Pruned { space: &space, purpose: "from two clear pegs", prune: record })?.end {
            End::Stopped(reason) => return Err(Error::Stopped(reason)),
            End::OutOfRoom(_) => return Err(resources.out_of_memory()),
            End::Complete | End::MaxDepth => {}
        }
        let finish = |exact: Mutex<Box<[u8]>>| {
            let exact = exact.into_inner();
            let least: Box<[u8]> = exact.chunks(lanes).map(|row| row.iter().copied().fold(u8::MAX, u8::min)).collect();
            let range = least.iter().fold((u8::MAX, 0), |(low, high), &moves| (low.min(moves), high.max(moves)));
            Block { exact, least, range }
        };
        Ok(Self { blocks: exact.into_par_iter().map(finish).collect(), space, block_of })
    }

    pub(super) fn bytes(&self) -> u64 {
        let blocks = self.blocks.iter().map(|block| block.exact.len() + block.least.len());
        (blocks.sum::<usize>() + 4 * self.block_of.len()) as u64
    }

    pub(super) fn discs(&self) -> usize {
        self.space.key_discs + self.space.slot_discs + self.space.lane_discs
    }

    pub(super) fn key_discs(&self) -> usize {
        self.space.key_discs
    }

    /// The block for clearing peg 0 and `cleared`, of up to [`key_discs`](Self::key_discs) discs, largest first.
    /// The table's other, larger discs are put on a peg where they never need to move, and so count for nothing.
    pub(super) fn view(&self, discs: &[u8], cleared: u8) -> View<'_> {
        const UNNAMED: u8 = u8::MAX;
        let (pegs, mut names, mut next) = (self.space.pegs, [UNNAMED; MAX_PEGS], 2);
        (names[0], names[usize::from(cleared)]) = (0, 1);
        for peg in discs.iter().copied().chain(1..pegs as u8).map(usize::from) {
            if names[peg] == UNNAMED {
                (names[peg], next) = (next, next + 1);
            }
        }
        let padding = std::iter::repeat_n(2, self.key_discs() - discs.len());
        let key = code(pegs, padding.chain(discs.iter().map(|&peg| names[usize::from(peg)])));
        View { block: &self.blocks[self.block_of[key] as usize], names, pegs }
    }

    /// The moves that clear peg 0 and `cleared` of up to [`discs`](Self::discs) discs, largest first. It stops at 255.
    pub(super) fn distance(&self, discs: &[u8], cleared: u8) -> u32 {
        let in_block = self.discs() - self.key_discs();
        let (large, small) = discs.split_at(discs.len().saturating_sub(in_block));
        let (view, padding) = (self.view(large, cleared), std::iter::repeat_n(2, in_block - small.len()));
        view.block.exact[code(view.pegs, padding.chain(small.iter().map(|&peg| view.names[usize::from(peg)])))].into()
    }
}
