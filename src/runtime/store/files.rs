//! Locks, syncs and reads at an offset, which differ from one system and file system to the next.

use crate::{Error, Result};
#[cfg(unix)]
pub(crate) use std::os::unix::fs::FileExt;
use std::{
    fs::{File, TryLockError},
    io::{self, ErrorKind},
    path::Path,
};

fn open_lock(path: &Path) -> Result<File> {
    File::options().read(true).append(true).create(true).open(path).map_err(Error::io("open", path))
}

/// Takes the lock on `path`, or gives `None` while another holds it.
///
/// The lock ends when the file is dropped or the process dies.
pub(crate) fn try_lock(path: &Path) -> Result<Option<File>> {
    let file = open_lock(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(refused_lock(path, &cause)),
    }
}

/// Waits for the lock on `path`. Its holder must not use rayon's shared pool, whose threads may all be waiting too.
pub(crate) fn lock(path: &Path) -> Result<File> {
    let file = open_lock(path)?;
    file.lock().map_err(|cause| refused_lock(path, &cause))?;
    Ok(file)
}

/// Waits until no writer holds `path`, and keeps writers out. It writes nothing, so it works on a read-only mount.
///
/// Gives `None` if there is no such file or the file system has no locks. No writer can be at work there either.
pub(crate) fn lock_for_reading(path: &Path) -> Option<File> {
    File::open(path).ok().filter(|file| file.lock_shared().is_ok())
}

fn refused_lock(path: &Path, cause: &io::Error) -> Error {
    let remedy = "use a folder on another one, or have it mounted with locks (Lustre: flock; NFS: its lock service)";
    let cause = io::Error::new(cause.kind(), format!("its file system refuses file locks ({cause}); {remedy}"));
    Error::io("lock", path)(cause)
}

pub(super) fn is_refused_lock(error: &Error) -> bool {
    matches!(error, Error::Io { action: "lock", .. })
}

/// Makes the names in a folder survive a power cut, where the file system offers that.
///
/// Windows and many network file systems refuse. A power cut may then undo the latest renames, which checksums detect.
pub(crate) fn sync_dir(dir: &Path) -> Result<()> {
    match File::open(dir).and_then(|dir| dir.sync_all()) {
        Err(cause) if !is_refusal(&cause) => Err(Error::io("sync", dir)(cause)),
        _ => Ok(()),
    }
}

/// Whether the call is not offered here, as opposed to having failed.
fn is_refusal(cause: &io::Error) -> bool {
    #[cfg(unix)]
    if matches!(cause.raw_os_error(), Some(libc::EBADF | libc::ENOTSUP)) {
        return true;
    }
    matches!(cause.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported | ErrorKind::PermissionDenied)
}

/// The two methods of Unix's `FileExt` that Windows lacks.
#[cfg(windows)]
pub(crate) trait FileExt: std::os::windows::fs::FileExt {
    fn read_exact_at(&self, bytes: &mut [u8], offset: u64) -> io::Result<()> {
        let mut done = 0;
        while done < bytes.len() {
            match self.seek_read(&mut bytes[done..], offset + done as u64)? {
                0 => return Err(ErrorKind::UnexpectedEof.into()),
                read => done += read,
            }
        }
        Ok(())
    }

    fn write_all_at(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        let mut done = 0;
        while done < bytes.len() {
            match self.seek_write(&bytes[done..], offset + done as u64)? {
                0 => return Err(ErrorKind::WriteZero.into()),
                written => done += written,
            }
        }
        Ok(())
    }
}

#[cfg(windows)]
impl FileExt for File {}
