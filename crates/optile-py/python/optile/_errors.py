"""The exceptions, and the warning."""

import inspect
import os
import warnings


class Error(Exception):
    """Any error of optile."""


class InputError(Error, ValueError):
    """A board or an option is malformed, or contradicts another."""


class InputTypeError(InputError, TypeError):
    """An argument has the wrong type, or an array the wrong dtype."""


class LimitError(Error):
    """The request is past a stated limit, or does not fit the memory or the disk allowed."""


class FileError(Error, OSError):
    """The operating system refused a read or a write."""


class DamagedError(Error):
    """A stored file is short, altered or of another kind."""


class StoppedError(Error):
    """A limit ended a call that has no partial result to give."""


class Notice(UserWarning):
    """Something that the work got past, such as a damaged table that was rebuilt."""


def warn(text: str) -> None:
    """Gives a notice, at the line that called into the package."""
    frame, level = inspect.currentframe(), 1
    while frame and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, Notice, stacklevel=level)
