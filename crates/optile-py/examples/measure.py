"""Times the package against the command line. Both must be release builds, on an idle machine.

python crates/optile-py/examples/measure.py target/release/optile
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import optile


def seconds(work: Callable[[], object], fresh: bool = True) -> float:
    """With `fresh`, the loading of tables is timed too, as it is for a command."""
    if fresh:
        optile.unload_tables()
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def batch(binary: str, count: int) -> None:
    boards = optile.random("4x4", count, seed=1)
    with tempfile.TemporaryDirectory() as folder:
        listed = Path(folder, "boards.txt")
        listed.write_text("".join(f"{optile.Board(board)}\n" for board in boards))
        command = [binary, "solve", str(listed), "--json", "--quiet", "--threads", "1"]
        pairs = [
            (
                seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)),
                seconds(lambda: optile.solve_many(boards, threads=1, quiet=True)),
            )
            for _ in range(5)
        ]
    theirs, ours = map(min, zip(*pairs, strict=True))
    print(f"{count} 4x4 boards, one thread: command {theirs:.3f} s, solve_many {ours:.3f} s, ratio {ours / theirs:.2f}")


def easy_calls(calls: int) -> None:
    easy: dict[str, object] = {
        "2 moves on 3x3, as text": "1 2 3/4 5 6/0 7 8",
        "10 moves on 4x4, as an array": optile.random("4x4", seed=1, depth=10)[0],
    }
    for name, board in easy.items():
        print(f"solve, {name}: {1e6 * each_call(board, calls):.1f} µs a call")


def each_call(board: Any, calls: int) -> float:
    return min(seconds(lambda: [optile.solve(board).length for _ in range(calls)]) for _ in range(5)) / calls


def table_values(count: int) -> None:
    boards = optile.random("4x4", count, seed=2)
    times = [seconds(lambda: optile.estimate(boards, "zero-aware", threads=1), fresh=run < 3) for run in range(6)]
    print(f"estimate, {count} 4x4 boards, one thread: {min(times[:3]):.3f} s, or {min(times[3:]):.3f} s once loaded")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the optile command")
    binary = parser.parse_args().binary
    print(optile.build)
    optile.pdb.build("4x4")
    batch(binary, 3000)
    easy_calls(10_000)
    table_values(1_000_000)


if __name__ == "__main__":
    main()
