//! `optile verify`.

use super::{
    Exit, hanoi,
    options::{MAX_ARGUMENT_BYTES, ReplayArgs},
    output::Output,
};
use crate::{
    Result,
    check::replay,
    formats::{moves::Notation, text},
    tiles::Metric,
};
use serde_json::json;

/// Replay moves, and say whether they solve a board or a Hanoi position
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile verify '1 2 3/0 5 6/4 7 8' UL2
  optile verify board.txt drr --notation blank
  optile solve board.txt --json | optile verify board.txt -
  optile verify '[[2,1],[],[]]' 'A B, A C, B C'")]
pub(super) struct Args {
    /// The start, a file that holds it, or - for standard input
    #[arg(allow_hyphen_values = true)]
    board: String,
    /// Letters or the numbers of the tiles moved, a file that holds them, or -
    moves: String,
    #[command(flatten)]
    reading: ReplayArgs,
    /// How to count: each tile, or each slide along a row or column
    #[arg(long, default_value = "stm")]
    metric: Metric,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let (start, moves) = ReplayArgs::texts(&args.board, &args.moves)?;
    if args.reading.is_hanoi(&start) {
        let goal =
            args.reading.goal.goal.as_deref().map(|goal| text::read_argument(goal, MAX_ARGUMENT_BYTES)).transpose()?;
        return hanoi::verify(&start, &moves, goal.as_deref(), args.json);
    }
    let (start, goal) = args.reading.board(&args.board, start)?;
    let (size, target) = (start.size(), goal.board(start.size())?);
    let replay =
        |notation: Notation| Ok(replay::solves(start.tiles(), target.tiles(), size.width(), &notation.read(&moves)?));

    let outcome: Result<_> = replay(args.reading.notation);
    let outcome = outcome?.map_err(|fault| match replay(args.reading.notation.other()) {
        Ok(Ok(_)) => {
            format!("{fault}. With --notation {} they do solve the board", args.reading.notation.other().name())
        }
        _ => fault,
    });
    let length = outcome.as_ref().map(|letters| match args.metric {
        Metric::SingleTile => letters.len(),
        Metric::MultiTile => letters.as_bytes().chunk_by(|a, b| a == b).count(),
    });
    let (mut out, goal) = (Output::stdout(), goal.shown(size));
    match length {
        _ if args.json => {
            out.json(&json!({ "valid": length.is_ok(), "length": length.ok(), "message": length.err(), "goal": goal }))?
        }
        Ok(length) => out.line(format!("Goal: {goal}\nSolved in {}.", hanoi::counted(length, "move")))?,
        Err(fault) => out.line(format!("Goal: {goal}\nNot solved: {fault}."))?,
    }
    out.flush()?;
    Ok(if length.is_ok() { Exit::Answered } else { Exit::No })
}
