"""Provably shortest solutions to sliding-tile puzzles and the Tower of Hanoi.

>>> import optile
>>> answer = optile.solve("1 2 3/4 5 6/0 7 8")
>>> answer.status, answer.length, answer.blank_moves
('optimal', 2, 'rr')

Names and keywords follow the command line's. A size is width by height, and an array has shape (n, height, width).
"""

from . import _optile, pdb, steiner  # noqa: T100 (pattern databases, not the debugger)
from ._boards import MOVES, Board, BoardList, random, read_boards
from ._errors import DamagedError, Error, FileError, InputError, InputTypeError, LimitError, Notice, StoppedError
from ._learning import Children, Overestimates, children, estimate, overestimates, search
from ._optile import unload_tables
from ._pictures import Picture, Replay, render, verify
from ._progress import Progress
from ._proofs import Diameter, HanoiSolution, Layers, Verdict, bfs, check, diameter, hanoi
from ._record import Record
from ._solving import Adapter, Answer, Hint, Labels, devices, hint, solve, solve_many

#: The version, a checksum of the sources, the system, and the instructions in use.
build: str = _optile.build()
__version__: str = build.partition("+")[0]

__all__ = [
    "MOVES",
    "Adapter",
    "Answer",
    "Board",
    "BoardList",
    "Children",
    "DamagedError",
    "Diameter",
    "Error",
    "FileError",
    "HanoiSolution",
    "Hint",
    "InputError",
    "InputTypeError",
    "Labels",
    "Layers",
    "LimitError",
    "Notice",
    "Overestimates",
    "Picture",
    "Progress",
    "Record",
    "Replay",
    "StoppedError",
    "Verdict",
    "bfs",
    "build",
    "check",
    "children",
    "devices",
    "diameter",
    "estimate",
    "hanoi",
    "hint",
    "overestimates",
    "pdb",
    "random",
    "read_boards",
    "render",
    "search",
    "solve",
    "solve_many",
    "steiner",
    "unload_tables",
    "verify",
]
