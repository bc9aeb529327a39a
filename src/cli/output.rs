//! Printing that returns an error where `println!` would panic, in the format that the name of `--out` asks for.

use super::progress::without_bar;
use optile::{
    Error, Result,
    io::sheet::{Format, Sheet},
    runtime::write_atomic,
};
use serde::Serialize;
use std::{
    fmt::Display,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

const BUFFER_BYTES: usize = 64 << 10;

/// Results, buffered, on their way to standard output or a file. Call [`Output::flush`] at the end.
pub(super) struct Output {
    name: PathBuf,
    /// `None` until there is something to put in the file.
    sink: Option<Box<dyn Write + Send>>,
    buffer: Vec<u8>,
}

impl Output {
    pub(super) fn stdout() -> Self {
        Self { name: "standard output".into(), sink: Some(Box::new(io::stdout())), buffer: Vec::new() }
    }

    /// A file that grows as results come, or standard output when there is no path.
    ///
    /// An old file keeps its content until the first result is flushed. One that cannot be written is refused now.
    pub(super) fn to(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::stdout()) };
        check_writable(path)?;
        Ok(Self { name: path.into(), sink: None, buffer: Vec::new() })
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() >= BUFFER_BYTES { self.flush() } else { Ok(()) }
    }

    pub(super) fn line(&mut self, line: impl Display) -> Result<()> {
        write!(self.buffer, "{line}").map_err(|cause| self.failed(cause))?;
        self.bytes(b"\n")
    }

    /// One JSON object on a line of its own.
    pub(super) fn json(&mut self, object: &impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut self.buffer, object).map_err(|cause| self.failed(cause.into()))?;
        self.bytes(b"\n")
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        let sink = match &mut self.sink {
            Some(sink) => sink,
            none => none.insert(Box::new(File::create(&self.name).map_err(Error::io("create", &self.name))?)),
        };
        let written = without_bar(|| sink.write_all(&self.buffer).and_then(|()| sink.flush()));
        self.buffer.clear();
        written.map_err(|cause| self.failed(cause))
    }

    fn failed(&self, cause: io::Error) -> Error {
        Error::io("write to", &self.name)(cause)
    }
}

impl Drop for Output {
    /// Results that were ready before an error still get out.
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

/// The format that `--json` or else the file's name asks for, or `None` for a command's own text.
pub(super) fn format(path: Option<&Path>, json: bool) -> Option<Format> {
    if json { Some(Format::JsonLines) } else { path.and_then(Format::of_path) }
}

/// Writes a finished answer in the [`format`] asked for, and says whether one was. If not, the caller writes its text.
///
/// JSON has `answer` on one line. CSV and HTML have a table of `rows`, of which `columns` names the fields to show.
pub(super) fn write_formatted(
    (path, json): (Option<&Path>, bool),
    answer: &impl Serialize,
    (title, columns): (&str, &[&str]),
    rows: impl IntoIterator<Item: Serialize>,
) -> Result<bool> {
    match (format(path, json), path) {
        (None, _) => return Ok(false),
        (Some(format @ (Format::Csv | Format::Html)), Some(path)) => write_atomic(path, |mut file| {
            let mut sheet = Sheet::new(format, title, columns);
            rows.into_iter().try_for_each(|row| sheet.write(&mut file, &row))?;
            sheet.finish(&mut file)
        })?,
        _ => {
            let mut out = Output::to(path)?;
            out.json(answer)?;
            out.flush()?;
        }
    }
    Ok(true)
}

/// Refuses a name that promises another format than the file will have. It `holds`, say, "an SVG picture".
///
/// `fitting` are the formats that are true of it. A name that asks for no [`Format`] always passes.
pub(super) fn refuse_other_formats(path: Option<&Path>, holds: &str, fitting: &[Format]) -> Result<()> {
    match path.filter(|path| Format::of_path(path).is_some_and(|format| !fitting.contains(&format))) {
        Some(path) => {
            let ending = path.extension().unwrap_or_default().display();
            Err(Error::input(path.display(), format!("it would hold {holds}, so its name must not end in .{ending}")))
        }
        None => Ok(()),
    }
}

/// Fails if results could not be written to `path`, so that the fault shows before hours of work. It changes no file.
pub(super) fn check_writable(path: &Path) -> Result<()> {
    let opened = match fs::metadata(path) {
        // Opening and closing a pipe would end its reader's input.
        Ok(found) if !found.is_file() && !found.is_dir() => return Ok(()),
        Ok(_) => File::options().append(true).open(path),
        Err(_) => tempfile::tempfile_in(Path::new(".").join(path).parent().unwrap_or(path)),
    };
    opened.map(drop).map_err(Error::io("create", path))
}

/// One line on standard error. `--quiet` does not hide it.
pub(super) fn warn(text: &str) {
    let _ = without_bar(|| writeln!(io::stderr(), "optile: {}", with_flags(text)));
}

/// A message of the library, with each option that it names spelled as a flag.
pub(super) fn with_flags(message: &str) -> String {
    optile::respell_options(message, |name, value| {
        let flag = format!("--{}", name.replace('_', "-"));
        value.map_or_else(|| flag.clone(), |value| format!("{flag} {value}"))
    })
}

/// A mistyped name should fail before the search, not after it.
pub(super) fn check_destination(flag: &str, path: Option<&Path>, work_dir: Option<&Path>) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        _ if path.is_dir() => Err(Error::input(flag, format!("{} is a folder; name a file", path.display()))),
        // The job is about to make that one.
        Some(folder) if work_dir.is_some_and(|dir| dir.starts_with(folder)) => Ok(()),
        Some(folder) => Err(Error::input(flag, format!("the folder {} does not exist", folder.display()))),
        None => Output::to(Some(path)).map(drop),
    }
}
