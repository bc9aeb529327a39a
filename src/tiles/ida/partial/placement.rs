//! Numbers the *placements* of some classes on up to 64 cells. Each class is a set of cells, as a bit mask.
//!
//! A placement's number has a digit for each class, the first highest: the colexicographic rank of its set among the cells
//! that the earlier classes leave.

use crate::tiles::pdb::cells_of;

/// `CHOOSE[n][k]` is the binomial coefficient.
static CHOOSE: [[u64; 65]; 65] = {
    let mut choose = [[0; 65]; 65];
    let mut at = 0;
    while at < 65 * 65 {
        let (n, k) = (at / 65, at % 65);
        choose[n][k] = if k == 0 || n == 0 { (k == 0) as u64 } else { choose[n - 1][k - 1] + choose[n - 1][k] };
        at += 1;
    }
    choose
};

#[derive(Clone)]
pub(crate) struct Numbering {
    all_cells: u64,
    /// For each class, its tiles and the number of their sets.
    digits: Vec<(usize, u64)>,
}

impl Numbering {
    pub(crate) const MAX_CELLS: usize = 64;

    /// For classes of these many tiles.
    pub(crate) fn new(cells: usize, tiles: impl IntoIterator<Item = usize>) -> Self {
        let digit =
            |left: &mut usize, tiles: usize| Some((tiles, CHOOSE[std::mem::replace(left, *left - tiles)][tiles]));
        Self { all_cells: u64::MAX >> (64 - cells), digits: tiles.into_iter().scan(cells, digit).collect() }
    }

    /// The number of placements. It saturates.
    pub(crate) fn count(&self) -> u64 {
        self.digits.iter().fold(1, |count, digit| count.saturating_mul(digit.1))
    }

    #[inline(always)]
    pub(crate) fn number(&self, masks: impl IntoIterator<Item = u64>) -> usize {
        let (mut free, mut number) = (self.all_cells, 0);
        for (mask, &(_, sets)) in masks.into_iter().zip(&self.digits) {
            let (mut left, mut taken) = (mask, 0);
            number *= sets;
            while left != 0 {
                taken += 1;
                number += CHOOSE[(free & (left - 1) & !left).count_ones() as usize][taken];
                left &= left - 1;
            }
            free ^= mask;
        }
        number as usize
    }

    /// Writes each class's mask in the placement with this number.
    #[inline(always)]
    pub(crate) fn placement(&self, number: usize, masks: &mut [u64]) {
        let mut rest = number as u64;
        for (rank, &(_, sets)) in masks.iter_mut().zip(&self.digits).rev() {
            (*rank, rest) = (rest % sets, rest / sets);
        }
        let mut free = self.all_cells;
        for (mask, &(tiles, _)) in masks.iter_mut().zip(&self.digits) {
            let mut rank = std::mem::take(mask);
            for taken in (1..=tiles).rev() {
                let place = if taken == 1 {
                    rank as usize
                } else {
                    (0..).take_while(|&n| CHOOSE[n + 1][taken] <= rank).count()
                };
                rank -= CHOOSE[place][taken];
                *mask |= 1 << cells_of(free).nth(place).expect("the rank is that of a set of free cells");
            }
            free ^= *mask;
        }
    }
}
