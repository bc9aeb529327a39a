//! The work on which heuristics are judged, and its predicted and measured node counts.

use crate::{
    Board, Control, Error, Result,
    runtime::{Progress, Shard, system},
    tiles::{
        Frame,
        ida::{self, Cpu, Engine, Manhattan, Monitor, Pass, Sample, SearchState, Share},
    },
};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

/// The nodes that a sample keeps at each depth.
const SAMPLE_WIDTH: f64 = 1000.0;
pub(super) const SAMPLED_NODE_BYTES: u64 = 24;
const MOST_BOARDS: usize = 1000;
const WIDEST_GAP: u32 = 60;

/// The work that heuristics are compared on: one whole IDA\* iteration on each of some random boards.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    count: usize,
    gap: Option<u32>,
    seed: u64,
}

impl Default for Trial {
    fn default() -> Self {
        Self { count: 50, gap: None, seed: 1 }
    }
}

impl Trial {
    /// The number of boards, from 1 to 1,000. The default is 50.
    #[must_use]
    pub fn count(self, count: usize) -> Self {
        Self { count, ..self }
    }

    /// How far each iteration's bound is above its board's Manhattan distance: an even number of moves, up to 60. The
    /// default is three quarters of the cells.
    #[must_use]
    pub fn gap(self, moves: u32) -> Self {
        Self { gap: Some(moves), ..self }
    }

    /// Picks the boards and the samples of their trees. The default is 1.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(super) fn iterations(self, frame: &Frame) -> Result<Iterations> {
        let Self { count, seed, .. } = self;
        let gap = self.gap.unwrap_or(frame.size().cells() as u32 * 3 / 8 * 2);
        if !(1..=MOST_BOARDS).contains(&count) {
            return Err(Error::input(
                "option `count`",
                format!("expected from 1 to {MOST_BOARDS} boards, found {count}"),
            ));
        }
        if gap > WIDEST_GAP {
            return Err(Error::input("option `gap`", format!("expected at most {WIDEST_GAP} moves, found {gap}")));
        }
        if gap % 2 == 1 {
            let cause = "every solution has the Manhattan distance's parity, so the gap must be even";
            return Err(Error::input("option `gap`", cause));
        }
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let boards = (0..count).map(|_| frame.labels(&Board::random(frame.goal(), &mut rng))).collect();
        Ok(Iterations { boards, gap, seed })
    }
}

/// A [`Trial`] with its boards drawn.
pub(super) struct Iterations {
    boards: Vec<Vec<u32>>,
    /// How far each iteration's bound is above its board's Manhattan distance. It is even.
    gap: u32,
    pub seed: u64,
}

/// What one heuristic generated on one board.
pub(super) struct Measure {
    pub generated: u64,
    pub cpu_seconds: f64,
}

/// The geometric mean, which the largest tree does not dominate. An empty tree counts as one node.
pub(super) fn typical(counts: impl ExactSizeIterator<Item = u64>) -> f64 {
    let boards = counts.len().max(1) as f64;
    (counts.map(|count| (count.max(1) as f64).ln()).sum::<f64>() / boards).exp()
}

impl Iterations {
    /// The nodes in each board's sample, or somewhat more.
    pub(super) fn sample_lengths(&self, frame: &Frame) -> impl Iterator<Item = u64> {
        let bound = |labels: &Vec<u32>| Manhattan::of(frame.size(), frame.home(), labels) + self.gap;
        self.boards.iter().map(bound).map(|bound| u64::from(bound) * SAMPLE_WIDTH as u64)
    }

    /// The memory that drawing a sample on each thread takes.
    pub(super) fn drawing_bytes(&self, frame: &Frame) -> u64 {
        let threads = rayon::current_num_threads().min(self.boards.len()) as u64;
        threads * 2 * SAMPLED_NODE_BYTES * self.sample_lengths(frame).max().unwrap_or(0)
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
    pub(super) fn samples(&self, engine: &Engine, control: &Control) -> Result<Vec<Sample>> {
        self.each(engine, control, |labels, bound, rng| Sample::draw(engine, labels, bound, (SAMPLE_WIDTH, true), rng))
    }

    /// For each board, the nodes that the engine is predicted to generate.
    pub(super) fn predict(&self, engine: &Engine, control: &Control) -> Result<Vec<u64>> {
        self.each(engine, control, |labels, bound, rng| {
            if engine.root(labels)?.estimate > bound {
                return Ok(0);
            }
            let tailored = engine.repartitioned(labels, bound)?;
            let sample = Sample::draw(tailored.as_ref().unwrap_or(engine), labels, bound, (SAMPLE_WIDTH, false), rng)?;
            // It holds only what the engine expands.
            Ok(sample.total().generated)
        })
    }

    /// Runs the iterations. A board gets `None` if a solution cut its iteration short.
    pub(super) fn measure(&self, engine: &Engine, control: &Control) -> Result<Vec<Option<Measure>>> {
        let measure = |(index, labels): (usize, &Vec<u32>)| {
            control.report(Progress::new("measuring", index as u64, self.boards.len() as u64));
            let (root, mut state, began) = (engine.root(labels)?, SearchState::default(), system::cpu_seconds());
            let bound = root.manhattan + self.gap;
            if root.estimate <= bound && bound > 0 {
                state.raise(bound);
                let share =
                    Share { shard: Shard::WHOLE, backend: &Cpu, monitor: &Monitor::new(control), most_listed: 0 };
                ida::split_iteration(engine, labels, &mut state, (bound, Pass::First), share)?;
                control.check()?;
            }
            let generated = state.iterations.last().map_or(0, |iteration| iteration.1.generated);
            Ok(state.solution.is_none().then(|| Measure { generated, cpu_seconds: system::cpu_seconds() - began }))
        };
        self.boards.iter().enumerate().map(measure).collect()
    }
}
