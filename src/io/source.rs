//! Where a reader's text comes from.

use super::{text::Lines, tokens::quoted};
use crate::Result;
use std::{
    io::Cursor,
    path::{Path, PathBuf},
    sync::Arc,
};

/// A file, standard input, or a text in memory. Nothing is read until a reader is given it.
///
/// A file is UTF-8, or UTF-16 with a byte-order mark, and has any kind of line ending.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source(Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    StandardInput,
    File(PathBuf),
    /// The name is that of the file or stream that the text was read from.
    Text(Arc<str>, Option<String>),
}

impl Source {
    /// The text itself, even if a file has that name.
    pub fn text(text: impl AsRef<str>) -> Self {
        Self(Kind::Text(text.as_ref().into(), None))
    }

    /// A file, or standard input for `-`.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self(if path == Path::new("-") { Kind::StandardInput } else { Kind::File(path) })
    }

    /// A command-line argument: `-`, the name of a file, or else the text itself.
    ///
    /// What looks like a mistyped name, such as `bords.txt`, counts as a file, so that the error says it is missing.
    pub fn argument(argument: &str) -> Self {
        let path = Path::new(argument);
        let has_extension =
            path.extension().and_then(|end| end.to_str()).is_some_and(|end| end.starts_with(char::is_alphabetic));
        let is_word = |part: &str| part.len() > 1 && part.chars().all(char::is_alphabetic);
        let in_folder = argument.contains('/') && argument.split('/').any(is_word);
        let looks_like_path = (has_extension || in_folder) && !argument.contains([' ', ',', '\n', '[']);
        if argument == "-" || path.exists() || looks_like_path { Self::file(path) } else { Self::text(argument) }
    }

    /// The file's path, if it is a file.
    pub fn path(&self) -> Option<&Path> {
        if let Kind::File(path) = &self.0 { Some(path) } else { None }
    }

    /// All the text, with `\n` after each line.
    ///
    /// # Errors
    /// [`Error::Io`](crate::Error::Io) if it cannot be read, and [`Error::Input`](crate::Error::Input) if it is not
    /// text or is longer than `max_bytes`. A file's length is checked before any of it is read.
    pub fn read_to_string(&self, max_bytes: usize) -> Result<String> {
        self.lines()?.whole(max_bytes)
    }

    pub(super) fn is_standard_input(&self) -> bool {
        self.0 == Kind::StandardInput
    }

    /// The argument as it was typed, which may be a keyword such as `last`.
    pub(super) fn as_word(&self) -> Option<&str> {
        match &self.0 {
            Kind::StandardInput => None,
            Kind::File(path) => path.to_str(),
            Kind::Text(text, _) => Some(text.trim()),
        }
    }

    /// What messages call it.
    pub(super) fn name(&self) -> String {
        match &self.0 {
            Kind::StandardInput => "standard input".into(),
            Kind::File(path) => path.display().to_string(),
            Kind::Text(text, name) => name.clone().unwrap_or_else(|| quoted(text)),
        }
    }

    /// The text, and a source that gives it again. A pipe can be read only once.
    pub(super) fn load(&self, max_bytes: usize) -> Result<(Arc<str>, Self)> {
        let text: Arc<str> = self.read_to_string(max_bytes)?.into();
        Ok((text.clone(), Self(Kind::Text(text, Some(self.name())))))
    }

    pub(super) fn lines(&self) -> Result<Lines> {
        match &self.0 {
            Kind::StandardInput => Ok(Lines::of_standard_input()),
            Kind::File(path) => Lines::of_file(path),
            Kind::Text(text, _) => Ok(Lines::new(&self.name(), Cursor::new(Arc::<[u8]>::from(text.clone())))),
        }
    }
}
