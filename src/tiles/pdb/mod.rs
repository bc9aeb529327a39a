//! Additive pattern databases. [`Catalogue`] describes a set of them, and [`databases`](super::databases) builds and
//! inspects them.
//!
//! A *pattern* is a set of up to eight tiles, or nine on a small board. Its table gives the fewest moves **of those tiles** that
//! bring them home, so the values of disjoint patterns add up to a lower bound. Tables are zero-aware:
//! they also know which region of free cells holds the blank. A move of a pattern's tile then changes
//! its value by exactly 1, and one bit an entry tells up from down.
//!
//! An entry is named by its *block* (occupied cells and blank region) and its *order* (of the tiles on those
//! cells). Most moves keep the order, so a table of bits has one row for each order: a search then
//! touches several times fewer pages and cache lines than it would with a row for each block.
//!
//! An order covers eight tiles at most. The cell of a *ninth* tile, the one with the greatest id, is part of the block.

mod anchors;
mod blocks;
mod build;
mod builder;
mod catalogue;
mod cost;
mod defaults;
mod descent;
mod drawing;
mod file;
mod grid;
mod index;
mod lanes;
mod orders;
mod partition;
mod pattern;
mod plan;
mod pool;
mod reader;
mod rehome;
mod set;
mod table;
#[cfg(test)]
mod tests;
mod word;

pub(crate) use blocks::{Blocks, Placement};
pub(crate) use builder::PdbBuilder;
pub use catalogue::Catalogue;
pub(crate) use drawing::MAX_VIEWS;
pub(crate) use file::TableFile;
pub(crate) use grid::{Grid, cells_of};
pub(crate) use index::Index;
pub(crate) use orders::Orders;
pub(crate) use partition::{Partition, image_of};
pub(crate) use pattern::{Entries, Pattern, max_tiles};
pub(crate) use plan::{Part, Plan};
pub(crate) use reader::BatchReader;
pub(crate) use set::TableSet;
pub(crate) use table::Table;
pub(crate) use word::Word;

/// The most cells of a board that has tables.
pub(crate) const MAX_CELLS: usize = 36;
/// The most tiles that an order covers.
pub(crate) const ORDERED_TILES: usize = 8;
/// The most tiles in a pattern on any board. [`max_tiles`] gives each board's limit.
pub(crate) const MAX_TILES: usize = ORDERED_TILES + 1;
/// A table of bits ends with the number of entries that have each value from 0 to 255.
const HISTOGRAM_BYTES: usize = 256 * 8;
