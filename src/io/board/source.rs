//! Turns a stream's text into lines that have content, with one line of look-ahead.

use super::{
    record::{self, Columns, Record},
    row::{self, Row},
};
use crate::{
    Error, Size,
    io::{
        text::{Lines, MAX_LINE_BYTES},
        tokens::split_comment,
    },
};

/// The comments that say something about the boards.
const HEEDED_COMMENTS: [&str; 3] = ["goal", "size", "this puzzle is"];

/// A line that is not blank or a comment. Brackets that span lines make them one.
pub(super) struct Line {
    pub number: usize,
    pub text: String,
    pub rows: Vec<Row>,
    /// In place of rows: whole boards with their ids, or why the line cannot be read.
    pub records: Option<Result<Vec<Record>, String>>,
    pub follows_gap: bool,
}

impl Line {
    /// Its only row, unless it is a whole board or prose.
    pub(super) fn plain_row(&self) -> Option<&Row> {
        self.rows.first().filter(|row| self.rows.len() == 1 && !row.is_prose())
    }

    /// Whether it starts with these words, however they are spaced.
    pub(super) fn opens(&self, heading: &str) -> bool {
        let mut marks = self.text.chars().filter(|&mark| !mark.is_whitespace() && mark != '"');
        let mut wanted = heading.chars().filter(|&mark| mark != ' ');
        wanted.all(|wanted| marks.next().is_some_and(|mark| mark.eq_ignore_ascii_case(&wanted)))
    }

    /// Cuts its separator-free rows, if that is what they are, into cells.
    pub(super) fn unpack(&mut self, size: Option<Size>) {
        row::unpack_rows(&mut self.rows, &self.text, size);
    }
}

pub(super) struct Source {
    pub lines: Lines,
    pub lines_read: usize,
    /// What ended the stream early.
    pub failure: Option<Error>,
    ended: bool,
    /// The last line of text, if it was read to close a bracket and turned out to stand alone.
    unread: Option<String>,
    /// The next line, once it has been looked at, with the comments before it.
    ahead: Option<(Option<Line>, Vec<String>)>,
    /// The latest header that names a table's columns.
    columns: Option<Columns>,
}

impl Source {
    pub(super) fn new(lines: Lines) -> Self {
        Self { lines, lines_read: 0, failure: None, ended: false, unread: None, ahead: None, columns: None }
    }

    pub(super) fn peek(&mut self) -> Option<&mut Line> {
        if self.ahead.is_none() {
            let mut comments = Vec::new();
            self.ahead = Some((self.read_line(&mut comments), comments));
        }
        self.ahead.as_mut()?.0.as_mut()
    }

    /// The next line, and the comments to heed before it, in lower case.
    pub(super) fn take(&mut self) -> (Option<Line>, Vec<String>) {
        self.peek();
        self.ahead.take().unwrap_or_default()
    }

    /// Leaves the rest of the stream unread.
    pub(super) fn end(&mut self) {
        (self.ended, self.unread, self.ahead) = (true, None, None);
    }

    fn read_text(&mut self) -> Option<String> {
        self.unread.take().or_else(|| {
            let line = if self.ended { None } else { self.lines.next() };
            let text = line.and_then(|line| line.map_err(|fault| self.failure = Some(fault)).ok());
            self.ended = text.is_none();
            self.lines_read += usize::from(!self.ended);
            text
        })
    }

    fn read_line(&mut self, comments: &mut Vec<String>) -> Option<Line> {
        let mut follows_gap = false;
        loop {
            let mut text = without_comment(self.read_text()?, comments);
            let number = self.lines_read;
            if row::is_rule(&text) {
                continue;
            }
            let records = if !self.close_brackets(&mut text, comments) {
                Some(Err("the brackets that start here do not match".into()))
            } else if row::is_past_the_limit(&text) {
                Some(Err(format!("this line is past the limit of {} cells", Size::MAX_CELLS)))
            } else {
                record::parse(&text, self.columns.as_ref())
            };
            let rows = if records.is_none() { row::split(&text, number) } else { Vec::new() };
            if matches!(&rows[..], [row] if row.is_prose()) {
                self.columns = Columns::of_header(&text).or(self.columns.take());
            }
            if records.is_some() || !rows.is_empty() {
                return Some(Line { number, text, rows, records, follows_gap });
            }
            follows_gap = true;
        }
    }

    /// Joins on the lines that carry on a bracket that `text` opens. Gives whether the brackets then match.
    fn close_brackets(&mut self, text: &mut String, comments: &mut Vec<String>) -> bool {
        let unclosed = |text: &str| -> isize {
            text.bytes().map(|byte| isize::from(b"[{".contains(&byte)) - isize::from(b"]}".contains(&byte))).sum()
        };
        let value = record::split_label(text).map_or(text.as_str(), |(_, value)| value);
        let is_bracketed = [text.as_str(), value].iter().any(|part| part.trim_start().starts_with(['[', '{']));
        let mut depth = if is_bracketed { unclosed(text) } else { 0 };
        while depth > 0 && text.len() <= MAX_LINE_BYTES {
            let Some(more) = self.read_text() else { break };
            if !carries_on(text, split_comment(&more).0) {
                self.unread = Some(more);
                break;
            }
            let more = without_comment(more, comments);
            depth += unclosed(&more);
            if !more.trim().is_empty() {
                text.extend([" ", more.trim()]);
            }
        }
        depth == 0
    }
}

/// Whether `next` goes on with the open bracket in `text`. One that was never closed must not swallow the batch.
fn carries_on(text: &str, next: &str) -> bool {
    let last = text.trim_end().chars().next_back().unwrap_or(' ');
    let is_row = last == ']' && next.starts_with('[') && !next.starts_with("[[");
    next.is_empty() || "[{,:".contains(last) || next.starts_with([' ', '\t', ',', ']', '}']) || is_row
}

fn without_comment(mut text: String, comments: &mut Vec<String>) -> String {
    let (content, comment) = split_comment(&text);
    let comment = comment.trim_matches(['#', ' ', '\t', '"', ',', ';']).to_lowercase();
    if HEEDED_COMMENTS.iter().any(|opening| comment.starts_with(opening)) {
        comments.push(comment);
    }
    text.truncate(content.len());
    text
}
