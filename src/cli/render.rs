//! `optile render`.

use super::{
    Exit,
    output::{Output, warn},
    verify::ReplayArgs,
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use optile::{
    Error, Result,
    io::{
        Attempt, HanoiAttempt, Source, TileAttempt,
        render::{Format, Picture},
    },
    runtime::write_atomic,
};
use std::path::PathBuf;

/// Draw a board or a Hanoi position, or play a solution in a web page
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile render '1 2 3/0 5 6/4 7 8' --out board.svg
  optile render '1 2 3/0 5 6/4 7 8' UL2 --out solution.html
  optile hanoi --discs 3 | optile render '[[3,2,1],[],[]]' - --out tower.html")]
pub(super) struct Args {
    /// The start, a file that holds it, or - for standard input
    #[arg(allow_hyphen_values = true)]
    board: String,
    /// The moves, a file that holds them, or -
    moves: Option<String>,
    /// Write to this .svg, .html or .txt file, not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// What to write [default: by the ending of --out, or else text]
    #[arg(long, value_parser = PossibleValuesParser::new(["text", "svg", "html"]).try_map(|name| name.parse::<Format>()))]
    format: Option<Format>,
    /// Draw only the position after K moves
    #[arg(long, value_name = "K")]
    at: Option<usize>,
    /// The heading of the page, or the title of the picture
    #[arg(long)]
    title: Option<String>,
    #[command(flatten)]
    reading: ReplayArgs,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let format = match (args.format, &args.out) {
        (None, Some(path)) => Format::of_path(path).ok_or_else(|| {
            Error::input(path.display(), "expected a name that ends in .svg, .html or .txt, or else --format")
        })?,
        (format, _) => format.unwrap_or_default(),
    };
    let (start, moves) = (Source::argument(&args.board), args.moves.as_deref().map(Source::argument));
    let attempt = args.reading.reader().moves_optional(true).read(&start, moves.as_ref())?;
    attempt.notes().iter().for_each(|note| warn(note));
    let picture = match &attempt {
        Attempt::Tiles(TileAttempt { illegal: Some(illegal), .. })
        | Attempt::Hanoi(HanoiAttempt { illegal: Some(illegal), .. }) => {
            warn(illegal);
            return Ok(Exit::No);
        }
        Attempt::Tiles(TileAttempt { start, goal, moves, .. }) => Picture::tiles(start, goal, moves),
        Attempt::Hanoi(HanoiAttempt { start, moves, .. }) => Picture::hanoi(start, moves),
    };
    let drawn = picture.title(args.title).at(args.at).notation(args.reading.notation).draw(format)?;
    match &args.out {
        Some(path) => write_atomic(path, |file| file.write_all(drawn.as_bytes()))?,
        None => {
            let mut output = Output::stdout();
            output.bytes(drawn.as_bytes())?;
            output.flush()?;
        }
    }
    Ok(Exit::Answered)
}
