"""A table that the agent delivers: in a workbook, a CSV file, a Word document or a slide."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any
from weakref import WeakKeyDictionary

from deskwork.config.errors import AuthoringError
from deskwork.documents import Document
from deskwork.grading.check import Check, Finding, quoted
from deskwork.grading.facts import Fact, Number, Term, as_fact, number_in_cell
from deskwork.grading.headers import Line, lines_under
from deskwork.grading.setting import Setting
from deskwork.grading.work import Work
from deskwork.language.folding import fold

MISSING_SHARE = 0.2

_TOTAL = re.compile(r"(?:grand )?totals?|sum|итого|всего|сумма|[合总]计|汇总|总额")
_SUMMARY = re.compile(rf"{_TOTAL.pattern}|average|mean|итог|средн|小计|平均")


def is_total(label: str) -> bool:
    bare = fold(label).strip(":* ")
    return bool(_TOTAL.fullmatch(bare) or _TOTAL.fullmatch(bare.replace(" ", "")))


@dataclass
class _Reading:
    lines: dict[Fact, Line] = field(default_factory=dict)
    extra: list[str] = field(default_factory=list)
    totals: list[Line] = field(default_factory=list)
    is_adjusted: bool = False
    """Whether other figures, such as a tax or a discount, stand above the total."""


class Listing:
    """The rows that a table should have: `{key: {column: fact}}`. A fact of None means an empty cell.

    The table is the first visible one whose header has all the columns, in any order and at any place.
    Other columns, empty rows, a title, notes, and a block below with a caption of its own are passed over.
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
        self._readings: WeakKeyDictionary[Document, _Reading] = WeakKeyDictionary()
        self._samples: dict[str, Fact | None] = {}
        """For each column, a fact that shows what sort it holds."""
        for row in self._rows.values():
            self._samples |= {column: fact or self._samples.get(column) for column, fact in row.items()}

    def has_its_rows(self) -> Check:
        """One row for each key, and no other."""

        def test(work: Work) -> Finding:
            reading = self._read(work)
            missing = [str(key) for key in self._rows if key not in reading.lines]
            problems = {"missing": missing, "extra or repeated": reading.extra}
            found = "; ".join(f"{what}: {quoted(', '.join(keys))}" for what, keys in problems.items() if keys)
            return Finding(not found, found or "just those rows")

        keys = ", ".join(map(str, self._rows))
        return Check(f"in {self._path}, a row for each of {keys}", test, (self._path,))

    def has_right(self, *columns: str) -> Check:
        """These columns are right in every row that is there, and so is their total, if there is one.

        One row, or a fifth of them, may be missing. None may be there that does not belong, so that
        listing everything earns less than listing some.
        """
        if not columns or set(columns) - set(self._samples):
            raise AuthoringError(f"Name one or more of the columns {', '.join(self._samples)}.")

        def test(work: Work) -> Finding:
            reading = self._read(work)
            enough = max(1, len(self._rows) - max(1, MISSING_SHARE * len(self._rows)))
            if reading.extra or len(reading.lines) < enough:
                return Finding(False, f"{len(reading.lines)} of the rows, and {len(reading.extra)} others")
            wrong = [problem for column in columns for problem in self._wrong(column, reading, work.setting)]
            return Finding(not wrong, quoted("; ".join(wrong)) if wrong else "the same")

        rows = self._rows.items()
        values = "; ".join(
            f"{key}: {' / '.join(str(row.get(c, 'any')) for c in columns)}" for key, row in rows
        )
        return Check(f"in {self._path}, {' / '.join(columns)} of {values}", test, (self._path,))

    def has_right_rows(self, keys: Iterable[object], *columns: str) -> Check:
        """Each of these keys has one row, right in these columns or else in all. Other rows do not matter."""
        wanted = {key: self._rows[key] for key in map(as_fact, keys)}
        if not wanted:
            raise AuthoringError("Name at least one row.")
        cells = [
            (key, c, fact) for key, row in wanted.items() for c, fact in row.items() if c in (columns or row)
        ]

        def test(work: Work) -> Finding:
            reading, setting = self._read(work), work.setting
            wrong = [f"{key} is missing" for key in wanted if key not in reading.lines]
            wrong += [
                f"{name} is repeated" for name in reading.extra if any(k.fills(name, setting) for k in wanted)
            ]
            for key, column, fact in cells:
                if (line := reading.lines.get(key)) and not line.holds(column, fact, setting):
                    wrong.append(f"{column} for {key} is {line.shown(column)}")
            return Finding(not wrong, quoted("; ".join(wrong)) if wrong else "the same")

        values = "; ".join(f"{column} for {key}: {fact or 'empty'}" for key, column, fact in cells)
        return Check(f"in {self._path}, {values}", test, (self._path,))

    def has_row(self, key: object, **cells: object) -> Check:
        """A row with this key and these values is there, whether or not it should be. For traps."""
        facts = {column: as_fact(value) for column, value in {self._key: key, **cells}.items()}

        def test(work: Work) -> Finding:
            lines = self._entries(work)
            found = any(all(line.holds(c, fact, work.setting) for c, fact in facts.items()) for line in lines)
            return Finding(found, "such a row" if found else "no such row")

        values = ", ".join(f"{column} {fact}" for column, fact in facts.items())
        return Check(f"in {self._path}, a row with {values}", test, (self._path,))

    def _wrong(self, column: str, reading: _Reading, setting: Setting) -> Iterator[str]:
        for key, line in reading.lines.items():
            if column in self._rows[key] and not line.holds(column, self._rows[key][column], setting):
                yield f"{column} for {key} is {line.shown(column)}"
        # Several totals are subtotals, which may each cover any rows.
        is_plain_total = len(reading.totals) == 1 and not reading.is_adjusted
        if is_plain_total and self._sums_up(column, reading.totals[0], reading, setting) is False:
            yield f"the total of {column} is {reading.totals[0].shown(column)}, which is not their sum"

    def _read(self, work: Work) -> _Reading:
        document = work.document(self._path)
        if document not in self._readings:
            self._readings[document] = self._sorted_out(work)
        return self._readings[document]

    def _sorted_out(self, work: Work) -> _Reading:
        reading, setting, sample = _Reading(), work.setting, next(iter(self._rows))
        for line in self._entries(work):
            name, key = line[self._key], self._key_of(line, setting)
            label = fold(str(name or "")).strip(":* ")
            if key is not None and key not in reading.lines:
                reading.lines[key] = line
            elif key is not None or sample.resembles(name, setting):
                reading.extra.append(str(name))
            elif is_total(label):
                reading.totals.append(line)
            elif line.is_full and not line.after_gap and not _SUMMARY.search(label):
                stored = (column for column in self._samples if not isinstance(line[column], str))
                if not any(self._sums_up(column, line, reading, setting) for column in stored):
                    reading.extra.append(str(name))
            elif not reading.totals:
                reading.is_adjusted = True
        return reading

    def _entries(self, work: Work) -> list[Line]:
        """The rows that hold values. Under a caption, only those of a group that has a row of this table."""
        blocks: list[list[Line]] = [[]]
        for line in lines_under(
            [self._key, *self._samples], work.document(self._path), self._path, self._sheet
        ):
            if self._has_values(line, work.setting):
                blocks[-1].append(line)
            elif not next(iter(self._rows)).resembles(line[self._key], work.setting):
                blocks.append([])
        entries, seen = blocks[0], {self._key_of(line, work.setting) for line in blocks[0]} | {None}
        for block in blocks[1:]:
            if keys := {self._key_of(line, work.setting) for line in block} - seen:
                entries, seen = entries + block, seen | keys
        return entries

    def _has_values(self, line: Line, setting: Setting) -> bool:
        samples = {column: fact for column, fact in self._samples.items() if fact}
        alike = (f.fills(line[c], setting) or f.resembles(line[c], setting) for c, f in samples.items())
        key = self._key_of(line, setting)
        own = self._rows[key].items() if key is not None else ()
        if any(alike) or any(fact and fact.fills(line[column], setting) for column, fact in own):
            return True
        # Where a table holds only words, a row with other words is still one of its rows.
        wordy = all(isinstance(fact, Term) for fact in samples.values())
        is_keyed = wordy and next(iter(self._rows)).resembles(line[self._key], setting)
        return (is_keyed or key is not None) and (line.is_full or not samples)

    def _key_of(self, line: Line, setting: Setting) -> Fact | None:
        return next((key for key in self._rows if key.fills(line[self._key], setting)), None)

    def _sums_up(self, column: str, total: Line, reading: _Reading, setting: Setting) -> bool | None:
        """None where they are not all numbers, or where the column may hold rates, which have a mean."""
        lines, sample = (total, *reading.lines.values()), self._samples[column]
        numbers = [found.value for line in lines if (found := number_in_cell(line[column], setting))]
        if len(numbers) < len(lines) or not isinstance(sample, Number):
            return None
        stated, *parts = numbers
        # The rows may be rounded, and the total made of what they were before.
        slack = Decimal("0.5").scaleb(-(2 if sample.places is None else sample.places)) * len(numbers)
        if abs(stated - sum(parts)) <= slack:
            return True
        may_be_rates = sample.places is not None and not sample.is_money
        return None if may_be_rates and parts and min(parts) <= stated <= max(parts) else False
