//! `optile analyze`.

mod report;

use super::{
    Exit,
    options::{AttemptArgs, ReplayArgs, RunArgs},
    output::Output,
};
use optile::{
    Board, Move, Result, Solver,
    runtime::{Progress, units::parse_count},
    tiles::{
        analysis::{analyse, check_size},
        solve::{Question, Settings},
    },
};
use optile_check::replay::{self, Step};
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
    let (start, moves) = ReplayArgs::texts(&attempt.board, &attempt.moves)?;
    let ((start, goal), notation) = (attempt.reading.board(&attempt.board, start)?, attempt.reading.notation);
    let (size, target, steps) = (start.size(), goal.board(start.size())?, notation.read(&moves)?);
    check_size(size.cells(), steps.len())?;

    let fault = attempt.replay(&start, &target, &moves)?.err();
    let legal = legal_part(&start, &steps);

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
        goal: goal.shown(size),
        metric: attempt.metric,
        notation,
        is_legal: legal.len() == steps.len(),
        fault,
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

/// The blank's moves, up to the first illegal step.
fn legal_part(start: &Board, steps: &[Step]) -> Vec<Move> {
    let mut tiles = start.tiles().to_vec();
    let letters = steps.iter().map_while(|&step| replay::play(&mut tiles, start.size().width(), &[step]).ok());
    letters.filter_map(|letter| Move::from_letter(letter.chars().next()?)).collect()
}
