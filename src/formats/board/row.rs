//! One line of text, cut into cells.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Cell {
    /// 0 for any way of writing the blank.
    Number(u64),
    /// Nothing between two separators: the blank, or a spreadsheet's padding.
    Empty,
    Word(Box<str>),
}

impl Cell {
    fn new(token: &str) -> Self {
        // Spreadsheets and data frames write whole numbers as 7.0 or 7E+00.
        let as_float = || {
            token
                .parse::<f64>()
                .ok()
                .filter(|value| token.contains(['.', '+']) && *value >= 0.0 && value.fract() == 0.0)
        };
        match (token.parse().ok().or_else(|| as_float().map(|value| value as u64)), token) {
            (Some(number), _) => Self::Number(number),
            (_, "") => Self::Empty,
            (_, "_" | "__" | "x" | "X" | "-" | "--" | "." | "*" | "null" | "None") => Self::Number(0),
            _ => Self::Word(token.into()),
        }
    }

    pub(super) fn number(&self) -> Option<u64> {
        if let Self::Number(number) = *self { Some(number) } else { None }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub line: usize,
    pub cells: Vec<Cell>,
}

impl Row {
    pub(super) fn numbers(&self) -> impl Iterator<Item = u64> + Clone {
        self.cells.iter().filter_map(Cell::number)
    }

    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| **cell != Cell::Empty).count()
    }

    /// Mostly words: a title, a header, or nonsense.
    pub(super) fn is_prose(&self) -> bool {
        2 * self.numbers().count() <= self.filled()
    }
}

/// The rows on a line: several if it is a whole board in slash, semicolon or bracket form.
pub(super) fn split(text: &str, line: usize) -> Vec<Row> {
    let cleaned;
    let mut text = text;
    if !text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b' ' | b'/')) {
        cleaned = without_brackets(&text.replace(['"', '\'', '\u{feff}', '\u{200b}'], ""));
        text = &cleaned;
    }
    let semicolons_end_rows = text.split(';').any(|part| part.trim().contains([',', ' ', '\t']));
    let parts = text.trim_end_matches([' ', '/']).split(|mark| mark == '/' || mark == ';' && semicolons_end_rows);
    let mut rows: Vec<Row> = parts.map(|part| Row { line, cells: cells(part) }).collect();
    rows.pop_if(|row| row.filled() == 0);
    rows
}

/// Turns `[[1,2],[3,0]]` into `1,2/3,0`.
fn without_brackets(text: &str) -> String {
    if !text.trim_start().starts_with(['[', '(']) {
        return text.into();
    }
    let inner = text.split(['[', ']', '(', ')']).map(|part| part.trim_matches([' ', ',', '\t']));
    inner.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/")
}

fn cells(text: &str) -> Vec<Cell> {
    let text = text.trim_matches([' ', '|']);
    if let Some(separator) = [',', ';', '\t', '|'].into_iter().find(|&separator| text.contains(separator)) {
        let field = |field: &str| match field.trim() {
            "" => vec![Cell::Empty],
            field => field.split_whitespace().map(Cell::new).collect(),
        };
        return text.split(separator).flat_map(field).collect();
    }
    let is_dashed = text.contains('-') && text.split('-').all(|part| Cell::new(part).number().is_some());
    if is_dashed { text.split('-').map(Cell::new).collect() } else { text.split_whitespace().map(Cell::new).collect() }
}

/// A board or row written without separators, a character a cell: `123_56478` or `0x123456789abc0def`.
pub(super) fn unpack(token: &str, cells: Option<usize>) -> Option<Vec<Cell>> {
    let hex = token.strip_prefix("0x").or(token.strip_prefix("0X")).filter(|digits| digits.len() <= 16);
    let digits = hex.unwrap_or(token);
    let radix = if hex.is_some() || digits.len() > 10 { 16 } else { 10 };
    let cell =
        |mark: char| mark.to_digit(radix).map(u64::from).or("_xX-.*".contains(mark).then_some(0)).map(Cell::Number);
    let mut unpacked: Vec<Cell> =
        digits.chars().map(cell).collect::<Option<_>>().filter(|_| (3..=16).contains(&digits.len()))?;
    // As a number, it loses a leading blank.
    let short_by_one = cells.map_or([8, 15].contains(&digits.len()), |cells| cells == digits.len() + 1);
    if hex.is_some() && short_by_one && !unpacked.contains(&Cell::Number(0)) {
        unpacked.insert(0, Cell::Number(0));
    }
    Some(unpacked)
}

/// The start of a user's text, fit to quote in a message.
pub(super) fn shortened(text: &str) -> String {
    match text.char_indices().nth(48) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}
