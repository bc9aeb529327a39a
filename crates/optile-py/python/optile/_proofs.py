"""Breadth-first search, diameters, the Tower of Hanoi, and the checker."""

from __future__ import annotations

import json
import operator
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _optile
from ._boards import goal_text, size_text
from ._errors import InputError
from ._options import BfsOptions, BoardLike, DiameterOptions, HanoiOptions, MemoryOptions, Path, SizeLike
from ._pictures import Drawable, Picture, render
from ._record import Record

if TYPE_CHECKING:
    from typing_extensions import Unpack

#: A peg's number from 0 or its letter, a position as text, or each peg's discs from the bottom up.
HanoiEnd = int | str | Sequence[Sequence[int]]


class Layers(Record):
    """The positions at each distance, with the fields of `optile bfs --json`. A notebook shows their plot."""

    layers: list[int]
    complete: bool
    total: int
    radius: int | None
    widest_depth: int
    widest: int
    deepest: list[Any]
    #: What cut the search short, if anything did.
    stopped: str | None
    _plot: str

    def _repr_svg_(self) -> str:
        return self._plot


class Diameter(Record):
    """What is proved of the greatest distance from a goal, with the fields of `optile diameter --json`."""

    status: Literal["proved", "refuted", "stopped"]
    size: str
    goal: list[int]
    lower_bound: int
    upper_bound: int | None
    witness: dict[str, Any] | None
    antipodes: list[list[int]]
    antipodes_complete: bool
    counterexamples: list[list[int]]


class HanoiSolution(Drawable):
    """A solution of the Tower of Hanoi. It is a shortest one only if `proven`."""

    pegs: int
    discs: int
    length: int
    proven: bool
    proof: str | None
    #: Each peg's discs, from the bottom up.
    start: list[list[int]] | None = None
    goal: list[list[int]] | None = None
    #: A row of (disc, from, to) for each move listed. The smallest disc is 1, and pegs count from 0.
    moves: NDArray[np.int32] | None
    _is_whole: bool

    def render(self, format: Literal["svg", "html", "text"] = "svg") -> Picture:
        """The start, and every position after it if all the moves are listed."""
        if self.start is None:
            return Picture("")
        steps = self.moves.tolist() if self.moves is not None and self._is_whole else []
        moves = "\n".join(f"{chr(ord('A') + source)}->{chr(ord('A') + target)}" for _, source, target in steps)
        return render(json.dumps(self.start), moves, format=format, quiet=True)


class Verdict(Record):
    """What the checker concluded, with the fields of `optile check --json`. It is true if `valid`."""

    valid: bool
    #: What was taken on trust, in sentences.
    assumes: list[str]
    facts: Sequence[str] = ()
    fault: str | None = None

    def __bool__(self) -> bool:
        return self.valid


def bfs(size: SizeLike | None = None, goal: BoardLike | None = None, **options: Unpack[BfsOptions]) -> Layers:
    """Counts the positions at each distance from a board's goal, or with `discs`, from a full tower."""
    report, plot = _optile.bfs(size_text(size), goal_text(goal), options)
    layers = Layers._of(report)
    layers._plot = plot
    return layers


def diameter(size: SizeLike, goal: BoardLike | None = None, **options: Unpack[DiameterOptions]) -> Diameter:
    """Proves the greatest distance from the goal, or that `at_most` moves suffice. `certificate` names a file."""
    return Diameter._of(_optile.diameter(size_text(size) or "", goal_text(goal), options))


def hanoi(
    discs: int | None = None,
    pegs: int | None = None,
    *,
    start: HanoiEnd | None = None,
    goal: HanoiEnd | None = None,
    range: tuple[int, int] | None = None,
    **options: Unpack[HanoiOptions],
) -> HanoiSolution:
    """Solves the Tower of Hanoi, by default from the first peg of three to the last.

    It lists the moves if there are at most 2**20, or else those of `range`: the first and the last, counted from 1.
    """
    asked = None
    if range is not None:
        first, last = map(operator.index, range)
        if not 1 <= first <= last:
            raise InputError(f"`range`: expected (first, last), counted from 1, found {range}")
        asked = (f"{first - 1:x}", min(last - first + 1, 2**31))
    ends = {"start": _end(start), "goal": _end(goal)}
    report, moves = _optile.hanoi(asked, {**options, **ends, "discs": discs, "pegs": pegs})
    fields = json.loads(report)
    fields["length"] = int(fields["length"], 16)
    fields["moves"] = None if moves is None else moves.view(np.int32).reshape(-1, 3)
    return HanoiSolution._of({**fields, "_is_whole": range is None})


def _end(end: HanoiEnd | None) -> int | str | None:
    if isinstance(end, Sequence) and not isinstance(end, str):
        return json.dumps([[operator.index(disc) for disc in peg] for peg in end])
    return end


def check(
    certificate: Path | Mapping[str, Any] | Record, *, strict: bool = False, **options: Unpack[MemoryOptions]
) -> Verdict:
    """Checks a certificate with code that shares nothing with the solvers. A false one is a verdict, not an error.

    It is a file, JSON text, a dictionary, or what `steiner.certify` gave. With `strict`, it is valid only if the check
    takes nothing on trust.
    """
    if isinstance(certificate, Record):
        certificate = certificate.to_dict()
    if isinstance(certificate, Mapping):
        certificate = json.dumps(dict(certificate))
    text = os.fspath(certificate)
    file = None if isinstance(certificate, str) and text.lstrip().startswith("{") else os.path.abspath(text)
    verdict = Verdict._of(_optile.check(file, text, options))
    if strict and verdict.valid and verdict.assumes:
        verdict.valid, verdict.fault = False, "the check takes part of the claim on trust"
    return verdict
