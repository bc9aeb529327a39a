//! Feeds arbitrary bytes to the readers of a work folder.

use super::{JobFolder, Shard, journal::Journal};
use crate::Control;
use serde::de::DeserializeOwned;
use std::{fs, path::Path};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// `input` has a line for `job.json`, one for a status file, and then a journal of records of type `T`.
///
/// Whatever the journal holds, a record that is appended to it must be found again.
pub(crate) fn folder<T: DeserializeOwned>(dir: &Path, input: &[u8]) -> bool {
    const OWN_GROUP: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut lines = input.split_inclusive(|&byte| byte == b'\n');
    for name in ["job.json", "status-0-of-1.json"] {
        fs::write(dir.join(name), lines.next().unwrap_or_default()).expect("the folder is writable");
    }
    let Ok(folder) = JobFolder::open(dir) else { return false };
    let seal = |line: &[u8]| match line.strip_prefix(b"@").and_then(|line| line.strip_suffix(b"\n")) {
        Some(body) => {
            [format!("{:016x} ", xxh3_64_with_seed(body, folder.identity())).as_bytes(), body, b"\n"].concat()
        }
        None => line.to_vec(),
    };
    let path = dir.join("journal-0-of-1.log");
    fs::write(&path, lines.flat_map(seal).collect::<Vec<u8>>()).expect("the folder is writable");
    let read = || -> crate::Result<bool> {
        let (control, _) = (Control::default(), (folder.statuses()?, folder.builds()?));
        let mut records = folder.records(&control)?;
        let is_sound = records.read::<T>(0).is_ok_and(|group| !group.is_empty());
        drop((records.read::<T>(1), records.take::<T>(OWN_GROUP)));
        let journal = Journal::open(dir, Shard::WHOLE, folder.identity())?.expect("nobody else has it open");
        journal.append(OWN_GROUP, &7)?;
        journal.commit()?;
        folder.refresh(&mut records, &control)?;
        assert_eq!(records.read::<u8>(OWN_GROUP)?.last(), Some(&7));
        Ok(is_sound)
    };
    read().expect("damage to a journal is no error")
}
