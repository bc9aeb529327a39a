use super::*;
use crate::Control;
use serde_json::json;
use std::{
    fs,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

const FORMAT: Format = Format { kind: "test", version: 1 };

#[test]
fn any_flipped_bit_or_cut_is_noticed() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("file");
    Sealed::write(&path, FORMAT, &json!({ "a": 1 }), b"some payload").unwrap();
    assert_eq!(Sealed::open(&path, FORMAT).unwrap().payload(), b"some payload");
    assert!(Sealed::open(&path, Format { version: 2, ..FORMAT }).is_err());
    assert!(Sealed::open(&path, Format { kind: "other", ..FORMAT }).is_err());
    let sound = fs::read(&path).unwrap();
    for at in 0..sound.len() {
        let mut flipped = sound.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&flipped[..], &sound[..at]] {
            fs::write(&path, damaged).unwrap();
            assert!(matches!(Sealed::open(&path, FORMAT), Err(Error::Damaged { .. })), "byte {at}");
        }
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_litter() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("file");
    write_atomic(&path, |file| file.write_all(b"old")).unwrap();
    assert!(
        write_atomic(&path, |file| file.write_all(b"new").and(Err(std::io::ErrorKind::StorageFull.into()))).is_err()
    );
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(dir.path()).unwrap().count()), (b"old".to_vec(), 1));
}

#[test]
fn of_many_who_want_a_table_one_builds_it() {
    let (dir, builds) = (tempfile::tempdir().unwrap(), AtomicUsize::new(0));
    let build = || {
        builds.fetch_add(1, Relaxed);
        std::thread::sleep(std::time::Duration::from_millis(100));
        Buffer::zeroed(3)
    };
    let load = || Cache::at(dir.path()).load_or_build("t", FORMAT, &json!(1), &Control::default(), build).unwrap();
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| assert_eq!(load().bytes(), [0; 24]))));
    assert_eq!(builds.load(Relaxed), 1);
}
