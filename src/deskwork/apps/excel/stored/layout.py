"""How a sheet is laid out: widths, merged cells and frozen panes."""

import re
from collections.abc import Collection
from datetime import date, datetime, time

from deskwork.apps.excel.stored.markup import add, ensure, put, remove
from deskwork.apps.excel.stored.sheet import Sheet, ref
from deskwork.documents import Area, Cell, Grid
from deskwork.documents.addresses import address
from deskwork.documents.package.nodes import children
from deskwork.world import ToolError

# In digits of the default font, as a sheet stores widths.
NARROWEST, WIDEST = 9, 60


def set_width(sheet: Sheet, column: int, digits: float) -> None:
    sheet.column(column).update(width=f"{digits:.4f}", customWidth="1")


def fit_columns(sheet: Sheet, grid: Grid, columns: Collection[int]) -> None:
    """Text that is alone in its row, such as a title, runs on over its neighbours and does not count."""
    needed: dict[int, float] = {}
    merged = {area[:2] for area in grid.merged if area.width > 1}
    several = any(len(row) > 1 for row in grid.rows.values())
    for cell in grid.cells():
        runs_on = several and len(grid.rows[cell.row]) == 1 and isinstance(cell.value, str)
        if cell.column in columns and not runs_on and (cell.row, cell.column) not in merged:
            width = _characters(cell) * cell.props.get("size", 11) / 10 + 3
            needed[cell.column] = max(needed.get(cell.column, NARROWEST), min(width, WIDEST))
    for column, digits in needed.items():
        set_width(sheet, column, digits)


def merge(sheet: Sheet, area: Area) -> None:
    for position, cell in sheet.within(area):
        if len(cell) and position != area[:2]:
            raise ToolError(f"Merging {area} would lose what is in {address(*position)}. Clear it first.")
    if any(ref(table).overlap(area) for table in sheet.tables):
        raise ToolError("Cells of a table cannot be merged.")
    unmerge(sheet, area)
    if area.size > 1:
        add(ensure(sheet.root, "mergeCells"), "mergeCell", ref=area)


def unmerge(sheet: Sheet, area: Area) -> None:
    for node in sheet.merges:
        if ref(node).overlap(area):
            remove(node)


def _characters(cell: Cell) -> int:
    from deskwork.documents.build.measure import text_width

    value, code = cell.value, cell.number_format.split(";")[0]
    if isinstance(value, date | time):
        return max(
            text_width(code.replace("\\", "")) + 5 * code.count("mmmm"), 10 + 6 * isinstance(value, datetime)
        )
    if isinstance(value, str | bool) or value is None:
        return text_width(cell.text)
    if code == "General":
        return min(len(cell.text), 12)
    shown = re.sub(r'\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|["\\_*]', r"\1", code)
    whole = f"{value * (100 if '%' in code else 1):,.0f}"
    return len(whole) + text_width(re.sub("[#0,]+", "", shown, count=1))


def freeze(sheet: Sheet, rows: int, columns: int) -> None:
    view = ensure(sheet.root, "sheetViews/sheetView", workbookViewId=0)
    for node in [*children(view, "pane"), *children(view, "selection")]:
        remove(node)
    if rows or columns:
        active = ("bottom" if rows else "top") + ("Right" if columns else "Left")
        pane = ensure(view, "pane", xSplit=columns or None, ySplit=rows or None, state="frozen")
        put(pane, topLeftCell=address(rows + 1, columns + 1), activePane=active)
