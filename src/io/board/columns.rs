//! Boards in the rows of a table, with or without a header.

use super::{
    Goal,
    names::Role,
    record::{self, Field, Record},
};
use crate::io::{
    feed::Feed,
    table::{self, Csv, DELIMITERS},
    tokens::{quoted, split_comment, whole_number},
};
use itertools::Itertools;

/// Fewer numbered columns than this may as well head a grid.
const MIN_CELL_COLUMNS: usize = 6;
/// `1 2/3 0` is the shortest board that a field can hold.
const MIN_BOARD_BYTES: usize = 7;

#[derive(Default)]
pub(super) struct Table {
    csv: Csv,
    header: Option<Header>,
    /// Lines that were taken for comments though they may be rows, with their numbers.
    pub notes: Vec<(usize, String)>,
}

struct Header {
    delimiter: u8,
    width: usize,
    /// Each field's name, and its column, or its column for each cell.
    fields: Vec<(String, Role, Vec<usize>)>,
    /// It names the board's column, so each row must hold a board.
    is_certain: bool,
}

impl Table {
    /// Takes a line of words as the header of the rows below it, if it has columns.
    pub(super) fn offer_header(&mut self, text: &str) {
        let Some(delimiter) = table::delimiter(text) else { return };
        let header = Header::new(&self.csv.line(text, delimiter), delimiter);
        let is_comment = split_comment(text).0.is_empty();
        // A comment may describe the columns in words, and those below it need not be a table.
        if is_comment && header.fields.iter().any(|(name, ..)| name.trim_start_matches(['#', ' ']).contains(' ')) {
            return;
        }
        if header.is_certain || !is_comment && !self.has_header() {
            self.header = Some(header);
        }
    }

    /// Whether a header has named the column of the boards.
    pub(super) fn has_header(&self) -> bool {
        self.header.as_ref().is_some_and(|header| header.is_certain)
    }

    /// The record, if any, in the row that starts with this line. Gives `None` if it is no row of the table.
    pub(super) fn under_header(
        &mut self,
        number: usize,
        line: &str,
        feed: &mut Feed,
    ) -> Option<Result<Vec<Record>, String>> {
        let header = self
            .header
            .as_ref()
            .filter(|header| line.as_bytes().contains(&header.delimiter) || line.starts_with('"'))?;
        let content = split_comment(line).0;
        let mut taken = Vec::new();
        let more = || feed.next().inspect(|line| taken.push(line.clone())).map(|(_, text)| text);
        let row = if content.is_empty() {
            Some(self.csv.line(line, header.delimiter))
        } else {
            self.csv.row(line, header.delimiter, more)
        };
        let Some(mut row) = row else {
            feed.put_back(taken);
            return header.is_certain.then(|| Err("the quote that opens here is never closed".into()));
        };
        // Only a `#` with space on both sides starts a comment after a row.
        if let Some(at) = row.iter().position(|field| field.contains(" # ")).filter(|_| !line.ends_with('"')) {
            let mut before = row[..=at].to_vec();
            before[at] = before[at].split(" # ").next().unwrap_or_default().trim_end().into();
            if before.len() >= header.width && header.record(&before).is_some_and(|record| record.has_board()) {
                row = before;
            }
        }
        let record = header.record(&row);
        let has_board = record.as_ref().is_some_and(Record::has_board);
        if has_board && line.trim_start().starts_with("# ") {
            self.notes.push((
                number,
                format!("{} was skipped as a comment; if it is a row, quote its first field", quoted(line)),
            ));
            return None;
        }
        // A faulty row is reported. The rows of a grid, another header and a comment are no rows of this table.
        let is_grid = || {
            row.iter().all(|field| field.len() < 3 || whole_number(field).is_some())
                && header.fields.iter().all(|field| field.2.len() == 1)
        };
        let is_meant = || {
            let is_full = row.len() >= header.width && !content.is_empty();
            header.is_certain && is_full && !is_grid() && !Header::new(&row, header.delimiter).is_certain
        };
        match record {
            Some(record) if has_board => Some(Ok(vec![record])),
            Some(_) if is_meant() && row.iter().any(|field| table::is_total(field)) => Some(Ok(Vec::new())),
            Some(record) if is_meant() => Some(Ok(vec![record])),
            _ => {
                feed.put_back(taken);
                None
            }
        }
    }

    /// A row whose id starts with `#`, as in `#2,1 2/3 0`. With a space after the `#`, it is a comment.
    pub(super) fn with_hash_id(&mut self, line: &str, feed: &mut Feed) -> Option<Record> {
        let line = line.split(" # ").next()?;
        let (id, rest) = line.trim_start_matches('"').strip_prefix('#')?.split_once([',', ';', '\t', ':'])?;
        if whole_number(id.trim_end_matches('"')).is_none() || id.contains(' ') {
            return None;
        }
        let after_colon = || unnamed_record(vec![format!("#{id}"), rest.trim().into()]).filter(|_| line.contains(':'));
        after_colon().or_else(|| self.without_header(line, feed)).filter(|record| record.fields[0].role == Role::Id)
    }

    /// A row in which one field is a whole board. An id may come before it, and a length after it.
    pub(super) fn without_header(&mut self, line: &str, feed: &mut Feed) -> Option<Record> {
        DELIMITERS.into_iter().chain(*b" ").find_map(|delimiter| {
            let mut pieces = line.split(char::from(delimiter));
            if pieces.clone().nth(1).is_none()
                || !line.contains('"') && pieces.all(|piece| piece.len() < MIN_BOARD_BYTES)
            {
                return None;
            }
            let mut taken = Vec::new();
            let more = || feed.next().inspect(|line| taken.push(line.clone())).map(|(_, text)| text);
            let record = self.csv.row(line, delimiter, more).and_then(unnamed_record);
            if record.is_none() {
                feed.put_back(taken);
            }
            record
        })
    }
}

fn unnamed_record(mut row: Vec<String>) -> Option<Record> {
    row.retain(|field| !field.is_empty());
    // A short flat list is more likely one row of the board.
    let is_board = |field: &String| record::whole(field).is_some_and(|rows| rows.len() > 1 || rows[0].cells.len() >= 9);
    let board = row.iter().position(is_board).filter(|_| row.len() > 1)?;
    let fields = row.into_iter().enumerate().map(|(at, value)| {
        let role = match at {
            _ if at == board => Role::Board,
            0 => Role::Id,
            _ if Goal::named(&value).is_some() => Role::Goal,
            _ if at == board + 1 && value.len() < MIN_BOARD_BYTES => Role::Length,
            _ => Role::Other,
        };
        Field { name: format!("field {}", at + 1), role, value }
    });
    Some(Record { fields: fields.collect() })
}

impl Header {
    fn new(names: &[String], delimiter: u8) -> Self {
        let is_digit = |mark: char| mark.is_ascii_digit();
        let stem = |at: &usize| {
            Some(names[*at].replace(is_digit, "").to_lowercase()).filter(|_| names[*at].contains(is_digit))
        };
        let mut fields: Vec<(String, Role, Vec<usize>)> = Vec::new();
        let mut groups: Vec<_> = (0..names.len()).into_group_map_by(stem).into_iter().collect();
        groups.sort_by_key(|(_, columns)| columns[0]);
        for (stem, mut columns) in groups {
            let Some(stem) = stem.filter(|_| columns.len() >= MIN_CELL_COLUMNS) else {
                let role = |at: usize| if names[at] == "#" { Role::Id } else { Role::of(&names[at]) };
                fields.extend(columns.into_iter().map(|at| (names[at].clone(), role(at), vec![at])));
                continue;
            };
            // `t1`, `t2` come in the order of their numbers, and `r1c1`, `r1c2` too.
            let numbers = |at: &usize| names[*at].split(|mark| !is_digit(mark)).filter_map(whole_number).collect_vec();
            if columns.iter().all(|at| numbers(at).len() == 1) || stem.starts_with('r') {
                columns.sort_by_key(numbers);
            }
            let role = Some(Role::of(&stem)).filter(|role| role.is_goal()).unwrap_or(Role::Board);
            fields.push((names[columns[0]].clone(), role, columns));
        }
        fields.retain(|(name, ..)| !name.is_empty());
        let has = |is_role: fn(Role) -> bool| fields.iter().any(|field| is_role(field.1));
        let is_of_cells = fields.iter().any(|field| field.2.len() > 1);
        // Numbered columns with nothing known beside them may head a grid.
        if is_of_cells
            && !has(|role| !matches!(role, Role::Board | Role::Other))
            && fields.iter().filter(|field| field.2.len() > 1).count() < 2
        {
            return Self { delimiter, width: names.len(), fields: Vec::new(), is_certain: false };
        }
        let is_certain = fields.len() > 1 && has(Role::is_start);
        let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        Self { delimiter, width, fields, is_certain }
    }

    fn record(&self, row: &[String]) -> Option<Record> {
        let fields = self.fields.iter().filter_map(|(name, role, columns)| {
            let cells: Option<Vec<&str>> = columns.iter().map(|&at| row.get(at).map(String::as_str)).collect();
            Some(Field { name: name.clone(), role: *role, value: cells?.join(",") })
                .filter(|field| !field.value.is_empty())
        });
        row.iter().skip(self.width).all(String::is_empty).then(|| Record { fields: fields.collect() })
    }
}
