//! A byte for each placement of up to six tiles and the blank: its exact cost, when the other tiles are all alike.

use crate::{
    Control, Result, Size,
    runtime::{cpu, store::Buffer},
};
use itertools::Itertools;

/// The most tiles in a table.
pub(super) const TILES: usize = 6;

/// A *block* holds every order of the tiles, as the rows list them, for one set of their cells and one blank cell.
pub(super) struct Table {
    /// The tiles' homes, rising.
    homes: Vec<usize>,
    /// By the mask of the tiles' cells: its first block. The others follow, by the blank's cell.
    first_block: Vec<u32>,
    /// By order, as three bits a slot: its place in a block.
    ranks: Vec<u16>,
    block_length: usize,
    values: Buffer,
}

/// A move into a block: the block that it leaves, what it does to the order there, and what it costs.
struct Inlet {
    source: usize,
    shift: Option<usize>,
    cost: u8,
}

impl Table {
    pub(super) fn entries(cells: usize, tiles: usize) -> u64 {
        (cells - tiles..=cells).product::<usize>() as u64
    }

    /// `counts(mask, a, b)` says whether the blank's step between two cells costs a move. It must not depend on the way.
    pub(super) fn build(
        (size, home): (Size, usize),
        homes: &[usize],
        counts: impl Fn(u32, usize, usize) -> bool,
        control: &Control,
    ) -> Result<Self> {
        let (cells, tiles) = (size.cells(), homes.len());
        let (mut blocks, mut first_block) = (Vec::new(), Vec::new());
        for mask in 0..1u32 << cells {
            first_block.push(blocks.len() as u32);
            if mask.count_ones() as usize == tiles {
                blocks.extend((0..cells).filter(|cell| mask >> cell & 1 == 0).map(|blank| (mask, blank)));
            }
        }
        let orders: Vec<Vec<usize>> = (0..tiles).permutations(tiles).collect();
        let key = |order: &[usize]| order.iter().rev().fold(0, |key, tile| key << 3 | tile);
        let mut ranks = vec![0; 1 << (3 * tiles)];
        orders.iter().zip(0..).for_each(|(order, rank)| ranks[key(order)] = rank);
        let shifted = |(from, to): (usize, usize)| {
            let rank_after = |mut order: Vec<usize>| {
                let tile = order.remove(from);
                order.insert(to, tile);
                ranks[key(&order)]
            };
            orders.iter().cloned().map(rank_after).collect()
        };
        let shifts: Vec<Vec<u16>> = (0..tiles).cartesian_product(0..tiles).map(shifted).collect();
        let values = Buffer::zeroed((blocks.len() * orders.len()).div_ceil(8))?;
        let homes = homes.iter().copied().sorted().collect();
        let mut table = Table { homes, first_block, ranks, block_length: orders.len(), values };

        let inlet = |(mask, blank): (u32, usize), cell: usize| {
            let moved = if mask >> cell & 1 == 1 { mask ^ 1 << cell ^ 1 << blank } else { mask };
            let (from, to) = (below(mask, cell), below(moved, blank));
            let shift = (moved != mask && from != to).then_some(from * tiles + to);
            Inlet { source: table.block(moved, cell), shift, cost: counts(mask, blank, cell).into() }
        };
        let inlets = |&block: &(u32, usize)| size.neighbours(block.1).map(|cell| inlet(block, cell)).collect();
        let inlets: Vec<Vec<Inlet>> = blocks.iter().map(inlets).collect();
        let goal = table.block(table.homes.iter().map(|home| 1 << home).sum(), home);
        cpu::accelerated(
            cpu::level(),
            #[inline(always)]
            || table.relax(goal, &inlets, &shifts, control),
        )?;
        Ok(table)
    }

    /// Bellman-Ford, a block at a time. Sweeps run each way in turn, so a value travels far in one.
    #[inline(always)]
    fn relax(&mut self, goal: usize, inlets: &[Vec<Inlet>], shifts: &[Vec<u16>], control: &Control) -> Result<()> {
        let length = self.block_length;
        let values: &mut [u8] = bytemuck::cast_slice_mut(&mut self.values);
        values.fill(u8::MAX);
        values[goal * length] = 0;
        // The turn at which each block last fell, and last looked at its sources.
        let (mut fell, mut looked) = (vec![0; inlets.len()], vec![0; inlets.len()]);
        let (mut turn, mut last_fall, mut best) = (1u64, 1, vec![0; length]);
        // Longer than any block, so that a rank needs no bounds check.
        let (mut padded, mut shifted) = ([0; 1024], vec![0; length]);
        fell[goal] = 1;
        for block in (0..inlets.len()).rev().chain(0..inlets.len()).cycle() {
            turn += 1;
            if turn > last_fall + 2 * inlets.len() as u64 {
                break;
            }
            if turn % 4096 == 0 {
                control.check()?;
            }
            let since = std::mem::replace(&mut looked[block], turn);
            let mut news = inlets[block].iter().filter(|inlet| fell[inlet.source] > since).peekable();
            if news.peek().is_none() {
                continue;
            }
            best.copy_from_slice(&values[block * length..][..length]);
            for inlet in news {
                let mut source = &values[inlet.source * length..][..length];
                if let Some(shift) = inlet.shift {
                    padded[..length].copy_from_slice(source);
                    for (value, &rank) in shifted.iter_mut().zip(&shifts[shift]) {
                        *value = padded[usize::from(rank) % padded.len()];
                    }
                    source = &shifted;
                }
                best.iter_mut()
                    .zip(source)
                    .for_each(|(best, value)| *best = value.saturating_add(inlet.cost).min(*best));
            }
            let own = &mut values[block * length..][..length];
            if *own != best[..] {
                own.copy_from_slice(&best);
                (fell[block], last_fall) = (turn, turn);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn block(&self, mask: u32, blank: usize) -> usize {
        self.first_block[mask as usize] as usize + below(!mask, blank)
    }

    /// The index of a position, given the cell of each tile by its home.
    #[inline(always)]
    pub(super) fn index(&self, cell_of: &[u8], blank: usize) -> usize {
        let (mut mask, mut key) = (0, 0);
        for &home in &self.homes {
            mask |= 1 << cell_of[home];
        }
        for (tile, &home) in self.homes.iter().enumerate() {
            key |= tile << (3 * below(mask, cell_of[home].into()));
        }
        self.block(mask, blank) * self.block_length + usize::from(self.ranks[key])
    }

    #[inline(always)]
    pub(super) fn entry(&self, index: usize) -> &u8 {
        &self.values.bytes()[index]
    }
}

/// How many cells of `mask` come before `cell`.
#[inline(always)]
fn below(mask: u32, cell: usize) -> usize {
    (mask & ((1 << cell) - 1)).count_ones() as usize
}
