//! `optile random`.

use super::{
    Exit,
    options::{GoalArg, RunArgs},
    output,
    results::Results,
};
use optile::{
    Board, Result, Size,
    batch::Random,
    io::{Goal, sheet::Sheet},
};
use serde::{Serialize, Serializer};
use std::{hash::BuildHasher, io::Write, path::PathBuf};

/// Print random solvable boards: uniform ones, scrambles, or boards at an exact depth
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile random --size 4x4 --count 100 --seed 7 | optile solve
  optile random --size 5x5 --goal first --seed 1 --ids --out list.txt
  optile random --size 3x3 --depth 20 --count 100")]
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
    /// Scramble the goal by N moves, none of which undoes the last
    #[arg(long, value_name = "N", conflicts_with = "depth")]
    walk: Option<u64>,
    /// Give boards whose optimum is exactly D moves. Above 10 cells they are not uniform
    #[arg(long, value_name = "D")]
    depth: Option<u32>,
    #[command(flatten)]
    goal: GoalArg,
    /// Write a research list: an id and then the tiles, without slashes
    #[arg(long, conflicts_with = "json")]
    ids: bool,
    /// Print JSON, one object a line
    #[arg(long)]
    json: bool,
    /// Write the boards to a file. A name that ends in .csv, .json, .jsonl or .html sets the format
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(serialize_with = "as_text")]
    board: &'a Board,
    goal: &'a str,
    #[serde(serialize_with = "as_text")]
    id: u64,
    seed: u64,
    /// Most readers of JSON round a number above 2^53.
    #[serde(serialize_with = "as_text")]
    seed_text: u64,
    #[serde(serialize_with = "as_text")]
    size: Size,
    tiles: &'a [u32],
    #[serde(skip_serializing_if = "Option::is_none")]
    walk: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<u32>,
}

fn as_text<S: Serializer>(value: &impl std::fmt::Display, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let Args { size, walk, depth, .. } = args;
    let goal = args.goal.given(Some(size))?.unwrap_or_default();
    let (run, shown) = (args.run.start()?, goal.shown(size));
    let seed = args.seed.unwrap_or_else(|| std::hash::RandomState::new().hash_one(()) >> 32);
    let mut random = Random::new(&goal.board(size)?, seed).memory(run.memory).control(run.control.clone());
    random = depth.into_iter().fold(walk.into_iter().fold(random, Random::walk), Random::depth);
    let boards = random.boards(args.count)?;

    let mut comments = String::new();
    if args.seed.is_none() {
        comments += &format!("# Seed: {seed}\n");
    }
    // A flat list would be read back as a square.
    if size.height() == 1 || args.ids && (size.width() != size.height() || size.width() == 2) {
        comments += &format!("# Size: {size}\n");
    }
    if goal != Goal::Last {
        comments += &format!("# Goal: {goal}\n");
    }
    let format = output::format(args.out.as_deref(), args.json);
    let sheet = format.map(|format| Sheet::new(format, "Random boards", &["id", "board", "size", "goal", "seed"]));
    let mut results = Results::new(args.out.as_deref(), sheet, false)?;
    for (id, board) in (1..).zip(boards) {
        let board = &board?;
        let row = Row { board, goal: &shown, id, seed, seed_text: seed, size, tiles: board.tiles(), walk, depth };
        results.result(&row, |out| {
            out.write_all(std::mem::take(&mut comments).as_bytes())?;
            if args.ids {
                writeln!(out, "{id} {}", board.to_string().replace('/', " "))
            } else {
                writeln!(out, "{board}")
            }
        })?;
    }
    results.finish(false)?;
    Ok(Exit::Answered)
}
