use super::*;
use crate::{
    Board, Control, Move, Status,
    tiles::{
        Metric,
        layers::{Layers, moves_from},
        tests::{rng, size},
    },
};
use rand::seq::IndexedRandom;
use std::collections::HashSet;

/// A start, and a rambling way from it that ends on the goal unless it is cut short.
fn game(goal: &Board, seed: u64) -> (Board, Vec<Move>) {
    let (mut rng, mut board) = (rng(seed), goal.clone());
    let mut steps: Vec<Move> = Vec::new();
    while steps.len() < 10 * seed as usize {
        let step = *Move::ALL.choose(&mut rng).unwrap();
        if (steps.last() != Some(&step) || steps.len().is_multiple_of(7)) && board.slide(step) {
            steps.push(step.opposite());
        }
    }
    steps.reverse();
    steps.truncate(if seed % 3 == 2 { steps.len() / 2 } else { usize::MAX });
    (board, steps)
}

fn after(board: &Board, steps: &[Move]) -> Board {
    let mut board = board.clone();
    assert!(steps.iter().all(|&step| board.slide(step)));
    board
}

/// Each loss is a stretch of the game, and its better line reaches the same position in as many fewer moves as it says.
fn check_losses(analysis: &Analysis, steps: &[Move]) {
    let (moves, mut done): (Vec<&[Move]>, _) = (analysis.metric.split(steps).collect(), 0);
    for loss in &analysis.losses {
        assert!(loss.first_move > done && loss.lost > 0);
        assert_eq!(loss.board, after(&analysis.start, &moves[..loss.first_move - 1].concat()));
        assert_eq!(*loss.played, moves[loss.first_move - 1..loss.last_move].concat());
        assert_eq!(after(&loss.board, &loss.played), after(&loss.board, &loss.better));
        assert_eq!(analysis.metric.length(&loss.better) + loss.lost, analysis.metric.length(&loss.played));
        done = loss.last_move;
    }
}

#[test]
fn every_claim_is_true_wherever_the_work_stops() {
    let cache = tempfile::tempdir().unwrap();
    for (goal, metric) in [
        (Board::snail(size(3, 3)), Metric::SingleTile),
        (Board::blank_last(size(2, 4)), Metric::MultiTile),
        (Board::blank_first(size(3, 2)), Metric::MultiTile),
    ] {
        let (truth, mut stopped) = (Layers::new(&goal, metric), 0);
        for (seed, limit) in (0..8).flat_map(|seed| [0, 300, 5000, u64::MAX].map(|limit| (seed, limit))) {
            let control = Control::default().node_limit(limit);
            let mut analyzer = Analyzer::new(&goal).metric(metric).cache_dir(cache.path()).control(control);
            let (start, steps) = game(&goal, seed);
            let analysis = analyzer.analyze(&start, &steps).unwrap();
            assert!(analysis.status == AnalysisStatus::Complete || limit < u64::MAX);
            stopped += usize::from(analysis.status != AnalysisStatus::Complete);
            check_losses(&analysis, &steps);

            let judge = |board: &Board, played: &Played| {
                let next = after(board, &played.steps);
                let (from, to) = (u64::from(truth.distance(board)), u64::from(truth.distance(&next)));
                for (bounds, distance) in [(played.before, from), (played.after, to)] {
                    assert!((bounds.lower..=bounds.upper.unwrap_or(u64::MAX)).contains(&distance), "{board}");
                }
                assert!(played.is_good().is_none_or(|is_good| is_good == (to < from)), "{board}");
                assert!(played.least_waste() <= to + 1 - from);
                assert_eq!(played.better.is_some(), played.is_good() == Some(false) && from > 0);
                assert!(played.better.iter().all(|better| u64::from(truth.distance(&after(board, better))) < to));
                next
            };
            let end = analysis.played.iter().fold(start.clone(), |board, played| judge(&board, played));
            assert_eq!(end, after(&start, &steps));
            analysis.first_moves.iter().for_each(|first| drop(judge(&start, first)));
            assert_eq!(analysis.first_moves.len(), moves_from(&start, metric).len());
            for (board, way, bounds) in
                [(&start, &analysis.shortened, analysis.optimum), (&end, &analysis.finish, analysis.left)]
            {
                assert_eq!(way.is_some(), bounds.upper.is_some());
                assert!(way.iter().all(|way| after(board, way) == goal
                    && bounds.upper.is_some_and(|upper| metric.length(way) as u64 <= upper)));
            }
        }
        assert!(stopped > 5);
    }
}

#[test]
fn a_hint_lists_exactly_the_optimal_moves() {
    let cache = tempfile::tempdir().unwrap();
    for (goal, metric) in
        [(Board::snail(size(3, 3)), Metric::SingleTile), (Board::blank_last(size(4, 2)), Metric::MultiTile)]
    {
        let (truth, mut analyzer) =
            (Layers::new(&goal, metric), Analyzer::new(&goal).metric(metric).cache_dir(cache.path()));
        for board in (0..15).map(|seed| Board::random(&goal, &mut rng(seed))).chain([goal.clone()]) {
            let (hint, distance) = (analyzer.hint(&board).unwrap(), truth.distance(&board));
            assert_eq!((hint.status, hint.distance.exact()), (Status::Optimal, Some(distance.into())));
            assert!(
                hint.undecided.is_empty()
                    && hint.moves.iter().all(|steps| truth.distance(&after(&board, steps)) < distance)
            );
            let nearer = moves_from(&board, metric).into_iter().filter(|next| truth.distance(&next.1) < distance);
            assert_eq!(hint.moves.len(), nearer.count(), "{board}");
        }
    }
}

#[test]
fn a_solution_by_lines_has_its_stages_and_is_shortened_by_over_a_third() {
    let goal = Board::blank_last(size(5, 5));
    let start = Board::random(&goal, &mut rng(1));
    let no_search = Control::default().node_limit(0);
    let steps = crate::FastSolver::new(&goal).control(no_search).solve(&start).unwrap().moves.unwrap();
    let control = Control::default().node_limit(600_000);
    let analysis = Analyzer::new(&goal).exact_search(false).control(control).analyze(&start, &steps).unwrap();
    check_losses(&analysis, &steps);
    let names: Vec<&str> = analysis.stages.iter().map(|stage| stage.name.as_str()).collect();
    assert!(names.len() >= 5 && names.contains(&"row 1") && names.contains(&"column 1"), "{names:?}");
    assert_eq!(analysis.stages.iter().map(Stage::length).sum::<usize>(), steps.len());
    let shortened = analysis.shortened.unwrap();
    assert!(
        after(&start, &shortened) == goal && 100 * shortened.len() <= 65 * steps.len() && !analysis.losses.is_empty()
    );
}

/// The fewest moves that put the goal's tiles on these cells, with the blank kept to the cells that are `allowed`.
fn stage_optimum(start: &Board, goal: &Board, metric: Metric, cells: &[usize], allowed: impl Fn(usize) -> bool) -> u64 {
    let key = |board: &Board| {
        let places = board.cells_by_tile();
        (board.blank(), cells.iter().map(|&cell| places[goal.tiles()[cell] as usize]).collect::<Vec<_>>())
    };
    let (mut seen, mut layer, mut depth) = (HashSet::from([key(start)]), vec![start.clone()], 0);
    while !layer.iter().any(|board| key(board).1 == key(goal).1) {
        let children = layer.iter().flat_map(|board| moves_from(board, metric)).map(|child| child.1);
        (layer, depth) =
            (children.filter(|child| allowed(child.blank()) && seen.insert(key(child))).collect(), depth + 1);
        assert!(!layer.is_empty());
    }
    depth
}

#[test]
fn each_stage_gets_its_true_optimum_or_bounds_on_it() {
    let (cache, goal) = (tempfile::tempdir().unwrap(), Board::blank_last(size(3, 4)));
    let (mut proved, mut open) = (0, 0);
    for (seed, metric) in (0..6).zip([Metric::SingleTile, Metric::MultiTile].into_iter().cycle()) {
        let (start, no_search) = (Board::random(&goal, &mut rng(seed)), Control::default().node_limit(0));
        let steps = crate::FastSolver::new(&goal).control(no_search).solve(&start).unwrap().moves.unwrap();
        let moves: Vec<&[Move]> = metric.split(&steps).collect();
        for limit in [1000, 100_000] {
            let control = Control::default().node_limit(limit);
            let mut analyzer = Analyzer::new(&goal).metric(metric).cache_dir(cache.path()).control(control);
            for stage in analyzer.analyze(&start, &steps).unwrap().stages.iter().filter(|stage| !stage.reaches_goal()) {
                let board = after(&start, &moves[..stage.first_move - 1].concat());
                let is_open = |when: usize, cell: usize| {
                    stage.open[when].0.contains(&(cell % 3)) && stage.open[when].1.contains(&(cell / 3))
                };
                let cells: Vec<usize> = (0..12).filter(|&cell| !is_open(1, cell)).collect();
                let optimum = stage_optimum(&board, &goal, metric, &cells, |cell| is_open(0, cell));
                assert!(stage.optimum.lower <= optimum && optimum <= metric.length(&stage.best) as u64, "{stage:?}");
                assert_eq!(stage.optimum.upper, Some(metric.length(&stage.best) as u64));
                let end = after(&board, &stage.best);
                assert!(cells.iter().all(|&cell| end.tiles()[cell] == goal.tiles()[cell]), "{stage:?}");
                *if stage.optimum.exact().is_some() { &mut proved } else { &mut open } += 1;
            }
        }
    }
    assert!(proved >= 10 && open >= 5, "{proved} and {open}");
}
