//! An automaton that rejects duplicate move sequences (Taylor and Korf, 1993).
//!
//! A sequence from some cell is a duplicate if a shorter one, or one as short and earlier in move order,
//! has the same effect. The first shortest solution contains no duplicate, since swapping it out would
//! give an earlier solution. Other shortest solutions may be lost. States know the blank's cell, so the
//! board's edges need no special care.

mod depth;
mod duplicates;
mod matcher;
#[cfg(test)]
mod tests;

use crate::{
    Control, Error, Move, Result, Size,
    runtime::store::{Buffer, Cache, Format},
    tiles::pdb::MAX_CELLS,
};
use depth::{UNCACHED_DEPTH, complete_depth};
use matcher::{Matcher, REJECT};
use serde_json::json;
use std::sync::Arc;

/// The payload is the edges, and every base is 0.
const COMPLETE: Format = Format { kind: "move-automaton", version: 1 };
/// The payload is each cell's base, and then the edges.
const DEEP: Format = Format { kind: "deep-move-automaton", version: 1 };
/// Lets a reader copy four edges from any state's first.
const PADDING: usize = 4;
const FIRST_FOLLOWER_AT: u32 = 11;

/// A move, and the state after it.
///
/// | Bits | Content |
/// |---|---|
/// | 0..6 | The blank's cell after the move |
/// | 6..8 | The move |
/// | 8..11 | How many moves may follow |
/// | 11..32 | The index of the first of their edges, less the cell's *base*. They are stored last move first |
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Edge(pub u32);

impl Edge {
    #[inline(always)]
    pub(super) fn cell(self) -> u8 {
        (self.0 & 63) as u8
    }

    #[inline(always)]
    pub(super) fn step(self) -> Move {
        Move::ALL[(self.0 >> 6 & 3) as usize]
    }

    #[inline(always)]
    pub(super) fn followers(self) -> usize {
        (self.0 >> 8 & 7) as usize
    }
}

/// The first edges, one for each cell, are the starting states.
///
/// Every edge has at most four followers, each on a cell next to its own, and four edges can be read from the first.
#[derive(Clone)]
pub(crate) struct Automaton {
    size: Size,
    /// On huge pages, since a search reads them at random.
    edges: Arc<Buffer>,
    /// By cell. With bases of their own, the cells' edges need not fit the 21 bits of an index all together.
    bases: [u32; 64],
}

impl Automaton {
    /// Rejects only a move that undoes the last one.
    pub(crate) const NO_DUPLICATE_PRUNING: usize = 2;

    /// Whether it is too deep to have every duplicate, and takes long enough to build that a search has to repay it.
    pub(crate) fn is_deep(size: Size, depth: usize) -> bool {
        depth > complete_depth(size)
    }

    pub(crate) fn file_name(size: Size, depth: usize) -> String {
        format!("moves-{size}-{depth}{}.v1.table", if Self::is_deep(size, depth) { "-deep" } else { "" })
    }

    /// The automaton for duplicates of up to `depth` moves.
    pub(crate) fn open(size: Size, depth: usize, cache: &Cache, control: &Control) -> Result<Self> {
        let (name, is_deep) = (Self::file_name(size, depth), Self::is_deep(size, depth));
        let build = || build(size, (depth, complete_depth(size)), control);
        let automaton = if depth <= UNCACHED_DEPTH {
            Self::of(size, build()?.bytes(), is_deep)?
        } else {
            let (format, about) =
                (if is_deep { DEEP } else { COMPLETE }, json!({ "size": size.to_string(), "depth": depth }));
            Self::of(size, cache.load_or_build(&name, format, &about, control, build)?.bytes(), is_deep)?
        };
        if !automaton.is_well_formed() {
            return Err(Error::damaged(cache.dir().join(name), "it holds an impossible move; remove it"));
        }
        Ok(automaton)
    }

    fn of(size: Size, payload: &[u8], has_bases: bool) -> Result<Self> {
        let words: &[u32] = bytemuck::try_cast_slice(payload).unwrap_or_default();
        let (stored_bases, edges) = words.split_at(if has_bases { size.cells().min(words.len()) } else { 0 });
        let bases = std::array::from_fn(|cell| stored_bases.get(cell).copied().unwrap_or(0));
        // A whole number of huge pages, once it is worth one. The spare edges have no followers.
        let room = if edges.len() < 1 << 17 { edges.len() } else { edges.len().next_multiple_of(1 << 19) };
        Ok(Self { size, edges: Arc::new(buffer_of(edges, room)?), bases })
    }

    /// The search kernel's memory safety rests on this.
    fn is_well_formed(&self) -> bool {
        let (cells, edges) = (self.size.cells(), self.edges());
        let next: Vec<[Option<usize>; 4]> =
            (0..cells).map(|cell| Move::ALL.map(|step| self.size.step(cell, step))).collect();
        let is_sound = |&edge: &Edge| {
            let Some(next) = next.get(usize::from(edge.cell())) else { return false };
            let is_legal = |follower: &Edge| next[follower.step() as usize] == Some(follower.cell().into());
            edge.followers() <= PADDING
                && self.first_follower(edge) + PADDING <= edges.len()
                && edges[self.first_follower(edge)..][..edge.followers()].iter().all(is_legal)
        };
        cells <= MAX_CELLS.min(edges.len())
            && (0..cells).all(|cell| usize::from(edges[cell].cell()) == cell)
            && edges.iter().all(is_sound)
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    #[inline(always)]
    pub(super) fn edges(&self) -> &[Edge] {
        bytemuck::cast_slice(self.edges.bytes())
    }

    #[cfg(feature = "gpu")]
    pub(super) fn bases(&self) -> &[u32] {
        &self.bases
    }

    pub(super) fn start(&self, blank: usize) -> Edge {
        self.edges()[..self.size.cells()][blank]
    }

    /// The index of the first of the edges that may follow this one.
    #[inline(always)]
    pub(super) fn first_follower(&self, edge: Edge) -> usize {
        self.bases[usize::from(edge.cell())] as usize + (edge.0 >> FIRST_FOLLOWER_AT) as usize
    }

    #[inline(always)]
    pub(super) fn follow(&self, edge: Edge, step: Move) -> Option<Edge> {
        let followers = &self.edges()[self.first_follower(edge)..][..edge.followers()];
        followers.iter().copied().find(|follower| follower.step() == step)
    }
}

fn buffer_of(words: &[u32], room: usize) -> Result<Buffer> {
    let mut buffer = Buffer::zeroed(room.div_ceil(2))?;
    bytemuck::cast_slice_mut(&mut buffer)[..words.len()].copy_from_slice(words);
    Ok(buffer)
}

/// The payload of the automaton of one depth that has every duplicate up to the other.
fn build(size: Size, (depth, complete_depth): (usize, usize), control: &Control) -> Result<Buffer> {
    let neighbours: Vec<_> = (0..size.cells()).map(|cell| Move::ALL.map(|step| size.step(cell, step))).collect();
    let matcher = duplicates::matcher(size, &neighbours, (depth, complete_depth), control)?;
    let words = encode(size.cells(), &matcher, depth > complete_depth);
    buffer_of(&words, words.len())
}

/// Lays the states' edges out in their order, or with `has_bases`, in their order on each cell.
fn encode(cells: usize, Matcher { cells: cell_of, next }: &Matcher, has_bases: bool) -> Vec<u32> {
    let followers = |state: usize| (0..4).rev().filter(move |&step| next[state][step] != REJECT);
    let group = |state: usize| if has_bases { usize::from(cell_of[state]) } else { 0 };
    let mut lengths = vec![if has_bases { 0 } else { cells }; cells];
    let place = |state: usize| {
        let first = lengths[group(state)];
        lengths[group(state)] += followers(state).count();
        u32::try_from(first << FIRST_FOLLOWER_AT).expect("the depths in use give fewer edges than this")
    };
    let places: Vec<u32> = (0..next.len()).map(place).collect();
    let edge = |step: usize, to: usize| {
        (usize::from(cell_of[to]) | step << 6 | followers(to).count() << 8) as u32 | places[to]
    };

    let mut groups = vec![Vec::new(); cells];
    for (state, next) in next.iter().enumerate() {
        groups[group(state)].extend(followers(state).map(|step| edge(step, next[step] as usize)));
    }
    let bases = groups.iter().scan(cells, |end, edges| Some(std::mem::replace(end, *end + edges.len()) as u32));
    let starts = (0..cells).map(|cell| edge(0, cell));
    bases.filter(|_| has_bases).chain(starts).chain(groups.concat()).chain([0; PADDING]).collect()
}
