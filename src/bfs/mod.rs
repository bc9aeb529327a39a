//! Breadth-first search that counts the states at each depth, in memory while that fits and then on disk.
//!
//! ```
//! use optile::{Board, Size, bfs::Search, hanoi::HanoiSpace, tiles::TileSpace};
//!
//! let puzzle = TileSpace::single_tile(&Board::blank_last(Size::new(3, 3)?))?;
//! let counts = Search::new().run(&puzzle)?;
//! assert_eq!((counts.radius(), counts.total()), (Some(31), 181_440));
//!
//! let counts = Search::new().max_depth(4).run(&HanoiSpace::new(4, 20)?)?;
//! assert_eq!(counts.layers, [1, 3, 6, 12, 30]);
//! # Ok::<(), optile::Error>(())
//! ```
//!
//! Implement [`Space`] to search a graph of your own. [`enumeration`](crate::enumeration) adds the report that
//! `optile bfs` prints.

mod block;
mod budget;
mod counts;
mod driver;
mod estimate;
mod expand;
mod folder;
mod frontier;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzzing;
mod in_memory;
pub(crate) mod kernel;
mod layer;
mod link;
mod on_disk;
mod options;
mod page;
mod plan;
mod search;
mod segment;
mod space;
mod span;
mod step;
#[cfg(test)]
mod tests;
mod work_dir;

pub use block::{Source, Target};
pub(crate) use budget::LEAST_MEMORY;
pub use counts::{End, LayerCounts};
pub use estimate::Estimate;
pub(crate) use folder::FORMAT;
pub use options::Search;
pub use space::{Shape, Space, State};

// The paths of the first release. Nothing in this module uses them.
#[doc(hidden)]
pub use crate::{bfs::counts::LayerCounts as Census, hanoi::HanoiSpace, tiles::TileSpace};
