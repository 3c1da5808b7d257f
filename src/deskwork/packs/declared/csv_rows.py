"""Rows from a CSV file beside a task, however a spreadsheet saved it."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from deskwork import documents
from deskwork.config.errors import AuthoringError
from deskwork.language import reading
from deskwork.language.codes import Lang

_TRUTHS = dict.fromkeys(["true", "yes", "истина", "да", "是"], True) | dict.fromkeys(
    ["false", "no", "ложь", "нет", "否"], False
)
_SLASHED = re.compile(r"([0-9]{1,2})[/-]([0-9]{1,2})(?:/[0-9]{2}|[/-][0-9]{4})\b")
_THOUSAND_OR_FRACTION = re.compile(r"-?[1-9][0-9]{0,2}([.,])[0-9]{3}")
_FRACTION = re.compile(r"-?(?:0([.,])[0-9]+|(?:[0-9]+|[0-9]{1,3}(?:[\s.,][0-9]{3})+)([.,])[0-9]{1,2})")


def read_rows(path: Path, today: date) -> list[dict[str, str]]:
    """A title above the header is passed over, and so are empty cells."""
    try:
        (grid,) = documents.read(path.read_bytes(), f"{path.stem}.csv", today=today).grids
    except OSError as error:
        raise AuthoringError(f"{path} cannot be read: {error.strerror}.") from None
    lines = [{column: cell.text for column, cell in row.items()} for row in grid.rows.values()]
    start = next((number for number, line in enumerate(lines) if len(line) > 1), 0)
    header, rows = lines[start] if lines else {}, lines[start + 1 :]
    if not rows or len(set(header.values())) < len(header) or any(row.keys() - header.keys() for row in rows):
        raise AuthoringError(f"{path} needs a header that names each column once, and rows under it.")
    return [{header[column]: text for column, text in row.items()} for row in rows]


@dataclass(frozen=True)
class Notation:
    """How a file writes its dates and numbers, where a cell alone could be read in two ways."""

    lang: Lang
    today: date
    decimal_mark: str = ""
    """Empty when the file does not show it, and the language then decides."""
    month_first: bool | None = False
    """None when the file does not show it, or has dates of both kinds."""

    @classmethod
    def shown_by(cls, rows: Sequence[Mapping[str, str]], lang: Lang, today: date) -> "Notation":
        cells = [text for row in rows for text in row.values()]
        marks = {found[1] or found[2] for text in cells if (found := _FRACTION.fullmatch(text))}
        pairs = [(int(found[1]), int(found[2])) for text in cells if (found := _SLASHED.match(text))]
        orders = {
            second > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second) <= 31
        }
        return cls(
            lang, today, marks.pop() if len(marks) == 1 else "", orders.pop() if len(orders) == 1 else None
        )

    def value(self, text: str) -> date | Decimal | str:
        """What a cell says. A code such as 007 stays text."""
        is_code = text[:1] == "0" and text[1:2].isdigit() and text.isdigit()
        if _has_a_year(text) and (day := reading.as_date(self._day_first(text), self.lang, self.today)):
            return day.value
        number = None if is_code or any(map(str.isalpha, text)) else self._number(text)
        return text if number is None else number

    def argument(self, text: str, schema: Mapping[str, Any]) -> object:
        """What a tool takes there. A text that does not fit is left for the tool to refuse."""
        kind = schema.get("type")
        if kind == "array" and not text.startswith("["):
            items = filter(None, map(str.strip, text.replace(";", ",").split(",")))
            return [self.argument(item, schema.get("items", {})) for item in items]
        if kind == "boolean":
            return _TRUTHS.get(text.casefold(), text)
        if kind in ("number", "integer") and (number := self._number(text)) is not None:
            return int(number) if number % 1 == 0 else float(number)
        choices = {str(choice).casefold(): choice for choice in schema.get("enum", ())}
        return choices.get(text.casefold(), text)

    def moment(self, text: str) -> str:
        """A spreadsheet rewrites a date in its own way."""
        with suppress(ValueError):
            datetime.fromisoformat(text)
            return text
        days = reading.dates_in(self._day_first(text), self.lang, self.today)
        if len(days) != 1:
            return text
        times = reading.times_in(text, self.lang)
        return (datetime.combine(days[0].value, times[0].value) if times else days[0].value).isoformat()

    def _number(self, text: str) -> Decimal | None:
        if self.decimal_mark and (found := _THOUSAND_OR_FRACTION.fullmatch(text)):
            return Decimal(text.replace(found[1], "." if found[1] == self.decimal_mark else ""))
        number = reading.as_number(text, self.lang)
        return number.value if number else None

    def _day_first(self, text: str) -> str:
        found = _SLASHED.match(text)
        if not found or int(found[1]) == int(found[2]) or max(int(found[1]), int(found[2])) > 12:
            return text
        if self.month_first is None:
            raise AuthoringError(f"{text} may have its day or its month first. Write it like 2026-04-23.")
        return f"{found[2]}/{found[1]}/{text[found.end(2) + 1 :]}" if self.month_first else text


def _has_a_year(text: str) -> bool:
    """Or 3.10 would be a day in October."""
    is_number = text.replace(".", "", 1).replace(",", "").isdigit()
    return bool(_SLASHED.match(text)) or (sum(map(str.isdigit, text)) >= 5 and not is_number)
