//! Everything that covering a coset reads.

use super::{cosets::Cosets, move_tables::MoveTables, phase_one::PhaseOne, phase_two::PhaseTwo, split::Split};
use crate::{Control, Error, Result};

/// The small tables, the list of cosets to cover, and the journal's records.
const FIXED_BYTES: u64 = 96 << 20;
/// The layers of one thread's largest walk.
const THREAD_BYTES: u64 = 64 << 20;

pub(super) struct Tables {
    pub cosets: Cosets,
    pub one: PhaseOne,
    pub two: PhaseTwo,
    pub terrain: MoveTables,
}

impl Tables {
    pub fn build(split: Split, control: &Control) -> Result<Tables> {
        let two = PhaseTwo::build(&split);
        let cosets = Cosets::new(split);
        let one = PhaseOne::build(&cosets, control)?;
        let terrain = MoveTables::build(&cosets, &one)?;
        Ok(Tables { cosets, one, two, terrain })
    }

    /// The width past which a beam costs more than an exact search. Fitted on 4x4, where it is about 127,000.
    pub fn widest_beam(&self) -> u64 {
        (self.one.layers.iter().sum::<u64>() / 4096).max(1024)
    }

    /// The walk nodes that cost about as much as one single search.
    pub fn patience(&self) -> u64 {
        self.widest_beam().max(self.two.members)
    }

    /// What is left of `memory` for the single searches, beside these tables and the walks.
    pub fn spare_memory(split: &Split, memory: u64) -> Result<u64> {
        let cosets: u64 = (split.region.count_ones().into()..=split.cell_count() as u64).product();
        // Six planes of depths, and four bits and some padding of descents.
        let tables = cosets * 11 / 8;
        let needed =
            if cosets < 1 << 20 { 0 } else { FIXED_BYTES + THREAD_BYTES * rayon::current_num_threads() as u64 }
                + tables;
        memory.checked_sub(needed).ok_or_else(|| {
            let (size, mebibytes) = (format!("{}x{}", split.width, split.height), needed.div_ceil(1 << 20));
            Error::Limit(format!(
                "the {size} proof needs over {mebibytes} MiB; raise option `memory` or lower option `threads`"
            ))
        })
    }
}
