//! Computes one span of the next layer by pulling in every block that leads there.
//!
//! Nothing is shared between spans but the two layers they read, so they need no locks, and any may be redone.

use super::{
    Shape, Target,
    block::Words,
    kernel::Kernel,
    layer::{Layer, Page, PageReader, Place},
    link::{Link, link_bytes},
    page::{PageBuilder, for_each_block},
    plan::{self, Batch},
    span::Span,
    step::Step,
};
use crate::Result;
use parking_lot::{Condvar, Mutex};

/// Takes each full page of a span. Without one, states are only counted.
pub(super) type Sink<'a> = Option<&'a mut dyn FnMut(&[u8]) -> Result<Place>>;

/// One thread's buffers, kept from layer to layer.
pub(super) struct Worker {
    pages: Vec<u8>,
    links: Vec<Link>,
    keys: Vec<u8>,
    room: Words,
    target: Target,
    packed: Vec<u8>,
    page: PageBuilder,
}

impl Worker {
    fn new(shape: &Shape) -> Self {
        Self {
            pages: Vec::new(),
            links: Vec::new(),
            keys: Vec::new(),
            room: Words::new(Kernel::best(), shape.slots),
            target: Target::new(shape.slots),
            packed: Vec::new(),
            page: PageBuilder::new(shape.key_len),
        }
    }

    /// The states of the next layer within `span`.
    pub(super) fn expand(&mut self, step: &Step, span: &Span, mut sink: Sink) -> Result<Layer> {
        let mut part = Layer::new(step.shape);
        let mut buffer = std::mem::take(&mut self.pages);
        self.page.clear();
        plan::for_each_batch(step, span, step.budget.batch, &mut |batch| {
            step.control.check()?;
            let (pages, sources) = read_pages(step, &batch, &mut buffer)?;
            self.link(step, &batch.span, &pages, sources);
            self.gather(step, &pages, &mut part, &mut sink)
        })?;
        self.pages = buffer;
        close_page(&mut self.page, &mut part, &mut sink)?;
        Ok(part)
    }

    /// Lists what each block of the span is made from: moves from the first `sources` pages, then strikes.
    fn link(&mut self, step: &Step, span: &Span, pages: &[&[u8]], sources: usize) {
        let Self { links, keys, .. } = self;
        let (shared, key_len) = (span.shared_prefix(), step.shape.key_len);
        let head = |key: &[u8]| {
            (shared.len()..shared.len() + 8).fold(0, |head, at| head << 8 | u64::from(*key.get(at).unwrap_or(&0)))
        };
        let (first, last) = (head(&span.first), head(&span.last));
        links.clear();
        keys.clear();
        for (number, &page) in pages.iter().enumerate() {
            for_each_block(page, key_len, |key, packed| {
                let mut link = |to: &[u8], edge| {
                    let head = head(to);
                    let inside = (first..=last).contains(&head)
                        && to.iter().zip(shared).all(|(a, b)| a == b)
                        && (head != first || to >= &span.first[..])
                        && (head != last || to <= &span.last[..]);
                    if inside {
                        let packed_at = (packed.as_ptr().addr() - page.as_ptr().addr()) as u32;
                        let (keys_at, page) = (keys.len() as u32, number as u32);
                        links.push(Link { head, keys_at, edge, page, packed_at });
                        keys.extend_from_slice(to);
                        keys.extend_from_slice(key);
                    }
                };
                if number < sources {
                    step.space.neighbours(key, shared, &mut |to, edge| link(to, Some(edge)));
                } else {
                    link(key, None);
                }
            });
        }
        // A stable sort keeps the strikes last, and merges the long runs that each source leaves in order.
        let tail_start = shared.len() + 8;
        if key_len <= tail_start {
            links.sort_by_key(|link| link.head);
        } else {
            let tail = |link: &Link| &keys[link.keys_at as usize..][tail_start..key_len];
            links.sort_by(|a, b| a.head.cmp(&b.head).then_with(|| tail(a).cmp(tail(b))));
        }
    }

    fn gather(&mut self, step: &Step, pages: &[&[u8]], part: &mut Layer, sink: &mut Sink) -> Result<()> {
        let Self { links, keys, room, target, packed, page, .. } = self;
        let key_len = step.shape.key_len;
        let keys_of = |link: &Link| keys[link.keys_at as usize..][..2 * key_len].split_at(key_len);
        let same_target = |a: &Link, b: &Link| a.head == b.head && (key_len <= 8 || keys_of(a).0 == keys_of(b).0);
        let (page_cost, block_cost) = (step.budget.page_cost(step.current), link_bytes(step.shape));
        for group in links.chunk_by(same_target).filter(|group| group[0].edge.is_some()) {
            let to = keys_of(&group[0]).0;
            for link in group {
                let source = room.source(&pages[link.page as usize][link.packed_at as usize..]);
                match link.edge {
                    Some(edge) => step.space.cross(keys_of(link).1, to, edge, source, target),
                    None => target.remove(source),
                }
            }
            let states = target.take(room, packed, |slots, words| step.space.prune(step.depth, to, slots, words))?;
            if states == 0 {
                continue;
            }
            part.count += u128::from(states) * u128::from(step.space.weight(to));
            if sink.is_some() {
                page.push(to, packed);
                if page.bytes.len() as u64 + u64::from(page.blocks) * block_cost >= page_cost {
                    close_page(page, part, sink)?;
                }
            }
        }
        Ok(())
    }
}

fn close_page(page: &mut PageBuilder, part: &mut Layer, sink: &mut Sink) -> Result<()> {
    if let Some(sink) = sink.as_mut().filter(|_| page.blocks > 0) {
        part.push_built(page, sink(&page.bytes)?);
        page.clear();
    }
    Ok(())
}

/// A batch's source pages and then its seen pages, and how many are sources.
fn read_pages<'a>(step: &Step<'a>, batch: &Batch, buffer: &'a mut Vec<u8>) -> Result<(Vec<&'a [u8]>, usize)> {
    let Step { previous, current, .. } = *step;
    let mut pages: Vec<&Page> = batch.sources.iter().cloned().flatten().map(|index| current.page(index)).collect();
    let sources = pages.len();
    let [in_previous, in_current] = step.seen_pages(&batch.span);
    pages.extend(in_previous.map(|index| previous.page(index)).chain(in_current.map(|index| current.page(index))));
    let on_disk =
        pages.iter().filter(|page| matches!(page.place, Place::Disk { .. })).map(|page| page.len as usize).sum();
    if buffer.len() < on_disk {
        buffer.resize(on_disk, 0);
    }
    let (mut reader, mut room) = (PageReader::default(), &mut buffer[..]);
    Ok((pages.into_iter().map(|page| reader.read(page, &mut room)).collect::<Result<_>>()?, sources))
}

/// As many workers as the budget allows. A thread that finds none idle waits.
pub(super) struct Workers {
    idle: Mutex<Vec<Option<Worker>>>,
    returned: Condvar,
}

impl Workers {
    pub(super) fn new(count: usize) -> Self {
        Self { idle: Mutex::new((0..count).map(|_| None).collect()), returned: Condvar::new() }
    }

    pub(super) fn expand(&self, step: &Step, span: &Span, sink: Sink) -> Result<Layer> {
        let worker = {
            let mut idle = self.idle.lock();
            self.returned.wait_while(&mut idle, |idle| idle.is_empty());
            idle.pop()
        };
        let mut loan = Loan { workers: self, worker: worker.flatten() };
        loan.worker.get_or_insert_with(|| Worker::new(step.shape)).expand(step, span, sink)
    }
}

/// Returns a worker even if a space panics, so that the other threads finish and the panic surfaces.
struct Loan<'a> {
    workers: &'a Workers,
    worker: Option<Worker>,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.workers.idle.lock().push(self.worker.take());
        self.workers.returned.notify_one();
    }
}
