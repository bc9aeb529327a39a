//! Bytes to lines of text, whatever the line endings.

use crate::{Error, Result, runtime::units::show_bytes};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::{
    cell::Cell,
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

/// The longest line, in bytes. It holds the largest board.
pub(super) const MAX_LINE_BYTES: usize = 192 << 20;

/// A program that writes several lines at once has sent the next within this time.
const PATIENCE: Duration = Duration::from_millis(50);

/// The lines of a stream, without their endings. What comes along with a file and is no part of it comes as an empty
/// line: a Markdown fence, and at the top Excel's note of its separator or a `//` comment.
pub(crate) struct Lines {
    name: String,
    reader: BufReader<Box<dyn Read + Send>>,
    is_standard_input: bool,
    /// Standard input has been silent once since the last read.
    was_silent: Cell<bool>,
    /// The bytes read so far, and those in the file if it is one.
    bytes: (u64, u64),
    number: usize,
    at_top: bool,
    after_carriage_return: bool,
}

impl Lines {
    pub(crate) fn new(name: &str, source: impl Read + Send + 'static) -> Self {
        let decoder =
            DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(source);
        Self {
            name: name.into(),
            reader: BufReader::with_capacity(32 << 10, Box::new(decoder)),
            is_standard_input: false,
            was_silent: Cell::new(false),
            bytes: (0, 0),
            number: 0,
            at_top: true,
            after_carriage_return: false,
        }
    }

    pub(super) fn of_standard_input() -> Self {
        Self { is_standard_input: true, ..Self::new("standard input", StandardInput) }
    }

    pub(super) fn of_file(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(Error::io("read", path))?;
        let length = file.metadata().map_or(0, |about| about.len());
        Ok(Self { bytes: (0, length), ..Self::new(&path.display().to_string(), file) })
    }

    /// Whether the next line has to wait for a person or another program.
    pub(super) fn would_wait(&self) -> bool {
        let unread = self.reader.buffer();
        let is_drained = unread.is_empty() || self.after_carriage_return && unread == b"\n";
        self.is_standard_input
            && is_drained
            && !StandardInput::is_ready(if self.was_silent.replace(true) { Duration::ZERO } else { PATIENCE })
    }

    /// Roughly how much of a file has been read.
    pub(super) fn fraction_read(&self) -> Option<f64> {
        let (read, length) = self.bytes;
        (read > 0 && length > 0).then(|| (read as f64 / length as f64).min(1.0))
    }

    /// The file's name, for messages.
    pub(super) fn name(&self) -> &str {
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
        self.was_silent.set(false);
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
            let refuse = |cause: &str| Err(Error::input(format!("{}, line {}", self.name, self.number), cause));
            if ending == Some(0) {
                return refuse("this is not a text file: it holds a NUL byte. Save it as text in UTF-8");
            }
            if line.len() > MAX_LINE_BYTES {
                return refuse(&format!("the line is past the limit of {} MiB", MAX_LINE_BYTES >> 20));
            }
            if finished {
                self.after_carriage_return = ending == Some(b'\r');
                if self.is_wrapping(line.trim_ascii()) {
                    line.clear();
                }
                self.at_top &= line.trim_ascii().is_empty();
                return Ok(Some(String::from_utf8(line).expect("the decoder writes UTF-8")));
            }
        }
    }

    fn is_wrapping(&self, line: &[u8]) -> bool {
        let is_fence = line.strip_prefix(b"```").is_some_and(|language| language.iter().all(u8::is_ascii_alphanumeric));
        is_fence || self.at_top && (line.starts_with(b"sep=") || line.starts_with(b"//"))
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
    let lines = if path == Path::new("-") { Lines::of_standard_input() } else { Lines::of_file(path)? };
    lines.whole(max_bytes)
}

static AWAITING_INPUT: AtomicBool = AtomicBool::new(false);

/// Whether a reader is blocked on standard input. No search runs then that would notice a request to stop.
pub fn is_awaiting_input() -> bool {
    AWAITING_INPUT.load(Relaxed)
}

pub(crate) struct StandardInput;

#[cfg(unix)]
impl StandardInput {
    fn is_ready(patience: Duration) -> bool {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let patience = Timespec { tv_sec: 0, tv_nsec: patience.subsec_nanos() as _ };
        poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], Some(&patience)) == Ok(1)
    }

    /// Unbuffered, so that `poll` sees all that is left.
    fn read_some(out: &mut [u8]) -> io::Result<usize> {
        Ok(rustix::io::read(io::stdin(), out)?)
    }
}

#[cfg(not(unix))]
impl StandardInput {
    /// There is no portable way to ask, so a pipe is taken to be ready and a person not.
    fn is_ready(_: Duration) -> bool {
        !io::IsTerminal::is_terminal(&io::stdin())
    }

    fn read_some(out: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(out)
    }
}

impl Read for StandardInput {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        AWAITING_INPUT.store(true, Relaxed);
        let read = Self::read_some(out);
        AWAITING_INPUT.store(false, Relaxed);
        read
    }
}
