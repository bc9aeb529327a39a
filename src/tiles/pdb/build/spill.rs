//! A long array of words that is kept in memory, or else in a file that each change writes anew.
//!
//! Files are never changed in place, so those of the last checkpoint stay whole whenever the process dies.

use crate::{
    Error, Result,
    runtime::store::{Buffer, FileExt},
};
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File},
    io::Write,
    ops::Range,
    path::{Path, PathBuf},
};
use xxhash_rust::xxh3::Xxh3;

pub(super) const EXTENSION: &str = "shelf";
const CHECKED_WORDS: usize = 1 << 18;

/// What a checkpoint records of an array.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Snapshot {
    depth: u32,
    checksum: u64,
}

pub(super) struct SpillArray {
    /// Its files' path, up to the depth.
    stem: PathBuf,
    words: usize,
    resident: Option<Buffer>,
    /// The file that holds the present content. An array on disk that has none is all zeros.
    file: Option<(Snapshot, File)>,
    checkpointed: Option<Snapshot>,
}

impl SpillArray {
    pub(super) fn zeroed(stem: PathBuf, words: usize, is_resident: bool) -> Result<Self> {
        let resident = is_resident.then(|| Buffer::zeroed(words.div_ceil(2))).transpose()?;
        Ok(Self { stem, words, resident, file: None, checkpointed: None })
    }

    fn path(&self, depth: u32) -> PathBuf {
        self.stem.with_extension(format!("{depth}.{EXTENSION}"))
    }

    pub(super) fn checkpointed_path(&self) -> Option<PathBuf> {
        self.checkpointed.map(|snapshot| self.path(snapshot.depth))
    }

    pub(super) fn resident(&self) -> Option<&[u32]> {
        self.resident.as_ref().map(|buffer| &bytemuck::cast_slice(buffer)[..self.words])
    }

    /// Takes its content from a checkpoint.
    pub(super) fn restore(&mut self, snapshot: Snapshot) -> Result<()> {
        let path = self.path(snapshot.depth);
        let file = File::open(&path).map_err(|cause| Error::damaged(&path, cause))?;
        if let Some(buffer) = &mut self.resident {
            read_at(&file, &path, 0, &mut bytemuck::cast_slice_mut(buffer)[..self.words])?;
        }
        (self.file, self.checkpointed) = (Some((snapshot, file)), Some(snapshot));
        self.check()
    }

    /// Checks an array on disk against its checksum.
    pub(super) fn check_file(&self) -> Result<()> {
        if self.resident.is_some() { Ok(()) } else { self.check() }
    }

    fn check(&self) -> Result<()> {
        if self.file.is_none() {
            return Ok(());
        }
        let (mut hasher, mut buffer) = (Xxh3::new(), Vec::new());
        for first in (0..self.words).step_by(CHECKED_WORDS) {
            hasher.update(bytemuck::cast_slice(self.read(first..self.words.min(first + CHECKED_WORDS), &mut buffer)?));
        }
        self.expect(&hasher)
    }

    fn expect(&self, hasher: &Xxh3) -> Result<()> {
        match &self.file {
            Some((snapshot, _)) if snapshot.checksum != hasher.digest() => {
                Err(Error::damaged(self.path(snapshot.depth), "it fails its checksum"))
            }
            _ => Ok(()),
        }
    }

    /// Some words, through `buffer` if they are on disk. The next rewrite or check finds any damage to them.
    pub(super) fn read<'a>(&'a self, words: Range<usize>, buffer: &'a mut Vec<u32>) -> Result<&'a [u32]> {
        if let Some(resident) = self.resident() {
            return Ok(&resident[words]);
        }
        buffer.resize(words.len(), 0);
        self.read_file(words.start, buffer)?;
        Ok(buffer)
    }

    pub(super) fn read_file(&self, first: usize, words: &mut [u32]) -> Result<()> {
        let Some((snapshot, file)) = &self.file else {
            words.fill(0);
            return Ok(());
        };
        read_at(file, &self.path(snapshot.depth), first, words)
    }

    /// Starts to change every word, in order.
    pub(super) fn rewrite(&mut self, depth: u32) -> Result<Rewrite<'_>> {
        let writer = self.resident.is_none().then(|| Writer::create(self.path(depth))).transpose()?;
        Ok(Rewrite { array: self, depth, done: 0, writer, piece: Vec::new(), old: Xxh3::new() })
    }

    /// Puts the present content safely on disk.
    pub(super) fn save(&mut self, depth: u32) -> Result<Option<Snapshot>> {
        if let (None, Some(words)) = (&self.file, self.resident()) {
            let mut writer = Writer::create(self.path(depth))?;
            writer.write(words)?;
            self.file = Some(writer.finish(depth));
        }
        let Some((snapshot, file)) = &self.file else { return Ok(None) };
        file.sync_all().map_err(Error::io("write", self.path(snapshot.depth)))?;
        Ok(Some(*snapshot))
    }

    /// Keeps the file that [`SpillArray::save`] wrote until the next checkpoint.
    pub(super) fn mark_checkpointed(&mut self) {
        self.checkpointed = self.file.as_ref().map(|(snapshot, _)| *snapshot);
    }

    fn replace_file(&mut self, file: Option<(Snapshot, File)>) {
        if let Some((old, _)) = std::mem::replace(&mut self.file, file)
            && Some(old) != self.checkpointed
        {
            // One that stays is removed at the next checkpoint.
            let _ = fs::remove_file(self.path(old.depth));
        }
    }
}

fn read_at(file: &File, path: &Path, first: usize, words: &mut [u32]) -> Result<()> {
    file.read_exact_at(bytemuck::cast_slice_mut(words), 4 * first as u64).map_err(|cause| match cause.kind() {
        std::io::ErrorKind::UnexpectedEof => Error::damaged(path, "it is too short"),
        _ => Error::io("read", path)(cause),
    })
}

struct Writer {
    path: PathBuf,
    file: File,
    hasher: Xxh3,
}

impl Writer {
    fn create(path: PathBuf) -> Result<Self> {
        let file = File::options().read(true).write(true).create(true).truncate(true).open(&path);
        Ok(Self { file: file.map_err(Error::io("create", &path))?, path, hasher: Xxh3::new() })
    }

    fn write(&mut self, words: &[u32]) -> Result<()> {
        self.hasher.update(bytemuck::cast_slice(words));
        self.file.write_all(bytemuck::cast_slice(words)).map_err(Error::io("write", &self.path))
    }

    fn finish(self, depth: u32) -> (Snapshot, File) {
        (Snapshot { depth, checksum: self.hasher.digest() }, self.file)
    }
}

pub(super) struct Rewrite<'a> {
    array: &'a mut SpillArray,
    depth: u32,
    done: usize,
    writer: Option<Writer>,
    piece: Vec<u32>,
    old: Xxh3,
}

impl Rewrite<'_> {
    /// The next words to change.
    pub(super) fn next(&mut self, words: usize) -> Result<&mut [u32]> {
        let first = self.done;
        self.done += words;
        if let Some(writer) = &mut self.writer {
            writer.write(&self.piece)?;
            self.piece.resize(words, 0);
            self.array.read_file(first, &mut self.piece)?;
            self.old.update(bytemuck::cast_slice(&self.piece));
        }
        Ok(match &mut self.array.resident {
            Some(buffer) => &mut bytemuck::cast_slice_mut(buffer)[first..self.done],
            None => &mut self.piece,
        })
    }

    pub(super) fn finish(mut self) -> Result<()> {
        assert_eq!(self.done, self.array.words, "a rewrite covers the whole array");
        if let Some(writer) = &mut self.writer {
            writer.write(&self.piece)?;
            self.array.expect(&self.old)?;
        }
        self.array.replace_file(self.writer.map(|writer| writer.finish(self.depth)));
        Ok(())
    }
}
