//! The bounds against a search over all moves, on shrunken instances. The search knows nothing of
//! gadgets, trees or plans: it is IDA* on the full boards.

use optile::{
    Control,
    steiner::{Certificate, Instance, PointSet, certify, shortest_tree},
};

struct Search {
    side: usize,
    /// For each cell, where its tile belongs.
    bound_for: Vec<usize>,
    /// For each column, then each row, how many of its cells hold a misplaced tile.
    misplaced: [Vec<i32>; 2],
    manhattan: i32,
}

impl Search {
    fn shortest(instance: &Instance) -> u64 {
        let (start, goal) = instance.boards().unwrap();
        let side = start.size().width();
        let bound_for = start.tiles().iter().map(|tile| goal.tiles().iter().position(|t| t == tile).unwrap()).collect();
        let mut search = Self { side, bound_for, misplaced: [vec![0; side], vec![0; side]], manhattan: 0 };
        (0..side * side).for_each(|cell| search.count(cell, 1));
        (0..).step_by(2).find(|&moves| search.solves(start.blank(), usize::MAX, moves)).unwrap() as u64
    }

    fn count(&mut self, cell: usize, sign: i32) {
        let (side, home) = (self.side, self.bound_for[cell]);
        if home != cell {
            self.misplaced[0][cell % side] += sign;
            self.misplaced[1][cell / side] += sign;
            self.manhattan += sign * ((cell % side).abs_diff(home % side) + (cell / side).abs_diff(home / side)) as i32;
        }
    }

    /// The hole must reach every misplaced tile, and each home tile on the way moves at least twice.
    /// There is one in each line between them that has no such tile, and enough to span their box.
    fn home_tiles_in_the_way(&self, hole: usize) -> i32 {
        let (mut empty_lines, mut box_cells) = (0, 1);
        for (lines, hole_line) in self.misplaced.iter().zip([hole % self.side, hole / self.side]) {
            let busy = || (0..self.side).filter(|&line| lines[line] > 0 || line == hole_line);
            let span = busy().next_back().unwrap() - busy().next().unwrap();
            empty_lines = empty_lines.max(span + 1 - busy().count());
            box_cells += span as i32;
        }
        (box_cells - 1 - self.misplaced[0].iter().sum::<i32>()).max(empty_lines as i32)
    }

    fn slide(&mut self, tile: usize, hole: usize) {
        self.count(tile, -1);
        self.bound_for.swap(tile, hole);
        self.count(hole, 1);
    }

    fn solves(&mut self, hole: usize, previous: usize, moves: i32) -> bool {
        if self.manhattan == 0 {
            return true;
        }
        if self.manhattan > moves || self.manhattan + 2 * self.home_tiles_in_the_way(hole) > moves {
            return false;
        }
        let (side, x, y) = (self.side, hole % self.side, hole / self.side);
        let steps = [(x > 0, -1), (x + 1 < side, 1), (y > 0, -(side as isize)), (y + 1 < side, side as isize)];
        steps.into_iter().filter(|step| step.0).map(|step| hole.wrapping_add_signed(step.1)).any(|next| {
            next != previous && {
                self.slide(next, hole);
                let solved = self.solves(next, hole, moves - 1);
                self.slide(hole, next);
                solved
            }
        })
    }
}

fn compare(points: &[(i64, i64)], spacing: u64) -> Certificate {
    let (memory, control) = (1 << 30, Control::default());
    let set = PointSet::from_pairs(points).unwrap();
    let tree = shortest_tree(&set, memory, &control).unwrap();
    let instance = Instance::with_spacing(set, tree.length(), spacing).unwrap();
    let certificate = certify(&instance, &tree, memory, &control).unwrap();
    let began = std::time::Instant::now();
    let truth = Search::shortest(&instance);
    let bounds = certificate.lower_bound..=certificate.upper_bound;
    eprintln!("{points:?} {spacing} {truth} {bounds:?} {:?}", began.elapsed());
    assert!(bounds.contains(&truth), "{points:?} at c = {spacing}: {truth} is outside {bounds:?}");
    certificate
}

#[test]
fn one_gadget_is_exact_from_every_direction() {
    for spacing in [4, 5, 6] {
        for hole in (1..=3).flat_map(|x| (1..=3).map(move |y| (x, y))).filter(|&hole| hole != (2, 2)) {
            assert!(compare(&[hole, (2, 2)], spacing).exact);
        }
    }
}

#[test]
fn several_gadgets_are_exact_once_far_enough_apart() {
    let cases: [(&[(i64, i64)], u64); 6] = [
        (&[(2, 2), (1, 2), (2, 1)], 8),
        (&[(3, 1), (2, 1), (1, 1)], 8),
        (&[(1, 3), (1, 2), (1, 1)], 8),
        (&[(2, 2), (1, 2), (1, 1)], 7),
        (&[(2, 1), (1, 1), (3, 1)], 12),
        (&[(4, 1), (3, 1), (2, 1), (1, 1)], 11),
    ];
    for (points, spacing) in cases {
        assert!(compare(points, spacing).exact, "{points:?}");
    }
}

#[test]
fn crowded_gadgets_still_lie_between_the_bounds() {
    let square = [(1, 1), (2, 1), (1, 2), (2, 2)];
    let mut inexact = 0;
    for first in 0..4 {
        for left_out in 1..4 {
            let points: Vec<_> = (0..4).filter(|&i| i != left_out).map(|i| square[(first + i) % 4]).collect();
            inexact += usize::from(!compare(&points, 4).exact);
        }
    }
    inexact += usize::from(!compare(&[(2, 2), (1, 2), (2, 1), (1, 1)], 4).exact);
    assert!(inexact > 0, "these instances should lie outside the exact argument");
}
