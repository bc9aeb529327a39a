//! Solves boards one at a time, and records what each cost.

use super::{
    Batch, BenchRow, Boards, RowStatus, Sink, Summary, Tally,
    boards::{Entry, Problem},
    options::refuse,
    queue::WorkQueue,
    row::shown_id,
    solvers::Solvers,
    statistics::Samples,
    stored::StoredList,
};
use crate::{
    Control, Result,
    io::results::{self, Measured},
    runtime::{
        cpu,
        job::{JobFolder, Records},
        store::Format,
        system,
    },
    tiles::{
        Metric,
        solve::{Heuristic, journal::group},
    },
};
use hashbrown::HashMap;
use serde_json::json;
use std::{env::consts, path::Path, time::Instant};

pub(super) const FORMAT: Format = Format { kind: "bench", version: 1 };

impl Batch {
    /// Solves one board at a time, so that each has its own time. The default heuristic is [`Heuristic::ZeroAware`].
    ///
    /// With a [weight](Batch::weight), tables are taken as they pay, and their loading is part of a board's time.
    ///
    /// An invalid board gets a notice and no row. A time is comparable only if it was taken in one piece, so a board that
    /// a stop cuts short starts again when the job resumes. So does one that was given up under a lower instance limit.
    ///
    /// # Errors
    /// As for [`Batch::solve`].
    pub fn bench(&self, boards: Boards, sink: &mut impl Sink<BenchRow>) -> Result<Summary> {
        let batch = &self.checked(if self.weight.is_some() { Heuristic::Auto } else { Heuristic::ZeroAware })?;
        let others = [
            ("fast", self.fast),
            ("all", self.question.most_listed.is_some()),
            ("within", self.limits.within.is_some()),
        ];
        refuse("a benchmark", others)?;
        batch.measure_each(boards, Recorder::new(sink, &batch.control))
    }

    /// The rows that the shards of the [`Batch::bench`] job in a work folder have finished. Only the control counts of
    /// these options.
    ///
    /// # Errors
    /// As for [`Batch::merge_solve`].
    pub fn merge_bench(&self, dir: &Path, sink: &mut impl Sink<BenchRow>) -> Result<Summary> {
        let mut recorder = Recorder::new(sink, &self.control);
        let job = each_saved(&JobFolder::open(dir)?, &self.control, |row| recorder.add(row))?;
        recorder.sink.flush()?;
        if let Some(shortfall) = job.shortfall() {
            self.control.notice(&shortfall);
            recorder.summary.is_partial = true;
        }
        Ok(recorder.finish())
    }

    fn measure_each(&self, boards: Boards, mut recorder: Recorder) -> Result<Summary> {
        let control = &self.control;
        let (mut boards, job) = self.open_job(boards, FORMAT, json!({ "weight": self.weight }))?;
        let records = job.as_ref().map(|job| job.folder().records(control)).transpose()?;
        let (mut saved, mut solvers) = (SavedRows::new(records.unwrap_or_default()), Solvers::new(self));
        let queue = WorkQueue::new("measuring", None, false, control)?;
        let (mut has_gained, mut is_interrupted) = (false, false);
        'list: loop {
            let window = boards.window(self.shard, control)?;
            if window.is_empty() {
                break;
            }
            queue.expect(&window, boards.after(&window, self.shard));
            for entry in &window {
                if let Some(reason) = control.stopped() {
                    let id = shown_id(&entry.id);
                    control.notice(&format!("stopped by {reason}; board {id} and those after it are not reported"));
                    recorder.summary.is_partial = true;
                    break 'list;
                }
                let earlier = saved.take(entry.number)?.filter(|row| self.would_repeat(row));
                let (row, nodes) = match (&entry.problem, earlier) {
                    (Err(fault), _) => (Err(fault.as_str()), None),
                    (Ok(_), Some(row)) => (Ok(row), None),
                    (Ok(problem), None) => {
                        let row = self.measure(entry, problem, &mut solvers, &queue)?;
                        is_interrupted = row.status == RowStatus::Stopped && control.stopped().is_some();
                        if let Some(job) = job.as_ref().filter(|_| !is_interrupted) {
                            job.append(group(entry.number), &(entry.number, &row))?;
                            has_gained = true;
                        }
                        let nodes = row.generated;
                        (Ok(row), Some(nodes))
                    }
                };
                queue.advance(nodes);
                recorder.add(row)?;
                recorder.sink.flush()?;
            }
        }
        if job.is_some() && is_interrupted && !has_gained {
            control.notice(
                "this run finished no board, and an interrupted board starts again; allow a run more time, or set \
                 option `instance_time_limit` below it",
            );
        }
        job.map_or(Ok(()), |job| job.commit())?;
        Ok(recorder.finish())
    }

    /// Whether measuring a board again would end as it did: it was finished, or given up under limits no lower than these.
    fn would_repeat(&self, row: &BenchRow) -> bool {
        let (seconds, nodes) = (row.time_limit_seconds.unwrap_or(f64::INFINITY), row.node_limit.unwrap_or(u64::MAX));
        let (seconds_now, nodes_now) = (self.limits.time_each.map(|limit| limit.as_secs_f64()), self.limits.nodes_each);
        // Rows of the first release do not say what their limits were.
        let had_limits = row.time_limit_seconds.is_some() || row.node_limit.is_some();
        row.status != RowStatus::Stopped
            || had_limits && seconds_now.unwrap_or(f64::INFINITY) <= seconds && nodes_now.unwrap_or(u64::MAX) <= nodes
            || seconds_now.is_some_and(|limit| row.wall_seconds >= limit)
            || nodes_now.is_some_and(|limit| row.generated >= limit)
    }

    fn measure(&self, entry: &Entry, problem: &Problem, solvers: &mut Solvers, queue: &WorkQueue) -> Result<BenchRow> {
        let (metric, board) = (self.question.metric, &problem.board);
        let solver = solvers.of(problem)?;
        solver.prepare()?;
        let (cpu_before, began, mut answer) = (system::cpu_seconds(), Instant::now(), None);
        let mut keep = |only| {
            answer = Some(only);
            Ok(())
        };
        if self.weight.is_some() {
            let name = |_: usize| shown_id(&entry.id).to_string();
            self.fast_terms().solve(solver, &[board], (0, true), &name, |_, only, _| keep(only?))?;
        } else {
            let instance = solver.instance(entry.number, board)?;
            solver.run(&mut [instance], self.limits, queue, |only, _| keep(only))?;
        }
        let (wall_seconds, cpu_seconds) = (began.elapsed().as_secs_f64(), system::cpu_seconds() - cpu_before);
        let answer = answer.expect("one answer for each instance");
        let (heuristic, tables) = solver.tables();
        Ok(BenchRow {
            format_version: results::VERSION,
            id: entry.id.clone(),
            board: board.to_string(),
            goal: problem.goal.shown(board.size()),
            metric: metric.name().into(),
            status: answer.status.into(),
            length: answer.length(),
            lower_bound: answer.lower_bound,
            expanded: answer.expanded,
            generated: answer.generated,
            iterations: answer.iterations,
            cpu_seconds,
            wall_seconds,
            peak_memory_bytes: system::peak_memory(),
            heuristic,
            tables,
            duplicate_pruning: self.settings.duplicate_pruning && metric == Metric::SingleTile,
            threads: rayon::current_num_threads(),
            version: env!("CARGO_PKG_VERSION").into(),
            processor: system::processor_name(),
            instructions: cpu::level().name().into(),
            installed_memory_bytes: system::installed_memory(),
            system: Some(format!("{} {}", consts::OS, consts::ARCH)),
            time_limit_seconds: self.limits.time_each.map(|limit| limit.as_secs_f64()),
            node_limit: self.limits.nodes_each,
            any: self.settings.any,
            weight: self.weight,
            device: answer.device,
        })
    }
}

/// A row, or why its board is invalid.
type Outcome<'a> = std::result::Result<BenchRow, &'a str>;

/// Visits the boards of a work folder that need no more work.
pub(super) fn each_saved(
    folder: &JobFolder,
    control: &Control,
    mut visit: impl FnMut(Outcome) -> Result<()>,
) -> Result<Tally> {
    let mut boards = Boards::stored(StoredList::open(folder, folder.spec(FORMAT)?)?);
    let (mut saved, mut summary) = (SavedRows::new(folder.records(control)?), Tally::default());
    while let Some(entry) = boards.next(control)? {
        let row = saved.take(entry.number)?;
        let outcome = entry.problem.as_ref().err().map(|fault| Err(fault.as_str())).or(row.map(Ok));
        summary.add(outcome.is_none().then_some(|| format!("board {} is missing", shown_id(&entry.id))));
        outcome.map_or(Ok(()), &mut visit)?;
    }
    Ok(summary)
}

/// Hands rows to a sink, and counts them.
struct Recorder<'a> {
    sink: &'a mut dyn Sink<BenchRow>,
    control: &'a Control,
    summary: Summary,
    samples: Samples,
}

impl<'a> Recorder<'a> {
    fn new(sink: &'a mut dyn Sink<BenchRow>, control: &'a Control) -> Self {
        Self { sink, control, summary: Summary::default(), samples: Samples::default() }
    }

    fn finish(self) -> Summary {
        Summary { measured: Some(self.samples.summary("this run")), ..self.summary }
    }

    fn add(&mut self, outcome: Outcome) -> Result<()> {
        self.summary.boards += 1;
        match outcome {
            Ok(row) => {
                self.summary.negative += u64::from(row.status == RowStatus::Unsolvable);
                self.summary.open += u64::from(row.status == RowStatus::Stopped);
                self.samples.add(&Measured::from(&row));
                self.sink.push(row)
            }
            Err(fault) => {
                self.summary.invalid += 1;
                self.control.notice(fault);
                Ok(())
            }
        }
    }
}

/// The rows of earlier runs, read a group at a time.
struct SavedRows {
    records: Records,
    rows: HashMap<u64, BenchRow>,
}

impl SavedRows {
    fn new(records: Records) -> Self {
        Self { records, rows: HashMap::new() }
    }

    /// Of a board's rows, the one that got furthest. Ask for boards in rising order.
    fn take(&mut self, board: u64) -> Result<Option<BenchRow>> {
        let mut group = self.records.take::<(u64, BenchRow)>(group(board))?;
        if !group.is_empty() {
            group.sort_by_key(|(_, row)| (row.status != RowStatus::Stopped, row.generated));
            self.rows = group.into_iter().collect();
        }
        Ok(self.rows.remove(&board))
    }
}
