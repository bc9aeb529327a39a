//! A goal that leaves cells free or repeats labels, with the tiles of one board.
//!
//! In a position, tiles with one label all have the first of its homes. Tiles whose label the goal lacks all have one of
//! the free cells, and the blank has another, unless the goal places it.

use super::{Board, board::MAX_CELLS};

pub(crate) struct Partial {
    /// What each cell must hold, unless it is free.
    wanted: Vec<Option<u8>>,
    /// The cells on which the blank may end.
    pub blanks: Vec<usize>,
    /// The homes of the labels that the goal and the board have once each.
    pub singles: Vec<usize>,
    /// By a tile's name and cell: its distance from the nearest home, if every tile of that name must end on one.
    distances: Vec<Vec<u32>>,
}

impl Board {
    /// The board for a goal in which `None` is a free cell, and the position of these tiles.
    pub fn partial(
        width: usize,
        height: usize,
        goal: &[Option<u32>],
        tiles: &[Option<u32>],
    ) -> Result<(Self, Vec<u8>), String> {
        let cells = width.saturating_mul(height);
        ensure!(cells <= MAX_CELLS, "a {width}x{height} board has more than {MAX_CELLS} cells");
        ensure!(goal.len() == cells && tiles.len() == cells, "the board or the goal does not have {cells} cells");
        let count = |among: &[Option<u32>], label: Option<u32>| among.iter().filter(|&&other| other == label).count();
        ensure!(count(tiles, Some(0)) == 1, "the board does not have one blank");
        for &label in goal.iter().filter(|label| label.is_some()) {
            ensure!(count(tiles, label) >= count(goal, label), "the board lacks a tile {}", label.unwrap_or(0));
        }
        let homes = |label: Option<u32>| (0..cells).filter(move |&cell| goal[cell] == label);
        let blanks: Vec<usize> = homes(Some(0).filter(|_| goal.contains(&Some(0)))).collect();
        let home = *blanks.last().ok_or("the goal has no cell for the blank")?;
        let mut whole: Vec<u32> = (1..cells as u32).collect();
        whole.insert(home, 0);
        let mut board = Self::new(width, height, &whole)?;

        // A tile that the goal has no home for needs a free cell beside the blank's, so this is not `home`.
        let name = |&label: &Option<u32>| match label {
            Some(0) => home as u8,
            _ => homes(label).next().or(homes(None).next()).unwrap_or(home) as u8,
        };
        let is_exact = |cell: &usize| {
            goal[*cell].is_some_and(|label| label != 0) && count(tiles, goal[*cell]) == count(goal, goal[*cell])
        };
        let nearest = |named: usize, cell| homes(goal[named]).map(|home| board.apart(cell, home) as u32).min();
        let distances =
            |named| (0..cells).map(|cell| nearest(named, cell).filter(|_| is_exact(&named)).unwrap_or(0)).collect();
        board.partial = Some(Partial {
            wanted: goal.iter().map(|label| label.map(|_| name(label))).collect(),
            singles: (0..cells).filter(is_exact).filter(|&cell| count(goal, goal[cell]) == 1).collect(),
            distances: (0..cells).map(distances).collect(),
            blanks,
        });
        Ok((board, tiles.iter().map(name).collect()))
    }
}

impl Partial {
    pub fn is_met(&self, position: &[u8]) -> bool {
        self.wanted.iter().zip(position).all(|(wanted, held)| wanted.is_none_or(|wanted| wanted == *held))
    }

    /// The position needs at least this many single-tile moves, since each brings one tile one cell nearer at best.
    pub fn steps(&self, position: &[u8]) -> u32 {
        position.iter().enumerate().map(|(cell, &name)| self.distances[usize::from(name)][cell]).sum()
    }

    /// Whether any moves lead to the goal. `keeps_parity` says that of a position with a name for each tile.
    pub fn is_solvable(&self, board: &Board, position: &[u8], keeps_parity: impl Fn(&Board, &[u8]) -> bool) -> bool {
        let (blank, is_line) = (board.blank(position), board.width.min(board.height) == 1);
        let has_twins = (0..board.cells).any(|cell| position[..cell].contains(&position[cell]));
        self.blanks.iter().any(|&end| {
            let mut moved = position.to_vec();
            if is_line {
                // Only the blank can change its place in the order.
                let name = moved.remove(blank);
                moved.insert(end, name);
                return self.is_met(&moved);
            }
            // With no twins, the one tile that may be free takes whichever free cell the blank leaves.
            let swapped = |name: u8| {
                if usize::from(name) == end {
                    board.home
                } else if usize::from(name) == board.home {
                    end
                } else {
                    name.into()
                }
            };
            moved.iter_mut().for_each(|name| *name = swapped(*name) as u8);
            has_twins || keeps_parity(&board.with_home(end), &moved)
        })
    }
}
