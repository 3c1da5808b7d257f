"""Word tables: the grid, merges, and each cell's effective fill and borders."""

from collections.abc import Callable, Iterator

from deskwork.documents.addresses import Area
from deskwork.documents.docx.formatting import ALIGNMENTS, SIDES, borders, shading
from deskwork.documents.docx.markup import is_on, length, setting, unwrapped, value, whole
from deskwork.documents.docx.styles import Regions, Styles
from deskwork.documents.errors import Flaw
from deskwork.documents.model import Cell, Element, Props, present, span_props
from deskwork.documents.package.nodes import Node, child, children, first
from deskwork.documents.package.parts import Part

MAX_COLUMNS = 1000

_PAINT = frozenset({"fill", *(f"border_{side}{suffix}" for side in SIDES for suffix in ("", "_color"))})
_LOOK_BITS = {
    "firstRow": 0x20,
    "lastRow": 0x40,
    "firstColumn": 0x80,
    "lastColumn": 0x100,
    "noHBand": 0x200,
    "noVBand": 0x400,
}


class TableReader:
    def __init__(self, node: Node, part: Part, styles: Styles) -> None:
        self._node, self._part, self._theme = node, part, styles.theme
        self._cell_looks = styles.cell_looks
        self._chain = styles.chain(setting(node, "tblPr/tblStyle"), "table")
        self._parts = [
            (value(part, "type"), part) for style in self._chain for part in children(style, "tblStylePr")
        ]
        self._holders = [child(owner, "tblPr") for owner in (*self._chain, node)]
        self._rows = list(unwrapped(node, "tr"))
        self._cells = list(self._lay_out())
        self._columns = max((area.right for _, area in self._cells), default=0)
        look = child(node, "tblPr/tblLook")
        bits = int(value(look) or "04A0", 16)
        self._look = {
            name: value(look, name) in ("1", "true") if value(look, name) else bool(bits & bit)
            for name, bit in _LOOK_BITS.items()
        }
        self._borders: Props = {}
        for holder in self._holders:
            self._borders |= borders(child(holder, "tblBorders"), self._theme, (*SIDES, "insideH", "insideV"))
        self._inherited: dict[tuple[bool, ...], tuple[Regions, Props]] = {}

    def add(self, parent: Element, add_blocks: Callable[[Element, Node, Regions], None]) -> None:
        table = parent.add("table", self._part.source(self._node), "", self._table_props())
        for node, area in self._cells:
            regions, inherited = self._inherit(area)
            stated = self._stated(child(node, "tcPr"))
            props = present(inherited | stated) | span_props(area)
            cell = table.add_cell(self._part.source(node), area.top, area.left, props)
            if self._parts:  # A style's bands and edges move when a row is added.
                cell.implied = _PAINT - stated.keys() if stated else _PAINT
            self._track(cell, child(self._rows[area.top - 1], "trPr"))
            add_blocks(cell, node, regions)

    def _track(self, cell: Cell, row: Node | None) -> None:
        """Each cell of a row that was inserted or deleted with tracking on says so."""
        for tag, role in (("ins", "row_insertion"), ("del", "row_deletion")):
            if (node := child(row, tag)) is not None:
                cell.hidden |= tag == "del"
                cell.add(
                    "revision", self._part.source(node), "", {"author": value(node, "author")}, role=role
                )

    def _lay_out(self) -> Iterator[tuple[Node, Area]]:
        areas: dict[Node, Area] = {}
        above: dict[int, Node] = {}
        for row, row_node in enumerate(self._rows, 1):
            column, here, previous = 1 + max(whole(child(row_node, "trPr/gridBefore")) or 0, 0), {}, None
            for node in unwrapped(row_node, "tc"):
                holder = child(node, "tcPr")
                right = column + max(whole(child(holder, "gridSpan")) or 1, 1) - 1
                if right > MAX_COLUMNS:
                    raise Flaw(f"has a table of more than {MAX_COLUMNS:,} columns")
                owner = above.get(column) if _continues(holder, "vMerge") else None
                owner = first(owner, previous if _continues(holder, "hMerge") else None)
                if owner is None:
                    areas[node] = Area(row, column, row, right)
                else:
                    areas[owner] = areas[owner]._replace(bottom=row, right=max(right, areas[owner].right))
                here[column] = previous = node if owner is None else owner
                column = right + 1
            above = here
        yield from areas.items()

    def _table_props(self) -> Props:
        alignment = next(
            (text for holder in reversed(self._holders) if (text := setting(holder, "jc"))), "left"
        )
        return {
            "rows": len(self._rows),
            "columns": self._columns,
            "column_widths": self._column_widths() or None,
            "merged": tuple(str(area) for _, area in self._cells if area.size > 1) or None,
            "header_rows": sum(is_on(child(row, "trPr/tblHeader")) for row in self._rows) or None,
            "align": ALIGNMENTS.get(alignment, alignment),
            "style": setting(self._chain[-1], "name") if self._chain else None,
        }

    def _column_widths(self) -> tuple[float, ...]:
        """Code often sizes the cells and leaves the grid even. Word then goes by the cells."""
        columns = children(child(self._node, "tblGrid"), "gridCol")
        grid = tuple(length(column, "w") or 0 for column in columns)
        if len(set(grid)) > 1:
            return grid
        edges = {0: 0.0}
        for node, area in self._cells:
            stated = child(node, "tcPr/tcW")
            if value(stated, "type") == "dxa" and area.left - 1 in edges and (width := length(stated, "w")):
                edges.setdefault(area.right, edges[area.left - 1] + width)
        if edges.keys() != set(range(len(grid) + 1)):
            return grid
        return tuple(round(edges[column + 1] - edges[column], 2) for column in range(len(grid)))

    def _inherit(self, area: Area) -> tuple[Regions, Props]:
        edges = (area.top == 1, area.bottom == len(self._rows), area.left == 1, area.right == self._columns)
        key = (*edges, area.top % 2 == 1, area.left % 2 == 1)
        if key not in self._inherited:
            props: Props = {"valign": "top"}
            for side, outer, inner in zip(
                SIDES, edges, ("insideH", "insideH", "insideV", "insideV"), strict=True
            ):
                for suffix in ("", "_color"):
                    props[f"border_{side}{suffix}"] = self._borders.get(
                        f"border_{side if outer else inner}{suffix}"
                    )
            regions = self._regions(area, *edges)
            for holder in (*self._holders, *(child(region, "tcPr") for region in regions)):
                if holder not in self._cell_looks:
                    self._cell_looks[holder] = self._stated(holder)
                props |= self._cell_looks[holder]
            self._inherited[key] = regions, props
        return self._inherited[key]

    def _regions(self, area: Area, top: bool, bottom: bool, left: bool, right: bool) -> Regions:
        look = self._look
        ends = {
            "firstCol": look["firstColumn"] and left,
            "lastCol": look["lastColumn"] and right,
            "firstRow": look["firstRow"] and top,
            "lastRow": look["lastRow"] and bottom,
        }
        covering = {
            f"band{2 - (area.left - look['firstColumn']) % 2}Vert": not (
                look["noVBand"] or ends["firstCol"] or ends["lastCol"]
            ),
            f"band{2 - (area.top - look['firstRow']) % 2}Horz": not (
                look["noHBand"] or ends["firstRow"] or ends["lastRow"]
            ),
        } | ends
        parts = (part for name in covering if covering[name] for kind, part in self._parts if kind == name)
        return (*self._chain, *parts)

    def _stated(self, holder: Node | None) -> Props:
        props = borders(child(holder, "tcBorders"), self._theme, SIDES)
        if (shade := child(holder, "shd")) is not None:
            props["fill"] = shading(shade, self._theme)
        if alignment := setting(holder, "vAlign"):
            props["valign"] = "middle" if alignment == "center" else alignment
        return props


def _continues(holder: Node | None, merge: str) -> bool:
    node = child(holder, merge)
    return node is not None and value(node) != "restart"
