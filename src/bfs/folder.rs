//! What a search keeps in its work folder, beside the job layer's files.
//!
//! ```text
//! checkpoint              the counts so far, and which two layers the search goes on from
//! layer-34/plan           the spans that the layer was cut into
//! layer-34/000012.seg     one span's states
//! layer-20-saved/         a layer that was computed in memory
//! layer-35-counted/       the last layer asked for: counts, but no states
//! ```
//!
//! The checkpoint is replaced atomically, under a lock, and only by one that is further on. A layer is deleted
//! only after a synced checkpoint has stopped naming it, and a checkpoint names only layers that were read back whole.

use super::{
    Shape,
    frontier::{Frontier, Stage},
    layer::{Layer, Page, PageReader, damaged},
    segment,
    span::Span,
};
use crate::{
    Error, Result,
    runtime::{
        store::{self, Format, Sealed, sync_dir},
        units::show_bytes,
    },
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

/// The job's kind, and the version of the folder's files and of the built-in spaces' encodings.
pub(crate) const FORMAT: Format = Format { kind: "bfs", version: 1 };
const LOCK: &str = "checkpoint.lock";

/// A whole layer on disk.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Stored {
    pub(super) depth: usize,
    pub(super) name: String,
    /// The checksum of each segment's span.
    pub(super) spans: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub(super) counts: Vec<u128>,
    pub(super) complete: bool,
    pub(super) previous: Option<Stored>,
    pub(super) current: Stored,
}

impl Checkpoint {
    pub(super) fn stage(&self) -> Stage {
        (self.complete, self.current.depth, self.counts.len())
    }

    fn layers(&self) -> impl Iterator<Item = &Stored> {
        self.previous.iter().chain([&self.current])
    }
}

pub(super) struct Folder {
    dir: PathBuf,
    shape: Shape,
    /// The most bytes that the layers may take.
    cap: Option<u64>,
    used: AtomicU64,
    peak: AtomicU64,
    written: AtomicU64,
}

impl Folder {
    pub(super) fn new(dir: &Path, shape: &Shape, cap: Option<u64>) -> Self {
        let (dir, shape) = (dir.into(), shape.clone());
        Self { dir, shape, cap, used: 0.into(), peak: 0.into(), written: 0.into() }
    }

    pub(super) fn dir(&self) -> &Path {
        &self.dir
    }

    pub(super) fn segment_path(&self, layer: &str, segment: usize) -> PathBuf {
        self.dir.join(layer).join(format!("{segment:06}.seg"))
    }

    /// Keeps other processes from changing or loading the checkpoint until the file is dropped.
    pub(super) fn lock(&self) -> Result<File> {
        store::lock(&self.dir.join(LOCK))
    }

    pub(super) fn checkpoint(&self) -> Result<Option<Checkpoint>> {
        read_json(&self.dir.join("checkpoint"))
    }

    pub(super) fn stage(&self) -> Result<Option<Stage>> {
        Ok(self.checkpoint()?.as_ref().map(Checkpoint::stage))
    }

    /// Replaces the checkpoint and deletes what it no longer needs. The caller holds the lock.
    pub(super) fn publish(&self, checkpoint: &Checkpoint) -> Result<()> {
        write_json(&self.dir.join("checkpoint"), checkpoint)?;
        self.sweep(Some(checkpoint))
    }

    /// Refuses a folder that is no job's yet, if a sweep would take something of the user's for a layer.
    pub(super) fn check_no_strangers(&self) -> Result<()> {
        // In this order, since a shard that starts alongside writes job.json before any layer.
        let Some(name) = self.layer_names().next() else { return Ok(()) };
        let description = self.dir.join("job.json");
        if description.try_exists().map_err(Error::io("read", &description))? {
            return Ok(());
        }
        let cause = format!(
            "it has no job.json, but holds {name}, which a search would delete; name another in option `work_dir`"
        );
        Err(Error::input(self.dir.display(), cause))
    }

    /// Clears what a killed process left behind.
    pub(super) fn tidy(&self) -> Result<()> {
        let _lock = self.lock()?;
        store::remove_partials(&self.dir.join("checkpoint"));
        self.sweep(self.checkpoint()?.as_ref())
    }

    fn sweep(&self, checkpoint: Option<&Checkpoint>) -> Result<()> {
        let mut needed = Vec::new();
        if let Some(checkpoint) = checkpoint {
            let next = checkpoint.current.depth + 1;
            needed.extend(checkpoint.layers().map(|layer| layer.name.clone()));
            needed.extend((!checkpoint.complete).then(|| layer_name(next, true)));
            needed.extend((!checkpoint.complete && checkpoint.counts.len() == next).then(|| layer_name(next, false)));
        }
        let stale: Vec<String> = self.layer_names().filter(|name| !needed.contains(name)).collect();
        if !stale.is_empty() {
            // The checkpoint's writer may have been killed between its rename and its sync.
            sync_dir(&self.dir)?;
        }
        for name in stale {
            // A process that has fallen behind may still be writing there. The next sweep gets it.
            let _ = fs::remove_dir_all(self.dir.join(name));
        }
        self.measure();
        Ok(())
    }

    fn layer_names(&self) -> impl Iterator<Item = String> {
        let entries = fs::read_dir(&self.dir).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(|name| {
            let rest =
                name.strip_prefix("layer-").map(|rest| rest.trim_end_matches("-saved").trim_end_matches("-counted"));
            rest.is_some_and(|depth| depth.parse::<usize>().is_ok())
        })
    }

    /// Measures the layers, other processes' files included, and returns their size.
    pub(super) fn measure(&self) -> u64 {
        let files =
            self.layer_names().flat_map(|name| fs::read_dir(self.dir.join(name)).into_iter().flatten().flatten());
        let used = files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum();
        self.used.store(used, Relaxed);
        used
    }

    pub(super) fn is_capped(&self) -> bool {
        self.cap.is_some()
    }

    /// Accounts for bytes about to be written.
    pub(super) fn reserve(&self, bytes: u64) -> Result<()> {
        let used = self.used.fetch_add(bytes, Relaxed) + bytes;
        if let Some(cap) = self.cap.filter(|&cap| used > cap) {
            return Err(Error::Limit(format!(
                "the layers would pass the disk cap of {}; raise option `disk`",
                show_bytes(cap)
            )));
        }
        self.peak.fetch_max(used, Relaxed);
        self.written.fetch_add(bytes, Relaxed);
        Ok(())
    }

    /// The most that the layers took at once, and all that this process wrote.
    pub(super) fn peak_and_written(&self) -> (u64, u64) {
        (self.peak.load(Relaxed), self.written.load(Relaxed))
    }

    /// Creates a layer's folder so that it survives a power cut.
    pub(super) fn create_layer(&self, name: &str) -> Result<PathBuf> {
        let path = self.dir.join(name);
        fs::create_dir_all(&path).map_err(Error::io("create", &path))?;
        sync_dir(&self.dir)?;
        Ok(path)
    }

    /// The frontier that the checkpoint names, if there is one.
    pub(super) fn load(&self) -> Result<Option<Frontier>> {
        let _lock = store::lock_for_reading(&self.dir.join(LOCK));
        let Some(Checkpoint { counts, complete, previous, current }) = self.checkpoint()? else { return Ok(None) };
        let open = |stored: &Stored| {
            let mut layer = Layer::new(&self.shape);
            for (segment, &span) in stored.spans.iter().enumerate() {
                layer.append(segment::open(&self.segment_path(&stored.name, segment), &self.shape, span)?);
            }
            if counts.get(stored.depth) != Some(&layer.count) {
                let cause = format!("its segments hold {} states, which is not what the checkpoint says", layer.count);
                return Err(damaged(&self.dir.join(&stored.name), cause));
            }
            Ok(layer)
        };
        let previous = previous.as_ref().map_or_else(|| Ok(Layer::new(&self.shape)), open)?;
        let (depth, current) = (current.depth, open(&current)?);
        Ok(Some(Frontier { counts, depth, complete, previous, current }))
    }

    /// Makes the checkpoint at least as far on as `frontier`. Returns whether it had to change.
    pub(super) fn save(&self, frontier: &Frontier) -> Result<bool> {
        let _lock = self.lock()?;
        let old = self.checkpoint()?;
        if old.as_ref().is_some_and(|old| old.stage() >= frontier.stage()) {
            return Ok(false);
        }
        self.sweep(old.as_ref())?;
        let store = |depth: usize, layer: &Layer| {
            let kept = old.iter().flat_map(Checkpoint::layers).find(|stored| stored.depth == depth);
            kept.cloned().map_or_else(|| self.write_layer(depth, layer), Ok)
        };
        let Frontier { counts, depth, complete, previous, current } = frontier;
        let previous = (*depth > 0 && !complete).then(|| store(depth - 1, previous)).transpose()?;
        // A layer that is kept has the count of the process that wrote it, which may have pruned other states.
        let mut counts = counts.clone();
        if let Some(old) = old.as_ref().filter(|_| self.shape.states.is_none()) {
            counts.iter_mut().zip(&old.counts).take(old.current.depth + 1).for_each(|(count, theirs)| *count = *theirs);
        }
        self.publish(&Checkpoint { counts, complete: *complete, previous, current: store(*depth, current)? })?;
        Ok(true)
    }

    fn write_layer(&self, depth: usize, layer: &Layer) -> Result<Stored> {
        let name = format!("layer-{depth}-saved");
        self.create_layer(&name)?;
        let (path, span) = (self.segment_path(&name, 0), Span::whole(self.shape.key_len).checksum());
        segment::write(&path, &self.shape, span, &|bytes| self.reserve(bytes), |sink| {
            let (mut copy, mut reader, mut buffer) = (Layer::new(&self.shape), PageReader::default(), Vec::new());
            copy.count = layer.count;
            for index in 0..layer.pages() {
                let (page, (first, last)) = (layer.page(index), layer.bounds(index));
                buffer.resize(page.len as usize, 0);
                let place = sink(reader.read(page, &mut &mut buffer[..])?)?;
                copy.push(Page { place, len: page.len, blocks: page.blocks }, first, last);
            }
            Ok(copy)
        })?;
        segment::open(&path, &self.shape, span)?.verify()?;
        Ok(Stored { depth, name, spans: vec![span] })
    }
}

/// The folder of a layer that is computed on disk, with its states kept or only counted.
pub(super) fn layer_name(depth: usize, keep: bool) -> String {
    format!("layer-{depth}{}", if keep { "" } else { "-counted" })
}

pub(super) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_vec(value).map_err(|cause| Error::io("write", path)(cause.into()))?;
    Sealed::write(path, FORMAT, &serde_json::Value::Null, &json)
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    match Sealed::read(path, FORMAT) {
        Ok(file) => serde_json::from_slice(file.payload()).map(Some).map_err(|cause| Error::damaged(path, cause)),
        Err(Error::Io { source, .. }) if source.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(other) => Err(other),
    }
}
