//! Reading a position: a list for each peg, bottom first, 1 the smallest.

use super::line::Peg;
use crate::{
    Error, Result,
    hanoi::Position,
    io::{
        json::{self, Json},
        tokens::{quoted, split_comment, whole_number},
    },
};
use itertools::Itertools;
use std::str::FromStr;

/// The keys under which a JSON object may hold the pegs.
const KEYS: [&str; 6] = ["pegs", "rods", "towers", "stacks", "position", "state"];

type Lists = Vec<Vec<String>>;

/// The words for each peg. Comments and a title may come first.
fn lists(text: &str) -> std::result::Result<Lists, String> {
    if let Some(Ok(values)) = json::document(text)
        && let Some(lists) = values.iter().exactly_one().ok().and_then(of_json)
    {
        return Ok(lists);
    }
    let text = text.lines().map(|line| split_comment(line).0).join("\n");
    of_named_lines(&text).map_or_else(|| of_brackets(&text), Ok)
}

fn of_json(value: &Json) -> Option<Lists> {
    let stack = |list: &Json| list.items()?.iter().map(Json::scalar).collect();
    match value {
        Json::List(pegs) => pegs.iter().map(stack).collect(),
        Json::Object(fields) if fields.len() == 1 => of_json(value.field(&KEYS).ok()??),
        Json::Object(fields) => in_order(fields.iter().map(|(name, list)| Some((name.as_str(), stack(list)?)))),
        _ => None,
    }
}

/// A line for each peg: `A: 3 2 1`, `Peg B = []`.
fn of_named_lines(text: &str) -> Option<Lists> {
    let lines = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .skip_while(|line| !line.contains(|mark: char| ":=[".contains(mark) || mark.is_ascii_digit()));
    in_order(lines.map(|line| {
        let (name, discs) = line.split_once([':', '='])?;
        let discs = discs.split([' ', '\t', ',', ';', '[', ']']).filter(|disc| !["", "-", "empty"].contains(disc));
        Some((name, discs.map(String::from).collect()))
    }))
}

/// The lists of named pegs, if those are the first few letters, numbers or sides, in any order.
fn in_order<'a>(pegs: impl Iterator<Item = Option<(&'a str, Vec<String>)>>) -> Option<Lists> {
    let place = |name: &str| {
        let name = ["peg", "rod", "tower"].iter().fold(name.to_lowercase(), |name, word| name.replace(word, ""));
        match Peg::new(name.trim_matches([' ', '_']))? {
            Peg::Number(number) => Some(number),
            Peg::Letter(index) | Peg::Side(index) | Peg::Role(index) => Some(index.into()),
        }
    };
    let mut pegs: Vec<_> =
        pegs.map(|peg| peg.and_then(|(name, list)| Some((place(name)?, list)))).collect::<Option<_>>()?;
    pegs.sort();
    let (places, lists): (Vec<u32>, Lists) = pegs.into_iter().unzip();
    (places.len() > 2 && places[0] <= 1 && super::moves::counts_up(&places)).then_some(lists)
}

/// Lists as a program writes them, which need not be JSON.
fn of_brackets(text: &str) -> std::result::Result<Lists, String> {
    let expected = || "expected a list for each peg, bottom first, such as [[3,2],[1],[]]".to_string();
    let is_separator = |character: char| character.is_whitespace() || matches!(character, ',' | ';');
    let mut rest = text.split_once('[').ok_or_else(expected)?.1;
    let mut lists = Vec::new();
    while let Some(opened) = rest.trim_start_matches(is_separator).strip_prefix('[') {
        let (list, after) = opened.split_once(']').filter(|(list, _)| !list.contains('[')).ok_or_else(expected)?;
        lists.push(
            list.split(is_separator)
                .filter(|word| !word.is_empty())
                .map(|word| word.trim_matches(['"', '\'']).into())
                .collect(),
        );
        rest = after;
    }
    match rest.trim_start_matches(is_separator).strip_prefix(']') {
        None => Err(expected()),
        Some(after) if after.chars().all(|last| is_separator(last) || matches!(last, '"' | '`')) => Ok(lists),
        Some(after) => Err(format!("unexpected {} after the position", quoted(after.trim()))),
    }
}

/// Whether a text means a Hanoi position, sound or not, rather than a tile board in JSON.
///
/// A board has a blank and rows of one length. Where its blank is the cell count and all of three or more rows
/// descend, the text is both, and counts as Hanoi.
pub(crate) fn is_position(text: &str) -> bool {
    let Ok(lists) = lists(text) else { return false };
    if lists.iter().any(Vec::is_empty) {
        return true;
    }
    let disc = |word: &String| whole_number(word).filter(|&disc| disc > 0);
    let stacks: Option<Vec<Vec<u64>>> = lists.iter().map(|list| list.iter().map(disc).collect()).collect();
    stacks.filter(|stacks| stacks.len() >= 3).is_some_and(|stacks| {
        stacks.iter().any(|stack| stack.len() != stacks[0].len())
            || stacks.iter().all(|stack| stack.is_sorted_by(|lower, upper| lower > upper))
    })
}

/// `place` names the text in errors.
pub(crate) fn parse_position(text: &str, place: &str) -> Result<Position> {
    let refuse = |cause: String| Error::input(place, cause);
    let lists = lists(text).map_err(refuse)?;
    let discs = lists.iter().map(Vec::len).sum();
    // This checks the limits, so that a peg's number fits in a byte.
    Position::tower(lists.len(), discs, 0).map_err(|fault| fault.at(place))?;
    let mut peg_of = vec![None; discs];
    for (peg, list) in (0..).zip(&lists) {
        let refuse = |cause: String| refuse(format!("on peg {}, {cause}", crate::hanoi::peg_name(peg)));
        let mut below = usize::MAX;
        for word in list {
            let disc = whole_number(word).map(|disc| disc as usize).filter(|disc| (1..=discs).contains(disc));
            let disc =
                disc.ok_or_else(|| refuse(format!("expected a disc from 1 to {discs}, found {}", quoted(word))))?;
            if peg_of[disc - 1].replace(peg).is_some() {
                return Err(refuse(format!("disc {disc} is repeated")));
            }
            if disc > below {
                return Err(refuse(format!(
                    "disc {disc} lies on the smaller disc {below}; list each peg bottom first"
                )));
            }
            below = disc;
        }
    }
    Position::new(lists.len(), peg_of.into_iter().flatten().collect())
}

/// A peg as a letter from A or a number from 0.
pub(crate) fn parse_peg(word: &str) -> Option<u8> {
    match word.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(letter.to_ascii_uppercase() - b'A'),
        _ => word.parse().ok(),
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_position(text, "position")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_are_told_from_boards() {
        for text in [
            "[[3,2],[1],[]]",
            "[[3],[2],[1]]",
            "[[4,3],[2],[1]]",
            "[[1,2,3],[],[]]",
            "```json\n[[1],[],[]]\n```",
            "Start\n[\n[1], [], []]",
        ] {
            assert!(is_position(text), "{text}");
        }
        let boards = ["[[1,2,3],[0,5,6],[4,7,8]]", "[[1,2,3],[9,5,6],[4,7,8]]", "[[8,7,6],[5,4,3],[2,1,0]]"];
        for text in boards.into_iter().chain(["[[1,2,3],[0,5],[4,7,8]]", "[[4,3],[2,1]]", "[1,2,3,0]", "1 2/3 0", ""]) {
            assert!(!is_position(text), "{text}");
        }
    }

    #[test]
    fn faults_are_named() {
        assert_eq!(" [ [3, 2], [1], [], ] # mine".parse::<Position>().unwrap().peg_of(), [1, 0, 0]);
        assert_eq!(r#"[[3.0, "2"], ["1"], []]"#.parse::<Position>().unwrap().peg_of(), [1, 0, 0]);
        for text in
            [r#"{"B":[1],"A":[3,2],"C":[]}"#, r#"{"pegs":[[3,2],[1],[]]}"#, "Start\nPeg A: 3 2\nPeg B: [1]\nPeg C:"]
        {
            assert!(is_position(text) && text.parse::<Position>().unwrap().peg_of() == [1, 0, 0], "{text}");
        }
        for (text, cause) in [
            ("[[1,2],[],[]]", "disc 2 lies on the smaller disc 1"),
            ("[[2,1],[1],[]]", "on peg B, disc 1 is repeated"),
            ("[[2,1,0],[],[]]", "from 1 to 3, found \"0\""),
            ("[[2,1],[]]", "3 to 26 pegs, found 2"),
            ("[[1],[],[]", "expected a list"),
            ("[[1],[],[]] [[],[],[1]]", "after the position"),
        ] {
            assert!(text.parse::<Position>().unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
