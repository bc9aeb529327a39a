//! A register of 32-bit values, on AVX2 and on AVX-512.

use std::{
    arch::x86_64::*,
    ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub},
};

/// The values in the widest register.
pub(super) const WIDEST: usize = 16;

/// The operators that work on each value. A shift by 32 or more gives 0, and the rest wrap.
pub(super) trait Operators<T>:
    Sized
    + Add<T, Output = Self>
    + Sub<T, Output = Self>
    + Mul<T, Output = Self>
    + BitAnd<T, Output = Self>
    + BitOr<T, Output = Self>
    + BitXor<T, Output = Self>
    + Shl<T, Output = Self>
    + Shr<T, Output = Self>
{
}

/// Only [`Register::load`] makes one from nothing, so to have one shows that the processor has its instructions.
pub(super) trait Register: Copy + Operators<Self> + Operators<u32> {
    const VALUES: usize;

    /// # Safety
    /// The processor has the instructions, and a register's worth can be read.
    unsafe fn load(from: *const u32) -> Self;

    /// A register with this value in every place.
    fn all(self, value: u32) -> Self;

    /// The bits that `mask` lacks.
    fn without(self, mask: Self) -> Self;

    /// For each of `places`, the value there.
    fn permuted(self, places: Self) -> Self;

    /// For each value below `LENGTH`, that byte of the table.
    fn look_up<const LENGTH: usize>(self, table: &[u8; 64]) -> Self;

    /// Four times the number of bits set.
    fn nibble_offset(self) -> Self;

    /// The sums of neighbouring bytes, each times its signed weight, in 16 bits.
    fn weigh_bytes(self, weights: Self) -> Self;

    /// The sum of the two signed halves, each times its weight.
    fn weigh_halves(self, weights: Self) -> Self;

    /// The sum of each half by itself.
    fn add_halves(self, other: Self) -> Self;

    /// The top bit of each value.
    fn signs(self) -> u32;

    /// The places in a set, lowest first.
    fn places(self, set: u32) -> Self;

    /// The 64-bit values that have these low halves, in order.
    fn joined(self, high: Self) -> [Self; 2];

    /// The value at each address.
    ///
    /// # Safety
    /// The processor has the instructions, there is an address for each place, and its value can be read. The addresses'
    /// provenance has been exposed.
    unsafe fn gather_at(addresses: *const u64) -> Self;

    /// The halves of the 64-bit value at each byte offset from `base`.
    ///
    /// # Safety
    /// As for [`Register::load`] on `offsets`, and each value can be read.
    unsafe fn gather_halves(base: *const u8, offsets: *const u32) -> [Self; 2];
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Avx2(__m256i);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Avx512(__m512i);

macro_rules! operators {
    ($register:ident: $($operator:ident $method:ident $instruction:ident),*) => {
        impl Operators<Self> for $register {}
        impl Operators<u32> for $register {}
        $(
            impl $operator for $register {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: Self) -> Self {
                    // SAFETY: there is a register, so the processor has the instruction.
                    Self(unsafe { $instruction(self.0, other.0) })
                }
            }

            impl $operator<u32> for $register {
                type Output = Self;

                #[inline(always)]
                fn $method(self, other: u32) -> Self {
                    self.$method(self.all(other))
                }
            }
        )*
    };
}

/// Methods whose only unsafe part is the use of an instruction, which `self` shows that the processor has.
macro_rules! methods {
    ($(fn $name:ident $(<const $length:ident: usize>)? ($($parameter:tt)*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name $(<const $length: usize>)? ($($parameter)*) -> $output {
            // SAFETY: there is a register, so the processor has the instructions.
            unsafe { $body }
        }
    )*};
}

operators!(Avx2: Add add _mm256_add_epi32, Sub sub _mm256_sub_epi32, Mul mul _mm256_mullo_epi32,
    BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256,
    Shl shl _mm256_sllv_epi32, Shr shr _mm256_srlv_epi32);
operators!(Avx512: Add add _mm512_add_epi32, Sub sub _mm512_sub_epi32, Mul mul _mm512_mullo_epi32,
    BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512,
    Shl shl _mm512_sllv_epi32, Shr shr _mm512_srlv_epi32);

/// For each set of eight places, their numbers, lowest first.
static PLACES: [[u8; 8]; 256] = {
    let mut lists = [[0; 8]; 256];
    let mut set = 0;
    while set < 256 {
        let (mut left, mut count) = (set as u8, 0);
        while left != 0 {
            lists[set][count] = left.trailing_zeros() as u8;
            (left, count) = (left & (left - 1), count + 1);
        }
        set += 1;
    }
    lists
};

impl Register for Avx2 {
    const VALUES: usize = 8;

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        // SAFETY: as the caller promises.
        unsafe { from.cast::<Self>().read_unaligned() }
    }

    methods! {
        fn all(self, value: u32) -> Self {
            Self(_mm256_set1_epi32(value as i32))
        }

        fn without(self, mask: Self) -> Self {
            Self(_mm256_andnot_si256(mask.0, self.0))
        }

        fn permuted(self, places: Self) -> Self {
            Self(_mm256_permutevar8x32_epi32(self.0, places.0))
        }

        fn look_up<const LENGTH: usize>(self, table: &[u8; 64]) -> Self {
            let mut found = self.all(0);
            for (first, &piece) in (0..LENGTH as u32).step_by(16).zip(table.as_chunks::<16>().0) {
                // A shuffle gives 0 where its index has the top bit set, which is here all outside the piece.
                let index = _mm256_adds_epu8((self ^ first).0, self.all(0x8080_8070).0);
                found = found | Self(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(bytemuck::cast(piece)), index));
            }
            found
        }

        fn nibble_offset(self) -> Self {
            let counts = bytemuck::cast([[0u8, 4, 4, 8, 4, 8, 8, 12, 4, 8, 8, 12, 8, 12, 12, 16]; 2]);
            let low = Self(_mm256_shuffle_epi8(counts, (self & 0x0f0f_0f0f).0));
            let high = Self(_mm256_shuffle_epi8(counts, (self >> 4 & 0x0f0f_0f0f).0));
            (low + high).weigh_bytes(self.all(0x0101_0101)).weigh_halves(self.all(0x0001_0001))
        }

        fn weigh_bytes(self, weights: Self) -> Self {
            Self(_mm256_maddubs_epi16(self.0, weights.0))
        }

        fn weigh_halves(self, weights: Self) -> Self {
            Self(_mm256_madd_epi16(self.0, weights.0))
        }

        fn add_halves(self, other: Self) -> Self {
            Self(_mm256_add_epi16(self.0, other.0))
        }

        fn signs(self) -> u32 {
            _mm256_movemask_ps(_mm256_castsi256_ps(self.0)) as u32
        }

        fn places(self, set: u32) -> Self {
            Self(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(PLACES[set as usize % 256]))))
        }

        fn joined(self, high: Self) -> [Self; 2] {
            let (outer, inner) = (_mm256_unpacklo_epi32(self.0, high.0), _mm256_unpackhi_epi32(self.0, high.0));
            [Self(_mm256_permute2x128_si256::<0x20>(outer, inner)), Self(_mm256_permute2x128_si256::<0x31>(outer, inner))]
        }
    }

    // Plain loads beat the gather instruction on AMD's processors, and on Intel's where microcode has slowed it down.
    #[inline(always)]
    unsafe fn gather_at(addresses: *const u64) -> Self {
        // SAFETY: as the caller promises.
        unsafe {
            let value = |at: usize| std::ptr::with_exposed_provenance::<i32>(addresses.add(at).read() as usize).read();
            Self(_mm256_setr_epi32(value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)))
        }
    }

    #[inline(always)]
    unsafe fn gather_halves(base: *const u8, offsets: *const u32) -> [Self; 2] {
        // SAFETY: as the caller promises.
        unsafe {
            let value = |at: usize| base.add(offsets.add(at).read() as usize).cast::<i64>().read();
            let outer = _mm256_castsi256_ps(_mm256_setr_epi64x(value(0), value(1), value(4), value(5)));
            let inner = _mm256_castsi256_ps(_mm256_setr_epi64x(value(2), value(3), value(6), value(7)));
            let (low, high) = (_mm256_shuffle_ps::<0x88>(outer, inner), _mm256_shuffle_ps::<0xdd>(outer, inner));
            [Self(_mm256_castps_si256(low)), Self(_mm256_castps_si256(high))]
        }
    }
}

/// Sixteen values, each `step` more than the last.
const fn counting(first: u32, step: u32) -> Avx512 {
    let (mut values, mut at) = ([0; 16], 0);
    while at < 16 {
        values[at] = first + step * at as u32;
        at += 1;
    }
    // SAFETY: any 64 bytes are a valid register. Only code that has the instructions calls this.
    unsafe { std::mem::transmute::<[u32; 16], Avx512>(values) }
}

impl Register for Avx512 {
    const VALUES: usize = WIDEST;

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        // SAFETY: as the caller promises.
        unsafe { from.cast::<Self>().read_unaligned() }
    }

    methods! {
        fn all(self, value: u32) -> Self {
            Self(_mm512_set1_epi32(value as i32))
        }

        fn without(self, mask: Self) -> Self {
            Self(_mm512_andnot_si512(mask.0, self.0))
        }

        fn permuted(self, places: Self) -> Self {
            Self(_mm512_permutexvar_epi32(places.0, self.0))
        }

        fn look_up<const LENGTH: usize>(self, table: &[u8; 64]) -> Self {
            Self(_mm512_maskz_permutexvar_epi8(0x1111_1111_1111_1111, self.0, bytemuck::cast(*table)))
        }

        fn nibble_offset(self) -> Self {
            Self(_mm512_popcnt_epi32(self.0)) << 2
        }

        fn weigh_bytes(self, weights: Self) -> Self {
            Self(_mm512_maddubs_epi16(self.0, weights.0))
        }

        fn weigh_halves(self, weights: Self) -> Self {
            Self(_mm512_madd_epi16(self.0, weights.0))
        }

        fn add_halves(self, other: Self) -> Self {
            Self(_mm512_add_epi16(self.0, other.0))
        }

        fn signs(self) -> u32 {
            _mm512_movepi32_mask(self.0).into()
        }

        fn places(self, set: u32) -> Self {
            Self(_mm512_mask_compress_epi32(self.0, set as u16, const { counting(0, 1) }.0))
        }

        fn joined(self, high: Self) -> [Self; 2] {
            let each = const { counting(0, 1) };
            let sources = each >> 1 | (each & 1) << 4;
            [
                Self(_mm512_permutex2var_epi32(self.0, sources.0, high.0)),
                Self(_mm512_permutex2var_epi32(self.0, (sources + 8).0, high.0)),
            ]
        }
    }

    #[inline(always)]
    unsafe fn gather_at(addresses: *const u64) -> Self {
        // SAFETY: as the caller promises.
        unsafe { Self::of(Avx2::gather_at(addresses), Avx2::gather_at(addresses.add(8))) }
    }

    #[inline(always)]
    unsafe fn gather_halves(base: *const u8, offsets: *const u32) -> [Self; 2] {
        // SAFETY: as the caller promises.
        unsafe {
            let (first, second) = (Avx2::gather_halves(base, offsets), Avx2::gather_halves(base, offsets.add(8)));
            [Self::of(first[0], second[0]), Self::of(first[1], second[1])]
        }
    }
}

impl Avx512 {
    /// # Safety
    /// The processor has the instructions.
    #[inline(always)]
    unsafe fn of(first: Avx2, second: Avx2) -> Self {
        // SAFETY: as the caller promises.
        unsafe { Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(first.0), second.0)) }
    }
}
