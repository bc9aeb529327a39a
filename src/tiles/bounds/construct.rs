//! Solves any board with no search, a line at a time. docs/bounds.md proves the bound on its moves.

use super::layout::{Layout, inverse};
use crate::{Control, Error, Move, Result, Size, runtime::units::show_bytes};

/// The longest solution that is built, which is also the longest that `optile verify` reads.
pub(crate) const MAX_MOVES: usize = 1 << 27;
/// A solution this short takes hundredths of a second, so it is finished even after a stop.
const UNINTERRUPTED_MOVES: usize = 1 << 22;

/// With a line's last tile below its cell and the blank to its left, these bring it home.
const LAST_OF_MANY: &str = "lurrdluld";
const LAST_OF_TWO: &str = "druuldrdluurd";

/// Refuses a solution of `moves` that would not fit in `memory`, with its board and its text in both notations.
pub(crate) fn check_memory(size: Size, moves: u64, memory: u64) -> Result<()> {
    /// This much is within what the program takes anyway.
    const FREE_BYTES: u64 = 8 << 20;
    let need = 48 * size.cells() as u64 + 6 * moves;
    if need > memory.max(FREE_BYTES) {
        let given = show_bytes(memory);
        return Err(Error::Limit(format!("a solution of this {size} board needs more than option `memory`, {given}")));
    }
    Ok(())
}

/// A solution of a solvable layout, in time linear in its moves and the board's cells.
pub(crate) fn construct(layout: &Layout, memory: u64, control: &Control) -> Result<Vec<Move>> {
    let too_long = || {
        let size = layout.size;
        Error::Limit(format!("solving this {size} board takes more than {MAX_MOVES} moves, which is the limit"))
    };
    let manhattan = layout.manhattan().iter().sum::<u64>();
    if manhattan > MAX_MOVES as u64 {
        return Err(too_long());
    }
    check_memory(layout.size, manhattan, memory)?;
    if layout.size.width() == 1 || layout.size.height() == 1 {
        let [back, on] = if layout.size.height() == 1 { [Move::Left, Move::Right] } else { [Move::Up, Move::Down] };
        return Ok(vec![if layout.blank > layout.home { back } else { on }; layout.blank.abs_diff(layout.home)]);
    }
    let (cornered, ending) = layout.cornered();
    let mut builder = Builder::new(&cornered);
    while builder.width.max(builder.height) > 2 {
        builder.solve_line();
        check_memory(layout.size, builder.moves.len() as u64, memory)?;
        if builder.moves.len() + ending.len() + 6 > MAX_MOVES {
            return Err(too_long());
        } else if builder.moves.len() > UNINTERRUPTED_MOVES {
            control.check()?;
        }
    }
    builder.solve_square();
    builder.moves.extend(ending);
    Ok(builder.moves)
}

/// The first step of [`construct`], for a goal whose blank is on cell 0: its moves, and the smaller board that is left.
pub(crate) fn first_line(layout: &Layout) -> (Vec<Move>, Layout) {
    let mut builder = Builder::new(layout);
    if builder.width.max(builder.height) > 2 {
        builder.solve_line();
    } else {
        builder.solve_square();
    }
    let after = Layout { labels: builder.labels, blank: builder.cell_of[0] as usize, ..*layout };
    (builder.moves, after.part(0..builder.width, 0..builder.height))
}

/// A column and a row as the current line sees them: the line is row 0, and is filled from column 0.
type Place = [isize; 2];

struct Builder {
    labels: Vec<u32>,
    cell_of: Vec<u32>,
    stride: usize,
    /// The unsolved rectangle, which has cell 0 in its corner.
    width: usize,
    height: usize,
    /// The cell of place `[0, 0]`, and the change of cell for a step along each axis.
    origin: isize,
    strides: [isize; 2],
    /// For each axis, the moves that lower and raise that coordinate.
    directions: [[Move; 2]; 2],
    /// The last column and row of the unsolved rectangle.
    far: Place,
    blank: Place,
    moves: Vec<Move>,
}

fn shifted(mut place: Place, axis: usize, by: isize) -> Place {
    place[axis] += by;
    place
}

impl Builder {
    fn new(layout: &Layout) -> Self {
        debug_assert_eq!(layout.home, 0);
        Self {
            labels: layout.labels.clone(),
            cell_of: inverse(&layout.labels),
            stride: layout.size.width(),
            width: layout.size.width(),
            height: layout.size.height(),
            origin: 0,
            strides: [0; 2],
            directions: [[Move::Up; 2]; 2],
            far: [0; 2],
            blank: [0; 2],
            moves: Vec::new(),
        }
    }

    /// Turns to the rectangle's last row, or to its last column if that is shorter.
    fn face_line(&mut self) {
        self.origin = ((self.height - 1) * self.stride + self.width - 1) as isize;
        self.strides = [-1, -(self.stride as isize)];
        self.directions = [[Move::Right, Move::Left], [Move::Down, Move::Up]];
        self.far = [self.width as isize - 1, self.height as isize - 1];
        if self.height < self.width {
            self.strides.reverse();
            self.directions.reverse();
            self.far.reverse();
        }
        self.blank = self.place_of(0);
    }

    fn cell(&self, [x, y]: Place) -> usize {
        (self.origin + x * self.strides[0] + y * self.strides[1]) as usize
    }

    fn place_of(&self, label: usize) -> Place {
        let cell = self.cell_of[label] as usize;
        let (x, y) = ((self.width - 1 - cell % self.stride) as isize, (self.height - 1 - cell / self.stride) as isize);
        if self.height < self.width { [y, x] } else { [x, y] }
    }

    /// Moves the blank one cell.
    fn step(&mut self, axis: usize, by: isize) {
        let from = self.cell(self.blank);
        self.blank[axis] += by;
        let to = self.cell(self.blank);
        self.labels.swap(from, to);
        (self.cell_of[self.labels[from] as usize], self.cell_of[0]) = (from as u32, to as u32);
        self.moves.push(self.directions[axis][usize::from(by > 0)]);
    }

    fn run(&mut self, axis: usize, to: isize) {
        while self.blank[axis] != to {
            self.step(axis, (to - self.blank[axis]).signum());
        }
    }

    fn spell(&mut self, letters: &str) {
        for letter in letters.chars() {
            self.step(usize::from("ud".contains(letter)), if "rd".contains(letter) { 1 } else { -1 });
        }
    }

    /// Takes the blank to `to` without touching `tile`, inside the rectangle from `near` to `self.far`.
    /// That is a shortest way, or two moves more if the tile is straight between.
    fn walk(&mut self, to: Place, tile: Place, near: Place) {
        let from = self.blank;
        let is_on = |a: Place, b: Place| (0..2).all(|axis| (tile[axis] - a[axis]) * (tile[axis] - b[axis]) <= 0);
        let is_clear = |&axis: &usize| {
            let corner = shifted(from, axis, to[axis] - from[axis]);
            !is_on(from, corner) && !is_on(corner, to)
        };
        let first = (0..2).find(is_clear).unwrap_or_else(|| {
            let aside = usize::from(from[1] == to[1]);
            self.step(aside, if from[aside] > near[aside] { -1 } else { 1 });
            1 - aside
        });
        self.run(first, to[first]);
        self.run(1 - first, to[1 - first]);
    }

    /// Takes the tile to `to` inside the same rectangle. It turns as often as it can, since a turn costs less.
    fn carry(&mut self, mut tile: Place, to: Place, near: Place) {
        let mut axis = usize::from((to[1] - tile[1]).abs() >= (to[0] - tile[0]).abs());
        while tile != to {
            axis = if tile[axis] == to[axis] { 1 - axis } else { axis };
            let by = (to[axis] - tile[axis]).signum();
            self.walk(shifted(tile, axis, by), tile, near);
            self.step(axis, -by);
            (tile, axis) = (shifted(tile, axis, by), 1 - axis);
        }
    }

    fn solve_line(&mut self) {
        self.face_line();
        (0..=self.far[0]).for_each(|column| self.place_tile(column));
        *(if self.height < self.width { &mut self.width } else { &mut self.height }) -= 1;
    }

    fn place_tile(&mut self, column: isize) {
        let (home, below) = ([column, 0], [column, 1]);
        let label = self.cell(home);
        let tile = self.place_of(label);
        if tile == home {
            return;
        } else if tile[0] > column || column == 0 {
            self.run(0, self.blank[0].max(column));
            return self.carry(tile, home, home);
        }
        self.run(1, self.blank[1].max(1));
        if self.place_of(label) == home {
            return;
        }
        self.carry(tile, below, [0, 1]);
        let (side, letters) = match column {
            _ if column < self.far[0] => (1, "uld"),
            1 => (-1, LAST_OF_TWO),
            _ => (-1, LAST_OF_MANY),
        };
        self.walk([column + side, 1], below, [0, 1]);
        self.spell(letters);
    }

    /// The twelve positions of a 2x2 square form a cycle. This goes the shorter way round it.
    fn solve_square(&mut self) {
        self.face_line();
        let (before, square) = (self.moves.len(), [0, 1, self.stride, self.stride + 1]);
        let mut axis = 0;
        while square.iter().any(|&cell| self.labels[cell] as usize != cell) {
            assert!(self.moves.len() < before + 12, "the layout is solvable");
            self.step(axis, 1 - 2 * self.blank[axis]);
            axis = 1 - axis;
        }
        let made = self.moves.len() - before;
        if made > 6 {
            // The rest of the cycle, backwards. Its moves repeat every four.
            let cycle: Vec<Move> = self.moves.drain(before..).take(4).collect();
            self.moves.extend((made..12).rev().map(|index| cycle[index % 4].opposite()));
        }
    }
}
