"""Rows from a CSV file beside a task, however a spreadsheet saved it."""

from collections.abc import Mapping
from contextlib import suppress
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


def as_value(text: str, lang: Lang, today: date) -> date | Decimal | str:
    """What a cell says. A code such as 007 stays text."""
    is_code = text[:1] == "0" and text[1:2].isdigit() and text.isdigit()
    if day := reading.as_date(text, lang, today) if _has_a_year(text) else None:
        return day.value
    number = None if is_code or any(map(str.isalpha, text)) else reading.as_number(text, lang)
    return number.value if number else text


def as_argument(text: str, schema: Mapping[str, Any], lang: Lang) -> object:
    """What a tool takes there. A text that does not fit is left for the tool to refuse."""
    kind = schema.get("type")
    if kind == "array" and not text.startswith("["):
        items = filter(None, map(str.strip, text.replace(";", ",").split(",")))
        return [as_argument(item, schema.get("items", {}), lang) for item in items]
    if kind == "boolean":
        return _TRUTHS.get(text.casefold(), text)
    if kind in ("number", "integer") and (number := reading.as_number(text, lang)):
        return int(number.value) if number.value % 1 == 0 else float(number.value)
    return text


def as_moment(text: str, lang: Lang, today: date) -> str:
    """A spreadsheet rewrites a date in its own way."""
    with suppress(ValueError):
        datetime.fromisoformat(text)
        return text
    days, times = reading.dates_in(text, lang, today), reading.times_in(text, lang)
    if len(days) != 1:
        return text
    return (datetime.combine(days[0].value, times[0].value) if times else days[0].value).isoformat()


def _has_a_year(text: str) -> bool:
    """Or 3.10 would be a day in October."""
    return sum(map(str.isdigit, text)) >= 5 and not text.replace(".", "", 1).replace(",", "").isdigit()
