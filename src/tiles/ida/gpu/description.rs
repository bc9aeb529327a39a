//! What is said of a graphics adapter, whether or not this build can use one.

use serde::Serialize;
use std::time::Duration;

/// What a driver takes of the host's memory, with the pieces of an upload.
pub(crate) const DRIVER_BYTES: u64 = 256 << 20;

/// A graphics card, or a driver that imitates one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Adapter {
    /// Its number for [`Device::Adapter`](crate::Device::Adapter), from 0.
    pub number: usize,
    /// The name by which an [`Answer`](crate::Answer) calls it.
    pub name: String,
    /// Whether it is a card.
    pub kind: AdapterKind,
    /// `vulkan` or `metal`.
    pub api: String,
    /// The driver's name and version.
    pub driver: String,
    /// The most bytes of tables that a search can bind. The adapter's memory may hold fewer.
    pub addressable_bytes: u64,
}

/// What an [`Adapter`] is. As text it is in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum AdapterKind {
    /// A card with memory of its own.
    Discrete,
    /// A share of a card, in a virtual machine.
    Virtual,
    /// Part of the processor's chip, which uses the host's memory.
    Integrated,
    /// Its driver does not say.
    Other,
    /// A driver that runs on the processor, far more slowly than optile's own search. It serves for tests.
    Software,
}

/// The nodes that a device has generated, and the time that they took without the upload.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub nodes: u64,
    pub time: Duration,
}
