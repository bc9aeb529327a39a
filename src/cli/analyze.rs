//! `optile analyze`.

mod report;

use super::{
    Exit,
    options::RunArgs,
    output::{Output, with_flags},
    verify::AttemptArgs,
};
use optile::{
    Result, Solver,
    io::TileAttempt,
    runtime::{Progress, units::parse_count},
    tiles::{
        analysis::{analyse, check_size},
        solve::{Question, Settings},
    },
};
use report::Report;

/// Hold a solution against the optimum, and show each move that wasted distance
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile analyze '1 2 3/0 5 6/4 7 8' LRUL2
  optile analyze board.txt moves.txt --metric mtm --json
  optile analyze board.txt rrdlu --notation blank --time-limit 10s")]
pub(super) struct Args {
    #[command(flatten)]
    attempt: AttemptArgs,
    /// Write the result to a file
    #[arg(long, value_name = "FILE")]
    out: Option<std::path::PathBuf>,
    #[command(flatten)]
    run: RunArgs,
    /// Stop after about this many generated nodes, such as 5G, and exit 3
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = "Resources")]
    node_limit: Option<u64>,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let attempt = &args.attempt;
    let (start, moves) = attempt.sources();
    let TileAttempt { start, goal: target, goal_shown, moves: legal, illegal, fault, .. } =
        attempt.reading.reader().read_tiles(&start, moves.as_ref())?;
    check_size(start.size().cells(), legal.len())?;

    let mut run = args.run.start()?;
    if let Some(nodes) = args.node_limit {
        run.control = run.control.clone().node_limit(nodes);
    }
    let mut out = Output::to(args.out.as_deref())?;
    run.control.report(Progress::new("analysing", 0, 0));
    let settings = Settings { memory: run.memory, ..Settings::default() };
    let question = Question { metric: attempt.metric, most_listed: None };
    let mut solver = Solver::with(&target, settings, run.control.clone()).asking(question);
    let analysis =
        start.can_reach(&target).then(|| analyse(&mut solver, attempt.metric, &start, &legal)).transpose()?;

    let stop = run.control.stopped().filter(|_| analysis.as_ref().is_some_and(|analysis| !analysis.is_complete()));
    let report = Report {
        goal: goal_shown,
        metric: attempt.metric,
        notation: attempt.reading.notation,
        is_legal: illegal.is_none(),
        fault: fault.as_deref().map(with_flags),
        stop,
    };
    if attempt.json { out.json(&report.json(analysis.as_ref())) } else { out.line(report.text(analysis.as_ref())) }?;
    out.flush()?;
    Ok(match (stop, report.fault) {
        (Some(_), _) => Exit::Stopped,
        (None, Some(_)) => Exit::No,
        (None, None) => Exit::Answered,
    })
}
