"""All that the engine is told about a workbook. No cached result is part of it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from deskwork.documents.addresses import Area

Position = tuple[int, int]


class FormulaText(str):
    """A formula to set a cell to, where any other text is only text."""


class ErrorValue(str):
    """An error such as `#N/A`, as opposed to text that reads the same."""


Scalar = str | float | bool


class Formula(NamedTuple):
    text: str
    #: The cells that an array formula fills.
    block: Area | None = None
    #: Saved as a dynamic array, which spills as far as its result reaches.
    dynamic: bool = False


class Table(NamedTuple):
    sheet: int
    area: Area
    columns: tuple[str, ...]
    header_rows: int
    totals_rows: int


@dataclass(slots=True)
class Sheet:
    name: str
    constants: dict[Position, Scalar] = field(default_factory=dict)
    formulas: dict[Position, Formula] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    filtered: bool = False


@dataclass(slots=True)
class Workbook:
    sheets: list[Sheet]
    #: By the index of the sheet that owns the name, if one does, and the name in lower case.
    names: dict[tuple[int | None, str], str]
    tables: dict[str, Table]
    today: float


class Results(NamedTuple):
    #: For each sheet, the values of its formulas and of the cells that they spill into.
    values: list[dict[Position, Scalar]]
    problems: list[str]
