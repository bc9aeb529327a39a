//! `optile estimate`.

use super::{
    Exit,
    options::RunArgs,
    output::{self, warn, with_flags},
    results::Results,
    search::ListArgs,
};
use optile::{
    Notation, Result, Size,
    batch::{Batch, EstimateRow, RowStatus, Sink, shown_id},
    io::{partitions, sheet::Sheet},
    tiles::{Metric, solve::Heuristic},
};
use std::{io::Write, path::PathBuf, sync::Arc};

/// Print each heuristic's lower bound for each board, with no search
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile estimate '8 6 7/2 5 4/3 0 1'
  optile estimate list.txt --heuristic manhattan,zero-aware --out values.csv")]
pub(super) struct Args {
    #[command(flatten)]
    list: ListArgs,
    /// What counts as a move: one tile (stm), or any part of a row or column (mtm)
    #[arg(long, default_value = "stm")]
    metric: Metric,
    /// Only these heuristics. Missing tables are built first [default: all that serve the board]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    heuristic: Vec<Heuristic>,
    /// Use the tables of this partition file, not the default ones
    #[arg(long, value_name = "FILE")]
    partition: Option<PathBuf>,
    /// Whose direction the letters of a scramble name
    #[arg(long, default_value = "tile")]
    notation: Notation,
    /// Print JSON, one object a line
    #[arg(long)]
    json: bool,
    /// Write the values to a file. A name that ends in .csv, .json, .jsonl or .html sets the format
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (run, path) = (args.run.start()?, args.out.as_deref());
    let mut batch = Batch::new().metric(args.metric).memory(run.memory).control(run.control.clone());
    batch = args.partition.as_deref().map(partitions::read).transpose()?.into_iter().fold(batch, Batch::partition);
    let columns = EstimateRow::columns(&batch.estimated_heuristics(&args.heuristic));
    let sheet = output::format(path, args.json).map(|format| Sheet::new(format, "Estimates", &columns));
    let mut printer = Printer { results: Results::new(path, sheet, false)?, goal: None };
    let summary = batch.estimate(args.list.boards(args.notation)?, &args.heuristic, &mut printer)?;
    printer.results.finish(false)?;
    Ok(Exit::from(&summary))
}

struct Printer {
    results: Results,
    /// The goal that the text last named.
    goal: Option<(Size, Arc<str>)>,
}

impl Sink<EstimateRow> for Printer {
    fn push(&mut self, mut row: EstimateRow) -> Result<()> {
        row.message = row.message.as_deref().map(with_flags);
        if let Some(message) = &row.message {
            self.results.flush()?;
            warn(message);
            return self.results.fault(&row);
        }
        self.results.result(&row, |out| {
            let goal = row.board.as_ref().map(|board| board.size()).zip(row.goal.clone());
            if let Some((_, shown)) = goal.as_ref().filter(|_| goal != self.goal) {
                writeln!(out, "Goal: {shown}\nHeuristics: {}", row.heuristics.join(", "))?;
            }
            self.goal = goal;
            write!(out, "{}:", shown_id(&row.id))?;
            if row.status == RowStatus::Unsolvable {
                return writeln!(out, " unsolvable");
            }
            let values = row.values.iter().filter_map(|&(heuristic, value)| Some((heuristic, value?)));
            for (at, (heuristic, value)) in values.enumerate() {
                write!(out, "{} {heuristic} {value}", if at == 0 { "" } else { "," })?;
            }
            writeln!(out)
        })
    }

    fn flush(&mut self) -> Result<()> {
        self.results.flush()
    }
}
