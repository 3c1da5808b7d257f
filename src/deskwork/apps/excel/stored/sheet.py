"""A worksheet's rows, columns and cells."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby, product

from deskwork.apps.excel.stored.markup import add, ensure, put, replace, tidy_lists, unset
from deskwork.apps.excel.stored.parts import Parts
from deskwork.documents.addresses import LAST_COLUMN, LAST_ROW, Area, address, column_number
from deskwork.documents.formulas.request import Position
from deskwork.documents.package.nodes import Node, child, children, flag, local
from deskwork.world import ToolError


def positions(area: Area) -> Iterator[Position]:
    return product(range(area.top, area.bottom + 1), range(area.left, area.right + 1))


def around(found: Iterable[Position]) -> Area:
    rows, columns = zip(*(list(found) or [(1, 1)]), strict=True)
    return Area(min(rows), min(columns), max(rows), max(columns))


def ref(node: Node) -> Area:
    return Area.parse(node.get("ref", ""))


class Sheet:
    def __init__(self, parts: Parts, name: str, part: str) -> None:
        self.parts, self.name, self.part = parts, name, part
        self.root = parts.tree(part)
        if local(self.root) != "worksheet":
            raise ToolError(f"{name!r} is a chart sheet, which has no cells.")
        self._data = ensure(self.root, "sheetData")
        self.rows: dict[int, Node] = {}
        self.cells: dict[Position, Node] = {}
        self._disordered: set[int] = set()
        self.index()

    def index(self) -> None:
        self.rows, self.cells, number = {}, {}, 0
        for row in self._data:
            number, column = int(row.get("r") or number + 1), 0
            row.set("r", str(number))
            self.rows[number] = row
            for cell in children(row, "c"):
                if stated := cell.get("r"):
                    column = column_number(stated.rstrip("0123456789"))
                else:
                    column += 1
                    cell.set("r", address(number, column))
                self.cells[number, column] = cell

    @cached_property
    def columns(self) -> dict[int, dict[str, str]]:
        """The attributes of each column that has any. What is done to them is saved."""
        found: dict[int, dict[str, str]] = {}
        done = 0
        for node in sorted(children(child(self.root, "cols")), key=lambda node: int(node.get("min", 1))):
            stated = {str(key): str(value) for key, value in node.items() if key not in ("min", "max")}
            first, last = max(int(node.get("min", 1)), done + 1), min(int(node.get("max", 1)), LAST_COLUMN)
            done = max(done, last)
            found |= {column: dict(stated) for column in range(first, last + 1)}
        return found

    def column(self, number: int) -> dict[str, str]:
        # Excel hides a listed column that has no width.
        usual = child(self.root, "sheetFormatPr")
        width = "9.14" if usual is None else usual.get("defaultColWidth", "9.14")
        return self.columns.setdefault(number, {"width": width})

    def row(self, number: int) -> Node:
        if number not in self.rows:
            self.rows[number] = add(self._data, "row", r=number)
            self._disordered.add(number)
        return self.rows[number]

    def cell(self, row: int, column: int) -> Node:
        """A new cell has the look of its row or column."""
        if (row, column) not in self.cells:
            holder = self.row(row)
            style = holder.get("s") if flag(holder, "customFormat") else None
            style = style or self.columns.get(column, {}).get("style")
            self.cells[row, column] = add(holder, "c", r=address(row, column), s=style)
            self._disordered.add(row)
        return self.cells[row, column]

    def within(self, area: Area) -> list[tuple[Position, Node]]:
        candidates = positions(area) if area.size < len(self.cells) else self.cells
        return [(at, self.cells[at]) for at in candidates if at in self.cells and area.holds(*at)]

    def clipped(self, area: Area) -> Area:
        """Whole columns and rows end where the cells do."""
        if area.bottom < LAST_ROW and area.right < LAST_COLUMN:
            return area
        used = around(position for position, cell in self.cells.items() if len(cell))
        return area._replace(
            bottom=max(used.bottom, area.top) if area.bottom == LAST_ROW else area.bottom,
            right=max(used.right, area.left) if area.right == LAST_COLUMN else area.right,
        )

    @property
    def merges(self) -> list[Node]:
        return list(children(child(self.root, "mergeCells")))

    @property
    def tables(self) -> list[Node]:
        return self.trees("table")

    def trees(self, *kinds: str) -> list[Node]:
        return [self.parts.tree(name) for name in self.parts.related(self.part, *kinds)]

    def put_in_order(self) -> None:
        for number in self._disordered:
            row = self.rows[number]
            row[:] = sorted(row, key=lambda cell: (len(cell.get("r", "Z" * 11)), cell.get("r", "")))
            unset(row, "spans")
        if self._disordered:
            self._data[:] = [self.rows[number] for number in sorted(self.rows)]
        self._disordered.clear()

    def finish(self) -> None:
        self.put_in_order()
        put(ensure(self.root, "dimension"), ref=around(self.cells))
        columns = sorted(self.columns.items())
        holder = replace(self.root, "cols")
        for _, run in groupby(enumerate(columns), lambda item: (item[1][0] - item[0], item[1][1])):
            alike = [column for _, column in run]
            add(holder, "col", min=alike[0][0], max=alike[-1][0], **alike[0][1])
        tidy_lists(self.root)
