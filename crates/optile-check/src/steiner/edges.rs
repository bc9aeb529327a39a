//! A rectilinear tree that a certificate lists, and the length of the paper's solution along it.

use super::Cell;
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};

/// The tour leaves a gadget's window for the last time on the side of the root. From there the paper's detour goes
/// along the rim to X, round the square and back. These are its moves, by the step toward the root.
const DETOURS: [(Cell, i64); 4] = [((1, 0), 8), ((0, 1), 12), ((0, -1), 14), ((-1, 0), 18)];

/// For each whole point on a tree but the root, its neighbour toward the root.
pub(super) struct Tree(HashMap<Cell, Cell>);

impl Tree {
    /// Each edge must be straight, start on an earlier one or at the first point, and meet no other.
    pub(super) fn read(name: &str, edges: &Value, points: &[Cell], longest: i64) -> Result<Self, String> {
        let edges = Vec::<(Cell, Cell)>::deserialize(edges).map_err(|cause| format!("{name} is malformed: {cause}"))?;
        let mut parents = HashMap::new();
        let is_reached = |parents: &HashMap<Cell, Cell>, at: Cell| at == points[0] || parents.contains_key(&at);
        for (mut at, end) in edges {
            ensure!(is_reached(&parents, at), "in {name}, an edge starts from {at:?}, which no earlier one reaches");
            ensure!((at.0 == end.0) != (at.1 == end.1), "in {name}, {at:?} to {end:?} is no straight edge");
            while at != end {
                let next = (at.0 + end.0.cmp(&at.0) as i64, at.1 + end.1.cmp(&at.1) as i64);
                ensure!(!is_reached(&parents, next), "{name} reach {next:?} twice");
                ensure!((parents.len() as i64) < longest, "{name} are longer than {longest}");
                parents.insert(next, at);
                at = next;
            }
        }
        match points.iter().find(|&&point| !is_reached(&parents, point)) {
            Some(point) => Err(format!("{name} miss the point {point:?}")),
            None => Ok(Self(parents)),
        }
    }

    pub(super) fn length(&self) -> i64 {
        self.0.len() as i64
    }

    /// The segments of length 1.
    pub(super) fn steps(&self) -> impl Iterator<Item = (Cell, Cell)> {
        self.0.iter().map(|(&child, &parent)| (child, parent))
    }

    /// The moves of all the paper's detours, for the points that the tree was read for.
    pub(super) fn detours(&self, points: &[Cell]) -> i64 {
        let detours = points[1..].iter().flat_map(|point| detours_at(*point, |next| next == self.0[point]));
        detours.sum()
    }
}

fn detours_at((x, y): Cell, may_be_parent: impl Fn(Cell) -> bool) -> impl Iterator<Item = i64> {
    DETOURS.into_iter().filter(move |((dx, dy), _)| may_be_parent((x + dx, y + dy))).map(|(_, moves)| moves)
}

/// Holds what the detours add up to on any shortest tree, since none leaves the box around the points.
pub(super) fn possible_detours(points: &[Cell]) -> BTreeSet<i64> {
    let is_between = |value: i64, coordinate: fn(&Cell) -> i64| {
        points.iter().any(|point| coordinate(point) <= value) && points.iter().any(|point| coordinate(point) >= value)
    };
    let is_in_box = |(x, y): Cell| is_between(x, |point| point.0) && is_between(y, |point| point.1);
    points[1..].iter().fold(BTreeSet::from([0]), |sums, &point| {
        detours_at(point, is_in_box).flat_map(|moves| sums.iter().map(move |sum| sum + moves)).collect()
    })
}
