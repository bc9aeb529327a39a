//! A lower bound that the library's user supplies.

use crate::tiles::Frame;
use std::{cell::RefCell, sync::Arc};

/// Keeps sums with a depth from overflowing. It is past any bound that is searched.
const CEILING: u32 = 1 << 30;

type Estimate = dyn Fn(&[u32]) -> u32 + Send + Sync;

#[derive(Clone)]
pub(crate) struct Custom(Arc<Estimate>);

impl Custom {
    pub(crate) fn new(estimate: impl Fn(&[u32]) -> u32 + Send + Sync + 'static) -> Self {
        Self(Arc::new(estimate))
    }

    pub(crate) fn on(&self, frame: &Frame) -> Framed {
        let tiles = frame.goal().tiles();
        let cells: Vec<usize> = tiles.iter().map(|&tile| frame.label(tile)).collect();
        let mut tile_of_label = vec![0; tiles.len()];
        cells.iter().zip(tiles).for_each(|(&label, &tile)| tile_of_label[label] = tile);
        Framed { estimate: self.0.clone(), cells, tile_of_label }
    }
}

/// Shows the user's function each board as the user wrote it, not as the frame turns and relabels it.
pub(crate) struct Framed {
    estimate: Arc<Estimate>,
    /// For each of the user's cells, the frame's.
    cells: Vec<usize>,
    tile_of_label: Vec<u32>,
}

impl Framed {
    pub(in crate::tiles::ida) fn estimate(&self, labels: &[u32]) -> u32 {
        thread_local!(static TILES: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) });
        // Taken out, since the user's function may run a solver of its own.
        let mut tiles = TILES.take();
        tiles.clear();
        tiles.extend(self.cells.iter().map(|&cell| self.tile_of_label[labels[cell] as usize]));
        let value = (self.estimate)(&tiles).min(CEILING);
        TILES.set(tiles);
        value
    }
}
