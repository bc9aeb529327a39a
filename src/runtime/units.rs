//! Sizes, durations and counts as people type and read them.

use std::time::Duration;

/// A number and the unit after it, in lower case.
fn split_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim().replace('_', "");
    let number = text.trim_end_matches(char::is_alphabetic);
    let value = number.trim().parse::<f64>().ok().filter(|value| value.is_finite() && *value >= 0.0)?;
    Some((value, text[number.len()..].to_lowercase()))
}

/// `512M`, `8G`, `1.5GiB`. Units are powers of 1024.
///
/// # Errors
/// A sentence that shows the form expected.
pub fn parse_bytes(text: &str) -> Result<u64, String> {
    let bytes = split_unit(text).and_then(|(value, unit)| {
        let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
        let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix)?;
        Some((value * 1024f64.powi(power as i32)) as u64)
    });
    bytes.ok_or_else(|| "expected a size such as 512M or 8G".into())
}

/// `500ms`, `90s`, `15m`, `2h`, `3d`. A bare number is seconds.
///
/// # Errors
/// A sentence that shows the form expected.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let duration = split_unit(text).and_then(|(value, unit)| {
        let seconds = match unit.as_str() {
            "ms" => 1e-3,
            "" | "s" => 1.0,
            "m" | "min" => 60.0,
            "h" => 3600.0,
            "d" => 86400.0,
            _ => return None,
        };
        Duration::try_from_secs_f64(value * seconds).ok()
    });
    duration.ok_or_else(|| "expected a duration such as 90s, 15m or 2h".into())
}

/// `5000`, `20M`, `1e9`. Units are powers of 1000.
///
/// # Errors
/// A sentence that shows the form expected.
pub fn parse_count(text: &str) -> Result<u64, String> {
    let count = split_unit(text).and_then(|(value, unit)| {
        let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == unit)?;
        Some((value * 1000f64.powi(power as i32)) as u64)
    });
    count.ok_or_else(|| "expected a count such as 5000, 20M or 1e9".into())
}

fn scaled(value: f64, step: f64, units: [&str; 6]) -> String {
    let power = (0..units.len() - 1).take_while(|&power| value >= step.powi(power as i32 + 1)).count();
    format!("{:.*}{}", usize::from(power > 0), value / step.powi(power as i32), units[power])
}

/// Such as `1.5 GiB`.
pub fn show_bytes(bytes: u64) -> String {
    scaled(bytes as f64, 1024.0, [" B", " KiB", " MiB", " GiB", " TiB", " PiB"])
}

/// Such as `20.0M`.
pub fn show_count(count: u64) -> String {
    scaled(count as f64, 1000.0, ["", "k", "M", "G", "T", "P"])
}

/// Such as `12 s`, `3.5 h`.
pub fn show_seconds(seconds: f64) -> String {
    match seconds {
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        ..10.0 => format!("{seconds:.1} s"),
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        ..1e9 => format!("{:.0} days", seconds / 86400.0),
        _ => format!("{:.1e} years", seconds / 31_557_600.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_read_and_nonsense_is_refused() {
        assert_eq!(parse_bytes("1.5GiB"), Ok(3 << 29));
        assert_eq!(parse_bytes("64m"), Ok(64 << 20));
        assert_eq!(parse_duration("2m"), Ok(Duration::from_secs(120)));
        assert_eq!(parse_count("1e3k"), Ok(1_000_000));
        for bad in ["", "G", "-1", "inf", "nan", "8Q", "1 2"] {
            assert!(parse_bytes(bad).is_err() && parse_duration(bad).is_err() && parse_count(bad).is_err(), "{bad}");
        }
    }
}
