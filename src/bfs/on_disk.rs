//! One step on disk, shared among any number of processes.
//!
//! Whoever comes first writes the plan. Each thread then claims a missing segment with a file lock, which ends
//! with its process. So nobody waits for a shard that has not started or has died, and one process alone finishes.

use super::{
    expand::Workers,
    folder::{Checkpoint, Folder, Stored, layer_name, read_json, write_json},
    frontier::Stage,
    plan, segment,
    span::Span,
    step::Step,
    work_dir::WorkDir,
};
use crate::{
    Error, Result,
    runtime::{Shard, store},
};
use parking_lot::Mutex;
use std::{
    fs,
    path::Path,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
    time::Duration,
};

/// The range of pauses between looks at segments that other processes hold.
const POLL: (Duration, Duration) = (Duration::from_millis(2), Duration::from_millis(250));

pub(super) struct DiskStep<'a> {
    pub(super) step: Step<'a>,
    pub(super) workers: &'a Workers,
    pub(super) work_dir: &'a WorkDir,
    pub(super) shard: Shard,
    /// The checkpoint that `step`'s layers were loaded from.
    pub(super) stage: Stage,
    /// Whether to keep the new layer's states, or only count them.
    pub(super) keep: bool,
    /// Hears how many segments are done, and of how many.
    pub(super) report: &'a (dyn Fn(usize, usize) + Sync),
}

impl DiskStep<'_> {
    /// Returns once the folder's checkpoint is further on than it was.
    pub(super) fn run(&self) -> Result<()> {
        let depth = self.stage.1 + 1;
        let name = layer_name(depth, self.keep);
        let Some(spans) = self.plan(&name)? else { return Ok(()) };
        let layer = Stored { depth, name, spans: spans.iter().map(Span::checksum).collect() };
        // Starting apart, shards seldom contend for a claim.
        let first = (spans.len() as u128 * u128::from(self.shard.index) / u128::from(self.shard.count)) as usize;
        let mut missing: Vec<usize> = (first..spans.len()).chain(0..first).collect();
        let (mut pause, mut may_redo) = (POLL.0, true);
        loop {
            self.compute(&layer.name, &spans, &missing)?;
            missing.retain(|&segment| !self.folder().segment_path(&layer.name, segment).exists());
            if missing.is_empty() {
                missing = self.finish(&layer, std::mem::take(&mut may_redo))?;
            }
            if missing.is_empty() || self.folder().stage()? != Some(self.stage) {
                return Ok(());
            }
            self.step.control.check()?;
            thread::sleep(pause);
            pause = POLL.1.min(2 * pause);
        }
    }

    fn folder(&self) -> &Folder {
        &self.work_dir.folder
    }

    /// The layer's spans, or `None` if another process has finished it.
    fn plan(&self, name: &str) -> Result<Option<Vec<Span>>> {
        let (folder, _lock) = (self.folder(), self.folder().lock()?);
        if folder.stage()? != Some(self.stage) {
            return Ok(None);
        }
        let dir = folder.create_layer(name)?;
        match read_json(&dir.join("plan")) {
            Ok(None) => {}
            Err(fault @ Error::Damaged { .. }) => {
                self.step.control.notice(&format!("{fault}; starting that layer again"))
            }
            found => return found,
        }
        // Segments without their plan may be cut anywhere.
        fs::remove_dir_all(&dir).map_err(Error::io("clear", &dir))?;
        folder.create_layer(name)?;
        let spans = plan::spans(&self.step, self.step.budget.segments(self.step.current));
        write_json(&dir.join("plan"), &spans)?;
        folder.measure();
        Ok(Some(spans))
    }

    /// Computes those of the `missing` segments that no other process holds.
    fn compute(&self, name: &str, spans: &[Span], missing: &[usize]) -> Result<()> {
        let done = AtomicUsize::new(spans.len() - missing.len());
        // Two threads a worker, so that one computes while the other waits for its file to reach the disk.
        for_each_index(missing.len(), 2 * self.step.budget.workers, |index| {
            if self.compute_segment(name, missing[index], &spans[missing[index]])? {
                (self.report)(done.fetch_add(1, Relaxed) + 1, spans.len());
            }
            Ok(())
        })
    }

    /// Returns whether the segment is now there.
    fn compute_segment(&self, name: &str, segment: usize, span: &Span) -> Result<bool> {
        let (folder, path) = (self.folder(), self.folder().segment_path(name, segment));
        if path.exists() {
            return Ok(true);
        }
        let Some(_claim) = store::try_lock(&path.with_extension("claim"))? else { return Ok(false) };
        if !path.exists() {
            store::remove_partials(&path);
            if self.shard.count > 1 && folder.is_capped() {
                folder.measure();
            }
            segment::write(&path, self.step.shape, span.checksum(), &|bytes| folder.reserve(bytes), |sink| {
                self.workers.expand(&self.step, span, self.keep.then_some(sink))
            })?;
            self.work_dir.record_segment(self.stage.1 + 1, segment)?;
        }
        Ok(true)
    }

    /// Reads the new layer back, and only then lets it replace the layer that it was computed from.
    ///
    /// If it cannot, it returns the segments to compute again. That happens once: a second failure is the disk's.
    fn finish(&self, layer: &Stored, may_redo: bool) -> Result<Vec<usize>> {
        let (folder, _lock) = (self.folder(), self.folder().lock()?);
        let Some(old) = folder.checkpoint()?.filter(|old| old.stage() == self.stage) else { return Ok(Vec::new()) };
        let (count, to_redo) = (Mutex::new(0), Mutex::new(Vec::new()));
        for_each_index(layer.spans.len(), self.step.budget.workers, |segment| {
            self.step.control.check()?;
            let path = folder.segment_path(&layer.name, segment);
            match self.verified_count(&path, layer.spans[segment]) {
                Ok(Some(states)) => *count.lock() += states,
                // Another process has found it damaged.
                Err(Error::Damaged { .. }) if !path.exists() => to_redo.lock().push(segment),
                Err(Error::Damaged { .. }) if may_redo => {
                    self.step.control.notice(&format!("{} is damaged; computing it again", path.display()));
                    fs::remove_file(&path).map_err(Error::io("remove", &path))?;
                    to_redo.lock().push(segment);
                }
                Err(Error::Damaged { .. }) => {
                    return Err(Error::damaged(
                        path,
                        "it does not read back as written; check the disk, and run again",
                    ));
                }
                Ok(None) => {
                    return Err(Error::damaged(path, format!("{}; move it away, and run again", segment::FOREIGN)));
                }
                Err(other) => return Err(other),
            }
            Ok(())
        })?;
        let (count, to_redo) = (count.into_inner(), to_redo.into_inner());
        if !to_redo.is_empty() {
            folder.measure();
            return Ok(to_redo);
        }
        // A process killed between its rename and its sync of the folder leaves that to us.
        store::sync_dir(&folder.dir().join(&layer.name))?;
        let counts = [&old.counts[..layer.depth], &[count]].concat();
        folder.publish(&match (count, self.keep) {
            (0, _) => Checkpoint { complete: true, previous: None, ..old },
            (_, false) => Checkpoint { counts, ..old },
            (_, true) => Checkpoint { counts, complete: false, previous: Some(old.current), current: layer.clone() },
        })?;
        Ok(Vec::new())
    }

    /// A segment's count, once every byte of it has passed its checksum. Gives `None` for some other segment's file.
    fn verified_count(&self, path: &Path, span: u64) -> Result<Option<u128>> {
        segment::open_own(path, self.step.shape, span)?.map(|part| part.verify().map(|()| part.count)).transpose()
    }
}

/// Runs `work` on each index below `count`, until one fails. Its threads are not rayon's, so they may hold file locks.
fn for_each_index(count: usize, threads: usize, work: impl Fn(usize) -> Result<()> + Sync) -> Result<()> {
    let (next, failure) = (AtomicUsize::new(0), Mutex::new(None));
    let work_through = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        if let Err(error) = indices.take_while(|&index| index < count).try_for_each(&work) {
            next.store(count, Relaxed);
            failure.lock().get_or_insert(error);
        }
    };
    thread::scope(|scope| {
        for _ in 1..count.min(threads) {
            // With fewer threads the work only takes longer.
            let _ = thread::Builder::new().spawn_scoped(scope, work_through);
        }
        work_through();
    });
    failure.into_inner().map_or(Ok(()), Err)
}

/// Which segments of the layer at `depth` are not there yet, and how many it has, if it has been begun.
pub(super) fn missing_segments(folder: &Folder, depth: usize) -> Result<Option<(Vec<usize>, usize)>> {
    for name in [true, false].map(|keep| layer_name(depth, keep)) {
        if let Some(spans) = read_json::<Vec<Span>>(&folder.dir().join(&name).join("plan"))? {
            let missing = (0..spans.len()).filter(|&segment| !folder.segment_path(&name, segment).exists());
            return Ok(Some((missing.collect(), spans.len())));
        }
    }
    Ok(None)
}
