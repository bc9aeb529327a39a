//! The puzzle's space, with a function that sees each new block and may drop states from it.

use crate::{
    Result,
    bfs::{Shape, Source, Space, State, Target},
    hanoi::HanoiSpace,
};

pub(super) struct Pruned<'a, F> {
    pub space: &'a HanoiSpace,
    /// Tells this search's work folders from those of the whole space.
    pub purpose: &'static str,
    pub prune: F,
}

impl<F: Fn(usize, &[u8], &[u16], &mut [u64]) -> Result<()> + Sync> Space for Pruned<'_, F> {
    fn shape(&self) -> Shape {
        let whole = self.space.shape();
        Shape { name: format!("{}, {}", whole.name, self.purpose), states: None, ..whole }
    }

    fn start(&self) -> State {
        self.space.start()
    }

    fn starts(&self, add: &mut dyn FnMut(&[u8], u16, u64)) {
        self.space.starts(add);
    }

    fn neighbours(&self, prefix: &[u8], wanted: &[u8], visit: &mut dyn FnMut(&[u8], u32)) {
        self.space.neighbours(prefix, wanted, visit);
    }

    fn split(&self, prefix: &[u8], visit: &mut dyn FnMut(&[u8])) {
        self.space.split(prefix, visit);
    }

    fn cross(&self, from: &[u8], to: &[u8], edge: u32, source: Source<'_>, target: &mut Target) {
        self.space.cross(from, to, edge, source, target);
    }

    fn prune(&self, depth: usize, key: &[u8], slots: &[u16], words: &mut [u64]) -> Result<()> {
        (self.prune)(depth, key, slots, words)
    }
}
