//! Numbered lines that can be put back, for readers whose records may span lines.

use super::text::Lines;
use crate::Error;

/// A line's number, from 1, and its text.
pub(super) type Numbered = (usize, String);

pub(super) struct Feed {
    pub lines: Lines,
    pub lines_read: usize,
    /// What ended the stream early.
    pub failure: Option<Error>,
    has_ended: bool,
    /// The last of these is the next line.
    returned: Vec<Numbered>,
}

impl Feed {
    pub(super) fn new(lines: Lines) -> Self {
        Self { lines, lines_read: 0, failure: None, has_ended: false, returned: Vec::new() }
    }

    /// Makes these the next lines.
    pub(super) fn put_back(&mut self, lines: Vec<Numbered>) {
        self.returned.extend(lines.into_iter().rev());
    }

    /// Whether the next line has to wait for a person or another program.
    pub(super) fn would_wait(&self) -> bool {
        self.returned.is_empty() && !self.has_ended && self.lines.would_wait()
    }

    /// Leaves the rest of the stream unread.
    pub(super) fn end(&mut self) {
        self.has_ended = true;
        self.returned.clear();
    }
}

impl Iterator for Feed {
    type Item = Numbered;

    fn next(&mut self) -> Option<Numbered> {
        if self.has_ended || !self.returned.is_empty() {
            return self.returned.pop();
        }
        let text = self.lines.next().and_then(|line| line.map_err(|fault| self.failure = Some(fault)).ok());
        self.has_ended = text.is_none();
        self.lines_read += usize::from(!self.has_ended);
        Some((self.lines_read, text?))
    }
}
