use super::Command;
use clap::{CommandFactory, Parser, error::ErrorKind};

/// The arguments of each `optile` command in a line of shell.
fn invocations(line: &str) -> Vec<Vec<String>> {
    let words = shlex::split(line).unwrap_or_else(|| panic!("{line} has an open quote"));
    let commands = words.split(|word| ["|", ">", "<", "&", "&&", ";"].contains(&word.as_str()));
    commands.filter(|words| words.first().is_some_and(|word| word == "optile")).map(Vec::from).collect()
}

fn check_examples(command: &clap::Command, path: &[&str]) {
    let help = command.get_after_help().map(ToString::to_string).unwrap_or_default().replace("\\\n", "");
    let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  optile ")).flat_map(invocations).collect();
    let is_own = |words: &Vec<String>| words.get(..path.len()).is_some_and(|start| start == path);
    assert!(examples.iter().any(is_own), "`{} --help` has no example of itself", path.join(" "));
    for words in examples {
        if let Err(fault) = Command::try_parse_from(&words) {
            assert_eq!(fault.kind(), ErrorKind::DisplayHelp, "{words:?}: {fault}");
        }
    }
    for subcommand in command.get_subcommands() {
        check_examples(subcommand, &[path, &[subcommand.get_name()]].concat());
    }
}

#[test]
fn every_command_has_examples_that_parse() {
    Command::command().debug_assert();
    check_examples(&Command::command(), &["optile"]);
}
