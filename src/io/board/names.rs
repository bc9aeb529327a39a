//! What the name of a field, a column or a labelled line says about its value.

/// Words that say only "a board", or that declare a variable.
const BOARD_WORDS: [&str; 17] = [
    "board",
    "tiles",
    "tile",
    "puzzle",
    "state",
    "grid",
    "cells",
    "config",
    "configuration",
    "position",
    "matrix",
    "layout",
    "arrangement",
    "array",
    "permutation",
    "node",
    "instance",
];
const FILLER_WORDS: [&str; 9] = ["the", "my", "int", "const", "let", "var", "val", "static", "auto"];
const START_WORDS: [&str; 10] =
    ["start", "starting", "initial", "init", "from", "source", "src", "begin", "current", "input"];
const GOAL_WORDS: [&str; 4] = ["goal", "goals", "target", "targets"];
const END_WORDS: [&str; 16] = [
    "expected",
    "end",
    "ends",
    "ending",
    "final",
    "finish",
    "to",
    "solved",
    "desired",
    "wanted",
    "dest",
    "dst",
    "destination",
    "objective",
    "g",
    "terminal",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// `board`, `tiles`.
    Board,
    /// `start`, `initial_state`: a board that may have a goal beside it.
    Start,
    /// A start, as tiles or as moves from the goal.
    Scramble,
    /// `goal`, `targetState`: it must be a goal.
    Goal,
    /// `end`, `goal_reached`: a goal if it holds one.
    End,
    Solution,
    Id,
    Length,
    Size,
    Width,
    Height,
    /// Which tile is the blank, or where it is.
    Blank,
    Metric,
    Other,
}

impl Role {
    pub(super) fn of(name: &str) -> Self {
        let mut words = words(name);
        // `Solution 2` and `4x4 scramble` are a solution and a scramble.
        words.retain(|word| word.len() > 1 || !"x".contains(word.as_str()));
        let names_board = words.iter().any(|word| BOARD_WORDS.contains(&word.as_str()));
        let is_plain = |word: &&str| !BOARD_WORDS.contains(word) && !FILLER_WORDS.contains(word);
        let core: Vec<&str> = words.iter().map(String::as_str).filter(is_plain).collect();
        let is_goal = |word: &&str| GOAL_WORDS.contains(word);
        match core[..] {
            [] if names_board => Self::Board,
            [word] | ["final", word] if START_WORDS.contains(&word) => Self::Start,
            [word] | ["final", word] if is_goal(&word) => Self::Goal,
            [word] if END_WORDS.contains(&word) => Self::End,
            _ if core.iter().any(is_goal) => Self::End,
            ["scramble" | "scrambled" | "shuffle" | "shuffled"] | ["scramble", "moves"] => Self::Scramble,
            ["solution" | "moves" | "path" | "reconstruction"] | ["solution" | "blank", "moves" | "stm" | "mtm"] => {
                Self::Solution
            }
            [_, "solution"] => Self::Solution,
            ["id" | "name"] => Self::Id,
            ["length" | "optimal" | "optimum"] | ["optimal", "length"] => Self::Length,
            ["size" | "shape" | "dimensions" | "dims"] => Self::Size,
            [.., "width"] | ["w" | "cols" | "columns" | "ncols"] | ["n" | "num" | "size", "cols" | "columns"] => {
                Self::Width
            }
            [.., "height"] | ["rows" | "nrows"] | ["n" | "num" | "size", "rows"] => Self::Height,
            ["blank" | "empty" | "hole"] | ["blank" | "empty", "value"] => Self::Blank,
            ["metric"] => Self::Metric,
            _ => Self::Other,
        }
    }

    pub(super) fn is_start(self) -> bool {
        matches!(self, Self::Board | Self::Start | Self::Scramble)
    }

    pub(super) fn is_goal(self) -> bool {
        matches!(self, Self::Goal | Self::End)
    }

    pub(super) fn is_shape(self) -> bool {
        matches!(self, Self::Size | Self::Width | Self::Height)
    }
}

/// The runs of letters in a name, in lower case. `goalState` has two.
fn words(name: &str) -> Vec<String> {
    let (mut words, mut before) = (Vec::<String>::new(), ' ');
    for mark in name.chars() {
        if mark.is_alphabetic() {
            match words.last_mut() {
                Some(word) if before.is_alphabetic() && !(before.is_lowercase() && mark.is_uppercase()) => {
                    word.extend(mark.to_lowercase());
                }
                _ => words.push(mark.to_lowercase().collect()),
            }
        }
        before = mark;
    }
    words
}
