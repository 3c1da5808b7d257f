"""Entering values and formulas."""

import re
from contextlib import suppress
from datetime import date, datetime

from deskwork.apps.excel.stored.book import Book
from deskwork.apps.excel.stored.drafts import drafted_part
from deskwork.apps.excel.stored.formulas import needs_array, stored_formula
from deskwork.apps.excel.stored.markup import add, add_text, put, unset
from deskwork.apps.excel.stored.parts import OFFICE
from deskwork.apps.excel.stored.results import empty, store_value
from deskwork.apps.excel.stored.sheet import Sheet, positions, ref
from deskwork.apps.excel.stored.styles import Look
from deskwork.documents.addresses import Area, address
from deskwork.documents.formulas.request import Position
from deskwork.documents.formulas.syntax import moved
from deskwork.documents.package.nodes import Node, child, content
from deskwork.documents.xlsx.cells import string_of
from deskwork.documents.xlsx.values import shows_as
from deskwork.world import ToolError

MAX_CELL_TEXT = 32_767
Entry = str | float | bool

_ISO_DATE = re.compile(r"(19|2\d)\d\d-\d\d-\d\d([T ]\d\d:\d\d(:\d\d)?)?")


class Typist:
    """Enters things in one sheet's cells as Excel does when they are typed."""

    def __init__(self, book: Book, sheet: Sheet) -> None:
        self._book, self._sheet = book, sheet
        unshare_formulas(book, sheet)
        self._covered = {
            position: area
            for area in map(ref, sheet.merges)
            for position in positions(area)
            if position != area[:2]
        }
        self._arrays = {at: block for block in array_blocks(sheet) for at, _ in sheet.within(block)}
        self._spellings: dict[str, tuple[str, bool]] = {}

    def enter(self, position: Position, entry: Entry, copied_by: Position = (0, 0)) -> None:
        """A formula reads as if it had been copied here over `copied_by` rows and columns."""
        if entry == "":
            self.erase(position)
            return
        if position in self._covered:
            raise ToolError(
                f"{address(*position)} is inside the merged range {self._covered[position]}, "
                "in which only the first cell shows."
            )
        self.erase(position)
        cell = self._sheet.cell(*position)
        if not isinstance(entry, str):
            store_value(cell, entry, self._book.from_1904)
        elif entry.startswith("="):
            self._formula(cell, entry, copied_by)
        elif (moment := _iso_date(entry)) and self._book.styles.number_format(cell) != "@":
            self._date(cell, moment)
        else:
            store_text(cell, entry.removeprefix("'"))
            if "\n" in entry:
                self._book.styles.restyle(cell, Look(wrap=True))

    def erase(self, position: Position) -> None:
        if block := self._arrays.get(position):
            if position != block[:2]:
                raise ToolError(f"{block} is filled by the formula in its first cell. Change that cell.")
            for inside, cell in self._sheet.within(block):
                self._arrays.pop(inside, None)
                empty(cell)
        if position in self._sheet.cells:
            empty(self._sheet.cells[position])

    def _formula(self, cell: Node, typed: str, copied_by: Position) -> None:
        if typed not in self._spellings:
            text = stored_formula(self._book, typed)
            self._spellings[typed] = text, needs_array(text)
        text, is_array = self._spellings[typed]
        formula = add(cell, "f", moved(text, *copied_by))
        if is_array:
            put(formula, t="array", ref=cell.get("r"))
            put(cell, cm=1 if _declare_dynamic_arrays(self._book) else None)

    def _date(self, cell: Node, moment: date) -> None:
        store_value(cell, moment, self._book.from_1904)
        if shows_as(self._book.styles.number_format(cell)) != "date":
            day = r"dd\.mm\.yyyy" if self._book.ctx.language.code == "ru" else "yyyy-mm-dd"
            self._book.styles.restyle(cell, Look(number_format=day + " hh:mm" * isinstance(moment, datetime)))


def store_text(cell: Node, text: str) -> None:
    if len(text) > MAX_CELL_TEXT:
        raise ToolError(f"A cell holds at most {MAX_CELL_TEXT:,} characters.")
    empty(cell)
    put(cell, t="inlineStr")
    add_text(add(cell, "is"), text)


def stored_text(book: Book, cell: Node | None) -> str:
    if (inline := child(cell, "is")) is not None:
        return string_of(inline)
    value = content(child(cell, "v"))
    return book.strings[int(value)] if cell is not None and cell.get("t") == "s" and value else value


def array_blocks(sheet: Sheet) -> list[Area]:
    """The ranges that one formula fills."""
    nodes = (node for node in sheet.root.iter("{*}f") if node.get("t") in ("array", "dataTable"))
    return [ref(node) for node in nodes if ":" in node.get("ref", "")]


def unshare_formulas(book: Book, sheet: Sheet) -> None:
    """Gives each cell its own copy of a formula that the file holds once for many."""
    shared = [node for node in sheet.root.iter("{*}f") if node.get("t") == "shared"]
    rows = book.grid(sheet).rows if shared else {}
    for node in shared:
        area = Area.parse(next(node.iterancestors()).get("r", ""))
        node.text = (rows[area.top][area.left].formula or "").removeprefix("=")
        unset(node, "t", "si", "ref")


def _iso_date(text: str) -> date | None:
    with suppress(ValueError):
        if match := _ISO_DATE.fullmatch(text):
            return datetime.fromisoformat(text) if match[2] else date.fromisoformat(text)
    return None


def _declare_dynamic_arrays(book: Book) -> bool:
    """Says whether cell metadata number 1 now marks a dynamic array."""
    parts = book.parts
    if not parts.related(parts.main, "sheetMetadata"):
        markup = drafted_part(
            "xl/metadata.xml", lambda _, sheet: sheet.write_dynamic_array_formula("A1:A1", "=B1:B2")
        )
        name = parts.add("xl/metadata{}.xml", markup, f"{OFFICE}spreadsheetml.sheetMetadata+xml")
        parts.link(parts.main, name, "sheetMetadata")
    return b"XLDAPR" in parts.contents[parts.related(parts.main, "sheetMetadata")[0]]
