//! Names this build by a checksum of its sources, which work folders record. It is the same from a checkout, a
//! package or a git URL.

use std::{fs, io, path::Path};
use xxhash_rust::xxh3::Xxh3;

fn add(path: &Path, hasher: &mut Xxh3) -> io::Result<()> {
    hasher.update(path.file_name().unwrap_or_default().as_encoded_bytes());
    if !path.is_dir() {
        hasher.update(&fs::read(path)?);
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    // Editors keep their locks and backups in hidden files.
    entries.retain(|entry| entry.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
    entries.sort();
    entries.iter().try_for_each(|entry| add(entry, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = Xxh3::new();
    for folder in ["src", "data"] {
        println!("cargo::rerun-if-changed={folder}");
        add(Path::new(folder), &mut hasher)?;
    }
    println!("cargo::rustc-env=OPTILE_SOURCE_CHECKSUM={:012x}", hasher.digest() >> 16);
    Ok(())
}
