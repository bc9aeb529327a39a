//! SteinLib's format. The points are the `T` nodes; `DD` lines place those and other nodes.

use super::Entry;
use crate::{Error, Result};
use std::collections::HashMap;

pub(super) fn is_stp(text: &str) -> bool {
    text.lines().any(|line| {
        let words: Vec<String> = line.split_whitespace().take(2).map(str::to_lowercase).collect();
        words == ["33d32945", "stp"] || words == ["section", "terminals"]
    })
}

pub(super) fn parse(text: &str) -> Result<Vec<Entry>> {
    let (mut declared, mut terminals, mut places) = (None, Vec::new(), HashMap::new());
    let mut open_section = None;
    for (line, number) in text.lines().zip(1..) {
        let place = format!("line {number}");
        let words: Vec<&str> = line.split('#').next().unwrap_or("").split_whitespace().collect();
        let Some((keyword, rest)) = words.split_first() else { continue };
        match (keyword.to_lowercase().as_str(), rest) {
            ("section", _) => open_section = Some(place),
            ("end", []) => open_section = None,
            ("terminals", &[count]) => declared = Some((place, count)),
            ("t", &[node]) => terminals.push((place, node)),
            ("dd", &[node, x, y]) => {
                let earlier = places.insert(node, (place.clone(), x, y));
                if let Some((earlier, ..)) = earlier {
                    return Err(Error::input(place, format!("node {node} was already placed on {earlier}")));
                }
            }
            ("t" | "dd" | "ddd", _) => return Err(Error::input(place, "expected `T node` or `DD node x y`")),
            _ => {}
        }
    }
    if let Some(place) = open_section {
        return Err(Error::input(place, "this section has no End; the file may be cut short"));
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
