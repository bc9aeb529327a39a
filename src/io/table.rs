//! The rows of a table that stands among other lines. `csv_core` parses them.

use super::text::MAX_LINE_BYTES;
use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

/// What may stand between columns, the surest sign first.
pub(super) const DELIMITERS: [u8; 4] = *b"\t;,|";

/// The first word of a row that sums up the others.
const SUMMARIES: [&str; 10] =
    ["total", "totals", "subtotal", "sum", "summe", "gesamt", "somme", "suma", "totale", "合計"];

/// A parser for each delimiter met so far, since making one takes longer than parsing a row.
#[derive(Default)]
pub(super) struct Csv(Vec<(u8, Reader)>);

impl Csv {
    /// The trimmed fields of the row that starts with `line`. While a quote is open, `more` is asked for the next line.
    /// Gives `None` if the quote never closes.
    pub(super) fn row(
        &mut self,
        line: &str,
        delimiter: u8,
        mut more: impl FnMut() -> Option<String>,
    ) -> Option<Vec<String>> {
        if line.is_empty() {
            return Some(Vec::new());
        }
        let known = self.0.iter().position(|(known, _)| *known == delimiter).unwrap_or_else(|| {
            self.0.push((delimiter, ReaderBuilder::new().delimiter(delimiter).build()));
            self.0.len() - 1
        });
        let parser = &mut self.0[known].1;
        parser.reset();
        let (mut input, mut read) = (format!("{line}\n"), 0);
        let (mut bytes, mut written, mut ends, mut fields) = (vec![0; input.len()], 0, vec![0; 32], 0);
        loop {
            let (result, taken, given, ended) =
                parser.read_record(&input.as_bytes()[read..], &mut bytes[written..], &mut ends[fields..]);
            (read, written, fields) = (read + taken, written + given, fields + ended);
            match result {
                ReadRecordResult::Record | ReadRecordResult::End => break,
                ReadRecordResult::OutputFull => bytes.resize(2 * bytes.len(), 0),
                ReadRecordResult::OutputEndsFull => ends.resize(2 * ends.len(), 0),
                ReadRecordResult::InputEmpty if written > MAX_LINE_BYTES => return None,
                ReadRecordResult::InputEmpty => (input, read) = (more()? + "\n", 0),
            }
        }
        let spans = std::iter::once(&0).chain(&ends).zip(&ends[..fields]);
        let tidy = |field: &[u8]| String::from_utf8_lossy(field).trim().trim_matches(['"', '\'']).trim().to_owned();
        Some(spans.map(|(&start, &end)| tidy(&bytes[start..end])).collect())
    }

    /// The fields of a row that is one line.
    pub(super) fn line(&mut self, line: &str, delimiter: u8) -> Vec<String> {
        self.row(line, delimiter, || None).unwrap_or_else(|| vec![line.into()])
    }
}

/// The mark between the columns of a table's header.
pub(super) fn delimiter(header: &str) -> Option<u8> {
    DELIMITERS.into_iter().find(|mark| header.as_bytes().contains(mark))
}

/// Whether a row's label says that it is a total.
pub(super) fn is_total(label: &str) -> bool {
    label.to_lowercase().split(|mark: char| !mark.is_alphanumeric()).any(|word| SUMMARIES.contains(&word))
}
