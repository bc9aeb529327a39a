//! The finite step of the proof in docs/steiner-proof.md (Lemma 5): no walk serves one gadget, and
//! three more cells on its way, in fewer moves than a site does. This file uses nothing from the crate.

use std::collections::{BTreeSet, HashMap, VecDeque};

type Cell = (i32, i32);

const A: Cell = (0, 0);
const B: Cell = (1, 0);
const C: Cell = (0, 1);
const X: Cell = (1, 1);
const STEPS: [Cell; 4] = [(0, 1), (0, -1), (-1, 0), (1, 0)];

/// A smallest counterexample has span + excess <= 10, where span is width + height.
const BUDGET: i32 = 10;
/// Every array covers the cells within this distance of A in each coordinate.
const REACH: i32 = BUDGET + 1;
const SIDE: i32 = 2 * REACH + 1;
const CELLS: usize = (SIDE * SIDE) as usize;

fn index((x, y): Cell) -> usize {
    ((y + REACH) * SIDE + x + REACH) as usize
}

fn all_cells() -> impl Iterator<Item = Cell> {
    (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| (x, y)))
}

fn neighbours((x, y): Cell) -> impl Iterator<Item = Cell> {
    let moved = STEPS.into_iter().map(move |(dx, dy)| (x + dx, y + dy));
    moved.filter(|&(x, y)| x.abs() <= REACH && y.abs() <= REACH)
}

fn distance(a: Cell, b: Cell) -> i32 {
    (a.0 - b.0).abs() + (a.1 - b.1).abs()
}

fn in_gadget(cell: Cell) -> bool {
    [A, B, C].contains(&cell)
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

/// The most moves that a smallest counterexample with this excess can have.
fn longest(excess: i32) -> i32 {
    3 * (BUDGET - excess) + 6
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

/// What a partial walk has committed itself to. Span, excess and moves + manhattan never fall.
#[derive(Clone, Copy)]
struct Tally {
    low: Cell,
    high: Cell,
    manhattan: i32,
    /// Home tiles that have moved.
    disturbed: i32,
}

/// Lists the closed walks without reversals that turn the gadget and keep within the limits.
struct Enumeration {
    destination_of_tile_on: Vec<Cell>,
    visits: Vec<u8>,
    walk: Vec<Cell>,
    found: Vec<Vec<Cell>>,
}

impl Enumeration {
    fn extend(&mut self, tally: Tally) {
        let moves = self.walk.len() as i32 - 1;
        let at_least = moves + tally.manhattan;
        let excess = at_least - 2 * tally.disturbed - 4;
        let span = distance(tally.low, tally.high);
        if span + excess > BUDGET || at_least > longest(excess) {
            return;
        }
        if tally.manhattan == 0 && tally.disturbed + 4 >= 2 * span && is_one_block(&self.walk) {
            self.found.push(self.walk.clone());
        }
        let hole = self.walk[moves as usize];
        let previous = self.walk.iter().rev().nth(1).copied();
        for next in neighbours(hole).filter(|&next| Some(next) != previous) {
            let target = self.destination_of_tile_on[index(next)];
            let fresh = self.visits[index(next)] == 0 && !in_gadget(next);
            self.destination_of_tile_on.swap(index(hole), index(next));
            self.visits[index(next)] += 1;
            self.walk.push(next);
            self.extend(Tally {
                low: (tally.low.0.min(next.0), tally.low.1.min(next.1)),
                high: (tally.high.0.max(next.0), tally.high.1.max(next.1)),
                manhattan: tally.manhattan + distance(hole, target) - distance(next, target),
                disturbed: tally.disturbed + i32::from(fresh),
            });
            self.walk.pop();
            self.visits[index(next)] -= 1;
            self.destination_of_tile_on.swap(index(hole), index(next));
        }
    }
}

fn candidate_walks() -> Vec<Vec<Cell>> {
    let mut search = Enumeration {
        destination_of_tile_on: all_cells().map(destination).collect(),
        visits: vec![0; CELLS],
        walk: Vec::new(),
        found: Vec::new(),
    };
    for start in all_cells().filter(|&cell| !in_gadget(cell)) {
        search.walk = vec![start];
        search.visits[index(start)] = 1;
        search.extend(Tally {
            low: (start.0.min(0), start.1.min(0)),
            high: (start.0.max(1), start.1.max(1)),
            manhattan: 4,
            disturbed: 0,
        });
        search.visits[index(start)] = 0;
    }
    search.found
}

const FAR: i32 = 1 << 20;

/// Lowers each cost to a neighbour's plus one, on the cells that are `open`.
fn spread(cost: &mut [i32], open: impl Fn(Cell) -> bool) {
    let mut queue: VecDeque<Cell> = all_cells().filter(|&v| cost[index(v)] < FAR).collect();
    while let Some(cell) = queue.pop_front() {
        for next in neighbours(cell).filter(|&next| open(next)) {
            if cost[index(cell)] + 1 < cost[index(next)] {
                cost[index(next)] = cost[index(cell)] + 1;
                queue.push_back(next);
            }
        }
    }
}

/// Every way to deal `cells` into two hands.
fn deals(cells: &[Cell]) -> impl Iterator<Item = (Vec<Cell>, Vec<Cell>)> {
    (0..1usize << cells.len()).map(move |mask| {
        let hand = |bit| (0..cells.len()).filter(move |i| mask >> i & 1 == bit).map(|i| cells[i]);
        (hand(1).collect(), hand(0).collect())
    })
}

/// Builds sites from paths. A count is of the cells added, so a site has at most that many.
#[derive(Default)]
struct Sites {
    trees: HashMap<Vec<Cell>, Vec<i32>>,
    sites: HashMap<Vec<Cell>, Vec<i32>>,
}

impl Sites {
    /// For each cell, how many more cells join it to all of `exits`.
    fn tree(&mut self, exits: &[Cell]) -> Vec<i32> {
        if exits.len() <= 1 {
            return all_cells().map(|v| exits.first().map_or(0, |&e| distance(v, e))).collect();
        }
        if !self.trees.contains_key(exits) {
            let mut cost = vec![FAR; CELLS];
            for (left, right) in deals(exits).filter(|(l, r)| !l.is_empty() && !r.is_empty()) {
                let (left, right) = (self.tree(&left), self.tree(&right));
                (0..CELLS).for_each(|v| cost[v] = cost[v].min(left[v] + right[v]));
            }
            spread(&mut cost, |_| true);
            self.trees.insert(exits.to_vec(), cost);
        }
        self.trees[exits].clone()
    }

    /// How many more cells join all of `exits` to any of `roots`.
    fn forest(&mut self, roots: &[Cell], exits: &[Cell]) -> i32 {
        let Some((&root, others)) = roots.split_first() else {
            return if exits.is_empty() { 0 } else { FAR };
        };
        let costs = deals(exits).map(|(own, rest)| self.tree(&own)[index(root)] + self.forest(others, &rest));
        costs.min().expect("there is always one deal")
    }

    /// For each entry cell, the size of a site that holds `exits`.
    fn site(&mut self, exits: &[Cell]) -> &[i32] {
        if !self.sites.contains_key(exits) {
            let mut cost = vec![FAR; CELLS];
            cost[index(X)] = 4 + self.forest(&[A, B, C], exits);
            for (branch, rest) in deals(exits).filter(|(branch, _)| !branch.is_empty()) {
                let (branch, rest) = (self.tree(&branch), self.site(&rest));
                (0..CELLS).for_each(|v| cost[v] = cost[v].min(branch[v] + rest[v]));
            }
            spread(&mut cost, |cell| !in_gadget(cell));
            self.sites.insert(exits.to_vec(), cost);
        }
        &self.sites[exits]
    }

    /// The least margin, in moves, of `walk` over a site, among all choices of three visited cells.
    /// A walk visits at least four cells, and a site for three exits also serves fewer.
    fn margin(&mut self, walk: &[Cell]) -> i32 {
        let cells: Vec<Cell> = walk.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
        let mut largest = 0;
        for (i, &first) in cells.iter().enumerate() {
            for (j, &second) in cells[..i].iter().enumerate() {
                for &third in &cells[..j] {
                    largest = largest.max(self.site(&[first, second, third])[index(walk[0])]);
                }
            }
        }
        (walk.len() as i32 - 1) - (2 * largest - 4)
    }
}

#[test]
fn no_small_block_beats_a_site() {
    let walks = candidate_walks();
    let mut sites = Sites::default();
    let margins: Vec<i32> = walks.iter().map(|walk| sites.margin(walk)).collect();
    for (walk, &margin) in walks.iter().zip(&margins) {
        assert!(margin >= 0, "this walk is a counterexample: {walk:?}");
    }
    // The figures that the proof quotes. The ties show that the comparison has no room to spare.
    assert_eq!(walks.len(), 391);
    assert_eq!(walks.iter().map(|walk| walk.len() - 1).max(), Some(24));
    assert_eq!(margins.iter().filter(|&&margin| margin == 0).count(), 29);

    let short: BTreeSet<_> = walks.into_iter().filter(|walk| walk.len() - 1 <= 14).collect();
    assert_eq!(short, blocks_without_pruning(14), "the pruning lost or invented a walk");
}

/// Every walk of one block that turns the gadget within `limit` moves, found with none of the tallies.
fn blocks_without_pruning(limit: usize) -> BTreeSet<Vec<Cell>> {
    fn turns_the_gadget(walk: &[Cell]) -> bool {
        let end_of = |start| walk.windows(2).fold(start, |tile, step| if tile == step[1] { step[0] } else { tile });
        [A, B, C].iter().chain(walk).all(|&cell| cell == walk[0] || end_of(cell) == destination(cell))
    }
    fn extend(walk: &mut Vec<Cell>, moves_left: usize, found: &mut BTreeSet<Vec<Cell>>) {
        let (hole, previous) = (walk[walk.len() - 1], walk.iter().rev().nth(1).copied());
        if hole == walk[0] && turns_the_gadget(walk) && is_one_block(walk) {
            found.insert(walk.clone());
        }
        for next in neighbours(hole).filter(|&next| Some(next) != previous) {
            if (distance(next, walk[0]) as usize) < moves_left {
                walk.push(next);
                extend(walk, moves_left - 1, found);
                walk.pop();
            }
        }
    }
    let mut found = BTreeSet::new();
    for start in all_cells().filter(|&cell| !in_gadget(cell) && 2 * distance(cell, A) as usize <= limit) {
        extend(&mut vec![start], limit, &mut found);
    }
    found
}

#[test]
fn simple_sites_have_their_known_sizes() {
    let mut sites = Sites::default();
    assert_eq!(sites.site(&[])[index(X)], 4);
    // From the left of A, the path goes round the top: five cells before X.
    assert_eq!(sites.site(&[])[index((-1, 0))], 9);
    // An exit below A hangs from A itself.
    assert_eq!(sites.site(&[(0, -2)])[index(X)], 6);
}
