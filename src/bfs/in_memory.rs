//! One step whose new layer stays in memory.

use super::{
    expand::Workers,
    layer::{Layer, Place},
    plan,
    span::Span,
    step::Step,
};
use crate::{Error, Result};
use rayon::prelude::*;
use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

/// The next layer, with its states or only their count. Gives `None` if the states pass `room` bytes.
pub(super) fn next_layer(step: &Step, workers: &Workers, keep: bool, room: u64) -> Result<Option<Layer>> {
    let used = AtomicU64::new(0);
    let expand = |span: &Span| {
        let mut sink = |page: &[u8]| match used.fetch_add(page.len() as u64, Relaxed) + page.len() as u64 {
            total if total <= room => Ok(Place::Memory(page.into())),
            _ => Err(Error::Limit("the layer does not fit in memory".into())),
        };
        workers.expand(step, span, if keep { Some(&mut sink) } else { None })
    };
    let parts: Result<BTreeMap<usize, Layer>> = match &plan::spans(step, step.budget.tasks(step.current))[..] {
        // Waking the pool would cost more than a thin layer does.
        [span] => expand(span).map(|part| [(0, part)].into()),
        // A bridge hands out the spans in order, largest first.
        spans => spans.iter().enumerate().par_bridge().map(|(index, span)| Ok((index, expand(span)?))).collect(),
    };
    if used.into_inner() > room {
        return Ok(None);
    }
    let mut layer = Layer::new(step.shape);
    parts?.into_values().for_each(|part| layer.append(part));
    Ok(Some(layer))
}
