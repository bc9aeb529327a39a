//! Text as editors and spreadsheets save it: UTF-8 or UTF-16, any byte-order mark, any line ending.

use crate::{Error, Result, runtime::units::show_bytes};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

/// The longest line, in bytes. It holds the largest board.
pub(super) const MAX_LINE_BYTES: usize = 192 << 20;

/// Lines that come along with a file and are no part of it: a Markdown fence, Excel's note of its separator, and a
/// comment in JSON.
const WRAPPINGS: [&[u8]; 3] = [b"```", b"sep=", b"//"];

/// The lines of a stream, decoded one at a time and without their endings. [`WRAPPINGS`] come as empty lines.
pub(crate) struct Lines {
    name: String,
    reader: BufReader<Box<dyn Read + Send>>,
    is_standard_input: bool,
    /// The bytes read so far, and those in the file if it is one.
    bytes: (u64, u64),
    number: usize,
    after_carriage_return: bool,
}

impl Lines {
    /// The lines of a file, or of standard input for `-`.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self { is_standard_input: true, ..Self::new("standard input", StandardInput)? });
        }
        let file = File::open(path).map_err(Error::io("read", path))?;
        let length = file.metadata().map_or(0, |about| about.len());
        Ok(Self { bytes: (0, length), ..Self::new(&path.display().to_string(), file)? })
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
        let bytes = io::Cursor::new(head.split_off(mark)).chain(source);
        let reader: Box<dyn Read + Send> = match utf16 {
            Some(decode) => Box::new(Utf16 { bytes: BufReader::new(bytes), decode }),
            None => Box::new(bytes),
        };
        let reader = BufReader::with_capacity(64 << 10, reader);
        Ok(Self {
            name: name.into(),
            reader,
            is_standard_input: false,
            bytes: (0, 0),
            number: 0,
            after_carriage_return: false,
        })
    }

    /// Whether the next line has to wait for a person or another program.
    pub(crate) fn would_wait(&self) -> bool {
        let patience = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
        self.is_standard_input
            && self.reader.buffer().len() <= usize::from(self.after_carriage_return)
            && poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Some(&patience)) != Ok(1)
    }

    /// Roughly how much of a file has been read.
    pub(crate) fn fraction_read(&self) -> Option<f64> {
        let (read, length) = self.bytes;
        (read > 0 && length > 0).then(|| (read as f64 / length as f64).min(1.0))
    }

    /// The file's name, for messages.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// All the lines, with `\n` after each.
    pub(crate) fn whole(mut self, max_bytes: usize) -> Result<String> {
        let mut text = String::new();
        // A file's length is known before any of it is read.
        while text.len().max(self.bytes.1 as usize) <= max_bytes {
            let Some(line) = self.read_line()? else { return Ok(text) };
            text.extend([&line, "\n"]);
        }
        Err(Error::input(self.name, format!("the file is past the limit of {}", show_bytes(max_bytes as u64))))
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
            self.bytes.0 += taken as u64 + 1;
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
                if WRAPPINGS.iter().any(|opening| line.trim_ascii_start().starts_with(opening)) {
                    line.clear();
                }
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

/// A command-line argument: `-` for standard input, the name of a file, or else the text itself.
pub(crate) fn read_argument(argument: &str, max_bytes: usize) -> Result<String> {
    if names_file(argument) { read(Path::new(argument), max_bytes) } else { Ok(argument.into()) }
}

/// Whether an argument is `-`, a file, or most likely the mistyped name of one.
pub(crate) fn names_file(argument: &str) -> bool {
    let path = Path::new(argument);
    let has_extension =
        path.extension().and_then(|end| end.to_str()).is_some_and(|end| end.starts_with(char::is_alphabetic));
    let is_word = |part: &str| part.len() > 1 && part.chars().all(char::is_alphabetic);
    let in_folder = argument.contains('/') && argument.split('/').any(is_word);
    argument == "-" || path.exists() || (has_extension || in_folder) && !argument.contains([' ', ',', '\n', '['])
}

/// The whole of a file, or of standard input for `-`, with `\n` after each line.
pub(crate) fn read(path: &Path, max_bytes: usize) -> Result<String> {
    Lines::open(path)?.whole(max_bytes)
}

/// Set while a read of standard input blocks, when no search is there to notice a signal.
pub(crate) static AWAITING_INPUT: AtomicBool = AtomicBool::new(false);

struct StandardInput;

impl Read for StandardInput {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        AWAITING_INPUT.store(true, Relaxed);
        // Unbuffered, so that `poll` sees all that is left.
        let read = rustix::io::read(io::stdin(), out);
        AWAITING_INPUT.store(false, Relaxed);
        Ok(read?)
    }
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
