//! TSPLIB's format. The points are the lines `id x y` of its `NODE_COORD_SECTION`.

use super::Entry;
use crate::{Error, Result};

const SECTION: &str = "NODE_COORD_SECTION";

pub(super) fn is_tsp(text: &str) -> bool {
    text.lines().any(|line| line.trim().trim_end_matches([':', ' ']).eq_ignore_ascii_case(SECTION))
}

pub(super) fn parse(text: &str, notes: &mut Vec<String>) -> Result<Vec<Entry>> {
    let (mut entries, mut declared, mut in_section) = (Vec::new(), None, false);
    for (line, number) in text.lines().zip(1..) {
        let (line, place) = (line.split('#').next().unwrap_or("").trim(), format!("line {number}"));
        let (keyword, value) = line.split_once([':', ' ', '\t']).unwrap_or((line, ""));
        let value = value.trim_start_matches([':', ' ', '\t']);
        match keyword.to_uppercase().as_str() {
            "" => {}
            "EOF" => break,
            "DIMENSION" => declared = Some((place, value)),
            "EDGE_WEIGHT_TYPE" if !value.eq_ignore_ascii_case("MAN_2D") => {
                notes.push(format!("{place}: {value} is not read; distances are rectilinear"));
            }
            keyword if keyword.ends_with("_SECTION") => in_section = keyword == SECTION,
            _ if in_section => match line.split_whitespace().collect::<Vec<_>>()[..] {
                [_, x, y] => entries.push(Entry::read(place, x, y)?),
                _ => return Err(Error::input(place, "expected a node's number, x and y")),
            },
            _ => {}
        }
    }
    match declared.filter(|(_, count)| count.parse() != Ok(entries.len())) {
        Some((place, count)) => {
            Err(Error::input(place, format!("{count} nodes are announced, but {} are listed", entries.len())))
        }
        None => Ok(entries),
    }
}
