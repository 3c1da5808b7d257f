"""Tools for workbooks and their sheets as wholes."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps.excel.arguments import SheetName, app, area_of, sheet_among
from deskwork.apps.excel.stored import layout, tabs
from deskwork.apps.excel.stored.book import Book, editing
from deskwork.apps.excel.stored.drafts import blank_workbook
from deskwork.apps.excel.stored.formulas import absolute
from deskwork.apps.excel.stored.markup import add, ensure, replace
from deskwork.apps.excel.stored.sheet import Sheet
from deskwork.apps.files.arguments import Color, XmlLine
from deskwork.apps.files.opening import require_new
from deskwork.documents.addresses import quote_sheet
from deskwork.documents.package.nodes import child
from deskwork.world import Context, Line, ToolError

Pages = Annotated[int, Field(ge=0, le=1000)]
EdgeText = Annotated[XmlLine, Field(max_length=120)]

_PAPERS = {"A3": 8, "A4": tabs.A4, "A5": 11, "Letter": 1, "Legal": 5}
_CODES = {"&": "&&", "{page}": "&P", "{pages}": "&N", "{sheet}": "&A", "{date}": "&D"}


@app.tool(writes=True, slow=True)
def create(
    ctx: Context,
    path: Line,
    sheets: Annotated[Sequence[XmlLine], Field(min_length=1, max_length=100)] = ("Sheet1",),
    overwrite: bool = False,
) -> str:
    """Create an empty .xlsx workbook with sheets of these names."""
    require_new(ctx, path, "xlsx", overwrite=overwrite)
    book = Book(ctx, path, blank_workbook("微软雅黑" if ctx.language.code == "zh" else "Calibri"))
    tabs.rename_sheet(book, "Sheet1", sheets[0])
    tabs.set_usual_page(book, sheets[0])
    for name in sheets[1:]:
        tabs.add_sheet(book, name)
    book.save()
    return f"Created {path} with the sheets {', '.join(sheets)}."


@app.tool(writes=True, slow=True)
def manage_sheet(
    ctx: Context,
    path: Line,
    action: Literal["add", "copy", "rename", "move", "hide", "show", "delete"],
    sheet: XmlLine,
    new_name: XmlLine = "",
    position: Annotated[int, Field(ge=1, le=10_000)] | None = None,
) -> list[str]:
    """Add, copy, rename, move, hide, show or delete a sheet. Formulas follow. Returns the sheets in order.

    Args:
        new_name: For copy and rename.
        position: Its place among the sheets, from 1. A new sheet is last by default.
    """
    if action == "move" and position is None:
        raise ToolError("Give the `position` to move the sheet to.")
    with editing(ctx, path) as book:
        name = sheet if action == "add" else sheet_among(list(book.entries), sheet)
        if action == "add":
            tabs.add_sheet(book, name)
        elif action in ("copy", "rename"):
            (tabs.copy_sheet if action == "copy" else tabs.rename_sheet)(book, name, new_name)
            name = new_name
        elif action in ("hide", "show"):
            tabs.hide_sheet(book, name, action == "hide")
        if action == "delete":
            tabs.delete_sheet(book, name)
        elif position:
            tabs.move_sheet(book, name, position)
    return list(book.entries)


@app.tool(writes=True, slow=True)
def set_up_sheet(
    ctx: Context,
    path: Line,
    sheet: SheetName = "",
    freeze: XmlLine = "",
    gridlines: bool | None = None,
    tab_color: Color | None = None,
    orientation: Literal["portrait", "landscape"] | None = None,
    paper: Literal["A3", "A4", "A5", "Letter", "Legal"] | None = None,
    fit_width: Pages | None = None,
    fit_height: Pages | None = None,
    margin: Annotated[float, Field(ge=0, le=200)] | None = None,
    print_area: XmlLine | None = None,
    repeat_rows: XmlLine | None = None,
    header: EdgeText | None = None,
    footer: EdgeText | None = None,
) -> str:
    """Set how a sheet shows and prints. Only what you give changes, and "" removes a range or a text.

    Args:
        freeze: The first cell that scrolls: A2 freezes row 1, and A1 unfreezes.
        fit_width: Print on this many pages across; 0 is any number. Likewise `fit_height`.
        margin: On all sides, in points.
        repeat_rows: Rows to print on every page, such as 1:2.
        header: Centred. It and `footer` may hold {page}, {pages}, {sheet} and {date}.
    """
    with editing(ctx, path) as book:
        target = book.sheet(sheet)
        root = target.root
        if freeze:
            corner = area_of(freeze)
            layout.freeze(target, corner.top - 1, corner.left - 1)
        if gridlines is not None:
            ensure(root, "sheetViews/sheetView", workbookViewId=0, showGridLines=gridlines)
        if tab_color:
            replace(ensure(root, "sheetPr"), "tabColor", rgb=f"FF{tab_color}")
        if orientation or paper:
            ensure(root, "pageSetup", orientation=orientation, paperSize=_PAPERS.get(paper or ""))
        if fit_width is not None or fit_height is not None:
            ensure(root, "sheetPr/pageSetUpPr", fitToPage=bool(fit_width or fit_height))
            ensure(root, "pageSetup", fitToWidth=fit_width or 0, fitToHeight=fit_height or 0)
        if margin is not None:
            if child(root, "pageMargins") is None:
                add(root, "pageMargins", header=0.3, footer=0.3)
            ensure(root, "pageMargins", **dict.fromkeys(("left", "right", "top", "bottom"), margin / 72))
        _set_printed_ranges(book, target, print_area, repeat_rows)
        for tag, text in (("oddHeader", header), ("oddFooter", footer)):
            if text is not None:
                coded = re.sub("|".join(map(re.escape, _CODES)), lambda match: _CODES[match[0]], text)
                ensure(root, f"headerFooter/{tag}").text = coded and f"&C{coded}"
    return f"Set up the sheet {target.name}."


def _set_printed_ranges(book: Book, sheet: Sheet, print_area: str | None, repeat_rows: str | None) -> None:
    if print_area is not None:
        formula = print_area and absolute(sheet.name, sheet.clipped(area_of(print_area)))
        book.define("_xlnm.Print_Area", formula, sheet)
    if repeat_rows is not None:
        rows = area_of(f"{repeat_rows}:{repeat_rows}" if repeat_rows.isdigit() else repeat_rows or "1:1")
        formula = repeat_rows and f"{quote_sheet(sheet.name)}!${rows.top}:${rows.bottom}"
        book.define("_xlnm.Print_Titles", formula, sheet)
