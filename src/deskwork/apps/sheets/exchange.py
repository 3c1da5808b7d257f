"""Tools that carry spreadsheets from and to the workspace."""

import csv
from collections.abc import Collection, Iterator, Sequence
from io import StringIO
from pathlib import PurePosixPath

from deskwork.apps.excel.stored import book as workbooks
from deskwork.apps.excel.stored import layout
from deskwork.apps.excel.stored import tabs as worksheets
from deskwork.apps.excel.stored.cells import Typist
from deskwork.apps.excel.stored.drafts import blank_workbook
from deskwork.apps.excel.stored.formulas import plain_formula
from deskwork.apps.files.arguments import XmlLine
from deskwork.apps.files.opening import document_from, require_kind, require_new
from deskwork.apps.sheets.book import open_book
from deskwork.apps.sheets.calculating import formula_fault
from deskwork.apps.sheets.cells import Line as SheetLine
from deskwork.apps.sheets.cells import literal, scalar, stored
from deskwork.apps.sheets.reading import outline
from deskwork.apps.sheets.structure import new_book
from deskwork.apps.sheets.tab import Placed, Tab
from deskwork.apps.sheets.tables import COLUMNS, app
from deskwork.apps.sheets.views import Spreadsheet
from deskwork.config.csv_cells import as_text
from deskwork.documents import Grid, kind_of
from deskwork.documents.formulas.syntax import tokens
from deskwork.world import Context, Id, Line, ToolError

MAX_FILE_BYTES = 2 * 2**20


@app.tool(writes=True, group="tabs")
def import_file(
    ctx: Context,
    path: Line,
    spreadsheet_id: Id | None = None,
    name: Line | None = None,
    tab: XmlLine | None = None,
    folder_id: Id | None = None,
) -> Spreadsheet:
    """Import an .xlsx or .csv file from the workspace: up to 2 MB, 5,000 rows and 26 columns.

    Formats are dropped. A formula that uses names or tables, or that spills, is replaced by its values.

    Args:
        spreadsheet_id: Add the file's sheets to this one as new tabs. By default, a new one is made.
        name: For a new spreadsheet. By default, the file's.
        tab: The new tab's name, if the file has one sheet.
        folder_id: The drive folder for a new spreadsheet.
    """
    require_kind(path, "xlsx", "csv")
    if spreadsheet_id is None:
        book = new_book(ctx, name or PurePosixPath(path).stem, folder_id)
    elif name is None and folder_id is None:
        book = open_book(ctx, spreadsheet_id, "editor")
    else:
        raise ToolError(
            "`name` and `folder_id` are for a new spreadsheet. Leave them or `spreadsheet_id` out."
        )
    grids = document_from(ctx, path, ctx.computer.workspace.read(path, MAX_FILE_BYTES)).grids
    if not grids or (tab and len(grids) > 1):
        raise ToolError(f"{path} has {len(grids)} sheets. It needs one for `tab`, and else at least one.")
    names = [tab or grid.name[:31] for grid in grids]
    for grid, tab_name in zip(grids, names, strict=True):
        cells = _entries(grid, [each.lower() for each in names], is_typed=kind_of(path) == "xlsx")
        book.add_tab(tab_name).type_in(cells)
    book.save()
    return outline(book)


@app.tool(writes=True, slow=True, group="tabs")
def export_file(ctx: Context, spreadsheet_id: Id, path: Line, tab: Line = "", overwrite: bool = False) -> str:
    """Save a spreadsheet in the workspace, as .xlsx with its formulas or as .csv with one tab's values.

    Args:
        tab: Only this tab, with values in place of formulas. Needed for a .csv if there are several.
    """
    book = open_book(ctx, spreadsheet_id)
    if tab or kind_of(path) == "csv":
        one = book.tab(tab)
        values = {row: SheetLine(values=line.values) for row, line in one.lines.items()}
        return save_as(ctx, path, [Tab(one.id, one.name, values)], overwrite=overwrite)
    return save_as(ctx, path, book.tabs, overwrite=overwrite)


def save_as(ctx: Context, path: str, tabs: Sequence[Tab], *, overwrite: bool) -> str:
    """As .xlsx, or the first tab as .csv."""
    require_kind(path, "xlsx", "csv")
    require_new(ctx, path, kind_of(path) or "", overwrite=overwrite)
    if kind_of(path) == "csv":
        ctx.computer.workspace.write(path, _delimited(tabs[0]))
    else:
        _save_workbook(ctx, path, tabs)
    return f"Saved as {ctx.computer.workspace.relative(path)}."


def _entries(grid: Grid, tab_names: Collection[str], *, is_typed: bool) -> Iterator[Placed]:
    """A CSV file's fields are read as if typed, but never as formulas."""
    spilled = {(cell.row, cell.column) for cell in grid.cells() if cell.role == "spilled"}
    for cell in grid.cells():
        formula, value = plain_formula(cell.formula or ""), stored("" if cell.value is None else cell.value)
        spills = spilled & {(cell.row + 1, cell.column), (cell.row, cell.column + 1)}
        if formula and not spills and not formula_fault(formula, tab_names) and not _uses_names(formula):
            yield cell.row, cell.column, formula
        else:
            yield cell.row, cell.column, literal(value) if is_typed or str(value)[:1] in "='" else value


def _uses_names(formula: str) -> bool:
    return any(
        t.kind in ("name", "table") and t.text.upper() not in ("TRUE", "FALSE") for t in tokens(formula)
    )


def _delimited(tab: Tab) -> bytes:
    width = max((line.columns[-1] for line in tab.lines.values()), default=0)
    text = StringIO()
    for row in range(1, tab.last_row + 1):
        values = tab.lines.get(row, SheetLine()).values
        csv.writer(text).writerow(as_text(values.get(column, "")) for column in range(1, width + 1))
    return text.getvalue().encode()


def _save_workbook(ctx: Context, path: str, tabs: Sequence[Tab]) -> None:
    book = workbooks.Book(ctx, path, blank_workbook("微软雅黑" if ctx.language.code == "zh" else "Calibri"))
    worksheets.rename_sheet(book, "Sheet1", tabs[0].name)
    for tab in tabs[1:]:
        worksheets.add_sheet(book, tab.name)
    for tab in tabs:
        typist = Typist(book, book.sheet(tab.name))
        for row, line in sorted(tab.lines.items()):
            for column in line.columns:
                entry = line.entry(column)
                typist.enter((row, column), scalar(entry) if entry in ("TRUE", "FALSE") else entry)
    for grid in book.settle().grids:
        layout.fit_columns(book.sheet(grid.name), grid, COLUMNS)
    book.save()
