"""Deriving one cell style from another."""

from copy import deepcopy
from typing import NamedTuple

from lxml import etree

from deskwork.apps.excel.stored.drafts import blank_workbook
from deskwork.apps.excel.stored.markup import add, ensure, put, remove, replace
from deskwork.apps.excel.stored.parts import OFFICE, Parts
from deskwork.documents.package.nodes import Node, child, children
from deskwork.world import ToolError

MAX_STYLES = 64_000
_FIRST_OWN_FORMAT = 164


class Look(NamedTuple):
    """Changes to a cell's style. None leaves a property as it is."""

    font: str | None = None
    size: float | None = None
    bold: bool | None = None
    italic: bool | None = None
    underline: bool | None = None
    color: str | None = None
    #: "none" takes it away.
    fill: str | None = None
    number_format: str | None = None
    align: str | None = None
    valign: str | None = None
    wrap: bool | None = None
    indent: int | None = None
    #: The side, the line's style or "none", and its colour.
    borders: tuple[tuple[str, str, str], ...] = ()


class Styles:
    def __init__(self, parts: Parts) -> None:
        if not parts.related(parts.main, "styles"):
            usual = Parts(blank_workbook()).contents["xl/styles.xml"]
            name = parts.add("xl/styles{}.xml", usual, f"{OFFICE}spreadsheetml.styles+xml")
            parts.link(parts.main, name, "styles")
        self._root = parts.tree(parts.related(parts.main, "styles")[0])
        self._lists = {
            name: list(ensure(self._root, name)) for name in ("fonts", "fills", "borders", "cellXfs")
        }
        self._known = {
            name: {_spelling(node): index for index, node in enumerate(nodes)}
            for name, nodes in self._lists.items()
        }
        self._own_formats = {
            int(node.get("numFmtId", 0)): node.get("formatCode", "")
            for node in children(child(self._root, "numFmts"))
        }
        self._derived: dict[tuple[str, Look], str] = {}

    def number_format(self, cell: Node) -> str:
        from openpyxl.styles.numbers import BUILTIN_FORMATS

        key = int(self._lists["cellXfs"][int(cell.get("s", 0))].get("numFmtId", 0))
        # The built-in formats that openpyxl does not list are East Asian dates.
        return self._own_formats.get(key) or BUILTIN_FORMATS.get(key, "yyyy-mm-dd")

    def restyle(self, cell: Node, look: Look) -> None:
        cell.set("s", self.derive(cell.get("s", "0"), look))

    def derive(self, style: str, look: Look) -> str:
        if (style, look) not in self._derived:
            self._derived[style, look] = str(self._derive(int(style), look))
        return self._derived[style, look]

    def conditional(self, look: Look) -> int:
        """Adds the look of a conditional format, and returns its number."""
        holder = ensure(self._root, "dxfs")
        node = add(holder, "dxf")
        _set_font(add(node, "font"), look)
        if look.fill:
            ensure(node, "fill/patternFill/bgColor", rgb=f"FF{look.fill}")
        put(holder, count=len(holder))
        return len(holder) - 1

    def _derive(self, index: int, look: Look) -> int:
        style = self._copy("cellXfs", index)
        font = self._copy("fonts", int(style.get("fontId", 0)))
        plain = _spelling(font)
        _set_font(font, look)
        if _spelling(font) != plain:
            put(style, fontId=self._listed("fonts", font), applyFont=True)
        if look.fill:
            fill = self._copy("fills", 0)
            del fill[:]
            pattern = add(fill, "patternFill", patternType="none" if look.fill == "none" else "solid")
            if look.fill != "none":
                add(pattern, "fgColor", rgb=f"FF{look.fill}")
            put(style, fillId=self._listed("fills", fill), applyFill=True)
        if look.borders:
            border = self._copy("borders", int(style.get("borderId", 0)))
            for side, line, color in look.borders:
                edge = replace(border, side)
                if line != "none":
                    put(edge, style=line)
                    add(edge, "color", rgb=f"FF{color}")
            put(style, borderId=self._listed("borders", border), applyBorder=True)
        if look.number_format:
            put(style, numFmtId=self._format_id(look.number_format), applyNumberFormat=True)
        vertical = "center" if look.valign == "middle" else look.valign
        placing = {
            "horizontal": look.align,
            "vertical": vertical,
            "wrapText": look.wrap,
            "indent": look.indent,
        }
        if any(value is not None for value in placing.values()):
            alignment = ensure(style, "alignment", **placing)
            if look.indent and alignment.get("horizontal", "general") == "general":
                put(alignment, horizontal="left")
            put(style, applyAlignment=True)
        return self._listed("cellXfs", style)

    def _copy(self, name: str, index: int) -> Node:
        return deepcopy(self._lists[name][index])

    def _listed(self, name: str, node: Node) -> int:
        nodes = self._lists[name]
        index = self._known[name].setdefault(_spelling(node), len(nodes))
        if index == len(nodes):
            if index >= MAX_STYLES:
                raise ToolError(f"A workbook holds at most {MAX_STYLES:,} different cell formats.")
            nodes.append(node)
            ensure(self._root, name, count=len(nodes)).append(node)
        return index

    def _format_id(self, code: str) -> int:
        from openpyxl.styles.numbers import BUILTIN_FORMATS

        # From 14 on, a built-in format depends on the reader's country.
        known = {key: text for key, text in BUILTIN_FORMATS.items() if key < 5 or key in (9, 10, 49)}
        key = next((key for key, text in (known | self._own_formats).items() if text == code), None)
        if key is None:
            key = max([_FIRST_OWN_FORMAT - 1, *self._own_formats]) + 1
            self._own_formats[key] = code
            holder = ensure(self._root, "numFmts", count=len(self._own_formats))
            add(holder, "numFmt", numFmtId=key, formatCode=code)
        return key


def _set_font(font: Node, look: Look) -> None:
    for tag, wanted in (("b", look.bold), ("i", look.italic), ("u", look.underline)):
        if wanted is not None:
            remove(child(font, tag))
        if wanted:
            add(font, tag)
    if look.size:
        replace(font, "sz", val=f"{look.size:g}")
    if look.color:
        replace(font, "color", rgb=f"FF{look.color}")
    if look.font:
        replace(font, "name", val=look.font)
        remove(child(font, "scheme"))  # The theme's font would win.


def _spelling(node: Node) -> bytes:
    return etree.tostring(node, method="c14n", exclusive=True)
