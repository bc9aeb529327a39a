//! A sequence of moves that can be entered at any point.

use super::{Count, Move, Position, Stretch, stretch::Moves, three_pegs};
use crate::{Error, Result};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

const MAX_TOUR_DISCS: usize = 10_000;

/// Why no solution is shorter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Proof {
    /// The closed form on three pegs.
    ThreePegs,
    /// T. Bousch, "La quatrième tour de Hanoï", 2014: Frame-Stewart is optimal on four pegs.
    #[serde(rename = "bousch-2014")]
    Bousch,
    /// No disc moves more often than it plainly must: the largest once, and the others twice.
    Counting,
    /// A search in this run ruled out everything shorter.
    Search,
}

impl Proof {
    /// What proves Frame-Stewart optimal for a tower without any search.
    pub(crate) fn for_tower(pegs: usize, discs: usize) -> Option<Self> {
        match pegs {
            3 => Some(Self::ThreePegs),
            4 => Some(Self::Bousch),
            _ => (discs < pegs).then_some(Self::Counting),
        }
    }
}

/// Moves from one position to another, generated on demand.
#[derive(Clone, Debug)]
pub struct Solution {
    start: Position,
    stretches: Vec<Stretch>,
    length: BigUint,
    pub(crate) proof: Option<Proof>,
}

impl Solution {
    /// The solution that needs no search: a shortest one between any two positions on three pegs, or the
    /// Frame-Stewart strategy for a tower on more. [`Solution::search`] takes other positions.
    ///
    /// # Errors
    /// [`Error::Input`] for those, and for positions of different puzzles.
    pub fn between(start: &Position, goal: &Position) -> Result<Self> {
        start.check_same_puzzle(goal)?;
        Self::by_formula(start, goal)
            .ok_or_else(|| Error::input("position", "on four or more pegs, only a tower moves without a search"))
    }

    pub(crate) fn by_formula(start: &Position, goal: &Position) -> Option<Self> {
        let (pegs, discs) = (start.pegs(), start.largest_misplaced(goal));
        if discs == 0 {
            return Some(Self::from_stretches(start, Vec::new(), Some(Proof::Counting)));
        }
        if pegs == 3 {
            let (stretches, length) = three_pegs::shortest_path(start, goal);
            return Some(Self { start: start.clone(), stretches, length, proof: Some(Proof::ThreePegs) });
        }
        let tower = Stretch::tower(pegs, discs, start.tower_peg(discs)?, goal.tower_peg(discs)?);
        Some(Self::from_stretches(start, vec![tower], Proof::for_tower(pegs, discs)))
    }

    /// The Hamiltonian path on three pegs: from a tower to a tower on another peg, through each of the `3^discs`
    /// positions once. There may be up to 10,000 discs.
    ///
    /// # Errors
    /// [`Error::Input`] for other positions, and [`Error::Limit`] for more discs.
    pub fn hamiltonian(start: &Position, goal: &Position) -> Result<Self> {
        start.check_same_puzzle(goal)?;
        let discs = start.discs();
        if discs > MAX_TOUR_DISCS {
            return Err(Error::Limit(format!("a Hamiltonian path has a limit of {MAX_TOUR_DISCS} discs")));
        }
        let stretches = match (start.pegs(), start.tower_peg(discs), goal.tower_peg(discs)) {
            (3, ..) if discs == 0 => Vec::new(),
            (3, Some(from), Some(to)) if from != to => vec![Stretch::tour(discs, from, to)],
            _ => return Err(Error::input("Hamiltonian path", "it needs three pegs, and a tower that changes peg")),
        };
        Ok(Self::from_stretches(start, stretches, None))
    }

    pub(crate) fn from_stretches(start: &Position, stretches: Vec<Stretch>, proof: Option<Proof>) -> Self {
        Self { start: start.clone(), length: stretches.iter().map(|part| part.length()).sum(), stretches, proof }
    }

    /// The number of moves.
    pub fn length(&self) -> &BigUint {
        &self.length
    }

    /// Whether it is proved that no solution is shorter.
    pub fn is_proven(&self) -> bool {
        self.proof.is_some()
    }

    /// What proves that no solution is shorter.
    pub fn proof(&self) -> Option<Proof> {
        self.proof
    }

    /// The length and its proof, without the moves.
    pub fn count(&self) -> Count {
        Count::new(self.start.pegs(), self.start.discs(), self.length.clone(), self.proof)
    }

    /// Every move, in order.
    pub fn moves(&self) -> impl Iterator<Item = Move> + use<> {
        self.moves_after(0u8)
    }

    /// The moves that follow the first `skipped`, which are not generated.
    pub fn moves_after<K: Into<BigUint>>(&self, skipped: K) -> impl Iterator<Item = Move> + use<K> {
        Moves::new(self.seek(skipped.into()).1)
    }

    /// The position after the first `moves` moves, which are not generated. Past the end it is the goal.
    pub fn position_after(&self, moves: impl Into<BigUint>) -> Position {
        self.seek(moves.into()).0
    }

    /// The position after some moves, and a stack of the stretches that remain.
    pub(crate) fn seek(&self, mut moves: BigUint) -> (Position, Vec<Stretch>) {
        let mut position = self.start.clone();
        let mut stack: Vec<_> = self.stretches.iter().rev().copied().collect();
        while moves != BigUint::ZERO
            && let Some(next) = stack.pop()
        {
            let length = next.length();
            if length <= moves {
                moves -= length;
                next.apply(&mut position);
            } else {
                next.split_onto(&mut stack);
            }
        }
        (position, stack)
    }
}
