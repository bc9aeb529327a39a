//! Takes batches of tasks through the device, and hands in each result once the device has vouched for it.
//!
//! The first task is on top of the stack. So all tasks before the top node's are finished, and the top node is a sound
//! place for its own task to resume from.

use super::{
    super::{
        automaton::Automaton,
        backend::{Task, WorkQueue},
        slice::{Counts, End, Path, Slice},
    },
    connection::{Bindings, Connection, Failure},
    encoding::{LONGEST_BOUND, Sizes, State, Top, result_of},
};
use crate::tiles::pdb::TableSet;
use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};
use wgpu::{Buffer, BufferUsages};

/// The host reads back every open task's result after each submission.
const MOST_TASKS: usize = 1 << 14;
/// A submission's rounds are adjusted to take about this long, far less than a desktop's watchdog allows.
const SUBMISSION_TIME: Duration = Duration::from_millis(20);
const FIRST_ROUNDS: u32 = 16;
const MOST_ROUNDS: u32 = 128;

/// A device with one engine's tables on it.
pub(super) struct Loaded<'a> {
    pub connection: &'a Connection,
    pub tables: &'a TableSet,
    pub automaton: &'a Automaton,
    pub plan: Buffer,
    pub edges: Buffer,
    pub index: Buffer,
    pub chunks: &'a [Buffer],
}

/// The tasks that have been taken from a queue and not handed in.
#[derive(Default)]
pub(super) struct Taken {
    /// Those on the device, each with its number there and the counts that it has handed in.
    open: VecDeque<(u32, Task, Counts)>,
    /// Those for the next batch.
    waiting: Vec<Task>,
    /// The nodes that the device has handed in, and whether it has handed in anything.
    pub generated: u64,
    pub has_results: bool,
}

impl Taken {
    /// The tasks that are still needed. Each goes on from its last hand-in.
    pub(super) fn give_back(self, queue: &dyn WorkQueue) -> Vec<Task> {
        let all = self.open.into_iter().map(|(_, task, _)| task).chain(self.waiting);
        all.filter(|task| queue.needs(task)).collect()
    }
}

impl Loaded<'_> {
    /// Searches until the queue is empty, or gives a task whose bound is too long for the shaders.
    pub(super) fn search(&self, queue: &dyn WorkQueue, taken: &mut Taken) -> Result<(), Failure> {
        let tuning = &self.connection.tuning;
        let buffers = (tuning.stack_words, tuning.child_words());
        let sizes = |bound| Sizes::new(self.tables.plan(), bound, tuning.width, buffers);
        let most_tasks = (sizes(LONGEST_BOUND).capacity as usize / 4).clamp(1, MOST_TASKS);
        loop {
            taken.waiting.retain(|task| queue.needs(task));
            while taken.waiting.len() < most_tasks
                && let Some(task) = queue.take()?
            {
                taken.waiting.push(task);
            }
            let longest = taken.waiting.iter().map(|task| task.bound).max();
            let Some(bound) = longest.filter(|&bound| bound <= LONGEST_BOUND) else { return Ok(()) };
            taken.open.extend((0..).zip(taken.waiting.drain(..)).map(|(at, task)| (at, task, Counts::default())));
            self.search_batch(&sizes(bound), queue, taken)?;
        }
    }

    fn search_batch(&self, sizes: &Sizes, queue: &dyn WorkQueue, taken: &mut Taken) -> Result<(), Failure> {
        let (connection, result_bytes) = (self.connection, 4 * u64::from(sizes.result_words));
        let results = connection.allocate(taken.open.len() as u64 * result_bytes, BufferUsages::STORAGE)?;
        let bound = self.upload(sizes, taken, &results)?;
        let drop_tasks = |first: u32, count: usize| {
            let records = sizes.dropped().repeat(count);
            connection.write(&results, u64::from(first) * result_bytes, bytemuck::cast_slice(&records));
        };
        let (mut rounds, mut all_rounds) = (FIRST_ROUNDS, 0u32);
        while let Some(&(first, ..)) = taken.open.front() {
            let began = Instant::now();
            let (state, words) = connection.run(&bound, rounds, (&results, u64::from(first) * result_bytes))?;
            all_rounds = all_rounds.wrapping_add(rounds);
            // A device that silently did nothing would show an empty stack, which must not pass for a proof.
            if state.rounds != all_rounds {
                return Err(Failure::Broken(format!("it ran {} rounds of {all_rounds}", state.rounds)));
            }
            if state.height > 0 && state.popped == 0 {
                return Err(Failure::FullStack);
            }
            if began.elapsed() < SUBMISSION_TIME / 2 {
                rounds = MOST_ROUNDS.min(2 * rounds);
            } else if began.elapsed() > 2 * SUBMISSION_TIME {
                rounds = rounds.div_ceil(2);
            }

            let records = words.chunks_exact(sizes.result_words as usize);
            if let Some(abandoned) = self.hand_in(state.top(), records, queue, taken)? {
                drop_tasks(abandoned, 1);
            }
            // A solution or a stop makes all later tasks needless.
            let needed = taken.open.iter().rposition(|(_, task, _)| queue.needs(task)).map_or(0, |last| last + 1);
            if let Some(&(first_needless, ..)) = taken.open.get(needed) {
                drop_tasks(first_needless, taken.open.drain(needed..).count());
            }
        }
        Ok(())
    }

    /// Puts the open tasks on the stack, the first on top.
    fn upload(&self, sizes: &Sizes, taken: &Taken, results: &Buffer) -> Result<wgpu::BindGroup, Failure> {
        let Self { connection, plan, edges, index, chunks, .. } = self;
        if taken.open.len() > sizes.capacity as usize {
            return Err(Failure::FullStack);
        }
        let root = |(number, task, _): &(u32, Task, Counts)| sizes.root(*number, task, self.tables, self.automaton);
        let roots: Vec<Vec<u32>> = taken.open.iter().rev().map(root).collect();
        for word in 0..roots[0].len() {
            let row: Vec<u32> = roots.iter().map(|root| root[word]).collect();
            let offset = 4 * word as u64 * u64::from(sizes.capacity);
            connection.write(&connection.stack, offset, bytemuck::cast_slice(&row));
        }
        connection.write(&connection.state, 0, bytemuck::bytes_of(&State::with_height(roots.len() as u32)));
        let records = sizes.task_records(taken.open.iter().map(|(_, task, _)| task));
        let tasks = &connection.buffer_of(bytemuck::cast_slice(&records), BufferUsages::STORAGE)?;
        let sizes = &connection.buffer_of(bytemuck::bytes_of(sizes), BufferUsages::UNIFORM)?;
        Ok(connection.bind(&Bindings { sizes, plan, tasks, edges, index, results, chunks }))
    }

    fn solves(&self, task: &Task, solution: &Path) -> bool {
        let (size, mut labels) = (self.tables.plan().size(), task.root.labels.clone());
        let slide = |blank, &step| size.step(blank, step).inspect(|&next| labels.swap(blank, next));
        solution.0.iter().try_fold(task.root.blank, slide).is_some() && labels.is_sorted()
    }

    /// Hands in the finished tasks, and the top node's if a slice of it is due. `records` are the open tasks' results.
    ///
    /// Gives the number of a task that has nodes on the stack and is not to go on from them.
    fn hand_in<'a>(
        &self,
        top: Option<Top>,
        records: impl Iterator<Item = &'a [u32]>,
        queue: &dyn WorkQueue,
        taken: &mut Taken,
    ) -> Result<Option<u32>, Failure> {
        for record in records {
            let Some(&(number, ref task, before)) = taken.open.front() else { break };
            let (counts, solution) = result_of(record, task.bound);
            let (expanded, generated) = (counts.expanded - before.expanded, counts.generated - before.generated);
            let end = match (top.as_ref().filter(|top| top.task <= number), solution) {
                (None, solution) => solution.map_or(End::Exhausted, End::Found),
                (Some(top), _) if top.task < number => break,
                (Some(top), Some(solution)) if top.path > solution => End::Found(solution),
                // A guided node lies before the place from which the task resumed.
                (Some(top), _) if !top.is_guided && generated >= self.connection.tuning.slice_nodes => {
                    End::Paused(top.path.clone())
                }
                _ => break,
            };
            if matches!(&end, End::Found(solution) if !self.solves(task, solution)) {
                return Err(Failure::Broken("it gave moves that do not reach the goal".into()));
            }
            let paused_at = if let End::Paused(path) = &end { Some(path.clone()) } else { None };
            let (_, task, _) = taken.open.pop_front().expect("it was just looked at");
            (taken.generated, taken.has_results) = (taken.generated + generated, true);
            match queue.hand_in(task, Slice(Counts { expanded, generated }, end))? {
                Some(next) if paused_at.is_some() && next.resume_at == paused_at => {
                    taken.open.push_front((number, next, counts));
                    break;
                }
                next => taken.waiting.extend(next),
            }
            if paused_at.is_some() {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }
}
