//! Lines of points, as people and spreadsheets write them, cut into fields.

use super::{Decimal, Entry, columns};
use crate::{
    Error, Result,
    io::{table::Csv, tokens::split_comment},
};

use itertools::Itertools;

/// A header's first column may be named `#`.
const NOT_COMMENTS: [&str; 2] = ["#,", "#;"];

/// Labels of a line that gives the area in which the points lie.
const AREAS: [&str; 7] = ["boundary", "bounds", "bbox", "region", "area", "die", "size"];

pub(super) struct Row {
    pub line: usize,
    pub fields: Vec<String>,
}

impl Row {
    pub(super) fn place(&self) -> String {
        format!("line {}", self.line)
    }

    pub(super) fn count(&self) -> Option<usize> {
        if let [only] = &self.fields[..] { Decimal::parse(only)?.as_count() } else { None }
    }

    pub(super) fn entry(&self, [x, y]: [usize; 2], width: usize) -> Result<Entry> {
        if self.fields.len() > width || self.fields.len() <= x.max(y) {
            let hint = if self.fields.len() > width { "; a header such as `id,x,y` says which to use" } else { "" };
            let found = self.fields.len();
            return Err(Error::input(
                self.place(),
                format!("expected {width} fields for a point, found {found}{hint}"),
            ));
        }
        if let Some(field) =
            [x, y].map(|index| &self.fields[index]).into_iter().find(|field| may_group_thousands(field))
        {
            let cause = format!("the comma in {field:?} may mark decimals or thousands; write a point, or no mark");
            return Err(Error::input(self.place(), cause));
        }
        Entry::read(self.place(), &self.fields[x], &self.fields[y])
    }

    /// The columns of x and y, if this is a header that names them.
    pub(super) fn columns(&self) -> Option<[usize; 2]> {
        let named = |axis: &str| {
            let has_word = |field: &String| {
                field.split(|c: char| !c.is_alphanumeric()).any(|word| word.eq_ignore_ascii_case(axis))
            };
            let exact = self.fields.iter().position(|field| field.eq_ignore_ascii_case(axis));
            // `from x` and `to x` are no single point.
            exact.or_else(|| self.fields.iter().positions(has_word).exactly_one().ok())
        };
        Some([named("x")?, named("y")?]).filter(|[x, y]| x != y)
    }

    pub(super) fn is_plain_header(&self) -> bool {
        ["x", "y"].iter().all(|axis| self.fields.iter().any(|field| field.eq_ignore_ascii_case(axis)))
    }

    /// Whether this is a title or a header. What may be a point with a slip in it is not.
    pub(super) fn is_text(&self) -> bool {
        let is_name = |field: &String| {
            let is_missing = ["nan", "inf", "infinity", "na", "n/a", "null", "none"].contains(&&*field.to_lowercase());
            field.starts_with(char::is_alphabetic) && !is_missing && !field.contains('=')
        };
        let is_word = |field: &&String| is_name(field) && field.chars().nth(1).is_some_and(char::is_alphabetic);
        let words = self.fields.iter().filter(is_word).count();
        match self.fields.iter().filter(|field| Decimal::parse(field).is_some()).count() {
            0 => words > 0 || self.fields.iter().all(|field| is_name(field) || !field.contains(char::is_alphanumeric)),
            1 => words > 0 && self.fields.iter().filter(|field| has_digit(field)).count() == 1,
            _ => words > 1,
        }
    }
}

pub(super) fn has_digit(field: &str) -> bool {
    field.contains(|c: char| c.is_ascii_digit())
}

fn may_group_thousands(field: &str) -> bool {
    let parts = field.trim_start_matches(['-', '+']).split_once(',');
    parts.is_some_and(|(whole, rest)| (1..=3).contains(&whole.len()) && whole != "0" && rest.len() == 3)
}

/// The fields of a line. A quoted one may go on in the lines that `more` gives; `None` if it never ends.
fn split(line: &str, csv: &mut Csv, more: impl FnMut() -> Option<String>) -> Option<Vec<String>> {
    let spaced_commas = line.split_whitespace().any(|word| word.starts_with(',') || word.ends_with(','));
    let all_numbers = line.split_whitespace().all(|word| Decimal::parse(word).is_some());
    let decimal_commas = all_numbers && !spaced_commas && line.split_whitespace().count() > 1;
    let delimiter = [';', '\t', '|', ','].into_iter().find(|&c| line.contains(c) && (c != ',' || !decimal_commas));
    let mut fields: Vec<String> = match delimiter {
        Some(delimiter) if !(delimiter == '\t' && spaced_commas) => csv.row(line, delimiter as u8, more)?,
        _ => line.split_whitespace().map(|word| word.trim_matches([',', '"', '\'']).into()).collect(),
    };
    if delimiter == Some('\t') && fields.iter().filter(|field| !field.is_empty()).count() == 2 && all_numbers {
        // Tabs that only line two numbers up.
        fields.retain(|field| !field.is_empty());
    }
    if let Some(pair) = named_pair(line) {
        return Some(pair);
    }
    while fields.last().is_some_and(String::is_empty) {
        fields.pop();
    }
    Some(fields)
}

/// The numbers of `x=1 y=2` or `x: 1, y: 2`.
fn named_pair(line: &str) -> Option<Vec<String>> {
    let words = line.split([' ', '\t', ',', ';', ':', '=']).filter(|word| !word.is_empty());
    match words.map(str::to_lowercase).collect_array()? {
        [first, x, second, y] if first == "x" && second == "y" && line.contains([':', '=']) => Some(vec![x, y]),
        _ => None,
    }
}

/// A text's rows, and the lines that are comments unless the table's columns show them to be rows or a header.
pub(super) struct Rows {
    pub rows: Vec<Row>,
    pub comments: Vec<Row>,
}

/// Pairs in brackets, each with its label if it has one: `(1, 2), (3, 4)` or `PIN a (2,3)`.
fn bracketed(content: &str, line: usize, csv: &mut Csv) -> Result<Option<Vec<Row>>> {
    let (opening, closing) = (['(', '[', '{'], [')', ']', '}']);
    let Some((name, _)) = content.split_once(opening).filter(|_| {
        content.trim_end().trim_end_matches([',', ';']).ends_with(closing) || !content.contains(char::is_alphabetic)
    }) else {
        return Ok(None);
    };
    let mut rows = Vec::new();
    for piece in content.split(closing) {
        let (label, inside) = piece.rsplit_once(opening).unwrap_or(("", piece));
        // In `array([[1, 2]`, the name is the list's.
        let label = if label.contains(opening) { "" } else { label };
        let (label, mut fields) =
            (label.trim_matches(|mark: char| !mark.is_alphanumeric()), split(inside, csv, || None).unwrap_or_default());
        if label.contains([',', ';', '\t'])
            || fields.len() == 1 && !label.is_empty()
            || !label.is_empty() && !fields.iter().any(|field| has_digit(field))
        {
            return Ok(None);
        }
        if !fields.is_empty() {
            fields.splice(..0, (!label.is_empty()).then(|| label.into()));
            rows.push(Row { line, fields });
        }
    }
    if columns::is_obstacle(name) {
        return Err(Error::input(format!("line {line}"), columns::NO_OBSTACLES));
    }
    if name.to_lowercase().split(|mark: char| !mark.is_alphabetic()).any(|word| AREAS.contains(&word)) {
        rows.clear();
    }
    Ok(Some(rows))
}

pub(super) fn read(text: &str) -> Result<Rows> {
    let (mut rows, mut comments, mut csv) = (Vec::new(), Vec::new(), Csv::default());
    let numbers = |fields: &[String]| fields.iter().filter(|field| Decimal::parse(field).is_some()).count();
    let mut lines = text.lines().zip(1..);
    while let Some((whole_line, line)) = lines.next() {
        let (mut content, comment) = split_comment(whole_line);
        if comment.starts_with('#') {
            let fields = split(whole_line, &mut csv, || None).unwrap_or_default();
            let is_header = NOT_COMMENTS.iter().any(|opening| whole_line.trim_start().starts_with(opening));
            // As in `pin #2,9,9`.
            let is_in_label = whole_line.contains([',', ';', '\t'])
                && numbers(&fields) > 1
                && numbers(&split(content, &mut csv, || None).unwrap_or_default()) < 2;
            if is_header || is_in_label && !content.is_empty() {
                content = whole_line;
            } else if content.is_empty() && !fields.is_empty() {
                comments.push(Row { line, fields });
            }
        }
        match bracketed(content, line, &mut csv)? {
            Some(pairs) => rows.extend(pairs),
            None => {
                let fields = split(content, &mut csv, || lines.next().map(|(text, _)| text.into()));
                let fields = fields
                    .ok_or_else(|| Error::input(format!("line {line}"), "the quote that opens here is never closed"))?;
                rows.extend((!fields.is_empty()).then_some(Row { line, fields }));
            }
        }
    }
    // Empty columns on the left of a sheet.
    let margin = rows.iter().map(|row| row.fields.iter().take_while(|field| field.is_empty()).count()).min();
    rows.iter_mut().for_each(|row| drop(row.fields.drain(..margin.unwrap_or(0))));

    // OR-Library puts a note, which may quote points, above a line of dashes and the count of problems.
    let is_rule = |row: &Row| row.fields.concat().len() > 2 && row.fields.concat().chars().all(|c| "-=:".contains(c));
    let note_end = rows.windows(2).position(|pair| is_rule(&pair[0]) && pair[1].count().is_some());
    if let Some(end) = note_end.filter(|_| rows[0].is_text()) {
        rows.drain(..end);
    }
    rows.retain(|row| !is_rule(row));
    rows.pop_if(|row| ["end", "eof"].iter().any(|word| word.eq_ignore_ascii_case(&row.fields.concat())));
    Ok(Rows { rows, comments })
}
