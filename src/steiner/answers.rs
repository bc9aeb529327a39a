//! What a [`Solver`](super::Solver) returns. As JSON, each is what its `optile steiner` command prints.

use serde::Serialize;

use super::{Certificate, Instance, Point, Tree, Walk, extract_tree};
use crate::{Result, StopReason};

/// A shortest rectilinear Steiner tree.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TreeAnswer {
    /// The points that it joins.
    pub points: Vec<Point>,
    /// Its length L.
    pub steiner_length: u64,
    /// The tree.
    #[serde(rename = "edges")]
    pub tree: Tree,
    /// Whether L is at most the length that was asked about, if one was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within_length: Option<bool>,
}

/// The puzzle that the reduction builds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reduced {
    kind: &'static str,
    version: u32,
    /// The puzzle. [`Instance::boards`] gives its two boards in full.
    #[serde(flatten)]
    pub instance: Instance,
    /// The hole's cell, in both boards.
    pub hole: Point,
    /// For each gadget, three cells. The tile on each must go to the next, and that on the last to the first.
    pub cycles: Vec<[Point; 3]>,
}

impl Reduced {
    pub(super) fn new(instance: Instance) -> Self {
        let cycles = instance.gadgets().iter().map(|gadget| [gadget.a, gadget.c, gadget.b]).collect();
        Self { kind: "steiner-instance", version: 1, hole: instance.hole(), cycles, instance }
    }
}

/// A puzzle's shortest solution with its proof, compared with the Steiner answer and with the paper's solution.
///
/// `optile check` accepts its JSON, as it does that of the certificate alone.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Certified {
    /// The puzzle.
    #[serde(skip)]
    pub instance: Instance,
    /// The solution, the lower bound and the verdict against k.
    #[serde(flatten)]
    pub certificate: Certificate,
    /// Whether the verdict is the tree's. It is `None` without a verdict, and false only below the paper's spacing.
    pub agrees_with_steiner: Option<bool>,
    /// The length of the paper's own solution, which walks around a shortest tree.
    pub paper_moves: u64,
    /// The way back from the certificate's solution to a tree.
    pub section_5: SectionFive,
    /// What ended the work before the bounds met.
    #[serde(skip)]
    pub stopped: Option<StopReason>,
}

impl Certified {
    /// The bounds and the verdict, as a sentence.
    pub fn summary(&self) -> String {
        let Certificate { lower_bound, upper_bound, within_k, exact, k, .. } = self.certificate;
        let optimum = match exact {
            true => format!("exactly {upper_bound} moves"),
            false => format!("from {lower_bound} to {upper_bound} moves"),
        };
        let verdict = within_k.map_or("undecided against", |within| if within { "within" } else { "not within" });
        format!("The shortest solution has {optimum}: {verdict} k = {k}.")
    }
}

/// A walk of the hole, played on a puzzle. Just one of `section_5` and `fault` is given.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Played {
    /// The puzzle.
    #[serde(flatten)]
    pub instance: Instance,
    /// A shortest tree.
    #[serde(skip)]
    pub shortest_tree: Tree,
    /// Its length L.
    pub steiner_length: u64,
    /// The length of `blank_moves`.
    pub move_count: u64,
    /// The walk.
    pub blank_moves: Walk,
    /// If the walk is a solution, the way back from it to a tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section_5: Option<SectionFive>,
    /// Why the walk is not a solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// What `summary` calls the walk.
    #[serde(skip)]
    name: &'static str,
}

impl Played {
    pub(super) fn new(name: &'static str, instance: Instance, shortest_tree: Tree, walk: Walk) -> Result<Self> {
        let fault = instance.fault_in(&walk);
        let section_5 = fault.is_none().then(|| SectionFive::new(&instance, &walk)).transpose()?;
        let (steiner_length, move_count) = (shortest_tree.length(), walk.len() as u64);
        Ok(Self { instance, shortest_tree, steiner_length, move_count, blank_moves: walk, section_5, fault, name })
    }

    /// The walk's length against k, or its fault, as a sentence.
    pub fn summary(&self) -> String {
        let (name, moves, k) = (self.name, self.move_count, self.instance.k());
        match &self.fault {
            Some(fault) => format!("The moves are not a solution: {fault}."),
            None => format!("{name} has {moves} moves: {} k = {k}.", if moves <= k { "within" } else { "more than" }),
        }
    }
}

/// The quantities of the paper's section 5, which turns a solution into a tree, each with its bounds.
///
/// R is the set of cells that the hole visits, and R' those of them that hold the same tile in both boards.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SectionFive {
    /// |R|.
    pub r: u64,
    /// What the number of moves allows |R| to be.
    pub r_bound: u64,
    /// (l + 1)c, which bounds |R| for a solution within k.
    pub r_bound_within_k: u64,
    /// |R'|.
    pub r_prime: u64,
    /// Half the moves, which bounds |R'|.
    pub r_prime_bound: u64,
    /// k/2, which bounds |R'| for a solution within k.
    pub half_k: f64,
    /// The other cells of R. There are 3|P| − 2.
    pub r_minus_r_prime: u64,
    /// c/2, which bounds those at the paper's spacing.
    pub half_c: f64,
    /// The tree that R gives.
    #[serde(rename = "edges")]
    pub tree: Tree,
    /// Its length.
    pub tree_length: u64,
    /// ⌊(|R| − 1)/c⌋, which bounds that length.
    pub tree_length_bound: u64,
}

impl SectionFive {
    pub(super) fn new(instance: &Instance, walk: &Walk) -> Result<Self> {
        let found = extract_tree(instance, walk)?;
        let (half_moves, c, changed) = (walk.len() as u64 / 2, instance.c(), found.visited - found.similar);
        Ok(Self {
            r: found.visited,
            r_bound: half_moves + changed,
            r_bound_within_k: (instance.length() + 1) * c,
            r_prime: found.similar,
            r_prime_bound: half_moves,
            half_k: instance.k() as f64 / 2.0,
            r_minus_r_prime: changed,
            half_c: c as f64 / 2.0,
            tree_length: found.tree.length(),
            tree_length_bound: (found.visited - 1) / c,
            tree: found.tree,
        })
    }
}
