//! Replays solutions and checks certificates, with plain code that shares nothing with the engines.

/// Refuses the certificate, with this message, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*).into());
        }
    };
}

mod board;
pub mod diameter;
pub mod hanoi;
pub mod hanoi_table;
mod json;
pub mod multi_tile_table;
pub mod partial_table;
pub mod replay;
pub mod steiner;
pub mod table;
mod tiles;
mod verdict;

pub use json::parse;
pub use verdict::{Failure, Limits, Report, Verdict};

/// Checks a JSON certificate of any kind, with no limits.
///
/// # Errors
/// The first fault found in it.
pub fn certificate(certificate: &serde_json::Value) -> Verdict {
    certificate_within(certificate, &Limits::NONE)
}

/// Checks a JSON certificate of any kind.
///
/// # Errors
/// The first fault found in it, or the limit that ended the check.
pub fn certificate_within(certificate: &serde_json::Value, limits: &Limits) -> Verdict {
    match certificate["kind"].as_str() {
        Some("board" | "partial-goal") => board::check(certificate, limits),
        Some("steiner") => steiner::check(certificate, limits),
        Some("boards") => board::check_list(certificate, limits),
        Some("diameter") => diameter::check(certificate, limits),
        _ => {
            Err(format!("expected the kind \"board\", \"steiner\" or \"diameter\", found {}", certificate["kind"])
                .into())
        }
    }
}
