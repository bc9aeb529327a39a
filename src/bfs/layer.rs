//! The states at one depth: pages in key order, in memory or in files, with an index that is always in memory.

use super::{
    Shape, State,
    block::Words,
    kernel::Kernel,
    link::link_bytes,
    page::{PageBuilder, for_each_block},
};
use crate::{
    Error, Result,
    runtime::store::{self, FileExt},
};
use std::{fmt::Display, fs::File, ops::Range, path::Path, sync::Arc};

pub(super) enum Place {
    Memory(Box<[u8]>),
    Disk { file: Arc<Path>, offset: u64, checksum: u64 },
}

pub(super) struct Page {
    pub(super) place: Place,
    pub(super) len: u32,
    pub(super) blocks: u32,
}

pub(super) struct Layer {
    /// States, with symmetry undone.
    pub(super) count: u128,
    key_len: usize,
    block_cost: u64,
    pages: Vec<Page>,
    /// Each page's first key, then its last.
    keys: Vec<u8>,
    /// The cost of all pages before each page, and last of all pages.
    cost_before: Vec<u64>,
    bytes: u64,
}

impl Layer {
    pub(super) fn new(shape: &Shape) -> Self {
        let (key_len, block_cost) = (shape.key_len, link_bytes(shape));
        Self { count: 0, key_len, block_cost, pages: Vec::new(), keys: Vec::new(), cost_before: vec![0], bytes: 0 }
    }

    /// Adds a page whose keys follow all those here.
    pub(super) fn push(&mut self, page: Page, first: &[u8], last: &[u8]) {
        self.cost_before.push(self.total_cost() + u64::from(page.len) + u64::from(page.blocks) * self.block_cost);
        self.bytes += u64::from(page.len);
        self.keys.extend(first.iter().chain(last));
        self.pages.push(page);
    }

    pub(super) fn push_built(&mut self, built: &PageBuilder, place: Place) {
        self.push(Page { place, len: built.bytes.len() as u32, blocks: built.blocks }, &built.first, &built.last);
    }

    /// Adds a part whose keys follow all those here.
    pub(super) fn append(&mut self, mut part: Self) {
        self.count += part.count;
        for (index, page) in std::mem::take(&mut part.pages).into_iter().enumerate() {
            let (first, last) = part.bounds(index);
            self.push(page, first, last);
        }
    }

    pub(super) fn pages(&self) -> usize {
        self.pages.len()
    }

    pub(super) fn page(&self, index: usize) -> &Page {
        &self.pages[index]
    }

    /// A page's first and last keys.
    #[inline]
    pub(super) fn bounds(&self, index: usize) -> (&[u8], &[u8]) {
        self.keys[2 * index * self.key_len..][..2 * self.key_len].split_at(self.key_len)
    }

    /// The size of all pages.
    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The memory that the index takes.
    pub(super) fn index_bytes(&self) -> u64 {
        (self.pages.len() * (size_of::<Page>() + size_of::<u64>() + 2 * self.key_len)) as u64
    }

    /// The memory that a worker needs to expand these pages together.
    pub(super) fn cost(&self, pages: Range<usize>) -> u64 {
        self.cost_before[pages.end] - self.cost_before[pages.start]
    }

    pub(super) fn total_cost(&self) -> u64 {
        self.cost_before[self.pages.len()]
    }

    /// The pages that may hold keys whose prefixes lie from `first` to `last`.
    pub(super) fn pages_between(&self, first: &[u8], last: &[u8]) -> Range<usize> {
        let (mut start, mut high) = (0, self.pages.len());
        while start < high {
            let middle = start.midpoint(high);
            if precedes(self.bounds(middle).1, first) { start = middle + 1 } else { high = middle }
        }
        // The planner asks mostly about narrow ranges, so look nearby first.
        let reaches = |index: usize| index < self.pages.len() && !precedes(last, self.bounds(index).0);
        let (mut end, mut stride) = (start, 1);
        while reaches(end + stride - 1) {
            end += stride;
            stride *= 2;
        }
        while stride > 1 {
            stride /= 2;
            end += if reaches(end + stride - 1) { stride } else { 0 };
        }
        start..end
    }

    /// Reads every page, which checks those on disk.
    pub(super) fn verify(&self) -> Result<()> {
        let mut buffer = vec![0; self.pages.iter().map(|page| page.len as usize).max().unwrap_or(0)];
        let mut reader = PageReader::default();
        self.pages.iter().try_for_each(|page| reader.read(page, &mut &mut buffer[..]).map(drop))
    }

    /// The first `limit` states, in key order.
    pub(super) fn states(&self, shape: &Shape, limit: usize) -> Result<Vec<State>> {
        let (mut states, mut reader) = (Vec::new(), PageReader::default());
        let mut room = Words::new(Kernel::best(), shape.slots);
        for page in &self.pages {
            if states.len() >= limit {
                break;
            }
            let mut buffer = vec![0; page.len as usize];
            for_each_block(reader.read(page, &mut &mut buffer[..])?, self.key_len, |key, packed| {
                let (slots, words) = room.source(packed).words();
                let found = slots.iter().zip(words.iter()).flat_map(|(&slot, &word)| {
                    (0..64).filter(move |lane| word >> lane & 1 == 1).map(move |lane| State {
                        key: key.into(),
                        slot,
                        lane,
                    })
                });
                states.extend(found.take(limit - states.len()));
            });
        }
        Ok(states)
    }
}

/// Whether `a` comes before `b` in the digits that both have. They mostly differ too early for `memcmp` to pay.
#[inline]
fn precedes(a: &[u8], b: &[u8]) -> bool {
    a.iter().zip(b).find(|(a, b)| a != b).is_some_and(|(a, b)| a < b)
}

/// The error for a layer that the search cannot compute again.
pub(super) fn damaged(path: &Path, cause: impl Display) -> Error {
    Error::damaged(path, format!("{cause}; restore it from a copy, or delete the work folder to start again"))
}

/// Reads pages, and keeps the latest file open.
#[derive(Default)]
pub(super) struct PageReader(Option<(Arc<Path>, File)>);

impl PageReader {
    /// A page's bytes. One on disk is checked, and takes its room from the front of `buffer`.
    pub(super) fn read<'a>(&mut self, page: &'a Page, buffer: &mut &'a mut [u8]) -> Result<&'a [u8]> {
        let (path, offset, checksum) = match &page.place {
            Place::Memory(bytes) => return Ok(bytes),
            Place::Disk { file, offset, checksum } => (file, *offset, *checksum),
        };
        let file = match self.0.take() {
            Some((open, file)) if Arc::ptr_eq(&open, path) => file,
            _ => File::open(path).map_err(Error::io("read", &**path))?,
        };
        let (bytes, rest) = std::mem::take(buffer).split_at_mut(page.len as usize);
        *buffer = rest;
        file.read_exact_at(bytes, offset).map_err(|cause| Error::io("read", &**path)(cause))?;
        self.0 = Some((path.clone(), file));
        if store::checksum(bytes) != checksum {
            return Err(damaged(path, format!("the page at byte {offset} fails its checksum")));
        }
        Ok(bytes)
    }
}
