//! The back end for graphics cards, on `wgpu`. docs/gpu.md describes the method.
//!
//! It is the search of [`super::batched`], made wide: one stack in move order, whose top few hundred thousand nodes
//! are expanded at once. It reads the processor's own tables and automaton, so both find the same solutions and count
//! the same nodes in a subtree with none.
//!
//! No failure is an error. Whatever the device has not finished goes back to the processor.

#[cfg(not(feature = "gpu"))]
mod absent;
#[cfg(feature = "gpu")]
mod adapter;
#[cfg(feature = "gpu")]
mod backend;
#[cfg(feature = "gpu")]
mod batch;
#[cfg(feature = "gpu")]
mod connection;
mod description;
#[cfg(feature = "gpu")]
mod encoding;
#[cfg(feature = "gpu")]
mod resident;
#[cfg(feature = "gpu")]
mod self_test;
#[cfg(all(test, feature = "gpu"))]
mod tests;

#[cfg(not(feature = "gpu"))]
pub(super) use absent::{Gpu, adapters};
#[cfg(feature = "gpu")]
pub(super) use backend::{Gpu, adapters};
pub use description::{Adapter, AdapterKind};
pub(super) use description::{DRIVER_BYTES, Usage};
