"""Charts, pictures and shapes that float over a sheet."""

from bisect import bisect_right
from collections.abc import Mapping
from contextlib import suppress
from itertools import accumulate

from deskwork.documents.addresses import LAST_COLUMN, LAST_ROW, Area, address, split_sheet
from deskwork.documents.drawing.geometry import BOX, Frame
from deskwork.documents.drawing.shapes import ShapeReader
from deskwork.documents.drawing.theme import Theme
from deskwork.documents.formulas.syntax import Malformed, tokens
from deskwork.documents.model import Cell, Element, Value
from deskwork.documents.package.nodes import EMU_PER_POINT, Node, child, chosen, content, points
from deskwork.documents.package.parts import Package
from deskwork.documents.xlsx.cells import StoredSheet
from deskwork.documents.xlsx.layout import column_widths, default_sizes


class _Ruler:
    """Between points and the rows or columns of a sheet, of which only some have a size of their own."""

    def __init__(self, usual: float, sizes: Mapping[int, float], last: int) -> None:
        self._usual, self._last = usual, last
        self._lines = sorted(sizes)
        self._extra = [0, *accumulate(sizes[line] - usual for line in self._lines)]

    def start(self, line: int) -> float:
        return (line - 1) * self._usual + self._extra[bisect_right(self._lines, line - 1)]

    def line_at(self, distance: float) -> int:
        return max(bisect_right(range(1, self._last + 1), distance, key=self.start), 1)


class CellLookup:
    """The values that a chart's reference has now."""

    def __init__(self, root: Element, package: Package) -> None:
        self._package = package
        self._sheets = {(e.place.sheet or "").lower(): e for e in root.children if e.kind == "sheet"}
        self._names = {e.text.lower(): e.props.get("formula", "") for e in root.children if e.kind == "name"}
        self._values: dict[str, dict[tuple[int, int], Value]] = {}

    def __call__(self, reference: str) -> tuple[Value, ...]:
        reference = self._names.get(split_sheet(reference)[1].lower(), reference)
        found: list[Value] = []
        with suppress(Malformed, ValueError):
            for token in tokens(reference):
                name = (split_sheet(token.sheet)[0] or "").lower()
                if token.kind == "area" and name in self._sheets:
                    found += self._area(name, Area.parse(token.text))
        while found and found[-1] is None:
            found.pop()
        return tuple(found)

    def _area(self, name: str, area: Area) -> list[Value]:
        if name not in self._values:
            cells = self._sheets[name].children
            self._values[name] = {(c.row, c.column): c.value for c in cells if isinstance(c, Cell)}
        values = self._values[name]
        last_row = next(reversed(values), (0, 0))[0]
        rows = range(area.top, min(area.bottom, last_row) + 1)
        # Of categories on several levels, the innermost is the last column.
        columns = range(area.left if area.height == 1 else area.right, area.right + 1)
        self._package.count_elements(len(rows) * len(columns) // 10)
        return [values.get((row, column)) for row in rows for column in columns]


def add_drawings(element: Element, sheet: StoredSheet, theme: Theme, lookup: CellLookup) -> None:
    part = sheet.part.follow(child(sheet.root, "drawing"))
    if part is None:
        return
    width, height = default_sizes(sheet)
    across = _Ruler(width, column_widths(sheet), LAST_COLUMN)
    down = _Ruler(height, sheet.heights | dict.fromkeys(sheet.cells.hidden_rows, 0), LAST_ROW)
    reader = ShapeReader(part, theme, lookup)
    for anchor in chosen(part.root):
        _add_anchored(element, anchor, reader, across, down)
    reader.join_connectors()


def _add_anchored(sheet: Element, anchor: Node, reader: ShapeReader, across: _Ruler, down: _Ruler) -> None:
    def corner(node: Node | None) -> tuple[float, float]:
        column, right, row, below = (
            int(content(child(node, n)) or 0) for n in ("col", "colOff", "row", "rowOff")
        )
        return across.start(column + 1) + right / EMU_PER_POINT, down.start(row + 1) + below / EMU_PER_POINT

    fixed, size = child(anchor, "pos"), child(anchor, "ext")
    x, y = (
        corner(child(anchor, "from")) if fixed is None else (points(fixed, "x") or 0, points(fixed, "y") or 0)
    )
    right, bottom = x + (points(size, "cx") or 0), y + (points(size, "cy") or 0)
    if size is None:
        right, bottom = corner(child(anchor, "to"))
    # Half a point inwards, so that touching a cell's edge is not covering it.
    top, left = down.line_at(y + 0.5), across.line_at(x + 0.5)
    covered = Area(top, left, max(down.line_at(bottom - 0.5), top), max(across.line_at(right - 0.5), left))
    for node in chosen(anchor):
        if element := reader.add(
            sheet, node, lambda own: Frame(x, y, right - x, bottom - y, *(own[4:] if own else ()))
        ):
            element.props |= {"anchor": address(top, left), "range": str(covered)}
            # These hang on the default font's measurements.
            element.implied |= {"x", "y", "range"} if fixed is None else {*BOX, "range"}
