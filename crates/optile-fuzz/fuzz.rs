//! Runs libFuzzer on the reader that `OPTILE_FUZZ_TARGET` names. `scripts/fuzz.sh` builds and starts it.
#![cfg_attr(fuzzing, no_main)]

#[cfg(fuzzing)]
mod harness {
    use optile::fuzzing::{TARGETS, Target};
    use std::{env, fs, path::Path, process, sync::LazyLock};

    /// Without a name, it lists the targets and ends.
    static TARGET: LazyLock<&Target> = LazyLock::new(|| {
        let name = env::var("OPTILE_FUZZ_TARGET").unwrap_or_default();
        TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| {
            TARGETS.iter().for_each(|target| println!("{}", target.name));
            process::exit(if name.is_empty() { 0 } else { 2 })
        })
    });

    fn write_seeds() {
        let seeds = (TARGET.seeds)();
        let Some(corpus) = env::var_os("OPTILE_FUZZ_CORPUS") else { return };
        for (number, seed) in seeds.iter().enumerate() {
            fs::write(Path::new(&corpus).join(format!("seed-{number}")), seed).expect("the corpus is writable");
        }
    }

    libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| {
        (TARGET.read)(input);
    });
}

#[cfg(not(fuzzing))]
fn main() {
    eprintln!("Build and run this with scripts/fuzz.sh.");
}
