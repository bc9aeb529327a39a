//! `--any`: published optima, kills, shards and `bench`.

use crate::common::{Ran, feed, optile, reference, rows, run};
use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

/// 63 moves.
const HARD: &str = "3 0 2 13/6 10 5 9/7 14 8 11/4 15 12 1";
/// Small tables that are the same whatever the cache holds.
const FIXED: [&str; 4] =
    ["--any", "--json", "--partition", concat!(env!("CARGO_MANIFEST_DIR"), "/data/partitions/4x4-5.txt")];

fn job(dir: &Path, more: &[&str]) -> Command {
    let mut command = optile();
    command.args(["solve", HARD]).args(FIXED).arg("--work-dir").arg(dir).args(more);
    command
}

fn solve(dir: &Path, more: &[&str]) -> Ran {
    feed(&mut job(dir, more), b"")
}

#[test]
fn kills_and_threads_change_no_move() {
    let dir = tempfile::tempdir().unwrap();
    let expected = solve(&dir.path().join("whole"), &["--threads", "1"]).exits(0).json();
    assert_eq!((&expected["status"], &expected["length"]), (&"optimal".into(), &63.into()));
    let work = dir.path().join("killed");
    for round in 1..=6 {
        let stopped = solve(&work, &["--threads", "3", "--node-limit", "300000"]).json();
        assert!(stopped["lower_bound"].as_u64().unwrap() <= 63 && (round > 1 || stopped["status"] == "stopped"));
        let mut child = job(&work, &[]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(15 * round));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(solve(&work, &["--threads", "2"]).exits(0).json(), expected);
    feed(optile().args(["solve", HARD]).args(&FIXED[1..]).arg("--work-dir").arg(&work), b"").exits(2).says("--any");
}

#[test]
fn shards_of_one_board_merge_to_a_proof() {
    let dir = tempfile::tempdir().unwrap();
    let merge = || feed(optile().args(["job", "merge", "--json"]).arg(dir.path()), b"");
    for shard in ["2/3", "0/3"] {
        solve(dir.path(), &["--shard", shard]).exits(3);
        assert!(merge().exits(3).json()["lower_bound"].as_u64().unwrap() < 63);
    }
    solve(dir.path(), &["--shard", "1/3"]);
    let answer = merge().exits(0).json();
    assert_eq!((&answer["status"], &answer["length"]), (&"optimal".into(), &63.into()));
    run(&["verify", HARD, answer["moves"].as_str().unwrap()]).exits(0);
}

#[test]
fn it_goes_with_within_and_bench_and_not_with_a_count() {
    let solve = |more: &[&str]| run(&[&["solve", "8 6 7/2 5 4/3 0 1", "--any", "--json"], more].concat());
    assert_eq!(solve(&["--within", "30"]).exits(1).json()["lower_bound"], 31);
    assert_eq!(solve(&["--within", "31"]).exits(0).json()["length"], 31);
    solve(&["--count"]).exits(2).says("--any");
    let row = &run(&["bench", "8 6 7/2 5 4/3 0 1", "--any", "--json"]).exits(0).json_lines()[0];
    assert_eq!((&row["any"], &row["length"]), (&true.into(), &31.into()));
}

#[test]
#[ignore = "needs ../shared/reference"]
fn published_optima_match() {
    let dir = tempfile::tempdir().unwrap();
    for (name, cells, ids) in [("korf100.txt", 16, None), ("korf-felner-24.txt", 25, Some(["38", "40"]))] {
        let mut rows = rows(&reference(name));
        rows.retain(|row| ids.is_none_or(|ids| ids.contains(&&*row[0])));
        let list = dir.path().join(name);
        fs::write(&list, rows.iter().map(|row| row[1..=cells].join(" ") + "\n").collect::<String>()).unwrap();
        let answers =
            run(&["solve", list.to_str().unwrap(), "--goal", "first", "--any", "--json"]).exits(0).json_lines();
        assert_eq!(answers.len(), rows.len());
        for (answer, row) in answers.iter().zip(&rows) {
            assert_eq!((&answer["status"], &answer["length"].to_string()), (&"optimal".into(), &row[cells + 1]));
        }
    }
}
