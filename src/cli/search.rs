//! What `solve` and `bench` share: their flags, and a solver for each goal.

use super::{
    instances::{Instances, Problem},
    options::{GoalArg, JobArgs, RunArgs},
    run::Run,
};
use optile::{
    Control, Error, Result, Size, Solver,
    io::Goal,
    runtime::{
        job::Job,
        store::Format,
        units::{parse_count, parse_duration},
    },
    tiles::{
        Metric,
        solve::{Heuristic, Limits, Question, Settings},
    },
};
use serde_json::Value;
use std::time::Duration;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct SearchArgs {
    /// Boards, files of boards, or - for standard input
    #[arg(value_name = "BOARD|FILE")]
    pub inputs: Vec<String>,
    #[command(flatten)]
    pub goal: GoalArg,
    /// Width by height. Needed for a flat list that is not square
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// What counts as a move: one tile (stm), or any part of a row or column (mtm)
    #[arg(long, default_value = "stm")]
    pub metric: Metric,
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
    /// Write the results to a file
    #[arg(long, value_name = "FILE")]
    pub out: Option<std::path::PathBuf>,
    #[command(flatten)]
    pub run: RunArgs,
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
    pub(super) fn start(&self) -> Result<(Run, Solvers)> {
        if self.metric == Metric::MultiTile {
            if self.partition.is_some() {
                return Err(Error::input("--partition", "its tables count single-tile moves, and --metric is mtm"));
            }
            if !matches!(self.heuristic, None | Some(Heuristic::Auto | Heuristic::Manhattan | Heuristic::ZeroAware)) {
                let choices = "--metric mtm takes auto, manhattan (no tables) or zero-aware (the strongest tables)";
                return Err(Error::input("--heuristic", choices));
            }
        }
        let mut run = self.run.start()?;
        if let Some(nodes) = self.node_limit {
            run.control = run.control.clone().node_limit(nodes);
        }
        let (heuristic, duplicate_pruning) = (self.heuristic.unwrap_or_default(), !self.no_duplicate_pruning);
        let catalogue = self.partition.as_deref().map(super::pdb::read_catalogue).transpose()?;
        if catalogue.is_some() && !matches!(heuristic, Heuristic::Auto | Heuristic::KorfFelner | Heuristic::ZeroAware) {
            return Err(Error::input("--partition", format!("{} uses no partition", heuristic.name())));
        }
        let settings = Settings { heuristic, duplicate_pruning, catalogue, memory: run.memory, ..Settings::default() };
        let solvers = Solvers::new(settings, Question { metric: self.metric, most_listed: None }, &run.control);
        Ok((run, solvers))
    }

    pub(super) fn terms(&self) -> Limits {
        Limits { time_each: self.instance_time_limit, nodes_each: self.instance_node_limit, ..Limits::default() }
    }

    pub(super) fn instances(&self) -> Result<Instances> {
        Ok(Instances::new(self.inputs.clone(), self.size, self.goal.given(self.size)?))
    }

    /// The boards, and the job if there is a work folder. `spec` is what else the results depend on.
    pub(super) fn open(
        &self,
        instances: Instances,
        solvers: &Solvers,
        format: Format,
        mut spec: Value,
    ) -> Result<(Instances, Option<Job>)> {
        let Some(dir) = &self.job.work_dir else { return Ok((instances, None)) };
        spec["metric"] = self.metric.name().into();
        spec["heuristic"] = self.heuristic.unwrap_or_default().name().into();
        spec["duplicate_pruning"] = (!self.no_duplicate_pruning).into();
        if let Some(catalogue) = &solvers.settings.catalogue {
            let views: Vec<Vec<u64>> = catalogue.views().iter().map(|view| view.patterns().into()).collect();
            spec["partitions"] = serde_json::json!({ "goal_cells": views, "plain": catalogue.is_plain, "tailored": catalogue.is_tailored });
        }
        let (instances, job) = instances.into_job(dir, format, spec, self.job.shard(), &solvers.control)?;
        Ok((instances, Some(job)))
    }
}

/// The solvers for the goals met lately, the latest last.
pub(super) struct Solvers {
    pub settings: Settings,
    pub question: Question,
    control: Control,
    recent: Vec<(Size, Goal, Solver)>,
}

impl Solvers {
    const MOST_KEPT: usize = 8;
    /// The part of the memory budget that solvers not in use may keep.
    const IDLE_SHARE: u64 = 16;

    pub(super) fn new(settings: Settings, question: Question, control: &Control) -> Self {
        Self { settings, question, control: control.clone(), recent: Vec::new() }
    }

    pub(super) fn of(&mut self, problem: &Problem) -> Result<&mut Solver> {
        let (size, goal) = (problem.board.size(), &problem.goal);
        let idle_bytes = self.settings.memory / Self::IDLE_SHARE;
        let solver = match self.recent.iter().position(|known| (known.0, &known.1) == (size, goal)) {
            Some(at) => self.recent.remove(at).2,
            None => {
                let settings = Settings { memory: self.settings.memory - idle_bytes, ..self.settings.clone() };
                Solver::with(&goal.board(size)?, settings, self.control.clone()).asking(self.question)
            }
        };
        while self.recent.len() >= Self::MOST_KEPT
            || self.recent.iter().map(|known| known.2.resident_bytes()).sum::<u64>() > idle_bytes
        {
            self.recent.remove(0);
        }
        let last = self.recent.len();
        self.recent.push((size, goal.clone(), solver));
        Ok(&mut self.recent[last].2)
    }
}
