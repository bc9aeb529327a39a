//! The seam between the drivers and the hardware: "search these subtrees to this bound".
//!
//! A driver offers [`Task`]s in a [`WorkQueue`], and a [`Backend`] searches them. Whatever is proved, saved, shared
//! among shards or limited is the queue's business, so every back end gets all of that alike.

use super::{
    engine::Engine,
    slice::{Counts, Path, Slice},
    units::Prefix,
    worker::{Arrival, Load, Reserve, Root, Worker},
};
use crate::{Result, tiles::Metric};
use parking_lot::Mutex;
use rayon::prelude::*;
use std::sync::Arc;

/// What is left to search of one subtree.
pub(crate) struct Task {
    /// The queue's name for it.
    pub id: usize,
    /// It was made by the engine that the back end is given.
    pub root: Arc<Root>,
    pub bound: u32,
    pub reserve: Reserve,
    pub prefix: Prefix,
    /// A node of the subtree, as the moves from the root. All before it in move order has been searched.
    pub resume_at: Option<Path>,
}

/// Hands out tasks and takes their results. Any number of tasks may be out at once, on any threads.
pub(crate) trait WorkQueue: Sync {
    /// At least the number of tasks that [`WorkQueue::take`] can still give.
    fn waiting(&self) -> usize;

    /// The next task. Once this is `None` it stays so, because the work is done, needless or stopped.
    fn take(&self) -> Result<Option<Task>>;

    /// Whether a task that is out is still worth searching. One that is not may be dropped without a result.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code))]
    fn needs(&self, task: &Task) -> bool;

    /// Takes a task's result, and gives the task that carries it on, if there is one.
    ///
    /// The slice counts only new nodes, with those of the prefix unless the task resumed. A solution must be the first of
    /// what the task had left. A back end pauses often enough to hand in something every second or so, since a stop
    /// waits for that.
    fn hand_in(&self, task: Task, slice: Slice) -> Result<Option<Task>>;
}

/// Something that searches tasks. All back ends find the same solutions, and count the same nodes in a subtree with none.
pub(crate) trait Backend: Send + Sync {
    /// Searches tasks until the queue has no more, or for as long as it can. `load` says what they are like.
    ///
    /// It gives back each needed task that it took and did not hand in. A failure of the device is therefore no error.
    fn search(&self, engine: &Engine, load: Load, queue: &dyn WorkQueue) -> Result<Vec<Task>>;
}

/// Runs `backend`, and then the processor on whatever that gave back or left in the queue.
pub(super) fn search(backend: &dyn Backend, engine: &Engine, load: Load, queue: &dyn WorkQueue) -> Result<()> {
    let returned = backend.search(engine, load, queue)?;
    Cpu::finish(engine, load, queue, returned)
}

/// The threads of the current rayon pool, each with a [`Worker`].
pub(crate) struct Cpu;

impl Backend for Cpu {
    fn search(&self, engine: &Engine, load: Load, queue: &dyn WorkQueue) -> Result<Vec<Task>> {
        Self::finish(engine, load, queue, Vec::new()).map(|()| Vec::new())
    }
}

impl Cpu {
    /// Searches `first`, and then the queue's tasks.
    fn finish(engine: &Engine, load: Load, queue: &dyn WorkQueue, first: Vec<Task>) -> Result<()> {
        let threads = rayon::current_num_threads().min(engine.most_workers()).min(first.len() + queue.waiting());
        let first = Mutex::new(first.into_iter());
        let work = || {
            let mut worker = engine.worker(load)?;
            let mut running: Vec<Option<(Task, Counts)>> = (0..worker.lanes()).map(|_| None).collect();
            let mut free: Vec<(usize, Option<Task>)> = (0..worker.lanes()).map(|lane| (lane, None)).collect();
            loop {
                for (lane, next) in free.drain(..) {
                    let next = next.or_else(|| first.lock().next());
                    let Some(task) = next.map_or_else(|| queue.take(), |task| Ok(Some(task)))? else { continue };
                    let above = task.open(&mut *worker, lane, engine);
                    running[lane] = Some((task, above));
                }
                let Some((lane, mut slice)) = worker.run() else { return Ok(()) };
                let (task, above) = running[lane].take().expect("an open lane has a task");
                slice.0 += above;
                free.push((lane, queue.hand_in(task, slice)?));
            }
        };
        match threads {
            0 => Ok(()),
            1 => work(),
            _ => (0..threads).into_par_iter().with_max_len(1).try_for_each(|_| work()),
        }
    }
}

impl Task {
    /// A whole iteration.
    pub(super) fn whole(id: usize, root: Arc<Root>, bound: u32) -> Self {
        Self { id, root, bound, reserve: Reserve::NONE, prefix: Prefix::default(), resume_at: None }
    }

    /// Opens a lane on the task, and gives the nodes above the subtree that it is charged with.
    pub(super) fn open(&self, worker: &mut dyn Worker, lane: usize, engine: &Engine) -> Counts {
        let (mut above, mut arrival, shared) = (Counts::default(), Arrival::Kept, self.prefix.shared);
        worker.open(lane, &self.root, self.bound, self.reserve);
        for (depth, step) in (0..).zip(self.prefix.steps()) {
            above.expanded += u64::from(shared.is_none_or(|shared| depth > shared));
            arrival = worker.descend(lane, step, false);
            above.generated += u64::from(arrival != Arrival::Forbidden && shared.is_none_or(|shared| depth >= shared));
            if arrival != Arrival::Kept {
                break;
            }
        }
        let Some(path) = &self.resume_at else { return above };
        // Other tables may prune a node of the path. Its later siblings are then the place to go on.
        let ends_once = engine.metric() == Metric::SingleTile && !engine.has_partial_goal();
        let most_steps = if ends_once { self.bound as usize - 1 } else { usize::MAX };
        for &step in path.0.iter().take(most_steps).skip(self.prefix.length as usize) {
            if arrival != Arrival::Kept {
                break;
            }
            arrival = worker.descend(lane, step, true);
        }
        Counts::default()
    }
}
