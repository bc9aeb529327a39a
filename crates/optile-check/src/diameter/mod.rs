//! Checks diameter certificates. docs/diameter.md gives the argument, and docs/certificates.md the formats.
//!
//! `paths` checks a certificate that leaves nothing to trust. `summary` checks the short JSON one, and no other
//! check rests on it or on `sample`.

mod claim;
mod cosets;
mod paths;
mod region;
mod sample;
mod summary;

pub use paths::{MAGIC, check as check_paths};
pub(crate) use summary::check;
