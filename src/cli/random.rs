//! `optile random`.

use super::{Exit, options::GoalArg, output::Output};
use optile::{Board, Result, Size, io::Goal};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::json;
use std::{hash::BuildHasher, path::PathBuf};

/// Print boards drawn uniformly from the solvable ones
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile random --size 4x4 --count 100 --seed 7 | optile solve
  optile random --size 5x5 --goal first --seed 1 --ids --out list.txt")]
pub(super) struct Args {
    /// Width by height
    #[arg(long, value_name = "WxH", default_value = "4x4")]
    size: Size,
    /// How many boards
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// The same seed always gives the same boards [default: a fresh one, shown in a comment]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    goal: GoalArg,
    /// Write a research list: an id and then the tiles, without slashes
    #[arg(long, conflicts_with = "json")]
    ids: bool,
    /// Print JSON, one object a line
    #[arg(long)]
    json: bool,
    /// Write the boards to a file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// The endless list of boards for a seed.
pub(super) fn boards(goal: &Board, seed: u64) -> impl Iterator<Item = Board> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    std::iter::repeat_with(move || Board::random(goal, &mut rng))
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let goal = args.goal.given(Some(args.size))?.unwrap_or_default();
    let (target, shown) = (goal.board(args.size)?, goal.shown(args.size));
    let seed = args.seed.unwrap_or_else(|| std::hash::RandomState::new().hash_one(()) >> 32);
    let mut out = Output::to(args.out.as_deref())?;
    if args.seed.is_none() && !args.json {
        out.line(format!("# Seed: {seed}"))?;
    }
    // A flat list would be read back as a square.
    let (width, height) = (args.size.width(), args.size.height());
    if !args.json && (height == 1 || args.ids && (width != height || width == 2)) {
        out.line(format!("# Size: {}", args.size))?;
    }
    if goal != Goal::Last && !args.json {
        out.line(format!("# Goal: {goal}"))?;
    }
    for (id, board) in (1..=args.count).zip(boards(&target, seed)) {
        if args.json {
            out.json(&json!({ "id": id.to_string(), "board": board.to_string(), "tiles": board.tiles(), "size": args.size.to_string(), "goal": shown, "seed": seed }))?;
        } else if args.ids {
            out.line(format!("{id} {}", board.to_string().replace('/', " ")))?;
        } else {
            out.line(board)?;
        }
    }
    out.flush()?;
    Ok(Exit::Answered)
}
