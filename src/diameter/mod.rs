//! Diameter proofs.
