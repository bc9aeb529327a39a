//! Moves as text: letters with run lengths, direction words, or the numbers of the tiles moved.

use super::tokens::{quoted, split_comment, whole_number};
use crate::{Board, Error, Move, Moves, Notation, Result};
use optile_check::replay::Step;
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;
use std::str::FromStr;

/// The most moves that a text may stand for.
const MAX_MOVES: usize = 1 << 27;

/// What came of playing a text's moves on a board.
pub(super) struct Replay {
    /// The moves up to the first illegal one.
    pub moves: Vec<Move>,
    pub illegal: Option<String>,
}

impl Replay {
    pub(super) fn new(start: &Board, text: &str, notation: Notation) -> Result<Self> {
        let (mut board, mut moves, size) = (start.clone(), Vec::new(), start.size());
        for step in notation.read(text)? {
            let blank = board.blank();
            let is_meant = |direction: &Move| {
                let tile = size.step(blank, *direction).map(|cell| board.tiles()[cell]);
                tile.is_some_and(|tile| step == Step::Tile(tile) || step == Step::Blank(direction.letter()))
            };
            let Some(direction) = Move::ALL.into_iter().find(is_meant).filter(|&found| board.slide(found)) else {
                let (x, y) = size.xy(blank);
                let place = format!("row {}, column {}", y + 1, x + 1);
                let why = match step {
                    Step::Blank(_) => format!("it would take the blank off the board from {place}"),
                    Step::Tile(tile) => format!("tile {tile} is not next to the blank at {place}"),
                };
                return Ok(Self { illegal: Some(format!("move {} is illegal: {why}", moves.len() + 1)), moves });
            };
            moves.push(direction);
        }
        Ok(Self { moves, illegal: None })
    }
}

impl Moves {
    /// Reads directions in any form: `UL2`, `U L L`, `up, left, left`.
    ///
    /// # Errors
    /// [`Error::Input`] for any other text. The numbers of tiles need a board: see [`TileAttempt`](super::TileAttempt).
    pub fn parse(text: &str, notation: Notation) -> Result<Self> {
        let direction = |step| if let Step::Blank(letter) = step { Move::from_letter(letter) } else { None };
        let moves: Option<Self> = notation.read(text)?.into_iter().map(direction).collect();
        moves.ok_or_else(|| Error::input("moves", "expected directions, and found the numbers of tiles"))
    }
}

impl FromStr for Moves {
    type Err = Error;

    /// Letters name the blank's direction, whatever their case.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, Notation::Blank)
    }
}

impl FromStr for Move {
    type Err = Error;

    /// The blank's direction, as a letter or a word.
    fn from_str(text: &str) -> Result<Self> {
        match text.parse::<Moves>().as_deref() {
            Ok(&[step]) => Ok(step),
            _ => Err(Error::input("move", format!("expected u, d, l or r, found {}", quoted(text)))),
        }
    }
}

impl<'de> Deserialize<'de> for Moves {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

impl Notation {
    /// Reads moves for the checker to replay: a list in any form, or what `optile solve` prints for one board.
    pub(crate) fn read(self, text: &str) -> Result<Vec<Step>> {
        if !text.trim_start().starts_with('{') {
            return self.read_list(text);
        }
        let object: Value = serde_json::from_str(text)
            .map_err(|cause| Error::input("moves", format!("expected one JSON object: {cause}")))?;
        match (&object["blank_moves"], &object["moves"]) {
            (Value::String(moves), _) => Self::Blank.read_list(moves),
            (_, Value::String(moves)) => self.read_list(moves),
            (_, moves @ Value::Array(_)) => self.read_list(&moves.to_string()),
            _ => Err(Error::input("moves", "the JSON holds no \"blank_moves\" or \"moves\"")),
        }
    }

    fn read_list(self, text: &str) -> Result<Vec<Step>> {
        // Counting first refuses a short text that stands for too many moves, before it takes any memory.
        let mut steps = Vec::with_capacity(self.each_run(text, |_, _| {})?);
        self.each_run(text, |step, count| steps.resize(steps.len() + count, step))?;
        Ok(steps)
    }

    /// Visits each step with the length of its run, and gives the number of moves.
    fn each_run(self, text: &str, mut visit: impl FnMut(Step, usize)) -> Result<usize> {
        let (mut total, mut by_tile, mut title) = (0, None, None);
        let has_lines = text.trim_end().contains('\n');
        for (number, line) in (1..).zip(text.lines()) {
            let line = without_label(split_comment(line).0);
            let fault = |done: usize, cause: String| {
                let place = if has_lines { format!("moves, line {number}") } else { "moves".into() };
                Error::input(format!("{place}, move {}", done + 1), cause)
            };
            if total == 0 && is_title(line) {
                title.get_or_insert_with(|| fault(0, format!("expected moves, found {}", quoted(line.trim()))));
                continue;
            }
            for word in words(line) {
                let mut add = |step: Step, count: usize| {
                    if count > MAX_MOVES - total {
                        return Err(format!("the moves are past the limit of {MAX_MOVES}"));
                    }
                    visit(step, count);
                    total += count;
                    Ok(())
                };
                let tile = || whole_number(word).and_then(|tile| u32::try_from(tile).ok());
                let read = if *by_tile.get_or_insert_with(|| tile().is_some()) {
                    let tile = tile().ok_or_else(|| format!("expected a tile's number, found {}", quoted(word)));
                    tile.and_then(|tile| add(Step::Tile(tile), 1))
                } else {
                    self.read_letters(word, &mut add)
                };
                read.map_err(|cause| fault(total, cause))?;
            }
        }
        title.filter(|_| total == 0).map_or(Ok(total), Err)
    }

    fn read_letters(self, word: &str, add: &mut impl FnMut(Step, usize) -> Reading) -> Reading {
        let mut rest = if is_direction(word) { &word[..1] } else { word };
        while let Some(letter) = rest.chars().next() {
            let step = Move::from_letter(letter)
                .ok_or_else(|| format!("expected U, D, L or R, found {letter:?} at the start of {}", quoted(rest)))?;
            let digits = rest[1..].bytes().take_while(u8::is_ascii_digit).count();
            let count = if digits == 0 { 1 } else { rest[1..=digits].parse().unwrap_or(usize::MAX) };
            if count == 0 {
                return Err(format!("the run {} has no moves", quoted(&rest[..=digits])));
            }
            add(Step::Blank(if self == Self::Tile { step.opposite() } else { step }.letter()), count)?;
            rest = &rest[1 + digits..];
        }
        Ok(())
    }
}

type Reading = std::result::Result<(), String>;

fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line
        .split(|mark: char| mark.is_whitespace() || matches!(mark, ',' | ';' | '[' | ']' | '"' | '\'' | '\u{feff}'));
    // Dashes may join moves, but one in front is a sign.
    let parts = words.flat_map(|word| word.split(move |mark| mark == '-' && !word.starts_with('-')));
    parts.filter(|word| !word.is_empty())
}

fn is_direction(word: &str) -> bool {
    ["up", "down", "left", "right"].iter().any(|name| name.eq_ignore_ascii_case(word))
}

/// Whether a word has letters, and could be moves with a slip in them.
fn looks_like_moves(word: &str) -> bool {
    let letters = word.chars().filter(|mark| mark.is_alphabetic());
    let (all, known) = (letters.clone().count(), letters.filter_map(Move::from_letter).count());
    is_direction(word) || all > 0 && (known == all || 3 * known > 2 * all)
}

/// A line without what introduces its moves: `Solution:`, `3.`, or the id and verdict that `solve` prints.
fn without_label(line: &str) -> &str {
    if line.starts_with("Goal:") || line.contains(": ") && line.ends_with(" 0 moves") {
        return "";
    }
    let counted = line.split_once(". ").filter(|(count, _)| count.trim().parse::<u32>().is_ok());
    let labelled = || line.rsplit_once(':').filter(|(label, _)| !words(label).all(looks_like_moves));
    labelled().or(counted).map_or(line, |(_, moves)| moves)
}

fn is_title(line: &str) -> bool {
    let is_word = |word: &str| word.chars().filter(|mark| mark.is_alphabetic()).nth(3).is_some();
    !words(line).any(looks_like_moves) && words(line).any(is_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_gives_the_same_steps() {
        for text in [
            "UL2",
            "U L2",
            "u-l-l",
            "[\"U\", \"L\", \"L\"]",
            "Up, Left, Left # three",
            "My solution of 2024\n\nU\nL\nL",
            "1. U\n2. L\n3. L",
            "Solution: UL2",
            "Goal: 1 2 3/4 5 6/7 8 0\n1: optimal, 3 moves: UL2\n",
            r#"{"id":"1","moves":"drr","blank_moves":"drr"}"#,
            r#"{"moves":["U","L2"]}"#,
        ] {
            assert_eq!(Notation::Tile.read(text).unwrap(), ['d', 'r', 'r'].map(Step::Blank), "{text}");
        }
        for text in ["4 7 8", "4-7-8", "tile\n4.0\n7.0\n8E+00", "[4,7,8]"] {
            assert_eq!(Notation::Tile.read(text).unwrap(), [4, 7, 8].map(Step::Tile), "{text}");
        }
        assert_eq!(Notation::Tile.read("Goal: 1 2/3 0\n1: optimal, 0 moves\n").unwrap(), []);
    }

    #[test]
    fn a_fault_names_the_line_the_move_and_the_token() {
        for (text, fault) in [
            ("UL\nLQ2\n", "line 2, move 4: expected U, D, L or R, found 'Q'"),
            ("ULLQ\nUL", "line 1, move 4"),
            ("UL\nthen some more", "line 2, move 3"),
            ("4,#N/A,8", "move 2: expected a tile's number, found \"#N/A\""),
            ("#DIV/0!,7,8", "move 1: expected U, D, L or R, found '#'"),
            ("4 -7", "found \"-7\""),
            ("U0", "the run \"U0\" has no moves"),
            ("U134217728L", "move 134217729: the moves are past the limit"),
            ("1: stopped by a signal; needs at least 60 moves", "expected"),
            ("nothing here", "expected moves, found \"nothing here\""),
            (r#"{"moves":null}"#, "holds no"),
        ] {
            let found = Notation::Tile.read(text).unwrap_err().to_string();
            assert!(found.contains(fault), "{text}: {found}");
        }
    }
}
