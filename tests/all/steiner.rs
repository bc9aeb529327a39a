//! Steiner trees, the reduction and its two directions, through the library.

use optile::{
    Control, Error,
    steiner::{
        Argument, Certificate, Instance, Point, PointSet, ShortestTree, Tree, Walk, certify, certify_interval,
        extract_tree, paper_solution, shortest_tree,
    },
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use std::collections::HashSet;

const MEMORY: u64 = 1 << 30;

fn tree_of(points: &[(i64, i64)]) -> ShortestTree {
    shortest_tree(&PointSet::from_pairs(points).unwrap(), MEMORY, &Control::default()).unwrap()
}

fn certified(tree: &ShortestTree, length: u64) -> (Instance, Certificate) {
    let instance = Instance::new(tree.points().clone(), length).unwrap();
    let certificate = certify(&instance, tree, MEMORY, &Control::default()).unwrap();
    (instance, certificate)
}

fn random_points(rng: &mut ChaCha8Rng, count: usize, side: i64) -> Vec<(i64, i64)> {
    let mut points = Vec::new();
    while points.len() < count {
        let point = (rng.random_range(1..=side), rng.random_range(1..=side));
        if !points.contains(&point) {
            points.push(point);
        }
    }
    points
}

/// Each edge is straight and hangs from an earlier one, no two overlap, and every point is reached.
fn assert_is_tree(tree: &Tree, points: &[Point]) {
    let mut reached = HashSet::from([points[0]]);
    for &[mut at, end] in tree.edges() {
        assert!(reached.contains(&at) && (at.x == end.x) != (at.y == end.y), "{tree:?}");
        while at != end {
            at = Point::new(at.x + (end.x - at.x).signum(), at.y + (end.y - at.y).signum());
            assert!(reached.insert(at), "{tree:?}");
        }
    }
    assert!(points.iter().all(|point| reached.contains(point)), "{tree:?}");
    assert_eq!(reached.len() as u64, tree.length() + 1);
}

/// For each subset of the 4x4 grid, one less than the size of its smallest connected superset.
fn steiner_lengths_of_the_4x4_grid() -> Vec<u32> {
    let grow = |cells: u32| cells | cells << 4 | cells >> 4 | (cells & 0x7777) << 1 | (cells & 0xeeee) >> 1;
    let mut lengths = vec![u32::MAX; 1 << 16];
    for set in (1..1u32 << 16).rev() {
        let connected = (0..16).fold(1 << set.trailing_zeros(), |cells, _| grow(cells) & set) == set;
        let larger = (0..16).map(|cell| lengths[(set | 1 << cell) as usize]).min().unwrap();
        lengths[set as usize] = if connected { set.count_ones() - 1 } else { larger };
    }
    lengths
}

fn grid_points(set: usize) -> Vec<(i64, i64)> {
    (0..16).filter(|cell| set >> cell & 1 == 1).map(|cell| (cell % 4 + 1, cell / 4 + 1)).collect()
}

#[test]
fn trees_match_exhaustive_search_on_the_4x4_grid() {
    for (set, &length) in steiner_lengths_of_the_4x4_grid().iter().enumerate().skip(1).step_by(7) {
        let tree = tree_of(&grid_points(set));
        assert_eq!(tree.length(), u64::from(length), "{:?}", tree.points());
        assert_is_tree(&tree, tree.points());
    }
}

#[test]
fn every_small_set_is_within_k_at_its_steiner_length_and_not_below() {
    let lengths = steiner_lengths_of_the_4x4_grid();
    let mut instances = 0;
    for set in (1..1usize << 16).filter(|set| (2..=4).contains(&set.count_ones())) {
        let (mut points, length) = (grid_points(set), u64::from(lengths[set]));
        for _ in 0..points.len() {
            points.rotate_left(1);
            let tree = tree_of(&points);
            let yes = certified(&tree, length).1;
            let no = certify_interval(&Instance::new(tree.points().clone(), length - 1).unwrap(), &tree).unwrap();
            assert_eq!((yes.within_k, no.within_k, yes.exact), (Some(true), Some(false), true), "{points:?}");
            instances += 1;
        }
    }
    assert_eq!(instances, 9200);
}

#[test]
fn the_sizes_are_the_papers() {
    let (instance, certificate) = certified(&tree_of(&[(1, 1), (3, 1), (2, 2)]), 3);
    assert_eq!((instance.c(), instance.n(), instance.k(), certificate.upper_bound), (54, 216, 378, 340));
    let (start, goal) = instance.boards().unwrap();
    let at = |x: usize, y: usize| (215 - y) * 216 + x;
    assert_eq!((start.blank(), goal.blank()), (at(54, 54), at(54, 54)));
    let (s, t) = (start.tiles(), goal.tiles());
    let (a, b, c) = (at(162, 54), at(163, 54), at(162, 55));
    assert_eq!([t[c], t[b], t[a]], [s[a], s[c], s[b]]);
    assert_eq!(s.iter().zip(t).filter(|(s, t)| s != t).count(), 6);
}

#[test]
fn both_directions_of_the_papers_proof_hold_on_full_boards() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for round in 0..90 {
        let tree = tree_of(&random_points(&mut rng, 1 + round % 9, 5));
        let (instance, certificate) = certified(&tree, tree.length());
        let (c, l, k, g) = (instance.c(), tree.length(), instance.k(), tree.points().len() as u64 - 1);
        let papers = paper_solution(&instance, &tree).unwrap();
        assert!((2 * c * l + 4 * g..=2 * c * l + 18 * g).contains(&(papers.len() as u64)) && (papers.len() as u64) < k);
        assert!(certificate.exact && certificate.upper_bound <= (2 * c * l + 14 * g).min(papers.len() as u64));
        for walk in [&papers, &certificate.blank_moves] {
            let (mut board, goal) = instance.boards().unwrap();
            assert!(walk.iter().all(|&step| board.slide(step)) && board == goal);
            let found = extract_tree(&instance, walk).unwrap();
            assert_eq!(found.visited - found.similar, 3 * g + 1);
            assert!(2 * found.similar <= walk.len() as u64 && found.visited <= (l + 1) * c);
            assert_eq!(found.tree.length(), l);
            assert_is_tree(&found.tree, tree.points());
        }
    }
}

#[test]
fn a_wasteful_solution_also_gives_a_tree() {
    let (instance, certificate) = certified(&tree_of(&[(1, 1), (3, 1), (2, 2)]), 3);
    // Round a large square that crosses the tree, and back.
    let walk: Walk = format!("u100r100d120l100u20 d20r100u120l100d100 {}", certificate.blank_moves).parse().unwrap();
    let found = extract_tree(&instance, &walk).unwrap();
    assert_is_tree(&found.tree, instance.points());
    assert!(found.tree.length() <= (found.visited - 1) / instance.c());
    for wrong in ["", "r", "l55", "r108ldru"] {
        assert!(extract_tree(&instance, &wrong.parse().unwrap()).is_err(), "{wrong}");
    }
}

#[test]
fn twelve_points_with_coordinates_up_to_1000_are_exact() {
    let mut points = random_points(&mut ChaCha8Rng::seed_from_u64(2), 11, 999);
    points.push((1000, 1000));
    let tree = tree_of(&points);
    let (_, certificate) = certified(&tree, tree.length());
    assert_eq!((certificate.n, certificate.exact, certificate.within_k), (1001 * 216, true, Some(true)));
}

#[test]
fn an_interval_still_decides_when_the_exact_optimum_is_out_of_reach() {
    let tree = tree_of(&random_points(&mut ChaCha8Rng::seed_from_u64(3), 8, 9));
    let (instance, exact) = certified(&tree, tree.length() - 1);
    let stopped = Control::default();
    stopped.cancel();
    for (memory, control) in [(1000, Control::default()), (MEMORY, stopped)] {
        let rough = certify(&instance, &tree, memory, &control).unwrap();
        assert_eq!((rough.argument, rough.exact, rough.within_k), (Argument::Counting, false, Some(false)));
        assert!((rough.lower_bound..=rough.upper_bound).contains(&exact.upper_bound));
    }
}

#[test]
fn ties_do_not_stall_the_tree_search() {
    let full_grid: Vec<_> = (1..=8).flat_map(|x| (1..=8).map(move |y| (x, y))).collect();
    assert_eq!(tree_of(&full_grid).length(), 63);
    let diagonal: Vec<_> = (1..=20).map(|i| (i, i)).collect();
    assert_eq!(tree_of(&diagonal).length(), 38);
    assert_eq!(tree_of(&[(1, 1), (1_000_000_000, 1_000_000_000), (1, 1_000_000_000)]).length(), 1_999_999_998);
}

#[test]
fn misuse_and_excess_are_errors() {
    let control = Control::default();
    for bad in [&[][..], &[(0, 1)], &[(1, -1)], &[(1, 2), (1, 2)], &[(1, 1_000_000_001)]] {
        assert!(PointSet::from_pairs(bad).is_err(), "{bad:?}");
    }
    let (near, far) = (tree_of(&[(1, 1), (2, 1)]), tree_of(&[(1, 1), (900_000, 1)]));
    let instance = Instance::new(far.points().clone(), 1).unwrap();
    assert!(matches!(certify(&instance, &far, MEMORY, &control), Err(Error::Limit(_))));
    assert!(matches!(instance.boards(), Err(Error::Limit(_))));
    assert!(certify(&instance, &near, MEMORY, &control).is_err());
    assert!(paper_solution(&instance, &near).is_err());
    assert!(matches!(shortest_tree(near.points(), 1, &control), Err(Error::Limit(_))));
    assert!("r99999999999999999999999".parse::<Walk>().is_err());
}
