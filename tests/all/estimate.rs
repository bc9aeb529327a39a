//! `optile estimate`.

use crate::common::{feed, optile, run};
use serde_json::Value;

const HEURISTICS: [&str; 5] = ["manhattan", "linear-conflict", "walking-distance", "korf-felner", "zero-aware"];

#[test]
fn every_value_is_a_lower_bound_and_manhattan_is_the_textbooks() {
    let boards = run(&["random", "--size", "3x2", "--count", "60", "--seed", "3"]).stdout;
    let rows = |command| feed(optile().args([command, "--json"]), boards.as_bytes()).exits(0).json_lines();
    let (estimates, answers) = (rows("estimate"), rows("solve"));
    assert_eq!(estimates.len(), 60);
    for (row, answer) in estimates.iter().zip(answers) {
        assert_eq!(row["board"], answer["board"]);
        let values = HEURISTICS.map(|name| row[name].as_u64().unwrap());
        assert_eq!(row["lower_bound"].as_u64(), values.into_iter().max());
        assert!(values.iter().all(|&value| value <= answer["length"].as_u64().unwrap()), "{row}");
        let tiles = row["board"].as_array().unwrap().iter().map(|tile| tile.as_u64().unwrap());
        let homes = (0u64..).zip(tiles).filter_map(|(cell, tile)| Some((cell, tile.checked_sub(1)?)));
        let manhattan: u64 = homes.map(|(at, home)| (at % 3).abs_diff(home % 3) + (at / 3).abs_diff(home / 3)).sum();
        assert_eq!(values[0], manhattan);
    }
}

#[test]
fn a_mixed_list_keeps_its_order_and_goes_on_past_bad_boards() {
    let list = b"3 1 2/4 5 0\n1 2/0 3\n1 1/2 0\n2 1/3 0\n1 2 3/4 0 5\n";
    let args = ["estimate", "--heuristic", "linear-conflict,manhattan"];
    let rows = feed(optile().args(args).arg("--json"), list).exits(2).says("line 3").json_lines();
    let values: Vec<_> = rows.iter().map(|row| (row["status"].as_str().unwrap(), row["manhattan"].as_u64())).collect();
    let bounded = |value| ("bounded", Some(value));
    assert_eq!(values, [bounded(4), bounded(1), ("invalid", None), ("unsolvable", None), bounded(1)]);
    feed(optile().args(args), list).says("Goal: 1 2 3/4 5 0\n").says("1: linear-conflict 6, manhattan 4\n");
    run(&["estimate", "2 1/3 0", "--heuristic", "manhattan"]).exits(1).says("1: unsolvable");
}

#[test]
fn a_heuristic_that_does_not_serve_a_size_is_left_out_unless_it_was_chosen() {
    let board = run(&["random", "--size", "7x7", "--seed", "1", "--walk", "1"]).stdout;
    let row = run(&["estimate", board.trim(), "--json"]).exits(0).says("walking-distance is left out").json();
    assert_eq!((&row["manhattan"], &row["zero-aware"]), (&1.into(), &Value::Null));
    run(&["estimate", board.trim(), "--heuristic", "walking-distance"]).exits(2).says("at most 16 cells");
}
