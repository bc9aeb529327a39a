use super::{backward::Reversal, *};
use crate::{
    Board, Control, Move,
    runtime::{job::Shard, store::Cache},
    tiles::{
        Frame,
        ida::{
            Counts, Cpu, Engine, Entry, LoadedHeuristic, Manhattan, Monitor, Pass, Path, SearchObserver, SearchState,
            Share,
            round::Direction::{Backward, Forward},
            slice::{End, Slice},
            tests::{engine, tables, unlimited},
        },
        pdb::{Catalogue, Entries, PdbBuilder},
        tests::{Truth, rng, size},
    },
};
use parking_lot::Mutex;
use rand::seq::{IndexedRandom, SliceRandom};

/// Keeps each entry as the journal would.
#[derive(Default)]
struct Journal(Mutex<Vec<String>>);

impl SearchObserver for Journal {
    fn save(&self, _instance: u64, entry: &dyn Fn() -> Entry) -> crate::Result<()> {
        self.0.lock().push(serde_json::to_string(&entry()).unwrap());
        Ok(())
    }
}

impl Journal {
    fn state(&self) -> SearchState {
        let mut state = SearchState::default();
        self.0.lock().iter().for_each(|entry| state.apply(serde_json::from_str(entry).unwrap()));
        state
    }

    /// One process's run, with every iteration split. It knows only what is saved.
    fn run(&self, engine: &Engine, labels: &[u32], shard: Shard, nodes: u64) -> SearchState {
        let (mut state, control) = (self.state(), Control::default().node_limit(nodes));
        let monitor = Monitor { observer: self, ..Monitor::new(&control) };
        state.raise(engine.root(labels).unwrap().estimate);
        let mut bound = state.lower_bound;
        monitor.save(&|| state.proved()).unwrap();
        while state.solution.is_none() && !state.has_solution_below(bound) && bound < 64 && monitor.check().is_ok() {
            let share = Share { shard, backend: &Cpu, monitor: &monitor, most_listed: 0 };
            split_iteration(engine, labels, &mut state, (bound, None), share).unwrap();
            monitor.save(&|| state.proved()).unwrap();
            bound = state.lower_bound.max(bound + 2);
        }
        state
    }
}

fn solves(frame: &Frame, board: &Board, path: &Path) -> bool {
    let mut board = board.clone();
    path.0.iter().all(|&step| board.slide(frame.user_move(step))) && board == *frame.goal()
}

/// One that dives by a sample and can go backward, and one that can do neither.
fn engines(frame: &Frame, cache: &Cache) -> [Engine; 2] {
    let with_tables = LoadedHeuristic::ZeroAware(tables(frame, 3, Entries::ZeroAwareBits, cache));
    let without = LoadedHeuristic::Manhattan(Manhattan::new(frame.size(), frame.home()));
    [with_tables, without].map(|heuristic| engine(frame, heuristic, 6, cache))
}

#[test]
fn a_backward_search_has_the_boards_distance_and_its_moves_solve_the_board() {
    let dir = tempfile::tempdir().unwrap();
    let cache = Cache::at(dir.path());
    for goal in [Board::blank_last(size(3, 3)), Board::snail(size(3, 3)), Board::snail(size(2, 4))] {
        let (frame, mut rng) = (Frame::new(&goal), rng(1));
        let shortest = |home, labels: &[u32]| {
            let heuristic = LoadedHeuristic::Manhattan(Manhattan::new(frame.size(), home));
            let (engine, mut state) = (Engine { home, ..engine(&frame, heuristic, 6, &cache) }, SearchState::default());
            let control = Control::default();
            crate::tiles::ida::quick_iterations(&engine, &Cpu, vec![(labels, &mut state)], unlimited(&control))
                .unwrap();
            state.solution.unwrap()
        };
        for board in (0..20).map(|_| Board::random(&goal, &mut rng)) {
            let labels = frame.labels(&board);
            let reversal = Reversal::new(frame.size(), frame.home(), &labels);
            let path = reversal.forward(&shortest(reversal.home, &reversal.labels));
            assert!(solves(&frame, &board, &path), "{board}");
            assert_eq!(path.0.len(), shortest(frame.home(), &labels).0.len(), "{board}");
        }
    }
}

#[test]
fn a_stop_changes_no_move_and_raises_no_bound_too_far() {
    let dir = tempfile::tempdir().unwrap();
    let goal = Board::blank_last(size(4, 2));
    let (frame, truth) = (Frame::new(&goal), Truth::new(&goal));
    let mut saved = String::new();
    for engine in &engines(&frame, &Cache::at(dir.path())) {
        for board in truth.boards(1499) {
            let (labels, distance, journal) =
                (frame.labels(&board), truth.distance(&board).unwrap(), Journal::default());
            let whole = Journal::default().run(engine, &labels, Shard::WHOLE, u64::MAX);
            assert!(whole.lower_bound == distance && solves(&frame, &board, whole.solution.as_ref().unwrap()));
            while journal.run(engine, &labels, Shard::WHOLE, 1 + whole.generated() / 5).solution.is_none() {
                assert!(journal.state().lower_bound <= distance, "{board}");
            }
            let resumed = journal.state();
            assert_eq!((resumed.solution, resumed.iterations), (whole.solution, whole.iterations), "{board}");
            saved.extend(journal.0.into_inner());
        }
    }
    for pass in [r#"{"any":"forward"}"#, r#"{"any":"backward"}"#, r#"{"dive":[3,"backward"]}"#] {
        assert!(saved.contains(pass), "no search had the pass {pass}");
    }
}

#[test]
fn shards_with_different_tables_finish_what_one_process_began() {
    let dir = tempfile::tempdir().unwrap();
    let goal = Board::blank_last(size(4, 2));
    let (frame, truth) = (Frame::new(&goal), Truth::new(&goal));
    let engines = engines(&frame, &Cache::at(dir.path()));
    for (turn, board) in truth.boards(1499).iter().enumerate() {
        let (labels, distance) = (frame.labels(board), truth.distance(board).unwrap());
        let in_order = |order: [usize; 3]| {
            let journal = Journal::default();
            journal.run(&engines[0], &labels, Shard::WHOLE, 1 + 40 * turn as u64 % 200);
            for shard in order {
                let state = journal.run(&engines[shard % 2], &labels, Shard::new(shard as u64, 3).unwrap(), u64::MAX);
                assert!(state.lower_bound <= distance, "{board}");
            }
            journal.state().solution.unwrap()
        };
        for solution in [[0, 1, 2], [1, 2, 0]].map(in_order) {
            assert!(solution.0.len() == distance as usize && solves(&frame, board, &solution), "{board}");
        }
    }
}

#[test]
fn a_pool_serves_other_cells_of_the_blank() {
    let dir = tempfile::tempdir().unwrap();
    let (cache, goal) = (Cache::at(dir.path()), Board::blank_first(size(4, 2)));
    let (frame, truth) = (Frame::new(&goal), Truth::new(&goal));
    let pool = Catalogue::parse("test", "tailored\n_abb\naabb\npartition\n_aaa\nbbbb\npartition\n_baa\nbbba").unwrap();
    let tables = pool.plan().open(&PdbBuilder::new(cache.clone(), u64::MAX), &Control::default()).unwrap();
    let engine = engine(&frame, LoadedHeuristic::ZeroAware(tables), 6, &cache);
    assert!(engine.rehomed(1).is_some());
    for board in truth.boards(997) {
        let solution = Journal::default().run(&engine, &frame.labels(&board), Shard::WHOLE, u64::MAX).solution.unwrap();
        assert!(
            Some(solution.0.len() as u32) == truth.distance(&board) && solves(&frame, &board, &solution),
            "{board}"
        );
    }
}

#[test]
fn three_small_tables_let_7_8_search_backward() {
    let plan = Catalogue::parse("test", "_aaa\naaaa\nbbbb\nbbbb").unwrap().plan();
    let stocked = plan.stocked_for_other_homes();
    let added: Vec<usize> = stocked.patterns()[plan.patterns().len()..].iter().map(|pattern| pattern.tiles()).collect();
    assert_eq!(added, [7, 7, 7]);
}

#[test]
fn a_beam_settles_the_bound_that_it_meets_and_rules_out_none() {
    let (dir, control) = (tempfile::tempdir().unwrap(), Control::default());
    let (goal, mut rng) = (Board::blank_last(size(5, 4)), rng(3));
    let (frame, mut board) = (Frame::new(&goal), goal.clone());
    (0..120).for_each(|_| _ = board.slide(*Move::ALL.choose(&mut rng).unwrap()));
    let ([_, engine], labels) = (engines(&frame, &Cache::at(dir.path())), frame.labels(&board));
    let distance = Journal::default().run(&engine, &labels, Shard::WHOLE, u64::MAX).solution.unwrap().0.len() as u32;
    for (bound, number) in itertools::iproduct!([distance - 2, distance], [0, 1]) {
        let journal = Journal::default();
        let monitor = Monitor { observer: &journal, ..Monitor::new(&control) };
        let (share, mut state) =
            (Share { shard: Shard::WHOLE, backend: &Cpu, monitor: &monitor, most_listed: 0 }, journal.state());
        state.raise(bound);
        monitor.save(&|| state.proved()).unwrap();
        beam::search(&engine, &labels, &mut state, (bound, number, 500), share).unwrap();
        for state in [state, journal.state()] {
            assert_eq!(state.lower_bound, bound);
            assert_eq!(state.solution.is_some_and(|path| solves(&frame, &board, &path)), bound == distance);
        }
    }
    let count = |nodes, shard| beam::widths(&engine, 70, nodes, shard).len();
    assert_eq!(
        [count(1e6, Shard::WHOLE), count(1e10, Shard::WHOLE), count(1e10, Shard::new(0, 2).unwrap())],
        [0, 8, 0]
    );
}

fn entry(pass: Pass, unit: usize, end: End) -> Entry {
    Entry::Pass { bound: 2, pass, of: 2, slices: vec![(unit, Slice(Counts::default(), end))], solutions: Vec::new() }
}

#[test]
fn only_a_whole_tree_raises_the_bound() {
    let (mut state, mut entries) = (SearchState::default(), Vec::new());
    for (number, direction, unit) in itertools::iproduct!(0..dive::SPLIT_DIVES, [Forward, Backward], 0..2) {
        entries.push(entry(Pass::Dive(number, direction), unit, End::Exhausted));
    }
    // Half of each direction's tree is no proof either.
    entries.extend([entry(Pass::Any(Forward), 0, End::Exhausted), entry(Pass::Any(Backward), 1, End::Exhausted)]);
    entries.shuffle(&mut rng(4));
    state.raise(2);
    entries.into_iter().for_each(|entry| state.apply(entry));
    assert_eq!(state.lower_bound, 2);
    state.apply(entry(Pass::Any(Backward), 0, End::Exhausted));
    assert_eq!((state.lower_bound, state.solution), (4, None));
}

#[test]
fn the_answer_is_that_of_the_earliest_dive_whichever_shard_is_quicker() {
    let (mut state, path) = (SearchState::default(), |step| Path(vec![step; 2]));
    state.raise(2);
    state.apply(entry(Pass::Dive(0, Forward), 0, End::Exhausted));
    state.apply(entry(Pass::Dive(1, Forward), 0, End::Found(path(Move::Up))));
    assert_eq!((state.best(), &state.solution), (Some(&path(Move::Up)), &None));
    state.apply(entry(Pass::Dive(0, Forward), 1, End::Found(path(Move::Down))));
    assert_eq!(state.solution, Some(path(Move::Down)));
}
