//! `optile bench`.

use super::{
    Exit,
    options::MergeArgs,
    output::{self, Output},
    results::Results,
    search::{ListArgs, SearchArgs},
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use optile::{
    Error, Notation, Result, Size,
    batch::{Batch, BenchRow, Boards, Comparison, Measure, Random, Run, Sink, Summary, TableFormat},
    io::{
        Goal,
        sheet::{Format, Sheet},
    },
    runtime::write_atomic,
};
use std::{
    io::Write,
    path::{Path, PathBuf},
};
use strum::VariantNames;

const DEFAULT_BOARDS: u64 = 100;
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
    /// Measure solutions that are proved to be at most W times the optimum, such as 1.25
    #[arg(long, value_name = "W")]
    weight: Option<f64>,
    #[command(flatten)]
    search: SearchArgs,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Summarise and compare result files, and exit 1 if their answers conflict
    #[command(after_help = "Examples:
  optile bench compare textbook.csv ours.jsonl
  optile bench compare a.csv b.csv c.csv --names Manhattan,7-8,Ours --out table.tex --cactus cactus.svg")]
    Compare(CompareArgs),
}

#[derive(clap::Args)]
struct CompareArgs {
    /// The baseline's results
    first: PathBuf,
    /// The results to compare with them
    second: Vec<PathBuf>,
    /// Print JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The form of the table [default: that of --out's name, or text]
    #[arg(long, value_parser = PossibleValuesParser::new(TableFormat::VARIANTS).try_map(|name| name.parse::<TableFormat>()))]
    format: Option<TableFormat>,
    /// Write the table to a file, such as table.md, table.csv or table.tex
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The runs' names, one for each file [default: the files' names]
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    names: Vec<String>,
    /// Draw the boards that each run solved within each cost, in SVG
    #[arg(long, value_name = "FILE")]
    cactus: Option<PathBuf>,
    /// Draw each board's cost in the other runs against its cost in the first, in SVG
    #[arg(long, value_name = "FILE", requires = "second")]
    scatter: Option<PathBuf>,
    /// The cost that the plots show
    #[arg(long, default_value = "wall_seconds")]
    #[arg(value_parser = PossibleValuesParser::new(Measure::VARIANTS).try_map(|name| name.parse::<Measure>()))]
    measure: Measure,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let Args { action, csv, weight, search } = args;
    if let Some(Action::Compare(args)) = action {
        return compare(args);
    }
    let list = &search.list;
    let boards = if list.inputs.is_empty() { default_boards(list) } else { list.boards(Notation::default()) }?;
    let (run, batch) = search.start()?;
    let path = search.out.as_deref();
    let format = if csv { Some(Format::Csv) } else { output::format(path, search.json) };
    let mut rows = rows(path, format, search.job.work_dir.is_some())?;
    let summary = batch.weight(weight).bench(boards, &mut rows)?;
    rows.finish(summary.is_partial)?;
    drop(run);
    Ok(conclude(&summary, search.run.quiet))
}

pub(super) fn merge(args: &MergeArgs) -> Result<Exit> {
    let (run, path) = (args.run.start()?, args.out.as_deref());
    let mut rows = rows(path, output::format(path, args.json), true)?;
    let summary = Batch::new().control(run.control.clone()).merge_bench(&args.dir, &mut rows)?;
    rows.finish(false)?;
    Ok(conclude(&summary, args.run.quiet))
}

/// Random boards of the size that `--size` or the goal has, or else 4x4.
fn default_boards(list: &ListArgs) -> Result<Boards> {
    let goal = list.goal.given(list.size)?;
    let size = list.size.or(goal.as_ref().and_then(Goal::size)).map_or(Size::new(4, 4), Ok)?;
    let goal = goal.unwrap_or_default();
    let boards = Random::new(&goal.board(size)?, DEFAULT_SEED).boards(DEFAULT_BOARDS)?;
    Ok(Boards::new(boards.collect::<Result<Vec<_>>>()?, goal))
}

fn rows(path: Option<&Path>, format: Option<Format>, is_job: bool) -> Result<Results> {
    let sheet = Sheet::new(format.unwrap_or(Format::JsonLines), "Benchmark", BenchRow::COLUMNS);
    Results::new(path, Some(sheet), is_job)
}

impl Sink<BenchRow> for Results {
    fn push(&mut self, row: BenchRow) -> Result<()> {
        self.result(&row, |_| Ok(()))
    }

    fn flush(&mut self) -> Result<()> {
        Self::flush(self)
    }
}

/// Standard output has the rows, so the summary goes with the progress.
fn conclude(summary: &Summary, quiet: bool) -> Exit {
    if let Some(measured) = summary.measured.as_ref().filter(|measured| measured.boards > 0 && !quiet) {
        let _ = writeln!(std::io::stderr(), "{measured}");
    }
    summary.into()
}

fn compare(args: CompareArgs) -> Result<Exit> {
    let CompareArgs { first, second, json, format, out, names, cactus, scatter, measure } = args;
    let files = [vec![first], second].concat();
    if !names.is_empty() && names.len() != files.len() {
        return Err(Error::input("--names", format!("it has {} names for {} files", names.len(), files.len())));
    }
    for path in [&cactus, &scatter].into_iter().flatten() {
        output::refuse_other_formats(Some(path), "an SVG picture", &[])?;
        output::check_writable(path)?;
    }
    let read = |(at, file): (usize, &PathBuf)| Ok(names.get(at).into_iter().fold(Run::read(file)?, Run::named));
    let comparison = Comparison::new(files.iter().enumerate().map(read).collect::<Result<_>>()?)?;
    let save = |path: &Path, text: String| write_atomic(path, |file| file.write_all(text.as_bytes()));
    if let Some(path) = cactus {
        save(&path, comparison.cactus(measure))?;
    }
    if let Some(path) = scatter {
        save(&path, comparison.scatter(measure))?;
    }
    let format = json.then_some(TableFormat::Json).or(format).or(out.as_deref().and_then(TableFormat::of_path));
    let mut out = Output::to(out.as_deref())?;
    out.bytes(comparison.table(format.unwrap_or_default()).as_bytes())?;
    out.flush()?;
    if matches!(format, Some(TableFormat::Csv | TableFormat::Html)) {
        comparison.conflicts.iter().for_each(|board| output::warn(&format!("the answers conflict on {board:?}")));
    }
    Ok(if comparison.conflicts.is_empty() { Exit::Answered } else { Exit::No })
}
