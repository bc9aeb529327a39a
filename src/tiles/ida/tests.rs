use super::{
    backend::{Backend, Task, WorkQueue},
    slice::{End, Slice},
    units::Units,
    worker::{Load, Reserve},
    *,
};
use crate::{
    Board, Control, Move, Result,
    runtime::{cpu::Level, job::Shard, store::Cache},
    tiles::{
        Frame,
        pdb::{Catalogue, Entries, Partition, PdbBuilder},
        tests::{Truth, rng, size},
    },
};
use rand::{RngExt, seq::SliceRandom};

pub(super) fn tables(frame: &Frame, count: usize, entries: Entries, cache: &Cache) -> crate::tiles::pdb::TableSet {
    let plan = Catalogue::banded(frame.size(), frame.home(), count).plan().with_entries(entries);
    plan.open(&PdbBuilder::new(cache.clone(), u64::MAX), &Control::default()).unwrap()
}

pub(super) fn engine(frame: &Frame, heuristic: LoadedHeuristic, depth: usize, cache: &Cache) -> Engine {
    let automaton = Some(Automaton::open(frame.size(), depth, cache, &Control::default()).unwrap());
    let (size, home, level) = (frame.size(), frame.home(), crate::runtime::cpu::level());
    Engine { size, home, heuristic, custom: None, automaton, level, spare_bytes: 1 << 30 }
}

/// On every position: never too high, of the right parity, and the same whether updated or computed afresh.
fn assert_admissible<H: Heuristic>(heuristic: &H, frame: &Frame, truth: &Truth) {
    for board in truth.boards(1) {
        let (labels, distance) = (frame.labels(&board), truth.distance(&board).unwrap());
        let (state, value) = (heuristic.start(&labels), heuristic.estimate(&labels));
        assert!(value <= distance && value % 2 == distance % 2 && (value == 0) == (distance == 0), "{board}: {value}");
        let blank = labels.iter().position(|&label| label as usize == frame.home()).unwrap();
        for from in frame.size().neighbours(blank) {
            let mut after = labels.clone();
            after.swap(from, blank);
            assert_eq!(
                heuristic.value(&heuristic.after(&state, &after, from, blank)),
                heuristic.estimate(&after),
                "{board}"
            );
        }
    }
}

#[test]
fn every_heuristic_is_admissible_on_every_position() {
    let dir = tempfile::tempdir().unwrap();
    let cache = Cache::at(dir.path());
    for goal in [Board::blank_last(size(3, 3)), Board::snail(size(3, 3)), Board::snail(size(2, 4))] {
        let (frame, truth) = (Frame::new(&goal), Truth::new(&goal));
        let (size, home) = (frame.size(), frame.home());
        assert_admissible(&Manhattan::new(size, home), &frame, &truth);
        assert_admissible(&LinearConflict::new(size, home), &frame, &truth);
        assert_admissible(&Inversions::new(size, home), &frame, &truth);
        assert_admissible(&WalkingDistance::new(size, home, u64::MAX).unwrap(), &frame, &truth);
        assert_admissible(&KorfFelner::new(tables(&frame, 2, Entries::PlainBytes, &cache)), &frame, &truth);
        let [split, whole] = [2, 1].map(|count| {
            engine(&frame, LoadedHeuristic::ZeroAware(tables(&frame, count, Entries::ZeroAwareBits, &cache)), 2, &cache)
        });
        for board in truth.boards(1) {
            let [split, whole] = [&split, &whole].map(|engine| engine.root(&frame.labels(&board)).unwrap());
            assert_eq!(Some(whole.estimate), truth.distance(&board), "{board}");
            assert!((split.manhattan..=whole.estimate).contains(&split.estimate), "{board}");
        }
    }
}

#[test]
fn linear_conflict_counts_tiles_that_must_leave_and_not_pairs() {
    // Both rows have two pairs in conflict. One tile must leave the first, and two the second.
    for (board, manhattan, extra) in
        [("3 1 2/4 5 6/7 8 0", 4, 2), ("2 1 4 3/5 6 7 0", 4, 4), ("3 2 1/4 5 6/7 8 0", 4, 4)]
    {
        let board: Board = board.parse().unwrap();
        let frame = Frame::new(&Board::blank_last(board.size()));
        assert_eq!(LinearConflict::new(frame.size(), frame.home()).estimate(&frame.labels(&board)), manhattan + extra);
    }
}

/// Searches with every iteration split, and stops every `nodes` nodes.
pub(super) fn search_on(backend: &dyn Backend, engine: &Engine, labels: &[u32], nodes: u64) -> SearchState {
    let mut state = SearchState::default();
    state.raise(engine.root(labels).unwrap().estimate);
    while state.solution.is_none() {
        let (control, bound) = (Control::default().node_limit(nodes), state.lower_bound);
        let share = Share { shard: Shard::WHOLE, backend, monitor: &Monitor::new(&control), most_listed: 0 };
        split_iteration(engine, labels, &mut state, (bound, Pass::First), share).unwrap();
    }
    state
}

fn split_search(engine: &Engine, labels: &[u32], nodes: u64) -> SearchState {
    search_on(&Cpu, engine, labels, nodes)
}

pub(super) fn unlimited(control: &Control) -> QuickLimits<'_> {
    QuickLimits { within: None, nodes_each: u64::MAX, control }
}

fn quick_search(engine: &Engine, labels: &[u32]) -> SearchState {
    let mut state = SearchState::default();
    quick_iterations(engine, &Cpu, vec![(labels, &mut state)], unlimited(&Control::default())).unwrap();
    state
}

/// A back end that takes many tasks at once, searches every other one, and then fails.
struct Faulty;

impl Backend for Faulty {
    fn search(&self, engine: &Engine, load: Load, queue: &dyn WorkQueue) -> Result<Vec<Task>> {
        let (mut worker, mut failed) = (engine.worker(load)?, Vec::new());
        let taken: Vec<Task> = (0..100).map_while(|_| queue.take().unwrap()).collect();
        for task in taken.into_iter().rev() {
            if task.id % 2 == 1 {
                failed.push(task);
                continue;
            }
            let above = task.open(&mut *worker, 0, engine);
            let mut slice = worker.run().unwrap().1;
            slice.0 += above;
            failed.extend(queue.hand_in(task, slice)?);
        }
        Ok(failed)
    }
}

#[test]
fn what_a_back_end_gives_back_or_leaves_is_searched_on_the_processor() {
    let dir = tempfile::tempdir().unwrap();
    let (cache, goal, mut rng) = (Cache::at(dir.path()), Board::blank_last(size(3, 3)), rng(2));
    let frame = Frame::new(&goal);
    let engine = engine(&frame, LoadedHeuristic::Manhattan(Manhattan::new(frame.size(), frame.home())), 6, &cache);
    let boards: Vec<Vec<u32>> = (0..9).map(|_| frame.labels(&Board::random(&goal, &mut rng))).collect();
    let mut states = vec![SearchState::default(); boards.len()];
    let both = boards.iter().map(Vec::as_slice).zip(&mut states).collect();
    quick_iterations(&engine, &Faulty, both, unlimited(&Control::default())).unwrap();
    for (labels, quick) in boards.iter().zip(states) {
        let expected = quick_search(&engine, labels);
        for state in [quick, search_on(&Faulty, &engine, labels, u64::MAX)] {
            assert_eq!((&state.solution, &state.iterations), (&expected.solution, &expected.iterations));
        }
    }
}

#[test]
fn a_narrow_boards_long_solutions_need_no_splitting() {
    let dir = tempfile::tempdir().unwrap();
    let (cache, goal, mut rng) = (Cache::at(dir.path()), Board::blank_last(size(6, 2)), rng(6));
    let frame = Frame::new(&goal);
    let engine =
        engine(&frame, LoadedHeuristic::ZeroAware(tables(&frame, 2, Entries::ZeroAwareBits, &cache)), 12, &cache);
    let mut longest = 0;
    for _ in 0..100 {
        let board = Board::random(&goal, &mut rng);
        let solution = quick_search(&engine, &frame.labels(&board)).solution;
        longest = longest.max(solution.unwrap_or_else(|| panic!("{board} was left unsolved")).0.len());
    }
    assert!(longest > 60, "{longest}");
}

#[test]
fn splitting_loses_no_shallow_solution_and_counts_no_node_twice() {
    let dir = tempfile::tempdir().unwrap();
    let (cache, goal) = (Cache::at(dir.path()), Board::blank_last(size(3, 3)));
    let (frame, truth) = (Frame::new(&goal), Truth::new(&goal));
    let textbook = engine(&frame, LoadedHeuristic::Manhattan(Manhattan::new(frame.size(), frame.home())), 2, &cache);
    let batched =
        engine(&frame, LoadedHeuristic::ZeroAware(tables(&frame, 2, Entries::ZeroAwareBits, &cache)), 12, &cache);
    let all = truth.boards(1);
    for board in all.iter().step_by(1999).chain(all.iter().rev().take(40)) {
        let labels = frame.labels(board);
        let (whole, split) = (quick_search(&textbook, &labels), split_search(&textbook, &labels, 2000));
        assert_eq!(Some(whole.lower_bound), truth.distance(board));
        assert_eq!((&split.solution, &split.iterations), (&whole.solution, &whole.iterations), "{board}");
        let (quick, split) = (quick_search(&batched, &labels), split_search(&batched, &labels, 2000));
        assert_eq!((&quick.solution, &split.solution), (&whole.solution, &whole.solution), "{board}");
        // Only the last iteration looks past the solution, and by how much depends on the batches.
        assert_eq!(quick.iterations.split_last().map(|all| all.1), split.iterations.split_last().map(|all| all.1));
    }
}

#[test]
fn a_unit_resumes_from_any_node_with_any_engine() {
    let dir = tempfile::tempdir().unwrap();
    let (cache, goal) = (Cache::at(dir.path()), Board::blank_last(size(4, 3)));
    let (frame, mut rng) = (Frame::new(&goal), rng(5));
    let plain =
        engine(&frame, LoadedHeuristic::LinearConflict(LinearConflict::new(frame.size(), frame.home())), 6, &cache);
    let mut batched =
        engine(&frame, LoadedHeuristic::ZeroAware(tables(&frame, 2, Entries::ZeroAwareBits, &cache)), 12, &cache);
    for level in Level::supported().collect::<Vec<_>>().repeat(10) {
        batched.level = level;
        let labels = frame.labels(&Board::random(&goal, &mut rng));
        let solved = split_search(&batched, &labels, u64::MAX);
        let (bound, solution) = (solved.lower_bound, solved.solution.unwrap());
        for engine in [&plain, &batched] {
            let root = engine.root(&labels).unwrap();
            let units = Units::new(frame.size(), root.blank, bound, 8);
            let mut worker = engine.worker(Load::OneBoard { bound }).unwrap();
            let mut run = |unit, from: Option<Path>| {
                let (root, prefix) = (root.clone(), units.prefix(unit));
                let task = Task { id: unit, root, bound, reserve: Reserve::NONE, prefix, resume_at: from };
                task.open(&mut *worker, 0, engine);
                worker.run().unwrap().1.1
            };
            let unit = (0..units.count()).find(|&unit| run(unit, None) != End::Exhausted).unwrap();
            for depth in 0..solution.0.len() {
                // From a node on the way to the solution, and from its first sibling, whatever became of that.
                for last in [solution.0[depth], Move::Up] {
                    let from = Path([&solution.0[..depth], &[last]].concat());
                    assert_eq!(run(unit, Some(from)), End::Found(solution.clone()));
                }
            }
        }
    }
}

#[test]
fn nothing_is_concluded_while_an_earlier_unit_is_missing() {
    let entry = |bound, unit, end| Entry::Units { bound, of: 3, slices: vec![(unit, Slice(Counts::default(), end))] };
    let found = |length| End::Found(Path(vec![Move::Up; length]));
    let mut state = SearchState::default();
    state.raise(2);
    for entry in [entry(4, 1, found(4)), entry(2, 0, End::Exhausted), entry(2, 2, End::Exhausted)] {
        state.apply(entry);
    }
    assert_eq!((state.lower_bound, state.missing_units(), &state.solution), (2, Some((1, 3)), &None));
    state.apply(entry(2, 1, End::Exhausted));
    state.apply(entry(4, 0, End::Paused(Path::default())));
    assert_eq!((state.lower_bound, &state.solution), (4, &None));
    state.apply(entry(4, 0, End::Exhausted));
    assert_eq!(state.solution.map(|path| path.0.len()), Some(4));
}

#[test]
fn the_automaton_accepts_one_sequence_for_each_position() {
    let dir = tempfile::tempdir().unwrap();
    let goal = Board::blank_first(size(3, 3));
    let automaton = Automaton::open(goal.size(), 16, &Cache::at(dir.path()), &Control::default()).unwrap();
    let truth = Truth::new(&goal);
    let distances: Vec<u32> = truth.boards(1).iter().filter_map(|board| truth.distance(board)).collect();
    let mut accepted = vec![automaton.start(0)];
    for depth in 1..=16 {
        accepted =
            accepted.iter().flat_map(|&edge| Move::ALL.map(|step| automaton.follow(edge, step))).flatten().collect();
        assert_eq!(accepted.len(), distances.iter().filter(|&&distance| distance == depth).count(), "depth {depth}");
    }
}

#[test]
fn every_kernel_agrees_on_any_number_of_partitions() {
    let dir = tempfile::tempdir().unwrap();
    let (cache, mut rng) = (Cache::at(dir.path()), rng(9));
    for (size, patterns, views) in [
        (size(4, 3), 2, 1),
        (size(4, 4), 5, 3),
        (size(5, 4), 7, 8),
        (size(8, 4), 8, 5),
        (size(5, 5), 6, 4),
        (size(9, 2), 4, 2),
        (size(6, 6), 9, 2),
        (size(5, 5), 6, 9),
    ] {
        let goal = Board::blank_first(size);
        let mut cells: Vec<usize> = (1..size.cells()).collect();
        let shuffled = |_| {
            cells.shuffle(&mut rng);
            Partition::new(
                (0..patterns).map(|first| cells[first..].iter().step_by(patterns).map(|cell| 1 << cell).sum()),
            )
        };
        let partitions = (0..views).map(shuffled).collect();
        let catalogue = Catalogue { reflects: false, is_plain: views == 3, ..Catalogue::of(size, 0, partitions) };
        let (frame, builder) = (Frame::new(&goal), PdbBuilder::new(cache.clone(), u64::MAX));
        let textbook = engine(&frame, LoadedHeuristic::Manhattan(Manhattan::new(size, 0)), 6, &cache);
        let tables = catalogue.plan().open(&builder, &Control::default()).unwrap();
        let mut batched = engine(&frame, LoadedHeuristic::ZeroAware(tables), 6, &cache);
        for _ in 0..10 {
            let mut board = goal.clone();
            (0..120).for_each(|_| _ = board.slide(Move::ALL[rng.random_range(0..4)]));
            let labels = frame.labels(&board);
            let search = |level| {
                batched.level = level;
                let state = split_search(&batched, &labels, u64::MAX);
                (state.solution, state.iterations)
            };
            let results: Vec<_> = Level::supported().map(search).collect();
            assert!(results.iter().all(|result| *result == results[0]), "{board}");
            assert_eq!(results[0].0, split_search(&textbook, &labels, u64::MAX).solution, "{board}");
        }
    }
}

#[test]
fn dynamic_partitioning_saves_nodes_and_keeps_the_solution() {
    let dir = tempfile::tempdir().unwrap();
    let (cache, goal) = (Cache::at(dir.path()), Board::blank_first(size(4, 4)));
    let (frame, builder) = (Frame::new(&goal), PdbBuilder::new(cache.clone(), u64::MAX));
    let stock =
        ["_abb\naabb\nccdd\nccdd", "_aaa\nbbbb\ncccc\ndddd", "_aab\ncabb\nccdb\ncddd", "_bbb\naacb\naccc\ndddd"];
    let [fixed, tailored] = [stock[0].into(), format!("tailored\n{}", stock.join("\npartition\n"))].map(|text| {
        let tables = Catalogue::parse("test", &text).unwrap().plan().open(&builder, &Control::default()).unwrap();
        engine(&frame, LoadedHeuristic::ZeroAware(tables), 10, &cache)
    });
    let (mut rng, mut nodes) = (rng(10), [0, 0]);
    for _ in 0..8 {
        let labels = frame.labels(&Board::random(&goal, &mut rng));
        let states = [&fixed, &tailored].map(|engine| split_search(engine, &labels, u64::MAX));
        assert_eq!(states[0].solution, states[1].solution);
        assert_eq!(
            states[1].iterations,
            split_search(&tailored, &labels, 100_000).iterations,
            "a resumed search chooses alike"
        );
        for (nodes, state) in nodes.iter_mut().zip(states) {
            *nodes += state.iterations.iter().map(|iteration| iteration.1.generated).sum::<u64>();
        }
    }
    assert!(nodes[1] < nodes[0], "{nodes:?}");
}
