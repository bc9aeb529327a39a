//! What the commands over a list of boards share: their flags, and their exit codes.

use super::{
    Exit,
    options::{GoalArg, JobArgs, RunArgs},
    run::Run,
    verify::LayoutArg,
};
use optile::{
    Device, Error, Notation, Result, Size,
    batch::{Batch, Boards, Summary},
    io::{BoardReader, partitions},
    runtime::units::{parse_count, parse_duration},
    tiles::{Metric, solve::Heuristic},
};
use std::{fs, time::Duration};

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct ListArgs {
    /// Boards, files of boards, or - for standard input
    #[arg(value_name = "BOARD|FILE")]
    pub inputs: Vec<String>,
    #[command(flatten)]
    pub goal: GoalArg,
    /// Width by height. Needed for a scramble, or a flat list that is not square
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    #[command(flatten)]
    layout: LayoutArg,
}

impl ListArgs {
    pub(super) fn boards(&self, notation: Notation) -> Result<Boards> {
        let reader = BoardReader::new().size(self.size).goal(self.goal.given(self.size)?).notation(notation);
        Ok(Boards::from_arguments(self.inputs.clone(), reader.layout(self.layout.layout)))
    }
}

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct SearchArgs {
    #[command(flatten)]
    pub list: ListArgs,
    /// What counts as a move: one tile (stm), or any part of a row or column (mtm)
    #[arg(long, default_value = "stm")]
    pub metric: Metric,
    /// Take any shortest solution, not the first in move order. Faster, above all on hard boards
    #[arg(long)]
    pub any: bool,
    /// The lower bound that guides the search. The answers are the same with any
    #[arg(long, value_name = "NAME")]
    pub heuristic: Option<Heuristic>,
    /// Use the tables of this partition file, not the default ones
    #[arg(long, value_name = "FILE")]
    partition: Option<std::path::PathBuf>,
    /// Search duplicate move sequences too, as textbook IDA* does
    #[arg(long)]
    pub no_duplicate_pruning: bool,
    /// Print JSON, one object a line
    #[arg(long)]
    pub json: bool,
    /// Write the results to a file. A name that ends in .csv, .json, .jsonl or .html sets the format
    #[arg(long, value_name = "FILE")]
    pub out: Option<std::path::PathBuf>,
    #[command(flatten)]
    pub run: RunArgs,
    /// Where to search: auto, cpu, gpu, or gpu:N for an adapter that `optile devices` lists
    #[arg(long, default_value = "auto", help_heading = "Resources")]
    device: Device,
    /// Stop after about this many generated nodes, such as 5G, and exit 3
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = "Resources")]
    node_limit: Option<u64>,
    /// Give up on a board after this long, and go on to the next
    #[arg(long, value_name = "TIME", value_parser = parse_duration, help_heading = "Resources")]
    instance_time_limit: Option<Duration>,
    /// Give up on a board after about this many nodes, and go on to the next
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = "Resources")]
    instance_node_limit: Option<u64>,
    #[command(flatten)]
    pub job: JobArgs,
}

impl SearchArgs {
    pub(super) fn start(&self) -> Result<(Run, Batch)> {
        let mut run = self.run.start()?;
        if let Some(nodes) = self.node_limit {
            run.control = run.control.clone().node_limit(nodes);
        }
        let mut batch = Batch::new()
            .metric(self.metric)
            .any(self.any)
            .device(self.device)
            .duplicate_pruning(!self.no_duplicate_pruning)
            .shard(self.job.shard())
            .memory(run.memory)
            .control(run.control.clone());
        batch = self.heuristic.into_iter().fold(batch, Batch::heuristic);
        batch = self.partition.as_deref().map(partitions::read).transpose()?.into_iter().fold(batch, Batch::partition);
        batch = self.instance_time_limit.into_iter().fold(batch, Batch::instance_time_limit);
        batch = self.instance_node_limit.into_iter().fold(batch, Batch::instance_node_limit);
        // `--out` is checked before the job opens its folder.
        if let Some(dir) = self.job.work_dir.as_ref().filter(|dir| self.out.iter().any(|out| out.starts_with(dir))) {
            fs::create_dir_all(dir).map_err(Error::io("create", dir))?;
        }
        batch = self.job.work_dir.iter().fold(batch, Batch::work_dir);
        Ok((run, batch))
    }
}

impl From<&Summary> for Exit {
    fn from(summary: &Summary) -> Self {
        if summary.open > 0 || summary.is_partial {
            Self::Stopped
        } else if summary.invalid > 0 {
            Self::BadInput
        } else if summary.negative > 0 {
            Self::No
        } else {
            Self::Answered
        }
    }
}
