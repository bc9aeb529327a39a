//! One step on disk, shared among any number of processes.
//!
//! Whoever comes first writes the plan. Each thread then claims a missing segment with a file lock, which ends
//! with its process. So nobody waits for a shard that has not started or has died, and one process alone finishes.

use super::{
    expand::{Step, Workers},
    folder::{Checkpoint, Folder, Stage, Stored, layer_name, read_json, sync_dir, write_json},
    plan::{self, Span},
    segment,
};
use crate::{
    Error, Result,
    runtime::{job::Shard, store},
};
use parking_lot::Mutex;
use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
    time::Duration,
};

/// The range of pauses between looks at segments that other processes hold.
const POLL: (Duration, Duration) = (Duration::from_millis(2), Duration::from_millis(250));

pub(super) struct DiskStep<'a> {
    pub(super) step: Step<'a>,
    pub(super) workers: &'a Workers,
    pub(super) folder: &'a Folder,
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
        // Starting apart, shards seldom contend for a claim.
        let first = (spans.len() as u128 * u128::from(self.shard.index) / u128::from(self.shard.count)) as usize;
        let mut missing: Vec<usize> = (first..spans.len()).chain(0..first).collect();
        let mut pause = POLL.0;
        loop {
            self.compute(&name, &spans, &missing)?;
            missing.retain(|&segment| !self.folder.segment_path(&name, segment).exists());
            if missing.is_empty() {
                return self.finish(Stored { depth, name, spans: spans.iter().map(Span::checksum).collect() });
            }
            if self.folder.stage()? != Some(self.stage) {
                return Ok(());
            }
            self.step.control.check()?;
            thread::sleep(pause);
            pause = POLL.1.min(2 * pause);
        }
    }

    /// The layer's spans, or `None` if another process has finished it.
    fn plan(&self, name: &str) -> Result<Option<Vec<Span>>> {
        let _lock = self.folder.lock()?;
        if self.folder.stage()? != Some(self.stage) {
            return Ok(None);
        }
        let path = self.folder.create_layer(name)?.join("plan");
        if let Some(spans) = read_json(&path)? {
            return Ok(Some(spans));
        }
        // Segments without their plan may be cut anywhere.
        std::fs::remove_dir_all(self.folder.dir().join(name))
            .map_err(Error::io("clear", self.folder.dir().join(name)))?;
        self.folder.create_layer(name)?;
        let spans = plan::spans(&self.step, self.step.budget.segments(self.step.current));
        write_json(&path, &spans)?;
        self.folder.measure();
        Ok(Some(spans))
    }

    /// Computes those of the `missing` segments that no other process holds.
    fn compute(&self, name: &str, spans: &[Span], missing: &[usize]) -> Result<()> {
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(spans.len() - missing.len()));
        let failure = Mutex::new(None);
        let fail = |error| {
            next.store(missing.len(), Relaxed);
            failure.lock().get_or_insert(error);
        };
        let work = || {
            while let Some(&segment) = missing.get(next.fetch_add(1, Relaxed)) {
                match self.compute_segment(name, segment, &spans[segment]) {
                    Ok(true) => (self.report)(done.fetch_add(1, Relaxed) + 1, spans.len()),
                    Ok(false) => {}
                    Err(error) => fail(error),
                }
            }
        };
        // Two threads a worker, so that one computes while the other waits for its file to reach the disk.
        thread::scope(|scope| {
            for _ in 1..missing.len().min(2 * self.step.budget.workers) {
                // With fewer threads the work only takes longer.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// Returns whether the segment is now there.
    fn compute_segment(&self, name: &str, segment: usize, span: &Span) -> Result<bool> {
        let path = self.folder.segment_path(name, segment);
        if path.exists() {
            return Ok(true);
        }
        let Some(_claim) = store::try_lock(&path.with_extension("claim"))? else { return Ok(false) };
        if !path.exists() {
            store::remove_partials(&path);
            if self.shard.count > 1 && self.folder.is_capped() {
                self.folder.measure();
            }
            segment::write(&path, self.step.shape, span.checksum(), &|bytes| self.folder.reserve(bytes), |sink| {
                self.workers.expand(&self.step, span, self.keep.then_some(sink))
            })?;
        }
        Ok(true)
    }

    fn finish(&self, layer: Stored) -> Result<()> {
        let _lock = self.folder.lock()?;
        let Some(old) = self.folder.checkpoint()?.filter(|old| old.stage() == self.stage) else { return Ok(()) };
        let mut count = 0;
        for (segment, &span) in layer.spans.iter().enumerate() {
            count += segment::open(&self.folder.segment_path(&layer.name, segment), self.step.shape, span)?.count;
        }
        // A process killed between its rename and its sync of the folder leaves that to us.
        sync_dir(&self.folder.dir().join(&layer.name))?;
        let counts = [&old.counts[..layer.depth], &[count]].concat();
        self.folder.publish(&match (count, self.keep) {
            (0, _) => Checkpoint { complete: true, previous: None, ..old },
            (_, false) => Checkpoint { counts, ..old },
            (_, true) => Checkpoint { counts, complete: false, previous: Some(old.current), current: layer },
        })
    }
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
