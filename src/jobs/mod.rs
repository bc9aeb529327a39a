//! Looks into a work folder, as `optile job` does. These calls search nothing and write nothing.
//!
//! ```
//! use optile::jobs::{self, Kind, Merged};
//! use optile::{Control, bfs::Search, enumeration::Puzzle};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let dir = folder.path();
//! Puzzle::hanoi(3, 4)?.count(&Search::new().work_dir(dir))?;
//!
//! let control = Control::default();
//! assert_eq!(jobs::status(dir, &control)?.kind, Kind::Bfs);
//! let Merged::Bfs(report) = jobs::merge(dir, &control)? else { unreachable!() };
//! assert_eq!(report.total, 81);
//! # Ok::<(), optile::Error>(())
//! ```

mod kind;
mod status;

pub use kind::{Kind, kind};
pub use status::{BuildShare, ShardStatus, Status, status};

use crate::{
    Control, Result,
    batch::{Batch, BenchRow, SolveRow, Summary},
    enumeration, hanoi,
    tiles::diameter::{Diameter, Findings},
};
use serde::Serialize;
use std::path::Path;

/// What one process would have given for a job. Each kind says in its own way whether the job is finished.
#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Merged {
    /// As from [`Batch::merge_solve`].
    Solve(Vec<SolveRow>, Summary),
    /// As from [`Batch::merge_bench`].
    Bench(Vec<BenchRow>, Summary),
    /// As from [`Diameter::merge`].
    Diameter(Box<Findings>),
    /// As from [`enumeration::merge`].
    Bfs(Box<enumeration::Report>),
    /// As from [`hanoi::merge`].
    Hanoi(hanoi::Count),
}

/// Joins the work of all the shards in a folder, whatever its job.
///
/// It holds every row in memory. Each kind's own call, which [`Merged`] names, can stream them and takes more options.
///
/// # Errors
/// As for [`kind()`], and [`Kind::nothing_to_merge`].
pub fn merge(dir: &Path, control: &Control) -> Result<Merged> {
    let batch = || Batch::new().control(control.clone());
    Ok(match kind(dir)? {
        Kind::Solve => {
            let mut rows = Vec::new();
            let summary = batch().merge_solve(dir, &mut rows)?;
            Merged::Solve(rows, summary)
        }
        Kind::Bench => {
            let mut rows = Vec::new();
            let summary = batch().merge_bench(dir, &mut rows)?;
            Merged::Bench(rows, summary)
        }
        Kind::Diameter => Merged::Diameter(Diameter::of_folder(dir)?.control(control.clone()).merge()?.into()),
        Kind::Bfs => Merged::Bfs(enumeration::merge(dir, control)?.into()),
        Kind::Hanoi => Merged::Hanoi(hanoi::merge(dir, control)?),
        other => return Err(other.nothing_to_merge(dir)),
    })
}
