//! A board of up to 16 cells in one machine word.

/// Four bits a cell, cell 0 lowest. The blank's cell holds 0, whatever the blank's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Packed(pub u64);

impl Packed {
    pub(crate) const MAX_CELLS: usize = 16;

    pub(crate) fn new(labels: &[u32], blank: usize) -> Self {
        let tiles = labels.iter().enumerate().filter(|&(cell, _)| cell != blank);
        Self(tiles.map(|(cell, &label)| u64::from(label) << (4 * cell)).sum())
    }

    #[inline(always)]
    pub(crate) fn label(self, cell: u8) -> u8 {
        (self.0 >> (4 * cell) & 15) as u8
    }

    /// After the tile `label` slides from one cell to the blank's.
    #[inline(always)]
    pub(crate) fn slide(self, label: u8, from: u8, to: u8) -> Self {
        Self(self.0 ^ u64::from(label) << (4 * from) ^ u64::from(label) << (4 * to))
    }
}
