"""Drafting a task's checks from the difference between its inputs and its correct output."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from itertools import groupby
from typing import Any

from deskwork import documents
from deskwork.documents import Cell, Difference, Document, Element, Grid
from deskwork.documents.kinds import kind_of
from deskwork.language import reading
from deskwork.language.codes import Lang
from deskwork.packs.declared.csv_rows import Notation
from deskwork.world.base import START

Entry = dict[str, Any]

_TODAY = START.date()
_WORDING = "The wording is the writer's own."
_PINS = {
    "table": "Pins the headings, the rows in any order, and any sheet's name. A key's case and punctuation\n"
    "are free, and so is the word for a total. Other texts must be the same, but for their case.",
    "cells": "Pins each value to its address, so the request must say where it goes.",
    "says": "Pins that each figure is there, however written, but not what it is said of: two may swap.\n"
    'To tie one down, select its paragraph, as with select = { text = "Rent" }.',
    "reads": "Pins these words, but not their case, nor how a figure is written.",
    "in_order": "Pins these words and their order, but not their case, nor how a figure is written.",
    "exists": "Pins each paragraph word for word, but not its case, nor how a figure is written.\n"
    "If other words would do, select it by `text`, and give its figure under `says`.",
    "plots": "Pins the series' names and values, and any categories, but not the type of chart.",
    "changed_outside": "Any change outside these places costs points.",
}
_LOOKS = ("role", "level", "font", "size", "bold", "italic", "color", "align", "line_spacing")


class Draft:
    def __init__(self, inputs: Mapping[str, bytes], expected: Mapping[str, bytes], lang: Lang) -> None:
        self.checks: list[Entry] = []
        self.free: dict[str, str] = {}
        self.unchecked: list[str] = []
        """Files of a kind that no check reads."""
        self._lang = lang
        for path, data in expected.items():
            if data == inputs.get(path):
                continue
            if kind_of(path) is None:
                self.unchecked.append(path)
                continue
            after = documents.read(data, path, today=_TODAY)
            before = documents.read(inputs[path], path, today=_TODAY) if path in inputs else None
            if found := list(self._of_edits(before, after) if before else self._of_new(path, after)):
                for entry in [{"name": "can be edited", "kind": "gate", "editable": True}, *found]:
                    self._add(path, entry)

    @staticmethod
    def comment_on(check: Entry) -> str:
        """What it pins, as TOML's comment lines."""
        return "".join(f"# {line}\n" for key in check for line in _PINS.get(key, "").splitlines())

    def _add(self, path: str, entry: Entry) -> None:
        name = f"{path} {entry['name']}"
        alike = sum(check["name"].startswith(name) for check in self.checks)
        self.checks.append(
            {"name": "", "file": path} | entry | {"name": f"{name} ({alike + 1})" if alike else name}
        )

    def _of_new(self, path: str, document: Document) -> Iterator[Entry]:
        for grid in document.grids:
            yield from self._of_grid(grid, document.kind)
        prose = [e for e in document.elements if e.kind == "paragraph" and e.text.strip() and _is_main(e)]
        for role in ("title", "heading"):
            if texts := [_worded(e.text) for e in prose if e.role == role]:
                asked = {"in_order": texts} if texts[1:] else {"reads": texts}
                yield {"name": f"has its {role}s", "select": {"role": role}, **asked}
        body = [e for e in prose if e.role not in ("heading", "title")]
        for place, paragraphs in groupby(body, _place):
            if facts := list(dict.fromkeys(f for e in paragraphs for f in self._facts_in(e.text))):
                where = f" in {next(iter(place.values()))}" if "section" in place else ""
                yield {"name": f"gives the figures{where}", "says": facts} | (
                    {"select": place} if place else {}
                )
        if body:
            self.free[f"{path}: paragraph"] = _WORDING
        for chart in (e for e in document.elements if e.kind == "chart"):
            series = [e for e in chart.children if e.kind == "series"]
            plotted = {e.text: [_plain(value) for value in e.props["values"]] for e in series}
            categories = [_plain(name) for e in series[:1] for name in e.props.get("categories", ())]
            yield {"name": "has its chart", "plots": plotted} | ({"by": categories} if categories else {})

    def _of_grid(self, grid: Grid, kind: str) -> Iterator[Entry]:
        lines = list(grid.rows.values())
        start = next((n for n, line in enumerate(lines) if len(line) == max(map(len, lines))), 0)
        header = {column: cell.value for column, cell in lines[start].items()} if lines else {}
        rows = [
            {str(header[at]): self._value(cell, kind) for at, cell in line.items() if at in header}
            for line in lines[start + 1 :]
            if len(line) > 1
        ]
        heads = [head for head in header.values() if isinstance(head, str)]
        keys = [row.get(heads[0]) for row in rows] if heads else []
        if (
            len(rows) > 1
            and len(set(heads)) == len(header) > 1
            and all(keys)
            and len(set(map(str, keys))) == len(keys)
        ):
            sheet = {"sheet": grid.name} if kind == "xlsx" else {}
            yield {
                "name": "has the right table",
                "weight": 5,
                "table": {"key": heads[0], **sheet, "rows": rows},
            }
        elif kind == "xlsx" and lines:
            yield self._of_cells(grid.name, list(grid.cells()))

    def _of_cells(self, sheet: str, cells: Sequence[Cell]) -> Entry:
        values = {f"'{sheet}'!{cell.address}": self._value(cell, "xlsx") for cell in cells}
        return {"name": f"has the right cells on {sheet}", "weight": 5, "cells": values}

    def _of_edits(self, before: Document, after: Document) -> Iterator[Entry]:
        found = documents.differences(before, after)
        allowed: list[Entry] = []
        cells = defaultdict(list)
        for difference in found:
            element, sheet = difference.element, difference.element.place.sheet
            if element.kind == "sheet" and difference.change == "added":
                allowed.append({"kind": "sheet", "sheet": sheet})
                yield from self._of_grid(next(g for g in after.grids if g.element is element), after.kind)
            elif isinstance(element, Cell) and sheet:
                allowed.append({"sheet": sheet, "range": element.address})
                if element.value is not None and difference.change != "removed":
                    cells[sheet].append(element)
        yield from (self._of_cells(sheet, changed) for sheet, changed in cells.items())
        yield from _of_paragraphs([d for d in found if not d.element.place.sheet], allowed)
        if found:
            yield {"name": "is otherwise left alone", "kind": "never", "changed_outside": allowed}

    def _value(self, cell: Cell, kind: str) -> Any:
        return _plain(cell.value if kind == "xlsx" else Notation(self._lang, _TODAY).value(cell.text))

    def _facts_in(self, text: str) -> Iterator[Any]:
        yield from (found.value for found in reading.dates_in(text, self._lang, _TODAY))
        for number in reading.numbers_in(text, self._lang):
            yield number.text if number.currency else _plain(number.value)


def _of_paragraphs(found: Sequence[Difference], allowed: list[Entry]) -> Iterator[Entry]:
    written, gone, looks = list[str](), list[str](), defaultdict(list)
    for difference in found:
        old, new = difference.before, difference.element
        texts = [e.text for e in (new, *new.descendants()) if e.kind == "paragraph" and e.text.strip()]
        if old is None:
            (written if difference.change == "added" else gone).extend(texts)
            if texts and new.kind == "paragraph":
                allowed.append({"kind": new.kind, "exactly": _worded(texts[0])})
            elif texts:
                allowed.append({"kind": new.kind, "text": texts[0]})
        elif new.kind == "paragraph" and old.text.strip():
            written += texts[:1] if old.text != new.text else []
            allowed.append({"exactly": old.text})
            changed = {name: values[1] for name, values in difference.properties.items() if name in _LOOKS}
            if look := tuple((name, value) for name, value in changed.items() if value is not None):
                looks[look].append(_worded(new.text))
    if written:
        select = {"exactly": list(map(_worded, written))}
        yield {"name": "has the new wording", "weight": 5, "select": select, "exists": True}
    if gone:
        yield {"name": "has lost what should go", "select": {"exactly": gone}, "gone": True}
    for look, alike in looks.items():
        yield {"name": "has the new formatting", "select": {"exactly": alike}, "has": dict(look)}


def _worded(text: str) -> str | Entry:
    return {"worded": text} if any(map(str.isdigit, text)) else text


def _is_main(element: Element) -> bool:
    apart = ("cell", "chart", "comment", "note", "header", "footer", "layout")
    is_furniture = element.role in ("slide_number", "date", "footer", "header")
    return not (element.hidden or is_furniture) and not any(
        above.kind in apart for above in element.ancestors()
    )


def _place(element: Element) -> Entry:
    place = element.place
    return (
        {"slide": place.slide} if place.slide else {"section": place.headings[-1]} if place.headings else {}
    )


def _plain(value: Any) -> Any:
    """As TOML holds it. A long fraction is right once rounded."""
    if isinstance(value, datetime):
        return value.date() if value.time() == time() else str(value)
    if isinstance(value, bool) or not isinstance(value, float | Decimal):
        return value if isinstance(value, int | date | time) and not isinstance(value, bool) else str(value)
    number = round(float(value), 9)
    if number == round(number, 4):
        return int(number) if number.is_integer() else number
    places = 2 if abs(number) >= 1 else 4
    return {"rounded": [round(number, places), places]}
