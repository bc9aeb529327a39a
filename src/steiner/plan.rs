//! The shortest plan: a walk out and back along a tree, with one four-move loop at each gadget.
//!
//! This is the recurrence of docs/steiner-proof.md, in the manner of Dreyfus and Wagner.
//! `cost(set, v)` is the length of the shortest plan from vertex v that turns the gadgets in `set`.

use super::grid::Grid;
use super::{Gadget, Instance, Walk};
use crate::{Control, Move, Result, runtime::job::Progress};

/// Far above any plan within `MAX_MOVES`, and two of them still add without overflow.
const BLOCKED: u32 = 1 << 30;

/// The loop leaves `x` by these steps, and so passes `c`, `a` and `b` in that order.
const LOOP: [Move; 4] = [Move::Left, Move::Down, Move::Right, Move::Up];

/// The lines through the hole and through each gadget's window. They hold a shortest plan.
pub(super) fn lines(instance: &Instance) -> Grid {
    let diagonals = instance.gadgets().into_iter().flat_map(|gadget| (-1..=2).map(move |d| gadget.a.offset(d, d)));
    Grid::through(&diagonals.chain([instance.hole()]).collect::<Vec<_>>())
}

/// The memory that [`shortest_plan`] takes.
pub(super) fn table_bytes(instance: &Instance) -> u64 {
    let gadgets = instance.gadgets().len();
    (((lines(instance).len() + 4 * gadgets) * size_of::<u32>()) as u64) << gadgets
}

pub(super) fn shortest_plan(instance: &Instance, control: &Control) -> Result<Walk> {
    let gadgets = instance.gadgets();
    let mut table = Table::new(lines(instance), &gadgets);
    let mut splits_done = 1;
    for set in 1..1usize << gadgets.len() {
        control.check()?;
        control.report(Progress::new("shortest plan", splits_done, 3u64.pow(gadgets.len() as u32)));
        splits_done += 1 << set.count_ones();
        table.add_row(set);
    }
    let mut walk = Walk::default();
    table.write_plan((1 << gadgets.len()) - 1, table.grid.vertex(instance.hole()), &mut walk);
    Ok(walk)
}

/// Every subset of `set`, from itself down to the empty one.
fn subsets(set: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), move |&part| (part != 0).then(|| (part - 1) & set))
}

/// Each way to cut `set` in two, once, as the part without its lowest member.
fn splits(set: usize) -> impl Iterator<Item = usize> {
    subsets(set & (set - 1)).filter(|&part| part != 0)
}

/// One gadget's loop. The columns are copied out of the table so that they stay in cache.
struct Loop {
    x: usize,
    /// The vertices `c`, `a` and `b`.
    stops: [usize; 3],
    /// By stop, then set: the cost of a branch from that stop.
    branch: [Vec<u32>; 3],
    /// By set: the least cost of sharing it between branches from `a` and `b`.
    from_a_and_b: Vec<u32>,
}

impl Loop {
    /// The least cost of sharing `set` between `a` and `b`, and the share of `a`.
    fn share_of_a(&self, set: usize) -> (u32, usize) {
        let costs = subsets(set).map(|part| (self.branch[1][part] + self.branch[2][set ^ part], part));
        costs.min().expect("a set is its own subset")
    }

    /// The least cost of the loop with branches that serve `set`, and the share of `c`.
    fn share_of_c(&self, set: usize) -> (u32, usize) {
        let costs = subsets(set).map(|part| (4 + self.branch[0][part] + self.from_a_and_b[set ^ part], part));
        costs.min().expect("a set is its own subset")
    }
}

struct Table {
    grid: Grid,
    loops: Vec<Loop>,
    /// By set, then vertex.
    costs: Vec<u32>,
}

impl Table {
    fn new(grid: Grid, gadgets: &[Gadget]) -> Self {
        let loops = gadgets.iter().map(|gadget| Loop {
            x: grid.vertex(gadget.x),
            stops: [gadget.c, gadget.a, gadget.b].map(|cell| grid.vertex(cell)),
            branch: [vec![0], vec![0], vec![0]],
            from_a_and_b: vec![0],
        });
        let mut costs = Vec::with_capacity(grid.len() << gadgets.len());
        costs.resize(grid.len(), 0);
        Self { loops: loops.collect(), costs, grid }
    }

    fn row(&self, set: usize) -> &[u32] {
        &self.costs[set * self.grid.len()..][..self.grid.len()]
    }

    fn members(&self, set: usize) -> impl Iterator<Item = (usize, &Loop)> {
        self.loops.iter().enumerate().map(|(index, ring)| (1 << index, ring)).filter(move |(bit, _)| set & bit != 0)
    }

    fn add_row(&mut self, set: usize) {
        let mut row = vec![BLOCKED; self.grid.len()];
        for part in splits(set) {
            for ((cost, left), right) in row.iter_mut().zip(self.row(part)).zip(self.row(set ^ part)) {
                *cost = (*cost).min(left + right);
            }
        }
        let mut floor = vec![0; self.grid.len()];
        for (bit, ring) in self.members(set) {
            row[ring.x] = row[ring.x].min(ring.share_of_c(set ^ bit).0);
            ring.stops.iter().for_each(|&stop| floor[stop] = BLOCKED);
        }
        while self.sweep(&mut row, &floor) {}

        for (index, ring) in self.loops.iter_mut().enumerate() {
            for (branch, &stop) in ring.branch.iter_mut().zip(&ring.stops) {
                branch.push(row[stop]);
            }
            let shared = if set >> index & 1 == 0 { ring.share_of_a(set).0 } else { BLOCKED };
            ring.from_a_and_b.push(shared);
        }
        self.costs.extend(row);
    }

    /// Carries costs along every line, both ways, but never below `floor`. True if any fell.
    fn sweep(&self, row: &mut [u32], floor: &[u32]) -> bool {
        let (xs, ys) = (&self.grid.xs, &self.grid.ys);
        let width = xs.len();
        let mut fell = false;
        let mut carry = |from: usize, to: usize, gap: i64| {
            let cost = (row[from] + 2 * gap as u32).max(floor[to]);
            fell |= cost < row[to];
            row[to] = row[to].min(cost);
        };
        for y in 1..ys.len() {
            (y * width..(y + 1) * width).for_each(|v| carry(v - width, v, ys[y] - ys[y - 1]));
        }
        for y in (1..ys.len()).rev() {
            (y * width..(y + 1) * width).for_each(|v| carry(v, v - width, ys[y] - ys[y - 1]));
        }
        for x in 1..width {
            (0..ys.len()).for_each(|y| carry(y * width + x - 1, y * width + x, xs[x] - xs[x - 1]));
        }
        for x in (1..width).rev() {
            (0..ys.len()).for_each(|y| carry(y * width + x, y * width + x - 1, xs[x] - xs[x - 1]));
        }
        fell
    }

    /// Appends a plan of length `cost(set, vertex)`, by finding the rule that gave that cost.
    fn write_plan(&self, set: usize, vertex: usize, walk: &mut Walk) {
        if set == 0 {
            return;
        }
        let (cost, here) = (self.row(set)[vertex], self.grid.point(vertex));
        let leads_on = |&next: &usize| self.row(set)[next] + 2 * here.distance(self.grid.point(next)) as u32 == cost;
        if let Some(part) = splits(set).find(|&part| self.row(part)[vertex] + self.row(set ^ part)[vertex] == cost) {
            self.write_plan(part, vertex, walk);
            self.write_plan(set ^ part, vertex, walk);
        } else if let Some(next) = self.grid.neighbours(vertex).find(leads_on) {
            walk.run(here, self.grid.point(next));
            self.write_plan(set, next, walk);
            walk.run(self.grid.point(next), here);
        } else {
            let (bit, ring) = self.members(set).find(|(_, ring)| ring.x == vertex).expect("one of three rules applies");
            let from_c = ring.share_of_c(set ^ bit).1;
            let from_a = ring.share_of_a(set ^ bit ^ from_c).1;
            for (index, share) in [from_c, from_a, set ^ bit ^ from_c ^ from_a].into_iter().enumerate() {
                walk.0.push(LOOP[index]);
                self.write_plan(share, ring.stops[index], walk);
            }
            walk.0.push(LOOP[3]);
        }
    }
}
