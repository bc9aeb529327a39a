//! `optile bfs`.

mod puzzle;
mod report;

use super::{
    Exit,
    options::{GoalArg, JobArgs, MergeArgs, RunArgs},
    output::{Output, warn},
};
use optile::{
    Error, Result, Size,
    bfs::{Census, End, FORMAT, Search, TileSpace},
    runtime::{
        job::JobFolder,
        units::{parse_bytes, show_bytes, show_count},
    },
    tiles::Metric,
};
use puzzle::{Description, Puzzle};
use report::{Form, Report};
use std::{
    path::{Path, PathBuf},
    time::Instant,
};

const DEFAULT_DEEPEST: u32 = 100;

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
    #[arg(long, value_name = "N", default_value_t = DEFAULT_DEEPEST)]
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
    fn description(&self) -> Result<Description> {
        let symmetry = !self.no_symmetry;
        let Some(size) = self.size else {
            return Ok(Description::Hanoi { pegs: self.pegs.unwrap_or(3), discs: self.discs.unwrap_or(0), symmetry });
        };
        TileSpace::check_size(size)?;
        let (goal, metric) = (self.goal.board(size)?.tiles().into(), self.metric.unwrap_or_default().name().into());
        Ok(Description::Tiles { size: size.to_string(), goal, metric, symmetry })
    }
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (began, description) = (Instant::now(), args.description()?);
    let (puzzle, files) = (description.build()?, file_forms(&args.out)?);
    let run = args.run.start()?;
    let search = Search {
        max_depth: args.max_depth,
        memory: Some(run.memory),
        disk_cap: args.disk,
        work_dir: args.job.work_dir.clone(),
        shard: args.job.shard(),
        on_disk: args.on_disk,
        deepest: args.deepest as usize,
        control: run.control.clone(),
        spec: description.spec(),
    };
    if args.estimate {
        return print_estimate(&search, &puzzle, args.json);
    }
    let census = search.run_dyn(puzzle.space())?;
    drop(run);
    let form = if args.json {
        Form::Json
    } else if args.csv {
        Form::Csv
    } else {
        Form::Text
    };
    finish(&Report { puzzle: &puzzle, census: &census, deepest: search.deepest, began: Some(began) }, form, &files)
}

/// `optile job merge`: prints what one process would have. While a layer is missing, says which and gives `Exit::Stopped`.
pub(super) fn merge(folder: &JobFolder, args: &MergeArgs) -> Result<Exit> {
    let description = serde_json::from_value::<Description>(folder.spec(FORMAT)?.clone())
        .map_err(|_| Error::input(folder.dir().display(), "this search was not started by `optile bfs`"))?;
    let (puzzle, files) = (description.build()?, file_forms(args.out.as_slice())?);
    let run = args.run.start()?;
    let deepest = DEFAULT_DEEPEST as usize;
    let census = Search::new().deepest(deepest).control(run.control.clone()).merge(folder, puzzle.space())?;
    drop(run);
    let form = if args.json { Form::Json } else { Form::Text };
    finish(&Report { puzzle: &puzzle, census: &census, deepest, began: None }, form, &files)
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

fn finish(report: &Report, form: Form, files: &[(&Path, Form)]) -> Result<Exit> {
    // Neither a closed pipe nor a bad file may lose the other's copy of a long search.
    let saved: Vec<Result<()>> = files
        .iter()
        .map(|&(path, form)| optile::runtime::write_atomic(path, |file| report.write(form, file)))
        .collect();
    let mut text = Vec::new();
    report.write(form, &mut text).map_err(Error::io("write to", "standard output"))?;
    let mut output = Output::stdout();
    text.chunks(1 << 16).try_for_each(|chunk| output.bytes(chunk))?;
    output.flush()?;
    saved.into_iter().collect::<Result<()>>()?;
    let Census { end, layers, .. } = report.census;
    let cause = match end {
        End::Complete | End::MaxDepth => return Ok(Exit::Answered),
        End::Stopped(reason) => format!(" by {reason}"),
        End::OutOfRoom(cause) => format!(": {cause}"),
    };
    warn(&format!("stopped after depth {}{cause}", layers.len() - 1));
    Ok(Exit::Stopped)
}

fn print_estimate(search: &Search, puzzle: &Puzzle, json: bool) -> Result<Exit> {
    let unbounded = || Error::input("--estimate", "this puzzle is too large to search whole; give --max-depth");
    let needs = search.estimate_dyn(puzzle.space())?.ok_or_else(unbounded)?;
    let mut output = Output::stdout();
    if json {
        let (widest, bytes) = (needs.widest.round(), needs.bytes.round());
        output.json(&serde_json::json!({ "estimated_at_depth": needs.depth, "widest": widest, "bytes": bytes }))?;
    } else {
        let show = |value: f64, show: fn(u64) -> String, unit: &str| {
            if value < 1e18 { show(value as u64) } else { format!("{value:.0e}{unit}") }
        };
        output.line(puzzle.title())?;
        output.line(format!("estimated from depths 0 to {}", needs.depth))?;
        output.line(format!("widest stored layer: about {} positions", show(needs.widest, show_count, "")))?;
        output.line(format!("memory or disk: about {}", show(needs.bytes, show_bytes, " bytes")))?;
    }
    output.flush()?;
    Ok(Exit::Answered)
}
