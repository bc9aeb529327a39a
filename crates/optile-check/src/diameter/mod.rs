//! Checks diameter certificates. docs/diameter.md says what is proved again here and what is trusted.

mod board;
mod search;
mod table;

use crate::{Limits, Report};
use board::{Position, Puzzle};
use hashbrown::{HashMap, HashSet};
use rand::{SeedableRng, seq::SliceRandom};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use table::Table;
use xxhash_rust::xxh3::xxh3_64;

const VERSION: u32 = 1;
/// The search steps spent on the sample of each depth.
const SAMPLE_STEPS: usize = 20_000_000;
/// The nodes spent on looking for a shorter solution of the witness.
const WITNESS_NODES: u64 = 20_000_000;
/// The nodes that the other antipodes share for the same search.
const ANTIPODE_NODES: u64 = 20_000_000;
/// More moves than any board of 16 cells needs.
const MAX_MOVES: u32 = 1000;

#[derive(Serialize, Deserialize)]
struct Certificate {
    kind: String,
    version: u32,
    width: usize,
    height: usize,
    goal: Vec<u32>,
    lower_bound: u32,
    upper_bound: u32,
    witness: Solution,
    antipodes: Option<Vec<Vec<u32>>>,
    region: Vec<usize>,
    mirror: Option<Vec<usize>>,
    bound: u32,
    accounting: Accounting,
    tables: Tables,
    depths: Vec<Depth>,
    solutions: Vec<Solution>,
}

#[derive(Serialize, Deserialize)]
struct Solution {
    tiles: Vec<u32>,
    blank_moves: String,
}

#[derive(Debug, Default, Serialize, Deserialize, PartialEq)]
struct Accounting {
    positions: u64,
    parity: u64,
    symmetry: u64,
    table_depth: u64,
    cover: u64,
    single_search: u64,
}

#[derive(Serialize, Deserialize)]
struct Tables {
    layers: Vec<u64>,
    members_per_coset: u64,
    phase_two_longest: u32,
    phase_one_checksum: String,
    phase_two_checksum: String,
}

#[derive(Serialize, Deserialize)]
struct Depth {
    depth: u32,
    cosets: u64,
    mirrored: u64,
    fingerprint: u64,
    covered: u64,
    longest: u32,
}

pub(super) fn check(json: &serde_json::Value, limits: &Limits) -> super::Verdict {
    ensure!(json["version"] == VERSION, "its version is {}, and this optile reads version {VERSION}", json["version"]);
    let claim = Certificate::deserialize(json).map_err(|cause| format!("it is not a diameter certificate: {cause}"))?;
    let puzzle = Puzzle::new(claim.width, claim.height, &claim.goal, &claim.region, claim.mirror.as_deref())?;
    ensure!(claim.bound <= MAX_MOVES, "the bound {} is out of range", claim.bound);
    check_sum(&claim.accounting, puzzle.cells)?;
    let lengths = replay_solutions(&claim, &puzzle)?;
    let witness = puzzle.replay(&claim.witness.tiles, &claim.witness.blank_moves)?;

    limits.reserve((claim.region.len() as u64..=puzzle.cells as u64).product())?;
    limits.step("building the tables", 0, 0)?;
    let region_distances = puzzle.region_distances();
    let by_blank = check_phase_two(&claim.tables, &puzzle, &region_distances)?;
    let table = Table::build(&puzzle)?;
    let checksum = format!("{:016x}", xxh3_64(&table.depths));
    let claimed = &claim.tables.phase_one_checksum;
    ensure!(checksum == *claimed, "the phase-one table's checksum is {checksum}, not {claimed}");
    ensure!(table.layers == claim.tables.layers, "the phase-one table has other layer sizes: {:?}", table.layers);

    let open_cosets = recount(&claim, &puzzle, &table, &lengths)?;
    check_bounds(&claim, &puzzle, &lengths)?;
    let mut budget = WITNESS_NODES;
    let shorter = search::shorter_than(&puzzle, &table, witness, claim.lower_bound, &mut budget);
    ensure!(shorter != Some(true), "the witness has a solution shorter than {} moves", claim.lower_bound);
    let trusted_antipodes = search_antipodes(&claim, &puzzle, &table)?;

    let listed: HashSet<Position> = lengths.keys().copied().collect();
    let (region_distances, by_blank, listed) = (&region_distances, &by_blank, &listed);
    let cover =
        search::Cover { puzzle: &puzzle, table: &table, region_distances, by_blank, listed, bound: claim.bound };
    // The seed depends on the whole certificate, so any change to it draws another sample.
    let seed = xxh3_64(json.to_string().as_bytes());
    let samples = claim.depths.par_iter().zip(open_cosets).map(|(row, cosets)| sample(&cover, row, cosets, seed));
    let sampled: Vec<u64> = samples.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
    let mut report = facts(&claim, &sampled, seed, shorter.is_some(), trusted_antipodes);
    report.assumes.extend(crate::json::unread_fields(json, &serde_json::json!(claim)));
    Ok(report)
}

fn check_sum(sums: &Accounting, cells: usize) -> Result<(), String> {
    let positions = (1..=cells as u128).product::<u128>() / 2;
    let parts = [sums.parity, sums.symmetry, sums.table_depth, sums.cover, sums.single_search];
    let settled: u128 = parts.map(u128::from).iter().sum();
    ensure!(settled == positions, "the accounting adds up to {settled}, not {cells}!/2 = {positions}");
    ensure!(u128::from(sums.positions) == positions, "the board has {positions} positions, not {}", sums.positions);
    Ok(())
}

/// The length of each listed position's solution.
fn replay_solutions(claim: &Certificate, puzzle: &Puzzle) -> Result<HashMap<Position, u32>, String> {
    let mut lengths = HashMap::new();
    for Solution { tiles, blank_moves } in &claim.solutions {
        let repeated = lengths.insert(puzzle.replay(tiles, blank_moves)?, blank_moves.len() as u32).is_some();
        ensure!(!repeated, "{tiles:?} is listed twice");
    }
    Ok(lengths)
}

/// Returns the region's positions, sorted, by the blank's cell.
fn check_phase_two(
    claim: &Tables,
    puzzle: &Puzzle,
    distances: &HashMap<Position, u32>,
) -> Result<Vec<Vec<Position>>, String> {
    let mut by_blank = vec![Vec::new(); puzzle.cells];
    distances.keys().for_each(|position| by_blank[puzzle.blank(position)].push(*position));
    by_blank.iter_mut().for_each(|positions| positions.sort_unstable());
    let region = (0..puzzle.cells).filter(|&cell| puzzle.in_region[cell]);
    let members = (1..region.clone().count() as u64).product::<u64>() / 2;
    let complete = members > 1 && region.clone().all(|cell| by_blank[cell].len() as u64 == members);
    ensure!(complete, "the region cannot solve every solvable arrangement of its tiles");
    ensure!(members == claim.members_per_coset, "a coset has {members} members, not {}", claim.members_per_coset);
    let even_cells = region.filter(|&cell| puzzle.apart(cell, puzzle.home).is_multiple_of(2));
    let longest = even_cells.flat_map(|cell| &by_blank[cell]).map(|position| distances[position]).max().unwrap_or(0);
    ensure!(
        longest == claim.phase_two_longest,
        "phase two takes up to {longest} moves, not {}",
        claim.phase_two_longest
    );
    let bytes: Vec<u8> = by_blank.iter().flatten().map(|position| distances[position] as u8).collect();
    let (checksum, claimed) = (format!("{:016x}", xxh3_64(&bytes)), &claim.phase_two_checksum);
    ensure!(checksum == *claimed, "the phase-two table's checksum is {checksum}, not {claimed}");
    Ok(by_blank)
}

/// Counts every part of the accounting again. Returns the cosets that each row of `depths` stands for.
fn recount(
    claim: &Certificate,
    puzzle: &Puzzle,
    table: &Table,
    lengths: &HashMap<Position, u32>,
) -> Result<Vec<Vec<usize>>, String> {
    let members = claim.tables.members_per_coset;
    let mut sums = Accounting { positions: claim.accounting.positions, ..Accounting::default() };
    let mut open_cosets = Vec::new();
    let listed: Vec<usize> = lengths.keys().map(|position| table.coset(position)).collect();
    for (depth, &count) in table.layers.iter().enumerate().rev().map(|(depth, count)| (depth as u32, count)) {
        if depth % 2 != claim.bound % 2 {
            sums.parity += count * members;
            continue;
        }
        if depth + claim.tables.phase_two_longest <= claim.bound {
            sums.table_depth += count * members;
            continue;
        }
        let row = claim.depths.get(open_cosets.len()).filter(|row| row.depth == depth);
        let row = row.ok_or_else(|| format!("the cosets of depth {depth} are not accounted for"))?;
        let mut cosets = table.cosets_at(depth);
        cosets.retain(|&coset| coset <= table.coset(&puzzle.mirrored(&table.example(coset))));
        let (own, hash) = (cosets.len() as u64, |&coset: &usize| xxh3_64(&(coset as u64).to_le_bytes()));
        ensure!(row.cosets == own, "depth {depth} has {own} cosets to cover, and {} were covered", row.cosets);
        ensure!(row.mirrored == count - own, "depth {depth} has {} mirrored cosets, not {}", count - own, row.mirrored);
        let fingerprint = cosets.iter().map(hash).fold(0, u64::wrapping_add) % (1 << 48);
        ensure!(row.fingerprint == fingerprint, "the cosets covered at depth {depth} are not the cosets of that depth");
        let singles = listed.iter().filter(|coset| cosets.binary_search(coset).is_ok()).count() as u64;
        ensure!(
            row.covered == own * members - singles,
            "the cover of depth {depth} and its {singles} solutions do not add up"
        );
        ensure!(row.longest <= MAX_MOVES, "the longest phase one at depth {depth} is out of range");
        sums.symmetry += row.mirrored * members;
        sums.cover += row.covered;
        sums.single_search += singles;
        open_cosets.push(cosets);
    }
    ensure!(open_cosets.len() == claim.depths.len(), "it accounts for a depth that needs no cover");
    ensure!(sums.single_search == lengths.len() as u64, "it lists a solution outside the cosets to cover");
    ensure!(sums == claim.accounting, "the accounting should be {sums:?}");
    Ok(open_cosets)
}

/// Derives the upper bound and the antipodes from the solutions that pass the bound.
fn check_bounds(claim: &Certificate, puzzle: &Puzzle, lengths: &HashMap<Position, u32>) -> Result<(), String> {
    let long = lengths.iter().filter(|&(_, &length)| length > claim.bound);
    let mut far: HashMap<Position, u32> = HashMap::new();
    for (position, &length) in long {
        for image in [*position, puzzle.mirrored(position)] {
            let known = far.entry(image).or_insert(length);
            *known = length.min(*known);
        }
    }
    let beyond = |position: Position| {
        let around: Option<Vec<u32>> = puzzle.neighbours(position).map(|next| far.get(&next).copied()).collect();
        Some((position, around?.into_iter().min()? + 1))
    };
    let other_parity: Vec<_> =
        far.keys().flat_map(|&position| puzzle.neighbours(position)).filter_map(beyond).collect();
    far.extend(other_parity);
    let by_tables = claim.tables.layers.len() as u32 - 1 + claim.tables.phase_two_longest;
    let upper_bound = far.values().copied().max().unwrap_or(claim.bound + 1).min(by_tables);
    ensure!(claim.upper_bound == upper_bound, "it shows the upper bound {upper_bound}, not {}", claim.upper_bound);
    let (lower_bound, length) = (claim.lower_bound, claim.witness.blank_moves.len());
    ensure!(lower_bound as usize == length, "the lower bound is {lower_bound}, but the witness takes {length} moves");
    ensure!(lower_bound <= upper_bound, "the lower bound {lower_bound} is above the upper bound {upper_bound}");
    if let Some(antipodes) = &claim.antipodes {
        let nearest_listed = claim.bound + 2;
        ensure!(upper_bound >= nearest_listed, "its pass cannot list antipodes nearer than {nearest_listed} moves");
        // A listed solution may be longer than the tables' bound, and its position still be an antipode.
        let farthest = far.iter().filter(|&(_, &length)| length >= upper_bound);
        let derived: BTreeSet<Vec<u32>> = farthest.map(|(position, _)| puzzle.tiles(position)).collect();
        let agrees =
            derived.contains(&claim.witness.tiles) && lower_bound == upper_bound && derived.iter().eq(antipodes);
        ensure!(agrees, "its antipodes are not the {} that its solutions give, or lack the witness", derived.len());
    }
    Ok(())
}

/// Looks for a shorter solution of each antipode but the witness. Returns how many searches ran out of nodes.
fn search_antipodes(claim: &Certificate, puzzle: &Puzzle, table: &Table) -> Result<usize, String> {
    let others: Vec<_> = claim.antipodes.iter().flatten().filter(|&tiles| *tiles != claim.witness.tiles).collect();
    let (mut budget, mut trusted) = (ANTIPODE_NODES, 0);
    for (done, tiles) in others.iter().enumerate() {
        // An even share of what is left, so that one hard position cannot shield the rest.
        let share = budget / (others.len() - done) as u64;
        let mut unused = share;
        let shorter = search::shorter_than(puzzle, table, puzzle.position(tiles)?, claim.upper_bound, &mut unused);
        ensure!(
            shorter != Some(true),
            "the antipode {tiles:?} has a solution shorter than {} moves",
            claim.upper_bound
        );
        budget -= share - unused;
        trusted += usize::from(shorter.is_none());
    }
    Ok(trusted)
}

/// Covers cosets of one depth again, in random order, until the steps are spent. Returns how many.
fn sample(cover: &search::Cover, row: &Depth, mut cosets: Vec<usize>, seed: u64) -> Result<u64, String> {
    cosets.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(seed ^ u64::from(row.depth)));
    let (mut steps, mut done) = (0, 0);
    while done < cosets.len() && steps < SAMPLE_STEPS {
        steps += cover.derive(cosets[done], row.longest)?;
        done += 1;
    }
    Ok(done as u64)
}

fn facts(claim: &Certificate, sampled: &[u64], seed: u64, witness_proved: bool, trusted_antipodes: usize) -> Report {
    let Certificate { width, height, goal, lower_bound, upper_bound, .. } = claim;
    let (done, all): (u64, u64) = (sampled.iter().sum(), claim.depths.iter().map(|row| row.cosets).sum());
    let range = if lower_bound == upper_bound {
        upper_bound.to_string()
    } else {
        format!("from {lower_bound} to {upper_bound}")
    };
    let mut facts = vec![
        format!("Claim: on {width}x{height}, the greatest distance from the goal {goal:?} is {range}."),
        format!(
            "Proved again: both tables, the accounting of all {} positions, and the list of cosets.",
            claim.accounting.positions
        ),
        format!("Replayed: the witness, and the solution from each single search ({}).", claim.solutions.len()),
    ];
    if done == all {
        facts.push(format!("Proved again: the cover of all {all} cosets, and so the upper bound."));
    } else {
        let counts = claim.depths.iter().zip(sampled).map(|(row, done)| format!("{done} at depth {}", row.depth));
        facts.push(format!(
            "Proved again: the cover of {done} cosets, drawn with seed {seed:016x}: {}.",
            counts.collect::<Vec<_>>().join(", ")
        ));
        facts.push(format!("Taken on trust: the cover of the other {} cosets.", all - done));
    }
    let standing = if witness_proved { "Proved again" } else { "Taken on trust" };
    facts.push(format!("{standing}: the witness has no solution shorter than {lower_bound} moves."));
    if let Some(antipodes) = &claim.antipodes {
        facts.push(format!(
            "Follows from the cover: only the listed antipodes ({}) can need {upper_bound} moves.",
            antipodes.len()
        ));
        let others = antipodes.len() - 1;
        for (standing, count) in [("Proved again", others - trusted_antipodes), ("Taken on trust", trusted_antipodes)] {
            if count > 0 {
                facts.push(format!("{standing}: no shorter solution for {count} of the other antipodes ({others})."));
            }
        }
    }
    let (assumes, facts) = facts.into_iter().partition(|fact| fact.starts_with("Taken on trust"));
    Report { facts, assumes }
}
