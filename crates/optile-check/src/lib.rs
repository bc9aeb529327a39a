//! Replays solutions and checks certificates, with plain code that shares nothing with the engines.

pub mod diameter;
pub mod hanoi;
pub mod replay;
pub mod steiner;
pub mod table;

/// What a sound certificate shows, a line for each fact; or the first fault found in it.
pub type Verdict = Result<Vec<String>, String>;

/// Checks a certificate of any kind.
pub fn certificate(certificate: &serde_json::Value) -> Verdict {
    match certificate["kind"].as_str() {
        Some("steiner") => steiner::check(certificate),
        Some("diameter") => diameter::check(certificate),
        _ => Err(format!("expected the kind \"steiner\" or \"diameter\", found {}", certificate["kind"])),
    }
}
