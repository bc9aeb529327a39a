//! Goals by name or in full.

use super::BoardReader;
use crate::{Board, Error, Result, Size, io::Source};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::{fmt, path::Path, str::FromStr, sync::Arc};

const PARTIAL_NAMES: &str = "row, rows:N, column, columns:N, fringe, fringes:N, row-colours and fringe-colours";
const MOST_CELLS_SHOWN: usize = 100;

/// The board to reach: by a name that fits any size, or in full.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum Goal {
    /// `last`: [`Board::blank_last`].
    #[default]
    Last,
    /// `first`: [`Board::blank_first`].
    First,
    /// `snail`: [`Board::snail`].
    Snail,
    /// This board, which may be [partial](Board::with_labels).
    Given(Arc<Board>),
    /// `row` or `rows:2`: that many first rows of `last`. The other cells are free.
    Rows(usize),
    /// `column` or `columns:2`: that many first columns of `last`.
    Columns(usize),
    /// `fringe` or `fringes:2`: that many first rows and first columns of `last`.
    Fringes(usize),
    /// `row-colours`: the label 1 in the first row, 2 in the second and so on, with the blank last. A board that has each
    /// tile once is coloured by the tiles' rows in `last`.
    RowColours,
    /// `fringe-colours`: the same, with 1 in the first row and column, 2 in the rest of the second ones, and so on.
    FringeColours,
}

impl Goal {
    /// The goals that have a name and place every tile.
    pub const NAMED: [Self; 3] = [Self::Last, Self::First, Self::Snail];

    pub(super) fn named(name: &str) -> Option<Self> {
        let name = name.trim_matches(|mark: char| !mark.is_alphanumeric()).to_lowercase();
        match name.strip_prefix("blank").map_or(&*name, |rest| rest.trim_start_matches([' ', '-', '_'])) {
            "last" => Some(Self::Last),
            "first" => Some(Self::First),
            "snail" | "spiral" => Some(Self::Snail),
            _ => None,
        }
    }

    /// The same, or the name of a partial goal. Those are common words, so they count only where a goal must stand.
    pub(super) fn by_name(name: &str) -> Option<Self> {
        let lower = name.trim_matches(|mark: char| !mark.is_alphanumeric()).to_lowercase().replace("color", "colour");
        let (words, count) = lower
            .split_once(':')
            .map_or(Some((&*lower, None)), |(words, count)| Some((words, Some(count.trim().parse().ok()?))))?;
        let words = words.split([' ', '-', '_']).filter(|word| !["", "by"].contains(word));
        match (&words.map(|word| word.trim_end_matches('s')).sorted().collect_vec()[..], count) {
            (["colour", "row"], None) => Some(Self::RowColours),
            (["colour", "fringe"], None) => Some(Self::FringeColours),
            // `rows` alone could be either kind.
            (_, None) if lower.ends_with('s') => None,
            (["row"], _) => Some(Self::Rows(count.unwrap_or(1))),
            (["column" | "col"], _) => Some(Self::Columns(count.unwrap_or(1))),
            (["fringe"], _) => Some(Self::Fringes(count.unwrap_or(1))),
            _ => Self::named(name),
        }
    }

    /// Reads a name or a board. `size` is needed for a flat list that is not square.
    ///
    /// # Errors
    /// [`Error::Input`] for any other text, or a file that cannot be read.
    pub fn read(source: &Source, size: Option<Size>) -> Result<Self> {
        let is_file = source.path().is_some_and(Path::exists);
        if let Some(goal) = source.as_word().and_then(if is_file { Self::named } else { Self::by_name }) {
            return Ok(goal);
        }
        BoardReader::new().size(size).for_goals().read_one(source).map(|listed| listed.board.into()).map_err(|fault| {
            Error::input(
                "option `goal`",
                format!("expected last, first, snail, a board or a file that holds one ({fault}); the partial goals are {PARTIAL_NAMES}"),
            )
        })
    }

    /// A goal in a comment or a sentence: a name, a board, or a list with an ellipsis, then perhaps some prose.
    pub(super) fn from_words(words: &str, size: Option<Size>) -> Option<Self> {
        let words = words.to_lowercase();
        let after_label = words.split_once([':', '=']).map(|(_, text)| text);
        let from_digit = || Some(&words[words.find(|mark: char| mark.is_ascii_digit())?..]);
        let in_full = after_label.or_else(from_digit).and_then(|text| Self::from_list(text, size));
        in_full.or_else(|| Self::by_name(&words)).or_else(|| Self::by_name(after_label?)).or_else(|| {
            let names = words.split(|mark: char| !mark.is_alphabetic()).filter_map(Self::named);
            names.dedup().exactly_one().ok()
        })
    }

    fn from_list(text: &str, size: Option<Size>) -> Option<Self> {
        let board = |text: &str| super::goal_in_text(text, size).ok().map(Self::from);
        let is_bare = !text.contains([':', '=', '#', '…']) && !text.contains("...");
        if is_bare && super::record::is_whole(text) {
            return board(text.trim());
        }
        let list = text.split(|mark: char| mark.is_alphabetic() || "(#".contains(mark)).next()?.replace('…', "...");
        let Some((head, tail)) = list.split_once("...") else {
            return board(list.trim_end_matches([' ', ',', ';', '.']));
        };
        let numbers =
            |text: &str| -> Vec<u32> { text.split([' ', ',']).filter_map(|number| number.parse().ok()).collect() };
        let (head, tail) = (numbers(head), numbers(tail.split(';').next()?));
        match (head.first()?, tail.last()) {
            _ if head.windows(2).any(|pair| pair[0].checked_add(1) != Some(pair[1])) => None,
            (0, _) => Some(Self::First),
            (1, Some(0)) => Some(Self::Last),
            _ => None,
        }
    }

    /// Its size, if it is given in full.
    pub fn size(&self) -> Option<Size> {
        if let Self::Given(board) = self { Some(board.size()) } else { None }
    }

    /// Whether it leaves cells free or repeats labels, at least on large boards.
    pub fn is_partial(&self) -> bool {
        match self {
            Self::Last | Self::First | Self::Snail => false,
            Self::Given(goal) => !goal.is_permutation(),
            _ => true,
        }
    }

    /// Checks that a board has the size and the labels that this goal needs. It may still be unsolvable.
    ///
    /// # Errors
    /// [`Error::Input`], with both sizes or the label at fault.
    pub fn admit(&self, board: &Board) -> Result<()> {
        let (size, tiles) = (board.size(), board.tiles());
        self.fits(size)?;
        if !self.is_partial() {
            return if board.is_permutation() { Ok(()) } else { Board::new(size, tiles.into()).map(drop) };
        }
        let goal = self.board(size)?;
        // A stage is part of `last`, so a stray tile or a second one of its own is a slip that could change the answer.
        let is_stage = matches!(self, Self::Rows(_) | Self::Columns(_) | Self::Fringes(_));
        let numbered = || tiles.iter().filter(|&&tile| is_stage && tile != Board::ANY);
        if let Some(tile) = numbered().find(|&&tile| tile as usize >= size.cells()) {
            return Err(Error::input("board", format!("tile {tile} is too large for a {size} board")));
        }
        match numbered().duplicates().find(|tile| goal.tiles().contains(tile)) {
            Some(tile) => {
                Err(Error::input("board", format!("tile {tile} is repeated, and the goal {self} has it once")))
            }
            None => board.check_goal(&goal),
        }
    }

    /// The board that a scramble starts from. For a goal that is part of `last`, it is that.
    pub(super) fn before_scramble(&self, size: Size) -> Result<Board> {
        let goal = self.board(size)?;
        if self.is_partial() && Board::blank_last(size).satisfies(&goal) {
            Ok(Board::blank_last(size))
        } else if goal.tiles().contains(&Board::ANY) {
            Err(Error::input("option `goal`", "a scramble needs a board to start from, and this goal has free cells"))
        } else {
            Ok(goal)
        }
    }

    fn fits(&self, size: Size) -> Result<()> {
        match self.size().filter(|&own| own != size) {
            Some(own) => Err(Error::input("option `goal`", format!("the goal is {own}, and the board is {size}"))),
            None => Ok(()),
        }
    }

    /// The goal for boards of this size.
    ///
    /// # Errors
    /// [`Error::Input`] if it is given in full with another size, or has more lines than the board. [`Error::Limit`] for a
    /// partial goal past [`Board::MAX_PARTIAL_CELLS`].
    pub fn board(&self, size: Size) -> Result<Board> {
        self.fits(size)?;
        let stage = |lines: usize, most: usize, is_asked: &dyn Fn(usize, usize) -> bool| match (1..=most)
            .contains(&lines)
        {
            true => Board::stage(size, is_asked),
            false => {
                Err(Error::input("option `goal`", format!("{self} does not fit a {size} board, which has 1 to {most}")))
            }
        };
        Ok(match *self {
            Self::Rows(rows) => stage(rows, size.height(), &|_, y| y < rows)?,
            Self::Columns(columns) => stage(columns, size.width(), &|x, _| x < columns)?,
            Self::Fringes(fringes) => stage(fringes, size.width().min(size.height()), &|x, y| x.min(y) < fringes)?,
            Self::RowColours => Board::colouring(size, |_, y| y)?,
            Self::FringeColours => Board::colouring(size, usize::min)?,
            Self::Last => Board::blank_last(size),
            Self::First => Board::blank_first(size),
            Self::Snail => Board::snail(size),
            Self::Given(ref goal) => (**goal).clone(),
        })
    }

    /// Its name, or its tiles if they fit on a line.
    pub(crate) fn short_name(&self) -> String {
        match self.size().filter(|size| size.cells() > MOST_CELLS_SHOWN) {
            Some(size) => format!("the given {size} board"),
            None => self.to_string(),
        }
    }

    /// Its tiles if they fit on a line, and otherwise its name. A colouring always has its name, since it also colours boards.
    pub fn shown(&self, size: Size) -> String {
        let board = (size.cells() <= MOST_CELLS_SHOWN).then(|| self.board(size).ok()).flatten();
        board.filter(|board| !board.is_colouring()).map_or_else(|| self.short_name(), |board| board.to_string())
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Last => f.write_str("last"),
            Self::First => f.write_str("first"),
            Self::Snail => f.write_str("snail"),
            Self::Given(board) => board.fmt(f),
            Self::Rows(1) => f.write_str("row"),
            Self::Rows(rows) => write!(f, "rows:{rows}"),
            Self::Columns(1) => f.write_str("column"),
            Self::Columns(columns) => write!(f, "columns:{columns}"),
            Self::Fringes(1) => f.write_str("fringe"),
            Self::Fringes(fringes) => write!(f, "fringes:{fringes}"),
            Self::RowColours => f.write_str("row-colours"),
            Self::FringeColours => f.write_str("fringe-colours"),
        }
    }
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(&Source::text(text), None)
    }
}

impl From<Board> for Goal {
    fn from(board: Board) -> Self {
        Self::Given(board.into())
    }
}

impl From<Goal> for String {
    fn from(goal: Goal) -> Self {
        // A single row does not show its shape.
        goal.size().map_or_else(|| goal.to_string(), |size| format!("{size}:{goal}"))
    }
}

impl TryFrom<String> for Goal {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let Some((size, tiles)) = text.split_once(':').filter(|_| text.starts_with(char::is_numeric)) else {
            return Self::by_name(&text).ok_or_else(|| Error::input(&text, "no goal has this name"));
        };
        Ok(Self::Given(Arc::new(super::goal_in_text(tiles, Some(size.parse()?))?)))
    }
}
