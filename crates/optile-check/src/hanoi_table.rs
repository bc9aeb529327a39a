//! Proves a Tower of Hanoi table right, from the documented format and the rules of the puzzle alone.
//!
//! An entry is a position's distance from the goal, or 255 for any distance from 255 up. Three invariants hold:
//!
//! 1. The goal's positions have the value 0, and no others do.
//! 2. A move changes the value by at most 1.
//! 3. Every position with a value from 1 to 254 has a move to a lower one.
//!
//! By 1 and 2 no value exceeds the true distance. By 3 a path of that length exists.

use rayon::prelude::*;
use serde::Deserialize;

const FAR: u8 = 255;
const MOST_PEGS: usize = 26;
/// The positions checked between two calls of `proceed`, roughly.
const ENTRIES_AT_ONCE: usize = 1 << 22;

#[derive(Deserialize)]
struct About {
    pegs: usize,
    discs: u32,
    /// The peg of each disc as a letter, the largest disc first; or `clear`, for any position with pegs A and B empty.
    goal: String,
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
    let About { pegs, discs, goal } = About::deserialize(about).map_err(|cause| cause.to_string())?;
    let entries = pegs.checked_pow(discs).filter(|entries| entries.div_ceil(8) == table.len() / 8);
    let entries = entries.filter(|&entries| entries <= table.len() && (3..=MOST_PEGS).contains(&pegs));
    let entries = entries.ok_or("its header describes no table of this length")?;
    let goal_pegs: Vec<usize> = goal.bytes().rev().map(|letter| letter.wrapping_sub(b'A').into()).collect();
    let is_clear = goal == "clear";
    ensure!(
        is_clear || goal_pegs.len() == discs as usize && goal_pegs.iter().all(|&peg| peg < pegs),
        "its goal is no position"
    );

    // A position's number has a digit in base `pegs` for each disc, the smallest disc lowest. A byte is the value plus 1.
    let worth: Vec<usize> = (0..discs).map(|disc| pegs.pow(disc)).collect();
    let value_of = |position: usize| table[position].wrapping_sub(1);
    let check = |position: usize, peg_of: &[usize]| -> Result<(), String> {
        let value = value_of(position);
        let is_goal = if is_clear { peg_of.iter().all(|&peg| peg >= 2) } else { peg_of == goal_pegs };
        ensure!(is_goal == (value == 0), "position {position} has the value {value}, and exactly the goal has 0");
        // A disc may move if no smaller one is on its peg, and to any peg with no smaller one.
        let (mut free, mut least) = ((1u32 << pegs) - 1, FAR);
        for (&from, worth) in peg_of.iter().zip(&worth) {
            if free >> from & 1 == 0 {
                continue;
            }
            free ^= 1 << from;
            for to in (0..pegs).filter(|to| free >> to & 1 == 1) {
                let after = value_of(position - from * worth + to * worth);
                ensure!(
                    after.abs_diff(value) <= 1,
                    "a move from position {position} changes its value, {value}, to {after}"
                );
                least = least.min(after);
            }
            if free.is_power_of_two() {
                break;
            }
        }
        ensure!(is_goal || value == FAR || least < value, "position {position} has no move to a lower value");
        Ok(())
    };
    let check_run = |first: usize| {
        let mut peg_of: Vec<usize> = worth.iter().map(|worth| first / worth % pegs).collect();
        (first..entries.min(first + ENTRIES_AT_ONCE / 64)).try_for_each(|position| {
            check(position, &peg_of)?;
            for peg in &mut peg_of {
                *peg = if *peg + 1 == pegs { 0 } else { *peg + 1 };
                if *peg != 0 {
                    break;
                }
            }
            Ok::<(), String>(())
        })
    };
    for first in (0..entries).step_by(ENTRIES_AT_ONCE) {
        if !proceed(first, entries) {
            return Ok(None);
        }
        (0..64).into_par_iter().try_for_each(|run| check_run(first + run * (ENTRIES_AT_ONCE / 64)))?;
    }
    Ok(Some(entries as u64))
}
