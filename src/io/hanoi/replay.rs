//! Playing written moves with the checker.

use super::moves::{MoveList, parse_moves};
use crate::{
    Result,
    hanoi::{Move, Position},
};
use optile_check::hanoi::play;

/// What came of a list of moves.
pub(in crate::io) struct Replay {
    /// The moves up to the first illegal one.
    pub moves: Vec<Move>,
    pub illegal: Option<String>,
    /// The number of moves in the text, legal or not.
    pub written: usize,
    pub end: Vec<Vec<u32>>,
    /// How the text was read, where that is not plain.
    pub remarks: Vec<String>,
}

impl Replay {
    pub(in crate::io) fn new(start: &Position, _goal: &Position, text: &str) -> Result<Self> {
        let list = parse_moves(text, start.pegs())?;
        let mut replay = Self::with_first_peg(start, &list, 0);
        if list.numbered_from_one {
            replay.remarks.push("the pegs were read as numbered from 1".into());
        } else if list.could_count_from_one && Self::with_first_peg(start, &list, 1).moves.len() > replay.moves.len() {
            let remark = "the pegs were read as numbered from 0; if they count from 1, write them as letters";
            replay.remarks.push(remark.into());
        }
        Ok(replay)
    }

    fn with_first_peg(start: &Position, list: &MoveList, first_peg: u8) -> Self {
        let (mut moves, mut illegal, mut end) = (Vec::new(), None, start.stacks());
        for step in &list.moves {
            let (from, to) = (step.from - first_peg, step.to - first_peg);
            match play(&mut end, from.into(), to.into(), step.disc) {
                Ok(disc) => moves.push(Move { disc, from, to }),
                Err(cause) => {
                    illegal = Some(format!("move {} is illegal: {cause}", moves.len() + 1));
                    break;
                }
            }
        }
        Self { moves, illegal, written: list.moves.len(), end, remarks: Vec::new() }
    }
}
