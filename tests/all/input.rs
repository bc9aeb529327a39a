//! The forms that users bring, through the binary: each gives its known result, or a message that names the cause.

use crate::common::{Ran, feed, optile, optile_with_ulimit, run};
use std::{
    fmt::Write,
    fs,
    io::{BufRead, BufReader, Write as _},
    process::Stdio,
};

const BOARD: &str = "1 2 3/0 5 6/4 7 8";

fn solve(input: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    feed(optile().args(["solve", "--json"]).args(flags), input.as_ref())
}

/// Each board's length, or else its status.
fn outcomes(ran: &Ran) -> Vec<String> {
    let lines = ran.json_lines();
    lines
        .iter()
        .map(|line| line["length"].as_u64().map_or(line["status"].as_str().unwrap().into(), |n| n.to_string()))
        .collect()
}

fn savings(text: &str) -> [Vec<u8>; 6] {
    let utf16 = |encode: fn(u16) -> [u8; 2]| format!("\u{feff}{text}\r\n").encode_utf16().flat_map(encode).collect();
    [
        text.into(),
        format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")).into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        format!("\n# a comment\n\n{text}\n\n").into(),
        format!("Boards of 2024/05/01\n```\n{text}\n```\n").into(),
    ]
}

#[test]
fn every_form_of_a_board_gives_the_same_answer_however_it_is_saved() {
    let mut forms: Vec<String> = ["_", "x", "X", "-", ".", "00", "9"].map(|blank| BOARD.replace('0', blank)).into();
    forms.extend(
        [
            BOARD,
            "1 2 3 0 5 6 4 7 8",
            "1,2,3,0,5,6,4,7,8",
            "1-2-3-0-5-6-4-7-8",
            "123056478",
            "123_56478",
            "1 2 3\n0 5 6\n4 7 8",
            "1,2,3\n0,5,6\n4,7,8",
            "1;2;3\n0;5;6\n4;7;8",
            "1\t2\t3\n\t5\t6\n4\t7\t8",
            "a,b,c\n1,2,3\n,5,6\n4,7,8",
            "Puzzle,,\n1,2,3\n,5,6\n4,7,8",
            "3\n 1  2  3\n 0  5  6\n 4  7  8",
            "[[1,2,3],[0,5,6],[4,7,8]]",
            "[1,2,3,0,5,6,4,7,8]",
            "1,2,3;0,5,6;4,7,8",
            "| 1 | 2 | 3 |\n|---|---|---|\n|   | 5 | 6 |\n| 4 | 7 | 8 |",
            "┌───┬───┬───┐\n│ 1 │ 2 │ 3 │\n│   │ 5 │ 6 │\n│ 4 │ 7 │ 8 │\n└───┴───┴───┘",
            "start = [\n  [1, 2, 3],\n  [0, 5, 6],\n  [4, 7, 8],\n];",
            "{{1,2,3},{0,5,6},{4,7,8}}",
            "Start: 1 2 3/0 5 6/4 7 8",
            "{\n \"id\": \"#1\",\n \"Tiles\": [[1,2,3],[null,5,6],[4,7,8]]\n}",
            "id,board,length\nfirst,\"1,2,3;0,5,6;4,7,8\",3",
            "id,t9,t8,t7,t6,t5,t4,t3,t2,t1\n1,8,7,4,6,5,0,3,2,1",
            "length,t1,t2,t3,t4,t5,t6,t7,t8,t9,id\n3,1,2,3,0,5,6,4,7,8,9",
        ]
        .map(String::from),
    );
    for form in &forms {
        for saved in savings(form) {
            let ran = solve(&saved, &[]);
            assert!(outcomes(&ran) == ["3"] && ran.stderr.is_empty(), "{:?}: {ran:?}", String::from_utf8_lossy(&saved));
        }
        assert_eq!(outcomes(&run(&["solve", form, "--goal", "first", "--json"])), ["21"], "{form}");
    }
}

#[test]
fn json_lists_of_boards_are_batches() {
    for list in [
        "[[[1,2,3],[0,5,6],[4,7,8]], [[1,2,3],[4,5,6],[0,7,8]]]",
        "[[1,2,3,0,5,6,4,7,8],\n[1,2,3,4,5,6,0,7,8]]",
        r#"["1 2 3/0 5 6/4 7 8", "123456078"]"#,
        r#"{"a": {"board": "1 2 3/0 5 6/4 7 8"}, "b": {"board": "123456078"}}"#,
        r#"{"boards": [{"board": "1 2 3/0 5 6/4 7 8"}, {"tiles": [1,2,0,3,4,5], "width": 3, "height": 2, "goal": "first"}]}"#,
    ] {
        assert_eq!(outcomes(&solve(list, &[]).exits(0)), ["3", "2"], "{list}");
    }
}

#[test]
fn each_trap_gives_its_right_result() {
    let list = "7 1 2 3 0 5 6 4 7 8 21 1234\n8 1 2 5 3 4 0 6 7 8 3 9\n";
    let ran = solve(format!("# Goal: 0 1 2 ... 8\n{list}"), &[]).exits(0);
    assert!(outcomes(&ran) == ["21", "3"] && ran.json_lines()[1]["id"] == "8" && ran.stderr.is_empty());
    solve(list, &[]).exits(0).says("board 7 is listed with length 21, and its optimum is 3");
    solve("1 1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15 1", &[]).exits(1).says("solvable with --goal first");

    let school = "# This puzzle is solvable\n3\n1 2 3\n0 8 4\n7 6 5\n";
    assert_eq!(outcomes(&solve(school, &["--goal", "snail"]).exits(0)), ["1"]);
    solve(school, &[]).exits(1).says("42-school file, whose goal is --goal snail");

    let positions =
        "3 3\nstarting positions for each tile:\n5\n0\n1\n3\n4\n2\n6\n7\n8\ngoal positions:\n0\n1\n2\n3\n4\n5\n6\n7\n8";
    for saved in savings(positions).into_iter().chain([positions.replace(' ', "\u{a0}").into()]) {
        assert_eq!(outcomes(&solve(saved, &[]).exits(0)), ["3"]);
    }

    assert_eq!(outcomes(&solve("0x123456789abc0def", &[])), ["3"]);
    assert_eq!(outcomes(&solve("0x123456789abcdef", &["--goal", "first"])), ["0"]);

    let line = "1 2 3 4 5 6 7 0 8 1";
    solve(line, &[]).exits(2).says("--layout id-first or --layout tiles-first");
    assert_eq!(outcomes(&solve(line, &["--layout", "tiles-first"]).exits(0)), ["1"]);

    solve("1 2 3 0 4 5", &[]).exits(2).says("--size 3x2 or --size 2x3");
    assert_eq!(outcomes(&solve("1 2 3 0 4 5", &["--size", "3x2"])), ["2"]);
    assert_eq!(outcomes(&solve("1 2 3 0 4 5", &["--size", "2x3"])), ["unsolvable"]);
}

#[test]
fn a_bad_board_is_placed_and_the_rest_are_solved() {
    for (bad, message) in [
        ("1 2 3/0 5 5/4 7 8", "line 1: tile 5 at row 2, column 3 is repeated, and tile 6 is missing"),
        ("1 2 3\n0 5\n4 7 8", "line 2: row 2 has 2 cells, and row 1 has 3"),
        ("1,2,3\n4,5,6\n7,8,#N/A", "line 3: \"#N/A\" is not a tile"),
        ("n/a,2,3\n0,5,6\n4,7,8", "line 1: \"n/a\" is not a tile"),
        ("1 2 3/0 5 6/4 7 9999999999", "line 1: 9999999999 is too large"),
        ("123o5647o", "line 1: \"123o5647o\" is not a board"),
        ("0x12345678gabc0def", "is not a board"),
        ("[1,2,3,0,5,6,4,7,8", "line 1: the brackets that start here do not match"),
        ("{\"id\": 1}", "line 1: expected the tiles in a field named"),
        ("1 2 3", "line 1: a list of 3"),
    ] {
        let ran = solve(format!("{bad}\n1 2 3 0 5 6 4 7 8\n[[1,2],[0,3]]\n"), &[]).exits(2).says(message);
        assert_eq!(outcomes(&ran), ["invalid", "3", "1"], "{bad}");
    }
}

#[test]
fn whatever_random_writes_is_read_back_in_its_shape() {
    for size in ["1x1", "4x1", "1x4", "2x2", "3x2", "3x3", "8x2"] {
        let draw = |flags: &[&str]| {
            let options = ["random", "--size", size, "--goal", "snail", "--seed", "1"];
            run(&[&options, flags].concat()).exits(0).stdout
        };
        let drawn =
            |text: &str| feed(optile().args(["render", "-", "--format", "svg"]), text.as_bytes()).exits(0).stdout;
        let picture = drawn(&draw(&[]));
        assert!(picture.contains(&format!("{size} sliding puzzle")), "{size}");
        assert!(drawn(&draw(&["--ids"])) == picture && drawn(&draw(&["--json"])) == picture, "{size}");
    }
}

#[test]
fn verify_reads_what_solve_prints_and_tells_the_notations_apart() {
    for flags in [&["--json"][..], &[]] {
        let answer = run(&[&["solve", BOARD], flags].concat()).stdout;
        feed(optile().args(["verify", BOARD, "-"]), answer.as_bytes()).exits(0).says("3 moves");
    }
    for saved in savings("U\nL2") {
        feed(optile().args(["verify", BOARD, "-"]), &saved).exits(0).says("3 moves");
    }
    run(&["verify", BOARD, "DRR"]).exits(1).says("With --notation blank they do solve");
    run(&["verify", BOARD, "ull", "--notation", "blank"]).exits(1).says("With --notation tile they do solve");
    run(&["verify", "-", "-"]).exits(2).says("not both");
}

#[test]
fn a_pasted_scramble_and_solution_are_one_input() {
    let (block, end) = ("Scramble: R2 D\nSolution: U L2\nTime: 0.512\nMoves: 3", "1 2 3/4 5 6/7 8 0");
    let picture = run(&["render", BOARD, "UL2"]).exits(0).stdout;
    for (block, flags) in [
        (block.into(), &["--size", "3x3"][..]),
        (block.into(), &["--goal", end]),
        (format!("3x3 solve\n{block}"), &[]),
        (block.replace("R2 D", BOARD), &[]),
        (format!("Scramble:\n{}\n\nSolution:\nU\nL2", BOARD.replace('/', "\n")), &[]),
        ("Scramble: R2D, Solution: UL2".into(), &["--size", "3x3"]),
        ("**Scramble:** 8 7 4\n**Solution:** 4 7\n8".into(), &["--size", "3x3"]),
        ("Scramble\nR2D\n3 STM\nSolution\nU (column)\nRow 3: L2\n3 moves\nSent by phone".into(), &["--size", "3x3"]),
        (format!("Date: 2024/05/01 10:00\nPlayer: Dru\n{block}\nOptimal solution: ULL"), &["--size", "3x3"]),
        ("Scramble: llu\nSolution: drr".into(), &["--size", "3x3", "--notation", "blank"]),
    ] {
        let ran = |command: &[&str]| feed(optile().args(command).args(flags), block.as_bytes()).exits(0);
        assert_eq!(ran(&["verify", "-", "--json"]).json()["length"], 3, "{block}");
        assert_eq!(ran(&["render", "-"]).stdout, picture, "{block}");
        ran(&["analyze", "-"]).says("3 moves");
    }
    run(&["verify", block]).exits(2).says("--size");
    run(&["verify", "R2D", "UL", "--size", "3x3"]).exits(1).says("out of place");
    run(&["verify", BOARD]).exits(2).says("no \"Solution:\" line");
    assert_eq!(outcomes(&solve(format!("{block}\n\n{block}"), &["--size", "3x3"]).exits(0)), ["3", "3"]);
}

#[test]
fn a_board_on_an_open_pipe_is_answered_before_the_next_is_sent() {
    let mut child = optile().args(["solve", "--json"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut boards, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for form in [
        "1 2 3 0 5 6 4 7 8",
        "1,2,3,0,5,6,4,7,8\r",
        "1 2 3 9 5 6 4 7 8",
        "1 2 3 _ 5 6 4 7 8",
        "123056478",
        "7 1 2 3 0 5 6 4 7 8 3",
        "[1,2,3,0,5,6,4,7,8]",
        "1 2 3 4 5 6 7 8 9 10 11 12 0 13 14 15",
        r#"{"board": "123056478"}"#,
        "3\n1 2 3 0 5 6 4 7 8",
        "3\n1 2 3\n0 5 6\n4 7 8",
    ] {
        boards.write_all(format!("{form}\n").as_bytes()).unwrap();
        let answer: serde_json::Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert_eq!(answer["length"], 3, "{form}");
    }
    drop(boards);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_short_text_for_very_many_moves_takes_little_memory() {
    for command in ["verify", "render", "analyze"] {
        let ran = optile_with_ulimit("-v 1000000").args([command, BOARD, "U134217728"]).output().unwrap();
        Ran::from(ran).exits(1).says("move 2 is illegal");
    }
}

#[test]
fn verify_replays_millions_of_moves_on_a_large_board() {
    let dir = tempfile::tempdir().unwrap();
    let (board, moves) = (dir.path().join("board.txt"), dir.path().join("moves.txt"));
    let mut text = String::new();
    (1..=10_000)
        .for_each(|tile| write!(text, "{}{}", tile % 10_000, if tile % 100 == 0 { '\n' } else { ' ' }).unwrap());
    fs::write(&board, text).unwrap();
    // Three turns round a square put its tiles back.
    fs::write(&moves, "RDLU".repeat(3 * 400_000)).unwrap();
    run(&["verify", board.to_str().unwrap(), moves.to_str().unwrap()]).exits(0).says("Solved in 4800000 moves");
}

#[test]
fn input_past_a_limit_is_refused() {
    run(&["solve", "1 2/3 0", "--size", "4097x4096"]).exits(2).says("past the limit of 16777216 cells");
    let ran = solve(format!("{}\n{BOARD}\n", ",".repeat(17 << 20)), &[]).says("line 1: this line is past the limit");
    assert_eq!(outcomes(&ran), ["invalid", "3"]);
    solve(vec![b'1'; 193 << 20], &[]).exits(2).says("line 1: the line is past the limit of 192 MiB");

    // The file is sparse. Had it been read, its NUL bytes would be the fault.
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(2 << 30).unwrap();
    let path = file.path().to_str().unwrap();
    for command in [
        &["verify", BOARD, path][..],
        &["render", path],
        &["steiner", "solve", path],
        &["bench", "compare", path, path],
        &["pdb", "compare", path],
    ] {
        run(command).exits(2).says("the file is past the limit");
    }
    // Certificates are streamed, and have no limit.
    run(&["check", path]).exits(2).says("line 1: this is not a text file");
}

#[test]
fn completions_name_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        run(&["completions", shell]).exits(0).says("diameter").says("time-limit");
    }
}
