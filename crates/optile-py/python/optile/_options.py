"""The types of arguments, and of the keywords that go to the library as they are. docs/python.md describes them."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from ._progress import Progress

Path: TypeAlias = "str | os.PathLike[str]"
#: Text in any form that the command line reads, a file, a list of rows, a flat list, or an array.
BoardLike: TypeAlias = "Path | ArrayLike"
#: "4x3", (width, height), or the side of a square.
SizeLike: TypeAlias = "str | tuple[int, int] | int"
Metric: TypeAlias = Literal["stm", "mtm"]
Notation: TypeAlias = Literal["tile", "blank"]
Layout: TypeAlias = Literal["auto", "id-first", "tiles-first", "pairs", "separate"]


class RunOptions(TypedDict, total=False):
    threads: int | None
    time_limit: float | str | None
    quiet: bool
    progress: Callable[[Progress], object] | None


class MemoryOptions(RunOptions, total=False):
    memory: int | str | None


class TableOptions(MemoryOptions, total=False):
    cache_dir: Path | None


class JobOptions(TypedDict, total=False):
    work_dir: Path | None
    shard: str | None


class EstimateOptions(TableOptions, total=False):
    metric: Metric
    partition: Path | None


class SearchOptions(TableOptions, total=False):
    node_limit: int | str | None
    notation: Notation


class HintOptions(SearchOptions, total=False):
    metric: Metric


class SolveOptions(HintOptions, JobOptions, total=False):
    any: bool
    all: bool
    count: bool
    max_solutions: int | None
    within: int | None
    fast: bool
    device: str | None
    weight: float | None
    heuristic: str | None
    partition: Path | None
    certificate: Path | None
    duplicate_pruning: bool
    instance_time_limit: float | str | None
    instance_node_limit: int | str | None


class ReadOptions(RunOptions, total=False):
    notation: Notation
    layout: Layout


class BfsOptions(MemoryOptions, JobOptions, total=False):
    metric: Metric
    discs: int | None
    pegs: int | None
    max_depth: int | None
    deepest: int
    symmetry: bool
    disk: int | str | None
    on_disk: bool


class DiameterOptions(TableOptions, JobOptions, total=False):
    at_most: int | None
    antipodes: bool
    certificate: Path | None


class HanoiOptions(TableOptions, JobOptions, total=False):
    count: bool
    search: bool
    hamiltonian: bool


class BuildOptions(TableOptions, total=False):
    partition: Path | None
    plain: bool
    bytes: bool
    work_dir: Path | None


class SteinerOptions(MemoryOptions, total=False):
    length: int | None
    problem: int | None
    scale: int
    shift: bool
