#!/usr/bin/env bash
# Type-checks the library, the command and the checker for other systems. Nothing is linked or run.
#
#   scripts/check-targets.sh [TARGET...]
#
# It uses your toolchain if `rustup target add` has given it every target. Otherwise it has micromamba install
# conda-forge's Rust under the target folder.
set -euo pipefail
cd "$(dirname "$0")/.."

[[ $# -gt 0 ]] || set -- x86_64-pc-windows-msvc aarch64-apple-darwin aarch64-unknown-linux-gnu
# A version that conda-forge has for all three.
conda_version=1.94.0
mkdir -p "${CARGO_TARGET_DIR:-target}/cross"
cross=$(cd "${CARGO_TARGET_DIR:-target}/cross" && pwd)

has_targets() {
    local target
    for target in "$@"; do
        [[ -d $(rustc --print target-libdir --target "$target") ]] || return 1
    done
}

if ! has_targets "$@"; then
    host=$(rustc -vV | sed -n 's/^host: //p')
    PATH=$cross/rust/bin:$PATH
    if ! has_targets "$@"; then
        command -v micromamba >/dev/null || { echo "first run: rustup target add $*" >&2 && exit 2; }
        packages=("rust=$conda_version")
        for target in "$host" "$@"; do
            packages+=("rust-std-$target=$conda_version")
        done
        micromamba create --yes --no-deps --prefix "$cross/rust" --channel conda-forge "${packages[@]}" >/dev/null
        hash -r
    fi
fi

code=0
for target in "$@"; do
    if cargo check --locked --quiet --keep-going --target-dir "$cross" --target "$target"; then
        echo "ok: $target"
    else
        echo "FAILED: $target" >&2
        code=1
    fi
done
exit "$code"
