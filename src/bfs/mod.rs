//! Breadth-first search that counts the states at each depth, in memory while that fits and then on disk.
//!
//! ```
//! use optile::bfs::{HanoiSpace, Search, TileSpace};
//! use optile::{Board, Size};
//!
//! let puzzle = TileSpace::single_tile(&Board::blank_last(Size::new(3, 3)?))?;
//! let census = Search::new().run(&puzzle)?;
//! assert_eq!((census.radius(), census.total()), (Some(31), 181_440));
//!
//! let census = Search::new().max_depth(4).run(&HanoiSpace::new(4, 20)?)?;
//! assert_eq!(census.layers, [1, 3, 6, 12, 30]);
//! # Ok::<(), optile::Error>(())
//! ```
//!
//! Implement [`Space`] to search a graph of your own.

mod block;
mod budget;
mod census;
mod driver;
mod estimate;
mod expand;
mod folder;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzzing;
mod hanoi;
mod in_memory;
mod kernel;
mod layer;
mod on_disk;
mod page;
mod plan;
mod search;
mod segment;
mod space;
#[cfg(test)]
mod tests;
mod tiles;
mod workplace;

pub use block::{Source, Target};
pub use census::{Census, End};
pub use estimate::Estimate;
pub(crate) use folder::FORMAT;
pub use hanoi::HanoiSpace;
pub use search::Search;
pub use space::{Shape, Space, State};
pub use tiles::TileSpace;
