//! One partition, as the small tables that the vector step picks from.

use super::registers::WIDEST;
use crate::tiles::pdb::{Part, TableSet};

/// A value for each pattern of a view fits the narrower register.
pub(super) const MOST_PARTS: usize = 8;

/// Something about each pattern of a view.
pub(super) type ByPart = [u32; WIDEST];

#[repr(C, align(64))]
pub(super) struct View {
    /// The pattern of each label.
    pub part_of: [u8; 64],
    /// A table's cell is its origin plus the column and the row times their steps. Both come twice over, for the two cells.
    pub steps: ByPart,
    pub origins: ByPart,
    pub plane_orders: ByPart,
    pub row_words: ByPart,
    /// Where the [`Index`](crate::tiles::pdb::Index) splits the occupied cells, and the byte offsets of their ranks in it.
    pub halves: ByPart,
    pub low_ranks: ByPart,
    pub high_ranks: ByPart,
    /// The halves of the table's address.
    pub tables: [ByPart; 2],
    /// The byte offset in a node of its first word.
    pub words_at: usize,
}

impl View {
    pub(super) fn new(set: &TableSet, parts: &[Part], words_at: usize) -> Self {
        let (index, width) = (set.index(), set.plan().size().width());
        let mut part_of = [0; 64];
        for (number, part) in (0..).zip(parts) {
            part.labels.iter().for_each(|&label| part_of[usize::from(label)] = number);
        }
        let each = |of: &dyn Fn(&Part) -> u32| std::array::from_fn(|at| of(&parts[at % parts.len()]));
        let step = |part: &Part, cell: usize| part.cell_of[cell].wrapping_sub(part.cell_of[0]);
        let address = |part: &Part| set.table(part).bit_rows().as_ptr().expose_provenance();
        Self {
            part_of,
            steps: each(&|part| u32::from_le_bytes([1, width, 1, width].map(|cell| step(part, cell)))),
            origins: each(&|part| u32::from(part.cell_of[0]) * 0x0001_0001),
            plane_orders: each(&|part| set.table(part).orders.plane_orders() as u32),
            row_words: each(&|part| (set.table(part).blocks.row_bytes() / 4) as u32),
            halves: each(&|part| set.table(part).blocks.half as u32),
            low_ranks: each(&|part| 4 * index.low_ranks[part.labels.len()]),
            high_ranks: each(&|part| 4 * index.high_ranks[part.labels.len()]),
            tables: [0, 32].map(|shift| each(&|part| (address(part) >> shift) as u32)),
            words_at,
        }
    }
}
