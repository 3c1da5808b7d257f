"""Tools that insert, delete and sort whole rows."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from deskwork.apps.excel.stored.shifting import Shift
from deskwork.apps.files.arguments import Argument
from deskwork.apps.sheets.arguments import RowNumber, Rows, TabName
from deskwork.apps.sheets.book import Book, open_book
from deskwork.apps.sheets.cells import Line, Stored, scalar
from deskwork.apps.sheets.tab import Tab, laid_out
from deskwork.apps.sheets.tables import app
from deskwork.apps.sheets.views import Written
from deskwork.apps.sheets.writing import write
from deskwork.documents.addresses import address, column_number
from deskwork.documents.formulas.syntax import moved, tokens
from deskwork.language.folding import fold
from deskwork.world import Context, Id, ToolError


class SortKey(Argument):
    column: Annotated[str, Field(pattern="^[A-Za-z]$", description="Its letter.")]
    descending: bool = False


@app.tool(writes=True, group="cells")
def insert_rows(
    ctx: Context, spreadsheet_id: Id, before_row: RowNumber, rows: Rows, tab: TabName = ""
) -> Written:
    """Insert rows, pushing those below down. Values are as for sheets_write_range, and [""] is a blank row.

    Formulas follow their cells. A range such as B2:B9 grows only if the new rows are inside it.
    """
    book = open_book(ctx, spreadsheet_id, "editor")
    target = book.tab(tab)
    _shift(book, target, Shift(True, before_row, len(rows)))
    return write(book, target, laid_out(rows, before_row))


@app.tool(writes=True, group="cells")
def delete_rows(
    ctx: Context, spreadsheet_id: Id, first_row: RowNumber, count: RowNumber = 1, tab: TabName = ""
) -> str:
    """Delete rows for good. Those below move up, and formulas follow them."""
    book = open_book(ctx, spreadsheet_id, "editor")
    target = book.tab(tab)
    if first_row > target.last_row:
        raise ToolError(f"{target.name} ends at row {target.last_row}.")
    _shift(book, target, Shift(True, first_row, -count))
    book.save()
    return f"Deleted rows {first_row} to {first_row + count - 1}. The tab now ends at row {target.last_row}."


@app.tool(writes=True, group="cells")
def sort_rows(
    ctx: Context,
    spreadsheet_id: Id,
    by: Annotated[Sequence[SortKey], Field(min_length=1, max_length=5)],
    tab: TabName = "",
    first_row: RowNumber = 2,
    last_row: RowNumber | None = None,
) -> str:
    """Sort whole rows. Numbers and dates come before text, and empty cells come last either way.

    Args:
        first_row: By default, the heading in row 1 stays.
        last_row: By default, the last in use. Give it to keep a total at the bottom.
    """
    book = open_book(ctx, spreadsheet_id, "editor")
    target = book.tab(tab)
    last_row = last_row or target.last_row
    lines = {row: target.lines.pop(row) for row in sorted(target.lines) if first_row <= row <= last_row}
    if not lines:
        raise ToolError(f"There is nothing to sort from row {first_row} to row {last_row}.")
    order = list(lines)
    for key in reversed(by):
        values = {row: lines[row].values.get(column_number(key.column), "") for row in order}
        ranks = {row: _rank(value) for row, value in values.items() if value != ""}
        empty = [row for row in order if row not in ranks]
        order = sorted(ranks, key=ranks.__getitem__, reverse=key.descending) + empty
    for new, old in enumerate(order, first_row):
        target.lines[new] = _carried(lines[old], old, new)
    book.save()
    return f"Sorted rows {first_row} to {last_row}."


def _shift(book: Book, tab: Tab, shift: Shift) -> None:
    book.redirect(tab, lambda token: token.sheet + shift.reference(token.text))
    tab.lines = {new: line for row, line in tab.lines.items() if (new := shift.line(row))}


def _rank(value: Stored) -> tuple[bool, float, str]:
    number = scalar(value)
    return (False, number, "") if isinstance(number, float) else (True, 0, fold(str(value)))


def _carried(line: Line, old: int, new: int) -> Line:
    for column, formula in line.formulas.items():
        for token in tokens(formula):
            relative = re.findall(r"(?<![$\d])\d+", token.text) if token.kind == "area" else []
            if any(token.sheet or int(number) != old for number in relative):
                raise ToolError(
                    f"{address(old, column)} refers to {token.sheet}{token.text}, which sorting would break. "
                    "Leave its row out with `first_row` or `last_row`, or make the reference absolute with $."
                )
    line.formulas = {column: moved(formula, new - old, 0) for column, formula in line.formulas.items()}
    return line
