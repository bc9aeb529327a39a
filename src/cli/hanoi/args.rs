//! The arguments of `optile hanoi`.

use crate::cli::options::{JobArgs, RunArgs};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use optile::{
    Result,
    hanoi::{BigUint, MAX_COUNTED_DISCS, MAX_PEGS, Position},
    io::{HanoiEnd, HanoiStyle, Source},
};
use std::path::PathBuf;

const EXAMPLES: &str = "Examples:
  optile hanoi --discs 3
  optile hanoi --discs 64 --count
  optile hanoi --discs 64 --range 1000000..1000009
  optile hanoi --discs 20 --pegs 4 --count --search
  optile hanoi --from '[[4,1],[3],[2],[]]' --to '[[2],[],[4,3],[1]]'";

/// Solve the Tower of Hanoi on three or more pegs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    /// The number of discs
    #[arg(long, alias = "disks", value_name = "N", required_unless_present_any = ["from", "to"])]
    #[arg(value_parser = clap::value_parser!(u32).range(..=MAX_COUNTED_DISCS as i64), allow_negative_numbers = true)]
    pub(super) discs: Option<u32>,
    /// The number of pegs [default: 3]
    #[arg(long, value_name = "P", value_parser = clap::value_parser!(u8).range(3..=MAX_PEGS as i64))]
    pub(super) pegs: Option<u8>,
    /// The start: a peg, a position such as [[3,2],[1],[]], or a file that holds one [default: the first peg]
    #[arg(long, alias = "start", value_name = "POSITION")]
    pub(super) from: Option<String>,
    /// The goal, in the same forms [default: the last peg]
    #[arg(long, alias = "goal", value_name = "POSITION")]
    pub(super) to: Option<String>,
    /// Print only the number of moves
    #[arg(long, group = "part")]
    pub(super) count: bool,
    /// Print only move K, counted from 1
    #[arg(long = "move", group = "part", value_name = "K", value_parser = parse_number)]
    pub(super) single_move: Option<BigUint>,
    /// Print only the moves FIRST to LAST, both included. Either may be left out
    #[arg(long, group = "part", value_name = "FIRST..LAST", value_parser = parse_range)]
    pub(super) range: Option<MoveRange>,
    /// Print only the position after K moves
    #[arg(long, group = "part", value_name = "K", value_parser = parse_number)]
    pub(super) position: Option<BigUint>,
    /// Pass through all 3^N positions of three pegs, each once
    #[arg(long, conflicts_with = "search")]
    pub(super) hamiltonian: bool,
    /// Prove by search that no solution is shorter
    #[arg(long)]
    pub(super) search: bool,
    /// How to write a move
    #[arg(long, default_value = "arrow", value_parser = style_parser())]
    pub(super) style: HanoiStyle,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
    /// Write to this file, not to standard output. A name that ends in .json or .csv chooses that format
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    #[command(flatten)]
    pub(super) job: JobArgs,
    #[command(flatten)]
    pub(super) run: RunArgs,
}

/// Moves counted from 1, with both ends included.
#[derive(Clone)]
pub(super) struct MoveRange {
    pub first: BigUint,
    pub last: Option<BigUint>,
}

fn parse_number(text: &str) -> std::result::Result<BigUint, String> {
    text.trim().parse().map_err(|_| "expected a whole number in digits".into())
}

fn parse_range(text: &str) -> std::result::Result<MoveRange, String> {
    let ends = ["..=", "..", ":", "-"].into_iter().find_map(|between| text.split_once(between));
    let (first, last) = ends.ok_or("expected FIRST..LAST, such as 1..100")?;
    let end = |text: &str| (!text.is_empty()).then(|| parse_number(text)).transpose();
    match (end(first)?.unwrap_or(1u8.into()), end(last)?) {
        (first, Some(last)) if last < first => Err("the range ends before it starts".into()),
        (first, last) => Ok(MoveRange { first, last }),
    }
}

fn style_parser() -> impl TypedValueParser<Value = HanoiStyle> {
    const STYLES: [(&str, &str, HanoiStyle); 4] = [
        ("arrow", "A->C", HanoiStyle::Arrow),
        ("letters", "A C", HanoiStyle::Letters),
        ("numbers", "0 2", HanoiStyle::Numbers),
        ("sentence", "Move disk 1 from rod A to rod C", HanoiStyle::Sentence),
    ];
    PossibleValuesParser::new(STYLES.map(|(name, example, _)| PossibleValue::new(name).help(example)))
        .map(|chosen| STYLES.iter().find(|(name, ..)| *name == chosen).map(|entry| entry.2).unwrap_or_default())
}

impl Args {
    /// The start and the goal.
    pub(super) fn ends(&self) -> Result<(Position, Position)> {
        let read = |argument: &Option<String>, flag| {
            argument.as_deref().map(|argument| HanoiEnd::read(&Source::argument(argument), flag)).transpose()
        };
        let (pegs, discs) = (self.pegs.map(usize::from), self.discs.map(|discs| discs as usize));
        HanoiEnd::positions(read(&self.from, "--from")?, read(&self.to, "--to")?, pegs, discs)
    }

    fn out_ends_in(&self, format: &str) -> bool {
        self.out.as_deref().and_then(|path| path.extension()).is_some_and(|ending| ending.eq_ignore_ascii_case(format))
    }

    pub(super) fn writes_json(&self) -> bool {
        self.json || self.out_ends_in("json")
    }

    pub(super) fn writes_csv(&self) -> bool {
        !self.json && self.out_ends_in("csv")
    }
}
