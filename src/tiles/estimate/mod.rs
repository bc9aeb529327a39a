//! The value of any built-in heuristic on many boards: all that `optile estimate` does.
//!
//! ```
//! use optile::tiles::{estimate::Estimator, solve::Heuristic};
//! use optile::{Board, Size};
//!
//! let goal = Board::blank_last(Size::new(3, 2)?);
//! let mut estimator = Estimator::new(&goal).heuristic(Heuristic::LinearConflict);
//! assert_eq!(estimator.estimate(&"3 1 2/4 5 0".parse()?)?, Some(6));
//!
//! // Two boards as their tiles, row by row. The second has no solution.
//! let tiles: [u8; 12] = [1, 2, 3, 4, 0, 5, 2, 1, 3, 4, 5, 0];
//! assert_eq!(estimator.estimate_flat(&tiles)?, [Some(1), None]);
//! # Ok::<(), optile::Error>(())
//! ```

mod labels;
#[cfg(test)]
mod tests;

use super::{
    Frame, Metric,
    pdb::{BatchReader, Catalogue, MAX_CELLS},
    solve::{Evaluator, Heuristic, Settings, evaluator_for},
};
use crate::{
    Board, Control, Error, Result,
    runtime::{Progress, store::Cache},
};
use labels::Relabelling;
use rayon::prelude::*;
use std::{
    fmt,
    path::PathBuf,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

/// The boards whose table reads are in flight together.
const CHUNK: usize = 256;
/// The cells that a thread works through between two looks at the limits.
const CELLS_BETWEEN_CHECKS: usize = 1 << 16;

/// Gives lower bounds on the moves to one goal, by one heuristic, on the threads of the current rayon pool.
///
/// The first call loads the tables, or builds them. Keep the estimator for later calls, and pass many boards in each.
pub struct Estimator {
    frame: Frame,
    settings: Settings,
    metric: Metric,
    control: Control,
    loaded: Option<Loaded>,
}

struct Loaded {
    name: String,
    source: Source,
    /// The memory that the tables leave.
    spare_bytes: u64,
}

enum Source {
    Patterns(BatchReader),
    Other(Box<super::ida::Engine>),
}

impl Estimator {
    /// With the strongest heuristic that fits in the default memory budget, and the [`Solver`](crate::Solver)'s cache.
    pub fn new(goal: &Board) -> Self {
        let (frame, settings, control) = (Frame::new(goal), Settings::default(), Control::default());
        Self { frame, settings, metric: Metric::SingleTile, control, loaded: None }
    }

    /// Uses this heuristic. One with tables takes the strongest fixed partitions that fit in memory, never a pool.
    #[must_use]
    pub fn heuristic(self, heuristic: Heuristic) -> Self {
        Self { settings: Settings { heuristic, ..self.settings }, loaded: None, ..self }
    }

    /// Counts moves in this metric. Multi-tile moves have the heuristics `auto` and `zero-aware` for their tables, and
    /// `manhattan` for the count of crossings.
    #[must_use]
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric, loaded: None, ..self }
    }

    /// Uses the tables of a partition file in place of the default ones.
    #[must_use]
    pub fn partition(self, catalogue: Catalogue) -> Self {
        Self { settings: Settings { catalogue: Some(catalogue), ..self.settings }, loaded: None, ..self }
    }

    /// Keeps the tables, and the building of them, within this many bytes. The boards and the values are the caller's.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { settings: Settings { memory: bytes, ..self.settings }, loaded: None, ..self }
    }

    /// Keeps tables here, not in `OPTILE_CACHE_DIR` or the platform's cache folder.
    #[must_use]
    pub fn cache_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { settings: Settings { cache: Cache::at(dir), ..self.settings }, loaded: None, ..self }
    }

    /// Obeys these limits, and reports progress to them. Tables that are loaded stay so.
    #[must_use]
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Loads or builds the tables now, and names the heuristic in use, such as `zero-aware 7-8 x2`.
    ///
    /// # Errors
    /// [`Error::Limit`] if the heuristic does not serve the goal's size or fit in memory, [`Error::Input`] if the options
    /// contradict each other or the goal, [`Error::Io`] if the cache cannot be read, and [`Error::Stopped`].
    pub fn prepare(&mut self) -> Result<&str> {
        Ok(&self.load()?.name)
    }

    /// The value on one board, or `None` if the board has no solution.
    ///
    /// # Errors
    /// Those of [`estimate_many`](Self::estimate_many).
    pub fn estimate(&mut self, board: &Board) -> Result<Option<u32>> {
        Ok(self.estimate_many(std::slice::from_ref(board))?[0])
    }

    /// The value on each board, or `None` for one that has no solution.
    ///
    /// # Errors
    /// [`Error::Input`] for a board of another size than the goal, [`Error::Damaged`] for a table whose values contradict
    /// each other, and those of [`prepare`](Self::prepare).
    pub fn estimate_many(&mut self, boards: &[Board]) -> Result<Vec<Option<u32>>> {
        let size = self.frame.goal().size();
        if let Some((at, other)) = boards.iter().enumerate().find(|(_, board)| board.size() != size) {
            let cause = format!("it is {}, and the goal is {size}", other.size());
            return Err(Error::input(format!("the board at index {at}"), cause));
        }
        self.evaluate(boards.len(), |at| boards[at].tiles())
    }

    /// The same for boards that lie end to end in a slice of `u8`, `u16` or `u32`, each row by row with 0 for the blank.
    ///
    /// # Errors
    /// [`Error::Input`] unless the slice is a whole number of boards that each have every tile once. It names the first
    /// that does not. Otherwise as [`estimate_many`](Self::estimate_many).
    pub fn estimate_flat<T: Copy + Into<u32> + Sync>(&mut self, tiles: &[T]) -> Result<Vec<Option<u32>>> {
        let size = self.frame.goal().size();
        if !tiles.len().is_multiple_of(size.cells()) {
            let cause = format!("{} tiles are no whole number of {size} boards", tiles.len());
            return Err(Error::input("the boards", cause));
        }
        self.evaluate(tiles.len() / size.cells(), |at| &tiles[at * size.cells()..][..size.cells()])
    }

    fn load(&mut self) -> Result<&mut Loaded> {
        if self.loaded.is_none() {
            let (name, evaluator, spare_bytes) =
                evaluator_for(&self.frame, &self.settings, self.metric, &self.control)?;
            let source = match evaluator {
                Evaluator::Patterns(tables) => Source::Patterns(BatchReader::new(tables)),
                Evaluator::Other(engine) => Source::Other(engine),
            };
            self.loaded = Some(Loaded { name, source, spare_bytes });
        }
        Ok(self.loaded.as_mut().expect("it has just been loaded"))
    }

    fn evaluate<'a, T: Copy + Into<u32> + 'a>(
        &mut self,
        count: usize,
        tiles_of: impl Fn(usize) -> &'a [T] + Sync,
    ) -> Result<Vec<Option<u32>>> {
        let (frame, control) = (self.frame.clone(), self.control.clone());
        let Loaded { source, spare_bytes, .. } = self.load()?;
        if let Source::Patterns(reader) = source {
            reader.expect(count as u64, *spare_bytes, &control)?;
        }
        let (relabelling, source, done) = (Relabelling::new(&frame), &*source, AtomicU64::new(0));
        let share = (CELLS_BETWEEN_CHECKS / frame.size().cells()).max(1);
        let work = |(task, values): (usize, &mut [Option<u32>])| {
            control.check()?;
            for (first, values) in (task * share..).step_by(CHUNK).zip(values.chunks_mut(CHUNK)) {
                source.fill(&relabelling, (first..).map(|at| (at, tiles_of(at))), values)?;
            }
            let done = done.fetch_add(values.len() as u64, Relaxed) + values.len() as u64;
            control.report(Progress::new("estimating", done, count as u64));
            Ok(())
        };
        let mut values = vec![None; count];
        if count <= share {
            work((0, &mut values))?;
        } else {
            values.par_chunks_mut(share).enumerate().map(work).find_first(Result::is_err).transpose()?;
        }
        Ok(values)
    }
}

impl Source {
    /// Sets the value of each solvable board. The boards come with their indexes, and may outnumber the values.
    fn fill<'a, T: Copy + Into<u32> + 'a>(
        &self,
        relabelling: &Relabelling,
        boards: impl Iterator<Item = (usize, &'a [T])>,
        values: &mut [Option<u32>],
    ) -> Result<()> {
        match self {
            Self::Patterns(reader) => {
                let (mut solvable, mut places) = (Vec::with_capacity(values.len()), Vec::with_capacity(values.len()));
                for (value, (at, tiles)) in values.iter_mut().zip(boards) {
                    let mut cells = [0; MAX_CELLS];
                    if relabelling.apply(at, tiles, |cell, label| cells[label] = cell as u8)? {
                        solvable.push(cells);
                        places.push(value);
                    }
                }
                places.into_iter().zip(reader.estimates(&solvable)?).for_each(|(place, value)| *place = Some(value));
            }
            Self::Other(engine) => {
                let mut labels = vec![0; engine.size.cells()];
                for (value, (at, tiles)) in values.iter_mut().zip(boards) {
                    if relabelling.apply(at, tiles, |cell, label| labels[cell] = label as u32)? {
                        *value = Some(engine.estimate(&labels)?);
                    }
                }
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Estimator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Estimator");
        fields.field("goal", self.frame.goal()).field("heuristic", &self.settings.heuristic);
        fields.field("metric", &self.metric).finish_non_exhaustive()
    }
}
