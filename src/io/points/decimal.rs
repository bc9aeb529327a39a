//! Decimal numbers, held exactly, so that scaling never rounds.

use std::fmt;

const MAX_DIGITS: i32 = 18;

/// `digits` / 10^`places`, with `places` as small as it can be. Both parts have at most 18 digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Decimal {
    digits: i64,
    places: u32,
}

impl Decimal {
    /// Reads `3`, `-0.25`, `.7`, `1,5` and `1e3`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let text = text.replace('\u{2212}', "-").replace(',', ".").to_ascii_lowercase();
        let (number, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let mut digits: i128 = format!("{whole}{fraction}").parse().ok()?;
        let mut places = i32::try_from(fraction.len()).ok()? - i32::from(exponent.parse::<i8>().ok()?);
        while places > 0 && digits % 10 == 0 {
            (digits, places) = (digits / 10, places - 1);
        }
        digits = digits.checked_mul(10i128.checked_pow(places.min(0).unsigned_abs())?)?;
        let fits = places <= MAX_DIGITS && digits.unsigned_abs() < 10u128.pow(MAX_DIGITS as u32);
        fits.then_some(Self { digits: digits as i64, places: places.max(0) as u32 })
    }

    /// The least power of ten that makes this whole.
    pub(super) fn denominator(self) -> u64 {
        10u64.pow(self.places)
    }

    /// The product, if it is whole.
    pub(super) fn times(self, factor: u64) -> Option<i128> {
        let (product, denominator) = (i128::from(self.digits) * i128::from(factor), i128::from(self.denominator()));
        (product % denominator == 0).then(|| product / denominator)
    }

    /// The value in units of the smallest fraction, for exact sums.
    pub(super) fn scaled(self) -> i128 {
        i128::from(self.digits) * 10i128.pow(MAX_DIGITS as u32 - self.places)
    }

    pub(super) fn as_count(self) -> Option<usize> {
        usize::try_from(self.times(1)?).ok()
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size) = (if self.digits < 0 { "-" } else { "" }, self.digits.unsigned_abs());
        write!(f, "{sign}{}", size / self.denominator())?;
        if self.places > 0 {
            write!(f, ".{:0width$}", size % self.denominator(), width = self.places as usize)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Decimal;

    #[test]
    fn reads_exactly() {
        let read = |text| Decimal::parse(text).map(|number| number.to_string());
        for (text, value) in
            [("3", "3"), ("+2.0", "2"), ("-.070", "-0.07"), ("1,5", "1.5"), ("1.5E2", "150"), ("0.0", "0")]
        {
            assert_eq!(read(text).as_deref(), Some(value), "{text}");
        }
        for text in ["", ".", "-", "e3", "1.2.3", "1.-2", ".-2", "nan", "inf", "1e99", "1e-99", "0x10", "1e"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
