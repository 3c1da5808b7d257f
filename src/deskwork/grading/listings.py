"""A table that the agent delivers: in a workbook, a CSV file, a Word document or a slide."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from deskwork.config.errors import AuthoringError
from deskwork.documents import Cell, Document, Grid, Unreadable, Value
from deskwork.grading.check import Check, Finding, quoted
from deskwork.grading.facts import Fact, as_fact
from deskwork.grading.setting import Setting
from deskwork.grading.work import Work
from deskwork.language.folding import fold

MAX_ROWS = 20_000

_TOTAL = re.compile(r"total|sum\b|итог|всего|[合总小]计|总额")
_UNIT = re.compile(r"\s*(?:\(.*\)|\[.*\]|,.*|[£₽¥%]|\b(?:gbp|rub|cny))$")

Line = dict[str, Value]


@dataclass
class _Reading:
    lines: dict[Fact, Line] = field(default_factory=dict)
    extra: list[str] = field(default_factory=list)


class Listing:
    """The rows that a table should have: `{key: {column: fact}}`. A fact of None means an empty cell.

    The table is the first visible one whose header has all the columns, in any order and at any place.
    Other columns, empty rows, a title, a totals row and notes below it are passed over.
    """

    def __init__(
        self, path: str, key: str, rows: Mapping[Any, Mapping[str, object]], *, sheet: str | None = None
    ) -> None:
        if not rows:
            raise AuthoringError(f"The table in {path} needs at least one row: an empty one proves nothing.")
        self._path, self._key, self._sheet = path, key, sheet
        self._rows = {
            as_fact(name): {
                column: None if value is None else as_fact(value) for column, value in row.items()
            }
            for name, row in rows.items()
        }
        self._columns = list(dict.fromkeys(column for row in rows.values() for column in row))

    def has_its_rows(self) -> Check:
        """One row for each key, and no other."""

        def test(work: Work) -> Finding:
            reading = self._read(work)
            missing = [str(key) for key in self._rows if key not in reading.lines]
            problems = {"missing": missing, "extra or repeated": reading.extra}
            found = "; ".join(f"{what}: {quoted(', '.join(keys))}" for what, keys in problems.items() if keys)
            return Finding(not found, found or "just those rows")

        return Check(
            f"in {self._path}, a row for each of {', '.join(map(str, self._rows))}", test, (self._path,)
        )

    def has_right(self, *columns: str) -> Check:
        """These columns are right in every row that is there, and at least half the rows are.

        A table with rows that do not belong fails, so that listing everything earns less than listing some.
        """

        def test(work: Work) -> Finding:
            reading = self._read(work)
            if reading.extra or len(reading.lines) < len(self._rows) / 2:
                return Finding(False, f"{len(reading.lines)} of the rows, and {len(reading.extra)} others")
            wrong = [
                f"{column} for {key} is {'empty' if line[column] is None else line[column]}"
                for key, line in reading.lines.items()
                for column in columns
                if column in self._rows[key]
                and not _fills(self._rows[key][column], line[column], work.setting)
            ]
            return Finding(not wrong, quoted("; ".join(wrong)) if wrong else "the same")

        if not columns or set(columns) - set(self._columns):
            raise AuthoringError(f"Name one or more of the columns {', '.join(self._columns)}.")
        values = (
            f"{key}: {' / '.join(str(row.get(c, 'any')) for c in columns)}" for key, row in self._rows.items()
        )
        return Check(f"in {self._path}, {' / '.join(columns)} of {'; '.join(values)}", test, (self._path,))

    def has_row(self, key: object, **cells: object) -> Check:
        """A row with this key and these values is there, whether or not it should be. For traps."""
        fact, facts = as_fact(key), {column: as_fact(value) for column, value in cells.items()}

        def test(work: Work) -> Finding:
            found = any(
                fact.fills(line[self._key], work.setting)
                and all(value.fills(line[column], work.setting) for column, value in facts.items())
                for line, _ in self._lines(work.document(self._path))
            )
            return Finding(found, "such a row" if found else "no such row")

        values = "".join(f", {column} {value}" for column, value in facts.items())
        return Check(f"in {self._path}, a row for {fact}{values}", test, (self._path,))

    def _read(self, work: Work) -> _Reading:
        reading, setting, sample = _Reading(), work.setting, next(iter(self._rows))
        for line, after_gap in self._lines(work.document(self._path)):
            name = line[self._key]
            key = next((key for key in self._rows if key.fills(name, setting)), None)
            if key is not None and key not in reading.lines:
                reading.lines[key] = line
            elif self._is_entry(line, key or sample, after_gap, setting):
                reading.extra.append(str(name))
        return reading

    def _is_entry(self, line: Line, sample: Fact, after_gap: bool, setting: Setting) -> bool:
        """Whether a row that is not wanted reads as part of the table, rather than as a total or a note."""
        name = line[self._key]
        if name is None or _TOTAL.search(fold(str(name))):
            return False
        known = sample.fills(name, setting) or sample.resembles(name, setting)
        full = all(value is not None for value in line.values())
        if not after_gap:
            return known or full
        figures = (f.resembles(line[c], setting) for row in self._rows.values() for c, f in row.items() if f)
        return known and (full or any(figures))

    def _lines(self, document: Document) -> list[tuple[Line, bool]]:
        """The visible rows below the header, each with whether an empty row came before it."""
        grid, top, places = self._find_header(document)
        lines: list[tuple[Line, bool]] = []
        previous, after_gap = top, False
        for number, row in grid.rows.items():
            line = {name: _visible(row.get(place)) for name, place in places.items()}
            if number > top and any(value is not None for value in line.values()):
                after_gap = after_gap or (number > previous + 1 and bool(lines))
                previous = number
                if _places(row, list(places)) is None:
                    lines.append((line, after_gap))
        if len(lines) > MAX_ROWS:
            raise Unreadable(f"The table in {self._path} has more than {MAX_ROWS:,} rows.")
        return lines

    def _find_header(self, document: Document) -> tuple[Grid, int, dict[str, int]]:
        names = [self._key, *self._columns]
        grids = [grid for grid in document.grids if not grid.hidden]
        for grid in (g for g in grids if self._sheet is None or fold(g.name) == fold(self._sheet)):
            for number, row in grid.rows.items():
                if places := _places(row, names):
                    return grid, number, places
        where = f"no sheet {self._sheet} with" if self._sheet else "no table with"
        seen = "; ".join(f"{grid.name}: {', '.join(_first_header(grid))}" for grid in grids[:5])
        raise Unreadable(f"{self._path} has {where} the columns {', '.join(names)}, but {quoted(seen)}")


def _places(row: Mapping[int, Cell], names: Sequence[str]) -> dict[str, int] | None:
    """Each name's column, if the row has them all. A heading may add a unit: "Amount (GBP)"."""
    if len(row) < len(names):
        return None
    headings = [(place, fold(text)) for place, cell in row.items() if isinstance(text := _visible(cell), str)]
    headings += [(place, _UNIT.sub("", text[:100])) for place, text in headings]
    first = {re.sub(r"[\s_:*-]", "", text): place for place, text in reversed(headings)}
    places = {name: first.get(re.sub(r"[\s_-]", "", fold(name)), 0) for name in names}
    return places if all(places.values()) else None


def _first_header(grid: Grid) -> list[str]:
    widest = max(list(grid.rows.values())[:10], key=len, default={})
    return [str(cell.value) for cell in widest.values()][:20]


def _visible(cell: Cell | None) -> Value:
    if cell is None or cell.hidden or (isinstance(cell.value, str) and not cell.value.strip()):
        return None
    return cell.value


def _fills(fact: Fact | None, value: Value, setting: Setting) -> bool:
    return value in (None, "-", "—", "–") if fact is None else fact.fills(value, setting)
