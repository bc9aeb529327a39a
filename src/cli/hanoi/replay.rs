//! Replaying a user's Hanoi moves, for `optile verify` and `optile render`.

use super::args::End;
use crate::cli::{Exit, output::Output};
use optile::{
    Error, Result,
    hanoi::{Move, Position, Solution, peg_name},
    io::hanoi::{MoveList, parse_moves, parse_position},
};
use optile_check::hanoi::play;
use serde_json::json;

/// What came of a list of moves.
pub(in crate::cli) struct Replay {
    /// The legal moves, up to the first illegal one.
    pub moves: Vec<Move>,
    /// Why the move after those is illegal.
    fault: Option<String>,
    end: Vec<Vec<u32>>,
}

impl Replay {
    pub(in crate::cli) fn new(start: &Position, list: &MoveList) -> Self {
        Self::with_first_peg(start, list, 0)
    }

    fn with_first_peg(start: &Position, list: &MoveList, first_peg: u8) -> Self {
        let mut replay = Self { moves: Vec::new(), fault: None, end: start.stacks() };
        for step in &list.moves {
            let (from, to) = (step.from - first_peg, step.to - first_peg);
            match play(&mut replay.end, from.into(), to.into(), step.disc) {
                Ok(disc) => replay.moves.push(Move { disc, from, to }),
                Err(cause) => {
                    replay.fault = Some(cause);
                    break;
                }
            }
        }
        replay
    }

    /// Names the first illegal move, if there is one.
    pub(in crate::cli) fn illegal_move(&self) -> Option<String> {
        self.fault.as_ref().map(|cause| format!("move {} is illegal: {cause}", self.moves.len() + 1))
    }

    fn reaches(&self, goal: &Position) -> bool {
        self.fault.is_none() && self.end == goal.stacks()
    }
}

/// Pegs of equal height may have been meant as the rows of a tile board, whose moves would not parse.
fn doubt_the_puzzle(fault: Error, start: &Position) -> Error {
    match fault {
        Error::Input { place, cause }
            if start.stacks().iter().all(|stack| stack.len() * start.pegs() == start.discs()) =>
        {
            Error::input(place, format!("{cause}. The start was read as Hanoi; for a tile board, write its blank as 0"))
        }
        other => other,
    }
}

/// `optile verify` for a Hanoi position. The goal is a position or a peg, by default the last.
pub(in crate::cli) fn verify(position: &str, moves: &str, goal: Option<&str>, json: bool) -> Result<Exit> {
    let start = parse_position(position, "position")?;
    let goal = End::parse(goal.unwrap_or("last"), "--goal")?.position(start.pegs(), start.discs(), "--goal")?;
    let list = parse_moves(moves, start.pegs()).map_err(|fault| doubt_the_puzzle(fault, &start))?;
    let replay = Replay::new(&start, &list);
    let (solved, length) = (replay.reaches(&goal), list.moves.len());
    let end = format!("{:?}", replay.end).replace(' ', "");
    let shortest =
        Solution::by_formula(&start, &goal).filter(Solution::is_proven).map(|best| best.length().to_string());

    let moves = super::counted(length, "move");
    let mut lines = vec![match (replay.illegal_move(), &shortest) {
        (Some(illegal), _) => format!("{illegal}\nposition before it: {end}"),
        (None, _) if !solved => format!("not solved: after {moves}, all legal, the position is {end}"),
        (None, Some(shortest)) if *shortest == length.to_string() => format!("solved in {moves}, which is optimal"),
        (None, Some(shortest)) => format!("solved in {moves}; the shortest solution has {shortest}"),
        (None, None) => format!("solved in {moves}"),
    }];
    let tower = replay.end.iter().position(|stack| stack.len() == start.discs());
    if let Some(peg) = tower.filter(|_| !solved && replay.fault.is_none() && length > 0) {
        lines.push(format!("the tower stands on peg {0}; if that is the goal, give --goal {0}", peg_name(peg as u8)));
    }
    if list.numbered_from_one {
        lines.push("the pegs were read as numbered from 1".into());
    } else if list.could_count_from_one && Replay::with_first_peg(&start, &list, 1).moves.len() > replay.moves.len() {
        lines.push("the pegs were read as numbered from 0; if they count from 1, write them as letters".into());
    }

    let mut output = Output::stdout();
    if json {
        output.json(&json!({
            "valid": solved,
            "legal": replay.fault.is_none(),
            "length": length,
            "shortest": shortest,
            "illegal_move": replay.fault.as_ref().map(|_| replay.moves.len() + 1),
            "message": lines.join("; ").replace('\n', "; "),
            "position": replay.end,
            "goal": goal.stacks(),
        }))?;
    } else {
        output.line(format_args!("{}\ngoal: {goal}", lines.join("\n")))?;
    }
    output.flush()?;
    Ok(if solved { Exit::Answered } else { Exit::No })
}
