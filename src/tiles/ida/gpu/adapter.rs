//! Finds the graphics adapters, and says how much of each a search uses.

use super::{
    description::{Adapter, AdapterKind},
    encoding::MOST_CHILDREN,
};
use std::time::Duration;
use wgpu::{Backends, DeviceType, InstanceDescriptor, InstanceFlags, MemoryBudgetThresholds};

/// The buffers that are bound beside the tables, and one that Metal keeps for itself.
const OTHER_BINDINGS: u32 = 10;
/// More would make the shader's choice of a chunk long.
const MOST_CHUNKS: u32 = 48;
const LARGEST_CHUNK_BYTES: u64 = 1 << 30;
/// Room for a node of a 6x6 board, and for the rounds by which a search deepens before it narrows.
const NODE_WORDS: u32 = 24;
const STACK_ROUNDS: u32 = 24;

/// The adapters that can run compute shaders, discrete cards first and software last.
pub(super) fn find() -> Vec<(Adapter, wgpu::Adapter)> {
    if wgpu::Instance::enabled_backend_features().is_empty() {
        return Vec::new();
    }
    let instance = wgpu::Instance::new(InstanceDescriptor {
        flags: InstanceFlags::empty(),
        // Past its budget, a driver would put the tables in the host's memory and read them across the bus.
        memory_budget_thresholds: MemoryBudgetThresholds { for_resource_creation: Some(95), for_device_loss: None },
        ..InstanceDescriptor::new_without_display_handle()
    });
    let mut all = pollster::block_on(instance.enumerate_adapters(Backends::all()));
    all.sort_by_key(|adapter| kind_of(adapter.get_info().device_type));
    let describe = |(number, handle): (usize, wgpu::Adapter)| {
        let (info, limits) = (handle.get_info(), handle.limits());
        let adapter = Adapter {
            number,
            name: info.name,
            kind: kind_of(info.device_type),
            api: info.backend.to_string(),
            driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
            addressable_bytes: chunk_bytes(&limits) * u64::from(chunks(&limits)),
        };
        (adapter, handle)
    };
    all.into_iter().enumerate().map(describe).collect()
}

fn kind_of(device_type: DeviceType) -> AdapterKind {
    match device_type {
        DeviceType::DiscreteGpu => AdapterKind::Discrete,
        DeviceType::IntegratedGpu => AdapterKind::Integrated,
        DeviceType::VirtualGpu => AdapterKind::Virtual,
        DeviceType::Cpu => AdapterKind::Software,
        DeviceType::Other => AdapterKind::Other,
    }
}

fn chunk_bytes(limits: &wgpu::Limits) -> u64 {
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(LARGEST_CHUNK_BYTES) / 4 * 4
}

fn chunks(limits: &wgpu::Limits) -> u32 {
    limits.max_storage_buffers_per_shader_stage.saturating_sub(OTHER_BINDINGS).min(MOST_CHUNKS)
}

/// How a search uses a device.
#[derive(Clone, Copy)]
pub(super) struct Tuning {
    /// The most nodes that a round pops. At most 2^20.
    pub width: u32,
    pub stack_words: u32,
    /// Tables are laid across *chunks*, each of which is one binding.
    pub chunk_bytes: u64,
    pub chunks: u32,
    /// Whether the device's memory is the host's, and so counts against option `memory`.
    pub shares_memory: bool,
    /// The longest wait for one submission.
    pub timeout: Duration,
    /// A task hands in its progress after this many generated nodes.
    pub slice_nodes: u64,
}

impl Tuning {
    pub(super) fn new(kind: AdapterKind, limits: &wgpu::Limits) -> Self {
        // A round should have a node for each thread that the device runs at once, and take a few milliseconds at most.
        let width: u32 = match kind {
            AdapterKind::Discrete | AdapterKind::Virtual => 1 << 18,
            AdapterKind::Integrated | AdapterKind::Other => 1 << 16,
            AdapterKind::Software => 1 << 12,
        };
        let chunk_bytes = chunk_bytes(limits);
        let width = width.min((chunk_bytes / u64::from(4 * NODE_WORDS * STACK_ROUNDS)) as u32);
        Self {
            width,
            stack_words: width * NODE_WORDS * STACK_ROUNDS,
            chunk_bytes,
            chunks: chunks(limits),
            shares_memory: !matches!(kind, AdapterKind::Discrete | AdapterKind::Virtual),
            timeout: Duration::from_secs(60),
            slice_nodes: 1 << 21,
        }
    }

    /// The words that hold one round's children.
    pub(super) fn child_words(&self) -> u32 {
        self.width * NODE_WORDS * MOST_CHILDREN
    }
}
