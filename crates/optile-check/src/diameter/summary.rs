//! Checks the JSON summary of a proof. It recounts everything, covers a sample of the cosets again, and lists the rest
//! as assumed.

use super::{
    claim::{Claim, Listed, MAX_MOVES},
    cosets::Cosets,
    region::Region,
    sample::Cover,
};
use crate::{Failure, Limits, Report, Verdict, json::unread_fields, tiles::UNREACHED};
use rand::{SeedableRng, seq::SliceRandom};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

const VERSION: u32 = 1;
/// The search steps spent on the sample of each depth.
const SAMPLE_STEPS: usize = 20_000_000;
/// The cover of a larger region uses paths that are too long for a plain search to find.
const MAX_SAMPLED_REGION: usize = 9;
/// The nodes that the witness and the antipodes share, in the search for shorter solutions.
const LOWER_BOUND_NODES: u64 = 10_000_000;

#[derive(Serialize, Deserialize)]
struct Certificate {
    #[serde(flatten)]
    claim: Claim,
    accounting: Accounting,
    tables: Tables,
    depths: Vec<Depth>,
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

pub(crate) fn check(json: &serde_json::Value, limits: &Limits) -> Verdict {
    ensure!(json["version"] == VERSION, "its version is {}, and this optile reads version {VERSION}", json["version"]);
    let file = Certificate::deserialize(json).map_err(|cause| format!("it is not a diameter certificate: {cause}"))?;
    let (claim, puzzle) = (&file.claim, file.claim.puzzle()?);
    check_sum(&file.accounting, puzzle.board.cells)?;
    let listed = claim.replay(&puzzle.board)?;

    limits.reserve(Cosets::bytes(&puzzle))?;
    let cosets = Cosets::build(&puzzle, limits)?;
    check_tables(&file.tables, &cosets)?;
    // The list of the cosets that need a cover, and its copy by depth.
    let layers = file.tables.layers.iter().zip(0..).filter(|&(_, depth)| cosets.is_hard(depth, claim.bound));
    limits.reserve(Cosets::bytes(&puzzle) + 16 * layers.map(|(count, _)| count).sum::<u64>())?;
    let hard = recount(&file, &cosets, &listed)?;
    claim.follows_from_the_cover(&puzzle, &listed, cosets.upper_bound())?;

    let cover = Cover { cosets: &cosets, listed: &listed, bound: claim.bound, limits };
    // The seed depends on the whole certificate, so any change to it draws another sample.
    let seed = xxh3_64(json.to_string().as_bytes());
    let samples = file.depths.par_iter().zip(hard).map(|(row, cosets)| sample(&cover, row, cosets, seed));
    let sampled: Vec<u64> = samples.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?;
    drop(cosets);
    let proved = claim.prove_lower_bound(&puzzle, Some(LOWER_BOUND_NODES), limits)?;
    let mut report = report(&file, listed.len(), (&sampled, seed), &proved);
    report.assumes.extend(unread_fields(json, &serde_json::json!(file)));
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

fn check_tables(claim: &Tables, cosets: &Cosets) -> Result<(), String> {
    let (members, longest) = (Region::members(cosets.puzzle.region.len()), cosets.longest);
    ensure!(members == claim.members_per_coset, "a coset has {members} members, not {}", claim.members_per_coset);
    ensure!(
        longest == claim.phase_two_longest,
        "phase two takes up to {longest} moves, not {}",
        claim.phase_two_longest
    );
    let two: Vec<u8> = cosets.region.distances.iter().flatten().copied().filter(|&moves| moves != UNREACHED).collect();
    for (phase, table, claimed) in
        [("two", &two, &claim.phase_two_checksum), ("one", &cosets.depths.values, &claim.phase_one_checksum)]
    {
        let checksum = format!("{:016x}", xxh3_64(table));
        ensure!(checksum == *claimed, "the phase-{phase} table's checksum is {checksum}, not {claimed}");
    }
    let mut layers = vec![0; cosets.deepest as usize + 1];
    cosets.depths.values.iter().for_each(|&depth| layers[usize::from(depth)] += 1);
    ensure!(layers == claim.layers, "the phase-one table has other layer sizes: {layers:?}");
    Ok(())
}

/// Counts every part of the accounting again. Returns the cosets that each row of `depths` stands for.
fn recount(file: &Certificate, cosets: &Cosets, listed: &Listed) -> Result<Vec<Vec<usize>>, String> {
    let (members, bound) = (file.tables.members_per_coset, file.claim.bound);
    let mut sums = Accounting { positions: file.accounting.positions, ..Accounting::default() };
    let hard: Vec<usize> = cosets.with_depth(|depth| cosets.is_hard(depth, bound)).collect();
    let coset_of = |position: &Vec<u8>| cosets.depths.index(position, cosets.puzzle.board.blank(position));
    let (listed, mut rows): (Vec<usize>, _) = (listed.keys().map(coset_of).collect(), Vec::new());
    for (depth, &count) in file.tables.layers.iter().enumerate().rev().map(|(depth, count)| (depth as u32, count)) {
        if !cosets.is_hard(depth, bound) {
            *(if depth % 2 == bound % 2 { &mut sums.table_depth } else { &mut sums.parity }) += count * members;
            continue;
        }
        let row = file.depths.get(rows.len()).filter(|row| row.depth == depth);
        let row = row.ok_or_else(|| format!("the cosets of depth {depth} are not accounted for"))?;
        let is_own =
            |&coset: &usize| u32::from(cosets.depths.values[coset]) == depth && coset <= cosets.mirrored(coset);
        let layer: Vec<usize> = hard.par_iter().copied().filter(is_own).collect();
        let (own, hash) = (layer.len() as u64, |&coset: &usize| xxh3_64(&(coset as u64).to_le_bytes()));
        ensure!(row.cosets == own, "depth {depth} has {own} cosets to cover, and {} were covered", row.cosets);
        ensure!(row.mirrored == count - own, "depth {depth} has {} mirrored cosets, not {}", count - own, row.mirrored);
        let fingerprint = layer.iter().map(hash).fold(0, u64::wrapping_add) % (1 << 48);
        ensure!(row.fingerprint == fingerprint, "the cosets covered at depth {depth} are not the cosets of that depth");
        let singles = listed.iter().filter(|coset| layer.binary_search(coset).is_ok()).count() as u64;
        let adds_up = row.covered == own * members - singles;
        ensure!(adds_up, "the cover of depth {depth} and its {singles} solutions do not add up");
        ensure!(row.longest <= MAX_MOVES, "the longest phase one at depth {depth} is out of range");
        sums.symmetry += row.mirrored * members;
        sums.cover += row.covered;
        sums.single_search += singles;
        rows.push(layer);
    }
    ensure!(rows.len() == file.depths.len(), "it accounts for a depth that needs no cover");
    ensure!(sums.single_search == listed.len() as u64, "it lists a solution outside the cosets to cover");
    ensure!(sums == file.accounting, "the accounting should be {sums:?}");
    Ok(rows)
}

/// Covers cosets of one depth again, in random order, until the steps are spent. Returns how many.
fn sample(cover: &Cover, row: &Depth, mut cosets: Vec<usize>, seed: u64) -> Result<u64, Failure> {
    cosets.shuffle(&mut rand_chacha::ChaCha8Rng::seed_from_u64(seed ^ u64::from(row.depth)));
    let (mut steps, mut done) = (0, 0);
    while done < cosets.len() && steps < SAMPLE_STEPS && cover.cosets.puzzle.region.len() <= MAX_SAMPLED_REGION {
        steps += cover.derive(cosets[done], row.longest)?;
        done += 1;
    }
    Ok(done as u64)
}

/// `proved` says whose lower bound was proved again: the witness's, then each other antipode's.
fn report(file: &Certificate, solutions: usize, (sampled, seed): (&[u64], u64), proved: &[bool]) -> Report {
    let (claim, positions) = (&file.claim, file.accounting.positions);
    let mut facts = vec![
        claim.sentence(),
        format!("Proved again: both tables, the accounting of all {positions} positions, and the list of cosets."),
        format!("Replayed: the witness, and the solution from each single search ({solutions})."),
    ];
    let mut assumes = Vec::new();
    let (done, all): (u64, u64) = (sampled.iter().sum(), file.depths.iter().map(|row| row.cosets).sum());
    if done == all {
        facts.push(format!("Proved again: the cover of all {all} cosets, and so the upper bound."));
    } else {
        let counts = file.depths.iter().zip(sampled).map(|(row, done)| format!("{done} at depth {}", row.depth));
        let counts = counts.collect::<Vec<_>>().join(", ");
        if done > 0 {
            facts.push(format!("Proved again: the cover of {done} cosets, drawn with seed {seed:016x}: {counts}."));
        }
        assumes.push(format!("Taken on trust: the cover of the other {} cosets.", all - done));
    }
    facts.extend(claim.antipodes.as_ref().map(|antipodes| {
        let (count, moves) = (antipodes.len(), claim.upper_bound);
        format!("Follows from the cover: only the listed antipodes ({count}) can need {moves} moves.")
    }));
    for (outcome, standing, list) in [(true, "Proved again", &mut facts), (false, "Taken on trust", &mut assumes)] {
        if proved[0] == outcome {
            list.push(format!("{standing}: the witness has no solution shorter than {} moves.", claim.lower_bound));
        }
        let (others, count) = (proved.len() - 1, proved[1..].iter().filter(|&&proved| proved == outcome).count());
        if count > 0 {
            list.push(format!("{standing}: no shorter solution for {count} of the other antipodes ({others})."));
        }
    }
    Report { facts, assumes }
}
