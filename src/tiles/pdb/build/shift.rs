//! What a move does to a whole bitset of orders at once.
//!
//! A move takes a tile out of one slot and puts it into another, which changes only the digits of the
//! slots between. Among slots 4 and up that moves whole lanes. Among slots 0 to 4 it moves bits in the
//! same way in every lane of a plane, which is a few masks and rotations. Any move is one of each at most.

use crate::tiles::pdb::{
    Word,
    orders::{LANE_BITS, Orders},
};
use itertools::Itertools;
use std::collections::BTreeMap;

/// The slot that both kinds of step can reach.
const PIVOT: usize = 4;

/// `target[plane to] |= (source[plane from] & mask).rotate_left(by)`.
struct Term {
    from: usize,
    to: usize,
    mask: u32,
    by: u32,
}

enum Step {
    Bits {
        plane: usize,
        terms: Vec<Term>,
    },
    /// The source of each lane.
    Lanes(Vec<u16>),
}

pub(super) struct Shift {
    steps: Vec<Step>,
}

impl Shift {
    /// The shifts between all slots at most `reach` apart, indexed by `8 * from + to`.
    pub(super) fn all(orders: &Orders, reach: usize) -> Vec<Self> {
        let slots_by_id = (0..orders.tiles as u8).permutations(orders.tiles).collect_vec();
        let shift = |from: usize, to: usize| {
            let stops = match from.abs_diff(to) {
                distance if distance == 0 || distance > reach || from.max(to) >= orders.tiles => vec![],
                _ if from.min(to) < PIVOT && PIVOT < from.max(to) => vec![from, PIVOT, to],
                _ => vec![from, to],
            };
            Self { steps: stops.windows(2).map(|leg| Step::new(orders, &slots_by_id, leg[0], leg[1])).collect() }
        };
        (0..64).map(|pair| shift(pair / 8, pair % 8)).collect()
    }

    /// ORs the image of `source` into `target`. All three slices are one block long.
    #[inline(always)]
    pub(super) fn apply(&self, source: &[u32], target: &mut [u32], scratch: &mut [u32]) {
        match &self.steps[..] {
            [] => or_into(source, target),
            [only] => only.apply(source, target),
            [first, .., second] => {
                scratch.fill(0);
                first.apply(source, scratch);
                second.apply(scratch, target);
            }
        }
    }
}

impl Step {
    fn new(orders: &Orders, slots_by_id: &[Vec<u8>], from: usize, to: usize) -> Self {
        let moved = |slot: u8| match usize::from(slot) {
            slot if slot == from => to as u8,
            slot => (slot - usize::from(slot > from) + usize::from(slot - usize::from(slot > from) >= to)) as u8,
        };
        let image = |slots: &Vec<u8>| {
            let mut after = [0; 8];
            after.iter_mut().zip(slots).for_each(|(after, &slot)| *after = moved(slot));
            orders.rank(Word::new(&after[..slots.len()]))
        };
        let ranked = slots_by_id.iter().map(|slots| (orders.rank(Word::new(slots)), slots));
        if from.min(to) >= PIVOT {
            let mut sources = vec![0; orders.lanes];
            for (rank, slots) in ranked.filter(|(rank, _)| rank.is_multiple_of(LANE_BITS)) {
                sources[image(slots) / LANE_BITS] = (rank / LANE_BITS) as u16;
            }
            return Self::Lanes(sources);
        }
        let plane = if from.max(to) == PIVOT { orders.lanes / 5 } else { orders.lanes };
        let mut masks = BTreeMap::new();
        for (rank, slots) in ranked.filter(|(rank, _)| (rank / LANE_BITS).is_multiple_of(plane)) {
            let (bit, image) = (rank % LANE_BITS, image(slots));
            let by = ((32 + image % LANE_BITS - bit) % 32) as u32;
            *masks.entry((image / LANE_BITS, rank / LANE_BITS, by)).or_insert(0) |= 1 << bit;
        }
        Self::Bits {
            plane,
            terms: masks.into_iter().map(|((to, from, by), mask)| Term { from, to, mask, by }).collect(),
        }
    }

    #[inline(always)]
    fn apply(&self, source: &[u32], target: &mut [u32]) {
        match self {
            Self::Lanes(sources) => {
                for (lane, &from) in target.iter_mut().zip(sources) {
                    *lane |= source[usize::from(from)];
                }
            }
            Self::Bits { plane, terms } => {
                for &Term { from, to, mask, by } in terms {
                    for (lane, bits) in target[to..][..*plane].iter_mut().zip(&source[from..][..*plane]) {
                        *lane |= (bits & mask).rotate_left(by);
                    }
                }
            }
        }
    }
}

#[inline(always)]
pub(super) fn or_into(source: &[u32], target: &mut [u32]) {
    for (lane, bits) in target.iter_mut().zip(source) {
        *lane |= bits;
    }
}
