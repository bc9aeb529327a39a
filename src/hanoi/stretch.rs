//! A run of moves, described in a few bytes however long it is.

use super::{Move, Position, frame_stewart, three_pegs};
use num_bigint::BigUint;

/// Carries the discs `above + 1 ..= above + discs`, stacked, from one peg to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stretch {
    above: u32,
    discs: u32,
    from: u8,
    to: u8,
    /// A bit for each other peg that it may use.
    spares: u32,
    /// Never go straight between `from` and `to`, and so pass through every position.
    tour: bool,
}

impl From<Move> for Stretch {
    fn from(Move { disc, from, to }: Move) -> Self {
        Self { above: disc - 1, discs: 1, from, to, spares: 0, tour: false }
    }
}

impl Stretch {
    /// The smallest `discs` discs, by the Frame-Stewart strategy, which on three pegs is the usual recursion.
    pub(super) fn tower(pegs: usize, discs: usize, from: u8, to: u8) -> Self {
        let spares = ((1 << pegs) - 1) ^ (1 << from) ^ (1 << to);
        Self { above: 0, discs: discs as u32, from, to, spares, tour: false }
    }

    pub(super) fn tour(discs: usize, from: u8, to: u8) -> Self {
        Self { tour: true, ..Self::tower(3, discs, from, to) }
    }

    fn pegs(self) -> usize {
        self.spares.count_ones() as usize + 2
    }

    fn first_spare(self) -> u8 {
        self.spares.trailing_zeros() as u8
    }

    pub(crate) fn length(self) -> BigUint {
        match self.discs {
            discs if self.tour => BigUint::from(3u8).pow(discs) - 1u8,
            discs @ 0..=1 => discs.into(),
            discs => frame_stewart::length(self.pegs(), discs as usize),
        }
    }

    /// The length, where it is plain that it is no more than `limit`.
    pub(crate) fn length_within(self, limit: u32) -> Option<u32> {
        let too_long = self.discs > if self.pegs() == 3 { 32 } else { limit };
        (!too_long).then(|| u32::try_from(self.length()).ok()).flatten().filter(|&length| length <= limit)
    }

    /// Leaves `position` as this stretch would.
    pub(super) fn apply(self, position: &mut Position) {
        position.peg_of[self.above as usize..][..self.discs as usize].fill(self.to);
    }

    fn single_move(self) -> Option<Move> {
        (self.discs == 1 && !self.tour).then_some(Move { disc: self.above + 1, from: self.from, to: self.to })
    }

    /// Pushes the shorter stretches that make up this one, which is longer than one move, so that they pop in order.
    pub(crate) fn split_onto(self, stack: &mut Vec<Self>) {
        let (Self { above, discs, from, to, spares, .. }, spare) = (self, self.first_spare());
        let mut push = |parts: &[Self]| stack.extend(parts.iter().rev().filter(|part| part.discs > 0));
        if self.tour {
            let largest = |from, to| Move { disc: above + discs, from, to }.into();
            let over = Self { discs: discs - 1, ..self };
            return push(&[over, largest(from, spare), Self { from: to, to: from, ..over }, largest(spare, to), over]);
        }
        let parked = frame_stewart::parked(self.pegs(), discs as usize) as u32;
        let others = spares ^ (1 << spare);
        push(&[
            Self { discs: parked, to: spare, spares: others | 1 << to, ..self },
            Self { above: above + parked, discs: discs - parked, spares: others, ..self },
            Self { discs: parked, from: spare, spares: others | 1 << from, ..self },
        ]);
    }
}

/// The moves of a stack of stretches, in memory that grows with the discs and not with the moves.
pub(crate) struct Moves {
    stack: Vec<Stretch>,
    /// A three-peg tower that is being counted through.
    counter: Option<(u32, three_pegs::GrayCode)>,
}

impl Moves {
    pub(super) fn new(stack: Vec<Stretch>) -> Self {
        Self { stack, counter: None }
    }
}

impl IntoIterator for Stretch {
    type Item = Move;
    type IntoIter = Moves;

    fn into_iter(self) -> Moves {
        Moves::new(vec![self])
    }
}

impl Iterator for Moves {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        loop {
            if let Some((above, counter)) = &mut self.counter
                && let Some(step) = counter.next()
            {
                return Some(Move { disc: step.disc + *above, ..step });
            }
            let next = self.stack.pop()?;
            if let Some(step) = next.single_move() {
                return Some(step);
            } else if next.pegs() == 3 && !next.tour && next.discs < u64::BITS {
                let counter = three_pegs::GrayCode::new(next.discs, next.from, next.first_spare(), next.to);
                self.counter = Some((next.above, counter));
            } else {
                next.split_onto(&mut self.stack);
            }
        }
    }
}
