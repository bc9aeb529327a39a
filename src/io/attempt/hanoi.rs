//! Moves played on the Tower of Hanoi.

use crate::{
    Error, Result,
    hanoi::{Move, Position, Solution, peg_name},
    io::{
        HanoiEnd, Source,
        hanoi::{Replay, parse_position},
        tokens::counted,
    },
};
use serde::{Deserialize, Serialize};
use std::fmt;

/// A position, its goal, and the moves that were played on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HanoiAttempt {
    /// The position before the first move.
    pub start: Position,
    /// The position to reach.
    pub goal: Position,
    /// The moves up to the first illegal one.
    pub moves: Vec<Move>,
    /// Names the first illegal move and says why it is, if there is one.
    pub illegal: Option<String>,
    /// The number of moves in the text, legal or not.
    written: usize,
    end: Vec<Vec<u32>>,
    /// How the text was read, where that is not plain.
    remarks: Vec<String>,
}

impl HanoiAttempt {
    /// Plays moves, written in any form, up to the first illegal one.
    ///
    /// # Errors
    /// [`Error::Input`] if the text is not moves, or the goal is of another puzzle.
    pub fn play(start: Position, goal: Position, moves: &str) -> Result<Self> {
        start.check_same_puzzle(&goal)?;
        let Replay { moves, illegal, written, end, remarks } = Replay::new(&start, &goal, moves)?;
        Ok(Self { start, goal, moves, illegal, written, end, remarks })
    }

    pub(super) fn read(start: &str, goal: Option<&Source>, moves: &str) -> Result<Self> {
        const GOAL: &str = "option `goal`";
        let start = parse_position(start, "position")?;
        let goal = goal.map_or(Ok(HanoiEnd::LastPeg), |goal| HanoiEnd::read(goal, GOAL))?;
        let goal = goal.position(start.pegs(), start.discs(), GOAL)?;
        // Pegs of equal height may have been meant as the rows of a board, whose moves would not parse.
        let may_be_board = start.stacks().iter().all(|stack| stack.len() * start.pegs() == start.discs());
        Self::play(start, goal, moves).map_err(|fault| match fault {
            Error::Input { place, cause } if may_be_board => Error::input(
                place,
                format!("{cause}. The start was read as Hanoi; for a tile board, write its blank as 0"),
            ),
            other => other,
        })
    }

    /// Says whether the moves reach the goal, and compares them with the optimum where a formula gives it.
    pub fn verify(&self) -> HanoiVerdict {
        let (legal, length, goal) = (self.illegal.is_none(), self.written, self.goal.stacks());
        let valid = legal && self.end == goal;
        let best = Solution::by_formula(&self.start, &self.goal).filter(Solution::is_proven);
        let shortest = best.map(|best| best.length().to_string());
        let (moves, end) = (counted(length, "move"), show_stacks(&self.end));
        let mut parts = vec![match (&self.illegal, &shortest) {
            (Some(illegal), _) => format!("{illegal}; position before it: {end}"),
            (None, _) if !valid => format!("not solved: after {moves}, all legal, the position is {end}"),
            (None, Some(shortest)) if *shortest == length.to_string() => format!("solved in {moves}, which is optimal"),
            (None, Some(shortest)) => format!("solved in {moves}; the shortest solution has {shortest}"),
            (None, None) => format!("solved in {moves}"),
        }];
        let tower = self.end.iter().position(|stack| stack.len() == self.start.discs());
        if let Some(peg) = tower.filter(|_| !valid && legal && length > 0).map(|peg| peg_name(peg as u8)) {
            parts.push(format!("the tower stands on peg {peg}; if that is the goal, give option `goal={peg}`"));
        }
        parts.extend_from_slice(&self.remarks);
        let illegal_move = (!legal).then_some(self.moves.len() + 1);
        let (message, position) = (parts.join("; "), self.end.clone());
        HanoiVerdict { valid, legal, length, shortest, illegal_move, message, position, goal }
    }
}

fn show_stacks(stacks: &[Vec<u32>]) -> String {
    format!("{stacks:?}").replace(' ', "")
}

/// Whether moves solve a Tower of Hanoi.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HanoiVerdict {
    /// Every move is legal, and the last one reaches the goal.
    pub valid: bool,
    /// Every move is legal.
    pub legal: bool,
    /// The number of moves, legal or not.
    pub length: usize,
    /// The optimal length in decimal, where a proved formula gives it.
    pub shortest: Option<String>,
    /// The number of the first illegal move, from 1.
    pub illegal_move: Option<usize>,
    /// All this in words.
    pub message: String,
    /// The discs of each peg after the legal moves, from the bottom up.
    pub position: Vec<Vec<u32>>,
    /// The same for the goal.
    pub goal: Vec<Vec<u32>>,
}

impl fmt::Display for HanoiVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Each remark gets a line of its own.
        let lines = ["position before", "the tower", "the pegs", "the numbers"]
            .iter()
            .fold(self.message.clone(), |text, opening| text.replace(&format!("; {opening}"), &format!("\n{opening}")));
        write!(f, "{lines}\ngoal: {}", show_stacks(&self.goal))
    }
}
