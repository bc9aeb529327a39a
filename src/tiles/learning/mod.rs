//! For those who learn heuristics: the children of many boards, a search that their function guides, and how far that
//! function overestimates. [`Session`](crate::batch::Session) gives the labels to learn from.
//!
//! ```
//! use optile::tiles::learning::{GuidedSearch, Strategy};
//! use optile::{Board, Status};
//!
//! let board: Board = "8 6 7/2 5 4/3 0 1".parse()?;
//! let goal = Board::blank_last(board.size());
//! let misplaced = |tiles: &[u8]| (1..).zip(tiles).filter(|&(home, &tile)| tile != 0 && tile != home).count() as f64;
//! let mut search = GuidedSearch::new(&goal, Strategy::Beam { width: 100 });
//! let answer = search.solve(&board, |boards| Ok(boards.chunks(9).map(misplaced).collect()))?;
//! assert!(answer.status == Status::Bounded && answer.length().unwrap() >= 31);
//! # Ok::<(), optile::Error>(())
//! ```

mod children;
mod graph;
mod overestimates;
mod search;

pub use children::Children;
pub use overestimates::Overestimates;
pub use search::{GuidedSearch, Strategy};
