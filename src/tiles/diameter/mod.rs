//! The greatest distance from a goal, proved by a two-phase coset cover: all that `optile diameter` does.
//!
//! ```
//! use optile::{Board, Size, check::Checker, tiles::diameter::Diameter};
//!
//! # let dir = tempfile::tempdir().unwrap();
//! # let path = dir.path().join("proof.paths");
//! let proof = Diameter::new(&Board::blank_last(Size::new(3, 3)?))?.antipodes().certificate(&path);
//! # let proof = proof.cache_dir(dir.path());
//! let findings = proof.prove()?;
//! assert_eq!((findings.lower_bound, findings.upper_bound, findings.antipodes.len()), (31, Some(31), 2));
//! assert!(Checker::default().file(&path)?.is_proof());
//! # Ok::<(), optile::Error>(())
//! ```

// docs/diameter.md gives the argument. `probe` or `climb` finds a distant position and solves it optimally, which gives
// the lower bound. A `pass` then takes every position of one parity, `cover`s nearly all within a bound, and solves the
// rest singly. `certificate` adds the pass up.

mod beam;
mod breadth;
mod certificate;
mod climb;
mod cosets;
mod cover;
mod descents;
mod findings;
mod journal;
mod move_tables;
mod narrow;
mod order;
mod pass;
mod paths;
mod phase_one;
mod phase_two;
mod probe;
mod puzzle;
mod single;
mod split;
mod tables;
#[cfg(test)]
mod tests;
mod walk;
mod work;
mod workers;

pub use certificate::{Accounting, Summary};
pub use findings::{Findings, Status};
pub use puzzle::Solved;

use crate::{
    Board, Control, Error, Result, Size, StopReason,
    runtime::{
        Shard,
        job::{Job, JobFolder},
        system,
    },
};
use journal::{FORMAT, ProofState, paths_group, read_paths};
use paths::Spool;
use puzzle::{Claim, Puzzle, Question};
use std::path::{Path, PathBuf};
use work::Work;

/// A question about the positions that can reach one goal, and the resources that its proof may use. The proof runs on
/// as many threads as the current rayon pool has.
///
/// By default it asks for the greatest distance in single-tile moves. On a board of 18 cells that is out of reach, so
/// the proof narrows both bounds until its [control](Self::control) stops it.
#[derive(Clone, Debug)]
pub struct Diameter {
    question: Question,
    memory: Option<u64>,
    cache_dir: Option<PathBuf>,
    work_dir: Option<PathBuf>,
    shard: Shard,
    certificate: Option<PathBuf>,
    control: Control,
}

impl Diameter {
    /// Asks for the greatest distance from `goal`.
    ///
    /// # Errors
    /// As [`Diameter::check_size`].
    pub fn new(goal: &Board) -> Result<Self> {
        Ok(Self::asking(Question { puzzle: Puzzle::new(goal.clone())?, claim: Claim::Exact }))
    }

    /// The question that a work folder was begun with, to be resumed or merged there.
    ///
    /// # Errors
    /// [`Error::Input`] unless it is the folder of a diameter proof, and [`Error::Damaged`].
    pub fn of_folder(dir: impl AsRef<Path>) -> Result<Self> {
        let folder = JobFolder::open(dir.as_ref())?;
        let question = Question::from_spec(folder.spec(FORMAT)?);
        Ok(Self::asking(question.map_err(|cause| Error::damaged(folder.dir().join("job.json"), cause))?)
            .work_dir(folder.dir()))
    }

    fn asking(question: Question) -> Self {
        let (shard, control) = (Shard::WHOLE, Control::default());
        Self { question, memory: None, cache_dir: None, work_dir: None, shard, certificate: None, control }
    }

    /// Refuses a size that has no proof, before any board of that size is made.
    ///
    /// # Errors
    /// [`Error::Input`] for a single row or column, and [`Error::Limit`] past 18 cells.
    pub fn check_size(size: Size) -> Result<()> {
        Puzzle::check_size(size)
    }

    /// Asks instead whether `moves` moves always suffice.
    #[must_use]
    pub fn at_most(self, moves: u32) -> Self {
        Self { question: Question { claim: Claim::AtMost(moves), ..self.question }, ..self }
    }

    /// Asks for the greatest distance, and for every position at it.
    #[must_use]
    pub fn antipodes(self) -> Self {
        Self { question: Question { claim: Claim::Antipodes, ..self.question }, ..self }
    }

    /// Stays within this many bytes, or refuses at once. The default is the [`Solver`](crate::Solver)'s.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Keeps the exact solver's tables here, not in `OPTILE_CACHE_DIR` or the platform's cache folder.
    #[must_use]
    pub fn cache_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { cache_dir: Some(dir.into()), ..self }
    }

    /// Keeps finished work in this folder, and resumes what is there.
    #[must_use]
    pub fn work_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { work_dir: Some(dir.into()), ..self }
    }

    /// Does only this share of the work in the work folder.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Keeps the paths of the cover, and once a pass is complete writes them here, as a certificate that takes nothing
    /// on trust. Work that was recorded without its paths is done again.
    #[must_use]
    pub fn certificate(self, path: impl Into<PathBuf>) -> Self {
        Self { certificate: Some(path.into()), ..self }
    }

    /// Limits, progress and notices.
    #[must_use]
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Does what is not yet recorded. A stop is no error: the findings name it, and hold the bounds so far.
    ///
    /// # Errors
    /// [`Error::Limit`] if the memory is too little, [`Error::Input`] for another job's work folder,
    /// [`Error::Damaged`] for records that do not add up, and [`Error::Io`].
    pub fn prove(&self) -> Result<Findings> {
        let Self { question, control, .. } = self;
        if self.work_dir.is_none() && self.shard != Shard::WHOLE {
            return Err(Error::input("option `shard`", "shards meet in a work folder; set option `work_dir`"));
        }
        let open = |dir: &PathBuf| Job::open(dir, FORMAT, &question.spec(), self.shard, control);
        let job = self.work_dir.as_ref().map(open).transpose()?;
        let spool = self.certificate.as_deref().map(Spool::beside).transpose()?;
        let mut state = match job.as_ref().map(Job::folder) {
            Some(folder) => {
                ProofState::read(&question.puzzle, &folder.records(control)?, folder.dir(), spool.is_some())?
            }
            None => ProofState::default(),
        };
        let (memory, cache_dir) = (self.memory.unwrap_or_else(system::default_memory), self.cache_dir.as_deref());
        let outcome =
            Work { question, job: job.as_ref(), spool: spool.as_ref(), memory, cache_dir, control }.run(&mut state);
        let committed = job.as_ref().map_or(Ok(()), Job::commit);
        let reason = match outcome {
            Ok(()) => StopReason::OtherShards,
            Err(Error::Stopped(reason)) => reason,
            Err(fault) => return Err(fault),
        };
        committed?;
        job.iter().filter(|_| reason == StopReason::OtherShards).for_each(Job::mark_share_done);
        match (&job, &spool) {
            (Some(job), _) => self.conclude_folder(job.folder(), reason),
            (None, Some(spool)) => self.conclude(&state, reason, |group| spool.get(group)),
            (None, None) => Findings::new(question, &state, reason),
        }
    }

    /// The findings of all the shards in the work folder. It does no work, and writes nothing there.
    ///
    /// # Errors
    /// [`Error::Input`] unless the work folder is this question's, [`Error::Damaged`] for records that do not add up,
    /// and [`Error::Io`].
    pub fn merge(&self) -> Result<Findings> {
        let dir =
            self.work_dir.as_ref().ok_or_else(|| Error::input("option `work_dir`", "a merge needs a work folder"))?;
        if Self::of_folder(dir)?.question.spec() != self.question.spec() {
            return Err(Error::input(dir.display(), "this folder belongs to a different job"));
        }
        self.conclude_folder(&JobFolder::open(dir)?, StopReason::OtherShards)
    }

    fn conclude_folder(&self, folder: &JobFolder, reason: StopReason) -> Result<Findings> {
        let (records, dir) = (folder.records(&self.control)?, folder.dir());
        let read = |needs_paths| ProofState::read(&self.question.puzzle, &records, dir, needs_paths);
        let count = |state: &ProofState| state.passes.values().map(|pass| pass.units.len()).sum::<usize>();
        let state = read(self.certificate.is_some())?;
        let findings = self.conclude(&state, reason, |group| read_paths(&records, dir, group))?;
        if findings.stopped.is_some() && self.certificate.is_some() && count(&read(false)?) > count(&state) {
            self.control
                .notice("some units were recorded without their paths; run each shard with option `certificate`");
        }
        Ok(findings)
    }

    /// Draws the conclusions, and writes the certificate if one is wanted and a pass is complete.
    fn conclude(
        &self,
        state: &ProofState,
        reason: StopReason,
        paths: impl Fn(u64) -> Result<Vec<u8>>,
    ) -> Result<Findings> {
        let findings = Findings::new(&self.question, state, reason)?;
        if let (Some(path), Some(summary)) = (&self.certificate, &findings.summary) {
            let (header, units) = (summary.header_for_paths(), 0..state.passes[&summary.header.bound].plan.units);
            paths::write(path, &header, units.map(|unit| paths(paths_group(header.bound, unit)))).inspect_err(
                |_| {
                    let (lower, upper) = (header.lower_bound, header.upper_bound);
                    self.control.notice(&format!("the bounds {lower} and {upper} are proved, but have no certificate"));
                },
            )?;
        }
        Ok(findings)
    }
}
