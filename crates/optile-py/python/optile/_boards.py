"""Boards as text and as arrays. This checks types and shapes, and the library checks the tiles."""

from __future__ import annotations

import json
import math
import os
import secrets
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _optile
from ._errors import InputError, InputTypeError
from ._options import BoardLike, Path, ReadOptions, SizeLike, TableOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

#: The blank's moves, in the order of every axis of four.
MOVES = "ulrd"

Integers = NDArray[np.integer[Any]]
#: What the native module reads without a conversion.
NATIVE_DTYPES = (np.dtype(np.int32), np.dtype(np.int64), np.dtype(np.uint8))


class Board:
    """One board, which draws itself in a notebook. `str` gives its rows, and `numpy.asarray` its array.

    The goal gives the tiles their colours, and is the default of any call that takes this board.
    """

    def __init__(self, board: BoardLike, goal: BoardLike | None = None, *, size: SizeLike | None = None) -> None:
        rows, named = _optile.read_board(one(board, size), goal_text(goal, board), size_text(size))
        self.rows: tuple[tuple[int, ...], ...] = tuple(map(tuple, json.loads(rows)))
        self.goal: str = named

    @property
    def size(self) -> str:
        """Width by height, such as "4x3"."""
        return f"{len(self.rows[0])}x{len(self.rows)}"

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.rows, dtype=dtype or np.int32)

    def __str__(self) -> str:
        return rows_text(self.rows)

    def __repr__(self) -> str:
        goal = "" if self.goal == "last" else f", goal={self.goal!r}"
        return f"Board({str(self)!r}{goal})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and (self.rows, self.goal) == (other.rows, other.goal)

    def __hash__(self) -> int:
        return hash(self.rows)

    def _repr_svg_(self) -> str:
        return _optile.render(str(self), None, {"size": self.size, "goal": self.goal, "quiet": True})


@dataclass(frozen=True, eq=False)
class BoardList:
    """The boards of a file. Any call that takes boards takes this, with its goal as the default."""

    boards: NDArray[np.int32]
    goal: str
    ids: list[str]
    #: The optimal lengths that the file claims, or -1.
    lengths: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.boards)


def read_boards(
    source: Path, goal: BoardLike | None = None, *, size: SizeLike | None = None, **options: Unpack[ReadOptions]
) -> BoardList:
    """Reads a file or a text in any form that the command line reads. Its boards must share one size and goal."""
    return _read([os.fspath(source)], False, goal, size, options)


def _read(
    texts: list[str], one_each: bool, goal: BoardLike | None, size: SizeLike | None, options: ReadOptions
) -> BoardList:
    tiles, report = _optile.read_boards(texts, one_each, goal_text(goal), size_text(size), options)
    about = json.loads(report)
    lengths = np.array([-1 if length is None else length for length in about["lengths"]], dtype=np.int64)
    return BoardList(tiles.view(np.int32).reshape(about["shape"]), about["goal"], about["ids"], lengths)


def random(
    size: SizeLike = "4x4",
    count: int = 1,
    *,
    seed: int | None = None,
    goal: BoardLike | None = None,
    walk: int | None = None,
    depth: int | None = None,
    **options: Unpack[TableOptions],
) -> NDArray[np.int32]:
    """Solvable boards, of shape (count, height, width). A seed gives the same boards as on the command line.

    They are uniform, or scrambled by `walk` moves, or exactly `depth` moves from the goal.
    """
    drawing = {"count": count, "seed": secrets.randbits(64) if seed is None else seed, "walk": walk, "depth": depth}
    tiles, shape = _optile.random(size_text(size) or "", goal_text(goal), {**options, **drawing})
    return tiles.view(np.int32).reshape(-1, *shape)


def size_text(size: SizeLike | None) -> str | None:
    if size is None or isinstance(size, str):
        return size
    return "x".join(map(str, size if isinstance(size, (tuple, list)) else (size, size)))


def rows_text(rows: Any) -> str:
    return "/".join(" ".join(map(str, row)) for row in rows)


def goal_text(goal: BoardLike | None, board: object = None) -> str | None:
    """The goal that was given, or else the one that the board carries. In an array, -1 is a free cell."""
    if goal is None:
        return board.goal if isinstance(board, (Board, BoardList)) else None
    if isinstance(goal, (str, os.PathLike)):
        return os.fspath(goal)
    array = integers(goal, "the goal")
    if array.ndim not in (1, 2):
        raise InputError(f"the goal: expected shape (height, width) or (cells,), found {array.shape}")
    return rows_text(["*" if label == -1 else label for label in row] for row in np.atleast_2d(array).tolist())


def integers(values: object, what: str) -> Integers:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{what}: its rows are not all of one length and shape") from None
    if array.dtype.kind not in "iu" and array.size:
        found = f"dtype {array.dtype}" if array.ndim else type(values).__name__
        raise InputTypeError(f"{what}: expected integers, found {found}")
    return array


def one(board: BoardLike, size: SizeLike | None) -> str | Integers:
    """One board as text, or as an array of shape (1, height, width)."""
    if isinstance(board, (str, os.PathLike)):
        return os.fspath(board)
    array = integers(board, "the board")
    if array.ndim not in (1, 2):
        hint = "; solve_many takes many boards" if array.ndim == 3 else ""
        raise InputError(f"the board: expected shape (height, width) or (cells,), found {array.shape}{hint}")
    return _stacked(array[np.newaxis], size, "the board")


def many(boards: BoardLike | BoardList, goal: BoardLike | None, size: SizeLike | None) -> tuple[Integers, str | None]:
    """Boards as an array of shape (n, height, width), and their goal."""
    if isinstance(boards, np.ndarray) and boards.ndim == 1 and boards.dtype.kind in "UO":
        boards = boards.tolist()
    if isinstance(boards, (list, tuple)) and not boards:
        return np.zeros((0, *shape_of(size or 2)), dtype=np.int32), None
    if isinstance(boards, (str, os.PathLike)):
        boards = _read([os.fspath(boards)], False, goal, size, {"quiet": True})
    elif isinstance(boards, (list, tuple)):
        if all(isinstance(board, str) for board in boards):
            boards = _read([str(board) for board in boards], True, goal, size, {"quiet": True})
        elif goal is None:
            goals = {goal_text(None, board) or "last" for board in boards}
            if len(goals) > 1:
                raise InputError("the boards: their goals differ; give `goal`, or make a call for each")
            goal = goals.pop()
    array = integers(boards.boards if isinstance(boards, BoardList) else boards, "the boards")
    # A square of as many different tiles as it has cells is one board, and not several flat ones.
    if array.ndim not in (2, 3) or array.ndim == 2 and len(array) > 1 and array.max(initial=0) == array.size - 1:
        raise InputError(f"the boards: expected shape (n, height, width) or (n, cells), found {array.shape}")
    return _stacked(array, size, "the boards"), goal_text(goal, boards)


def _stacked(array: Integers, size: SizeLike | None, what: str) -> Integers:
    """Gives flat boards their rows, and any boards a dtype and a layout that the native module reads."""
    if size is not None:
        height, width = shape_of(size)
        if array.shape[1:] not in ((height, width), (height * width,)):
            raise InputError(f"{what}: size {width}x{height} needs shape {(height, width)}, found {array.shape[1:]}")
        array = array.reshape(len(array), height, width)
    elif array.ndim == 2:
        side = math.isqrt(array.shape[1])
        if side * side != array.shape[1]:
            raise InputError(f"{what}: a flat shape of {array.shape[1]} tiles is no square; give `size`, such as '4x3'")
        array = array.reshape(len(array), side, side)
    if array.dtype in NATIVE_DTYPES and array.flags.c_contiguous and array.flags.aligned:
        return array
    return np.array(array, dtype=array.dtype if array.dtype in NATIVE_DTYPES else np.int64, order="C")


def shape_of(size: SizeLike) -> tuple[int, int]:
    try:
        width, height = map(int, str(size_text(size)).lower().replace("×", "x").split("x"))
    except ValueError:
        raise InputError(f"size {size!r}: expected width by height, such as '4x3'") from None
    return height, width
