//! Says how two jobs differ, in terms of the options that a user gave.
//!
//! A field of a job's `spec` is named after its option, but for the few here, whose names on disk are released.

use itertools::Itertools;
use serde_json::Value;

/// Fields that are worth naming only if nothing else differs, since they follow from the others.
const DERIVED: [&str; 7] = ["input_checksum", "space", "key_len", "slots", "bipartite", "states", "start"];

/// Gives `None` for the same job. A missing field is an option that is not set, so options can be added to a job.
pub(super) fn between(stored: &Value, wanted: &Value) -> Option<String> {
    let keys = [stored, wanted].into_iter().filter_map(Value::as_object).flat_map(|spec| spec.keys());
    let differs = |key: &str| stored[key] != wanted[key] && (is_set(&stored[key]) || is_set(&wanted[key]));
    let mut changed: Vec<&str> = keys.map(String::as_str).filter(|key| differs(key)).sorted().dedup().collect();
    if changed.iter().any(|key| !DERIVED.contains(key)) {
        changed.retain(|key| !DERIVED.contains(key));
    }
    if changed.contains(&"puzzle") {
        changed = vec!["puzzle"];
    } else if changed.contains(&"size") {
        changed.retain(|&key| key != "goal");
    }
    (!changed.is_empty()).then(|| changed.iter().map(|&key| describe(key, &stored[key], &wanted[key])).join(", "))
}

fn is_set(value: &Value) -> bool {
    !matches!(value, Value::Null | Value::Bool(false))
}

fn describe(key: &str, there: &Value, here: &Value) -> String {
    let sentence = |subject: &str, show: fn(&Value) -> String| {
        format!("{subject} is {} there and {} here", show(there), show(here))
    };
    match key {
        "input_checksum" => "the boards, their ids or their goals are not the same there and here".into(),
        "partitions" if is_set(there) && is_set(here) => "option `partition` gives other patterns there".into(),
        "partitions" => sentence("option `partition`", |value| show(&is_set(value).into())),
        "boards" => sentence("the number of boards", show),
        "puzzle" => sentence("the puzzle", show),
        "first_goal" => sentence("option `goal`", show),
        "duplicate_pruning" | "symmetry" => sentence(&format!("option `no_{key}`"), |on| show(&(!is_set(on)).into())),
        "max_solutions" => sentence("the question", |most| match most.as_u64() {
            None => "one solution".into(),
            Some(0) => "option `count`".into(),
            Some(most) => format!("option `all` with option `max_solutions={most}`"),
        }),
        _ if DERIVED.contains(&key) => sentence(key, Value::to_string),
        _ => sentence(&format!("option `{key}`"), show),
    }
}

fn show(value: &Value) -> String {
    match value {
        Value::Null | Value::Bool(false) => "not set".into(),
        Value::Bool(true) => "set".into(),
        Value::Array(items) => format!("\"{}\"", items.iter().join(" ")),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn each_difference_is_told_as_the_option_behind_it() {
        let patterns = |mask: u64| json!({ "partitions": { "goal_cells": [[mask]], "plain": false } });
        for (there, here, said) in [
            (json!({ "within": null }), json!({ "any": false }), None),
            (json!({}), json!({ "any": true }), Some("option `any` is not set there and set here")),
            (patterns(62), patterns(30), Some("option `partition` gives other patterns there")),
            (patterns(62), json!({}), Some("option `partition` is set there and not set here")),
            (
                json!({ "symmetry": true, "space": "a" }),
                json!({ "symmetry": false, "space": "b" }),
                Some("option `no_symmetry` is not set there and set here"),
            ),
            (
                json!({ "size": "2x1", "goal": [1, 0] }),
                json!({ "size": "3x1", "goal": [1, 2, 0] }),
                Some(r#"option `size` is "2x1" there and "3x1" here"#),
            ),
            (
                json!({ "goal": [1, 0] }),
                json!({ "goal": [0, 1] }),
                Some(r#"option `goal` is "1 0" there and "0 1" here"#),
            ),
            (
                json!({ "max_solutions": 0 }),
                json!({ "max_solutions": null }),
                Some("the question is option `count` there and one solution here"),
            ),
            (
                json!({ "boards": 2, "input_checksum": "9d66" }),
                json!({ "boards": 2, "input_checksum": "d981" }),
                Some("the boards, their ids or their goals are not the same there and here"),
            ),
        ] {
            assert_eq!(between(&there, &here).as_deref(), said);
        }
    }
}
