use super::*;

/// The blank's letters, or the fault.
fn played(board: &str, text: &str) -> String {
    match Replay::new(&board.parse().unwrap(), text, Notation::Tile) {
        Ok(Replay { illegal: Some(illegal), .. }) => illegal,
        Ok(replay) => Notation::Blank.write(&replay.moves),
        Err(fault) => fault.to_string(),
    }
}

const BOARD: &str = "1 2 3/0 5 6/4 7 8";

#[test]
fn every_form_gives_the_same_moves() {
    for text in [
        "UL2",
        "U L2",
        "u-l-l",
        "U -> L -> L",
        "↑←←",
        "[\"U\", \"L\", \"L\"]",
        "['U', 'L', 'L']",
        "Up, Left, Left. # three",
        "U // left column\nL2 // last row",
        "U (left column) L2 (last row)",
        "U ; left column\nL /* on */ L -- last row",
        "U [left column] L {middle} L % last",
        "moves = ['U', 'L', 'L']",
        "path_to_goal: ['Up', 'Left', 'Left']\ncost_of_path: 3\nnodes_expanded: 10\nrunning_time: 0.5",
        "Move #1: tile #4 up\nMove #2: tile #7 left\nMove #3: tile #8 left",
        "Start: U\nRest: L2",
        "My solution of 2024\n\nU\nL\nL",
        "1. U\n2. L\n3. L",
        "1) U 2) L 3) L",
        "1 U\n2 L\n3 L",
        "1: U\n2: L\n3: L",
        "1 U\n2 LL",
        "Step 1: up\nStep 2: left\nStep 3: left\nSolved in 3 moves",
        "3\nULL",
        "UL2\n2",
        "UL2 (3)",
        "UL2 (3 moves)",
        "Moves: 3\nSolution: UL2\nTime: 0:01.5",
        "Scramble: R2D\nSolution: UL2",
        "Move blank down\nMove blank right\nMove blank right",
        "Goal: 1 2 3/4 5 6/7 8 0\nstart: optimal, 3 moves: UL2\n",
        r#"{"id":"1","moves":"drr","blank_moves":"drr"}"#,
        r#"{"moves":["U","L2"]}"#,
        r#"{"moves":3,"solution":"drr","notation":"blank"}"#,
        r#"[{"tile":4,"direction":"up"},{"tile":7,"direction":"left"},{"tile":8,"direction":"left"}]"#,
        r#"[[4,"U"],[7,"L"],[8,"L"]]"#,
        "4 7 8",
        "4-7-8",
        "4, 7, 8.",
        "tile\n4.0\n7.0\n8E+00",
        "[4,7,8]",
        "3\n4 7 8",
        "3\n4\n7\n8",
        "1 4\n2 7\n3 8",
        "Move 4\nMove 7\nMove 8",
        "4 U\n7 L\n8 L",
        "3\n4U 7L 8L",
        "U 4, L 7, L 8",
        "4: up\n7: left\n8: left",
        "1. Slide tile 4 up\n2. Slide tile 7 left\n3. Slide tile 8 left",
        "1,4,U\n2,7,L\n3,8,L",
        "move,tile,direction,note\n#1,4,U,\"a\nb\"\n#2,7,L,\n#3,8,L,\nTotal,,3,",
        "Direction;Count\nup;1\nleft;2",
    ] {
        assert_eq!(played(BOARD, text), "drr", "{text}");
    }
    assert_eq!(played(BOARD, "Goal: 1 2/3 0\n1: optimal, 0 moves\n"), "");
}

#[test]
fn a_fault_names_the_line_the_move_and_the_token() {
    for (text, fault) in [
        ("UL\nLQ2\n", "line 2, move 4: expected U, D, L or R, found 'Q'"),
        ("ULLQ\nUL", "line 1, move 4"),
        ("UL\nand some more", "line 2, move 3"),
        ("4,#N/A,8", "move 2: expected U, D, L or R, found '#'"),
        ("4 -7", "\"-7\""),
        ("[north, west]", "expected moves"),
        ("U0", "the run \"U0\" has no moves"),
        ("U134217728", "move 2 is illegal"),
        ("U134217728L", "move 134217729: the moves are past the limit"),
        ("1: stopped by a signal; needs at least 60 moves", "expected"),
        ("nothing here", "expected moves, found \"nothing here\""),
        (r#"{"moves":null}"#, "holds no"),
        (r#"{"moves":"U","Moves":"D"}"#, "disagree"),
        ("4 U\n8 L", "move 2 is illegal: its direction moves tile 7, not tile 8"),
        ("5\nULL", "not their count, 3"),
        ("U 2L", "a run is written as L2"),
        ("4 7 U L", "must alternate"),
        ("(UD)2", "cannot be repeated"),
        ("U L'", "prime"),
    ] {
        let found = played(BOARD, text);
        assert!(found.contains(fault), "{text}: {found}");
    }
}
