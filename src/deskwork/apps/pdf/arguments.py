"""The app, and what its tools take."""

import re
from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.files.arguments import Argument, Color, XmlLine, XmlText
from deskwork.world import App, Line, ToolError

app = App("pdf", "Read, make, combine, fill in and stamp PDF files.", local=True)

MAX_PAGES = 5000

Pages = Annotated[Line, Field(description="Such as 1-3,7,10- . By default all.")]
Position = Literal["top_left", "top", "top_right", "center", "bottom_left", "bottom", "bottom_right"]


class Source(Argument):
    path: Line
    pages: Pages = ""
    rotate: int = Field(0, ge=-270, le=270, multiple_of=90, description="Degrees clockwise.")


class Answer(Argument):
    name: XmlLine
    value: Annotated[XmlText, Field(max_length=5000)] | bool


class Bookmark(Argument):
    title: XmlLine
    page: int = Field(ge=1)
    level: int = Field(1, ge=1, le=9)


class Stamp(Argument):
    text: XmlLine = Field(description="May hold {page} and {pages}.")
    pages: Pages = ""
    position: Position = "bottom"
    x: float | None = Field(None, ge=0, le=14_400, description="With y, in place of position: from the left.")
    y: float | None = Field(None, ge=0, le=14_400, description="From the page's top to the text's top.")
    size: float = Field(10, ge=4, le=300)
    color: Color = "222222"
    bold: bool = False
    opacity: float = Field(1, gt=0, le=1)
    angle: float = Field(0, ge=-360, le=360, description="Degrees anticlockwise.")
    first_number: int | None = Field(None, ge=0, le=10**6, description="{page} on the first stamped page.")


def page_numbers(wanted: str, total: int) -> list[int]:
    """In the order given. `9-1` runs backwards."""
    numbers: list[int] = []
    for piece in (wanted.replace(" ", "") or "1-").split(","):
        match = re.fullmatch(r"([0-9]{1,9})(?:([-–])([0-9]{0,9}))?", piece)
        if not match:
            raise ToolError(f"Write pages like 1-3,7,10- , unlike {wanted!r}.")
        first = int(match[1])
        last = int(match[3] or total) if match[2] else first
        if not (1 <= first <= total and 1 <= last <= total):
            raise ToolError(f"There is no page {piece}: the pages are 1 to {total}.")
        numbers += range(first, last + 1) if first <= last else range(first, last - 1, -1)
        if len(numbers) > max(MAX_PAGES, total):
            raise ToolError(f"That is more than {MAX_PAGES:,} pages.")
    return numbers
