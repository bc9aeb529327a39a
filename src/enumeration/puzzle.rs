//! The built-in puzzles, as a work folder describes them and as their positions are shown.

use crate::{
    Board, Result, Size,
    bfs::{Space, State},
    hanoi::HanoiSpace,
    tiles::{Labels, Metric, PartialSpace, TileSpace},
};
use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value, json};
use std::fmt;

/// Everything that the counts and the stored layers depend on. As text, it is a title.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "puzzle", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Description {
    /// A sliding-tile puzzle.
    #[non_exhaustive]
    Tiles {
        /// The board's width and height.
        size: Size,
        /// The goal's tiles, row by row, with 0 for the blank and [`Board::ANY`] for a free cell.
        #[serde(with = "labels")]
        goal: Vec<u32>,
        /// What counts as a move.
        metric: Metric,
        /// Whether mirrored positions are stored once.
        symmetry: bool,
    },
    /// The Tower of Hanoi, from a full tower on the first peg.
    #[non_exhaustive]
    Hanoi {
        /// The number of pegs.
        pegs: usize,
        /// The number of discs.
        discs: usize,
        /// Whether positions that differ only in the names of the spare pegs are stored once.
        symmetry: bool,
    },
}

mod labels {
    use super::{Board, Deserialize, Labels, Serialize, Serializer};

    pub(super) fn serialize<S: Serializer>(labels: &[u32], serializer: S) -> Result<S::Ok, S::Error> {
        Labels(labels).serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<u32>, D::Error> {
        Ok(Vec::<Option<u32>>::deserialize(deserializer)?
            .into_iter()
            .map(|label| label.unwrap_or(Board::ANY))
            .collect())
    }
}

impl Description {
    pub(super) fn spec(&self) -> Map<String, Value> {
        json!(self).as_object().cloned().unwrap_or_default()
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tiles { size, goal, metric, .. } => {
                let moves = if *metric == Metric::MultiTile { "multi-tile" } else { "single-tile" };
                let shown = |&label: &u32| if label == Board::ANY { "*".into() } else { label.to_string() };
                let rows = goal.chunks(size.width()).map(|row| row.iter().map(shown).join(" ")).join("/");
                write!(f, "{size}, {moves} moves, goal {rows}")
            }
            Self::Hanoi { pegs, discs, .. } => {
                let plural = if *discs == 1 { "" } else { "s" };
                write!(f, "Tower of Hanoi, {pegs} pegs, {discs} disc{plural}, from a full tower on the first peg")
            }
        }
    }
}

/// One position of a [`Puzzle`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// A board. In JSON it is a list of tiles.
    Tiles(Board),
    /// Each peg's discs, from the bottom up. The smallest disc is 1.
    Hanoi(Vec<Vec<u8>>),
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match self {
            Self::Tiles(board) => Labels(board.tiles()).serialize(serializer),
            Self::Hanoi(pegs) => pegs.serialize(serializer),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tiles(board) => board.fmt(f),
            Self::Hanoi(pegs) => json!(pegs).fmt(f),
        }
    }
}

/// A puzzle that is ready to be searched.
pub struct Puzzle {
    description: Description,
    space: Kind,
}

enum Kind {
    Tiles(Box<TileSpace>),
    Partial(Box<PartialSpace>),
    Hanoi { space: Box<HanoiSpace>, pegs: u8 },
}

impl Puzzle {
    /// The boards that can reach `goal`. Those that a partial goal cannot tell apart count as one.
    ///
    /// # Errors
    /// [`Error::Limit`](crate::Error::Limit) if the board has more than 256 cells, or a partial goal more than 64.
    pub fn tiles(goal: &Board, metric: Metric) -> Result<Self> {
        Self::new(Description::Tiles {
            size: goal.size(),
            goal: goal.tiles().into(),
            metric,
            symmetry: goal.is_permutation(),
        })
    }

    /// The Tower of Hanoi.
    ///
    /// # Errors
    /// [`Error::Input`](crate::Error::Input) unless it has 3 to 16 pegs and up to 64 discs.
    pub fn hanoi(pegs: usize, discs: usize) -> Result<Self> {
        Self::new(Description::Hanoi { pegs, discs, symmetry: true })
    }

    pub(super) fn new(description: Description) -> Result<Self> {
        let (space, symmetry) = match description {
            Description::Tiles { size, ref goal, metric, symmetry } => match Board::with_labels(size, goal.clone())? {
                goal if goal.is_permutation() => (Kind::Tiles(TileSpace::new(&goal, metric)?.into()), symmetry),
                goal => (Kind::Partial(PartialSpace::new(&goal, metric)?.into()), symmetry),
            },
            Description::Hanoi { pegs, discs, symmetry } => {
                (Kind::Hanoi { space: HanoiSpace::new(pegs, discs)?.into(), pegs: pegs as u8 }, symmetry)
            }
        };
        let puzzle = Self { description, space };
        Ok(if symmetry { puzzle } else { puzzle.without_symmetry() })
    }

    /// Stores every position instead of one of each symmetric family, as a cross-check. The counts are the same.
    #[must_use]
    pub fn without_symmetry(self) -> Self {
        let Self { mut description, space } = self;
        let (Description::Tiles { symmetry, .. } | Description::Hanoi { symmetry, .. }) = &mut description;
        *symmetry = false;
        let space = match space {
            Kind::Tiles(space) => Kind::Tiles(space.without_symmetry().into()),
            partial @ Kind::Partial(_) => partial,
            Kind::Hanoi { space, pegs } => Kind::Hanoi { space: space.without_symmetry().into(), pegs },
        };
        Self { description, space }
    }

    /// Which puzzle this is.
    pub fn description(&self) -> &Description {
        &self.description
    }

    pub(super) fn space(&self) -> &dyn Space {
        match &self.space {
            Kind::Tiles(space) => &**space,
            Kind::Partial(space) => &**space,
            Kind::Hanoi { space, .. } => &**space,
        }
    }

    /// Up to `limit` of the positions that `states` stand for, in a fixed order.
    pub(super) fn positions(&self, states: &[State], limit: usize) -> Vec<Position> {
        let sorted = |boards: &mut dyn Iterator<Item = Board>| {
            boards.take(limit).sorted_by(|a, b| a.tiles().cmp(b.tiles())).map(Position::Tiles).collect()
        };
        match &self.space {
            Kind::Tiles(space) => sorted(&mut states.iter().flat_map(|state| space.boards(state))),
            Kind::Partial(space) => sorted(&mut states.iter().map(|state| space.board(state))),
            Kind::Hanoi { space, pegs } => {
                let stacks = |peg_of: Vec<u8>| {
                    let discs = || (1..=peg_of.len() as u8).rev();
                    let stack = |peg| discs().filter(|&disc| peg_of[usize::from(disc - 1)] == peg).collect();
                    Position::Hanoi((0..*pegs).map(stack).collect())
                };
                states.iter().flat_map(|state| space.positions(state, limit)).take(limit).sorted().map(stacks).collect()
            }
        }
    }
}
