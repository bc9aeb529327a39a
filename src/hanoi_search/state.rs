//! Positions as bit sets, for search.

use crate::hanoi::Move;

const fn bits_per_disc(pegs: usize) -> usize {
    (pegs - 1).ilog2() as usize + 1
}

/// The most discs that a key holds.
pub(super) const fn max_discs(pegs: usize) -> usize {
    64 / bits_per_disc(pegs)
}

/// The set of discs on each peg. Bit 0 is the smallest disc.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct State<const PEGS: usize>(pub [u32; PEGS]);

impl<const PEGS: usize> State<PEGS> {
    pub(super) fn new(peg_of: &[u8]) -> Self {
        let mut sets = [0; PEGS];
        for (disc, &peg) in peg_of.iter().enumerate() {
            sets[usize::from(peg)] |= 1 << disc;
        }
        Self(sets)
    }

    /// Field `b` of a key, `max_discs` bits wide, is the set of discs whose peg number has bit `b`.
    #[inline]
    pub(super) fn key(self) -> u64 {
        let mut key = 0;
        for (peg, &set) in self.0.iter().enumerate() {
            for bit in (0..bits_per_disc(PEGS)).filter(|bit| peg >> bit & 1 == 1) {
                key |= u64::from(set) << (bit * max_discs(PEGS));
            }
        }
        key
    }

    #[inline]
    pub(super) fn from_key(key: u64, discs: usize) -> Self {
        Self(std::array::from_fn(|peg| {
            (0..bits_per_disc(PEGS)).fold(((1u64 << discs) - 1) as u32, |set, bit| {
                let field = (key >> (bit * max_discs(PEGS))) as u32;
                set & if peg >> bit & 1 == 1 { field } else { !field }
            })
        }))
    }

    /// Between any two pegs that are not both empty there is exactly one move: that of their smallest disc.
    #[inline]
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
        Move { disc: self.0[from].trailing_zeros() + 1, from: from as u8, to: to as u8 }
    }

    /// The same for all positions that differ only in the order of the pegs after the first.
    #[inline]
    pub(super) fn sorted(mut self) -> Self {
        for end in 2..PEGS {
            for peg in (1..end).rev() {
                let (left, right) = (self.0[peg], self.0[peg + 1]);
                (self.0[peg], self.0[peg + 1]) = (left.max(right), left.min(right));
            }
        }
        self
    }
}
