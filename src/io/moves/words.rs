//! The numbers and the runs of moves on a line of text.

use crate::{
    Move, Notation,
    io::tokens::{quoted, split_comment, whole_number},
};
use std::borrow::Cow;

/// Words that may stand among moves and mean nothing.
const FILLERS: [&str; 14] =
    ["move", "moves", "moved", "step", "steps", "slide", "the", "in", "solved", "stm", "mtm", "then", "tiles", "to"];
/// Labels of a count, and of other values that are not moves.
const COUNTS: [&str; 10] = ["depth", "ram", "memory", "moves", "steps", "length", "total", "count", "cost", "optimal"];
const REMARKS: [&str; 8] = ["goal", "board", "start", "size", "time", "tps", "date", "nodes"];
/// Labels of a value that is no moves even if it is spelled like them, as `Player: Dru` is.
const NOT_MOVES: [&str; 8] = ["scramble", "solver", "player", "user", "name", "author", "by", "hand"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Number(u64),
    /// The direction as it is written, how often it is taken, and whose it is if the line says so.
    Run(Move, usize, Option<Notation>),
}

/// What is left of a line without its comment, its label and its remarks in brackets.
pub(super) fn content(line: &str) -> Cow<'_, str> {
    let line = split_comment(line).0;
    // Other languages' comments. A semicolon may also stand between moves.
    let comment = ["%", " -- ", " ; "].into_iter().find_map(|mark| {
        line.split_once(mark).filter(|(_, rest)| mark == "%" || has_prose(rest) && !rest.contains(mark))
    });
    let mut line = Cow::from(without_label(comment.map_or(line, |(before, _)| before)));
    for (opening, closing) in [("/*", "*/"), ("(", ")"), ("[", "]"), ("{", "}")] {
        // Brackets around a whole line may be a list of moves in words that are not known.
        let is_list = opening != "(" && line.trim_start().starts_with(opening) && line.trim_end().ends_with(closing);
        if !line.contains(opening) {
            continue;
        }
        let is_remark = |inside: &str| opening == "/*" || !is_list && has_prose(inside);
        let parts = line.split_inclusive(closing).map(|part| match part.rsplit_once(opening) {
            Some((before, inside)) if inside.ends_with(closing) && is_remark(inside) => before,
            _ => part,
        });
        line = parts.collect::<String>().into();
    }
    line
}

fn has_prose(text: &str) -> bool {
    words(text).any(|word| word.len() > 2 && word.contains(char::is_alphabetic) && !looks_like_moves(word))
}

/// A line without what introduces its moves: `Solution:`, or the id and verdict that `solve` prints.
fn without_label(line: &str) -> &str {
    let Some((label, value)) = line.rsplit_once([':', '=']).filter(|_| !line.contains("=>")) else { return line };
    let names = || label.split(|mark: char| !mark.is_alphanumeric()).filter(|name| !name.is_empty());
    let is_remark = names()
        .next()
        .is_some_and(|name| names_no_moves(name) || is_any(name, &REMARKS) && !words(value).any(looks_like_moves))
        && !label.contains(" move");
    let is_count =
        value.trim().parse::<f64>().is_ok() && names().any(|name| is_any(name, &COUNTS) || is_any(name, &REMARKS));
    // As in `4: down`.
    let may_be_tile = whole_number(label.trim()).is_some() && (is_direction(value.trim()) || value.trim().len() == 1);
    match () {
        () if is_remark || is_count || line.ends_with(" 0 moves") => "",
        () if may_be_tile && whole_number(value.trim()).is_none() || words(label).all(looks_like_moves) => line,
        () => value,
    }
}

pub(in crate::io) fn names_no_moves(label: &str) -> bool {
    is_any(label, &NOT_MOVES)
}

/// Whether a line is words, of which none could be moves.
pub(in crate::io) fn is_title(line: &str) -> bool {
    let is_word = |word: &str| {
        word.chars().filter(|mark| mark.is_alphabetic()).nth(3).is_some()
            && !is_any(word, &FILLERS)
            && !is_any(word, &["tile"])
    };
    !words(line).any(looks_like_moves) && words(line).any(is_word)
}

/// Visits the tokens of a line's [`content`].
pub(super) fn each_token(line: &str, visit: &mut impl FnMut(Token) -> Result<(), String>) -> Result<(), String> {
    if line.split(')').skip(1).any(|after| after.starts_with(|mark: char| mark.is_ascii_digit())) && line.contains('(')
    {
        return Err("a group in brackets cannot be repeated; write its moves out".into());
    }
    if line.split_once('\'').is_some_and(|(before, _)| before.ends_with(char::is_alphanumeric)) {
        return Err("a prime (') is not read; write the opposite direction".into());
    }
    let is_ordinal = |word: &str| word.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u64>().is_ok());
    let has_ordinals = !line.contains('(') && !words(line).all(is_ordinal);
    let (mut whose, mut words) = (None, words(line).peekable());
    while let Some(word) = words.next() {
        let bare = word.trim_end_matches(['.', ')', '!']);
        let bare = bare.strip_prefix('#').filter(|number| whole_number(number).is_some()).unwrap_or(bare);
        if has_ordinals && is_ordinal(word) && words.peek().is_some() || bare.is_empty() || is_any(bare, &FILLERS) {
            continue;
        }
        match whole_number(bare) {
            Some(number) => visit(Token::Number(number))?,
            None if is_any(bare, &["tile"]) => whose = Some(Notation::Tile),
            None if is_any(bare, &["blank", "space", "hole"]) => whose = Some(Notation::Blank),
            None => each_run(if is_direction(bare) { &bare[..1] } else { bare }, whose, visit)?,
        }
    }
    Ok(())
}

/// Reads `R2DL3`. In a word that opens with a number, as `4D1L` does, the numbers are no run lengths.
fn each_run(
    word: &str,
    whose: Option<Notation>,
    visit: &mut impl FnMut(Token) -> Result<(), String>,
) -> Result<(), String> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let (mut rest, numbers_lead) = (word, digits(word) > 0);
    while let Some(letter) = rest.chars().next() {
        if let length @ 1.. = digits(rest) {
            visit(Token::Number(rest[..length].parse().unwrap_or(u64::MAX)))?;
            rest = &rest[length..];
            continue;
        }
        let step = direction(letter)
            .ok_or_else(|| format!("expected U, D, L or R, found {letter:?} at the start of {}", quoted(rest)))?;
        let after = &rest[letter.len_utf8()..];
        let length = if numbers_lead { 0 } else { digits(after) };
        let count = if length == 0 { 1 } else { after[..length].parse().unwrap_or(usize::MAX) };
        if count == 0 {
            return Err(format!("the run {} has no moves", quoted(&rest[..letter.len_utf8() + length])));
        }
        visit(Token::Run(step, count, whose))?;
        rest = &after[length..];
    }
    Ok(())
}

fn direction(mark: char) -> Option<Move> {
    Move::from_letter(mark).or_else(|| Some(Move::ALL[['↑', '←', '→', '↓'].iter().position(|&arrow| arrow == mark)?]))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_separator = |mark: char| {
        mark.is_whitespace()
            || matches!(mark, ',' | ';' | ':' | '|' | '[' | ']' | '(' | '>' | '=' | '"' | '\'' | '\u{feff}')
    };
    // Dashes may join moves, but one in front of a number is a sign.
    let is_signed =
        |word: &str| word.strip_prefix('-').is_some_and(|rest| rest.starts_with(|mark: char| mark.is_ascii_digit()));
    let parts = line.split(is_separator).flat_map(move |word| word.split(move |mark| mark == '-' && !is_signed(word)));
    parts.filter(|word| !word.is_empty())
}

fn is_any(word: &str, known: &[&str]) -> bool {
    known.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn is_direction(word: &str) -> bool {
    is_any(word, &["up", "down", "left", "right"])
}

/// Whether a word has letters, and could be moves with a slip in them.
fn looks_like_moves(word: &str) -> bool {
    let letters = word.chars().filter(|&mark| mark.is_alphabetic() || direction(mark).is_some());
    let (all, known) = (letters.clone().count(), letters.filter_map(direction).count());
    is_direction(word.trim_end_matches(['.', ')'])) || all > 0 && (known == all || 3 * known > 2 * all)
}
