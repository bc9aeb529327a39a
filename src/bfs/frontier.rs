//! The state of a search between two steps, and what it amounts to.

use super::{
    End, LayerCounts, Search, Shape, Space, Target,
    block::Words,
    kernel::Kernel,
    layer::{Layer, Place},
    page::PageBuilder,
};
use crate::{Error, Result};
use std::{collections::BTreeMap, convert::Infallible};

pub(super) struct Frontier {
    /// One more than `depth` needs, if the layer after `current` has been counted but not kept.
    pub(super) counts: Vec<u128>,
    /// The depth of `current`.
    pub(super) depth: usize,
    /// Whether the layer after `current` is known to be empty.
    pub(super) complete: bool,
    pub(super) previous: Layer,
    pub(super) current: Layer,
}

/// Orders frontiers and checkpoints by how far on they are.
pub(super) type Stage = (bool, usize, usize);

impl Frontier {
    pub(super) fn stage(&self) -> Stage {
        (self.complete, self.depth, self.counts.len())
    }

    /// Depth 0.
    pub(super) fn start(space: &dyn Space, shape: &Shape) -> Self {
        let (mut starts, mut target, mut packed) = (BTreeMap::<_, Vec<_>>::new(), Target::new(shape.slots), Vec::new());
        let (mut room, mut current) = (Words::new(Kernel::best(), shape.slots), Layer::new(shape));
        space.starts(&mut |key, slot, lanes| starts.entry(key.to_vec()).or_default().push((slot, lanes)));
        for (key, words) in starts {
            target.add_all(words);
            let Ok(states) = target.take::<Infallible>(&mut room, &mut packed, |_, _| Ok(()));
            let mut page = PageBuilder::new(shape.key_len);
            page.push(&key, &packed);
            current.push_built(&page, Place::Memory(page.bytes[..].into()));
            current.count += u128::from(states) * u128::from(space.weight(&key));
        }
        Self { counts: vec![current.count], depth: 0, complete: false, previous: Layer::new(shape), current }
    }

    /// How the search ends, if it needs no more steps. Checks the total of a complete one.
    pub(super) fn end(&self, search: &Search, shape: &Shape) -> Result<Option<End>> {
        let max_depth = search.max_depth.unwrap_or(usize::MAX);
        if !self.complete && self.counts.len() <= max_depth {
            return Ok(None);
        }
        let total = self.checked_total(shape)?;
        Ok(match shape.states {
            _ if self.depth > max_depth => Some(End::MaxDepth),
            _ if self.complete => Some(End::Complete),
            // The depth asked for is the radius. The usual steps find the deepest states and that nothing follows them.
            Some(states) if total == states && self.counts.len() - 1 == max_depth => None,
            _ => Some(End::MaxDepth),
        })
    }

    /// The states so far, unless that contradicts the size of the space.
    pub(super) fn checked_total(&self, shape: &Shape) -> Result<u128> {
        let total = self.counts.iter().sum();
        let Some(states) = shape.states.filter(|&states| total > states || (self.complete && total < states)) else {
            return Ok(total);
        };
        let cause = format!("the search reached {total} states, but the space has {states}; trust no count");
        Err(Error::input(&shape.name, cause))
    }

    pub(super) fn into_counts(self, search: &Search, shape: &Shape, end: End) -> Result<LayerCounts> {
        let deepest = self.current.states(shape, if end == End::Complete { search.deepest } else { 0 })?;
        let mut layers = self.counts;
        layers.truncate(search.max_depth.map_or(usize::MAX, |depth| depth.saturating_add(1)));
        Ok(LayerCounts { layers, end, deepest, peak_disk: 0, written: 0 })
    }
}
