"""Rectilinear Steiner trees, and their reduction to sliding-tile puzzles: what `optile steiner` does.

Points are (x, y) pairs of positive integers, a text such as "(1,1) (3,2)", or a file. The hole starts at the first.
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, TypeVar

from numpy.typing import ArrayLike

from . import _optile
from ._boards import integers
from ._errors import InputError
from ._options import Path, SteinerOptions
from ._pictures import Drawable, Picture

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Certificate", "Puzzle", "Tour", "Tree", "certify", "reduce", "solve", "tour"]


class _Drawn(Drawable):
    points: list[list[int]]
    _pictures: dict[str, str | None]

    def render(self, format: Literal["svg", "html", "text"] = "svg") -> Picture:
        """The result as a picture, or as a page that plays it. It is empty if the result has no such form."""
        return Picture(self._pictures.get(format) or "")


class Tree(_Drawn):
    """A shortest tree, with the fields of `optile steiner solve --json`."""

    steiner_length: int
    edges: list[list[list[int]]]
    within_length: bool | None = None


class Puzzle(_Drawn):
    """An n x n puzzle that can be solved in k moves just when the points have a tree of this length."""

    length: int
    c: int
    n: int
    k: int


class Certificate(Puzzle):
    """Bounds on the puzzle's optimum, with the fields of `optile steiner certify --json`. `optile.check` takes it."""

    steiner_length: int
    lower_bound: int
    upper_bound: int
    exact: bool
    within_k: bool | None
    blank_moves: str


class Tour(Puzzle):
    """The paper's own solution, with the fields of `optile steiner tour --json`."""

    steiner_length: int
    move_count: int
    blank_moves: str


D = TypeVar("D", bound=_Drawn)


def solve(points: Path | ArrayLike, **options: Unpack[SteinerOptions]) -> Tree:
    """A shortest rectilinear Steiner tree."""
    return _call(Tree, "solve", points, options)


def reduce(points: Path | ArrayLike, *, spacing: int | None = None, **options: Unpack[SteinerOptions]) -> Puzzle:
    """The puzzle for a tree of `length`, by default the shortest."""
    return _call(Puzzle, "reduce", points, {**options, "spacing": spacing})


def certify(
    points: Path | ArrayLike,
    *,
    spacing: int | None = None,
    fast: bool = False,
    certificate: Path | None = None,
    **options: Unpack[SteinerOptions],
) -> Certificate:
    """The puzzle's shortest solution and its proof, or with `fast`, an interval. `certificate` names a file."""
    return _call(
        Certificate, "certify", points, {**options, "spacing": spacing, "fast": fast, "certificate": certificate}
    )


def tour(points: Path | ArrayLike, *, spacing: int | None = None, **options: Unpack[SteinerOptions]) -> Tour:
    """The solution that walks around a shortest tree."""
    return _call(Tour, "tour", points, {**options, "spacing": spacing})


def _call(kind: type[D], action: str, points: Path | ArrayLike, options: Mapping[str, object]) -> D:
    if isinstance(points, (str, os.PathLike)):
        text = os.fspath(points)
    else:
        pairs = integers(points, "the points")
        if pairs.ndim != 2 or pairs.shape[1] != 2:
            raise InputError(f"the points: expected shape (n, 2), found {pairs.shape}")
        text = json.dumps(pairs.tolist())
    report, svg, html = _optile.steiner(action, text, options)
    result = kind._of(report)
    result._pictures = {"svg": svg, "html": html}
    return result
