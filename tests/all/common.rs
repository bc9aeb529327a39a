//! What the command-line tests share.

use serde_json::Value;
use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// The binary, with a table cache that all tests share and that is not the user's.
pub fn optile() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_optile"));
    command.env("OPTILE_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    command
}

#[derive(Debug)]
pub struct Ran {
    /// -1 when a signal killed it.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let ran = Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        };
        assert!(!ran.stderr.contains("panicked"), "{ran:?}");
        ran
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout: {}\nstderr: {}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard output or standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "expected {text:?} in {self:?}");
        self
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let mut lines = self.json_lines();
        assert_eq!(lines.len(), 1, "{self:?}");
        lines.remove(0)
    }
}

pub fn run(args: &[&str]) -> Ran {
    feed(optile().args(args), b"")
}

/// Runs a command to its end with `input` on standard input.
pub fn feed(command: &mut Command, input: &[u8]) -> Ran {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        Ran::from(child.wait_with_output().unwrap())
    })
}

/// The binary under a shell's `ulimit`, such as `-f 8` (a disk that fills after 8 blocks) or `-v 300000`.
pub fn optile_with_ulimit(limit: &str) -> Command {
    let plain = optile();
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("ulimit {limit} && exec \"$0\" \"$@\"")).arg(plain.get_program());
    command.envs(plain.get_envs().map(|(name, value)| (name, value.unwrap())));
    command
}

/// A file of published answers. They are other people's, so they lie beside the checkout and not in it.
///
/// A test that needs one is ignored by default, and its name starts with `published_`, by which `.ci/run` finds it.
#[track_caller]
pub fn reference(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/reference").join(name);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}

/// The fields of each line of a file that is neither blank nor a comment.
pub fn rows(path: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(path).unwrap();
    let data = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    data.map(|line| line.split_whitespace().map(String::from).collect()).collect()
}
