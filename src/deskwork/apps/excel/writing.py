"""Tools that change what cells hold."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StrictBool, StrictFloat, WithJsonSchema

from deskwork.apps.excel.arguments import Range, SheetName, app, area_of, require_few, sheet_and_area
from deskwork.apps.excel.reading import MAX_LISTED, faults, shortened
from deskwork.apps.excel.stored import layout, rules, tables
from deskwork.apps.excel.stored.book import Book, editing
from deskwork.apps.excel.stored.cells import Entry, Typist
from deskwork.apps.excel.stored.comments import move_comments, set_comments
from deskwork.apps.excel.stored.drawings import remove_drawings
from deskwork.apps.excel.stored.markup import put, remove
from deskwork.apps.excel.stored.sheet import Sheet, around, positions, ref
from deskwork.apps.files.arguments import Argument, XmlLine, XmlText, xml_safe
from deskwork.documents.addresses import LAST_COLUMN, LAST_ROW, Area, address
from deskwork.documents.formulas.request import Position
from deskwork.documents.package.nodes import child, children
from deskwork.world import Context, Line, ToolError

MAX_TEXT, MAX_FORMULA_TEXT = 5_000_000, 500_000

Content = Annotated[
    StrictBool | StrictFloat | str | None,
    AfterValidator(lambda value: xml_safe(value) if isinstance(value, str) else value),
    WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "number"}, {"type": "boolean"}]}),
]
Rows = Sequence[Sequence[Content]]
Clearable = Literal[
    "contents", "formats", "comments", "conditional_formats", "validation", "filter", "drawings"
]

# A cell, its content, and how far it is from where the content was written for.
Placed = tuple[Position, Entry, Position]


class OneCell(Argument):
    cell: XmlLine
    value: Content = None
    comment: Annotated[XmlText, Field(max_length=32_767)] | None = None


@app.tool(writes=True, slow=True)
def write(
    ctx: Context,
    path: Line,
    sheet: SheetName = "",
    range: XmlLine = "A1",
    rows: Rows = (),
    cells: Annotated[Sequence[OneCell], Field(max_length=1000)] = (),
) -> dict[str, Any]:
    """Write values, formulas and comments, keeping the cells' formats. Returns what the formulas come to.

    Give numbers as numbers. "=SUM(B2:B9)" is a formula, in English with commas. "2026-06-15" and
    "2026-06-15T14:30" become dates. A leading ' forces text. "" empties a cell, and null skips it.

    Args:
        range: The top left cell for `rows`. Give a larger range to repeat them through it with references
            adjusted, as D2:D50 with [["=B2*C2"]].
        rows: A list of rows, each a list of values.
        cells: Scattered cells, each with a value, a comment or both. The comment "" deletes one.
    """
    if not any(rows) and not cells:
        raise ToolError("Give `rows` or `cells`.")
    name, area = sheet_and_area(sheet, range)
    singles = [(_single(one.cell), one) for one in cells]
    placed = [*_tiled(area, rows), *((at, one.value, (0, 0)) for at, one in singles if one.value is not None)]
    _require_short([entry for _, entry, _ in placed if isinstance(entry, str)])
    with editing(ctx, path) as book:
        target = book.sheet(name)
        unused = {column for (_, column), _, _ in placed} - target.columns.keys()
        unused -= {column for (_, column), cell in target.cells.items() if len(cell)}
        typist = Typist(book, target)
        for position, entry, distance in placed:
            typist.enter(position, entry, distance)
        if comments := {at: one.comment for at, one in singles if one.comment is not None}:
            set_comments(target, comments, ctx.user)
        written = {position for position, _, _ in placed}
        extent = around(written | comments.keys())
        tables.match_headings(book, target, extent)
        document = book.settle()
        grid = next(grid for grid in document.grids if grid.name == target.name)
        layout.fit_columns(target, grid, unused)
    results = [cell for cell in grid.cells() if cell.formula and (cell.row, cell.column) in written]
    shown = results if len(results) <= MAX_LISTED else results[: MAX_LISTED - 5] + results[-5:]
    answer: dict[str, Any] = {"sheet": target.name, "written": str(extent)}
    if shown:
        answer["calculated"] = {cell.address: shortened(cell.value) for cell in shown}
    if digits := [address(*at) for at, entry, _ in placed if _reads_as_number(entry)]:
        answer["note"] = f"Stored as text, since they were given as strings: {', '.join(digits[:10])}."
    return answer | faults(document)


@app.tool(writes=True, slow=True)
def clear(
    ctx: Context, path: Line, range: Range, sheet: SheetName = "", what: Sequence[Clearable] = ("contents",)
) -> dict[str, Any]:
    """Remove things from a range. No cell moves.

    Args:
        what: `formats` includes merging. `drawings` are charts, pictures and shapes anchored in the range.
    """
    with editing(ctx, path) as book:
        target, area = book.locate(sheet, range)
        for kind in dict.fromkeys(what):
            _clear(book, target, area, kind)
    return {"sheet": target.name, "cleared": range} | faults(book.settle())


def _clear(book: Book, sheet: Sheet, area: Area, kind: Clearable) -> None:
    match kind:
        case "contents":
            typist = Typist(book, sheet)
            for position, _ in sheet.within(area):
                typist.erase(position)
            for link in list(children(child(sheet.root, "hyperlinks"))):
                remove(link if area.overlap(ref(link)) == ref(link) else None)
            tables.match_headings(book, sheet, area)
        case "formats":
            for _, cell in sheet.within(area):
                put(cell, s=0)
            layout.unmerge(sheet, area)
        case "comments":
            move_comments(sheet, lambda cell: None if area.overlap(cell) else cell)
        case "conditional_formats":
            rules.remove_rules(sheet, area, "conditionalFormatting")
        case "validation":
            rules.remove_rules(sheet, area, "dataValidation")
        case "filter":
            tables.remove_filter(book, sheet, area)
        case "drawings":
            remove_drawings(sheet, area)


def _require_short(texts: Sequence[str]) -> None:
    formulas = [text for text in texts if text.startswith("=")]
    for kind, entries, most in (("text", texts, MAX_TEXT), ("formulas", formulas, MAX_FORMULA_TEXT)):
        if sum(map(len, entries)) > most:
            raise ToolError(f"One call writes at most {most:,} characters of {kind}.")


def _single(reference: str) -> Position:
    area = area_of(reference)
    if area.size > 1:
        raise ToolError(f"Each of `cells` is one cell, unlike {reference}. Use `range` and `rows` for more.")
    return area.top, area.left


def _tiled(area: Area, rows: Rows) -> Iterator[Placed]:
    if not any(rows):
        return
    height, width = len(rows), max(map(len, rows))
    if area.size == 1:
        area = area._replace(bottom=area.top + height - 1, right=area.left + width - 1)
    if area.bottom > LAST_ROW or area.right > LAST_COLUMN:
        raise ToolError("The rows would run past the sheet's last cell, XFD1048576.")
    # Repeating several rows of data is far more often a miscounted range than a wish.
    if height not in (1, area.height) or width not in (1, area.width):
        raise ToolError(
            f"{area} is {area.height} by {area.width} cells, but `rows` is {height} by {width}. "
            "Give only the top left cell. One row or one column can be repeated."
        )
    require_few(area.size)
    for row, column in positions(area):
        down, across = row - area.top, column - area.left
        line = rows[down % height]
        if across % width < len(line) and (entry := line[across % width]) is not None:
            yield (row, column), entry, (down - down % height, across - across % width)


def _reads_as_number(entry: Entry) -> bool:
    return isinstance(entry, str) and bool(re.fullmatch(r"-?(0|[1-9]\d{0,10})([.,]\d+)?%?", entry))
