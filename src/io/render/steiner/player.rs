//! The page that plays the reduction. It holds the walk as straight runs, so its size does not follow the board's.

use super::{picture, scene::Scene};
use crate::io::render::escape;
use hashbrown::HashMap;
use itertools::Itertools;
use serde_json::json;

const PAGE: &str = include_str!("player.html");
const SCRIPT: &str = include_str!("player.js");

pub(super) fn page(scene: &Scene) -> String {
    let data = json!({
        "instance": scene.instance,
        "tree": scene.tree,
        "treeLength": scene.tree.length(),
        "steinerLength": scene.steiner_length,
        "runs": scene.runs().map(|run| (run.from, run.to, u8::from(run.outward))).collect_vec(),
        "turns": turns(scene),
        "solves": scene.solves,
        "lowerBound": scene.lower_bound,
        "caption": scene.caption,
    });
    // Odd parts name what goes there. One pass keeps any text from being read as such a name.
    let parts = PAGE.split("@@").enumerate().map(|(index, part)| match part {
        _ if index % 2 == 0 => part.into(),
        "title" => escape(&scene.title()),
        "picture" => picture::solution(scene),
        "script" => SCRIPT.into(),
        _ => data.to_string().replace('<', "\\u003c"),
    });
    parts.collect()
}

/// For each gadget, the move that first shifts one of its tiles, and the move after the last such.
fn turns(scene: &Scene) -> Vec<Option<(usize, usize)>> {
    let gadgets = scene.instance.gadgets();
    let cells =
        gadgets.iter().enumerate().flat_map(|(index, gadget)| [gadget.a, gadget.b, gadget.c].map(|cell| (cell, index)));
    let gadget_on: HashMap<_, _> = cells.collect();
    let mut turns = vec![None; gadgets.len()];
    for (number, cell) in (1..).zip(scene.walk.cells(scene.instance.hole())) {
        if let Some(&index) = gadget_on.get(&cell) {
            turns[index].get_or_insert((number, 0)).1 = number + 1;
        }
    }
    turns
}
