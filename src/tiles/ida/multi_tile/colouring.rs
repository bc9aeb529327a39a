//! Tiles painted in up to four colours, and the ranks of the sequences that they can form.

use crate::Size;
use hashbrown::HashMap;
use std::sync::OnceLock;

/// The ways to cut the goal into areas of one colour.
#[derive(Clone, Copy)]
pub(super) enum Scheme {
    Rows,
    Columns,
    Corners,
    Diagonals,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Colouring {
    pub size: Size,
    pub home: usize,
    /// By label. The blank's is 0.
    colours: Vec<u8>,
}

/// How many tiles have each colour.
type Mix = [u8; 4];

impl Colouring {
    /// Puts the goal's cells in the scheme's order, and cuts that into equal parts.
    pub(super) fn new(size: Size, home: usize, scheme: Scheme, parts: usize) -> Self {
        let mut cells: Vec<usize> = (0..size.cells()).collect();
        cells.sort_by_key(|&cell| {
            let (x, y) = size.xy(cell);
            match scheme {
                Scheme::Rows => (y, x),
                Scheme::Columns => (x, y),
                Scheme::Corners => (2 * x / size.width(), y),
                Scheme::Diagonals => (x + y, x),
            }
        });
        let mut colours = vec![0; size.cells()];
        for (place, cell) in cells.into_iter().enumerate().filter(|&(_, cell)| cell != home) {
            colours[cell] = (place * parts / size.cells()) as u8;
        }
        Self { size, home, colours }
    }

    /// The goal's colours row by row, with `_` for the blank.
    pub(super) fn drawing(&self) -> String {
        let mark = |(cell, &colour): (usize, &u8)| if cell == self.home { '_' } else { char::from(b'a' + colour) };
        self.colours.iter().enumerate().map(mark).collect()
    }

    /// A board's colours, two bits a cell.
    pub(super) fn paint(&self, labels: impl Iterator<Item = usize>) -> u32 {
        labels.enumerate().map(|(cell, label)| u32::from(self.colours[label]) << (2 * cell)).sum()
    }

    fn mix(&self) -> Mix {
        let mut mix = mix_of(self.paint(0..self.size.cells()), self.size.cells());
        mix[0] -= 1;
        mix
    }

    /// The number of sequences of the tiles' colours.
    pub(super) fn sequences(&self) -> usize {
        let factorial = |n: u8| (1..=u64::from(n)).product::<u64>();
        (factorial(self.size.cells() as u8 - 1) / self.mix().map(factorial).iter().product::<u64>()) as usize
    }
}

fn mix_of(sequence: u32, length: usize) -> Mix {
    let mut mix = [0; 4];
    (0..length).for_each(|at| mix[(sequence >> (2 * at) & 3) as usize] += 1);
    mix
}

const TAIL_TILES: usize = 8;

/// All sequences of one length up to [`TAIL_TILES`], in rising order within each mix.
struct Tails {
    ranks: Vec<u16>,
    by_mix: HashMap<Mix, Vec<u16>>,
}

impl Tails {
    fn of(length: usize) -> &'static Self {
        static TAILS: [OnceLock<Tails>; TAIL_TILES + 1] = [const { OnceLock::new() }; TAIL_TILES + 1];
        TAILS[length].get_or_init(|| {
            let mut by_mix: HashMap<Mix, Vec<u16>> = HashMap::new();
            let rank = |tail: u32| {
                let alike = by_mix.entry(mix_of(tail, length)).or_default();
                alike.push(tail as u16);
                alike.len() as u16 - 1
            };
            Self { ranks: (0..1 << (2 * length)).map(rank).collect(), by_mix }
        })
    }
}

/// The sequences that share all but their lowest 16 bits.
pub(super) struct Run {
    pub first_rank: usize,
    pub head: u32,
    pub tails: &'static [u16],
}

/// Numbers a colouring's sequences in rising order.
pub(super) struct Ranks {
    by_head: Vec<u32>,
    by_tail: &'static [u16],
    pub runs: Vec<Run>,
}

impl Ranks {
    pub(super) fn new(colouring: &Colouring) -> Self {
        let (tiles, mix) = (colouring.size.cells() - 1, colouring.mix());
        let (tails, head_tiles) = (Tails::of(tiles.min(TAIL_TILES)), tiles.saturating_sub(TAIL_TILES));
        let (mut by_head, mut runs, mut first_rank) = (Vec::new(), Vec::new(), 0);
        for head in 0..1 << (2 * head_tiles) {
            by_head.push(first_rank as u32);
            let used = mix_of(head, head_tiles);
            let rest: Mix = std::array::from_fn(|colour| mix[colour].wrapping_sub(used[colour]));
            if let Some(tails) = tails.by_mix.get(&rest) {
                runs.push(Run { first_rank, head: head << 16, tails });
                first_rank += tails.len();
            }
        }
        Self { by_head, by_tail: &tails.ranks, runs }
    }

    #[inline(always)]
    pub(super) fn of(&self, sequence: u32) -> usize {
        self.by_head[sequence as usize >> 16] as usize + usize::from(self.by_tail[sequence as usize & 0xffff])
    }
}
