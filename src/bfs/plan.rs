//! Cuts the next layer into ranges of keys, each reached from few enough pages to hold in memory.

use super::{span::Span, step::Step};
use crate::Result;
use std::ops::Range;

/// A range of the next layer, and the pages of the current layer that hold every block leading into it.
pub(super) struct Batch {
    pub(super) span: Span,
    /// Ascending and disjoint.
    pub(super) sources: Vec<Range<usize>>,
}

/// Calls `emit` with batches that cover every reachable key of `within`, in key order.
/// Each costs about `budget` bytes at most.
pub(super) fn for_each_batch(
    step: &Step,
    within: &Span,
    budget: u64,
    emit: &mut dyn FnMut(Batch) -> Result<()>,
) -> Result<()> {
    let mut planner = Planner { step, within, budget, open: None, emit };
    planner.descend(&[])?;
    planner.open.map_or(Ok(()), planner.emit)
}

/// Cuts all keys into at most `count` spans, as a layer like the next one is spread over them.
/// The spans shrink towards the end, so that threads finish together.
pub(super) fn spans(step: &Step, count: u64) -> Vec<Span> {
    // In a bipartite space, every other layer may use quite different keys.
    let guide = if step.shape.bipartite { step.previous } else { step.current };
    let (key_len, pages, count) = (step.shape.key_len, guide.pages(), count.min(guide.pages() as u64));
    let page_at = |part: f64| ((1.0 - (1.0 - part / count as f64).powi(2)) * pages as f64) as usize;
    let (mut spans, mut rest) = (Vec::new(), Span::whole(key_len));
    for cut in 1..count {
        // Of the places nearby, take the one with the shortest prefix, which fewest sources straddle.
        let [early, late] = [-0.3, 0.3].map(|shift| page_at(cut as f64 + shift).min(pages - 1));
        let nearby = Span { first: guide.bounds(early).0.into(), last: guide.bounds(late).0.into() };
        let Some(prefix) = nearby.last.get(..=nearby.shared_prefix().len()) else { continue };
        let (first, mut before) = (Span::of_prefix(prefix, key_len).first, prefix.to_vec());
        before[prefix.len() - 1] -= 1;
        if first > rest.first {
            let first = std::mem::replace(&mut rest.first, first);
            spans.push(Span { first, last: Span::of_prefix(&before, key_len).last });
        }
    }
    spans.push(rest);
    spans
}

struct Planner<'a> {
    step: &'a Step<'a>,
    within: &'a Span,
    budget: u64,
    /// The batch that further prefixes may still join.
    open: Option<Batch>,
    emit: &'a mut dyn FnMut(Batch) -> Result<()>,
}

impl Planner<'_> {
    fn descend(&mut self, prefix: &[u8]) -> Result<()> {
        let Step { space, shape, current, .. } = *self.step;
        if prefix < &self.within.first[..prefix.len()] || prefix > &self.within.last[..prefix.len()] {
            return Ok(());
        }
        let (mut sources, mut feeds_itself) = (Vec::new(), false);
        if prefix.is_empty() {
            sources.push(0..current.pages());
        } else {
            space.neighbours(prefix, &[], &mut |source, _| {
                feeds_itself |= source == prefix;
                sources.push(current.pages_between(source, source));
            });
        }
        sources.retain(|pages| !pages.is_empty());
        if sources.is_empty() {
            return Ok(());
        }
        let Span { first, last } = Span::of_prefix(prefix, shape.key_len);
        // The sources of a prefix that sticks out of the span would mostly be read in vain.
        let sticks_out = first < self.within.first || last > self.within.last;
        let span = Span { first: first.max(self.within.first.clone()), last: last.min(self.within.last.clone()) };
        // However long a prefix gets, each of its sources may straddle two pages.
        let divisible = sources.iter().chain(&self.step.seen_pages(&span)).any(|pages| pages.len() > 2);
        let batch = Batch { span, sources: union(sources) };
        // Where most moves stay within a prefix, its parts need little of its neighbours, so it pays to go finer.
        let limit = if feeds_itself { self.budget / 4 } else { self.budget };
        if divisible && prefix.len() < shape.key_len && (sticks_out || self.cost(&batch) > limit) {
            let mut outcome = Ok(());
            space.split(prefix, &mut |longer| {
                if outcome.is_ok() {
                    outcome = self.descend(longer);
                }
            });
            return outcome;
        }
        self.append(batch)
    }

    fn append(&mut self, batch: Batch) -> Result<()> {
        if let Some(open) = self.open.take() {
            let joined = Batch {
                span: Span { first: open.span.first.clone(), last: batch.span.last.clone() },
                sources: union([&open.sources[..], &batch.sources[..]].concat()),
            };
            if self.cost(&joined) <= self.budget.max(self.cost(&open)) {
                self.open = Some(joined);
                return Ok(());
            }
            (self.emit)(open)?;
        }
        self.open = Some(batch);
        Ok(())
    }

    fn cost(&self, batch: &Batch) -> u64 {
        let Step { previous, current, .. } = *self.step;
        let [in_previous, in_current] = self.step.seen_pages(&batch.span);
        let sources: u64 = batch.sources.iter().map(|pages| current.cost(pages.clone())).sum();
        sources + previous.cost(in_previous) + current.cost(in_current)
    }
}

/// The same pages as ascending, disjoint ranges.
fn union(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    ranges
}
