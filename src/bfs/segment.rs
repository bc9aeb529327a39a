//! A segment file: one span of a layer. Numbers are little-endian, and checksums are XXH3-64.
//!
//! | Bytes | Content |
//! |---|---|
//! | 8 | `OPTBFS1\n` |
//! | | The pages, back to back |
//! | | The index. For each page: length (4), blocks (4), checksum (8), first key, last key |
//! | 16 | The count of states |
//! | 8 | A checksum of the space's name, the file's and the span, so that no other segment passes for this one |
//! | 8 | The number of pages |
//! | 8 | A checksum of everything after the pages |

use super::{
    Shape,
    layer::{Layer, Page, Place, damaged},
};
use crate::{
    Error, Result,
    runtime::store::{self, FileExt},
};
use std::{fs::File, io::ErrorKind, path::Path, sync::Arc};

const MAGIC: &[u8; 8] = b"OPTBFS1\n";
pub(super) const TRAILER_BYTES: usize = 40;

/// `span` is the checksum of the keys covered. Runs with other threads or memory cut a layer at other keys.
pub(super) fn identity(path: &Path, shape: &Shape, span: u64) -> u64 {
    let names: Vec<_> = path.iter().rev().take(2).map(|name| name.to_string_lossy()).collect();
    store::checksum(format!("{} {} {span:016x}", shape.name, names.join(" ")).as_bytes())
}

pub(super) fn entry_bytes(shape: &Shape) -> usize {
    16 + 2 * shape.key_len
}

/// Writes a segment atomically. `fill` passes each page to the sink that it is given, and returns their index.
/// `reserve` hears of all bytes before they are written, and may refuse them.
pub(super) fn write(
    path: &Path,
    shape: &Shape,
    span: u64,
    reserve: &dyn Fn(u64) -> Result<()>,
    fill: impl FnOnce(&mut dyn FnMut(&[u8]) -> Result<Place>) -> Result<Layer>,
) -> Result<()> {
    let (file, mut failure): (Arc<Path>, _) = (path.into(), None);
    let write_all = |out: &mut dyn std::io::Write| {
        let mut end = 0;
        let mut append = |bytes: &[u8]| {
            reserve(bytes.len() as u64)?;
            out.write_all(bytes).map_err(|cause| Error::io("write", path)(cause))?;
            end += bytes.len() as u64;
            Ok(end - bytes.len() as u64)
        };
        append(MAGIC)?;
        let part = fill(&mut |page| {
            Ok(Place::Disk { file: file.clone(), offset: append(page)?, checksum: store::checksum(page) })
        })?;
        append(&footer(&part, identity(path, shape, span))).map(drop)
    };
    let written = store::write_atomic(path, |out| {
        write_all(out).map_err(|error| {
            failure = Some(error);
            ErrorKind::Other.into()
        })
    });
    failure.map_or(written, Err)
}

fn footer(part: &Layer, identity: u64) -> Vec<u8> {
    let mut footer = Vec::new();
    for index in 0..part.pages() {
        let (Page { place, len, blocks }, (first, last)) = (part.page(index), part.bounds(index));
        let Place::Disk { checksum, .. } = place else { unreachable!("the sink puts every page on disk") };
        footer.extend([&len.to_le_bytes()[..], &blocks.to_le_bytes(), &checksum.to_le_bytes(), first, last].concat());
    }
    footer.extend(part.count.to_le_bytes());
    footer.extend(identity.to_le_bytes());
    footer.extend((part.pages() as u64).to_le_bytes());
    footer.extend(store::checksum(&footer).to_le_bytes());
    footer
}

fn number(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u128::from(byte))
}

/// Reads a segment's index and checks it. Each page is checked whenever it is read.
pub(super) fn open(path: &Path, shape: &Shape, span: u64) -> Result<Layer> {
    open_own(path, shape, span)?.ok_or_else(|| damaged(path, FOREIGN))
}

/// What is wrong with a sound file in another segment's place.
pub(super) const FOREIGN: &str = "it belongs to another layer, search or run";

/// As [`open`], but gives `None` for a sound index of some other segment.
pub(super) fn open_own(path: &Path, shape: &Shape, span: u64) -> Result<Option<Layer>> {
    let file = File::open(path).map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => damaged(path, "it is missing"),
        _ => Error::io("read", path)(cause),
    })?;
    let size = file.metadata().map_err(Error::io("read", path))?.len();
    let read = |offset: Option<u64>, len: usize| {
        let offset = offset.filter(|_| size >= len as u64).ok_or_else(|| damaged(path, "it is cut short"))?;
        let mut bytes = vec![0; len];
        file.read_exact_at(&mut bytes, offset).map_err(Error::io("read", path))?;
        Ok::<_, Error>(bytes)
    };
    let tail = |len: usize| read(size.checked_sub(len as u64), len);
    if read(Some(0), MAGIC.len())? != MAGIC {
        return Err(damaged(path, "it does not start as a version 1 segment does"));
    }
    let trailer = tail(TRAILER_BYTES)?;
    let pages = number(&trailer[24..32]).min(size.into()) as usize;
    let footer = tail(pages.saturating_mul(entry_bytes(shape)).saturating_add(TRAILER_BYTES))?;
    if u128::from(store::checksum(&footer[..footer.len() - 8])) != number(&trailer[32..]) {
        return Err(damaged(path, "it is cut short, or its index fails its checksum"));
    }
    if number(&trailer[16..24]) != u128::from(identity(path, shape, span)) {
        return Ok(None);
    }
    let (mut part, file, mut offset) = (Layer::new(shape), Arc::<Path>::from(path), MAGIC.len() as u64);
    part.count = number(&trailer[..16]);
    for entry in footer.chunks(entry_bytes(shape)).take(pages) {
        let (len, blocks) = (number(&entry[..4]) as u32, number(&entry[4..8]) as u32);
        let place = Place::Disk { file: file.clone(), offset, checksum: number(&entry[8..16]) as u64 };
        let (first, last) = entry[16..].split_at(shape.key_len);
        part.push(Page { place, len, blocks }, first, last);
        offset += u64::from(len);
    }
    match offset + footer.len() as u64 {
        expected if expected == size => Ok(Some(part)),
        expected => Err(damaged(path, format!("expected {expected} bytes, found {size}"))),
    }
}
