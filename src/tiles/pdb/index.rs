//! The numberings of a table set's blocks, copied into one array so that 32-bit offsets reach all of them.

use super::{Blocks, MAX_TILES};
use crate::{Result, runtime::store::Buffer};
use hashbrown::HashMap;

/// For a set of occupied cells, split into `low` and `high` at its blocks' `half`, and the blank's cell:
///
/// ```text
/// at    = words[low_ranks[tiles] + low] + words[high_ranks[tiles] + high]
/// block = placements[at].first + bytes[placements[at].map + blank]
/// ```
///
/// `words`, `bytes` and `placements` all start at the buffer's start. Each [`Placement`](super::Placement) has a map.
pub(crate) struct Index {
    pub buffer: Buffer,
    /// By the number of tiles.
    pub low_ranks: [u32; MAX_TILES + 1],
    pub high_ranks: [u32; MAX_TILES + 1],
}

impl Index {
    pub(super) fn new<'a>(numberings: impl Iterator<Item = (usize, &'a Blocks)>) -> Result<Self> {
        let (mut words, mut low_ranks, mut high_ranks) = (Vec::new(), [0; MAX_TILES + 1], [0; MAX_TILES + 1]);
        let mut small_maps = HashMap::new();
        for (tiles, blocks) in numberings {
            if high_ranks[tiles] != 0 {
                continue;
            }
            let maps_at = 4 * words.len() as u32;
            words.extend(blocks.region_maps.chunks_exact(4).map(bytemuck::pod_read_unaligned::<u32>));

            let mut placements = Vec::with_capacity(blocks.placements.len());
            for (at, placement) in blocks.placements.iter().enumerate() {
                let map = match blocks.is_small {
                    false => maps_at + placement.first_and_map().1 as u32,
                    true => *small_maps.entry(placement.small_regions()).or_insert_with(|| {
                        let regions: [u8; 16] =
                            std::array::from_fn(|cell| (placement.small_regions() >> (3 * cell) & 7) as u8);
                        words.extend(bytemuck::cast::<_, [u32; 4]>(regions));
                        4 * (words.len() as u32 - 4)
                    }),
                };
                placements.push(blocks.first_block(at) as u64 | u64::from(map) << 32);
            }
            words.resize(words.len().next_multiple_of(2), 0);
            let first = words.len() as u32 / 2;
            words.extend(bytemuck::cast_slice::<_, u32>(&placements));
            low_ranks[tiles] = words.len() as u32;
            words.extend(&blocks.low_ranks);
            high_ranks[tiles] = words.len() as u32;
            words.extend(blocks.high_ranks.iter().map(|rank| rank.wrapping_add(first)));
        }
        assert!(words.len() < 1 << 29, "byte offsets fit 31 bits");
        // A whole number of huge pages, once it is worth one.
        let length = words.len().div_ceil(2);
        let mut buffer = Buffer::zeroed(if length < 1 << 16 { length } else { length.next_multiple_of(1 << 18) })?;
        bytemuck::cast_slice_mut(&mut buffer)[..words.len()].copy_from_slice(&words);
        Ok(Self { buffer, low_ranks, high_ranks })
    }
}
