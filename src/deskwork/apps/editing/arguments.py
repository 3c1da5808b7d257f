"""What the tools of documents and slides both take."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from deskwork.apps.files.arguments import Argument, Color, XmlLine, XmlText
from deskwork.documents import Area
from deskwork.world import ToolError

MAX_CELLS = 5_000
MAX_MERGED = 300
MAX_COLUMNS = 63  # Word's own limit.

Align = Literal["left", "center", "right", "justify"]
Number = Annotated[int, Field(ge=1)]
Space = Annotated[float, Field(ge=0, le=1584)]


def _within_limits(rows: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
    columns = max(map(len, rows), default=0)
    if columns > MAX_COLUMNS or len(rows) * max(columns, 1) > MAX_CELLS:
        raise ValueError(f"takes at most {MAX_COLUMNS} columns and {MAX_CELLS:,} cells")
    return [[*row, *[""] * (columns - len(row))] for row in rows]


Rows = Annotated[Sequence[Sequence[XmlText]], AfterValidator(_within_limits)]
Widths = Annotated[Sequence[Annotated[float, Field(ge=10, le=1584)]], Field(max_length=MAX_COLUMNS)]


class TextFormat(Argument):
    font: XmlLine | None = None
    east_asian_font: XmlLine | None = None
    size: float | None = Field(None, ge=1, le=400)
    bold: bool | None = None
    italic: bool | None = None
    underline: bool | None = None
    color: Color | None = None
    align: Align | None = None
    space_before: Space | None = None
    space_after: Space | None = None
    line_spacing: float | None = Field(None, ge=0.5, le=10, description="A multiple of single spacing.")


class Replacement(Argument):
    old: Annotated[XmlText, Field(min_length=1)]
    new: XmlText


class CellEdit(Argument):
    cells: XmlLine = Field(description="Such as B2 or A1:C1.")
    text: XmlText | None = None
    fill: Color | None = None
    bold: bool | None = None
    color: Color | None = None
    align: Align | None = None
    merge: bool = False


Replacements = Annotated[Sequence[Replacement], Field(min_length=1, max_length=500)]
CellEdits = Annotated[Sequence[CellEdit], Field(max_length=2000)]


def numbers_in(text: str, count: int, noun: str) -> list[int]:
    """Reads a choice such as `3,5-9` or `all`, keeping its order."""
    if text.strip().lower() == "all":
        return list(range(1, count + 1))
    chosen: dict[int, None] = {}
    for item in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:[-–]\s*([0-9]{1,9})\s*)?", item)
        if match is None or int(match[1]) > int(match[2] or match[1]):
            raise ToolError(f"Give {noun} numbers like 3 or 3,5-9 or all, not {text[:60]!r}.")
        first, last = (existing(int(end), count, noun) for end in (match[1], match[2] or match[1]))
        chosen |= dict.fromkeys(range(first, last + 1))
    return list(chosen)


def existing(number: int, count: int, noun: str) -> int:
    if not 1 <= number <= count:
        raise ToolError(
            f"There is no {noun} {number}: " + (f"the last is {count}." if count else "none yet.")
        )
    return number


def edited_areas(edits: Sequence[CellEdit], rows: int, columns: int) -> list[Area]:
    whole, areas = Area(1, 1, rows, columns), []
    for edit in edits:
        try:
            area = Area.parse(edit.cells.strip())
        except ValueError:
            raise ToolError(f"Name cells like B2 or A1:C1, not {edit.cells[:40]!r}.") from None
        if area.bottom > rows or area.right > columns:
            raise ToolError(f"{edit.cells} reaches outside the table, which is {whole}.")
        areas.append(area)
    if sum(area.size for area in areas) > MAX_CELLS:
        raise ToolError(f"One call changes at most {MAX_CELLS:,} cells.")
    if sum(area.size for area, edit in zip(areas, edits, strict=True) if edit.merge) > MAX_MERGED:
        raise ToolError(f"One call merges at most {MAX_MERGED} cells.")
    return areas
