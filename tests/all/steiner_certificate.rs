//! Certificates of `steiner certify`, honest and forged, before the checker.

use crate::common::{feed, optile, run};
use itertools::Itertools;
use optile::{
    Control,
    check::{Checker, Verdict},
    steiner::{PointSet, Solver},
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::{fs, ops::Range};

const THREE: [(i64, i64); 3] = [(1, 1), (3, 1), (2, 2)];

fn solver(points: &[(i64, i64)]) -> Solver {
    Solver::new(PointSet::from_pairs(points).unwrap())
}

fn certified(solver: Solver) -> Value {
    json!(solver.certify().unwrap())
}

fn scattered(count: i64) -> Vec<(i64, i64)> {
    (1..=count).map(|i| (i * i * 7 % 23 + 1, i * 5 % 29 + 1)).collect()
}

/// Different points of a 7x7 grid.
fn crowded(count: i64) -> Vec<(i64, i64)> {
    (1..=count).map(|i| i * 19 % 47).map(|cell| (cell % 7 + 1, cell / 7 + 1)).collect()
}

fn check(certificate: &Value) -> Verdict {
    Checker::default().text(&certificate.to_string()).unwrap()
}

/// The facts of a valid certificate.
#[track_caller]
fn accepted(certificate: &Value) -> String {
    let verdict = check(certificate);
    assert_eq!(verdict.fault, None);
    verdict.facts.join(" ")
}

#[track_caller]
fn refused(certificate: &Value) -> String {
    check(certificate).fault.expect("a forgery was accepted")
}

fn with(certificate: &Value, pointer: &str, value: Value) -> Value {
    let mut forged = certificate.clone();
    *forged.pointer_mut(pointer).unwrap() = value;
    forged
}

fn without(certificate: &Value, parent: &str, name: &str) -> Value {
    let mut forged = certificate.clone();
    forged.pointer_mut(parent).unwrap().as_object_mut().unwrap().remove(name).unwrap();
    forged
}

#[test]
fn the_cuts_and_the_checkers_own_recurrences_agree_with_the_solver() {
    let exact = (1..=8).map(|count| solver(&scattered(count))).chain([solver(&crowded(13))]);
    let shrunken = [(2, 4), (3, 4), (5, 9), (6, 9), (6, 30)].map(|(count, c)| solver(&scattered(count)).spacing(c));
    let others = [solver(&scattered(2)).fast(true), solver(&scattered(13)).fast(true), solver(&THREE).length(2)];
    for (index, solver) in exact.chain(shrunken).chain(others).enumerate() {
        let honest = certified(solver);
        assert!(index >= 9 || honest["exact"] == true);
        assert!(!accepted(&honest).contains("recurrence"));
        assert!(!accepted(&without(&honest, "", "witness")).contains("cuts"));
    }
}

#[test]
fn arborescences_match_the_recurrences() {
    compare_with_the_recurrences(1..160);
}

#[test]
#[ignore = "slow"]
fn arborescences_match_the_recurrences_on_thousands_of_small_sets() {
    compare_with_the_recurrences(0..2000);
}

fn compare_with_the_recurrences(seeds: Range<u64>) {
    seeds.into_par_iter().for_each(|seed| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (count, side) = if seed % 41 == 0 { (rng.random_range(6..=9), 6) } else { (rng.random_range(2..=5), 4) };
        let points = std::iter::repeat_with(|| (rng.random_range(1..=side), rng.random_range(1..=side)));
        let points = points.unique().take(count).collect_vec();
        let found = certified(solver(&points).spacing([None, None, Some(11), Some(4)][seed as usize % 4]));
        // The moves are the solver's recurrence's. Without a witness, the checker runs its own.
        assert_eq!(found["witness"]["plan"]["moves"], found["upper_bound"], "{points:?}");
        assert!(!accepted(&found).contains("recurrence"));
        accepted(&without(&found, "", "witness"));
    });
}

#[test]
fn more_points_than_a_recurrence_can_take_are_exact_by_their_cuts() {
    let honest = certified(solver(&crowded(22)));
    let facts = accepted(&honest);
    assert!(facts.contains("has exactly") && facts.contains("Lemma 5 was redone"), "{facts}");
    for (parent, name) in [("", "witness"), ("/witness", "tree"), ("/witness", "plan")] {
        assert!(refused(&without(&honest, parent, name)).contains("without `witness"));
    }
    for proof in ["/witness/tree", "/witness/plan/proof"] {
        assert!(refused(&with(&honest, proof, json!({ "rounds": [] }))).contains("too little"));
        let first = format!("{proof}/rounds/0");
        assert!(refused(&with(&honest, &format!("{first}/cuts/0/0/0"), json!(u64::MAX))).contains("overload"));
        assert!(refused(&with(&honest, &format!("{first}/denominator"), json!(0))).contains("denominator"));
    }
    // A true solution that is not the shortest, with every field made to fit.
    let mut longer = without(&honest, "", "section_5");
    longer["blank_moves"] = json!(format!("{}ud", honest["blank_moves"].as_str().unwrap()));
    for pointer in ["/upper_bound", "/lower_bound", "/witness/plan/moves"] {
        longer = with(&longer, pointer, json!(honest["upper_bound"].as_u64().unwrap() + 2));
    }
    assert!(refused(&longer).starts_with("in `witness.plan`"));
    assert!(accepted(&certified(solver(&crowded(22)).fast(true))).contains("has from"));
}

#[test]
fn splits_close_the_gap_that_cuts_leave() {
    // Points on squares of one colour have many shortest trees, which the relaxation can mix.
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let squares = std::iter::repeat_with(|| (rng.random_range(1..=5i64), rng.random_range(1..=5i64)));
    let black_squares = squares.filter(|(x, y)| (x + y) % 2 == 0).unique().take(10).collect_vec();
    let honest = certified(solver(&black_squares));
    assert!(accepted(&honest).contains("has exactly"));
    for half in ["avoided", "visited"] {
        let forged = with(&honest, &format!("/witness/plan/proof/split/{half}"), json!({ "rounds": [] }));
        assert!(refused(&forged).contains("too little"));
    }
}

#[test]
fn a_stopped_search_keeps_its_best_solution_and_bound() {
    let points = scattered(17);
    let control = Control::default();
    let stopped = std::thread::scope(|scope| {
        let search = scope.spawn(|| solver(&points).control(control.clone()).certify().unwrap());
        while !search.is_finished() && !format!("{:?}", control.progress()).contains("shortest plan") {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        control.cancel();
        search.join().unwrap()
    });
    assert!(stopped.stopped.is_some() && stopped.certificate.within_k == Some(true));
    assert!(accepted(&json!(stopped)).contains("has from"));
}

#[test]
fn a_change_to_any_claim_is_refused() {
    let honest = certified(solver(&THREE));
    let moves = honest["blank_moves"].as_str().unwrap();
    for parent in ["", "/section_5"] {
        for (name, value) in honest.pointer(parent).unwrap().as_object().unwrap() {
            let mut forgeries = match (name.as_str(), value) {
                ("points", _) => {
                    vec![json!([[3, 1], [1, 1], [2, 2]]), json!(THREE[..2]), json!([[1, 1], [3, 1], [3, 1]])]
                }
                ("blank_moves", _) => {
                    vec![json!(moves[2..]), json!(moves.replace("ldru", "dlur")), json!("l".repeat(340)), json!("é")]
                }
                ("argument", _) => vec![json!("counting")],
                ("edges", _) => vec![json!([[[1, 1], [3, 1]]]), json!([[[1, 1], [3, 1]], [[2, 1], [2, i64::MAX]]])],
                (_, Value::Bool(truth)) => vec![json!(!truth)],
                (_, Value::Number(number)) => {
                    [-2, -1, 1, 2].map(|by| json!(number.as_f64().unwrap() as i64 + by)).into()
                }
                _ => vec![],
            };
            forgeries.extend([json!(null), json!("other"), json!([]), json!(i64::MAX), json!(-1)]);
            for forgery in forgeries {
                assert!(
                    !check(&with(&honest, &format!("{parent}/{name}"), forgery.clone())).valid,
                    "{name} = {forgery}"
                );
            }
            let is_optional = ["witness", "agrees_with_steiner", "paper_moves", "section_5"].contains(&name.as_str());
            assert_eq!(check(&without(&honest, parent, name)).valid, is_optional, "without {name}");
        }
    }
    let detour = json!([[[1, 1], [1, 2]], [[1, 2], [3, 2]], [[3, 2], [3, 1]]]);
    assert!(refused(&with(&honest, "/witness/edges", detour)).contains("too little"));

    // Both of these trees are shortest, and the walk gives only one.
    let corner = certified(solver(&[(1, 1), (2, 2)]));
    let trees = [[2, 1], [1, 2]].map(|bend| json!([[[1, 1], bend], [bend, [2, 2]]]));
    assert_eq!(trees.iter().filter(|&tree| check(&with(&corner, "/section_5/edges", tree.clone())).valid).count(), 1);

    let mut longer = without(&honest, "", "section_5");
    (longer["blank_moves"], longer["upper_bound"]) = (json!(format!("{moves}ud")), json!(342));
    assert!(refused(&with(&longer, "/lower_bound", json!(342))).contains("should be 340"));
    assert!(accepted(&with(&longer, "/exact", json!(false))).contains("from 340 to 342"));
}

#[test]
fn what_is_not_proved_is_listed() {
    let assumes = |certificate: &Value| check(certificate).assumes.join(" ");
    let mut honest = certified(solver(&THREE));
    assert!(["Hanan", "theorem", "Lemma 1 ", "Lemma 6"].iter().all(|part| assumes(&honest).contains(part)));
    assert!(!assumes(&honest).contains("paper's") && !assumes(&honest).contains("field"));
    let rough = assumes(&certified(solver(&THREE).fast(true)));
    assert!(rough.contains("Lemmas 2 and 4") && !rough.contains("theorem"));
    assert!(check(&certified(solver(&[(4, 4)]))).is_proof());

    let released = without(&honest, "", "witness");
    assert!(assumes(&released).contains("The paper's solution has 356 moves"));
    assert!(refused(&with(&released, "/paper_moves", json!(358))).contains("no shortest tree"));
    (honest["record"], honest["section_5"]["tight"]) = (json!(true), json!(true));
    assert!(assumes(&honest).contains("\"record\"") && assumes(&honest).contains("\"tight\""));
}

#[test]
fn the_command_checks_what_certify_prints_and_writes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.json");
    let printed = run(&["steiner", "certify", "(1,1) (3,1) (2,2)", "--json", "--out", path.to_str().unwrap()]).json();
    feed(optile().args(["check", "-", "--strict"]), printed.to_string().as_bytes())
        .exits(1)
        .says("exactly 340 moves")
        .says("It assumes:");
    let written: Value = serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    assert!(accepted(&written).contains("adding up"));
    let released = without(&certified(solver(&scattered(12)).fast(true)), "", "witness").to_string();
    assert!(Checker::default().memory(20_000).text(&released).unwrap_err().to_string().contains("memory"));
}
