//! The small iterations of many boards, several to a thread so that their waits for memory overlap.

use super::{
    Engine, Ledger, Root,
    engine::Load,
    ledger::{End, Slice},
    on_each_thread,
};
use crate::{Control, Result};
use parking_lot::Mutex;
use std::sync::Arc;

/// After an iteration of this many generated nodes, the next is worth splitting.
const LARGE_ITERATION: u64 = 150_000;

/// Advances each board's ledger until it is decided, its iterations grow large, or it has used `node_limit`.
pub(crate) fn quick_iterations(
    engine: &Engine,
    boards: Vec<(&[u32], &mut Ledger)>,
    (within, node_limit): (Option<u32>, u64),
    control: &Control,
) -> Result<()> {
    let longest = engine.longest_quick_bound();
    let goes_on = |ledger: &Ledger| {
        let generated = ledger.iterations.iter().map(|iteration| iteration.1.generated);
        !ledger.is_decided(within)
            && ledger.lower_bound <= longest
            && ledger.rounds.is_empty()
            && generated.clone().next_back().is_none_or(|last| last < LARGE_ITERATION)
            && generated.sum::<u64>() < node_limit
            && control.stopped().is_none()
    };
    let tasks = boards.len();
    let waiting = Mutex::new(boards.into_iter());
    let next_board = || -> Result<Option<(Arc<Root>, &mut Ledger)>> {
        while let Some((labels, ledger)) = { waiting.lock().next() }.filter(|_| control.stopped().is_none()) {
            let root = engine.root(labels)?;
            ledger.raise(root.estimate);
            if goes_on(ledger) {
                return Ok(Some((root, ledger)));
            }
        }
        Ok(None)
    };
    on_each_thread(tasks, || {
        let mut worker = engine.worker(Load::ManyBoards)?;
        let mut running: Vec<Option<(Arc<Root>, &mut Ledger)>> = (0..worker.lanes()).map(|_| None).collect();
        let mut free: Vec<usize> = (0..worker.lanes()).collect();
        loop {
            for lane in free.drain(..) {
                if running[lane].is_none() {
                    running[lane] = next_board()?;
                }
                if let Some((root, ledger)) = &running[lane] {
                    worker.open(lane, root, ledger.lower_bound);
                }
            }
            let Some((lane, Slice(counts, end))) = worker.run() else { return Ok(()) };
            // A paused iteration is done again, split. Charged to a node limit, it could use up every run of a job.
            control.add_nodes(if matches!(end, End::Paused(_)) { 0 } else { counts.generated });
            free.push(lane);
            running[lane].take_if(|(_, ledger)| {
                match end {
                    End::Paused(_) => return true,
                    End::Exhausted => ledger.close(counts, None),
                    End::Found(path) => ledger.close(counts, Some(path)),
                }
                !goes_on(ledger)
            });
        }
    })
}
