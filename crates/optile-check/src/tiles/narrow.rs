//! A lower bound for narrow boards, which counts the moves along the board and the moves across it apart.

use super::Board;

/// The cells, short line by short line along the board. Each short line is read the same way.
///
/// A move across keeps the tiles' order in this list. A move along carries one tile past `across - 1` others.
pub(super) struct List {
    pub cells: Vec<usize>,
    /// Each cell's index in `cells`.
    places: Vec<usize>,
}

impl List {
    pub fn new(board: &Board, backward: bool) -> Self {
        let across = board.width.min(board.height);
        let place = |[along, line]: [usize; 2]| along * across + if backward { across - 1 - line } else { line };
        let places: Vec<usize> = (0..board.cells).map(|cell| place(along_and_across(board, cell))).collect();
        let mut cells: Vec<usize> = (0..board.cells).collect();
        cells.sort_by_key(|&cell| places[cell]);
        List { cells, places }
    }

    /// On a board two cells across: the cell that a move between these neighbours passes, unless it is a move across.
    pub fn between(&self, a: usize, b: usize) -> Option<usize> {
        (self.places[a].abs_diff(self.places[b]) == 2).then(|| self.cells[(self.places[a] + self.places[b]) / 2])
    }

    /// The pairs in the wrong order, among the tiles whose homes are in the mask.
    pub fn inversions(&self, position: &[u8], among: u64) -> u32 {
        let (mut seen, mut count) = (0u64, 0);
        for home in self.cells.iter().map(|&cell| usize::from(position[cell])) {
            let counted = among >> home & 1;
            count += counted as u32 * (seen >> self.places[home]).count_ones();
            seen |= counted << self.places[home];
        }
        count
    }
}

pub(super) struct Narrow {
    pub lists: [List; 2],
    home: usize,
    across: usize,
    /// By cell: how far along the board it is, and its long line.
    coordinates: Vec<[usize; 2]>,
}

impl Narrow {
    const MAX_ACROSS: usize = 3;

    pub fn suits(board: &Board) -> bool {
        let across = board.width.min(board.height);
        (2..=Self::MAX_ACROSS).contains(&across) && board.cells <= 64
    }

    pub fn new(board: &Board) -> Self {
        let coordinates = (0..board.cells).map(|cell| along_and_across(board, cell)).collect();
        let lists = [false, true].map(|backward| List::new(board, backward));
        Narrow { lists, home: board.home, across: board.width.min(board.height), coordinates }
    }

    /// The position needs at least this many single-tile moves.
    pub fn moves(&self, position: &[u8]) -> u32 {
        let [forward, backward] = self.lists.each_ref().map(|list| list.inversions(position, !(1 << self.home)));
        forward.max(backward).div_ceil(self.across as u32 - 1) + self.moves_across(position)
    }

    /// A tile in another long line than its home's must cross to that one. Those that never leave their line keep their
    /// order, so all but a longest rising sequence of the others must leave and come back.
    fn moves_across(&self, position: &[u8]) -> u32 {
        // For each line and each length: the least place at which a rising sequence of that length ends, as a set.
        let (mut ends, mut moves) = ([0u64; Self::MAX_ACROSS], 0);
        for (&home, &[_, line]) in position.iter().zip(&self.coordinates) {
            let [place, own_line] = self.coordinates[usize::from(home)];
            if usize::from(home) == self.home {
                continue;
            }
            if line == own_line {
                let later = ends[line] >> place << place;
                ends[line] = ends[line] ^ later & later.wrapping_neg() | 1 << place;
            }
            moves += if line == own_line { 2 } else { line.abs_diff(own_line) as u32 };
        }
        moves - 2 * ends.iter().map(|ends| ends.count_ones()).sum::<u32>()
    }
}

fn along_and_across(board: &Board, cell: usize) -> [usize; 2] {
    let (column, row) = (cell % board.width, cell / board.width);
    if board.width >= board.height { [column, row] } else { [row, column] }
}
