//! `optile steiner`.

use crate::common::{Ran, feed, optile, reference, rows, run};
use serde_json::json;
use std::fs;

const THREE: &str = "(1,1) (3,1) (2,2)";

fn solve_file(content: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    feed(optile().args(["steiner", "solve", "-", "--json"]).args(flags), content.as_ref())
}

#[test]
#[ignore = "needs ../shared/reference"]
fn published_optima_are_matched() {
    let folder = reference("steiner");
    let solve = |file: &str, scale| {
        run(&["steiner", "solve", folder.join(file).to_str().unwrap(), "--json", "--scale", scale])
            .exits(0)
            .json_lines()
    };
    let optima = rows(&folder.join("optima.txt"));
    let found = [solve("estein10.txt", "10000000"), solve("estein20.txt", "10000000")].concat();
    assert_eq!((found.len(), optima.len()), (30, 30));
    for (answer, row) in found.iter().zip(&optima) {
        assert_eq!(answer["steiner_length"].to_string(), row[3], "{row:?}");
        if folder.join(format!("{}.stp", row[4])).exists() {
            assert_eq!(solve(&format!("{}.stp", row[4]), "1")[0]["points"], answer["points"]);
        }
    }
    let with_note = folder.join("estein1.txt");
    let found =
        run(&["steiner", "solve", with_note.to_str().unwrap(), "--json", "--scale=100", "--shift"]).json_lines();
    assert_eq!(found.len(), 46);
    for row in rows(&folder.join("estein1-computed.txt")) {
        let length = (100.0 * row[2].parse::<f64>().unwrap()).round() as u64;
        assert_eq!(found[row[0].parse::<usize>().unwrap() - 1]["steiner_length"], length, "{row:?}");
    }
}

#[test]
fn every_form_gives_the_same_points() {
    let utf16: Vec<u8> = "\u{feff}1 2\r\n30 1\r\n2 5".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms = [
        "1 2\n30 1\n2 5",
        "\u{feff}# my points\r\n\r\n  1\t\t2 # the hole\r\n30\t1\r\n2.0\t+5\r\n",
        "1,2\n30, 1\n\"2\",\"5\"\n,\n",
        "Points of 2024\nx,y\n1,2\n3e1,1\n2,5\n",
        "y;x\n2;1\n1,0;30\n5;2\n",
        "id,X (mm),Y (mm),note\n7,1,2,\"a, b\"\n8,30,1,\n9,2,5,c\n",
        ",x,y\n0,1,2\n1,30,1\n2,2,5\n",
        "A 1 2\nB 30 1\nC 2 5\n",
        "| x | y |\n|---|---|\n| 1 | 2 |\n| 30 | 1 |\n| 2 | 5 |\n",
        "(1, 2), (30, 1), (2, 5)",
        "[(1, 2), (30, 1), (2, 5)]",
        "[[1,2],[30,1],[2,5]]",
        "```json\n[[1,2],[30,1],[2,5]]\n```",
        "```\nsep=;\n1;2\n30;1\n2;5\n```",
        "# note\n{\"points\": [{\"x\": 1, \"y\": 2}, {\"y\": 1, \"x\": 30.0}, [2, \"5\"]]}",
        "3\n1 2\n30 1\n2 5\n",
        "A note that quotes\n.3 .4\n------\n 1\n 3\n 1 2\n 30 1\n 2 5\n",
        "33D32945 STP File\nSECTION Terminals\nTerminals 3\nT 4\nT 1\nT 2\nEND\n\
         SECTION Coordinates\nDD 1 30 1\nDD 2 2 5\nDD 3 2 2\nDD 4 1 2\nEND\nEOF\n",
    ];
    for form in forms.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        let answer = solve_file(form, &[]).exits(0).json();
        assert_eq!(answer["points"], json!([[1, 2], [30, 1], [2, 5]]), "{}", String::from_utf8_lossy(form));
        assert_eq!(answer["steiner_length"], 33);
    }
}

#[test]
fn bad_points_get_the_place_the_cause_and_the_remedy() {
    let crowd: String = (1..=65).map(|i| format!("{i} 1\n")).collect();
    for (content, message) in [
        ("", "no points"),
        ("x,y\n", "no points"),
        ("[]", "no points"),
        ("1 1\n2 2\n1 1\n", "line 3: the point (1, 1) is repeated from line 1"),
        ("1 1\n0 2\n", "line 2: the point (0, 2) has a zero coordinate"),
        ("1 1\n2 -2\n", "negative coordinate; coordinates must be positive, and --shift"),
        ("1 1\n2.5 .25\n", "fractional coordinate; coordinates must be positive and whole, and --scale 100 makes"),
        ("0 1\n2.5 1\n", "--scale 10 --shift"),
        ("1 2x\n3 4\n", "line 1: expected a number"),
        ("l 2\n3 4\n", "line 1: expected a number"),
        ("nan nan\n3 4\n", "line 1: expected a number"),
        ("#N/A,1\n3,4\n", "line 1: expected a number"),
        ("3,4\n#DIV/0!,1\n", "line 2: expected a number"),
        ("about 1,1\n3,4\n", "line 1: expected a number"),
        ("x,y\nunknown,1\n3,4\n", "line 2: expected a number"),
        ("1,\n3,4\n5,6\n", "line 1"),
        (",1\n3,4\n", "line 1: expected a number"),
        ("1 2 3\n4 5 6\n", "a header such as"),
        ("1;2\n1,000;3\n", "decimals or thousands"),
        ("3\n1 2\n3 4\n", "if it is a count, 2 points follow"),
        ("2\n1\n1 2\n", "2 problems are announced"),
        ("[[1,2],[3]]", "point 2: expected [x, y]"),
        ("[[1,2],\n[3,4]", "line 2: this is not JSON"),
        ("Section Terminals\nT 1\nEnd\n", "no DD line"),
        ("1 2000000000\n", "the limit is 1000000000"),
        (&crowd, "the limit is 64"),
    ] {
        solve_file(content, &[]).exits(2).says(message);
    }
    let mended = solve_file("0 -1\n2.5 1\n", &["--scale", "10", "--shift"]).exits(0).json();
    assert_eq!(mended["points"], json!([[1, 1], [26, 21]]));
}

#[test]
fn a_batch_goes_on_past_a_bad_problem() {
    let file = "3\n1\n1 1\n2\n1 1\n1 1\n2\n1 1\n4 2\n";
    let answers = solve_file(file, &[]).exits(2).says("problem 2").json_lines();
    assert_eq!(
        answers.iter().map(|answer| &answer["steiner_length"]).collect::<Vec<_>>(),
        [&json!(0), &json!(null), &json!(4)]
    );
    assert_eq!(solve_file(file, &["--problem", "3"]).exits(0).json()["id"], 3);
    solve_file(file, &["--problem", "4"]).exits(2).says("from 1 to 3");
}

#[test]
fn the_exit_code_is_the_verdict() {
    run(&["steiner", "certify", THREE]).exits(0).says("exactly 340 moves: within k = 378").says("which agrees");
    run(&["steiner", "certify", THREE, "--length", "2"]).exits(1).says("not within k = 270").says("which agrees");
    run(&["steiner", "certify", "(4,4)"]).exits(0).says("exactly 0 moves");
    run(&["steiner", "certify", THREE, "--spacing", "4", "--length", "3"]).exits(3).says("undecided");
    run(&["steiner", "certify", THREE, "--spacing", "3"]).exits(2).says("from 4");
    run(&["steiner", "certify", "(1,1) (999999,1)"]).exits(2).says("the limit is 20000000");
    run(&["steiner", "solve", THREE, "--length", "2"]).exits(1).says("does not exist");
}

#[test]
fn the_papers_solution_goes_back_to_a_tree() {
    let tour = run(&["steiner", "tour", THREE, "--json"]).exits(0).json();
    let back = run(&["steiner", "extract", THREE, tour["blank_moves"].as_str().unwrap(), "--json"]).exits(0).json();
    assert_eq!((&back["section_5"]["tree_length"], &back["section_5"]["r_minus_r_prime"]), (&json!(3), &json!(7)));
    run(&["steiner", "extract", THREE, "r54l54"]).exits(1).says("not a solution");
    run(&["steiner", "extract", THREE, "rx"]).exits(2).says("character 2");
}

#[test]
fn pictures_show_the_points_the_tree_the_walk_and_a_gadget() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.svg");
    let draw = |command| {
        run(&["steiner", command, THREE, "--out", path.to_str().unwrap()]).exits(0);
        fs::read_to_string(&path).unwrap()
    };
    let (tree, solution) = (draw("solve"), draw("certify"));
    assert_eq!((tree.matches("<circle").count(), tree.matches("<polyline").count()), (3, 3));
    assert!(solution.contains("exactly 340 moves") && solution.contains("\nX\n</text>"));
    assert!(solution.contains(r#"class="out""#) && solution.contains(r#"class="back""#));
    assert!(solution.matches("marker-end").count() >= 4 && !solution.contains("NaN"));
}

#[test]
fn solve_recognises_boards_written_in_full() {
    let folder = tempfile::tempdir().unwrap();
    let [start, goal] = ["s.txt", "t.txt"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    run(&["steiner", "reduce", THREE, "--start", &start, "--goal", &goal]).exits(0).says("n = 216");
    let solve =
        |flags: &[&str]| run(&[&["solve", &start, "--goal", &goal, "--json", "--time-limit=20s"], flags].concat());
    let answer = solve(&[]).exits(0).json();
    assert_eq!(
        [&answer["status"], &answer["length"], &answer["lower_bound"]],
        [&json!("optimal"), &json!(340), &json!(340)]
    );
    let moves = answer["blank_moves"].as_str().unwrap();
    run(&["steiner", "extract", THREE, moves]).exits(0).says("has 340 moves");
    solve(&["--within", "340"]).exits(0);
    solve(&["--within", "339"]).exits(1);
}

#[test]
fn files_are_written_even_if_nobody_reads_the_output() {
    let folder = tempfile::tempdir().unwrap();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let args = ["steiner", "certify", THREE, "--out", "proof.json", "--out", "row.csv"];
    optile().current_dir(&folder).args(args).stdout(writer).status().unwrap();
    run(&["check", folder.path().join("proof.json").to_str().unwrap()]).exits(0);
    let mut table = csv::Reader::from_path(folder.path().join("row.csv")).unwrap();
    let row: std::collections::HashMap<String, String> = table.deserialize().next().unwrap().unwrap();
    assert_eq!([&row["upper_bound"], &row["points"]], ["340", "[[1,1],[3,1],[2,2]]"]);
}

#[test]
fn what_cannot_be_written_or_held_is_refused_at_once() {
    for command in ["certify", "tour"] {
        run(&["steiner", command, "(1,1) (40000,1) (5,9)", "--memory", "30M"]).exits(2).says("raise --memory");
    }
    run(&["steiner", "extract", THREE, "r9999999", "--memory", "30M"]).exits(2).says("raise --memory");
    let folder = tempfile::tempdir().unwrap();
    let steiner = |args: &[&str]| feed(optile().current_dir(&folder).arg("steiner").args(args), b"").exits(2);
    steiner(&["reduce", "(1,1) (90,1)", "--start", "s.txt", "--memory", "30M"]).says("raise --memory");
    steiner(&["reduce", THREE, "--start", "s.txt", "--out", "a.svg"]).says("no walk");
    steiner(&["solve", THREE, "--out", "a.html"]).says("no walk");
    assert_eq!(steiner(&["certify", THREE, "--out", "missing/a.json"]).says("missing/a.json").stdout, "");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}
