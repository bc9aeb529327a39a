//! `optile verify` on the Tower of Hanoi.

use crate::common::{feed, optile, run};

const TOWER: &str = "[[3,2,1],[],[]]";

#[test]
fn what_hanoi_prints_verifies_in_every_style() {
    let (from, to) = ("[[6,1],[5,2],[4],[3]]", "[[3,2],[],[6,5,1],[4]]");
    for style in ["--style=arrow", "--style=letters", "--style=numbers", "--style=sentence", "--json"] {
        let moves = run(&["hanoi", "--discs", "3", style]).stdout;
        feed(optile().args(["verify", TOWER, "-"]), moves.as_bytes()).exits(0).says("7 moves, which is optimal");
        let moves = run(&["hanoi", "--from", from, "--to", to, style]).stdout;
        assert_eq!(run(&["verify", from, &moves, "--goal", to, "--json"]).exits(0).json()["valid"], true);
    }
}

#[test]
fn files_from_windows_verify() {
    let dir = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| {
        let path = dir.path().join(name);
        std::fs::write(&path, format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
            .unwrap();
        path.display().to_string()
    };
    let position = save("position.txt", "# half way\r\n[[3,2],[1],[]]\r\n");
    let moves =
        save("moves.txt", "My moves\r\nMove disk 2 from rod A to rod C.\r\n\r\nMove disk 1 from rod B to rod C");
    run(&["verify", &position, &moves, "--goal", &save("goal.txt", "[[3],[],[2,1]]")]).exits(0).says("2 moves");
}

#[test]
fn the_first_illegal_move_is_named_with_its_cause() {
    for (moves, cause) in [
        ("A C, A C, B B", "move 2 is illegal: disc 2 would lie on the smaller disc 1 on peg C"),
        ("B C", "move 1 is illegal: peg B is empty"),
        ("A C, C C", "move 2 is illegal: it starts and ends on peg C"),
        ("A D", "there is no peg D"),
        ("Move disk 2 from rod A to rod C", "the top of peg A is disc 1, not disc 2"),
        ("1 2", "if they count from 1"),
    ] {
        run(&["verify", TOWER, moves]).exits(1).says(cause);
    }
    assert_eq!(run(&["verify", TOWER, "0 2, 0 2", "--json"]).exits(1).json()["illegal_move"], 2);
}

#[test]
fn legal_moves_are_judged_against_the_goal() {
    let small = "[[2,1],[],[]]";
    run(&["verify", small, "A B"]).exits(1).says("not solved");
    run(&["verify", small, "AC AB CB"]).exits(1).says("--goal B");
    run(&["verify", small, "AC AB CB", "--goal", "B"]).exits(0);
    run(&["verify", small, "AC CB AC BC"]).exits(0).says("the shortest solution has 3");
    run(&["verify", small, "1 2, 1 3, 2 3"]).exits(0).says("numbered from 1");
    run(&["verify", small, "A B", "--goal", TOWER]).exits(2).says("expected 2 discs");
    run(&["verify", small, "A B\nA\n"]).exits(2).says("line 2");
    run(&["verify", "[[9,8,7],[6,5,4],[3,2,1]]", "UL2"]).exits(2).says("write its blank as 0");
    run(&["verify", "[[1,2,3],[0,5,6],[4,7,8]]", "UL2"]).exits(0);
}
