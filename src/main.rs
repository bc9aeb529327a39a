//! The `optile` command.

fn main() -> std::process::ExitCode {
    optile::cli::main()
}
