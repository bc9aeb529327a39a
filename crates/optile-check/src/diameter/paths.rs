//! Checks a certificate that gives the paths of its cover. It reads the file once, a batch of cosets at a time.

use super::{
    claim::{Claim, Listed},
    cosets::{Cosets, Unsolved},
};
use crate::{
    Failure, Limits, Report, Verdict,
    json::{parse, unread_fields},
    tiles::Table,
};
use rayon::prelude::*;
use serde::Deserialize;
use std::io::{BufRead, ErrorKind, Read};

/// How such a certificate begins. Its version and a line feed follow.
pub const MAGIC: &str = "optile diameter paths ";
const VERSION: u32 = 1;
/// Stands in place of a coset's number after the last record.
const END: u32 = u32::MAX;
/// The longest claim, and the longest record.
const MAX_BYTES: u32 = 64 << 20;
const BATCH_BYTES: usize = 1 << 20;
/// Roughly what the claim takes once it is parsed.
const BYTES_PER_JSON_BYTE: u64 = 16;
/// Within one record, the limits are asked about after this many paths and members.
const STEPS_BETWEEN_ASKS: usize = 1 << 20;

/// Checks a certificate that begins with [`MAGIC`].
///
/// # Errors
/// The first fault found in it, or the limit that ended the check.
pub fn check(mut file: impl BufRead, limits: &Limits) -> Verdict {
    let first = line(&mut file)?;
    let version = first.strip_prefix(MAGIC).ok_or("it is not a certificate with paths")?;
    ensure!(version == VERSION.to_string(), "its version is {version:.20}, and this optile reads version {VERSION}");
    let text = line(&mut file)?;
    let held = BYTES_PER_JSON_BYTE * text.len() as u64;
    limits.reserve(held)?;
    let limits = &Limits { memory: limits.memory - held, ..*limits };
    let json = parse(&text)?;
    ensure!(json["kind"] == "diameter-paths" && json["version"] == VERSION, "its claim is of another kind or version");
    let claim = Claim::deserialize(&json).map_err(|cause| format!("its claim is malformed: {cause}"))?;
    let puzzle = claim.puzzle()?;
    let listed = claim.replay(&puzzle.board)?;

    let count = Table::entries(&puzzle.board, puzzle.board.cells - puzzle.region.len());
    limits.reserve(Cosets::bytes(&puzzle) + count / 8 + 4 * BATCH_BYTES as u64)?;
    let cosets = Cosets::build(&puzzle, limits)?;
    claim.follows_from_the_cover(&puzzle, &listed, cosets.upper_bound())?;
    let (hard, paths) = check_cover(&mut file, &cosets, &listed, claim.bound, limits)?;
    drop(cosets);
    let proved = claim.prove_lower_bound(&puzzle, None, limits)?;
    ensure!(proved.iter().all(|&proved| proved), "its lower bound is beyond any search");

    let mut facts = vec![
        claim.sentence(),
        format!("Proved again: both tables, and that {hard} of the {count} cosets are too deep for them alone."),
        format!("Replayed: {paths} paths, which cover those cosets or their mirror images, and so the upper bound."),
        format!("Proved again: the witness has no solution shorter than {} moves.", claim.lower_bound),
    ];
    facts.extend(claim.antipodes.as_ref().map(|antipodes| {
        format!(
            "Proved again: the listed antipodes ({}) need {} moves, and no others do.",
            antipodes.len(),
            claim.upper_bound
        )
    }));
    Ok(Report { facts, assumes: unread_fields(&json, &serde_json::json!(claim)) })
}

/// Shows that every position of the bound's parity is solved within it, or that it or its mirror image is listed.
/// Returns the numbers of hard cosets and of paths.
fn check_cover(
    file: &mut impl BufRead,
    cosets: &Cosets,
    listed: &Listed,
    bound: u32,
    limits: &Limits,
) -> Result<(u64, u64), Failure> {
    let depths = &cosets.depths.values;
    let hard = || cosets.with_depth(|depth| cosets.is_hard(depth, bound));
    let mut covered = vec![0u8; depths.len().div_ceil(8)];
    let is_in = |set: &[u8], coset: usize| set[coset / 8] >> (coset % 8) & 1 == 1;
    let (total, mut done, mut paths, mut ended) = (hard().count() as u64, 0, 0, false);
    while !ended {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES {
            let Some((coset, record)) = read_record(file)? else {
                ended = true;
                break;
            };
            let is_hard = depths.get(coset).is_some_and(|&depth| cosets.is_hard(depth.into(), bound));
            ensure!(is_hard, "it has a record of coset {coset}, which is not one that needs a cover");
            ensure!(!is_in(&covered, coset), "it has two records of coset {coset}");
            covered[coset / 8] |= 1 << (coset % 8);
            bytes += 64 + record.len();
            batch.push((coset, record));
        }
        let check_one = |(coset, record): &(usize, Vec<u8>)| {
            let proceed = || limits.step("replaying the paths", done, total);
            proceed()?;
            let mirrored = u64::from(cosets.mirrored(*coset) != *coset);
            Ok((1 + mirrored, check_coset(cosets, *coset, record, (listed, bound), proceed)?))
        };
        for outcome in batch.par_iter().map(check_one).collect::<Vec<Result<_, Failure>>>() {
            let (settled, replayed) = outcome?;
            (done, paths) = (done + settled, paths + replayed);
        }
    }
    ensure!(file.fill_buf().map_err(Failure::Io)?.is_empty(), "it goes on after its end mark");
    match hard().find_first(|&coset| !is_in(&covered, coset) && !is_in(&covered, cosets.mirrored(coset))) {
        Some(coset) => Err(format!("coset {coset} has depth {} and needs a cover, but has none", depths[coset]).into()),
        None => Ok((total, paths)),
    }
}

/// Replays a coset's paths, and returns how many there are. Each is a byte for its length, then two bits a move.
fn check_coset(
    cosets: &Cosets,
    coset: usize,
    mut record: &[u8],
    (listed, bound): (&Listed, u32),
    proceed: impl Fn() -> Result<(), Failure>,
) -> Result<u64, Failure> {
    let board = &cosets.puzzle.board;
    let (mut unsolved, mut paths) = (Unsolved::all(cosets, coset), 0);
    let (mut end, mut steps) = (unsolved.start.clone(), 0);
    while let Some((&length, rest)) = record.split_first() {
        paths += 1;
        let fault = |what: &str| format!("path {paths} of coset {coset} {what}");
        let (length, moves) = (usize::from(length), rest.get(..usize::from(length).div_ceil(4)));
        let moves = moves.ok_or_else(|| fault("is cut short"))?;
        record = &rest[moves.len()..];
        let direction = |at: usize| usize::from(moves[at / 4] >> (at % 4 * 2) & 3);
        ensure!((length..4 * moves.len()).all(|at| direction(at) == 0), "{}", fault("has moves past its length"));
        end.copy_from_slice(&unsolved.start);
        board.play(&mut end, (0..length).map(direction)).map_err(|_| fault("leaves the board"))?;
        ensure!(cosets.fringe_is_home(&end), "{}", fault("does not bring the fringe home"));
        steps += 1 + unsolved.strike(&end, length as u32, bound);
        if steps >= STEPS_BETWEEN_ASKS {
            steps = 0;
            proceed()?;
        }
    }
    let mut left = unsolved.positions().ok_or_else(|| format!("coset {coset} has no path"))?;
    match left.find(|position| !listed.contains_key(position)) {
        Some(position) => {
            Err(format!("no path solves {:?} within {bound} moves, and it is not listed", board.tiles(&position))
                .into())
        }
        None => Ok(paths),
    }
}

/// A coset's number and the bytes of its paths, or `None` at the end mark.
fn read_record(file: &mut impl Read) -> Result<Option<(usize, Vec<u8>)>, Failure> {
    let mut word = || read(file, 4).map(|bytes| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
    let coset = word()?;
    if coset == END {
        return Ok(None);
    }
    let length = word()?;
    ensure!(length <= MAX_BYTES, "the record of coset {coset} claims {length} bytes, and the limit is {MAX_BYTES}");
    Ok(Some((coset as usize, read(file, length as usize)?)))
}

fn read(file: &mut impl Read, count: usize) -> Result<Vec<u8>, Failure> {
    let mut bytes = vec![0; count];
    match file.read_exact(&mut bytes) {
        Err(cause) if cause.kind() == ErrorKind::UnexpectedEof => Err("it is cut short: it has no end mark".into()),
        outcome => outcome.map(|()| bytes).map_err(Failure::Io),
    }
}

fn line(file: &mut impl BufRead) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    file.take(MAX_BYTES.into()).read_until(b'\n', &mut bytes).map_err(Failure::Io)?;
    ensure!(bytes.pop() == Some(b'\n'), "it is cut short, or its claim is longer than {MAX_BYTES} bytes");
    ensure!(bytes.last() != Some(&b'\r'), "its line endings were changed; copy it as a binary file");
    Ok(String::from_utf8(bytes).map_err(|_| "its claim is not UTF-8")?)
}
