//! The finite step of Lemma 5 in docs/steiner-proof.md: no walk serves one gadget, and three more cells on its way, in
//! fewer moves than a site does.

use super::{
    Cell,
    lines::distance,
    sites::{A, B, C, Sites, X},
};
use std::{collections::BTreeSet, sync::OnceLock};

const STEPS: [Cell; 4] = [(0, 1), (0, -1), (-1, 0), (1, 0)];

/// A smallest counterexample has 2 max(width, height) + excess <= 10.
const BUDGET: i32 = 10;
/// So it keeps to these coordinates, since its box holds the gadget.
const MOST: i64 = BUDGET as i64 / 2;
const LEAST: i64 = 1 - MOST;
const SIDE: i64 = MOST - LEAST + 1;
const GADGET: Cells = bit(A) | bit(B) | bit(C);

/// Runs the search, unless this process already has, and gives the number of walks that it compared with sites.
pub(super) fn search() -> Result<usize, String> {
    static OUTCOME: OnceLock<Result<usize, String>> = OnceLock::new();
    let run = || {
        let walks = candidate_walks();
        let mut sites = Sites::around(&walks.concat());
        match walks.iter().find(|walk| margin(walk, 3, &mut sites).0 < 0) {
            Some(walk) => Err(format!("Lemma 5 is false for the walk {walk:?}")),
            None => Ok(walks.len()),
        }
    };
    OUTCOME.get_or_init(run).clone()
}

/// The least margin, in moves, of `walk` over a site, among all choices of so many visited cells, and such a choice.
/// A walk visits at least four cells, and a site for some exits also serves fewer.
fn margin(walk: &[Cell], exits: usize, sites: &mut Sites) -> (i32, Vec<Cell>) {
    let cells: BTreeSet<Cell> = walk.iter().copied().collect();
    let mut choices = vec![Vec::new()];
    for _ in 0..exits {
        let longer = |choice: Vec<Cell>| {
            let later: Vec<_> = cells.iter().filter(|&cell| choice.iter().all(|chosen| chosen < cell)).collect();
            later.into_iter().map(move |&cell| [&choice[..], &[cell]].concat())
        };
        choices = choices.into_iter().flat_map(longer).collect();
    }
    let moves = walk.len() as i32 - 1;
    let margins = choices.into_iter().map(|choice| (moves - (2 * sites.size(walk[0], &choice) - 4), choice));
    margins.min().expect("a walk visits the gadget's three cells and its start")
}

const fn index((x, y): Cell) -> usize {
    ((y - LEAST) * SIDE + x - LEAST) as usize
}

const fn bit(cell: Cell) -> Cells {
    1 << index(cell)
}

fn all_cells() -> impl Iterator<Item = Cell> {
    (LEAST..=MOST).flat_map(|y| (LEAST..=MOST).map(move |x| (x, y)))
}

/// Where the tile that starts on `cell` must end.
fn destination(cell: Cell) -> Cell {
    match cell {
        A => C,
        C => B,
        B => A,
        other => other,
    }
}

/// Whether the crossed edges stay connected whichever cell is taken out.
fn is_one_block(walk: &[Cell]) -> bool {
    walk[1..].iter().all(|&removed| {
        let mut reached = vec![if removed == walk[0] { walk[1] } else { walk[0] }];
        let mut done = 0;
        while let Some(&cell) = reached.get(done) {
            for edge in walk.windows(2).filter(|edge| edge.contains(&cell)) {
                let other = if edge[0] == cell { edge[1] } else { edge[0] };
                if other != removed && !reached.contains(&other) {
                    reached.push(other);
                }
            }
            done += 1;
        }
        walk.iter().all(|cell| *cell == removed || reached.contains(cell))
    })
}

/// A set of cells, with a bit at the `index` of each.
type Cells = u128;

/// The steps from a cell outside the gadget to X, round the gadget if that is in the way.
fn steps_to_x(cell: Cell) -> i32 {
    distance(cell, X) + if cell.0.min(cell.1) < 0 && cell.0.max(cell.1) <= 1 { 2 } else { 0 }
}

/// What a partial walk has committed itself to. Its box, its excess and moves + manhattan never shrink.
#[derive(Clone, Copy)]
struct Tally {
    low: Cell,
    high: Cell,
    moves: i32,
    manhattan: i32,
    /// With the gadget's cells, which the walk is bound to visit.
    visited: Cells,
    /// How many those are.
    cells: i32,
    has_met_gadget: bool,
    /// The fewest steps to X from a cell that the walk visited before it met the gadget.
    to_x: i32,
}

impl Tally {
    /// Whether a walk that has come so far could still be a smallest counterexample.
    fn is_candidate(&self) -> bool {
        let at_least = self.moves + self.manhattan;
        let excess = at_least - (2 * self.cells - 4);
        let longer_side = (self.high.0 - self.low.0).max(self.high.1 - self.low.1) as i32;
        2 * longer_side + excess <= BUDGET && at_least <= 3 * (BUDGET - excess) + 6 && excess < 2 * self.to_x
    }
}

/// Lists the closed walks without reversals that turn the gadget and remain candidates.
struct Enumeration {
    destination_of_tile_on: [Cell; Cells::BITS as usize],
    walk: Vec<Cell>,
    found: Vec<Vec<Cell>>,
}

impl Enumeration {
    fn extend(&mut self, previous: Cell, hole: Cell, tally: &Tally) {
        self.walk.push(hole);
        if tally.manhattan == 0 && is_one_block(&self.walk) {
            self.found.push(self.walk.clone());
        }
        for &(dx, dy) in &STEPS {
            let next = (hole.0 + dx, hole.1 + dy);
            if next == previous || next.0.min(next.1) < LEAST || next.0.max(next.1) > MOST {
                continue;
            }
            let target = self.destination_of_tile_on[index(next)];
            let has_met_gadget = tally.has_met_gadget || GADGET & bit(next) != 0;
            let tally = Tally {
                low: (tally.low.0.min(next.0), tally.low.1.min(next.1)),
                high: (tally.high.0.max(next.0), tally.high.1.max(next.1)),
                moves: tally.moves + 1,
                manhattan: tally.manhattan + distance(hole, target) - distance(next, target),
                visited: tally.visited | bit(next),
                cells: tally.cells + i32::from(tally.visited & bit(next) == 0),
                has_met_gadget,
                to_x: if has_met_gadget { tally.to_x } else { tally.to_x.min(steps_to_x(next)) },
            };
            if tally.is_candidate() {
                self.destination_of_tile_on[index(hole)] = target;
                self.extend(hole, next, &tally);
                self.destination_of_tile_on[index(next)] = target;
            }
        }
        self.walk.pop();
    }
}

fn candidate_walks() -> Vec<Vec<Cell>> {
    let walks_from = |start: Cell| {
        let mut destination_of_tile_on = [A; Cells::BITS as usize];
        all_cells().for_each(|cell| destination_of_tile_on[index(cell)] = destination(cell));
        let mut search = Enumeration { destination_of_tile_on, walk: Vec::new(), found: Vec::new() };
        let (low, high) = ((start.0.min(0), start.1.min(0)), (start.0.max(1), start.1.max(1)));
        let (visited, to_x) = (GADGET | bit(start), steps_to_x(start));
        let tally = Tally { low, high, moves: 0, manhattan: 4, visited, cells: 4, has_met_gadget: false, to_x };
        search.extend(start, start, &tally);
        search.found
    };
    // The other starts' walks are these, mirrored in the diagonal and played backward.
    all_cells().filter(|&cell| cell.0 <= cell.1 && bit(cell) & GADGET == 0).flat_map(walks_from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_small_block_beats_a_site() {
        // The figures that the proof quotes. The ties show that the comparison has no room to spare.
        let walks = candidate_walks();
        let mut sites = Sites::around(&walks.concat());
        let margins: Vec<_> = walks.iter().map(|walk| margin(walk, 3, &mut sites).0).collect();
        assert_eq!((walks.len(), walks.iter().map(|walk| walk.len() - 1).max()), (26, Some(22)));
        assert_eq!((margins.iter().min(), margins.iter().filter(|&&margin| margin == 0).count()), (Some(&0), 9));

        let short: BTreeSet<_> = walks.into_iter().filter(|walk| walk.len() - 1 <= 14).collect();
        let all = blocks_without_pruning(14);
        assert!(!short.is_empty() && short.is_subset(&all));
        for walk in all.difference(&short) {
            let has_site_for_all = has_site(walk[0], &walk.iter().copied().collect(), (walk.len() - 1) / 2 + 2);
            assert!(has_site_for_all, "the pruning lost {walk:?}");
        }
    }

    #[test]
    fn the_lemma_is_false_with_four_exits() {
        let walk = [(1, -1), B, A, C, (-1, 1), (-1, 0), (-1, -1), (0, -1), A, B];
        let walk = [&walk[..], &[(1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), C, A, B, (1, -1)]].concat();
        let exits = BTreeSet::from([(-1, -1), (-1, 0), (-1, 1), (0, -1)]);
        assert!(walk.windows(2).all(|step| distance(step[0], step[1]) == 1) && turns_the_gadget(&walk));
        assert!(walk.len() - 1 == 18 && exits.iter().all(|exit| walk.contains(exit)));
        // A site of 11 cells would take 18 moves.
        assert!(!has_site(walk[0], &exits, 11) && has_site(walk[0], &exits, 12));
        let mut sites = Sites::around(&walk);
        assert_eq!([3, 4].map(|exits| margin(&walk, exits, &mut sites).0), [0, -2]);
    }

    /// Whether some site of at most `size` cells holds `cells`, by the definition. It tries every set in the box.
    fn has_site(entry: Cell, cells: &BTreeSet<Cell>, size: usize) -> bool {
        fn reach(from: Cell, site: &[Cell], closed: &[Cell]) -> Vec<Cell> {
            let mut reached = vec![from];
            let is_next = |cell: &Cell, reached: &[Cell]| {
                !closed.contains(cell) && !reached.contains(cell) && reached.iter().any(|&at| distance(at, *cell) == 1)
            };
            while let Some(&cell) = site.iter().find(|cell| is_next(cell, &reached)) {
                reached.push(cell);
            }
            reached
        }
        fn grows(entry: Cell, site: &[Cell], others: &[Cell], size: usize) -> bool {
            let is_site = || reach(entry, site, &[A, B, C]).contains(&X) && reach(entry, site, &[]).len() == site.len();
            let with = |at: usize| grows(entry, &[site, &others[at..=at]].concat(), &others[at + 1..], size);
            site.len() <= size && (is_site() || site.len() < size && (0..others.len()).any(with))
        }
        let site: Vec<_> = (cells | &BTreeSet::from([entry, A, B, C, X])).into_iter().collect();
        let others = super::super::lines::Lines::through(&[&site[..], &[(-1, -1), (2, 2)]].concat()).cells;
        grows(entry, &site, &others.into_iter().filter(|cell| !site.contains(cell)).collect::<Vec<_>>(), size)
    }

    fn turns_the_gadget(walk: &[Cell]) -> bool {
        let end_of = |start| walk.windows(2).fold(start, |tile, step| if tile == step[1] { step[0] } else { tile });
        [A, B, C].iter().chain(walk).all(|&cell| cell == walk[0] || end_of(cell) == destination(cell))
    }

    /// Every walk of one block that turns the gadget within `limit` moves from a start with x <= y, found with none of the tallies.
    fn blocks_without_pruning(limit: usize) -> BTreeSet<Vec<Cell>> {
        fn extend(walk: &mut Vec<Cell>, moves_left: usize, found: &mut BTreeSet<Vec<Cell>>) {
            let (hole, previous) = (walk[walk.len() - 1], walk.iter().rev().nth(1).copied());
            if hole == walk[0] && turns_the_gadget(walk) && is_one_block(walk) {
                found.insert(walk.clone());
            }
            for next in
                STEPS.map(|(dx, dy)| (hole.0 + dx, hole.1 + dy)).into_iter().filter(|&next| Some(next) != previous)
            {
                if (distance(next, walk[0]) as usize) < moves_left {
                    walk.push(next);
                    extend(walk, moves_left - 1, found);
                    walk.pop();
                }
            }
        }
        let mut found = BTreeSet::new();
        for start in (-7..=7)
            .flat_map(|x| (x..=7).map(move |y| (x, y)))
            .filter(|&cell| ![A, B, C].contains(&cell) && 2 * distance(cell, A) as usize <= limit)
        {
            extend(&mut vec![start], limit, &mut found);
        }
        found
    }
}
