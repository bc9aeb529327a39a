//! Goals by name or in full.

use super::BoardReader;
use crate::{Board, Error, Result, Size, io::Source};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr, sync::Arc};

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
    /// This board.
    Given(Arc<Board>),
}

impl Goal {
    /// The goals that have a name.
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

    /// Reads a name or a board. `size` is needed for a flat list that is not square.
    ///
    /// # Errors
    /// [`Error::Input`] for any other text, or a file that cannot be read.
    pub fn read(source: &Source, size: Option<Size>) -> Result<Self> {
        if let Some(goal) = source.as_word().and_then(Self::named) {
            return Ok(goal);
        }
        BoardReader::new().size(size).read_one(source).map(|listed| listed.board.into()).map_err(|fault| {
            Error::input(
                "option `goal`",
                format!("expected last, first, snail, a board or a file that holds one ({fault})"),
            )
        })
    }

    /// A goal in a comment or a sentence: a name, a board, or a list with an ellipsis, then perhaps some prose.
    pub(super) fn from_words(words: &str, size: Option<Size>) -> Option<Self> {
        let words = words.to_lowercase();
        let after_label = words.split_once([':', '=']).map(|(_, text)| text);
        let from_digit = || Some(&words[words.find(|mark: char| mark.is_ascii_digit())?..]);
        let in_full = after_label.or_else(from_digit).and_then(|text| Self::from_list(text, size));
        in_full.or_else(|| {
            let names = words.split(|mark: char| !mark.is_alphabetic()).filter_map(Self::named);
            names.dedup().exactly_one().ok()
        })
    }

    fn from_list(text: &str, size: Option<Size>) -> Option<Self> {
        let board = |text: &str| super::in_text(text, size).ok().map(Self::from);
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

    pub(crate) fn fits(&self, size: Size) -> Result<()> {
        match self.size().filter(|&own| own != size) {
            Some(own) => Err(Error::input("option `goal`", format!("the goal is {own}, and the board is {size}"))),
            None => Ok(()),
        }
    }

    /// The goal for boards of this size.
    ///
    /// # Errors
    /// [`Error::Input`] if it is given in full, with another size.
    pub fn board(&self, size: Size) -> Result<Board> {
        self.fits(size)?;
        Ok(match self {
            Self::Last => Board::blank_last(size),
            Self::First => Board::blank_first(size),
            Self::Snail => Board::snail(size),
            Self::Given(goal) => (**goal).clone(),
        })
    }

    /// Its name, or its tiles if they fit on a line.
    pub(crate) fn short_name(&self) -> String {
        match self.size().filter(|size| size.cells() > MOST_CELLS_SHOWN) {
            Some(size) => format!("the given {size} board"),
            None => self.to_string(),
        }
    }

    /// Its tiles if they fit on a line, and otherwise its name.
    pub fn shown(&self, size: Size) -> String {
        let board = (size.cells() <= MOST_CELLS_SHOWN).then(|| self.board(size).ok()).flatten();
        board.map_or_else(|| self.short_name(), |board| board.to_string())
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Last => f.write_str("last"),
            Self::First => f.write_str("first"),
            Self::Snail => f.write_str("snail"),
            Self::Given(board) => board.fmt(f),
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
        let Some((size, tiles)) = text.split_once(':') else {
            return Self::named(&text).ok_or_else(|| Error::input(&text, "no goal has this name"));
        };
        Ok(Self::Given(Arc::new(super::in_text(tiles, Some(size.parse()?))?)))
    }
}
