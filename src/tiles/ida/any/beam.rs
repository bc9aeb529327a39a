//! Beam searches before a large iteration. On a hard board they find a solution of the bound's length far sooner than
//! dives do. Like dives, they prove nothing when they miss.

use crate::{
    Error, Result,
    runtime::job::Shard,
    tiles::{
        Metric,
        bounds::Layout,
        fast::{self, Beam},
        ida::{
            engine::Engine,
            round::Pass,
            slice::{Counts, End, Path, Slice},
            split::Share,
            state::{Entry, SearchState},
        },
    },
};

/// The share of an iteration's time that each beam before it takes.
const SHARES: [f64; 8] = [0.0001, 0.0001, 0.0005, 0.0005, 0.0025, 0.0025, 0.0125, 0.0125];
/// With this many beams, the last ones are wide enough to find most solutions.
pub(super) const MANY: usize = 4;
/// A beam's time for one move of depth and one unit of width, in the iteration's nodes.
const NODES_PER_WIDTH_AND_MOVE: f64 = 18.0;
/// A narrower beam seldom finds a shortest solution.
const LEAST_WIDTH: usize = 100;
/// On smaller boards the tables guide a dive better than the network guides a beam.
const LEAST_CELLS: usize = 20;

/// The number and the width of each beam that is worth running before an iteration of about `nodes`.
///
/// Shards run none: they could not tell whether another's beam is still to come before their own answer.
pub(super) fn widths(engine: &Engine, bound: u32, nodes: f64, shard: Shard) -> Vec<(u8, usize)> {
    let width = |share: f64| (share * nodes / (NODES_PER_WIDTH_AND_MOVE * f64::from(bound))) as usize;
    let suits = shard == Shard::WHOLE
        && engine.size.cells() >= LEAST_CELLS
        && fast::suits_network(engine.size, Metric::SingleTile);
    (0..).zip(SHARES.map(width)).filter(|&(_, width)| suits && width >= LEAST_WIDTH).collect()
}

/// Runs one beam, forward or backward by its number, and records it as a pass of one unit. A stop records nothing.
pub(super) fn search(
    engine: &Engine,
    labels: &[u32],
    state: &mut SearchState,
    (bound, number, width): (u32, u8, usize),
    Share { monitor, .. }: Share,
) -> Result<()> {
    let (limit, memory, proceed) = (u64::from(bound) + 1, engine.spare_bytes / 2, &|| monitor.check());
    let beam = Beam { metric: Metric::SingleTile, width, memory, limit, finish_by: None, proceed };
    let found = match fast::pass(&Layout::of(engine.size, engine.home, labels.into()), beam, number.into()) {
        Err(Error::Stopped(_)) => return Ok(()),
        found => found?,
    };
    monitor.proceed(found.generated);
    if found.moves.as_ref().is_some_and(|moves| moves.len() < state.lower_bound as usize) {
        return Err(Error::damaged("the search", "a beam found a solution below the proved bound; verify the tables"));
    }
    let solution = found.moves.filter(|moves| moves.len() == bound as usize);
    let counts = Counts { expanded: found.expanded, generated: found.generated };
    let slices = vec![(0, Slice(counts, solution.map(Path).map_or(End::Exhausted, End::Found)))];
    let entry = Entry::Pass { bound, pass: Pass::Beam(number), of: 1, slices, solutions: Vec::new() };
    monitor.save(&|| entry.clone())?;
    state.apply(entry);
    Ok(())
}
