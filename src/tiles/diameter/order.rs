//! The order of the region's tiles, read along the rows and skipping every other tile.

use std::{
    fmt::Debug,
    ops::{BitXor, Shl, Shr},
};

/// The most tiles in any region.
pub(super) const MAX_SLOTS: usize = 11;

/// A permutation of slots, packed with slot 0 lowest. A region with fewer tiles leaves the last slots holding themselves.
///
/// The cover is compiled once for each packing, since the short one lets a whole node fit one word.
pub(super) trait Order: Copy + Debug + Default + PartialEq + Send + Sync + 'static {
    const SLOTS: usize;
    const SLOT_BITS: usize;
    const IDENTITY: Self;
    /// The bits for a place in a node.
    const PLACE_BITS: u32;
    /// What a node holds beside its first word.
    type Spill: Copy + Default + Send + Sync;
    /// A whole position of a board whose region has such orders, with [`Order::CELL_BITS`] for each cell.
    type Position: Copy
        + From<u8>
        + Into<u128>
        + BitXor<Output = Self::Position>
        + Shl<u8, Output = Self::Position>
        + Shr<u8, Output = Self::Position>;
    const CELL_BITS: u8;

    fn from_bits(bits: u64) -> Self;
    fn bits(self) -> u64;
    /// The part for a node's first word, and the rest.
    fn split(self) -> (u64, Self::Spill);
    fn join(word: u64, spill: Self::Spill) -> Self;

    /// How many leading slots identify an order whose parity is known. The next two follow from it.
    fn key_slots(tiles: usize) -> usize;
    /// One more than the largest key.
    fn keys(tiles: usize) -> usize;
    /// A number for the leading slots, which rises with their lexicographic order.
    fn key_of(slot: impl Fn(usize) -> usize, tiles: usize) -> usize;
    /// An order of either parity with this key.
    fn with_key(key: usize, tiles: usize) -> Self;

    #[inline(always)]
    fn get(self, slot: usize) -> usize {
        (self.bits() >> (Self::SLOT_BITS * slot)) as usize % (1 << Self::SLOT_BITS)
    }

    #[inline(always)]
    fn key(self, tiles: usize) -> usize {
        Self::key_of(|slot| self.get(slot), tiles)
    }

    #[inline(always)]
    fn from_slots(slot: impl Fn(usize) -> usize) -> Self {
        Self::from_bits((0..Self::SLOTS).fold(0, |bits, at| bits | (slot(at) as u64) << (Self::SLOT_BITS * at)))
    }

    fn slots(self) -> [usize; MAX_SLOTS] {
        std::array::from_fn(|slot| if slot < Self::SLOTS { self.get(slot) } else { slot })
    }

    fn inverse(self) -> Self {
        Self::from_bits((0..Self::SLOTS).map(|slot| (slot as u64) << (Self::SLOT_BITS * self.get(slot))).sum())
    }

    fn is_odd(self) -> bool {
        let count = |(seen, odd): (u32, u32), slot| (seen | 1 << self.get(slot), odd ^ seen >> self.get(slot));
        (0..Self::SLOTS).fold((0, 0), count).1.count_ones() % 2 == 1
    }
}

/// Up to eight tiles. The key is the first six slots as they stand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ShortOrder(u32);

impl Order for ShortOrder {
    const SLOTS: usize = 8;
    const SLOT_BITS: usize = 3;
    const IDENTITY: Self = Self(0o76543210);
    const PLACE_BITS: u32 = 18;
    type Spill = ();
    type Position = u64;
    const CELL_BITS: u8 = 4;

    #[inline(always)]
    fn from_bits(bits: u64) -> Self {
        Self(bits as u32)
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        self.0.into()
    }

    #[inline(always)]
    fn split(self) -> (u64, ()) {
        (self.bits(), ())
    }

    #[inline(always)]
    fn join(word: u64, (): ()) -> Self {
        Self(word as u32 % (1 << 24))
    }

    fn key_slots(_: usize) -> usize {
        6
    }

    fn keys(_: usize) -> usize {
        1 << 18
    }

    #[inline(always)]
    fn key_of(slot: impl Fn(usize) -> usize, _: usize) -> usize {
        (0..6).fold(0, |key, at| key << 3 | slot(at))
    }

    fn with_key(key: usize, _: usize) -> Self {
        let leading = |slot: usize| key >> (15 - 3 * slot) & 7;
        let unused = (0..6).fold(u8::MAX, |unused, slot| unused & !(1 << leading(slot)));
        let last = [unused.trailing_zeros() as usize, unused.ilog2() as usize];
        Self::from_slots(|slot| if slot < 6 { leading(slot) } else { last[slot - 6] })
    }
}

/// Up to eleven tiles. The key is half the lexicographic rank.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct LongOrder(u64);

impl Order for LongOrder {
    const SLOTS: usize = MAX_SLOTS;
    const SLOT_BITS: usize = 4;
    const IDENTITY: Self = Self(0xa98_7654_3210);
    const PLACE_BITS: u32 = 19;
    type Spill = Self;
    type Position = u128;
    const CELL_BITS: u8 = 5;

    #[inline(always)]
    fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    fn split(self) -> (u64, Self) {
        (0, self)
    }

    #[inline(always)]
    fn join(_: u64, spill: Self) -> Self {
        spill
    }

    fn key_slots(tiles: usize) -> usize {
        tiles - 2
    }

    fn keys(tiles: usize) -> usize {
        (3..=tiles).product()
    }

    #[inline(always)]
    fn key_of(slot: impl Fn(usize) -> usize, tiles: usize) -> usize {
        let (mut key, mut unused) = (0, u32::MAX);
        for at in 0..(tiles - 2).min(MAX_SLOTS - 2) {
            let tile = 1 << slot(at);
            key = key * (tiles - at) + (unused & (tile - 1)).count_ones() as usize;
            unused ^= tile;
        }
        key
    }

    fn with_key(key: usize, tiles: usize) -> Self {
        let (mut digits, mut key) = ([0; MAX_SLOTS], key as u32);
        for slot in (0..tiles - 2).rev() {
            (digits[slot], key) = (key % (tiles - slot) as u32, key / (tiles - slot) as u32);
        }
        let take = |order, slot: usize| Rotation::new::<Self>(slot + digits[slot] as usize, slot).apply(order);
        (0..tiles - 2).fold(Self::IDENTITY, take)
    }
}

/// What one move does to an order: a tile leaves one slot for another, and those between shift.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rotation {
    span: u64,
    left: u8,
    right: u8,
}

impl Rotation {
    #[inline]
    pub fn new<O: Order>(from: usize, to: usize) -> Rotation {
        let (one, gap) = (O::SLOT_BITS as u8, (O::SLOT_BITS * from.abs_diff(to)) as u8);
        let (left, right) = match from.cmp(&to) {
            std::cmp::Ordering::Less => (gap, one),
            std::cmp::Ordering::Equal => (0, 0),
            std::cmp::Ordering::Greater => (one, gap),
        };
        Rotation { span: ((1 << (gap + one)) - 1) << (O::SLOT_BITS * from.min(to)), left, right }
    }

    #[inline(always)]
    pub fn apply<O: Order>(self, order: O) -> O {
        let part = order.bits() & self.span;
        O::from_bits(order.bits() ^ part | (part << self.left | part >> self.right) & self.span)
    }
}
