//! The order of the region's tiles, read along the rows and skipping every other tile.

use super::split::MAX_REGION_TILES;

/// A permutation of eight slots: bits `3i..3i+3` say what slot `i` holds. A region with fewer
/// tiles leaves the last slots holding themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Order(pub u32);

impl Order {
    pub const IDENTITY: Order = Order(0o76543210);
    pub const BITS: u32 = 24;
    /// The first six slots identify an order whose parity is known.
    pub const KEY_BITS: u32 = 18;

    #[inline(always)]
    pub fn get(self, slot: usize) -> u32 {
        self.0 >> (3 * slot) & 7
    }

    pub fn key(self) -> u32 {
        self.0 & ((1 << Self::KEY_BITS) - 1)
    }

    /// This order after the moves that turn the identity into `moves`.
    #[inline(always)]
    pub fn then(self, moves: Order) -> Order {
        Order(self.first_slots_after(moves, MAX_REGION_TILES))
    }

    /// The same as `self.then(moves).key()`.
    #[inline(always)]
    pub fn key_after(self, moves: Order) -> u32 {
        self.first_slots_after(moves, Self::KEY_BITS as usize / 3)
    }

    #[inline(always)]
    fn first_slots_after(self, moves: Order, slots: usize) -> u32 {
        (0..slots).fold(0, |bits, slot| bits | self.get(moves.get(slot) as usize) << (3 * slot))
    }

    pub fn inverse(self) -> Order {
        Order((0..MAX_REGION_TILES).map(|slot| (slot as u32) << (3 * self.get(slot))).sum())
    }
}

/// What one move does to an order: a tile leaves one slot for another, and those between shift.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rotation {
    span: u32,
    left: u8,
    right: u8,
}

impl Rotation {
    pub fn new(from: usize, to: usize) -> Rotation {
        let gap = 3 * from.abs_diff(to) as u8;
        let (left, right) = match from.cmp(&to) {
            std::cmp::Ordering::Less => (gap, 3),
            std::cmp::Ordering::Equal => (0, 0),
            std::cmp::Ordering::Greater => (3, gap),
        };
        Rotation { span: ((8 << gap) - 1) << (3 * from.min(to)), left, right }
    }

    #[inline(always)]
    pub fn apply(self, order: Order) -> Order {
        let part = order.0 & self.span;
        Order(order.0 ^ part | (part << self.left | part >> self.right) & self.span)
    }
}
