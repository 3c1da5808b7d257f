"""Tools that rearrange cells or give a range a role."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from deskwork.apps.excel.arguments import Range, SheetName, app, area_of, require_few
from deskwork.apps.excel.reading import faults
from deskwork.apps.excel.stored import tables
from deskwork.apps.excel.stored.book import editing
from deskwork.apps.excel.stored.shifting import Shift, shift_lines
from deskwork.apps.excel.stored.sorting import sort_rows
from deskwork.apps.files.arguments import Argument, XmlLine
from deskwork.documents.addresses import LAST_COLUMN, LAST_ROW
from deskwork.world import Context, Line, ToolError

MAX_NEW_ROWS, MAX_TABLE_COLUMNS = 100_000, 1000

TableStyle = Annotated[
    str, Field(pattern="^(TableStyle(Light(1?[1-9]|10|2[01])|Medium(1?[1-9]|10|2[0-8])|Dark([1-9]|1[01])))?$")
]


class SortKey(Argument):
    column: XmlLine = Field(description="Its letter.")
    descending: bool = False


@app.tool(writes=True, slow=True)
def insert_or_delete(
    ctx: Context, path: Line, action: Literal["insert", "delete"], range: XmlLine, sheet: SheetName = ""
) -> dict[str, Any]:
    """Insert or delete whole rows or columns. Formulas, tables, charts, names and rules follow, as in Excel:
    a range grows only when you insert inside it, not just below it.

    Args:
        range: Rows such as 5:7 or 5:5, or columns such as C:D. Inserted ones take these addresses.
    """
    with editing(ctx, path) as book:
        target, area = book.locate(sheet, range if ":" in range else f"{range}:{range}")
        of_rows = area.width == LAST_COLUMN
        if of_rows == (area.height == LAST_ROW):
            raise ToolError(f"Give some whole rows, such as 5:7, or columns, such as C:D, unlike {range}.")
        at, count = (area.top, area.height) if of_rows else (area.left, area.width)
        if action == "insert" and count > (most := MAX_NEW_ROWS if of_rows else MAX_TABLE_COLUMNS):
            raise ToolError(f"One call inserts at most {most:,}.")
        shift_lines(book, target, Shift(of_rows, at, count if action == "insert" else -count))
    return {"sheet": target.name, "inserted" if action == "insert" else "deleted": range} | faults(
        book.settle()
    )


@app.tool(writes=True, slow=True)
def sort(
    ctx: Context,
    path: Line,
    range: XmlLine,
    by: Annotated[Sequence[SortKey], Field(min_length=1, max_length=8)],
    sheet: SheetName = "",
) -> str:
    """Sort the rows of a range, with their formats, formulas and comments.

    Args:
        range: All the data's columns, without the heading and total rows, such as A2:F40.
    """
    keys = [(area_of(f"{key.column}:{key.column}").left, key.descending) for key in by]
    with editing(ctx, path) as book:
        target, area = book.locate(sheet, range)
        area = target.clipped(area)
        require_few(area.size)
        if not all(area.left <= column <= area.right for column, _ in keys):
            raise ToolError(f"Sort by the letters of columns inside {area}.")
        sort_rows(book, target, area, keys)
        tables.match_headings(book, target, area)
    return f"Sorted {area} on {target.name}."


@app.tool(writes=True, slow=True)
def define_range(
    ctx: Context,
    path: Line,
    kind: Literal["table", "filter", "name"],
    range: Range,
    sheet: SheetName = "",
    name: XmlLine = "",
    style: TableStyle = "",
) -> str:
    """Make a range an Excel table, give it filter buttons, or give it a name for formulas to use.

    The range of a table or a filter starts with its headings. To resize a table, give its new range.

    Args:
        style: For a table, such as TableStyleLight9.
    """
    with editing(ctx, path) as book:
        target, area = book.locate(sheet, range)
        if kind == "name":
            tables.set_name(book, target, area, name)
        elif (area := target.clipped(area)).width > MAX_TABLE_COLUMNS:
            raise ToolError(f"A table or a filter has at most {MAX_TABLE_COLUMNS:,} columns.")
        elif kind == "filter":
            tables.set_filter(book, target, area)
        else:
            name = tables.set_table(book, target, area, name, style)
    return f"{area} on {target.name} " + ("has a filter." if kind == "filter" else f"is now named {name}.")
