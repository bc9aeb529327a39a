//! `optile completions`.

use super::{Command, Exit, output::Output};
use clap::CommandFactory;
use clap_complete::Shell;
use optile::Result;

/// Print a script that lets a shell complete optile's commands and flags
#[derive(clap::Args)]
#[command(after_help = "Examples:
  optile completions bash > ~/.local/share/bash-completion/completions/optile
  optile completions zsh > ~/.zfunc/_optile
  optile completions fish > ~/.config/fish/completions/optile.fish")]
pub(super) struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub(super) fn run(args: Args) -> Result<Exit> {
    // Through memory, since the generator panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "optile", &mut script);
    let mut out = Output::stdout();
    out.bytes(&script)?;
    out.flush()?;
    Ok(Exit::Answered)
}
