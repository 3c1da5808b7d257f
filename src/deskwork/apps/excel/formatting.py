"""The tool that changes how cells look."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from deskwork.apps.excel.arguments import Range, SheetName, app, require_few
from deskwork.apps.excel.stored import layout
from deskwork.apps.excel.stored.book import Book, editing
from deskwork.apps.excel.stored.markup import put
from deskwork.apps.excel.stored.sheet import Sheet, positions
from deskwork.apps.excel.stored.styles import Look
from deskwork.apps.files.arguments import Argument, Color, Paint, XmlLine
from deskwork.documents.addresses import LAST_COLUMN, LAST_ROW, Area
from deskwork.world import Context, Line, ToolError

_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p', re.IGNORECASE)


def _number_format(code: str) -> str:
    bare = _LITERALS.sub("", code)
    if (
        not 0 < len(code) <= 255
        or bare.count(";") > 3
        or re.search(r'["\[\]\\\n]|[acfijklnopqrtuvwxz]', bare.lower())
    ):
        raise ValueError('must be an Excel format code, with any words in quotes, such as #,##0.00 "USD"')
    return code


NumberFormat = Annotated[XmlLine, AfterValidator(_number_format)]


class Format(Argument):
    range: Range
    font: Annotated[XmlLine, Field(max_length=31)] | None = None
    size: float | None = Field(None, ge=1, le=409)
    bold: bool | None = None
    italic: bool | None = None
    underline: bool | None = None
    color: Color | None = None
    fill: Paint | None = None
    number_format: NumberFormat | None = Field(None, description="Such as #,##0.00, 0.0% or dd.mm.yyyy.")
    align: Literal["left", "center", "right", "justify", "general"] | None = None
    valign: Literal["top", "middle", "bottom"] | None = None
    wrap: bool | None = None
    indent: int | None = Field(None, ge=0, le=15)
    border: Literal["all", "outline", "top", "bottom", "left", "right", "none"] | None = None
    border_style: Literal["thin", "medium", "thick", "double", "dashed", "dotted"] = "thin"
    border_color: Color = "808080"
    merge: bool | None = None
    column_width: float | None = Field(None, gt=0, le=1338, description="In points: 5.25 a character.")
    autofit: bool = Field(False, description="Fit the columns' widths to their content.")
    row_height: float | None = Field(None, gt=0, le=409)
    hidden: bool | None = Field(None, description="For whole rows or columns, such as 2:9 or B:D.")


@app.tool(writes=True, slow=True, name="format")
def format_ranges(
    ctx: Context,
    path: Line,
    formats: Annotated[Sequence[Format], Field(min_length=1, max_length=100)],
    sheet: SheetName = "",
) -> str:
    """Format ranges, in order. Only the properties that you give change. Sizes are in points."""
    with editing(ctx, path) as book:
        located = [(wanted, *book.locate(sheet, wanted.range)) for wanted in formats]
        require_few(sum(target.clipped(area).size for _, target, area in located))
        fitted: dict[Sheet, set[int]] = {}
        for wanted, target, area in located:
            cells = target.clipped(area)
            _restyle(book, target, area, wanted)
            _resize(target, area, wanted)
            if wanted.merge is not None:
                (layout.merge if wanted.merge else layout.unmerge)(target, cells)
            if wanted.autofit:
                fitted.setdefault(target, set()).update(range(cells.left, cells.right + 1))
        grids = {grid.name: grid for grid in book.settle().grids}
        for target, columns in fitted.items():
            layout.fit_columns(target, grids[target.name], columns)
    return f"Formatted {', '.join(wanted.range for wanted in formats)}."


def _restyle(book: Book, sheet: Sheet, area: Area, wanted: Format) -> None:
    look = Look(**wanted.model_dump(include=set(Look._fields)))
    if look == Look() and not wanted.border:
        return
    cells = sheet.clipped(area)
    for row, column in positions(cells):
        book.styles.restyle(
            sheet.cell(row, column), look._replace(borders=_edges(wanted, cells, row, column))
        )
    if area.height == LAST_ROW and area.width < LAST_COLUMN and look != Look():
        for stated in map(sheet.column, range(area.left, area.right + 1)):
            stated["style"] = book.styles.derive(stated.get("style", "0"), look)


def _edges(wanted: Format, area: Area, row: int, column: int) -> tuple[tuple[str, str, str], ...]:
    outer = {
        "top": row == area.top,
        "bottom": row == area.bottom,
        "left": column == area.left,
        "right": column == area.right,
    }
    line = "none" if wanted.border == "none" else wanted.border_style
    return tuple(
        (side, line, wanted.border_color)
        for side, is_outer in outer.items()
        if wanted.border in ("all", "none") or (is_outer and wanted.border in ("outline", side))
    )


def _resize(sheet: Sheet, area: Area, wanted: Format) -> None:
    from deskwork.documents.xlsx.layout import POINTS_PER_DIGIT

    cells = sheet.clipped(area)
    rows, columns = range(cells.top, cells.bottom + 1), range(cells.left, cells.right + 1)
    for number in columns if wanted.column_width else ():
        layout.set_width(sheet, number, (wanted.column_width or 0) / POINTS_PER_DIGIT)
    for number in rows if wanted.row_height else ():
        put(sheet.row(number), ht=wanted.row_height, customHeight=True)
    if wanted.hidden is None:
        return
    if area.width == LAST_COLUMN:
        for number in rows:
            put(sheet.row(number), hidden=wanted.hidden)
    elif area.height == LAST_ROW:
        for number in columns:
            sheet.column(number)["hidden"] = str(int(wanted.hidden))
    else:
        raise ToolError(f"`hidden` is for whole rows or columns, such as 2:9 or B:D, unlike {area}.")
