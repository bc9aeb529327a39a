//! Refuses a command that would write over a file that it reads. One check serves every command.

use clap::{ArgMatches, Command};
use optile::{Error, Result};
use same_file::Handle;
use std::{any::TypeId, path::Path, path::PathBuf};

/// The flags whose value is a file to write. `--start` and `--goal` are so only in `steiner reduce`.
fn is_output(command: &Command, flag: &str) -> bool {
    matches!(flag, "out" | "certificate" | "cactus" | "scatter")
        || (command.get_name() == "reduce" && matches!(flag, "start" | "goal"))
}

/// Tells files apart whatever their names and links. Devices and pipes lose nothing by a write.
fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

pub(super) fn refuse(command: &Command, matches: &ArgMatches) -> Result<()> {
    if let Some((name, matches)) = matches.subcommand() {
        return command.find_subcommand(name).map_or(Ok(()), |command| refuse(command, matches));
    }
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    let mut folders = Vec::new();
    for argument in command.get_arguments() {
        let kind = argument.get_value_parser().type_id();
        let may_name_a_file = kind == TypeId::of::<String>() || kind == TypeId::of::<PathBuf>();
        let values = matches.get_raw(argument.get_id().as_str()).filter(|_| may_name_a_file);
        for path in values.into_iter().flatten().map(Path::new) {
            match argument.get_long() {
                Some(flag) if is_output(command, flag) => outputs.push((flag, path)),
                Some("title") => {}
                _ if path.join("job.json").is_file() => folders.push(path),
                _ => inputs.push(path),
            }
        }
    }
    for (at, &(flag, path)) in outputs.iter().enumerate() {
        let refusal = |cause: String| Err(Error::input(format!("--{flag} {}", path.display()), cause));
        if let Some((other, _)) = outputs[..at].iter().find(|(other, earlier)| *earlier == path && *other != flag) {
            return refusal(format!("--{other} writes that file too; choose another name"));
        }
        let Some(target) = regular_file(path) else { continue };
        let is_target = |input: &Path| regular_file(input).is_some_and(|input| input == target);
        if inputs.iter().any(|input| is_target(input)) || Handle::stdin().is_ok_and(|input| input == target) {
            return refusal("this command reads that file; choose another name".into());
        }
        if let Some(folder) = folders.iter().find(|folder| job_files(folder).any(|file| is_target(&file))) {
            return refusal(format!("the job in {} needs that file; choose another name", folder.display()));
        }
    }
    Ok(())
}

/// The files in a work folder that its job reads back. Users may keep their results beside them.
fn job_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_own =
        |name: &str| matches!(name, "job.json" | "boards.jsonl" | "checkpoint") || name.starts_with("journal-");
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_name().to_str().is_some_and(is_own)).map(|entry| entry.path())
}
