"""Shortest solutions of one board or of many."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from . import _optile
from ._boards import MOVES, BoardList, goal_text, many, one, size_text
from ._options import BoardLike, HintOptions, Metric, SizeLike, SolveOptions
from ._pictures import Drawable, Picture, render
from ._record import Record

if TYPE_CHECKING:
    from typing_extensions import Unpack

Status = Literal["optimal", "bounded", "unsolvable", "stopped"]
#: In the order of the native module's codes.
STATUSES = np.array(["optimal", "bounded", "unsolvable", "stopped"])


class Answer(Drawable):
    """One board's answer, with the fields of `optile solve --json`. Only the status `optimal` proves `length`."""

    status: Status
    #: The length of the best solution found, if there is one.
    length: int | None
    #: No solution is shorter. An unsolvable board has none.
    lower_bound: int | None
    #: The solution in the call's notation: by default the tiles' moves, such as "R2DL".
    moves: str | None
    #: One of "udlr" for each step of the blank.
    blank_moves: str | None
    expanded: int
    generated: int
    #: The tiles, row by row.
    board: list[int]
    size: str
    goal: str
    metric: Metric
    #: The graphics adapter that did any of the search, or else "cpu".
    device: str = "cpu"
    within: bool | None = None
    solution_count: int | None = None
    solutions: list[str] | None = None
    #: If asked for and proved, each move that begins a shortest solution, as the blank's letters.
    first_moves: list[str] | None = None
    message: str | None = None
    #: The goal as it was given. `goal` does not spell out a large one.
    _goal: str | None = None

    def render(self, format: Literal["svg", "html", "text"] = "svg") -> Picture:
        goal = self._goal if self.goal.startswith("the given") else self.goal
        return render(self.board, self.blank_moves, goal, size=self.size, format=format, notation="blank", quiet=True)


class Labels(Record):
    """The answers for n boards, as columns. A number is -1 where a board has none."""

    #: The length of each best solution found. It is proved shortest only where `optimal` is true.
    lengths: NDArray[np.int64]
    optimal: NDArray[np.bool_]
    status: NDArray[np.str_]
    lower_bounds: NDArray[np.int64]
    expanded: NDArray[np.int64]
    generated: NDArray[np.int64]
    moves: list[str | None]
    blank_moves: list[str | None]
    #: If asked for, shape (n, 4) by `MOVES`: whether each move begins a shortest solution. A row is all false for the
    #: goal itself, and where the set is not proved.
    first_moves: NDArray[np.bool_] | None
    solution_counts: NDArray[np.int64]
    solutions: list[list[str] | None]
    metric: Metric

    def __len__(self) -> int:
        return len(self.lengths)


class Hint(Record):
    """What to play next, with the fields of `optile hint --json`."""

    status: Status
    moves: list[str]
    blank_moves: str
    undecided_moves: list[str]
    length: int | None
    lower_bound: int | None
    goal: str
    metric: Metric


class Adapter(Record):
    """A graphics adapter, with the fields of `optile devices --json`."""

    #: `device=f"gpu:{number}"` chooses it.
    number: int
    name: str
    kind: Literal["discrete", "virtual", "integrated", "other", "software"]
    api: str
    driver: str
    addressable_bytes: int


def devices() -> list[Adapter]:
    """The graphics adapters that a search can use, the best first."""
    return [Adapter._of(fields) for fields in json.loads(_optile.devices())]


def solve(
    board: BoardLike,
    goal: BoardLike | None = None,
    *,
    size: SizeLike | None = None,
    first_moves: bool = False,
    **options: Unpack[SolveOptions],
) -> Answer:
    """A shortest solution of a board: text, a file, a list, or an array of shape (height, width).

    The goal is "last" (the default), "first", "snail", a stage such as "row" or "fringe", or a board. That may repeat
    labels, and have "*" or -1 for a free cell. A limit is no error: the answer is `stopped`, with its lower bound and a
    good solution.
    """
    goal = goal_text(goal, board)
    row, first = _optile.solve(one(board, size), goal, size_text(size), bool(first_moves), options)
    answer = Answer._of(row)
    answer._goal = goal
    if first_moves:
        answer.first_moves = first
    return answer


def solve_many(
    boards: BoardLike | BoardList,
    goal: BoardLike | None = None,
    *,
    size: SizeLike | None = None,
    first_moves: bool = False,
    **options: Unpack[SolveOptions],
) -> Labels:
    """Labels boards of one size: an array of shape (n, height, width) or (n, cells), a list of boards, or a file.

    It takes the keywords of `solve`, and is several times faster than one call a board.
    """
    metric = str(options.get("metric") or "stm").lower()
    columns = _optile.solve_many(*many(boards, goal, size), bool(first_moves), options)
    if first_moves:
        columns["first_moves"] = columns["first_moves"].reshape(-1, len(MOVES))
    status = columns["status"]
    return Labels._of({**columns, "status": STATUSES[status], "optimal": status == 0, "metric": metric})


def hint(
    board: BoardLike, goal: BoardLike | None = None, *, size: SizeLike | None = None, **options: Unpack[HintOptions]
) -> Hint:
    """The optimal next moves. Where the board is too hard, a good one, with the status `bounded`."""
    return Hint._of(_optile.hint(one(board, size), goal_text(goal, board), size_text(size), options))
