//! `optile hint`.

use super::{
    Exit,
    analyze::EffortArgs,
    output::{self, Output},
    verify::ReplayArgs,
};
use itertools::Itertools;
use optile::{
    Metric, Moves, Notation, Result, Status,
    io::{Source, TileAttempt},
    tiles::analysis::Hint,
};
use serde_json::json;
use std::path::PathBuf;

const COLUMNS: &[&str] =
    &["status", "moves", "blank_moves", "undecided_moves", "length", "lower_bound", "goal", "metric"];

/// Show the optimal next moves, or a good one if the board is too hard
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile hint '1 2 3/0 5 6/4 7 8'
  optile hint board.txt --metric mtm --json
  optile hint board.txt --time-limit 1m")]
pub(super) struct Args {
    /// The board, a file that holds it, or - for standard input
    #[arg(allow_hyphen_values = true)]
    board: String,
    #[command(flatten)]
    reading: ReplayArgs,
    /// What counts as a move: one tile (stm), or any part of a row or column (mtm)
    #[arg(long, default_value = "stm")]
    metric: Metric,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write the result to a file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    effort: EffortArgs,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (reader, notation) = (args.reading.reader().moves_optional(true), args.reading.notation);
    let TileAttempt { start, goal, goal_shown, notes, .. } = reader.read_tiles(&Source::argument(&args.board), None)?;
    notes.iter().for_each(|note| output::warn(note));
    let mut out = Output::to(args.out.as_deref())?;
    let (_run, mut analyzer) = args.effort.start(&goal, args.metric)?;
    let hint = analyzer.hint(&start)?;

    let written = |moves: &[Moves]| moves.iter().map(|steps| notation.write(steps)).collect::<Vec<_>>();
    let fields = json!({
        "status": hint.status,
        "goal": goal_shown,
        "metric": args.metric,
        "moves": written(&hint.moves),
        "blank_moves": hint.moves.iter().map(|steps| steps[0].letter()).collect::<String>(),
        "undecided_moves": written(&hint.undecided),
        "length": hint.distance.upper,
        "lower_bound": (hint.status != Status::Unsolvable).then_some(hint.distance.lower),
    });
    if !output::write_formatted((args.out.as_deref(), args.json), &fields, ("Hint", COLUMNS), [&fields])? {
        out.line(format!("Goal: {goal_shown}\n{}", text(&hint, notation)))?;
        out.flush()?;
    }
    Ok(match hint.status {
        Status::Unsolvable => Exit::No,
        Status::Stopped(_) => Exit::Stopped,
        _ => Exit::Answered,
    })
}

fn text(hint: &Hint, notation: Notation) -> String {
    let listed = |moves: &[Moves]| moves.iter().map(|steps| notation.write(steps)).join(" ");
    let (moves, distance) = (listed(&hint.moves), hint.distance);
    let verdict = match hint.status {
        Status::Unsolvable => return "Unsolvable: no sequence of moves reaches this goal.".into(),
        Status::Optimal if hint.moves.is_empty() => return "The board is solved.".into(),
        Status::Optimal if hint.undecided.is_empty() => format!("Optimal next moves: {moves}"),
        Status::Optimal => format!("Optimal next moves: {moves}\nUndecided: {}", listed(&hint.undecided)),
        Status::Stopped(reason) => format!("Stopped by {reason}."),
        _ => {
            format!("A good next move: {moves}\nIt is not proved optimal: this board is too hard for the effort given.")
        }
    };
    format!("{verdict}\nMoves left: {distance}")
}
