//! The arguments of `optile hanoi`.

use crate::cli::options::RunArgs;
use num_bigint::BigUint;
use optile::{
    Error, Result,
    hanoi::{MAX_PEGS, Position, peg_name},
    io::{
        hanoi::{Style, parse_peg, parse_position},
        text,
    },
};
use std::path::PathBuf;

const MAX_COUNTED_DISCS: i64 = 10_000_000;
const MAX_FILE_BYTES: usize = 4 << 20;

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
    #[arg(value_parser = clap::value_parser!(u32).range(..=MAX_COUNTED_DISCS), allow_negative_numbers = true)]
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
    #[arg(long, value_enum, default_value = "arrow")]
    pub(super) style: Style,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
    /// Write to this file, not to standard output
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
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

impl clap::ValueEnum for Style {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Arrow, Self::Letters, Self::Numbers, Self::Sentence]
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        let (name, example) = match self {
            Self::Arrow => ("arrow", "A->C"),
            Self::Letters => ("letters", "A C"),
            Self::Numbers => ("numbers", "0 2"),
            Self::Sentence => ("sentence", "Move disk 1 from rod A to rod C"),
        };
        Some(clap::builder::PossibleValue::new(name).help(example))
    }
}

/// A start or a goal, before the size of the puzzle is known.
pub(super) enum End {
    Tower(u8),
    TowerOnLastPeg,
    Given(Position),
}

impl End {
    pub(super) fn parse(argument: &str, flag: &str) -> Result<Self> {
        match (argument.trim(), parse_peg(argument.trim())) {
            (_, Some(peg)) => Ok(Self::Tower(peg)),
            ("first", _) => Ok(Self::Tower(0)),
            ("last", _) => Ok(Self::TowerOnLastPeg),
            (text, _) => parse_position(text, flag).map(Self::Given),
        }
    }

    pub(super) fn position(self, pegs: usize, discs: usize, flag: &str) -> Result<Position> {
        let last = pegs as u8 - 1;
        match self {
            Self::TowerOnLastPeg => Position::tower(pegs, discs, last),
            Self::Tower(peg) if peg <= last => Position::tower(pegs, discs, peg),
            Self::Tower(_) => Err(Error::input(flag, format!("the pegs are A to {}, or 0 to {last}", peg_name(last)))),
            Self::Given(given) if (given.pegs(), given.discs()) == (pegs, discs) => Ok(given),
            Self::Given(given) => {
                let found = format!("{} discs on {} pegs", given.discs(), given.pegs());
                Err(Error::input(flag, format!("expected {discs} discs on {pegs} pegs, found {found}")))
            }
        }
    }
}

impl Args {
    /// The start and the goal.
    pub(super) fn ends(&self) -> Result<(Position, Position)> {
        let read = |argument: &Option<String>, flag, default| match argument {
            Some(argument) => End::parse(&text::read_argument(argument, MAX_FILE_BYTES)?, flag),
            None => Ok(default),
        };
        let (start, goal) = (read(&self.from, "--from", End::Tower(0))?, read(&self.to, "--to", End::TowerOnLastPeg)?);
        let given =
            [&start, &goal].into_iter().find_map(|end| if let End::Given(given) = end { Some(given) } else { None });
        let pegs = self.pegs.map(usize::from).or(given.map(Position::pegs)).unwrap_or(3);
        let discs = self.discs.map(|discs| discs as usize).or(given.map(Position::discs));
        let discs = discs.ok_or_else(|| Error::input("--discs", "it is needed unless --from or --to is a position"))?;
        Ok((start.position(pegs, discs, "--from")?, goal.position(pegs, discs, "--to")?))
    }
}
