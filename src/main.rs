//! The `optile` command.

// The command's code is part of the library, because `optile::cli::main` is a released path. Clippy compiles it here
// as well, where the library's private items are out of reach, so it stays a client of the public API.
#[cfg(clippy)]
mod cli;
#[cfg(not(clippy))]
use optile::cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
