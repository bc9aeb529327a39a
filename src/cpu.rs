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

/// The best level that this processor runs, capped by `OPTILE_CPU=portable|avx2`.
pub(crate) fn level() -> Level {
    static LEVEL: OnceLock<Level> = OnceLock::new();
    *LEVEL.get_or_init(|| {
        let wanted = std::env::var("OPTILE_CPU").unwrap_or_default();
        let cap = Level::ALL.into_iter().find(|level| level.name() == wanted);
        detect().min(cap.unwrap_or(Level::Avx512))
    })
}

/// What the processor itself offers. Code that enables instructions checks against this.
#[cfg(target_arch = "x86_64")]
pub(crate) fn detect() -> Level {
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
pub(crate) fn detect() -> Level {
    Level::Portable
}
