//! Points a line each, as people and spreadsheets write them, with or without OR-Library's counts.

use super::{Decimal, Entry};
use crate::{Error, Result, io::tokens};

/// A header's first column may be named `#`.
const NOT_COMMENTS: [&str; 2] = ["#,", "#;"];

struct Row {
    line: usize,
    fields: Vec<String>,
}

impl Row {
    fn place(&self) -> String {
        format!("line {}", self.line)
    }

    fn count(&self) -> Option<usize> {
        if let [only] = &self.fields[..] { Decimal::parse(only)?.as_count() } else { None }
    }

    fn entry(&self, [x, y]: [usize; 2], width: usize) -> Result<Entry> {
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
    fn columns(&self) -> Option<[usize; 2]> {
        let named = |axis: &str| {
            let has_word = |field: &String| {
                field.split(|c: char| !c.is_alphanumeric()).any(|word| word.eq_ignore_ascii_case(axis))
            };
            let exact = self.fields.iter().position(|field| field.eq_ignore_ascii_case(axis));
            exact.or_else(|| self.fields.iter().position(has_word))
        };
        Some([named("x")?, named("y")?]).filter(|[x, y]| x != y)
    }

    fn is_plain_header(&self) -> bool {
        ["x", "y"].iter().all(|axis| self.fields.iter().any(|field| field.eq_ignore_ascii_case(axis)))
    }

    /// Whether this is a title or a header. What may be a point with a slip in it is not.
    fn is_text(&self) -> bool {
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

fn has_digit(field: &str) -> bool {
    field.contains(|c: char| c.is_ascii_digit())
}

fn may_group_thousands(field: &str) -> bool {
    let parts = field.trim_start_matches(['-', '+']).split_once(',');
    parts.is_some_and(|(whole, rest)| (1..=3).contains(&whole.len()) && whole != "0" && rest.len() == 3)
}

fn split(line: &str) -> Vec<String> {
    let spaced_commas = line.split_whitespace().any(|word| word.starts_with(',') || word.ends_with(','));
    let all_numbers = line.split_whitespace().all(|word| Decimal::parse(word).is_some());
    let decimal_commas = all_numbers && !spaced_commas && line.split_whitespace().count() > 1;
    let delimiter = [';', '\t', '|', ','].into_iter().find(|&c| line.contains(c) && (c != ',' || !decimal_commas));
    let mut fields: Vec<String> = match delimiter {
        Some(delimiter) if !(delimiter == '\t' && spaced_commas) => tokens::fields(line, delimiter as u8),
        _ => line.split_whitespace().map(|word| word.trim_matches([',', '"', '\'']).into()).collect(),
    };
    if delimiter == Some('\t') && fields.iter().filter(|field| !field.is_empty()).count() == 2 && all_numbers {
        // Tabs that only line two numbers up.
        fields.retain(|field| !field.is_empty());
    }
    while fields.last().is_some_and(String::is_empty) {
        fields.pop();
    }
    fields
}

fn rows(text: &str) -> Vec<Row> {
    let mut rows = Vec::new();
    for (whole_line, line) in text.lines().zip(1..) {
        let trimmed = whole_line.trim_start();
        let is_row = NOT_COMMENTS.iter().any(|opening| trimmed.starts_with(opening));
        let content = if is_row { whole_line } else { tokens::split_comment(whole_line).0 };
        let bracketed = content.trim_start().starts_with(['(', '[', '{']) && !content.contains(char::is_alphabetic);
        let pieces = if bracketed { content.split(['(', ')', '[', ']', '{', '}']).collect() } else { vec![content] };
        rows.extend(
            pieces.into_iter().map(|piece| Row { line, fields: split(piece) }).filter(|row| !row.fields.is_empty()),
        );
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
    rows
}

pub(super) fn parse(text: &str) -> Result<Vec<Vec<Entry>>> {
    let rows = rows(text);
    // Right under `x,y`, a row with a digit in it is a point, however it is mangled.
    let follows_header = |index: usize| index > 0 && rows[index - 1].is_plain_header();
    let is_data = |&index: &usize| {
        !rows[index].is_text() || follows_header(index) && rows[index].fields.iter().any(|field| has_digit(field))
    };
    let (preamble, data) = rows.split_at((0..rows.len()).find(is_data).unwrap_or(rows.len()));
    let width = data.iter().map(|row| row.fields.len()).max().unwrap_or(0);
    // A title may mention x and y too, but it does not have the shape of the rows below it.
    let header = preamble.iter().rev().find_map(|row| {
        let columns = row.columns().filter(|&[x, y]| x.max(y) < width || row.fields.len() <= 3)?;
        Some((columns, row.fields.len()))
    });
    let is_label = |field: &String| field.starts_with(char::is_alphabetic);
    let labelled = data.iter().all(|row| row.fields.len() == 3 && is_label(&row.fields[0]));
    let (columns, width) = header.unwrap_or(if labelled { ([1, 2], 3) } else { ([0, 1], 2) });
    let entries = |rows: &[Row]| rows.iter().map(|row| row.entry(columns, width)).collect::<Result<Vec<_>>>();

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
