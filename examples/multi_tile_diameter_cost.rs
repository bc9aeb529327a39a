//! Estimates, from samples, what a coset cover would cost that proves a bound on the 4x4 puzzle in multi-tile moves.
//! It proves nothing. docs/diameter.md explains cosets and their members.
//!
//! `cargo run --release --example multi_tile_diameter_cost [BOUND]` takes about 1.5 GiB. The default bound is 43.

use cpu_time::ProcessTime;
use optile::{Board, Metric, Size, Solver, tiles::solve::Heuristic};
use rayon::prelude::*;
use std::{
    error::Error,
    sync::atomic::{AtomicU8, Ordering::Relaxed},
    time::Duration,
};

const FRINGE: [u8; 7] = [0, 1, 2, 3, 4, 8, 12];
const REGION: [u8; 9] = [5, 6, 7, 9, 10, 11, 13, 14, 15];
const UNSEEN: u8 = u8::MAX;
/// Each depth is sampled for this much processor time, or until it has this many cosets.
const TIME_PER_DEPTH: Duration = Duration::from_secs(4);
const SAMPLES: usize = 2000;
/// A coset's last members are solved singly once a walk has taken this many nodes for each of them.
const PATIENCE: u64 = 500_000;
/// No coset is walked for longer, and only this many of its last members are timed.
const MOST_NODES: u64 = 30_000_000;
const TIMED_MEMBERS: usize = 2;

/// The cells of some tiles, and last the blank's.
type Cells<const N: usize> = [u8; N];

/// Each position that one move leads to on a square board, with the move's axis.
fn moves<const N: usize>(from: Cells<N>, side: i8, mut visit: impl FnMut(Cells<N>, u8)) {
    for (dx, dy) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
        let (mut cells, mut x, mut y) = (from, from[N - 1] as i8 % side + dx, from[N - 1] as i8 / side + dy);
        while (0..side).contains(&x) && (0..side).contains(&y) {
            let (blank, next) = (cells[N - 1], (y * side + x) as u8);
            cells = cells.map(|cell| if cell == next { blank } else { cell });
            cells[N - 1] = next;
            visit(cells, u8::from(dx == 0));
            (x, y) = (x + dx, y + dy);
        }
    }
}

/// The distance of each placement of N - 1 tiles and the blank, by lexicographic rank.
struct Table<const N: usize> {
    cells: usize,
    depths: Vec<AtomicU8>,
}

impl<const N: usize> Table<N> {
    fn build(side: i8, goals: impl Iterator<Item = Cells<N>>) -> Self {
        let cells = (side * side) as usize;
        let table = Self { cells, depths: (0..(cells + 1 - N..=cells).product()).map(|_| UNSEEN.into()).collect() };
        goals.for_each(|goal| table.entry(goal).store(0, Relaxed));
        for depth in 0.. {
            let expand = |rank| {
                let (mut children, mut count) = ([&table.depths[0]; 6], 0);
                moves(table.placement(rank), side, |child, _| {
                    (children[count], count) = (table.entry(child), count + 1)
                });
                children[..count]
                    .iter()
                    .filter(|child| child.load(Relaxed) == UNSEEN)
                    .for_each(|child| child.store(depth + 1, Relaxed));
            };
            if table.layer(depth).map(expand).count() == 0 {
                break;
            }
        }
        table
    }

    fn layer(&self, depth: u8) -> impl ParallelIterator<Item = usize> {
        let chunks = self.depths.par_chunks(1 << 16).enumerate();
        chunks.flat_map_iter(move |(at, chunk)| {
            (at << 16..).zip(chunk).filter(move |pair| pair.1.load(Relaxed) == depth).map(|pair| pair.0)
        })
    }

    fn entry(&self, placement: Cells<N>) -> &AtomicU8 {
        let digit =
            |at: usize| placement[at] - placement[..at].iter().map(|&cell| u8::from(cell < placement[at])).sum::<u8>();
        &self.depths[(0..N).fold(0, |rank, at| rank * (self.cells - at) + usize::from(digit(at)))]
    }

    fn placement(&self, rank: usize) -> Cells<N> {
        let (mut placement, mut rank) = ([0; N], rank as u32);
        for at in (0..N).rev() {
            let radix = (self.cells - at) as u32;
            let cell = (rank % radix) as u8;
            placement[at + 1..].iter_mut().for_each(|later| *later += u8::from(*later >= cell));
            (placement[at], rank) = (cell, rank / radix);
        }
        placement
    }
}

/// The cover of one coset. A position has the fringe's cells, then those of the eight other tiles, then the blank's.
struct Cover<'a> {
    one: &'a Table<8>,
    two: &'a Table<9>,
    /// Phase two's positions, by distance and then by the blank's cell.
    by_distance: &'a [[Vec<Cells<9>>; 9]],
    bound: u8,
    /// Those that are left. For each of the region's tiles, a member says which of the eight it is.
    members: Option<Vec<[u8; 8]>>,
    nodes: u64,
}

impl Cover<'_> {
    /// Lists the phase-one solutions of `length` moves, of which `made` are made.
    fn walk(&mut self, position: Cells<16>, made: u8, length: u8, axis: u8) {
        self.nodes += 1;
        let depth = self.one.entry(std::array::from_fn(|at| position[if at < 7 { at } else { 15 }])).load(Relaxed);
        if made + depth > length || self.nodes > MOST_NODES || self.members.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        if made == length {
            return self
                .strike(std::array::from_fn(|at| position[7 + at] - 4 - position[7 + at] / 4), self.bound - length);
        }
        moves(position, 4, |child, along| {
            if along != axis {
                self.walk(child, made + 1, length, along);
            }
        });
    }

    /// Keeps the members that need more than `spare` moves when the eight tiles and the blank end on these region cells.
    fn strike(&mut self, ends: Cells<9>, spare: u8) {
        let Some(members) = &mut self.members else {
            let mut on_cell = [0; 9];
            (0..).zip(ends).for_each(|(tile, cell)| on_cell[usize::from(cell)] = tile);
            let far =
                self.by_distance.iter().skip(usize::from(spare) + 1).flat_map(|layer| &layer[usize::from(ends[8])]);
            self.members =
                Some(far.map(|cells| std::array::from_fn(|tile| on_cell[usize::from(cells[tile])])).collect());
            return;
        };
        let placed =
            |member: &[u8; 8]| std::array::from_fn(|tile| ends[member.get(tile).map_or(8, |&which| which.into())]);
        members.retain(|member| self.two.entry(placed(member)).load(Relaxed) > spare);
    }

    /// The boards that the cover leaves.
    fn run(mut self, coset: Cells<8>, depth: u8) -> optile::Result<Vec<Board>> {
        let mut others = (0..16).filter(|cell| !coset.contains(cell));
        let position =
            std::array::from_fn(|at| if (7..15).contains(&at) { others.next().unwrap_or(0) } else { coset[at.min(7)] });
        for length in depth..=self.bound {
            self.walk(position, 0, length, u8::MAX);
            if self.members.as_ref().is_some_and(|members| members.len() as u64 * PATIENCE < self.nodes) {
                break;
            }
        }
        let board = |member: [u8; 8]| {
            let (mut tiles, whiches) = (vec![0; 16], (0..7).chain(member.map(|which| 7 + usize::from(which))));
            FRINGE
                .iter()
                .chain(&REGION)
                .zip(whiches)
                .for_each(|(&home, which)| tiles[usize::from(position[which])] = u32::from(home) + 1);
            Board::new(Size::new(4, 4)?, tiles)
        };
        self.members.into_iter().flatten().map(board).collect()
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let bound: u8 = std::env::args().nth(1).map_or(Ok(43), |bound| bound.parse())?;
    let one = Table::<8>::build(
        4,
        REGION.into_iter().map(|blank| std::array::from_fn(|at| *FRINGE.get(at).unwrap_or(&blank))),
    );
    let two = Table::<9>::build(3, [std::array::from_fn(|cell| cell as u8)].into_iter());
    let by_blank = |depth| {
        let layer: Vec<Cells<9>> = two.layer(depth).map(|rank| two.placement(rank)).collect();
        let with_blank = |blank| layer.iter().copied().filter(|cells| usize::from(cells[8]) == blank).collect();
        (!layer.is_empty()).then(|| std::array::from_fn(with_blank))
    };
    let by_distance: Vec<_> = (0..).map_while(by_blank).collect();
    let mut solver =
        Solver::new(&Board::blank_last(Size::new(4, 4)?)).metric(Metric::MultiTile).built_in(Heuristic::ZeroAware);
    solver.prepare()?;

    println!("depth     cosets  sampled  singles  too far  CPU hours");
    let mut total = 0.0;
    for depth in (bound + 2).saturating_sub(by_distance.len() as u8)..=bound {
        let layer: Vec<u32> = one.layer(depth).map(|rank| rank as u32).collect();
        if layer.is_empty() {
            break;
        }
        let (began, mut sampled, mut singles, mut too_far, mut untimed) = (ProcessTime::now(), 0, 0, 0, 0.0);
        while sampled < SAMPLES.min(layer.len()) && began.elapsed() < TIME_PER_DEPTH {
            // The multiplier is a prime larger than any layer, so no coset comes twice.
            let coset = one.placement(layer[(sampled + 1) * 2_654_435_761 % layer.len()] as usize);
            let left = Cover { one: &one, two: &two, by_distance: &by_distance, bound, members: None, nodes: 0 }
                .run(coset, depth)?;
            let (timed, covered) = (&left[..left.len().min(TIMED_MEMBERS)], ProcessTime::now());
            for board in timed {
                too_far +=
                    usize::from(solver.solve_within(board, bound.into())?.is_within(bound.into()) == Some(false));
            }
            untimed += covered.elapsed().as_secs_f64() * (left.len() - timed.len()) as f64 / TIMED_MEMBERS as f64;
            (sampled, singles) = (sampled + 1, singles + left.len());
        }
        // The diagonal mirror halves the work.
        let hours = (began.elapsed().as_secs_f64() + untimed) / sampled as f64 * layer.len() as f64 / 2.0 / 3600.0;
        println!("{depth:5} {:10} {sampled:8} {singles:8} {too_far:8} {hours:10.2}", layer.len());
        total += hours;
    }
    println!("A cover within {bound} multi-tile moves would take about {total:.0} CPU hours.");
    Ok(())
}
