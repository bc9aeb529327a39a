//! Holds a list of moves against the optimum, move by move.
//!
//! Every position on the way needs its distance. A few are solved, and their neighbours then start with bounds
//! so close that one iteration, or none, settles them. The work goes from the end backward, so a limit leaves the
//! easy end proved.

mod graph;
#[cfg(test)]
mod tests;

pub(crate) use graph::{Bounds, Slide};

use crate::{
    Board, Error, Move, Result, Solver,
    tiles::{Metric, solve::Limits},
};
use graph::PositionGraph;

const MOST_CELLS: usize = 4096;
const MOST_STEPS: usize = 10_000;
/// Each position is held as a board.
const MOST_CELLS_IN_ALL: usize = 1 << 22;
/// The positions that are settled together, and the gaps between those searched in each round.
const WINDOW: usize = 32;
const STRIDES: [usize; 4] = [8, 4, 2, 1];

/// One of the user's moves.
pub(crate) struct Played {
    pub slide: Slide,
    pub before: Bounds,
    pub after: Bounds,
    /// A move that is proved to leave the goal nearer.
    pub better: Option<Slide>,
}

impl Played {
    /// The moves that it is proved to add to the shortest solution, at least.
    pub(crate) fn least_waste(&self) -> u32 {
        self.before.upper.map_or(0, |before| (self.after.lower + 1).saturating_sub(before))
    }

    /// Whether it is proved to begin a shortest solution, or proved not to.
    pub(crate) fn is_good(&self) -> Option<bool> {
        match self.after.upper {
            Some(after) if after < self.before.lower => Some(true),
            _ => (self.least_waste() > 0).then_some(false),
        }
    }
}

pub(crate) struct Analysis {
    pub optimum: Bounds,
    /// Every legal first move.
    pub first_moves: Vec<Played>,
    pub played: Vec<Played>,
    /// The steps of the shortest solution found.
    pub shortened: Option<Vec<Move>>,
    /// The distance after the last move, and the best way found from there.
    pub left: Bounds,
    pub finish: Option<Vec<Move>>,
}

impl Analysis {
    /// Whether nothing is left to prove.
    pub(crate) fn is_complete(&self) -> bool {
        self.optimum.exact().is_some()
            && self.played.iter().all(|played| played.after.exact().is_some())
            && self.first_moves.iter().all(|first| first.is_good().is_some())
    }
}

/// Refuses a game that is too large to hold.
pub(crate) fn check_size(cells: usize, steps: usize) -> Result<()> {
    let most = MOST_STEPS.min(MOST_CELLS_IN_ALL / cells);
    if cells > MOST_CELLS {
        Err(Error::Limit(format!("analyze takes boards of up to {MOST_CELLS} cells, and this one has {cells}")))
    } else if steps > most {
        Err(Error::Limit(format!("analyze takes up to {most} single-tile moves on this board, and got {steps}")))
    } else {
        Ok(())
    }
}

/// `start` must be solvable, the steps legal, and the solver one for `metric`.
pub(crate) fn analyse(solver: &mut Solver, metric: Metric, start: &Board, steps: &[Move]) -> Result<Analysis> {
    let mut atlas = PositionGraph::new(solver.frame().goal());
    let (start, slides) = (atlas.number(start.clone()), Slide::all_of(steps, metric).collect::<Vec<_>>());
    let mut trail = vec![start];
    for (done, &slide) in slides.iter().enumerate() {
        trail.push(atlas.play(trail[done], slide).expect("the steps are legal"));
    }

    for (earlier, window) in trail.chunks(WINDOW).enumerate().rev() {
        for stride in STRIDES {
            let positions = window.iter().copied().step_by(stride).rev();
            settle(solver, metric, &mut atlas, positions, None, (earlier * WINDOW / STRIDES[1]) as u64)?;
        }
    }
    let mut firsts = Vec::new();
    for step in Move::ALL {
        let slides = (1..).map(|count| Slide(step, count)).take_while(|slide| metric.length(&slide.steps()) == 1);
        firsts.extend(slides.map_while(|slide| Some((slide, atlas.play(start, slide)?))));
    }
    let optimum = atlas.bounds(start).upper;
    settle(solver, metric, &mut atlas, firsts.iter().map(|first| first.1), optimum, 0)?;

    let judge = |slide: Slide, from: usize, to: usize| {
        let played = Played { slide, before: atlas.bounds(from), after: atlas.bounds(to), better: None };
        let better = atlas.positions[from].onward.filter(|_| played.least_waste() > 0).map(|(slide, _)| slide);
        Played { better, ..played }
    };
    Ok(Analysis {
        optimum: atlas.bounds(start),
        first_moves: firsts.into_iter().map(|(slide, to)| judge(slide, start, to)).collect(),
        played: slides.iter().zip(trail.windows(2)).map(|(&slide, pair)| judge(slide, pair[0], pair[1])).collect(),
        shortened: atlas.solution(start),
        left: atlas.bounds(trail[slides.len()]),
        finish: atlas.solution(trail[slides.len()]),
    })
}

/// Searches the positions together, each until its distance is known or is proved to be at least `enough`.
fn settle(
    solver: &mut Solver,
    metric: Metric,
    atlas: &mut PositionGraph,
    positions: impl Iterator<Item = usize>,
    enough: Option<u32>,
    boards_to_come: u64,
) -> Result<()> {
    let mut open: Vec<(usize, Option<u32>)> = Vec::new();
    for position in positions {
        let Bounds { lower, upper } = atlas.bounds(position);
        let enough = upper.into_iter().chain(enough).min();
        if enough.is_none_or(|enough| lower < enough) && !open.contains(&(position, enough)) {
            open.push((position, enough));
        }
    }
    let mut cases = Vec::new();
    for &(position, enough) in &open {
        let mut case = solver.instance(position as u64, &atlas.positions[position].board)?;
        // In single-tile moves a positive bound has the right parity, since it came from the solver's.
        case.state.lower_bound = case.state.lower_bound.max(atlas.bounds(position).lower);
        case.state.enough = enough;
        cases.push(case);
    }
    let mut answers = Vec::new();
    solver.run(&mut cases, Limits { boards_to_come, ..Limits::default() }, &(), |answer, _| {
        answers.push(answer);
        Ok(())
    })?;
    for ((position, _), answer) in open.into_iter().zip(answers) {
        let mut slides = Slide::all_of(answer.moves.as_deref().unwrap_or_default(), metric);
        slides.try_fold(position, |from, slide| atlas.play(from, slide)).expect("the solver replays its moves");
        atlas.raise(position, answer.lower_bound as u32);
    }
    Ok(())
}
