"""A file as the graders see it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, time
from functools import cached_property
from itertools import groupby
from typing import Any

from deskwork.documents.addresses import Area
from deskwork.documents.model import MARKS, Cell, Element

_GRIDS = frozenset({"sheet", "table"})


@dataclass(slots=True, eq=False)
class Grid:
    """A sheet, a CSV body or a table. Only cells with a value or a formula are in `rows`."""

    name: str
    hidden: bool
    rows: dict[int, dict[int, Cell]]
    merged: list[Area] = field(default_factory=list)
    element: Element | None = None

    def cell(self, address: str) -> Cell | None:
        area = Area.parse(address)
        return self.rows.get(area.top, {}).get(area.left)

    def cells(self) -> Iterator[Cell]:
        for row in self.rows.values():
            yield from row.values()


class Document:
    def __init__(self, kind: str, root: Element, problems: Iterable[str] = ()) -> None:
        self.kind = kind
        #: The parent of the outermost elements. Its properties are those of the whole file.
        self.root = root
        #: What could not be worked out, such as a function that the engine lacks.
        self.problems = list(problems)
        _gather_text(root)
        self.text = root.text

    @cached_property
    def elements(self) -> list[Element]:
        """Every element in reading order, each before its children."""
        return list(self.root.descendants())

    @cached_property
    def grids(self) -> list[Grid]:
        holders = self.root.children if self.kind in ("xlsx", "csv") else self.elements
        found = (element for element in holders if element.kind in _GRIDS)
        return [_grid(element, number) for number, element in enumerate(found, 1)]

    def to_json(self) -> dict[str, Any]:
        shown: dict[str, Any] = {"kind": self.kind, "text": self.text, "problems": self.problems}
        if self.kind in ("xlsx", "csv"):
            shown["sheets"] = {
                grid.name: {cell.address: _plain(cell.value) for cell in grid.cells()} for grid in self.grids
            }
        return shown | {"props": _plain(self.root.props), "elements": [_json(e) for e in self.root.children]}


def _gather_text(element: Element) -> str:
    """Gives each container the text of what is in it, and returns all that the element shows."""
    if not element.children:
        return "" if element.kind in MARKS else element.text
    # Word's headers and footers belong to no one place in the text, so they follow it.
    parts = sorted(element.children, key=lambda part: part.kind == "section")
    passages = ((child, _gather_text(child)) for child in parts)
    shown = ((child, text) for child, text in passages if text and child.hidden == element.hidden)
    if element.kind in _GRIDS:
        rows = groupby(shown, lambda pair: pair[0].row if isinstance(pair[0], Cell) else pair[0])
        inside = "\n".join("\t".join(text for _, text in row) for _, row in rows)
    else:
        inside = "\n".join(text for _, text in shown)
    if element.kind == "paragraph" or element.text:
        return f"{element.text}\n{inside}".strip("\n")
    element.text = inside
    if isinstance(element, Cell):
        element.value = inside if inside.strip() else None
    return inside


def _grid(element: Element, number: int) -> Grid:
    rows: dict[int, dict[int, Cell]] = {}
    for cell in element.children:
        if isinstance(cell, Cell) and (cell.value is not None or cell.formula):
            rows.setdefault(cell.row, {})[cell.column] = cell
    merged = [Area.parse(area) for area in element.props.get("merged", ())]
    return Grid(element.place.sheet or f"Table {number}", element.hidden, rows, merged, element)


def _json(element: Element) -> dict[str, Any]:
    shown: dict[str, Any] = {"kind": element.kind, "role": element.role, "text": element.text}
    if isinstance(element, Cell):
        shown |= {"address": element.address, "formula": element.formula}
    shown |= element.place._asdict() | {"hidden": element.hidden, "props": element.props}
    if len(element.spans) > 1:
        shown["spans"] = [span._asdict() for span in element.spans]
    kept = {key: _plain(value) for key, value in shown.items() if value}
    return kept | ({"children": [_json(child) for child in element.children]} if element.children else {})


def _plain(value: Any) -> Any:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, tuple | list) else value
