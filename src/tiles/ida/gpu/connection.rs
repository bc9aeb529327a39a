//! An open device with the shaders compiled. Whatever goes wrong on it becomes a [`Failure`].

use super::{adapter::Tuning, encoding::State};
use crate::Error;
use std::{
    fmt::Write,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, OnceLock, mpsc},
};
use wgpu::{BindGroup, Buffer, BufferBindingType, BufferUsages, ComputePipeline, ErrorFilter, PollType};

/// The invocations of a workgroup.
const GROUP: u32 = 256;
/// The first binding of a chunk of the tables.
const FIRST_CHUNK: u32 = 9;

/// Why a device did not finish its tasks.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("it has no room for the tables")]
    Allocation,
    #[error("its stack is full")]
    FullStack,
    /// After this, the device is not used again.
    #[error("{0}")]
    Broken(String),
    /// A stop, or an error of the job. The device is not at fault.
    #[error(transparent)]
    Host(#[from] Error),
}

/// The buffers that change from batch to batch, in the order of their bindings.
pub(super) struct Bindings<'a> {
    pub sizes: &'a Buffer,
    pub plan: &'a Buffer,
    pub tasks: &'a Buffer,
    pub edges: &'a Buffer,
    pub index: &'a Buffer,
    pub results: &'a Buffer,
    pub chunks: &'a [Buffer],
}

pub(super) struct Connection {
    pub tuning: Tuning,
    pub device: wgpu::Device,
    queue: wgpu::Queue,
    /// The first error that the device has reported.
    fault: Arc<OnceLock<String>>,
    layout: wgpu::BindGroupLayout,
    /// `expand`, `scan`, `push` and `report`.
    pipelines: [ComputePipeline; 4],
    pub state: Buffer,
    pub stack: Buffer,
    children: Buffer,
}

impl Connection {
    pub(super) fn open(adapter: &wgpu::Adapter, tuning: Tuning) -> Result<Self, Failure> {
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|refusal| Failure::Broken(refusal.to_string()))?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, cause| _ = on_loss.set(format!("it was lost {cause}").trim().into()));

        let layout = bind_group_layout(&device, tuning.chunks);
        let pipelines = pipelines(&device, &layout, &tuning);
        let allocate = |words: u32| allocate(&device, 4 * u64::from(words), BufferUsages::STORAGE);
        let state = allocate(State::FIXED_WORDS + tuning.width)?;
        let (stack, children) = (allocate(tuning.stack_words)?, allocate(tuning.child_words())?);
        let connection = Self { tuning, device, queue, fault, layout, pipelines, state, stack, children };
        connection.check().map(|()| connection)
    }

    /// The memory that it took on opening.
    pub(super) fn fixed_bytes(&self) -> u64 {
        self.state.size() + self.stack.size() + self.children.size()
    }

    fn check(&self) -> Result<(), Failure> {
        self.fault.get().map_or(Ok(()), |fault| Err(Failure::Broken(fault.clone())))
    }

    /// A buffer of zeros.
    pub(super) fn allocate(&self, bytes: u64, usage: BufferUsages) -> Result<Buffer, Failure> {
        let buffer = allocate(&self.device, bytes, usage);
        self.check().and(buffer)
    }

    pub(super) fn buffer_of(&self, bytes: &[u8], usage: BufferUsages) -> Result<Buffer, Failure> {
        let buffer = self.allocate(bytes.len() as u64, usage)?;
        self.write(&buffer, 0, bytes);
        Ok(buffer)
    }

    /// It takes effect with the next submission.
    pub(super) fn write(&self, buffer: &Buffer, offset: u64, bytes: &[u8]) {
        self.queue.write_buffer(buffer, offset, bytes);
    }

    /// Submits the writes so far and these commands, and waits until they are done.
    pub(super) fn finish(&self, commands: Option<wgpu::CommandBuffer>) -> Result<(), Failure> {
        self.queue.submit(commands);
        let wait = PollType::Wait { submission_index: None, timeout: Some(self.tuning.timeout) };
        // `wgpu` panics if the device is lost during the wait.
        let waited = catch_unwind(AssertUnwindSafe(|| self.device.poll(wait)));
        self.check()?;
        match waited {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(_)) => Err(Failure::Broken(format!("it gave no answer in {} s", self.tuning.timeout.as_secs()))),
            Err(_) => Err(Failure::Broken("it was lost".into())),
        }
    }

    pub(super) fn bind(&self, bindings: &Bindings) -> BindGroup {
        let Bindings { sizes, plan, tasks, edges, index, results, chunks } = *bindings;
        let fixed = [sizes, plan, tasks, edges, index, &self.state, &self.stack, &self.children, results];
        let all = fixed.into_iter().chain(chunks).chain(std::iter::repeat(index));
        let entry = |(binding, buffer)| wgpu::BindGroupEntry { binding, resource: Buffer::as_entire_binding(buffer) };
        let entries: Vec<_> = (0..FIRST_CHUNK + self.tuning.chunks).zip(all).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.layout,
            entries: &entries,
        })
    }

    /// Runs some rounds. Gives the state after them, and the words of `results` from byte `first` on.
    pub(super) fn run(
        &self,
        bound: &BindGroup,
        rounds: u32,
        (results, first): (&Buffer, u64),
    ) -> Result<(State, Vec<u32>), Failure> {
        let state_bytes = size_of::<State>() as u64;
        let copy = self.allocate(state_bytes + results.size() - first, BufferUsages::MAP_READ)?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, bound, &[]);
        let ([expand, scan, push, report], groups) = (&self.pipelines, self.tuning.width.div_ceil(GROUP));
        let round = [(expand, groups), (scan, 1), (push, groups)];
        for (pipeline, groups) in (0..rounds).flat_map(|_| round).chain([(report, 1)]) {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(groups, 1, 1);
        }
        drop(pass);
        encoder.copy_buffer_to_buffer(&self.state, 0, &copy, 0, state_bytes);
        encoder.copy_buffer_to_buffer(results, first, &copy, state_bytes, results.size() - first);
        let (sender, mapped) = mpsc::channel();
        encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        self.finish(Some(encoder.finish()))?;

        let view = mapped.try_recv().ok().and_then(Result::ok).and_then(|()| copy.get_mapped_range(..).ok());
        let view = view.ok_or_else(|| Failure::Broken("its results could not be read".into()))?;
        let (state, results) = view.split_at(state_bytes as usize);
        Ok((bytemuck::pod_read_unaligned(state), results.chunks_exact(4).map(bytemuck::pod_read_unaligned).collect()))
    }
}

fn allocate(device: &wgpu::Device, size: u64, usage: BufferUsages) -> Result<Buffer, Failure> {
    let copies = if usage == BufferUsages::STORAGE { BufferUsages::COPY_SRC } else { BufferUsages::empty() };
    let usage = usage | copies | BufferUsages::COPY_DST;
    // A size past the device's limit is a validation error.
    let scopes = [ErrorFilter::OutOfMemory, ErrorFilter::Validation].map(|filter| device.push_error_scope(filter));
    let buffer = device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let errors = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).count();
    let is_bindable = size <= device.limits().max_storage_buffer_binding_size;
    if errors == 0 && is_bindable { Ok(buffer) } else { Err(Failure::Allocation) }
}

fn bind_group_layout(device: &wgpu::Device, chunks: u32) -> wgpu::BindGroupLayout {
    let entry = |binding| {
        let read_only = !(5..FIRST_CHUNK).contains(&binding);
        let ty = if binding == 0 { BufferBindingType::Uniform } else { BufferBindingType::Storage { read_only } };
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
    };
    let entries: Vec<_> = (0..FIRST_CHUNK + chunks).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

fn pipelines(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, tuning: &Tuning) -> [ComputePipeline; 4] {
    let source = wgpu::ShaderSource::Wgsl(source(tuning).into());
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layouts = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(layout)], ..Default::default() };
    let layout = device.create_pipeline_layout(&layouts);
    ["expand", "scan", "push", "report"].map(|name| {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(name),
            layout: Some(&layout),
            module: &module,
            entry_point: Some(name),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    })
}

/// The shaders' text. Arrays of bindings are not portable, so a `switch` picks the chunk.
fn source(tuning: &Tuning) -> String {
    let (mut bindings, mut cases) = (format!("const CHUNK_WORDS = {}u;\n", tuning.chunk_bytes / 4), String::new());
    for chunk in 0..tuning.chunks {
        let binding = FIRST_CHUNK + chunk;
        _ = writeln!(bindings, "@group(0) @binding({binding}) var<storage, read> chunk_{chunk}: array<u32>;");
        _ = writeln!(cases, "case {chunk}u: {{ word = chunk_{chunk}[at]; }}");
    }
    let reader = format!(
        "fn table_word(chunk: u32, at: u32) -> u32 {{ var word = 0u; switch chunk {{ {cases} default: {{}} }} return word; }}\n"
    );
    [&bindings, &reader, include_str!("look_up.wgsl"), include_str!("search.wgsl")].concat()
}
