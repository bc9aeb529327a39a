//! One call for each question about a set of points.

use super::{
    Certified, Instance, Played, PointSet, Reduced, SectionFive, ShortestTree, Tree, TreeAnswer, Walk,
    certify::certificate, paper_solution, shortest_tree,
};
use crate::{
    Board, Control, Error, Result,
    runtime::{system, units::show_bytes},
};

/// A replay keeps each visited cell in a hash table. This is its size at the moment when the table doubles.
const BYTES_A_CELL: u64 = 136;
/// The ordered sets from which a tree is extracted, for each unit of its length.
const BYTES_A_UNIT: u64 = 600;
/// Both boards, and the check that each is a permutation.
const BYTES_A_FULL_CELL: u64 = 9;

/// Answers questions about one set of points, and about the puzzle that the reduction builds from it.
#[derive(Clone, Debug)]
pub struct Solver {
    points: PointSet,
    length: Option<u64>,
    spacing: Option<u64>,
    fast: bool,
    memory: u64,
    control: Control,
}

impl Solver {
    /// A solver with the paper's spacing, that asks about the Steiner length.
    pub fn new(points: PointSet) -> Self {
        let (memory, control) = (system::default_memory(), Control::default());
        Self { points, length: None, spacing: None, fast: false, memory, control }
    }

    /// The tree length l to ask about.
    #[must_use]
    pub fn length(self, length: impl Into<Option<u64>>) -> Self {
        Self { length: length.into(), ..self }
    }

    /// The cells to a unit of the plane, c, from 4. Below the paper's, the puzzle's answer may differ from the tree's.
    #[must_use]
    pub fn spacing(self, spacing: impl Into<Option<u64>>) -> Self {
        Self { spacing: spacing.into(), ..self }
    }

    /// Makes [`Solver::certify`] give the verdict and a proved interval, without the exact optimum.
    #[must_use]
    pub fn fast(self, fast: bool) -> Self {
        Self { fast, ..self }
    }

    /// The bytes to stay within. The default is three quarters of what the process may use.
    #[must_use]
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Limits, stops and watches the work.
    #[must_use]
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// Finds a shortest tree.
    ///
    /// # Errors
    /// [`Error::Limit`] if the search does not fit in memory, and [`Error::Stopped`].
    pub fn solve(&self) -> Result<TreeAnswer> {
        let tree = Tree::clone(&*self.tree()?);
        let within_length = self.length.map(|length| tree.length() <= length);
        Ok(TreeAnswer { points: self.points.to_vec(), steiner_length: tree.length(), tree, within_length })
    }

    /// Builds the puzzle.
    ///
    /// # Errors
    /// [`Error::Input`] or [`Error::Limit`] for a spacing or a length out of range. If no length was given, also those
    /// of [`Solver::solve`].
    pub fn reduce(&self) -> Result<Reduced> {
        let length = self.length.map_or_else(|| self.tree().map(|tree| tree.length()), Ok)?;
        self.instance(length).map(Reduced::new)
    }

    /// The puzzle's start and goal in full, as [`Instance::boards`] gives them.
    ///
    /// # Errors
    /// [`Error::Limit`] if they are too wide or do not fit in memory, and [`Error::Input`] for a bad spacing.
    pub fn boards(&self) -> Result<(Board, Board)> {
        let instance = self.instance(0)?;
        let side = instance.n();
        if side <= super::MAX_FULL_SIDE {
            self.check_memory(&format!("writing two {side}x{side} boards"), side * side * BYTES_A_FULL_CELL)?;
        }
        instance.boards()
    }

    /// Finds the puzzle's shortest solution, and proves it. If the exact optimum does not fit in memory, or is
    /// stopped, the result is an interval.
    ///
    /// # Errors
    /// Those of [`Solver::tour`].
    pub fn certify(&self) -> Result<Certified> {
        let (instance, tree) = self.instance_to_walk()?;
        let certificate = certificate(&instance, &tree, !self.fast, self.memory, &self.control)?;
        Ok(Certified {
            agrees_with_steiner: certificate.within_k.map(|within| within == (tree.length() <= instance.length())),
            paper_moves: paper_solution(&instance, &tree)?.len() as u64,
            section_5: SectionFive::new(&instance, &certificate.blank_moves)?,
            stopped: self.control.stopped().filter(|_| !certificate.exact),
            certificate,
            instance,
        })
    }

    /// The paper's own solution (its section 4): an Euler tour of a shortest tree, with a detour at each gadget.
    ///
    /// # Errors
    /// Those of [`Solver::solve`] and [`Solver::reduce`], and [`Error::Limit`] if a solution has more than
    /// [`MAX_MOVES`](super::MAX_MOVES) moves, or its replay does not fit in memory.
    pub fn tour(&self) -> Result<Played> {
        let (instance, tree) = self.instance_to_walk()?;
        let walk = paper_solution(&instance, &tree)?;
        Played::new("The paper's solution", instance, Tree::clone(&tree), walk)
    }

    /// Plays `walk` and, if it is a solution, turns it into a tree (the paper's section 5).
    ///
    /// # Errors
    /// Those of [`Solver::solve`] and [`Solver::reduce`], and [`Error::Limit`] if the replay does not fit in memory.
    pub fn extract(&self, walk: Walk) -> Result<Played> {
        // A walk that is no solution may reach a new cell with every move.
        self.check_replay(walk.len() as u64, walk.len() as u64, self.instance(0)?.c())?;
        let (instance, tree) = self.instance_and_tree()?;
        Played::new("The solution", instance, Tree::clone(&tree), walk)
    }

    fn tree(&self) -> Result<ShortestTree> {
        shortest_tree(&self.points, self.memory, &self.control)
    }

    fn instance(&self, length: u64) -> Result<Instance> {
        match self.spacing {
            Some(spacing) => Instance::with_spacing(self.points.clone(), length, spacing),
            None => Instance::new(self.points.clone(), length),
        }
    }

    fn instance_and_tree(&self) -> Result<(Instance, ShortestTree)> {
        let tree = self.tree()?;
        Ok((self.instance(self.length.unwrap_or(tree.length()))?, tree))
    }

    /// The same, if a walk around the tree is within the limits.
    fn instance_to_walk(&self) -> Result<(Instance, ShortestTree)> {
        let (instance, tree) = self.instance_and_tree()?;
        let moves = instance.check_walk_size(&tree)?;
        self.check_replay(moves, moves / 2, instance.c())?;
        Ok((instance, tree))
    }

    fn check_replay(&self, moves: u64, cells: u64, spacing: u64) -> Result<()> {
        self.check_memory(&format!("replaying {moves} moves"), cells * BYTES_A_CELL + cells / spacing * BYTES_A_UNIT)
    }

    fn check_memory(&self, work: &str, bytes: u64) -> Result<()> {
        if bytes <= self.memory {
            return Ok(());
        }
        let (needed, allowed) = (show_bytes(bytes), show_bytes(self.memory));
        Err(Error::Limit(format!("{work} needs {needed} of memory, and {allowed} is allowed; raise option `memory`")))
    }
}
