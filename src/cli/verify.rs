//! `optile verify`.

use super::{Exit, hanoi, options::GoalArg, output::Output};
use crate::{
    Result, Size,
    check::replay,
    formats::{board, moves::Notation, text},
    tiles::Metric,
};
use serde_json::json;

const MAX_ARGUMENT_BYTES: usize = 1 << 30;

/// Replay moves, and say whether they solve a board or a Hanoi position
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile verify '1 2 3/0 5 6/4 7 8' UL2
  optile verify board.txt drr --notation blank
  optile verify '[[2,1],[],[]]' 'A B, A C, B C'")]
pub(super) struct Args {
    /// The start, a file that holds it, or - for standard input
    #[arg(allow_hyphen_values = true)]
    board: String,
    /// Letters or the numbers of the tiles moved, a file that holds them, or -
    moves: String,
    #[command(flatten)]
    goal: GoalArg,
    /// Width by height. Needed for a flat list that is not square
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Whose direction the letters name
    #[arg(long, default_value = "tile")]
    notation: Notation,
    /// How to count: each tile, or each slide along a row or column
    #[arg(long, default_value = "stm")]
    metric: Metric,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let start = text::read_argument(&args.board, MAX_ARGUMENT_BYTES)?;
    let moves = text::read_argument(&args.moves, MAX_ARGUMENT_BYTES)?;
    if hanoi::is_position(&start) {
        let goal = args.goal.goal.as_deref().map(|goal| text::read_argument(goal, MAX_ARGUMENT_BYTES)).transpose()?;
        return hanoi::verify(&start, &moves, goal.as_deref(), args.json);
    }
    let given = args.goal.given(args.size)?;
    let size = args.size.or(given.as_ref().and_then(|goal| goal.size()));
    let listed = board::from_read_argument(&args.board, start, size)?;
    let (start, goal) = (listed.board, given.or(listed.goal).unwrap_or_default());
    let (size, target) = (start.size(), goal.board(start.size())?);
    let replay =
        |notation: Notation| Ok(replay::solves(start.tiles(), target.tiles(), size.width(), &notation.read(&moves)?));

    let outcome: Result<_> = replay(args.notation);
    let outcome = outcome?.map_err(|fault| match replay(args.notation.other()) {
        Ok(Ok(_)) => format!("{fault}. With --notation {} they do solve the board", args.notation.other().name()),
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
        Ok(length) => out.line(format!("Goal: {goal}\nSolved in {length} moves."))?,
        Err(fault) => out.line(format!("Goal: {goal}\nNot solved: {fault}."))?,
    }
    out.flush()?;
    Ok(if length.is_ok() { Exit::Answered } else { Exit::No })
}
