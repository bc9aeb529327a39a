//! `[[1, 2], ...]` or `[{"x": 1, "y": 2}, ...]`, alone or under a key such as `points`.

use super::{Decimal, Entry, columns};
use crate::{
    Error, Result,
    io::json::{self, Json},
};

const LIST_KEYS: [&str; 5] = ["points", "terminals", "pins", "coordinates", "coords"];
const POINT_KEYS: [&str; 6] = ["pos", "position", "xy", "point", "coordinates", "coords"];

/// The points in `text`, if it is JSON. Comments and title lines may come first.
pub(super) fn parse(text: &str, notes: &mut Vec<String>) -> Option<Result<Vec<Entry>>> {
    // `[(1, 2), (3, 4)]` is left to the table reader, and so is a text that has points above its first bracket.
    let (above, from_bracket) = text.split_at(text.find(['[', '{'])?);
    let is_point = |line: &str| {
        !line.starts_with('#') && line.split([' ', ',']).filter(|word| word.parse::<f64>().is_ok()).count() > 1
    };
    let values = match json::document(text).filter(|_| !above.lines().any(is_point))? {
        Ok(values) => values,
        Err(_) if is_printed_list(from_bracket) => return None,
        Err(_) if !from_bracket[1..].trim_start().starts_with(['[', '{', '"', '\'']) => return None,
        Err(fault) => return Some(Err(Error::input(format!("line {}", fault.line), fault.cause))),
    };
    let list = match &values[..] {
        [only] => list(only).map_err(|cause| Error::input("the JSON", cause)),
        _ => Ok(values),
    };
    Some(list.and_then(|list| entries(&list, notes)))
}

/// Whether a text that is not JSON is whole nested lists of numbers, as NumPy prints them or C declares them.
fn is_printed_list(text: &str) -> bool {
    !text.contains(['"', '\'', ':']) && text.matches(['[', '{']).count() == text.matches([']', '}']).count()
}

/// The items that are points.
fn list(value: &Json) -> std::result::Result<Vec<Json>, String> {
    let fields = match value {
        Json::Object(fields) => fields,
        Json::List(items) if items.iter().all(Json::is_nested) => return Ok(items.clone()),
        Json::List(items) if items.len() > 2 => {
            return Err("expected a list of [x, y] pairs, and found bare values".into());
        }
        point => return Ok(vec![point.clone()]),
    };
    let has_items = |value: &Json| value.items().is_some_and(|items| !items.is_empty());
    if let Some((key, _)) = fields.iter().find(|(key, value)| columns::is_obstacle(key) && has_items(value)) {
        return Err(format!("{key:?}: {}", columns::NO_OBSTACLES));
    }
    let listed = value.field(&LIST_KEYS)?.or(value.field(&["nodes", "vertices"])?);
    match (listed, value.field(&["x"])?, value.field(&["y"])?) {
        (Some(Json::List(items)), ..) => Ok(items.clone()),
        (Some(named @ Json::Object(_)), ..) => list(named),
        (_, Some(Json::List(xs)), Some(Json::List(ys)))
            if xs.len() == ys.len() && fields.iter().all(|(key, _)| key != "z") =>
        {
            Ok(xs.iter().zip(ys).map(|(x, y)| Json::List(vec![x.clone(), y.clone()])).collect())
        }
        (None, Some(x), Some(_)) if !x.is_nested() => Ok(vec![value.clone()]),
        // Points by name.
        (None, None, None) if fields.len() > 2 && fields.iter().all(|(_, value)| value.is_nested()) => {
            Ok(fields.iter().map(|(_, point)| point.clone()).collect())
        }
        _ => Err("expected a list of points, or one under the key \"points\"".into()),
    }
}

fn entries(list: &[Json], notes: &mut Vec<String>) -> Result<Vec<Entry>> {
    let text = |value: &Json| value.scalar().unwrap_or("null".into());
    let fields = list.iter().flat_map(|item| if let Json::Object(fields) = item { &fields[..] } else { &[] });
    let others = fields.map(|(key, value)| (key.as_str(), text(value)));
    columns::check_ignored(others, notes).map_err(|cause| Error::input("the JSON", cause))?;
    let entries = list.iter().zip(1..).map(|(item, number)| {
        let place = format!("point {number}");
        let key = |name| item.field(&[name]).map_err(|cause| Error::input(&place, cause));
        let inner = item.field(&POINT_KEYS).map_err(|cause| Error::input(&place, cause))?;
        let pair = match item.items().or(inner.and_then(Json::items)) {
            Some([x, y]) => Some((x, y)),
            Some([Json::Text(label), x, y]) if Decimal::parse(label).is_none() => Some((x, y)),
            _ => key("x")?.zip(key("y")?),
        };
        let (x, y) = pair.ok_or_else(|| Error::input(&place, "expected [x, y], or an object with \"x\" and \"y\""))?;
        Entry::read(place, text(x).trim(), text(y).trim())
    });
    entries.collect()
}
