//! Has the exact solver raise the bounds of boards that already have solutions.

use crate::{Answer, Board, Result, Solver, tiles::solve::Limits};

/// A board whose distance is not yet known.
pub(crate) struct Open<'a> {
    pub board: &'a Board,
    /// Proved. In single-tile moves it is 0, or has the parity of every solution's length.
    pub lower_bound: u64,
    /// A lower bound that is all the caller needs.
    pub enough: Option<u64>,
}

/// Searches each board until it is solved, its bound is enough, or a limit comes.
pub(crate) fn search_until_enough(solver: &mut Solver, boards: &[Open], limits: Limits) -> Result<Vec<Answer>> {
    let narrow = |bound: u64| u32::try_from(bound).unwrap_or(u32::MAX);
    let mut instances = Vec::with_capacity(boards.len());
    for (number, open) in (0..).zip(boards) {
        let mut instance = solver.instance(number, open.board)?;
        instance.state.lower_bound = instance.state.lower_bound.max(narrow(open.lower_bound));
        instance.state.enough = open.enough.map(narrow);
        instances.push(instance);
    }
    let mut answers = Vec::with_capacity(boards.len());
    solver.run(&mut instances, limits, &(), |answer, _| {
        answers.push(answer);
        Ok(())
    })?;
    Ok(answers)
}
