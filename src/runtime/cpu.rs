//! The choice of instruction set, made once at run time.

use std::sync::OnceLock;

/// A set of instructions. Each level includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// Whatever the compiler assumes for the target.
    Portable,
    /// `avx2,bmi1,bmi2,popcnt,lzcnt`.
    Avx2,
    /// Also `avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx512bitalg,avx512vpopcntdq,gfni`.
    Avx512,
}

impl Level {
    const ALL: [Self; 3] = [Self::Portable, Self::Avx2, Self::Avx512];

    pub(crate) fn name(self) -> &'static str {
        ["portable", "avx2", "avx512"][self as usize]
    }

    /// Every level that this processor runs, for tests that compare them.
    #[cfg(test)]
    pub(crate) fn supported() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|&level| level <= detect())
    }
}

/// The best level that this processor runs, capped by `OPTILE_CPU=portable|avx2` in any letter case.
pub(crate) fn level() -> Level {
    static LEVEL: OnceLock<Level> = OnceLock::new();
    *LEVEL.get_or_init(|| detect().min(cap(&std::env::var("OPTILE_CPU").unwrap_or_default())))
}

/// The highest level that a value of `OPTILE_CPU` allows.
fn cap(setting: &str) -> Level {
    Level::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(setting.trim())).unwrap_or(Level::Avx512)
}

/// Whether PEXT and PDEP take a few cycles. AMD's processors before Zen 3 run them in microcode, a bit at a time.
#[cfg(target_arch = "x86_64")]
pub(crate) fn has_fast_pext() -> bool {
    static IS_FAST: OnceLock<bool> = OnceLock::new();
    *IS_FAST.get_or_init(|| {
        // SAFETY: every x86-64 processor has the instruction and these two leaves. Newer compilers know this.
        #[allow(unused_unsafe)]
        let [vendor, model] = [0, 1].map(|leaf| unsafe { std::arch::x86_64::__cpuid(leaf) });
        !has_microcoded_pext([vendor.ebx, vendor.edx, vendor.ecx].map(u32::to_le_bytes).as_flattened(), model.eax)
    })
}

/// From CPUID's vendor string and its signature of the model.
#[cfg(any(test, target_arch = "x86_64"))]
fn has_microcoded_pext(vendor: &[u8], signature: u32) -> bool {
    const ZEN_3: u32 = 0x19;
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    matches!(vendor, b"AuthenticAMD" | b"HygonGenuine") && family < ZEN_3
}

/// What the processor itself offers. Code that enables instructions checks against this.
pub(crate) fn detect() -> Level {
    static DETECTED: OnceLock<Level> = OnceLock::new();
    *DETECTED.get_or_init(ask_processor)
}

#[cfg(target_arch = "x86_64")]
fn ask_processor() -> Level {
    macro_rules! has {
        ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
    }
    if !has!("avx2", "bmi1", "bmi2", "popcnt", "lzcnt") {
        Level::Portable
    } else if has!("avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vbmi", "avx512vbmi2")
        && has!("avx512bitalg", "avx512vpopcntdq", "gfni")
    {
        Level::Avx512
    } else {
        Level::Avx2
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn ask_processor() -> Level {
    Level::Portable
}

/// Starts to bring the byte at `address` into the cache. Any address is harmless.
#[inline(always)]
pub(crate) fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the instruction is only a hint, and it never faults.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// Runs `work`, compiled for AVX2 and BMI2 if `level` allows. Whatever it calls must be `#[inline(always)]` to gain.
#[inline(always)]
pub(crate) fn accelerated<T>(level: Level, work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if level >= Level::Avx2 && detect() >= Level::Avx2 {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has these instructions, as just checked.
        return unsafe { with_avx2(work) };
    }
    let _ = level;
    work()
}

/// As [`accelerated`], but with 512-bit vectors if `level` allows.
#[inline(always)]
pub(crate) fn accelerated_wide<T>(level: Level, work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if level >= Level::Avx512 && detect() >= Level::Avx512 {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,lzcnt,avx512f,avx512bw,avx512dq,avx512vl")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has these instructions, as just checked.
        return unsafe { with_avx512(work) };
    }
    accelerated(level, work)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cap_ignores_letter_case() {
        for (setting, level) in [
            ("portable", Level::Portable),
            ("PORTABLE", Level::Portable),
            (" Avx2\r", Level::Avx2),
            ("", Level::Avx512),
        ] {
            assert_eq!(cap(setting), level, "{setting:?}");
        }
    }

    #[test]
    fn pext_is_avoided_before_zen_3() {
        let (zen_1, zen_2, zen_3, ice_lake) = (0x0080_0f12, 0x0083_0f10, 0x00a0_0f11, 0x0006_06a6);
        assert!(has_microcoded_pext(b"AuthenticAMD", zen_1) && has_microcoded_pext(b"AuthenticAMD", zen_2));
        assert!(!has_microcoded_pext(b"AuthenticAMD", zen_3) && !has_microcoded_pext(b"GenuineIntel", ice_lake));
    }
}
