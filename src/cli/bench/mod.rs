//! `optile bench`.

mod compare;

use super::{
    Exit,
    instances::{Instances, Problem},
    options::MergeArgs,
    output::{Output, warn},
    random,
    search::{SearchArgs, Solvers},
};
use hashbrown::HashMap;
use optile::{
    Board, Result, Size,
    io::{
        Goal,
        results::{self, IterationRow, Row},
    },
    runtime::{
        Progress, cpu,
        job::{JobFolder, Records},
        store::Format,
        system,
    },
    tiles::{
        Metric,
        solve::{Heuristic, Limits, journal::group},
    },
};
use serde_json::json;
use std::{
    path::{Path, PathBuf},
    time::Instant,
};

const FORMAT: Format = Format { kind: "bench", version: 1 };
const DEFAULT_BOARDS: usize = 100;
const DEFAULT_SEED: u64 = 1;

/// Solve boards one at a time and record nodes, time and memory for each
#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = "\
Without boards, it runs `optile random --count 100 --seed 1`. The default heuristic is zero-aware.

Examples:
  optile bench list.txt --threads 1 --out ours.jsonl
  optile bench list.txt --heuristic manhattan --no-duplicate-pruning --out textbook.csv
  optile bench compare textbook.csv ours.jsonl"
)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Write CSV, not JSON Lines. An --out that ends in .csv does too
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Compare two result files, and exit 1 if their answers conflict
    #[command(after_help = "Example:\n  optile bench compare textbook.csv ours.jsonl")]
    Compare {
        /// The baseline's results
        first: PathBuf,
        /// The results to compare with them
        second: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

/// Random boards of the size that `--size` or the goal has, or else 4x4.
fn default_instances(search: &SearchArgs) -> Result<Instances> {
    let goal = search.goal.given(search.size)?;
    let size = search.size.or(goal.as_ref().and_then(Goal::size)).map_or(Size::new(4, 4), Ok)?;
    let target = goal.clone().unwrap_or_default().board(size)?;
    let boards = random::boards(&target, DEFAULT_SEED).take(DEFAULT_BOARDS).map(|board| board.to_string());
    Ok(Instances::new(boards.collect(), Some(size), goal))
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let Args { action, csv, mut search } = args;
    if let Some(Action::Compare { first, second, json }) = action {
        return compare::run(&first, &second, json);
    }
    search.heuristic.get_or_insert(Heuristic::ZeroAware);
    let instances = if search.inputs.is_empty() { default_instances(&search) } else { search.instances() }?;
    let (run, mut solvers) = search.start()?;
    let (mut instances, job) = search.open(instances, &solvers, FORMAT, json!({}))?;
    let mut saved =
        SavedRows::new(job.as_ref().map(|job| job.folder().records(&run.control)).transpose()?.unwrap_or_default());
    let mut sheet = Sheet::new(search.out.as_deref(), csv, search.json)?;
    while let Some(instance) = instances.next().transpose()? {
        if !search.job.shard().owns(instance.number) {
            continue;
        }
        run.control.check()?;
        let progress = Progress::new("measuring", instance.number, instances.total().unwrap_or(0));
        run.control.report(progress.detail(format!("board {}", instance.id)));
        match (&instance.problem, saved.take(instance.number)?) {
            (Err(fault), _) => sheet.invalid(fault),
            (Ok(_), Some(row)) => sheet.add(&row)?,
            (Ok(problem), None) => {
                let row = measure(instance.id, problem, &mut solvers, search.terms())?;
                // A time is only comparable if it was taken in one piece, so a board cut short starts again.
                if let Some(job) = job.as_ref().filter(|_| row.status != "stopped" || run.control.stopped().is_none()) {
                    job.append(group(instance.number), &(instance.number, &row))?;
                }
                sheet.add(&row)?;
            }
        }
    }
    job.map_or(Ok(()), |job| job.commit())?;
    Ok(sheet.exit)
}

pub(super) fn merge(folder: &JobFolder, args: &MergeArgs) -> Result<Exit> {
    let run = args.run.start()?;
    let mut saved = SavedRows::new(folder.records(&run.control)?);
    let (mut sheet, mut missing) = (Sheet::new(args.out.as_deref(), false, args.json)?, 0);
    for instance in Instances::of_job(folder, folder.spec(FORMAT)?)? {
        let instance = instance?;
        match (instance.problem, saved.take(instance.number)?) {
            (Err(fault), _) => sheet.invalid(&fault),
            (Ok(_), Some(row)) => sheet.add(&row)?,
            (Ok(_), None) => missing += 1,
        }
    }
    if missing > 0 {
        warn(&format!("the job is not finished: {missing} boards are missing"));
        return Ok(Exit::Stopped);
    }
    Ok(sheet.exit)
}

fn measure(id: String, problem: &Problem, solvers: &mut Solvers, terms: Limits) -> Result<Row> {
    let metric = solvers.question.metric;
    let duplicate_pruning = solvers.settings.duplicate_pruning && metric == Metric::SingleTile;
    let (solver, board): (_, &Board) = (solvers.of(problem)?, &problem.board);
    solver.prepare()?;
    let (cpu_before, began) = (system::cpu_seconds(), Instant::now());
    let mut answer = None;
    solver.run(&mut [solver.instance(0, board)?], terms, &(), |only, _| {
        answer = Some(only);
        Ok(())
    })?;
    let answer = answer.expect("one answer for each board");
    let (wall_seconds, cpu_seconds) = (began.elapsed().as_secs_f64(), system::cpu_seconds() - cpu_before);
    let (heuristic, tables) = solver.tables();
    let iteration = |counts: &optile::tiles::solve::Iteration| IterationRow {
        bound: counts.bound,
        expanded: counts.expanded,
        generated: counts.generated,
    };
    Ok(Row {
        format_version: results::VERSION,
        id,
        board: board.to_string(),
        goal: problem.goal.shown(board.size()),
        metric: metric.name().into(),
        status: answer.status.name().into(),
        length: answer.length(),
        lower_bound: answer.lower_bound,
        expanded: answer.expanded,
        generated: answer.generated,
        iterations: answer.iterations.iter().map(iteration).collect(),
        cpu_seconds,
        wall_seconds,
        peak_memory_bytes: system::peak_memory(),
        heuristic,
        tables,
        duplicate_pruning,
        threads: rayon::current_num_threads(),
        version: env!("CARGO_PKG_VERSION").into(),
        processor: system::processor_name(),
        instructions: cpu::level().name().into(),
        installed_memory_bytes: system::installed_memory(),
    })
}

/// The rows of earlier runs, read a group at a time.
struct SavedRows {
    records: Records,
    rows: HashMap<u64, Row>,
}

impl SavedRows {
    fn new(records: Records) -> Self {
        Self { records, rows: HashMap::new() }
    }

    fn take(&mut self, board: u64) -> Result<Option<Row>> {
        let group = self.records.take::<(u64, Row)>(group(board))?;
        if !group.is_empty() {
            self.rows = group.into_iter().collect();
        }
        Ok(self.rows.remove(&board))
    }
}

/// The result file. Each row is written as soon as it is known.
struct Sheet {
    out: Output,
    is_csv: bool,
    exit: Exit,
}

impl Sheet {
    fn new(path: Option<&Path>, csv: bool, json: bool) -> Result<Self> {
        let is_csv = csv || !json && path.and_then(Path::extension).is_some_and(|end| end.eq_ignore_ascii_case("csv"));
        let mut out = Output::to(path)?;
        if is_csv {
            out.bytes(&results::csv_header())?;
        }
        Ok(Self { out, is_csv, exit: Exit::Answered })
    }

    fn invalid(&mut self, fault: &str) {
        warn(fault);
        self.exit = self.exit.max(Exit::BadInput);
    }

    fn add(&mut self, row: &Row) -> Result<()> {
        self.exit = self.exit.max(match row.status.as_str() {
            "stopped" => Exit::Stopped,
            "unsolvable" => Exit::No,
            _ => Exit::Answered,
        });
        if self.is_csv { self.out.bytes(&row.csv()) } else { self.out.json(row) }?;
        self.out.flush()
    }
}
