//! Builds a table by breadth-first search from all its goals. A layer has a mask of the blank's cells for each placement.

use super::{
    placement::Numbering,
    table::{Counted, Grid, Pattern},
};
use crate::{
    Control, Move, Result,
    runtime::{Progress, cpu, store::Buffer},
    tiles::pdb::cells_of,
};
use rayon::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The value of an entry that is at least this far, or that no solvable board has.
const FAR: u8 = u8::MAX;
const PLACEMENTS_PER_TASK: usize = 1 << 12;
/// What a build takes for each placement, beside the table: two layers, and the cells that have their values.
pub(super) const WORKING_BYTES: u64 = 24;

/// One task's part of the values, of the cells that have theirs, and of the layer.
type Share<'a> = ((&'a mut [u8], &'a mut [u64]), &'a mut [AtomicU64]);

struct Builder<'a> {
    pattern: &'a Pattern,
    numbering: Numbering,
    grid: Grid,
    /// The next cell in each direction.
    steps: Vec<[Option<usize>; 4]>,
}

pub(super) fn distances(pattern: &Pattern, control: &Control) -> Result<Buffer> {
    let (size, numbering) = (pattern.size, pattern.numbering());
    let (cells, count) = (size.cells(), numbering.count() as usize);
    let mut buffer = Buffer::zeroed((count * cells).div_ceil(8))?;
    let values = &mut bytemuck::cast_slice_mut::<_, u8>(&mut buffer)[..count * cells];
    values.fill(FAR);
    let mut layers = [(); 2].map(|()| (0..count).map(|_| AtomicU64::new(0)).collect::<Vec<_>>());
    layers[0][numbering.number(pattern.homes.iter().copied())] = pattern.blanks.into();
    let steps = (0..cells).map(|cell| Move::ALL.map(|step| size.step(cell, step))).collect();
    let (builder, mut seen) = (Builder { pattern, numbering, grid: Grid::new(size), steps }, Buffer::zeroed(count)?);
    let (tiles, mut done) = (pattern.homes.iter().map(|homes| homes.count_ones() as usize).sum::<usize>(), 0);
    for depth in 0..FAR {
        let stage = format!("building a table of {tiles} tiles for this goal");
        control.report(Progress::new(stage, done, (count * (cells - tiles)) as u64));
        let [layer, next] = &mut layers;
        let tasks = values.par_chunks_mut(PLACEMENTS_PER_TASK * cells).zip(seen.par_chunks_mut(PLACEMENTS_PER_TASK));
        let expand = |(task, ((values, seen), layer)): (usize, Share)| {
            control.check()?;
            let (mut masks, mut found) = (vec![0; pattern.homes.len()], 0);
            cpu::accelerated(
                cpu::level(),
                #[inline(always)]
                || {
                    for (at, (blanks, seen)) in layer.iter_mut().zip(seen).enumerate() {
                        let blanks = std::mem::take(blanks.get_mut()) & !*seen;
                        if blanks != 0 {
                            let blanks = builder.expand(task * PLACEMENTS_PER_TASK + at, blanks, &mut masks, next);
                            cells_of(blanks).for_each(|blank| values[at * cells + blank] = depth);
                            (*seen, found) = (*seen | blanks, found + u64::from(blanks.count_ones()));
                        }
                    }
                },
            );
            Ok(found)
        };
        match tasks.zip(layer.par_chunks_mut(PLACEMENTS_PER_TASK)).enumerate().map(expand).sum::<Result<u64>>()? {
            0 => break,
            found => done += found,
        }
        layers.swap(0, 1);
    }
    Ok(buffer)
}

impl Builder<'_> {
    /// Marks in `next` all that one counted move reaches from these new cells of the blank. Gives them, with those that
    /// moves which do not count reach.
    #[inline(always)]
    fn expand(&self, number: usize, mut blanks: u64, masks: &mut [u64], next: &[AtomicU64]) -> u64 {
        let mark = |number: usize, cells: u64| {
            // Reading first spares most of the locked writes.
            if cells & !next[number].load(Relaxed) != 0 {
                next[number].fetch_or(cells, Relaxed);
            }
        };
        self.numbering.placement(number, masks);
        let (counted, occupied) = (self.pattern.counted, masks.iter().sum::<u64>());
        while counted == Counted::OwnTiles && self.grid.around(blanks) & !occupied & !blanks != 0 {
            blanks |= self.grid.around(blanks) & !occupied;
        }
        let (mut unmoved, reach) = (0, if counted == Counted::MultiTile { usize::MAX } else { 1 });
        let mut slid = [0; Numbering::MAX_CELLS / 4];
        let slid = &mut slid[..masks.len()];
        for (start, step) in cells_of(blanks).flat_map(|blank| Move::ALL.map(|step| (blank, step))) {
            let (mut blank, mut after) = (start, number);
            for _ in 0..reach {
                let Some(cell) = self.steps[blank][step as usize] else { break };
                if occupied >> cell & 1 == 1 {
                    if after == number {
                        slid.copy_from_slice(masks);
                    }
                    slid.iter_mut().for_each(|mask| *mask ^= (*mask >> cell & 1) * (1 << cell | 1 << blank));
                    after = self.numbering.number(slid.iter().copied());
                }
                if after == number {
                    unmoved |= 1 << cell
                } else {
                    mark(after, 1 << cell)
                }
                blank = cell;
            }
        }
        mark(number, unmoved & !blanks);
        blanks
    }
}
