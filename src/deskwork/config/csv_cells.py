"""Values on their way into a CSV file that a spreadsheet may open."""

from typing import TypeVar

T = TypeVar("T")

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_text(value: T) -> T | str:
    """A spreadsheet would run text that starts like a formula. An apostrophe before it stops that."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value
