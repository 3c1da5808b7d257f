"""Inserting and deleting whole rows or columns, and moving all that refers to cells."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

from deskwork.apps.excel.arguments import require_few
from deskwork.apps.excel.stored import tables
from deskwork.apps.excel.stored.book import Book
from deskwork.apps.excel.stored.cells import array_blocks, store_text, unshare_formulas
from deskwork.apps.excel.stored.comments import move_comments
from deskwork.apps.excel.stored.formulas import rewrite_everywhere
from deskwork.apps.excel.stored.layout import freeze
from deskwork.apps.excel.stored.markup import ensure, put, remove, unset
from deskwork.apps.excel.stored.rules import shift_rules
from deskwork.apps.excel.stored.sheet import Sheet, ref
from deskwork.documents.addresses import LAST_COLUMN, LAST_ROW, Area, column_letters
from deskwork.documents.formulas.syntax import Token
from deskwork.documents.package.nodes import Node, child, children, content, local
from deskwork.world import ToolError

_IMMOVABLE = {"pivotTable": "a pivot table", "ctrlProp": "form controls", "oleObject": "an embedded object"}
_RANGED = ("mergeCell", "hyperlink", "autoFilter", "sortState", "sortCondition", "f")


class Shift(NamedTuple):
    of_rows: bool
    at: int
    #: Negative when lines are deleted.
    by: int

    def ends(self, area: Area) -> tuple[int, int]:
        return (area.top, area.bottom) if self.of_rows else (area.left, area.right)

    def span(self, first: int, last: int) -> tuple[int, int] | None:
        """Where a run of lines is afterwards, or None if nothing is left of it."""
        limit = LAST_ROW if self.of_rows else LAST_COLUMN
        if (first, last) == (1, limit):
            return first, last
        first = max(first + self.by, self.at) if first >= self.at else first
        last = min(max(last + self.by, self.at - 1), limit) if last >= self.at else last
        return (first, last) if first <= last else None

    def line(self, number: int) -> int | None:
        span = self.span(number, number)
        return span[0] if span else None

    def area(self, area: Area) -> Area | None:
        if (span := self.span(*self.ends(area))) is None:
            return None
        if self.of_rows:
            return area._replace(top=span[0], bottom=span[1])
        return area._replace(left=span[0], right=span[1])

    def reference(self, text: str) -> str:
        """Such as `$A$1:B9`, with its dollar signs kept."""
        try:
            span = self.span(*self.ends(Area.parse(text)))
        except ValueError:
            return text
        if span is None:
            return "#REF!"
        ends = iter(map(str if self.of_rows else column_letters, span))
        return re.sub(r"\d+" if self.of_rows else "[A-Za-z]+", lambda _: next(ends), text)


def shift_lines(book: Book, sheet: Sheet, shift: Shift) -> None:
    _check_movable(sheet, shift)
    for name in book.entries:
        if local(book.parts.tree(book.part_of(name))) == "worksheet":
            unshare_formulas(book, book.sheet(name))

    def change(token: Token, owner: str) -> str | None:
        if token.kind != "area" or owner != sheet.name.lower():
            return None
        return token.sheet + shift.reference(token.text)

    shift_rules(sheet, shift.area)
    rewrite_everywhere(book, change)
    _move_cells(sheet, shift)
    for table in sheet.tables:
        _resize_table(book, sheet, table, shift)
    for root in (sheet.root, *sheet.tables):
        _move_ranged(root, shift)
    for source in pivot_sources(book, sheet.name):
        put(source, ref=shift.area(ref(source)) if source.get("ref") else None)
    move_comments(sheet, shift.area)
    _move_drawings(sheet, shift)
    _move_breaks(sheet, shift)


def pivot_sources(book: Book, sheet: str) -> Iterator[Node]:
    for cache in book.parts.related(book.parts.main, "pivotCacheDefinition"):
        yield from (n for n in book.parts.tree(cache).iter("{*}worksheetSource") if n.get("sheet") == sheet)


def _check_movable(sheet: Sheet, shift: Shift) -> None:
    for kind, words in _IMMOVABLE.items():
        if sheet.parts.related(sheet.part, kind):
            raise ToolError(f"The sheet has {words}, which would not move with its cells.")
    for block in array_blocks(sheet):
        if (moved := shift.area(block)) and moved.size != block.size:
            raise ToolError(f"That would cut through {block}, which one formula fills.")
    lines = (position[not shift.of_rows] for position, cell in sheet.cells.items() if len(cell))
    if shift.by > 0 and any(shift.line(line) is None for line in lines):
        raise ToolError("That would push cells off the end of the sheet.")


def _move_cells(sheet: Sheet, shift: Shift) -> None:
    sheet.put_in_order()
    axis = int(not shift.of_rows)
    models = [
        (p, cell.get("s")) for p, cell in sheet.cells.items() if p[axis] == shift.at - 1 and cell.get("s")
    ]
    for (row, column), cell in sheet.cells.items():
        if area := shift.area(Area(row, column, row, column)):
            put(cell, r=area)
        else:
            remove(cell)
    for number, node in sheet.rows.items():
        unset(node, "spans")
        if line := shift.line(number) if shift.of_rows else number:
            put(node, r=line)
        else:
            remove(node)
    if not shift.of_rows:
        old = dict(sheet.columns)
        sheet.columns.clear()
        sheet.columns.update({line: look for n, look in old.items() if (line := shift.line(n))})
        if (model := old.get(shift.at - 1)) and "hidden" not in model:
            sheet.columns.update({shift.at + step: deepcopy(model) for step in range(shift.by)})
    sheet.index()
    # As in Excel, new cells look like those before them.
    require_few(len(models) * shift.by)
    for (row, column), style in models:
        for step in range(1, shift.by + 1):
            put(sheet.cell(row + step * shift.of_rows, column + step * axis), s=style)


def _resize_table(book: Book, sheet: Sheet, table: Node, shift: Shift) -> None:
    old, new = ref(table), shift.area(ref(table))
    headed, totalled = table.get("headerRowCount") != "0", table.get("totalsRowCount", "0") != "0"
    vital = [old.top] * headed + [old.bottom] * totalled if shift.of_rows else []
    if new is None or new.height <= len(vital) or None in map(shift.line, vital):
        raise ToolError(
            f"The table {table.get('displayName')} in {old} must keep its headings, its totals and one row."
        )
    put(table, ref=new)
    if new.width < old.width:
        for number, column in enumerate(list(ensure(table, "tableColumns")), old.left):
            if shift.line(number) is None:
                tables.remove_column(book, table, column)
    for number in range(shift.at, shift.at + new.width - old.width):
        heading = tables.add_column(table, number - new.left)
        if headed:
            store_text(sheet.cell(new.top, number), heading)


def _move_ranged(root: Node, shift: Shift) -> None:
    for node in [node for node in root.iter(*(f"{{*}}{tag}" for tag in _RANGED)) if node.get("ref")]:
        old, new = ref(node), shift.area(ref(node))
        if new is None or (new.size == 1 and local(node) == "mergeCell"):
            remove(node)
            continue
        put(node, ref=new)
        for column in [] if shift.of_rows else list(children(node, "filterColumn")):
            if line := shift.line(old.left + int(column.get("colId", 0))):
                put(column, colId=line - new.left)
            else:
                remove(column)


def _move_drawings(sheet: Sheet, shift: Shift) -> None:
    """Each keeps its size, and moves with its top left corner."""
    tag = "row" if shift.of_rows else "col"
    for anchor in (anchor for drawing in sheet.trees("drawing") for anchor in drawing.iter("{*}from")):
        holder = next(anchor.iterancestors())
        start = int(content(child(anchor, tag)) or 0) + 1
        distance = (shift.line(start) or shift.at) - start
        for node in (child(anchor, tag), child(holder, f"to/{tag}")):
            if node is not None and holder.get("editAs") != "absolute":
                node.text = str(int(content(node)) + distance)


def _move_breaks(sheet: Sheet, shift: Shift) -> None:
    """Page breaks and frozen panes both lie after a number of lines."""

    def after(lines: int) -> int:
        return (shift.span(1, lines) or (0, 0))[1]

    for node in children(child(sheet.root, "rowBreaks" if shift.of_rows else "colBreaks")):
        put(node, id=after(int(node.get("id", 0))))
    pane, split = child(sheet.root, "sheetViews/sheetView/pane"), "ySplit" if shift.of_rows else "xSplit"
    if pane is not None and pane.get("state", "").startswith("frozen") and pane.get(split):
        put(pane, **{split: after(int(float(pane.get(split, 0))))})
        freeze(sheet, int(float(pane.get("ySplit", 0))), int(float(pane.get("xSplit", 0))))
