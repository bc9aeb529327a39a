//! A position of either puzzle with the moves to show from it, and the formats that it can be drawn in.

use super::{board, hanoi, player::Scene};
use crate::{
    Board, Control, Error, Move, Notation, Result,
    hanoi::Position,
    tiles::analysis::{Analysis, Analyzer},
};
use std::{borrow::Cow, path::Path};

/// Tiles or discs, over all the positions drawn. Browsers crawl beyond this.
const MAX_DRAWN_PIECES: usize = 300_000;
const MAX_TEXT_PIECES: usize = 20_000_000;
const MAX_PLAYER_MOVES: usize = 1_000_000;
/// What a player spends on finding losses, when it is given no analysis.
const LOSS_NODES: u64 = 2_000_000;

/// What a [`Picture`] is drawn as. As text it is `text`, `svg` or `html`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// Every position on the way, in plain text.
    #[default]
    Text,
    /// The position, or a strip of every position on the way.
    Svg,
    /// A page that needs no other file, and plays the moves.
    Html,
}

impl Format {
    /// The format that a file's name asks for, in any letter case: `.txt`, `.svg`, `.html` or `.htm`.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "txt" => Some(Self::Text),
            "svg" => Some(Self::Svg),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
enum Puzzle<'a> {
    Tiles { start: &'a Board, goal: &'a Board, moves: Cow<'a, [Move]>, analysis: Option<&'a Analysis> },
    Hanoi { start: &'a Position, moves: &'a [crate::hanoi::Move] },
}

/// A board or a Hanoi position, and moves to show from there.
///
/// ```
/// use optile::io::render::{Format, Picture};
/// use optile::{Board, Moves};
///
/// let (board, moves): (Board, Moves) = ("1 2 3/0 5 6/4 7 8".parse()?, "drr".parse()?);
/// let goal = Board::blank_last(board.size());
/// let picture = Picture::tiles(&board, &goal, &moves);
/// assert!(picture.draw(Format::Html)?.contains("tile 4 up"));
/// assert_eq!(picture.at(1).draw(Format::Text)?, "1 2 3\n4 5 6\n. 7 8\n");
/// # Ok::<(), optile::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Picture<'a> {
    puzzle: Puzzle<'a>,
    title: Option<String>,
    at: Option<usize>,
    notation: Notation,
}

impl<'a> Picture<'a> {
    fn new(puzzle: Puzzle<'a>) -> Self {
        Self { puzzle, title: None, at: None, notation: Notation::default() }
    }

    /// The goal gives the tiles their colours. A player marks the losses that a short search finds.
    pub fn tiles(start: &'a Board, goal: &'a Board, moves: &'a [Move]) -> Self {
        Self::new(Puzzle::Tiles { start, goal, moves: moves.into(), analysis: None })
    }

    /// The moves that were analysed. A player marks their losses, stages and proved mistakes.
    pub fn analysis(analysis: &'a Analysis) -> Self {
        let moves = analysis.played.iter().flat_map(|played| played.steps.iter().copied()).collect();
        Self::new(Puzzle::Tiles { start: &analysis.start, goal: &analysis.goal, moves, analysis: Some(analysis) })
    }

    /// Discs on their pegs.
    pub fn hanoi(start: &'a Position, moves: &'a [crate::hanoi::Move]) -> Self {
        Self::new(Puzzle::Hanoi { start, moves })
    }

    /// The heading of the page, or the title of the SVG. The default names the puzzle.
    pub fn title(self, title: impl Into<Option<String>>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Shows only the position after this many moves.
    pub fn at(self, moves: impl Into<Option<usize>>) -> Self {
        Self { at: moves.into(), ..self }
    }

    /// Whose direction the letters of a player's move list name.
    pub fn notation(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    /// The text of the picture.
    ///
    /// # Errors
    /// [`Error::Input`] if a move is illegal, the goal is of another size or has labels that the board lacks, or [`Picture::at`] is past the last move.
    /// [`Error::Limit`] if there is too much to draw in this format.
    pub fn draw(&self, format: Format) -> Result<String> {
        match &self.puzzle {
            Puzzle::Tiles { start, goal, moves, analysis } => {
                start.check_goal(goal)?;
                let (start, moves) = self.shown(*start, moves, Board::slide)?;
                check_limits(format, start.size().cells(), moves.len())?;
                if format == Format::Text {
                    return Ok(strip(start, moves, |board, step| board::play(board, step).1, board::text));
                }
                let mut scene = board::scene(&start, goal, moves, self.notation);
                if format == Format::Html && !moves.is_empty() {
                    // A game that is too large to analyse is played without marks.
                    let control = Control::default().node_limit(LOSS_NODES);
                    let find = || Analyzer::new(goal).exact_search(false).control(control).analyze(&start, moves).ok();
                    let analysis = analysis.map(Cow::Borrowed).or_else(|| find().map(Cow::Owned));
                    scene.review = analysis.map(|analysis| board::review(&analysis, self.notation));
                }
                Ok(self.page(scene, format))
            }
            Puzzle::Hanoi { start, moves } => {
                let (start, moves) = self.shown(*start, moves, hanoi::play_if_legal)?;
                check_limits(format, start.discs(), moves.len())?;
                Ok(match format {
                    Format::Text => strip(start, moves, hanoi::play, hanoi::text),
                    _ => self.page(hanoi::scene(&start, moves), format),
                })
            }
        }
    }

    /// The first position to show, and the moves from there. `play` says whether a move is legal.
    fn shown<'m, P: Clone, M: Copy>(
        &self,
        start: &P,
        moves: &'m [M],
        play: fn(&mut P, M) -> bool,
    ) -> Result<(P, &'m [M])> {
        let too_far = || Error::input("option `at`", format!("there are only {} moves", moves.len()));
        let (mut position, played) = (start.clone(), moves.get(..self.at.unwrap_or(moves.len())).ok_or_else(too_far)?);
        if let Some(illegal) = played.iter().position(|&step| !play(&mut position, step)) {
            return Err(Error::input(format!("move {}", illegal + 1), "it is illegal"));
        }
        Ok(if self.at.is_some() { (position, &[]) } else { (start.clone(), moves) })
    }

    fn page(&self, scene: Scene, format: Format) -> String {
        let scene = Scene { title: self.title.clone().unwrap_or(scene.title), ..scene };
        if format == Format::Svg { scene.svg() } else { scene.html() }
    }
}

/// Every position on the way as text. `play` gives words for a move.
fn strip<P, M: Copy>(mut position: P, moves: &[M], play: fn(&mut P, M) -> String, text: fn(&P) -> String) -> String {
    (1..).zip(moves).fold(text(&position), |strip, (number, &step)| {
        let label = play(&mut position, step);
        strip + &format!("\n{number}. {label}\n{}", text(&position))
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
        format!("{moves} moves are past the limit of {MAX_PLAYER_MOVES}; pick one position with option `at`")
    } else if pieces * positions > most_pieces {
        format!("{positions} positions are too many for this format; pick one with option `at`, or write an .html page")
    } else {
        return Ok(());
    };
    Err(Error::Limit(cause))
}
