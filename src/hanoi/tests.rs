//! The closed forms against plain recursion and plain breadth-first search.

use super::{Move, Position, Solution, frame_stewart};
use num_bigint::BigUint;
use optile_check as check;
use std::collections::{HashMap, HashSet, VecDeque};

/// The distance from `start` to every position.
pub(crate) fn distances(start: &Position) -> HashMap<Position, usize> {
    let mut found = HashMap::from([(start.clone(), 0)]);
    let mut queue = VecDeque::from([(start.clone(), 0)]);
    while let Some((position, depth)) = queue.pop_front() {
        for disc in 0..position.discs() {
            let is_clear = |peg: &u8| !position.peg_of[..disc].contains(peg);
            for to in (0..position.pegs() as u8).filter(|to| is_clear(to) && is_clear(&position.peg_of[disc])) {
                let mut next = position.clone();
                next.peg_of[disc] = to;
                found.entry(next.clone()).or_insert_with(|| {
                    queue.push_back((next, depth + 1));
                    depth + 1
                });
            }
        }
    }
    found
}

/// Replays a solution with the checker, and gives the positions on the way.
pub(crate) fn replay(start: &Position, goal: &Position, solution: &Solution) -> Vec<Vec<Vec<u32>>> {
    let mut stacks = start.stacks();
    let mut seen = vec![stacks.clone()];
    for step in solution.moves() {
        check::hanoi::play(&mut stacks, step.from.into(), step.to.into(), Some(step.disc)).unwrap();
        seen.push(stacks.clone());
    }
    assert_eq!(stacks, goal.stacks());
    assert_eq!(solution.length(), &BigUint::from(seen.len() - 1));
    seen
}

fn towers(pegs: usize, discs: usize) -> (Position, Position) {
    (Position::tower(pegs, discs, 0).unwrap(), Position::tower(pegs, discs, pegs as u8 - 1).unwrap())
}

#[test]
fn the_gray_code_agrees_with_recursion() {
    fn recurse(disc: u32, from: u8, to: u8, moves: &mut Vec<Move>) {
        if disc > 0 {
            recurse(disc - 1, from, 3 - from - to, moves);
            moves.push(Move { disc, from, to });
            recurse(disc - 1, 3 - from - to, to, moves);
        }
    }
    for discs in 0..=13 {
        for (from, to) in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
            let mut expected = Vec::new();
            recurse(discs, from, to, &mut expected);
            let counted: Vec<_> = super::three_pegs::GrayCode::new(discs, from, 3 - from - to, to).collect();
            assert_eq!(counted, expected);
            let tower = |peg| Position::tower(3, discs as usize, peg).unwrap();
            assert!(Solution::between(&tower(from), &tower(to)).unwrap().moves().eq(expected));
        }
    }
}

#[test]
fn every_pair_on_three_pegs_is_as_short_as_breadth_first_search_finds() {
    let mut largest_moved_twice = 0;
    for discs in 0..=5 {
        for start in distances(&towers(3, discs).0).keys() {
            for (goal, distance) in distances(start) {
                let solution = Solution::between(start, &goal).unwrap();
                assert_eq!(replay(start, &goal, &solution).len() - 1, distance, "{start} to {goal}");
                largest_moved_twice += usize::from(solution.moves().filter(|step| step.disc == 5).count() == 2);
            }
        }
    }
    assert!(largest_moved_twice > 0);
}

#[test]
fn the_hamiltonian_path_visits_every_position_once() {
    for discs in 0..=7 {
        let (start, goal) = towers(3, discs);
        let seen = replay(&start, &goal, &Solution::hamiltonian(&start, &goal).unwrap());
        assert_eq!(seen.len(), 3usize.pow(discs as u32));
        assert_eq!(seen.iter().collect::<HashSet<_>>().len(), seen.len());
    }
}

#[test]
fn frame_stewart_agrees_with_its_recurrence_and_is_legal() {
    let mut fewer_pegs: Vec<u128> = (0..=100).map(|discs| (1 << discs) - 1).collect();
    for pegs in 4..=26 {
        let mut best = vec![0];
        for discs in 1..=100 {
            best.push((0..discs).map(|parked| 2 * best[parked] + fewer_pegs[discs - parked]).min().unwrap());
            assert_eq!(frame_stewart::length(pegs, discs), best[discs].into());
        }
        for discs in [0, 1, 2, 3, 7, 15, 26, 41] {
            let (start, goal) = towers(pegs, discs);
            replay(&start, &goal, &Solution::between(&start, &goal).unwrap());
        }
        fewer_pegs = best;
    }
}

#[test]
fn any_point_of_a_solution_is_reached_directly() {
    let scattered = |peg_of: &[u8]| Position::new(3, peg_of.to_vec()).unwrap();
    let pair = (scattered(&[2, 0, 1, 1, 1, 1, 0, 2]), scattered(&[1, 2, 0, 0, 0, 0, 1, 2]));
    let mut cases = Vec::from([towers(3, 7), towers(4, 13), towers(6, 22), pair].map(|ends| (ends, false)));
    cases.push((towers(3, 5), true));
    for ((start, goal), tour) in cases {
        let solution = if tour { Solution::hamiltonian(&start, &goal) } else { Solution::between(&start, &goal) };
        let solution = solution.unwrap();
        for (k, stacks) in replay(&start, &goal, &solution).into_iter().enumerate() {
            assert_eq!(solution.position_after(k).stacks(), stacks);
            assert!(solution.moves_after(k).eq(solution.moves().skip(k)));
        }
    }
}

#[test]
fn the_middle_move_of_a_huge_tower_is_the_largest_disc() {
    for pegs in [3, 4, 9] {
        let (start, goal) = towers(pegs, 5000);
        let solution = Solution::between(&start, &goal).unwrap();
        let middle = solution.moves_after(solution.length() >> 1u8).next();
        assert_eq!(middle, Some(Move { disc: 5000, from: 0, to: pegs as u8 - 1 }));
        assert_eq!(solution.is_proven(), pegs <= 4);
    }
}
