"""One streaming pass over a sheet's XML. The saved results of formulas are never read."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from typing import cast

from lxml import etree

from deskwork.documents.addresses import LAST_COLUMN, LAST_ROW, Area, column_number
from deskwork.documents.errors import Flaw
from deskwork.documents.formulas.request import ErrorValue, Formula, Position, Scalar, Sheet
from deskwork.documents.formulas.syntax import moved
from deskwork.documents.model import Source
from deskwork.documents.package.nodes import Node, child, children, content, flag
from deskwork.documents.package.parts import Part
from deskwork.documents.xlsx.values import stored_form

MAX_CELLS = 1_200_000
MAX_ROW_BYTES = 8 * 2**20
MAX_RANGE_STEPS = 3_000_000

_CHUNK = 2**16
_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")


def string_of(item: Node) -> str:
    """A shared or inline string, without its phonetic hints."""
    if len(item) == 1 and not len(item[0]):
        text = item[0].text or ""
    else:
        text = content(child(item, "t")) + "".join(content(child(run, "t")) for run in children(item, "r"))
    return unescaped(text)


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


class StoredSheet:
    def __init__(self, name: str, part: Part, strings: list[str], room: int) -> None:
        self.part = part
        self.cells = Sheet(name)
        #: The style's index for every cell that is written, with or without content.
        self.styles: dict[Position, int] = {}
        self.heights: dict[int, float] = {}
        self._strings, self._room = strings, room
        self._shared: dict[str | None, tuple[Position, str]] = {}
        self._followers: list[tuple[Position, str | None]] = []
        self._row = self._dropped_nodes = self._steps = 0
        #: The sheet's XML without its rows.
        self.root = self._stream()
        self._positions = {node: position for position, node in enumerate(self.root.iter("*"))}
        self._rows_at = next((self._positions[node] for node in children(self.root, "sheetData")), 0)
        self._copy_shared_formulas()
        blocks = [formula.block for formula in self.cells.formulas.values() if formula.block]
        for position in self.within(blocks):
            self.cells.constants.pop(position, None)

    def source(self, node: Node) -> Source:
        self.part.package.count_elements()
        position = self._positions[node]
        return Source(self.part.name, position + self._dropped_nodes * (position > self._rows_at))

    def within(self, areas: Iterable[Area]) -> Iterator[Position]:
        """The written cells in each area but its first, at a cost that does not grow with its size."""
        ordered: list[Position] = []
        for area in areas:
            ordered = ordered or sorted(self.styles)
            start, end = bisect_right(ordered, area[:2]), bisect_left(ordered, (area.bottom, area.right + 1))
            self._steps += end - start
            if self._steps > MAX_RANGE_STEPS + 20 * len(ordered):
                raise Flaw("has too many ranges that lie across one another")
            yield from (position for position in ordered[start:end] if area.left <= position[1] <= area.right)

    def _stream(self) -> Node:
        parser = etree.XMLPullParser(
            ["end"], tag="{*}row", resolve_entities=False, remove_comments=True, remove_pis=True
        )
        count_nodes = etree.XPath("count(descendant-or-self::*)")
        data, unbroken = self.part.data, 0
        for start in range(0, len(data), _CHUNK):
            parser.feed(data[start : start + _CHUNK])
            unbroken += _CHUNK
            for _, row in parser.read_events():
                assert isinstance(row, etree._Element)
                holder = row.getparent()
                if holder is not None and holder.tag.endswith("}sheetData"):
                    self._read_row(row)
                    self._dropped_nodes += int(cast(float, count_nodes(row)))
                    row.clear()
                    holder.remove(row)
                    unbroken = 0
            if unbroken > MAX_ROW_BYTES:
                raise Flaw(f"has more than {MAX_ROW_BYTES >> 20} MB of XML in one row or outside the rows")
        return parser.close()

    def _read_row(self, node: Node) -> None:
        row = self._row = int(node.get("r") or self._row + 1)
        if flag(node, "customHeight") and node.get("ht"):
            self.heights[row] = float(node.get("ht", 0))
        if flag(node, "hidden") or self.heights.get(row) == 0:
            self.cells.hidden_rows.add(row)
        column = 0
        for cell in node:
            reference = cell.get("r")
            if reference:
                letters = reference.rstrip("0123456789")
                row, column = int(reference[len(letters) :]), column_number(letters)
            else:
                column += 1
            if column > LAST_COLUMN or not 0 < row <= LAST_ROW:
                raise Flaw("has a cell outside its sheet")
            self.styles[row, column] = int(cell.get("s") or 0)
            self._read_cell(cell, (row, column))
        if len(self.styles) > self._room:
            raise Flaw(f"has more than {MAX_CELLS:,} cells")

    def _read_cell(self, cell: Node, position: Position) -> None:
        value: Scalar = ""
        for item in cell:
            tag = item.tag
            if tag.endswith("}v"):
                value = self._constant(cell.get("t"), item.text) if item.text else value
            elif tag.endswith("}is"):
                value = string_of(item)
            elif tag.endswith("}f") and self._read_formula(cell, item, position):
                return
        if value != "":
            self.cells.constants[position] = value

    def _constant(self, kind: str | None, text: str) -> Scalar:
        if kind is None or kind == "n":
            number = float(text)
            return number if math.isfinite(number) else ErrorValue("#NUM!")
        if kind == "s":
            return self._strings[int(text)]
        if kind == "b":
            return text in ("1", "true")
        if kind == "d":
            return stored_form(datetime.fromisoformat(text) if "-" in text[:5] else time.fromisoformat(text))
        return ErrorValue(text) if kind == "e" else text

    def _read_formula(self, cell: Node, node: Node, position: Position) -> bool:
        kind, text = node.get("t"), (node.text or "").removeprefix("=")
        if kind == "shared" and not text:
            self._followers.append((position, node.get("si")))
            return True
        if kind == "shared":
            self._shared[node.get("si")] = position, text
        if kind == "dataTable":
            text = "TABLE()"
        if not text:
            return False
        block = None
        if kind in ("array", "dataTable"):
            block = Area.parse(node.get("ref", "")) if node.get("ref") else Area(*position, *position)
            if block[:2] != position:
                block = Area(*position, *position)
        self.cells.formulas[position] = Formula(f"={text}", block, cell.get("cm") is not None)
        return True

    def _copy_shared_formulas(self) -> None:
        for (row, column), key in self._followers:
            (first_row, first_column), text = self._shared[key]
            self._steps += len(text) // 20
            if self._steps > MAX_RANGE_STEPS:
                raise Flaw("repeats too long a formula too often")
            self.cells.formulas[row, column] = Formula(
                "=" + moved(text, row - first_row, column - first_column)
            )
