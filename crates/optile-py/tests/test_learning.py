import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import distances, neighbours
from numpy.typing import NDArray

import optile

KNOWN = distances((1, 2, 3, 4, 5, 0), 3)
BOARDS = np.array(list(KNOWN)).reshape(-1, 2, 3)
LENGTHS = np.array(list(KNOWN.values()))


def manhattan(boards: NDArray[Any]) -> NDArray[Any]:
    rows, columns = np.indices(boards.shape[1:])
    home_rows, home_columns = np.divmod(boards - 1, boards.shape[2])
    return np.asarray(((abs(home_rows - rows) + abs(home_columns - columns)) * (boards > 0)).sum(axis=(1, 2)))


def exact(boards: NDArray[Any]) -> list[int]:
    return [KNOWN[tuple(board.flat)] for board in boards]


@pytest.mark.parametrize("size", ["5x3", "17x16"])
def test_manhattan_values_are_numpys(size: str) -> None:
    boards = optile.random(size, 50, seed=1)
    assert optile.estimate(boards, heuristic="manhattan").tolist() == manhattan(boards).tolist()


@pytest.mark.parametrize(
    "name", ["linear-conflict", "inversions", "walking-distance", "korf-felner", "zero-aware", "auto"]
)
def test_built_in_values_lie_between_manhattan_and_the_optimum(name: str) -> None:
    values = optile.estimate(BOARDS, name)
    assert (manhattan(BOARDS) <= values).all() and (values <= LENGTHS).all() and values.sum() > manhattan(BOARDS).sum()
    assert optile.estimate(["2 1 3/4 5 0"], name).tolist() == [-1]


def test_children_are_the_neighbours() -> None:
    found = optile.children(BOARDS)
    assert found.boards.shape == (360, 4, 2, 3)
    for tiles, children, legal in zip(KNOWN, found.boards, found.legal, strict=True):
        expected = neighbours(tiles, 3)
        assert [tuple(child.flat) for child in children] == [expected.get(move, tiles) for move in optile.MOVES]
        assert legal.tolist() == [move in expected for move in optile.MOVES]


@pytest.mark.parametrize("strategy", [{}, {"batch_size": 1}, {"beam": 1}])
def test_even_an_exact_function_proves_nothing(strategy: dict[str, Any]) -> None:
    answer = optile.search(BOARDS[-1], exact, **strategy)
    assert (answer.status, answer.length) == ("bounded", 21) and optile.verify(BOARDS[-1], answer.moves)
    assert answer.lower_bound == optile.estimate(BOARDS[-1:], "linear-conflict")[0]
    assert optile.search(BOARDS[-1], exact, bound="zero-aware", **strategy).status == "optimal"


def test_the_function_gets_batches_on_the_calling_thread() -> None:
    calls = []

    def recorded(boards: NDArray[np.int32]) -> NDArray[Any]:
        calls.append((len(boards), threading.get_ident()))
        return optile.estimate(boards, "manhattan")[:, np.newaxis]

    answer = optile.search("8 6 7/2 5 4/3 0 1", recorded, weight=3, batch_size=10)
    counts, threads = zip(*calls, strict=True)
    assert answer.length and 31 <= answer.length <= 93
    assert max(counts) > 10 and sum(counts) == answer.generated - 1 and set(threads) == {threading.get_ident()}


def test_a_faulty_function_ends_the_search() -> None:
    faults: list[tuple[Any, type[Exception], str]] = [
        (lambda boards: 1 / 0, ZeroDivisionError, "division"),
        (lambda boards: 1.0, optile.InputError, "shape"),
        (lambda boards: None, optile.InputTypeError, "None"),
        (lambda boards: np.full(len(boards), np.nan), optile.InputError, "NaN"),
    ]
    for function, kind, words in faults:
        with pytest.raises(kind, match=words):
            optile.search(BOARDS[-1], function)
    assert optile.search("2 1 3/4 5 0", exact).status == "unsolvable"
    assert optile.search(BOARDS[-1], manhattan, node_limit=5).status == "stopped"


def test_overestimates_are_counted_on_labelled_boards_alone() -> None:
    boards = np.concatenate([[[[2, 1, 3], [4, 5, 0]]], BOARDS])
    report = optile.overestimates(lambda part: 2 * manhattan(part), boards, optile.solve_many(boards), batch_size=100)
    excess = 2 * manhattan(BOARDS) - LENGTHS
    assert (report.boards, report.unlabelled, report.overestimated) == (360, 1, (excess > 0).sum())
    assert (report.max_excess, report.worst) == (excess.max(), excess.argmax() + 1)
    assert (report.rate, report.mean_excess) == pytest.approx(((excess > 0).mean(), excess[excess > 0].mean()))
    assert optile.overestimates(LENGTHS, BOARDS, LENGTHS).worst is None


def test_the_example_runs() -> None:
    example = Path(__file__).parents[1] / "examples" / "learn_heuristic.py"
    command = [sys.executable, str(example), "--size", "4x2", "--train", "400", "--test", "4", "--hidden", "32"]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    rows = {line[:18].strip(): line[18:].split() for line in lines}
    assert float(rows["network"][1]) < float(rows["manhattan"][1]) and rows["zero-aware"][2] == "0.0%"
    assert rows["network, A*"][0] == "4" and rows["tables, IDA*"][2:4] == ["4", "4"]
