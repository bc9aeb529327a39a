//! Many calls with one set of options, which share their tables.

use super::{Batch, Boards, RowStatus, Sink, SolveRow, Summary, boards::Problem, row::Reporter, solvers::Solvers};
use crate::{
    Board, Control, Metric, Move, Moves, Result, Size, Solver, Status,
    io::Goal,
    runtime::{Progress, Shard},
    tiles::{
        fast::{Open, search_until_enough},
        solve::{Heuristic, Limits, Settings},
    },
};
use std::{sync::Arc, time::Duration};

/// What makes a board easy. The moves are those of the hardest 3x3 board.
const EASY_CELLS: usize = 36;
const EASY_MOVES: u32 = 31;
const EASY_NODES: u64 = 3000;
/// The boards whose children are searched together.
const PARENTS_AT_ONCE: usize = 1024;

/// A [`Batch`] that keeps its tables loaded from call to call, and builds larger ones once the calls repay them.
///
/// ```
/// use optile::batch::{Batch, Boards, Session};
/// use optile::{Board, Control, io::Goal};
///
/// # let cache = tempfile::tempdir().unwrap();
/// let (batch, control) = (Batch::new(), Control::default());
/// # let batch = batch.cache_dir(cache.path());
/// let (mut session, mut rows) = (Session::new(batch), Vec::new());
/// let board: Board = "0 3/2 1".parse()?;
/// session.solve(Boards::new([board], Goal::Last), &control, &mut rows)?;
/// assert_eq!(rows[0].length, Some(6));
/// assert_eq!(session.first_moves(&rows, &Goal::Last, &control)?, [Some(vec!["r".parse()?, "d".parse()?])]);
/// # Ok::<(), optile::Error>(())
/// ```
pub struct Session {
    batch: Batch,
    /// The solver for easy boards with the latest goal.
    easy: Option<(Size, Goal, Solver)>,
}

impl Session {
    /// Each call has a [`Control`] of its own, in place of the batch's.
    pub fn new(batch: Batch) -> Self {
        Self { batch: Batch { kept: Some(Arc::default()), ..batch }, easy: None }
    }

    /// As [`Batch::solve`].
    ///
    /// # Errors
    /// Those of [`Batch::solve`].
    pub fn solve(&mut self, boards: Boards, control: &Control, sink: &mut impl Sink<SolveRow>) -> Result<Summary> {
        self.batch.clone().control(control.clone()).solve(boards, sink)
    }

    /// The row of a board that a few thousand nodes solve. It uses no table, no file and no other thread.
    ///
    /// Its solution is the first in move order. It is `None` for any other board, and if the options say how to search.
    pub fn solve_if_easy(&mut self, board: &Board, goal: &Goal) -> Option<SolveRow> {
        let size = board.size();
        if size.cells() > EASY_CELLS || goal.is_partial() || !self.leaves_the_search_open() {
            return None;
        }
        if !self.easy.as_ref().is_some_and(|known| (known.0, &known.1) == (size, goal)) {
            let heuristic = Heuristic::LinearConflict;
            let settings = Settings { heuristic, duplicate_pruning: false, any: false, ..self.batch.settings.clone() };
            let solver = Solver::with(&goal.board(size).ok()?, settings, Control::default());
            // The small iterations run on this thread and look at no clock. With no time, no large one begins.
            let solver = solver.within(EASY_MOVES).instance_node_limit(EASY_NODES).instance_time_limit(Duration::ZERO);
            self.easy = Some((size, goal.clone(), solver));
        }
        let answer = self.easy.as_mut()?.2.solve(board).ok().filter(|answer| answer.status == Status::Optimal)?;
        let (problem, mut rows) =
            (Problem { board: board.clone(), goal: goal.clone(), listed_length: None }, Vec::new());
        Reporter::new(&self.batch, &mut rows).answer("1", &problem, answer).ok()?;
        rows.pop()
    }

    /// Whether the options ask for one shortest solution in single-tile moves, and no more than that.
    fn leaves_the_search_open(&self) -> bool {
        let Batch { settings, heuristic, question, limits, fast, weight, work_dir, shard, .. } = &self.batch;
        let is_plain = question.metric == Metric::SingleTile && question.most_listed.is_none() && !fast;
        let is_guided = heuristic.is_some() || settings.catalogue.is_some() || !settings.duplicate_pruning;
        let is_limited = limits.within.is_some() || limits.time_each.is_some() || limits.nodes_each.is_some();
        let is_guided = is_guided || settings.device.insists_on_a_card();
        is_plain && weight.is_none() && !is_guided && !is_limited && work_dir.is_none() && *shard == Shard::WHOLE
    }

    /// For each row, every move that begins a shortest solution, in move order. The rows are this session's.
    ///
    /// It is `None` for a row that is not optimal, and where a limit leaves a move undecided. This work is not saved in
    /// a work folder.
    ///
    /// # Errors
    /// Those of [`Solver::solve_many`].
    pub fn first_moves(
        &mut self,
        rows: &[SolveRow],
        goal: &Goal,
        control: &Control,
    ) -> Result<Vec<Option<Vec<Moves>>>> {
        let batch = self.batch.checked(Heuristic::Auto)?.control(control.clone());
        let (mut solvers, mut found) = (Solvers::new(&batch), Vec::with_capacity(rows.len()));
        for window in rows.chunks(PARENTS_AT_ONCE) {
            control.report(Progress::new("finding first moves", found.len() as u64, rows.len() as u64));
            let boards_to_come = 2 * (rows.len() - found.len() - window.len()) as u64;
            let limits = Limits { within: None, boards_to_come, ..batch.limits };
            for alike in window.chunk_by(|a, b| a.board.as_ref().map(Board::size) == b.board.as_ref().map(Board::size))
            {
                let Some(board) = alike[0].board.clone() else {
                    found.extend(alike.iter().map(|_| None));
                    continue;
                };
                let solver = solvers.of(&Problem { board, goal: goal.clone(), listed_length: None })?;
                found.extend(first_moves(solver, alike, limits)?);
            }
        }
        Ok(found)
    }
}

fn first_moves(solver: &mut Solver, rows: &[SolveRow], limits: Limits) -> Result<Vec<Option<Vec<Moves>>>> {
    let (mut found, mut others) = (vec![None; rows.len()], Vec::new());
    for (at, row) in rows.iter().enumerate() {
        let (RowStatus::Optimal, Some(board), Some(moves)) = (row.status, &row.board, &row.moves) else { continue };
        let (known, length) = (row.metric.split(moves).next(), row.metric.length(moves) as u64);
        found[at] = Some(Vec::from_iter(known.map(|steps| Moves::from(steps.to_vec()))));
        if length > 0 {
            let children = children(board, row.metric).filter(|(steps, _)| Some(&**steps) != known);
            others.extend(children.map(|(steps, child)| (at, length, steps, child)));
        }
    }
    // No child is more than a move nearer than its parent, so one iteration settles it.
    let open: Vec<Open> = others
        .iter()
        .map(|(_, length, _, board)| Open { board, lower_bound: length - 1, enough: Some(*length) })
        .collect();
    let answers = search_until_enough(solver, &open, limits)?;
    for ((at, length, steps, _), answer) in others.into_iter().zip(answers) {
        match (answer.is_within(length - 1), &mut found[at]) {
            (Some(true), Some(moves)) => moves.push(steps),
            (None, moves) => *moves = None,
            _ => {}
        }
    }
    found.iter_mut().flatten().for_each(|moves| moves.sort());
    Ok(found)
}

/// Each legal move, as the blank's steps, and the board after it.
fn children(board: &Board, metric: Metric) -> impl Iterator<Item = (Moves, Board)> {
    let longest = if metric == Metric::SingleTile { 1 } else { usize::MAX };
    Move::ALL.into_iter().flat_map(move |step| {
        let mut child = board.clone();
        (1..=longest).map_while(move |steps| child.slide(step).then(|| (vec![step; steps].into(), child.clone())))
    })
}
