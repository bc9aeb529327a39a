//! Pattern databases: the distance to a goal from every position of a few discs.
//!
//! An entry is one byte, the distance plus 1. Its index has a digit in base `PEGS` for the peg of each disc,
//! the smallest disc lowest.

use super::{Resources, state::State};
use crate::{
    Control, Result,
    hanoi::peg_name,
    runtime::{
        job::Progress,
        store::{Buffer, Format, Stored},
    },
};
use rayon::prelude::*;
use std::ops::Range;

const FORMAT: Format = Format { kind: "hanoi-table", version: 1 };
const MAX_ENTRIES: u64 = 1 << 29;
/// A smaller table is built faster than a file is synced.
const MIN_STORED_ENTRIES: usize = 1 << 20;
/// A key is turned into an index in three pieces of this size, which hold whole discs and cover any table.
const PIECE_BITS: usize = 12;
const UNSEEN: u8 = 0;
const NO_DISC: u8 = u8::MAX;

/// The most discs, up to `wanted`, whose table is within the limit and within `bytes`.
pub(super) fn discs_that_fit(pegs: usize, wanted: usize, bytes: u64) -> usize {
    wanted.min(MAX_ENTRIES.min(bytes).max(1).ilog(pegs as u64) as usize).max(1)
}

/// Cuts discs into groups of up to `size`. The largest discs get a full group.
pub(super) fn groups(discs: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (1..=discs).rev().step_by(size).map(move |end| end.saturating_sub(size)..end)
}

pub(super) struct Table<const PEGS: usize> {
    stored: Stored,
    /// For each piece of a key, the same digits in base `PEGS`.
    rebased: Box<[u16; 1 << PIECE_BITS]>,
}

impl<const PEGS: usize> Table<PEGS> {
    /// `goal` is the peg of each disc.
    pub(super) fn load_or_build(goal: &[u8], resources: &Resources) -> Result<Self> {
        let (discs, control) = (goal.len(), resources.control);
        let stored = if PEGS.pow(discs as u32) < MIN_STORED_ENTRIES {
            Stored::Unsaved(build::<PEGS>(goal, control)?)
        } else {
            let letters: String = goal.iter().rev().map(|&peg| peg_name(peg)).collect();
            let name = format!("hanoi-v{}-{PEGS}-pegs-{discs}-discs-{letters}.table", FORMAT.version);
            let about = serde_json::json!({ "pegs": PEGS, "discs": discs, "goal": letters });
            resources.cache.load_or_build(&name, FORMAT, &about, control, || build::<PEGS>(goal, control))?
        };
        let bits = State::<PEGS>::BITS;
        let digit = |piece: usize, disc: usize| (piece >> (disc * bits)) % (1 << bits) * PEGS.pow(disc as u32);
        let rebase = |piece| (0..PIECE_BITS / bits).map(|disc| digit(piece, disc)).sum::<usize>() as u16;
        Ok(Self { stored, rebased: Box::new(std::array::from_fn(rebase)) })
    }

    pub(super) fn bytes(&self) -> usize {
        self.stored.bytes().len()
    }

    /// The distance of a group of the discs in `key`.
    #[inline(always)]
    pub(super) fn distance(&self, key: u64, group: &Range<usize>) -> u32 {
        let bits = State::<PEGS>::BITS;
        let key = (key >> (group.start * bits) & ((1 << ((group.end - group.start) * bits)) - 1)) as usize;
        let piece = |number: usize| usize::from(self.rebased[(key >> (number * PIECE_BITS)) % (1 << PIECE_BITS)]);
        let base = const { PEGS.pow((PIECE_BITS / State::<PEGS>::BITS) as u32) };
        let index = if PEGS.is_power_of_two() { key } else { (piece(2) * base + piece(1)) * base + piece(0) };
        // An entry left unseen is farther than a byte can say, and wraps to 255.
        self.stored.bytes()[index].wrapping_sub(1).into()
    }
}

/// The smallest disc on each peg among `discs`, whose pegs are the digits of `number`.
fn tops<const PEGS: usize>(mut number: usize, discs: Range<usize>) -> [u8; PEGS] {
    let mut tops = [NO_DISC; PEGS];
    for disc in discs {
        tops[number % PEGS] = tops[number % PEGS].min(disc as u8);
        number /= PEGS;
    }
    tops
}

/// Breadth-first search in the table itself, which is scanned once for each depth.
fn build<const PEGS: usize>(goal: &[u8], control: &Control) -> Result<Buffer> {
    let discs = goal.len();
    let entries = PEGS.pow(discs as u32);
    let mut buffer = Buffer::zeroed(entries.div_ceil(8))?;
    let table = &mut bytemuck::cast_slice_mut::<u64, u8>(&mut buffer)[..entries];
    table[goal.iter().rfold(0, |index, &peg| index * PEGS + usize::from(peg))] = 1;
    let builder = Builder::<PEGS>::new(discs);
    // A thread owns the entries that agree on the two largest discs, which seldom can move.
    let slab_entries = if entries < MIN_STORED_ENTRIES { entries } else { entries / (PEGS * PEGS) };
    let mut done = 0;
    for entry in 1..u8::MAX {
        control.check()?;
        control.report(Progress::new(format!("building a table of {discs} discs"), done, entries as u64));
        let slabs = table.par_chunks_mut(slab_entries).enumerate();
        let expanded: Vec<_> = slabs.map(|(slab, part)| builder.expand(part, slab * slab_entries, entry)).collect();
        for (count, outside) in expanded {
            done += count;
            outside.into_iter().for_each(|index| reach(&mut table[index as usize], entry + 1));
        }
        if done == entries as u64 {
            break;
        }
    }
    Ok(buffer)
}

#[inline]
fn reach(entry: &mut u8, value: u8) {
    *entry |= value * u8::from(*entry == UNSEEN);
}

/// Lists the offsets of the entries that equal `wanted`, and gives their count.
fn find_all(entries: &[u8], wanted: u8, found: &mut [u16]) -> usize {
    /// Multiplying by this gathers the lowest bits of eight bytes into the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    if !entries.iter().fold(false, |any, &entry| any | (entry == wanted)) {
        return 0;
    }
    let (chunks, rest) = entries.as_chunks::<64>();
    let mut last = [UNSEEN; 64];
    last[..rest.len()].copy_from_slice(rest);
    let mut count = 0;
    for (number, chunk) in chunks.iter().chain([&last]).enumerate() {
        let equal: [u8; 64] = std::array::from_fn(|offset| u8::from(chunk[offset] == wanted));
        let words = equal.as_chunks::<8>().0.iter().rev();
        let mut bits = words.fold(0, |bits, &word| bits << 8 | u64::from_le_bytes(word).wrapping_mul(GATHER) >> 56);
        while bits != 0 {
            found[count] = (number * 64) as u16 + bits.trailing_zeros() as u16;
            count += 1;
            bits &= bits - 1;
        }
    }
    count
}

struct Builder<const PEGS: usize> {
    discs: usize,
    /// A block holds every arrangement of this many of the smallest discs.
    block_discs: usize,
    block_tops: Vec<[u8; PEGS]>,
    /// Zero for `NO_DISC`, so that two empty pegs lead back to the same entry.
    place_value: [isize; 256],
}

impl<const PEGS: usize> Builder<PEGS> {
    fn new(discs: usize) -> Self {
        let block_discs = discs.min(1024usize.ilog(PEGS) as usize);
        let block_tops = (0..PEGS.pow(block_discs as u32)).map(|number| tops(number, 0..block_discs)).collect();
        let place_value = std::array::from_fn(|disc| if disc < discs { PEGS.pow(disc as u32) as isize } else { 0 });
        Self { discs, block_discs, block_tops, place_value }
    }

    /// Marks the neighbours of the entries that equal `entry`. Gives their count, and neighbours outside the slab.
    fn expand(&self, slab: &mut [u8], slab_start: usize, entry: u8) -> (u64, Vec<u32>) {
        let block_entries = self.block_tops.len();
        let (mut count, mut outside, mut found) = (0, Vec::new(), vec![0u16; block_entries]);
        for start in (0..slab.len()).step_by(block_entries) {
            let block = &slab[start..start + block_entries];
            let matches = find_all(block, entry, &mut found);
            if matches == 0 {
                continue;
            }
            count += matches as u64;
            let below = tops::<PEGS>((slab_start + start) / block_entries, self.block_discs..self.discs);
            for offset in found[..matches].iter().map(|&offset| usize::from(offset)) {
                let tops: [u8; PEGS] = std::array::from_fn(|peg| self.block_tops[offset][peg].min(below[peg]));
                for one in 0..PEGS {
                    for other in one + 1..PEGS {
                        let step = self.place_value[usize::from(tops[one].min(tops[other]))] * (other - one) as isize;
                        let index =
                            (start + offset).wrapping_add_signed(if tops[one] < tops[other] { step } else { -step });
                        match slab.get_mut(index) {
                            Some(neighbour) => reach(neighbour, entry + 1),
                            None => outside.push(slab_start.wrapping_add(index) as u32),
                        }
                    }
                }
            }
        }
        (count, outside)
    }
}
