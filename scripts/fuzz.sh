#!/usr/bin/env bash
# Fuzzes the readers with libFuzzer. It needs stable Rust and a C++ compiler.
# Usage: scripts/fuzz.sh [SECONDS [TARGET...]]    SECONDS is for each target (default 30); the default is every target.
# The corpus and any failing inputs stay in target/fuzz/TARGET, and the next run starts from them.
set -euo pipefail

# Cargo calls this script in place of rustc for our own two crates, so only they are instrumented and rebuilt.
if [[ -n ${OPTILE_FUZZ_WRAPPING:-} ]]; then
    exec "$@" --cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
        -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
        -Cllvm-args=-sanitizer-coverage-trace-compares -Copt-level=1
fi

cd "$(dirname "$0")/.."
seconds=${1:-30}
build=${CARGO_TARGET_DIR:-target}
OPTILE_FUZZ_WRAPPING=1 RUSTC_WORKSPACE_WRAPPER=$PWD/scripts/fuzz.sh \
    cargo build --locked --package optile-fuzz --example fuzz --features link
fuzzer=$build/debug/examples/fuzz

targets=("${@:2}")
if [[ ${#targets[@]} -eq 0 ]]; then
    mapfile -t targets < <("$fuzzer")
fi
failed=0
for target in "${targets[@]}"; do
    dir=$build/fuzz/$target
    mkdir -p "$dir/corpus" "$dir/failures"
    if OPTILE_FUZZ_TARGET=$target OPTILE_FUZZ_CORPUS=$dir/corpus "$fuzzer" "$dir/corpus" "$dir/failures" \
        -max_total_time="$seconds" -max_len=2048 -timeout=10 -rss_limit_mb=1500 -artifact_prefix="$dir/failures/" \
        >"$dir/log" 2>&1; then
        echo "$target: $(grep DONE "$dir/log")"
    else
        echo "$target FAILED; see $dir/log"
        grep -A2 -E 'panicked|ERROR' "$dir/log" || true
        failed=1
    fi
done
exit $failed
