//! Adds up a finished pass, and draws its conclusions.

use super::{
    pass::{Plan, TableFacts, Tally, Unit},
    puzzle::{Claim, Puzzle, Solved, Witness, neighbours},
    split::cells_of,
};
use crate::{Board, Error, Move, Result};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};

const VERSION: u32 = 1;

/// How each position was settled. The five parts add up to `positions`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Accounting {
    /// The positions that can reach the goal.
    pub positions: u64,
    /// Those of the other parity than the bound's, which follow from their neighbours.
    pub parity: u64,
    /// Those left to their mirror images.
    pub symmetry: u64,
    /// Those that the depths of the two tables put within the bound.
    pub table_depth: u64,
    /// Those that a path of the cover solves within it.
    pub cover: u64,
    /// Those that have a listed solution of their own.
    pub single_search: u64,
}

/// What both kinds of certificate claim. docs/certificates.md describes the fields.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Header {
    pub kind: &'static str,
    pub version: u32,
    pub width: usize,
    pub height: usize,
    pub goal: Vec<u32>,
    pub lower_bound: u32,
    pub upper_bound: u32,
    pub witness: Witness,
    /// `None` unless the pass met a position beyond its bound.
    pub antipodes: Option<Vec<Vec<u32>>>,
    pub region: Vec<usize>,
    pub mirror: Option<Vec<u8>>,
    pub bound: u32,
    pub solutions: Vec<Solved>,
}

/// The short certificate of a complete pass. It accounts for every position but gives no paths, so a check of it may
/// have to take the cover on trust.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    #[serde(flatten)]
    pub(super) header: Header,
    pub(super) accounting: Accounting,
    tables: TableFacts,
    depths: Vec<Tally>,
    /// Every position at distance `bound + 2` or more, with that distance.
    #[serde(skip)]
    pub(super) far: BTreeMap<Vec<u32>, u32>,
}

impl Summary {
    /// `units` holds each unit of the plan once, and `witness` is the farthest position known.
    pub(super) fn new<'a>(
        puzzle: &Puzzle,
        plan: &Plan,
        witness: &Witness,
        units: impl Iterator<Item = &'a Unit>,
    ) -> Result<Self> {
        let mut depths: Vec<Tally> = plan.open_depths().map(|depth| Tally { depth, ..Tally::default() }).collect();
        let mut solutions = Vec::new();
        for unit in units {
            depths.iter_mut().zip(&unit.tallies).for_each(|(total, part)| total.add(part));
            solutions.extend(unit.solutions.iter().cloned());
        }
        solutions.sort();
        let accounting = account(puzzle, plan, &depths, solutions.len() as u64)?;
        let far = far_positions(puzzle, plan.bound, &solutions)?;
        let farthest = far.iter().rev().max_by_key(|solved| solved.length()).cloned();
        let far: BTreeMap<_, _> = far.iter().map(|solved| (solved.tiles.clone(), solved.length())).collect();
        let upper_bound = farthest.as_ref().map_or(plan.bound + 1, Solved::length).min(plan.tables.upper_bound());
        let at_upper_bound = far.iter().filter(|&(_, &distance)| distance == upper_bound);
        let antipodes = farthest.is_some().then(|| at_upper_bound.map(|(tiles, _)| tiles.clone()).collect());
        if witness.bound() > upper_bound {
            return Err(unsound(format!("a position needs {} moves, yet none was found", witness.bound())));
        }
        let witness = farthest.map_or_else(|| witness.clone(), Witness::optimal);
        let header = Header {
            kind: "diameter",
            version: VERSION,
            width: puzzle.split.width,
            height: puzzle.split.height,
            goal: puzzle.goal.tiles().to_vec(),
            lower_bound: witness.bound(),
            upper_bound,
            witness,
            antipodes,
            region: cells_of(puzzle.split.region).collect(),
            mirror: puzzle.split.mirror.clone(),
            bound: plan.bound,
            solutions,
        };
        Ok(Summary { header, accounting, tables: plan.tables.clone(), depths, far })
    }

    /// The claim for a certificate with paths, which has the solutions within the bound among them.
    pub(super) fn header_for_paths(&self) -> Header {
        let mut header = Header { kind: "diameter-paths", ..self.header.clone() };
        header.solutions.retain(|solved| solved.length() > self.header.bound);
        header
    }

    /// An error unless the bounds prove `claim`, or a counterexample refutes it.
    pub(super) fn settles(&self, claim: Claim) -> Result<()> {
        let (lower, upper) = (self.header.lower_bound, self.header.upper_bound);
        let gap = match claim {
            Claim::Exact | Claim::Antipodes if lower != upper => "the greatest distance".into(),
            Claim::Antipodes if self.header.antipodes.is_none() => "the antipodes".into(),
            Claim::AtMost(moves) if upper > moves && self.far.values().all(|&distance| distance <= moves) => {
                format!("whether {moves} moves suffice")
            }
            _ => return Ok(()),
        };
        Err(unsound(format!("its pass gives the bounds {lower} and {upper}, and does not settle {gap}")))
    }
}

fn unsound(cause: String) -> Error {
    Error::damaged("the proof", cause)
}

fn account(puzzle: &Puzzle, plan: &Plan, depths: &[Tally], single_search: u64) -> Result<Accounting> {
    let members = plan.tables.members_per_coset;
    let mut sums = Accounting { positions: puzzle.positions(), single_search, ..Accounting::default() };
    for (&cosets, depth) in plan.tables.layers.iter().zip(0..) {
        if let Some(tally) = depths.iter().find(|tally| tally.depth == depth) {
            sums.symmetry += tally.mirrored * members;
            sums.cover += tally.covered;
        } else if depth % 2 == plan.bound % 2 {
            sums.table_depth += cosets * members;
        } else {
            sums.parity += cosets * members;
        }
    }
    match sums.parity + sums.symmetry + sums.table_depth + sums.cover + sums.single_search {
        settled if settled == sums.positions => Ok(sums),
        settled => Err(unsound(format!("it settles {settled} positions of {}", sums.positions))),
    }
}

/// An optimal solution of every position at distance `bound + 2` or more, sorted.
///
/// Those of the bound's parity are the pass's own, and their mirror images. One of the other parity
/// is that far only if all its neighbours are, and is then one move beyond the nearest of them.
fn far_positions(puzzle: &Puzzle, bound: u32, solutions: &[Solved]) -> Result<Vec<Solved>> {
    let mut known: HashMap<Board, Solved> = HashMap::new();
    for solved in solutions.iter().filter(|solved| solved.length() > bound) {
        known.insert(puzzle.board_of(&solved.tiles)?, solved.clone());
        let image = puzzle.mirrored_solution(solved)?;
        known.entry(puzzle.board_of(&image.tiles)?).or_insert(image);
    }
    let mut far: Vec<Solved> = known.values().cloned().collect();
    for (_, board) in known.keys().flat_map(neighbours) {
        let through = |(step, next): (Move, Board)| Some(format!("{}{}", step.letter(), known.get(&next)?.blank_moves));
        let routes: Option<Vec<String>> = neighbours(&board).map(through).collect();
        let shortest = routes.and_then(|routes| routes.into_iter().min_by_key(String::len));
        far.extend(shortest.map(|blank_moves| Solved { tiles: board.tiles().to_vec(), blank_moves }));
    }
    far.sort();
    Ok(far)
}
