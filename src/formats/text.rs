//! Text as editors and spreadsheets save it: UTF-8 or UTF-16, any byte-order mark, any line ending.

use crate::{Error, Result};
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

/// The longest line, in bytes. It holds the largest board.
const MAX_LINE_BYTES: usize = 192 << 20;

/// The lines of a stream, decoded one at a time and without their endings.
pub(crate) struct Lines {
    name: String,
    reader: Box<dyn BufRead + Send>,
    number: usize,
    after_carriage_return: bool,
}

impl Lines {
    /// The lines of a file, or of standard input for `-`.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::new("standard input", io::stdin());
        }
        Self::new(&path.display().to_string(), File::open(path).map_err(Error::io("read", path))?)
    }

    pub(crate) fn new(name: &str, mut source: impl Read + Send + 'static) -> Result<Self> {
        let mut head = Vec::new();
        source.by_ref().take(3).read_to_end(&mut head).map_err(Error::io("read", name))?;
        let (mark, utf16): (usize, Option<UnitDecoder>) = match head[..] {
            [0xef, 0xbb, 0xbf] => (3, None),
            [0xff, 0xfe, ..] => (2, Some(u16::from_le_bytes)),
            [0xfe, 0xff, ..] => (2, Some(u16::from_be_bytes)),
            [1..=255, 0, ..] => (0, Some(u16::from_le_bytes)),
            [0, 1..=255, ..] => (0, Some(u16::from_be_bytes)),
            _ => (0, None),
        };
        let bytes = BufReader::new(io::Cursor::new(head.split_off(mark)).chain(source));
        let reader: Box<dyn BufRead + Send> = match utf16 {
            Some(decode) => Box::new(BufReader::new(Utf16 { bytes, decode })),
            None => Box::new(bytes),
        };
        Ok(Self { name: name.into(), reader, number: 0, after_carriage_return: false })
    }

    /// The file's name, for messages.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    fn read_line(&mut self) -> Result<Option<String>> {
        let mut line = Vec::new();
        self.number += 1;
        loop {
            let buffer = self.reader.fill_buf().map_err(|cause| Error::io("read", &self.name)(cause))?;
            if buffer.is_empty() && line.is_empty() {
                return Ok(None);
            }
            if std::mem::take(&mut self.after_carriage_return) && buffer.first() == Some(&b'\n') {
                self.reader.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r' | 0));
            let ending = end.map(|end| buffer[end]);
            let (taken, finished) = (end.unwrap_or(buffer.len()), end.is_some() || buffer.is_empty());
            line.extend_from_slice(&buffer[..taken]);
            self.reader.consume(taken + usize::from(end.is_some()));
            let place = || format!("{}, line {}", self.name, self.number);
            if ending == Some(0) {
                return Err(Error::input(place(), "this is not a text file: it holds a NUL byte"));
            }
            if line.len() > MAX_LINE_BYTES {
                return Err(Error::input(
                    place(),
                    format!("the line is past the limit of {} MiB", MAX_LINE_BYTES >> 20),
                ));
            }
            if finished {
                self.after_carriage_return = ending == Some(b'\r');
                // What is not UTF-8 is most likely a title or a comment in a Western code page.
                let latin1 = |bytes: &[u8]| bytes.iter().map(|&byte| char::from(byte)).collect();
                return Ok(Some(String::from_utf8(line).unwrap_or_else(|fault| latin1(fault.as_bytes()))));
            }
        }
    }
}

impl Iterator for Lines {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_line().transpose()
    }
}

/// The whole of a file, or of standard input for `-`, with `\n` after each line.
pub(crate) fn read(path: &Path, max_bytes: usize) -> Result<String> {
    let mut lines = Lines::open(path)?;
    let mut text = String::new();
    while let Some(line) = lines.read_line()? {
        text.push_str(&line);
        text.push('\n');
        if text.len() > max_bytes {
            return Err(Error::input(lines.name(), format!("the file is past the limit of {max_bytes} bytes")));
        }
    }
    Ok(text)
}

type UnitDecoder = fn([u8; 2]) -> u16;

/// Reads UTF-16 as UTF-8. Characters beyond the basic plane, which no input needs, become U+FFFD.
struct Utf16<R> {
    bytes: R,
    decode: UnitDecoder,
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut unit = [0; 2];
        match self.bytes.read_exact(&mut unit) {
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => return Ok(0),
            other => other?,
        }
        let character = char::from_u32((self.decode)(unit).into()).unwrap_or(char::REPLACEMENT_CHARACTER);
        // The only caller is a `BufReader`, whose buffer holds any character.
        Ok(character.encode_utf8(out).len())
    }
}
