//! Rows on their way to standard output or to `--out`, in the format that the flags and the file's name ask for.
//!
//! Earlier results in the file are kept until there is a result to replace them. A job's rows replace them only at its
//! end and in one step, since a run that resumes it starts by writing again what the last run wrote.

use super::output::{Output, warn};
use optile::{Error, Result, io::sheet::Sheet, runtime::write_atomic};
use serde::Serialize;
use std::{
    fs::{self, File},
    io::{self, BufWriter, Seek, Write},
    path::{Path, PathBuf},
};
use tempfile::SpooledTempFile;

/// Rows go out once this much is ready. The buffer is larger, so that a short row is never cut in two.
const READY_BYTES: usize = 60 << 10;
/// Rows that are held back stay in memory up to this size.
const HELD_BYTES: usize = 1 << 20;

pub(super) enum Destination {
    Open(Output),
    /// Rows that may yet replace this file.
    Held(PathBuf, SpooledTempFile),
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Open(out) => out.bytes(bytes).map(|()| bytes.len()).map_err(io::Error::other),
            Self::Held(_, rows) => rows.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Open(out) => out.flush().map_err(io::Error::other),
            Self::Held(..) => Ok(()),
        }
    }
}

pub(super) struct Results {
    writer: BufWriter<Destination>,
    name: PathBuf,
    sheet: Option<Sheet>,
    is_job: bool,
    has_result: bool,
}

impl Results {
    /// Without a sheet, rows are written as text.
    pub(super) fn new(path: Option<&Path>, sheet: Option<Sheet>, is_job: bool) -> Result<Self> {
        let is_held = |path: &&Path| fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0);
        let destination = match path.filter(is_held) {
            Some(path) => {
                // A file that cannot be written should not be found out after hours of work.
                File::options().append(true).open(path).map_err(Error::io("write to", path))?;
                let folder = path.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
                Destination::Held(path.into(), tempfile::spooled_tempfile_in(HELD_BYTES, folder))
            }
            None => Destination::Open(Output::to(path)?),
        };
        let (writer, name) = (BufWriter::with_capacity(2 * READY_BYTES, destination), path.unwrap_or(Path::new("-")));
        Ok(Self { writer, name: name.into(), sheet, is_job, has_result: false })
    }

    /// Writes a row to the sheet, or else its `text`.
    pub(super) fn result(
        &mut self,
        row: &impl Serialize,
        text: impl FnOnce(&mut BufWriter<Destination>) -> io::Result<()>,
    ) -> Result<()> {
        if !std::mem::replace(&mut self.has_result, true) && !self.is_job {
            self.release()?;
        }
        let written = match &mut self.sheet {
            Some(sheet) => sheet.write(&mut self.writer, row),
            None => text(&mut self.writer),
        };
        written.map_err(|cause| self.failed(cause))?;
        if self.writer.buffer().len() >= READY_BYTES { self.flush() } else { Ok(()) }
    }

    /// Writes the row of a faulty input to the sheet. Such rows alone replace no file.
    pub(super) fn fault(&mut self, row: &impl Serialize) -> Result<()> {
        let written = self.sheet.as_mut().map_or(Ok(()), |sheet| sheet.write(&mut self.writer, row));
        written.map_err(|cause| self.failed(cause))?;
        self.flush()
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.writer.flush().map_err(|cause| self.failed(cause))
    }

    /// Ends the rows. `is_partial` says that a stop cut them short.
    pub(super) fn finish(mut self, is_partial: bool) -> Result<()> {
        let ended = self.sheet.take().map_or(Ok(()), |sheet| sheet.finish(&mut self.writer));
        ended.map_err(|cause| self.failed(cause))?;
        self.flush()?;
        let Destination::Held(path, rows) = self.writer.get_mut() else { return Ok(()) };
        let length = rows.stream_position().map_err(Error::io("write to", &*path))?;
        if !self.has_result || is_partial && fs::metadata(&*path).is_ok_and(|earlier| earlier.len() > length) {
            warn(&format!("{} holds more than this run has to write, and is left as it was", path.display()));
            return Ok(());
        }
        write_atomic(path, |file| rows.rewind().and_then(|()| io::copy(rows, file)).map(drop))
    }

    /// Starts the file afresh with the rows that were held back.
    fn release(&mut self) -> Result<()> {
        let Destination::Held(path, rows) = self.writer.get_mut() else { return Ok(()) };
        let mut open = Destination::Open(Output::to(Some(path))?);
        let copied = rows.rewind().and_then(|()| io::copy(rows, &mut open));
        *self.writer.get_mut() = open;
        copied.map(drop).map_err(|cause| self.failed(cause))
    }

    fn failed(&self, cause: io::Error) -> Error {
        cause.downcast().unwrap_or_else(Error::io("write to", &self.name))
    }
}

impl Drop for Results {
    /// After an error, the rows that got out still form a whole document.
    fn drop(&mut self) {
        if let Some(sheet) = self.sheet.take().filter(|_| self.has_result) {
            let _ = sheet.finish(&mut self.writer);
        }
    }
}
