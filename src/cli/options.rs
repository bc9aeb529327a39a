//! Flags that several commands share.

use optile::{
    Board, Notation, Result, Size,
    io::{Goal, Source},
    runtime::{
        Shard,
        units::{parse_bytes, parse_duration},
    },
};
use std::{path::PathBuf, time::Duration};

#[derive(clap::Args)]
#[command(next_help_heading = "Resources", about = None, long_about = None)]
pub(super) struct RunArgs {
    /// Worker threads [default: the cores this process may use]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,
    /// Memory to stay within, such as 8G [default: 3/4 of what this process may use]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    pub memory: Option<u64>,
    /// Stop after this long, such as 90s or 2h, and exit 3
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    pub time_limit: Option<Duration>,
    /// Show no progress
    #[arg(long, short)]
    pub quiet: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Long jobs", about = None, long_about = None)]
pub(super) struct JobArgs {
    /// Keep finished work in this folder. The same command resumes it
    #[arg(long, value_name = "DIR")]
    pub work_dir: Option<PathBuf>,
    /// Do share I of N (I from 0). `optile job merge` joins the shares
    #[arg(long, value_name = "I/N", requires = "work_dir")]
    pub shard: Option<Shard>,
}

impl JobArgs {
    pub(super) fn shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }
}

#[derive(clap::Args)]
pub(super) struct MergeArgs {
    /// The work folder
    pub dir: PathBuf,
    /// Print JSON, one object a line
    #[arg(long)]
    pub json: bool,
    /// Write what the job's own --out would
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
    /// For a solve or diameter job: write what its own --certificate would
    #[arg(long, value_name = "FILE")]
    pub certificate: Option<PathBuf>,
    /// For a solve job: whose direction the letters name
    #[arg(long, default_value = "tile")]
    pub notation: Notation,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(clap::Args)]
pub(super) struct GoalArg {
    /// The goal: last, first, snail, a board, or a file that holds one [default: last]. A board may have * for free cells, and
    /// repeat labels. Stages: row, rows:N, column, fringe, row-colours, fringe-colours
    #[arg(long, value_name = "GOAL", allow_hyphen_values = true)]
    pub goal: Option<String>,
}

impl GoalArg {
    /// The goal that the flag names, if it was given.
    pub(super) fn given(&self, size: Option<Size>) -> Result<Option<Goal>> {
        self.goal.as_deref().map(|argument| Goal::read(&Source::argument(argument), size)).transpose()
    }

    /// The goal for boards of this size.
    pub(super) fn board(&self, size: Size) -> Result<Board> {
        self.given(Some(size))?.unwrap_or_default().board(size)
    }
}
