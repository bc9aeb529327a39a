//! The certificate with paths. docs/certificates.md gives the format.

use super::certificate::Header;
use crate::{Error, Result, runtime::write_atomic};
use parking_lot::Mutex;
use std::{
    collections::HashMap,
    fs::File,
    io::{self, ErrorKind, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

const FIRST_LINE: &str = "optile diameter paths 1";
const END: u32 = u32::MAX;

/// Appends a path: a byte for its length, then two bits a move.
pub(super) fn push_path(paths: &mut Vec<u8>, directions: &[u8]) {
    paths.push(directions.len().try_into().expect("no board of 18 cells needs 256 moves"));
    paths.extend(directions.chunks(4).map(|four| four.iter().rev().fold(0, |byte, direction| byte << 2 | direction)));
}

/// Appends a coset's record.
pub(super) fn push_record(records: &mut Vec<u8>, coset: u32, paths: &[u8]) {
    records.extend([coset, paths.len() as u32].map(u32::to_le_bytes).as_flattened());
    records.extend(paths);
}

/// Writes the whole file, or leaves the old one. `units` gives the records of each unit in turn.
pub(super) fn write(path: &Path, header: &Header, units: impl Iterator<Item = Result<Vec<u8>>>) -> Result<()> {
    write_atomic(path, |file| {
        writeln!(file, "{FIRST_LINE}\n{}", serde_json::to_string(header)?)?;
        for records in units {
            file.write_all(&records.map_err(io::Error::other)?)?;
        }
        file.write_all(&END.to_le_bytes())
    })
}

/// Holds the units' records until the certificate is written, when there is no work folder. The file has no name, so
/// nothing is left behind.
pub(super) struct Spool {
    certificate: PathBuf,
    state: Mutex<(File, Places)>,
}

/// The offset and length of each unit's records, by its key.
type Places = HashMap<u64, (u64, usize)>;

impl Spool {
    /// Fails if the certificate could not be written, so that the fault shows before the proof and not after it.
    pub fn beside(certificate: &Path) -> Result<Self> {
        let file = match certificate.metadata() {
            Ok(found) if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
            Ok(found) if !found.is_file() => tempfile::tempfile(),
            _ => tempfile::tempfile_in(Path::new(".").join(certificate).parent().unwrap_or(certificate)),
        };
        let file = file.map_err(Error::io("write", certificate))?;
        Ok(Spool { certificate: certificate.into(), state: Mutex::new((file, Places::new())) })
    }

    pub fn put(&self, key: u64, records: &[u8]) -> Result<()> {
        let (file, places) = &mut *self.state.lock();
        let offset = file.seek(SeekFrom::End(0)).and_then(|offset| file.write_all(records).map(|()| offset));
        places.insert(key, (offset.map_err(Error::io("write", &self.certificate))?, records.len()));
        Ok(())
    }

    /// The records that were put under this key.
    pub fn get(&self, key: u64) -> Result<Vec<u8>> {
        let (file, places) = &mut *self.state.lock();
        let (offset, length) = places[&key];
        let mut records = vec![0; length];
        let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut records));
        read.map(|()| records).map_err(Error::io("write", &self.certificate))
    }
}
