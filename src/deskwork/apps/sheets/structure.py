"""Tools for spreadsheets and their tabs as wholes."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from deskwork.apps import drive
from deskwork.apps.files.arguments import XmlLine
from deskwork.apps.sheets import tables
from deskwork.apps.sheets.book import MAX_TABS, Book, open_book
from deskwork.apps.sheets.cells import Line as SheetLine
from deskwork.apps.sheets.reading import outline
from deskwork.apps.sheets.tables import app
from deskwork.apps.sheets.views import Spreadsheet
from deskwork.documents.addresses import quote_sheet
from deskwork.world import Context, Id, Line, ToolError


@app.tool(writes=True, group="tabs")
def create_spreadsheet(
    ctx: Context,
    name: Line,
    tabs: Annotated[Sequence[XmlLine], Field(min_length=1, max_length=MAX_TABS)] = ("Sheet1",),
    folder_id: Id | None = None,
) -> Spreadsheet:
    """Create an empty spreadsheet. It is shared, renamed, moved and binned with the drive's tools.

    Args:
        folder_id: A drive folder, whose people get access. By default, the top of your own drive.
    """
    book = new_book(ctx, name, folder_id)
    for tab in tabs:
        book.add_tab(tab)
    return outline(book)


@app.tool(writes=True, group="tabs")
def add_tab(ctx: Context, spreadsheet_id: Id, name: XmlLine, copy_of: XmlLine = "") -> Spreadsheet:
    """Add a tab after the others.

    Args:
        copy_of: A tab whose values and formulas it starts with.
    """
    book = open_book(ctx, spreadsheet_id, "editor")
    lines = book.tab(copy_of).lines if copy_of else {}
    copies = {row: SheetLine(None, dict(line.values), dict(line.formulas)) for row, line in lines.items()}
    book.add_tab(name).lines = copies
    book.save()
    return outline(book)


@app.tool(writes=True, group="tabs")
def rename_tab(ctx: Context, spreadsheet_id: Id, tab: XmlLine, name: XmlLine) -> Spreadsheet:
    """Rename a tab. Formulas that refer to it follow."""
    book = open_book(ctx, spreadsheet_id, "editor")
    target = book.tab(tab)
    name = book.free_name(name, but=target)
    book.redirect(target, lambda token: (token.sheet and f"{quote_sheet(name)}!") + token.text)
    target.name = ctx.db.update(tables.tabs, target.id, name=name)["name"]
    book.save()
    return outline(book)


@app.tool(writes=True, group="tabs")
def delete_tab(ctx: Context, spreadsheet_id: Id, tab: XmlLine) -> Spreadsheet:
    """Delete a tab and its rows for good. Formulas that refer to it come to #REF!."""
    book = open_book(ctx, spreadsheet_id, "editor")
    target = book.tab(tab)
    if len(book.tabs) == 1:
        raise ToolError("This is the only tab. Bin the whole spreadsheet with drive_move_to_bin.")
    book.redirect(target, lambda _: "#REF!")
    book.drop_tab(target)
    book.save()
    return outline(book)


def new_book(ctx: Context, name: str, folder_id: int | None) -> Book:
    return Book(ctx, drive.add_item(ctx, "spreadsheet", name, drive.destination(ctx, folder_id)))
