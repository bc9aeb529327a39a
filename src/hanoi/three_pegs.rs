//! What has a closed form on three pegs.

use super::{Move, Position, Stretch};
use num_bigint::BigUint;

/// The moves of a tower without recursion: move k shifts the disc whose bit changes in the Gray code of k.
pub(super) struct GrayCode {
    numbers: std::ops::Range<u64>,
    /// In the order in which the smallest disc visits them backwards.
    pegs: [u8; 3],
}

impl GrayCode {
    /// For up to 63 discs.
    pub(super) fn new(discs: u32, from: u8, spare: u8, to: u8) -> Self {
        Self { numbers: 1..1 << discs, pegs: if discs % 2 == 1 { [from, spare, to] } else { [from, to, spare] } }
    }
}

impl Iterator for GrayCode {
    type Item = Move;

    fn next(&mut self) -> Option<Move> {
        let k = self.numbers.next()?;
        let peg = |number: u64| self.pegs[(number % 3) as usize];
        Some(Move { disc: k.trailing_zeros() + 1, from: peg(k & (k - 1)), to: peg((k | (k - 1)) + 1) })
    }
}

fn third(one: u8, other: u8) -> u8 {
    3 - one - other
}

/// The one shortest way to stack some discs on a peg, as the moves that are not part of a tower, the largest first.
/// After each of them, the smaller discs follow as a tower from the third peg.
struct Gathering(Vec<Move>);

impl Gathering {
    fn new(peg_of: &[u8], mut target: u8) -> Self {
        let mut moves = Vec::new();
        for (index, &peg) in peg_of.iter().enumerate().rev() {
            if peg != target {
                moves.push(Move { disc: index as u32 + 1, from: peg, to: target });
                target = third(peg, target);
            }
        }
        Self(moves)
    }

    /// A disc and the tower that follows it take `2^(disc - 1)` moves, so each sets one bit.
    fn length(&self) -> BigUint {
        let mut length = BigUint::ZERO;
        self.0.iter().for_each(|step| length.set_bit(u64::from(step.disc - 1), true));
        length
    }

    fn forwards(&self) -> impl Iterator<Item = Stretch> {
        self.0.iter().rev().flat_map(|&step| [step.into(), smaller(step, third(step.from, step.to), step.to)])
    }

    fn backwards(&self) -> impl Iterator<Item = Stretch> {
        self.0.iter().flat_map(|&step| {
            [smaller(step, step.to, third(step.from, step.to)), Move { from: step.to, to: step.from, ..step }.into()]
        })
    }
}

/// The tower of the discs smaller than the one that moves.
fn smaller(step: Move, from: u8, to: u8) -> Stretch {
    Stretch::tower(3, step.disc as usize - 1, from, to)
}

/// A shortest path between two different positions and its length, in linear time.
///
/// The largest misplaced disc goes home either at once or by way of the third peg, and each choice fixes the rest.
pub(super) fn shortest_path(start: &Position, goal: &Position) -> (Vec<Stretch>, BigUint) {
    let rest = start.largest_misplaced(goal) - 1;
    let direct = Move { disc: rest as u32 + 1, from: start.peg_of[rest], to: goal.peg_of[rest] };
    let (from, to, spare) = (direct.from, direct.to, third(direct.from, direct.to));
    let route = |before_peg, middle: &[Stretch], after_peg| {
        let before = Gathering::new(&start.peg_of[..rest], before_peg);
        let after = Gathering::new(&goal.peg_of[..rest], after_peg);
        let length = before.length() + middle.iter().map(|part| part.length()).sum::<BigUint>() + after.length();
        (before.forwards().chain(middle.iter().copied()).chain(after.backwards()).collect(), length)
    };
    let once = route(spare, &[direct.into()], spare);
    let detour =
        [Move { to: spare, ..direct }.into(), smaller(direct, to, from), Move { from: spare, ..direct }.into()];
    let twice = route(to, &detour, from);
    if twice.1 < once.1 { twice } else { once }
}
