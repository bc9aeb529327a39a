//! Moves as text: letters with run lengths, direction words, or the numbers of the tiles moved.

use super::tokens::{quoted, split_comment, whole_number};
use crate::{Error, Move, Result};
use optile_check::replay::Step;
use serde_json::Value;
use std::fmt::Write;

/// The most moves that a text may stand for.
const MAX_MOVES: usize = 1 << 27;

/// Whose direction a letter names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Notation {
    /// `R2DL3`, as speed-solvers write.
    #[default]
    Tile,
    /// `llurrr`, as papers write.
    Blank,
}

impl Notation {
    pub(crate) fn name(self) -> &'static str {
        ["tile", "blank"][self as usize]
    }

    pub(crate) fn other(self) -> Self {
        [Self::Blank, Self::Tile][self as usize]
    }

    pub(crate) fn write(self, moves: &[Move]) -> String {
        if self == Self::Blank {
            return moves.iter().map(|step| step.letter()).collect();
        }
        let mut text = String::with_capacity(moves.len());
        for run in moves.chunk_by(|a, b| a == b) {
            text.push(run[0].opposite().letter().to_ascii_uppercase());
            if run.len() > 1 {
                let _ = write!(text, "{}", run.len());
            }
        }
        text
    }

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
