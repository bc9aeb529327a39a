//! Choosing partitions: predicted and measured node counts on random boards, and a search for good partitions.

mod search;

pub(crate) use search::{Budget, improve};

use crate::{
    Board, Control, Result,
    runtime::{Progress, Shard, system},
    tiles::{
        Frame,
        ida::{self, Engine, Entry, Ledger, Manhattan, Overseer, Sample},
    },
};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

const SAMPLE_WIDTH: f64 = 1000.0;

/// The work that heuristics are compared on: one whole iteration on each of some random boards.
pub(crate) struct Trial {
    boards: Vec<Vec<u32>>,
    /// How far each iteration's bound is above its board's Manhattan distance. It is even.
    gap: u32,
    seed: u64,
}

/// What one heuristic generated on one board.
pub(crate) struct Measure {
    pub generated: u64,
    pub cpu_seconds: f64,
}

/// The geometric mean, which the largest tree does not dominate. An empty tree counts as one node.
pub(crate) fn typical(counts: impl ExactSizeIterator<Item = u64>) -> f64 {
    let boards = counts.len().max(1) as f64;
    (counts.map(|count| (count.max(1) as f64).ln()).sum::<f64>() / boards).exp()
}

impl Trial {
    pub(crate) fn new(frame: &Frame, count: usize, gap: u32, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        Self { boards: (0..count).map(|_| frame.labels(&Board::random(frame.goal(), &mut rng))).collect(), gap, seed }
    }

    /// Runs `work` on each board, with its bound and a generator of its own.
    fn each<T: Send>(
        &self,
        engine: &Engine,
        control: &Control,
        work: impl Fn(&[u32], u32, &mut ChaCha8Rng) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let each = |(index, labels): (usize, &Vec<u32>)| {
            control.report(Progress::new("sampling", 0, 0));
            control.check()?;
            let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
            rng.set_stream(1 + index as u64);
            work(labels, Manhattan::of(engine.size, engine.home, labels) + self.gap, &mut rng)
        };
        self.boards.par_iter().enumerate().map(each).collect()
    }

    /// Samples on which other heuristics can be judged too.
    fn samples(&self, engine: &Engine, control: &Control) -> Result<Vec<Sample>> {
        self.each(engine, control, |labels, bound, rng| Sample::draw(engine, labels, bound, (SAMPLE_WIDTH, true), rng))
    }

    /// For each board, the nodes that the engine is predicted to generate.
    pub(crate) fn predict(&self, engine: &Engine, control: &Control) -> Result<Vec<u64>> {
        self.each(engine, control, |labels, bound, rng| {
            if engine.root(labels)?.estimate > bound {
                return Ok(0);
            }
            let tailored = engine.tailored(labels, bound)?;
            let sample = Sample::draw(tailored.as_ref().unwrap_or(engine), labels, bound, (SAMPLE_WIDTH, false), rng)?;
            // It holds only what the engine expands.
            Ok(sample.total().generated)
        })
    }

    /// Runs the iterations. A board gets `None` if a solution cut its iteration short.
    pub(crate) fn measure(&self, engine: &Engine, control: &Control) -> Result<Vec<Option<Measure>>> {
        let measure = |(index, labels): (usize, &Vec<u32>)| {
            control.report(Progress::new("measuring", index as u64, self.boards.len() as u64));
            let (root, mut ledger, began) = (engine.root(labels)?, Ledger::default(), system::cpu_seconds());
            let bound = root.manhattan + self.gap;
            if root.estimate <= bound && bound > 0 {
                ledger.raise(bound);
                ida::split_iteration(engine, &root, &mut ledger, (bound, Shard::WHOLE), &Unrecorded(control))?;
                control.check()?;
            }
            let generated = ledger.iterations.last().map_or(0, |iteration| iteration.1.generated);
            Ok(ledger.solution.is_none().then(|| Measure { generated, cpu_seconds: system::cpu_seconds() - began }))
        };
        self.boards.iter().enumerate().map(measure).collect()
    }
}

/// Holds a search to the limits, and keeps none of it.
struct Unrecorded<'a>(&'a Control);

impl Overseer for Unrecorded<'_> {
    fn proceed(&self, generated: u64) -> bool {
        self.0.add_nodes(generated);
        self.0.stopped().is_none()
    }

    fn exchange(&self, _progress: Entry) -> Result<Vec<Entry>> {
        Ok(Vec::new())
    }

    fn report(&self, _bound: u32, _units_done: usize, _units: usize) {}
}
