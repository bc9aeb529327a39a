//! Bounds on the shortest solution of an instance, and the certificate that records them.

use serde::Serialize;

use super::plan::{shortest_plan, table_bytes};
use super::{Instance, Point, ShortestTree, Walk, paper_solution};
use crate::error::{Error, Result};
use crate::runtime::job::Control;

/// Up to this many points the shortest plan is computed. Its table doubles with each point.
pub const MAX_EXACT_POINTS: usize = 16;
/// The most points in a certificate: the checker's plain code goes no further.
pub const MAX_CERTIFIED_POINTS: usize = 20;

/// The two proofs of a lower bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Argument {
    /// The hole visits a tree's worth of cells, and nearly every tile there moves twice.
    Counting,
    /// No solution beats the shortest walk along a tree with one loop at each gadget.
    Plan,
}

/// A solution and a proved lower bound. As JSON it is the file that `optile check` reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Certificate {
    kind: &'static str,
    version: u32,
    /// The points, the hole's first.
    pub points: Vec<Point>,
    /// The tree length l that the instance asks about.
    pub length: u64,
    /// The length L of a shortest tree.
    pub steiner_length: u64,
    /// Whether `c` is the paper's 18|P|.
    pub paper_spacing: bool,
    /// Cells to a unit of the plane.
    pub c: u64,
    /// The side of the board.
    pub n: u64,
    /// The move bound.
    pub k: u64,
    /// The verdict of the two bounds. It is `None` if k lies between them, which the paper's c rules out.
    pub within_k: Option<bool>,
    /// What proves the lower bound.
    pub argument: Argument,
    /// No solution is shorter.
    pub lower_bound: u64,
    /// The length of `blank_moves`.
    pub upper_bound: u64,
    /// Whether the bounds meet.
    pub exact: bool,
    /// A solution, which has been replayed.
    pub blank_moves: Walk,
}

impl Certificate {
    /// Refuses more points than a certificate may have, so that no tree need be sought for them.
    pub(crate) fn check_size(points: &[Point]) -> Result<()> {
        if points.len() > MAX_CERTIFIED_POINTS {
            return Err(Error::Limit(format!(
                "there are {} points, and the limit for a certificate is {MAX_CERTIFIED_POINTS}",
                points.len()
            )));
        }
        Ok(())
    }
}

/// Solves `instance`, bounds it from below, and compares both with k. At the paper's c the bounds
/// meet for up to [`MAX_EXACT_POINTS`] points. `tree` must be the one found for the instance's points.
///
/// If the exact optimum does not fit in `memory` bytes, or `control` stops it, the result is an interval.
///
/// # Errors
/// [`Error::Input`] if the tree is for other points, and [`Error::Limit`] for too many points or moves.
pub fn certify(instance: &Instance, tree: &ShortestTree, memory: u64, control: &Control) -> Result<Certificate> {
    Certificate::check_size(instance.points())?;
    Ok(record(instance, tree, bounds(instance, tree, memory, control)?))
}

/// Like [`certify`], but at once: the paper's solution and the counting bound, which settle the verdict at the paper's c.
///
/// # Errors
/// Those of [`certify`].
pub fn certify_interval(instance: &Instance, tree: &ShortestTree) -> Result<Certificate> {
    Certificate::check_size(instance.points())?;
    Ok(record(instance, tree, counting_bounds(instance, tree)?))
}

fn record(instance: &Instance, tree: &ShortestTree, bounds: Bounds) -> Certificate {
    let Bounds { argument, lower: lower_bound, solution: walk } = bounds;
    let (upper_bound, k) = (walk.len() as u64, instance.k());
    Certificate {
        kind: "steiner",
        version: 1,
        points: instance.points().to_vec(),
        length: instance.length(),
        steiner_length: tree.length(),
        paper_spacing: instance.has_paper_spacing(),
        c: instance.c(),
        n: instance.n(),
        k,
        within_k: (upper_bound <= k || lower_bound > k).then_some(upper_bound <= k),
        argument,
        lower_bound,
        upper_bound,
        exact: lower_bound == upper_bound,
        blank_moves: walk,
    }
}

pub(super) struct Bounds {
    pub argument: Argument,
    pub lower: u64,
    /// It has been replayed.
    pub solution: Walk,
}

/// The first bound of the theorem in docs/steiner-proof.md, 2cL - 2g, and the paper's solution.
fn counting_bounds(instance: &Instance, tree: &ShortestTree) -> Result<Bounds> {
    if tree.points() != instance.points() {
        return Err(Error::input("the tree", "it was found for other points than the instance's"));
    }
    let lower = instance.counting_bound(tree.length());
    Ok(Bounds { argument: Argument::Counting, lower, solution: paper_solution(instance, tree)? })
}

/// The theorem's table and the shortest plan, if that can be had, or else the counting bounds.
pub(super) fn bounds(instance: &Instance, tree: &ShortestTree, memory: u64, control: &Control) -> Result<Bounds> {
    let counting = counting_bounds(instance, tree)?;
    let Some(plan) = plan_within_limits(instance, memory, control) else { return Ok(counting) };
    assert_eq!(instance.fault_in(&plan), None, "every plan is a solution");
    let reach = match instance.gadgets().len() {
        0 | 1 => u64::MAX,
        2..=4 => counting.lower + 2 * (instance.c() - 2),
        _ => counting.lower + 2 * (instance.c() / 2),
    };
    Ok(Bounds { argument: Argument::Plan, lower: reach.min(plan.len() as u64), solution: plan })
}

fn plan_within_limits(instance: &Instance, memory: u64, control: &Control) -> Option<Walk> {
    if instance.points().len() > MAX_EXACT_POINTS {
        return None;
    }
    let bytes = table_bytes(instance);
    let plan = if bytes > memory {
        Err(Error::Limit(format!("the exact optimum needs {} MiB of memory", bytes.div_ceil(1 << 20))))
    } else {
        shortest_plan(instance, control)
    };
    plan.inspect_err(|reason| control.notice(&format!("{reason}; giving an interval instead"))).ok()
}
