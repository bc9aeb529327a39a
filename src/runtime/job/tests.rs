use super::*;
use crate::runtime::{
    store::{Format, checksum},
    system,
};
use serde_json::json;
use std::{fs, path::Path};

fn open(dir: &Path) -> Job {
    Job::open(dir, Format { kind: "test", version: 1 }, &json!({}), Shard::WHOLE, &Control::default()).unwrap()
}

fn numbers(job: &Job) -> Vec<u32> {
    job.commit().unwrap();
    job.folder().records(&Control::default()).unwrap().read(0).unwrap()
}

#[test]
fn a_cut_or_a_flipped_bit_costs_only_the_records_it_touches() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("journal-0-of-1.log");
    let job = open(dir.path());
    (1..=3).for_each(|number| job.append(0, &number).unwrap());
    drop(job);
    let sound = fs::read(&path).unwrap();
    let line = sound.len() / 3;
    for at in 0..sound.len() {
        fs::write(&path, &sound[..at]).unwrap();
        let job = open(dir.path());
        job.append(0, &9).unwrap();
        assert_eq!(numbers(&job), (1..=(at / line) as u32).chain([9]).collect::<Vec<_>>());

        let mut flipped = sound.clone();
        flipped[at] ^= 1 << (at % 8);
        fs::write(&path, flipped).unwrap();
        // A damaged line ending takes the next record with it.
        let touched = (at / line + 1) as u32..=((at + 1) / line + 1) as u32;
        assert_eq!(numbers(&job), (1..=3).filter(|number| !touched.contains(number)).collect::<Vec<_>>());
    }
}

/// A folder as a release that knew only `job.json` and the journal would leave it.
fn write_old_folder(dir: &Path, description: &str, canonical: &str, records: &[u32]) {
    fs::write(dir.join("job.json"), description).unwrap();
    let mut lines = Vec::new();
    records.iter().for_each(|record| line::write(&mut lines, checksum(canonical.as_bytes()), 0, record).unwrap());
    fs::write(dir.join("journal-0-of-1.log"), lines).unwrap();
}

#[test]
fn a_jobs_identity_is_that_of_its_sorted_keys() {
    let dir = tempfile::tempdir().unwrap();
    let description = r#"{"spec":{"b":{"y":1,"x":2},"a":3},"version":1,"kind":"test","folder_version":1}"#;
    write_old_folder(dir.path(), description, r#"["test",1,{"a":3,"b":{"x":2,"y":1}}]"#, &[5]);
    let (format, spec) = (Format { kind: "test", version: 1 }, json!({ "a": 3, "b": { "x": 2, "y": 1 } }));
    assert_eq!(numbers(&Job::open(dir.path(), format, &spec, Shard::WHOLE, &Control::default()).unwrap()), [5]);
}

#[test]
fn a_job_of_an_older_version_resumes_with_its_records_upgraded() {
    let dir = tempfile::tempdir().unwrap();
    let description = r#"{"folder_version":1,"kind":"timed","version":1,"spec":{}}"#;
    write_old_folder(dir.path(), description, r#"["timed",1,{}]"#, &[2, 3]);
    let (format, spec) = (Format { kind: "timed", version: 2 }, json!({ "unit": "ms" }));
    let open = || Job::open(dir.path(), format, &spec, Shard::WHOLE, &Control::default());
    open().unwrap().append(0, &450).unwrap();
    assert_eq!(numbers(&open().unwrap()), [2000, 3000, 450]);
    assert_eq!(fs::read_to_string(dir.path().join("job.json")).unwrap(), description);

    for later in [description.replace(r#""version":1"#, r#""version":3"#), r#"{"folder_version":2}"#.into()] {
        fs::write(dir.path().join("job.json"), later).unwrap();
        assert!(open().err().unwrap().to_string().ends_with("upgrade optile"));
    }
}

#[test]
fn each_record_is_credited_to_the_build_that_wrote_it() {
    let dir = tempfile::tempdir().unwrap();
    let description = r#"{"folder_version":1,"kind":"test","version":1,"spec":{}}"#;
    write_old_folder(dir.path(), description, r#"["test",1,{}]"#, &[1]);
    let run = |records: u32| {
        let job = open(dir.path());
        (0..records).for_each(|record| job.append(0, &record).and_then(|()| job.commit()).unwrap());
    };
    run(2);
    let claims = dir.path().join("builds-0-of-1.log");
    fs::write(&claims, fs::read_to_string(&claims).unwrap().replace(&system::build(), "another") + "{\"bui").unwrap();
    run(0);
    run(30);
    let expected = [(None, 1), (Some("another".into()), 2), (Some(system::build()), 30)];
    assert_eq!(JobFolder::open(dir.path()).unwrap().builds().unwrap(), expected.into());
}
