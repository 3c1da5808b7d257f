"""What only the word tools take."""

from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.editing.arguments import Number, Space, TextFormat
from deskwork.apps.files.arguments import Argument, XmlLine, XmlText

Indent = Annotated[float, Field(ge=-1584, le=1584)]
After = Annotated[
    int | None, Field(ge=0, description="The block to follow, or 0 for the start. By default, the end.")
]


class Format(TextFormat):
    line_height: float | None = Field(None, ge=1, le=1584, description="Exact line spacing, in points.")
    indent_left: Indent | None = None
    indent_right: Indent | None = None
    indent_first: Indent | None = Field(None, description="Negative for a hanging indent.")
    indent_first_chars: float | None = Field(None, ge=0, le=50, description="The same, in characters.")
    keep_with_next: bool | None = None
    page_break_before: bool | None = None


class Block(Argument):
    text: XmlText = ""
    kind: Literal[
        "paragraph", "title", "heading", "bullet", "number", "figure_caption", "table_caption", "page_break"
    ] = "paragraph"
    level: int = Field(1, ge=1, le=9, description="Of a heading or a list item.")
    style: XmlLine | None = Field(None, description="A style to use instead of the usual one.")


class Rewrite(Argument):
    block: Number
    text: XmlText


class NewComment(Argument):
    block: Number
    text: XmlText
    passage: XmlText | None = Field(None, description="The words it is about. By default, the paragraph.")


class PageSetup(Argument):
    paper: Literal["A3", "A4", "A5", "Letter"] | None = None
    orientation: Literal["portrait", "landscape"] | None = None
    margin_top: Space | None = None
    margin_bottom: Space | None = None
    margin_left: Space | None = None
    margin_right: Space | None = None
    columns: int | None = Field(None, ge=1, le=12)
    start: Literal["new_page", "continuous", "odd_page"] | None = None
    different_first_page: bool | None = None
    page_number_format: Literal["decimal", "lowerRoman", "upperRoman", "numberInDash"] | None = None
    first_page_number: int | None = Field(None, ge=0, le=32_000, description="Restarts the numbering.")
