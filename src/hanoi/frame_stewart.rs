//! The Frame-Stewart strategy: park the top discs using every peg, move the rest using one peg fewer, and
//! bring the parked discs back.
//!
//! At its best, `C(t + pegs - 3, pegs - 3)` of the discs move `2^t` times each, for t = 0, 1, 2 and so on.

use num_bigint::BigUint;

/// How many discs can move at most `2^(levels - 1)` times each: `C(levels + pegs - 3, pegs - 2)`.
fn capacity(pegs: usize, levels: usize) -> usize {
    (0..pegs - 2).fold(1, |product, factor| product * (levels + factor) / (factor + 1))
}

/// The moves that a tower takes. On three pegs that is `2^discs - 1`.
pub(crate) fn length(pegs: usize, discs: usize) -> BigUint {
    if pegs == 3 {
        return (BigUint::from(1u8) << discs) - 1u8;
    }
    let placed = |levels| capacity(pegs, levels).min(discs);
    let levels = (0..).take_while(|&level| placed(level) < discs);
    levels.map(|level| BigUint::from(placed(level + 1) - placed(level)) << level).sum()
}

/// How many of two or more discs to park.
pub(super) fn parked(pegs: usize, discs: usize) -> usize {
    if pegs == 3 {
        return discs - 1;
    }
    let full_levels = (1..).take_while(|&levels| capacity(pegs, levels) < discs).count();
    capacity(pegs, full_levels).min(discs - capacity(pegs - 1, full_levels))
}
