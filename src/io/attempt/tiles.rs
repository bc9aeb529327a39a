//! Moves played on a board.

use crate::{
    Board, Metric, Moves, Notation, Result,
    io::{Goal, moves::Replay, tokens::counted},
};
use optile_check::replay::{self, Step};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A board, its goal, and the moves that were played on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TileAttempt {
    /// The board before the first move.
    pub start: Board,
    /// The board to reach.
    pub goal: Board,
    /// The goal for a message: its tiles, or its name if it is large.
    pub goal_shown: String,
    /// The moves up to the first illegal one.
    pub moves: Moves,
    /// Names the first illegal move and says why it is, if there is one.
    pub illegal: Option<String>,
    /// Why the moves do not solve the board, if they do not.
    pub fault: Option<String>,
    /// What the user should be told about how the start was read.
    pub notes: Vec<String>,
}

impl TileAttempt {
    /// Plays moves, written in any form, up to the first illegal one.
    ///
    /// # Errors
    /// [`Error::Input`](crate::Error::Input) if the text is not moves, or the goal is of another size or has labels that the board lacks.
    pub fn play(start: Board, goal: &Goal, moves: &str, notation: Notation) -> Result<Self> {
        goal.admit(&start)?;
        let (goal, goal_shown) = (goal.board(start.size())?, goal.shown(start.size()));
        let played = Replay::new(&start, moves, notation)?;
        let (mut fault, mut illegal) = (why_unsolved(&start, &goal, &played), played.illegal.clone());
        if let Some(fault) = &mut fault
            && let Ok(other) = Replay::new(&start, moves, notation.other())
            && other.illegal.is_none()
        {
            let hint = format!(". With option `notation={}`", notation.other());
            if why_unsolved(&start, &goal, &other).is_none() {
                *fault += &format!("{hint} they do solve the board");
            }
            illegal = illegal.map(|illegal| format!("{illegal}{hint} the moves are legal"));
        }
        Ok(Self { start, goal, goal_shown, moves: played.moves.into(), illegal, fault, notes: Vec::new() })
    }

    /// Says whether the moves reach the goal, and how many they are in this metric.
    pub fn verify(&self, metric: Metric) -> TileVerdict {
        let valid = self.fault.is_none();
        let length = valid.then(|| metric.length(&self.moves));
        TileVerdict { valid, length, message: self.fault.clone(), goal: self.goal_shown.clone() }
    }
}

/// The checker has the last word, since it shares no code with the solvers.
fn why_unsolved(start: &Board, goal: &Board, played: &Replay) -> Option<String> {
    /// The checker's steps are eight times the size of moves, so it is given these many at a time.
    const STEPS: usize = 1 << 20;
    if played.illegal.is_some() {
        return played.illegal.clone();
    }
    let mut tiles = start.seen_by(goal).tiles().to_vec();
    for moves in played.moves.chunks(STEPS) {
        let steps: Vec<Step> = moves.iter().map(|step| Step::Blank(step.letter())).collect();
        if let Err(fault) = replay::play(&mut tiles, start.size().width(), &steps) {
            return Some(fault);
        }
    }
    let wrong = tiles.iter().zip(goal.tiles()).filter(|&(&tile, &wanted)| tile != wanted && wanted != Board::ANY);
    let fault = match wrong.filter(|&(&tile, _)| tile != 0 || !goal.is_permutation()).count() {
        0 => return None,
        misplaced if goal.is_permutation() => format!("{misplaced} of the tiles out of place"),
        unmet => format!("{unmet} of the goal's cells unmet"),
    };
    Some(format!("all {} moves are legal, but they leave {fault}", played.moves.len()))
}

/// Whether moves solve a board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TileVerdict {
    /// Every move is legal, and the last one reaches the goal.
    pub valid: bool,
    /// The number of moves, if they are valid.
    pub length: Option<usize>,
    /// Why they are not.
    pub message: Option<String>,
    /// The goal's tiles, or its name if it is large.
    pub goal: String,
}

impl fmt::Display for TileVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Goal: {}", self.goal)?;
        match self.length {
            Some(length) => write!(f, "Solved in {}.", counted(length, "move")),
            None => write!(f, "Not solved: {}.", self.message.as_deref().unwrap_or_default()),
        }
    }
}
