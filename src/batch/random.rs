//! Boards drawn from a seed.

use crate::{Board, Control, Error, Move, Result, Solver, Status, runtime::Progress, runtime::units::show_bytes};
use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::path::PathBuf;

/// Up to this many cells, all the boards at one depth are listed. There are at most 133,107.
const MOST_CELLS_LISTED: usize = 10;
/// The greatest distance from a goal whose blank is in a corner, by the shorter and the longer side: OEIS A151944.
const PUBLISHED_RADII: [((usize, usize), u32); 6] =
    [((2, 6), 80), ((2, 7), 108), ((2, 8), 140), ((3, 4), 53), ((3, 5), 84), ((4, 4), 80)];
/// Walks are solved this many at a time, or fewer if their boards are large.
const WALKS_AT_ONCE: u64 = 1024;
const CELLS_AT_ONCE: u64 = 1 << 20;
/// A walk is given up when it has been solved this often, and has not reached its depth.
const MOST_SOLVES: u32 = 1_000_000;
/// A board is held a few times over while it is shuffled and checked.
const BYTES_PER_CELL: u64 = 24;

#[derive(Clone, Copy)]
enum Draw {
    Uniform,
    Walk(u64),
    Depth(u32),
}

/// Draws boards that can reach a goal: uniformly, unless a [walk](Random::walk) or a [depth](Random::depth) is set.
///
/// A seed always gives the same boards, and a longer list starts with a shorter one.
///
/// ```
/// use optile::{Board, Size, Solver, batch::Random};
///
/// # let cache = tempfile::tempdir().unwrap();
/// let goal = Board::blank_last(Size::new(3, 3)?);
/// let mut solver = Solver::new(&goal);
/// # let mut solver = solver.cache_dir(cache.path());
/// for board in Random::new(&goal, 1).depth(12).boards(5)? {
///     assert_eq!(solver.solve(&board?)?.lower_bound, 12);
/// }
/// # Ok::<(), optile::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Random {
    goal: Board,
    seed: u64,
    draw: Draw,
    memory: Option<u64>,
    cache_dir: Option<PathBuf>,
    control: Control,
}

type Drawn = Box<dyn Iterator<Item = Result<Board>> + Send>;

impl Random {
    /// Boards drawn uniformly from all that can reach `goal`.
    pub fn new(goal: &Board, seed: u64) -> Self {
        let control = Control::default();
        Self { goal: goal.clone(), seed, draw: Draw::Uniform, memory: None, cache_dir: None, control }
    }

    /// Scrambles the goal by this many moves. Each is drawn evenly from those that do not undo the last, unless there is
    /// no other. The optimum is at most `moves`, and has its parity.
    pub fn walk(self, moves: u64) -> Self {
        Self { draw: Draw::Walk(moves), ..self }
    }

    /// Gives boards whose optimum is exactly this many single-tile moves.
    ///
    /// Up to 10 cells, and on a single row or column, they are uniform among all such boards. On larger boards, each is
    /// where a [walk](Random::walk) is first that far from the goal, as the solver proves. That is not uniform: it
    /// favours the boards that more walks lead to.
    pub fn depth(self, moves: u32) -> Self {
        Self { draw: Draw::Depth(moves), ..self }
    }

    /// Keeps the boards, and the tables that a depth needs, within this many bytes.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Keeps tables here, not in `OPTILE_CACHE_DIR` or the platform's cache folder.
    pub fn cache_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { cache_dir: Some(dir.into()), ..self }
    }

    /// Obeys these limits.
    pub fn control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// The first `count` boards, made as they are asked for. They may repeat.
    ///
    /// # Errors
    /// [`Error::Input`] if no board is at the depth, and [`Error::Limit`] if one board does not fit in the memory.
    /// An item is [`Error::Stopped`] after a stop, [`Error::Limit`] if boards at the depth are too rare to find, or an
    /// error of the [`Solver`]. No item follows an error.
    pub fn boards(self, count: u64) -> Result<impl Iterator<Item = Result<Board>> + Send + use<>> {
        self.goal.require_every_tile("a random board")?;
        let size = self.goal.size();
        let needed = size.cells() as u64 * BYTES_PER_CELL;
        if let Some(memory) = self.memory.filter(|&memory| memory < needed) {
            let (needed, memory) = (show_bytes(needed), show_bytes(memory));
            return Err(Error::Limit(format!("a {size} board needs {needed}, and option `memory` is {memory}")));
        }
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let boards: Drawn = match self.draw {
            Draw::Uniform => Box::new((0..count).map(move |_| {
                self.control.check()?;
                Ok(Board::random(&self.goal, &mut rng))
            })),
            Draw::Walk(moves) => Box::new((0..count).map(move |number| {
                let mut walk = Walk::new(&self, number);
                walk.go(moves, &self.control).map(|()| walk.board)
            })),
            Draw::Depth(depth) if size.cells() <= MOST_CELLS_LISTED || size.width().min(size.height()) == 1 => {
                let layer = layer(&self.goal, depth)?;
                Box::new((0..count).map(move |_| {
                    self.control.check()?;
                    Ok(layer[rng.random_range(0..layer.len() as u32) as usize].clone())
                }))
            }
            Draw::Depth(depth) => self.first_at_depth(depth, count)?,
        };
        Ok(boards.take_while_inclusive(Result::is_ok))
    }

    fn first_at_depth(self, depth: u32, count: u64) -> Result<Drawn> {
        let size = self.goal.size();
        let sides = (size.width().min(size.height()), size.width().max(size.height()));
        let (x, y) = size.xy(self.goal.blank());
        let to_corner = (x.min(size.width() - 1 - x) + y.min(size.height() - 1 - y)) as u32;
        if let Some((_, radius)) = PUBLISHED_RADII.iter().find(|known| known.0 == sides && known.1 + to_corner < depth)
        {
            return Err(too_deep(radius + to_corner));
        }
        let mut solver = Solver::new(&self.goal).control(self.control.clone());
        if let Some(bytes) = self.memory {
            solver = solver.memory(bytes);
        }
        if let Some(dir) = &self.cache_dir {
            solver = solver.cache_dir(dir);
        }
        let at_once = (CELLS_AT_ONCE / size.cells() as u64).clamp(1, WALKS_AT_ONCE);
        let groups = (0..count).step_by(at_once as usize).map(move |first| {
            let mut walks = (first..count).take(at_once as usize).map(|number| Walk::new(&self, number)).collect_vec();
            let outcome = self.reach(&mut walks, depth, &mut solver, (first, count));
            // The boards that were ready before a stop still count.
            let ready = walks.into_iter().take_while(move |walk| walk.distance == depth);
            ready.map(|walk| Ok(walk.board)).chain(outcome.err().map(Err))
        });
        Ok(Box::new(groups.flatten()))
    }

    /// Takes each walk to the first board at this depth. `done` boards of `count` came before these.
    fn reach(&self, walks: &mut [Walk], depth: u32, solver: &mut Solver, (done, count): (u64, u64)) -> Result<()> {
        let all = walks.len();
        for _ in 0..MOST_SOLVES {
            let mut short = walks.iter_mut().filter(|walk| walk.distance < depth).collect_vec();
            if short.is_empty() {
                return Ok(());
            }
            self.control.report(Progress::new("drawing boards", done + (all - short.len()) as u64, count));
            // A move changes the distance by one, so no board before the last of these moves is at the depth.
            short.iter_mut().try_for_each(|walk| walk.go((depth - walk.distance).into(), &self.control))?;
            let answers = solver.solve_many(&short.iter().map(|walk| walk.board.clone()).collect_vec())?;
            for (walk, answer) in short.into_iter().zip(answers) {
                walk.distance = match answer.status {
                    Status::Optimal => answer.lower_bound as u32,
                    Status::Stopped(reason) => return Err(Error::Stopped(reason)),
                    _ => return Err(Error::Limit("the optimum of a scrambled board cannot be proved".into())),
                };
            }
        }
        Err(Error::Limit(format!("boards {depth} moves from the goal are too rare to find; lower option `depth`")))
    }
}

fn too_deep(radius: u32) -> Error {
    Error::input("option `depth`", format!("no board of this size is more than {radius} moves from this goal"))
}

/// A random walk from the goal. Each has its own stream of numbers, so no walk depends on the others.
struct Walk {
    board: Board,
    rng: ChaCha8Rng,
    last: Option<Move>,
    /// Its distance from the goal when it was last solved.
    distance: u32,
}

impl Walk {
    fn new(random: &Random, number: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(random.seed);
        rng.set_stream(number);
        Self { board: random.goal.clone(), rng, last: None, distance: 0 }
    }

    fn go(&mut self, moves: u64, control: &Control) -> Result<()> {
        control.check()?;
        for made in 1..=moves {
            let (size, blank, back) = (self.board.size(), self.board.blank(), self.last.map(Move::opposite));
            let mut onward =
                Move::ALL.into_iter().filter(|&step| Some(step) != back && size.step(blank, step).is_some());
            self.last = match onward.clone().count() as u32 {
                0 => back,
                choices => onward.nth(self.rng.random_range(0..choices) as usize),
            };
            if !self.last.is_some_and(|step| self.board.slide(step)) {
                return Err(Error::input("option `walk`", "a board of one cell has no moves"));
            }
            if made.is_multiple_of(1 << 16) {
                control.check()?;
            }
        }
        Ok(())
    }
}

/// Every board at this depth, in a fixed order. The goal is a single line or has at most 16 cells.
fn layer(goal: &Board, depth: u32) -> Result<Vec<Board>> {
    let size = goal.size();
    if size.width().min(size.height()) == 1 {
        let straight = |step| {
            let mut board = goal.clone();
            (0..depth).all(|_| board.slide(step)).then_some(board)
        };
        let ends = Move::ALL.into_iter().filter_map(straight).collect_vec();
        let radius = goal.blank().max(size.cells() - 1 - goal.blank());
        return if ends.is_empty() { Err(too_deep(radius as u32)) } else { Ok(ends) };
    }
    // A state is four bits a cell.
    let tile = |state: u64, cell: usize| state >> (4 * cell) & 15;
    let children = |&state: &u64| {
        let blank = (0..size.cells()).find(|&cell| tile(state, cell) == 0).expect("a board has a blank");
        size.neighbours(blank).map(move |cell| state & !(15 << (4 * cell)) | tile(state, cell) << (4 * blank))
    };
    let start = goal.tiles().iter().rev().fold(0, |state, &tile| state << 4 | u64::from(tile));
    let (mut before, mut states) = (Vec::new(), vec![start]);
    for reached in 0..depth {
        let children = states.iter().flat_map(children).sorted_unstable().dedup();
        let next = children.filter(|child| before.binary_search(child).is_err()).collect_vec();
        if next.is_empty() {
            return Err(too_deep(reached));
        }
        (before, states) = (states, next);
    }
    states
        .iter()
        .map(|&state| Board::new(size, (0..size.cells()).map(|cell| tile(state, cell) as u32).collect()))
        .collect()
}
