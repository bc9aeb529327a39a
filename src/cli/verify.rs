//! `optile verify`.

use super::{
    Exit, hanoi,
    options::{AttemptArgs, MAX_ARGUMENT_BYTES, ReplayArgs},
    output::Output,
};
use optile::{Result, io::text, tiles::Metric};
use serde_json::json;

/// Replay moves, and say whether they solve a board or a Hanoi position
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile verify '1 2 3/0 5 6/4 7 8' UL2
  optile verify board.txt drr --notation blank
  optile solve board.txt --json | optile verify board.txt -
  optile verify '[[2,1],[],[]]' 'A B, A C, B C'")]
pub(super) struct Args {
    #[command(flatten)]
    attempt: AttemptArgs,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let attempt = &args.attempt;
    let (start, moves) = ReplayArgs::texts(&attempt.board, &attempt.moves)?;
    if attempt.reading.is_hanoi(&start) {
        let goal = attempt
            .reading
            .goal
            .goal
            .as_deref()
            .map(|goal| text::read_argument(goal, MAX_ARGUMENT_BYTES))
            .transpose()?;
        return hanoi::verify(&start, &moves, goal.as_deref(), attempt.json);
    }
    let (start, goal) = attempt.reading.board(&attempt.board, start)?;
    let size = start.size();
    let outcome = attempt.replay(&start, &goal.board(size)?, &moves)?;
    let length = outcome.as_ref().map(|letters| match attempt.metric {
        Metric::SingleTile => letters.len(),
        Metric::MultiTile => letters.as_bytes().chunk_by(|a, b| a == b).count(),
    });
    let (mut out, goal) = (Output::stdout(), goal.shown(size));
    match length {
        _ if attempt.json => {
            out.json(&json!({ "valid": length.is_ok(), "length": length.ok(), "message": length.err(), "goal": goal }))?
        }
        Ok(length) => out.line(format!("Goal: {goal}\nSolved in {}.", hanoi::counted(length, "move")))?,
        Err(fault) => out.line(format!("Goal: {goal}\nNot solved: {fault}."))?,
    }
    out.flush()?;
    Ok(if length.is_ok() { Exit::Answered } else { Exit::No })
}
