use super::*;
use crate::runtime::store::Format;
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
