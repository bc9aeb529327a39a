//! Compares a device with the processor on a few small searches, before any of its results is believed.
//!
//! A driver that compiles a shader wrongly, or an upload that went astray, would otherwise prune in silence.

use super::{
    super::{
        backend::{Task, WorkQueue},
        engine::Engine,
        slice::{End, Slice},
        units::Units,
        worker::{Load, Reserve},
    },
    batch::{Loaded, Taken},
    connection::Failure,
    encoding::LONGEST_BOUND,
};
use crate::{Move, Result};
use parking_lot::Mutex;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The lengths of random walks from the goal. The short ones give solutions, and the long ones reach all over the tables.
const WALKS: [usize; 6] = [30, 60, 90, 4000, 4000, 4000];
/// A board's iterations go on until one has this many nodes.
const ENOUGH_NODES: u64 = 1000;
/// The nodes of all the copies, in widths. An iteration has only a few dozen depths that hold many.
const ROUNDS_FILLED: u64 = 64;

/// With `fills_rounds`, one iteration is also searched in enough copies at once to use the device's whole width.
pub(super) fn run(engine: &Engine, loaded: &Loaded, fills_rounds: bool) -> std::result::Result<(), Failure> {
    let mut trials = trials(engine)?;
    let whole = trials.iter().filter(|(task, slice)| task.reserve == Reserve::NONE && slice.1 == End::Exhausted);
    let nearest = whole.min_by_key(|(_, slice)| slice.0.generated.abs_diff(2 * ENOUGH_NODES));
    if let Some((task, slice)) = nearest.filter(|_| fills_rounds) {
        let copy = |_| (Task::whole(0, task.root.clone(), task.bound), slice.clone());
        let nodes = ROUNDS_FILLED * u64::from(loaded.connection.tuning.width);
        trials.extend((0..(nodes / slice.0.generated.max(ENOUGH_NODES))).map(copy).collect::<Vec<_>>());
    }
    let numbered = trials.into_iter().enumerate().map(|(id, (task, slice))| (Task { id, ..task }, slice));
    let (tasks, expected): (Vec<_>, Vec<_>) = numbered.unzip();
    let queue = Listed::new(tasks);
    loaded.search(&queue, &mut Taken::default())?;
    let agree = |(found, expected): (&Option<Slice>, &Slice)| {
        // How far a search looks past its solution depends on the back end.
        found
            .as_ref()
            .is_some_and(|found| found.1 == expected.1 && (found.0 == expected.0 || found.1 != End::Exhausted))
    };
    match queue.results.lock().iter().zip(&expected).all(agree) {
        true => Ok(()),
        false => Err(Failure::Broken("it disagrees with the processor on a trial search".into())),
    }
}

/// Whole iterations of some boards, and the units of a dive in each one's last, with the processor's results.
fn trials(engine: &Engine) -> Result<Vec<(Task, Slice)>> {
    let (mut rng, mut all) = (ChaCha8Rng::seed_from_u64(0), Vec::new());
    for steps in WALKS {
        let (mut labels, mut blank): (Vec<u32>, _) = ((0..engine.size.cells() as u32).collect(), engine.home);
        for _ in 0..steps {
            let next = engine.size.step(blank, Move::ALL[rng.random_range(0..4)]).unwrap_or(blank);
            labels.swap(std::mem::replace(&mut blank, next), next);
        }
        let root = engine.root(&labels)?;
        for bound in (root.estimate..=LONGEST_BOUND).step_by(2).take_while(|&bound| bound > 0) {
            let mut worker = engine.worker(Load::OneBoard { bound })?;
            let mut search = |task: Task| {
                let above = task.open(&mut *worker, 0, engine);
                let (_, mut slice) = worker.run().filter(|(_, slice)| !matches!(slice.1, End::Paused(_)))?;
                slice.0 += above;
                Some((task, slice))
            };
            let whole = || Task::whole(0, root.clone(), bound);
            let Some(trial) = search(whole()) else { break };
            let is_last = trial.1.1 != End::Exhausted || trial.1.0.generated >= ENOUGH_NODES;
            all.push(trial);
            if is_last {
                let reserve =
                    Reserve { free_moves: (bound / 2) as u8, stretch: 1, most: (bound > root.estimate).into() };
                let units = Units::new(engine.size, root.blank, bound, 2);
                all.extend(
                    (0..units.count())
                        .filter_map(|unit| search(Task { reserve, prefix: units.prefix(unit), ..whole() })),
                );
                break;
            }
        }
    }
    Ok(all)
}

/// A queue of given tasks, whose ids are their places. It adds up each one's slices.
pub(super) struct Listed {
    tasks: Mutex<std::vec::IntoIter<Task>>,
    pub results: Mutex<Vec<Option<Slice>>>,
}

impl Listed {
    pub(super) fn new(tasks: Vec<Task>) -> Self {
        Self { results: vec![None; tasks.len()].into(), tasks: tasks.into_iter().into() }
    }
}

impl WorkQueue for Listed {
    fn waiting(&self) -> usize {
        self.tasks.lock().len()
    }

    fn take(&self) -> Result<Option<Task>> {
        Ok(self.tasks.lock().next())
    }

    fn needs(&self, _: &Task) -> bool {
        true
    }

    fn hand_in(&self, task: Task, Slice(mut counts, end): Slice) -> Result<Option<Task>> {
        let result = &mut self.results.lock()[task.id];
        result.iter().for_each(|earlier| counts += earlier.0);
        *result = Some(Slice(counts, end.clone()));
        Ok(if let End::Paused(path) = end { Some(Task { resume_at: Some(path), ..task }) } else { None })
    }
}
