//! Checks a certificate from `steiner certify`: rebuilds the instance, replays the moves, and
//! recomputes the lower bound of docs/steiner-proof.md. Nothing in the file is taken on trust.

mod lines;
mod plan;
mod tree;

use serde::Deserialize;
use std::collections::{HashMap, HashSet};

type Cell = (i64, i64);

const MAX_POINTS: usize = 20;
const MAX_POINTS_FOR_PLAN: usize = 16;
const MAX_COORDINATE: i64 = 1_000_000_000;
const MAX_SPACING: i64 = 1_000_000;
const MAX_LENGTH: i64 = 1_000_000_000_000;
const MAX_MOVES: usize = 20_000_000;

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Argument {
    Counting,
    Plan,
}

pub(super) fn check(certificate: &serde_json::Value) -> super::Verdict {
    expect(certificate, "version", 1)?;
    let points: Vec<Cell> = field(certificate, "points")?;
    let (length, c): (i64, i64) = (field(certificate, "length")?, field(certificate, "c")?);
    let (argument, moves): (Argument, String) = (field(certificate, "argument")?, field(certificate, "blank_moves")?);
    let most_points = if argument == Argument::Plan { MAX_POINTS_FOR_PLAN } else { MAX_POINTS };
    within("the number of `points`", points.len() as i64, 1, most_points as i64)?;
    points.iter().flat_map(|&(x, y)| [x, y]).try_for_each(|value| within("a coordinate", value, 1, MAX_COORDINATE))?;
    if points.iter().collect::<HashSet<_>>().len() < points.len() {
        return Err("`points` holds a point twice".into());
    }
    within("`c`", c, 4, MAX_SPACING)?;
    within("`length`", length, 0, MAX_LENGTH)?;
    within("the number of `blank_moves`", moves.len() as i64, 0, MAX_MOVES as i64)?;

    let paper_spacing = c == 18 * points.len() as i64;
    let n = (points.iter().map(|&(x, y)| x.max(y)).max().unwrap_or(0) + 1) * c;
    let k = (2 * length + 1) * c;
    expect(certificate, "paper_spacing", paper_spacing)?;
    expect(certificate, "n", n)?;
    expect(certificate, "k", k)?;

    let cells: Vec<Cell> = points.iter().map(|&(x, y)| (c * x, c * y)).collect();
    let (hole, gadgets) = (cells[0], &cells[1..]);
    replay(n, hole, gadgets, &moves)?;
    let upper = moves.len() as i64;
    expect(certificate, "upper_bound", upper)?;

    // The replayed walk reaches every gadget, so from here on all distances are small.
    let steiner_length = tree::shortest(&points);
    expect(certificate, "steiner_length", steiner_length)?;
    let g = gadgets.len() as i64;
    let counting = 2 * c * steiner_length - 2 * g;
    let lower = match argument {
        Argument::Counting => counting,
        Argument::Plan if g <= 1 => plan::shortest(hole, gadgets),
        Argument::Plan if g <= 4 => plan::shortest(hole, gadgets).min(counting + 2 * (c - 2)),
        Argument::Plan => plan::shortest(hole, gadgets).min(counting + 2 * (c / 2)),
    };
    expect(certificate, "lower_bound", lower)?;
    expect(certificate, "exact", lower == upper)?;
    let (within_k, verdict) = match k {
        _ if upper <= k => (Some(true), "is within"),
        _ if lower > k => (Some(false), "is not within"),
        _ => (None, "may or may not be within"),
    };
    expect(certificate, "within_k", within_k)?;

    let spacing = if paper_spacing { "the paper's" } else { "not the paper's" };
    let facts = vec![
        format!("The {} points have Steiner length {steiner_length}. c = {c} ({spacing}), and n = {n}.", points.len()),
        if lower == upper {
            format!("The shortest solution has exactly {upper} moves.")
        } else {
            format!("The shortest solution has from {lower} to {upper} moves.")
        },
        format!("It {verdict} k = {k}, the bound for length {length}."),
    ];
    Ok(super::Report { facts, assumes: Vec::new() })
}

fn field<'a, T: Deserialize<'a>>(certificate: &'a serde_json::Value, name: &str) -> Result<T, String> {
    let value = certificate.get(name).ok_or_else(|| format!("`{name}` is missing"))?;
    T::deserialize(value).map_err(|cause| format!("`{name}` is malformed: {cause}"))
}

fn expect(certificate: &serde_json::Value, name: &str, truth: impl Into<serde_json::Value>) -> Result<(), String> {
    let (claim, truth): (serde_json::Value, _) = (field(certificate, name)?, truth.into());
    if claim == truth { Ok(()) } else { Err(format!("`{name}` is {claim}, but should be {truth}")) }
}

fn within(what: &str, value: i64, least: i64, most: i64) -> Result<(), String> {
    if (least..=most).contains(&value) {
        Ok(())
    } else {
        Err(format!("{what} is {value}, but must be from {least} to {most}"))
    }
}

/// Each tile is named for the cell it starts on, and only cells that hold another tile are stored.
fn replay(n: i64, start: Cell, gadgets: &[Cell], moves: &str) -> Result<(), String> {
    let mut board: HashMap<Cell, Cell> = HashMap::new();
    let mut hole = start;
    for (index, letter) in moves.chars().enumerate() {
        let (x, y) = hole;
        let next = match letter {
            'u' => (x, y + 1),
            'd' => (x, y - 1),
            'l' => (x - 1, y),
            'r' => (x + 1, y),
            _ => return Err(format!("move {} of `blank_moves` is {letter:?}, not one of udlr", index + 1)),
        };
        if !(0..n).contains(&next.0) || !(0..n).contains(&next.1) {
            return Err(format!("move {} of `blank_moves` leaves the board", index + 1));
        }
        let tile = board.remove(&next).unwrap_or(next);
        if tile != hole {
            board.insert(hole, tile);
        }
        hole = next;
    }
    let mut goal = HashMap::new();
    for &(x, y) in gadgets {
        let (a, b, c) = ((x, y), (x + 1, y), (x, y + 1));
        goal.extend([(c, a), (b, c), (a, b)]);
    }
    if hole == start && board == goal { Ok(()) } else { Err("`blank_moves` do not reach the goal".into()) }
}
