"""What a cell holds, and how that is typed."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, time

from deskwork.documents.formulas.request import Scalar
from deskwork.documents.xlsx.values import as_text, seen, stored_form
from deskwork.world import ToolError

MAX_CELL_TEXT = 5000

Stored = str | int | float
Entry = str | float | bool | date | time
"""What is typed into a cell. A text may be a formula."""

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,15})?")
_MOMENT = re.compile(r"(19|2[0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}([T ][0-9]{2}:[0-9]{2}(:[0-9]{2})?)?")


@dataclass
class Line:
    """A row of a tab. Columns count from 1."""

    id: int | None = None
    values: dict[int, Stored] = field(default_factory=dict)
    formulas: dict[int, str] = field(default_factory=dict)
    typed: set[str] = field(default_factory=set)
    """The table's columns that the user changed, as opposed to those that followed."""

    @property
    def columns(self) -> list[int]:
        return sorted({*self.values, *self.formulas})

    def enter(self, column: int, entry: Entry) -> None:
        if isinstance(entry, str) and entry == self.values.get(column) and column not in self.formulas:
            return  # Text that was read and is written back stays text, whatever it looks like.
        if len(str(entry)) > MAX_CELL_TEXT:
            raise ToolError(f"A cell holds at most {MAX_CELL_TEXT:,} characters.")
        self.values.pop(column, None)
        self.formulas.pop(column, None)
        if isinstance(entry, str) and entry.startswith("="):
            self.formulas[column] = entry.strip()
        elif (value := _constant(entry)) != "":
            self.values[column] = value

    def entry(self, column: int) -> Stored:
        """What to type to get this cell again."""
        return self.formulas.get(column) or literal(self.values.get(column, ""))


def literal(value: Stored) -> Stored:
    """A value as an entry that is taken for nothing else."""
    mistakable = isinstance(value, str) and (value.startswith(("=", "'")) or _NUMBER.fullmatch(value))
    return f"'{value}" if mistakable else value


def stored(value: Entry) -> Stored:
    if isinstance(value, date | time):
        return value.isoformat().removesuffix(":00") if isinstance(value, datetime | time) else str(value)
    number = seen(float(value), "") if isinstance(value, int | float) else None
    return number if isinstance(number, int | float) and not isinstance(value, bool) else as_text(value)


def moment_in(value: Stored | None) -> datetime | None:
    with suppress(ValueError):
        if isinstance(value, str) and _MOMENT.fullmatch(value):
            return datetime.fromisoformat(value)
    return None


def scalar(value: Stored) -> Scalar:
    """As a formula sees it."""
    if value in ("TRUE", "FALSE"):
        return value == "TRUE"
    return stored_form(moment_in(value) or value)


def _constant(entry: Entry) -> Stored:
    if not isinstance(entry, str):
        return stored(entry)
    return stored(float(entry)) if _NUMBER.fullmatch(entry) else entry.removeprefix("'")
