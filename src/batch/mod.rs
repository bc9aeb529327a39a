//! Lists of boards, worked through in order as one job that can stop, resume and be shared among processes.
//!
//! [`Boards`] streams the list, so memory does not grow with its length. A [`Batch`] holds the options, and hands one
//! row for each board to a [`Sink`].
//!
//! ```
//! use optile::batch::{Batch, Boards, Random, RowStatus};
//! use optile::{Board, Size, io::Goal};
//!
//! # let cache = tempfile::tempdir().unwrap();
//! let goal = Board::blank_last(Size::new(3, 3)?);
//! let boards = Random::new(&goal, 7).boards(20)?.collect::<Result<Vec<_>, _>>()?;
//! let batch = Batch::new().within(31);
//! # let batch = batch.cache_dir(cache.path());
//! let mut rows = Vec::new();
//! let summary = batch.solve(Boards::new(boards, Goal::Last), &mut rows)?;
//! assert_eq!((summary.boards, summary.negative), (20, 0));
//! assert!(rows.iter().all(|row| row.status == RowStatus::Optimal));
//! # Ok::<(), optile::Error>(())
//! ```
//!
//! | Call | Command |
//! |---|---|
//! | [`Batch::solve`] | `optile solve` |
//! | [`Batch::bench`], [`Comparison`] | `optile bench` |
//! | [`Batch::estimate`] | `optile estimate` |
//! | [`Batch::merge_solve`], [`Batch::merge_bench`] | `optile job merge` |
//! | [`tally`] | `optile job status` |
//! | [`Random`] | `optile random` |
//!
//! A [`Session`] keeps the tables loaded for a program that solves again and again.

mod bench;
mod boards;
mod compare;
mod estimate;
mod fallback;
mod fast;
mod forecast;
mod merge;
mod options;
mod queue;
mod random;
mod row;
mod session;
mod solve;
mod solvers;
mod statistics;
mod stored;
mod table;

pub use crate::io::results::{BenchRow, RowStatus};
pub use boards::Boards;
pub use compare::{Comparison, Pairing, Ratio, Run};
pub use estimate::EstimateRow;
pub use merge::{Tally, tally};
pub use options::Batch;
pub use random::Random;
pub use row::{Solutions, SolveRow, shown_id};
pub use session::Session;
pub use statistics::{Measure, RunSummary, Statistics};
pub use table::TableFormat;

use crate::Result;

/// Takes a batch's rows, in the order of its boards. A `Vec` is one.
pub trait Sink<Row> {
    /// Takes the next row.
    ///
    /// # Errors
    /// Any error ends the batch, which returns it.
    fn push(&mut self, row: Row) -> Result<()>;

    /// Hears that a wait may follow, so that it can pass on the rows that it holds.
    ///
    /// # Errors
    /// As for [`Sink::push`].
    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}

impl<Row> Sink<Row> for Vec<Row> {
    fn push(&mut self, row: Row) -> Result<()> {
        Vec::push(self, row);
        Ok(())
    }
}

/// How a batch ended.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The boards that were reported, the invalid ones included.
    pub boards: u64,
    /// Those that could not be read.
    pub invalid: u64,
    /// Those whose answer is no: they are unsolvable, or not within [`Batch::within`].
    pub negative: u64,
    /// Those whose question a limit or a signal left open.
    pub open: u64,
    /// Whether work is left beyond those: a stop left boards unread, or a merged job is not finished.
    pub is_partial: bool,
    /// Whether this shard has done its share of boards whose answers need the other shards too.
    pub awaits_shards: bool,
    /// For a benchmark, what its boards cost.
    pub measured: Option<RunSummary>,
}
