//! Counts a puzzle's positions at each distance from its goal, as `optile bfs` does.
//!
//! ```
//! use optile::{Board, Size, bfs::Search, enumeration::Puzzle, tiles::Metric};
//!
//! let puzzle = Puzzle::tiles(&Board::blank_last(Size::new(3, 2)?), Metric::SingleTile)?;
//! let report = puzzle.count(&Search::new())?;
//! assert_eq!((report.total, report.radius), (360, Some(21)));
//! assert_eq!(report.deepest[0].to_string(), "4 5 0/1 2 3");
//! # Ok::<(), optile::Error>(())
//! ```
//!
//! [`bfs`](crate::bfs) is the engine, which takes any state space.

mod puzzle;
mod report;

pub use puzzle::{Description, Position, Puzzle};
pub use report::{Report, Usage};

use crate::{
    Control, Error, Result,
    bfs::{Estimate, FORMAT, Search},
    runtime::job::JobFolder,
};
use std::{path::Path, time::Instant};

impl Puzzle {
    /// Counts the positions at each depth. A search that a limit stops still reports the layers that it finished.
    ///
    /// # Errors
    /// As for [`Search::run`].
    pub fn count(&self, search: &Search) -> Result<Report> {
        let (began, search) = (Instant::now(), Search { spec: self.description().spec(), ..search.clone() });
        let counts = search.run_dyn(self.space())?;
        let usage = Usage::since(began, &counts);
        Ok(Report { usage: Some(usage), ..Report::new(self, counts, search.deepest) })
    }

    /// Searches the first few megabytes of layers, and extrapolates to the room that the whole search needs.
    ///
    /// # Errors
    /// [`Error::Input`] if the puzzle is too large for its positions to be numbered and the search has no greatest
    /// depth. Otherwise as for [`Search::estimate`].
    pub fn estimate(&self, search: &Search) -> Result<Estimate> {
        let cause = "this puzzle is too large to search whole; give option `max_depth`";
        let needs = search.estimate_dyn(self.space())?.ok_or_else(|| Error::input("option `estimate`", cause))?;
        Ok(Estimate { widest: needs.widest.round(), bytes: needs.bytes.round(), ..needs })
    }
}

/// What the processes that ran [`Puzzle::count`] in a work folder have found, to the greatest depth that any was asked
/// for. It searches nothing and writes nothing. If that is not yet an answer, a notice says what is missing.
///
/// # Errors
/// [`Error::Input`] if the folder holds no such job. [`Error::Io`] or [`Error::Damaged`] if it cannot be read.
pub fn merge(dir: &Path, control: &Control) -> Result<Report> {
    let folder = JobFolder::open(dir)?;
    let description = serde_json::from_value::<Description>(folder.spec(FORMAT)?.clone())
        .map_err(|_| Error::input(dir.display(), "this search is of a program's own space; run that program again"))?;
    let (puzzle, search) = (Puzzle::new(description)?, Search::new().control(control.clone()));
    let deepest = search.deepest;
    Ok(Report::new(&puzzle, search.merge(&folder, puzzle.space())?, deepest))
}
