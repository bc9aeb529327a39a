//! The readers of what users type.

use crate::{
    Board, Moves, Notation, Size,
    hanoi::Position,
    io::{self, BoardReader, Goal, HanoiAttempt, Layout, ListedBoards, TileAttempt, text::Lines},
    tiles::{Frame, pdb::Catalogue},
};
use std::io::Cursor;

fn lines(input: &[u8]) -> Lines {
    Lines::new("input", Cursor::new(input.to_vec()))
}

/// The text as the commands get it from a file.
pub(super) fn decoded(input: &[u8]) -> String {
    lines(input).whole(1 << 20).unwrap_or_default()
}

pub(super) const BOARDS: &[&str] = &[
    "1 2 3/0 5 6/4 7 8\n123_56478\n0x123456789abc0def\n1-2-3-0\n",
    "My boards\n# Goal: 0 1 2 ... 8\n7 1 2 3 0 5 6 4 7 8 21 5\nb 3 2 21 4 5 0 1 2 3\n",
    "# This puzzle is solvable\n3\n1,2,3\n,5,6\n4,7,8\n\n3x2\n1;2;3\n0;4;5\n",
    "2 2\nstarting positions for each tile:\n1\n0\n2\n3\ngoal positions:\n0\n1\n2\n3\n",
    "[\n [1, 2],\n [0, 3]\n]\n[[[1,2],[0,3]],[[1,2],[3,0]]]\nb = {{1,2},{0,3}}\n",
    "{\"id\":1,\"tiles\":[1,2,3,0,4,5],\"size\":\"3x2\",\"goal\":\"snail\",\"length\":2}\n",
    "id,board,goal\na,\"1,2;0,3\",0 1/2 3\n# Size: 4x1\n# Goal: 1 2 3 0\n1 0 2 3\n",
    "ABC\nD.E\nGHF\n\n1 2 3\n4 5 6\n# 7 8\n\n 4  1  3\n    2  6\n 7  5  8\n413G26758\n",
    "2\n2 0 3 1 5 6 4 7 8 5\na,\"1 2\n0 3\",1\n",
    "start = array([[1, 2],\n [0, 3]])\nend = ((1, 2), (3, 0))\n{\"goal_state\":\"first\",\"boards\":[{\"init\":[1,0,2,3]}]}",
    "Size: 3x3\nScramble: R2D\nSolution: U\nRow 3: L2\nTime: 1.5\n#1,1 2/3 0\n1 2/3 0 -> 1 2/0 3\n",
    "+---+---+\n| 1 | 2 |\n|   | 3 |\n+---+---+\n",
];

/// Whatever is read must read the same once it is written out again.
pub(super) fn boards(input: &[u8]) -> bool {
    let mut is_accepted = true;
    for (size, layout) in [(None, Layout::Auto), (Size::new(3, 2).ok(), Layout::Pairs)] {
        for (count, item) in ListedBoards::new(lines(input), BoardReader::new().size(size).layout(layout)).enumerate() {
            assert!(count <= input.len(), "the reader does not advance");
            is_accepted &= item.is_ok() || size.is_some();
            let Ok(listed) = item else { continue };
            let again =
                BoardReader::new().size(listed.board.size()).read_one(&io::Source::text(listed.board.to_string()));
            assert_eq!(again.expect("a written board can be read").board, listed.board);
            if let Some(goal) = listed.goal {
                assert_eq!(Goal::try_from(String::from(goal.clone())).expect("a saved goal can be read"), goal);
            }
        }
    }
    is_accepted
}

pub(super) const MOVES: &[&str] = &[
    "UL2",
    "Title\n1. up\n2. left # ok\n",
    "[4, 7.0, 8]",
    "3\n4 U // first\n7 L\n8 L (last row)",
    "step,tile,direction\n1,4,U\n",
    "Goal: last\n1: optimal, 3 moves: U-L2",
    r#"{"blank_moves":"drr","moves":["U"]}"#,
];

pub(super) fn moves(input: &[u8]) -> bool {
    let text = decoded(input);
    // A run of millions is legal, and only slow.
    if text.as_bytes().windows(5).any(|run| run.iter().all(u8::is_ascii_digit)) {
        return false;
    }
    let start: Board = "1 2 3/0 5 6/4 7 8".parse().expect("it is a board");
    let Ok(attempt) = TileAttempt::play(start, &Goal::Last, &text, Notation::Tile) else { return false };
    for notation in [Notation::Tile, Notation::Blank] {
        let again = Moves::parse(&notation.write(&attempt.moves), notation);
        assert_eq!(again.expect("written moves can be read"), attempt.moves);
    }
    true
}

pub(super) const HANOI: &[&str] = &[
    "Start\n[[3,2],[1],[]] # mine",
    "Title\n1. A->C, AB\nMove disk 1 from rod C to rod B.\nTotal moves: 3",
    "[[1,0,2],[2,0,1]]",
    "1 : Left -> Right\n2 : left to middle",
    "A: 3 2\nB: 1\nC:",
    "disc;to;from\n1;3;1\n2;2;1",
    r#"{"moves":[{"disc":1,"from":0,"to":2},[0,1]]}"#,
];

pub(super) fn hanoi(input: &[u8]) -> bool {
    let text = decoded(input);
    io::hanoi::is_position(&text);
    if let Ok(position) = text.parse::<Position>() {
        assert_eq!(position.to_string().parse::<Position>().expect("a written position can be read"), position);
        return true;
    }
    let [start, goal] = [0, 2].map(|peg| Position::tower(3, 3, peg).expect("it is a tower"));
    let Ok(attempt) = HanoiAttempt::play(start, goal, &text) else { return false };
    let stacks = attempt.verify().position;
    assert!(stacks.concat().len() == 3 && stacks.iter().all(|stack| stack.is_sorted_by(|a, b| a > b)));
    true
}

pub(super) const POINTS: &[&str] = &[
    "Title\nid;y;x\na;1;\"1,5\"\nb;2e1;-3 # note\n",
    "(1,1) (3,1) (2,2)",
    "name,x,y\n#1,1,2\n\"b\nc\",3,4\nTotal,4,6",
    "Boundary = (0,0), (9,9)\nPIN a (2,3)\nPIN b (4,1)",
    "DIMENSION : 2\nNODE_COORD_SECTION\n1 1 4\n2 7 2\nEOF",
    r#"{"points":[[1,1],{"x":2.5,"y":"3"}]}"#,
    "A note\n-----\n2\n1\n0.1 0.2\n2\n0.3 .4\n0.5 0.6\n",
    "33D32945 STP File\nSECTION Terminals\nTerminals 1\nT 2\nEND\nSECTION Coordinates\nDD 1 5 5\nDD 2 7 9\nEND\n",
];

pub(super) fn points(input: &[u8]) -> bool {
    let Ok(problems) = io::points::parse("input", &decoded(input)) else { return false };
    for problem in &problems {
        let _ = [(1, false), (u64::MAX, true)].map(|(scale, shift)| problem.points(scale, shift));
    }
    problems.iter().all(|problem| problem.points(10, true).is_ok())
}

pub(super) const RESULTS: &[&str] = &[
    "format_version,board,goal,status,length,lower_bound,expanded,generated,cpu_seconds,wall_seconds\n\
     1,\"1 2/0 3\",last,optimal,1,1,1E+01,2,0.5,0.5\n",
    r#"{"format_version":1,"board":"1 2/0 3","goal":"last","status":"stopped","length":null,"lower_bound":1,"expanded":1,"generated":2,"cpu_seconds":0.5,"wall_seconds":1}"#,
];

pub(super) fn results(input: &[u8]) -> bool {
    let Ok(rows) = io::results::parse("input", &decoded(input)) else { return false };
    assert!(rows.iter().all(|row| row.cpu_seconds.is_finite() && row.wall_seconds.is_finite()));
    true
}

pub(super) const PARTITIONS: &[&str] = &[
    "version 1\nno reflection\npartition\n_aa.  _..b\naa..  ..bb\n\npartition:\n_ a b b # note\na a b b\n",
    "plain tables\n1,1,2\n1,0,2\n3,3,2",
];

/// Patterns that overlap or hold the blank would make a wrong answer "optimal".
pub(super) fn partitions(input: &[u8]) -> bool {
    let Ok(catalogue) = Catalogue::parse("input", &decoded(input)) else { return false };
    let tiles = (1u64 << catalogue.size.cells()) - 1 - (1 << catalogue.home);
    for patterns in catalogue.partitions.iter().map(|partition| partition.patterns()) {
        assert_eq!(patterns.iter().fold(0, |all, mask| all | mask), tiles);
        assert_eq!(patterns.iter().map(|mask| mask.count_ones()).sum::<u32>(), tiles.count_ones());
    }
    let mut goal: Vec<u32> = (0..catalogue.size.cells() as u32).collect();
    goal.swap(0, catalogue.home);
    let frame = Frame::new(&Board::new(catalogue.size, goal).expect("it is a permutation"));
    assert_eq!(Catalogue::parse("drawn", &catalogue.draw(&frame)).expect("a drawn file can be read"), catalogue);
    true
}
