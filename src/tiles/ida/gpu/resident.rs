//! What stays on the device from search to search: the tables, their index and the automaton.

use super::{
    super::automaton::Automaton,
    connection::{Connection, Failure},
    encoding::Place,
};
use crate::{
    Control,
    tiles::pdb::{Index, Pattern, Table, TableSet},
};
use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use std::sync::Arc;
use wgpu::{Buffer, BufferUsages};

/// An upload waits after each piece, which bounds the host memory that it takes and the wait for a stop.
const PIECE_BYTES: usize = 8 << 20;
/// Kept free for those pieces. If one cannot be allocated, the device is lost.
const SPARE_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub(super) struct Resident {
    pub chunks: Vec<Buffer>,
    places: HashMap<Pattern, Place>,
    /// The bytes of tables at which an allocation has failed.
    too_many_bytes: Option<u64>,
    /// Each is kept beside its copy, so that its address names it.
    index: Option<(Arc<Index>, Buffer)>,
    automaton: Option<(Automaton, Buffer)>,
    /// The tables that have passed a self-test where they are now, with this index and automaton.
    pub tested: HashSet<Pattern>,
}

impl Resident {
    pub(super) fn place(&self, table: &Table) -> Place {
        self.places[&table.pattern]
    }

    /// The bytes of those tables that are not here yet.
    pub(super) fn missing_bytes<'a>(&self, tables: impl IntoIterator<Item = &'a Table>) -> u64 {
        self.missing(tables).iter().map(|table| table.bit_rows().len() as u64).sum()
    }

    fn missing<'a>(&self, tables: impl IntoIterator<Item = &'a Table>) -> Vec<&'a Table> {
        let absent = tables.into_iter().filter(|table| !self.places.contains_key(&table.pattern));
        absent.unique_by(|table| table.pattern).collect()
    }

    /// The copies of the automaton's edges and of the tables' index.
    pub(super) fn edges_and_index(
        &mut self,
        connection: &Connection,
        (tables, automaton): (&TableSet, &Automaton),
    ) -> Result<[Buffer; 2], Failure> {
        let mut upload = |bytes: &[u8]| {
            self.tested.clear();
            connection.buffer_of(bytes, BufferUsages::STORAGE)
        };
        let edges = match self.automaton.take().filter(|(known, _)| std::ptr::eq(known.edges(), automaton.edges())) {
            Some((_, edges)) => edges,
            None => upload(bytemuck::cast_slice(automaton.edges()))?,
        };
        self.automaton = Some((automaton.clone(), edges.clone()));
        let index = match self.index.take().filter(|(known, _)| Arc::ptr_eq(known, tables.index())) {
            Some((_, index)) => index,
            None => upload(tables.index().buffer.bytes())?,
        };
        self.index = Some((tables.index().clone(), index.clone()));
        Ok([edges, index])
    }

    /// Makes the tables of as many views resident as fit in `memory` and on the device, and says how many those are.
    pub(super) fn load(
        &mut self,
        connection: &Connection,
        set: &TableSet,
        memory: u64,
        control: &Control,
    ) -> Result<usize, Failure> {
        let (plan, tuning) = (set.plan(), &connection.tuning);
        let of_views = |views| plan.parts().iter().filter(move |part| part.view < views).map(|part| set.table(part));
        let room = |resident: &Self| {
            let addressable = tuning.chunk_bytes * u64::from(tuning.chunks);
            resident.too_many_bytes.map_or(addressable, |bytes| addressable.min(bytes - 1)).min(memory)
        };
        // Later iterations may choose any table of a pool, and one upload takes fewer chunks than many.
        if self.missing_bytes(of_views(plan.views())) > 0 {
            self.append(connection, self.missing(set.tables()), room(self), control)?;
        }
        for views in (1..=plan.views()).rev() {
            if self.append(connection, self.missing(of_views(views)), room(self), control)? {
                return Ok(views);
            }
            if Self::default().missing_bytes(of_views(views)) <= room(self) {
                (self.chunks, self.places, self.tested) = Default::default();
                connection.finish(None)?;
                if self.append(connection, self.missing(of_views(views)), room(self), control)? {
                    return Ok(views);
                }
            }
        }
        Err(Failure::Allocation)
    }

    /// Lays tables end to end across new chunks, if all the tables then take at most `room`. Says whether it did.
    fn append(
        &mut self,
        connection: &Connection,
        tables: Vec<&Table>,
        room: u64,
        control: &Control,
    ) -> Result<bool, Failure> {
        if tables.is_empty() {
            return Ok(true);
        }
        let (chunk_bytes, bytes) = (connection.tuning.chunk_bytes, self.missing_bytes(tables.iter().copied()));
        let (total, count) = (bytes + self.chunks.iter().map(Buffer::size).sum::<u64>(), bytes.div_ceil(chunk_bytes));
        // The shaders count a table's words from the start of its first chunk, in 32 bits.
        let is_addressable = tables.iter().all(|table| table.bit_rows().len() as u64 + chunk_bytes <= 4 << 32);
        if total > room || self.chunks.len() as u64 + count > connection.tuning.chunks.into() || !is_addressable {
            return Ok(false);
        }
        let allocate = |at| connection.allocate(chunk_bytes.min(bytes - at * chunk_bytes), BufferUsages::STORAGE);
        let spare = connection.allocate(SPARE_BYTES.min(bytes), BufferUsages::STORAGE);
        let chunks: Vec<Buffer> = match spare.and_then(|_held| (0..count).map(allocate).collect()) {
            Err(Failure::Allocation) => {
                self.too_many_bytes = Some(total);
                return Ok(false);
            }
            chunks => chunks?,
        };
        let (mut written, mut places) = (0, Vec::new());
        for table in tables {
            let (chunk, word) = (self.chunks.len() as u64 + written / chunk_bytes, written % chunk_bytes / 4);
            places.push((table.pattern, Place { chunk: chunk as u32, word: word as u32 }));
            let mut rest = table.bit_rows();
            while !rest.is_empty() {
                control.check()?;
                let (chunk, offset) = (&chunks[(written / chunk_bytes) as usize], written % chunk_bytes);
                let length = rest.len().min(PIECE_BYTES).min((chunk_bytes - offset) as usize);
                connection.write(chunk, offset, &rest[..length]);
                connection.finish(None)?;
                (rest, written) = (&rest[length..], written + length as u64);
            }
        }
        self.chunks.extend(chunks);
        self.places.extend(places);
        Ok(true)
    }
}
