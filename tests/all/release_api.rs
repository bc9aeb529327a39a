//! The Rust API of release aad6893, item by item and with its types. If this file stops compiling, a program written
//! against that release does too. Lines are added for a new release, and never changed.

#![allow(clippy::type_complexity)]

use optile::{
    Answer, Board, Control, Error, Move, Result, Size, Solver, Status, StopReason,
    bfs::{Census, End, Estimate, HanoiSpace, Search, Shape, Source, Space, State, Target, TileSpace},
    hanoi::{self, BigUint, Position, Solution},
    steiner::{self, Argument, Certificate, Extraction, Gadget, Instance, Point, PointSet, ShortestTree, Tree, Walk},
};
use serde::{Serialize, de::DeserializeOwned};
use std::{
    fmt::{Debug, Display},
    hash::Hash,
    io,
    ops::Deref,
    path::PathBuf,
    process::ExitCode,
    str::FromStr,
    time::Duration,
};

/// Each item has the type after it.
macro_rules! typed {
    ($($item:expr => $kind:ty;)*) => {$(const _: $kind = $item;)*};
}

/// The struct has these public fields.
macro_rules! fields {
    ($($owner:ty { $($field:ident: $kind:ty),* })*) => {$($(const _: fn($owner) -> $kind = |owner| owner.$field;)*)*};
}

/// Each type has the traits in brackets, and may cross threads.
macro_rules! traits {
    ($([$($bounds:tt)*] $($kind:ty),*;)*) => {$(
        const _: () = {
            const fn has<T: Send + Sync + Unpin + $($bounds)*>() {}
            $(has::<$kind>();)*
        };
    )*};
}

typed! {
    optile::cli::main => fn() -> ExitCode;

    Size::MAX_CELLS => usize;
    Size::new => fn(usize, usize) -> Result<Size>;
    [Size::width, Size::height, Size::cells] => [fn(Size) -> usize; 3];
    Move::opposite => fn(Move) -> Move;
    Move::letter => fn(Move) -> char;
    |step| match step { Move::Up | Move::Left | Move::Right | Move::Down => () } => fn(Move);
    Board::new => fn(Size, Vec<u32>) -> Result<Board>;
    [Board::blank_last, Board::blank_first, Board::snail] => [fn(Size) -> Board; 3];
    Board::size => fn(&Board) -> Size;
    Board::tiles => fn(&Board) -> &[u32];
    Board::blank => fn(&Board) -> usize;
    Board::slide => fn(&mut Board, Move) -> bool;
    Board::can_reach => fn(&Board, &Board) -> bool;

    Control::time_limit => fn(Control, Duration) -> Control;
    Control::node_limit => fn(Control, u64) -> Control;
    |control| control.on_notice(|_: &str| ()) => fn(Control) -> Control;
    Control::cancel => fn(&Control);
    Control::stopped => fn(&Control) -> Option<StopReason>;
    [StopReason::TimeLimit, StopReason::NodeLimit, StopReason::Signal] => [StopReason; 3];
    [StopReason::Cancelled, StopReason::OtherShards] => [StopReason; 2];
    |place, cause| Error::Input { place, cause } => fn(String, String) -> Error;
    |action, path, source| Error::Io { action, path, source } => fn(&'static str, PathBuf, io::Error) -> Error;
    |path, cause| Error::Damaged { path, cause } => fn(PathBuf, String) -> Error;
    Error::Limit => fn(String) -> Error;
    Error::Stopped => fn(StopReason) -> Error;

    Solver::new => fn(&Board) -> Solver;
    Solver::memory => fn(Solver, u64) -> Solver;
    Solver::cache_dir => fn(Solver, &'static str) -> Solver;
    Solver::cache_dir => fn(Solver, PathBuf) -> Solver;
    Solver::partitions => fn(Solver, &str) -> Result<Solver>;
    |solver| solver.heuristic(|tiles| tiles[0]) => fn(Solver) -> Solver;
    Solver::control => fn(Solver, Control) -> Solver;
    Solver::solve => fn(&mut Solver, &Board) -> Result<Answer>;
    Solver::solve_within => fn(&mut Solver, &Board, u32) -> Result<Answer>;
    Solver::solve_many => fn(&mut Solver, &[Board]) -> Result<Vec<Answer>>;
    Answer::is_within => fn(&Answer, u64) -> Option<bool>;
    [Status::Optimal, Status::OptimalIfAdmissible, Status::Bounded, Status::Unsolvable] => [Status; 4];
    Status::Stopped => fn(StopReason) -> Status;

    Search::new => fn() -> Search;
    [Search::max_depth, Search::deepest] => [fn(Search, usize) -> Search; 2];
    [Search::memory, Search::disk_cap] => [fn(Search, u64) -> Search; 2];
    Search::work_dir => fn(Search, PathBuf) -> Search;
    Search::shard => fn(Search, u64, u64) -> Search;
    Search::control => fn(Search, Control) -> Search;
    Search::run => fn(&Search, &OwnSpace) -> Result<Census>;
    Search::estimate => fn(&Search, &OwnSpace) -> Result<Option<Estimate>>;
    Census::total => fn(&Census) -> u128;
    Census::radius => fn(&Census) -> Option<usize>;
    Census::widest => fn(&Census) -> (usize, u128);
    [End::Complete, End::MaxDepth] => [End; 2];
    End::Stopped => fn(StopReason) -> End;
    End::OutOfRoom => fn(String) -> End;
    [TileSpace::single_tile, TileSpace::multi_tile] => [fn(&Board) -> Result<TileSpace>; 2];
    TileSpace::without_symmetry => fn(TileSpace) -> TileSpace;
    TileSpace::boards => fn(&TileSpace, &State) -> Vec<Board>;
    HanoiSpace::new => fn(usize, usize) -> Result<HanoiSpace>;
    HanoiSpace::without_symmetry => fn(HanoiSpace) -> HanoiSpace;
    HanoiSpace::positions => fn(&HanoiSpace, &State, usize) -> Vec<Vec<u8>>;
    Target::add => fn(&mut Target, u16, u64);

    Position::new => fn(usize, Vec<u8>) -> Result<Position>;
    Position::tower => fn(usize, usize, u8) -> Result<Position>;
    Position::pegs => fn(&Position) -> usize;
    Position::peg_of => fn(&Position) -> &[u8];
    [Solution::between, Solution::hamiltonian] => [fn(&Position, &Position) -> Result<Solution>; 2];
    Solution::search => fn(&Position, &Position, &Control) -> Result<Solution>;
    Solution::length => fn(&Solution) -> &BigUint;
    Solution::is_proven => fn(&Solution) -> bool;
    |solution| Box::new(solution.moves()) => fn(&Solution) -> Box<dyn Iterator<Item = hanoi::Move>>;
    |solution| Box::new(solution.moves_after(1u8)) => fn(&Solution) -> Box<dyn Iterator<Item = hanoi::Move>>;
    Solution::position_after => fn(&Solution, u64) -> Position;

    [steiner::MAX_EXACT_POINTS, steiner::MAX_CERTIFIED_POINTS, steiner::MAX_POINTS] => [usize; 3];
    [steiner::MAX_MOVES, steiner::MAX_FULL_SIDE] => [u64; 2];
    steiner::MAX_COORDINATE => i64;
    steiner::shortest_tree => fn(&PointSet, u64, &Control) -> Result<ShortestTree>;
    steiner::certify => fn(&Instance, &ShortestTree, u64, &Control) -> Result<Certificate>;
    steiner::certify_interval => fn(&Instance, &ShortestTree) -> Result<Certificate>;
    steiner::paper_solution => fn(&Instance, &Tree) -> Result<Walk>;
    steiner::extract_tree => fn(&Instance, &Walk) -> Result<Extraction>;
    [Argument::Counting, Argument::Plan] => [Argument; 2];
    [Point::new(1, 2), Point { x: 1, y: 2 }] => [Point; 2];
    PointSet::new => fn(Vec<Point>) -> Result<PointSet>;
    PointSet::from_pairs => fn(&[(i64, i64)]) -> Result<PointSet>;
    ShortestTree::points => fn(&ShortestTree) -> &PointSet;
    Tree::edges => fn(&Tree) -> &[[Point; 2]];
    Tree::length => fn(&Tree) -> u64;
    |a, b, c, x| Gadget { a, b, c, x } => fn(Point, Point, Point, Point) -> Gadget;
    Gadget::journeys => fn(Gadget) -> [[Point; 2]; 3];
    Instance::new => fn(PointSet, u64) -> Result<Instance>;
    Instance::with_spacing => fn(PointSet, u64, u64) -> Result<Instance>;
    Instance::points => fn(&Instance) -> &PointSet;
    [Instance::length, Instance::c, Instance::n, Instance::k] => [fn(&Instance) -> u64; 4];
    Instance::has_paper_spacing => fn(&Instance) -> bool;
    Instance::hole => fn(&Instance) -> Point;
    Instance::gadgets => fn(&Instance) -> Vec<Gadget>;
    Instance::boards => fn(&Instance) -> Result<(Board, Board)>;
    Instance::fault_in => fn(&Instance, &Walk) -> Option<String>;
    |walk, start| walk.cells(start).collect() => fn(&Walk, Point) -> Vec<Point>;
    Walk::compact => fn(&Walk) -> String;
    Point::into => fn(Point) -> (i64, i64);
}

fields! {
    Answer { status: Status, moves: Option<Vec<Move>>, lower_bound: u64, expanded: u64, generated: u64 }
    Census { layers: Vec<u128>, end: End, deepest: Vec<State>, peak_disk: u64, written: u64 }
    Estimate { depth: usize, widest: f64, bytes: f64 }
    Shape { name: String, key_len: usize, slots: usize, degree: usize, bipartite: bool, states: Option<u128> }
    hanoi::Move { disc: u32, from: u8, to: u8 }
    Extraction { visited: u64, similar: u64, tree: Tree }
    Certificate {
        points: Vec<Point>, length: u64, steiner_length: u64, paper_spacing: bool, c: u64, n: u64, k: u64,
        within_k: Option<bool>, argument: Argument, lower_bound: u64, upper_bound: u64, exact: bool, blank_moves: Walk
    }
}

traits! {
    [Sized] Solver, Target;
    [Clone + Debug] Answer, Census, Shape, ShortestTree, Solution;
    [Clone + Debug + Default] Control, Search, Walk;
    [Clone + Debug + Eq] Certificate, End, Extraction, Instance, PointSet, Tree, Walk;
    [Copy + Debug + PartialEq] Estimate;
    [Copy + Debug + Eq] Argument, Gadget, Status, StopReason, Size, hanoi::Move;
    [Copy + Debug + Ord + Hash] Move, Point;
    [Clone + Debug + Ord + Hash] State;
    [Clone + Debug + Eq + Hash + Display] Board, Size, Position, hanoi::Move;
    [Display] Point, StopReason, Walk;
    [FromStr<Err = Error>] Board, Size, Position, Walk;
    [Serialize] Argument, Certificate, Point, Walk;
    [DeserializeOwned + From<(i64, i64)>] Point;
    [Deref<Target = Tree>] ShortestTree;
    [Deref<Target = [Point]>] PointSet;
    [Deref<Target = [Move]>] Walk;
    [Space] TileSpace, HanoiSpace;
    [std::error::Error] Error;
}

/// A ring of 64 states in one word, written with the methods that the release asks of a space.
struct OwnSpace;

impl Space for OwnSpace {
    fn shape(&self) -> Shape {
        Shape::new("ring", 0, 1, 2)
    }

    fn start(&self) -> State {
        State { key: Vec::new(), slot: 0, lane: 0 }
    }

    fn neighbours(&self, prefix: &[u8], _wanted: &[u8], visit: &mut dyn FnMut(&[u8], u32)) {
        visit(prefix, 0);
    }

    fn split(&self, _prefix: &[u8], _visit: &mut dyn FnMut(&[u8])) {}

    fn cross(&self, _from: &[u8], _to: &[u8], _edge: u32, source: Source<'_>, target: &mut Target) {
        let (slots, words): (&mut [u16], &mut [u64]) = source.words();
        target.add_all(slots.iter().zip(words).map(|(&slot, word)| (slot, word.rotate_left(1) | word.rotate_right(1))));
    }

    fn weight(&self, _key: &[u8]) -> u64 {
        1
    }
}

#[test]
fn a_space_written_for_the_release_is_searched() {
    let counts = Search::new().run(&OwnSpace).unwrap();
    assert_eq!((counts.total(), counts.radius()), (64, Some(32)));
}
