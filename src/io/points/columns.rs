//! Fields beside x and y that could change the answer.

use itertools::Itertools;
use std::collections::BTreeMap;

pub(super) const NO_OBSTACLES: &str =
    "the tree cannot be kept off obstacles; remove them to solve for the points alone";

pub(super) fn is_obstacle(name: &str) -> bool {
    ["obstacle", "blockage", "keepout"].iter().any(|word| name.to_lowercase().contains(word))
}

/// Refuses a field whose values differ and say that some rows are no points of the plane, and notes one that may
/// sort the rows into several problems. Each item is a field's name and one of its values.
pub(super) fn check_ignored<'a>(
    values: impl Iterator<Item = (&'a str, String)>,
    notes: &mut Vec<String>,
) -> Result<(), String> {
    let mut by_name = BTreeMap::<&str, Vec<String>>::new();
    values.for_each(|(name, value)| by_name.entry(name).or_default().push(value));
    for (name, _) in by_name.into_iter().filter(|(_, values)| !values.iter().all_equal()) {
        let lower = name.to_lowercase();
        let has = |known: &[&str]| lower.split(|mark: char| !mark.is_alphabetic()).any(|word| known.contains(&word));
        if has(&["z"]) {
            return Err(format!("the points differ in {name:?}, and only the plane is solved; remove that field"));
        } else if has(&["required", "steiner", "optional"])
            || lower.starts_with("is") && lower.ends_with("terminal")
            || is_obstacle(name)
        {
            return Err(format!(
                "{name:?} marks some points as no terminals; keep only the terminals, and remove that field"
            ));
        } else if has(&[
            "net", "problem", "instance", "group", "set", "case", "type", "kind", "layer", "weight", "terminal",
        ]) {
            notes.push(format!("the field {name:?} is not read; every point is a terminal of one tree"));
        }
    }
    Ok(())
}
