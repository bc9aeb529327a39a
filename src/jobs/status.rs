//! How far a job has come, and which builds did the work.

use super::Kind;
use crate::{
    Control, Result, batch,
    bfs::End,
    enumeration, hanoi,
    runtime::{Progress, Shard, job::JobFolder},
    tiles::diameter::Diameter,
};
use serde::Serialize;
use std::path::Path;

/// Where a job stands. As JSON, it is what `optile job status --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The kind of job.
    pub kind: Kind,
    /// Whether a merge would give the whole answer. A proof or a search is not looked into while a shard runs.
    pub finished: bool,
    /// For a list of boards, how many it has.
    pub boards: Option<u64>,
    /// Those that need no more work. Invalid ones are among them.
    pub answered: Option<u64>,
    /// The others.
    pub left: Option<u64>,
    /// What the first of the others lacks.
    pub first_gap: Option<String>,
    /// The slowest shard's estimate for its current stage.
    pub seconds_left: Option<f64>,
    /// Each shard that has ever started, in rising order of the number of shards.
    pub shards: Vec<ShardStatus>,
    /// Of the greatest number of shards that any run gave, those that never started.
    pub shards_not_started: u64,
    /// The builds whose work the folder holds.
    pub builds: Vec<BuildShare>,
}

/// The last word from one shard.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ShardStatus {
    /// Which one it is.
    pub shard: Shard,
    /// Whether it has reported within the last ten seconds, and not ended since.
    pub running: bool,
    /// Whether it has done its share of an answer that needs other shards too.
    pub share_done: bool,
    /// Its latest report.
    pub progress: Option<Progress>,
}

/// One build's part in a job.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BuildShare {
    /// As [`build`](crate::runtime::system::build) names it. The first release did not record its name.
    pub build: Option<String>,
    /// The sound journal records that it wrote.
    pub records: u64,
}

/// How far the job in a work folder has come. The job may be running.
///
/// # Errors
/// As for [`kind`](super::kind()), and [`Error::Stopped`](crate::Error::Stopped).
pub fn status(dir: &Path, control: &Control) -> Result<Status> {
    let folder = JobFolder::open(dir)?;
    let kind = Kind::of(&folder);
    let tally = matches!(kind, Kind::Solve | Kind::Bench).then(|| batch::tally(dir, control)).transpose()?;
    let mut shards = Vec::new();
    for (shard, last) in folder.statuses()? {
        shards.push(ShardStatus { shard, running: last.running, share_done: last.share_done, progress: last.progress });
    }
    let finished = match &tally {
        Some(tally) => tally.answered == tally.boards,
        None => shards.iter().all(|status| !status.running) && has_answer(dir, &kind),
    };
    let unfinished = shards.iter().filter(|status| !finished && !status.share_done);
    let count = shards.last().map_or(0, |status| status.shard.count());
    Ok(Status {
        kind,
        finished,
        boards: tally.as_ref().map(|tally| tally.boards),
        answered: tally.as_ref().map(|tally| tally.answered),
        left: tally.as_ref().map(|tally| tally.boards - tally.answered),
        first_gap: tally.and_then(|tally| tally.first_gap),
        // Shards run side by side, so the slowest decides.
        seconds_left: unfinished.filter_map(|status| status.progress.as_ref()?.seconds_left).reduce(f64::max),
        shards_not_started: count - shards.iter().filter(|status| status.shard.count() == count).count() as u64,
        shards,
        builds: folder.builds()?.into_iter().map(|(build, records)| BuildShare { build, records }).collect(),
    })
}

/// A folder that cannot be merged still has a status, so a fault is left for the merge to name.
fn has_answer(dir: &Path, kind: &Kind) -> bool {
    match kind {
        Kind::Diameter => {
            Diameter::of_folder(dir).and_then(|proof| proof.merge()).is_ok_and(|found| found.stopped.is_none())
        }
        Kind::Bfs => enumeration::merge(dir, &Control::default())
            .is_ok_and(|report| matches!(report.end, End::Complete | End::MaxDepth)),
        Kind::Hanoi => hanoi::merge(dir, &Control::default()).is_ok_and(|count| count.proven),
        _ => false,
    }
}
