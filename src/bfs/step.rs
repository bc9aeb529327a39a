//! The inputs of one step, from a layer to the next.

use super::{Shape, Space, budget::Budget, layer::Layer, span::Span};
use crate::Control;
use std::ops::Range;

/// Everything that the next layer is computed from.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub(super) space: &'a dyn Space,
    pub(super) shape: &'a Shape,
    /// The depth of the next layer.
    pub(super) depth: usize,
    pub(super) previous: &'a Layer,
    pub(super) current: &'a Layer,
    pub(super) budget: &'a Budget,
    pub(super) control: &'a Control,
}

impl Step<'_> {
    /// The pages of the previous and the current layer whose states must be struck out of `span`.
    ///
    /// In an undirected graph no move leads further back than that.
    pub(super) fn seen_pages(&self, span: &Span) -> [Range<usize>; 2] {
        let pages = |layer: &Layer| layer.pages_between(&span.first, &span.last);
        [pages(self.previous), if self.shape.bipartite { 0..0 } else { pages(self.current) }]
    }
}
