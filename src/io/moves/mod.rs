//! Moves as text: letters with run lengths, direction words, the numbers of the tiles moved, or both.

mod fields;
mod script;
#[cfg(test)]
mod tests;
mod words;

use super::tokens::quoted;
use crate::{Board, Error, Move, Moves, Notation, Result};
use script::{Reading, Script, Step};
use serde::{Deserialize, Deserializer, de};
use std::{ops::ControlFlow, str::FromStr};
use words::Token;

pub(super) use words::{is_title, names_no_moves};

/// What came of playing a text's moves on a board.
pub(super) struct Replay {
    /// The moves up to the first illegal one, and the board after them.
    pub moves: Vec<Move>,
    pub end: Board,
    pub illegal: Option<String>,
}

impl Replay {
    pub(super) fn new(start: &Board, text: &str, notation: Notation) -> Result<Self> {
        let script = Script::new(text, notation)?;
        let mut replays = script.readings()?.into_iter().map(|reading| Self::of(start, &script, reading));
        let likeliest = replays.next().expect("there is a reading");
        // A count or a move's number is next to the blank only by chance, and then the tile after it is not.
        Ok(if likeliest.illegal.is_none() {
            likeliest
        } else {
            replays.find(|other| other.illegal.is_none()).unwrap_or(likeliest)
        })
    }

    fn of(start: &Board, script: &Script, reading: Reading) -> Self {
        let mut replay = Self { moves: Vec::new(), end: start.clone(), illegal: None };
        script.each_step(reading, |step| match replay.play(step) {
            Ok(()) => ControlFlow::Continue(()),
            Err(why) => {
                replay.illegal = Some(format!("move {} is illegal: {why}", replay.moves.len() + 1));
                ControlFlow::Break(())
            }
        });
        replay
    }

    fn play(&mut self, Step { tile, direction, count }: Step) -> std::result::Result<(), String> {
        let place = |board: &Board| {
            let (x, y) = board.size().xy(board.blank());
            format!("row {}, column {}", y + 1, x + 1)
        };
        let board = &mut self.end;
        let tile_at =
            |direction| board.size().step(board.blank(), direction).map(|cell| u64::from(board.tiles()[cell]));
        let direction = match (tile, direction) {
            (Some(tile), Some(direction)) => match tile_at(direction).filter(|&moved| moved != tile) {
                Some(moved) => return Err(format!("its direction moves tile {moved}, not tile {tile}")),
                None => direction,
            },
            (_, Some(direction)) => direction,
            (_, None) => {
                let mut fitting = Move::ALL.into_iter().filter(|&direction| tile_at(direction) == tile);
                let tile = tile.unwrap_or_default();
                match (fitting.next(), fitting.next()) {
                    (Some(direction), None) => direction,
                    (None, _) => return Err(format!("tile {tile} is not next to the blank at {}", place(board))),
                    _ => {
                        return Err(format!(
                            "two tiles next to the blank have the label {tile}; write the moves as letters"
                        ));
                    }
                }
            }
        };
        for _ in 0..count {
            if !board.slide(direction) {
                return Err(format!("it would take the blank off the board from {}", place(board)));
            }
            self.moves.push(direction);
        }
        Ok(())
    }
}

/// The number of moves in a line that is directions and nothing else.
pub(super) fn count_directions(line: &str) -> Option<usize> {
    let mut total = 0usize;
    let read = words::each_token(line, &mut |token| match token {
        Token::Run(_, count, _) => {
            total = total.saturating_add(count);
            Ok(())
        }
        Token::Number(_) => Err(String::new()),
    });
    (read.is_ok() && total > 0).then_some(total)
}

/// The number of runs, such as `L2`, before any fault in a line.
pub(super) fn count_runs(line: &str) -> usize {
    let mut runs = 0;
    let _ = words::each_token(line, &mut |token| {
        runs += usize::from(matches!(token, Token::Run(..)));
        Ok(())
    });
    runs
}

/// Whether a line has directions, once its label and its remarks are taken off. With `or_tiles`, numbers will do.
pub(super) fn has_moves(line: &str, or_tiles: bool) -> bool {
    let mut found = false;
    let read = words::each_token(&words::content(line), &mut |token| {
        found |= or_tiles || matches!(token, Token::Run(..));
        if token == Token::Number(0) { Err(String::new()) } else { Ok(()) }
    });
    read.is_ok() && found
}

impl Moves {
    /// Reads directions in any form: `UL2`, `U L L`, `up, left, left`.
    ///
    /// # Errors
    /// [`Error::Input`] for any other text. The numbers of tiles need a board: see [`TileAttempt`](super::TileAttempt).
    pub fn parse(text: &str, notation: Notation) -> Result<Self> {
        let (script, mut moves) = (Script::new(text, notation)?, Vec::new());
        let is_read = script.each_step(script.readings()?[0], |step| match (step.tile, step.direction) {
            (None, Some(direction)) => {
                moves.resize(moves.len() + step.count, direction);
                ControlFlow::Continue(())
            }
            _ => ControlFlow::Break(()),
        });
        is_read
            .then(|| moves.into())
            .ok_or_else(|| Error::input("moves", "expected directions alone, and found the numbers of tiles"))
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
