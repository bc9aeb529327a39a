//! `optile render`.

use super::{
    Exit, hanoi,
    output::{Output, warn},
    verify::ReplayArgs,
};
use optile::{
    Board, Error, Move, Result,
    hanoi::Position,
    io::{
        Attempt, HanoiAttempt, Source, TileAttempt,
        render::{self, player::Scene},
    },
    runtime::write_atomic,
};
use std::path::PathBuf;

/// Tiles or discs, over all the positions drawn. Browsers crawl beyond this.
const MAX_DRAWN_PIECES: usize = 300_000;
const MAX_TEXT_PIECES: usize = 20_000_000;
const MAX_PLAYER_MOVES: usize = 1_000_000;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Svg,
    Html,
}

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
    #[arg(long)]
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

impl Args {
    fn format(&self) -> Result<Format> {
        let Some(path) = self.out.as_ref().filter(|_| self.format.is_none()) else {
            return Ok(self.format.unwrap_or(Format::Text));
        };
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Format::Svg),
            Some("html" | "htm") => Ok(Format::Html),
            Some("txt") => Ok(Format::Text),
            _ => {
                Err(Error::input(path.display(), "expected a name that ends in .svg, .html or .txt, or else --format"))
            }
        }
    }
}

/// What drawing needs of either puzzle.
trait Puzzle {
    type Move: Copy;

    fn name(&self) -> String;
    fn pieces(&self) -> usize;
    /// Plays a legal move, and gives words for it.
    fn play(&mut self, step: Self::Move) -> String;
    fn text(&self) -> String;
    fn scene(&self, moves: &[Self::Move], title: String) -> Scene;
}

struct Tiles {
    board: Board,
    goal: Board,
}

impl Puzzle for Tiles {
    type Move = Move;

    fn name(&self) -> String {
        format!("{} sliding puzzle", self.board.size())
    }

    fn pieces(&self) -> usize {
        self.board.size().cells()
    }

    fn play(&mut self, step: Move) -> String {
        render::board::play(&mut self.board, step).1
    }

    fn text(&self) -> String {
        render::board::text(&self.board)
    }

    fn scene(&self, moves: &[Move], title: String) -> Scene {
        render::board::scene(&self.board, &self.goal, moves, title)
    }
}

impl Puzzle for Position {
    type Move = optile::hanoi::Move;

    fn name(&self) -> String {
        format!("Tower of Hanoi, {} on {} pegs", hanoi::counted(self.discs(), "disc"), self.pegs())
    }

    fn pieces(&self) -> usize {
        self.discs()
    }

    fn play(&mut self, step: Self::Move) -> String {
        self.apply(step);
        render::hanoi::label(step)
    }

    fn text(&self) -> String {
        render::hanoi::text(self)
    }

    fn scene(&self, moves: &[Self::Move], title: String) -> Scene {
        render::hanoi::scene(self, moves, title)
    }
}

pub(super) fn run(args: Args) -> Result<Exit> {
    let format = args.format()?;
    let (start, moves) = (Source::argument(&args.board), args.moves.as_deref().map(Source::argument));
    let picture = match args.reading.reader().moves_optional(true).read(&start, moves.as_ref())? {
        Attempt::Tiles(TileAttempt { illegal: Some(illegal), .. })
        | Attempt::Hanoi(HanoiAttempt { illegal: Some(illegal), .. }) => Err(illegal),
        Attempt::Tiles(TileAttempt { start, goal, moves, .. }) => {
            Ok(draw(Tiles { board: start, goal }, &moves, format, &args)?)
        }
        Attempt::Hanoi(HanoiAttempt { start, moves, .. }) => Ok(draw(start, &moves, format, &args)?),
    };
    match (picture, &args.out) {
        (Err(illegal), _) => {
            warn(&illegal);
            return Ok(Exit::No);
        }
        (Ok(picture), Some(path)) => write_atomic(path, |file| file.write_all(picture.as_bytes()))?,
        (Ok(picture), None) => {
            let mut output = Output::stdout();
            output.bytes(picture.as_bytes())?;
            output.flush()?;
        }
    }
    Ok(Exit::Answered)
}

fn draw<P: Puzzle>(mut puzzle: P, mut moves: &[P::Move], format: Format, args: &Args) -> Result<String> {
    if let Some(at) = args.at {
        let too_far = || Error::input("--at", format!("there are only {} moves", moves.len()));
        for &step in moves.get(..at).ok_or_else(too_far)? {
            puzzle.play(step);
        }
        moves = &[];
    }
    check_limits(format, puzzle.pieces(), moves.len())?;
    let title = args.title.clone().unwrap_or_else(|| puzzle.name());
    Ok(match format {
        Format::Svg => puzzle.scene(moves, title).svg(),
        Format::Html => puzzle.scene(moves, title).html(),
        Format::Text => (1..).zip(moves).fold(puzzle.text(), |text, (number, &step)| {
            let label = puzzle.play(step);
            text + &format!("\n{number}. {label}\n{}", puzzle.text())
        }),
    })
}

fn check_limits(format: Format, pieces: usize, moves: usize) -> Result<()> {
    let (positions, most_pieces) = match format {
        Format::Text => (moves + 1, MAX_TEXT_PIECES),
        Format::Svg => (moves + 1, MAX_DRAWN_PIECES),
        Format::Html => (1, MAX_DRAWN_PIECES),
    };
    let cause = if pieces > most_pieces {
        format!("{pieces} pieces are past this format's limit of {most_pieces}")
    } else if moves > MAX_PLAYER_MOVES {
        format!("{moves} moves are past the limit of {MAX_PLAYER_MOVES}; pick one position with --at")
    } else if pieces * positions > most_pieces {
        format!("{positions} positions are too many for this format; pick one with --at, or write an .html page")
    } else {
        return Ok(());
    };
    Err(Error::Limit(cause))
}
