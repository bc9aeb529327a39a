use super::*;
use crate::{Control, Error};
use serde_json::json;
use std::{
    fs,
    sync::{
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    time::Duration,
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
        std::thread::sleep(Duration::from_millis(100));
        Buffer::zeroed(3)
    };
    let load = || Cache::at(dir.path()).load_or_build("t", FORMAT, &json!(1), &Control::default(), build).unwrap();
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| assert_eq!(load().bytes(), [0; 24]))));
    assert_eq!(builds.load(Relaxed), 1);
}

#[test]
fn an_older_version_is_read_through_each_step_and_left_as_it_is() {
    let dir = tempfile::tempdir().unwrap();
    let (path, version) = (dir.path().join("file"), |version| Format { kind: "widened", version });
    for (old, about, payload) in [(1, json!({}), &[7, 9][..]), (2, json!({ "bits": 16 }), &[7, 0, 9, 0])] {
        Sealed::write(&path, version(old), &about, payload).unwrap();
        let written = fs::read(&path).unwrap();
        for open in [Sealed::open, Sealed::read, Sealed::peek] {
            let file = open(&path, version(3)).unwrap();
            assert_eq!((file.about(), file.payload()), (&json!({ "bits": 16, "order": "big" }), &[0, 7, 0, 9][..]));
        }
        assert_eq!(fs::read(&path).unwrap(), written);
    }
    Sealed::write(&path, version(4), &json!({}), &[]).unwrap();
    let refusal = Sealed::open(&path, version(3)).err().unwrap().to_string();
    assert!(refusal.ends_with("version 4, and this optile reads version 3; upgrade optile"), "{refusal}");
}

#[test]
fn parallel_tasks_that_want_one_table_do_not_starve_its_parallel_build() {
    let (dir, builds) = (tempfile::tempdir().unwrap(), AtomicUsize::new(0));
    let (pool, (sender, waiter)) = (rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap(), mpsc::channel());
    let cache = Cache::at(dir.path());
    let build = || {
        builds.fetch_add(1, Relaxed);
        // The pool's only thread is given a task that waits for this build's lock.
        let (cache, sender) = (cache.clone(), sender.clone());
        let control = Control::default().time_limit(Duration::from_secs(20));
        pool.spawn(move || {
            let loaded = cache.load_or_build("t", FORMAT, &json!(1), &control, || Buffer::zeroed(1));
            sender.send(loaded.map(|table| table.bytes().len())).unwrap();
        });
        // Where a thread of that pool would take the task on, as any parallel iterator may.
        rayon::yield_now();
        Buffer::zeroed(3)
    };
    pool.install(|| cache.load_or_build("t", FORMAT, &json!(1), &Control::default(), build)).unwrap();
    assert_eq!((waiter.recv().unwrap().unwrap(), builds.load(Relaxed)), (24, 1));
}

#[test]
fn a_file_that_is_removed_as_soon_as_it_is_saved_still_loads() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("file");
    let file = Sealed::write_from(&path, FORMAT, &json!(1), &&b"payload"[..]).unwrap();
    fs::remove_file(&path).unwrap();
    assert_eq!(Sealed::of_file(file, &path, FORMAT).unwrap().payload(), b"payload");
}

#[test]
#[cfg(unix)]
fn an_open_file_keeps_its_bytes_when_it_is_overwritten() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("file");
    let payload: Vec<u8> = (0..=250).collect::<Vec<u8>>().repeat(70_000);
    for has_writer in [false, true] {
        Sealed::write(&path, FORMAT, &json!(1), &payload).unwrap();
        // No lease is given on a file that is open for writing, so this tries the other way.
        let _writer = has_writer.then(|| fs::File::options().append(true).open(&path).unwrap());
        let file = Sealed::open(&path, FORMAT).unwrap();
        for other in [vec![1; payload.len() + 4096], Vec::new()] {
            fs::write(&path, other).unwrap();
            assert!(file.payload() == payload);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_that_cannot_be_synced_is_no_fault_but_a_missing_one_is() {
    assert!(fs::File::open("/proc").unwrap().sync_all().is_err());
    sync_dir("/proc".as_ref()).unwrap();
    assert!(sync_dir("/proc/no such folder".as_ref()).is_err());
}
