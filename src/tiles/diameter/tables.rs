//! Everything that covering a coset reads, and the memory that a proof needs.

use super::{
    cosets::Cosets, cover::MAX_NODES, move_tables::MoveTables, narrow::NarrowTables, order::Order, phase_one::PhaseOne,
    phase_two::PhaseTwo, split::Split,
};
use crate::{Control, Error, Result};

const MIB: u64 = 1 << 20;
/// The lists of members that one thread holds, if it covers more than one coset at a time.
pub(super) const MEMBER_BYTES: u64 = 32 * MIB;
/// A large split's walk nodes that cost about as much as one single search.
const LARGE_PATIENCE: u64 = 300_000;

pub(super) struct Tables<O> {
    pub cosets: Cosets,
    pub one: PhaseOne,
    pub two: PhaseTwo<O>,
    pub moves: MoveTables<O>,
}

impl<O: Order> Tables<O> {
    pub fn build(split: Split, control: &Control) -> Result<Self> {
        let two = PhaseTwo::build(&split, control)?;
        let cosets = Cosets::new(split);
        let one = PhaseOne::build(&cosets, control)?;
        let moves = MoveTables::build(&cosets, &one)?;
        Ok(Tables { cosets, one, two, moves })
    }

    /// The width past which a beam costs more than an exact search. Fitted on 4x4, where it is about 127,000.
    pub fn widest_beam(&self) -> u64 {
        (self.one.layers.iter().sum::<u64>() / 4096).max(1024)
    }

    /// The walk nodes that cost about as much as one single search.
    pub fn patience(&self) -> u64 {
        if self.cosets.split.is_large { LARGE_PATIENCE } else { self.widest_beam().max(self.two.members) }
    }
}

/// What is left of `memory` for the exact searches, beside the tables and the walks. With too little they would have
/// only a weak heuristic and seem to hang, so that is refused too.
pub(super) fn spare_memory(split: &Split, keeps_paths: bool, memory: u64) -> Result<u64> {
    let (cells, threads, members) = (split.cell_count() as u64, rayon::current_num_threads() as u64, split.members());
    let cosets: u64 = (split.region.count_ones().into()..=cells).product();
    // Beside the tables: the lists of cosets and the journal's records; and for each thread, its largest walk.
    let (fixed, walk) = match cells {
        ..=9 => (8 * MIB, MIB),
        10..=12 => (24 * MIB, 8 * MIB),
        _ => (96 * MIB, 64 * MIB + u64::from(keeps_paths) * 4 * MAX_NODES),
    };
    // Six planes of depths, and four bits and some padding of descents.
    let mut held = fixed + threads * walk + cosets * 11 / 8;
    if split.is_large {
        // Phase two's table, and its widest layers or its lists; and for each thread, one coset's members.
        held += NarrowTables::bytes(split.size(), split.goal) + members * 36 + threads * (MEMBER_BYTES + 8 * members);
    }
    let least_for_searches = match cells {
        ..=9 => 0,
        10..=12 => 48 * MIB,
        13..=15 => 128 * MIB,
        _ => 256 * MIB,
    };
    if held + least_for_searches > memory {
        let (size, mebibytes) = (split.size(), (held + least_for_searches).div_ceil(MIB));
        let remedy = if threads > 1 { " or lower option `threads`" } else { "" };
        return Err(Error::Limit(format!("the {size} proof needs {mebibytes} MiB; raise option `memory`{remedy}")));
    }
    Ok(memory - held)
}
