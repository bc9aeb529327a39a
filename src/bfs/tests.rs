//! The engine and both spaces against a plain search that shares nothing with them.

use super::{driver::Driver, folder::Folder, frontier::Frontier, *};
use crate::{
    Board, Control, Move, Size, StopReason,
    hanoi::HanoiSpace,
    tiles::{Metric, TileSpace},
};
use std::{
    collections::{BTreeSet, HashSet},
    hash::Hash,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// The count at each depth, and the last layer.
fn plain_search<T: Clone + Eq + Hash>(start: T, max_depth: usize, moves: impl Fn(&T) -> Vec<T>) -> (Vec<u128>, Vec<T>) {
    let (mut seen, mut layer, mut counts) = (HashSet::from([start.clone()]), vec![start], vec![1]);
    while counts.len() <= max_depth {
        let next: Vec<T> = layer.iter().flat_map(&moves).filter(|state| seen.insert(state.clone())).collect();
        if next.is_empty() {
            break;
        }
        counts.push(next.len() as u128);
        layer = next;
    }
    (counts, layer)
}

fn plain_tiles(goal: &Board, metric: Metric, max_depth: usize) -> (Vec<u128>, Vec<Board>) {
    let reach = if metric == Metric::MultiTile { usize::MAX } else { 1 };
    plain_search(goal.clone(), max_depth, |board| {
        let slides = |direction| {
            let mut board = board.clone();
            std::iter::from_fn(move || board.slide(direction).then(|| board.clone())).take(reach)
        };
        Move::ALL.into_iter().flat_map(slides).collect()
    })
}

fn plain_hanoi(pegs: usize, discs: usize, max_depth: usize) -> (Vec<u128>, Vec<Vec<u8>>) {
    plain_search(vec![0u8; discs], max_depth, |position| {
        let mut next = Vec::new();
        for disc in (0..discs).filter(|&disc| !position[..disc].contains(&position[disc])) {
            for peg in (0..pegs as u8).filter(|peg| !position[..=disc].contains(peg)) {
                next.push([&position[..disc], &[peg], &position[disc + 1..]].concat());
            }
        }
        next
    })
}

fn goal(width: usize, height: usize, blank: usize) -> Board {
    let mut tiles: Vec<u32> = (1..(width * height) as u32).rev().collect();
    tiles.insert(blank, 0);
    Board::new(Size::new(width, height).unwrap(), tiles).unwrap()
}

/// Runs with pages and batches so small that even these searches are cut along long prefixes.
fn finely(search: &Search, space: &dyn Space) -> LayerCounts {
    let (shape, mut budget) = search.prepare(space).unwrap();
    let page = 4 * link::link_bytes(&shape);
    (budget.workers, budget.largest_page, budget.batch) = (2, page, 64 * page);
    (budget.least_task, budget.least_segment) = (page, 16 * page);
    Driver::new(search, space, &shape, &budget).run().unwrap()
}

const METRICS: [Metric; 2] = [Metric::SingleTile, Metric::MultiTile];

#[test]
fn small_boards_match_a_plain_search_for_every_goal() {
    let sizes = [(1, 1), (2, 1), (1, 3), (5, 1), (1, 7), (13, 1), (2, 2), (3, 2), (2, 3), (4, 2), (2, 4), (3, 3)];
    for ((width, height), metric) in sizes.into_iter().flat_map(|size| METRICS.map(|metric| (size, metric))) {
        // On 3x3 the first five cells lie on every kind of mirror line.
        let blanks = if width * height == 9 { 5 } else { width * height };
        for goal in (0..blanks).map(|blank| goal(width, height, blank)) {
            let (counts, deepest) = plain_tiles(&goal, metric, usize::MAX);
            let space = || TileSpace::new(&goal, metric).unwrap();
            for space in [space(), space().without_symmetry()] {
                let found = finely(&Search::new().deepest(usize::MAX), &space);
                assert_eq!((&found.layers, &found.end), (&counts, &End::Complete), "{goal} {metric:?}");
                let boards: Vec<Board> = found.deepest.iter().flat_map(|state| space.boards(state)).collect();
                assert_eq!(boards.len(), deepest.len(), "{goal} {metric:?}");
                assert!(deepest.iter().all(|board| boards.contains(board)), "{goal} {metric:?}");
            }
        }
    }
}

#[test]
fn large_boards_match_a_plain_search_near_the_goal() {
    // Blanks on each kind of mirror line and on none, and keys of up to 247 digits.
    let goals = [(4, 3, 4), (3, 4, 1), (4, 4, 0), (4, 4, 3), (4, 4, 5), (4, 4, 1), (5, 3, 7), (5, 5, 2), (5, 5, 12)];
    let larger = [(7, 2, 3), (2, 9, 17), (6, 6, 35), (8, 8, 27), (9, 9, 40), (16, 16, 255), (128, 2, 0)];
    for (width, height, blank) in goals.into_iter().chain(larger) {
        for metric in METRICS {
            let goal = goal(width, height, blank);
            let depth = match (metric, width * height) {
                (Metric::SingleTile, ..=25) => 12,
                (Metric::SingleTile, _) => 8,
                (_, ..=25) => 7,
                (_, ..=81) => 4,
                _ => 2,
            };
            let found = finely(&Search::new().max_depth(depth), &TileSpace::new(&goal, metric).unwrap());
            assert_eq!(found.layers, plain_tiles(&goal, metric, depth).0, "{width}x{height} {blank} {metric:?}");
            assert_eq!(found.end, End::MaxDepth);
        }
    }
}

#[test]
fn towers_match_a_plain_search() {
    for (pegs, most_discs) in [(3, 8), (4, 8), (5, 7), (6, 6), (7, 5), (9, 4), (16, 3)] {
        for discs in 0..=most_discs {
            let (counts, deepest) = plain_hanoi(pegs, discs, usize::MAX);
            // Few slots leave most discs to the key, where the symmetry is.
            let few = |slots| HanoiSpace::with_slots(pegs, discs, slots);
            for space in [few(1), few(pegs * pegs), few(pegs).without_symmetry(), HanoiSpace::new(pegs, discs).unwrap()]
            {
                let found = finely(&Search::new().deepest(usize::MAX), &space);
                assert_eq!((&found.layers, &found.end), (&counts, &End::Complete), "{pegs} pegs, {discs} discs");
                let positions: Vec<_> =
                    found.deepest.iter().flat_map(|state| space.positions(state, usize::MAX)).collect();
                assert_eq!(positions.len(), deepest.len());
                assert_eq!(
                    BTreeSet::from_iter(&positions),
                    BTreeSet::from_iter(&deepest),
                    "{pegs} pegs, {discs} discs"
                );
            }
        }
    }
    let found = finely(&Search::new().max_depth(5), &HanoiSpace::new(16, 64).unwrap());
    assert_eq!(found.layers[..5], plain_hanoi(16, 5, 4).0);
}

#[test]
fn a_folder_is_extended_and_reread_at_any_depth() {
    let (dir, space) = (tempfile::tempdir().unwrap(), HanoiSpace::with_slots(4, 6, 4));
    let (counts, radius) = (plain_hanoi(4, 6, usize::MAX).0, 17);
    for (depth, on_disk) in
        [(0, true), (3, true), (6, false), (2, true), (7, true), (16, false), (17, true), (16, true)]
    {
        let search = Search { on_disk, ..Search::new().work_dir(dir.path()).max_depth(depth) };
        let found = finely(&search, &space);
        assert_eq!(found.layers, counts[..=depth]);
        assert_eq!(found.radius(), (depth == radius).then_some(radius));
        assert_eq!(found.deepest.is_empty(), depth != radius);
    }
    let found = finely(&Search::new().work_dir(dir.path()), &space);
    assert_eq!((found.layers, found.written), (counts, 0));
}

#[test]
fn a_checkpoint_may_join_the_layers_of_processes_that_prune_differently() {
    let (dir, space) = (tempfile::tempdir().unwrap(), HanoiSpace::new(4, 6).unwrap());
    let shape = Shape { states: None, ..space.shape() };
    let (folder, start) = (Folder::new(dir.path(), &shape, None), || Frontier::start(&space, &shape));
    assert!(folder.save(&start()).unwrap());
    let wider = Frontier::start(&HanoiSpace::new(4, 6).unwrap().clearing_two_pegs(), &shape).current;
    assert!(wider.count > 1);
    assert!(folder.save(&Frontier { counts: vec![wider.count, 1], depth: 1, previous: wider, ..start() }).unwrap());
    assert_eq!(folder.load().unwrap().unwrap().counts, [1, 1]);
}

/// Another space with a changed size, which calls `on_cross` for each block that it expands.
struct Altered<S, F> {
    space: S,
    states: Option<u128>,
    on_cross: F,
}

impl<S: Space, F: Fn() + Sync> Space for Altered<S, F> {
    fn shape(&self) -> Shape {
        Shape { states: self.states, ..self.space.shape() }
    }

    fn start(&self) -> State {
        self.space.start()
    }

    fn neighbours(&self, prefix: &[u8], wanted: &[u8], visit: &mut dyn FnMut(&[u8], u32)) {
        self.space.neighbours(prefix, wanted, visit);
    }

    fn split(&self, prefix: &[u8], visit: &mut dyn FnMut(&[u8])) {
        self.space.split(prefix, visit);
    }

    fn cross(&self, from: &[u8], to: &[u8], edge: u32, source: Source<'_>, target: &mut Target) {
        (self.on_cross)();
        self.space.cross(from, to, edge, source, target);
    }

    fn weight(&self, key: &[u8]) -> u64 {
        self.space.weight(key)
    }
}

#[test]
fn a_total_that_is_not_the_size_of_the_space_is_an_error() {
    let space = |states| Altered { space: HanoiSpace::new(3, 4).unwrap(), states, on_cross: || {} };
    for wrong in [80, 82] {
        let error = Search::new().run(&space(Some(wrong))).unwrap_err().to_string();
        assert!(error.contains(&format!("reached 81 states, but the space has {wrong}")), "{error}");
    }
    assert_eq!(Search::new().run(&space(None)).unwrap().radius(), Some(15));
}

#[test]
fn a_stop_in_the_middle_of_a_layer_keeps_the_layers_before_it() {
    let counts = plain_hanoi(4, 7, usize::MAX).0;
    for on_disk in [false, true] {
        let (dir, mut reached) = (tempfile::tempdir().unwrap(), Vec::new());
        while reached.len() < counts.len() {
            let (control, crossed) = (Control::default(), AtomicUsize::new(0));
            let on_cross = || {
                if crossed.fetch_add(1, Relaxed) == 700 {
                    control.cancel();
                }
            };
            let space = Altered { space: HanoiSpace::with_slots(4, 7, 1), states: Some(1 << 14), on_cross };
            let found =
                finely(&Search { on_disk, ..Search::new().work_dir(dir.path()).control(control.clone()) }, &space);
            assert!(!reached.is_empty() || found.end == End::Stopped(StopReason::Cancelled));
            assert!(found.layers.len() > reached.len() && counts.starts_with(&found.layers));
            reached = found.layers;
        }
    }
}

#[test]
fn no_state_is_lost_wherever_the_search_moves_between_memory_and_disk() {
    let space = HanoiSpace::with_slots(4, 7, 4);
    let counts = plain_hanoi(4, 7, usize::MAX).0;
    for room in [700, 1200, 1700] {
        let dir = tempfile::tempdir().unwrap();
        let search = Search::new().work_dir(dir.path());
        let (shape, mut budget) = search.prepare(&space).unwrap();
        budget.layers = room;
        let found = Driver::new(&search, &space, &shape, &budget).run().unwrap();
        assert_eq!(found.layers, counts);
        assert!(found.written > room, "{room} bytes did not force the search to disk");
    }
}

#[test]
fn every_altered_byte_of_a_segment_is_noticed() {
    let (dir, space) = (tempfile::tempdir().unwrap(), HanoiSpace::with_slots(4, 6, 4));
    let search = Search::new().work_dir(dir.path());
    assert_eq!(search.clone().max_depth(12).run(&space).unwrap().end, End::MaxDepth);
    let (shape, path) = (space.shape(), dir.path().join("layer-11-saved/000000.seg"));
    let span = span::Span::whole(shape.key_len).checksum();
    let read = || segment::open(&path, &shape, span)?.states(&shape, usize::MAX);
    let sound = std::fs::read(&path).unwrap();
    assert!(!read().unwrap().is_empty());
    for at in 0..sound.len() {
        let mut flipped = sound.clone();
        flipped[at] ^= 1 << (at % 8);
        for bytes in [flipped, sound[..at].to_vec(), [&sound[..at], &[0], &sound[at..]].concat()] {
            std::fs::write(&path, bytes).unwrap();
            assert!(matches!(read(), Err(crate::Error::Damaged { path: named, .. }) if named == path), "byte {at}");
        }
    }
}
