//! JSON as the readers need it. `serde_json` parses it, into a tree that keeps every key in its order, a repeated one too.

use super::{
    feed::{Feed, Numbered},
    tokens::split_comment,
};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use std::{fmt, io};

/// A value that spans lines is held in memory whole.
const MAX_BYTES: usize = 64 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Json {
    Null,
    Whole(u64),
    /// A string, or any other number or a truth value as it prints.
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    /// A string or a number as text.
    pub(super) fn scalar(&self) -> Option<String> {
        match self {
            Self::Whole(number) => Some(number.to_string()),
            Self::Text(text) => Some(text.clone()),
            _ => None,
        }
    }

    pub(super) fn items(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    pub(super) fn is_nested(&self) -> bool {
        matches!(self, Self::List(_) | Self::Object(_))
    }

    /// The value under one of these keys, whatever its letter case. It is an error for two to hold different values.
    pub(super) fn field(&self, names: &[&str]) -> Result<Option<&Self>, String> {
        let Self::Object(fields) = self else { return Ok(None) };
        let is_named = |key: &str| names.iter().any(|name| name.eq_ignore_ascii_case(key.trim()));
        let mut found = fields.iter().filter(|(key, value)| is_named(key) && *value != Self::Null);
        let Some((key, value)) = found.next() else { return Ok(None) };
        match found.find(|(_, other)| other != value) {
            Some((other, _)) => Err(format!("the keys {key:?} and {other:?} disagree; keep one of them")),
            None => Ok(Some(value)),
        }
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TreeBuilder)
    }
}

struct TreeBuilder;

impl<'de> Visitor<'de> for TreeBuilder {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
        Ok(Json::Text(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
        Ok(Json::Whole(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(Json::Text(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json, E> {
        Ok(Json::Text(value.to_string()))
    }

    fn visit_str<E>(self, value: &str) -> Result<Json, E> {
        Ok(Json::Text(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Json::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| fields.next_entry().transpose()).collect::<Result<_, _>>().map(Json::Object)
    }
}

/// Where and why a text is not JSON.
pub(super) struct NotJson {
    pub line: usize,
    pub cause: String,
}

impl NotJson {
    fn new(first_line: usize, error: &serde_json::Error) -> Self {
        let message = error.to_string();
        // The parser counts lines from the start of the value.
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let cause = if error.is_io() { cause.into() } else { format!("this is not JSON: {cause}") };
        Self { line: first_line + error.line().saturating_sub(1), cause }
    }
}

/// The values of a text, if it holds any. Comments, and title lines that open with a letter, may come first.
pub(super) fn document(text: &str) -> Option<Result<Vec<Json>, NotJson>> {
    let text = text.trim_end();
    let is_preamble = |line: &&str| split_comment(line).0.trim().chars().next().is_none_or(char::is_alphabetic);
    let preamble = text.split_inclusive('\n').take_while(|line| is_preamble(line) && !line.contains(['[', '{']));
    let mut rest = text[preamble.map(str::len).sum()..].trim_start();
    // As in `moves = [`.
    let is_name = |name: &str| name.chars().all(|mark| mark.is_alphanumeric() || "_ ".contains(mark));
    if let Some((_, value)) = rest.split_once(['=', ':']).filter(|(name, _)| is_name(name)) {
        rest = value.trim_start();
    }
    let mut values = Vec::new();
    while rest.starts_with(['[', '{']) || !values.is_empty() && !rest.is_empty() {
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter();
        match stream.next()? {
            Ok(value) => values.push(value),
            Err(error) => return Some(Err(NotJson::new(text[..text.len() - rest.len()].split('\n').count(), &error))),
        }
        rest = after_comments(&rest[stream.byte_offset()..]);
    }
    (!values.is_empty()).then_some(Ok(values))
}

/// Skips what may stand between two values.
fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|mark: char| mark.is_whitespace() || ",;".contains(mark));
        if !text.starts_with('#') && !text.starts_with("//") {
            return text;
        }
        text = text.split_once('\n').map_or("", |(_, rest)| rest);
    }
}

/// A value read from a stream.
pub(super) struct Streamed {
    pub value: Json,
    /// The rest of the line on which it ends.
    pub rest: Numbered,
    /// The further lines that it took.
    pub taken: Vec<Numbered>,
}

/// Parses the value that opens `text`, taking lines from `feed` as the parser asks for them. A failure takes none.
pub(super) fn stream(number: usize, text: &str, feed: &mut Feed) -> Result<Streamed, NotJson> {
    let mut bytes = LineBytes { first: text, feed, taken: Vec::new(), at: 0, total: text.len() };
    let parsed = Json::deserialize(&mut serde_json::Deserializer::from_reader(&mut bytes));
    let LineBytes { taken, at, .. } = bytes;
    match parsed {
        Ok(value) => {
            let (number, line) = taken.last().map_or((number, text), |(number, line)| (*number, line));
            Ok(Streamed { value, rest: (number, after_comments(&line[at..]).into()), taken })
        }
        Err(error) => {
            feed.put_back(taken);
            Err(NotJson::new(number, &error))
        }
    }
}

/// Lines as bytes. It gives one at a time, so that it knows where the parser stopped.
struct LineBytes<'a> {
    first: &'a str,
    feed: &'a mut Feed,
    taken: Vec<Numbered>,
    at: usize,
    total: usize,
}

impl io::Read for LineBytes<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.total > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            return Err(io::Error::other(format!("this JSON is past the limit of {limit} MiB; write a board a line")));
        }
        let line = self.taken.last().map_or(self.first, |(_, line)| line);
        let Some(out) = out.first_mut() else { return Ok(0) };
        if let Some(&byte) = line.as_bytes().get(self.at) {
            (*out, self.at) = (byte, self.at + 1);
            return Ok(1);
        }
        let Some(next) = self.feed.next() else { return Ok(0) };
        (*out, self.at, self.total) = (b'\n', 0, self.total + next.1.len() + 1);
        self.taken.push(next);
        Ok(1)
    }
}
