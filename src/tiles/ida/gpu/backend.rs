//! One adapter as a back end: it loads an engine's tables, tests itself, searches, and survives its failures.

use super::{
    super::{
        backend::{Task, WorkQueue},
        engine::Engine,
    },
    adapter::{self, Tuning},
    batch::{Loaded, Taken},
    connection::{Connection, Failure},
    description::{Adapter, DRIVER_BYTES, Usage},
    encoding,
    resident::Resident,
    self_test,
};
use crate::{Control, Result};
use std::{collections::BTreeSet, time::Instant};

pub(crate) fn adapters() -> Vec<Adapter> {
    adapter::find().into_iter().map(|(adapter, _)| adapter).collect()
}

pub(crate) struct Gpu {
    adapter: Adapter,
    /// `None` once the device is broken.
    pub(super) working: Option<(Connection, Resident)>,
    /// What the user has been told, so that no iteration repeats it.
    notices: BTreeSet<String>,
}

impl Gpu {
    /// Opens the first adapter that suits, if there is one, or says why it cannot be opened.
    pub(crate) fn open(suits: impl Fn(&Adapter) -> bool) -> Option<std::result::Result<Self, String>> {
        let (adapter, handle) = adapter::find().into_iter().find(|(adapter, _)| suits(adapter))?;
        let tuning = Tuning::new(adapter.kind, &handle.limits());
        Some(Self::tuned(adapter, &handle, tuning))
    }

    pub(super) fn tuned(adapter: Adapter, handle: &wgpu::Adapter, tuning: Tuning) -> std::result::Result<Self, String> {
        match Connection::open(handle, tuning) {
            Ok(connection) => {
                Ok(Self { adapter, working: Some((connection, Resident::default())), notices: BTreeSet::new() })
            }
            Err(failure) => Err(format!("{} cannot be used: {failure}", adapter.name)),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.adapter.name
    }

    /// The bytes that a search with this engine would first upload.
    pub(crate) fn upload_bytes(&self, engine: &Engine) -> u64 {
        let both = self.working.as_ref().zip(engine.tables_of_bits());
        both.map_or(0, |((_, resident), (tables, _))| resident.missing_bytes(tables.tables()))
    }

    /// As [`Backend::search`](super::super::Backend::search). It also says what the device did, if it handed in anything.
    pub(crate) fn search(
        &mut self,
        engine: &Engine,
        queue: &dyn WorkQueue,
        control: &Control,
    ) -> Result<(Vec<Task>, Option<Usage>)> {
        let (mut taken, mut began) = (Taken::default(), Instant::now());
        match self.try_search(engine, (queue, &mut taken), &mut began, control) {
            Ok(()) | Err(Failure::Host(crate::Error::Stopped(_))) => {}
            Err(Failure::Host(error)) => return Err(error),
            Err(failure) => {
                notice(&mut self.notices, &self.adapter, &format!("{failure}; the processor takes over"), control);
                if matches!(failure, Failure::Broken(_)) {
                    // Dropping a device waits until it is idle, which a hung one never is.
                    std::mem::forget(self.working.take());
                }
            }
        }
        let usage = taken.has_results.then(|| Usage { nodes: taken.generated, time: began.elapsed() });
        Ok((taken.give_back(queue), usage))
    }

    /// `began` is set to when the tables were ready.
    fn try_search(
        &mut self,
        engine: &Engine,
        (queue, taken): (&dyn WorkQueue, &mut Taken),
        began: &mut Instant,
        control: &Control,
    ) -> std::result::Result<(), Failure> {
        let (Some((connection, resident)), Some((tables, automaton))) = (&mut self.working, engine.tables_of_bits())
        else {
            return Ok(());
        };
        let memory = match connection.tuning.shares_memory {
            true => engine.spare_bytes.saturating_sub(DRIVER_BYTES + connection.fixed_bytes()),
            false => u64::MAX,
        };
        let fitting = (1..=tables.plan().views()).rfind(|&views| encoding::fits(tables.plan(), views));
        let tables = tables.first_views(fitting.ok_or(Failure::Allocation)?);
        let [edges, index] = resident.edges_and_index(connection, (&tables, automaton))?;
        let views = resident.load(connection, &tables, memory, control)?;
        let smaller = engine.with_tables(tables.first_views(views));
        let (tables, _) = smaller.tables_of_bits().expect("it was made with tables of bits");
        let plan = encoding::plan_words(tables, automaton, |table| resident.place(table));
        let plan = connection.buffer_of(bytemuck::cast_slice(&plan), wgpu::BufferUsages::STORAGE)?;
        let loaded = Loaded { connection, tables, automaton, plan, edges, index, chunks: &resident.chunks };
        let patterns = tables.plan().parts().iter().map(|part| tables.table(part).pattern);
        if !patterns.clone().all(|pattern| resident.tested.contains(&pattern)) {
            self_test::run(&smaller, &loaded, resident.tested.is_empty())?;
            resident.tested.extend(patterns);
        }
        if engine.tables_of_bits().is_some_and(|(all, _)| views < all.plan().views()) {
            let text = "it has room for only some of the partitions, so it searches more nodes";
            notice(&mut self.notices, &self.adapter, text, control);
        }
        *began = Instant::now();
        loaded.search(queue, taken)
    }
}

fn notice(said: &mut BTreeSet<String>, adapter: &Adapter, text: &str, control: &Control) {
    if said.insert(text.into()) {
        control.notice(&format!("{}: {text}", adapter.name));
    }
}
