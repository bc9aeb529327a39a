//! Writing a file so that a crash leaves the old one or the new one, never a part.

use crate::{Error, Result};
use std::{
    ffi::OsString,
    fs::{self, File, Permissions},
    io::{self, BufWriter, Write},
    os::unix::fs::PermissionsExt,
    path::Path,
};

/// Writes `path` through a temporary file beside it, and returns once it is on disk.
///
/// A kill can leave a `.NAME.*.partial` file.
///
/// # Errors
/// [`Error::Io`] if `fill` or the system fails. The old file is then untouched.
pub fn write_atomic(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_seekable(path, |file| fill(file))
}

/// [`write_atomic`], for a writer that goes back to fill in a header.
pub(super) fn write_seekable(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<()> {
    let write_to = |file: &File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer)?;
        writer.flush()
    };
    let replace = || {
        // A rename would replace a device, a pipe or a link such as /dev/stdout, not write to it.
        if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
            return write_to(&File::create(path)?);
        }
        // Its own message would name the temporary file, not the user's.
        fs::metadata(folder(path))?;
        let partial = tempfile::Builder::new()
            .prefix(&partial_prefix(path))
            .suffix(".partial")
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder(path))?;
        write_to(partial.as_file())?;
        partial.as_file().sync_all()?;
        partial.persist(path)?;
        File::open(folder(path))?.sync_all()
    };
    replace().map_err(Error::io("write", path))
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
