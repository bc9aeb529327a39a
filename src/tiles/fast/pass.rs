//! One attempt at a board with one width of beam: in a single search if it can, and else a line at a time.

use super::{
    beam::{Beam, End},
    peephole::shortened,
    score::Aim,
};
use crate::{
    Move, Result,
    tiles::{
        Metric,
        bounds::{Layout, first_line},
    },
};

#[derive(Default)]
pub(super) struct Pass {
    pub moves: Option<Vec<Move>>,
    /// Proved: no solution has fewer moves.
    pub floor: u64,
    pub expanded: u64,
    pub generated: u64,
}

/// One search for the goal does better up to about this many cells, and on any board that is nearly solved.
fn aim_for(layout: &Layout, metric: Metric) -> Aim {
    let (cells, most_cells) = (layout.size.cells(), if metric == Metric::SingleTile { 49 } else { 100 });
    if cells <= most_cells || layout.manhattan().iter().sum::<u64>() <= 2 * cells as u64 {
        Aim::Goal
    } else {
        Aim::Line
    }
}

/// Looks for a solution of fewer than `limit` moves.
pub(super) fn run(
    layout: &Layout,
    metric: Metric,
    (width, limit): (usize, u64),
    proceed: &dyn Fn() -> Result<()>,
) -> Result<Pass> {
    let (mut pass, mut layout) = (Pass::default(), layout.clone());
    // The moves from the start, and in reverse order the stretches that will lead on to the true goal.
    let (mut moves, mut endings) = (Vec::new(), Vec::new());
    let mut corner = |layout: &mut Layout| {
        let (cornered, ending) = layout.cornered();
        *layout = cornered;
        endings.push(ending);
    };
    let mut is_first = true;
    while !layout.is_solved() {
        let aim = aim_for(&layout, metric);
        if aim == Aim::Line {
            corner(&mut layout);
        }
        if layout.manhattan_of(|label| aim.covers(layout.size, label)) != [0, 0] {
            let limit = limit.saturating_sub(metric.length(&moves) as u64);
            let outcome = Beam { layout: &layout, metric, width, aim, limit, proceed }.search()?;
            pass.expanded += outcome.expanded;
            pass.generated += outcome.generated;
            if is_first && aim == Aim::Goal {
                pass.floor = outcome.floor;
            }
            let (End::Solved(found) | End::Stalled(found)) = outcome.end else { return Ok(pass) };
            layout.play(&found);
            moves.extend(found);
        }
        is_first = false;
        if !layout.is_solved() {
            // The constructive solver finishes the line if the beam did not, so each turn leaves a smaller board.
            if aim == Aim::Goal {
                layout = layout.cropped(1);
                corner(&mut layout);
            }
            let (line, rest) = first_line(&layout);
            moves.extend(line);
            layout = rest;
        }
    }
    moves.extend(endings.into_iter().rev().flatten());
    Ok(Pass { moves: Some(shortened(moves)), ..pass })
}
