//! The container for every binary file: a versioned header and checksums, then the payload.
//!
//! | Bytes | Content |
//! |---|---|
//! | 0..8 | `OPTILE1\n` |
//! | 8..16 | Length of the header, little-endian |
//! | 16..24 | XXH3-64 of the header, little-endian |
//! | header | JSON, padded with spaces so that the payload starts at a multiple of 64 |
//! | payload | As many bytes as the header says |

use super::{
    Format, Payload, atomic, checksum,
    format::FileUpgrade,
    mapping::{Fallback, Mapping},
};
use crate::{Error, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{
    fs::File,
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};
use xxhash_rust::xxh3::Xxh3;

const MAGIC: &[u8; 8] = b"OPTILE1\n";
const PREFIX_BYTES: usize = 24;
/// Each chunk has a checksum of its own, so that threads can share the check.
const CHUNK_BYTES: usize = 16 << 20;

#[derive(Serialize, Deserialize)]
struct Header {
    kind: String,
    version: u32,
    about: Value,
    payload_bytes: usize,
    checksums: Vec<String>,
}

/// A mapped file whose header is sound and whose length is right.
pub(crate) struct Sealed {
    path: PathBuf,
    header: Header,
    /// Ends with the payload.
    map: Mapping,
}

impl Sealed {
    /// Writes a file atomically. `about` is whatever the reader needs to know of the payload.
    pub(crate) fn write(path: &Path, format: Format, about: &Value, payload: &[u8]) -> Result<()> {
        Self::write_from(path, format, about, &payload).map(drop)
    }

    /// Gives the new file, for [`Sealed::of_file`].
    pub(super) fn write_from(path: &Path, format: Format, about: &Value, payload: &impl Payload) -> Result<File> {
        let payload_bytes = payload.length();
        // Checksums have a fixed width, so the header's length is known before they are.
        let front = |hashers: &[Xxh3]| {
            let checksums = hashers.iter().map(|hasher| hex(hasher.digest())).collect();
            let (kind, version, about) = (format.kind.into(), format.version, about.clone());
            let mut header = serde_json::to_vec(&Header { kind, version, about, payload_bytes, checksums })?;
            header.resize((PREFIX_BYTES + header.len()).next_multiple_of(64) - PREFIX_BYTES, b' ');
            io::Result::Ok(
                [MAGIC, &(header.len() as u64).to_le_bytes(), &checksum(&header).to_le_bytes(), &header[..]].concat(),
            )
        };
        // A link may keep a large table on another disk.
        let target = if path.is_symlink() { path.canonicalize().ok() } else { None };
        let (mut hashers, mut emitted) = (vec![Xxh3::new(); payload_bytes.div_ceil(CHUNK_BYTES).max(1)], Ok(()));
        let written = atomic::replace(target.as_deref().unwrap_or(path), |file| {
            file.write_all(&front(&hashers)?)?;
            let mut at = 0;
            emitted = payload.emit(&mut |mut bytes| {
                file.write_all(bytes).map_err(Error::io("write", path))?;
                while let Some(part @ [_, ..]) = bytes.split_off(..bytes.len().min(CHUNK_BYTES - at % CHUNK_BYTES)) {
                    hashers[at / CHUNK_BYTES].update(part);
                    at += part.len();
                }
                Ok(())
            });
            if emitted.is_err() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            assert_eq!(at, payload_bytes, "a payload is as long as it says");
            file.seek(SeekFrom::Start(0))?;
            file.write_all(&front(&hashers)?)
        });
        emitted.and(written)
    }

    /// Opens a file and checks every byte of it, on all threads.
    pub(crate) fn open(path: &Path, format: Format) -> Result<Self> {
        Self::of_file(open(path)?, path, format)
    }

    pub(super) fn of_file(file: File, path: &Path, format: Format) -> Result<Self> {
        let sealed = Self::map(file, path, Fallback::Copy)?;
        let upgrades = sealed.upgrades_to(format)?;
        sealed.verify(parallel_checksums)?;
        sealed.upgrade(&upgrades)
    }

    /// As [`Sealed::open`], but on this thread alone, so that the caller may hold a file lock.
    pub(crate) fn read(path: &Path, format: Format) -> Result<Self> {
        let sealed = Self::map(open(path)?, path, Fallback::Copy)?;
        let upgrades = sealed.upgrades_to(format)?;
        sealed.verify(serial_checksums)?;
        sealed.upgrade(&upgrades)
    }

    /// Opens a file and checks its header and length. The payload is checked only if it has to be upgraded.
    pub(crate) fn peek(path: &Path, format: Format) -> Result<Self> {
        let sealed = Self::map(open(path)?, path, Fallback::Map)?;
        if sealed.upgrades_to(format)?.is_empty() { Ok(sealed) } else { Self::open(path, format) }
    }

    /// Checks every byte of a file of any kind.
    pub(crate) fn check(path: &Path) -> Result<()> {
        Self::map(open(path)?, path, Fallback::Map)?.verify(parallel_checksums)
    }

    /// The steps that bring this file to `format`, if it is of that kind and they exist.
    fn upgrades_to(&self, format: Format) -> Result<Vec<&'static FileUpgrade>> {
        let Header { kind, version, .. } = &self.header;
        if kind != format.kind {
            return Err(Error::damaged(&self.path, format!("expected a {} file, found a {kind} file", format.kind)));
        }
        let upgrades = FileUpgrade::of_file(kind, *version);
        if version + upgrades.len() as u32 != format.version {
            return Err(format.unreadable(&self.path, *version));
        }
        Ok(upgrades)
    }

    fn upgrade(mut self, upgrades: &[&FileUpgrade]) -> Result<Self> {
        for step in upgrades {
            self.map = Mapping::of_bytes(&(step.content)(self.about(), self.payload()), &self.path)?;
            self.header.payload_bytes = self.map.len();
            (step.description)(&mut self.header.about);
        }
        Ok(self)
    }

    fn map(file: File, path: &Path, fallback: Fallback) -> Result<Self> {
        let map = Mapping::of_file(&file, path, fallback)?;
        let damaged = |cause: String| Error::damaged(path, cause);
        let Some((prefix, rest)) = map.split_at_checked(PREFIX_BYTES).filter(|(prefix, _)| prefix.starts_with(MAGIC))
        else {
            return Err(damaged("it does not start with an optile header".into()));
        };
        let field = |at: usize| u64::from_le(bytemuck::pod_read_unaligned(&prefix[at..at + 8]));
        let (header, payload) = rest
            .split_at_checked(field(8) as usize)
            .filter(|(header, _)| checksum(header) == field(16) && (PREFIX_BYTES + header.len()).is_multiple_of(64))
            .ok_or_else(|| damaged("its header fails its checksum".into()))?;
        let header: Header = serde_json::from_slice(header).map_err(|cause| damaged(format!("its header: {cause}")))?;
        if payload.len() != header.payload_bytes {
            return Err(damaged(format!("expected {} bytes of data, found {}", header.payload_bytes, payload.len())));
        }
        Ok(Self { path: path.into(), header, map })
    }

    fn verify(&self, checksums: fn(&[u8]) -> Vec<String>) -> Result<()> {
        let (payload, expected) = (self.payload(), &self.header.checksums);
        let found = if payload.len() <= CHUNK_BYTES { vec![hex(checksum(payload))] } else { checksums(payload) };
        match (0..found.len()).find(|&chunk| found.get(chunk) != expected.get(chunk)) {
            None => Ok(()),
            Some(chunk) => {
                let cause = format!("the data from byte {} on fails its checksum", chunk * CHUNK_BYTES);
                Err(Error::damaged(&self.path, cause))
            }
        }
    }

    pub(crate) fn about(&self) -> &Value {
        &self.header.about
    }

    /// The payload, aligned to 64 bytes.
    pub(crate) fn payload(&self) -> &[u8] {
        &self.map[self.map.len() - self.header.payload_bytes..]
    }
}

fn hex(checksum: u64) -> String {
    format!("{checksum:016x}")
}

fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(Error::io("read", path))
}

fn serial_checksums(payload: &[u8]) -> Vec<String> {
    payload.chunks(CHUNK_BYTES).map(|chunk| hex(checksum(chunk))).collect()
}

fn parallel_checksums(payload: &[u8]) -> Vec<String> {
    payload.par_chunks(CHUNK_BYTES).map(|chunk| hex(checksum(chunk))).collect()
}
