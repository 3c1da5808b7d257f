"""Tools that read workbooks and CSV files."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from pydantic import BaseModel

from deskwork.apps.excel.arguments import Range, app, sheet_among, sheet_and_area
from deskwork.apps.excel.stored.formulas import plain_formula
from deskwork.apps.excel.stored.sheet import around
from deskwork.apps.files.arguments import XmlLine
from deskwork.apps.files.opening import read_document
from deskwork.documents import Area, Cell, Document, Element, Grid, Value
from deskwork.language.folding import fold
from deskwork.world import Context, Line, Page, PageNumber, PageSize

CELLS_ON_A_PAGE, SHEETS_ON_A_PAGE = 600, 20
MAX_LISTED, MAX_SHOWN_TEXT = 40, 500

_UNSAID = {"x", "y", "categories", "values", "point_colors", "preview", "geometry", "id"}
_USUAL_LOOK = {"color": "000000", "valign": "bottom"}


class Hit(BaseModel):
    sheet: str
    cell: str
    value: Value
    formula: str | None


@app.tool(slow=True)
def describe(ctx: Context, path: Line, page: PageNumber = 1) -> dict[str, Any]:
    """List a workbook's sheets, each with its used range, first rows, layout, tables, charts, pictures,
    comments and rules, and the defined names. Sizes are in points."""
    document = read_document(ctx, path, "xlsx", "csv")
    grids = Page.cut_from(document.grids, page, SHEETS_ON_A_PAGE)
    names = [element for element in document.root.children if element.kind == "name"]
    return _filled(
        sheets=[_summary(grid) for grid in grids.items],
        next_page=grids.next_page,
        names={name.text: name.props.get("formula") for name in names[:200]},
        **faults(document),
    )


@app.tool(slow=True)
def read(
    ctx: Context,
    path: Line,
    sheet: XmlLine = "",
    range: Range = "",
    formulas: bool = False,
    formats: bool = False,
    page: PageNumber = 1,
) -> dict[str, Any]:
    """Read the cells of a workbook or a CSV file, with formulas calculated. Empty cells are left out.

    Args:
        sheet: By default the first.
        range: Such as A1:D9 or B:D. By default the whole sheet. Long text is cut unless you ask for one cell.
        formulas: Also give the formulas.
        formats: Also give fonts, fills, borders and number formats.
    """
    document = read_document(ctx, path, "xlsx", "csv")
    name, area = sheet_and_area(sheet, range or "A:XFD")
    grid = _grid(document, name)
    written = grid.element.children if formats and grid.element else grid.cells()
    found = [cell for cell in written if isinstance(cell, Cell) and area.holds(cell.row, cell.column)]
    part = Page.cut_from(found, page, CELLS_ON_A_PAGE)
    cells: list[Cell] = part.items
    filled = [cell for cell in cells if cell.value is not None]
    return {"sheet": grid.name, "rows": _rows(filled, whole=area.size == 1)} | _filled(
        formulas={cell.address: plain_formula(cell.formula) for cell in cells if formulas and cell.formula},
        formats=_formats(cells) if formats else None,
        hidden=" ".join(_runs([cell for cell in filled if cell.hidden])),
        comments={e.props["range"]: e.text for e in _comments(grid, area)} if page == 1 else None,
        total_cells=part.total if part.next_page else None,
        next_page=part.next_page,
        problems=document.problems[:MAX_LISTED],
    )


@app.tool(slow=True)
def find(
    ctx: Context, path: Line, text: Line, sheet: XmlLine = "", page: PageNumber = 1, page_size: PageSize = 30
) -> Page[Hit]:
    """Find the cells whose value or formula contains a text, in any letter case, on one sheet or on all."""
    document, wanted = read_document(ctx, path, "xlsx", "csv"), fold(text)
    hits = [
        (grid.name, cell)
        for grid in ([_grid(document, sheet)] if sheet else document.grids)
        for cell in grid.cells()
        if wanted in fold(cell.text) or (cell.formula and wanted in fold(cell.formula))
    ]
    part = Page.cut_from(hits, page, page_size)
    part.items = [
        Hit(
            sheet=name,
            cell=c.address,
            value=shortened(c.value),
            formula=c.formula and plain_formula(c.formula),
        )
        for name, c in part.items
    ]
    return part


def faults(document: Document) -> dict[str, Any]:
    """The workbook's error values, and what could not be calculated."""
    errors = [(grid.name, cell) for grid in document.grids for cell in grid.cells() if cell.error]
    return _filled(
        errors={f"{name}!{cell.address}": cell.text for name, cell in errors[:MAX_LISTED]},
        more_errors=max(len(errors) - MAX_LISTED, 0),
        problems=document.problems[:MAX_LISTED],
    )


def shortened(value: Value) -> Value:
    return f"{value[:MAX_SHOWN_TEXT]}…" if isinstance(value, str) and len(value) > MAX_SHOWN_TEXT else value


def _grid(document: Document, name: str) -> Grid:
    if not name or document.kind == "csv":
        return next((grid for grid in document.grids if not grid.hidden), document.grids[0])
    grids = {grid.name: grid for grid in document.grids}
    return grids[sheet_among(list(grids), name)]


def _comments(grid: Grid, area: Area) -> list[Element]:
    comments = (e for e in (grid.element.children if grid.element else ()) if e.kind == "comment")
    return [e for e in comments if area.overlap(Area.parse(e.props["range"]))][:CELLS_ON_A_PAGE]


def _summary(grid: Grid) -> dict[str, Any]:
    sheet = grid.element or Element("sheet")
    used = around((cell.row, cell.column) for cell in grid.cells())
    first = [cell for row in list(grid.rows.values())[:3] for cell in list(row.values())[:MAX_LISTED]]
    summary = {"name": grid.name, "used_range": str(used) if grid.rows else None}
    extras: dict[str, list[Any]] = {}
    for element in sheet.children:
        if not isinstance(element, Cell):
            extras.setdefault(f"{element.kind}s", []).append(element)
    return (
        summary
        | _filled(hidden=grid.hidden, first_rows=_rows(first, whole=False))
        | {key: _few(value) for key, value in sheet.props.items() if not key.startswith("margin")}
        | {kind: _few([_described(element) for element in found]) for kind, found in extras.items()}
    )


def _described(element: Element) -> dict[str, Any]:
    props = {key: _few(value) for key, value in element.props.items() if key not in _UNSAID}
    if element.kind == "chart":
        return props | {"series": _few([_described(e) for e in element.children if e.kind == "series"])}
    return props | _filled(text=shortened(element.text))


def _few(value: Any) -> Any:
    if not isinstance(value, dict | list | tuple) or len(value) <= MAX_LISTED:
        return value
    more = f"and {len(value) - MAX_LISTED} more"
    if isinstance(value, dict):
        return dict(list(value.items())[:MAX_LISTED]) | {"…": more}
    return [*value[:MAX_LISTED], more]


def _rows(cells: Sequence[Cell], *, whole: bool) -> list[dict[str, Value]]:
    return [
        {cell.address: cell.value if whole else shortened(cell.value) for cell in row}
        for _, row in groupby(cells, lambda cell: cell.row)
    ]


def _formats(cells: Sequence[Cell]) -> list[dict[str, Any]]:
    alike: dict[tuple[tuple[str, Any], ...], list[Cell]] = {}
    for cell in cells:
        look = tuple((key, value) for key, value in cell.props.items() if _USUAL_LOOK.get(key) != value)
        alike.setdefault(look, []).append(cell)
    return [{"cells": " ".join(_runs(found)), **dict(look)} for look, found in alike.items()]


def _runs(cells: Sequence[Cell]) -> Iterator[str]:
    """Neighbours in a row as one range."""
    for _, run in groupby(enumerate(cells), lambda item: (item[1].row, item[1].column - item[0])):
        yield str(around((cell.row, cell.column) for _, cell in run))


def _filled(**entries: Any) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value}
