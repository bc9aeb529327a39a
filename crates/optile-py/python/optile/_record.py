"""Results whose fields are those of the command line's JSON."""

from __future__ import annotations

import json
import reprlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing_extensions import Self


class _Short(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        # Python refuses to print the length of a tall tower's solution.
        return f"<a number of {x.bit_length()} bits>" if x.bit_length() > 256 else repr(x)


class Record:
    """A result with an attribute for each field. A field that a class declares with a default may be absent."""

    @classmethod
    def _of(cls, fields: str | dict[str, Any]) -> Self:
        record = cls()
        record.__dict__ = json.loads(fields) if isinstance(fields, str) else fields
        return record

    def to_dict(self) -> dict[str, Any]:
        """The fields by name."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __repr__(self) -> str:
        short = _Short()
        short.maxstring = short.maxother = 100
        fields = ", ".join(f"{name}={short.repr(value)}" for name, value in self.to_dict().items())
        return f"{type(self).__name__}({fields})"
