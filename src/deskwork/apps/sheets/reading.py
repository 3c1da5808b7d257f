"""Tools that find spreadsheets and read them."""

from typing import Literal

from deskwork.apps import drive
from deskwork.apps.excel.arguments import Range
from deskwork.apps.sheets.arguments import TabName
from deskwork.apps.sheets.book import Book, open_book
from deskwork.apps.sheets.cells import Line as SheetLine
from deskwork.apps.sheets.cells import Stored
from deskwork.apps.sheets.tables import COLUMNS, app
from deskwork.apps.sheets.views import Block, Cells, Found, Spreadsheet, Summary, TabSummary
from deskwork.language.folding import fold
from deskwork.world import Context, Email, Id, Line, Page, PageNumber, PageSize

ROWS_A_CALL = 200


@app.tool()
def list_spreadsheets(
    ctx: Context,
    query: Line | None = None,
    owner: Email | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Summary]:
    """List the spreadsheets that you own or that are shared with you, the latest changed first.

    Args:
        query: Words that must all occur in the name.
    """
    found = drive.reachable(ctx).where("kind = 'spreadsheet' AND binned_with IS NULL")
    found = found.where_given("owner = ?", owner).matching(query)
    return ctx.db.page(Summary, found.order_by("updated_at DESC"), page, page_size)


@app.tool()
def get_spreadsheet(ctx: Context, spreadsheet_id: Id) -> Spreadsheet:
    """Get a spreadsheet's tabs, each with its length and its first row. The drive knows it by this id."""
    return outline(open_book(ctx, spreadsheet_id))


@app.tool()
def read_range(
    ctx: Context,
    spreadsheet_id: Id,
    tab: TabName = "",
    range: Range = "A:Z",
    show: Literal["values", "formulas"] = "values",
) -> Block:
    """Read cells, up to 200 rows at a time: go on with `next_range`. Empty rows are left out.

    Args:
        show: `formulas` gives each cell as it was typed, which is the form to write back.
    """
    target, area = open_book(ctx, spreadsheet_id).locate(tab, range)
    numbers = list(dict.fromkeys(row for row, _, _ in target.within(area)))
    shown = [
        Cells(row=row, values=_cells(target.lines[row], area.left, area.right, as_typed=show == "formulas"))
        for row in numbers[:ROWS_A_CALL]
    ]
    rest = numbers[ROWS_A_CALL:]
    remaining = rest and area._replace(top=rest[0], bottom=rest[-1], right=min(area.right, len(COLUMNS)))
    return Block(tab=target.name, rows=shown, next_range=str(remaining) if remaining else None)


@app.tool()
def find_rows(
    ctx: Context,
    spreadsheet_id: Id,
    text: Line,
    tab: Line | None = None,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Found]:
    """Find the rows in which some cell's value contains a text, in any letter case.

    Args:
        tab: By default, all tabs.
    """
    book, wanted = open_book(ctx, spreadsheet_id), fold(text)
    found = [
        Found(tab=searched.name, row=row, values=_cells(line))
        for searched in ([book.tab(tab)] if tab else book.tabs)
        for row, line in sorted(searched.lines.items())
        if any(wanted in fold(str(value)) for value in line.values.values())
    ]
    return Page.cut_from(found, page, page_size)


def outline(book: Book) -> Spreadsheet:
    tabs = [
        TabSummary(
            name=tab.name,
            last_row=tab.last_row,
            first_row=_cells(tab.lines[1]) if 1 in tab.lines else [],
            formulas=sum(len(line.formulas) for line in tab.lines.values()),
        )
        for tab in book.tabs
    ]
    return Spreadsheet(**book.item, url=drive.url_of(book.ctx, book.item), tabs=tabs)


def _cells(
    line: SheetLine, left: int = 1, right: int = len(COLUMNS), *, as_typed: bool = False
) -> list[Stored]:
    columns = range(left, min(right, line.columns[-1]) + 1)
    return [line.entry(column) if as_typed else line.values.get(column, "") for column in columns]
