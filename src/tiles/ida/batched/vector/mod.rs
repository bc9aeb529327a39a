//! The step on AVX2 and on AVX-512, with eight or sixteen children to a register.
//!
//! A child is a place in some *columns* of 32-bit values. A step [lists](nodes) the children of the top nodes, [looks them
//! up](look_up) in each view, and makes nodes of those that survive. Only those are ever copied.
//!
//! Memory safety rests on the invariant of [`super::stacks`].

mod columns;
mod look_up;
mod nodes;
mod registers;
mod view;
mod word;

pub(super) use word::split_word;

use super::stacks::{MOST_VECTOR_VIEWS, Stacks};
use crate::{
    Result,
    runtime::{
        cpu::{self, Level},
        store::Buffer,
    },
    tiles::{
        ida::automaton::Automaton,
        pdb::{Part, TableSet},
    },
};
use columns::{Columns, MOST_TAKEN};
use look_up::{Sources, look_up};
use nodes::Parents;
use registers::{Avx2, Avx512};
use std::ops::Range;
use view::{MOST_PARTS, View};
use word::{LOW_CELLS, MOST_TILES_WHEN_LARGE};

/// [`look_up`], compiled for one kind of register and of board.
type LookUp = unsafe fn(Sources, &mut Columns, usize) -> usize;

pub(super) struct Vectorised<'a> {
    /// It also keeps alive the tables that `views` has the addresses of.
    set: &'a TableSet,
    views: Vec<View>,
    look_up: LookUp,
    parents: Parents<'a>,
    columns: Buffer,
}

impl<'a> Vectorised<'a> {
    /// Whether these tables can go through this step on this processor.
    pub(super) fn suits(set: &TableSet, level: Level) -> bool {
        let (plan, is_small) = (set.plan(), set.plan().size().cells() <= LOW_CELLS);
        level.min(cpu::detect()) >= Level::Avx2
            && plan.views() <= MOST_VECTOR_VIEWS
            && plan.parts().chunk_by(|a, b| a.view == b.view).all(|parts| parts.len() <= MOST_PARTS)
            && plan.parts().iter().all(|part| is_small || part.labels.len() <= MOST_TILES_WHEN_LARGE)
            && plan.parts().iter().all(|part| set.table(part).bit_rows().len() / 4 <= u32::MAX as usize)
    }

    pub(super) fn new(set: &'a TableSet, automaton: &'a Automaton, stacks: &Stacks, level: Level) -> Result<Self> {
        let (plan, layout) = (set.plan(), stacks.layout);
        assert!(Self::suits(set, level) && layout.is_vectorised && stacks.most_taken() <= MOST_TAKEN);
        let view = |own: &[Part]| {
            View::new(set, own, layout.words_at + 8 * plan.parts().partition_point(|part| part.view < own[0].view))
        };
        let views: Vec<View> = plan.parts().chunk_by(|a, b| a.view == b.view).map(view).collect();
        let [narrow, wide]: [LookUp; 2] = match plan.size().cells() {
            _ if plan.has_ninth() => [on_avx2::<16, false, true>, on_avx512::<16, false, true>],
            ..=16 => [on_avx2::<16, false, false>, on_avx512::<16, false, false>],
            17..=LOW_CELLS => [on_avx2::<32, false, false>, on_avx512::<32, false, false>],
            _ => [on_avx2::<48, true, false>, on_avx512::<48, true, false>],
        };
        Ok(Self {
            set,
            look_up: if level.min(cpu::detect()) == Level::Avx512 { wide } else { narrow },
            parents: Parents::new(automaton, stacks, views.iter().map(|view| view.words_at))?,
            views,
            columns: Buffer::zeroed(size_of::<Columns>() / 8)?,
        })
    }

    pub(super) fn step(&mut self, stacks: &mut Stacks, lanes: Range<usize>, width: usize) {
        assert!(self.parents.fits(stacks));
        // SAFETY: `new` checked that the processor has the instructions, and the buffers fit these stacks.
        unsafe {
            match (self.set.plan().size().cells(), self.views.len(), stacks.layout.bytes) {
                (..=16, 2, 96) => self.step_as::<16, 2, 96>(stacks, lanes, width),
                (..=16, ..) => self.step_as::<16, 0, 0>(stacks, lanes, width),
                (..=32, 2, 128) => self.step_as::<32, 2, 128>(stacks, lanes, width),
                (..=32, 3, _) => self.step_as::<32, 3, 0>(stacks, lanes, width),
                (..=32, 4, _) => self.step_as::<32, 4, 0>(stacks, lanes, width),
                (..=32, 5, _) => self.step_as::<32, 5, 0>(stacks, lanes, width),
                (..=32, 6, _) => self.step_as::<32, 6, 0>(stacks, lanes, width),
                (..=32, ..) => self.step_as::<32, 0, 0>(stacks, lanes, width),
                _ => self.step_as::<48, 0, 0>(stacks, lanes, width),
            }
        }
    }

    /// # Safety
    /// The board has at most `CELLS` cells. There are `VIEWS` views and a node has `BYTES` bytes, unless they are 0, where
    /// a loop of their own is not worth it.
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    unsafe fn step_as<const CELLS: usize, const VIEWS: usize, const BYTES: usize>(
        &mut self,
        stacks: &mut Stacks,
        lanes: Range<usize>,
        width: usize,
    ) {
        let views = if VIEWS == 0 { self.views.len() } else { VIEWS };
        let bytes = if BYTES == 0 { stacks.layout.bytes } else { BYTES };
        // SAFETY: the buffer is aligned and as large as `Columns`, which is valid with any content. Nothing else refers to
        // it. Each part leaves children of sound nodes in the first `count` places, as the next one needs.
        unsafe {
            let columns = &mut *self.columns.as_mut_ptr().cast::<Columns>();
            let count = self.parents.pop::<CELLS>(stacks, columns, lanes.clone(), width, (views, bytes));
            let (index, width) = (self.set.index().buffer.as_ptr().cast(), self.set.plan().size().width() as u32);
            let sources = Sources { views: &self.views, parents: self.parents.first(), index, width };
            let count = (self.look_up)(sources, columns, count);
            self.parents.push(stacks, columns, count, lanes, (views, bytes));
        }
    }
}

/// # Safety
/// As for [`look_up`].
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
unsafe fn on_avx2<const CELLS: usize, const LARGE: bool, const NINTH: bool>(
    sources: Sources,
    columns: &mut Columns,
    count: usize,
) -> usize {
    // SAFETY: as the caller promises.
    unsafe { look_up::<Avx2, CELLS, LARGE, NINTH>(sources, columns, count) }
}

/// # Safety
/// As for [`look_up`].
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi,avx512vpopcntdq")]
unsafe fn on_avx512<const CELLS: usize, const LARGE: bool, const NINTH: bool>(
    sources: Sources,
    columns: &mut Columns,
    count: usize,
) -> usize {
    // SAFETY: as the caller promises.
    unsafe { look_up::<Avx512, CELLS, LARGE, NINTH>(sources, columns, count) }
}
