//! What each `optile steiner` command prints and writes about one set of points.

use crate::cli::Exit;
use itertools::Itertools;
use optile::{
    Board, Result,
    io::render::steiner::{Drawing, tree_svg},
    runtime::write_atomic,
    steiner::{Certified, Instance, Played, Reduced, SectionFive, Tree, TreeAnswer, Walk},
};
use serde_json::{Value, json};
use std::path::Path;

pub(super) enum Answer {
    Tree { found: TreeAnswer, asked: Option<u64> },
    Reduced(Reduced),
    Certified(Certified),
    Played(Played),
}

/// What `--out` writes, by the ending of the file's name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Json,
    Csv,
    Svg,
    Html,
}

impl Format {
    pub(super) fn of(path: &Path, json: bool) -> Self {
        match path.extension().map(|ending| ending.to_ascii_lowercase()).as_ref().and_then(|ending| ending.to_str()) {
            Some("svg") => Self::Svg,
            Some("html" | "htm") => Self::Html,
            Some("csv") if !json => Self::Csv,
            _ => Self::Json,
        }
    }
}

impl Answer {
    pub(super) fn json(&self, id: usize) -> Value {
        let mut json = match self {
            Self::Tree { found, .. } => json!(found),
            Self::Reduced(reduced) => json!(reduced),
            Self::Certified(certified) => json!(certified),
            Self::Played(played) => json!(played),
        };
        json["id"] = id.into();
        json
    }

    pub(super) fn exit(&self) -> Exit {
        let yes = match self {
            Self::Tree { found, .. } => Some(found.within_length != Some(false)),
            Self::Reduced(_) => Some(true),
            Self::Certified(certified) => certified.certificate.within_k.filter(|_| certified.stopped.is_none()),
            Self::Played(played) => Some(played.fault.is_none()),
        };
        yes.map_or(Exit::Stopped, |yes| if yes { Exit::Answered } else { Exit::No })
    }

    pub(super) fn text(&self) -> String {
        let mut lines = Vec::new();
        match self {
            Self::Tree { found, asked } => {
                lines.push(format!("Steiner length {}, with these edges:", found.steiner_length));
                lines.extend(edges(&found.tree).map(|edge| format!("  {edge}")));
                lines.extend(asked.zip(found.within_length).map(|(length, within)| {
                    format!("A tree of length at most {length} {}.", if within { "exists" } else { "does not exist" })
                }));
            }
            Self::Reduced(Reduced { instance, hole, cycles, .. }) => {
                lines.extend([sizes(instance), format!("The hole is on {hole}. Cell (0, 0) is at the bottom left.")]);
                lines.extend(cycles.iter().map(|[a, c, b]| format!("Tiles go {a} -> {c} -> {b} -> {a}")));
            }
            Self::Certified(certified @ Certified { instance, certificate, .. }) => {
                let relation = if certificate.steiner_length <= certificate.length { "<=" } else { ">" };
                let agreement = match certified.agrees_with_steiner {
                    Some(true) => ", which agrees",
                    Some(false) => ", which differs, as c is not the paper's",
                    None => "",
                };
                lines.extend([
                    sizes(instance),
                    certified.summary(),
                    format!("The Steiner length is {} {relation} l{agreement}.", certificate.steiner_length),
                    format!("The paper's own solution has {} moves.", certified.paper_moves),
                ]);
                lines.extend(way_back(&certified.section_5, &certificate.blank_moves));
            }
            Self::Played(played) => {
                lines.extend([sizes(&played.instance), played.summary()]);
                lines.extend(played.section_5.iter().flat_map(|found| way_back(found, &played.blank_moves)));
            }
        }
        lines.join("\n")
    }

    /// The command has already refused a picture of what has none.
    pub(super) fn write(&self, path: &Path, format: Format, id: usize) -> Result<()> {
        let draw = |drawing: Drawing| if format == Format::Svg { drawing.svg() } else { drawing.html() };
        let content = match (format, self) {
            (Format::Csv, _) => return write_row(path, &self.json(id)),
            (Format::Json, Self::Certified(certified)) => format!("{}\n", json!(certified.certificate)),
            (Format::Json, _) | (_, Self::Reduced(_)) => format!("{}\n", self.json(id)),
            (_, Self::Tree { found, .. }) => tree_svg(found),
            (_, Self::Certified(certified)) => draw(certified.into()),
            (_, Self::Played(played)) => draw(played.into()),
        };
        write_atomic(path, |file| file.write_all(content.as_bytes()))
    }
}

fn sizes(instance: &Instance) -> String {
    let (length, c, n, k) = (instance.length(), instance.c(), instance.n(), instance.k());
    format!("|P| = {}, l = {length}, c = {c}, n = {n}, k = {k}", instance.points().len())
}

fn edges(tree: &Tree) -> impl Iterator<Item = String> {
    tree.edges().iter().map(|[from, to]| format!("{from}-{to}"))
}

fn way_back(found: &SectionFive, walk: &Walk) -> [String; 6] {
    let compare = |name: &str, value: u64, bound_name: &str, bound: f64| {
        format!("  {name} = {value} {} {bound_name} = {bound}", if value as f64 <= bound { "<=" } else { ">" })
    };
    [
        "From these moves back to a tree (R: the cells visited; R': those alike in s and t):".into(),
        compare("|R'|", found.r_prime, "k/2", found.half_k),
        compare("|R \\ R'|", found.r_minus_r_prime, "c/2", found.half_c),
        compare("|R|", found.r, "(l+1)c", found.r_bound_within_k as f64),
        format!("  The tree has length {}: {}", found.tree_length, edges(&found.tree).join(", ")),
        format!("Moves of the hole (u raises y): {}", if walk.is_empty() { "none".into() } else { walk.compact() }),
    ]
}

/// A header and one row. Lists stay JSON, and what is nested deeper is left to the JSON file.
fn write_row(path: &Path, json: &Value) -> Result<()> {
    let fields = || json.as_object().into_iter().flatten().filter(|(_, value)| !value.is_object());
    write_atomic(path, |file| {
        let mut table = csv::Writer::from_writer(file);
        table.write_record(fields().map(|(name, _)| name))?;
        table
            .write_record(fields().map(|(_, value)| value.as_str().map_or_else(|| value.to_string(), String::from)))?;
        table.flush()
    })
}

pub(super) fn write_board(path: &Path, board: &Board) -> Result<()> {
    let mut rows = board.tiles().chunks(board.size().width());
    write_atomic(path, |file| rows.try_for_each(|row| writeln!(file, "{}", row.iter().join(" "))))
}
