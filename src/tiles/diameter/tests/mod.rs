//! The parts against a plain search of whole boards, and proofs that are broken on purpose.

use super::{
    Diameter, Findings, Status,
    beam::Beam,
    certificate::Summary,
    cover::Cover,
    journal::{FORMAT, PLANS, UNITS},
    move_tables::MoveTables,
    order::{LongOrder, Order, ShortOrder},
    pass::{Pass, Plan, TableFacts, Unit},
    probe::probe,
    puzzle::{Claim, Puzzle, Question, Solved, Witness, neighbours},
    single::Singles,
    split::Split,
    tables::Tables,
};
use crate::{
    Board, Control, Result, Size,
    check::Checker,
    runtime::job::{Job, Shard},
};
use std::collections::{BTreeMap, HashMap, VecDeque};

mod forgeries;

/// The goal has the blank on `cell`, and the tiles in order around it.
fn puzzle(width: usize, height: usize, cell: usize) -> Puzzle {
    let mut tiles: Vec<u32> = (1..(width * height) as u32).collect();
    tiles.insert(cell, 0);
    Puzzle::new(Board::new(Size::new(width, height).unwrap(), tiles).unwrap()).unwrap()
}

/// A small board, with the method for large ones.
fn as_large(mut puzzle: Puzzle) -> Puzzle {
    puzzle.split = Split { is_large: true, ..puzzle.split };
    puzzle
}

fn tables(puzzle: &Puzzle) -> Tables<ShortOrder> {
    Tables::build(puzzle.split.clone(), &Control::default()).unwrap()
}

fn plan(puzzle: &Puzzle, tables: &Tables<ShortOrder>, bound: u32) -> Plan {
    Plan::new(TableFacts::of(tables), Witness::optimal(Solved::new(&puzzle.goal, &[])), bound)
}

/// The distance of every board from the nearest of `starts`.
fn distances(starts: impl IntoIterator<Item = Board>) -> HashMap<Board, u32> {
    let mut queue: VecDeque<(Board, u32)> = starts.into_iter().map(|board| (board, 0)).collect();
    let mut known = HashMap::new();
    while let Some((board, distance)) = queue.pop_front() {
        known.entry(board).or_insert_with_key(|board| {
            queue.extend(neighbours(board).map(|(_, next)| (next, distance + 1)));
            distance
        });
    }
    known
}

/// Runs a pass within `bound`, after `tamper` has had its way with the cosets to cover. Gives its records too.
fn pass(
    puzzle: &Puzzle,
    tables: &Tables<ShortOrder>,
    bound: u32,
    tamper: impl Fn(&mut Pass<ShortOrder>),
) -> (Plan, Vec<Unit>, Vec<Vec<u8>>) {
    let (control, plan) = (Control::default(), plan(puzzle, tables, bound));
    let singles = Singles::new(puzzle, tables, 1 << 30, None, &control);
    let mut pass = Pass::new(tables, &plan, true);
    tamper(&mut pass);
    let run = |unit| pass.run_unit(unit, &|position, bound| singles.settle(position, bound), &control).unwrap();
    let (units, records) = (0..plan.units).map(run).unzip();
    (plan, units, records)
}

fn certify(
    puzzle: &Puzzle,
    tables: &Tables<ShortOrder>,
    bound: u32,
    tamper: impl Fn(&mut Pass<ShortOrder>),
) -> Result<Summary> {
    let (plan, units, _) = pass(puzzle, tables, bound, tamper);
    Summary::new(puzzle, &plan, &plan.witness, units.iter())
}

fn checked(summary: &Summary) -> std::result::Result<(), String> {
    Checker::default().text(&serde_json::to_string(summary).unwrap()).unwrap().fault.map_or(Ok(()), Err)
}

#[test]
fn depths_match_a_search_of_whole_boards() {
    for puzzle in [puzzle(3, 3, 8), puzzle(3, 3, 1), puzzle(4, 2, 2), puzzle(2, 4, 0), puzzle(2, 2, 1)] {
        let (tables, split) = (tables(&puzzle), &puzzle.split);
        let ends_phase_one = |board: &Board| {
            let home = |cell: usize| split.region >> cell & 1 == 1 || board.tiles()[cell] == puzzle.goal.tiles()[cell];
            split.parity(board.blank()) == 0 && (0..split.cell_count()).all(home)
        };
        let depths = distances(distances([puzzle.goal.clone()]).into_keys().filter(ends_phase_one));
        assert_eq!(depths.len() as u64, puzzle.positions());
        for (board, depth) in depths {
            assert_eq!(tables.one.depth(&tables.cosets, tables.cosets.coset_of(&puzzle.position(&board))), depth);
        }
    }
}

fn assert_sound_cover<O: Order>(puzzle: &Puzzle) {
    let control = &Control::default();
    let (tables, exact) =
        (&Tables::<O>::build(puzzle.split.clone(), control).unwrap(), distances([puzzle.goal.clone()]));
    for (bound, patience) in [(9, 0), (22, 0), (25, 50), (28, 1000)] {
        let (cover, mut left) = (Cover { tables, bound, patience, keeps_paths: false, control }, HashMap::new());
        for depth in (bound % 2..=tables.one.deepest()).step_by(2) {
            for remainder in cover.run(&tables.one.layer(&tables.cosets, depth), depth).unwrap() {
                let boards = remainder.members().unwrap().iter();
                let boards = boards.map(|&member| puzzle.board(&tables.cosets.position(remainder.coset, member)));
                left.extend(boards.map(|board| (board.clone(), exact[&board])));
            }
        }
        let beyond = |distance: &&u32| **distance > bound && **distance % 2 == bound % 2;
        assert_eq!(left.values().filter(beyond).count(), exact.values().filter(beyond).count());
        assert!(left.len() < exact.len() / 2);
    }
}

#[test]
fn the_cover_never_strikes_off_a_position_beyond_the_bound() {
    for puzzle in [puzzle(3, 3, 8), puzzle(3, 3, 4), puzzle(4, 2, 5)] {
        assert_sound_cover::<ShortOrder>(&puzzle);
    }
    assert_sound_cover::<LongOrder>(&as_large(puzzle(4, 2, 5)));
}

#[test]
fn the_method_for_large_boards_matches_a_search_of_whole_small_ones() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("proof.paths");
    for (width, height, cell, narrows) in [(4, 2, 7, false), (2, 4, 2, true), (3, 3, 8, true), (3, 3, 1, false)] {
        let puzzle = Puzzle { narrows, ..as_large(puzzle(width, height, cell)) };
        let exact = distances([puzzle.goal.clone()]);
        let greatest = *exact.values().max().unwrap();
        let mut antipodes: Vec<_> = exact.iter().filter(|far| *far.1 == greatest).map(|far| far.0.tiles()).collect();
        antipodes.sort();
        let proof = Diameter::asking(Question { puzzle, claim: Claim::Antipodes }).certificate(&path);
        let findings = proof.prove().unwrap();
        assert_eq!((findings.lower_bound, findings.upper_bound), (greatest, Some(greatest)));
        assert_eq!(findings.antipodes, antipodes);
        assert!(Checker::default().file(&path).unwrap().is_proof());
    }
}

#[test]
fn narrowing_answers_a_question_and_joins_shards() {
    let puzzle = Puzzle { narrows: true, ..as_large(puzzle(4, 2, 7)) };
    let asking = |claim| Diameter::asking(Question { puzzle: puzzle.clone(), claim });
    for (moves, status) in [(20, Status::Refuted), (35, Status::Refuted), (36, Status::Proved), (99, Status::Proved)] {
        assert_eq!(asking(Claim::AtMost(moves)).prove().unwrap().status, status, "{moves}");
    }
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("proof.paths");
    let shard = |index| asking(Claim::Exact).work_dir(dir.path().join("work")).shard(Shard::new(index, 2).unwrap());
    assert_eq!(shard(0).certificate(&path).prove().unwrap().status, Status::Stopped);
    assert!(!path.exists());
    assert_eq!(shard(1).certificate(&path).prove().unwrap().upper_bound, Some(36));
    assert!(Checker::default().file(&path).unwrap().is_proof());
}

#[test]
fn a_pass_finds_exactly_the_positions_beyond_its_bound() {
    for (width, height, cell) in [(3, 3, 8), (3, 3, 2), (3, 3, 4), (3, 3, 7), (4, 2, 1), (2, 3, 2), (2, 2, 3)] {
        let puzzle = puzzle(width, height, cell);
        let (tables, exact) = (tables(&puzzle), distances([puzzle.goal.clone()]));
        let greatest = *exact.values().max().unwrap();
        for bound in greatest - 4..=greatest {
            let certificate = certify(&puzzle, &tables, bound, |_| {}).unwrap();
            let far = exact.iter().filter(|&(_, &distance)| distance >= bound + 2);
            let far: BTreeMap<Vec<u32>, u32> =
                far.map(|(board, &distance)| (board.tiles().to_vec(), distance)).collect();
            assert_eq!(certificate.far, far, "{width}x{height}, blank on {cell}, bound {bound}");
            assert!((greatest..=greatest.max(bound + 1)).contains(&certificate.header.upper_bound));
            assert_eq!(certificate.header.antipodes.is_some(), bound + 2 <= greatest);
            checked(&certificate).unwrap();
        }
    }
}

#[test]
fn a_wide_beam_meets_the_exact_distance_and_never_beats_it() {
    let puzzle = puzzle(3, 3, 8);
    let (tables, control) = (tables(&puzzle), Control::default());
    let mut boards: Vec<(Board, u32)> = distances([puzzle.goal.clone()]).into_iter().collect();
    boards.sort_by(|a, b| a.0.tiles().cmp(b.0.tiles()));
    let beam = Beam::new(&tables);
    for (mut board, distance) in boards.into_iter().step_by(499).filter(|&(_, distance)| distance > 0) {
        let search = |bound| beam.search(&puzzle.position(&board), bound, 4096, &control).unwrap();
        assert_eq!(search(distance - 1), None);
        let moves = search(distance).unwrap();
        assert!(moves.len() as u32 == distance && moves.iter().all(|&step| board.slide(step)) && board == puzzle.goal);
    }
}

#[test]
fn the_probe_reaches_the_published_distances() {
    for (puzzle, distance) in [(puzzle(3, 3, 8), 31), (puzzle(5, 2, 9), 55), (puzzle(4, 3, 11), 53)] {
        let (tables, control) = (tables(&puzzle), Control::default());
        let singles = Singles::new(&puzzle, &tables, 1 << 30, None, &control);
        let score = |depth, position: &[u8]| singles.score(depth, position);
        let found = probe(&tables, &score, &|position, bound| singles.settle(position, bound), &control);
        assert_eq!(found.unwrap().length(), distance);
    }
}

#[test]
fn a_skipped_coset_is_caught() {
    let puzzle = puzzle(4, 2, 7);
    let tables = tables(&puzzle);
    let fault = certify(&puzzle, &tables, 35, |pass| pass.layers[1].1.truncate(1)).unwrap_err();
    assert!(fault.to_string().contains("positions of 20160"), "{fault}");

    // Covering another coset twice in its place keeps the sums right, but not the fingerprint.
    let repeat_one = |pass: &mut Pass<ShortOrder>| {
        let (_, shallowest) = pass.layers.last_mut().unwrap();
        shallowest[0] = shallowest[1];
    };
    let fault = checked(&certify(&puzzle, &tables, 35, repeat_one).unwrap()).unwrap_err();
    assert!(fault.contains("are not the cosets of that depth"), "{fault}");
}

#[test]
fn a_table_entry_that_is_too_low_is_caught() {
    let puzzle = puzzle(3, 3, 8);
    let mut tables = tables(&puzzle);
    let honest = certify(&puzzle, &tables, 29, |_| {}).unwrap();
    let antipode = puzzle.board_of(&honest.header.witness.solved.tiles).unwrap();
    let hidden = [
        antipode.clone(),
        puzzle.board_of(&puzzle.mirrored_solution(&honest.header.witness.solved).unwrap().tiles).unwrap(),
    ];
    for board in &hidden {
        let coset = tables.cosets.coset_of(&puzzle.position(board));
        tables.one.overwrite(&tables.cosets, coset, 11);
    }
    let false_proof = certify(&puzzle, &tables, 29, |_| {}).unwrap();
    assert_eq!((honest.header.upper_bound, false_proof.header.upper_bound), (31, 30));
    assert!(checked(&false_proof).unwrap_err().contains("phase-one table's checksum"));

    // An entry that is too low, yet high enough to need a cover, stops the proof itself.
    let mut tables = self::tables(&puzzle);
    let coset = tables.cosets.coset_of(&puzzle.position(&antipode));
    let depth = tables.one.depth(&tables.cosets, coset) - 4;
    tables.one.overwrite(&tables.cosets, coset, depth);
    tables.moves = MoveTables::build(&tables.cosets, &tables.one).unwrap();
    let cover = Cover { tables: &tables, bound: 29, patience: 1000, keeps_paths: false, control: &Control::default() };
    let remainders = cover.run(&[coset], depth).unwrap();
    assert!(remainders[0].members().unwrap_err().to_string().contains("has no solution of its depth"));
}

#[test]
fn a_missing_unit_is_caught() {
    let puzzle = puzzle(3, 3, 8);
    let (plan, mut units, _) = pass(&puzzle, &tables(&puzzle), 29, |_| {});
    units.pop();
    let fault = Summary::new(&puzzle, &plan, &plan.witness, units.iter()).unwrap_err();
    assert!(fault.to_string().contains("positions of 181440"));
}

/// Merges a work folder that holds these records, or resumes it.
fn read_back(claim: Claim, plans: &[Plan], units: &[Unit], resume: bool) -> Result<Findings> {
    let (question, control) = (Question { puzzle: puzzle(3, 3, 8), claim }, Control::default());
    let dir = tempfile::tempdir().unwrap();
    let job = Job::open(dir.path(), FORMAT, &question.spec(), Shard::WHOLE, &control)?;
    plans.iter().try_for_each(|plan| job.append(PLANS, plan))?;
    units.iter().try_for_each(|unit| job.append(UNITS, unit))?;
    job.commit()?;
    drop(job);
    let proof = Diameter::of_folder(dir.path())?;
    if resume { proof.prove() } else { proof.merge() }
}

#[track_caller]
fn assert_refused(outcome: Result<Findings>, cause: &str) {
    let fault = outcome.expect_err("the records are refused").to_string();
    assert!(fault.contains(cause), "{fault}");
}

#[test]
fn records_that_do_not_settle_the_claim_give_no_verdict() {
    let puzzle = puzzle(3, 3, 8);
    let tables = tables(&puzzle);
    let (mut plan, units, _) = pass(&puzzle, &tables, 30, |_| {});
    let merged = |claim, plan: &Plan| read_back(claim, std::slice::from_ref(plan), &units, false);
    assert_refused(merged(Claim::Exact, &plan), "bounds 0 and 31");
    assert_refused(merged(Claim::Antipodes, &plan), "bounds 0 and 31");
    assert_refused(merged(Claim::AtMost(30), &plan), "whether 30 moves suffice");
    assert_eq!(merged(Claim::AtMost(31), &plan).unwrap().upper_bound, Some(31));

    let tight = certify(&puzzle, &tables, 29, |_| {}).unwrap();
    tight.settles(Claim::AtMost(30)).unwrap();
    plan.witness = tight.header.witness;
    assert_eq!(merged(Claim::Exact, &plan).unwrap().upper_bound, Some(31));
    assert_refused(merged(Claim::Antipodes, &plan), "does not settle the antipodes");
}

#[test]
fn records_with_a_false_solution_are_refused() {
    let puzzle = puzzle(3, 3, 8);
    let (plan, mut units, _) = pass(&puzzle, &tables(&puzzle), 29, |_| {});
    for moves in ["u", "du", "x"] {
        let witness = Witness::optimal(Solved { blank_moves: moves.into(), ..plan.witness.solved.clone() });
        let plans = [Plan { witness, ..plan.clone() }];
        assert_refused(read_back(Claim::AtMost(0), &plans, &[], false), "does not reach the goal");
    }
    units.iter_mut().find_map(|unit| unit.solutions.first_mut()).unwrap().blank_moves.pop();
    assert_refused(read_back(Claim::Exact, &[plan], &units, false), "does not reach the goal");
}

#[test]
fn records_of_other_tables_are_refused() {
    let puzzle = puzzle(3, 3, 8);
    let honest = plan(&puzzle, &tables(&puzzle), 29);
    let mut other = honest.clone();
    other.tables.phase_one_checksum = "0".repeat(16);
    let plans = [honest, other];
    assert_eq!(read_back(Claim::Exact, &plans[..1], &[], true).unwrap().upper_bound, Some(31));
    assert_refused(read_back(Claim::Exact, &plans[1..], &[], true), "that this job began with");
    assert_refused(read_back(Claim::Exact, &plans, &[], false), "built different tables");
}
