//! One attempt at a board with one width of beam: in a single search if it can, and else a line at a time.

use super::{
    beam::{Beam, End, suits_network},
    peephole::shortened,
    score::Aim,
};
use crate::{
    Move, Result,
    tiles::{
        Metric, Symmetry,
        bounds::{Layout, first_line, undone},
    },
};

#[derive(Default)]
pub(crate) struct Pass {
    pub moves: Option<Vec<Move>>,
    /// Proved: no solution has fewer moves.
    pub floor: u64,
    pub expanded: u64,
    pub generated: u64,
}

/// One search for the goal does better up to about this many cells, and on any board that is nearly solved.
fn aim_for(layout: &Layout, metric: Metric) -> Aim {
    let (cells, most_cells) = (layout.size.cells(), if metric == Metric::SingleTile { 49 } else { 100 });
    let is_near = layout.manhattan().iter().sum::<u64>() <= 2 * cells as u64;
    if cells <= most_cells || suits_network(layout.size, metric) || is_near { Aim::Goal } else { Aim::Line }
}

/// Looks for a solution within the beam's limit. Each `variant` is a different search: odd ones go from the goal to
/// the board, and the rest of the number chooses among equally good ways to turn the board.
pub(crate) fn run(layout: &Layout, beam: Beam, variant: usize) -> Result<Pass> {
    let is_backward = variant % 2 == 1;
    let layout = if is_backward { layout.reversed() } else { layout.clone() };
    // The network was fitted on boards at least as wide as high, whose blank belongs in the top left quarter.
    let is_fitted = |symmetry: &Symmetry| {
        let size = symmetry.size(layout.size);
        let (x, y) = size.xy(symmetry.cell(layout.size, layout.home));
        size.width() >= size.height() && 2 * x < size.width() && 2 * y < size.height()
    };
    let symmetries: Vec<Symmetry> = Symmetry::all().filter(is_fitted).collect();
    let symmetry = symmetries[variant / 2 % symmetries.len()];
    let mut pass = forward(layout.under(symmetry), beam)?;
    pass.moves.iter_mut().flatten().for_each(|step| *step = symmetry.inverse().step(*step));
    Ok(Pass { moves: pass.moves.map(|moves| if is_backward { undone(&moves) } else { moves }), ..pass })
}

fn forward(mut layout: Layout, beam: Beam) -> Result<Pass> {
    let (mut pass, Beam { metric, limit, .. }) = (Pass::default(), beam);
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
            let outcome = Beam { limit, ..beam }.search(&layout, aim)?;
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
