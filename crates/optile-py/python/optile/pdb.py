"""The pattern databases in the cache, which the command line shares: what `optile pdb` does.

A search builds the tables that it needs, so none of this is a required step. Tables are named as `list` shows them.
"""

from __future__ import annotations

import builtins
import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from . import _optile
from ._boards import goal_text, integers, size_text
from ._errors import InputError
from ._options import BoardLike, BuildOptions, SizeLike, TableOptions
from ._record import Record

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["Built", "Entry", "Plan", "Stats", "Verdict", "build", "list", "plan", "remove", "stats", "verify"]

R = TypeVar("R", bound=Record)


class Built(Record):
    """Tables that are ready."""

    tables: str
    files: builtins.list[str]
    seconds: float


class Plan(Record):
    """What each table would cost, and why the build would be refused, if it would."""

    tables: builtins.list[dict[str, Any]]
    refusal: str | None


class Entry(Record):
    """A table in the cache."""

    name: str
    bytes: int


class Stats(Record):
    """A table's values. `histogram` counts the entries with each value, from 0."""

    name: str
    entries: int
    mean: float
    max: int
    histogram: builtins.list[int]


class Verdict(Record):
    """Whether a table is sound, and what it passed."""

    name: str
    valid: bool
    proof: str | None
    message: str | None


def build(
    size: SizeLike,
    goal: BoardLike | None = None,
    *,
    tiles: Iterable[int] | None = None,
    **options: Unpack[BuildOptions],
) -> Built:
    """Builds the table of `tiles`, those of a `partition` file, or the strongest default ones that fit in `memory`."""
    return Built._of(_optile.build_tables(size_text(size) or "", goal_text(goal), _pattern(tiles), options))


def plan(
    size: SizeLike,
    goal: BoardLike | None = None,
    *,
    tiles: Iterable[int] | None = None,
    **options: Unpack[BuildOptions],
) -> Plan:
    """What `build` would take. It builds nothing."""
    keywords = {**options, "dry_run": True}
    return Plan._of(_optile.build_tables(size_text(size) or "", goal_text(goal), _pattern(tiles), keywords))


def list(**options: Unpack[TableOptions]) -> builtins.list[Entry]:
    """The tables in the cache."""
    return _each(Entry, "list", (), options)


def stats(*names: str, **options: Unpack[TableOptions]) -> builtins.list[Stats]:
    """The values of these tables, or of all."""
    return _each(Stats, "stats", names, options)


def verify(*names: str, checksums_only: bool = False, **options: Unpack[TableOptions]) -> builtins.list[Verdict]:
    """Proves these tables right, or all."""
    return _each(Verdict, "verify", names, {**options, "checksums_only": checksums_only})


def remove(*names: str, all: bool = False, **options: Unpack[TableOptions]) -> builtins.list[Entry]:
    """Deletes these tables, or with `all`, every one. They are built again when they are needed."""
    if bool(names) == bool(all):
        raise InputError("the tables: name some, or else give all=True")
    return _each(Entry, "remove", names, options)


def _pattern(tiles: Iterable[int] | None) -> builtins.list[int] | None:
    if tiles is None:
        return None
    array = integers([*tiles], "`tiles`")
    if array.ndim != 1 or ((array < 1) | (array > 255)).any():
        raise InputError(f"`tiles`: expected the tiles' numbers, found {array.tolist()}")
    return [int(tile) for tile in array]


def _each(kind: type[R], action: str, names: Iterable[str], options: Mapping[str, object]) -> builtins.list[R]:
    return [kind._of(fields) for fields in json.loads(_optile.cached_tables(action, [*names], options))]
