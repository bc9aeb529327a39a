//! Finds an output of the reduction in a pair of full boards.

use super::bounds::Bounds;
use super::{Gadget, Instance, MAX_POINTS, Point, PointSet, shortest_tree};
use crate::{Board, Control, Error, Move, Result};

/// A way to lay the board on the plane. Programs differ on which row and column come first, and a
/// solution played backward turns the gadgets the other way, so all of these have the same optimum.
#[derive(Clone, Copy)]
struct View {
    mirrored: bool,
    upside_down: bool,
    backward: bool,
}

impl View {
    fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { mirrored: bits & 1 != 0, upside_down: bits & 2 != 0, backward: bits & 4 != 0 })
    }

    fn cell(self, board: &Board, index: usize) -> Point {
        let (width, height) = (board.size().width(), board.size().height());
        let (column, row) = (index % width, index / width);
        let x = if self.mirrored { width - 1 - column } else { column };
        let y = if self.upside_down { row } else { height - 1 - row };
        Point::new(x as i64, y as i64)
    }

    fn moves_on_board(self, moves: &[Move]) -> Vec<Move> {
        let turned = moves.iter().map(|&step| {
            let flipped = if matches!(step, Move::Left | Move::Right) { self.mirrored } else { self.upside_down };
            if flipped != self.backward { step.opposite() } else { step }
        });
        if self.backward { turned.rev().collect() } else { turned.collect() }
    }
}

/// If `start` and `goal` are an output of the reduction: the best moves found, and a proved lower bound.
///
/// The tiles may be numbered in any way, and the gadgets may lie anywhere on the board. A shrunken
/// instance counts only when the bounds meet, since a search may do better on it.
pub(super) fn recognise(
    start: &Board,
    goal: &Board,
    memory: u64,
    control: &Control,
) -> Result<Option<(Vec<Move>, u64)>> {
    if start.size() != goal.size() || start.blank() != goal.blank() {
        return Ok(None);
    }
    let differs = |&index: &usize| start.tiles()[index] != goal.tiles()[index];
    let changed: Vec<usize> = (0..start.tiles().len()).filter(differs).take(3 * MAX_POINTS).collect();
    if changed.is_empty() || changed.len() == 3 * MAX_POINTS {
        return Ok(None);
    }
    let Some((view, instance)) = View::all().find_map(|view| Some((view, instance_in(start, goal, &changed, view)?)))
    else {
        return Ok(None);
    };
    let found =
        shortest_tree(instance.points(), memory, control).and_then(|tree| Bounds::by_counting(&instance, &tree));
    let found = match found {
        Err(Error::Limit(_)) => return Ok(None),
        other => other?.by_plan(&instance, false, memory, control),
    };
    let moves = view.moves_on_board(&found.solution);
    // The lower bound holds on the whole plane, but the walk must fit on this board.
    let mut board = start.clone();
    let solves = moves.iter().all(|&step| board.slide(step)) && board == *goal;
    let useful = moves.len() as u64 == found.lower || instance.c() >= 18 * instance.points().len() as u64;
    Ok((solves && useful).then_some((moves, found.lower)))
}

/// The instance that `view` shows, moved so that its coordinates are positive, at the widest spacing that fits.
fn instance_in(start: &Board, goal: &Board, changed: &[usize], view: View) -> Option<Instance> {
    let mut journeys = Vec::new();
    for &from in changed {
        let &to = changed.iter().find(|&&to| goal.tiles()[to] == start.tiles()[from])?;
        journeys.push(if view.backward { [to, from] } else { [from, to] }.map(|index| view.cell(start, index)));
    }
    let is_corner = |&a: &Point| Gadget::at(a).journeys().iter().all(|journey| journeys.contains(journey));
    let corners: Vec<Point> = journeys.iter().map(|journey| journey[0]).filter(is_corner).collect();
    if 3 * corners.len() != journeys.len() {
        return None;
    }
    let cells = [&[view.cell(start, start.blank())], &corners[..]].concat();
    let (low, _) = Point::bounding_box(cells.iter().copied());
    let spacing = cells.iter().flat_map(|cell| [cell.x - low.x, cell.y - low.y]).fold(0, gcd);
    let points = cells.iter().map(|cell| Point::new((cell.x - low.x) / spacing + 1, (cell.y - low.y) / spacing + 1));
    Instance::with_spacing(PointSet::new(points.collect()).ok()?, 0, spacing as u64).ok()
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Size;

    fn boards(spacing: u64) -> (Board, Board) {
        let points = PointSet::from_pairs(&[(1, 1), (3, 1), (2, 2)]).unwrap();
        Instance::with_spacing(points, 3, spacing).unwrap().boards().unwrap()
    }

    /// The `side` by `side` board whose (column, row) is that `source` of `board`.
    fn redrawn(board: &Board, side: usize, source: impl Fn(usize, usize) -> (usize, usize)) -> Vec<u32> {
        let cells = (0..side * side).map(|index| source(index % side, index / side));
        cells.map(|(column, row)| board.tiles()[row * board.size().width() + column]).collect()
    }

    fn answer(side: usize, start: &[u32], goal: &[u32]) -> Option<(usize, u64)> {
        let mut names = start.to_vec();
        names.sort_unstable_by_key(|&tile| (tile != 0, tile.wrapping_mul(0x9e37_79b9)));
        let name_of: hashbrown::HashMap<u32, u32> = names.into_iter().zip(0..).collect();
        let board = |tiles: &[u32]| {
            Board::new(Size::new(side, side).unwrap(), tiles.iter().map(|tile| name_of[tile]).collect()).unwrap()
        };
        let (mut start, goal) = (board(start), board(goal));
        let (moves, lower) = recognise(&start, &goal, 1 << 30, &Control::default()).unwrap()?;
        assert!(moves.iter().all(|&step| start.slide(step)) && start == goal);
        Some((moves.len(), lower))
    }

    #[test]
    fn every_symmetry_and_both_directions_are_recognised() {
        let (start, goal) = boards(54);
        for bits in 0..8 {
            let flip = |value: usize, bit: usize| if bits & bit != 0 { 215 - value } else { value };
            let source = |x, y| if bits & 4 != 0 { (flip(y, 1), flip(x, 2)) } else { (flip(x, 1), flip(y, 2)) };
            let (start, goal) = (redrawn(&start, 216, source), redrawn(&goal, 216, source));
            assert_eq!(answer(216, &start, &goal), Some((340, 340)));
            assert_eq!(answer(216, &goal, &start), Some((340, 340)));
        }
    }

    #[test]
    fn a_plan_that_leaves_the_board_is_not_offered() {
        let points = PointSet::from_pairs(&[(1, 2), (2, 2)]).unwrap();
        let (start, goal) = Instance::new(points, 1).unwrap().boards().unwrap();
        // The gadget's top row is printed row 34, and the plan needs the row above it.
        for (top, expected) in [(33, Some((84, 84))), (34, None)] {
            let crop = |board| redrawn(board, 60, |x, y| (x + 30, y + top));
            assert_eq!(answer(60, &crop(&start), &crop(&goal)), expected);
        }
    }

    #[test]
    fn near_misses_are_left_to_the_search() {
        let (start, goal) = boards(54);
        let (start, goal) = (start.tiles(), goal.tiles());
        let (a, b, c) = (161 * 216 + 162, 161 * 216 + 163, 160 * 216 + 162);
        // A stray cycle, one gadget turned the other way, and a moved hole.
        for swaps in [[(0, 1), (1, 2)], [(a, b), (b, c)], [(161 * 216 + 54, 0), (1, 2)]] {
            let mut other = goal.to_vec();
            swaps.iter().for_each(|&(i, j)| other.swap(i, j));
            assert!(other != start && (other[a] != start[a]), "the gadget is still out of place");
            assert_eq!(answer(216, start, &other), None);
        }
        assert_eq!(answer(216, start, start), None);
        let (start, goal) = boards(4);
        assert_eq!(answer(16, start.tiles(), goal.tiles()), None, "the bounds do not meet at this spacing");
    }
}
