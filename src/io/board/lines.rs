//! Turns a stream's text into a queue of lines that have content, each known as rows or as whole records.

use super::{
    Goal,
    columns::Table,
    label::{Label, opens, solution_after_start, split_label},
    literal,
    names::Role,
    record::{self, Record},
    row::{self, Row},
    symbols,
};
use crate::{
    Size,
    io::{
        feed::Feed,
        json::{self, Json, NotJson},
        text::{Lines, MAX_LINE_BYTES},
        tokens::split_comment,
    },
};
use std::collections::VecDeque;

/// The comments that say something about the boards.
const HEEDED_COMMENTS: [&str; 6] = ["goal", "target", "the goal", "the target", "size", "this puzzle is"];

/// A line with content. A record or a bracket that spans lines makes them one.
#[derive(Default)]
pub(super) struct Line {
    pub number: usize,
    pub label: Option<Label>,
    /// Without its label and its comment.
    pub text: String,
    /// With its comment, if the `#` may be the blank.
    pub with_hash: Option<String>,
    pub rows: Vec<Row>,
    /// In place of rows: whole boards with their fields, or why the line cannot be read.
    pub records: Option<Result<Vec<Record>, String>>,
    pub follows_gap: bool,
}

impl Line {
    /// Its only row, unless it is a whole board, prose, or a labelled value.
    pub(super) fn plain_row(&self) -> Option<&Row> {
        self.rows.first().filter(|row| self.rows.len() == 1 && !row.is_prose())
    }

    pub(super) fn role(&self) -> Option<Role> {
        self.label.as_ref().map(|label| label.role)
    }

    /// Whether it has content only if its `#` is the blank.
    pub(super) fn is_comment(&self) -> bool {
        self.rows.is_empty() && self.records.is_none() && self.label.is_none()
    }

    pub(super) fn opens(&self, heading: &str) -> bool {
        opens(&self.text, heading)
    }

    /// Cuts its separator-free rows, if that is what they are, into cells.
    pub(super) fn unpack(&mut self, size: Option<Size>) {
        row::unpack_rows(&mut self.rows, &self.text, size);
    }
}

pub(super) struct LineQueue {
    pub feed: Feed,
    pub table: Table,
    size: Option<Size>,
    ahead: VecDeque<Line>,
    /// Comments to heed, in lower case, with their lines' numbers.
    comments: VecDeque<(usize, String)>,
    /// The number of the last line taken.
    taken: usize,
    heading: Option<Label>,
    /// A comment such as `# start` heads the last board, so `# goal` heads the next.
    comments_are_headings: bool,
    follows_gap: bool,
}

impl LineQueue {
    pub(super) fn new(lines: Lines, size: Option<Size>) -> Self {
        let (feed, table, ahead, comments) = (Feed::new(lines), Table::default(), VecDeque::new(), VecDeque::new());
        Self {
            feed,
            table,
            size,
            ahead,
            comments,
            taken: 0,
            heading: None,
            comments_are_headings: false,
            follows_gap: false,
        }
    }

    /// The line after `skipped` others, comments that may be rows included. Unless `wait`, only if it has arrived.
    pub(super) fn peek_any(&mut self, skipped: usize, wait: bool) -> Option<&Line> {
        while self.ahead.len() <= skipped && self.read(wait) {}
        self.ahead.get(skipped)
    }

    /// As [`Self::peek_any`], without comments.
    pub(super) fn peek_mut(&mut self, skipped: usize, wait: bool) -> Option<&mut Line> {
        while self.ahead.iter().filter(|line| !line.is_comment()).nth(skipped).is_none() && self.read(wait) {}
        self.ahead.iter_mut().filter(|line| !line.is_comment()).nth(skipped)
    }

    pub(super) fn peek(&mut self, skipped: usize) -> Option<&Line> {
        self.peek_mut(skipped, true).map(|line| &*line)
    }

    pub(super) fn take(&mut self) -> Option<Line> {
        self.peek(0);
        let line = std::iter::from_fn(|| self.ahead.pop_front()).find(|line| !line.is_comment());
        self.taken = line.as_ref().map_or(usize::MAX, |line| line.number);
        line
    }

    /// Drops lines as [`Self::peek_any`] counts them.
    pub(super) fn skip(&mut self, lines: usize) {
        self.taken = self.ahead.drain(..lines).next_back().map_or(self.taken, |line| line.number);
    }

    /// The next comment to heed, if it is no further on than the lines taken or, with `to_next`, than the next line.
    pub(super) fn comment(&mut self, to_next: bool) -> Option<String> {
        let last = if to_next { self.peek(0).map_or(usize::MAX, |line| line.number) } else { self.taken };
        self.comments.front().filter(|(number, _)| *number <= last)?;
        self.comments.pop_front().map(|(_, comment)| comment)
    }

    pub(super) fn would_wait(&self) -> bool {
        self.ahead.iter().all(Line::is_comment) && self.feed.would_wait()
    }

    /// Leaves the rest of the stream unread.
    pub(super) fn end(&mut self) {
        self.feed.end();
        self.ahead.clear();
    }

    /// Reads one line of text, and gives whether there was one.
    fn read(&mut self, wait: bool) -> bool {
        let next = if wait || !self.feed.would_wait() { self.feed.next() } else { return false };
        let Some((number, text)) = next else {
            // A goal that is announced and missing is a fault to report.
            let label = self.heading.take().filter(|label| label.role == Role::Goal);
            let number = self.feed.lines_read;
            return label
                .map(|label| self.ahead.push_back(Line { number, label: Some(label), ..Line::default() }))
                .is_some();
        };
        if row::is_rule(&text) {
            return true;
        }
        let mut line = self.classify(number, text);
        if line.is_comment() {
            self.follows_gap |= line.with_hash.is_none();
            // One row at most has the blank, so a run of comments need not pile up.
            if self.ahead.iter().rev().take_while(|line| line.is_comment()).count() > 2 {
                self.ahead.remove(self.ahead.len() - 3);
            }
            self.ahead.extend(line.with_hash.is_some().then_some(line));
        } else if line.label.as_ref().is_some_and(|label| label.is_heading) {
            self.heading = line.label;
        } else {
            let is_title = line.records.is_none() && line.rows.iter().all(Row::is_prose) && line.text.contains(',');
            if line.label.is_none() && !is_title {
                line.label = self.heading.take();
            }
            line.follows_gap = std::mem::take(&mut self.follows_gap);
            self.ahead.push_back(line);
        }
        true
    }

    fn classify(&mut self, number: usize, mut raw: String) -> Line {
        let line = Line { number, ..Line::default() };
        // An item of a YAML list.
        if raw.trim_start().starts_with("- [") {
            raw = raw.replacen('-', "", 1);
        }
        if row::is_past_the_limit(&raw) {
            let cause = format!("this line is past the limit of {} cells", Size::MAX_CELLS);
            return Line { records: Some(Err(cause)), ..line };
        }
        if row::is_plain(&raw) && !row::may_be_packed(&raw) {
            return Line { rows: row::split(&raw, number), text: raw, ..line };
        }
        let not_json = match raw.trim_start().starts_with(['[', '{']).then(|| self.json(number, raw.trim_start())) {
            Some(Ok(value)) => return of_value(&value, line),
            Some(Err(fault)) => Some(fault),
            None => None,
        };
        if let Some(records) = self.table.under_header(number, &raw, &mut self.feed) {
            return Line { records: Some(records), ..line };
        }
        if let Some(at) = solution_after_start(split_comment(&raw).0) {
            self.feed.put_back(vec![(number, raw.split_off(at))]);
            raw.truncate(raw.trim_end_matches([' ', '\t', ',', ';', '|']).len());
        }
        let (text, comment) = split_comment(&raw);
        if let Some(record) = record::of_line(text).or_else(|| self.table.with_hash_id(&raw, &mut self.feed)) {
            return Line { records: Some(Ok(vec![record])), ..line };
        }
        if let Some(label) = self.comment_as_heading(comment).filter(|_| text.trim().is_empty()) {
            return Line { label: Some(label), ..line };
        }
        let may_hold_blank = comment.starts_with('#') && raw.len() <= symbols::MAX_BYTES;
        let (mut label, mut value) = match split_label(text) {
            Some((label, value)) if not_json.is_none() => (Some(label), value),
            _ => (None, text),
        };
        // Up to the end of the line, comment and all.
        let to_end = &raw[text.len() - value.len()..];
        if may_hold_blank
            && let Some(rows) = symbols::on_one_line(to_end, number, self.size).filter(|rows| is_shaped(rows, value))
        {
            label.iter_mut().for_each(|label| label.is_heading = false);
            return Line { label, rows, text: to_end.into(), ..line };
        }
        self.keep_comment(number, comment);
        let line = Line { with_hash: may_hold_blank.then(|| to_end.into()), ..line };
        if label.as_ref().is_some_and(|label| label.role == Role::Solution) {
            return Line { label, text: value.into(), ..line };
        }
        if literal::opens(value) {
            return self.brackets(to_end.trim_start(), not_json, Line { label, with_hash: None, ..line });
        }
        if label.is_some() {
            value = value.trim();
        } else if let Some(record) = self.table.without_header(value, &mut self.feed) {
            return Line { records: Some(Ok(vec![record])), ..line };
        }
        let mut rows = row::split(value, number);
        if rows.iter().any(|row| row.words() > 0) || row::may_be_packed(value) {
            rows = symbols::on_one_line(value, number, self.size).unwrap_or(rows);
        }
        if label.is_none() && rows.iter().all(Row::is_prose) {
            self.table.offer_header(if value.is_empty() { &raw } else { value });
        }
        Line { label, rows, text: value.into(), ..line }
    }

    /// `# goal` is a heading after `# start`. Alone, it may as well name a test of the solved board.
    fn comment_as_heading(&mut self, comment: &str) -> Option<Label> {
        let name =
            Some(comment.trim_matches(['#', '/', ' ', '\t', ':'])).filter(|name| !name.contains(char::is_numeric))?;
        let role = Role::of(name);
        self.comments_are_headings |= role == Role::Start;
        let is_heading = role.is_goal() && name.split(' ').count() < 3 && Goal::from_words(name, None).is_none();
        (is_heading && (role == Role::Goal || name.contains(' ')) && std::mem::take(&mut self.comments_are_headings))
            .then(|| Label { name: name.into(), role: Role::Goal, is_heading: true })
    }

    fn keep_comment(&mut self, number: usize, comment: &str) {
        let comment = comment.trim_matches(['#', '/', ' ', '\t', '"', ',', ';']).to_lowercase();
        let names_goal = || {
            comment
                .split_once([':', '='])
                .is_some_and(|(name, value)| Role::of(name).is_goal() && record::is_whole(value))
        };
        if HEEDED_COMMENTS.iter().any(|opening| comment.starts_with(opening)) || names_goal() {
            self.comments.push_back((number, comment));
        }
    }

    /// The JSON value that opens a text. After a list of tiles, only a comment may be left on the line.
    fn json(&mut self, number: usize, text: &str) -> Result<Json, NotJson> {
        let json::Streamed { value, rest, taken } = json::stream(number, text, &mut self.feed)?;
        if rest.1.is_empty() {
            self.keep_comment(number, &rest.1);
        } else if matches!(value, Json::Object(_)) && rest.1.starts_with('{') {
            self.feed.put_back(vec![rest]);
        } else {
            self.feed.put_back(taken);
            return Err(NotJson { line: rest.0, cause: "this is not JSON: trailing characters".into() });
        }
        Ok(value)
    }

    /// Reads a value that opens with a bracket, as JSON or else as a program's list.
    fn brackets(&mut self, text: &str, not_json: Option<NotJson>, line: Line) -> Line {
        let parsed = not_json.map_or_else(
            || text.starts_with(['[', '{']).then(|| self.json(line.number, text)),
            |fault| Some(Err(fault)),
        );
        let not_json = match parsed {
            Some(Ok(value)) => return of_value(&value, line),
            other => other.and_then(Result::err),
        };
        let is_object = text.starts_with('{');
        let mut text = split_comment(text).0.trim_end().to_owned();
        let mut depth = literal::unclosed(&text);
        while depth > 0 && text.len() <= MAX_LINE_BYTES {
            let Some((number, more)) = self.feed.next() else { break };
            let (content, comment) = split_comment(&more);
            if !carries_on(&text, content) || is_object && content.starts_with("{\"") {
                self.feed.put_back(vec![(number, more)]);
                break;
            }
            self.keep_comment(line.number, comment);
            depth += literal::unclosed(content);
            if !content.trim().is_empty() {
                text.extend([" ", content.trim()]);
            }
        }
        let has_keys = text.contains('{') && text.contains(':');
        match (literal::parse(&text).filter(|_| !has_keys), not_json) {
            (Some(value), _) => of_value(&value, line),
            (_, Some(NotJson { line: number, cause })) if has_keys => {
                Line { number, records: Some(Err(cause)), ..line }
            }
            _ if depth != 0 => Line { records: Some(Err("the brackets that start here do not match".into())), ..line },
            _ => Line {
                records: Some(Err("these brackets hold no plain list of tiles; write it as JSON".into())),
                ..line
            },
        }
    }
}

/// A comment such as `# 1 2 3 4 5 6 7 8 9 10` numbers columns. With its `#` as the blank it would have no shape.
fn is_shaped(rows: &[Row], before_hash: &str) -> bool {
    rows.len() > 1 || !before_hash.trim().is_empty() || super::assemble::is_square(rows[0].cells.len())
}

/// One board, or one row of a board, is rows. Anything else is records.
fn of_value(value: &Json, line: Line) -> Line {
    if let Some(records) = record::of_json(value) {
        return Line { records: Some(Ok(records)), ..line };
    }
    let text = literal::as_line(value);
    let rows = symbols::on_one_line(&text, line.number, None).unwrap_or_else(|| row::split(&text, line.number));
    Line { rows, text, ..line }
}

/// Whether `next` goes on with the open bracket in `text`. One that was never closed must not swallow the batch.
fn carries_on(text: &str, next: &str) -> bool {
    let last = text.trim_end().chars().next_back().unwrap_or(' ');
    let is_row = last == ']' && next.starts_with('[') && !next.starts_with("[[");
    next.is_empty() || "[{(,:;".contains(last) || next.starts_with([' ', '\t', ',', ']', '}', ')']) || is_row
}
