//! The certificate that records the bounds on an instance's shortest solution, with their proof.

use super::{
    Argument, Instance, MAX_POINTS, Point, ShortestTree, Tree, Walk,
    arborescence::Proof,
    bounds::Bounds,
    model::{self, PlanBound},
};
use crate::{Control, Result, runtime::system::default_memory};
use serde::Serialize;

/// The most points whose exact optimum is sought. Time or memory may run out sooner.
pub const MAX_EXACT_POINTS: usize = MAX_POINTS;
/// The most points in a certificate.
pub const MAX_CERTIFIED_POINTS: usize = MAX_POINTS;
/// Up to this many points, the checker can find the Steiner length without cuts.
const MOST_POINTS_WITHOUT_CUTS: usize = 20;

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
    witness: Witness,
}

/// What spares the checker a search. `docs/steiner-certificate.md` describes the JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Witness {
    edges: Tree,
    #[serde(skip_serializing_if = "Option::is_none")]
    tree: Option<Proof>,
    #[serde(skip_serializing_if = "Option::is_none")]
    plan: Option<PlanBound>,
}

/// Solves `instance`, bounds it from below, and compares both with k. At the paper's c the bounds meet. `tree` must be
/// the one found for the instance's points.
///
/// If the exact optimum does not fit in `memory` bytes, or `control` stops it, the result is an interval.
///
/// # Errors
/// [`Error::Input`](crate::Error::Input) if the tree is for other points, and [`Error::Limit`](crate::Error::Limit) for
/// too many moves. With more than 20 points, also a limit or a stop that comes before the tree's length has its cuts.
pub fn certify(instance: &Instance, tree: &ShortestTree, memory: u64, control: &Control) -> Result<Certificate> {
    certificate(instance, tree, true, memory, control)
}

/// Like [`certify`], but with no search for a plan: the paper's solution and the counting bound, which settle the
/// verdict at the paper's c.
///
/// # Errors
/// Those of [`certify`].
pub fn certify_interval(instance: &Instance, tree: &ShortestTree) -> Result<Certificate> {
    certificate(instance, tree, false, default_memory(), &Control::default())
}

pub(super) fn certificate(
    instance: &Instance,
    tree: &ShortestTree,
    seeks_plan: bool,
    memory: u64,
    control: &Control,
) -> Result<Certificate> {
    let counting = Bounds::by_counting(instance, tree)?;
    let tree_cuts = tree_cuts(tree, memory, control)?;
    let bounds = if seeks_plan { counting.by_plan(instance, true, memory, control) } else { counting };
    let Bounds { argument, lower: lower_bound, solution: walk, cuts } = bounds;
    let (upper_bound, k) = (walk.len() as u64, instance.k());
    Ok(Certificate {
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
        witness: Witness { edges: Tree::clone(tree), tree: tree_cuts, plan: cuts },
    })
}

fn tree_cuts(tree: &ShortestTree, memory: u64, control: &Control) -> Result<Option<Proof>> {
    if tree.proof.is_some() {
        return Ok(tree.proof.clone());
    }
    match model::shortest_tree(tree.points(), memory, control) {
        Ok((other, proof)) => {
            assert_eq!(other.length(), tree.length(), "both searches are exact");
            Ok(Some(proof))
        }
        Err(_) if tree.points().len() <= MOST_POINTS_WITHOUT_CUTS => Ok(None),
        Err(reason) => Err(reason),
    }
}
