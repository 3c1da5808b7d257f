"""Tools that change what cells hold."""

import re
from collections.abc import Sequence
from itertools import islice

from deskwork.apps.excel.arguments import Range
from deskwork.apps.files.arguments import XmlLine
from deskwork.apps.sheets.arguments import Rows, TabName
from deskwork.apps.sheets.book import MAX_TEXT, Book, open_book
from deskwork.apps.sheets.cells import literal
from deskwork.apps.sheets.tab import Placed, Tab, laid_out
from deskwork.apps.sheets.tables import app
from deskwork.apps.sheets.views import Written
from deskwork.documents.addresses import Area, address
from deskwork.world import Context, Id, ToolError

MAX_LISTED = 50


@app.tool(writes=True, group="cells")
def write_range(ctx: Context, spreadsheet_id: Id, range: XmlLine, rows: Rows, tab: TabName = "") -> Written:
    """Write values and formulas over what is there, in columns A to Z. Returns what the formulas come to.

    "=SUM(B2:B9)" is a formula, in English with commas, and gives one value. Dates are written like
    "2026-06-15". "12.5" is a number, and a leading ' forces text. "" empties a cell, and null skips it.

    Args:
        range: The top left cell, such as B2, or a range that the rows must fit in.
    """
    book = open_book(ctx, spreadsheet_id, "editor")
    target, area = book.locate(tab, range)
    cells = laid_out(rows, area.top, area.left)
    if area.size > 1 and not all(area.holds(row, column) for row, column, _ in cells):
        raise ToolError(f"`rows` do not fit in {range}. Give a larger range, or only its top left cell.")
    return write(book, target, cells)


@app.tool(writes=True, group="cells")
def append_rows(ctx: Context, spreadsheet_id: Id, rows: Rows, tab: TabName = "") -> Written:
    """Add rows below the last one in use, from column A. Values are as for sheets_write_range.

    Formulas are not copied down: write them in the new rows too.
    """
    book = open_book(ctx, spreadsheet_id, "editor")
    target = book.tab(tab)
    return write(book, target, laid_out(rows, target.last_row + 1))


@app.tool(writes=True, group="cells")
def clear_range(ctx: Context, spreadsheet_id: Id, range: Range, tab: TabName = "") -> str:
    """Empty the cells of a range. Nothing moves, and it cannot be undone."""
    book = open_book(ctx, spreadsheet_id, "editor")
    target, area = book.locate(tab, range)
    cells = [(row, column, "") for row, column, _ in target.within(area)]
    if cells:
        write(book, target, cells)
    return f"Cells emptied: {len(cells)}."


@app.tool(writes=True, group="cells")
def replace_text(
    ctx: Context,
    spreadsheet_id: Id,
    find: XmlLine,
    replacement: XmlLine,
    tab: TabName = "",
    range: Range = "A:Z",
    whole_cell: bool = False,
    match_case: bool = False,
) -> str:
    """Replace a text wherever it occurs in a tab. Numbers and formulas are left alone.

    Args:
        whole_cell: Only where it is all that the cell holds.
    """
    if not find:
        raise ToolError("Give the text to `find`.")
    book = open_book(ctx, spreadsheet_id, "editor")
    target, area = book.locate(tab, range)
    wanted = re.escape(find)
    pattern = re.compile(rf"\A{wanted}\Z" if whole_cell else wanted, 0 if match_case else re.IGNORECASE)
    texts = [
        (row, column, text)
        for row, column, line in target.within(area)
        if column not in line.formulas and isinstance(text := line.values[column], str)
    ]
    count = sum(len(pattern.findall(text)) for *_, text in texts)
    if not count:
        return "It was not found, and nothing changed."
    if count * len(replacement) > MAX_TEXT:
        raise ToolError(f"That would come to more than a spreadsheet's {MAX_TEXT:,} characters.")
    cells = [(r, c, literal(pattern.sub(lambda _: replacement, t))) for r, c, t in texts if pattern.search(t)]
    write(book, target, cells)
    listed = ", ".join(address(row, column) for row, column, _ in cells[:MAX_LISTED])
    return f"Cells changed: {len(cells)} ({listed}{', …' * (len(cells) > MAX_LISTED)})."


def write(book: Book, tab: Tab, cells: Sequence[Placed]) -> Written:
    if not cells:
        raise ToolError("Give at least one value in `rows`.")
    tab.type_in(cells)
    problems = book.save()
    numbers, columns = [cell[0] for cell in cells], [cell[1] for cell in cells]
    area = Area(min(numbers), min(columns), max(numbers), max(columns))
    results = ((address(r, c), line.values[c]) for r, c, line in tab.within(area) if c in line.formulas)
    return Written(
        tab=tab.name, range=str(area), calculated=dict(islice(results, MAX_LISTED)), problems=problems
    )
