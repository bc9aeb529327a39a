//! `optile bfs`.

mod report;

use super::{
    Exit,
    options::{GoalArg, JobArgs, MergeArgs, RunArgs},
    output::{Output, warn, with_flags},
    run::Run,
};
use optile::{
    Error, Result, Size,
    bfs::{End, Estimate, Search},
    enumeration::{self, Puzzle, Report},
    runtime::units::{parse_bytes, show_bytes, show_count},
    tiles::{Metric, TileSpace},
};
use report::Form;
use std::path::{Path, PathBuf};

/// Count the positions at each distance from the goal
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile bfs --size 4x3 --out layers.svg
  optile bfs --size 4x4 --max-depth 30 --csv
  optile bfs --pegs 4 --discs 15
  optile bfs --size 7x2 --memory 2G --work-dir job")]
#[command(group = clap::ArgGroup::new("puzzle").required(true).args(["size", "discs"]))]
pub(super) struct Args {
    /// Search a sliding-tile board of this width and height
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    #[command(flatten)]
    goal: GoalArg,
    /// Count single-tile or multi-tile moves [default: stm]
    #[arg(long, conflicts_with = "discs")]
    metric: Option<Metric>,
    /// Search the Tower of Hanoi with this many discs
    #[arg(long, value_name = "N", conflicts_with = "goal")]
    discs: Option<usize>,
    /// The tower's pegs [default: 3]
    #[arg(long, value_name = "P", conflicts_with = "size")]
    pegs: Option<usize>,
    /// Stop after counting this depth
    #[arg(long, value_name = "D")]
    max_depth: Option<usize>,
    /// List up to this many of the deepest positions
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=10_000))]
    deepest: u32,
    /// Keep mirrored positions and renamed pegs too, as a cross-check
    #[arg(long)]
    no_symmetry: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the layers as CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Also write a .csv, .json or .txt file, or an .svg plot. May be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Only estimate how much room the layers need
    #[arg(long, conflicts_with_all = ["csv", "out"])]
    estimate: bool,
    /// The most disk that the layers may take, such as 60G
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    disk: Option<u64>,
    /// Put every layer on disk, even those that fit in memory
    #[arg(long)]
    on_disk: bool,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    job: JobArgs,
}

impl Args {
    fn puzzle(&self) -> Result<Puzzle> {
        let puzzle = match self.size {
            Some(size) => {
                TileSpace::check_size(size)?;
                Puzzle::tiles(&self.goal.board(size)?, self.metric.unwrap_or_default())?
            }
            None => Puzzle::hanoi(self.pegs.unwrap_or(3), self.discs.unwrap_or(0))?,
        };
        Ok(if self.no_symmetry { puzzle.without_symmetry() } else { puzzle })
    }

    fn search(&self, run: &Run) -> Search {
        let mut search = Search::new().memory(run.memory).control(run.control.clone());
        search = search.deepest(self.deepest as usize).on_disk(self.on_disk);
        if let Some(depth) = self.max_depth {
            search = search.max_depth(depth);
        }
        if let Some(bytes) = self.disk {
            search = search.disk_cap(bytes);
        }
        if let Some(dir) = &self.job.work_dir {
            search = search.work_dir(dir).shard(self.job.shard().index(), self.job.shard().count());
        }
        search
    }
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (puzzle, files) = (args.puzzle()?, file_forms(&args.out)?);
    let run = args.run.start()?;
    if args.estimate {
        return print_estimate(&puzzle, puzzle.estimate(&args.search(&run))?, args.json);
    }
    let report = puzzle.count(&args.search(&run))?;
    drop(run);
    let form = match (args.json, args.csv) {
        (true, _) => Form::Json,
        (_, true) => Form::Csv,
        _ => Form::Text,
    };
    finish(report, form, &files)
}

/// `optile job merge`: prints what one process would have.
pub(super) fn merge(args: &MergeArgs) -> Result<Exit> {
    let files = file_forms(args.out.as_slice())?;
    let report = enumeration::merge(&args.dir, &args.run.start()?.control)?;
    finish(report, if args.json { Form::Json } else { Form::Text }, &files)
}

/// Checks the files' names and folders before a long search, not after it.
fn file_forms(paths: &[PathBuf]) -> Result<Vec<(&Path, Form)>> {
    let mut files = Vec::new();
    for path in paths {
        let form = Form::of_file(path).ok_or_else(|| {
            Error::input(format!("--out {}", path.display()), "expected a name that ends in .csv, .json, .txt or .svg")
        })?;
        if let Some(folder) = path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            std::fs::metadata(folder).map_err(Error::io("write", path))?;
        }
        files.push((path.as_path(), form));
    }
    Ok(files)
}

fn finish(mut report: Report, form: Form, files: &[(&Path, Form)]) -> Result<Exit> {
    if let End::OutOfRoom(cause) = &mut report.end {
        *cause = with_flags(cause);
    }
    // Neither a closed pipe nor a bad file may lose the other's copy of a long search.
    let saved: Vec<Result<()>> = files
        .iter()
        .map(|&(path, form)| optile::runtime::write_atomic(path, |file| form.write(&report, file)))
        .collect();
    let mut text = Vec::new();
    form.write(&report, &mut text).map_err(Error::io("write to", "standard output"))?;
    let mut output = Output::stdout();
    text.chunks(1 << 16).try_for_each(|chunk| output.bytes(chunk))?;
    output.flush()?;
    saved.into_iter().collect::<Result<()>>()?;
    let cause = match &report.end {
        End::Stopped(reason) => format!(" by {reason}"),
        End::OutOfRoom(cause) => format!(": {cause}"),
        _ => return Ok(Exit::Answered),
    };
    warn(&format!("stopped after depth {}{cause}", report.layers.len() - 1));
    Ok(Exit::Stopped)
}

fn print_estimate(puzzle: &Puzzle, needs: Estimate, json: bool) -> Result<Exit> {
    let mut output = Output::stdout();
    if json {
        output.json(&needs)?;
    } else {
        let show = |value: f64, show: fn(u64) -> String, unit: &str| {
            if value < 1e18 { show(value as u64) } else { format!("{value:.0e}{unit}") }
        };
        output.line(puzzle.description())?;
        output.line(format!("estimated from depths 0 to {}", needs.depth))?;
        output.line(format!("widest stored layer: about {} positions", show(needs.widest, show_count, "")))?;
        output.line(format!("memory or disk: about {}", show(needs.bytes, show_bytes, " bytes")))?;
    }
    output.flush()?;
    Ok(Exit::Answered)
}
