//! Proves a partial goal's table right, from the documented format and the rules of the puzzle alone.
//!
//! An entry is the distance of a placement of some tiles and the blank, or 255 for any distance from 255 up and for none.
//! A *region* is the entries that moves which do not count join. Three invariants hold:
//!
//! 1. A region has one value, which is 0 exactly if it holds a goal.
//! 2. A move that counts changes the value by at most 1.
//! 3. Every region with a value from 1 to 254 has a move to a lower one.
//!
//! By 1 and 2 no value exceeds the true distance. By 3 a path of that length exists.

use rayon::prelude::*;
use serde::Deserialize;

const FAR: u8 = 255;
/// The placements checked between two calls of `proceed`.
const PLACEMENTS_AT_ONCE: usize = 1 << 15;
/// The cell of no tile in the table.
const OTHER: u8 = u8::MAX;

#[derive(Deserialize)]
struct About {
    size: String,
    /// `stm`, `mtm`, or `additive` for the single-tile moves of the table's own tiles.
    counted: String,
    /// A character a cell: a letter for each class of tiles, `_` where the blank may end, and else `.`.
    goal: String,
}

/// A placement is the class on each cell.
struct Placements {
    /// The tiles of each class.
    tiles: Vec<usize>,
    cells: usize,
    /// `choose[n][k]` is the binomial coefficient.
    choose: Vec<Vec<usize>>,
}

impl Placements {
    /// The sets that each class can have among the cells that the earlier ones leave.
    fn radices(&self) -> impl Iterator<Item = usize> {
        self.tiles
            .iter()
            .scan(self.cells, |left, &tiles| Some(self.choose[std::mem::replace(left, *left - tiles)][tiles]))
    }

    fn number(&self, placement: &[u8]) -> usize {
        (0..).zip(self.radices()).fold(0, |number, (class, radix)| {
            let places =
                placement.iter().filter(|&&other| other >= class).enumerate().filter(|(_, other)| **other == class);
            number * radix + places.zip(1..).map(|((place, _), taken)| self.choose[place][taken]).sum::<usize>()
        })
    }

    fn placement(&self, number: usize) -> Vec<u8> {
        let (mut placement, mut weight) = (vec![OTHER; self.cells], self.radices().product::<usize>());
        for ((class, &tiles), radix) in (0..).zip(&self.tiles).zip(self.radices()) {
            weight /= radix;
            let (mut rank, mut taken) = (number / weight % radix, tiles);
            let free: Vec<usize> = (0..self.cells).filter(|&cell| placement[cell] == OTHER).collect();
            for (place, &cell) in free.iter().enumerate().rev() {
                if taken > 0 && self.choose[place][taken] <= rank {
                    (placement[cell], rank, taken) = (class, rank - self.choose[place][taken], taken - 1);
                }
            }
        }
        placement
    }
}

/// Gives the number of entries proved, or `None` once `proceed`, which hears of the work done and in all, says no.
///
/// # Errors
/// The first fault in the table or in its description.
pub fn prove(
    about: &serde_json::Value,
    table: &[u8],
    proceed: &(dyn Fn(usize, usize) -> bool + Sync),
) -> Result<Option<u64>, String> {
    let About { size, counted, goal } = About::deserialize(about).map_err(|cause| cause.to_string())?;
    let (cells, width) =
        (goal.len(), size.split('x').next().and_then(|width| width.parse::<usize>().ok()).unwrap_or(0));
    ensure!(
        (1..=64).contains(&cells) && width > 0 && size == format!("{width}x{}", cells / width) && cells % width == 0,
        "its goal is no {size} board"
    );
    ensure!(["stm", "mtm", "additive"].contains(&&*counted), "it counts an unknown kind of move");
    let solved: Vec<u8> =
        goal.bytes().map(|mark| if mark.is_ascii_lowercase() { mark - b'a' } else { OTHER }).collect();
    let classes = solved.iter().filter(|&&class| class != OTHER).max().map_or(0, |last| last + 1);
    let tiles = (0..classes).map(|class| solved.iter().filter(|&&other| other == class).count()).collect();
    let mut choose = vec![vec![0; cells + 1]; cells + 1];
    for (n, k) in (0..=cells).flat_map(|n| (0..=n).map(move |k| (n, k))) {
        choose[n][k] = if k == 0 { 1 } else { choose[n - 1][k - 1] + choose[n - 1][k] };
    }
    let placements = Placements { tiles, cells, choose };
    let entries = placements.radices().try_fold(cells, usize::checked_mul);
    let entries = entries.filter(|entries| entries.div_ceil(8) == table.len() / 8 && *entries <= table.len());
    let count = entries.ok_or("its header describes no table of this length")? / cells;

    let step = |cell: usize, direction: usize| {
        let (left, right) = (!cell.is_multiple_of(width), !(cell + 1).is_multiple_of(width));
        [
            cell.checked_sub(width),
            Some(cell + width).filter(|&below| below < cells),
            left.then(|| cell - 1),
            right.then_some(cell + 1),
        ][direction]
    };
    let check = |number: usize| -> Result<u64, String> {
        let (placement, mut is_checked) = (placements.placement(number), vec![false; cells]);
        let (mut moved, mut region) = (placement.clone(), Vec::new());
        for first in (0..cells).filter(|&cell| placement[cell] == OTHER) {
            let (value, mut least, mut has_goal) = (table[number * cells + first], FAR, false);
            if std::mem::replace(&mut is_checked[first], true) {
                continue;
            }
            region.push(first);
            while let Some(start) = region.pop() {
                ensure!(table[number * cells + start] == value, "a region of placement {number} has two values");
                has_goal |= placement == solved && goal.as_bytes()[start] == b'_';
                for direction in 0..4 {
                    let mut blank = start;
                    moved.copy_from_slice(&placement);
                    while let Some(cell) = step(blank, direction).filter(|_| blank == start || counted == "mtm") {
                        if counted == "additive" && moved[cell] == OTHER {
                            region.extend((!std::mem::replace(&mut is_checked[cell], true)).then_some(cell));
                            break;
                        }
                        moved.swap(blank, cell);
                        blank = cell;
                        let after =
                            table[if moved == placement { number } else { placements.number(&moved) } * cells + cell];
                        ensure!(
                            after.abs_diff(value) <= 1,
                            "a move from placement {number} changes its value, {value}, to {after}"
                        );
                        least = least.min(after);
                    }
                }
            }
            ensure!(has_goal == (value == 0), "placement {number} has the value {value}, and exactly the goals have 0");
            ensure!(has_goal || value == FAR || least < value, "placement {number} has no move to a lower value");
        }
        Ok(placement.iter().filter(|&&class| class == OTHER).count() as u64)
    };
    let mut proved = 0;
    for first in (0..count).step_by(PLACEMENTS_AT_ONCE) {
        if !proceed(first, count) {
            return Ok(None);
        }
        proved +=
            (first..count.min(first + PLACEMENTS_AT_ONCE)).into_par_iter().map(check).sum::<Result<u64, String>>()?;
    }
    Ok(Some(proved))
}
