//! Checks diameter certificates.

pub(super) fn check(_certificate: &serde_json::Value) -> super::Verdict {
    Err("this kind of certificate cannot be checked yet".into())
}
