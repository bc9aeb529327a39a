//! Points a line each, as people and spreadsheets write them, with or without OR-Library's counts.

use super::{
    Decimal, Entry, columns,
    rows::{self, Row, Rows, has_digit},
};
use crate::{
    Error, Result,
    io::{table::is_total, tokens::quoted},
};
use itertools::Itertools;

/// Labels of rows that describe the others, besides totals.
const STATISTICS: [&str; 11] =
    ["mean", "average", "avg", "median", "centroid", "min", "max", "minimum", "maximum", "count", "std"];

/// Names of the number of points.
const COUNTS: [&str; 6] = ["numpins", "numpoints", "numterminals", "netdegree", "numberofpoints", "numberofpins"];

fn is_number(field: &str) -> bool {
    Decimal::parse(field).is_some()
}

/// How many fields come before a row's last two, if those are numbers and the first is not.
fn label_fields(row: &Row) -> Option<usize> {
    let count = row.fields.len().checked_sub(2)?;
    (count > 0 && !is_number(&row.fields[0]) && row.fields[count..].iter().all(|field| is_number(field)))
        .then_some(count)
}

/// Makes a label of several words one field, as in `PIN a 2 3`.
fn join_labels(data: &mut [Row]) -> Result<()> {
    let Some(counts) = data.iter().map(label_fields).collect::<Option<Vec<_>>>() else { return Ok(()) };
    // `pin 1 2 3` has a number in its label. With different words before them, the three may be coordinates.
    let has_numbers =
        data.iter().zip(&counts).any(|(row, &count)| row.fields[..count].iter().any(|field| is_number(field)));
    if has_numbers && (data.len() < 2 || !data.iter().map(|row| &row.fields[0]).all_equal()) {
        return Ok(());
    }
    if counts.len() > 2 && counts[0] > counts[1] && counts[1..].iter().all_equal() {
        return Err(Error::input(
            data[0].place(),
            "this may be a title or a point; start a title with #, or make the label one word",
        ));
    }
    for (row, count) in data.iter_mut().zip(counts) {
        let label = row.fields.drain(..count).join(" ");
        row.fields.insert(0, label);
    }
    Ok(())
}

/// The columns of x and y, and the number of columns, of a table without a header.
fn guess_columns(data: &[Row], notes: &mut Vec<String>) -> ([usize; 2], usize) {
    if data.iter().all(|row| row.fields.len() == 3 && !row.fields[0].is_empty() && !is_number(&row.fields[0])) {
        return ([1, 2], 3);
    }
    let points = || data.iter().filter(|row| row.count().is_none());
    let ids = points().map(|row| Decimal::parse(&row.fields[0]).filter(|_| row.fields.len() == 3)?.as_count());
    if points().count() > 2
        && [0, 1].into_iter().any(|first| ids.clone().zip(first..).all(|(id, next)| id == Some(next)))
    {
        notes.push("the first column counts up, so it is read as the points' numbers".into());
        return ([1, 2], 3);
    }
    ([0, 1], 2)
}

/// The points of some rows. A total is left out if it is one for certain, and refused if it may be one.
fn entries(rows: &[Row], columns: [usize; 2], width: usize, notes: &mut Vec<String>) -> Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    let labels = |row: &Row| {
        row.fields
            .iter()
            .enumerate()
            .filter(|(at, field)| !columns.contains(at) && !is_number(field))
            .map(|(_, field)| field)
            .join(" ")
    };
    for (at, row) in rows.iter().enumerate() {
        let (label, entry) =
            (row.fields.iter().find(|field| !is_number(field)).map_or("", String::as_str), row.entry(columns, width));
        let sum = |axis: usize| {
            entries.iter().try_fold(0i128, |sum, entry| sum.checked_add(entry.coordinates[axis].scaled()))
        };
        let is_sum =
            || entry.as_ref().is_ok_and(|entry| (0..2).all(|axis| sum(axis) == Some(entry.coordinates[axis].scaled())));
        let is_last = at + 1 == rows.len() && at > 0;
        if is_total(label) && (is_sum() || is_last && entry.is_err()) {
            notes.push(format!("{}: the total is no point, and is left out", row.place()));
            continue;
        }
        // An unnamed or oddly named last row that holds the sums is most likely a total too.
        let is_odd_one = || {
            let lengths = || rows[..at].iter().map(|row| labels(row).trim().len());
            let own = labels(row).trim().len();
            own == 0 && lengths().all(|length| length > 0) || lengths().all(|length| length + 1 < own)
        };
        if is_total(label) && (is_last || !label.contains(' '))
            || STATISTICS.contains(&label.to_lowercase().as_str()) && at > 1
            || is_last && at > 1 && is_sum() && is_odd_one()
        {
            let cause = format!(
                "the row {} may be a point, or sum up the others; delete it, or name it as the points are",
                quoted(&row.fields.join(","))
            );
            return Err(Error::input(row.place(), cause));
        }
        if is_last && at > 2 && is_sum() {
            notes.push(format!("{}: this is the sum of the rows above, and is read as a point", row.place()));
        }
        entries.push(entry?);
    }
    Ok(entries)
}

pub(super) fn parse(text: &str, notes: &mut Vec<String>) -> Result<Vec<Vec<Entry>>> {
    let Rows { rows: mut preamble, comments } = rows::read(text)?;
    // Right under `x,y`, a row with a digit in it is a point, however it is mangled.
    let follows_header = |index: usize| index > 0 && preamble[index - 1].is_plain_header();
    let is_data = |&index: &usize| {
        !preamble[index].is_text()
            || follows_header(index) && preamble[index].fields.iter().any(|field| has_digit(field))
    };
    let mut first = (0..preamble.len()).find(is_data).unwrap_or(preamble.len());
    // Words and then two numbers are not dropped as a title, unless a count or a header stands below them.
    if preamble.get(first).is_none_or(|row| row.count().is_none()) {
        first -= preamble[..first].iter().rev().take_while(|row| label_fields(row).is_some()).count();
    }
    let mut data = preamble.split_off(first);
    let width = data.iter().map(|row| row.fields.len()).max().unwrap_or(usize::MAX);
    // A title may mention x and y too, but it does not have the shape of the rows below it.
    let fits = |row: &&Row| row.columns().is_some_and(|[x, y]| x.max(y) < width || row.fields.len() <= 3);
    let above = comments.iter().filter(|comment| data.first().is_some_and(|row| comment.line < row.line));
    let commented = above.map(without_hash).rfind(|row| row.is_plain_header() && row.fields.len() == width);
    let header = preamble.iter().rfind(fits).or(commented.as_ref());
    let (columns, width) = match header.and_then(|row| Some((row.columns()?, row.fields.len()))) {
        Some(named) => named,
        None => {
            let counts = data.iter().take_while(|row| row.count().is_some()).count();
            join_labels(&mut data[counts..])?;
            guess_columns(&data, notes)
        }
    };
    for row in comments.into_iter().filter(|row| header.is_none_or(|header| row.line > header.line)) {
        // Without a header, `# 1 2` is a point that was commented out.
        if columns.contains(&0) || row.fields[0] == "#" && header.is_none() || row.entry(columns, width).is_err() {
            continue;
        }
        if row.fields[0].starts_with("# ") {
            notes.push(format!(
                "{}: this is skipped as a comment; if it is a point, write its name without \"# \"",
                row.place()
            ));
        } else {
            notes.push(format!(
                "{}: this is read as a point named {}; a comment starts with \"# \"",
                row.place(),
                quoted(&row.fields[0])
            ));
            data.push(row);
        }
    }
    data.sort_by_key(|row| row.line);
    if let Some(header) = header {
        let points = data.iter().filter(|row| !row.fields.iter().any(|field| is_total(field)));
        let values = points.flat_map(|row| header.fields.iter().map(String::as_str).zip(row.fields.iter().cloned()));
        columns::check_ignored(values, notes).map_err(|cause| Error::input(header.place(), cause))?;
    }
    let problems = problems(&data, |rows| entries(rows, columns, width, notes))?;
    match (preamble.iter().filter_map(|row| Some((row, announced(row)?))).exactly_one(), &problems[..]) {
        (Ok((row, count)), [points]) if count != points.len() => {
            Err(Error::input(row.place(), format!("{count} points are announced, but {} follow", points.len())))
        }
        _ => Ok(problems),
    }
}

/// The count in a line such as `NumPins = 3`.
fn announced(row: &Row) -> Option<usize> {
    let line = row.fields.concat().to_lowercase();
    let (name, count) = line.split_once([':', '='])?;
    COUNTS.contains(&name.replace('_', "").as_str()).then(|| count.parse().ok())?
}

/// A comment as the header that it may be, as in `# x y`.
fn without_hash(comment: &Row) -> Row {
    let fields = comment.fields.iter().map(|field| field.trim_start_matches(['#', ' ']).to_owned());
    Row { line: comment.line, fields: fields.filter(|field| !field.is_empty()).collect() }
}

/// Cuts rows into problems at their counts, if they have any.
fn problems(data: &[Row], mut entries: impl FnMut(&[Row]) -> Result<Vec<Entry>>) -> Result<Vec<Vec<Entry>>> {
    let announced = match data {
        [first, second, ..] if second.count().is_some() => first.count(),
        _ => None,
    };
    if data.first().and_then(Row::count).is_none() {
        return Ok(vec![entries(data)?]);
    }
    let mut problems = Vec::new();
    let mut rest = &data[usize::from(announced.is_some())..];
    while let Some((head, tail)) = rest.split_first() {
        let listed = tail.iter().take_while(|row| row.count().is_none()).count();
        if head.count() != Some(listed) {
            let cause = format!(
                "found only {}: a point needs x and y, and if it is a count, {listed} points follow",
                head.fields[0]
            );
            return Err(Error::input(head.place(), cause));
        }
        problems.push(entries(&tail[..listed])?);
        rest = &tail[listed..];
    }
    match announced {
        Some(count) if count != problems.len() => {
            Err(Error::input(data[0].place(), format!("{count} problems are announced, but {} follow", problems.len())))
        }
        _ => Ok(problems),
    }
}
