//! A journal's line: a checksum in 16 hex digits, a space, a group number, a space, and JSON.
//!
//! The checksum is seeded with the job's identity, so a journal copied from another job proves nothing.
//! Groups let a reader fetch a few records of a huge job without holding the others.

use serde::Serialize;
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Seek, SeekFrom, Write},
    ops::Range,
    path::Path,
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const CHECKSUM_DIGITS: usize = 16;

/// Adds a whole line to `lines`, or nothing.
pub(super) fn write(lines: &mut Vec<u8>, identity: u64, group: u64, record: &impl Serialize) -> io::Result<()> {
    let start = lines.len();
    let body = start + CHECKSUM_DIGITS + 1;
    lines.resize(body, b' ');
    let written = write!(lines, "{group} ").and_then(|()| Ok(serde_json::to_writer(&mut *lines, record)?));
    written.inspect_err(|_| lines.truncate(start))?;
    let checksum = xxh3_64_with_seed(&lines[body..], identity);
    lines[start..body - 1].copy_from_slice(&hex(checksum));
    lines.push(b'\n');
    Ok(())
}

/// A sound line's group and JSON.
pub(super) fn split(line: &[u8], identity: u64) -> Option<(u64, &[u8])> {
    let (checksum, rest) = line.strip_suffix(b"\n")?.split_at_checked(CHECKSUM_DIGITS)?;
    let body = rest.strip_prefix(b" ").filter(|body| hex(xxh3_64_with_seed(body, identity)) == checksum)?;
    let space = body.iter().position(|&byte| byte == b' ')?;
    Some((str::from_utf8(&body[..space]).ok()?.parse().ok()?, &body[space + 1..]))
}

/// Visits each whole line of a file from byte `start` on, with its place. A last line that is torn, or still being
/// written, is left out. Returns where that one starts.
pub(super) fn for_each(path: &Path, mut start: u64, mut visit: impl FnMut(&[u8], Range<u64>)) -> io::Result<u64> {
    let (mut reader, mut line) = (BufReader::new(File::open(path)?), Vec::new());
    reader.seek(SeekFrom::Start(start))?;
    while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
        visit(&line, start..start + line.len() as u64);
        start += line.len() as u64;
        line.clear();
    }
    Ok(start)
}

fn hex(checksum: u64) -> [u8; CHECKSUM_DIGITS] {
    std::array::from_fn(|digit| b"0123456789abcdef"[(checksum >> (60 - 4 * digit) & 15) as usize])
}
