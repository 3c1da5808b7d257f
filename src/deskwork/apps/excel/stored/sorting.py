"""Putting the rows of a range in order."""

import re
from collections.abc import Sequence
from contextlib import suppress

from deskwork.apps.excel.stored.book import Book
from deskwork.apps.excel.stored.cells import array_blocks, unshare_formulas
from deskwork.apps.excel.stored.comments import move_comments
from deskwork.apps.excel.stored.markup import put, remove
from deskwork.apps.excel.stored.sheet import Sheet, ref
from deskwork.documents import Area, Cell
from deskwork.documents.addresses import address
from deskwork.documents.formulas.syntax import Malformed, moved, tokens
from deskwork.documents.package.nodes import Node, child, children
from deskwork.documents.xlsx.values import stored_form
from deskwork.language.folding import fold
from deskwork.world import ToolError


def sort_rows(book: Book, sheet: Sheet, area: Area, keys: Sequence[tuple[int, bool]]) -> None:
    """Each key is a column and whether it descends. Empty cells come last either way, as in Excel."""
    for block in (*map(ref, sheet.merges), *array_blocks(sheet)):
        if block.overlap(area):
            raise ToolError(f"{block} is merged or filled by one formula, so {area} cannot be sorted.")
    unshare_formulas(book, sheet)
    values = book.grid(sheet).rows
    order = list(range(area.top, area.bottom + 1))
    for column, descending in reversed(keys):
        cells = {row: values.get(row, {}).get(column) for row in order}
        ranks = {row: _rank(cell) for row, cell in cells.items() if cell and cell.text}
        order = sorted(ranks, key=ranks.__getitem__, reverse=descending) + [
            r for r in order if r not in ranks
        ]
    places = {old: new for new, old in enumerate(order, area.top)}
    moving = sheet.within(area)
    for position, cell in moving:
        remove(cell)
        del sheet.cells[position]
    for (row, column), cell in moving:
        _move_formula(cell, row, places[row] - row)
        vacant = sheet.cell(places[row], column)
        sheet.row(places[row]).replace(vacant, cell)
        put(cell, r=address(places[row], column))
        sheet.cells[places[row], column] = cell

    def follow(old: Area) -> Area:
        inside = old.height == 1 and old.overlap(area) == old
        return old._replace(top=places[old.top], bottom=places[old.top]) if inside else old

    move_comments(sheet, follow)
    for link in children(child(sheet.root, "hyperlinks")):
        put(link, ref=follow(ref(link)))


def _rank(cell: Cell) -> tuple[int, float, str]:
    if cell.error or isinstance(cell.value, bool):
        return 2 + cell.error, 0, cell.text
    if isinstance(cell.value, str) or cell.value is None:
        return 1, 0, fold(cell.text)
    return 0, float(stored_form(cell.value)), ""


def _move_formula(cell: Node, row: int, distance: int) -> None:
    formula = child(cell, "f")
    if formula is None or not formula.text:
        return
    with suppress(Malformed):
        for token in tokens(formula.text):
            relative = re.findall(r"(?<![$\d])\d+", token.text) if token.kind == "area" else []
            if any(token.sheet or int(number) != row for number in relative):
                raise ToolError(
                    f"The formula in {cell.get('r')} refers to {token.sheet}{token.text}, which would "
                    "shift with its row. Make that reference absolute with $, or leave the cell out."
                )
    formula.text = moved(formula.text, distance, 0)
    if formula.get("ref"):
        put(formula, ref=address(row + distance, ref(formula).left))
