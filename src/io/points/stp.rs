//! SteinLib's format. The points are the `T` nodes, or every node where none is listed; `DD` lines place them.

use super::{Entry, columns::NO_OBSTACLES};
use crate::{Error, Result};
use std::collections::HashMap;

fn opens_with(line: &str, openings: &[[&str; 2]]) -> bool {
    let words: Vec<String> = line.split_whitespace().take(2).map(str::to_lowercase).collect();
    openings.iter().any(|opening| words == opening)
}

const MAGIC: [&str; 2] = ["33d32945", "stp"];

pub(super) fn is_stp(text: &str) -> bool {
    text.lines().any(|line| opens_with(line, &[MAGIC, ["section", "terminals"], ["section", "coordinates"]]))
}

pub(super) fn parse(text: &str, notes: &mut Vec<String>) -> Result<Vec<Entry>> {
    let (mut declared, mut nodes, mut terminals, mut placed) = (None, None, Vec::new(), Vec::new());
    let (mut places, mut open_section, mut has_terminals) = (HashMap::new(), None::<(String, String)>, false);
    let mut lines = text.lines().zip(1..);
    for (line, number) in lines.by_ref() {
        let place = format!("line {number}");
        let words: Vec<&str> = line.split('#').next().unwrap_or("").split_whitespace().collect();
        let Some((keyword, rest)) = words.split_first() else { continue };
        let section = open_section.as_ref().map_or("", |(_, name)| name);
        match (keyword.to_lowercase().as_str(), rest) {
            ("eof", []) => break,
            ("section", _) if open_section.is_some() => break,
            ("section", name) => {
                has_terminals |= name.concat().eq_ignore_ascii_case("terminals");
                open_section = Some((place, name.concat().to_lowercase()));
            }
            ("end", []) => open_section = None,
            _ if section.starts_with("comment") => {}
            ("obstacles", ["0"]) => {}
            (keyword, _) if keyword == "obstacles" || section == "obstacles" => {
                return Err(Error::input(place, NO_OBSTACLES));
            }
            (keyword, _) if ["tp", "md"].contains(&keyword) => {
                return Err(Error::input(
                    place,
                    "prizes and limits on degrees are not read; remove them to solve for the points alone",
                ));
            }
            ("edges" | "arcs", &[count]) if count != "0" => {
                notes.push(format!("{place}: the graph is not read; the tree may run anywhere in the plane"));
            }
            ("nodes", &[count]) => nodes = Some((place, count)),
            ("terminals", &[count]) => declared = Some((place, count)),
            ("t", &[node]) => terminals.push((place, node.trim_start_matches('0'))),
            ("dd", &[node, x, y]) => {
                placed.push((place.clone(), node.trim_start_matches('0')));
                if let Some((earlier, ..)) = places.insert(node.trim_start_matches('0'), (place.clone(), x, y)) {
                    return Err(Error::input(place, format!("node {node} was already placed on {earlier}")));
                }
            }
            ("t" | "d" | "dd" | "ddd", _) => return Err(Error::input(place, "expected `T node` or `DD node x y`")),
            _ => {}
        }
    }
    if let Some((place, _)) = open_section {
        return Err(Error::input(place, "this section has no End; the file may be cut short"));
    }
    if let Some((_, number)) = lines.find(|(line, _)| opens_with(line, &[MAGIC])) {
        notes.push(format!("line {number}: another problem starts after EOF, and is not read"));
    }
    if !has_terminals && terminals.is_empty() {
        (declared, terminals) = (nodes, placed);
    }
    if let Some((place, count)) = declared.filter(|(_, count)| count.parse() != Ok(terminals.len())) {
        return Err(Error::input(
            place,
            format!("{count} terminals are announced, but {} are listed", terminals.len()),
        ));
    }
    let entries = terminals.into_iter().map(|(place, node)| match places.get(node) {
        Some((place, x, y)) => Entry::read(place.clone(), x, y),
        None => Err(Error::input(place, format!("terminal {node} has no DD line to give its coordinates"))),
    });
    entries.collect()
}
