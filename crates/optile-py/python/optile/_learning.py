"""For those who learn heuristics: exact values, children, and a search that their own function guides."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _optile
from ._boards import MOVES, BoardList, goal_text, integers, many, one, size_text
from ._errors import InputError, InputTypeError
from ._options import BoardLike, EstimateOptions, SearchOptions, SizeLike
from ._record import Record
from ._solving import Answer, Labels

if TYPE_CHECKING:
    from typing_extensions import Unpack

#: Takes boards of shape (n, height, width), and gives n estimates of the moves left.
Heuristic = Callable[[NDArray[np.int32]], ArrayLike]


class Children(NamedTuple):
    """Four children for each of n boards, by the blank's moves in `MOVES`."""

    #: Shape (n, 4, height, width). The child by an illegal move is the board itself.
    boards: NDArray[np.int32]
    #: Shape (n, 4).
    legal: NDArray[np.bool_]


class Overestimates(Record):
    """A heuristic's values against the optimal lengths. No overestimate on a sample is no proof that it has none."""

    #: The boards compared, and those left out because they have no proved length.
    boards: int
    unlabelled: int
    #: How many have a value above their length, and their share from 0 to 1.
    overestimated: int
    rate: float
    #: Value less length, among those.
    mean_excess: float
    max_excess: float
    #: The index of a board with the greatest excess.
    worst: int | None
    mean_value: float
    mean_length: float
    mean_absolute_error: float


def estimate(
    boards: BoardLike | BoardList,
    heuristic: str = "auto",
    *,
    goal: BoardLike | None = None,
    size: SizeLike | None = None,
    **options: Unpack[EstimateOptions],
) -> NDArray[np.int64]:
    """A built-in heuristic's value for each board, or -1 for one that has no solution.

    It is "manhattan", "linear-conflict", "inversions", "walking-distance", "korf-felner" or "zero-aware". The last,
    like "auto", takes the strongest tables that fit in `memory`, and builds them if the cache lacks them.
    """
    return _optile.estimate(*many(boards, goal, size), {**options, "heuristic": heuristic})


def children(boards: BoardLike | BoardList, *, size: SizeLike | None = None) -> Children:
    """The boards that are one single-tile move from each board. `found.boards[found.legal]` lists the legal ones."""
    stack, _ = many(boards, None, size)
    tiles, legal = _optile.children(stack)
    return Children(tiles.view(np.int32).reshape(-1, len(MOVES), *stack.shape[1:]), legal.reshape(-1, len(MOVES)))


def search(
    board: BoardLike,
    heuristic: Heuristic,
    goal: BoardLike | None = None,
    *,
    size: SizeLike | None = None,
    weight: float | None = None,
    batch_size: int | None = None,
    beam: int | None = None,
    bound: str | None = None,
    **options: Unpack[SearchOptions],
) -> Answer:
    """Searches with your own batched heuristic, which is called on this thread.

    By default it is A* on depth + `weight` * value (weight 1), and expands `batch_size` boards at a time (100). With
    `beam`, it is a beam search of that width. The answer is `optimal` only if its length meets the built-in heuristic
    `bound`, by default linear conflict. Otherwise it is `bounded`, however good your function is.
    """
    if not callable(heuristic):
        raise InputTypeError(f"the heuristic: expected a function of an array of boards, found {heuristic!r}")

    def evaluate(tiles: NDArray[np.int32], height: int, width: int) -> NDArray[np.float64]:
        boards = tiles.reshape(-1, height, width)
        return _values(heuristic(boards), len(boards))

    goal, strategy = goal_text(goal, board), {"weight": weight, "batch_size": batch_size, "beam": beam, "bound": bound}
    answer = Answer._of(_optile.search(one(board, size), evaluate, goal, size_text(size), {**options, **strategy}))
    answer._goal = goal
    return answer


def overestimates(
    heuristic: Heuristic | ArrayLike,
    boards: BoardLike | BoardList,
    labels: Labels | ArrayLike,
    *,
    size: SizeLike | None = None,
    batch_size: int = 65536,
) -> Overestimates:
    """How often, and by how much, a heuristic exceeds the optimal lengths of these boards.

    `heuristic` is a batched function, or its values. `labels` is what `solve_many` gave, or the lengths, with -1 for
    none. Boards without a proved length are left out.
    """
    stack, _ = many(boards, None, size)
    lengths = np.where(labels.optimal, labels.lengths, -1) if isinstance(labels, Labels) else integers(labels, "labels")
    if lengths.shape != (len(stack),):
        raise InputError(f"labels: expected shape {(len(stack),)}, one for each board, found {lengths.shape}")
    if batch_size < 1:
        raise InputError(f"`batch_size`: expected at least 1, found {batch_size}")
    labelled = np.flatnonzero(lengths >= 0)
    if not len(labelled):
        raise InputError("labels: no board has a proved length")
    if callable(heuristic):
        parts = (labelled[first : first + batch_size] for first in range(0, len(labelled), batch_size))
        values = np.concatenate([_values(heuristic(stack[part].astype(np.int32)), len(part)) for part in parts])
    else:
        values = _values(heuristic, len(stack))[labelled]
    report = Overestimates._of(_optile.overestimates(values, lengths[labelled].astype(np.uint32)))
    report.unlabelled = len(stack) - len(labelled)
    report.worst = None if report.worst is None else int(labelled[report.worst])
    return report


def _values(values: ArrayLike, count: int) -> NDArray[np.float64]:
    array = np.asarray(values)
    if array.dtype.kind not in "iuf":
        found = f"dtype {array.dtype}" if array.ndim else repr(values)
        raise InputTypeError(f"the heuristic: expected numbers, found {found}")
    if array.shape not in ((count,), (count, 1)):
        raise InputError(f"the heuristic: expected shape {(count,)}, a value for each board, found {array.shape}")
    return array.astype(np.float64).reshape(count)
