//! Checks a certificate from `solve`: replays the moves, and proves the lower bound again. docs/certificates.md gives
//! the format.

use crate::{
    Failure, Limits, Report, Verdict,
    json::unread_fields,
    tiles::{Board, Bound, Metric, lower_bounds},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Certificate {
    kind: String,
    version: u32,
    width: usize,
    height: usize,
    /// Only a partial goal, and its board, may have a `None`.
    tiles: Vec<Option<u32>>,
    goal: Vec<Option<u32>>,
    metric: Metric,
    solvable: bool,
    lower_bound: u32,
    /// The length of `blank_moves`, if there are any.
    upper_bound: Option<u32>,
    blank_moves: Option<String>,
}

/// Checks each board's certificate in a list.
pub(crate) fn check_list(json: &Value, limits: &Limits) -> Verdict {
    ensure!(json["version"] == VERSION, "its version is {}, and this optile reads version {VERSION}", json["version"]);
    let boards = json["boards"].as_array().filter(|boards| !boards.is_empty()).ok_or("it has no list of boards")?;
    let read = json!({ "kind": "boards", "version": VERSION, "boards": boards });
    let mut all = Report { facts: Vec::new(), assumes: unread_fields(json, &read) };
    for (board, number) in boards.iter().zip(1..) {
        let report = check(board, limits).map_err(|failure| match failure {
            Failure::Refused(fault) => format!("board {number}: {fault}").into(),
            limit => limit,
        })?;
        all.facts.extend(report.facts);
        all.assumes.extend(report.assumes);
    }
    Ok(all)
}

pub(crate) fn check(json: &Value, limits: &Limits) -> Verdict {
    let is_partial = json["kind"] == "partial-goal";
    ensure!(json["kind"] == "board" || is_partial, "its kind is {}, not \"board\"", json["kind"]);
    ensure!(json["version"] == VERSION, "its version is {}, and this optile reads version {VERSION}", json["version"]);
    let claim = Certificate::deserialize(json).map_err(|cause| format!("it is not a board's certificate: {cause}"))?;
    let Certificate { width, height, tiles, goal, lower_bound, .. } = &claim;
    let (board, position) = if is_partial {
        Board::partial(*width, *height, goal, tiles)?
    } else {
        let whole = |cells: &[Option<u32>]| cells.iter().copied().collect::<Option<Vec<u32>>>().ok_or("a cell is null");
        let board = Board::new(*width, *height, &whole(goal)?)?;
        let position = board.position(&whole(tiles)?)?;
        (board, position)
    };
    let [tiles, goal] = [tiles, goal].map(|cells| {
        let shown: Vec<String> = cells.iter().map(|cell| cell.map_or("*".into(), |label| label.to_string())).collect();
        format!("[{}]", shown.join(", "))
    });
    let assumes = unread_fields(json, &json!(claim));
    let subject = format!("Claim: on {width}x{height}, from {tiles} to the goal {goal}");

    let solvable = match &board.partial {
        Some(partial) => partial.is_solvable(&board, &position, keeps_the_invariant),
        None => keeps_the_invariant(&board, &position),
    };
    ensure!(claim.solvable == solvable, "`solvable` is {}, but should be {solvable}", claim.solvable);
    let length = claim
        .blank_moves
        .as_ref()
        .map(|moves| board.solves(&position, moves, &tiles).map(|()| count(moves, claim.metric)));
    let length = length.transpose()?;
    ensure!(claim.upper_bound == length, "`upper_bound` is {}, but should be {}", json["upper_bound"], json!(length));
    if !solvable {
        let proof = "Proved again: the board breaks the rule of parity or order that every move keeps.";
        return Ok(Report { facts: vec![format!("{subject} there is no solution."), proof.into()], assumes });
    }
    let most = length.unwrap_or((board.cells as u32).pow(3));
    ensure!(*lower_bound <= most, "the lower bound is {lower_bound}, but {most} moves suffice");
    let outcome = lower_bounds((&board, claim.metric), &[position], *lower_bound, None, limits)?;
    ensure!(outcome == [Bound::Holds], "the board has a solution shorter than {lower_bound} moves");

    let unit = if claim.metric == Metric::SingleTile { "single-tile" } else { "multi-tile" };
    let range = match length {
        Some(length) if length == *lower_bound => format!("exactly {length}"),
        Some(length) => format!("from {lower_bound} to {length}"),
        None => format!("at least {lower_bound}"),
    };
    let mut facts = vec![format!("{subject} the shortest solution has {range} {unit} moves.")];
    facts.extend(length.map(|length| format!("Replayed: a solution of {length} moves.")));
    facts.push(format!("Proved again: there is no solution shorter than {lower_bound} moves."));
    Ok(Report { facts, assumes })
}

fn count(moves: &str, metric: Metric) -> u32 {
    moves.as_bytes().chunk_by(|a, b| metric == Metric::MultiTile && a == b).count() as u32
}

/// A move swaps two tiles and changes the blank's parity. On a single line it also keeps the other tiles' order.
fn keeps_the_invariant(board: &Board, position: &[u8]) -> bool {
    if board.width.min(board.height) == 1 {
        return position.iter().filter(|&&home| usize::from(home) != board.home).is_sorted();
    }
    let inversions =
        (0..board.cells).flat_map(|cell| position[cell..].iter().filter(move |&&later| later < position[cell]));
    inversions.count() as u32 % 2 == board.parity(board.blank(position))
}
