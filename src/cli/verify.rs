//! `optile verify`, and the arguments that it shares with `analyze` and `render`.

use super::{
    Exit,
    options::GoalArg,
    output::{Output, warn, with_flags},
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use optile::{
    Metric, Notation, Result, Size,
    io::{AttemptReader, Layout, Source, Verdict},
};
use strum::VariantNames;

/// The flag of every command that reads boards.
#[derive(clap::Args)]
pub(super) struct LayoutArg {
    /// How to read a file that can be read in two ways; its error says which to give
    #[arg(long, default_value = "auto", value_parser = PossibleValuesParser::new(Layout::VARIANTS).try_map(|name| name.parse::<Layout>()))]
    pub layout: Layout,
}

/// How to read a board and the moves to play on it.
#[derive(clap::Args)]
pub(super) struct ReplayArgs {
    #[command(flatten)]
    pub goal: GoalArg,
    /// Width by height. Needed for a scramble, or a flat list that is not square
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// Whose direction the letters name
    #[arg(long, default_value = "tile")]
    pub notation: Notation,
    #[command(flatten)]
    layout: LayoutArg,
}

impl ReplayArgs {
    pub(super) fn reader(&self) -> AttemptReader {
        let goal = self.goal.goal.as_deref().map(Source::argument);
        AttemptReader::new().size(self.size).goal(goal).notation(self.notation).layout(self.layout.layout)
    }
}

/// A board and the moves that are meant to solve it.
#[derive(clap::Args)]
pub(super) struct AttemptArgs {
    /// The start or its scramble, a file that holds it, or - for standard input
    #[arg(allow_hyphen_values = true)]
    board: String,
    /// Letters or the numbers of the tiles moved, a file that holds them, or - [default: the "Solution:" line of BOARD]
    moves: Option<String>,
    #[command(flatten)]
    pub reading: ReplayArgs,
    /// What counts as a move: one tile (stm), or any part of a row or column (mtm)
    #[arg(long, default_value = "stm")]
    pub metric: Metric,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl AttemptArgs {
    /// The start and the moves.
    pub(super) fn sources(&self) -> (Source, Option<Source>) {
        (Source::argument(&self.board), self.moves.as_deref().map(Source::argument))
    }
}

/// Replay moves, and say whether they solve a board or a Hanoi position
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile verify '1 2 3/0 5 6/4 7 8' UL2
  optile verify board.txt drr --notation blank
  optile verify pasted.txt --size 4x4
  optile solve board.txt --json | optile verify board.txt -
  optile verify '[[2,1],[],[]]' 'A B, A C, B C'")]
pub(super) struct Args {
    #[command(flatten)]
    attempt: AttemptArgs,
}

pub(super) fn run(Args { attempt: args }: Args) -> Result<Exit> {
    let (start, moves) = args.sources();
    let attempt = args.reading.reader().read(&start, moves.as_ref())?;
    attempt.notes().iter().for_each(|note| warn(note));
    let mut verdict = attempt.verify(args.metric);
    match &mut verdict {
        Verdict::Tiles(verdict) => verdict.message = verdict.message.as_deref().map(with_flags),
        Verdict::Hanoi(verdict) => verdict.message = with_flags(&verdict.message),
    }
    let mut out = Output::stdout();
    if args.json { out.json(&verdict) } else { out.line(&verdict) }?;
    out.flush()?;
    Ok(if verdict.is_valid() { Exit::Answered } else { Exit::No })
}
