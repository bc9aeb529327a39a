//! `optile solve --certificate`, and `optile check` on what it writes.

use crate::common::{Ran, feed, optile};
use serde_json::{Value, json};
use std::fs;

fn certificate(arguments: &[&str], exit: i32) -> Value {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("answer.json");
    feed(optile().arg("solve").args(arguments).arg("--certificate").arg(&path), b"").exits(exit);
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn check(certificate: &Value) -> Ran {
    feed(optile().args(["check", "-", "--strict"]), certificate.to_string().as_bytes())
}

#[test]
fn each_kind_of_answer_is_proved_again() {
    let hardest = "8 6 7/2 5 4/3 0 1";
    for (arguments, exit, claim) in [
        (&[hardest, "--heuristic", "inversions"][..], 0, "exactly 31 single-tile"),
        (&["4 5 0/1 2 3", "--metric", "mtm"], 0, "multi-tile"),
        (&["0 7 2 1/4 3 6 5"], 0, "exactly 36"),
        (&["1 2/0 3", "--goal", "first"], 1, "there is no solution"),
        (&["1 0 2 3", "--size", "4x1"], 0, "exactly 2"),
        (&[hardest, "--within", "24"], 1, "at least"),
        (&["1 2/0 3", "1 2 3/0 4 5"], 0, "exactly 2"),
    ] {
        check(&certificate(arguments, exit)).exits(0).says(claim).says("It assumes nothing");
    }
}

#[test]
fn a_false_answer_is_refused() {
    let honest = certificate(&["4 5 0/1 2 3"], 0);
    let moves = honest["blank_moves"].as_str().unwrap();
    let refused = |fault: &str, changes: Value| {
        let mut forged = honest.clone();
        forged.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        check(&forged).exits(1).says(fault);
        check(&json!({ "kind": "boards", "version": 1, "boards": [honest, forged] })).exits(1).says("board 2: ");
    };
    refused("shorter than 23", json!({ "blank_moves": format!("{moves}ud"), "lower_bound": 23, "upper_bound": 23 }));
    refused("does not end at the goal", json!({ "blank_moves": moves[..20], "lower_bound": 20, "upper_bound": 20 }));
    refused("`upper_bound` is 19", json!({ "lower_bound": 19, "upper_bound": 19 }));
    refused("`solvable` is false", json!({ "solvable": false, "blank_moves": null, "upper_bound": null }));
    refused("shorter than 21", json!({ "metric": "mtm", "blank_moves": null, "upper_bound": null }));
}

#[test]
fn a_certificate_that_cannot_be_written_is_refused_before_the_search() {
    let dir = tempfile::tempdir().unwrap();
    let large = (0..17 * 17).rev().map(|tile| tile.to_string()).collect::<Vec<_>>().join(" ");
    for (board, name, message) in
        [(&large[..], "a.json", "at most 256 cells"), ("1 2/0 3", "no/a.json", "does not exist")]
    {
        feed(optile().args(["solve", board, "--certificate"]).arg(dir.path().join(name)), b"").exits(2).says(message);
    }
}
