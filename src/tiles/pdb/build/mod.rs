//! Builds a table by breadth-first search over blocks, each a bitset of orders.
//!
//! A move flips the parity of the occupied cells' colours on a chessboard. So each layer reads only the
//! blocks of one *side* and writes only the others, and threads need no locks: a block pulls from its neighbours.
//! The state is four [arrays](SpillArray): what each side has seen, and its values. Those that do not fit in memory
//! are streamed through files.

mod folder;
mod graph;
mod output;
mod shift;
mod spill;

pub(super) use graph::MOST_BLOCKS;

use super::{
    Blocks, Orders, Pattern,
    cost::{block_bytes, residency},
};
use crate::{
    Control, Error, Result,
    runtime::{cpu, job::Progress},
};
use folder::Folder;
use graph::{Graph, IDLE, Sources, Targets, Values};
use output::Built;
use rayon::prelude::*;
use spill::SpillArray;
use std::{
    ops::Range,
    path::Path,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Instant,
};

/// Roughly the entries that one task handles between looks at the clock.
const TASK_ENTRIES: usize = 1 << 20;
/// A byte holds the value plus one, and the histogram has 256 places.
const DEEPEST: u32 = 254;
/// A piece of an array on disk needs room for itself, its values, and up to 32 sources a block.
const ROOM_PER_PIECE: usize = 40;
const LARGEST_PIECE_BYTES: usize = 16 << 20;

/// What a build may use.
#[derive(Clone, Copy)]
pub(super) struct Resources<'a> {
    pub memory: u64,
    pub level: cpu::Level,
    /// Where it may spill to, and resumes from.
    pub dir: Option<&'a Path>,
}

/// The state of the breadth-first search between two layers.
struct Search<'a> {
    pattern: Pattern,
    graph: Graph,
    /// What sides 0 and 1 have seen, then their values.
    arrays: Vec<SpillArray>,
    /// For each side and block: its own rank if the side's last layer added to it, else [`IDLE`].
    grown: [Vec<u32>; 2],
    /// The words of a block on the two kinds of array.
    units: [usize; 2],
    piece_blocks: usize,
    entries: u64,
    began: Instant,
    foreseen_seconds: f64,
    level: cpu::Level,
    control: &'a Control,
}

/// Searches the whole pattern.
pub(super) fn build<'a>(
    pattern: Pattern,
    blocks: &'a Blocks,
    Resources { memory, level, dir }: Resources,
    control: &'a Control,
) -> Result<Built<'a>> {
    let graph = Graph::new(pattern, blocks, control)?;
    let units = block_bytes(pattern).map(|bytes| bytes as usize / 4);
    let words = [0, 1, 2, 3].map(|array| units[array / 2] * graph.blocks_on(array % 2));
    let room = memory.saturating_sub(pattern.cost().least_build_bytes);
    let (resident, spare) = if dir.is_some() { residency(words.map(|words| 4 * words as u64), room) } else { (4, 0) };
    let zeroed = || {
        let stem =
            |array: usize| dir.unwrap_or(Path::new("")).join(["seen-0", "seen-1", "values-0", "values-1"][array]);
        (0..4).map(|array| SpillArray::zeroed(stem(array), words[array], array < resident)).collect::<Result<Vec<_>>>()
    };
    let total_bytes = 4 * words.iter().sum::<usize>() as u64;
    let mut folder = dir.map(|dir| Folder::open(dir, pattern, total_bytes, control)).transpose()?;
    let mut arrays = zeroed()?;
    let mut layers = match folder.as_ref().map(|folder| folder.restore(&mut arrays, control)) {
        Some(Err(fault @ Error::Damaged { .. })) => {
            control.notice(&format!("{fault}; starting this table again"));
            arrays = zeroed()?;
            Vec::new()
        }
        restored => restored.transpose()?.unwrap_or_default(),
    };
    let piece_bytes = (spare as usize / if resident < 2 { ROOM_PER_PIECE } else { 4 }).min(LARGEST_PIECE_BYTES);
    let mut search = Search {
        pattern,
        arrays,
        grown: [0, 1].map(|side| (0..graph.blocks_on(side) as u32).collect()),
        graph,
        units,
        piece_blocks: if resident == 4 { blocks.count() } else { (piece_bytes / 4 / units[0].max(units[1])).max(16) },
        entries: (blocks.count() * Orders::count_for(pattern.tiles())) as u64,
        began: Instant::now(),
        foreseen_seconds: pattern.cost().wall_seconds(memory),
        level,
        control,
    };
    if layers.is_empty() {
        search.add_goal(blocks.block(pattern.goal(), pattern.blank))?;
        layers.push(1);
    } else {
        control.notice(&format!("resuming {} after depth {}", pattern.file_name(), layers.len() - 1));
    }
    while let added @ 1.. = search.add_layer(&layers)? {
        layers.push(added);
        folder.as_mut().map(|folder| folder.save_if_due(&layers, &mut search.arrays)).transpose()?;
    }
    let Search { mut arrays, graph, .. } = search;
    // The last layer read one side from its file, and no rewrite has checked that since.
    arrays[..2].iter().try_for_each(SpillArray::check_file)?;
    let freed: usize = words.iter().take(resident.min(2)).sum();
    let band_bytes = if resident == 4 { 0 } else { (spare as usize + 4 * freed) / 4 * 3 };
    Ok(Built {
        pattern,
        blocks,
        values: arrays.split_off(2),
        places: graph.places,
        packing: graph.packing,
        layers,
        band_bytes,
        control,
        _folder: folder,
    })
}

impl Search<'_> {
    fn pieces(&self, side: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let (count, step) = (self.graph.blocks_on(side), self.piece_blocks);
        (0..count).step_by(step).map(move |first| first..count.min(first + step))
    }

    /// Makes layer 0. The tiles are in order in the goal, which is rank 0.
    fn add_goal(&mut self, goal_block: usize) -> Result<()> {
        let goal = self.graph.places[goal_block] as usize / 2;
        self.grown[0].fill(IDLE);
        self.grown[0][goal] = goal as u32;
        let first_byte = u32::from_ne_bytes([1, 0, 0, 0]);
        for (kind, mark) in [(0, 1), (1, if self.pattern.entries.is_bits() { 0 } else { first_byte })] {
            let (unit, pieces) = (self.units[kind], self.pieces(0));
            let mut rewrite = self.arrays[2 * kind].rewrite(0)?;
            for piece in pieces {
                let words = rewrite.next(piece.len() * unit)?;
                if piece.contains(&goal) {
                    words[(goal - piece.start) * unit] = mark;
                }
            }
            rewrite.finish()?;
        }
        Ok(())
    }

    /// Adds the layer after `layers`, and counts its entries.
    fn add_layer(&mut self, layers: &[u64]) -> Result<u64> {
        let (depth, side, is_bits) = (layers.len() as u32, layers.len() % 2, self.pattern.entries.is_bits());
        if depth > DEEPEST {
            return Err(Error::Limit(format!("the pattern has values past {DEEPEST}, which no table can hold")));
        }
        let pieces = self.pieces(side);
        let (graph, [seen_unit, value_unit]) = (&self.graph, self.units);
        let (level, entries, control) = (self.level, self.entries, self.control);
        let (tiles, name) = (self.pattern.tiles(), self.pattern.file_name());
        let stage = format!("building the table of {tiles} tiles ({name})");
        let task_blocks = (TASK_ENTRIES / Orders::count_for(tiles)).min(1024);
        let spent = self.began.elapsed().as_secs_f64();
        let foreseen = self.foreseen_seconds - spent;
        let before: u64 = layers.iter().sum();
        let reached = AtomicU64::new(before);

        let [source, seen, values] = self.arrays.get_disjoint_mut([1 - side, side, 2 + side]).expect("they differ");
        let [source_grown, grown] = self.grown.get_disjoint_mut([1 - side, side]).expect("they differ");
        let mut seen = seen.rewrite(depth)?;
        let mut values = (!is_bits || depth & 2 != 0).then(|| values.rewrite(depth)).transpose()?;
        let mut fetched = Fetched::default();
        for piece in pieces {
            let sources = match source.resident() {
                Some(words) => Sources { words, slots: source_grown },
                None => fetched.fetch(source, seen_unit, source_grown, graph.sources_of(side, piece.clone()))?,
            };
            let values = values.as_mut().map(|values| values.next(piece.len() * value_unit)).transpose()?;
            let mut values = values.unwrap_or_default().chunks_mut(task_blocks * value_unit);
            let seen = seen.next(piece.len() * seen_unit)?.chunks_mut(task_blocks * seen_unit);
            let parts = piece.clone().step_by(task_blocks).zip(seen).zip(grown[piece].chunks_mut(task_blocks));
            let tasks = parts.map(|((first, seen), grown)| {
                let values = match values.next() {
                    None => Values::Untouched,
                    Some(words) if is_bits => Values::Bits(words),
                    Some(words) => Values::Bytes(bytemuck::cast_slice_mut(words)),
                };
                Targets { first, seen, grown, values }
            });
            tasks.collect::<Vec<_>>().into_par_iter().try_for_each(|targets| {
                let added = cpu::accelerated(
                    level,
                    #[inline(always)]
                    || graph.pull(targets, sources, depth),
                );
                let progress = Progress::new(&stage, reached.fetch_add(added, Relaxed) + added, entries);
                // The first layers are tiny and far from free, so their rate says nothing of the rest.
                let seconds_left = (2 * progress.done < entries).then(|| foreseen.max(spent / 2.0));
                control.report(Progress { seconds_left, ..progress }.detail(format!("depth {depth}")));
                control.check()
            })?;
        }
        seen.finish()?;
        values.map(spill::Rewrite::finish).transpose()?;
        Ok(reached.into_inner() - before)
    }
}

/// The blocks of an array on disk that one piece pulls from.
#[derive(Default)]
struct Fetched {
    blocks: Vec<usize>,
    slots: Vec<u32>,
    words: Vec<u32>,
}

impl Fetched {
    fn fetch(
        &mut self,
        array: &SpillArray,
        unit: usize,
        grown: &[u32],
        wanted: impl Iterator<Item = usize>,
    ) -> Result<Sources<'_>> {
        self.slots.resize(grown.len(), IDLE);
        self.blocks.drain(..).for_each(|block| self.slots[block] = IDLE);
        self.blocks.extend(wanted.filter(|&block| grown[block] != IDLE));
        self.blocks.sort_unstable();
        self.blocks.dedup();
        (0..).zip(&self.blocks).for_each(|(slot, &block)| self.slots[block] = slot);
        self.words.resize(self.blocks.len() * unit, 0);
        for run in self.blocks.chunk_by(|&block, &next| block + 1 == next) {
            array
                .read_file(run[0] * unit, &mut self.words[self.slots[run[0]] as usize * unit..][..run.len() * unit])?;
        }
        Ok(Sources { words: &self.words, slots: &self.slots })
    }
}
