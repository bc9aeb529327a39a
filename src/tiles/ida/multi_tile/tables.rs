//! The tables behind one multi-tile heuristic, whose value is the greatest of theirs.
//!
//! The bound and the first move fix the axis of the last. Solutions that end along a row are bounded by tables of
//! the board itself, and the others by tables of its transpose. On a square board with the goal's blank on the
//! diagonal, those are the same tables.

use super::{
    axis::Axis,
    build::BUILD_COPIES,
    colouring::{Colouring, Scheme},
    lines::{Lines, MAX_CELLS, Turn},
    table::{Table, bit},
    tree::MultiTileHeuristic,
};
use crate::{
    Control, Result, Size,
    runtime::{cpu, store::Cache},
    tiles::ida::worker::Root,
};

const MOST_TABLES: usize = 4;
const BUILD_SECONDS_PER_BYTE: f64 = 2.5e-7;
const LOAD_SECONDS_PER_BYTE: f64 = 1e-10;

/// A heuristic's layout, known before any table is loaded.
#[derive(Clone)]
pub(crate) struct MultiTilePlan {
    size: Size,
    name: String,
    /// The distinct tables.
    colourings: Vec<Colouring>,
    /// For each axis of the last move, its tables.
    sides: [Vec<usize>; 2],
}

/// The board as the tables see it that end along `last`: its size, and where a cell is.
fn view(size: Size, last: Axis) -> (Size, impl Fn(usize) -> usize) {
    let place = move |cell| if last == Axis::Row { cell } else { size.xy(cell).0 * size.height() + size.xy(cell).1 };
    (if last == Axis::Row { size } else { size.transposed() }, place)
}

/// An axis as those tables see it.
fn seen(axis: Axis, last: Axis) -> Axis {
    if axis == last { Axis::Row } else { Axis::Column }
}

impl MultiTilePlan {
    /// The plans for a goal, weakest first.
    pub(crate) fn defaults(size: Size, home: usize) -> Vec<Self> {
        use Scheme::*;
        if size.cells() > MAX_CELLS || size.width().min(size.height()) < 2 {
            return Vec::new();
        }
        let all: [_; MOST_TABLES] = [Rows, Columns, Corners, Diagonals];
        [(3, &all[..]), (4, &all[..2]), (4, &all[..])]
            .map(|(colours, schemes)| Self::new(size, home, colours, schemes))
            .into()
    }

    fn new(size: Size, home: usize, colours: usize, schemes: &[Scheme]) -> Self {
        let mut colourings: Vec<Colouring> = Vec::new();
        let sides = Axis::BOTH.map(|last| {
            let (size, place) = view(size, last);
            let mut side = Vec::new();
            for &scheme in schemes {
                let colouring = Colouring::new(size, place(home), scheme, colours);
                let at = colourings.iter().position(|known| *known == colouring).unwrap_or(colourings.len());
                colourings.extend((at == colourings.len()).then_some(colouring));
                side.extend((!side.contains(&at)).then_some(at));
            }
            side
        });
        Self { size, name: format!("{colours}-colour x{}", schemes.len()), colourings, sides }
    }

    /// Such as `4-colour x2`: the colours of a table, and the look-ups for a node.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn files(&self) -> Vec<String> {
        self.colourings.iter().filter_map(Table::file_name).collect()
    }

    pub(crate) fn resident_bytes(&self) -> u64 {
        self.colourings.iter().map(Table::bytes_for).sum()
    }

    /// The processor seconds and the most bytes that opening it would take.
    pub(crate) fn cost(&self, cache: &Cache) -> (f64, u64) {
        let is_missing = |colouring: &&Colouring| Table::file_name(colouring).is_none_or(|name| !cache.holds(&name));
        let (missing, resident) =
            (self.colourings.iter().filter(is_missing).map(Table::bytes_for), self.resident_bytes());
        (
            resident as f64 * LOAD_SECONDS_PER_BYTE + missing.clone().sum::<u64>() as f64 * BUILD_SECONDS_PER_BYTE,
            resident + (BUILD_COPIES - 1) * missing.max().unwrap_or(0),
        )
    }

    /// Loads each table, or builds it.
    pub(crate) fn open(&self, cache: &Cache, control: &Control) -> Result<MultiTileTables> {
        let tables = self.colourings.iter().map(|colouring| Table::open(colouring, cache, control));
        let turns = Axis::BOTH.map(|last| {
            let (size, place) = view(self.size, last);
            let lines = Lines::new(size);
            let onto = |axis, cell| *lines.onto(seen(axis, last), place(cell % size.cells()));
            Axis::BOTH.map(|axis| std::array::from_fn(|cell| onto(axis, cell)))
        });
        Ok(MultiTileTables { plan: self.clone(), tables: tables.collect::<Result<_>>()?, turns })
    }
}

pub(crate) struct MultiTileTables {
    plan: MultiTilePlan,
    tables: Vec<Table>,
    /// By the last move's axis, the axis turned onto, and the board's own cell.
    turns: [[[Turn; MAX_CELLS]; 2]; 2],
}

/// A line class, as each table of one side sees it.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Class {
    words: [u32; MOST_TABLES],
    values: [u8; MOST_TABLES],
}

impl Class {
    #[inline(always)]
    fn value(&self) -> u32 {
        self.values.into_iter().max().unwrap_or(0).into()
    }
}

/// A board's classes, by the axes of the first move and of the last.
type Starts = [[Class; 2]; 2];

impl MultiTileTables {
    fn side(&self, last: Axis) -> impl Iterator<Item = &Table> {
        self.plan.sides[last as usize].iter().map(|&at| &self.tables[at])
    }

    /// For a solvable board other than the goal: a lower bound, and the [`Root::values`] that a [`TableReader`] needs.
    pub(in crate::tiles::ida) fn read(&self, labels: &[u32], blank: usize) -> Result<(u32, Vec<u32>)> {
        let mut starts = Starts::default();
        for last in Axis::BOTH {
            let (place, mut viewed) = (view(self.plan.size, last).1, vec![0; labels.len()]);
            labels.iter().enumerate().for_each(|(cell, &label)| viewed[place(cell)] = place(label as usize));
            for first in Axis::BOTH {
                let turn = &self.turns[last as usize][first as usize][blank];
                let class = &mut starts[first as usize][last as usize];
                for (at, table) in self.side(last).enumerate() {
                    class.words[at] = turn.class_of(table.index.colouring.paint(viewed.iter().copied()));
                    class.values[at] = table.value(seen(first, last), turn, class.words[at])?;
                }
            }
        }
        let least = starts.iter().flatten().map(Class::value).min().unwrap_or(0);
        Ok((least, bytemuck::cast_slice(&starts).to_vec()))
    }
}

/// Follows a walk through the tables.
pub(in crate::tiles::ida) struct TableReader<'a> {
    tables: &'a MultiTileTables,
    sides: [Vec<(&'a Table, &'a [u8])>; 2],
    /// For each axis and cell, the other cells of its line.
    others: [Vec<Vec<usize>>; 2],
    /// By the moves left, the axis and a cell: the class that the walk would turn onto there.
    classes: Vec<[[Class; MAX_CELLS]; 2]>,
}

impl<'a> TableReader<'a> {
    pub(in crate::tiles::ida) fn new(tables: &'a MultiTileTables) -> Self {
        let size = tables.plan.size;
        let others = Axis::BOTH.map(|axis| {
            let line = |cell| if axis == Axis::Row { size.xy(cell).1 } else { size.xy(cell).0 };
            let beside = |cell| (0..size.cells()).filter(|&other| other != cell && line(other) == line(cell)).collect();
            (0..size.cells()).map(beside).collect()
        });
        let sides = Axis::BOTH.map(|last| tables.side(last).map(|table| (table, table.bits())).collect());
        Self { tables, sides, others, classes: Vec::new() }
    }

    /// Looks up all the classes that cross one, together, so that the waits for memory overlap.
    fn expand(&mut self, class: Class, blank: usize, axis: Axis, moves: u32) {
        let (last, onto) = (axis.of_last(moves) as usize, axis.other() as usize);
        let (side, turns) = (&self.sides[last], &self.tables.turns[last][onto]);
        let (cells, crossing) = (&self.others[axis as usize][blank], &mut self.classes[moves as usize - 1][onto]);
        let mut places = [[0u32; MOST_TABLES]; MAX_CELLS / 2];
        for (&cell, places) in cells.iter().zip(&mut places) {
            let (turn, words) = (turns[cell], &mut crossing[cell].words);
            *words = class.words.map(|word| turn.apply(word));
            for (((table, bits), place), &word) in side.iter().zip(places).zip(&*words) {
                *place = table.index.of(&turn, word) as u32;
                cpu::prefetch(bits.as_ptr().wrapping_add(*place as usize / 8));
            }
        }
        for (&cell, places) in cells.iter().zip(&places) {
            let mut values = class.values;
            for (((_, bits), &place), value) in side.iter().zip(places).zip(&mut values) {
                let higher = value.wrapping_add(1);
                *value = higher.wrapping_sub(2 * (bit(bits, place as usize) ^ higher >> 1 & 1));
            }
            crossing[cell].values = values;
        }
    }
}

impl MultiTileHeuristic for TableReader<'_> {
    fn start(&mut self, _root: &Root) {}

    fn open(&mut self, root: &Root, bound: u32) {
        self.classes.resize(bound as usize + 1, Default::default());
        let starts: &Starts = bytemuck::from_bytes(bytemuck::cast_slice(&root.values));
        for first in Axis::BOTH {
            self.classes[bound as usize][first as usize][root.blank] =
                starts[first as usize][first.of_last(bound) as usize];
        }
    }

    #[inline(always)]
    fn allows(&mut self, blank: usize, axis: Axis, moves: u32) -> bool {
        let class = &self.classes[moves as usize][axis as usize][blank];
        let is_within = class.value() <= moves;
        if is_within && moves > 1 {
            self.expand(*class, blank, axis, moves);
        }
        is_within
    }
}
