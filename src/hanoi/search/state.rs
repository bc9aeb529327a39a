//! Positions as bit sets, for search.

use crate::hanoi::Move;

const fn bits_per_disc(pegs: usize) -> usize {
    (pegs - 1).ilog2() as usize + 1
}

/// The most discs that a key holds.
pub(super) const fn max_discs(pegs: usize) -> usize {
    64 / bits_per_disc(pegs)
}

/// The set of discs on each peg.
///
/// A key has a field of `BITS` bits for the peg of each disc, the smallest disc lowest, so that most moves stay
/// close in a sorted list. A set has the lowest bit of each of its discs' fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct State<const PEGS: usize>(pub [u64; PEGS]);

impl<const PEGS: usize> State<PEGS> {
    pub(super) const BITS: usize = bits_per_disc(PEGS);

    /// The set of the smallest `discs` discs.
    pub(super) fn all(discs: usize) -> u64 {
        (0..discs).map(|disc| 1 << (disc * Self::BITS)).sum()
    }

    pub(super) fn new(peg_of: &[u8]) -> Self {
        let mut sets = [0; PEGS];
        for (disc, &peg) in peg_of.iter().enumerate() {
            sets[usize::from(peg)] |= 1 << (disc * Self::BITS);
        }
        Self(sets)
    }

    #[inline(always)]
    pub(super) fn key(self) -> u64 {
        (0..PEGS).map(|peg| self.0[peg] * peg as u64).sum()
    }

    /// `all` is the set of every disc.
    #[inline(always)]
    pub(super) fn from_key(key: u64, all: u64) -> Self {
        let mut sets = [all; PEGS];
        for (peg, set) in sets.iter_mut().enumerate() {
            for bit in 0..Self::BITS {
                *set &= if peg >> bit & 1 == 1 { key } else { !key } >> bit;
            }
        }
        Self(sets)
    }

    /// Between any two pegs that are not both empty there is exactly one move: that of their smallest disc.
    #[inline(always)]
    pub(super) fn for_each_neighbour(self, mut visit: impl FnMut(Self)) {
        for one in 0..PEGS {
            for other in one + 1..PEGS {
                let both = self.0[one] | self.0[other];
                if both != 0 {
                    let (mut next, smallest) = (self, both & both.wrapping_neg());
                    next.0[one] ^= smallest;
                    next.0[other] ^= smallest;
                    visit(next);
                }
            }
        }
    }

    /// The move that leads to a neighbour.
    pub(super) fn move_to(self, next: Self) -> Move {
        let peg = |has: Self, lacks: Self| (0..PEGS).find(|&peg| has.0[peg] > lacks.0[peg]).expect("one disc moved");
        let (from, to) = (peg(self, next), peg(next, self));
        Move { disc: self.0[from].trailing_zeros() / Self::BITS as u32 + 1, from: from as u8, to: to as u8 }
    }
}
