//! The small iterations of many boards, several to a thread so that their waits for memory overlap.

use super::{
    backend::{self, Backend, Task, WorkQueue},
    engine::Engine,
    slice::{End, Slice},
    state::SearchState,
    worker::{Load, Root},
};
use crate::{Control, Result};
use parking_lot::Mutex;
use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

/// After an iteration of this many generated nodes, the next is worth splitting.
const LARGE_ITERATION: u64 = 150_000;

/// How far each board is taken.
#[derive(Clone, Copy)]
pub(crate) struct QuickLimits<'a> {
    pub within: Option<u32>,
    pub nodes_each: u64,
    pub control: &'a Control,
}

impl QuickLimits<'_> {
    /// Whether a board needs another iteration, which is small and within the limits.
    pub(super) fn allow(&self, state: &SearchState) -> bool {
        !state.is_decided(self.within)
            && state.rounds.is_empty()
            && state.iterations.last().is_none_or(|last| last.1.generated < LARGE_ITERATION)
            && state.generated() < self.nodes_each
            && self.control.stopped().is_none()
    }
}

/// Advances each board's state until it is decided, its iterations grow large, or it reaches a limit.
pub(crate) fn quick_iterations(
    engine: &Engine,
    backend: &dyn Backend,
    boards: Vec<(&[u32], &mut SearchState)>,
    limits: QuickLimits,
) -> Result<()> {
    let boards = boards.into_iter().map(|(labels, state)| (labels, state.into())).collect();
    let longest = engine.longest_quick_bound();
    let queue = BoardQueue { engine, boards, taken: 0.into(), limits, longest };
    backend::search(backend, engine, Load::ManyBoards, &queue)
}

/// A task is one whole iteration of a board, and is carried on by the next iteration.
struct BoardQueue<'a> {
    engine: &'a Engine,
    boards: Vec<(&'a [u32], Mutex<&'a mut SearchState>)>,
    taken: AtomicUsize,
    limits: QuickLimits<'a>,
    longest: u32,
}

impl BoardQueue<'_> {
    /// A board's next iteration, if it belongs here.
    fn task(&self, id: usize, root: Arc<Root>, state: &SearchState) -> Option<Task> {
        let bound = state.lower_bound;
        (self.limits.allow(state) && bound <= self.longest).then(|| Task::whole(id, root, bound))
    }
}

impl WorkQueue for BoardQueue<'_> {
    fn waiting(&self) -> usize {
        self.boards.len().saturating_sub(self.taken.load(Relaxed))
    }

    fn take(&self) -> Result<Option<Task>> {
        loop {
            let id = self.taken.fetch_add(1, Relaxed);
            let Some((labels, state)) = self.boards.get(id).filter(|_| self.limits.control.stopped().is_none()) else {
                return Ok(None);
            };
            let (root, mut state) = (self.engine.root(labels)?, state.lock());
            state.raise(root.estimate);
            if let Some(task) = self.task(id, root, &state) {
                return Ok(Some(task));
            }
        }
    }

    fn needs(&self, _: &Task) -> bool {
        self.limits.control.stopped().is_none()
    }

    fn hand_in(&self, task: Task, Slice(counts, end): Slice) -> Result<Option<Task>> {
        let solution = match end {
            // A paused iteration is done again, split. Charged to a node limit, it could use up every run of a job.
            End::Paused(_) => return Ok(None),
            End::Exhausted => None,
            End::Found(path) => Some(path),
        };
        self.limits.control.add_nodes(counts.generated);
        let mut state = self.boards[task.id].1.lock();
        state.close(counts, solution);
        Ok(self.task(task.id, task.root, &state))
    }
}
