"""One value in a sheet or table, by its address or its label, and how it follows the inputs."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from functools import cache
from itertools import pairwise

from deskwork.config.errors import AuthoringError
from deskwork.documents import Area, Cell, Element, Unreadable, Value, describe, kind_of
from deskwork.documents.addresses import address, quote_sheet, split_sheet
from deskwork.grading.check import Check, Finding, quoted
from deskwork.grading.facts import Fact, Number, Term, as_fact
from deskwork.grading.headers import UNIT
from deskwork.grading.matches import Match
from deskwork.grading.office.query import Query, first_few
from deskwork.grading.office.sight import Sight
from deskwork.grading.prose import answering
from deskwork.grading.setting import Setting
from deskwork.grading.work import Work
from deskwork.language.folding import fold

_FILLER = re.compile(r"[:=£₽¥$€]|gbp|rub|cny|руб\.?|元")
_REMARK = re.compile(r"(?P<value>.{1,40}?)(?: ?[(（].{1,100}[)）]|,? (?:on|as of|as at|на) .{1,30})\.?")

Rows = dict[int, dict[int, Cell]]
Spot = tuple[Cell, Value]
Suits = Callable[[Value], bool]


@dataclass(frozen=True, eq=False)
class Figure:
    query: Query
    words: str
    locate: Callable[[Work, Suits], list[Spot]]
    """Every place that claims to give it. `Suits` tells a value of the right sort from another label."""

    def __str__(self) -> str:
        return self.words

    def shows(self, expected: object) -> Check:
        """It is this fact, as a value or a formula, wherever it is given."""
        fact = as_fact(expected)

        def test(work: Work) -> Finding:
            setting = work.setting
            spots = self._spots(fact, work)
            if isinstance(fact, Term):
                # Any word beside the label is a rival, unless the labels stand in a row above their values.
                rivals = self.locate(work, lambda _: True)
                spots = rivals if set(spots) <= set(rivals) else spots
            wrong = [(c, value) for c, value in spots if not fact.is_shown(value, c.number_format, setting)]
            found = first_few(f"{describe(cell)} is {_shown(cell, value)}" for cell, value in wrong or spots)
            problems = work.document(self.query.path).problems if any(c.error for c, _ in wrong) else []
            return Finding(not wrong, "; ".join([found, *problems[:3]]))

        return Check(f"in {self.query.path}, {self}: {fact}", test, (self.query.path,))

    def _spots(self, fact: Fact, work: Work) -> list[Spot]:
        """Where no cell holds a bare value, one may go on with a remark."""

        def suits(value: Value) -> bool:
            return fact.fills(value, work.setting) or fact.resembles(value, work.setting)

        try:
            return self.locate(work, suits)
        except Unreadable:
            spots = self.locate(work, lambda value: suits(_without_remark(value, fact, work.setting)))
            return [(cell, _without_remark(value, fact, work.setting)) for cell, value in spots]


def cell_at(query: Query, reference: str) -> Figure:
    sheet, area = _parsed(reference, "A cell is written like 'B2' or 'Sheet!B2'")

    def locate(work: Work, _: Suits) -> list[Spot]:
        cell = _rows_of(query, sheet, work).get(area.top, {}).get(area.left)
        if cell is None:
            raise Unreadable(f"{reference} is empty, hidden or missing")
        return [(cell, cell.value)]

    return Figure(query, f"cell {reference} of {query}", locate)


def block(query: Query, corner: str, rows: Sequence[Sequence[object]]) -> Check:
    sheet, area = _parsed(corner, "A corner is written like 'B2' or 'Sheet!B2'")
    facts = {
        (y, x): as_fact(value)
        for y, row in enumerate(rows, area.top)
        for x, value in enumerate(row, area.left)
    }
    if not facts:
        raise AuthoringError("`shows_from` needs at least one value.")

    def faults(work: Work) -> Iterator[str]:
        cells = _rows_of(query, sheet, work)
        for (row, column), fact in facts.items():
            cell = cells.get(row, {}).get(column)
            if cell is None or not fact.is_shown(cell.value, cell.number_format, work.setting):
                found = _shown(cell, cell.value) if cell else "empty"
                yield f"{address(row, column)} is {found}, not {fact}"

    return query.check(f"from {corner}, {', '.join(map(str, facts.values()))}", faults)


def _rows_of(query: Query, sheet: str | None, work: Work) -> Rows:
    sight, elements = query.found(work)
    if sheet:
        parts = (
            p for element in elements for p in ([element] if element.parent else sight.children(element))
        )
        elements = [part for part in parts if part.place.sheet and fold(part.place.sheet) == fold(sheet)]
    return next(iter(_grids(sight, elements).values()), {})


def labelled(query: Query, label: object, column: object) -> Figure:
    row_label, heading = _Label(label), None if column is None else _Label(column)

    def locate(work: Work, suits: Suits) -> list[Spot]:
        grids = list(_grids(*query.found(work)).values())
        labels = row_label.cells(grids, work.setting)
        if heading:
            spots = list(_at_crossings(labels, heading.cells(grids, work.setting)))
            # A row's own label "Total" must not displace the heading "Total (GBP)".
            spots = spots or list(_at_crossings(labels, heading.cells(grids, work.setting, closest=False)))
        else:
            spots = _beside(labels, suits) or list(row_label.written_with_values(grids))
        if not spots:
            raise Unreadable(
                f"no such value by {describe(labels[0][1])}" if labels else f"no cell is labelled {row_label}"
            )
        return spots

    place = f"beside {row_label}" + (f" and under {heading}" if heading else "")
    return Figure(query, f"the value {place} in {query}", locate)


def after(query: Query, inputs: Mapping[str | Figure, object], check: Check) -> Check:
    if kind_of(query.path) != "xlsx" or query.path not in check.paths or not inputs:
        raise AuthoringError("`after` takes some of a workbook's cells, and a check on the same workbook.")
    values = {place: _storable(value) for place, value in inputs.items()}
    for place in values:
        if isinstance(place, Figure):
            query.require_same_file(place.query)
        elif _parsed(place, "An input is written like 'Sheet!B2'")[0] is None:
            raise AuthoringError(f"The input {place!r} needs its sheet, as in 'Sheet!B2'.")

    def test(work: Work) -> Finding:
        changed = {_address(place, value, work): value for place, value in values.items()}
        finding = check(work.supposing(query.path, changed))
        if finding.ok and check(work).ok:
            return Finding(False, f"{finding.found}, whether or not the inputs change")
        return Finding(finding.ok, f"after the change, {finding.found}")

    setting = " and ".join(f"{place} is set to {value}" for place, value in values.items())
    return Check(f"once {setting}, {check.expected}", test, check.paths)


class _Label:
    def __init__(self, label: object) -> None:
        if isinstance(label, str) and not _bare(label):
            raise AuthoringError("A label cannot be empty.")
        self._label: str | Match | Fact = label if isinstance(label, str | Match) else as_fact(label)

    def __str__(self) -> str:
        return f"“{self._label.expected if isinstance(self._label, Match) else self._label}”"

    def cells(self, grids: list[Rows], setting: Setting, *, closest: bool = True) -> list[tuple[Rows, Cell]]:
        """A label may add a unit, as "Total (GBP)" does, unless another stands without one."""
        closeness = cache(lambda value: self._closeness(value, setting))
        cells = ((rows, cell) for rows in grids for row in rows.values() for cell in row.values())
        near = [(rows, cell) for rows, cell in cells if closeness(cell.value)]
        best = max((closeness(cell.value) for _, cell in near), default=0)
        return [(rows, cell) for rows, cell in near if not closest or closeness(cell.value) == best]

    def written_with_values(self, grids: list[Rows]) -> Iterator[Spot]:
        """Cells such as "Total: 12"."""
        for cell in (cell for rows in grids for row in rows.values() for cell in row.values()):
            if isinstance(cell.value, str) and isinstance(self._label, str):
                name, *rest = re.split("[:：\n]", cell.value, maxsplit=1)
                if rest and rest[0].strip() and _bare(name) == _bare(self._label):
                    yield cell, rest[0].strip()

    def _closeness(self, value: Value, setting: Setting) -> int:
        label = self._label
        if isinstance(label, Fact):
            return label.fills(value, setting)
        if not isinstance(value, str) or len(value) > 300:
            return 0
        if isinstance(label, Match):
            return label.holds(value.strip(" :："), setting)
        return 2 if _bare(value) == _bare(label) else UNIT.sub("", _bare(value)) == _bare(label)


def _without_remark(value: Value, fact: Fact, setting: Setting) -> Value:
    """As in "£37.23 (9 June)". The whole stays when it has the fact but does not settle on it."""
    if (
        not isinstance(value, str)
        or isinstance(fact, Term)
        or not (found := _REMARK.fullmatch(value.strip()))
    ):
        return value
    is_hedged = fact.fills(found["value"], setting) and not answering(fact).holds(value, setting)
    return value if is_hedged else found["value"]


def _shown(cell: Cell, value: Value) -> str:
    return quoted(value) + ("" if cell.number_format == "General" else f" as {cell.number_format}")


def _bare(text: str) -> str:
    return fold(text).strip(" :*")


def _grids(sight: Sight, elements: list[Element]) -> dict[Element, Rows]:
    grids: dict[Element, Rows] = {}
    for cell in sight.with_contents(elements):
        if cell.kind == "sheet":
            grids.setdefault(cell, {})
        elif isinstance(cell, Cell) and cell.parent and sight.text(cell).strip():
            grids.setdefault(cell.parent, {}).setdefault(cell.row, {})[cell.column] = cell
    return grids


def _beside(labels: list[tuple[Rows, Cell]], suits: Suits) -> list[Spot]:
    """To the right of a label or, as on a dashboard, alone below it."""

    def figure(cell: Cell | None) -> Cell | None:
        return cell if cell and (cell.error or suits(cell.value)) else None

    to_the_right, below = [], []
    following: dict[Cell, Cell] = {}
    seen = set()
    for rows, label in labels:
        if (label.parent, label.row) not in seen:
            seen.add((label.parent, label.row))
            cells = [c for c in rows[label.row].values() if not _FILLER.fullmatch(fold(str(c.value)))]
            following |= pairwise(cells)
        right = figure(following.get(label))
        under, further = (figure(rows.get(label.row + step, {}).get(label.column)) for step in (1, 2))
        if under and not further and not (right and right.column == label.column + 1):
            below.append(under)
        elif right:
            to_the_right.append(right)
    return [(cell, cell.value) for cell in to_the_right or below]


def _at_crossings(labels: list[tuple[Rows, Cell]], headings: list[tuple[Rows, Cell]]) -> Iterator[Spot]:
    tops = {(cell.parent, cell.column): cell.row for _, cell in reversed(headings)}
    for rows, label in {(cell.parent, cell.row): (rows, cell) for rows, cell in reversed(labels)}.values():
        for column, cell in rows[label.row].items():
            if column != label.column and tops.get((label.parent, column), label.row) < label.row:
                yield cell, cell.value


def _parsed(reference: str, advice: str) -> tuple[str | None, Area]:
    sheet, rest = split_sheet(str(reference))
    try:
        if (area := Area.parse(rest)).size == 1:
            return sheet, area
    except ValueError:
        pass
    raise AuthoringError(f"{advice}, not {reference!r}.")


def _storable(value: object) -> Value:
    value = value.value if isinstance(value, Number) else value
    if isinstance(value, Decimal):
        return float(value)
    if value is None or isinstance(value, str | int | float | date | time):
        return value
    raise AuthoringError(f"A cell cannot be set to {value!r}.")


def _address(place: str | Figure, new: Value, work: Work) -> str:
    if isinstance(place, str):
        return place
    cell, _ = place.locate(work, lambda old: isinstance(new, str) or not isinstance(old, str))[0]
    return f"{quote_sheet(cell.place.sheet or '')}!{cell.address}"
