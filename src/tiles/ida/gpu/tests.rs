//! These need an adapter. A software one will do, such as Mesa's lavapipe.

use super::{
    super::{
        backend::{self, Backend, Cpu, Task, WorkQueue},
        engine::{Engine, LoadedHeuristic},
        quick_iterations,
        slice::{End, Path, Slice},
        state::SearchState,
        tests::{engine, search_on, tables, unlimited},
        units::{Prefix, Units},
        worker::{Load, Reserve},
    },
    Gpu,
    adapter::{self, Tuning},
    self_test::Listed,
};
use crate::{
    Board, Control, Move, Result, Size,
    runtime::store::Cache,
    tiles::{
        Frame,
        pdb::{Catalogue, Entries, Partition, PdbBuilder},
        tests::{Truth, rng, size},
    },
};
use parking_lot::Mutex;
use rand::{RngExt, seq::SliceRandom};
use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

/// A device that keeps its notices, and counts the nodes that it and not the processor searched.
struct Watched {
    gpu: Mutex<Gpu>,
    control: Control,
    notices: Arc<Mutex<Vec<String>>>,
    nodes: AtomicU64,
}

impl Watched {
    fn new(tune: impl FnOnce(&mut Tuning)) -> Self {
        let (adapter, handle) = adapter::find().into_iter().next().expect("a graphics adapter");
        let mut tuning = Tuning { chunks: 8, ..Tuning::new(adapter.kind, &handle.limits()) };
        tune(&mut tuning);
        let notices = Arc::new(Mutex::new(Vec::new()));
        let heard = notices.clone();
        let control = Control::default().on_notice(move |text| heard.lock().push(text.to_owned()));
        Self { gpu: Gpu::tuned(adapter, &handle, tuning).unwrap().into(), control, notices, nodes: 0.into() }
    }

    /// Asserts that it has searched since the last call, and has never failed.
    fn assert_worked(&self) {
        assert_eq!(*self.notices.lock(), [""; 0]);
        assert!(self.nodes.swap(0, Relaxed) > 0);
    }

    fn assert_said(&self, text: &str) {
        let notices = self.notices.lock();
        assert!(notices.len() == 1 && notices[0].contains(text), "{notices:?}");
    }
}

impl Backend for Watched {
    fn search(&self, engine: &Engine, _: Load, queue: &dyn WorkQueue) -> Result<Vec<Task>> {
        let (returned, usage) = self.gpu.lock().search(engine, queue, &self.control)?;
        self.nodes.fetch_add(usage.map_or(0, |usage| usage.nodes), Relaxed);
        Ok(returned)
    }
}

/// An engine whose views are random partitions into this many patterns.
fn shuffled(size: Size, (patterns, views): (usize, usize), cache: &Cache) -> (Frame, Engine) {
    let (frame, mut rng) = (Frame::new(&Board::blank_first(size)), rng(9));
    let mut cells: Vec<usize> = (1..size.cells()).collect();
    let partition = |_| {
        cells.shuffle(&mut rng);
        Partition::new((0..patterns).map(|first| cells[first..].iter().step_by(patterns).map(|cell| 1 << cell).sum()))
    };
    let catalogue = Catalogue { reflects: false, ..Catalogue::of(size, 0, (0..views).map(partition).collect()) };
    let tables = catalogue.plan().open(&PdbBuilder::new(cache.clone(), u64::MAX), &Control::default()).unwrap();
    let engine = engine(&frame, LoadedHeuristic::ZeroAware(tables), 8, cache);
    (frame, engine)
}

fn scrambled(frame: &Frame, steps: usize, seed: u64) -> Vec<u32> {
    let (mut board, mut rng) = (frame.goal().clone(), rng(seed));
    (0..steps).for_each(|_| _ = board.slide(Move::ALL[rng.random_range(0..4)]));
    frame.labels(&board)
}

/// The same solution, and the same nodes in every whole iteration.
fn assert_same(found: &SearchState, expected: &SearchState) {
    assert!(expected.solution.is_some());
    assert_eq!(found.solution, expected.solution);
    assert_eq!(found.iterations.split_last().map(|all| all.1), expected.iterations.split_last().map(|all| all.1));
}

fn results(backend: &dyn Backend, engine: &Engine, tasks: Vec<Task>) -> Vec<Slice> {
    let (bound, queue) = (tasks.iter().map(|task| task.bound).max().unwrap(), Listed::new(tasks));
    backend::search(backend, engine, Load::OneBoard { bound }, &queue).unwrap();
    queue.results.into_inner().into_iter().map(Option::unwrap).collect()
}

#[test]
#[ignore = "needs a graphics adapter"]
fn whole_iterations_have_the_processors_nodes_on_every_size() {
    let (dir, gpu) = (tempfile::tempdir().unwrap(), Watched::new(|_| {}));
    let cache = Cache::at(dir.path());
    // Among them are patterns of 2 to 9 tiles, more than 16 and more than 32 parts, and more than four views.
    for (size, shape) in [
        (size(5, 2), (1, 1)),
        (size(3, 3), (1, 1)),
        (size(5, 3), (2, 1)),
        (size(4, 4), (3, 2)),
        (size(5, 4), (7, 6)),
        (size(5, 5), (6, 4)),
        (size(9, 2), (4, 2)),
        (size(6, 6), (12, 3)),
    ] {
        let (frame, engine) = shuffled(size, shape, &cache);
        for seed in 0..3 {
            let labels = scrambled(&frame, 170, seed);
            assert_same(&search_on(&gpu, &engine, &labels, u64::MAX), &search_on(&Cpu, &engine, &labels, u64::MAX));
        }
        gpu.assert_worked();
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn rounds_as_wide_as_a_cards_count_the_same() {
    let dir = tempfile::tempdir().unwrap();
    let (engine, labels, expected) = hard_search(&dir);
    // Past 65,536 nodes, each invocation of `scan` has several workgroups. The self-test fills the rounds.
    let gpu = Watched::new(|tuning| (tuning.width, tuning.stack_words) = (80_000, 16 << 20));
    assert_same(&search_on(&gpu, &engine, &labels, u64::MAX), &expected);
    gpu.assert_worked();
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_batch_of_boards_gets_the_distances_of_breadth_first_search() {
    let (dir, gpu) = (tempfile::tempdir().unwrap(), Watched::new(|_| {}));
    let cache = Cache::at(dir.path());
    for goal in [Board::blank_last(size(3, 3)), Board::snail(size(3, 3))] {
        let (frame, truth) = (Frame::new(&goal), Truth::new(&goal));
        let tables = LoadedHeuristic::ZeroAware(tables(&frame, 2, Entries::ZeroAwareBits, &cache));
        let (engine, boards) = (engine(&frame, tables, 10, &cache), truth.boards(61));
        let labels: Vec<Vec<u32>> = boards.iter().map(|board| frame.labels(board)).collect();
        let [found, expected] = [&gpu as &dyn Backend, &Cpu].map(|backend| {
            let mut states = vec![SearchState::default(); boards.len()];
            let both = labels.iter().map(Vec::as_slice).zip(&mut states).collect();
            quick_iterations(&engine, backend, both, unlimited(&Control::default())).unwrap();
            states
        });
        for ((board, found), expected) in boards.iter().zip(&found).zip(&expected) {
            assert_eq!(Some(found.lower_bound), truth.distance(board));
            assert_same(found, expected);
        }
        gpu.assert_worked();
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn dives_and_resumed_units_end_as_on_the_processor() {
    let (dir, gpu) = (tempfile::tempdir().unwrap(), Watched::new(|_| {}));
    let (frame, engine) = shuffled(size(4, 3), (3, 2), &Cache::at(dir.path()));
    for seed in 0..4 {
        let labels = scrambled(&frame, 1000, seed);
        let (root, solved) = (engine.root(&labels).unwrap(), search_on(&Cpu, &engine, &labels, u64::MAX));
        let (bound, solution) = (solved.lower_bound, solved.solution.unwrap().0);
        let units = Units::new(frame.size(), root.blank, bound, 4);
        let mut kinds: Vec<(Reserve, Prefix, Option<Path>)> = Vec::new();
        for (most, stretch) in (1..=(bound - root.estimate) / 2).flat_map(|most| [(most as u8, 2), (most as u8, 5)]) {
            let reserve = Reserve { free_moves: 6, stretch, most };
            kinds.extend((0..units.count()).map(|unit| (reserve, units.prefix(unit), None)));
        }
        for (depth, last) in (0..solution.len()).flat_map(|depth| Move::ALL.map(|last| (depth, last))) {
            kinds.push((Reserve::NONE, Prefix::default(), Some(Path([&solution[..depth], &[last]].concat()))));
        }
        let [found, expected] = [&gpu as &dyn Backend, &Cpu].map(|backend| {
            let task =
                |(id, (reserve, prefix, resume_at))| Task { id, root: root.clone(), bound, reserve, prefix, resume_at };
            results(backend, &engine, kinds.iter().cloned().enumerate().map(task).collect())
        });
        for (found, expected) in found.iter().zip(&expected) {
            assert_eq!(found.1, expected.1);
            assert!(found.0 == expected.0 || found.1 != End::Exhausted, "{found:?} {expected:?}");
        }
        gpu.assert_worked();
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_search_that_is_stopped_again_and_again_resumes_on_either_device() {
    struct Alternating<'a>(&'a Watched, AtomicU64);
    impl Backend for Alternating<'_> {
        fn search(&self, engine: &Engine, load: Load, queue: &dyn WorkQueue) -> Result<Vec<Task>> {
            if self.1.fetch_add(1, Relaxed) % 3 == 2 { Ok(Vec::new()) } else { self.0.search(engine, load, queue) }
        }
    }
    let dir = tempfile::tempdir().unwrap();
    let gpu = Watched::new(|tuning| (tuning.width, tuning.slice_nodes) = (16, 1));
    let (frame, engine) = shuffled(size(4, 3), (4, 1), &Cache::at(dir.path()));
    for seed in 0..3 {
        let labels = scrambled(&frame, 1000, seed);
        let expected = search_on(&Cpu, &engine, &labels, u64::MAX);
        assert_same(&search_on(&gpu, &engine, &labels, u64::MAX), &expected);
        assert_eq!(search_on(&Alternating(&gpu, 0.into()), &engine, &labels, 500).solution, expected.solution);
    }
    gpu.assert_worked();
}

#[test]
#[ignore = "needs a graphics adapter"]
fn tables_are_split_across_bindings_or_fewer_are_taken() {
    let dir = tempfile::tempdir().unwrap();
    let (frame, engine) = shuffled(size(4, 4), (4, 3), &Cache::at(dir.path()));
    let labels = scrambled(&frame, 170, 1);
    let expected = search_on(&Cpu, &engine, &labels, u64::MAX);
    let (tables, _) = engine.tables_of_bits().unwrap();
    let bytes: usize = tables.tables().map(|table| table.bit_rows().len()).sum();
    let chunk_bytes = (bytes as u64).div_ceil(4 * 7) * 4;

    let split = Watched::new(|tuning| tuning.chunk_bytes = chunk_bytes);
    assert_same(&search_on(&split, &engine, &labels, u64::MAX), &expected);
    split.assert_worked();
    assert_eq!(split.gpu.lock().working.as_ref().unwrap().1.chunks.len(), 7);

    let fewer = Watched::new(|tuning| (tuning.chunk_bytes, tuning.chunks) = (chunk_bytes, 4));
    let found = search_on(&fewer, &engine, &labels, u64::MAX);
    assert_eq!(found.solution, expected.solution);
    fewer.assert_said("only some of the partitions");
    assert!(fewer.nodes.load(Relaxed) > expected.generated());
}

/// A hard enough board of a small puzzle, and the processor's search of it.
fn hard_search(dir: &tempfile::TempDir) -> (Engine, Vec<u32>, SearchState) {
    let (frame, engine) = shuffled(size(4, 3), (4, 1), &Cache::at(dir.path()));
    let searched = |seed| {
        let labels = scrambled(&frame, 1000, seed);
        (search_on(&Cpu, &engine, &labels, u64::MAX), labels)
    };
    let (expected, labels) = (0..100).map(searched).find(|(state, _)| state.generated() > 40_000).unwrap();
    (engine, labels, expected)
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_crowded_stack_narrows_the_search_and_a_full_one_hands_it_back() {
    let dir = tempfile::tempdir().unwrap();
    let (engine, labels, expected) = hard_search(&dir);
    let crowded = Watched::new(|tuning| (tuning.width, tuning.stack_words) = (512, 4000));
    assert_same(&search_on(&crowded, &engine, &labels, u64::MAX), &expected);
    crowded.assert_worked();
    let full = Watched::new(|tuning| (tuning.width, tuning.stack_words) = (16, 70));
    assert_same(&search_on(&full, &engine, &labels, u64::MAX), &expected);
    full.assert_said("its stack is full");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_failed_allocation_or_a_timeout_leaves_the_search_to_the_processor() {
    let dir = tempfile::tempdir().unwrap();
    let (mut engine, labels, expected) = hard_search(&dir);
    let gpu = Watched::new(|tuning| tuning.shares_memory = true);
    let refused = gpu.gpu.lock().working.as_ref().unwrap().0.allocate(1 << 50, wgpu::BufferUsages::STORAGE);
    assert_eq!(refused.unwrap_err().to_string(), "it has no room for the tables");
    let spare_bytes = std::mem::replace(&mut engine.spare_bytes, 100 << 20);
    assert_same(&search_on(&gpu, &engine, &labels, u64::MAX), &expected);
    gpu.assert_said("no room");

    engine.spare_bytes = spare_bytes;
    let slow = Watched::new(|tuning| tuning.timeout = Duration::ZERO);
    assert_same(&search_on(&slow, &engine, &labels, u64::MAX), &expected);
    slow.assert_said("no answer");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_device_that_is_lost_in_the_middle_of_an_iteration_finishes_no_unit() {
    /// Destroys the device at a hand-in.
    struct Losing<'a>(&'a dyn WorkQueue, &'a Lost);
    impl WorkQueue for Losing<'_> {
        fn waiting(&self) -> usize {
            self.0.waiting()
        }
        fn take(&self) -> Result<Option<Task>> {
            self.0.take()
        }
        fn needs(&self, task: &Task) -> bool {
            self.0.needs(task)
        }
        fn hand_in(&self, task: Task, slice: Slice) -> Result<Option<Task>> {
            if task.bound == self.1.bound && task.id > 20 {
                self.1.device.destroy();
            }
            self.0.hand_in(task, slice)
        }
    }
    struct Lost {
        gpu: Watched,
        device: wgpu::Device,
        bound: u32,
    }
    impl Backend for Lost {
        fn search(&self, engine: &Engine, load: Load, queue: &dyn WorkQueue) -> Result<Vec<Task>> {
            self.gpu.search(engine, load, &Losing(queue, self))
        }
    }
    let dir = tempfile::tempdir().unwrap();
    let (engine, labels, expected) = hard_search(&dir);
    let gpu = Watched::new(|tuning| tuning.width = 16);
    let device = gpu.gpu.lock().working.as_ref().unwrap().0.device.clone();
    let lost = Lost { gpu, device, bound: expected.lower_bound - 2 };
    assert_same(&search_on(&lost, &engine, &labels, u64::MAX), &expected);
    lost.gpu.assert_said("the processor takes over");
    assert!(lost.gpu.nodes.load(Relaxed) > 0 && lost.gpu.gpu.lock().working.is_none());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_device_with_wrong_tables_fails_its_self_test() {
    let dir = tempfile::tempdir().unwrap();
    let (engine, labels, expected) = hard_search(&dir);
    let gpu = Watched::new(|_| {});
    {
        let mut gpu = gpu.gpu.lock();
        let ((connection, resident), (tables, _)) = (gpu.working.as_mut().unwrap(), engine.tables_of_bits().unwrap());
        resident.load(connection, tables, u64::MAX, &Control::default()).unwrap();
        let chunk = &resident.chunks[0];
        connection.write(chunk, 0, &vec![0; chunk.size() as usize / 8 * 4]);
    }
    assert_same(&search_on(&gpu, &engine, &labels, u64::MAX), &expected);
    gpu.assert_said("disagrees with the processor");
    assert_eq!(gpu.nodes.load(Relaxed), 0);
}
