//! The puzzle that `optile bfs` searches, as a work folder describes it and as it is shown.

use optile::{
    Board, Error, Result,
    bfs::{HanoiSpace, Space, State, TileSpace},
    tiles::Metric,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// Everything that the counts and the stored layers depend on.
#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "puzzle", rename_all = "lowercase")]
pub(super) enum Description {
    Tiles { size: String, goal: Vec<u32>, metric: String, symmetry: bool },
    Hanoi { pegs: usize, discs: usize, symmetry: bool },
}

pub(super) struct Puzzle {
    pub description: Description,
    kind: Kind,
}

enum Kind {
    Tiles { space: Box<TileSpace>, goal: Board, metric: Metric },
    Hanoi { space: Box<HanoiSpace>, pegs: usize, discs: usize },
}

/// A position as text shows it, and as JSON does.
pub(super) struct Position {
    pub text: String,
    pub json: Value,
}

impl Description {
    pub(super) fn spec(&self) -> Map<String, Value> {
        json!(self).as_object().cloned().unwrap_or_default()
    }

    pub(super) fn build(&self) -> Result<Puzzle> {
        let kind = match *self {
            Self::Tiles { ref size, ref goal, ref metric, symmetry } => {
                let goal = Board::new(size.parse()?, goal.clone())?;
                let metric = clap::ValueEnum::from_str(metric, false).map_err(|cause| Error::input("metric", cause))?;
                let space = TileSpace::new(&goal, metric)?;
                Kind::Tiles { space: Box::new(if symmetry { space } else { space.without_symmetry() }), goal, metric }
            }
            Self::Hanoi { pegs, discs, symmetry } => {
                let space = HanoiSpace::new(pegs, discs)?;
                Kind::Hanoi { space: Box::new(if symmetry { space } else { space.without_symmetry() }), pegs, discs }
            }
        };
        Ok(Puzzle { description: self.clone(), kind })
    }
}

impl Puzzle {
    pub(super) fn space(&self) -> &dyn Space {
        match &self.kind {
            Kind::Tiles { space, .. } => &**space,
            Kind::Hanoi { space, .. } => &**space,
        }
    }

    pub(super) fn title(&self) -> String {
        match &self.kind {
            Kind::Tiles { goal, metric, .. } => {
                let moves = if *metric == Metric::MultiTile { "multi-tile" } else { "single-tile" };
                format!("{}, {moves} moves, goal {goal}", goal.size())
            }
            Kind::Hanoi { pegs, discs, .. } => {
                let plural = if *discs == 1 { "" } else { "s" };
                format!("Tower of Hanoi, {pegs} pegs, {discs} disc{plural}, from a full tower on the first peg")
            }
        }
    }

    /// Up to `limit` of the positions that `states` stand for, in a fixed order.
    pub(super) fn positions(&self, states: &[State], limit: usize) -> Vec<Position> {
        match &self.kind {
            Kind::Tiles { space, .. } => {
                let mut boards: Vec<Board> = states.iter().flat_map(|state| space.boards(state)).take(limit).collect();
                boards.sort_by(|a, b| a.tiles().cmp(b.tiles()));
                boards.iter().map(|board| Position { text: board.to_string(), json: json!(board.tiles()) }).collect()
            }
            Kind::Hanoi { space, pegs, .. } => {
                let mut all: Vec<_> =
                    states.iter().flat_map(|state| space.positions(state, limit)).take(limit).collect();
                all.sort();
                let stacks = |position: &Vec<u8>| {
                    let stack = |peg| (1..=position.len()).rev().filter(|disc| position[disc - 1] == peg).collect();
                    json!((0..*pegs as u8).map(stack).collect::<Vec<Vec<usize>>>())
                };
                all.iter().map(stacks).map(|json| Position { text: json.to_string(), json }).collect()
            }
        }
    }
}
