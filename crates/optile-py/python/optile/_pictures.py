"""Replaying and drawing moves, on either puzzle."""

from __future__ import annotations

import html
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from . import _optile
from ._boards import goal_text, one, rows_text, size_text
from ._errors import LimitError
from ._options import BoardLike, Metric, ReadOptions, SizeLike
from ._record import Record

if TYPE_CHECKING:
    from typing_extensions import Unpack

PLAYER_HEIGHT = 640


class Picture(str):
    """The text of an SVG picture, an HTML page or a plain drawing. A notebook shows it as what it is."""

    def _is_page(self) -> bool:
        return self[:15].lower() == "<!doctype html>"

    def _repr_svg_(self) -> str | None:
        return str(self) if self.startswith("<") and not self._is_page() else None

    def _repr_html_(self) -> str | None:
        if not self._is_page():
            return None
        # The frame keeps the page's styles, keys and script apart from the notebook's.
        style = f"width:100%;height:{PLAYER_HEIGHT}px;border:0"
        return f'<iframe title="optile" sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(self)}"></iframe>'


class Drawable(Record):
    """A result that a notebook shows as a player, or as a picture where it runs no script."""

    def render(self, format: Literal["svg", "html", "text"] = "svg") -> Picture:
        """The result as a picture, as a page that plays it, or as plain text."""
        raise NotImplementedError

    def _repr_svg_(self) -> str | None:
        return _unless_too_large(lambda: self.render("svg")._repr_svg_())

    def _repr_html_(self) -> str | None:
        return _unless_too_large(lambda: self.render("html")._repr_html_())


def _unless_too_large(draw: Callable[[], str | None]) -> str | None:
    try:
        return draw()
    except LimitError:
        return None


class Replay(Record):
    """Whether moves reach the goal, with the fields of `optile verify --json`."""

    valid: bool
    length: int | None
    message: str | None

    def __bool__(self) -> bool:
        return self.valid


def _start(board: BoardLike, goal: BoardLike | None, size: SizeLike | None) -> tuple[str, dict[str, object]]:
    start = one(board, size)
    if not isinstance(start, str):
        _optile.read_board(start, None, None)
        size = (start.shape[2], start.shape[1])
        start = rows_text(start[0].tolist())
    return start, {"goal": goal_text(goal, board), "size": size_text(size)}


def verify(
    board: BoardLike,
    moves: str | None = None,
    goal: BoardLike | None = None,
    *,
    size: SizeLike | None = None,
    metric: Metric = "stm",
    **options: Unpack[ReadOptions],
) -> Replay:
    """Replays moves from a board, or from a Hanoi position given as text. Give `notation="blank"` for `blank_moves`."""
    start, reading = _start(board, goal, size)
    return Replay._of(_optile.verify(start, moves, {**options, **reading, "metric": metric}))


def render(
    board: BoardLike,
    moves: str | None = None,
    goal: BoardLike | None = None,
    *,
    size: SizeLike | None = None,
    format: Literal["svg", "html", "text"] = "svg",
    at: int | None = None,
    title: str | None = None,
    **options: Unpack[ReadOptions],
) -> Picture:
    """Draws a board, or a Hanoi position given as text, with each position that the moves lead through."""
    start, reading = _start(board, goal, size)
    drawing = {"format": format, "at": at, "title": title}
    return Picture(_optile.render(start, moves or None, {**options, **reading, **drawing}))
