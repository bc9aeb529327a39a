//! Holds a list of moves against the optimum, and says what to play next. docs/fewest-moves.md describes both.
//!
//! ```
//! use optile::{Board, Moves, tiles::analysis::Analyzer};
//!
//! # let cache = tempfile::tempdir().unwrap();
//! let board: Board = "1 2 3/0 5 6/4 7 8".parse()?;
//! let mut analyzer = Analyzer::new(&Board::blank_last(board.size()));
//! # let mut analyzer = analyzer.cache_dir(cache.path());
//! let analysis = analyzer.analyze(&board, &"rldrr".parse::<Moves>()?)?;
//! assert_eq!(analysis.optimum.exact(), Some(3));
//! assert_eq!((analysis.losses[0].played.to_string(), analysis.losses[0].lost), ("rl".into(), 2));
//! assert_eq!(analyzer.hint(&board)?.moves, ["d".parse()?]);
//! # Ok::<(), optile::Error>(())
//! ```

mod analyzer;
mod game;
mod graph;
mod losses;
mod result;
mod review;
mod stages;
#[cfg(test)]
mod tests;

pub use analyzer::Analyzer;
pub use graph::Bounds;
pub use losses::Loss;
pub use result::{Analysis, AnalysisStatus, Hint, Played};
pub use stages::Stage;
