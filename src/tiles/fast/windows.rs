//! Shortens a solution by solving stretches of it again.

use super::{
    beam::{self, Beam},
    pass::{self, Pass},
    peephole::shortened,
};
use crate::{
    Move, Result, Size,
    tiles::bounds::{Layout, way},
};
use rayon::prelude::*;

/// Looks for fewer moves that have the same effect as `moves` from the cell `blank`. The beam's limit is not used.
pub(crate) fn replace(size: Size, blank: usize, moves: &[Move], beam: Beam, variant: usize) -> Result<Pass> {
    let (limit, layout) = (beam.metric.length(moves) as u64, Layout::solved_by(size, blank, moves, beam::MOST_CELLS));
    let Some(layout) = layout.filter(|layout| beam::fits(layout.size)) else { return Ok(Pass::default()) };
    let pass = pass::run(&layout, Beam { limit, ..beam }, variant)?;
    Ok(Pass { moves: pass.moves.filter(|found| (beam.metric.length(found) as u64) < limit), floor: 0, ..pass })
}

/// Cuts the moves into windows of `length` steps, and replaces those that it can. Each `variant` cuts at other places.
///
/// Windows that a stop leaves undone stay as they are.
pub(crate) fn sweep(size: Size, blank: usize, moves: &[Move], length: usize, beam: Beam, variant: usize) -> Pass {
    // Steps of 3/8 of a window spread the cuts evenly.
    let (first, rest) = moves.split_at((variant * 3 % 8 * length / 8).min(moves.len()));
    let mut blank = blank;
    let windows: Vec<(usize, &[Move])> = std::iter::once(first)
        .chain(rest.chunks(length))
        .map(|window| {
            let end = way(size, blank, window).last().unwrap_or(blank);
            (std::mem::replace(&mut blank, end), window)
        })
        .collect();
    let is_wide = beam.width >= beam::WIDTH_FOR_ALL_THREADS;
    let beam = Beam { memory: beam.memory / if is_wide { 1 } else { rayon::current_num_threads() as u64 }, ..beam };
    let solve = |&(blank, window): &(usize, &[Move])| {
        (beam.proceed)().and_then(|()| replace(size, blank, window, beam, variant)).unwrap_or_default()
    };
    let passes: Vec<Pass> = match is_wide {
        true => windows.iter().map(solve).collect(),
        false => windows.par_iter().map(solve).collect(),
    };
    let joined = passes.iter().zip(&windows).flat_map(|(pass, window)| pass.moves.as_deref().unwrap_or(window.1));
    Pass {
        moves: Some(shortened(joined.copied().collect())),
        floor: 0,
        expanded: passes.iter().map(|pass| pass.expanded).sum(),
        generated: passes.iter().map(|pass| pass.generated).sum(),
    }
}
