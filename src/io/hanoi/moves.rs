//! A text of moves: lines of them, a table with a header, or JSON.

use super::line::{DISC_WORDS, Moves, Peg, ROLES, Written, is_any, words};
use crate::{
    Error, Result,
    io::{
        json::{self, Json},
        table::{self, Csv},
        tokens::{split_comment, whole_number},
    },
};
use itertools::Itertools;
use std::borrow::Cow;

/// The moves of a text. `discs` is the number of discs in the puzzle, which a first line may give.
pub(super) fn parse(text: &str, pegs: usize, discs: usize) -> Result<Vec<Written>> {
    let text = &*spelled_out(text, pegs);
    let mut moves = Moves { firsts_of_fours: Some(Vec::new()), ..Moves::default() };
    read(text, discs, &mut moves)?;
    if moves.firsts_of_fours.as_ref().is_some_and(|firsts| firsts.len() > 2 && counts_up(firsts)) {
        moves = Moves { reads_fours: true, ..Moves::default() };
        read(text, discs, &mut moves)?;
    }
    Ok(moves.moves)
}

/// Rewrites two forms that only the whole text shows: every line is numbered `#1`, or every word is two pegs, `02`.
fn spelled_out(text: &str, pegs: usize) -> Cow<'_, str> {
    let is_digit = |mark: char| mark.is_ascii_digit();
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let words = || text.split(|mark: char| mark.is_whitespace() || mark == ',').filter(|word| !word.is_empty());
    let is_pair = |word: &str| matches!(word.as_bytes(), [from, to] if from != to) && word.chars().all(is_digit);
    if lines.all(|line| line.strip_prefix('#').is_some_and(|rest| rest.starts_with(is_digit))) {
        text.lines().map(|line| line.replacen('#', "", 1)).join("\n").into()
    } else if pegs < 10 && words().all(is_pair) {
        words().map(|pair| format!("{} {}", &pair[..1], &pair[1..])).join("\n").into()
    } else {
        text.into()
    }
}

pub(super) fn counts_up(numbers: &[u32]) -> bool {
    numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
}

fn read(text: &str, discs: usize, moves: &mut Moves) -> Result<()> {
    // A Python dictionary is no JSON, and reads as a sentence.
    let has_keys = ['{', ':', '"'].iter().all(|&mark| text.contains(mark));
    let first = text.lines().map(|line| split_comment(line).0.trim()).find(|line| !line.is_empty());
    match (has_keys || first.is_some_and(|line| line.contains('['))).then(|| json::document(text)).flatten() {
        Some(Ok(values)) => values.iter().try_for_each(|value| of_json(value, moves)),
        Some(Err(fault)) if has_keys => Err(Error::input(format!("moves, line {}", fault.line), fault.cause)),
        _ => of_lines(text, discs, moves),
    }
}

/// A move, a list of them, or an object with a list under `moves`, as `optile hanoi --json` prints.
fn of_json(value: &Json, moves: &mut Moves) -> Result<()> {
    let place = format!("move {}", moves.moves.len() + 1);
    let fault = |cause: String| Error::input(&place, cause);
    let is_sentence = |item: &Json| matches!(item, Json::Text(text) if Peg::new(text.trim()).is_none());
    let line = match value {
        Json::List(items) if items.iter().any(|item| item.is_nested() || is_sentence(item)) => {
            return items.iter().try_for_each(|item| of_json(item, moves));
        }
        Json::List(items) => items.iter().map(|item| item.scalar().unwrap_or("null".into())).join(" "),
        Json::Object(fields) => {
            let is_list =
                |(key, value): &&(String, Json)| is_any(key, &["moves", "solution", "steps"]) && value.is_nested();
            if let Ok((_, list)) = fields.iter().filter(is_list).exactly_one() {
                return of_json(list, moves);
            }
            let (names, values): (Vec<_>, Vec<_>) =
                fields.iter().map(|(key, value)| (key.clone(), value.scalar().unwrap_or_default())).unzip();
            let sentence = Columns::new(&names).and_then(|columns| columns.sentence(&values));
            sentence.ok_or_else(|| fault("expected a list of \"moves\", or a move with \"from\" and \"to\"".into()))?
        }
        other => other.scalar().unwrap_or("null".into()),
    };
    moves.line(&line).map_err(fault)
}

/// Where a header or an object has put the parts of a move. Other columns are ignored.
struct Columns {
    from: usize,
    to: usize,
    disc: Option<usize>,
}

impl Columns {
    fn new(names: &[String]) -> Option<Self> {
        // `fromPeg` is `from_peg`.
        let spaced = |name: &str| name.to_lowercase().replace("peg", " ").replace("rod", " ").replace("tower", " ");
        let column =
            |known: &[&str]| names.iter().position(|name| words(&spaced(name)).any(|(_, word)| is_any(word, known)));
        let (from, to) = column(&["from"]).zip(column(&["to"])).or_else(|| column(ROLES[0]).zip(column(ROLES[2])))?;
        (from != to).then(|| Self { from, to, disc: column(&DISC_WORDS).filter(|&disc| disc != from && disc != to) })
    }

    /// A row as a sentence, or `None` if it has no such fields.
    fn sentence(&self, fields: &[String]) -> Option<String> {
        let field = |column: usize| fields.get(column).filter(|field| !field.is_empty());
        let disc = self.disc.and_then(field).map_or(String::new(), |disc| format!("disc {disc} "));
        Some(format!("{disc}from {} to {}", field(self.from)?, field(self.to)?))
    }
}

fn of_lines(text: &str, discs: usize, moves: &mut Moves) -> Result<()> {
    let (mut csv, mut header) = (Csv::default(), None::<(Option<u8>, Columns)>);
    // Prose may come before the moves or after them, but not among them or in their place.
    let (mut prose, mut counts) = (None, Vec::new());
    let mut lines = (1..).zip(text.lines());
    while let Some((number, raw)) = lines.next() {
        let (line, before) = (split_comment(raw).0.trim(), moves.moves.len());
        let place = || format!("moves, line {number}");
        let mut fields = |line: &str, delimiter: Option<u8>| match delimiter {
            Some(delimiter) => csv.row(line, delimiter, || lines.next().map(|(_, line)| line.into())),
            None => Some(line.split_whitespace().map(String::from).collect()),
        };
        let mut sentence = None;
        match &header {
            // A row's first field may start with `#`.
            Some((delimiter, columns)) if !raw.trim_start().starts_with("# ") => {
                let is_row = delimiter.is_some() && (line.is_empty() && !raw.starts_with("//") || !raw.contains(" #"));
                let row = fields(if is_row { raw } else { line }, *delimiter);
                let row = row.ok_or_else(|| Error::input(place(), "the quote that opens here is never closed"))?;
                let is_comment = line.is_empty()
                    && [columns.from, columns.to]
                        .iter()
                        .any(|&at| row.get(at).is_none_or(|peg| Peg::new(peg).is_none()));
                if is_comment || before > 0 && row.first().is_some_and(|label| table::is_total(label)) {
                    continue;
                }
                sentence = columns.sentence(&row);
                let is_empty = |at: usize| row.get(at).is_none_or(String::is_empty);
                if delimiter.is_some() && is_empty(columns.from) != is_empty(columns.to) && !is_prose(line) {
                    return Err(Error::input(place(), "this row lacks one of its two pegs"));
                }
            }
            None if before == 0 && may_be_header(line, text) => {
                let delimiter = table::delimiter(line);
                let names = delimiter.map_or_else(
                    || line.split_whitespace().map(String::from).collect(),
                    |delimiter| csv.line(raw, delimiter),
                );
                // Without delimiters, a title such as `From one peg to another` has the same words.
                header = Columns::new(&names)
                    .filter(|_| delimiter.is_some() || names.len() <= 4)
                    .map(|columns| (delimiter, columns));
                if header.is_some() {
                    continue;
                }
            }
            _ => {}
        }
        match (moves.line(sentence.as_deref().unwrap_or(line)), whole_number(line)) {
            (Err(cause), Some(count)) => counts.push((before, count as usize, Error::input(place(), cause))),
            (Err(cause), _) if !is_prose(line) => return Err(Error::input(place(), cause)),
            (Err(cause), _) if prose.is_none() => prose = Some((before, Error::input(place(), cause))),
            _ if moves.moves.len() > before => {
                if let Some((1.., fault)) = prose.take() {
                    return Err(fault);
                }
            }
            _ => {}
        }
    }
    let total = moves.moves.len();
    let is_count = |before: usize, count: usize| {
        count == total && [0, total].contains(&before) || count == discs && before == 0 && total > 0
    };
    let stray = counts.into_iter().find(|&(before, count, _)| !is_count(before, count)).map(|(.., fault)| fault);
    stray.or(prose.filter(|_| total == 0).map(|(_, fault)| fault)).map_or(Ok(()), Err)
}

/// Whether a line names no peg. `source` and `target` name columns, unless the rest of the text names pegs so.
fn may_be_header(line: &str, text: &str) -> bool {
    let is_peg = |word: &str| match Peg::new(word) {
        Some(Peg::Role(_)) => {
            table::delimiter(line).is_none()
                || !line.to_lowercase().contains("from") && text.matches(word).nth(1).is_some()
        }
        peg => peg.is_some(),
    };
    !line.is_empty() && !words(line).any(|(_, word)| is_peg(word))
}

/// Whether a line is a title or a total: it has real words, and too little of a move to be a mistyped one.
fn is_prose(line: &str) -> bool {
    let pegs = words(line).filter(|(_, word)| Peg::new(word).is_some()).count();
    let long_words = words(line).filter(|(_, word)| word.len() > 2 && word.chars().all(char::is_alphabetic)).count();
    let has_marker = line.contains(['>', '→']) || words(line).any(|(_, word)| is_any(word, &["from", "to", "move"]));
    pegs < 2 && long_words > 0 || long_words > 2 && !has_marker
}
