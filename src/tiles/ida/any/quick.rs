//! The small iterations of many boards, with dives and in the cheaper direction.
//!
//! A back end searches with one engine at a time, so the boards go through three [`Phase`]s together.

use super::{backward::Reversal, dive};
use crate::{
    Result,
    tiles::ida::{
        backend::{self, Backend, Task, WorkQueue},
        engine::Engine,
        quick::QuickLimits,
        slice::{Counts, End, Iteration, Slice},
        state::SearchState,
        worker::{Load, Reserve, Root},
    },
};
use itertools::Itertools;
use parking_lot::Mutex;
use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

/// An iteration this small already tells the cheaper direction about as well as a larger one, whose repeat costs more.
const YARDSTICK_NODES: u64 = 40;
/// Dives begin after an iteration of this size. It is past the yardstick, whose count must be of its tree alone.
const NODES_WORTH_A_DIVE: u64 = 100;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// Forward, up to the [`yardstick`].
    Opening,
    /// The yardstick's bound again from the other end. A board that is cheaper that way goes on that way.
    Backward,
    /// The other boards go on.
    Forward,
}

struct Progress<'a> {
    labels: &'a [u32],
    state: &'a mut SearchState,
    forward_root: Option<Arc<Root>>,
    reversal: Option<Reversal>,
    is_backward: bool,
    /// The dives made at the lower bound, and the nodes that are to be charged to its iteration.
    dives: usize,
    spent: Counts,
}

/// As [`crate::tiles::ida::quick_iterations`], but a solution need not be the first in move order.
pub(crate) fn quick_iterations(
    engine: &Engine,
    backend: &dyn Backend,
    boards: Vec<(&[u32], &mut SearchState)>,
    limits: QuickLimits,
) -> Result<()> {
    let start = |(labels, state)| {
        let (dives, spent) = Default::default();
        Mutex::new(Progress { labels, state, forward_root: None, reversal: None, is_backward: false, dives, spent })
    };
    let boards: Vec<Mutex<Progress>> = boards.into_iter().map(start).collect();
    let run = |engine: &Engine, phase, boards| {
        let queue =
            BoardQueue { engine, phase, boards, taken: 0.into(), limits, longest: engine.longest_quick_bound() };
        backend::search(backend, engine, Load::ManyBoards, &queue)
    };
    let goes_on = |board: &&Mutex<Progress>| {
        let board = board.lock();
        !board.is_backward && limits.allow(board.state)
    };
    // A pool's partitions are chosen by sampling, which only large iterations repay.
    if engine.tables_of_bits().is_some_and(|(tables, _)| tables.pool().is_none()) {
        run(engine, Phase::Opening, boards.iter().collect())?;
        let by_home = boards.iter().filter(goes_on).into_group_map_by(|board| {
            let mut board = board.lock();
            let reversal = Reversal::new(engine.size, engine.home, board.labels);
            board.reversal.insert(reversal).home
        });
        for (home, boards) in by_home {
            if let Some(engine) = engine.rehomed(home) {
                run(&engine, Phase::Backward, boards)?;
            }
        }
    }
    run(engine, Phase::Forward, boards.iter().filter(goes_on).collect())
}

/// The first iteration that is large enough to compare the directions by.
fn yardstick(state: &SearchState) -> Option<Iteration> {
    state.iterations.iter().copied().find(|iteration| iteration.1.generated >= YARDSTICK_NODES)
}

/// A task is a dive or a whole iteration of one board, and is carried on by that board's next.
struct BoardQueue<'a, 'b> {
    engine: &'a Engine,
    phase: Phase,
    boards: Vec<&'a Mutex<Progress<'b>>>,
    taken: AtomicUsize,
    limits: QuickLimits<'a>,
    longest: u32,
}

impl BoardQueue<'_, '_> {
    fn first_task(&self, id: usize, board: &mut Progress) -> Result<Option<Task>> {
        let root = match (&board.reversal, &board.forward_root) {
            (Some(reversal), _) if self.phase == Phase::Backward => self.engine.root(&reversal.labels)?,
            (_, Some(root)) => root.clone(),
            (_, None) => board.forward_root.insert(self.engine.root(board.labels)?).clone(),
        };
        board.state.raise(root.estimate);
        if self.phase == Phase::Backward {
            let Some(Iteration(bound, _)) = yardstick(board.state).filter(|it| it.0 <= self.longest) else {
                return Ok(None);
            };
            if root.estimate <= bound {
                return Ok(Some(Task::whole(id, root, bound)));
            }
            board.is_backward = true;
        }
        Ok(self.task(id, root, board))
    }

    /// A board's next dive or iteration, if it belongs here.
    fn task(&self, id: usize, root: Arc<Root>, board: &mut Progress) -> Option<Task> {
        let (state, bound) = (&*board.state, board.state.lower_bound);
        // Dives are not saved, so a bound that has begun is seen through.
        let goes_on = board.dives > 0
            || self.limits.allow(state)
                && bound <= self.longest
                && (self.phase != Phase::Opening || yardstick(state).is_none());
        let is_worth_a_dive = state.iterations.last().is_some_and(|last| last.1.generated >= NODES_WORTH_A_DIVE);
        let reserve = dive::quick(&root, bound, board.dives).filter(|_| is_worth_a_dive);
        goes_on.then(|| Task { reserve: reserve.unwrap_or(Reserve::NONE), ..Task::whole(id, root, bound) })
    }
}

impl WorkQueue for BoardQueue<'_, '_> {
    fn waiting(&self) -> usize {
        self.boards.len().saturating_sub(self.taken.load(Relaxed))
    }

    fn take(&self) -> Result<Option<Task>> {
        loop {
            let id = self.taken.fetch_add(1, Relaxed);
            let Some(board) = self.boards.get(id).filter(|_| self.limits.control.stopped().is_none()) else {
                return Ok(None);
            };
            if let Some(task) = self.first_task(id, &mut board.lock())? {
                return Ok(Some(task));
            }
        }
    }

    fn needs(&self, _: &Task) -> bool {
        self.limits.control.stopped().is_none()
    }

    fn hand_in(&self, task: Task, Slice(counts, end): Slice) -> Result<Option<Task>> {
        let board = &mut *self.boards[task.id].lock();
        if self.phase == Phase::Backward && !board.is_backward {
            let forward = yardstick(board.state);
            board.is_backward = forward.is_some_and(|forward| counts.generated < forward.1.generated);
            // A resumed search compares again, and has been charged already.
            if board.state.iterations.last() == forward.as_ref() {
                board.spent = counts;
            }
            return Ok(if board.is_backward { self.task(task.id, task.root, board) } else { None });
        }
        board.spent += counts;
        let solution = match end {
            // The bound is done again, split, and charged then.
            End::Paused(_) => return Ok(None),
            End::Exhausted if task.reserve != Reserve::NONE => {
                board.dives += 1;
                return Ok(self.task(task.id, task.root, board));
            }
            End::Exhausted => None,
            End::Found(path) => match &board.reversal {
                Some(reversal) if board.is_backward => Some(reversal.forward(&path)),
                _ => Some(path),
            },
        };
        board.dives = 0;
        self.limits.control.add_nodes(board.spent.generated);
        board.state.close(std::mem::take(&mut board.spent), solution);
        Ok(self.task(task.id, task.root, board))
    }
}
