//! Boards of up to 64 cells, and a plain beam search on them.

use crate::network::{Cursor, Network};
use rand::{Rng, seq::SliceRandom};

/// The label on each cell. A tile's label is its goal cell.
pub type Labels = [u16; 64];

/// A board, and the cell of the blank before and after each move from there.
#[derive(Clone)]
pub struct Walk {
    pub width: usize,
    pub height: usize,
    pub start: Labels,
    pub blanks: Vec<usize>,
}

impl Walk {
    /// No moves yet, from a random solvable board.
    pub fn random(width: usize, height: usize, home: usize, rng: &mut impl Rng) -> Self {
        let (cells, mut start) = (width * height, [0; 64]);
        (0..cells).for_each(|cell| start[cell] = cell as u16);
        loop {
            start[..cells].shuffle(rng);
            let blank = start.iter().position(|&label| usize::from(label) == home).expect("a permutation");
            let inversions: usize =
                (0..cells).map(|at| start[..at].iter().filter(|&&label| label > start[at]).count()).sum();
            if (inversions + distance(width, blank, home)).is_multiple_of(2) {
                return Self { width, height, start, blanks: vec![blank] };
            }
        }
    }

    pub fn moves(&self) -> usize {
        self.blanks.len() - 1
    }

    /// The blank's label.
    pub fn home(&self) -> usize {
        self.start[self.blanks[0]].into()
    }

    /// The walk along `blanks`, labelled so that it ends on the goal. As in the solver, it is mirrored so that it ends
    /// in the top left quarter.
    pub fn along(width: usize, height: usize, mut blanks: Vec<usize>, transpose: bool) -> Self {
        let end = blanks[blanks.len() - 1];
        let mirror = |at: usize, end: usize, side: usize| if 2 * end >= side { side - 1 - at } else { at };
        for cell in &mut blanks {
            let (x, y) = (mirror(*cell % width, end % width, width), mirror(*cell / width, end / width, height));
            *cell = if transpose && width == height { x * width + y } else { y * width + x };
        }
        let mut start = [0; 64];
        (0..width * height).for_each(|cell| start[cell] = cell as u16);
        blanks.windows(2).rev().for_each(|pair| start.swap(pair[0], pair[1]));
        Self { width, height, start, blanks }
    }
}

fn distance(width: usize, a: usize, b: usize) -> usize {
    (a % width).abs_diff(b % width) + (a / width).abs_diff(b / width)
}

#[derive(Clone, Copy)]
pub struct Node {
    /// A hash of the position.
    pub key: u64,
    pub score: i32,
    pub misplaced: u8,
    pub blank: u8,
    /// The blank's cell before the last move.
    pub last: u8,
    pub parent: u32,
}

pub struct Beam<'a> {
    pub cursor: Cursor<'a>,
    pub layer: Vec<Node>,
    pub children: Vec<Node>,
    boards: [Vec<Labels>; 2],
    neighbours: Vec<Vec<u8>>,
    seen: Vec<u64>,
    ranks: Vec<i64>,
    width: usize,
}

impl<'a> Beam<'a> {
    pub fn new(network: &'a Network, walk: &Walk, width: usize) -> Self {
        let (cells, blank, side) = (walk.width * walk.height, walk.blanks[0], walk.width);
        let misplaced = (0..cells).filter(|&cell| cell != blank && usize::from(walk.start[cell]) != cell).count() as u8;
        let neighbours = |cell: usize| {
            let near = [cell.wrapping_sub(side), cell.wrapping_sub(1), cell + 1, cell + side].into_iter();
            near.filter(|&next| next < cells && distance(side, cell, next) == 1).map(|next| next as u8).collect()
        };
        Self {
            cursor: Cursor::new(network, walk.home()),
            layer: vec![Node { key: 0, score: 0, misplaced, blank: blank as u8, last: blank as u8, parent: 0 }],
            children: Vec::new(),
            boards: [vec![walk.start], Vec::new()],
            neighbours: (0..cells).map(neighbours).collect(),
            seen: vec![0; (16 * width).next_power_of_two()],
            ranks: Vec::new(),
            width,
        }
    }

    /// Makes the layer's children, without positions met before. The move `kept` is made in any case, and its child's
    /// index is returned.
    pub fn expand(&mut self, kept: Option<(usize, usize)>) -> Option<usize> {
        let hash = |label: u16, cell: u8| {
            let mixed = (u64::from(label) << 8 | u64::from(cell) | 1 << 20).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
        };
        let (mut found, shift) = (None::<usize>, 64 - self.seen.len().ilog2());
        self.children.clear();
        let others = (0..self.layer.len()).filter(|&parent| kept.is_none_or(|kept| kept.0 != parent));
        for parent in kept.map(|kept| kept.0).into_iter().chain(others) {
            let (node, board) = (self.layer[parent], &self.boards[0][parent]);
            self.cursor.load(board);
            for &from in self.neighbours[usize::from(node.blank)].iter().filter(|&&from| from != node.last) {
                let (label, is_kept) = (board[usize::from(from)], kept == Some((parent, from.into())));
                let key = node.key ^ hash(label, from) ^ hash(label, node.blank);
                if std::mem::replace(&mut self.seen[(key >> shift) as usize], key) == key && !is_kept {
                    continue;
                }
                found = if is_kept { Some(self.children.len()) } else { found };
                self.children.push(Node {
                    key,
                    score: node.score + self.cursor.change(from.into(), node.blank.into()),
                    misplaced: node.misplaced + u8::from(label == from.into()) - u8::from(label == node.blank.into()),
                    blank: from,
                    last: node.blank,
                    parent: parent as u32,
                });
            }
        }
        found
    }

    pub fn board(&self, child: &Node) -> Labels {
        let mut board = self.boards[0][child.parent as usize];
        board.swap(child.blank.into(), child.last.into());
        board
    }

    /// Makes the best children the layer. The child `kept` stays in any case, and its new index is returned.
    pub fn select(&mut self, kept: Option<usize>) -> usize {
        let rank = |(at, child): (usize, &Node)| i64::from(child.score) << 32 | at as i64;
        self.ranks.clear();
        self.ranks.extend(self.children.iter().enumerate().map(rank));
        let cut = if self.ranks.len() > self.width { *self.ranks.select_nth_unstable(self.width).1 } else { i64::MAX };
        let (mut boards, mut found) = (std::mem::take(&mut self.boards[1]), 0);
        boards.clear();
        self.layer.clear();
        for (at, child) in self.children.iter().enumerate() {
            if rank((at, child)) < cut || kept == Some(at) {
                found = if kept == Some(at) { self.layer.len() } else { found };
                self.layer.push(*child);
                boards.push(self.board(child));
            }
        }
        self.boards[1] = std::mem::replace(&mut self.boards[0], boards);
        found
    }
}

/// The blank's cells on the way to the goal, or to the best position met if the search stalls.
pub fn solve(network: &Network, walk: &Walk, width: usize) -> Vec<usize> {
    let (mut beam, mut trail) = (Beam::new(network, walk, width), Vec::<Vec<(u32, u8)>>::new());
    // The score, depth and index of the best node so far.
    let mut best = (0, 0, 0);
    while best.0 > i32::MIN && trail.len() < best.1 + 40 {
        beam.expand(None);
        let goal = beam.children.iter().position(|child| child.misplaced == 0);
        beam.select(goal);
        trail.push(beam.layer.iter().map(|node| (node.parent, node.blank)).collect());
        for (at, node) in beam.layer.iter().enumerate() {
            best = best.min((if node.misplaced == 0 { i32::MIN } else { node.score }, trail.len(), at));
        }
    }
    let (mut blanks, mut at) = (Vec::new(), best.2);
    for layer in trail[..best.1].iter().rev() {
        blanks.push(usize::from(layer[at].1));
        at = layer[at].0 as usize;
    }
    blanks.push(walk.blanks[0]);
    blanks.reverse();
    blanks
}
