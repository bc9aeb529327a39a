"""Progress on standard error: one changing line on a terminal or in a notebook, and an occasional line in a log."""

from __future__ import annotations

import shutil
import sys
import time
from collections.abc import Callable

from ._record import Record

LINE_DELAY = 0.5
FIRST_LOG_LINE = 5.0
LONGEST_LOG_GAP = 300.0


class Progress(Record):
    """How far a call has come. `total` is 0 when it is unknown."""

    stage: str
    done: int
    total: int
    detail: str
    seconds_left: float | None

    def __str__(self) -> str:
        share = f"{min(100, 100 * self.done // self.total)}%" if self.total else ""
        left = f"about {self.seconds_left:.0f} s left" if self.seconds_left else ""
        return ", ".join(part for part in (self.stage, share, self.detail, left) if part)


class Display:
    """Shows one call's progress. The native module updates it ten times a second."""

    def __init__(self, quiet: bool, listener: Callable[[Progress], object] | None) -> None:
        self.listener = listener
        self.stream = None if quiet else sys.stderr
        self.is_live = self.stream is not None and (self.stream.isatty() or "ipykernel" in sys.modules)
        self.began = time.monotonic()
        self.due = LINE_DELAY if self.is_live else FIRST_LOG_LINE
        self.width = 0

    def update(self, report: str) -> None:
        progress, elapsed = Progress._of(report), time.monotonic() - self.began
        if self.listener is not None:
            self.listener(progress)
        elif self.stream is None or elapsed < self.due:
            return
        elif self.is_live:
            self.overwrite(str(progress)[: shutil.get_terminal_size().columns - 1])
        else:
            self.due = elapsed + min(elapsed, LONGEST_LOG_GAP)
            print(f"[{elapsed:.0f} s] {progress}", file=self.stream, flush=True)

    def close(self) -> None:
        if self.width:
            self.overwrite("")

    def overwrite(self, line: str) -> None:
        print("\r" + line.ljust(self.width), end="" if line else "\r", file=self.stream, flush=True)
        self.width = len(line)
