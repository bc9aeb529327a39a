//! Turns a finished search into a table's payload, a band at a time.

use super::{folder::Folder, spill::SpillArray};
use crate::{
    Control, Result,
    runtime::{
        job::Progress,
        store::{Buffer, Payload},
    },
    tiles::pdb::{
        Blocks, Entries, HISTOGRAM_BYTES, Orders, Pattern, cost::block_bytes, lanes::Packing, orders::LANE_BITS,
    },
};
use rayon::prelude::*;
use std::ops::Range;

/// Neighbouring lanes share cache lines, so a task takes several.
const TASK_LANES: usize = 16;
/// The most of an array on disk that is read at once.
const PIECE_BYTES: usize = 16 << 20;

pub(crate) struct Built<'a> {
    pub(super) pattern: Pattern,
    pub(super) blocks: &'a Blocks,
    pub(super) values: Vec<SpillArray>,
    pub(super) places: Vec<u32>,
    pub(super) packing: Packing,
    pub(super) layers: Vec<u64>,
    /// With values on disk, the memory to use: each band reads them all. Else 0.
    pub(super) band_bytes: usize,
    pub(super) control: &'a Control,
    /// Keeps other processes out of the arrays' files.
    pub(super) _folder: Option<Folder>,
}

impl Payload for Built<'_> {
    fn length(&self) -> usize {
        self.blocks.payload_bytes(self.pattern)
    }

    fn emit(&self, sink: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (stage, mut done) = (format!("writing {}", self.pattern.file_name()), 0);
        let mut sink = |bytes: &[u8]| {
            done += bytes.len() as u64;
            self.control.report(Progress::new(&stage, done, self.length() as u64));
            sink(bytes)
        };
        if self.pattern.entries.is_bits() {
            self.emit_bits(&mut sink)?;
            let mut histogram: Vec<u8> = self.layers.iter().flat_map(|count| count.to_le_bytes()).collect();
            histogram.resize(HISTOGRAM_BYTES, 0);
            sink(&histogram)?;
        } else {
            self.emit_bytes(&mut sink)?;
        }
        // Only after the last read does a sound checksum vouch for all that was read.
        self.values.iter().try_for_each(SpillArray::check_file)
    }

    fn fits_in_memory(&self) -> bool {
        self.band_bytes == 0
    }
}

impl Built<'_> {
    /// The values of some consecutive blocks, which lie in both sides' arrays.
    fn read<'a>(&'a self, blocks: Range<usize>, buffers: &'a mut [Vec<u32>; 2]) -> Result<Vec<&'a [u32]>> {
        self.control.check()?;
        let (places, unit) = (&self.places[blocks], block_bytes(self.pattern)[1] as usize / 4);
        let mut sides = Vec::new();
        for (side, (array, buffer)) in (0..).zip(self.values.iter().zip(buffers)) {
            let mut ranks = places.iter().filter(|&place| place % 2 == side).map(|place| *place as usize / 2);
            let first = ranks.next();
            let words = first.map_or(0..0, |first| first * unit..(ranks.next_back().unwrap_or(first) + 1) * unit);
            sides.push(array.read(words, buffer)?.chunks(unit));
        }
        Ok(places.iter().filter_map(|place| sides[*place as usize % 2].next()).collect())
    }

    fn piece_blocks(&self) -> usize {
        let bytes = if self.band_bytes == 0 { PIECE_BYTES } else { PIECE_BYTES.min(self.band_bytes / 8) };
        (bytes / block_bytes(self.pattern)[1] as usize).clamp(1, 1 << 14)
    }

    fn emit_bytes(&self, sink: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (count, step) = (self.blocks.placement_count(), self.piece_blocks().div_ceil(4));
        let (is_plain, orders) = (self.pattern.entries == Entries::PlainBytes, Orders::count_for(self.pattern.tiles()));
        let (mut buffers, mut band) = (Default::default(), Vec::new());
        for first in (0..count).step_by(step) {
            let starts: Vec<usize> = (first..=count.min(first + step)).map(|at| self.blocks.first_block(at)).collect();
            let mut blocks = self.read(starts[0]..starts[starts.len() - 1], &mut buffers)?.into_iter();
            band.clear();
            for regions in starts.windows(2).map(|pair| pair[1] - pair[0]) {
                let row = band.len();
                band.resize(row + if is_plain { orders } else { 0 }, u8::MAX);
                for words in blocks.by_ref().take(regions) {
                    let values = bytemuck::cast_slice::<_, u8>(words).iter().map(|value| value.wrapping_sub(1));
                    if is_plain {
                        band[row..].iter_mut().zip(values).for_each(|(least, value)| *least = value.min(*least));
                    } else {
                        band.extend(values);
                    }
                }
            }
            sink(&band)?;
        }
        Ok(())
    }

    /// Turns a bitset of orders for each block into a bitset of blocks for each order.
    fn emit_bits(&self, sink: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (lanes, row) = (Orders::of(self.pattern.tiles()).lanes, self.blocks.row_bytes() / 4);
        let (threads, lane_words) = (rayon::current_num_threads(), LANE_BITS * row);
        // With all in memory, a band takes no more than the arrays of what was seen have given back.
        let band_lanes = if self.band_bytes == 0 { TASK_LANES * threads } else { self.band_bytes / (4 * lane_words) };
        let band_lanes = band_lanes.clamp(1, lanes);
        let task_lanes = band_lanes.div_ceil(threads).min(TASK_LANES);
        let (mut band, mut buffers) = (Buffer::zeroed(band_lanes * lane_words / 2)?, Default::default());
        let piece = self.piece_blocks().next_multiple_of(32);
        for first_lane in (0..lanes).step_by(band_lanes) {
            let band = &mut bytemuck::cast_slice_mut(&mut band)[..band_lanes.min(lanes - first_lane) * lane_words];
            for first in (0..self.places.len()).step_by(piece) {
                let values = self.read(first..self.places.len().min(first + piece), &mut buffers)?;
                band.par_chunks_mut(task_lanes * lane_words).enumerate().for_each(|(task, rows): (_, &mut [u32])| {
                    for (column, values) in (first / 32..).zip(values.chunks(32)) {
                        for (lane, rows) in (first_lane + task * task_lanes..).zip(rows.chunks_exact_mut(lane_words)) {
                            let mut square = [0; 32];
                            square
                                .iter_mut()
                                .zip(values)
                                .for_each(|(bits, words)| *bits = self.packing.lane(words, lane));
                            let rows = rows.chunks_exact_mut(row).zip(transposed(square));
                            rows.for_each(|(row, bits)| row[column] = bits.to_le());
                        }
                    }
                });
            }
            sink(bytemuck::cast_slice(band))?;
        }
        Ok(())
    }
}

fn transposed(mut square: [u32; 32]) -> [u32; 32] {
    for (width, mask) in [(16, 0xffff), (8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)] {
        for pair in square.chunks_exact_mut(2 * width) {
            let (upper, lower) = pair.split_at_mut(width);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let swapped = (*upper >> width ^ *lower) & mask;
                *upper ^= swapped << width;
                *lower ^= swapped;
            }
        }
    }
    square
}
