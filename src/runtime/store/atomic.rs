//! Writing a file so that a crash leaves the old one or the new one, never a part.

use super::sync_dir;
use crate::{Error, Result};
use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::Path,
};

/// Writes `path` through a temporary file beside it, and returns once it is on disk.
///
/// A kill can leave a `.NAME.*.partial` file.
///
/// # Errors
/// [`Error::Io`] if `fill` or the system fails. The old file is then untouched.
pub fn write_atomic(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // A rename would replace a device, a pipe or a link such as /dev/stdout, not write to it.
    if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
        return File::create(path)
            .and_then(|file| write_to(&file, |file| fill(file)))
            .map_err(Error::io("write", path));
    }
    replace(path, |file| fill(file)).map(drop)
}

/// Puts a new file in the place of `path`, and gives it opened for reading, even if somebody removes it at once.
pub(super) fn replace(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<File> {
    let write = || {
        // Its own message would name the temporary file, not the user's.
        fs::metadata(folder(path))?;
        // Opened by hand, it gets the usual permissions and not those of a private file.
        let create = |partial: &Path| File::create_new(partial);
        let partial =
            tempfile::Builder::new().prefix(&partial_prefix(path)).suffix(".partial").make_in(folder(path), create)?;
        write_to(partial.as_file(), fill)?;
        partial.as_file().sync_all()?;
        let (reader, partial) = (File::open(partial.path())?, partial.into_temp_path());
        partial.persist(path)?;
        Ok(reader)
    };
    let reader = write().map_err(Error::io("write", path))?;
    sync_dir(folder(path))?;
    Ok(reader)
}

fn write_to(file: &File, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::new(file);
    fill(&mut writer)?;
    writer.flush()
}

/// Removes what killed writers of `path` left behind. The caller holds a lock that keeps live writers out.
pub(crate) fn remove_partials(path: &Path) {
    let prefix = partial_prefix(path);
    for entry in fs::read_dir(folder(path)).into_iter().flatten().flatten() {
        let name = entry.file_name().into_encoded_bytes();
        if name.starts_with(prefix.as_encoded_bytes()) && name.ends_with(b".partial") {
            // A leftover that stays only wastes space.
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn partial_prefix(path: &Path) -> OsString {
    [".".as_ref(), path.file_name().unwrap_or_default(), ".".as_ref()].into_iter().collect()
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
