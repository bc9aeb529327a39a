import json
import os
import pickle
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import distances, neighbours

import optile

HARDEST = "8 6 7/2 5 4/3 0 1"
ROWS = [[1, 2, 3], [4, 5, 6], [0, 7, 8]]


@pytest.mark.parametrize(
    "board",
    [
        "1 2 3/4 5 6/0 7 8",
        "123456078",
        "1, 2, 3\r\n4, 5, 6\r\n_, 7, 8\r\n",
        ROWS,
        [1, 2, 3, 4, 5, 6, 0, 7, 8],
        np.array(ROWS, dtype=np.int8),
        np.array(ROWS, dtype=">u2"),
        np.asfortranarray(ROWS),
        np.repeat(ROWS, 2, axis=1)[:, ::2],
        optile.Board(ROWS),
    ],
)
def test_every_form_of_a_board_gives_one_answer(board: Any) -> None:
    answer = optile.solve(board, goal="last")
    assert (answer.status, answer.length, answer.blank_moves, answer.moves) == ("optimal", 2, "rr", "L2")
    assert optile.solve_many([board, board]).lengths.tolist() == [2, 2]


@pytest.mark.parametrize("goal", ["row", "1 2 3/* * *", [[1, 2, 3], [-1, -1, -1]]])
def test_a_partial_goal_is_as_far_as_its_nearest_completion(goal: Any) -> None:
    ends = [distances(end, 3) for end in [(1, 2, 3, 4, 5, 0), (1, 2, 3, 4, 0, 5), (1, 2, 3, 0, 4, 5)]]
    boards = list(ends[0])
    labels = optile.solve_many(np.reshape(boards, (-1, 2, 3)), goal)
    assert labels.lengths.tolist() == [min(end[board] for end in ends) for board in boards]
    answer = optile.solve(np.reshape(boards[-1], (2, 3)), goal)
    assert optile.verify(np.reshape(boards[-1], (2, 3)), answer.moves, goal)


def test_labels_may_repeat() -> None:
    truth = distances((1, 1, 1, 2, 2, 0), 3)
    assert optile.solve_many(np.reshape(list(truth), (-1, 2, 3)), "row-colours").lengths.tolist() == [*truth.values()]
    for board in [[1, 1, 1], [1, 2, 0]], "1 1 1/1 2 0", "1 2 3/4 5 0", "1,2,3/4,5,0":
        with pytest.raises(optile.InputError, match="label 2"):
            optile.solve(board, [[1, 2, 2], [-1, -1, -1]])
    with pytest.raises(optile.InputError, match=r"index 1.*label 2"):
        optile.solve_many([[[1, 1, 1], [2, 2, 0]], [[1, 1, 1], [1, 2, 0]]], "1 1 1/2 2 0")


@pytest.mark.parametrize(("width", "goal"), [(3, (0, 1, 2, 3, 4, 5)), (2, (5, 3, 0, 1, 4, 2))])
def test_labels_and_first_moves_are_those_of_breadth_first_search(width: int, goal: tuple[int, ...]) -> None:
    known = distances(goal, width)
    boards, rows = np.array(list(known)).reshape(360, -1, width), np.reshape(goal, (-1, width))
    labels = optile.solve_many(boards, goal=rows, first_moves=True)
    assert labels.lengths.tolist() == list(known.values()) and labels.optimal.all()
    nearer = [
        [known[neighbours(tiles, width).get(move, tiles)] < far for move in optile.MOVES]
        for tiles, far in known.items()
    ]
    assert labels.first_moves is not None and labels.first_moves.tolist() == nearer
    assert [optile.solve(board, rows).blank_moves for board in boards] == labels.blank_moves
    assert optile.solve_many(list(known), goal=goal, size=(width, 6 // width)).moves == labels.moves


@pytest.mark.skipif("OPTILE_BINARY" not in os.environ, reason="OPTILE_BINARY names the command to compare with")
def test_boards_and_answers_are_the_command_lines() -> None:
    def command(*arguments: str) -> list[dict[str, Any]]:
        done = subprocess.run([os.environ["OPTILE_BINARY"], *arguments, "--json"], capture_output=True, check=True)
        return [json.loads(line) for line in done.stdout.splitlines()]

    boards = optile.random("2x4", 5, seed=7, goal="first")
    drawn = command("random", "--size", "2x4", "--count", "5", "--seed", "7", "--goal", "first")
    assert boards.reshape(5, 8).tolist() == [row["tiles"] for row in drawn]
    for board, row in zip(boards, command("solve", *(row["board"] for row in drawn), "--goal", "first"), strict=True):
        varying = {"id": 0, "expanded": 0, "generated": 0}
        assert optile.solve(board, "first").to_dict() | varying == row | varying


def test_keywords_ask_the_command_lines_questions() -> None:
    assert optile.solve(HARDEST, count=True).solution_count == 40
    assert len(set(optile.solve(HARDEST, all=True, max_solutions=5).solutions or [])) == 5
    assert optile.solve_many([HARDEST], count=True).solution_counts.tolist() == [40]
    assert [optile.solve(HARDEST, within=moves).within for moves in (30, 31)] == [False, True]
    assert optile.solve(HARDEST, any=True, heuristic="manhattan", memory="1G", threads=1).length == 31
    assert optile.solve(ROWS, metric="mtm", notation="blank").moves == "rr"
    assert optile.solve(ROWS, metric="mtm").length == 1
    assert optile.solve("0 3/2 1", first_moves=True).first_moves == ["r", "d"]
    assert sorted(optile.hint("0 3/2 1").blank_moves) == ["d", "r"]
    rough = optile.solve(HARDEST, weight=1.5)
    assert rough.length and rough.lower_bound and rough.lower_bound <= 31 <= rough.length <= 1.5 * rough.lower_bound


def test_an_unsolvable_board_is_an_answer() -> None:
    answer = optile.solve("0 1/3 2", goal="first")
    assert (answer.status, answer.length, answer.lower_bound) == ("unsolvable", None, None)
    assert 'goal="last"' in (answer.message or "")
    labels = optile.solve_many(np.array(["2 1/3 0", "1 2/0 3"]), first_moves=True)
    assert (labels.status.tolist(), labels.lengths.tolist()) == (["unsolvable", "optimal"], [-1, 1])
    assert labels.first_moves is not None and labels.first_moves.sum(axis=1).tolist() == [0, 1]


def test_a_stopped_search_gives_bounds_and_no_label() -> None:
    boards = optile.random("4x4", 2, seed=1)
    labels = optile.solve_many(boards, heuristic="manhattan", instance_node_limit=1000, first_moves=True)
    assert labels.status.tolist() == ["stopped"] * 2 and not labels.optimal.any() and not np.any(labels.first_moves)
    assert (labels.lengths > labels.lower_bounds).all() and optile.verify(boards[0], labels.moves[0])
    with pytest.warns(optile.Notice, match="time limit"):
        assert optile.solve_many(np.tile(boards, (3, 1, 1)), time_limit=0).status.tolist() == ["stopped"] * 6


def test_shards_label_their_own_boards(tmp_path: Path) -> None:
    boards = optile.random("3x2", 9, seed=1)
    shares = [optile.solve_many(boards, work_dir=tmp_path, shard=f"{share}/2").lengths for share in (0, 1)]
    assert np.maximum(*shares).tolist() == optile.solve_many(boards).lengths.tolist() and min(shares[0]) == -1


def test_a_file_keeps_its_goal(tmp_path: Path) -> None:
    path = tmp_path / "boards.csv"
    path.write_text("id,board,goal\na,1 0/2 3,first\nb,0 1/2 3,first\n")
    listed = optile.read_boards(path)
    assert (listed.ids, listed.goal, listed.boards.shape) == (["a", "b"], "first", (2, 2, 2))
    assert optile.solve_many(path).lengths.tolist() == optile.solve_many(listed).lengths.tolist() == [1, 0]
    assert optile.solve(optile.Board("1 0/2 3", goal="first")).length == 1
    with pytest.raises(optile.InputError, match="index 1.*3x3"):
        optile.solve_many(["1 2/3 0", HARDEST])


def test_random_boards_have_the_depth_and_shape_asked() -> None:
    boards = optile.random("3x2", 20, seed=3, depth=9)
    assert boards.shape == (20, 2, 3) and set(optile.solve_many(boards).lengths) == {9}
    assert optile.solve_many(optile.random(4, 20, seed=3, walk=6), heuristic="manhattan").lengths.max() <= 6
    assert len(optile.solve_many(optile.random("3x2", 0))) == len(optile.solve_many([])) == 0


@pytest.mark.parametrize(
    ("boards", "kind", "words"),
    [
        (np.zeros((2, 3, 3)), TypeError, "dtype float64"),
        (np.zeros((2, 3, 3), dtype=bool), TypeError, "dtype bool"),
        (None, TypeError, "NoneType"),
        (np.arange(9), ValueError, r"shape .* found \(9,\)"),
        (np.arange(16).reshape(4, 4), ValueError, r"shape .* found \(4, 4\)"),
        (np.zeros((1, 1, 2, 2), dtype=int), ValueError, "shape"),
        ([[1, 2, 3, 4, 5, 0]], ValueError, "`size`"),
        ([[[1, 2], [0]]], ValueError, "one length"),
        ([[[1, 2], [3, 0]], [[1, 1], [3, 0]]], ValueError, "index 1: tile 1 .* repeated"),
        ([[[1, 2], [3, -1]]], ValueError, "index 0.*no tile -1"),
        ([[[1, 2], [3, 2**32]]], ValueError, "no tile 4294967296"),
        (np.zeros((1, 0, 3), dtype=int), ValueError, "at least one cell"),
    ],
)
def test_a_bad_array_is_refused_with_its_cause(boards: Any, kind: type[Exception], words: str) -> None:
    calls: list[Any] = [optile.solve_many, optile.estimate, optile.children]
    for call in calls:
        with pytest.raises(kind, match=words) as raised:
            call(boards)
        assert isinstance(raised.value, optile.InputError)


@pytest.mark.parametrize(
    ("keywords", "kind", "words"),
    [
        ({"withn": 3}, TypeError, "unexpected keyword argument 'withn'"),
        ({"within": -1}, optile.InputError, "`within`.*found -1"),
        ({"heuristic": "best"}, optile.InputError, "linear-conflict"),
        ({"progress": True}, optile.InputError, "a function"),
        ({"threads": 0}, optile.InputError, "`threads`"),
        ({"fast": "yes"}, optile.InputError, "True or False"),
        ({"any": True, "count": True}, optile.InputError, "`any`"),
        ({"goal": "1 2/3 0"}, optile.InputError, "`goal`"),
        ({"size": "2x2"}, optile.InputError, "2x2"),
        ({"partition": "missing.txt"}, optile.FileError, "missing.txt"),
        ({"heuristic": "zero-aware", "memory": 1000}, optile.LimitError, "`memory`"),
    ],
)
def test_a_bad_keyword_is_refused_every_time(keywords: dict[str, Any], kind: type[Exception], words: str) -> None:
    for _ in range(2):
        with pytest.raises(kind, match=words) as raised:
            optile.solve(HARDEST, **keywords)
    assert type(pickle.loads(pickle.dumps(raised.value))) is type(raised.value)


def test_a_device_is_used_or_refused() -> None:
    adapters = optile.devices()
    assert optile.solve(HARDEST, device="cpu").device == "cpu"
    with pytest.raises(optile.InputError, match="`device`"):
        optile.solve("1 2/0 3", device=f"gpu:{len(adapters)}")
    for adapter in adapters[:1]:
        answer = optile.solve(HARDEST, device="gpu")
        assert (answer.device, answer.blank_moves) == (adapter.name, optile.solve(HARDEST).blank_moves)
