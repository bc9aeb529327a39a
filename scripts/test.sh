#!/usr/bin/env bash
# Runs the Rust tests, and then the Python tests. It needs Rust, and Python 3.10 or later with venv.
#
#   scripts/test.sh [rust | python | lint]
#
# `lint` runs ruff and mypy, and no tests. Python's tools go into a virtual environment under the target folder.
set -euo pipefail
cd "$(dirname "$0")/.."
part=${1:-all}
[[ $part =~ ^(all|rust|python|lint)$ ]] || { echo "usage: $0 [rust | python | lint]" >&2 && exit 2; }
mkdir -p "${CARGO_TARGET_DIR:-target}"
target=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)
python=$target/venv/bin/python

install() {
    "$python" -m pip --version >/dev/null 2>&1 || "${PYTHON:-python3}" -m venv --clear "$target/venv"
    "$python" -m pip install --quiet --disable-pip-version-check "$@"
}

if [[ $part == lint ]]; then
    install numpy pytest mypy ruff
    "$python" -m ruff check --no-cache .
    "$python" -m ruff format --no-cache --check crates/optile-py
    exec "$python" -m mypy --cache-dir "$target/mypy"
fi

# One selection of packages gives the dependencies one set of features, so the library is compiled once for both parts.
packages=(--locked --workspace --exclude optile-fuzz)
export PYO3_BUILD_EXTENSION_MODULE=1
if [[ $part != python ]]; then
    cargo test "${packages[@]}"
fi
if [[ $part != rust ]]; then
    install numpy pytest
    # An example brings in the features of the dev-dependencies, as the tests do.
    cargo build "${packages[@]}" --lib --bins --example hanoi
    [[ $(uname) == Darwin ]] && ending=dylib || ending=so
    rm -rf "$target/python"
    cp -R crates/optile-py/python "$target/python"
    cp "$target/debug/lib_optile.$ending" "$target/python/optile/_optile.abi3.so"
    OPTILE_BINARY=$target/debug/optile PYTHONPATH=$target/python "$python" -m pytest --quiet -p no:cacheprovider
fi
