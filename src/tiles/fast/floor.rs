//! Lower bounds that need no search.

use crate::{
    Size,
    tiles::{Metric, bounds::Layout, ida::LinearConflict},
};

pub(super) fn at_start(layout: &Layout, metric: Metric) -> u64 {
    let Layout { size, home, ref labels, .. } = *layout;
    if metric == Metric::SingleTile && size.width().max(size.height()) <= LinearConflict::LONGEST_SIDE {
        return LinearConflict::of(size, home, labels).into();
    }
    least_moves(size, metric, layout.manhattan())
}

/// The fewest moves that cover this much horizontal and vertical Manhattan distance.
///
/// A multi-tile move shifts at most a side less one tiles, and in a shortest solution the two axes take turns.
#[inline(always)]
pub(super) fn least_moves(size: Size, metric: Metric, [across, down]: [u64; 2]) -> u64 {
    if metric == Metric::SingleTile {
        return across + down;
    }
    let slides = |distance: u64, side: usize| distance.div_ceil((side as u64 - 1).max(1));
    let (across, down) = (slides(across, size.width()), slides(down, size.height()));
    (across + down).max((2 * across.max(down)).saturating_sub(1))
}
