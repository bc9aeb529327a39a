//! `[[1, 2], ...]` or `[{"x": 1, "y": 2}, ...]`, alone or under the key `points`.

use super::Entry;
use crate::{Error, Result};
use serde_json::Value;

/// The JSON in `text`, if it opens as JSON does. Comments and title lines may come first.
pub(super) fn document(text: &str) -> Option<Result<Value>> {
    let is_aside = |line: &str| line.trim_start().starts_with('#');
    let lines: Vec<&str> = text.lines().map(|line| if is_aside(line) { "" } else { line }).collect();
    let is_title = |line: &str| line.trim().chars().next().is_none_or(char::is_alphabetic);
    let first = lines.iter().position(|line| !is_title(line))?;
    let body = lines[first..].join("\n");
    let mut symbols = body.chars().filter(|symbol| !symbol.is_whitespace());
    // `[1, 2]` on each line, and `[(1, 2), (3, 4)]`, are left to the table reader.
    if !matches!((symbols.next()?, symbols.next()?), ('[', '[' | '{' | ']') | ('{', '"' | '}')) {
        return None;
    }
    let values: std::result::Result<Vec<Value>, _> = serde_json::Deserializer::from_str(&body).into_iter().collect();
    Some(match values {
        Ok(mut values) if values.len() == 1 && values[0].get("x").is_none() => Ok(values.remove(0)),
        Ok(one_point_a_line) => Ok(Value::Array(one_point_a_line)),
        Err(cause) => Err(Error::input(format!("line {}", first + cause.line()), format!("this is not JSON: {cause}"))),
    })
}

pub(super) fn parse(document: &Value) -> Result<Vec<Entry>> {
    let list = document.get("points").unwrap_or(document).as_array();
    let list =
        list.ok_or_else(|| Error::input("the JSON", "expected a list of points, or one under the key \"points\""))?;
    let entries = list.iter().zip(1..).map(|(item, number)| {
        let place = format!("point {number}");
        let key = |lower, upper| item.get(lower).or(item.get(upper));
        let pair = match item.as_array().map(Vec::as_slice) {
            Some([x, y]) => Some((x, y)),
            _ => key("x", "X").zip(key("y", "Y")),
        };
        let (x, y) = pair.ok_or_else(|| Error::input(&place, "expected [x, y], or an object with \"x\" and \"y\""))?;
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        Entry::read(place, &text(x), &text(y))
    });
    entries.collect()
}
